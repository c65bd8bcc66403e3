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
  if (index >= conventions.size() || conventions[index].name.empty()) {
    fail(builder.location, "{} has no convention {}", isa.name,
         index < conventionNames.size() ? fmt::format("'{}'", conventionNames.at(index))
                                        : std::to_string(index));
  }
  shape.registers = &conventions[index];
  // A va_list knows only where C puts the arguments.
  if (index != 0 && shape.isVariadic)
    fail(builder.location, "a variadic function with the convention '{}' is not supported",
         shape.registers->name);
  if (index != 0 && !shape.arguments.empty() && shape.arguments[0].passing == Passing::Environment)
    fail(builder.location, "an environment is not supported with the convention '{}'", shape.registers->name);
  return shape;
}

// A frame can be realigned only if the stack pointer stays put, and the frame pointer is to be had.
bool mayRealignFrame(const Function& function) {
  const FunctionOptions& options = function.symbol().options;
  if (options.stackAlignment != 0 || !options.reservedRegisters.empty()) return false;
  const auto needsMore = [&](const Operand& it) {
    return isComposite(it.type) &&
           function.module().types.alignmentOf(it.type) > function.isa->target->largestSlotAlignment;
  };
  for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
    const Opcode opcode = function[id].opcode;
    if (isAnyOf(opcode, Alloca, StackRestore, StackProbe) ||
        (isCall(opcode) && std::ranges::any_of(function.uses(id), needsMore)))
      return false;
  }
  return true;
}

// What a target with no VectorUnit is asked for when `vaarg` reads a vector.
Type integerFor(const LoweringBuilder& builder, Type vector) {
  if (8 * bytesOf(vector) > bitsOf(Type::WidestInteger))
    fail(builder.location, "a variadic vector of {} bytes is not supported on {}", bytesOf(vector),
         builder.function->isa->name);
  return integerType(8 * bytesOf(vector));
}

// What such a target is asked to place.
Parameter asIntegers(const LoweringBuilder& builder, Type vector, bool isNamed) {
  TypeTable& types = builder.function->module().types;
  if (!isNamed && bytesOf(vector) > 8)
    return asPassed({integerFor(builder, vector)}, types, builder.location);
  const unsigned unit = std::min(bytesOf(vector), 8U);
  return {types.add({.kind = Aggregate::Kind::Array,
                     .fields = {{integerType(8 * unit)}},
                     .count = bytesOf(vector) / unit,
                     .alignment = types.alignmentOf(vector)},
                    builder.location)};
}

// The psABIs of aarch64 and riscv64 make a _BitInt of pairs of words, and a callee may touch all of those.
Operand allocateWords(const LoweringBuilder& builder, Type wide) {
  return builder.allocate(alignUp(8 * wordCountOf(bitsOf(wide)), 16), 16);
}

bool isHalf(const Piece& piece) { return piece.type == Type::F32 && piece.size == 2; }

