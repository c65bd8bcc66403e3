#include "isa/portable/type_rules.h"

#include <algorithm>

#include "engine/ir/exceptions.h"
#include "engine/plugin/dialect.h"
#include "isa/portable/atomics.h"
#include "isa/portable/call_signatures.h"
#include "isa/portable/operand_check.h"

namespace usm::portable {
namespace {

class InstructionCheck : OperandCheck {
 public:
  using OperandCheck::OperandCheck;

  void run() {
    for (const Operand& def : defs_) checkOperand(def);
    for (const Operand& use : uses_) checkOperand(use);
    const Opcode opcode = instruction_.opcode;
    if (core::owns(opcode)) {
      for (const Operand& use : uses_) {
        if (!use.isBlock()) same(use, defs_[0].type);
      }
    } else if (hasVector_ && knowsTypes_ && (isArithmetic(opcode) || opcode == Join || opcode == Split)) {
      verifyVectorInstruction(function_, id_, knowsTypes_);
    } else if (isConversion(opcode)) {
      checkConversion();
    } else if (isMathFunction(opcode)) {
      checkFunction();
    } else if (isArithmetic(opcode)) {
      checkArithmetic();
    } else if (isChecked(opcode)) {
      checkCheckedArithmetic();
    } else if (opcode == Join || opcode == Split) {
      checkWords();
    } else if (isTerminator(opcode)) {
      checkTerminator();
    } else if (has(opcode, traits::OnF80)) {
      checkF80();
    } else if (isAtomic(opcode)) {
      checkAtomic();
    } else {
      checkEffect();
    }
  }

 private:
  void checkOperand(const Operand& operand) {
    const bool isPlainScalar =
        (isInteger(operand.type) || isFloat(operand.type)) && operand.passing() == Passing::Plain;
    const bool isUsual = operand.isRegister()
                             ? operand.value == 0 && function_.registers[operand.reg()].type == operand.type
                             : operand.isImmediate();
    if (!isPlainScalar || !isUsual) checkUnusualOperand(operand);
  }

  [[gnu::noinline]] void checkUnusualOperand(const Operand& operand) {
    if (operand.isBlock()) return;
    hasVector_ |= isVector(operand.type);
    require(!isVector(operand.type) || operand.isRegister() || operand.isUndefined(),
            "has a vector that is no register");
    require(!operand.isMachine() && !operand.isSlot() && !operand.isNone(), "is not a machine instruction");
    const Opcode opcode = instruction_.opcode;
    const bool onlyMoves = core::owns(opcode) || isCall(opcode) || opcode == Ret || opcode == Select ||
                           opcode == Load || opcode == Store;
    expect(isInteger(operand.type) || isFloat(operand.type) || isVector(operand.type) ||
               (isCall(opcode) && isAggregate(operand.type)) || (onlyMoves && isOfDialect(operand.type)),
           operand, "an integer or a float");
    require(isCall(opcode) || operand.passing() == Passing::Plain, "is not a call, and passes nothing");
    if (operand.isRegister() && knowsTypes_) {
      require(operand.value == 0, "cannot add an offset to a register");
      const Type declared = function_.registers[operand.reg()].type;
      if (declared != registerTypeOf(operand.type)) {
        expect(false, operand.withType(declared), nameOf(registerTypeOf(operand.type)));
      }
    } else if (operand.isSymbol()) {
      const Symbol& symbol = function_.module().symbols[operand.symbol()];
      if (symbol.isThreadLocal && instruction_.opcode != ThreadAddress) {
        fail(instruction_.location, "'{}' is thread-local: take its address with 'tlsaddr'", symbol.name);
      }
    }
  }

  void checkArithmetic() const {
    const Opcode opcode = instruction_.opcode;
    if (opcode == Select) {
      counts(1, 3);
      integer(uses_[0]);
      same(uses_[1], defs_[0].type);
      same(uses_[2], defs_[0].type);
      return;
    }
    counts(1, operandCountOf(opcode));
    if (takesIntegers(opcode)) integer(uses_[0]);
    if (takesFloats(opcode)) floating(uses_[0]);
    isComparison(opcode) ? integer(defs_[0]) : same(uses_[0], defs_[0].type);
    isShift(opcode) ? integer(uses_[1]) : same(uses_.back(), uses_[0].type);
  }

