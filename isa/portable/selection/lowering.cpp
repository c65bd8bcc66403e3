#include "isa/portable/selection/lowering.h"

#include "engine/code/runtime_symbols.h"
#include "engine/frame/frame_layout.h"
#include "engine/ir/exceptions.h"
#include "isa/portable/call_signatures.h"
#include "isa/portable/expansion/expansion.h"
#include "isa/portable/selection/assembly_lowering.h"
#include "isa/portable/selection/bit_operations.h"
#include "isa/portable/selection/call_lowering.h"
#include "isa/portable/selection/checked_lowering.h"
#include "isa/portable/selection/exception_lowering.h"
#include "isa/portable/selection/frame_records.h"
#include "isa/portable/selection/stack_protector.h"
#include "isa/portable/selection/switch_lowering.h"
#include "isa/portable/vector/legalizer.h"
#include "isa/portable/wide/legalizer.h"

namespace usm::portable {
namespace {

class Lowering {
 public:
  void run(Function& function, const LoweringRules& rules, PassContext& context) {
    function_ = &function;
    rules_ = &rules;
    machine_ = context.machine;
    runsInMemory_ = context.runsInMemory;
    layout_.clear();
    rerouted_.clear();
    legalizeVectors(function, context);
    atomics_.start(function, rules.atomicSupportFor);
    if (function.mayHaveWideIntegers) atomics_.lowerWideOnes(*machine_);
    const Location location = function.symbol().location;
    lowerWideIntegers(function, context);
    checks_.start();
    exceptions_.start();
    if (function.mayHaveInvokes()) restoreInvokes(function);

    guardedSlot_ = protectStack(function, context.machine->platform().stackGuardOffset);
    InstructionId first = function[function.entry()].first;
    builder_ = {{{&function, function.entry(), first, location}}};
    calls_.lowerParameters(builder_, *rules.convention, *rules.registers, *context.machine);
    if (function.symbol().options.stackAlignment != 0) builder_.alignStack(builder_.stackAlignment());
    for (const BlockId block : function.layout()) {
      layout_.push_back(block);
      if (block != function.entry()) first = function[block].first;
      for (const InstructionId id : Function::InstructionCursor(function, first)) {
        if (isFinal(function[id].opcode)) continue;
        builder_ = {{{&function, block, id, function[id].location}}};
        lower(id);
      }
    }
    // The last slot lies highest, so the canary also covers the room for aggregates that calls have added.
    if (guardedSlot_) {
      builder_ = {{{&function, function.entry(), guardedSlot_, location}}};
      lowerSlot();
    }
    if (layout_.size() != function.layout().size()) function.editLayout().swap(layout_);
    relabelPhis(function, rerouted_);
    for (const BlockId loop : atomics_.addLoops()) {
      for (const InstructionId id : function.instructionsOf(loop)) {
        builder_ = {Builder::justBefore(function, loop, id)};
        lower(id);
      }
    }
    if (function.mayHaveInvokes()) restoreInvokes(function);
  }

  bool leavesCheckedArithmetic() const { return checks_.leavesAny(); }

 private:
  // The commonest of those that `lower` would leave as they are.
  static bool isFinal(Opcode opcode) {
    static constexpr auto table = [] {
      std::array<bool, End> isLeft{};
      for (const Opcode each : std::initializer_list<Opcode>{core::Phi, core::Copy, Add, Sub, Mul, And, Or,
                                                             Xor, Trunc, Load, Jump})
        isLeft.at(each) = true;
      return isLeft;
    }();
    return opcode < End && table[opcode];
  }

  Operand use(size_t i) const { return function_->uses(builder_.before)[i]; }
  Operand def() const { return function_->defs(builder_.before)[0]; }
  void setUse(size_t i, const Operand& value) const { function_->uses(builder_.before)[i] = value; }
  void widenUse(size_t i, bool isSigned) const {
    if (const Operand value = use(i); containerOf(value.type) != value.type)
      setUse(i, builder_.widen(value, isSigned));
  }
  void remove() const { function_->remove(builder_.block, builder_.before); }
  void replaceBy(const Operand& value) const {
    builder_.copy(def(), value);
    remove();
  }

