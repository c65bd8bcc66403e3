// Finds the pattern for an instruction, and has those of arithmetic whose lanes keep their width.
#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

namespace {

// Those that are one instruction.
constexpr ByOpcode<std::optional<Simd>> integerInstructions{
    {Neg, Simd::Neg},       {Min, Simd::Smin},        {Max, Simd::Smax},      {UMin, Simd::Umin},
    {UMax, Simd::Umax},     {AddSat, Simd::Sqadd},    {UAddSat, Simd::Uqadd}, {SubSat, Simd::Sqsub},
    {USubSat, Simd::Uqsub}, {UAverage, Simd::Urhadd}, {Abs, Simd::Abs},       {Clz, Simd::Clz}};
constexpr ByOpcode<std::optional<Simd>> floatInstructions{
    {Add, Simd::Fadd},         {Sub, Simd::Fsub},         {Div, Simd::Fdiv},         {Neg, Simd::Fneg},
    {Min, Simd::Fminnm},       {Max, Simd::Fmaxnm},       {Minimum, Simd::Fmin},     {Maximum, Simd::Fmax},
    {FAbs, Simd::Fabs},        {Sqrt, Simd::Fsqrt},       {Floor, Simd::Frintm},     {Ceil, Simd::Frintp},
    {RoundZero, Simd::Frintz}, {RoundEven, Simd::Frintn}, {RoundAway, Simd::Frinta}, {Rint, Simd::Frintx}};

}  // namespace

bool VectorSelector::select(const Node& node) {
  if (node.opcode == Load) return selectLoad(node);
  if (node.opcode == Store) return selectStore(node);
  if (!isArithmetic(node.opcode) && !isOnLanes(node.opcode)) return false;
  if (!isVector(node.result.type)) return selectScalar(node);
  const std::optional<VectorConstant> constant = selector_.constantOf(node.result);
  define(node.result, constant ? materialize(*constant) : vectorOf(node));
  return true;
}

bool VectorSelector::selectScalar(const Node& node) {
  const Type type = node.result.type;
  if (node.opcode == Add) return selectSharedAddress(node);
  if (isReduction(node.opcode) || node.opcode == SignBits) {
    define(node.result, node.opcode == SignBits ? signBits(node) : reduce(node));
    return true;
  }
  const bool extends = node.opcode == SExt || node.opcode == ZExt;
  if (!extends && !isVector(node[0].type)) return false;
  const std::optional<Lane> lane = laneOf(extends ? node[0] : node.result);
  if (extends) {
    if (!lane) return false;
    define(node.result, compute(node.opcode == SExt ? Simd::Smov : Simd::Umov, arrangementOf(node[0].type),
                                {use(lane->vector), number(lane->index)}));
  } else if (lane && lane->vector != node.result) {
    define(node.result, extract(type, use(lane->vector), lane->index));
  } else {
    define(node.result, extract(type, use(node[0]), static_cast<unsigned>(node[1].value)));
  }
  return true;
}

// A vectorised loop adds one scaled counter to the start of each array. Each sum can scale it by itself.
bool VectorSelector::selectSharedAddress(const Node& node) {
  constexpr int64_t longestFreeShift = 4;  // most cores take no extra cycle for it
  const Node scaled = selector_.localDefinitionOf(node[1]);
  if (scaled.opcode != Shl || scaled.result.type != Type::I64 || !scaled[1].isImmediate() ||
      scaled[1].value > longestFreeShift || node.result.type != Type::I64 || selector_.hasOneUse(node[1]) ||
      selector_.hasOneUse(node.result))
    return false;
  selector_.emit(rowFor(Op::Add, Size::X, Form::Shifted, Shift::Lsl), {node.result},
                 {selector_.use(node[0]), selector_.use(scaled[0]), number(scaled[1].value)});
  return true;
}

// A sum that other accesses add their offsets to is computed anyway, and two accesses at one base can pair.
Address VectorSelector::addressOf(const Node& access, Size size) {
  const Operand& address = access[0];
  const Node sum = selector_.localDefinitionOf(address);
  const bool isComputed = sum.opcode == Add && !sum[1].isImmediate() && selector_.isDemanded(address);
  return isComputed ? Address{selector_.use(address)} : selector_.addressOf(address, size);
}

