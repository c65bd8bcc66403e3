// Calls of inline assembly. Portable code has nearly the same constraints as LLVM, so what is left to do here
// needs LLVM's types: to choose among alternatives, to store the outputs that are given by address but want a
// register, and to put wide values where an operand can be.
//
// Empty assembly only keeps an optimiser from moving accesses across it, or from knowing a value. It runs no
// instruction, so each output is the input that is tied to it, if there is one, behind a `hide`. That way the
// module needs no assembler.

#include "engine/ir/inline_assembly.h"

#include <algorithm>

#include "engine/frame/frame_options.h"
#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target.h"
#include "formats/llvm/translate/function_translator.h"
#include "formats/llvm/translate/intrinsics.h"
#include "formats/llvm/translate/properties.h"
#include "isa/portable/operand_check.h"

namespace usm::llvm {
namespace {

// The codes of one of the alternatives that `|` separates. The last stands for any further ones.
std::string_view alternativeOf(std::string_view codes, size_t index) {
  for (; index > 0 && codes.find('|') != codes.npos; index--) codes.remove_prefix(codes.find('|') + 1);
  return codes.substr(0, codes.find('|'));
}

bool isBlank(const IrAssembly& assembly) {
  return assembly.text.find_first_not_of(" \t\n") == std::string::npos;
}

bool namesStackPointer(const Emitter& out, std::string_view name) {
  const Target& target = out.context.machine.target();
  return target.assemblyRules().registerNamed(name) == target.registerFile().stackPointer;
}

// For an input in the stack pointer. If assembly has just read the value from there, as clang's code for
// `"+r"(sp)` does, this gives the 0 that leaves the register alone. Selection refuses any other value.
Operand unlessInStackPointer(const Emitter& out, const Operand& input) {
  constexpr int searchLimit = 256;  // instructions that compute the other operands
  const Function& function = *out.function;
  Operand value = input;
  InstructionId id = function[out.block].last;
  for (int count = 0; id && count < searchLimit; count++, id = function[id].previous) {
    const Opcode opcode = function[id].opcode;
    if (opcode == portable::Alloca || opcode == portable::StackRestore) break;
    const auto defs = function.defs(id);
    const auto position = static_cast<size_t>(std::ranges::find(defs, value) - defs.begin());
    if (position == defs.size()) {
      if (portable::isInlineAssembly(opcode) && !function.assemblyOf(id).text.empty()) break;
      continue;
    }
    if (opcode == core::Copy) {
      value = function.uses(id)[0];
      continue;
    }
    if (!portable::isInlineAssembly(opcode)) break;
    const auto isSource = [&](const Constraint& it) {
      return it.isDef() && it.position == position && namesStackPointer(out, it.name());
    };
    const InlineAssembly assembly = function.assemblyOf(id);
    const Constraints constraints(assembly.constraints, out.location);
    return std::ranges::any_of(constraints, isSource) ? portable::word(0) : input;
  }
  return input;
}

class AssemblyCall {
 public:
  AssemblyCall(const Emitter& out, const IrAssembly& assembly, const IrType* result,
               std::span<const Argument> arguments)
      : out_(out),
        assembly_(assembly),
        result_(result),
        arguments_(arguments),
        constraints_(assembly.constraints, out.location) {
    if (constraints_.useCount != arguments.size()) {
      fail(out.location, "the assembly has more {}",
           constraints_.useCount > arguments.size() ? "constraints than operands"
                                                    : "operands than constraints");
    }
    const size_t outputCount = constraints_.defCount - (constraints_.labelCount != 0 ? 1 : 0);
    if (outputCount != (hasSeveralResults() ? result->count : result->isVoid() ? 0 : 1))
      fail(out.location, "the assembly's outputs do not match its type");
    for (const Constraint& each : constraints_) {
      if (each.isIndirect && each.isUse() && !argumentOf(each).value.type->isPointer())
        fail(out.location, "an {} in memory needs a pointer",
             each.kind == Constraint::Kind::Output ? "output" : "input");
      if (each.isIndirect && each.isTied() && typeOf(each) == nullptr) refuseType(each);
    }
  }

