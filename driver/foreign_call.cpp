#include "driver/foreign_call.h"

#include <ffi.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>

#include "driver/errors.h"

namespace usm {
namespace {

template <class Number, class... Format>
std::optional<Number> parseWhole(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<uint64_t> parseInteger(std::string_view text, unsigned bits) {
  const bool isNegative = text.starts_with('-');
  if (isNegative || text.starts_with('+')) text.remove_prefix(1);
  const bool isHexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const auto magnitude =
      isHexadecimal ? parseWhole<uint64_t>(text.substr(2), 16) : parseWhole<uint64_t>(text, 10);
  if (!magnitude || *magnitude > (isNegative ? uint64_t{1} << (bits - 1) : zeroExtend(-1, bits))) return {};
  return isNegative ? 0 - *magnitude : *magnitude;
}

template <class Float, class Bits>
std::optional<uint64_t> parseFloat(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const std::optional<Float> number = parseWhole<Float>(text);
  return number ? std::optional<uint64_t>(std::bit_cast<Bits>(*number)) : std::nullopt;
}

std::optional<uint64_t> parseValue(std::string_view text, Type type) {
  if (type == Type::F32) return parseFloat<float, uint32_t>(text);
  if (type == Type::F64) return parseFloat<double, uint64_t>(text);
  return parseInteger(text, bitsOf(type));
}

ffi_type* foreignTypeOf(Type type) {
  if (isFloat(type)) return type == Type::F32 ? &ffi_type_float : &ffi_type_double;
  switch (bytesOf(type)) {
    case 1: return &ffi_type_sint8;
    case 2: return &ffi_type_sint16;
    case 4: return &ffi_type_sint32;
    default: return &ffi_type_sint64;
  }
}

ffi_type* prepareArgument(const Parameter& parameter, uint64_t& value) {
  if (isFloat(parameter.type)) return foreignTypeOf(parameter.type);
  value = static_cast<uint64_t>(widenArgument(parameter, value));
  return bitsOf(parameter.type) <= 32 ? &ffi_type_sint32 : &ffi_type_sint64;
}

}  // namespace

int64_t widenArgument(const Parameter& parameter, uint64_t value) {
  const unsigned bits = bitsOf(parameter.type);
  const auto narrow = static_cast<int64_t>(value);
  return parameter.passing == Passing::ZeroExtend ? static_cast<int64_t>(zeroExtend(narrow, bits))
                                                  : signExtend(narrow, bits);
}

ForeignCall ForeignCall::ofMain(const Signature& signature, Location location) {
  auto areIntegers = [](const std::vector<Parameter>& list, size_t mostCount) {
    return list.size() <= mostCount &&
           std::ranges::all_of(list, [](const Parameter& it) { return isInteger(it.type); });
  };
  if (!areIntegers(signature.parameters, 3) || !areIntegers(signature.results, 1)) {
    fail(location, "'main' may take only argc, argv and envp, and return only one integer");
  }
  return {"main", signature, location};
}

ForeignCall::ForeignCall(std::string_view name, const Signature& signature, Location location)
    : name_(name), signature_(signature) {
  for (const auto* list : {&signature.parameters, &signature.results}) {
    for (const Parameter& parameter : *list) {
      if (parameter.passing == Passing::Environment) {
        fail(location, "'{}' cannot be called from outside: it takes an environment", name);
      }
      if (!isFloat(parameter.type) && !isIntegerUpTo(parameter.type, 64)) {
        fail(location, "'{}' cannot be called from outside: only floats and integers up to 64 bits can pass",
             name);
      }
    }
  }
}

std::vector<uint64_t> ForeignCall::parseArguments(const std::vector<std::string>& texts) const {
  const size_t count = signature_.parameters.size();
  if (texts.size() != count) {
    refuseCall("'{}' takes {} argument{}, but is given {}", name_, count, count == 1 ? "" : "s",
               texts.size());
  }
  std::vector<uint64_t> values;
  for (size_t i = 0; i < count; i++) {
    const Type type = signature_.parameters[i].type;
    const std::optional<uint64_t> value = parseValue(texts[i], type);
    if (!value) {
      refuseCall("argument {} of '{}' is '{}', which is not {} of {} bits", i + 1, name_, texts[i],
                 isFloat(type) ? "a float" : "an integer", bitsOf(type));
    }
    values.push_back(*value);
  }
  return values;
}

std::vector<uint64_t> ForeignCall::invoke(void* function, std::vector<uint64_t> arguments) const {
  std::vector<ffi_type*> argumentTypes;
  std::vector<void*> argumentPlaces;
  for (size_t i = 0; i < signature_.parameters.size(); i++) {
    argumentTypes.push_back(prepareArgument(signature_.parameters[i], arguments[i]));
    argumentPlaces.push_back(&arguments[i]);
  }

  // Several results travel as a C struct of them.
  const size_t resultCount = signature_.results.size();
  std::vector<ffi_type*> fields;
  for (const Parameter& result : signature_.results) fields.push_back(foreignTypeOf(result.type));
  fields.push_back(nullptr);
  ffi_type record{0, 0, FFI_TYPE_STRUCT, fields.data()};
  ffi_type* const resultType = resultCount == 0 ? &ffi_type_void : resultCount == 1 ? fields[0] : &record;
  std::vector<size_t> offsets(resultCount);

  ffi_cif interface{};
  const auto count = static_cast<unsigned>(argumentTypes.size());
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, count, resultType, argumentTypes.data()) != FFI_OK ||
      (resultCount > 1 && ffi_get_struct_offsets(FFI_DEFAULT_ABI, &record, offsets.data()) != FFI_OK)) {
    fail({}, "libffi cannot call '{}'", name_);
  }
  std::vector<char> returned((resultCount + 1) * sizeof(uint64_t));
  ffi_call(&interface, FFI_FN(function), returned.data(), argumentPlaces.data());

  std::vector<uint64_t> results;
  for (size_t i = 0; i < resultCount; i++) {
    int64_t word = 0;
    std::memcpy(&word, &returned[offsets[i]], sizeof word);
    results.push_back(zeroExtend(word, bitsOf(signature_.results[i].type)));
  }
  return results;
}

std::vector<std::string> ForeignCall::formatResults(const std::vector<uint64_t>& results) const {
  std::vector<std::string> texts;
  for (size_t i = 0; i < results.size(); i++) {
    const Type type = signature_.results[i].type;
    if (type == Type::F32) {
      texts.push_back(fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(results[i]))));
    } else if (type == Type::F64) {
      texts.push_back(fmt::format("{}", std::bit_cast<double>(results[i])));
    } else {
      texts.push_back(std::to_string(signExtend(static_cast<int64_t>(results[i]), bitsOf(type))));
    }
  }
  return texts;
}

}  // namespace usm
