#include "isa/portable/selection/call_lowering.h"

#include <algorithm>

#include "engine/code/runtime_symbols.h"
#include "engine/frame/frame_layout.h"
#include "engine/plugin/target.h"
#include "isa/portable/call_signatures.h"

namespace usm::portable {
namespace {

// Bytes. Beyond that, memcpy is worth its call.
constexpr uint64_t longestInlineCopy = 128;
constexpr uint64_t longestCopyWithoutLibrary = uint64_t{1} << 16;

const TypeTable& typesOf(const LoweringBuilder& builder) { return builder.function->module().types; }

CallShape withConvention(const LoweringBuilder& builder, uint8_t index, CallShape shape) {
  const Isa& isa = *builder.function->isa;
  const std::span<const Convention> conventions = isa.target->registerFile().conventions;
  if (index >= conventions.size()) fail(builder.location, "{} has no convention {}", isa.name, index);
  shape.registers = &conventions[index];
  // A va_list knows only where C puts the arguments.
  if (index != 0 && shape.isVariadic)
    fail(builder.location, "a variadic function with the convention '{}' is not supported",
         shape.registers->name);
  return shape;
}

// With room for a piece to be stored whole.
Operand allocateFor(const LoweringBuilder& builder, Type type) {
  const Aggregate& aggregate = typesOf(builder)[type];
  return builder.allocate(alignUp(aggregate.size, 8), std::max(aggregate.alignment, 8U));
}

// The psABIs of aarch64 and riscv64 make a _BitInt of pairs of words, and a callee may touch all of those.
Operand allocateWords(const LoweringBuilder& builder, Type wide) {
  return builder.allocate(alignUp(8 * wordCountOf(bitsOf(wide)), 16), 16);
}

// Whether several results have a register each, as the two words of a wide integer often do. Others are put
// together in memory.
bool hasRegisterForEach(const Placement& placement, const std::vector<Field>& results) {
  const auto holds = [](const Piece& piece, const Field& result) {
    return piece.type == result.type && piece.offset == result.offset;
  };
  return placement.mode == Placement::Mode::Pieces && std::ranges::equal(placement.pieces(), results, holds);
}

bool isOnX87Stack(const Placement& placement) { return placement.storage[0].type == Type::F80; }

// The first piece ends up on top. An undefined value has to be there too, for the caller will pop it.
void pushOnX87Stack(const LoweringBuilder& builder, Operand value, Type type, const Placement& placement) {
  if (value.isUndefined()) value = allocateFor(builder, type);
  for (size_t i = placement.pieceCount; i-- > 0;) {
    const InstructionId push = builder.add(F80To, {}, {builder.offset(value, placement.storage[i].offset)});
    builder.function->setRecord(push, volatileAccess);
  }
}

LoweringBuilder after(const LoweringBuilder& builder, InstructionId id) {
  return {{builder.function, builder.block, (*builder.function)[id].next, builder.location}};
}

}  // namespace

void copyMemory(const LoweringBuilder& builder, const CallingConvention& convention, const Operand& to,
                const Operand& from, uint64_t size) {
  const Module& module = builder.function->module();
  if (size > (module.avoidsMemcpy ? longestCopyWithoutLibrary : longestInlineCopy)) {
    // The module's own memcpy may be anything, or be this very function.
    const SymbolId memcpy = module.find(runtime::copyMemory);
    if (!module.symbols[memcpy].isDefined) {
      const std::array<Parameter, 3> parameters{{{Type::I64}, {Type::I64}, {Type::I64}}};
      CallPlan plan{.arguments = std::vector<Placement>(parameters.size())};
      convention.place(withConvention(builder, 0, {.arguments = parameters, .fixedCount = parameters.size()}),
                       plan);
      const auto in = [&](size_t i, const Operand& value) {
        return value.withDetail(plan.arguments[i].storage[0].reg);
      };
      builder.add(Call, {},
                  {Operand::of(memcpy), in(0, to), in(1, from), in(2, word(static_cast<int64_t>(size)))});
      return;
    }
    if (size > longestCopyWithoutLibrary) {
      fail(builder.location, "a module that defines memcpy can copy at most {} bytes at once",
           longestCopyWithoutLibrary);
    }
  }
  for (uint64_t done = 0; done < size;) {
    const uint64_t step = std::bit_floor(std::min<uint64_t>(size - done, 8));
    builder.store(to, done, builder.load(integerType(static_cast<unsigned>(8 * step)), from, done));
    done += step;
  }
}

void CallLowering::makePlan(const LoweringBuilder& builder, CallShape shape,
                            std::span<const Parameter> results, CallPlan& plan) {
  const Module& module = builder.function->module();
  const auto passed = [&](const Parameter& it) {
    return isWide(it.type) ? asPassed(it, module.types, builder.location) : it;
  };
  if (std::ranges::any_of(shape.arguments, isWide, &Parameter::type)) {
    passedTypes_.resize(shape.arguments.size());
    std::ranges::transform(shape.arguments, passedTypes_.begin(), passed);
    shape.arguments = passedTypes_;
  }
  if (results.size() == 1) shape.result = passed(results[0]);
  if (results.size() > 1) {
    Aggregate record;
    for (const Parameter& result : results)
      record.fields.push_back({.type = passed(result).type, .isPointer = result.passing == Passing::Pointer});
    shape.result = {module.types.add(std::move(record), builder.location)};
  }
  if (!results.empty() && !shape.arguments.empty() && shape.arguments[0].passing == Passing::ResultAddress) {
    fail(builder.location, "a function with an 'sret' parameter has no result");
  }
  shape.types = &module.types;
  shape.location = builder.location;
  plannedResult_ = shape.result.type;
  static constexpr Placement unplaced;
  plan = {.arguments = std::move(plan.arguments), .result = unplaced};
  plan.arguments.assign(shape.arguments.size(), unplaced);
  convention_->place(shape, plan);
  if (plan.stackSize > FrameLayout::sizeLimit) {
    fail(builder.location, "a call may pass at most {} bytes", FrameLayout::sizeLimit);
  }
}

void CallLowering::sendScalar(const LoweringBuilder& builder, Operand value, const Piece& piece) {
  if (isFloat(value.type) && isInteger(piece.type)) {
    value = builder.compute(Bitcast, integerType(bitsOf(value.type)), {value});
  } else if (isInteger(value.type) && bitsOf(value.type) < bitsOf(piece.type)) {
    value = builder.extend(value, piece.type, piece.isSigned);
  }
  if (piece.reg != noMachineRegister) return sent_.push_back(value.withDetail(piece.reg));
  builder.store(Operand::of(outgoingSlot), piece.stackOffset, value.withType(containerOf(value.type)));
}

void CallLowering::send(const LoweringBuilder& builder, const Operand& value, Type type,
                        const Placement& placement) {
  const Piece& first = placement.storage[0];
  if (!isAggregate(type)) return sendScalar(builder, value, first);
  if (isOnX87Stack(placement)) return pushOnX87Stack(builder, value, type, placement);
  if (placement.mode == Placement::Mode::Pieces) {
    for (const Piece& piece : placement.pieces()) {
      Operand part = Operand::undefined(piece.type);
      if (!value.isUndefined()) {
        part = isInteger(piece.type) ? builder.loadBytes(value, piece.offset, piece.size)
                                     : builder.load(piece.type, value, piece.offset);
      }
      sendScalar(builder, part, piece);
    }
    return;
  }
  const bool isIndirect = placement.mode == Placement::Mode::Indirect;
  const Operand copy = isIndirect ? allocateFor(builder, type)
                                  : Operand::of(outgoingSlot, static_cast<int64_t>(first.stackOffset));
  if (!value.isUndefined()) copyMemory(builder, *convention_, copy, value, typesOf(builder).sizeOf(type));
  if (isIndirect) sendScalar(builder, copy, first);
}

void CallLowering::sendWide(const LoweringBuilder& builder, const Operand& value, Passing passing,
                            const Placement& placement) {
  const Piece& first = placement.storage[0];
  if (placement.mode == Placement::Mode::Pieces) {
    for (const Piece& piece : placement.pieces())
      sendScalar(builder, wide_.extendedWordOf(builder, value, piece.offset / 8, passing), piece);
    return;
  }
  const bool isIndirect = placement.mode == Placement::Mode::Indirect;
  const Operand copy = isIndirect ? allocateWords(builder, value.type)
                                  : Operand::of(outgoingSlot, static_cast<int64_t>(first.stackOffset));
  wide_.store(builder, copy, value, passing);
  if (isIndirect) sendScalar(builder, copy, first);
}

// `into` may be none, for a new register.
Operand CallLowering::receivePiece(const LoweringBuilder& builder, const Piece& piece, Operand into) {
  if (into.isNone()) into = builder.function->addTemporary(piece.type);
  if (piece.reg == noMachineRegister) {
    builder.add(Load, {into}, {Operand::of(incomingSlot, static_cast<int64_t>(piece.stackOffset))});
  } else if (isFloat(into.type) && isInteger(piece.type)) {
    const Operand bits = builder.function->addTemporary(integerType(bitsOf(into.type)));
    received_.push_back(bits.withDetail(piece.reg));
    builder.add(Bitcast, {into}, {bits});
  } else if (into.type == Type::I32 && piece.mayLackExtension) {
    const Operand whole = builder.function->addTemporary(Type::I64);
    received_.push_back(whole.withDetail(piece.reg));
    builder.add(Trunc, {into}, {whole});
  } else {
    received_.push_back(into.withDetail(piece.reg));
  }
  return into;
}

void CallLowering::receiveWide(const LoweringBuilder& builder, const Operand& target,
                               const Placement& placement) {
  const Piece& first = placement.storage[0];
  if (placement.mode == Placement::Mode::Pieces) {
    for (const Piece& piece : placement.pieces())
      receivePiece(builder, piece, wide_.wordOf(*builder.function, target, piece.offset / 8));
    return;
  }
  wide_.load(builder, target,
             placement.mode == Placement::Mode::Indirect
                 ? receivePiece(builder, first, {})
                 : Operand::of(incomingSlot, static_cast<int64_t>(first.stackOffset)));
}

void CallLowering::receive(const LoweringBuilder& builder, const Operand& target, Type type,
                           const Placement& placement) {
  if (isWide(target.type)) return receiveWide(builder, target, placement);
  const Piece& first = placement.storage[0];
  if (!isAggregate(type) || placement.mode == Placement::Mode::Indirect) {
    receivePiece(builder, first, target);
  } else if (placement.mode == Placement::Mode::OnStack) {
    builder.copy(target, Operand::of(incomingSlot, static_cast<int64_t>(first.stackOffset)));
  } else {
    const Operand room = allocateFor(builder, type);
    for (const Piece& piece : placement.pieces()) {
      if (isOnX87Stack(placement)) {
        builder.add(F80From, {}, {builder.offset(room, piece.offset)});
        continue;
      }
      const Operand part = receivePiece(builder, piece, {});
      builder.store(room, piece.offset,
                    isInteger(part.type) ? part.withType(integerType(8 * std::bit_ceil(piece.size))) : part);
    }
    builder.copy(target, room);
  }
}

void CallLowering::saveVariadicRegisters(const LoweringBuilder& builder, const RegisterFile& file) {
  saveArea_ = convention_->allocateSaveArea(builder, own_);
  for (size_t bank = 0; bank < allocatableBankCount; bank++) {
    if (saveArea_.base[bank].isNone()) continue;
    for (size_t i = own_.registersUsed[bank]; i < file.cConvention().arguments[bank].size(); i++) {
      const Piece piece{bank == 0 ? Type::I64 : Type::V128, file.cConvention().arguments[bank][i]};
      builder.store(saveArea_.base[bank], i * saveArea_.stride[bank], receivePiece(builder, piece, {}));
    }
  }
}

void CallLowering::lowerParameters(const LoweringBuilder& builder, const CallingConvention& convention,
                                   const RegisterFile& file) {
  convention_ = &convention;
  Function& function = *builder.function;
  const Signature& signature = function.signature();
  // C's start-up code takes a status from main, and 0 is what one without a result gives.
  static constexpr std::array<Parameter, 1> status{{{Type::I32}}};
  const bool returnsZero = signature.results.empty() && function.symbol().name == "main";
  makePlan(builder,
           withConvention(builder, signature.convention,
                          {signature.parameters, signature.parameters.size(), signature.isVariadic}),
           returnsZero ? std::span<const Parameter>(status) : signature.results, own_);
  ownResult_ = plannedResult_;

  wide_.start();
  const InstructionId entry = builder.add(core::Entry, {}, {});
  received_.clear();
  if (own_.result.mode == Placement::Mode::Indirect)
    ownResultAddress_ = receivePiece(builder, own_.result.storage[0], {});
  for (size_t i = 0; i < signature.parameters.size(); i++) {
    receive(builder, plain(function.parameters[i]), signature.parameters[i].type, own_.arguments[i]);
    if (signature.parameters[i].passing == Passing::ResultAddress)
      ownResultAddress_ = plain(function.parameters[i]);
  }
  if (signature.isVariadic) saveVariadicRegisters(builder, file);
  function.setOperands(entry, received_, {});
  function.parameters.clear();
}

void CallLowering::lowerVaStart(const LoweringBuilder& builder, const Operand& list) const {
  convention_->startVariadicList(builder, list, own_, saveArea_);
}

void CallLowering::lowerVaArg(const LoweringBuilder& builder, const Operand& target, const Operand& list) {
  const Operand address = convention_->nextVariadicArgument(builder, list, target.type);
  isWide(target.type) ? wide_.load(builder, target, address)
                      : builder.copy(target, builder.load(target.type, address));
}

// `room` is where an indirect result has been written.
void CallLowering::receiveResults(const LoweringBuilder& builder, Type type, const Operand& room) {
  if (results_.size() > 1 && hasRegisterForEach(call_.result, typesOf(builder)[type].fields)) {
    for (size_t i = 0; i < results_.size(); i++)
      receivePiece(builder, call_.result.storage[i], plain(results_[i]));
    return;
  }
  const Operand target =
      results_.size() == 1 ? plain(results_[0]) : builder.function->addTemporary(Type::I64);
  if (isWide(target.type) && !room.isNone()) return wide_.load(builder, target, room);
  room.isNone() ? receive(builder, target, type, call_.result) : builder.copy(target, room);
  if (results_.size() == 1) return;
  const auto& fields = typesOf(builder)[type].fields;
  for (size_t i = 0; i < fields.size(); i++) {
    if (isWide(results_[i].type)) {
      wide_.load(builder, results_[i], builder.offset(target, fields[i].offset));
      continue;
    }
    builder.add(isAggregate(fields[i].type) ? Opcode{core::Copy} : Opcode{Load}, {plain(results_[i])},
                {builder.offset(target, fields[i].offset)});
  }
}

void CallLowering::lowerCall(const LoweringBuilder& builder, InstructionId call) {
  Function& function = *builder.function;
  const auto uses = function.uses(call);
  sent_.assign(1, uses[0]);
  arguments_.assign(uses.begin() + 1, uses.end());
  results_.assign(function.defs(call).begin(), function.defs(call).end());
  argumentTypes_.clear();
  resultTypes_.clear();
  for (const Operand& argument : arguments_) argumentTypes_.push_back({argument.type, argument.passing()});
  for (const Operand& result : results_) resultTypes_.push_back({result.type, result.passing()});
  const CallSite site = function.callSiteOf(call);
  makePlan(builder,
           withConvention(
               builder, site.convention,
               {argumentTypes_, site.isVariadic() ? site.fixedCount : arguments_.size(), site.isVariadic()}),
           resultTypes_, call_);

  Slot& outgoing = function.slots[outgoingSlot];
  outgoing.size = std::max(outgoing.size, call_.stackSize);
  const LoweringBuilder afterCall = after(builder, call);
  if (call_.stackAlignment > FrameLayout::stackAlignment)
    afterCall.add(StackRestore, {}, {builder.alignStack(call_.stackAlignment)});
  Operand room;
  if (call_.result.mode == Placement::Mode::Indirect) {
    const bool isOneWide = results_.size() == 1 && isWide(results_[0].type);
    room = isOneWide ? allocateWords(builder, results_[0].type) : allocateFor(builder, plannedResult_);
    sendScalar(builder, room, call_.result.storage[0]);
  }
  for (size_t i = 0; i < arguments_.size(); i++) {
    const Operand& argument = arguments_[i];
    isWide(argument.type) ? sendWide(builder, argument, argument.passing(), call_.arguments[i])
                          : send(builder, plain(argument), argument.type, call_.arguments[i]);
  }
  if (const Operand& hidden = call_.hiddenArgument; !hidden.isNone()) {
    if (std::ranges::any_of(sent_, [&](const Operand& it) { return it.detail == hidden.detail; })) {
      fail(builder.location, "on {} a variadic call cannot pass both an environment and floats",
           function.isa->name);
    }
    sent_.push_back(hidden);
  }
  received_.clear();
  if (!results_.empty()) receiveResults(afterCall, plannedResult_, room);
  function.setOperands(call, received_, sent_);
}

void CallLowering::lowerReturn(const LoweringBuilder& builder, InstructionId ret) {
  Function& function = *builder.function;
  results_.assign(function.uses(ret).begin(), function.uses(ret).end());
  sent_.clear();
  if (results_.size() > 1 && hasRegisterForEach(own_.result, typesOf(builder)[ownResult_].fields)) {
    for (size_t i = 0; i < results_.size(); i++) sendScalar(builder, results_[i], own_.result.storage[i]);
    return function.setOperands(ret, {}, sent_);
  }
  const bool isIndirect = own_.result.mode == Placement::Mode::Indirect;
  Operand value = results_.empty() ? Operand::immediate(Type::I32, 0) : results_[0];
  if (results_.size() > 1) {
    // The results may point into the caller's room, so they are gathered elsewhere first.
    value = allocateFor(builder, ownResult_);
    const auto& fields = typesOf(builder)[ownResult_].fields;
    for (size_t i = 0; i < fields.size(); i++) {
      const Type type = fields[i].type;
      if (isWide(results_[i].type)) {
        wide_.store(builder, builder.offset(value, fields[i].offset), results_[i],
                    function.signature().results[i].passing);
      } else if (!isAggregate(type)) {
        builder.store(
            value, fields[i].offset,
            isFloat(type) ? results_[i] : builder.extend(results_[i], integerType(8 * bytesOf(type)), false));
      } else if (!results_[i].isUndefined()) {
        copyMemory(builder, *convention_, builder.offset(value, fields[i].offset), results_[i],
                   typesOf(builder).sizeOf(type));
      }
    }
  }
  if (isWide(value.type)) {
    const Passing passing = function.signature().results[0].passing;
    isIndirect ? wide_.store(builder, ownResultAddress_, value, passing)
               : sendWide(builder, value, passing, own_.result);
  } else if (isIndirect) {
    if (!value.isUndefined())
      copyMemory(builder, *convention_, ownResultAddress_, value, typesOf(builder).sizeOf(ownResult_));
  } else if (ownResult_ != Type::None) {
    send(builder, value, ownResult_, own_.result);
  }
  if (own_.resultAddressReturnedIn != noMachineRegister)
    sent_.push_back(ownResultAddress_.withDetail(own_.resultAddressReturnedIn));
  function.setOperands(ret, {}, sent_);
}

}  // namespace usm::portable