  AssemblyResult run() {
    const auto namesRegister = [&](const Constraint& it) {
      if (it.kind == Constraint::Kind::Clobber) {
        const auto rules = out_.context.machine.target().assemblyRules;
        return rules != nullptr && rules().clobberedBy(it.name()) != noMachineRegister;
      }
      return it.kind == Constraint::Kind::Output && it.codes.find('{') != it.codes.npos &&
             inputTiedTo(it) == nullptr;
    };
    if (isBlank(assembly_) && constraints_.labelCount == 0 &&
        std::ranges::none_of(constraints_, namesRegister))
      return {translateEmpty()};
    return translate();
  }

 private:
  bool hasSeveralResults() const { return result_->kind == IrType::Kind::Struct; }
  const Argument& argumentOf(const Constraint& constraint) const { return arguments_[constraint.position]; }
  const Argument* inputTiedTo(const Constraint& output) const {
    const auto tied = std::ranges::find(constraints_, &output - constraints_.data(), &Constraint::tie);
    return tied != constraints_.end() ? &argumentOf(*tied) : nullptr;
  }
  Value inputOf(const Argument& argument) const {
    const IrType* const pointee = argument.passed.elementType;
    return pointee != nullptr ? out_.load(pointee, argument.value.operand) : argument.value;
  }
  // As in `+m`, an indirect input may be tied to an output at the same address.
  bool isInPlace(const Argument& input, const Operand& address) const {
    return input.passed.elementType != nullptr && input.value.operand == address;
  }
  // Of the value itself. It is null for an indirect operand that does not say.
  const IrType* typeOf(const Constraint& constraint) const {
    if (constraint.isDef()) return hasSeveralResults() ? result_->member(constraint.position).type : result_;
    return constraint.isIndirect ? argumentOf(constraint).passed.elementType
                                 : argumentOf(constraint).value.type;
  }

  // A register that nothing was put in may hold anything.
  Value hiddenCopyOf(const Argument* tied, const IrType* type) const {
    const Value input = tied != nullptr ? inputOf(*tied) : Value{type};
    if (input.type != type && !(input.type->isScalar() && type->isScalar() && input.bits() >= type->bits))
      failMismatch(out_.location, type, input.type);
    return out_.valueOf(type, [&](size_t i) {
      const Type part = type->parts()[i].type;
      const Operand source = tied != nullptr ? out_.part(input, i) : out_.number(part, 0);
      return out_.compute(portable::Hide, part, {out_.extractBits({&source, 1}, 0, part)});
    });
  }

  Value resultOf(const std::vector<Operand>& parts) const {
    return result_->isVoid() ? Value{result_} : out_.valueOf(result_, [&](size_t i) { return parts[i]; });
  }

  Value translateEmpty() {
    for (const Argument& argument : arguments_) {
      for (const Operand& part : out_.partsOf(argument.value)) uses_.push_back(part);
    }
    out_.add(portable::Barrier, {}, uses_);
    std::vector<Operand> parts;
    for (const Constraint& each : constraints_) {
      if (each.kind != Constraint::Kind::Output) continue;
      const Argument* const input = inputTiedTo(each);
      if (each.isDef()) {
        const Value value = hiddenCopyOf(input, typeOf(each));
        for (const Operand& part : out_.partsOf(value)) parts.push_back(part);
      } else if (const Operand address = argumentOf(each).value.operand; input == nullptr) {
        continue;
      } else if (input->passed.elementType == nullptr) {
        out_.store(address, hiddenCopyOf(input, input->value.type));
      } else if (!isInPlace(*input, address)) {
        out_.store(address, inputOf(*input));
      }
    }
    return resultOf(parts);
  }

  // What some codes allow for a value, as far as can be told before optimising.
  struct Allowed {
    Type inRegister = Type::None;  // what the value has to be for that
    bool inMemory = false;
    bool onStack = false;
    bool asConstant = false;
  };

