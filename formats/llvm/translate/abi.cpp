#include "formats/llvm/translate/abi.h"

#include <algorithm>

namespace usm::llvm {
namespace {

using Mode = Transport::Mode;

// LLVM widens an integer of 65 to 127 bits to this, and passes it as C passes an __int128.
constexpr Type twoWords = integerType(128);

Transport single(Mode mode, Parameter parameter) { return {mode, 1, {{{parameter}}}}; }

[[noreturn]] void refuse(const ModuleContext& context, const Passed& passed, std::string_view role) {
  fail(passed.location, "{} of the type {} is not supported on {}", role, passed.type->spelling(),
       context.module.targetName);
}

bool isLongFloat(const IrType* type) { return type->isFloat() && type->isWide(); }

bool existsHere(const ModuleContext& context, const IrType* type) {
  return type != &context.types.float80 || context.facts.longDouble == Type::F80;
}

// For a scalar that is no long float.
Transport direct(const ModuleContext& context, const Passed& passed) {
  const IrType* type = passed.type;
  const bool isExtended = passed.passing == Passing::SignExtend || passed.passing == Passing::ZeroExtend;
  if (isExtended && !type->isInteger()) fail(passed.location, "only an integer can be extended");
  if (type->isWide()) return single(Mode::Direct, {type->isLong() ? type->portable() : twoWords});
  if (passed.passing == Passing::ZeroExtend && type->bits == 32 && context.facts.signExtendsUnsignedInts)
    return single(Mode::Direct, {Type::I64});
  const bool isWhole = isExtended && type->bits == 64;
  return single(Mode::Direct, {type->portable(), isWhole ? Passing::Plain : passed.passing});
}

// The scalars and vectors in a type that has few enough parts.
void listLeaves(const IrType* type, std::vector<const IrType*>& leaves) {
  if (!type->isAggregate()) return leaves.push_back(type);
  if (type->partCount == 0) return;
  for (uint64_t i = 0; i < type->count; i++) listLeaves(type->member(i).type, leaves);
}

// The vector or the scalar that carries a vector, lane for lane.
Type carrierOf(const LlvmFacts::Vectors& rules, const IrType* vector) {
  const Type type = vector->portable();
  const unsigned count = vector->laneCount();
  if (count == 1 && (isMask(type) || (rules.passesSingleLaneAsScalar && !vector->lane()->isHalf())))
    return hasFloatLanes(type) ? laneTypeOf(type) : Type::I64;
  if (count == 1 || !vector->lane()->isInteger()) return type;
  const unsigned least = isMask(type) ? rules.leastBitsOfMask : rules.leastBitsOfIntegers;
  const unsigned share = std::has_single_bit(count) ? least / count : 0;
  return withLanesOf(type, integerType(std::max({8U, laneBitsOf(type), share})));
}

// Whether LLVM may pass the vector lane by lane, by other rules than `inreg` has.
bool isIrregular(const IrType* vector) {
  const unsigned count = vector->laneCount();
  if (isMask(vector->portable())) return count > (std::has_single_bit(count) ? 16 : 3);
  if (std::has_single_bit(count)) return false;
  return vector->lane()->isHalf() ? vector->size != 16 : laneTypeOf(vector->portable()) == Type::I64;
}

// No other compiler's code takes part in a private call, so any way will do there.
Parameter vectorParameter(const ModuleContext& context, const Passed& passed, const IrType* vector,
                          IrConvention convention, std::string_view role) {
  if (vector->hasOddLanes()) refuse(context, passed, role);
  if (!context.facts.vectors) return {vector->portable()};
  if (convention != IrConvention::Private && isIrregular(vector)) refuse(context, passed, role);
  return {carrierOf(*context.facts.vectors, vector), Passing::InRegisters};
}

Transport inMemory(const ModuleContext& context, const Passed& passed, const IrType* leaf, size_t count) {
  Aggregate record{.alignment = leaf->alignment};
  if (passed.stackAlignment >= 16 && passed.type->size % 16 == 0) record.alignment = 16;
  record.fields.assign(count, {!isLongFloat(leaf) ? leaf->portable()
                               : leaf->bits == 80 ? Type::F80
                                                  : Type::F128});
  return single(Mode::Memory, {context.module.types.add(std::move(record), passed.location),
                               leaf->isHalf() ? Passing::InRegisters : Passing::Plain});
}

Transport byValue(const ModuleContext& context, const Passed& argument) {
  if (!context.facts.passesByValAsOpaque)
    fail(argument.location, "'byval' is not supported on {}", context.module.targetName);
  // Its size is not rounded up to its alignment, so no byte past its end is read.
  const uint32_t alignment = argument.alignment != 0 ? argument.alignment : argument.byValue->alignment;
  if (alignment > TypeTable::alignmentLimit)
    fail(argument.location, "an alignment may be at most {} here", TypeTable::alignmentLimit);
  const bool isPlain = alignment <= 8;
  const Aggregate opaque{
      .kind = Aggregate::Kind::Opaque, .size = argument.byValue->size, .alignment = isPlain ? 1 : alignment};
  return single(Mode::Direct, {context.module.types.add(opaque, argument.location)});
}

// LLVM gives each member of a result the next register of its bank. A C struct of whole words does too. A
// pointer counts as an integer here, even where a C struct would tell them apart.
Transport inWords(const ModuleContext& context, const Passed& result, std::span<const IrType* const> leaves,
                  IrConvention convention) {
  const LlvmFacts::Results& rules = context.facts.results;
  Transport transport{Mode::Words};
  const bool isInRegisters = context.facts.vectors && std::ranges::any_of(leaves, &IrType::isVector);
  const auto add = [&](Type type) {
    const bool isMixed = transport.wordCount != 0 && type != transport.storage[0].parameter.type;
    const size_t limit = isInRegisters               ? Transport::mostWords
                         : isFloat(type) && !isMixed ? rules.mostFloats
                                                     : rules.mostMembers;
    if (transport.wordCount >= limit || (isMixed && !rules.mayMixTypes && !isInRegisters))
      refuse(context, result, "a result");
    transport.storage.at(transport.wordCount++) = {
        {type, isInRegisters ? Passing::InRegisters : Passing::Plain}};
  };
  for (const IrType* leaf : leaves) {
    if (leaf->isVector()) {
      add(vectorParameter(context, result, leaf, convention, "a result").type);
    } else if (leaf->isWide()) {
      refuse(context, result, "a result");
    } else if (leaf->isFloat()) {
      add(rules.packsFloats ? Type::F64 : leaf->isHalf() ? Type::F32 : leaf->portable());
    } else {
      add(Type::I64);
    }
  }
  return transport;
}

}  // namespace

Transport argumentTransport(const ModuleContext& context, const Passed& argument, size_t position,
                            IrConvention convention) {
  const IrType* type = argument.type;
  const bool isResultAddress = argument.passing == Passing::ResultAddress;
  if ((argument.byValue != nullptr || isResultAddress) && !type->isPointer())
    fail(argument.location, "only a pointer can be 'byval' or 'sret'");
  if (isResultAddress && position != 0)
    fail(argument.location, "'sret' is supported only on the first argument");
  if (argument.byValue != nullptr) return byValue(context, argument);
  if (!existsHere(context, type) || (type->isLong() && convention != IrConvention::Private))
    refuse(context, argument, "an argument");
  if (type->isHalf()) return single(Mode::Words, {Type::F32});
  if (type->isScalar())
    return isLongFloat(type) ? inMemory(context, argument, type, 1) : direct(context, argument);
  if (type->isVector())
    return single(Mode::Words, vectorParameter(context, argument, type, convention, "an argument"));
  if (type->kind == IrType::Kind::Array && type->count != 0) {
    const IrType* element = type->element;
    const bool isShortVector = isVector(element->portable()) && !isMask(element->portable()) &&
                               (element->size == 8 || element->size == 16);
    const bool takesFloatRegister = isShortVector || (element->isFloat() && existsHere(context, element));
    const bool fits = takesFloatRegister ? type->count <= context.facts.longestFloatArray
                                         : element->isScalar() && element->bits == 64 &&
                                               type->count <= context.facts.longestWordArray;
    if (fits) return inMemory(context, argument, element, type->count);
  }
  refuse(context, argument, "an argument");
}

Transport resultTransport(const ModuleContext& context, const Passed& result, IrConvention convention) {
  const IrType* type = result.type;
  if (result.byValue != nullptr || result.passing == Passing::ResultAddress)
    fail(result.location, "a result cannot be 'byval' or 'sret'");
  if (type->isVoid()) return {};
  if (type->isHalf()) return single(Mode::Words, {Type::F32});
  if (type->isScalar() && !isLongFloat(type) && !type->isLong()) return direct(context, result);
  if (type->partCount > 2 * Transport::mostWords) refuse(context, result, "a result");
  std::vector<const IrType*> leaves;
  listLeaves(type, leaves);
  const IrType* first = leaves.empty() ? type : leaves[0];
  if (leaves.size() == 1 && first->isInteger() && first->isWide() && !first->isLong())
    return single(Mode::Direct, {twoWords});
  // Two x87 numbers make a complex one.
  const size_t mostLongFloats = first == &context.types.float80 ? 2 : context.facts.results.mostQuads;
  const bool isUniform = static_cast<size_t>(std::ranges::count(leaves, first)) == leaves.size();
  if (isLongFloat(first) && existsHere(context, first) && isUniform && leaves.size() <= mostLongFloats)
    return inMemory(context, result, first, leaves.size());
  return inWords(context, result, leaves, convention);
}

void refuseLongVectors(const ModuleContext& context, const Passed& passed) {
  const LlvmFacts::Vectors& rules = *context.facts.vectors;
  for (const IrType::Part& part : passed.type->parts()) {
    if (isVector(part.type) && bitsOf(part.type) > rules.mostBits)
      fail(passed.location, "passing the type {} is not supported with the feature '{}'",
           passed.type->spelling(), rules.featureOfLongerRegisters);
  }
}

}  // namespace usm::llvm
