#include "engine/object/assembly_text.h"

#include <algorithm>

namespace usm {
namespace {

bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

bool needsNoQuotes(std::string_view name) {
  const bool startsWell = (!name.empty() && isLetter(name[0])) || name.starts_with(".L");
  return startsWell && std::all_of(name.begin(), name.end(),
                                   [](char c) { return isLetter(c) || (c >= '0' && c <= '9') || c == '.'; });
}

// Even between quotes, GNU as 2.40 misreads these in an operand. On x86_64 it takes "%rax" for a register.
bool survivesInQuotes(std::string_view name) {
  return !name.empty() && name[0] != '%' && std::none_of(name.begin(), name.end(), [](unsigned char c) {
    return c < ' ' || c == 0x7F || c == '"' || c == '\\' || c == ',' || c == ';' || c == '@';
  });
}

}  // namespace

void AssemblyText::symbol(SymbolId id) {
  const Symbol& named = module_.symbols[id];
  if (needsNoQuotes(named.name)) {
    *this << named.name;
  } else if (survivesInQuotes(named.name)) {
    *this << '"' << named.name << '"';
  } else {
    fail(named.location, "the GNU assembler cannot take the name '{}'; an object file can", named.name);
  }
}

}  // namespace usm
