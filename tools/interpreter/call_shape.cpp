// The classes of words are those of the System V x86-64 psABI, "Parameter Passing". They are worked out
// here afresh, since the interpreter is an oracle for the targets' own conventions.
#include "tools/interpreter/call_shape.h"

#include <algorithm>
#include <set>

namespace usm::interpreter {
namespace {

using Member = std::pair<Type, uint64_t>;  // and its offset

constexpr std::string_view vectorObstacle = "libffi cannot pass such a vector";

struct Classes {
  std::vector<ffi_type*> words;  // none if it is in memory
  bool isInMemory = false;
  bool isLongDouble = false;  // in memory as an argument, but not as a result
  std::string_view obstacle;
};

// The scalars and opaque types within these members, each once.
std::vector<Member> leavesOf(std::vector<Member> pending, const TypeTable& types) {
  std::vector<Member> leaves;
  std::set<Member> seen;
  while (!pending.empty()) {
    const auto [type, offset] = pending.back();
    pending.pop_back();
    if (types.sizeOf(type) == 0 || !seen.emplace(type, offset).second) continue;
    if (!isAggregate(type) || types[type].kind == Aggregate::Kind::Opaque) {
      leaves.emplace_back(type, offset);
      continue;
    }
    const Aggregate& aggregate = types[type];
    const uint64_t count = aggregate.kind == Aggregate::Kind::Array ? aggregate.count : 1;
    for (const Field& field : aggregate.fields) {
      for (uint64_t i = 0; i < count; i++)
        pending.emplace_back(field.type, offset + field.offset + i * types.sizeOf(field.type));
    }
  }
  return leaves;
}

Classes classify(std::vector<Member> members, uint64_t size, const TypeTable& types) {
  if (size > 32) return {.isInMemory = true};
  const std::vector<Member> leaves = leavesOf(std::move(members), types);
  if (size > 16) {
    const bool mayFillRegister = std::ranges::any_of(
        leaves, [](const Member& it) { return isVector(it.first) && bytesOf(it.first) == 32; });
    return {.isInMemory = true, .obstacle = mayFillRegister ? vectorObstacle : ""};
  }
  Classes classes{.words = {nullptr, nullptr}};
  bool hasLongDouble = false;
  for (const auto& [type, offset] : leaves) {
    if (isAggregate(type)) return {.isInMemory = true};
    hasLongDouble = hasLongDouble || type == Type::F80;
    if (type == Type::F128) classes.obstacle = "libffi cannot pass a $f128";
    if (isVector(type) && (bytesOf(type) != 8 || laneCountOf(type) == 1)) classes.obstacle = vectorObstacle;
    ffi_type*& word = classes.words[offset / 8];
    if (isInteger(type)) word = &ffi_type_uint64;
    if (isWide(type)) classes.words[1] = &ffi_type_uint64;
    if ((isFloat(type) || isVector(type)) && word == nullptr) word = &ffi_type_double;
  }
  if (hasLongDouble && std::ranges::count(classes.words, &ffi_type_uint64) != 2)
    return {.isInMemory = true, .isLongDouble = leaves.size() == 1};
  std::erase(classes.words, nullptr);
  return classes;
}

// As a result, such a record stands for a complex long double.
bool isPairOfLongDoubles(const std::vector<Member>& members, const TypeTable& types) {
  if (members.size() != 1 || types.sizeOf(members[0].first) != 32) return false;
  const std::vector<Member> leaves = leavesOf(members, types);
  return leaves.size() == 2 && std::ranges::count(leaves, Type::F80, &Member::first) == 2;
}

CallShape::Item itemOf(const Parameter& parameter, const TypeTable& types) {
  return {parameter, types.sizeOf(parameter.type), types.alignmentOf(parameter.type)};
}

bool areAlike(const std::vector<CallShape::Item>& some, const std::vector<CallShape::Item>& others) {
  for (size_t i = 0; i < std::min(some.size(), others.size()); i++) {
    const Type type = some[i].type;
    const Type other = others[i].type;
    if (isAggregate(type) != isAggregate(other) || isFloat(type) != isFloat(other)) return false;
    if (isAggregate(type) && some[i].size != others[i].size) return false;
  }
  return true;
}

}  // namespace

uint8_t* VariadicList::take(Type type) {
  if (isFloat(type) && floatOffset < floatsEnd)
    return registers + std::exchange(floatOffset, floatOffset + 16);
  if (!isFloat(type) && integerOffset < integersEnd)
    return registers + std::exchange(integerOffset, integerOffset + 8);
  return std::exchange(overflow, overflow + 8);
}

uint8_t* VariadicList::takeWords(size_t count) {
  if (count == 2 && integerOffset + 16 <= integersEnd)
    return registers + std::exchange(integerOffset, integerOffset + 16);
  if (count == 2) overflow += reinterpret_cast<uintptr_t>(overflow) % 16;
  return std::exchange(overflow, overflow + 8 * count);
}

CallShape::CallShape(const Signature& signature, const TypeTable& types) : isVariadic(signature.isVariadic) {
  for (const Parameter& result : signature.results) results.push_back(itemOf(result, types));
  describeResults(types);
  // Only for 8 bytes does `inreg` come to the same as C's way.
  const auto differsFromC = [&](const Parameter& it) {
    return it.passing == Passing::InRegisters && types.sizeOf(it.type) != 8;
  };
  if (std::ranges::any_of(signature.parameters, differsFromC) ||
      std::ranges::any_of(signature.results, differsFromC) ||
      (results.size() > 2 && signature.results[0].passing == Passing::InRegisters))
    obstacle = "libffi cannot pass a value 'inreg'";
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.passing == Passing::Environment) {
      hasEnvironment = true;
    } else {
      describeParameter(parameters.emplace_back(itemOf(parameter, types)), types);
    }
  }
  if (isVariadic) {
    argumentTypes_.insert(argumentTypes_.end(), freeIntegers, &ffi_type_uint64);
    argumentTypes_.insert(argumentTypes_.end(), freeFloats, &ffi_type_double);
    argumentTypes_.push_back(&ffi_type_uint64);
  }
  const auto count = static_cast<unsigned>(argumentTypes_.size());
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, count, &resultType_, argumentTypes_.data()) != FFI_OK)
    fail({}, "libffi rejects a signature");
}

