// The RISC-V C API specification, "Constraints on Operands of Inline Assembly Statements".
#include <algorithm>

#include "engine/code/assembly_text.h"
#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target_parts.h"
#include "isa/riscv64/features.h"
#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

constexpr unsigned bankSize = 32;

class RiscvAssemblyRules final : public AssemblyRules {
 public:
  constexpr RiscvAssemblyRules() {
    commentStart = "#";
    jumpMnemonic = "j";
    longestInstruction = 32;  // `li` of any 64 bits
    link = Ra;
    extendsOperands = true;
    signExtendsWords = true;
  }

  std::optional<ConstraintCode> meaningOf(std::string_view code) const override {
    const auto& [general, floats] = registerFile().allocatable;
    const auto number = [](bool (*fits)(int64_t, unsigned)) { return ConstraintCode{.allowsNumber = fits}; };
    if (code == "^cr") return ConstraintCode{general & compactRegisters};
    if (code == "^cf") return ConstraintCode{floats & compactRegisters};
    switch (code.size() == 1 ? code[0] : '\0') {
      case 'f': return ConstraintCode{floats};
      case 'A': return ConstraintCode{.allowsMemory = true};
      case 'S': return ConstraintCode{.allowsSymbol = true};
      case 'I': return number([](int64_t value, unsigned) { return fitsSigned(value, 12); });
      case 'J': return number([](int64_t value, unsigned) { return value == 0; });
      case 'K': return number([](int64_t value, unsigned bits) { return zeroExtend(value, bits) < 32; });
      default: return std::nullopt;
    }
  }

  MachineRegister registerNamed(std::string_view name) const override {
    if (const auto number = numberInRegisterName(name, "x", bankSize))
      return static_cast<MachineRegister>(*number);
    if (const auto number = numberInRegisterName(name, "f", bankSize))
      return static_cast<MachineRegister>(F0 + *number);
    return name == "fp" ? MachineRegister{S0} : registerFile().find(name);
  }

  bool isUnusedState(std::string_view name) const override {
    constexpr std::string_view names[] = {"vl", "vtype", "vxrm", "vxsat", "fflags", "frm", "sf.vcix_state"};
    return numberInRegisterName(name, "v", bankSize) || std::ranges::count(names, name) != 0;
  }

  // The extensions that we generate no code for are all allowed. The others change what a pseudo-instruction
  // such as `zext.h` becomes, so they follow the machine.
  std::string withFeatures(std::string text, const TargetMachine& machine) const override {
    std::string names = "+v,+zfh,+zbc,+zicbom,+zicbop,+zicboz,+zihintpause";
    for (const size_t index : {feature::Zba, feature::Zbb, feature::Zbs}) {
      if (machine.has(index)) (names += ",+") += cpus.features[index].name;
    }
    return fmt::format(".option push\n\t.option arch, {}\n\t{}\n\t.option pop", names, text);
  }
  std::string forGnuAssembler(std::string text) const override { return withoutSlashComments(text); }

  bool printOperand(AssemblyText& text, const AssemblyOperand& operand, char modifier, bool /*isIntel*/,
                    std::span<const AssemblyOperand> /*all*/) const override {
    const Operand& value = operand.value;
    if (operand.constraint->isIndirect || (modifier == 'a' && value.isMachine())) {
      text.format("0({})", nameFor(value.machineRegister()));
      return modifier == '\0' || modifier == 'a';
    }
    if (modifier == 'i') {
      text << (value.isMachine() ? "" : "i");
    } else if (modifier == 'N' && value.isMachine()) {
      text.format("{}", value.id % bankSize);
    } else if (value.isMachine()) {
      text << nameFor(value.machineRegister());
    } else if (value.isSymbol()) {
      text.symbol(value.symbol(), value.value);
    } else {
      modifier == 'z' && value.value == 0 ? text.format("zero") : text.format("{}", value.value);
    }
    return isAnyOf(modifier, '\0', 'i', 'z', 'a') || (modifier == 'N' && value.isMachine());
  }

  void printMove(AssemblyText& text, MachineRegister to, MachineRegister from) const override {
    text.format("\t{} {}, {}\n", to >= F0 ? "fmv.d" : "mv", nameFor(to), nameFor(from));
  }
  void printNumber(AssemblyText& text, MachineRegister to, size_t number) const override {
    text.format("\tli {}, {}\n", nameFor(to), number);
  }

 private:
  static std::string_view nameFor(MachineRegister reg) { return registerFile().registers[reg].name; }
};

}  // namespace

const AssemblyRules& assemblyRules() {
  static constexpr RiscvAssemblyRules rules;
  return rules;
}

}  // namespace usm::riscv64
