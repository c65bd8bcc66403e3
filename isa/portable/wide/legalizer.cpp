// One walk in reverse postorder gives each wide register its words, so that constant words are known where
// they are read. A phi's inputs are filled in at the end. `join` and `split` only rename words, and new ones
// are written around each instruction that keeps a wide operand. So a second run, after inlining, dissolves
// the borders that have gone.
#include "isa/portable/wide/legalizer.h"

#include <algorithm>

#include "engine/code/runtime_symbols.h"
#include "engine/graph/control_flow_edits.h"
#include "isa/portable/evaluate.h"
#include "isa/portable/expansion/expansion.h"
#include "isa/portable/intrinsic_names.h"
#include "isa/portable/wide/arithmetic.h"

namespace usm::portable {
namespace {

// A short line of input becomes thousands of instructions at the greatest widths. This many take about
// 300 MiB to compile. Operations on two words are not counted, as they grow by no more than others do.
constexpr size_t mostAddedOperands = 1'000'000;

constexpr Type noBits = integerType(0);

bool hasWideType(const Operand& operand) { return isWide(operand.type); }
bool hasUnusualWidth(const Operand& operand) { return isWide(operand.type) || operand.type == noBits; }

void requireBits(Type type, Location location) {
  if (type == noBits) fail(location, "cannot compile $0: an integer has at least one bit");
}

void requireNoWideIntegers(const Function& function) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (std::ranges::any_of(function.operands(id), hasWideType))
        fail(function[id].location, "'{}' is invalid: it is marked as having no wide integers",
             function.symbol().name);
    }
  }
}

bool convertsFloat(Opcode opcode) { return isAnyOf(opcode, SToF, UToF, FToS, FToU); }

// Whether the instruction may keep its wide operands.
bool isBorder(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  if (opcode == Bitcast) return true;
  if (isDivision(opcode) || convertsFloat(opcode)) {
    return std::ranges::count(function.operands(id), integerType(libraryWidth), Operand::typeOf) != 0;
  }
  return !core::owns(opcode) && !isArithmetic(opcode) && !isChecked(opcode) && !isConditionalJump(opcode) &&
         opcode != Switch && opcode != Load && opcode != Store && opcode != Hide && opcode != Freeze &&
         opcode != Barrier && opcode != IsConstant;
}

std::string_view routineFor(Opcode opcode, Type result, Type operand) {
  const runtime::Precision precision = runtime::precisionOf(isFloat(result) ? result : operand);
  switch (opcode) {
    case Div: return runtime::divide128;
    case UDiv: return runtime::divideUnsigned128;
    case Rem: return runtime::remainder128;
    case URem: return runtime::remainderUnsigned128;
    case SToF: return runtime::fromSigned128[precision];
    case UToF: return runtime::fromUnsigned128[precision];
    case FToS: return runtime::toSigned128[precision];
    default: return runtime::toUnsigned128[precision];
  }
}

class Legalizer {
 public:
  void run(Function& function, PassContext& context, bool isFinal) {
    function_ = &function;
    isFinal_ = isFinal;
    if (!isNeeded()) return;
    normalizeControlFlow(function, context.workspace);
    const auto order = context.workspace.controlFlow(function).reversePostorder();
    const std::vector<BlockId> blocks(order.begin(), order.end());
    out_.start(function);
    out_.addedBlocks.clear();
    firstWords_.assign(function.registers.size());
    words_.clear();
    phis_.clear();
    rerouted_.clear();
    added_.assign(function.blockCount());
    addedOperands_ = 0;
    keepsWideValues_ = false;
    isExpanding_ = false;
    const InstructionId first = function[function.entry()].first;
    moveTo(function.entry(), first);
    for (const Operand& parameter : function.parameters) {
      if (hasWideType(parameter)) define(parameter, split(parameter));
    }
    for (const BlockId block : blocks)
      legalizeBlock(block, block == function.entry() ? first : function[block].first);
    for (const auto& [phi, firstOfWords] : phis_) fillPhi(phi, firstOfWords);
    placeAddedBlocks();
    function.mayHaveWideIntegers = keepsWideValues_;
    function.isRewritten = true;
  }