  void checkFunction() const {
    const Opcode opcode = instruction_.opcode;
    counts(1, operandCountOf(opcode));
    const Operand& result = defs_[0];
    if (takesFloats(opcode)) floating(result);
    if (takesIntegers(opcode)) integer(result);
    for (size_t i = 0; i < uses_.size(); i++)
      i == 1 && isRotation(opcode) ? integer(uses_[i]) : same(uses_[i], result.type);
    if (opcode == BSwap) expect(bitsOf(result.type) % 8 == 0, result, "whole bytes");
  }

  void checkCheckedArithmetic() const {
    counts(2, takesCarry(instruction_.opcode) ? 3 : 2);
    integer(defs_[0]);
    integer(defs_[1]);
    require(defs_[0].id != defs_[1].id, "needs two different targets");
    same(uses_[0], defs_[0].type);
    same(uses_[1], defs_[0].type);
    integer(uses_.back());
  }

  void checkWords() const {
    const bool joins = instruction_.opcode == Join;
    const auto whole = joins ? defs_ : uses_;
    require(whole.size() == 1, joins ? "has one target" : "has one operand");
    expect(isWide(whole[0].type), whole[0], "an integer of more than 64 bits");
    const size_t count = wordCountOf(bitsOf(whole[0].type));
    if (knowsTypes_) joins ? counts(1, count) : counts(count, 1);
    for (const Operand& each : joins ? uses_ : defs_) same(each, Type::I64);
  }

  void checkConversion() const {
    counts(1, 1);
    const Opcode opcode = instruction_.opcode;
    const Operand& to = defs_[0];
    const Operand& from = uses_[0];
    if (!knowsTypes_) return integer(from);
    if (opcode == Bitcast) {
      require(isFloat(to.type) != isFloat(from.type) && bitsOf(to.type) == bitsOf(from.type),
              "converts between an integer and a float of the same width");
      return;
    }
    convertsLanes(to, from);
  }

  void checkEffect() const {
    switch (instruction_.opcode) {
      case Load: counts(1, 1); return address(uses_[0]);
      case Store: counts(0, 2); return address(uses_[0]);
      case Blit:
        counts(0, 3);
        address(uses_[0]);
        address(uses_[1]);
        return count(uses_[2], "needs a constant size that is not negative");
      case StackSlot:
      case Alloca: return checkAllocation();
      case ThreadPointer:
      case StackSave: counts(1, 0); return address(defs_[0]);
      case LifetimeStart:
      case LifetimeEnd:
      case StackProbe:
      case StackRestore: counts(0, 1); return address(uses_[0]);
      case Hide:
      case Freeze: counts(1, 1); return same(uses_[0], defs_[0].type);
      case IsConstant:
        counts(1, 1);
        require(!uses_[0].isBlock(), "takes no label");
        return integer(defs_[0]);
      case ObjectSize:
        counts(1, 3);
        same(defs_[0], Type::I64);
        address(uses_[0]);
        choice(uses_[1], -1, 0);
        return choice(uses_[2], 0, 1);
      case Extent:
        counts(1, 2);
        address(defs_[0]);
        address(uses_[0]);
        return same(uses_[1], Type::I64);
      case Prefetch:
        counts(0, 3);
        address(uses_[0]);
        choice(uses_[1], 0, static_cast<int64_t>(PrefetchPurpose::Execute));
        return choice(uses_[2], 0, highestLocality);
      case FrameAddress:
      case ReturnAddress:
        counts(1, 1);
        address(defs_[0]);
        return choice(uses_[0], 0, deepestFrameLevel);
      case DebugTrap: return counts(0, 0);
      case Assembly:
      case PureAssembly: return verifyInlineAssembly(function_, id_, knowsTypes_);
      case Barrier:
        for (const Operand& use : uses_) require(!use.isBlock(), "takes no label");
        return counts(0, uses_.size());
      case ThreadAddress: return checkThreadAddress();
      case Call: return checkCall();
      case TypeId:
        counts(1, 1);
        same(defs_[0], Type::I32);
        return require(uses_[0].isSymbol() || uses_[0] == Clause::anyType,
                       "needs a global, or a null address");
      case VaStart:
        counts(0, 1);
        address(uses_[0]);
        return require(function_.signature().isVariadic, "can only stand in a variadic function");
      case VaArg:
        counts(1, 1);
        address(uses_[0]);
        return expect(hasVector_ || bitsOf(defs_[0].type) == 32 || bitsOf(defs_[0].type) >= 64, defs_[0],
                      "32 or 64 bits, or more");
      case Put: counts(0, 1); return integer(uses_[0]);
      default:
        require(isOnLanes(instruction_.opcode) || isMaskedAccess(instruction_.opcode) ||
                    isIntrinsic(instruction_.opcode),
                "is not a portable instruction");
        return verifyVectorInstruction(function_, id_, knowsTypes_);
    }
  }

