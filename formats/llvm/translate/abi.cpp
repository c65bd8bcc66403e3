#include "formats/llvm/translate/abi.h"

#include <algorithm>

#include "engine/plugin/target.h"
#include "formats/llvm/translate/properties.h"

namespace usm::llvm {
namespace {

using Mode = Carrier::Mode;
using Leaves = std::vector<IrType::Member>;

// It starts with the name of its architecture.
constexpr std::string_view namedC = "x86_64_sysvcc";

// C's __int128.
constexpr Type twoWords = integerType(128);

[[noreturn]] void refuse(const ModuleContext& context, const Passed& passed, std::string_view role) {
  fail(passed.location, "{} of the type {} is not supported on {}", role, passed.type->spelling(),
       context.module.targetName);
}

bool isLongFloat(const IrType* type) { return type->isFloat() && type->isWide(); }

bool existsHere(const ModuleContext& context, const IrType* type) {
  return type != &context.types.float80 || context.facts.longDouble == Type::F80;
}

// No other compiler's code takes part in such a call, so any way of passing a value will do.
bool isPrivate(Linking linking) { return linking.isLocal && linking.convention != IrConvention::C; }

// For a scalar that is no half or long float, and has at most 128 bits.
Parameter extended(const ModuleContext& context, const IrType* type, Passing passing) {
  const bool isExtended = passing == Passing::SignExtend || passing == Passing::ZeroExtend;
  if (type->isWide()) return {twoWords};
  if (passing == Passing::ZeroExtend && type->bits == 32 && context.facts.signExtendsUnsignedInts)
    return {Type::I64};
  return {type->portable(), isExtended && type->bits == 64 ? Passing::Plain : passing};
}

void checkExtension(const Passed& passed) {
  const bool isExtended = passed.passing == Passing::SignExtend || passed.passing == Passing::ZeroExtend;
  if (isExtended && !passed.type->isInteger()) fail(passed.location, "only an integer can be extended");
}

// The scalars and vectors in it. It gives up once there are more than the limit.
void listLeaves(const IrType::Member& whole, size_t limit, Leaves& leaves) {
  if (!whole.type->isAggregate()) return leaves.push_back(whole);
  for (uint64_t i = 0; whole.type->size != 0 && i < whole.type->count && leaves.size() <= limit; i++) {
    const IrType::Member member = whole.type->member(i);
    listLeaves({member.type, whole.offset + member.offset, whole.firstPart + member.firstPart}, limit,
               leaves);
  }
}

bool isUniform(std::span<const IrType::Member> leaves) {
  return std::ranges::all_of(leaves, [&](const IrType::Member& it) {
    return it.type == leaves[0].type ||
           (it.type->isSimple && it.type->portable() == Type::I64 && leaves[0].type->portable() == Type::I64);
  });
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

bool isShortVector(const IrType* type) {
  return isVector(type->portable()) && !isMask(type->portable()) && (type->size == 8 || type->size == 16);
}

Parameter vectorParameter(const ModuleContext& context, const Passed& passed, const IrType* vector,
                          Linking linking, std::string_view role) {
  if (vector->hasOddLanes()) refuse(context, passed, role);
  if (!context.facts.vectors) return {vector->portable()};
  if (!isPrivate(linking) && isIrregular(vector)) refuse(context, passed, role);
  return {carrierOf(*context.facts.vectors, vector), Passing::InRegisters};
}

// The bank of the registers that it takes, and the least number of them.
std::pair<size_t, size_t> registersFor(const ModuleContext& context, Type type) {
  if (!isVector(type) || !context.facts.vectors) return {isFloat(type) ? 1 : 0, 1};
  const unsigned widest = context.facts.vectors->mostBits;
  if (std::has_single_bit(laneCountOf(type))) return {1, std::max(bitsOf(type) / widest, 1U)};
  const bool fillsOne = bytesOf(type) >= 8 && 8 * bytesOf(type) <= widest;
  if (fillsOne || context.facts.vectors->passesSingleLaneAsScalar) return {1, 1};
  return {hasFloatLanes(type) ? 1 : 0, laneCountOf(type)};
}

Parameter recordOf(const ModuleContext& context, const Passed& passed, const IrType* leaf, size_t count) {
  Aggregate record{.alignment = leaf->alignment};
  if (passed.stackAlignment >= 16 && passed.type->size % 16 == 0) record.alignment = 16;
  record.fields.assign(count, {!isLongFloat(leaf) ? leaf->portable()
                               : leaf->bits == 80 ? Type::F80
                                                  : Type::F128});
  return {context.module.types.add(std::move(record), passed.location),
          leaf->isHalf() ? Passing::InRegisters : Passing::Plain};
}

// Null if the target lacks it.
const Convention* findConvention(const ModuleContext& context, IrConvention convention) {
  const std::span<const Convention> table = context.machine.target().registerFile().conventions;
  const auto index = static_cast<size_t>(convention);
  return index < table.size() && !table[index].name.empty() ? &table[index] : nullptr;
}

// Whether LLVM returns these leaves in registers. It gives each the next one of its bank.
bool fitInRegisters(const ModuleContext& context, const Passed& result, const Leaves& leaves,
                    Linking linking) {
  const LlvmFacts::Results& rules = context.facts.results;
  std::array<size_t, 2> used{};
  size_t onX87Stack = 0;
  for (const IrType::Member& member : leaves) {
    const IrType* leaf = member.type;
    if (leaf->isVector()) {
      const auto [bank, count] =
          registersFor(context, vectorParameter(context, result, leaf, linking, "a result").type);
      used.at(bank) += count;
    } else if (!leaf->isFloat() || (leaf->bits == 128 && !context.facts.vectors)) {
      used[0] += wordCountOf(leaf->bits);
    } else if (leaf->bits != 80 && used[1] < rules.scalarFloatRegisters) {
      used[1]++;
    } else if (leaf->isHalf() || leaf->bits == 128 || ++onX87Stack > rules.x87Registers) {
      return false;
    }
  }
  return used[0] <= rules.integerRegisters && used[1] <= rules.floatRegisters &&
         used[0] + used[1] <= rules.allRegisters;
}

// Whether C returns a struct of whole words in the same registers. A pointer counts as an integer here, even
// where a C struct would tell them apart.
bool returnsAsStruct(const LlvmFacts::Results& rules, const Carriers& carriers) {
  const Type first = carriers[0].parameter.type;
  const bool isMixed =
      std::ranges::any_of(carriers, [&](const Carrier& it) { return it.parameter.type != first; });
  return carriers.size() <= (isFloat(first) && !isMixed ? rules.mostFloats : rules.mostMembers) &&
         (!isMixed || rules.mayMixTypes);
}

Carriers carriersOfResult(const ModuleContext& context, const Passed& result, const Leaves& leaves,
                          Linking linking) {
  Carriers carriers;
  bool needsVectorRegister = false;
  for (const IrType::Member& member : leaves) {
    const IrType* leaf = member.type;
    needsVectorRegister |= leaf->isVector() || isLongFloat(leaf);
    if (leaf->isVector()) {
      carriers.push_back({Mode::Bits, vectorParameter(context, result, leaf, linking, "a result"), member});
    } else if (leaf->isFloat()) {
      if (leaf->bits == 80) refuse(context, result, "a result");
      const Type type = leaf->isWide() ? Type::V128 : leaf->isHalf() ? Type::F32 : leaf->portable();
      carriers.push_back({Mode::Bits, {type}, member});
    } else {
      for (unsigned i = 0; i < wordCountOf(leaf->bits); i++)
        carriers.push_back({leaf->isWide() ? Mode::Words : Mode::Bits, {Type::I64}, member, i});
    }
  }
  const LlvmFacts::Results& rules = context.facts.results;
  const bool isInRegisters =
      context.facts.vectors && (needsVectorRegister || !returnsAsStruct(rules, carriers));
  for (Carrier& carrier : carriers) {
    if (isInRegisters) carrier.parameter.passing = Passing::InRegisters;
    if (!isInRegisters && rules.packsFloats && isFloat(carrier.parameter.type))
      carrier.parameter.type = Type::F64;
  }
  return carriers;
}

}  // namespace

void ArgumentPlanner::add(const Carrier& carrier, size_t bank, size_t registers) {
  carriers_.push_back(carrier);
  used_.at(bank) += registers;
}

// Such a convention gives each word the next of its integer registers, whatever the word is a part of.
bool ArgumentPlanner::hasOwnRegisters() const {
  if (linking_.convention == IrConvention::C) return false;
  const Convention* own = findConvention(context_, linking_.convention);
  return own != nullptr &&
         !std::ranges::equal(own->arguments[0], findConvention(context_, IrConvention::C)->arguments[0]);
}

void ArgumentPlanner::addByValue(Carrier carrier, uint64_t size, uint32_t alignment, Location location) {
  using enum LlvmFacts::ByValue;
  const LlvmFacts::ByValue rule = context_.facts.byValue;
  if (rule == Refused) fail(location, "'byval' is not supported on {}", context_.module.targetName);
  if (alignment > TypeTable::alignmentLimit)
    fail(location, "an alignment may be at most {} here", TypeTable::alignmentLimit);
  // A portable type's size is a multiple of its alignment. With none, no byte past the end is read.
  const auto opaque = [&](uint64_t bytes, uint32_t multiple) {
    const Aggregate layout{
        .kind = Aggregate::Kind::Opaque, .size = bytes, .alignment = multiple <= 8 ? 1 : multiple};
    return Parameter{context_.module.types.add(layout, location),
                     rule == Plain ? Passing::Plain : Passing::InRegisters};
  };
  // On the stack, LLVM aligns only its start, and gives it at least a word.
  if (rule != ByAddress && alignment > 8 && size % alignment != 0)
    carriers_.push_back({Mode::Padding, opaque(0, std::exchange(alignment, 1))});
  carrier.parameter = opaque(size, alignment);
  hasByValue_ = true;
  add(carrier, 0, rule == ByAddress ? 1 : 0);
  if (rule != ByAddress && size == 0) carriers_.push_back({Mode::Padding, opaque(8, 1)});
}

void ArgumentPlanner::addWords(const IrType::Member& member, unsigned first) {
  for (unsigned i = first; i < wordCountOf(member.type->bits); i++)
    add({Mode::Words, {Type::I64}, member, i}, 0, 1);
}

void ArgumentPlanner::addWideInteger(const Passed& argument, const IrType::Member& member) {
  using enum LlvmFacts::WideIntegers;
  const IrType* type = member.type;
  const LlvmFacts::WideIntegers rule = context_.facts.wideIntegers;
  // LLVM would align it on the stack, but not in the registers.
  if (rule == FromEvenRegister && hasOwnRegisters() &&
      used_[0] + wordCountOf(type->bits) + (hasResultAddress_ ? 1 : 0) >
          findConvention(context_, linking_.convention)->arguments[0].size())
    refuse(context_, argument, "with 'preserve_nonecc', an argument on the stack");
  if (hasOwnRegisters() || (rule == InWords && argument.type != context_.types.integer(128)))
    return addWords(member, 0);
  if (rule == AsInC && type->isLong()) return add({Mode::Extended, {type->portable()}, member}, 0, 1);
  const size_t skipped = rule == FromEvenRegister ? used_[0] % 2 : 0;
  add({type->isLong() ? Mode::Words : Mode::Extended, {twoWords}, member}, 0, skipped + 2);
  addWords(member, 2);
}

void ArgumentPlanner::addSingle(const Passed& argument, const IrType::Member& member) {
  const IrType* type = member.type;
  if (!existsHere(context_, type)) refuse(context_, argument, "an argument");
  if (type->isVector()) {
    const Parameter parameter = vectorParameter(context_, argument, type, linking_, "an argument");
    const auto [bank, count] = registersFor(context_, parameter.type);
    add({Mode::Bits, parameter, member}, bank, count);
  } else if (type->isHalf()) {
    add({Mode::Bits, {Type::F32}, member}, 1, 1);
  } else if (isLongFloat(type)) {
    const size_t bank = context_.facts.vectors ? 1 : 0;
    add({Mode::Memory, recordOf(context_, argument, type, 1), member}, bank, 2 - bank);
  } else if (type->isWide()) {
    addWideInteger(argument, member);
  } else if (argument.type->isAggregate() && type->bits <= 16 && context_.facts.blockRegisters != 0) {
    // Only preserve_none tells the difference.
    add({Mode::Extended, {Type::I32}, member}, 0, 1);
  } else {
    add({Mode::Extended, extended(context_, type, argument.passing), member}, type->isFloat() ? 1 : 0,
        argument.passing == Passing::ResultAddress && context_.facts.blockRegisters != 0 ? 0 : 1);
  }
}

// For the arrays that stand for C's small structs.
bool ArgumentPlanner::addAsRecord(const Passed& argument) {
  const IrType* type = argument.type;
  if (type->kind != IrType::Kind::Array || type->count == 0) return false;
  const IrType* element = type->element;
  const LlvmFacts& facts = context_.facts;
  const bool isOfFloats = isShortVector(element) || (element->isFloat() && existsHere(context_, element));
  const bool fits = isOfFloats ? type->count <= facts.longestFloatArray
                               : element->isScalar() && element->bits == 64 &&
                                     type->count <= facts.longestWordArray && !hasOwnRegisters();
  if (fits) {
    add({Mode::Memory, recordOf(context_, argument, element, type->count), {type}}, isOfFloats ? 1 : 0,
        type->count);
  }
  return fits;
}

// See LlvmFacts::blockRegisters.
bool ArgumentPlanner::addAsBlock(const Passed& argument, std::span<const IrType::Member> leaves) {
  const size_t capacity = context_.facts.blockRegisters;
  if (capacity == 0 || argument.type->kind != IrType::Kind::Array || !isUniform(leaves)) return false;
  const IrType* leaf = leaves[0].type;
  const size_t bank = leaf->isFloat() || leaf->isVector() ? 1 : 0;
  if (leaf->isVector() && (leaf->size < 8 || isMask(leaf->portable()) || !leaf->liesAsArray() ||
                           (leaf->size > 16 && leaf->bits != 8 * leaf->size)))
    refuse(context_, argument, "an argument");
  if (bank == 0 && (leaf->bits <= 32 || hasOwnRegisters())) return false;
  const size_t each = bank == 0 ? wordCountOf(leaf->bits) : std::max<size_t>(leaf->size / 16, 1);
  if (used_.at(bank) + each * leaves.size() <= capacity) {
    for (const IrType::Member& member : leaves)
      bank == 0 && leaf->isWide() ? addWords(member, 0) : addSingle(argument, member);
    return true;
  }
  while (used_.at(bank) < capacity) add({Mode::Padding, {bank == 0 ? Type::I64 : Type::F64}}, bank, 1);
  // On the stack, the words of long integers have no padding between them.
  if (leaf->isLong()) {
    addWideInteger(argument, leaves[0]);
    for (const IrType::Member& member : leaves.subspan(1)) addWords(member, 0);
    return true;
  }
  const uint32_t alignment = std::min(std::max(argument.type->alignment, argument.stackAlignment), 16U);
  addByValue({.mode = Mode::Memory, .member = {argument.type}}, argument.type->size, alignment,
             argument.location);
  return true;
}

Carriers ArgumentPlanner::plan(const Passed& argument) {
  const IrType* type = argument.type;
  const bool isResultAddress = argument.passing == Passing::ResultAddress;
  if ((argument.byValue != nullptr || isResultAddress) && !type->isPointer())
    fail(argument.location, "only a pointer can be 'byval' or 'sret'");
  if (isResultAddress && (std::exchange(hasResultAddress_, true) || used_[0] + used_[1] != 0 || hasByValue_))
    fail(argument.location, "'sret' is supported only on the first argument");
  checkExtension(argument);
  if (const IrType* pointee = argument.byValue) {
    if (linking_.convention == IrConvention::PreserveNone)
      fail(argument.location, "'byval' is not supported with 'preserve_nonecc'");
    const uint32_t alignment = argument.alignment != 0 ? argument.alignment : pointee->alignment;
    addByValue({.mode = Mode::Extended, .member = {type}}, pointee->size, alignment, argument.location);
  } else if (!type->isAggregate()) {
    addSingle(argument, {type});
  } else if (!addAsRecord(argument)) {
    Leaves leaves;
    listLeaves({type}, carrierLimit, leaves);
    if (!leaves.empty() && !addAsBlock(argument, leaves)) {
      for (size_t i = 0; i < leaves.size() && carriers_.size() <= carrierLimit; i++)
        addSingle(argument, leaves[i]);
    }
    if (std::max(carriers_.size(), leaves.size()) > carrierLimit)
      fail(argument.location, "an argument may consist of at most {} words and vectors", carrierLimit);
  }
  return std::exchange(carriers_, {});
}

// Most calls are cheaper to optimise as C's, so one has another convention only if that makes a difference.
uint8_t ArgumentPlanner::portableConvention(Location location) const {
  if (linking_.convention == IrConvention::C) return 0;
  const auto index = static_cast<uint8_t>(linking_.convention);
  const Convention* own = findConvention(context_, linking_.convention);
  if (own == nullptr) {
    if (isPrivate(linking_) && linking_.convention != IrConvention::PreserveNone) return 0;
    fail(location, "the calling convention '{}' is not supported on {}", conventionNames.at(index),
         context_.module.targetName);
  }
  const Convention& c = *findConvention(context_, IrConvention::C);
  if (own->preserved != c.preserved || own->alsoRestored != 0) return index;
  for (size_t bank = 0; bank < allocatableBankCount; bank++) {
    const auto shared =
        static_cast<size_t>(std::ranges::mismatch(own->arguments.at(bank), c.arguments.at(bank)).in1 -
                            own->arguments.at(bank).begin());
    const size_t needed = used_.at(bank) + (hasResultAddress_ ? 1 : 0);
    if (shared != own->arguments.at(bank).size() && needed > shared) return index;
  }
  return 0;
}

std::optional<Carriers> planResult(const ModuleContext& context, const Passed& result, Linking linking) {
  const IrType* type = result.type;
  if (result.byValue != nullptr || result.passing == Passing::ResultAddress)
    fail(result.location, "a result cannot be 'byval' or 'sret'");
  if (type->isVoid()) return Carriers();
  checkExtension(result);
  if (type->isHalf()) return Carriers{{Mode::Bits, {Type::F32}, {type}}};
  if (type->isScalar() && !isLongFloat(type) && !type->isLong())
    return Carriers{{Mode::Extended, extended(context, type, result.passing), {type}}};
  if (type->isLarge) return std::nullopt;
  Leaves leaves;
  listLeaves({type}, IrType::partLimit, leaves);
  if (leaves.empty()) return Carriers();
  const IrType* first = leaves[0].type;
  if (!std::ranges::all_of(leaves, [&](const IrType::Member& it) { return existsHere(context, it.type); }))
    refuse(context, result, "a result");
  if (leaves.size() == 1 && first->isInteger() && first->isWide() && !first->isLong())
    return Carriers{{Mode::Extended, {twoWords}, leaves[0]}};
  // Two x87 numbers make a complex one.
  const size_t mostLongFloats = first == &context.types.float80 ? 2 : context.facts.results.mostQuads;
  if (isLongFloat(first) && isUniform(leaves) && leaves.size() <= mostLongFloats)
    return Carriers{{Mode::Memory, recordOf(context, result, first, leaves.size()), {type}}};
  // Lowering finds the memory for a lone vector, as only it knows how wide the registers are.
  const bool isOneVector = leaves.size() == 1 && first->isVector();
  if (!isOneVector && !fitInRegisters(context, result, leaves, linking)) return std::nullopt;
  return carriersOfResult(context, result, leaves, linking);
}

Signature planSignature(const ModuleContext& context, const Passed& result,
                        std::span<const Passed> parameters, Linking linking) {
  Signature signature;
  ArgumentPlanner planner(context, linking);
  signature.parameters.reserve(parameters.size());
  if (ArgumentPlanner::isPlain(result)) {
    signature.results.push_back({result.type->portable()});
  } else if (const std::optional<Carriers> carriers = planResult(context, result, linking)) {
    for (const Carrier& carrier : *carriers) signature.results.push_back(carrier.parameter);
  } else {
    signature.parameters.push_back({Type::I64, Passing::ResultAddress});
    planner.countResultAddress();
  }
  for (const Passed& parameter : parameters) {
    if (ArgumentPlanner::isPlain(parameter)) {
      signature.parameters.push_back({parameter.type->portable()});
      planner.count(parameter.type->portable());
    } else {
      for (const Carrier& carrier : planner.plan(parameter))
        signature.parameters.push_back(carrier.parameter);
    }
  }
  signature.convention = planner.portableConvention(result.location);
  return signature;
}

IrConvention conventionNamed(std::string_view name, Location location) {
  admit(Place::Convention, name, location);
  if (name == namedC) return IrConvention::NamedC;
  name.remove_suffix(2);
  return static_cast<IrConvention>(std::ranges::find(conventionNames, name) - conventionNames.begin());
}

Linking linkingOf(const ModuleContext& context, IrConvention convention, bool isLocal, Location location) {
  if (convention != IrConvention::NamedC) return {convention, isLocal};
  if (!namedC.starts_with(context.machine.target().architecture))
    fail(location, "the calling convention '{}' is not supported on {}", namedC, context.module.targetName);
  return {IrConvention::C, isLocal};
}

void refuseLongVectors(const ModuleContext& context, const Passed& passed, Linking linking) {
  if (isPrivate(linking) || passed.type->isVoid()) return;
  const LlvmFacts::Vectors& rules = *context.facts.vectors;
  Leaves leaves;
  listLeaves({passed.type}, ArgumentPlanner::carrierLimit, leaves);
  for (const IrType::Member& leaf : leaves) {
    if (isVector(leaf.type->portable()) && leaf.type->bits > rules.mostBits)
      fail(passed.location, "passing the type {} is not supported with the feature '{}'",
           passed.type->spelling(), rules.featureOfLongerRegisters);
  }
}

}  // namespace usm::llvm
