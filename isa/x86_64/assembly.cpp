// AT&T syntax: sources first, in the reverse of the row's order, and the destination last.
#include "engine/code/assembly_text.h"
#include "engine/code/emission.h"
#include "engine/code/runtime_symbols.h"
#include "engine/frame/frame_layout.h"
#include "engine/plugin/target_parts.h"
#include "isa/x86_64/emit.h"
#include "isa/x86_64/vector/instructions.h"

namespace usm::x86_64 {
namespace {

std::string_view mnemonicOf(const OpcodeRow& row) {
  switch (Encoding::of(row).op) {
    case Op::LoadThreadPointer: return "movq %fs:0";
    case Op::X87Pop: return "fstp %st(0)";
    case Op::TailCall: return "{disp32} jmp";
    case Op::Random: return "rdrand";
    case Op::RandomSeed: return "rdseed";
    case Op::Vector: return row.name().substr(0, row.name().find('.'));  // without any ".256"
    default: return row.name().substr(row.name().find('.') + 1);         // without any "lock."
  }
}

// Where no register shows the width of a source in memory.
std::string_view widthSuffixOf(const OpcodeRow& row) {
  if (!row.has(trait::ReadsMemory) || !Encoding::of(row).isVex()) return "";
  const Vec mnemonic = mnemonicOfRow(static_cast<size_t>(&row - rows().data()));
  if (!isAnyOf(mnemonic, Vec::Cvtpd2dq, Vec::Cvttpd2dq, Vec::Cvtpd2ps)) return "";
  return row.use(0).bits == 256 ? "y" : "x";
}

std::string_view nameOf(const Operand& reg) { return registerFile().registers[reg.id].name; }

class AssemblyPrinter {
 public:
  AssemblyPrinter(const Function& function, AssemblyText& text) : function_(function), text_(text) {}

  void startBlock(BlockId block) {
    if (function_[block].isAligned) text_ << "\t.balign 16\n";
    text_.defineLabel(block);
  }
  void jump(BlockId block) { text_.lineTo("\tjmp ", block); }
  void branch(InstructionId id, bool isNegated, BlockId block) {
    const auto cc = static_cast<Cc>(Encoding::of(function_.rowOf(id)).opcode ^ (isNegated ? 1 : 0));
    (text_ << '\t' << rows()[rowFor(Op::Jcc + cc)].name()).lineTo(" ", block);
  }

  void instruction(InstructionId id) {
    const OpcodeRow& row = function_.rowOf(id);
    const Op op = Encoding::of(row).op;
    const auto defs = function_.defs(id);
    const auto uses = function_.uses(id);
    if (op == Op::JumpTable) return jumpTable(defs[0], defs[1], uses);
    if (op == Op::LockCmpXchg16) return text_.format("\tlock cmpxchg16b (%{})\n", nameOf(uses[0]));
    if (op == Op::Probe) return probe(uses[0]);
    if (op == Op::ThreadCall) return threadCall(uses[0]);
    if (op == Op::ThreadLocal) return threadLocal(defs[0], uses[0]);
    const bool loadsThreadPointer = op == Op::LoadThreadPointer;
    text_ << (hasLockPrefix(op) ? "\tlock " : "\t") << mnemonicOf(row) << widthSuffixOf(row);
    separator_ = loadsThreadPointer ? ", " : (row.has(trait::Call) && uses[0].isMachine() ? " *" : " ");
    const size_t count = std::min<size_t>(uses.size(), row.useCount);
    for (size_t n = 0; n < count; n++) {
      const size_t i = isMerging(op) ? n : count - 1 - n;
      operand(&uses[i], row.use(i), row);
    }
    if (op == Op::Mulx) operand(&defs[1], row.def(1), row);
    if (!defs.empty() && row.defCount != 0) operand(defs.data(), row.def(0), row);
    text_ << '\n';
  }