  Allowed allowedFor(const Constraint& constraint, std::string_view codes) const {
    constexpr unsigned vectorBits = 128;
    const Target& target = out_.context.machine.target();
    const IrType* const type = typeOf(constraint);
    const Type own = type != nullptr && type->isSingle() ? type->portable() : Type::None;
    const Operand value =
        constraint.kind == Constraint::Kind::Input ? argumentOf(constraint).value.operand : Operand();
    Allowed allowed{.onStack = target.assemblyRules().isStackRegister(codes)};
    if (codes.starts_with("{@")) allowed.inRegister = own;
    while (!codes.empty()) {
      const std::optional<ConstraintCode> code = meaningOfConstraintCode(target, takeConstraintCode(codes));
      if (!code) continue;
      allowed.inMemory |= code->allowsMemory;
      allowed.asConstant |= value.isSymbol() ? code->allowsSymbol
                                             : value.isImmediate() && code->allowsNumber != nullptr &&
                                                   code->allowsNumber(value.value, bitsOf(value.type));
      if ((code->registers == 0 && !code->isAddress) || own == Type::None || allowed.inRegister == own)
        continue;
      if ((code->registers & target.registerFile().allocatable[1]) == 0) {
        if (type->bits <= 64) allowed.inRegister = isVector(own) ? integerType(type->bits) : own;
      } else if (!isWide(own) || type->bits == vectorBits) {
        allowed.inRegister = isWide(own) ? vectorType(Type::I64, 2) : own;
      }
    }
    return allowed;
  }

  // The first in which every operand has a place.
  size_t chooseAlternative() const {
    size_t count = 1;
    for (const Constraint& each : constraints_)
      count = std::max(count, 1 + static_cast<size_t>(std::ranges::count(each.codes, '|')));
    if (count > alternativeLimit)
      fail(out_.location, "a constraint may have at most {} alternatives", alternativeLimit);
    for (size_t index = 0; index + 1 < count; index++) {
      const auto hasPlace = [&](const Constraint& it) {
        if ((!it.isDef() && !it.isUse()) || isTie(alternativeOf(it.codes, index))) return true;
        const Allowed allowed = allowedFor(it, alternativeOf(it.codes, index));
        return allowed.inRegister != Type::None || allowed.inMemory || allowed.onStack || allowed.asConstant;
      };
      if (std::ranges::all_of(constraints_, hasPlace)) return index;
    }
    return count - 1;
  }
  static bool isTie(std::string_view codes) { return !codes.empty() && codes[0] >= '0' && codes[0] <= '9'; }

  // How one output gets out of the portable instruction.
  struct Output {
    Operand result;   // none if it is in memory
    Operand address;  // otherwise
    std::string_view codes;
    bool isOnStack = false;
  };

  void addConstraint(const Constraint& constraint, bool isIndirect, std::string_view codes) {
    if (!list_.empty()) list_ += ',';
    if (constraint.kind == Constraint::Kind::Output) list_ += constraint.isEarly ? "=&" : "=";
    if (constraint.kind == Constraint::Kind::Clobber) list_ += '~';
    if (constraint.kind == Constraint::Kind::Label) list_ += '!';
    (list_ += isIndirect ? "*" : "") += codes;
    touchesMemory_ |= isIndirect || constraint.name() == "memory";
  }

  [[noreturn]] void refuseType(const Constraint& constraint) const {
    if (typeOf(constraint) == nullptr)
      fail(out_.location, "the constraint '{}' needs 'elementtype'", constraint.text);
    fail(out_.location, "the constraint '{}' is not supported for {}", constraint.text,
         typeOf(constraint)->spelling());
  }
  static bool isOperand(const IrType* type) {
    return type != nullptr && type->isSingle() && !isWide(type->portable());
  }
  // A stack register holds any float. An operand cannot be one of 80 bits, so that goes by its address.
  bool goesByAddress(const Constraint& constraint, const Allowed& allowed) const {
    const IrType* const type = typeOf(constraint);
    if (allowed.onStack) return type == &out_.types.float80;
    return allowed.inRegister == Type::None && allowed.inMemory &&
           (constraint.isIndirect || !isOperand(type));
  }
  // If the constraint allows nothing at all, selection will say so.
  Type operandTypeFor(const Constraint& constraint, const Allowed& allowed) const {
    if (allowed.inRegister != Type::None) return allowed.inRegister;
    if (!isOperand(typeOf(constraint))) refuseType(constraint);
    return typeOf(constraint)->portable();
  }
  Operand convert(const Operand& value, Type type) const {
    out_.noteType(type);
    return out_.reinterpret(value, type);
  }

  Output addOutput(const Constraint& constraint, std::string_view codes) {
    const Allowed allowed = allowedFor(constraint, codes);
    const IrType* const type = typeOf(constraint);
    Output output{.codes = codes, .isOnStack = allowed.onStack};
    if (goesByAddress(constraint, allowed)) {
      output.address = constraint.isIndirect ? argumentOf(constraint).value.operand
                                             : out_.stackSlot(type->size, type->alignment);
      uses_.push_back(output.address);
    } else {
      output.result = defs_.emplace_back(out_.temporary(operandTypeFor(constraint, allowed)));
    }
    addConstraint(constraint, output.result.isNone(), codes);
    return output;
  }

