#include "engine/object/assembly_writer.h"

#include <elf.h>

#include <algorithm>

namespace usm {
namespace {

constexpr size_t bytesPerLine = 64;

// A start that no symbol's name has.
std::string chooseLabelPrefix(const Module& module) {
  std::vector<std::string_view> rivals;
  for (const Symbol& symbol : module.symbols) {
    if (symbol.name.starts_with(".L") && symbol.name.find("BB") != symbol.name.npos) {
      rivals.push_back(symbol.name);
    }
  }
  std::sort(rivals.begin(), rivals.end());
  std::string prefix = ".LBB";
  for (size_t attempt = 0;; attempt++) {
    const auto rival = std::lower_bound(rivals.begin(), rivals.end(), prefix);
    if (rival == rivals.end() || !rival->starts_with(prefix)) return prefix;
    prefix = fmt::format(".L{}BB", attempt);
  }
}

// The assembler has a symbol of its own for each section, and for the global offset table.
void refuseAssemblersName(const Module& module, std::string_view name) {
  if (const SymbolId id = module.find(name)) {
    fail(module.symbols[id].location, "the GNU assembler has its own meaning for the name '{}'", name);
  }
}

void writeString(AssemblyText& text, std::string_view bytes) {
  text << '"';
  for (const char c : bytes) {
    if (c == '"' || c == '\\') {
      text << '\\' << c;
    } else if (c >= ' ' && c <= '~') {
      text << c;
    } else {
      // Always three digits, so that a digit which follows stays apart.
      const auto byte = static_cast<uint8_t>(c);
      text << '\\';
      for (const int shift : {6, 3, 0}) text << static_cast<char>('0' + ((byte >> shift) & 7));
    }
  }
  text << '"';
}

std::string_view typeNameOf(const Section& section) {
  switch (section.type) {
    case SHT_NOBITS: return "nobits";
    case SHT_NOTE: return "note";
    case SHT_PREINIT_ARRAY: return "preinit_array";
    case SHT_INIT_ARRAY: return "init_array";
    case SHT_FINI_ARRAY: return "fini_array";
    default: return "progbits";
  }
}

void enterSection(AssemblyText& text, const Section& section) {
  if (section.name == ".text" || section.name == ".data") {
    text << '\t' << section.name << '\n';
    return;
  }
  auto letter = [&](uint64_t flag, std::string_view name) { return (section.flags & flag) != 0 ? name : ""; };
  text << "\t.section ";
  writeString(text, section.name);
  text.format(",\"a{}{}{}\",%{}\n", letter(SHF_WRITE, "w"), letter(SHF_EXECINSTR, "x"), letter(SHF_TLS, "T"),
              typeNameOf(section));
}

void writeDirective(AssemblyText& text, std::string_view directive, SymbolId id) {
  text << '\t' << directive << ' ';
  text.symbol(id);
}

void writeLinkage(AssemblyText& text, SymbolId id, const Symbol& symbol) {
  const auto write = [&](std::string_view directive) {
    writeDirective(text, directive, id);
    text << '\n';
  };
  if (symbol.linkage == Linkage::Weak) write(".weak");
  if (symbol.linkage == Linkage::Exported && symbol.isDefined) write(".globl");
  if (symbol.visibility == Visibility::Hidden) write(".hidden");
  if (symbol.visibility == Visibility::Protected) write(".protected");
}

void writePiece(AssemblyText& text, const Data& data, const Data::Piece& piece) {
  switch (piece.kind) {
    case Data::Piece::Kind::Zeros: text.format("\t.zero {}\n", piece.size); break;
    case Data::Piece::Kind::Address:
      writeDirective(text, piece.size == 8 ? ".8byte" : ".4byte", piece.symbol);
      if (piece.offset != 0) text.format("{:+}", piece.offset);
      text << '\n';
      break;
    case Data::Piece::Kind::Bytes: {
      const auto bytes = std::string_view(data.bytes).substr(static_cast<size_t>(piece.offset), piece.size);
      for (size_t start = 0; start < bytes.size(); start += bytesPerLine) {
        text << "\t.ascii ";
        writeString(text, bytes.substr(start, bytesPerLine));
        text << '\n';
      }
    }
  }
}

}  // namespace

AssemblyWriter::AssemblyWriter(const Module& module, const Target& target)
    : module_(module), target_(target), plan_(module), labelPrefix_(chooseLabelPrefix(module)) {
  for (const std::string_view name : {".text", ".data", ".bss", ".note.GNU-stack", "_GLOBAL_OFFSET_TABLE_"}) {
    refuseAssemblersName(module, name);
  }
  for (const Section& section : plan_.sections) refuseAssemblersName(module, section.name);
}

void AssemblyWriter::writeHead(std::string& output) const {
  output += target_.objectFormat().assemblyPreamble;
}

void AssemblyWriter::openDefinition(AssemblyText& text, SymbolId id, std::string_view type) const {
  writeLinkage(text, id, module_.symbols[id]);
  writeDirective(text, ".type", id);
  text << ", %" << type << '\n';
  text.symbol(id);
  text << ":\n";
}

void AssemblyWriter::writeFunction(size_t index, const Function& function, Workspace& workspace,
                                   std::string& output) const {
  const ObjectFormat& format = target_.objectFormat();
  const SymbolId id = function.symbolId();
  AssemblyText text(module_, fmt::format("{}{}_", labelPrefix_, index), output);
  if (index != 0) text << '\n';
  enterSection(text, plan_.sections[plan_.sectionOf[id]]);
  text.format("\t.balign {}, {:#x}\n", std::max(format.functionAlignment, function.symbol().alignment),
              format.codePadding);
  openDefinition(text, id, "function");
  target_.printAssembly(function, text, workspace);
  writeDirective(text, ".size", id);
  text << ", .-";
  text.symbol(id);
  text << '\n';
}

void AssemblyWriter::writeVariable(AssemblyText& text, const Data& data) const {
  // The zero matters in an executable section, which the assembler would pad with instructions.
  if (data.alignment > 1) text.format("\t.balign {}, 0\n", data.alignment);
  openDefinition(text, data.symbol, "object");
  if (data.size != 0 && data.isAllZeros()) {
    text.format("\t.zero {}\n", data.size);
  } else {
    for (const Data::Piece& piece : data.pieces) writePiece(text, data, piece);
  }
  writeDirective(text, ".size", data.symbol);
  text.format(", {}\n", data.size);
}

// The assembler gives an alias the type and size of its target.
void AssemblyWriter::writeAliases(AssemblyText& text) const {
  if (module_.aliases.empty()) return;
  IdVector<SymbolId, uint64_t> sizes;
  sizes.assign(module_.symbols.size());
  for (const Data& data : module_.data) sizes[data.symbol] = data.size;
  for (const Alias& alias : module_.aliases) {
    writeLinkage(text, alias.symbol, module_.symbols[alias.symbol]);
    writeDirective(text, ".set", alias.symbol);
    (text << ", ").symbol(alias.target);
    if (alias.offset != 0) {
      text.format("{:+}\n", alias.offset);
      writeDirective(text, ".size", alias.symbol);
      text.format(", {}", sizeOfAlias(alias, sizes[alias.target]));
    }
    text << '\n';
  }
}

void AssemblyWriter::writeTail(std::string& output) const {
  AssemblyText text(module_, labelPrefix_, output);
  SectionId current;
  for (const Data& data : module_.data) {
    text << '\n';
    if (const SectionId section = plan_.sectionOf[data.symbol]) {
      if (std::exchange(current, section) != section) enterSection(text, plan_.sections[section]);
      writeVariable(text, data);
    } else {
      writeLinkage(text, data.symbol, module_.symbols[data.symbol]);
      writeDirective(text, module_.symbols[data.symbol].isThreadLocal ? ".tls_common" : ".comm", data.symbol);
      text.format(", {}, {}\n", data.size, data.alignment);
    }
  }
  writeAliases(text);
  for (SymbolId id(0); id.index < module_.symbols.size(); id.index++) {
    if (!module_.symbols[id].isDefined) writeLinkage(text, id, module_.symbols[id]);
  }
  text << "\n\t.section .note.GNU-stack,\"\",%progbits\n";
}

}  // namespace usm