 private:
  struct Range {
    size_t first = 0;
    size_t end = 0;
  };

  // The sweep over all operands is quick, but sees those of removed instructions too.
  bool isNeeded() {
    const Function& function = *function_;
    bool isUnusual = false;
    for (const Operand& operand : function.allOperands()) isUnusual |= hasUnusualWidth(operand);
    function_->mayHaveWideIntegers = isUnusual;
    if (!isUnusual || isFinal_) return isUnusual;
    std::vector<bool> isJoined(function.registers.size());
    std::vector<RegisterId> splitRegisters;
    for (const BlockId block : function.layout()) {
      for (const InstructionId id : function.instructionsOf(block)) {
        if (std::ranges::none_of(function.operands(id), hasWideType)) continue;
        const Opcode opcode = function[id].opcode;
        if (!isBorder(function, id) || (opcode == Split && !function.uses(id)[0].isRegister())) return true;
        if (opcode == Join) isJoined[function.defs(id)[0].id] = true;
        if (opcode == Split) splitRegisters.push_back(function.uses(id)[0].reg());
      }
    }
    return std::ranges::any_of(splitRegisters, [&](RegisterId reg) { return isJoined[reg.index]; });
  }

  void moveTo(BlockId block, InstructionId id) {
    out_.block = block;
    out_.before = id;
    out_.location = (*function_)[id].location;
  }

  void legalizeBlock(BlockId block, InstructionId first) {
    added_[block].first = out_.addedBlocks.size();
    out_.block = block;
    for (const InstructionId id : Function::InstructionCursor(*function_, first)) {
      if (std::ranges::none_of(function_->operands(id), hasUnusualWidth)) continue;
      moveTo(out_.block, id);
      const size_t operandCount = function_->allOperands().size();
      const size_t longWords = requireSupported(id);
      if (addedOperands_ + longWords > mostAddedOperands) {
        fail(out_.location, "'{}' has too much arithmetic on wide integers: divide it into smaller functions",
             function_->symbol().name);
      }
      legalize(id);
      if (longWords != 0)
        addedOperands_ += std::max(longWords, function_->allOperands().size() - operandCount);
    }
    added_[block].end = out_.addedBlocks.size();
    if (out_.block == block) return;
    for (const Operand& use : function_->uses((*function_)[out_.block].last)) {
      if (use.isBlock()) rerouted_.push_back({use.block(), block, out_.block});
    }
  }

  // Gives the number of words in the operands that have more than two.
  size_t requireSupported(InstructionId id) const {
    size_t longWords = 0;
    for (const Operand& operand : function_->operands(id)) {
      requireBits(operand.type, out_.location);
      if (hasWideType(operand) && bitsOf(operand.type) > libraryWidth)
        longWords += wordCountOf(bitsOf(operand.type));
    }
    return longWords;
  }

  void placeAddedBlocks() {
    if (out_.addedBlocks.empty()) return;
    std::vector<BlockId> layout;
    for (const BlockId block : function_->layout()) {
      layout.push_back(block);
      for (size_t i = added_[block].first; i < added_[block].end; i++) layout.push_back(out_.addedBlocks[i]);
    }
    function_->editLayout().swap(layout);
    relabelPhis(*function_, rerouted_);
  }

  // Of any integer.
  Words wordsOf(const Operand& value) const {
    if (!hasWideType(value)) return {value};
    const unsigned bits = bitsOf(value.type);
    if (value.isRegister()) {
      const Operand* first = &words_[firstWords_[value.reg()]];
      return {first, first + wordCountOf(bits)};
    }
    Words words = wordsOfConstant(bits, value.value);
    if (value.isUndefined()) {
      for (Operand& each : words) each = Operand::undefined(each.type);
    }
    return words;
  }

