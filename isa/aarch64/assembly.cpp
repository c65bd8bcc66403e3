// A row's name starts with the mnemonic and ends with any shift, extension or condition.
#include "engine/code/assembly_text.h"
#include "engine/code/emission.h"
#include "engine/frame/frame_layout.h"
#include "engine/plugin/target_parts.h"
#include "isa/aarch64/atomics.h"
#include "isa/aarch64/vector/fields.h"

namespace usm::aarch64 {
namespace {

std::string_view mnemonicOf(const OpcodeRow& row) {
  if (Encoding::of(row).op == Op::TailCall) return Encoding::of(row).form == Form::Symbol ? "b" : "br";
  return Encoding::of(row).op == Op::BCond ? row.name() : row.name().substr(0, row.name().find('.'));
}
std::string_view lastWordOf(const OpcodeRow& row) { return row.name().substr(row.name().rfind('.') + 1); }

class AssemblyPrinter {
 public:
  AssemblyPrinter(const Function& function, AssemblyText& text, Workspace& workspace)
      : function_(function), text_(text), forms_(function, workspace) {}

  void startBlock(BlockId block) { text_.defineLabel(block); }
  void jump(BlockId block) {
    forms_.next();
    text_.lineTo("\tb ", block);
  }

  // The assembler lengthens no branch, so a far one is spelled out as the encoder writes it.
  void branch(InstructionId id, bool isNegated, BlockId block) {
    const OpcodeRow* taken = &function_.rowOf(id);
    const OpcodeRow* skip = negationOf(*taken);
    if (isNegated) std::swap(taken, skip);
    if (taken == nullptr) return;
    if (forms_.next() == 0) {
      print(id, *taken);
      return text_.lineTo(separator_, block);
    }
    if (skip != nullptr) {
      print(id, *skip);
      text_ << separator_ << ".+8\n";
    } else {
      text_ << "\tnop\n";
    }
    text_.lineTo("\tb ", block);
  }

  void instruction(InstructionId id) {
    const OpcodeRow& row = function_.rowOf(id);
    const Op op = Encoding::of(row).op;
    const auto uses = function_.uses(id);
    if (op == Op::JumpTable) return jumpTable(function_.defs(id), uses);
    if (isExclusiveLoop(op)) return printExclusiveLoop(function_, id, text_);
    if (op == Op::Simd) return printSimd(function_, id, text_);
    if (isLse(op)) return lse(id, row);
    if (op == Op::Probe) return probe(uses[0]);
    if (op == Op::ThreadCall) return threadCall(uses[0].symbol());
    if (op == Op::ThreadLocal) return threadLocal(function_.defs(id)[0], uses[0].symbol());
    if (loadsFromPool(function_, id, Encoding::of(row)))
      return loadFromPool(Encoding::of(row).size, function_.defs(id)[0], uses[0]);
    if (op == Op::ThreadPointer) {
      text_.format("\tmrs {}, tpidr_el0", nameOf(function_.defs(id)[0]));
    } else if ((op == Op::Dmb && uses.empty()) || op == Op::Bti) {
      text_ << '\t' << mnemonicOf(row) << ' ' << lastWordOf(row);
    } else if (op == Op::Lea) {
      text_.format("\t{} {}, {}, #{}", uses[0].value < 0 ? "sub" : "add", nameOf(function_.defs(id)[0]),
                   nameOf(uses[0]), std::abs(uses[0].value));
    } else if (op == Op::Ret && uses[0].id == Link) {
      text_ << "\tret";
    } else {
      print(id, row);
    }
    text_ << '\n';
  }

 private:
  static std::string_view nameOf(const Operand& reg) { return registerFile().registers[reg.id].name; }

  void print(InstructionId id, const OpcodeRow& row) {
    text_ << '\t' << mnemonicOf(row);
    separator_ = " ";
    for (size_t i = 0; i < size_t{row.defCount} + row.useCount; i++) {
      const OperandRole& role = row.roles[i];
      if (role.format == field::Hidden) continue;
      text_ << std::exchange(separator_, ", ");
      if (role.format == field::Condition) {
        text_ << lastWordOf(row);
      } else {
        operand(i < row.defCount ? &function_.defs(id)[i] : &function_.uses(id)[i - row.defCount], role, row);
      }
    }
  }

  void operand(const Operand* at, const OperandRole& role, const OpcodeRow& row) {
    if (role.accepts == OperandRole::Accepts::Base) return address(at[0], at[1], role.format, row);
    if (at->isImmediate()) return immediate(at->value, role, row);
    if (at->isSymbol()) return symbol(*at, role.format);
    if (role.format == field::OpenAddress || role.format == field::Pointer) {
      const bool isWhole = role.format == field::Pointer || Encoding::of(row).form == Form::PostIndexed;
      text_ << '[' << nameOf(*at) << (isWhole ? "]" : "");
    } else if (role.bits == 128 && Encoding::of(row).op == Op::Mov) {
      text_ << nameOf(*at) << ".16b";
    } else if (role.bank == Bank::Float) {
      text_ << letterOf(sizeOf(integerType(role.bits))) << nameOf(*at).substr(1);
    } else {
      integerRegister(*at, role.bits);
    }
  }