void CallShape::describeResults(const TypeTable& types) {
  std::vector<Member> members;
  for (Item& result : results) {
    result.offset = alignUp(resultSize, result.alignment);
    resultSize = result.offset + result.size;
    resultAlignment = std::max(resultAlignment, result.alignment);
    members.emplace_back(result.type, result.offset);
  }
  resultSize = alignUp(resultSize, resultAlignment);
#ifdef FFI_TARGET_HAS_COMPLEX_TYPE
  if (isPairOfLongDoubles(members, types)) {
    resultType_ = ffi_type_complex_longdouble;
    return;
  }
#endif
  const Classes classes = classify(std::move(members), resultSize, types);
  if (!classes.obstacle.empty()) obstacle = classes.obstacle;
  resultType_ = classes.isLongDouble ? ffi_type_longdouble : ffi_type_uint64;
  isResultInMemory = classes.isInMemory && !classes.isLongDouble;
  if (isResultInMemory) addWord(&ffi_type_uint64);
  if (classes.words.empty()) return;
  resultWords_ = classes.words;
  resultWords_.push_back(nullptr);
  resultType_ = {0, 0, FFI_TYPE_STRUCT, resultWords_.data()};
}

void CallShape::describeParameter(Item& parameter, const TypeTable& types) {
  const Classes classes = classify({{parameter.type, 0}}, parameter.size, types);
  if (!classes.obstacle.empty()) obstacle = classes.obstacle;
  const bool fits = std::ranges::count(classes.words, &ffi_type_uint64) <= freeIntegers &&
                    std::ranges::count(classes.words, &ffi_type_double) <= freeFloats;
  parameter.isInMemory = isAggregate(parameter.type) && (classes.isInMemory || !fits);
  if (!parameter.isInMemory) {
    parameter.wordCount = static_cast<uint32_t>(classes.words.size());
    for (ffi_type* word : classes.words) addWord(word);
    return;
  }
  hasOverAlignedParameter = hasOverAlignedParameter || parameter.alignment > 16;
  if (parameter.size > (1U << 20) || parameter.alignment > (1U << 15))
    obstacle = "an argument has more than 1 MiB, or is aligned to more than 32 KiB";
  const auto alignment = static_cast<unsigned short>(std::min(parameter.alignment, 1U << 15));
  argumentTypes_.push_back(
      &blocks_.emplace_back(ffi_type{parameter.size, alignment, FFI_TYPE_STRUCT, blockMembers_}));
}

void CallShape::addWord(ffi_type* word) {
  argumentTypes_.push_back(word);
  uint32_t& free = word == &ffi_type_double ? freeFloats : freeIntegers;
  if (free != 0) free--;
}

bool CallShape::suits(const CallShape& callee) const {
  if (this == &callee) return true;
  if (!areAlike(parameters, callee.parameters) || !areAlike(results, callee.results)) return false;
  if (results.size() == callee.results.size()) return true;
  // A result may be ignored or missing, unless the other side spells its address as a parameter.
  if (callee.hasResultAddress()) return false;
  if (isResultInMemory || callee.isResultInMemory)
    return results.empty() && parameters.size() == callee.parameters.size();
  return results.empty() || callee.results.empty();
}

}  // namespace usm::interpreter