  void define(const Operand& target, const Words& words) {
    if (!hasWideType(target)) return out_.copy(target, words[0]);
    firstWords_[target.reg()] = static_cast<uint32_t>(words_.size());
    words_.insert(words_.end(), words.begin(), words.end());
  }
  // The target may have any width.
  void defineAsNumber(const Operand& target, const Operand& number) {
    define(target, out_.resized({number}, bitsOf(target.type)));
  }

  Words split(const Operand& value) {
    keepsWideValues_ = true;
    Words words(wordCountOf(bitsOf(value.type)));
    for (Operand& each : words) each = function_->addTemporary(Type::I64);
    out_.add(Split, words, {plain(value)});
    return out_.resized(std::move(words), bitsOf(value.type));
  }

  Operand join(const Words& words) {
    keepsWideValues_ = true;
    const unsigned bits = widthOf(words);
    if (words[0].isImmediate() && words == wordsOfConstant(bits, words[0].value))
      return Operand::immediate(integerType(bits), words[0].value);
    Words whole = words;
    whole.back() = out_.resize(whole.back(), Type::I64);
    return out_.compute(Join, integerType(bits), whole);
  }

  Operand use(size_t i) const { return function_->uses(out_.before)[i]; }
  Operand def(size_t i = 0) const { return function_->defs(out_.before)[i]; }
  void setUse(size_t i, const Operand& value) const { function_->uses(out_.before)[i] = value; }

  void legalize(InstructionId id) {
    const Opcode opcode = (*function_)[id].opcode;
    if (isConditionalJump(opcode)) return legalizeJump(opcode);
    if (opcode == Switch) return legalizeSwitch();
    if (opcode == Barrier) return legalizeBarrier();
    if (opcode == Bitcast) return keepWhole(id);
    if (isIntrinsic(opcode)) {
      fail(out_.location, "the intrinsic '{}' cannot take or give a wide integer",
           nameOfIntrinsic(function_->module(), use(0)));
    }
    const bool isCall =
        isBorder(*function_, id) && !isArithmetic(opcode) && opcode != Join && opcode != Split;
    if (isCall && !(opcode == Put && isFinal_)) return keepWhole(id);
    if (hasExpansion(opcode) && opcode != Rotr && opcode != BitReverse) {
      replaceByExpansion(opcode);
    } else if (isComparison(opcode) || isChecked(opcode)) {
      replaceTest(opcode);
    } else if (isConversion(opcode)) {
      replaceConversion(opcode);
    } else if (isArithmetic(opcode)) {
      replaceArithmetic(opcode);
    } else {
      replaceOther(opcode);
    }
    function_->remove(out_.block, id);
  }

  void replaceByExpansion(Opcode opcode) {
    InstructionId id(function_->instructionCount());
    const Operand first = use(0);
    const Operand second = use(operandCountOf(opcode) - 1);
    const Operand result = expandOperation(out_, opcode, def().type, first, second);
    out_.copy(def(), result);
    firstWords_.resize(function_->registers.size());
    const bool wasExpanding = std::exchange(isExpanding_, true);
    for (const size_t end = function_->instructionCount(); id.index < end; id.index++) {
      if (std::ranges::none_of(function_->operands(id), hasWideType)) continue;
      moveTo(out_.block, id);
      legalize(id);
    }
    isExpanding_ = wasExpanding;
  }

  void keepWhole(InstructionId id) {
    for (size_t i = 0; i < (*function_)[id].useCount; i++) {
      if (!hasWideType(use(i))) continue;
      keepsWideValues_ = true;
      if (!use(i).isRegister()) continue;
      const Operand whole = join(wordsOf(use(i)));
      function_->uses(id)[i].replaceValue(whole);
    }
    out_.before = (*function_)[id].next;
    for (size_t i = 0; i < (*function_)[id].defCount; i++) {
      if (const Operand target = function_->defs(id)[i]; hasWideType(target)) define(target, split(target));
    }
  }

