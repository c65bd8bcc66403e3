// The text includes no header, since reading one would take gcc longer than all the rest.
#include "tools/emulation/c_driver.h"

#include <fmt/format.h>

#include "driver/foreign_call.h"

namespace usm::c_driver {
namespace {

std::string_view typeOf(Type type) {
  if (isFloat(type)) return type == Type::F32 ? "float" : "double";
  switch (bytesOf(type)) {
    case 1: return "signed char";
    case 2: return "short";
    case 4: return "int";
    default: return "long";
  }
}

std::string_view parameterTypeOf(Type type) { return isIntegerBelow(type, 32) ? "int" : typeOf(type); }

std::string literalFor(const Parameter& parameter, uint64_t value) {
  if (!isFloat(parameter.type))
    return fmt::format("{:#x}UL", static_cast<uint64_t>(widenArgument(parameter, value)));
  return fmt::format("(union {{ unsigned long bits; {} value; }}){{{:#x}UL}}.value", typeOf(parameter.type),
                     value);
}

std::string callText(size_t index, std::string_view resultType, const Signature& signature,
                     std::span<const std::string> arguments) {
  std::vector<std::string_view> types;
  for (const Parameter& parameter : signature.parameters) types.push_back(parameterTypeOf(parameter.type));
  if (types.empty()) types.emplace_back("void");
  return fmt::format("(({} (*)({})){}[{}])({})", resultType, fmt::join(types, ", "), tableName, index,
                     fmt::join(arguments, ", "));
}

// A block that makes the call and appends its results to the words at `next`.
std::string blockFor(size_t index, const Call& call) {
  const Signature& signature = call.signature;
  std::vector<std::string> arguments;
  for (size_t i = 0; i < call.arguments.size(); i++)
    arguments.push_back(literalFor(signature.parameters[i], call.arguments[i]));
  if (signature.results.empty()) return fmt::format("  {};\n", callText(index, "void", signature, arguments));

  std::string fields;
  std::string copies;
  for (size_t i = 0; i < signature.results.size(); i++) {
    const Parameter& result = signature.results[i];
    const bool isPointer = result.passing == Passing::Pointer && signature.results.size() > 1;
    fields += fmt::format(" {} r{};", isPointer ? "void *" : typeOf(result.type), i);
    copies += fmt::format("    __builtin_memcpy(next++, &results.r{0}, sizeof results.r{0});\n", i);
  }
  // Several results travel as a C struct of them.
  const bool isSingle = signature.results.size() == 1;
  return fmt::format(
      "  {{\n    struct Results {{{} }} results;\n    results{} = {};\n{}  }}\n", fields,
      isSingle ? ".r0" : "",
      callText(index, isSingle ? typeOf(signature.results[0].type) : "struct Results", signature, arguments),
      copies);
}

}  // namespace

std::string forMain(const Signature& signature) {
  const std::array<std::string, 3> arguments{"argc", "(long)argv", "(long)envp"};
  const Type result = signature.results.empty() ? Type::I32 : signature.results[0].type;
  return fmt::format(
      "extern void *const {}[];\n"
      "int main(int argc, char **argv, char **envp) {{ return {} & {:#x}UL; }}\n",
      tableName,
      callText(0, typeOf(result), signature, std::span(arguments).first(signature.parameters.size())),
      zeroExtend(-1, bitsOf(result)));
}

std::string forCalls(std::span<const Call> calls, int socket) {
  size_t wordCount = 1;
  std::string blocks;
  for (size_t i = 0; i < calls.size(); i++) {
    wordCount += calls[i].signature.results.size();
    blocks += blockFor(i, calls[i]);
  }
  return fmt::format(R"(extern void *const {0}[];
int fflush(void *);
long write(int, const void *, unsigned long), read(int, void *, unsigned long);
static unsigned long words[{1}], *next = words;
int main(void) {{
{2}  fflush(0);
  if (write({3}, words, sizeof words) != sizeof words) return 1;
  read({3}, words, 1);
  return 0;
}}
)",
                     tableName, wordCount, blocks, socket);
}

}  // namespace usm::c_driver
