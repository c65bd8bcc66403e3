// Every line is an instruction that the assembler can encode in only the way that the encoder does.
#include "engine/code/assembly_text.h"
#include "engine/code/emission.h"
#include "engine/plugin/target_parts.h"
#include "isa/riscv64/expansions.h"

namespace usm::riscv64 {
namespace {

std::string_view nameOf(MachineRegister reg) { return registerFile().registers[reg].name; }

class AssemblyPrinter {
 public:
  AssemblyPrinter(const Function& function, AssemblyText& text, Workspace& workspace)
      : text_(text), expander_(function, text.pool), forms_(function, workspace) {}

  void startBlock(BlockId block) { text_.defineLabel(block); }
  void jump(BlockId block) {
    constexpr std::array forms{JumpForm::Compressed, JumpForm::Jal, JumpForm::Far};
    jumpTo(block, forms[forms_.next()]);
  }
  void branch(InstructionId id, bool isNegated, BlockId block) {
    Word word = expander_.branch(id, isNegated);
    const auto form = static_cast<JumpForm>(forms_.next() + (canCompressBranch(word) ? 0 : 1));
    if (form != JumpForm::Compressed) word = uncompressed(word);
    if (form >= JumpForm::Jal) word.op = negated(word.op);
    print(word);
    if (form >= JumpForm::Jal) {
      text_ << (form == JumpForm::Jal ? ", .+8\n" : ", .+12\n");
      return jumpTo(block, form);
    }
    text_.lineTo(", ", block);
  }

  void instruction(InstructionId id) {
    const Sequence& sequence = expander_.expand(id);
    if (sequence.startsWithPair()) pair(sequence);
    for (const Word& word : sequence.words().subspan(sequence.startsWithPair() ? 2 : 0)) {
      enable(featureOf(word.op));
      if (!printByUsualName(word)) print(word);
      if (isBranch(word.op)) text_.format(", .{:+}", word.immediate);
      text_ << '\n';
    }
  }

  void finish() {
    if (enabled_ != 0) text_ << "\t.option pop\n";
  }

 private:
  // For the rest of the function alone, so that the object's attributes still ask only for the baseline.
  void enable(FeatureSet feature) {
    if ((feature & ~enabled_) == 0) return;
    if (enabled_ == 0) text_ << "\t.option push\n";
    text_.format("\t.option arch, +{}\n", cpus.features[static_cast<size_t>(std::countr_zero(feature))].name);
    enabled_ |= feature;
  }

  void jumpTo(BlockId block, JumpForm form) {
    if (form == JumpForm::Far) return text_.format("\tjump {}, {}\n", text_.labelOf(block), nameOf(scratch));
    text_.lineTo(form == JumpForm::Compressed ? "\tj " : "\tjal zero, ", block);
  }

  bool printByUsualName(const Word& word) {
    const std::string_view rd = nameOf(word.rd);
    const std::string_view rs1 = nameOf(word.rs1);
    if (word.op == Op::Jalr && word.rd == Zero) {
      word.rs1 == Ra ? text_.format("\tret") : text_.format("\tjr {}", rs1);
    } else if (word.op == Op::AddI && word.rd != Zero && word.rs1 == Zero) {
      text_.format("\tli {}, {}", rd, word.immediate);
    } else if (word.op == Op::AddI && word.rd == Zero && word.rs1 == Zero && word.immediate == 0) {
      text_ << "\tnop";
    } else if ((word.op == Op::AddI || word.op == Op::AddIW) && word.rd != Zero && word.immediate == 0) {
      text_.format("\t{} {}, {}", word.op == Op::AddI ? "mv" : "sext.w", rd, rs1);
    } else if (word.op == Op::FSgnjD && word.rs1 == word.rs2) {
      text_.format("\tfmv.d {}, {}", rd, rs1);
    } else if (const std::string_view name = rowOf(word).name();
               word.op == Op::Fence && name.starts_with("fence.r")) {
      const std::string_view sets = name.substr(name.find('.') + 1);
      text_.format("\tfence {}, {}", sets.substr(0, sets.find('.')), sets.substr(sets.find('.') + 1));
    } else {
      return false;
    }
    return true;
  }

  // `immediate`, if given, is printed in place of the word's.
  void print(const Word& word, std::string_view immediate = {}) {
    const OpcodeRow& row = rowOf(word);
    const bool truncates = Encoding::of(row).truncates;
    text_ << '\t' << row.name().substr(0, truncates ? row.name().rfind('.') : row.name().size());
    const std::array registers{word.rd, word.rs1, word.rs2, word.rs3};
    std::string_view separator = " ";
    for (const OperandRole& role : std::span(row.roles).first(row.defCount + row.useCount)) {
      if (role.format == field::Hidden) continue;
      text_ << std::exchange(separator, ", ");
      if (role.format <= field::Rs3) {
        text_ << nameOf(registers[role.format - field::Rd]);
      } else if (role.format == field::Pointer) {
        text_ << '(' << nameOf(word.rs1) << ')';
      } else if (immediate.empty()) {
        text_.format("{}", word.immediate);
      } else {
        text_ << immediate;
      }
      if (role.format == field::Address) text_ << '(' << nameOf(word.rs1) << ')';
    }
    if (truncates) text_ << ", rtz";
  }

  void pair(const Sequence& sequence) {
    const Word& first = sequence.words()[0];
    const Word& second = sequence.words()[1];
    const Operand& target = sequence.target;
    if (second.op == Op::Jalr) {
      text_ << (second.rd == Zero ? "\ttail " : "\tcall ");
      text_.symbol(target.symbol());
      text_ << '\n';
      return;
    }
    if (first.op == Op::Lui) return localThreadOffset(second, target.symbol());
    constexpr std::array<std::string_view, 3> modified{"got_pcrel_hi", "tls_ie_pcrel_hi", "tls_gd_pcrel_hi"};
    const std::string_view part =
        target.detail != Operand::noDetail ? modified.at(target.detail) : "pcrel_hi";
    text_.format("1:\tauipc {}, %{}(", nameOf(first.rd), part);
    if (sequence.pooled) {
      text_ << text_.labelOf(sequence.pooled);
    } else {
      text_.symbol(target.symbol(), target.value);
    }
    text_ << ")\n";
    print(second, "%pcrel_lo(1b)");
    text_ << '\n';
  }

  void localThreadOffset(const Word& sum, SymbolId variable) {
    text_.format("\tlui {}, %tprel_hi(", nameOf(sum.rs1));
    text_.symbol(variable);
    text_.format(")\n\taddi {}, {}, %tprel_lo(", nameOf(sum.rd), nameOf(sum.rs1));
    text_.symbol(variable);
    text_ << ")\n";
  }

  AssemblyText& text_;
  Expander expander_;
  ChosenForms forms_;
  FeatureSet enabled_ = 0;
};

}  // namespace

void printAssembly(const Function& function, AssemblyText& text, Workspace& workspace) {
  AssemblyPrinter printer(function, text, workspace);
  emitBlocks(function, printer, text);
  printer.finish();
}

}  // namespace usm::riscv64
