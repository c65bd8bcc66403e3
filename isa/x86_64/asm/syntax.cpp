#include "assembly/syntax/syntax.h"

#include "engine/plugin/target_parts.h"
#include "isa/x86_64/asm/assembler.h"
#include "isa/x86_64/asm/bytes.h"
#include "isa/x86_64/asm/mentions.h"

namespace usm::x86_64 {
namespace {

constexpr assembly::Conventions systemV{
    .vectorBytes = 32,
    .flags = Flags,
    .allFlags = AllFlags,
    .linkerScratch = maskOf(R10) | maskOf(R11),
    .hiddenArguments = maskOf(Rax),
    .lowByteArguments = maskOf(Rax),
};

bool fits32(int64_t value) { return value == static_cast<int32_t>(value); }

std::optional<std::string_view> moveFor(MachineRegister reg, unsigned size) {
  if (size == 8) return "movq";
  if (reg < Xmm0 || (size != 16 && size != 32)) return std::nullopt;
  return size == 16 ? "movups" : "vmovups";
}

Kind viewFor(MachineRegister reg, unsigned size) {
  if (reg < Xmm0) return Kind::Quad;
  return size == 32 ? Kind::Ymm : Kind::Xmm;
}

// `text`, with `amount` added to `expression`, which is a part of it.
std::optional<std::string> withAdded(std::string_view text, std::string_view expression, int64_t amount) {
  if (!fits32(amount) || !splitRelocation(expression).name.empty()) return std::nullopt;
  const std::optional<int64_t> number = assembly::smallLiteralIn(expression);
  if (number && !fits32(*number + amount)) return std::nullopt;
  const std::string sum =
      number ? std::to_string(*number + amount) : fmt::format("{}+({})", amount, expression);
  return std::string(text).replace(static_cast<size_t>(expression.data() - text.data()), expression.size(),
                                   sum);
}

class AttSyntax final : public assembly::Syntax {
 public:
  AttSyntax() : Syntax(assemblerInfo, systemV) {}

  bool endsInName(std::string_view mnemonic) const override { return formTable().endsInName(mnemonic); }

  MachineRegister findRegister(std::string_view name) const override {
    if (name.starts_with('%')) name.remove_prefix(1);
    return findNamedRegister(assembly::lowered(name)).value_or(Register{}).reg;
  }

  std::string spell(MachineRegister reg, uint8_t view) const override {
    return spellRegister(reg, static_cast<Kind>(view));
  }

  std::string nameOf(MachineRegister reg) const override {
    return reg == Flags ? "flags" : spellRegister(reg, viewFor(reg, 8));
  }

  unsigned dwarfNumber(MachineRegister reg) const override {
    constexpr std::array<unsigned, 8> firstEight{0, 2, 1, 3, 7, 6, 4, 5};
    if (reg == Flags) return 49;
    if (reg >= Xmm0) return 17U + reg - Xmm0;
    return reg < R8 ? firstEight[reg] : reg;
  }

  std::optional<std::string> adjustStack(int64_t amount) const override {
    if (!fits32(amount)) return std::nullopt;
    return fmt::format("leaq {}(%rsp), %rsp", amount);
  }

  std::optional<std::string> store(MachineRegister reg, unsigned size, int64_t offset) const override {
    const auto move = moveFor(reg, size);
    if (!move || !fits32(offset)) return std::nullopt;
    return fmt::format("{} {}, {}(%rsp)", *move, spellRegister(reg, viewFor(reg, size)), offset);
  }

  std::optional<std::string> load(MachineRegister reg, unsigned size, int64_t offset) const override {
    const auto move = moveFor(reg, size);
    if (!move || !fits32(offset)) return std::nullopt;
    return fmt::format("{} {}(%rsp), {}", *move, offset, spellRegister(reg, viewFor(reg, size)));
  }

  std::optional<std::string> displace(std::string_view text, int64_t amount) const override {
    if (text.starts_with('.')) return std::nullopt;  // written as data
    const Matched instruction = matchInstruction(text, {});
    if (instruction.form == nullptr || instruction.form->action == Action::String) return std::nullopt;
    for (const WrittenOperand& operand : instruction.written()) {
      if (operand.kind != Kind::Memory) continue;
      if (!operand.base || operand.isRipRelative()) return std::nullopt;
      return withAdded(text, operand.expression, amount);
    }
    const Action action = instruction.form->action;
    const WrittenOperand& first = instruction.operands[0];
    const bool hasConstant =
        (action == Action::Add || action == Action::Subtract) && first.kind == Kind::Immediate;
    if (!hasConstant || instruction.size < 4 || !fits32(amount)) return std::nullopt;
    return withAdded(text, first.expression, action == Action::Add ? amount : -amount);
  }

 private:
  void describe(assembly::InstructionSink& sink) const override {
    describeInstruction(matchInstruction(sink.instructionText, sink.location), sink);
  }
  std::string disassemble(std::string_view bytes) const override { return disassembleBytes(bytes); }
};

}  // namespace

const assembly::Syntax& assemblySyntax() {
  static const AttSyntax syntax;
  return syntax;
}

}  // namespace usm::x86_64
