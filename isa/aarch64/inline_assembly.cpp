// GCC's manual: "Machine Constraints", "AArch64 Operand Modifiers" and "Flag Output Operands".
#include <algorithm>

#include "engine/code/assembly_text.h"
#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target_parts.h"
#include "isa/aarch64/instructions.h"

namespace usm::aarch64 {
namespace {

constexpr unsigned vectorRegisterCount = 32;

bool isAddend(uint64_t value) {
  return (value & ~uint64_t{0xFFF}) == 0 || (value & ~uint64_t{0xFFF000}) == 0;
}

// Whether one `mov` can make it.
bool isMoveImmediate(int64_t value, Size size) {
  const unsigned bits = size == Size::W ? 32 : 64;
  for (unsigned shift = 0; shift < bits; shift += 16) {
    const uint64_t others = ~(uint64_t{UINT16_MAX} << shift);
    if ((zeroExtend(value, bits) & others) == 0 || (zeroExtend(~value, bits) & others) == 0) return true;
  }
  return logicalImmediate(value, size).has_value();
}

bool fitsWord(int64_t value, unsigned bits) { return zeroExtend(value, bits) <= UINT32_MAX; }

class ArmAssemblyRules final : public AssemblyRules {
 public:
  constexpr ArmAssemblyRules() {
    commentStart = "//";
    jumpMnemonic = "b";
    longestInstruction = 4;
    link = Link;
    extendsOperands = true;
  }

  std::optional<ConstraintCode> meaningOf(std::string_view code) const override {
    const RegisterMask general = registerFile().allocatable[0];
    const auto number = [](bool (*fits)(int64_t, unsigned)) { return ConstraintCode{.allowsNumber = fits}; };
    if (code == "@3Uci") return ConstraintCode{general & (maskOf(12) - maskOf(8))};
    if (code == "@3Ucj") return ConstraintCode{general & (maskOf(16) - maskOf(12))};
    switch (code.size() == 1 ? code[0] : '\0') {
      case 'w': return ConstraintCode{floatRegisters};
      case 'x': return ConstraintCode{maskOf(V0 + 16) - maskOf(V0)};
      case 'y': return ConstraintCode{maskOf(V0 + 8) - maskOf(V0)};
      case 'Q': return ConstraintCode{.allowsMemory = true};
      case 'S': return ConstraintCode{.allowsSymbol = true};
      // These ask for the zero register, and any other that holds a zero does as well.
      case 'z':
      case 'Z': return ConstraintCode{general};
      case 'I': return number([](int64_t value, unsigned bits) { return isAddend(zeroExtend(value, bits)); });
      case 'J':
        return number([](int64_t value, unsigned) { return isAddend(-static_cast<uint64_t>(value)); });
      case 'K':
        return number([](int64_t value, unsigned bits) {
          return fitsWord(value, bits) && logicalImmediate(value, Size::W).has_value();
        });
      case 'L':
        return number([](int64_t value, unsigned) { return logicalImmediate(value, Size::X).has_value(); });
      case 'M':
        return number([](int64_t value, unsigned bits) {
          return fitsWord(value, bits) && isMoveImmediate(value, Size::W);
        });
      case 'N': return number([](int64_t value, unsigned) { return isMoveImmediate(value, Size::X); });
      default: return std::nullopt;
    }
  }

  MachineRegister registerNamed(std::string_view name) const override {
    for (const std::string_view prefix : {"x", "w", "r"}) {
      if (const auto number = numberInRegisterName(name, prefix, Sp))
        return static_cast<MachineRegister>(*number);
    }
    for (const std::string_view prefix : {"v", "b", "h", "s", "d", "q", "z"}) {
      if (const auto number = numberInRegisterName(name, prefix, vectorRegisterCount))
        return static_cast<MachineRegister>(V0 + *number);
    }
    if (name == "sp" || name == "wsp") return Sp;
    if (name == "fp") return FramePointer;
    return name == "lr" ? MachineRegister{Link} : noMachineRegister;
  }

  bool isUnusedState(std::string_view name) const override {
    constexpr unsigned predicateCount = 16;
    constexpr std::string_view names[] = {"nzcv", "fpcr", "fpsr", "fpmr", "ffr", "vg", "za", "zt0"};
    return numberInRegisterName(name, "p", predicateCount) ||
           numberInRegisterName(name, "pn", predicateCount) || std::ranges::count(names, name) != 0;
  }

  bool isCondition(std::string_view name) const override {
    constexpr std::string_view names[] = {"eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl",
                                          "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"};
    return name.starts_with("@cc") && std::ranges::count(names, name.substr(3)) != 0;
  }

  // A module keeps only the features that we generate code for, so the text may use any. It may also name
  // another architecture, which must not hold for the code that follows.
  std::string withFeatures(std::string text, const TargetMachine& /*machine*/) const override {
    return fmt::format("{0}\n\t{1}\n\t{0}", ".arch armv8.7-a+crypto+sha3+sm4+fp16fml+memtag+rng+sve2", text);
  }

  bool printOperand(AssemblyText& text, const AssemblyOperand& operand, char modifier, bool /*isIntel*/,
                    std::span<const AssemblyOperand> /*all*/) const override {
    const Operand& value = operand.value;
    const bool isGeneral = modifier == 'w' || modifier == 'x';
    if (operand.constraint->isIndirect || (modifier == 'a' && value.isMachine())) {
      text.format("[{}]", nameFor(value.machineRegister()));
      return modifier == '\0' || modifier == 'a';
    }
    if (value.isSymbol()) {
      text.symbol(value.symbol(), value.value);
    } else if (value.isImmediate()) {
      isGeneral&& value.value == 0 ? text.format("{}zr", modifier) : text.format("{}", value.value);
    } else if (modifier == '\0' || (isGeneral && value.id == Sp)) {
      text << (modifier == 'w' ? "w" : "") << nameFor(value.machineRegister());
    } else {
      text << modifier << nameFor(value.machineRegister()).substr(1);
      return value.id >= V0 && value.id < Zero ? isAnyOf(modifier, 'b', 'h', 's', 'd', 'q', 'z') : isGeneral;
    }
    return modifier == '\0' || modifier == 'a' || isGeneral;
  }

  void printMove(AssemblyText& text, MachineRegister to, MachineRegister from) const override {
    text.format("\tmov {0}{2}, {1}{2}\n", nameFor(to), nameFor(from), to >= V0 ? ".16b" : "");
  }
  void printNumber(AssemblyText& text, MachineRegister to, size_t number) const override {
    text.format("\tmov {}, #{}\n", nameFor(to), number);
  }
  void printCondition(AssemblyText& text, MachineRegister to, std::string_view name) const override {
    text.format("\tcset {}, {}\n", nameFor(to), name.substr(3));
  }

 private:
  static std::string_view nameFor(MachineRegister reg) { return registerFile().registers[reg].name; }
};

}  // namespace

const AssemblyRules& assemblyRules() {
  static constexpr ArmAssemblyRules rules;
  return rules;
}

}  // namespace usm::aarch64