  void lower(InstructionId id) {
    const Opcode opcode = (*function_)[id].opcode;
    if (isArithmetic(opcode)) return lowerArithmetic(opcode);
    if (isConditionalJump(opcode)) return widenUse(0, isSignedOperation(opcode));
    if (isChecked(opcode)) return checks_.lower(builder_, *machine_);
    switch (opcode) {
      case Store:
        if (const Operand value = use(1);
            isInteger(value.type) && 8 * bytesOf(value.type) != bitsOf(value.type)) {
          setUse(1, builder_.extend(value, integerType(8 * bytesOf(value.type)), false));
        }
        return;
      case Blit:
        copyMemory(builder_, *rules_->convention, use(0), use(1), static_cast<uint64_t>(use(2).value));
        return remove();
      case StackSlot: return id == guardedSlot_ ? void() : lowerSlot();
      case Alloca: return lowerAlloca();
      case ThreadAddress: return lowerThreadAddress();
      case LifetimeStart:
      case LifetimeEnd: return remove();
      case IsConstant: return replaceBy(Operand::immediate(def().type, 0));
      case ObjectSize: return replaceBy(use(1));
      case Extent: return replaceBy(use(0));
      case Call:
        requireCallable(*function_, use(0), builder_.location);
        if (function_->callSiteOf(id).tail == TailPolicy::Allowed && calls_.turnIntoTailCall(builder_, id))
          return;
        calls_.lowerCall(builder_, id);
        return function_->callSiteOf(id).isInvoke ? ExceptionLowering::finishInvoke(builder_) : void();
      case core::Landing: return exceptions_.lowerLanding(builder_);
      case TypeId:
        return replaceBy(Operand::immediate(Type::I32, exceptions_.selectorOf(use(0), builder_.location)));
      case Resume: return lowerResume();
      case TailCall:
        requireCallable(*function_, use(0), builder_.location);
        return calls_.lowerTailCall(builder_, id);
      case FrameAddress:
      case ReturnAddress:
        return replaceBy(readFrameRecords(builder_, *rules_->convention, opcode, use(0).value));
      case Ret: return calls_.lowerReturn(builder_, id);
      case VaStart: calls_.lowerVaStart(builder_, use(0)); return remove();
      case VaArg: calls_.lowerVaArg(builder_, def(), use(0)); return remove();
      case Join:
      case Split: return calls_.lowerJoinOrSplit(builder_);
      case Put: return lowerPut();
      case Assembly:
      case PureAssembly: return lowerInlineAssembly(builder_, *machine_);
      case Term:
        callRuntime(runtime::exit, {}, {Operand::immediate(Type::I32, 0)});
        (*function_)[id].opcode = Trap;
        return;
      case Switch: return SwitchLowering(layout_, rerouted_).lower(*function_, builder_.block);
      default: return isAtomic(opcode) ? atomics_.lower(builder_) : void();
    }
  }

  void lowerArithmetic(Opcode opcode) {
    if (function_->mayHaveVectors && (isVector(def().type) || isVector(use(0).type)))
      return opcode == Select ? widenUse(0, false) : void();
    if (isShift(opcode)) return lowerShift(opcode);
    if (isComparison(opcode) || isDivision(opcode)) {
      const bool isSigned = isSignedOperation(opcode);
      widenUse(0, isSigned);
      widenUse(1, isSigned);
      if (opcode == Div || opcode == Rem) lowerSignedDivision(opcode);
    } else if (opcode == SExt || opcode == ZExt) {
      const Type from = use(0).type;
      if (from != Type::I8 && from != Type::I16 && from != Type::I32)
        replaceBy(builder_.extend(use(0), def().type, opcode == SExt));
    } else if (hasExpansion(opcode)) {
      if (!makeNative(opcode)) lowerByExpansion(opcode);
    } else if (isMathFunction(opcode) && takesIntegers(opcode)) {
      const bool isUpperWord = (opcode == MulHigh || opcode == UMulHigh) && def().type == Type::I64;
      if (isUpperWord && machine_->isNative(opcode, Type::I64) && pairProductHalves(builder_)) return;
      const Operand second = opcode == Rotl ? reducedCount() : function_->uses(builder_.before).back();
      replaceBy(lowerBitOperation(builder_, *machine_, opcode, use(0), second));
    } else if (opcode == Fma && !machine_->isNative(Fma, def().type)) {
      callRuntime(runtime::fma[runtime::precisionOf(def().type)], {def()}, {use(0), use(1), use(2)});
      remove();
    } else if (opcode == Select ||
               (isConversion(opcode) && opcode != Trunc && opcode != FExt && opcode != FTrunc)) {
      if (opcode == UToF && use(0).type != Type::I64) {
        setUse(0, builder_.extend(use(0), Type::I64, false));
        opcode = (*function_)[builder_.before].opcode = SToF;
      }
      widenUse(0, opcode == SToF);
      expand(opcode);
    }
  }

