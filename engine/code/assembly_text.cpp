#include "engine/code/assembly_text.h"

#include <algorithm>
#include <array>
#include <climits>

#include "engine/code/assembly_template.h"

namespace usm {
namespace {

constexpr bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

// C++'s names are long, and are written often.
bool needsNoQuotes(std::string_view name) {
  static constexpr auto isPlain = [] {
    std::array<bool, UCHAR_MAX + 1> table{};
    for (char c = 0; c < '\x7F'; c++)
      table[static_cast<size_t>(c)] = isLetter(c) || (c >= '0' && c <= '9') || c == '.';
    return table;
  }();
  const bool startsWell = (!name.empty() && isLetter(name[0])) || name.starts_with(".L");
  return startsWell && std::ranges::all_of(name, [](unsigned char c) { return isPlain[c]; });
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

void AssemblyText::symbol(SymbolId id, int64_t offset) {
  symbol(id);
  if (offset != 0) format("{:+}", offset);
}

void AssemblyText::string(std::string_view bytes) {
  *this << '"';
  const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  const auto plainCount = static_cast<size_t>(std::ranges::find_if_not(bytes, isPlain) - bytes.begin());
  *this << bytes.substr(0, plainCount);
  for (const char c : bytes.substr(plainCount)) {
    if (c == '"' || c == '\\') {
      *this << '\\' << c;
    } else if (c >= ' ' && c <= '~') {
      *this << c;
    } else {
      // Always three digits, so that a digit which follows stays apart.
      const auto byte = static_cast<uint8_t>(c);
      *this << '\\';
      for (const int shift : {6, 3, 0}) *this << static_cast<char>('0' + ((byte >> shift) & 7));
    }
  }
  *this << '"';
}

void AssemblyText::bytes(std::string_view bytes) {
  constexpr size_t bytesPerLine = 64;
  for (size_t start = 0; start < bytes.size(); start += bytesPerLine) {
    (*this << "\t.ascii ").string(bytes.substr(start, bytesPerLine));
    *this << '\n';
  }
}

void AssemblyText::inlineAssembly(const Function& function, InstructionId id) {
  markOrigin(function[id].location);
  // No two statements of the module get one number, whichever threads print them.
  printInlineAssembly(function, id, ++assemblyCount_ * module_.symbols.size() + function.symbolId().index,
                      *this);
  markOrigin({});
}

void AssemblyText::markOrigin(Location origin) {
  if (module_.marksOrigins) format("{}{}\n", originMark, origin.offset);
}

uint32_t AssemblyText::markPoint() {
  format("{}p{}:\n", labelPrefix_, pointCount_);
  return pointCount_++;
}

uint32_t AssemblyText::markSecondByte() {
  format("\t.set {}p{}, .+1\n", labelPrefix_, pointCount_);
  return pointCount_++;
}

void AssemblyText::note(FrameNote note) {
  switch (note.kind) {
    case FrameNote::Kind::Base: return format("\t.cfi_def_cfa {}, {}\n", note.reg, note.value);
    case FrameNote::Kind::Depth: return format("\t.cfi_def_cfa_offset {}\n", note.value);
    case FrameNote::Kind::Saved: return format("\t.cfi_offset {}, {}\n", note.reg, note.value);
    case FrameNote::Kind::Restored: return format("\t.cfi_restore {}\n", note.reg);
    case FrameNote::Kind::Unknown: return format("\t.cfi_undefined {}\n", note.reg);
    case FrameNote::Kind::Signing:
      return format("{}\t.cfi_negate_ra_state\n", note.value != 0 ? "\t.cfi_b_key_frame\n" : "");
  }
}

// The assembler keeps `is_stmt` from one row to the next, and from one function to the next.
void AssemblyText::note(LineRow row) {
  format("\t.loc {} {} {}{} is_stmt {:d}\n", row.place.file, row.place.line, row.place.column,
         row.endsPrologue ? " prologue_end" : "", row.isStatement);
}

}  // namespace usm