  void legalizeJump(Opcode opcode) {
    const Words value = wordsOf(use(0));
    if (opcode == JumpZero || opcode == JumpNotZero) return setUse(0, out_.anyBit(value));
    if (opcode == JumpNegative || opcode == JumpNotNegative) return setUse(0, value.back());
    setUse(0, out_.compare(Gt, value, wordsOfConstant(widthOf(value), 0)));
    (*function_)[out_.before].opcode = opcode == JumpPositive ? JumpNotZero : JumpZero;
  }

  // With immediates alone, it becomes a switch on the first word, or on a number that is no case if the
  // other words do not extend the first.
  void legalizeSwitch() {
    const Words value = wordsOf(use(0));
    const size_t count = (*function_)[out_.before].useCount;
    std::vector<int64_t> cases;
    for (size_t i = 2; i < count; i += 2) {
      if (!use(i).isImmediate()) return switchOnPosition(value);
      cases.push_back(use(i).value);
    }
    std::ranges::sort(cases);
    int64_t noCase = 0;
    while (std::ranges::binary_search(cases, noCase)) noCase++;
    const Words extended = out_.resized({value[0]}, widthOf(value), true);
    const Operand fits =
        out_.compare(Eq, {value.begin() + 1, value.end()}, {extended.begin() + 1, extended.end()});
    setUse(0, out_.choose(fits, value[0], word(noCase)));
    for (size_t i = 2; i < count; i += 2) setUse(i, word(use(i).value));
  }

  // The first case that equals the value gives its position, and 0 is the default's.
  void switchOnPosition(const Words& value) {
    Operand position = word(0);
    for (size_t i = (*function_)[out_.before].useCount / 2 - 1; i > 0; i--) {
      const Operand here = word(static_cast<int64_t>(i));
      position = out_.choose(out_.compare(Eq, value, wordsOf(use(2 * i))), here, position);
      setUse(2 * i, here);
    }
    setUse(0, position);
  }

  void legalizeBarrier() {
    Words all;
    for (const Operand& value : function_->uses(out_.before)) {
      const Words words = wordsOf(value);
      all.insert(all.end(), words.begin(), words.end());
    }
    function_->setOperands(out_.before, {}, all);
  }

  void replaceTest(Opcode opcode) {
    const Words left = wordsOf(use(0));
    const Words right = wordsOf(use(1));
    if (isComparison(opcode)) {
      return defineAsNumber(def(), left.size() == 1 ? out_.compute(opcode, Type::I64, {left[0], right[0]})
                                                    : out_.compare(opcode, left, right));
    }
    const Operand carry = takesCarry(opcode) ? out_.apply(Ne, out_.anyBit(wordsOf(use(2))), 0) : word(0);
    const Opcode step = uncheckedOf(opcode) == Add ? AddCarry : SubBorrow;
    WideArithmetic::Checked result;
    if (left.size() == 1 && !takesCarry(opcode)) {
      result = {{function_->addTemporary(left[0].type)}, function_->addTemporary(Type::I64)};
      out_.add(opcode, {result.value[0], result.flag}, {left[0], right[0]});
    } else if (uncheckedOf(opcode) == Mul) {
      result = out_.checkedProduct(left, right, isSignedOperation(opcode));
    } else {
      result =
          isSignedOperation(opcode) ? out_.signedSum(step, left, right) : out_.sum(step, left, right, carry);
    }
    define(def(0), result.value);
    defineAsNumber(def(1), result.flag);
  }

  // Before selection it stays one instruction, which the optimiser may move or remove.
  Operand leaveToLibrary(Opcode opcode, Type type, Words operands) {
    keepsWideValues_ = true;
    if (!isFinal_) return out_.compute(opcode, type, operands);
    const std::string_view name = routineFor(opcode, type, operands[0].type);
    operands.insert(operands.begin(),
                    Operand::of(runtime::calleeFor(function_->module(), name, out_.location)));
    return out_.compute(Call, type, operands);
  }
  Operand joinForLibrary(const Words& words, bool isSigned) {
    return join(out_.resized(words, libraryWidth, isSigned));
  }
  Words splitFromLibrary(const Operand& result) { return out_.resized(split(result), bitsOf(def().type)); }