  void checkAllocation() const {
    counts(1, 2);
    address(defs_[0]);
    same(uses_[0], Type::I64);
    if (instruction_.opcode == StackSlot) count(uses_[0], "needs a constant size that is not negative");
    count(uses_[1], "needs a constant alignment");
    const auto alignment = static_cast<uint64_t>(uses_[1].value);
    if (!std::has_single_bit(alignment) || alignment > TypeTable::alignmentLimit) {
      fail(instruction_.location, "an alignment must be a power of two, at most {}",
           TypeTable::alignmentLimit);
    }
  }

  void checkAtomic() const {
    const Opcode opcode = instruction_.opcode;
    verifyOrdering(function_, id_);
    if (opcode == Fence) return counts(0, 0);
    counts(opcode == AtomicStore ? 0 : 1, opcode == AtomicLoad ? 1 : opcode == CompareAndSwap ? 3 : 2);
    const Operand& value = opcode == AtomicStore ? uses_[1] : defs_[0];
    if (takesIntegers(opcode)) integer(value);
    const unsigned bits = bitsOf(value.type);
    expect(!hasVector_ && bits >= 8 && bits <= 128 && std::has_single_bit(bits), value,
           "$8, $16, $32 or $64 (or $128, or a float)");
    address(uses_[0]);
    for (const Operand& use : uses_.subspan(1)) same(use, value.type);
  }

  void checkF80() const {
    const Opcode opcode = instruction_.opcode;
    if (opcode == F80From || opcode == F80To) {
      opcode == F80From ? counts(0, 2) : counts(1, 1);
      address(uses_[0]);
      const Operand& value = opcode == F80From ? uses_[1] : defs_[0];
      return expect(isFloat(value.type) || value.type == Type::I64, value, "a float or $64");
    }
    opcode == F80Compare ? counts(1, 2) : counts(0, 3);
    if (opcode == F80Compare) same(defs_[0], Type::I32);
    for (const Operand& use : uses_) address(use);
  }

  void checkThreadAddress() const {
    counts(1, 1);
    address(defs_[0]);
    require(uses_[0].isSymbol() && function_.module().symbols[uses_[0].symbol()].isThreadLocal,
            "needs a thread-local global");
  }

  void checkCall() const {
    require(!uses_.empty(), "needs a callee");
    for (const Operand& def : defs_) {
      require(def.passing() != Passing::ResultAddress, "takes no 'sret' target");
      if (def.passing() == Passing::Pointer) address(def);
      if (def.passing() == Passing::InRegisters)
        require(mayPassInRegisters(def.type), "cannot have this target 'inreg'");
    }
    address(uses_[0]);
    for (size_t i = 0; i < uses_.size(); i++) {
      if (uses_[i].passing() == Passing::Environment) {
        require(i == 1 && uses_[i].type == Type::I64, "takes an environment only as a first, $64 argument");
      } else if (uses_[i].passing() == Passing::ResultAddress) {
        require(i == 1 && uses_[i].type == Type::I64 && defs_.empty(),
                "takes 'sret' only on a first, $64 argument, and then has no target");
      } else if (uses_[i].passing() == Passing::Pointer) {
        address(uses_[i]);
      } else if (uses_[i].passing() == Passing::InRegisters) {
        require(mayPassInRegisters(uses_[i].type), "cannot pass this argument 'inreg'");
      } else if (uses_[i].passing() != Passing::Plain) {
        integer(uses_[i]);
      }
      require(!uses_[i].isBlock(), "takes no label");
    }
  }