  // False if the machine has no instruction that does it.
  bool makeNative(Opcode opcode) const {
    const Type operand = use(0).type;
    if (opcode == FromHalf) return machine_->isNative(opcode, operand);
    const bool isNative = machine_->isNative(opcode, containerOf(operand));
    if (isNative && containerOf(operand) != operand && isAnyOf(opcode, Min, Max, UMin, UMax, Abs)) {
      const Operand first = builder_.widen(use(0), isSignedOperation(opcode));
      replaceBy(opcode == Abs
                    ? builder_.unary(opcode, first)
                    : builder_.binary(opcode, first, builder_.widen(use(1), isSignedOperation(opcode))));
      return true;
    }
    const bool fillsRegisters =
        containerOf(operand) == operand && (opcode == ToHalf || containerOf(def().type) == def().type);
    if (isNative && fillsRegisters && opcode == Rotr) setUse(1, reducedCount());
    return isNative && fillsRegisters;
  }

  void lowerByExpansion(Opcode opcode) {
    InstructionId id(function_->instructionCount());
    const Operand first = use(0);
    const Operand second = use(operandCountOf(opcode) - 1);
    replaceBy(expandOperation(builder_, opcode, def().type, first, second));
    for (const size_t end = function_->instructionCount(); id.index < end; id.index++) {
      builder_.before = id;
      if (!isFinal((*function_)[id].opcode)) lower(id);
    }
  }

  void expand(Opcode opcode) {
    if (rules_->expand == nullptr) return;
    const auto uses = function_->uses(builder_.before);
    std::array<Operand, 3> copies;
    std::copy(uses.begin(), uses.end(), copies.begin());
    const Operand result = rules_->expand(builder_, opcode, def().type, std::span(copies).first(uses.size()));
    if (!result.isNone()) replaceBy(result);
  }

  void lowerShift(Opcode opcode) {
    if (opcode != Shl) widenUse(0, opcode == Sar);
    const Operand count = reducedCount();
    setUse(1, count);
  }

  Operand reducedCount() const {
    const unsigned width = bitsOf(def().type);
    Operand count = use(1);
    if (count.isImmediate()) {
      count = Operand::immediate(Type::I32,
                                 static_cast<int64_t>(zeroExtend(count.value, bitsOf(count.type)) % width));
    } else if (!std::has_single_bit(width)) {
      count = builder_.binary(URem, builder_.widen(count, false), width);
    } else {
      if (isIntegerBelow(count.type, 8)) count = builder_.widen(count, false);
      if (width < 32) count = builder_.binary(And, count.withType(Type::I32), width - 1);
    }
    return count;
  }

  // By a power of two: a negative dividend is first raised by just under the divisor, to round to zero.
  void lowerSignedDivision(Opcode opcode) {
    const Operand dividend = use(0);
    const int64_t divisor = use(1).value;
    if (!isInteger(dividend.type) || !use(1).isImmediate() || divisor < 2 ||
        !std::has_single_bit(static_cast<uint64_t>(divisor)))
      return;
    const int64_t width = bitsOf(dividend.type);
    const int shift = std::countr_zero(static_cast<uint64_t>(divisor));
    const Operand sign = shift == 1 ? dividend : builder_.binary(Sar, dividend, width - 1);
    const Operand raised = builder_.binary(Add, builder_.binary(Shr, sign, width - shift), dividend);
    replaceBy(opcode == Div ? builder_.binary(Sar, raised, shift)
                            : builder_.binary(Sub, dividend, builder_.binary(And, raised, -divisor)));
  }