 private:
  void reg(const Operand& operand, unsigned bits = 64) {
    const std::string_view name = registerFile().registers[operand.id].name;
    text_ << '%';
    if (bits == 256) {
      text_ << 'y' << name.substr(1);
    } else if (bits >= 64 || operand.id >= Xmm0) {
      text_ << name;
    } else if (operand.id >= R8) {
      text_ << name << (bits == 32 ? 'd' : (bits == 16 ? 'w' : 'b'));
    } else if (bits == 8) {
      text_ << name.substr(1, operand.id < Rsp ? 1 : 2) << 'l';
    } else {
      text_ << (bits == 32 ? "e" : "") << name.substr(1);
    }
  }

  void address(const Operand& base, const Operand& index, unsigned indexBits, const OpcodeRow& row) {
    if (base.isImmediate()) {
      text_ << text_.labelOf(addToPool(text_.pool, function_, base, row)) << "(%rip)";
      return;
    }
    if (base.isSymbol()) {
      text_.symbol(base.symbol(), base.value);
      if (base.detail != Operand::noDetail)
        text_ << (base.detail == modifier::Got ? "@GOTPCREL" : "@gottpoff");
      text_ << "(%rip)";
      return;
    }
    if (base.value != 0 || base.isNone()) text_.format("{}", base.value);
    if (base.isNone() && index.isNone()) return;
    text_ << '(';
    if (!base.isNone()) reg(base);
    if (!index.isNone()) {
      text_ << ',';
      reg(index, indexBits);
      text_.format(",{}", index.value);
    }
    text_ << ')';
  }

  // An address is two operands.
  void operand(const Operand* at, const OperandRole& role, const OpcodeRow& row) {
    if (role.format == field::Hidden) return;
    text_ << std::exchange(separator_, ", ");
    if (role.accepts == OperandRole::Accepts::Base) {
      address(at[0], at[1], (&role)[1].bits, row);
    } else if (at->isImmediate()) {
      const bool isSelector = Encoding::of(row).op == Op::Vector;
      text_.format("${}", isSelector ? at->value & UINT8_MAX : signExtend(at->value, role.bits));
    } else if (at->isSymbol() && function_.module().callsThroughGot(at->symbol())) {
      (text_ << '*').symbol(at->symbol());
      text_ << "@GOTPCREL(%rip)";
    } else if (at->isSymbol()) {
      text_.symbol(at->symbol());
      if (!function_.module().symbols[at->symbol()].bindsLocally()) text_ << "@PLT";
    } else {
      reg(*at, role.bits);
    }
  }

  void probe(const Operand& limit) {
    text_.format(
        "1:\tpushq %{0}\n\taddq ${1}, (%rsp)\n\tcmpq (%rsp), %rsp\n\tjbe 2f\n\tsubq ${2}, %rsp\n\tjmp 1b\n"
        "2:\tmovq %{0}, %rsp\n\tcmpb $0, (%rsp)\n",
        nameOf(limit), FrameLayout::pageSize, FrameLayout::pageSize - 8);
  }

  void threadCall(const Operand& variable) {
    (text_ << "\tdata16 leaq ").symbol(variable.symbol());
    text_.format("@tlsgd(%rip), %rdi\n\t.value 0x6666\n\trex64\n\tcall {}@PLT\n", runtime::threadLocalLookup);
  }

  void threadLocal(const Operand& target, const Operand& variable) {
    text_.format("\tmovq %fs:0, %{}\n\tleaq ", nameOf(target));
    text_.symbol(variable.symbol());
    text_.format("@tpoff(%{0}), %{0}\n", nameOf(target));
  }

  void jumpTable(const Operand& start, const Operand& target, std::span<const Operand> uses) {
    text_.format("\tleaq {3}(%rip), %{0}\n\tmovslq (%{0},%{1},4), %{2}\n\taddq %{0}, %{2}\n\tjmp *%{2}\n",
                 nameOf(start), nameOf(uses[0]), nameOf(target),
                 text_.labelOf(text_.pool.addJumpTable(uses.subspan(1))));
  }

  const Function& function_;
  AssemblyText& text_;
  std::string_view separator_;
};

}  // namespace

void printAssembly(const Function& function, AssemblyText& text, Workspace& /*workspace*/) {
  AssemblyPrinter printer(function, text);
  emitBlocks(function, printer, text);
}

}  // namespace usm::x86_64
