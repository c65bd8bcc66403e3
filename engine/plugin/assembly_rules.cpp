#include "engine/plugin/assembly_rules.h"

#include <charconv>

#include "engine/plugin/target.h"

namespace usm {

const AssemblyRules& requireAssemblyRules(const Isa& hardware, Location location) {
  if (hardware.target->assemblyRules == nullptr)
    fail(location, "inline assembly is not supported on {}", hardware.name);
  return hardware.target->assemblyRules();
}

std::optional<ConstraintCode> meaningOfConstraintCode(const Target& target, std::string_view code) {
  const AssemblyRules& rules = target.assemblyRules();
  const RegisterMask general = target.registerFile().allocatable[0];
  const auto anyNumber = +[](int64_t, unsigned) { return true; };
  if (code.starts_with('{') && code.ends_with('}')) {
    const RegisterMask named = maskOf(rules.registerNamed(code.substr(1, code.size() - 2)));
    return named != 0 ? std::optional(ConstraintCode{named}) : std::nullopt;
  }
  switch (code.size() == 1 ? code[0] : '\0') {
    case 'i': return ConstraintCode{.allowsSymbol = true, .allowsNumber = anyNumber};
    case 'n': return ConstraintCode{.allowsNumber = anyNumber};
    case 's': return ConstraintCode{.allowsSymbol = true};
    case 'm':
    case 'o':
    case 'V':
    case '<':
    case '>': return ConstraintCode{.allowsMemory = true};
    case 'p': return ConstraintCode{.isAddress = true};
    case 'r': return ConstraintCode{general};
    case 'g':
    case 'X': return ConstraintCode{general, true, false, true, anyNumber};
    default: return rules.meaningOf(code);
  }
}

std::optional<unsigned> numberInRegisterName(std::string_view name, std::string_view prefix, unsigned count) {
  if (!name.starts_with(prefix)) return std::nullopt;
  unsigned number = 0;
  const char* const end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(name.data() + prefix.size(), end, number);
  return stop == end && error == std::errc() && number < count ? std::optional(number) : std::nullopt;
}

std::string withoutSlashComments(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    size_t length = 1;
    if (text.starts_with("//")) {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
      continue;
    }
    if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text.starts_with('"')) {
      while (length < text.size() && text[length] != '"' && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
      length++;
    }
    kept += text.substr(0, length);
    text.remove_prefix(std::min(length, text.size()));
  }
  return kept;
}

}  // namespace usm