  void lowerSlot() {
    replaceBy(
        calls_.allocate(builder_, static_cast<uint64_t>(use(0).value), static_cast<uint64_t>(use(1).value)));
  }

  // A size that would take the stack pointer round the address space takes it into the guard.
  void lowerAlloca() {
    constexpr uint64_t natural = FrameLayout::stackAlignment;
    const uint64_t alignment = std::max(natural, static_cast<uint64_t>(use(1).value));
    const Operand top = builder_.compute(StackSave, Type::I64, {});
    const Operand padded = builder_.offset(use(0), alignment - natural);
    Operand bottom =
        builder_.binary(And, builder_.binary(Sub, top, padded), -int64_t{builder_.stackAlignment()});
    if (!use(0).isImmediate() || static_cast<uint64_t>(use(0).value) > FrameLayout::sizeLimit) {
      const Operand room = builder_.binary(Sub, top, static_cast<int64_t>(alignment));
      bottom = builder_.select(builder_.binary(UGt, use(0), room), word(0), bottom);
    }
    builder_.add(StackProbe, {}, {bottom});
    const Operand address = builder_.compute(Alloca, Type::I64, {});
    replaceBy(alignment == natural ? address : builder_.alignAddress(address, alignment));
  }

  void lowerThreadAddress() {
    const Operand symbol = use(0).withValue(0);
    const Operand address = function_->addTemporary(Type::I64);
    if (runsInMemory_) {
      callRuntime(runtime::threadLocalAddress, {address}, {symbol});
    } else {
      builder_.add(ThreadAddress, {address}, {symbol});
    }
    replaceBy(builder_.offset(address, static_cast<uint64_t>(use(0).value)));
  }

  void lowerResume() {
    const InstructionId resume = builder_.before;
    const SymbolId callee =
        runtime::calleeFor(function_->module(), runtime::resumeUnwinding, builder_.location);
    const InstructionId call = builder_.add(Call, {}, {Operand::of(callee), use(0)});
    calls_.lowerCall({{{function_, builder_.block, call, builder_.location}}}, call);
    (*function_)[resume].opcode = Trap;
    (*function_)[resume].useCount = 0;
  }

  // The format is built on the stack, which spares the module a datum.
  void lowerPut() {
    const Operand format = builder_.allocate(8, 8);
    builder_.store(format, 0, word('%' | 'l' << 8 | 'd' << 16 | '\n' << 24));
    callRuntime(runtime::print, {}, {format, builder_.extend(use(0), Type::I64, true)}, {.fixedCount = 1});
    remove();
  }

  void callRuntime(std::string_view name, OperandList results, OperandList arguments, CallSite site = {}) {
    const SymbolId callee = function_->module().find(name);
    if (function_->module().symbols[callee].isDefined) {
      fail(builder_.location, "'{}' needs the C library's {}, but this module defines that name",
           function_->rowOf(builder_.before).name(), name);
    }
    std::vector<Operand> uses{Operand::of(callee)};
    uses.insert(uses.end(), arguments.begin(), arguments.end());
    const InstructionId call = builder_.add(Call, results, uses);
    function_->setRecord(call, site);
    calls_.lowerCall({{{function_, builder_.block, call, builder_.location}}}, call);
  }

  Function* function_ = nullptr;
  const LoweringRules* rules_ = nullptr;
  const TargetMachine* machine_ = nullptr;
  bool runsInMemory_ = false;
  LoweringBuilder builder_;  // just before the instruction at hand
  CallLowering calls_;
  CheckedLowering checks_;
  AtomicLowering atomics_;
  ExceptionLowering exceptions_;
  InstructionId guardedSlot_;
  std::vector<BlockId> layout_;
  std::vector<ReroutedEdge> rerouted_;
};

}  // namespace

bool lowerForSelection(Function& function, const LoweringRules& rules, PassContext& context) {
  auto& lowering = context.workspace.scratch<Lowering>();
  lowering.run(function, rules, context);
  return lowering.leavesCheckedArithmetic();
}

}  // namespace usm::portable
