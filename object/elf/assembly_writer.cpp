#include "object/elf/assembly_writer.h"

#include <algorithm>
#include <cstring>

#include "engine/ir/reachability.h"
#include "object/dwarf/dwarf_bytes.h"
#include "object/dwarf/language_data.h"
#include "object/elf/dwarf_text.h"
#include "object/elf/sections.h"

namespace usm {
namespace {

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

void enterSection(AssemblyText& text, const Module& module, const Section& section) {
  if ((section.name == ".text" || section.name == ".data") && !section.isRetained && !section.comdat) {
    text << '\t' << section.name << '\n';
    return;
  }
  text << "\t.section ";
  text.string(section.name);
  text.format(",\"{}\",%{}", elf::flagsOf(section).letters, elf::typeOf(section).name);
  if (section.mergeSize != 0) text.format(",{}", section.mergeSize);
  if (section.comdat) {
    const Comdat& comdat = module.comdats[section.comdat];
    (text << ',').string(comdat.name);
    if (comdat.isDeduplicated) text << ",comdat";
  }
  text << '\n';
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

bool mustBeInSameLink(const Symbol& symbol) {
  return !symbol.isDefined && symbol.linkage != Linkage::Weak && symbol.visibility != Visibility::Default;
}

// In the widest units that fit, since it is usually a number.
void writeConstant(AssemblyText& text, std::string_view bytes) {
  for (const auto& [size, directive] : {std::pair(8U, ".quad"), {4U, ".long"}, {1U, ".byte"}}) {
    for (; bytes.size() >= size; bytes.remove_prefix(size)) {
      uint64_t unit = 0;
      std::memcpy(&unit, bytes.data(), size);
      text.format("\t{} {:#x}\n", directive, unit);
    }
  }
}

void writePiece(AssemblyText& text, const Data& data, const Data::Piece& piece) {
  switch (piece.kind) {
    case Data::Piece::Kind::Zeros: text.format("\t.zero {}\n", piece.size); break;
    case Data::Piece::Kind::Address:
      (text << (piece.size == 8 ? "\t.8byte " : "\t.4byte ")).symbol(piece.symbol, piece.offset);
      text << (piece.size == 8 ? "\n" : " - .\n");
      break;
    case Data::Piece::Kind::Bytes:
      text.bytes(std::string_view(data.bytes).substr(static_cast<size_t>(piece.offset), piece.size));
  }
}

}  // namespace

AssemblyWriter::AssemblyWriter(const Module& module, const Target& target)
    : module_(module),
      target_(target),
      plan_(module, elf::sectionNaming),
      labelPrefix_(chooseLabelPrefix(module)) {
  for (const std::string_view name : {".text", ".data", ".bss", ".note.GNU-stack", "_GLOBAL_OFFSET_TABLE_"}) {
    refuseAssemblersName(module, name);
  }
  for (const std::string_view name : elf::tableNames) refuseAssemblersName(module, name);
  for (const Section& section : plan_.sections) refuseAssemblersName(module, section.name);
  functionNumbers_.assign(module.symbols.size());
  for (uint32_t i = 0; i < module.functions.size(); i++) functionNumbers_[module.functions[i].symbol] = i;
  if (std::ranges::any_of(module.symbols, mustBeInSameLink))
    isNamed_ = std::vector<std::atomic<bool>>(module.symbols.size());
}

void AssemblyWriter::noteReferences(const Function& function) const {
  if (isNamed_.empty()) return;
  std::vector<SymbolId> references;
  appendReferences(function, references);
  for (const SymbolId id : references) isNamed_[id.index] = true;
}

// Merely to name a hidden symbol obliges the linker to find it, though its only user may have been dropped.
void AssemblyWriter::writeDeclarations(AssemblyText& text) const {
  for (const Data& data : module_.data) {
    for (const Data::Piece& piece : data.pieces) {
      if (piece.kind == Data::Piece::Kind::Address && !isNamed_.empty()) isNamed_[piece.symbol.index] = true;
    }
  }
  for (SymbolId id(0); id.index < module_.symbols.size(); id.index++) {
    const Symbol& symbol = module_.symbols[id];
    if (!symbol.isDefined && (!mustBeInSameLink(symbol) || isNamed_[id.index]))
      writeLinkage(text, id, symbol);
  }
}

void AssemblyWriter::writeHead(std::string& output) const {
  output += target_.objectFormat().assemblyPreamble;
  if (module_.sourceMap == nullptr) return;
  AssemblyText text(module_, labelPrefix_, output);
  // A file 0 has the assembler write DWARF 5.
  for (size_t number = 0; const std::string& file : module_.sourceMap->files) {
    text.format("\t.file {} ", number);
    if (number++ == 0) {
      text.string(module_.sourceMap->directory);
      text << ' ';
    }
    text.string(file);
    text << '\n';
  }
}

void AssemblyWriter::openDefinition(AssemblyText& text, SymbolId id, std::string_view type) const {
  writeLinkage(text, id, module_.symbols[id]);
  writeDirective(text, ".type", id);
  text << ", %" << type << '\n';
  text.symbol(id);
  text << ":\n";
}

DescribedFunction AssemblyWriter::writeFunction(const Function& function, Workspace& workspace,
                                                std::string& output) const {
  const ObjectFormat& format = target_.objectFormat();
  const SymbolId id = function.symbolId();
  const uint32_t index = functionNumbers_[id];
  noteReferences(function);
  AssemblyText text(module_, fmt::format("{}{}_", labelPrefix_, index), output);
  if (index != 0) text << '\n';
  enterSection(text, module_, plan_.sections[plan_.sectionOf[id]]);
  text.format("\t.balign {}, {:#x}\n", std::max(format.functionAlignment, function.symbol().alignment),
              format.codePadding);
  openDefinition(text, id, "function");
  const bool isDescribed = module_.sourceMap != nullptr;
  if (isDescribed || function.mayHaveInvokes() || function.symbol().personality) text.markPoint();
  if (target_.unwinding != nullptr) text << "\t.cfi_startproc\n";
  target_.printAssembly(function, text, workspace);
  if (text.exceptions) nameExceptionTable(text, id);
  if (target_.unwinding != nullptr) text << "\t.cfi_endproc\n";
  writeDirective(text, ".size", id);
  text << ", .-";
  text.symbol(id);
  text << '\n';
  writePool(text, id);
  if (text.exceptions) writeExceptionTable(text, id);
  return std::move(text.described);
}

// Each function has its own copy of a constant, and the linker merges them.
void AssemblyWriter::writePool(AssemblyText& text, SymbolId function) const {
  std::string current;
  for (size_t index = 0; const PoolEntry& entry : text.pool.entries()) {
    const Section section = plan_.sectionFor(entry, function);
    if (std::exchange(current, section.name) != section.name) enterSection(text, module_, section);
    const std::string label = text.labelOf(PoolId(index++));
    text.format("\t.balign {}\n{}:\n", std::max(entry.alignment, section.mergeSize), label);
    writeConstant(text, entry.bytes);
    for (const uint32_t block : entry.targets)
      text.format("\t.long {}-{}\n", text.labelOf(BlockId(block)), label);
  }
}

void AssemblyWriter::nameExceptionTable(AssemblyText& text, SymbolId function) const {
  text.format("\t.cfi_personality {:#x}, {}personality{}\n", int{dwarf::encoding::IndirectDistance32},
              labelPrefix_, text.exceptions.personality.index);
  text.format("\t.cfi_lsda {:#x}, {}{}_table\n", int{dwarf::encoding::Distance32}, labelPrefix_,
              functionNumbers_[function]);
}

// The ranges have fields of a fixed size, as not every assembler can write a difference as LEB128.
void AssemblyWriter::writeExceptionTable(AssemblyText& text, SymbolId function) const {
  constexpr size_t fixedBytesOfRange = 12;
  const ExceptionTable& table = text.exceptions;
  const dwarf::LanguageData data(table);
  const std::string label = fmt::format("{}{}_table", labelPrefix_, functionNumbers_[function]);
  enterSection(text, module_, plan_.sectionBeside(SectionKind::ExceptionTables, function));
  text << label << ":\n";
  size_t sizeOfRanges = 0;
  for (const ExceptionTable::Range& range : table.ranges)
    sizeOfRanges += fixedBytesOfRange + data.actionOf(range).size();
  text.bytes(data.header(dwarf::encoding::Unsigned32, sizeOfRanges));
  const auto writeDistance = [&](uint32_t from, uint32_t to) {
    text.format("\t.4byte {0}{1}_p{2}-{0}{1}_p{3}\n", labelPrefix_, functionNumbers_[function], to, from);
  };
  for (size_t i = 0; i < table.ranges.size(); i++) {
    const ExceptionTable::Range& range = table.ranges[i];
    writeDistance(0, range.start);
    writeDistance(range.start, table.endOf(i));
    writeDistance(0, range.pad == ExceptionTable::noPad ? 0 : range.pad);
    text.bytes(data.actionOf(range));
  }
  text.bytes(data.actions);
  for (size_t i = table.types.size(); i-- > 0;)
    table.types[i].symbol ? text.format("\t.4byte {}{}-.\n", label, i) : void(text << "\t.4byte 0\n");
  text.bytes(data.filters);

  const auto writeAddress = [&](const Section& section, std::string_view name, SymbolId symbol,
                                int64_t offset) {
    enterSection(text, module_, section);
    (text << "\t.balign 8\n" << name << ":\n\t.8byte ").symbol(symbol, offset);
    text << '\n';
  };
  for (size_t i = 0; i < table.types.size(); i++) {
    if (const auto [symbol, offset] = table.types[i]; symbol)
      writeAddress(plan_.sectionBeside(SectionKind::Addresses, function), label + std::to_string(i), symbol,
                   offset);
  }
  // Functions are written by threads, so none knows whether it is the first with this personality.
  const std::string personality = fmt::format("{}personality{}", labelPrefix_, table.personality.index);
  text.format("\t.ifndef {}\n", personality);
  writeAddress(plan_.sectionOfPersonality(table.personality), personality, table.personality, 0);
  text << "\t.endif\n";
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
    if (module_.symbols[alias.symbol].isIndirect) {
      writeDirective(text, ".type", alias.symbol);
      text << ", %gnu_indirect_function\n";
    }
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

void AssemblyWriter::writeTail(std::span<const DescribedFunction> functions, std::string& output) const {
  AssemblyText text(module_, labelPrefix_, output);
  SectionId current;
  for (const Data& data : module_.data) {
    text << '\n';
    if (const SectionId section = plan_.sectionOf[data.symbol]) {
      if (std::exchange(current, section) != section) enterSection(text, module_, plan_.sections[section]);
      writeVariable(text, data);
    } else {
      writeLinkage(text, data.symbol, module_.symbols[data.symbol]);
      writeDirective(text, module_.symbols[data.symbol].isThreadLocal ? ".tls_common" : ".comm", data.symbol);
      text.format(", {}, {}\n", data.size, data.alignment);
    }
  }
  writeAliases(text);
  writeDeclarations(text);
  elf::writeDwarfText(module_, target_.objectFormat(), plan_, functions, labelPrefix_, functionNumbers_,
                      output);
  text << "\n\t.section .note.GNU-stack,\"\",%progbits\n";
}

}  // namespace usm