  void addInput(const Constraint& constraint, std::string_view codes) {
    const Value& argument = argumentOf(constraint).value;
    const Output* const tied = isTie(codes) && constraint.isTied() ? &outputs_[constraint.tie] : nullptr;
    if (tied != nullptr && tied->result.isNone() && !tied->isOnStack) {
      const IrType* const room = typeOf(constraints_[constraint.tie]);
      if (room != nullptr && room->size < typeOf(constraint)->size)
        failMismatch(out_.location, room, typeOf(constraint));
      if (!isInPlace(argumentOf(constraint), tied->address))
        out_.store(tied->address, inputOf(argumentOf(constraint)));
      uses_.push_back(tied->address);
      return addConstraint(constraint, true, "m");
    }
    if (tied != nullptr && tied->isOnStack) codes = tied->codes;
    Allowed allowed = allowedFor(constraint, tied != nullptr ? tied->codes : codes);
    // What is in memory already may as well stay there.
    if (constraint.isIndirect && allowed.inMemory && tied == nullptr) allowed.inRegister = Type::None;
    const bool isByAddress = goesByAddress(constraint, allowed) && (tied == nullptr || tied->isOnStack);
    if (isByAddress) {
      uses_.push_back(constraint.isIndirect ? argument.operand : out_.spill(argument));
    } else {
      const Type type = operandTypeFor(constraint, allowed);
      const Value value = constraint.isIndirect ? out_.load(typeOf(constraint), argument.operand) : argument;
      uses_.push_back(convert(value.operand, type));
      if (namesStackPointer(out_, (tied != nullptr ? constraints_[constraint.tie] : constraint).name())) {
        uses_.back() = unlessInStackPointer(out_, uses_.back());
        needsFrame_ = true;
      }
    }
    addConstraint(constraint, isByAddress, codes);
  }

  AssemblyResult translate() {
    requireAssemblyRules(out_.context.machine.isa(), out_.location);
    const size_t alternative = chooseAlternative();
    for (const Constraint& each : constraints_) {
      const std::string_view codes = alternativeOf(each.codes, alternative);
      outputs_.push_back(each.kind == Constraint::Kind::Output ? addOutput(each, codes) : Output());
      if (each.kind == Constraint::Kind::Input) addInput(each, codes);
      if (!each.isDef() && !each.isUse()) addConstraint(each, false, codes);
    }
    const Operand label =
        constraints_.labelCount != 0 ? defs_.emplace_back(out_.temporary(Type::I32)) : Operand();
    const bool isPure = !assembly_.hasSideEffect && !touchesMemory_ && label.isNone();
    const InstructionId id = out_.add(isPure ? portable::PureAssembly : portable::Assembly, defs_, uses_);
    out_.function->setRecord(id, InlineAssembly{.text = std::string(assembly_.text),
                                                .constraints = list_,
                                                .isTemplate = true,
                                                .isIntel = assembly_.isIntel,
                                                .alignsStack = assembly_.alignsStack || needsFrame_});
    portable::verifyInlineAssembly(*out_.function, id, true);

    std::vector<Operand> parts;
    for (size_t i = 0; i < constraints_.size(); i++) {
      const Constraint& each = constraints_[i];
      const Output& output = outputs_[i];
      if (each.kind != Constraint::Kind::Output || (each.isIndirect && output.result.isNone())) continue;
      const IrType* const type = typeOf(each);
      const Value value = output.result.isNone() ? out_.load(type, output.address)
                                                 : Value{type, convert(output.result, type->portable())};
      if (each.isIndirect) {
        out_.store(argumentOf(each).value.operand, value);
      } else {
        for (const Operand& part : out_.partsOf(value)) parts.push_back(part);
      }
    }
    return {resultOf(parts), label, constraints_.labelCount};
  }

  static constexpr size_t alternativeLimit = 32;

  const Emitter& out_;
  const IrAssembly& assembly_;
  const IrType* const result_;
  const std::span<const Argument> arguments_;
  const Constraints constraints_;

