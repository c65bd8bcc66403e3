#include <fmt/format.h>

#include "tests/isa/conventions/programs.h"

namespace usm::test::conventions {
namespace {

using Kind = Scalar::Kind;

std::string typeOf(const Value& value) {
  return value.aggregate ? fmt::format("T{}", *value.aggregate) : value.scalar.cType();
}

// Only the members' bytes are compared, since padding need not travel.
std::string definitionOf(size_t index, const Aggregate& aggregate) {
  if (const Scalar& vector = aggregate.members[0].scalar; aggregate.isBareVector) {
    return fmt::format("typedef {1} T{0};\nAGGREGATE({0}, expectBytes(position, got, wanted, {2});)\n", index,
                       vector.cType(), vector.vectorBytes());
  }
  std::string members;
  std::string comparisons;
  std::string offsets;
  for (size_t i = 0; i < aggregate.members.size(); i++) {
    const Member& member = aggregate.members[i];
    const std::string type = member.aggregate ? fmt::format("T{}", *member.aggregate) : member.scalar.cType();
    members += fmt::format(
        " {} m{}{}{};", type, i, member.length != 0 ? fmt::format("[{}]", member.length) : "",
        i == 0 && aggregate.alignment != 0 ? fmt::format(" ALIGNED({})", aggregate.alignment) : "");
    offsets += fmt::format(" offsetof(T{}, m{}),", index, i);
    comparisons += member.aggregate ? fmt::format(" NESTED(m{}, {})", i, *member.aggregate)
                   : member.scalar.lanes != 0 && member.length == 0
                       ? fmt::format(" LANES(m{}, {})", i, member.scalar.vectorBytes())
                       : fmt::format(" SCALARS(m{})", i);
  }
  return fmt::format(
      "typedef {0} {{{1} }} T{2};\nAGGREGATE({2},{3})\nconst size_t offsets{2}[] = {{{4} }};\n",
      aggregate.isUnion ? "union" : "struct", members, index, comparisons, offsets);
}

std::string make(const Value& value, const std::string& name) {
  const std::string type = typeOf(value);
  if (value.aggregate)
    return fmt::format("  {0} {1}; fill{2}(&{1}, {3:#x}U);\n", type, name, *value.aggregate, value.bits);
  if (value.scalar.kind == Kind::Float)
    return fmt::format("  {0} {1} = {0}Of({2:#x}U);\n", type, name, value.bits);
  const bool hasStrayBits = value.scalar.kind == Kind::Plain && value.scalar.bits != 1;
  return fmt::format("  {} {} = {:#x}U;\n", type, name, hasStrayBits ? value.bits : widened(value));
}

// Where the ABI has the sender widen an integer, gcc passes it on to `expect` as it came.
std::string check(int position, const Value& value, std::string name) {
  if (value.aggregate) {
    return fmt::format("  check{0}({1}, &{2}, {3:#x}U); scribble(&{2}, sizeof {2});\n", *value.aggregate,
                       position, name, value.bits);
  }
  const Scalar& scalar = value.scalar;
  uint64_t expected = widened(value);
  if (scalar.kind == Kind::Float) {
    name = fmt::format("{}Bits({})", scalar.cType(), name);
  } else if (scalar.kind == Kind::Plain && scalar.bits == 32) {
    expected = static_cast<uint64_t>(int64_t{static_cast<int32_t>(expected)});
  } else if (scalar.kind == Kind::Plain && scalar.bits != 1) {
    name = fmt::format("{} & {:#x}U", name, UINT64_MAX >> (64 - scalar.bits));
  }
  return fmt::format("  expect({}, {}, {:#x}U);\n", position, name, expected);
}

std::string prototypeOf(const Signature& signature, const std::string& name) {
  std::vector<std::string> parameters;
  for (const Value& value : signature.fixed)
    parameters.push_back(fmt::format("{} p{}", typeOf(value), parameters.size()));
  if (signature.isVariadic) parameters.emplace_back("...");
  if (parameters.empty()) parameters.emplace_back("void");
  return fmt::format("{} {}({})", signature.result ? typeOf(*signature.result) : "void", name,
                     fmt::join(parameters, ", "));
}

std::string calleeOf(size_t index, const Signature& signature) {
  std::string text = prototypeOf(signature, fmt::format("theirs{}", index)) + " {\n";
  if (signature.isVariadic)
    text += fmt::format("  va_list list; va_start(list, p{});\n", signature.fixed.size() - 1);
  int position = 0;
  for (const std::vector<Value>* values : {&signature.fixed, &signature.variadic}) {
    for (const Value& value : *values) {
      const std::string name = fmt::format("p{}", position);
      if (values == &signature.variadic)
        text += fmt::format("  {0} {1} = va_arg(list, {0});\n", typeOf(value), name);
      text += check(position++, value, name);
    }
  }
  if (signature.isVariadic) text += "  va_end(list);\n";
  if (signature.result) text += make(*signature.result, "result") + "  return result;\n";
  return text + "}\n";
}

std::string trialOf(const Batch& batch, size_t index) {
  const Signature& signature = batch.signatures[index];
  std::string text = fmt::format(
      "void ours{0}(void), caller{0}(void);\n{1} __asm__(\"outerGuard\");\nstatic void trial{0}(void) {{\n",
      index, prototypeOf(signature, fmt::format("guarded{}", index)));
  std::vector<std::string> names;
  for (const std::vector<Value>& values : {signature.fixed, variadicForOurCallee(batch, signature)}) {
    for (const Value& value : values)
      text += make(value, names.emplace_back(fmt::format("a{}", names.size())));
  }
  text +=
      fmt::format("  beginCallOfOurs({0}, ours{0});\n  {1}guarded{0}({2});\n", index,
                  signature.result ? typeOf(*signature.result) + " result = " : "", fmt::join(names, ", "));
  if (signature.result) text += check(-1, *signature.result, "result");
  return text + fmt::format("  endCallOfOurs();\n  runCallOfTheirs(caller{});\n}}\n", index);
}

}  // namespace

std::string cTextOf(const Batch& batch) {
  std::string text = "#include \"runtime.h\"\n";
  std::string trials;
  for (size_t i = 0; i < batch.aggregates.size(); i++) text += definitionOf(i, batch.aggregates[i]);
  for (size_t i = 0; i < batch.signatures.size(); i++) {
    text += calleeOf(i, batch.signatures[i]) + trialOf(batch, i);
    trials += fmt::format("trial{}, ", i);
  }
  return text + fmt::format("void (*const trials[])(void) = {{{}0}};\n", trials);
}

}  // namespace usm::test::conventions