bool VectorSelector::selectLoad(const Node& node) {
  if (!isVector(node.result.type)) return false;
  const Size size = sizeOf(node.result.type);
  const Address address = addressOf(node, size);
  const InstructionId load = selector_.emit(rowFor(Op::LoadFloat, size, Form::Plain, address.indexing),
                                            {node.result}, {address.base, address.index});
  if (selector_.function().isVolatile(node.id))
    selector_.inserter().function->setRecord(load, volatileAccess);
  return true;
}

// What lies in a vector register is stored from there.
bool VectorSelector::selectStore(const Node& node) {
  const Operand& value = node[1];
  const Size size = sizeOf(value.type);
  const Part part = partOf(value);
  if (!isVector(part.whole.type) && !isVector(value.type)) return false;
  if (part.offset != 0 && selector_.sumOf(node[0]).offset == 0) {
    selector_.emit(rowFor(Simd::St1, scalarArrangement(size), SimdForm::Element), {},
                   {use(part.whole), number(part.offset / bytesOf(value.type)), selector_.use(node[0])});
    return true;
  }
  if (part.offset != 0 && isInteger(value.type)) return false;
  const Operand source = use(value);
  const Address address = addressOf(node, size);
  const InstructionId store = selector_.emit(rowFor(Op::StoreFloat, size, Form::Plain, address.indexing), {},
                                             {source, address.base, address.index});
  if (selector_.function().isVolatile(node.id))
    selector_.inserter().function->setRecord(store, volatileAccess);
  return true;
}

Operand VectorSelector::vectorOf(const Node& node) {
  const Type type = node.result.type;
  switch (node.opcode) {
    case Splat: return splat(type, node[0]);
    case Build: return build(node);
    case Insert:
      return node[0].isUndefined() && node[2].value == 0
                 ? inFirstLane(node[1])
                 : insert(type, useAsTarget(node[0]), static_cast<unsigned>(node[2].value), node[1]);
    case Bitcast: return inFirstLane(node[0]);
    case Shuffle: return shuffle(node);
    case Swizzle: return swizzle(node);
    case Blend: return blend(node[0], node[1], node[2]);
    case Select: return choose(node);
    default: break;
  }
  if (isComparison(node.opcode)) return compare(node, false);
  if (isConversion(node.opcode)) return convert(node);
  if (isBitwise(node.opcode)) return bitwise(node);
  return hasFloatLanes(type) ? floatArithmetic(node) : integerArithmetic(node);
}

Operand VectorSelector::floatArithmetic(const Node& node) {
  const Type type = node.result.type;
  switch (node.opcode) {
    case Mul: return computeProduct(Simd::Fmul, node[0], node[1]);
    case Fma: return fusedProduct(node);
    case CopySign:
      return compute(
          Simd::Bif, bytesArrangementOf(type),
          {use(node[1]), splatOf(type, INT64_MAX >> (64 - laneBitsOf(type))), useAsTarget(node[0])});
    case FAbs:
      if (const Node inner = foldable(node[0]); inner.opcode == Sub) return apply(Simd::Fabd, inner);
      break;
    default: break;
  }
  if (!floatInstructions[node.opcode]) selector_.refuse(node);
  return apply(*floatInstructions[node.opcode], node);
}

Operand VectorSelector::fusedProduct(const Node& node) {
  std::array factors{node[0], node[1]};
  bool subtracts = false;
  for (Operand& factor : factors) {
    if (const Node negation = definitionOf(factor); negation.opcode == Neg) {
      factor = negation[0];
      subtracts = !subtracts;
    }
  }
  return computeProduct(subtracts ? Simd::Fmls : Simd::Fmla, factors[0], factors[1], useAsTarget(node[2]));
}

Operand VectorSelector::integerArithmetic(const Node& node) {
  const Type type = node.result.type;
  const auto reverseBits = [&] {
    return reverseBytes(type, compute(Simd::Rbit, bytesArrangementOf(type), {use(node[0])}));
  };
  if (const Operand result = difference(node, {}); !result.isNone()) return result;
  switch (node.opcode) {
    case Add:
    case Sub: return sum(node);
    case Mul: return multiply(node, Mul, {});
    case MulHigh:
    case UMulHigh: return multiplyHigh(node);
    case Shl:
    case Shr:
    case Sar: return shift(node);
    case Rotl:
    case Rotr: return rotate(node);
    case BSwap: return reverseBytes(type, use(node[0]));
    case BitReverse: return reverseBits();
    case Ctz: return compute(Simd::Clz, arrangementOf(type), {reverseBits()});
    case Popcount: return countOnes(node);
    default: break;
  }
  if (!integerInstructions[node.opcode]) selector_.refuse(node);
  return apply(*integerInstructions[node.opcode], node);
}