  void checkTailCall() const {
    require(defs_.empty(), "has no target");
    checkCall();
    const CallSite site = function_.callSiteOf(id_);
    const Signature& own = function_.signature();
    require(!site.returnsTwice, "cannot return twice");
    require(own.results.empty() || uses_.size() == 1 || uses_[1].passing() != Passing::ResultAddress,
            "takes 'sret' only in a function without a result");
    require(!site.forwardsRest || (own.isVariadic && site.fixedCount == uses_.size() - 1),
            "can forward only in a variadic function, and then ends with '...'");
  }

  void checkTerminator() const {
    const Opcode opcode = instruction_.opcode;
    if (opcode == Switch) return checkSwitch();
    if (opcode == TailCall) return checkTailCall();
    if (opcode == Ret) {
      const auto& results = function_.signature().results;
      if (!knowsTypes_ && results.empty()) {
        for (const Operand& use : uses_) integer(use);
        return counts(0, uses_.size());
      }
      counts(0, results.size());
      for (size_t i = 0; i < results.size(); i++) same(uses_[i], registerTypeOf(results[i].type));
    } else if (opcode == Resume) {
      counts(0, 2);
      address(uses_[0]);
      same(uses_[1], Type::I32);
    } else if (isConditionalJump(opcode)) {
      require(defs_.empty() && uses_.size() == 3, "takes a value and one or two labels");
      integer(uses_[0]);
      label(uses_[1]);
      label(uses_[2]);
    } else {
      counts(0, opcode == Jump ? 1 : 0);
      if (opcode == Jump) label(uses_[0]);
    }
  }

  void checkSwitch() const {
    require(defs_.empty() && uses_.size() >= 2 && uses_.size() % 2 == 0,
            "takes a value, a default label and pairs of a constant and a label");
    integer(uses_[0]);
    label(uses_[1]);
    std::vector<std::pair<bool, int64_t>> cases;
    for (size_t i = 2; i < uses_.size(); i += 2) {
      same(uses_[i], uses_[0].type);
      require(uses_[i].isImmediate() || isWide(uses_[i].type), "needs a constant for each case");
      label(uses_[i + 1]);
      if (!uses_[i].isUndefined())
        cases.emplace_back(uses_[i].isRegister(), uses_[i].isRegister() ? uses_[i].id : uses_[i].value);
    }
    std::sort(cases.begin(), cases.end());
    require(std::adjacent_find(cases.begin(), cases.end()) == cases.end(), "has the same case twice");
  }

  bool hasVector_ = false;
};

bool waitsForTypes(const Function& function, InstructionId id) {
  const Module& module = function.module();
  const auto& results = function.signature().results;
  if (function[id].opcode == Ret &&
      ((results.empty() && module.dialects.front()->infersTypes) ||
       std::ranges::any_of(results, [&](const Parameter& it) { return isUnsettled(module, it.type); })))
    return true;
  return std::ranges::any_of(function.operands(id), [&](const Operand& it) {
    return !it.isBlock() && isUnsettled(module, it.type);
  });
}

}  // namespace

bool isUnsettled(const Module& module, Type type) {
  return type == Type::None || std::ranges::any_of(module.dialects, [&](const Dialect* it) {
           return it->infersTypes && it->owns(type);
         });
}

void verifyInstruction(const Function& function, InstructionId id) {
  const Module& module = function.module();
  if (!module.dialects.empty()) {
    // Their lowering puts code on edges, and frees what a function holds only where it returns.
    if (function.callSiteOf(id).isInvoke || function[id].opcode == Resume)
      fail(function[id].location, "exceptions are not supported with the dialect '{}'",
           module.dialects[0]->name);
    if (function[id].opcode == TailCall)
      fail(function[id].location, "'tailcall' is not supported with the dialect '{}'",
           module.dialects[0]->name);
    if (function.signature().convention != 0 || function.callSiteOf(id).convention != 0)
      fail(function[id].location, "only C's convention is supported with the dialect '{}'",
           module.dialects[0]->name);
    for (const Dialect* dialect : module.dialects) {
      if (dialect->owns(function[id].opcode)) return dialect->verify(function, id);
    }
    if (waitsForTypes(function, id)) return InstructionCheck(function, id, false).run();
  }
  InstructionCheck(function, id).run();
}

}  // namespace usm::portable