  std::vector<Output> outputs_;  // one for each constraint
  std::vector<Operand> defs_;
  std::vector<Operand> uses_;
  std::string list_;
  bool touchesMemory_ = false;
  bool needsFrame_ = false;  // naming the stack pointer is how C says that the text makes a call
};

}  // namespace

// Any register that the allocator may use holds nothing that a program could count on.
Value emitRegisterIntrinsic(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  const TargetMachine& machine = out.context.machine;
  const RegisterFile& file = machine.target().registerFile();
  const std::string_view name = call.metadata.size() == 1 ? call.metadata[0] : "";
  const RegisterMask named = maskOf(requireAssemblyRules(machine.isa(), out.location).registerNamed(name));
  RegisterMask steady = ~file.allAllocatable() | reservedRegistersOf(*out.function, file);
  if (out.function->keepsFramePointer() != When::Never) steady |= maskOf(file.framePointer);
  if ((named & steady) == 0)
    fail(out.location, "'{}' is not supported for '{}', which is not a reserved register", call.name, name);
  const bool reads = call.arguments.empty();
  if (!reads && named == maskOf(file.stackPointer) &&
      unlessInStackPointer(out, call[0].operand) != call[0].operand)
    return {call.result};
  const Value result =
      reads ? Value{call.result, out.temporary(call.result->portable())} : Value{call.result};
  const InstructionId id = reads ? out.add(portable::Assembly, {result.operand}, {})
                                 : out.add(portable::Assembly, {}, {call[0].operand});
  // An aligned stack comes with the frame, to which the register may point.
  out.function->setRecord(id, InlineAssembly{.constraints = fmt::format("{}{{{}}}", reads ? "=" : "", name),
                                             .isTemplate = true,
                                             .alignsStack = named == maskOf(file.framePointer)});
  return result;
}

// A frame record saves the frame pointer, which no assembly may clobber.
Value emitSaveOfRegisters(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  requireAssemblyRules(out.context.machine.isa(), out.location);
  const RegisterFile& file = out.context.machine.target().registerFile();
  std::string constraints = "r,~{memory}";
  for (const MachineRegister reg :
       RegistersIn{file.cConvention().preserved & file.allAllocatable() & ~maskOf(file.framePointer)})
    constraints += fmt::format(",~{{{}}}", file.registers[reg].name);
  const Operand frame = out.compute(portable::FrameAddress, Type::I64, {portable::word(0)});
  out.function->setRecord(out.add(portable::Assembly, {}, {frame}),
                          InlineAssembly{.constraints = constraints, .isTemplate = true});
  return {call.result};
}

Value FunctionTranslator::inlineAssembly(const IrAssembly& assembly, const IrType* result,
                                         std::span<const Argument> arguments) {
  const AssemblyResult call = beginCallBranch(assembly, result, arguments);
  if (call.labelCount != 0) fail(out_.location, "assembly with labels needs 'callbr'");
  return call.value;
}

AssemblyResult FunctionTranslator::beginCallBranch(const IrAssembly& assembly, const IrType* result,
                                                   std::span<const Argument> arguments) {
  if (assembly.mayUnwind) refuse(Place::InstructionFlag, "unwind", out_.location);
  if (!result->isVoid()) checkValueType(result);
  if (result->isLarge) fail(out_.location, "assembly may have at most {} results", IrType::partLimit);
  // A block's address is only a number here, so the text could not jump to it.
  const auto isBlockAddress = [&](const Argument& it) {
    return ConstantBuilder::mayBeBlockAddress(it.value, function_.symbolId());
  };
  if (body_.hasBlockAddresses && !isBlank(assembly) && std::ranges::any_of(arguments, isBlockAddress))
    fail(out_.location, "a 'blockaddress' as an operand of assembly is not supported");
  return AssemblyCall(out_, assembly, result, arguments).run();
}

void FunctionTranslator::finishCallBranch(const AssemblyResult& call, BlockId next,
                                          std::span<const BlockId> labels) {
  if (labels.size() != call.labelCount) fail(out_.location, "the assembly needs one '!i' for each label");
  if (labels.empty()) return branch(next);
  callBranch_ = out_.location;
  if (labels.size() == 1) return branch(call.label, labels[0], next);
  out_.operands = {call.label, Operand::of(next)};
  for (int64_t number = 1; const BlockId label : labels)
    out_.operands.insert(out_.operands.end(), {Operand::constant(Type::I32, number++), Operand::of(label)});
  out_.add(portable::Switch, {}, out_.operands);
}

}  // namespace usm::llvm