// A product, a difference or a shift is added by the instruction that computes it.
Operand VectorSelector::sum(const Node& node) {
  const size_t firstFoldable = node.opcode == Add ? 0 : 1;
  for (size_t i = 2; i-- > firstFoldable;) {
    const Node term = foldable(node[i]);
    const Operand& addend = node[1 - i];
    if (term.opcode == Mul) return multiply(term, node.opcode, addend);
    if (node.opcode != Add || !term) continue;
    if (const Operand result = difference(term, addend); !result.isNone()) return result;
    if ((term.opcode == Shr || term.opcode == Sar) && countOf(term).value_or(0) != 0) {
      return compute(term.opcode == Sar ? Simd::Ssra : Simd::Usra, arrangementOf(node.result.type),
                     {use(term[0]), number(*countOf(term)), useAsTarget(addend)});
    }
  }
  const Operand result = wideningSum(node);
  return result.isNone() ? apply(node.opcode == Add ? Simd::Add : Simd::Sub, node) : result;
}

std::optional<int64_t> VectorSelector::countOf(const Node& shift) const {
  const std::optional<int64_t> count = shift[1].isImmediate() ? shift[1].value : uniformOf(shift[1]);
  return count ? std::optional(*count & (laneBitsOf(shift.result.type) - 1)) : std::nullopt;
}

// A count in a register shifts to the right if it is negative. Only its lowest byte is read.
Operand VectorSelector::shift(const Node& node) {
  const Type type = node.result.type;
  const Arrangement lanes = arrangementOf(type);
  if (const std::optional<int64_t> count = countOf(node)) {
    if (*count == 0) return use(node[0]);
    if (const Node inner = definitionOf(node[0]);
        node.opcode == Shl && isAnyOf(inner.opcode, SExt, ZExt) && *count <= laneBitsOf(inner[0].type)) {
      const Simd ofSign = inner.opcode == SExt ? Simd::Sshll : Simd::Ushll;
      return widen(*count == laneBitsOf(inner[0].type) ? Simd::Shll : ofSign, {}, inner[0], number(*count));
    }
    const Simd mnemonic = node.opcode == Shl ? Simd::Shl : node.opcode == Sar ? Simd::Sshr : Simd::Ushr;
    return compute(mnemonic, lanes, {use(node[0]), number(*count)});
  }
  Operand counts = isVector(node[1].type)
                       ? use(node[1])
                       : compute(Simd::Dup, bytesArrangementOf(type), {selector_.use(node[1])});
  if (node.opcode != Shl) counts = compute(Simd::Neg, bytesArrangementOf(type), {counts});
  return compute(node.opcode == Sar ? Simd::Sshl : Simd::Ushl, lanes, {use(node[0]), counts});
}

Operand VectorSelector::rotate(const Node& node) {
  const Type type = node.result.type;
  const int64_t width = laneBitsOf(type);
  const int64_t left = (node.opcode == Rotl ? node[1].value : -node[1].value) & (width - 1);
  const Operand source = use(node[0]);
  if (left == 0) return source;
  if (2 * left == width && width > 8) {
    const Simd reversal = width == 16 ? Simd::Rev16 : width == 32 ? Simd::Rev32 : Simd::Rev64;
    return compute(reversal, vectorArrangement(sizeOf(integerType(laneBitsOf(type) / 2)), bitsOf(type) > 64),
                   {source});
  }
  const Operand raised = compute(Simd::Shl, arrangementOf(type), {source, number(left)});
  return compute(Simd::Sri, arrangementOf(type), {source, number(width - left), raised});
}

Operand VectorSelector::reverseBytes(Type type, const Operand& source) {
  const unsigned width = laneBitsOf(type);
  if (width == 8) return source;
  return compute(width == 16   ? Simd::Rev16
                 : width == 32 ? Simd::Rev32
                               : Simd::Rev64,
                 bytesArrangementOf(type), {source});
}

Operand VectorSelector::countOnes(const Node& node) {
  const Type type = node.result.type;
  Operand counts = compute(Simd::Cnt, bytesArrangementOf(type), {use(node[0])});
  for (unsigned width = 8; width < laneBitsOf(type); width *= 2)
    counts =
        compute(Simd::Uaddlp, vectorArrangement(sizeOf(integerType(width)), bitsOf(type) > 64), {counts});
  return counts;
}

}  // namespace usm::aarch64