  void replaceConversion(Opcode opcode) {
    const Type type = def().type;
    const bool isSigned = isSignedOperation(opcode);
    if (isResize(opcode)) return define(def(), out_.resized(wordsOf(use(0)), bitsOf(type), isSigned));
    if (isFloat(type)) {
      const Words value = wordsOf(use(0));
      const std::optional<Operand> number = out_.toFloat(value, type, isSigned);
      return define(def(),
                    {number ? *number : leaveToLibrary(opcode, type, {joinForLibrary(value, isSigned)})});
    }
    define(def(), bitsOf(type) > libraryWidth || isExpanding_
                      ? out_.fromFloat(use(0), bitsOf(type))
                      : splitFromLibrary(leaveToLibrary(opcode, integerType(libraryWidth), {use(0)})));
  }

  Words divide(Opcode opcode, const Words& left, const Words& right) {
    if (std::optional<Words> result = out_.divided(opcode, left, right)) return std::move(*result);
    const bool isSigned = isSignedOperation(opcode);
    return splitFromLibrary(
        leaveToLibrary(opcode, integerType(libraryWidth),
                       {joinForLibrary(left, isSigned), joinForLibrary(right, isSigned)}));
  }

  Words shift(Opcode opcode, const Words& value, const Words& count) {
    const Operand reduced = out_.countModulo(count, widthOf(value));
    if (value.size() == 1) return {out_.apply(opcode, value[0], reduced)};
    if (opcode == Rotr) {
      const Operand rest = out_.apply(Sub, word(widthOf(value)), reduced);
      return out_.rotated(value, out_.countModulo({rest}, widthOf(value)));
    }
    return opcode == Rotl ? out_.rotated(value, reduced) : out_.shifted(opcode, value, reduced);
  }

  Words calculate(Opcode opcode, const Words& first, const Words& last) {
    if (isBitwise(opcode)) return out_.bitwise(opcode, first, last);
    if (isDivision(opcode)) return divide(opcode, first, last);
    if (isShift(opcode) || isRotation(opcode)) return shift(opcode, first, last);
    switch (opcode) {
      case Add: return out_.sum(AddCarry, first, last).value;
      case Sub: return out_.sum(SubBorrow, first, last).value;
      case Neg: return out_.sum(SubBorrow, wordsOfConstant(widthOf(first), 0), first).value;
      case Mul: return out_.product(first, last);
      case MulHigh:
      case UMulHigh: return out_.upperProduct(first, last, opcode == MulHigh);
      case BSwap:
      case BitReverse: return out_.reversed(opcode, first);
      case Clz:
      case Ctz:
      case Popcount: return out_.resized({out_.countBits(opcode, first)}, widthOf(first));
      default: fail(out_.location, "'{}' cannot take a wide integer", function_->rowOf(opcode).name());
    }
  }

  void replaceArithmetic(Opcode opcode) {
    const Words first = wordsOf(use(0));
    const Words last = wordsOf(function_->uses(out_.before).back());
    const Words result = opcode == Select ? out_.chosen(out_.anyBit(first), wordsOf(use(1)), last)
                                          : calculate(opcode, first, last);
    define(def(), result);
  }

  void replaceOther(Opcode opcode) {
    const auto uses = function_->uses(out_.before);
    switch (opcode) {
      case core::Phi: return replacePhi();
      case core::Copy: return define(def(), wordsOf(use(0)));
      case Join: {
        const Words words = out_.resized({uses.begin(), uses.end()}, bitsOf(def().type));
        return define(def(), words);
      }
      case Split: {
        const Words value = wordsOf(use(0));
        for (size_t i = 0; i < value.size(); i++) defineAsNumber(def(i), value[i]);
        return;
      }
      case Load: return replaceLoad();
      case Store: return replaceStore();
      case Put: return replacePut();
      case IsConstant: {
        Operand all = word(1);
        for (const Operand& each : wordsOf(use(0)))
          all = out_.apply(And, all, out_.compute(opcode, Type::I64, {each}));
        return defineAsNumber(def(), all);
      }
      default: {  // hide and freeze
        Words words = wordsOf(use(0));
        for (Operand& each : words) each = out_.compute(opcode, each.type, {each});
        return define(def(), words);
      }
    }
  }

