#include "assembly/syntax/syntax.h"

#include "engine/plugin/target_parts.h"
#include "isa/riscv64/asm/assembler.h"
#include "isa/riscv64/asm/mentions.h"
#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

using Kind = Role::Kind;

constexpr assembly::Conventions psAbi{
    .link = Ra,
    .alwaysDefined = maskOf(Gp) | maskOf(Tp),
    .linkerScratch = maskOf(T0) | maskOf(T1) | maskOf(T2) | maskOf(T3),
    .hiddenArguments = maskOf(T2),  // the static chain
};

constexpr bool fitsImmediate(int64_t value) { return value >= -2048 && value <= 2047; }

// The range of a sum with the author's constants in it is left for the assembler to check.
std::optional<std::string> displaced(std::string_view immediate, int64_t amount) {
  if (immediate.starts_with('%') || amount < -4095 || amount > 4095) return std::nullopt;
  const std::optional<int64_t> value = assembly::smallLiteralIn(immediate);
  if (!value) return fmt::format("({}){:+}", immediate, amount);
  if (!fitsImmediate(*value + amount)) return std::nullopt;
  return std::to_string(*value + amount);
}

// The sum may not fit a compressed form. The assembler compresses the full one again if it does.
std::string_view uncompressed(std::string_view mnemonic) {
  if (!mnemonic.starts_with("c.")) return mnemonic;
  return mnemonic.substr(2, mnemonic.size() - (mnemonic.ends_with("sp") ? 4 : 2));
}

std::optional<std::string> displaceAccess(const Matched& instruction, int64_t amount) {
  const Role& role = instruction.form->roles[1];
  if (role.kind != Kind::Memory || role.range.most == 0) return std::nullopt;
  const OperandText& address = instruction.operands[1];
  const std::optional<std::string> offset = displaced(address.offset, amount);
  if (!offset) return std::nullopt;
  return fmt::format("{}\t{}, {}({})", uncompressed(assembly::lowered(instruction.mnemonic)),
                     instruction.operands[0].text, *offset, address.name.text);
}

// A move counts as an addition of zero.
std::optional<std::string> displaceAddition(const Matched& instruction, int64_t amount) {
  const std::span<const Role> roles = instruction.form->written();
  const bool hasImmediate = roles.back().kind == Kind::Immediate;
  const OperandText* source = nullptr;
  for (size_t i = 0; i < roles.size(); i++) {
    if (roles[i].bank != Bank::Integer) return std::nullopt;
    if (!roles[i].reads) continue;
    if (source != nullptr) return std::nullopt;
    source = &instruction.operands[i];
  }
  if (source == nullptr) return std::nullopt;
  const auto sum = displaced(hasImmediate ? instruction.operands[roles.size() - 1].text : "", amount);
  if (!sum) return std::nullopt;
  return fmt::format("{}\t{}, {}, {}", instruction.form->size == 4 ? "addiw" : "addi",
                     instruction.operands[0].text, source->text, *sum);
}

class Riscv64Syntax final : public assembly::Syntax {
 public:
  Riscv64Syntax() : Syntax(assemblerInfo, psAbi) {}

  bool endsInName(std::string_view mnemonic) const override { return formTable().endsInName(mnemonic); }

  MachineRegister findRegister(std::string_view name) const override {
    if (name.starts_with('%')) name.remove_prefix(1);
    const std::optional<NamedRegister> found = parseRegister(assembly::lowered(name));
    return found ? found->reg : noMachineRegister;
  }
  std::string spell(MachineRegister reg, uint8_t view) const override {
    return view == NumberedName ? fmt::format("{}{}", reg < F0 ? 'x' : 'f', reg % F0) : nameOf(reg);
  }
  std::string nameOf(MachineRegister reg) const override {
    return std::string(registerFile().registers[reg].name);
  }
  unsigned dwarfNumber(MachineRegister reg) const override { return reg; }

  std::optional<std::string> adjustStack(int64_t amount) const override {
    if (!fitsImmediate(amount)) return std::nullopt;
    return fmt::format("addi\tsp, sp, {}", amount);
  }
  std::optional<std::string> store(MachineRegister reg, unsigned size, int64_t offset) const override {
    return accessStack("sd", reg, size, offset);
  }
  std::optional<std::string> load(MachineRegister reg, unsigned size, int64_t offset) const override {
    return accessStack("ld", reg, size, offset);
  }
  std::optional<std::string> displace(std::string_view text, int64_t amount) const override {
    const Matched instruction = matchInstruction(text, {});
    switch (instruction.form->action) {
      case Action::Load:
      case Action::Store: return displaceAccess(instruction, amount);
      case Action::Add: return displaceAddition(instruction, amount);
      default: return std::nullopt;
    }
  }

 private:
  void describe(assembly::InstructionSink& sink) const override {
    describeInstruction(matchInstruction(sink.instructionText, sink.location), sink);
  }

  std::optional<std::string> accessStack(std::string_view mnemonic, MachineRegister reg, unsigned size,
                                         int64_t offset) const {
    if (size != 8 || !fitsImmediate(offset)) return std::nullopt;
    return fmt::format("{}{}\t{}, {}(sp)", reg < F0 ? "" : "f", mnemonic, nameOf(reg), offset);
  }
};

}  // namespace

const assembly::Syntax& assemblySyntax() {
  static const Riscv64Syntax syntax;
  return syntax;
}

}  // namespace usm::riscv64
