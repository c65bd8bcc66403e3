#include "formats/llvm/translate/abi.h"

#include <algorithm>

namespace usm::llvm {
namespace {

using Mode = Transport::Mode;

Transport single(Mode mode, Parameter parameter, uint8_t partCount = 1) {
  return {mode, 1, {{{parameter, partCount}}}};
}

[[noreturn]] void refuse(const ModuleIndex& index, const Passed& passed, std::string_view role) {
  fail(passed.location, "{} of the type {} is not supported on {}", role, passed.type->spelling(),
       index.module.targetName);
}

Transport direct(const ModuleIndex& index, const Passed& passed) {
  const bool isExtended = passed.passing == Passing::SignExtend || passed.passing == Passing::ZeroExtend;
  if (isExtended && !passed.type->isInteger()) fail(passed.location, "only an integer can be extended");
  // The psABI extends the sign of an unsigned int too, so the portable ISA has no other way to say this.
  if (index.architecture == Architecture::RiscV64 && passed.passing == Passing::ZeroExtend &&
      passed.type->bits == 32)
    return single(Mode::Words, {Type::I64});
  const bool isWhole = isExtended && passed.type->bits == 64;
  return single(Mode::Direct, {passed.type->parts[0].type, isWhole ? Passing::Plain : passed.passing});
}

// The scalars and vectors in a type that has few enough parts.
void listLeaves(const IrType* type, std::vector<const IrType*>& leaves) {
  if (!type->isAggregate()) return leaves.push_back(type);
  if (type->partCount == 0) return;
  for (uint64_t i = 0; i < type->count; i++) listLeaves(type->member(i).type, leaves);
}

// Whether it travels as a double does. On x86_64 a vector of one lane travels as that lane.
bool fillsDouble(const ModuleIndex& index, const IrType* type) {
  return type->isVector() && type->bits == 64 &&
         (index.architecture == Architecture::AArch64 ||
          (index.architecture == Architecture::X86_64 && type->count > 1));
}

bool isNativeHere(const ModuleIndex& index, const IrType* type) {
  return type != &index.types.float80 || index.architecture == Architecture::X86_64;
}

Transport inMemory(const ModuleIndex& index, const Passed& passed, const IrType* leaf, size_t count) {
  Aggregate record{.alignment = leaf->alignment};
  if (passed.stackAlignment >= 16 && passed.type->size % 16 == 0) record.alignment = 16;
  if (leaf->isFloat() && leaf->isWide()) {
    record.fields.assign(count, {leaf->bits == 80 ? Type::F80 : Type::F128});
  } else {
    record.fields.assign(count * leaf->partCount, {leaf->parts[0].type});
  }
  return single(Mode::Memory, {index.module.types.add(std::move(record), passed.location)});
}

Transport byValue(const ModuleIndex& index, const Passed& argument) {
  if (index.architecture != Architecture::X86_64) {
    fail(argument.location, "'byval' is not supported on {}", index.module.targetName);
  }
  // Its size is not rounded up to its alignment, so no byte past its end is read.
  const uint32_t alignment = argument.alignment != 0 ? argument.alignment : argument.byValue->alignment;
  if (alignment > TypeTable::alignmentLimit)
    fail(argument.location, "an alignment may be at most {} here", TypeTable::alignmentLimit);
  const bool isPlain = alignment <= 8;
  const Aggregate opaque{
      .kind = Aggregate::Kind::Opaque, .size = argument.byValue->size, .alignment = isPlain ? 1 : alignment};
  return single(Mode::Direct, {index.module.types.add(opaque, argument.location)});
}

// LLVM gives each member of a result the next register of its bank. A C struct of whole words does too.
Transport inWords(const ModuleIndex& index, const Passed& result, std::span<const IrType* const> leaves) {
  const bool isArm = index.architecture == Architecture::AArch64;
  const bool widensFloats = index.architecture == Architecture::X86_64;
  Transport transport{Mode::Words};
  auto add = [&](Type type, uint8_t partCount) {
    const Type first = transport.wordCount == 0 ? type : transport.storage[0].parameter.type;
    const size_t limit = isArm && isFloat(type) ? Transport::mostWords : 2;
    if (transport.wordCount >= limit || (isArm && type != first)) refuse(index, result, "a result");
    transport.storage[transport.wordCount++] = {{type}, partCount};
  };
  for (const IrType* leaf : leaves) {
    if (fillsDouble(index, leaf)) {
      add(Type::F64, static_cast<uint8_t>(leaf->count));
    } else if (leaf->isVector() || (leaf->isFloat() && leaf->isWide())) {
      refuse(index, result, "a result");
    } else if (leaf->isFloat()) {
      add(widensFloats ? Type::F64 : leaf->parts[0].type, 1);
    } else {
      for (uint64_t i = 0; i < leaf->partCount; i++) add(Type::I64, 1);
    }
  }
  return transport;
}

}  // namespace

Transport argumentTransport(const ModuleIndex& index, const Passed& argument, size_t position) {
  const IrType* type = argument.type;
  const bool isResultAddress = argument.passing == Passing::ResultAddress;
  if ((argument.byValue != nullptr || isResultAddress) && !type->isPointer()) {
    fail(argument.location, "only a pointer can be 'byval' or 'sret'");
  }
  if (isResultAddress && position != 0)
    fail(argument.location, "'sret' is supported only on the first argument");
  if (argument.byValue != nullptr) return byValue(index, argument);
  if (type->isScalar() && !type->isWide()) return direct(index, argument);
  if (type->isLong() && !argument.isPrivate) refuse(index, argument, "an argument");
  if (type->isScalar() && isNativeHere(index, type)) return inMemory(index, argument, type, 1);
  if (fillsDouble(index, type)) return single(Mode::Words, {Type::F64}, static_cast<uint8_t>(type->count));
  if (type->kind == IrType::Kind::Array && type->count != 0 && index.architecture != Architecture::X86_64) {
    const IrType* element = type->element;
    const bool isHomogeneous = element->isFloat() && isNativeHere(index, element) &&
                               index.architecture == Architecture::AArch64 &&
                               type->count <= Transport::mostWords;
    const bool isWords =
        element->isScalar() && !element->isFloat() && element->bits == 64 && type->count <= 2;
    if (isHomogeneous || isWords) return inMemory(index, argument, element, type->count);
  }
  refuse(index, argument, "an argument");
}

Transport resultTransport(const ModuleIndex& index, const Passed& result) {
  const IrType* type = result.type;
  if (result.byValue != nullptr || result.passing == Passing::ResultAddress) {
    fail(result.location, "a result cannot be 'byval' or 'sret'");
  }
  if (type->isVoid()) return {};
  if (type->isScalar() && !type->isWide()) return direct(index, result);
  if (type->partCount > 2 * Transport::mostWords) refuse(index, result, "a result");
  std::vector<const IrType*> leaves;
  listLeaves(type, leaves);
  const IrType* first = leaves.empty() ? type : leaves[0];
  const size_t mostElsewhere = first == &index.types.float80 ? 2 : 1;  // two make a complex number
  const size_t mostLongFloats =
      index.architecture == Architecture::AArch64 ? Transport::mostWords : mostElsewhere;
  const bool isUniform = static_cast<size_t>(std::ranges::count(leaves, first)) == leaves.size();
  if (first->isFloat() && first->isWide() && isNativeHere(index, first) && isUniform &&
      leaves.size() <= mostLongFloats) {
    return inMemory(index, result, first, leaves.size());
  }
  return inWords(index, result, leaves);
}

}  // namespace usm::llvm