  // The phis of its words have consecutive ids.
  void replacePhi() {
    const auto uses = function_->uses(out_.before);
    const std::vector<Operand> inputs(uses.begin(), uses.end());
    phis_.emplace_back(out_.before, InstructionId(function_->instructionCount()));
    Words words = wordsOfConstant(bitsOf(def().type), 0);
    for (Operand& each : words) each = out_.compute(core::Phi, each.type, inputs);
    define(def(), words);
  }

  void fillPhi(InstructionId phi, InstructionId firstOfWords) {
    for (size_t i = 1; i < (*function_)[phi].useCount; i += 2) {
      InstructionId id = firstOfWords;
      for (const Operand& input : wordsOf(function_->uses(phi)[i])) {
        function_->uses(id)[i] = input;
        id.index++;
      }
    }
  }

  void accessWord(Opcode opcode, size_t index, const Operand& value) {
    const Operand address = out_.offset(use(0), 8 * index);
    MemoryAccess access = function_->accessOf(out_.before);
    access.alignment = std::min(access.alignment, 8U);
    function_->setRecord(
        opcode == Load ? out_.add(Load, {value}, {address}) : out_.add(Store, {}, {address, value}), access);
  }

  void replaceLoad() {
    Words words = wordsOfConstant(bitsOf(def().type), 0);
    for (size_t i = 0; i < words.size(); i++)
      accessWord(Load, i, words[i] = function_->addTemporary(Type::I64));
    const Words value = out_.resized(std::move(words), bitsOf(def().type));
    define(def(), value);
  }

  void replaceStore() {
    const Words words = out_.resized(wordsOf(use(1)), 8 * bytesOf(use(1).type));
    for (size_t i = 0; i < words.size(); i++) accessWord(Store, i, words[i]);
  }

  void replacePut() {
    const Module& module = function_->module();
    const SymbolId print = module.find(runtime::print);
    if (module.symbols[print].isDefined)
      fail(out_.location, "'put' needs the C library's {}, but this module defines that name",
           runtime::print);
    const Operand text = out_.decimalText(wordsOf(use(0)));
    const Operand format = out_.stackSlot(4, 4);
    out_.store(format, 0, Operand::immediate(Type::I32, '%' | 's' << 8 | '\n' << 16));
    function_->setRecord(out_.add(Call, {}, {Operand::of(print), format, text}), CallSite{.fixedCount = 1});
  }

  Function* function_ = nullptr;
  bool isFinal_ = false;
  bool keepsWideValues_ = false;
  bool isExpanding_ = false;                   // an expansion calls no library
  WideArithmetic out_;                         // just before the instruction at hand
  IdVector<RegisterId, uint32_t> firstWords_;  // into words_
  std::vector<Operand> words_;
  std::vector<std::pair<InstructionId, InstructionId>> phis_;  // a wide one, and that of its first word
  IdVector<BlockId, Range> added_;  // of out_.addedBlocks, which continue the block
  std::vector<ReroutedEdge> rerouted_;
  size_t addedOperands_ = 0;
};

}  // namespace

void legalizeWideIntegers(Function& function, PassContext& context) {
  if (function.mayHaveWideIntegers) context.workspace.scratch<Legalizer>().run(function, context, false);
}

void lowerWideIntegers(Function& function, PassContext& context) {
  for (const auto* list : {&function.signature().parameters, &function.signature().results}) {
    for (const Parameter& each : *list) requireBits(each.type, function.symbol().location);
  }
  if (context.verifies && !function.mayHaveWideIntegers) requireNoWideIntegers(function);
  if (function.mayHaveWideIntegers) context.workspace.scratch<Legalizer>().run(function, context, true);
}

}  // namespace usm::portable
