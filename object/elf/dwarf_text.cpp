#include "object/elf/dwarf_text.h"

#include <optional>

#include "engine/code/assembly_text.h"
#include "object/dwarf/debug_info.h"
#include "object/elf/sections.h"

namespace usm::elf {
namespace {

using dwarf::CodePoint;
using dwarf::TableId;

struct DwarfLabels {
  std::string_view prefix;
  const IdVector<SymbolId, uint32_t>& functionNumbers;
};

// A mark is a label. That also holds for strings: the linker would add an offset only after it has merged
// them.
class TextTable final : public dwarf::TableWriter {
 public:
  TextTable(const dwarf::Sink& sink, DwarfLabels labels, TableId id)
      : sink_(sink), labels_(labels), id_(id), text_(sink.module, std::string(labels.prefix), output_) {
    text_.format("\n\t.section {},{}\n", tableNames[id],
                 id == ObjectFile::StringTable ? "\"MS\",%progbits,1" : "\"\",%progbits");
    mark();
  }

  void putBytes(std::string_view bytes) override { pending_ += bytes; }
  void putAddress(CodePoint point) override {
    line() << "\t.8byte ";
    name(point) << '\n';
  }
  void putDistance(CodePoint from, CodePoint to, Width width) override {
    line() << (width == Width::Leb128 ? "\t.uleb128 " : width == Width::Bytes4 ? "\t.4byte " : "\t.8byte ");
    name(to) << '-';
    name(from) << '\n';
  }
  void putSymbol(SymbolId symbol) override {
    (line() << "\t.8byte ").symbol(symbol);
    if (sink_.module.symbols[symbol].isThreadLocal) text_ << sink_.format.threadOffset->suffix;
    text_ << '\n';
  }
  void putOffset(TableId table, Mark mark) override {
    line().format("\t.4byte {}t{}_{}\n", labels_.prefix, int{table}, mark);
  }
  Mark mark() override {
    line().format("{}t{}_{}:\n", labels_.prefix, int{id_}, markCount_);
    return markCount_++;
  }
  void putLength() override {
    line().format("\t.4byte {0}t{1}_end-{0}t{1}_{2}\n", labels_.prefix, int{id_}, markCount_);
    mark();
  }

  std::string_view finish() {
    line().format("{}t{}_end:\n", labels_.prefix, int{id_});
    return output_;
  }

 private:
  AssemblyText& line() {
    text_.bytes(pending_);
    pending_.clear();
    return text_;
  }
  AssemblyText& name(CodePoint point) {
    text_.format("{}{}_p{}", labels_.prefix, labels_.functionNumbers[point.function], point.offset);
    return text_;
  }

  const dwarf::Sink& sink_;
  DwarfLabels labels_;
  TableId id_;
  std::string output_;
  AssemblyText text_;
  std::string pending_;
  Mark markCount_ = 0;
};

class TextSink final : public dwarf::Sink {
 public:
  TextSink(const Module& owner, const ObjectFormat& targetFormat, const SectionPlan& sections,
           DwarfLabels labels)
      : Sink(owner, targetFormat, sections, false), labels_(labels) {}

  dwarf::TableWriter& table(TableId id) override {
    return tables_[id] ? *tables_[id] : tables_[id].emplace(*this, labels_, id);
  }
  // If the linker relaxes, the assembler leaves distances in code to it, and that takes a fixed width.
  bool hasShortDistances() const override { return !format.linkerRelaxes; }
  void finish(std::string& output) {
    for (std::optional<TextTable>& it : tables_) {
      if (it) output += it->finish();
    }
  }

 private:
  DwarfLabels labels_;
  std::array<std::optional<TextTable>, ObjectFile::TableCount> tables_;
};

}  // namespace

void writeDwarfText(const Module& module, const ObjectFormat& format, const SectionPlan& plan,
                    std::span<const DescribedFunction> functions, std::string_view labelPrefix,
                    const IdVector<SymbolId, uint32_t>& functionNumbers, std::string& output) {
  if (!dwarf::hasDebugInfo(module, functions)) return;
  TextSink sink(module, format, plan, {labelPrefix, functionNumbers});
  dwarf::writeDebugInfo(functions, sink);
  sink.table(ObjectFile::LineTable);
  sink.finish(output);
}

}  // namespace usm::elf