  void integerRegister(const Operand& reg, unsigned bits) {
    if (bits == 32) text_ << 'w';
    text_ << nameOf(reg).substr(bits == 32 && reg.id != Sp ? 1 : 0);
  }

  void address(const Operand& base, const Operand& index, uint8_t format, const OpcodeRow& row) {
    text_ << '[' << nameOf(base);
    if (base.value != 0) text_.format(", #{}", base.value);
    if (!index.isNone()) {
      const bool isExtended = format == field::ExtendedAddress;
      text_ << ", ";
      integerRegister(index, isExtended ? 32 : 64);
      if (isExtended || index.value != 1) text_ << ", " << (isExtended ? lastWordOf(row) : "lsl");
      if (index.value != 1) text_.format(" #{}", std::countr_zero(static_cast<uint64_t>(index.value)));
    }
    text_ << ']';
  }

  void immediate(int64_t value, const OperandRole& role, const OpcodeRow& row) {
    switch (role.format) {
      case field::Logical: return text_.format("#{:#x}", zeroExtend(value, role.bits));
      case field::HalfShift: return text_.format("lsl #{}", value);
      case field::ShiftAmount:
      case field::ExtendAmount: return text_.format("{} #{}", lastWordOf(row), value);
      case field::Float:
      case field::FloatZero:
        return text_.format("#{:#}", role.bits == 32 ? std::bit_cast<float>(static_cast<int32_t>(value))
                                                     : std::bit_cast<double>(value));
      default: return text_.format("#{}{}", value, Encoding::of(row).form == Form::PreIndexed ? "]!" : "");
    }
  }

  void symbol(const Operand& operand, uint8_t format) {
    if (operand.detail != Operand::noDetail) text_ << ':' << modifier::names[operand.detail] << ':';
    text_.symbol(operand.symbol(), operand.value);
    if (format >= field::GotOffset) text_ << ']';
  }

  // The operand that goes in the field Rm comes first.
  void lse(InstructionId id, const OpcodeRow& row) {
    if (!std::exchange(hasNamedLse_, true)) text_ << "\t.arch_extension lse\n";
    const Operand& old = function_.defs(id)[0];
    const auto uses = function_.uses(id);
    const bool compares = Encoding::of(row).op == Op::Cas;
    text_ << '\t' << mnemonicOf(row) << ' ';
    integerRegister(compares ? old : uses[0], row.def(0).bits);
    text_ << ", ";
    integerRegister(compares ? uses[0] : old, row.def(0).bits);
    text_.format(", [{}]\n", nameOf(uses[1]));
  }

  void probe(const Operand& limit) {
    text_.format(
        "1:\tldr xzr, [sp]\n\tsub x16, sp, #{1}\n\tcmp x16, {0}\n\tb.ls 2f\n\tmov sp, x16\n\tb 1b\n"
        "2:\tmov sp, {0}\n\tldr xzr, [sp]\n",
        nameOf(limit), FrameLayout::pageSize);
  }

  void threadCall(SymbolId variable) {
    (text_ << "\tadrp x0, :tlsdesc:").symbol(variable);
    (text_ << "\n\tldr x30, [x0, :tlsdesc_lo12:").symbol(variable);
    (text_ << "]\n\tadd x0, x0, :tlsdesc_lo12:").symbol(variable);
    (text_ << "\n\t.tlsdesccall ").symbol(variable);
    text_ << "\n\tblr x30\n";
  }

  void threadLocal(const Operand& target, SymbolId variable) {
    text_.format("\tmrs {0}, tpidr_el0\n\tadd {0}, {0}, :tprel_hi12:", nameOf(target));
    text_.symbol(variable);
    text_.format(", lsl #12\n\tadd {0}, {0}, :tprel_lo12_nc:", nameOf(target));
    text_.symbol(variable);
    text_ << '\n';
  }

  void loadFromPool(Size size, const Operand& target, const Operand& value) {
    text_.format("\tadrp x16, {0}\n\tldr {1}{2}, [x16, :lo12:{0}]\n",
                 text_.labelOf(addToPool(text_.pool, function_, value, size)), letterOf(size),
                 target.id - V0);
  }

  void jumpTable(std::span<const Operand> defs, std::span<const Operand> uses) {
    text_.format(
        "\tadrp {0}, {3}\n\tadd {0}, {0}, :lo12:{3}\n\tldrsw {1}, [{0}, {2}, lsl #2]\n\tadd {0}, {0}, {1}\n"
        "\tbr {0}\n",
        nameOf(defs[0]), nameOf(defs[1]), nameOf(uses[0]),
        text_.labelOf(text_.pool.addJumpTable(uses.subspan(1))));
  }

  const Function& function_;
  AssemblyText& text_;
  ChosenForms forms_;
  std::string_view separator_;
  bool hasNamedLse_ = false;
};

}  // namespace

void printAssembly(const Function& function, AssemblyText& text, Workspace& workspace) {
  AssemblyPrinter printer(function, text, workspace);
  emitBlocks(function, printer, text);
}

}  // namespace usm::aarch64