bool isOnX87Stack(const Placement& placement) { return placement.storage[0].type == Type::F80; }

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
      const TargetMachine baseline(*builder.function->isa);
      convention.place(withConvention(builder, 0,
                                      {.arguments = parameters,
                                       .fixedCount = parameters.size(),
                                       .types = &module.types,
                                       .machine = &baseline}),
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

bool CallLowering::realignsTo(const Function& function, uint64_t alignment) {
  if (alignment <= FrameLayout::stackAlignment || alignment > function.isa->target->largestSlotAlignment)
    return false;
  if (!mayRealign_) mayRealign_ = mayRealignFrame(function);
  return *mayRealign_;
}

Operand CallLowering::allocate(const LoweringBuilder& builder, uint64_t size, uint64_t alignment) {
  if (size > FrameLayout::sizeLimit || !realignsTo(*builder.function, alignment))
    return builder.allocate(size, alignment);
  return Operand::of(builder.function->slots.push({size, static_cast<uint32_t>(alignment)}));
}

// With room for a piece to be stored whole.
Operand CallLowering::allocateFor(const LoweringBuilder& builder, Type type) {
  const TypeTable& types = typesOf(builder);
  return allocate(builder, alignUp(types.sizeOf(type), 8), std::max(types.alignmentOf(type), 8U));
}

// Whether several results have a register each, as the two words of a wide integer often do. Others are put
// together in memory.
bool CallLowering::hasRegisterForEach(const Placement& placement, const std::vector<Field>& results) const {
  const auto holds = [&](const Piece& piece, const Field& result) {
    const bool fills = isVector(result.type)
                           ? vectors_.isInRegister(result.type) && piece.size == bytesOf(result.type)
                           : piece.type == result.type;
    return fills && piece.offset == result.offset;
  };
  return placement.mode == Placement::Mode::Pieces && std::ranges::equal(placement.pieces(), results, holds);
}

// Whether it goes between its register and its first piece as a scalar does.
bool CallLowering::movesDirectly(Type vector, const Placement& placement) const {
  return vectors_.isInRegister(vector) &&
         (placement.mode == Placement::Mode::OnStack ||
          (placement.mode == Placement::Mode::Pieces && placement.pieceCount == 1));
}

// The first piece ends up on top. An undefined value has to be there too, for the caller will pop it.
void CallLowering::pushOnX87Stack(const LoweringBuilder& builder, Operand value, Type type,
                                  const Placement& placement) {
  if (value.isUndefined()) value = allocateFor(builder, type);
  for (size_t i = placement.pieceCount; i-- > 0;) {
    const InstructionId push = builder.add(F80To, {}, {builder.offset(value, placement.storage[i].offset)});
    builder.function->setRecord(push, volatileAccess);
  }
}

void CallLowering::makePlan(const LoweringBuilder& builder, CallShape shape,
                            std::span<const Parameter> results, CallPlan& plan) {
  const Module& module = builder.function->module();
  const auto passed = [&](const Parameter& it, bool isNamed = true) {
    if (isVector(it.type) && machine_->target().vectorUnit == nullptr)
      return asIntegers(builder, it.type, isNamed);
    return isWide(it.type) ? asPassed(it, module.types, builder.location) : it;
  };
  if (std::ranges::any_of(shape.arguments, [](const Parameter& it) {
        return isWide(it.type) || isVector(it.type) || it.passing == Passing::InRegisters;
      })) {
    expandInRegisters(builder, shape, passedTypes_);
    for (size_t i = 0; i < passedTypes_.size(); i++)
      passedTypes_[i] = passed(passedTypes_[i], i < shape.fixedCount);
  }
  if (!results.empty() && !shape.arguments.empty() && shape.arguments[0].passing == Passing::ResultAddress) {
    fail(builder.location, "a function with an 'sret' parameter has no result");
  }
  resultParts_.clear();
  const bool asksForRegisters = std::ranges::count(results, Passing::InRegisters, &Parameter::passing) != 0;
  if (asksForRegisters) [[unlikely]] {
    resultParts_ = placeInRegisters(builder, results);
    // One vector that the registers cannot hold is returned as bytes that no convention would look into.
    if (resultParts_.empty()) {
      shape.result = {module.types.add({.kind = Aggregate::Kind::Opaque,
                                        .size = bytesOf(results[0].type),
                                        .alignment = module.types.alignmentOf(results[0].type)},
                                       builder.location)};
    }
    results = {};
  }
  if (results.size() == 1) shape.result = passed(results[0]);
  if (results.size() > 1) {
    Aggregate record;
    for (const Parameter& result : results)
      record.fields.push_back({.type = isVector(result.type) ? result.type : passed(result).type,
                               .isPointer = result.passing == Passing::Pointer});
    shape.result = {module.types.add(std::move(record), builder.location)};
  }
  shape.types = &module.types;
  shape.machine = machine_;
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
  if (!isInteger(value.type) && isInteger(piece.type)) {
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
  if (!isComposite(type)) return sendScalar(builder, value, first);
  if (isVector(value.type)) {
    return movesDirectly(value.type, placement)
               ? sendScalar(builder, value, first)
               : send(builder, vectors_.addressOf(builder, value), type, placement);
  }
  if (isOnX87Stack(placement)) return pushOnX87Stack(builder, value, type, placement);
  if (placement.mode == Placement::Mode::Pieces) {
    for (const Piece& piece : placement.pieces()) {
      builder.function->mayHaveVectors |= isVector(piece.type);
      Operand part = Operand::undefined(piece.type);
      if (!value.isUndefined()) {
        part = isInteger(piece.type) || isHalf(piece) ? builder.loadBytes(value, piece.offset, piece.size)
                                                      : builder.load(piece.type, value, piece.offset);
        if (isHalf(piece)) part = builder.compute(Bitcast, Type::F32, {part.withType(Type::I32)});
      }
      sendScalar(builder, part, piece);
    }
    return;
  }
  const bool isIndirect = placement.mode == Placement::Mode::Indirect;
  const Operand copy = isIndirect ? allocateFor(builder, type)
                                  : Operand::of(outgoingSlot, static_cast<int64_t>(first.stackOffset));
  if (!value.isUndefined()) vectors_.copy(builder, copy, value, type);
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
  } else if (!isInteger(into.type) && isInteger(piece.type)) {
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
  if (isVector(target.type) && !movesDirectly(target.type, placement)) {
    const Operand address = builder.function->addTemporary(Type::I64);
    receive(builder, address, type, placement);
    vectors_.define(builder, target, address);
  } else if (!isComposite(type) || isVector(target.type) || placement.mode == Placement::Mode::Indirect) {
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
      builder.function->mayHaveVectors |= isVector(piece.type);
      Operand part = receivePiece(builder, piece, {});
      if (isHalf(piece)) part = builder.compute(Bitcast, Type::I32, {part});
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
                                   const RegisterFile& file, const TargetMachine& machine) {
  convention_ = &convention;
  machine_ = &machine;
  mayRealign_.reset();
  vectors_.start(machine, convention);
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
  ownResultParts_.swap(resultParts_);

  wide_.start();
  const InstructionId entry = builder.add(core::Entry, {}, {});
  received_.clear();
  ownCopies_.clear();
  if (own_.result.mode == Placement::Mode::Indirect)
    ownResultAddress_ = receivePiece(builder, own_.result.storage[0], {});
  std::span<const Placement> places = own_.arguments;
  for (size_t i = 0; i < signature.parameters.size(); i++) {
    if (travelsInParts(signature.parameters[i])) {
      receiveParts(builder, plain(function.parameters[i]), places);
      continue;
    }
    receive(builder, plain(function.parameters[i]), signature.parameters[i].type, places.front());
    if (const auto [type, passing] = signature.parameters[i];
        places.front().mode == Placement::Mode::Indirect && isAggregate(type))
      ownCopies_.push_back(function.parameters[i].withType(type).withDetail(static_cast<uint8_t>(passing)));
    places = places.subspan(1);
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
  const bool isUnknownVector = isVector(target.type) && machine_->target().vectorUnit == nullptr;
  const Operand address = convention_->nextVariadicArgument(
      builder, list, isUnknownVector ? integerFor(builder, target.type) : target.type);
  if (isVector(target.type)) return vectors_.define(builder, target, address);
  isWide(target.type) ? wide_.load(builder, target, address)
                      : builder.copy(target, builder.load(target.type, address));
}

void CallLowering::lowerJoinOrSplit(const LoweringBuilder& builder) {
  const Function& function = *builder.function;
  const InstructionId id = builder.before;
  const Operand& whole = function[id].opcode == Join ? function.defs(id)[0] : function.uses(id)[0];
  isVector(whole.type) ? vectors_.lowerJoinOrSplit(builder) : wide_.lower(builder);
}

// `room` is where an indirect result has been written.
void CallLowering::receiveResults(const LoweringBuilder& builder, Type type, const Operand& room) {
  if (std::span<const Placement> places = resultParts_; !places.empty()) {
    for (const Operand& result : results_) receiveParts(builder, plain(result), places);
    return;
  }
  if (results_.size() > 1 && hasRegisterForEach(call_.result, typesOf(builder)[type].fields)) {
    for (size_t i = 0; i < results_.size(); i++)
      receivePiece(builder, call_.result.storage[i], plain(results_[i]));
    return;
  }
  const Operand target =
      results_.size() == 1 ? plain(results_[0]) : builder.function->addTemporary(Type::I64);
  if (isWide(target.type) && !room.isNone()) return wide_.load(builder, target, room);
  if (isVector(target.type) && !room.isNone()) return vectors_.define(builder, target, room);
  room.isNone() ? receive(builder, target, type, call_.result) : builder.copy(target, room);
  if (results_.size() == 1) return;
  const auto& fields = typesOf(builder)[type].fields;
  for (size_t i = 0; i < fields.size(); i++) {
    if (isWide(results_[i].type)) {
      wide_.load(builder, results_[i], builder.offset(target, fields[i].offset));
      continue;
    }
    if (isVector(results_[i].type)) {
      vectors_.define(builder, plain(results_[i]), builder.offset(target, fields[i].offset));
      continue;
    }
    builder.add(isAggregate(fields[i].type) ? Opcode{core::Copy} : Opcode{Load}, {plain(results_[i])},
                {builder.offset(target, fields[i].offset)});
  }
}

void CallLowering::planCall(const LoweringBuilder& builder, InstructionId call) {
  const Function& function = *builder.function;
  const auto uses = function.uses(call);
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
}

void CallLowering::lowerCall(const LoweringBuilder& builder, InstructionId call) {
  Function& function = *builder.function;
  sent_.assign(1, function.uses(call)[0]);
  planCall(builder, call);
  Slot& outgoing = function.slots[outgoingSlot];
  outgoing.size = std::max(outgoing.size, call_.stackSize);
  const LoweringBuilder afterCall = after(builder, call);
  if (realignsTo(function, call_.stackAlignment)) {
    outgoing.alignment = std::max(outgoing.alignment, call_.stackAlignment);
  } else if (call_.stackAlignment > FrameLayout::stackAlignment && function[call].opcode != TailCall) {
    afterCall.add(StackRestore, {}, {builder.alignStack(call_.stackAlignment)});
  }
  Operand room;
  if (call_.result.mode == Placement::Mode::Indirect) {
    const bool isOneWide = results_.size() == 1 && isWide(results_[0].type);
    room = isOneWide ? allocateWords(builder, results_[0].type) : allocateFor(builder, plannedResult_);
    sendScalar(builder, room, call_.result.storage[0]);
  }
  std::span<const Placement> places = call_.arguments;
  for (const Operand& argument : arguments_) {
    if (travelsInParts({argument.type, argument.passing()})) {
      sendParts(builder, plain(argument), places);
      continue;
    }
    isWide(argument.type) ? sendWide(builder, argument, argument.passing(), places.front())
                          : send(builder, plain(argument), argument.type, places.front());
    places = places.subspan(1);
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
  if (std::span<const Placement> places = ownResultParts_; !places.empty()) {
    for (const Operand& result : results_) sendParts(builder, result, places);
    return function.setOperands(ret, {}, sent_);
  }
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
      } else if (isVector(type)) {
        vectors_.store(builder, builder.offset(value, fields[i].offset), results_[i]);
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
  } else if (isIndirect && isVector(value.type)) {
    vectors_.store(builder, ownResultAddress_, value);
  } else if (isIndirect) {
    if (!value.isUndefined()) vectors_.copy(builder, ownResultAddress_, value, ownResult_);
  } else if (ownResult_ != Type::None) {
    send(builder, value, ownResult_, own_.result);
  }
  if (own_.resultAddressReturnedIn != noMachineRegister)
    sent_.push_back(ownResultAddress_.withDetail(own_.resultAddressReturnedIn));
  function.setOperands(ret, {}, sent_);
}

}  // namespace usm::portable
