// GCC's manual: "Machine Constraints", "x86 Operand Modifiers" and "Flag Output Operands".
#include <algorithm>
#include <cctype>

#include "engine/code/assembly_text.h"
#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target_parts.h"
#include "engine/support/characters.h"
#include "isa/x86_64/registers.h"

namespace usm::x86_64 {
namespace {

// With a width of 8 to 64 bits or, for a vector register, up to 512.
std::string nameAtWidth(MachineRegister reg, unsigned bits) {
  const std::string name(registerFile().registers[reg].name);
  if (reg >= Xmm0) return (bits <= 128 ? 'x' : bits == 256 ? 'y' : 'z') + name.substr(1);
  if (bits >= 64) return name;
  if (reg >= R8) return name + (bits == 32 ? 'd' : bits == 16 ? 'w' : 'b');
  if (bits == 8) return name.substr(1, reg < Rsp ? 1 : 2) + 'l';
  return (bits == 32 ? "e" : "") + name.substr(1);
}

template <uint64_t highest>
bool isUpTo(int64_t value, unsigned bits) {
  return zeroExtend(value, bits) <= highest;
}

bool isAmongNames(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

class X86AssemblyRules final : public AssemblyRules {
 public:
  constexpr X86AssemblyRules() {
    commentStart = "#";
    jumpMnemonic = "jmp";
    intelOpening = "\t.intel_syntax noprefix\n";
    intelClosing = "\t.att_syntax\n";
    foldsAddresses = true;
  }

  std::optional<ConstraintCode> meaningOf(std::string_view code) const override {
    const auto& [general, vectors] = registerFile().allocatable;
    const auto number = [](bool (*fits)(int64_t, unsigned)) { return ConstraintCode{.allowsNumber = fits}; };
    if (code == "^Yz") return ConstraintCode{maskOf(Xmm0)};
    if (isAmongNames(code, {"x", "v", "^Yi", "^Yt", "^Y2"})) return ConstraintCode{vectors};
    if (code == "^Ws") return ConstraintCode{.allowsSymbol = true};
    switch (code.size() == 1 ? code[0] : '\0') {
      case 'q':
      case 'l': return ConstraintCode{general};
      case 'R': return ConstraintCode{general & (maskOf(R8) - 1)};
      case 'Q': return ConstraintCode{maskOf(Rsp) - 1};
      case 'a':
      case 'A': return ConstraintCode{maskOf(Rax)};
      case 'b': return ConstraintCode{maskOf(Rbx)};
      case 'c': return ConstraintCode{maskOf(Rcx)};
      case 'd': return ConstraintCode{maskOf(Rdx)};
      case 'S': return ConstraintCode{maskOf(Rsi)};
      case 'D': return ConstraintCode{maskOf(Rdi)};
      case 'I': return number(isUpTo<31>);
      case 'J': return number(isUpTo<63>);
      case 'M': return number(isUpTo<3>);
      case 'N': return number(isUpTo<UINT8_MAX>);
      case 'O': return number(isUpTo<INT8_MAX>);
      case 'Z': return number(isUpTo<UINT32_MAX>);
      case 'K': return number([](int64_t value, unsigned) { return fitsSigned(value, 8); });
      case 'e': return number([](int64_t value, unsigned) { return fitsSigned(value, 32); });
      case 'L':
        return number([](int64_t value, unsigned bits) {
          return isAnyOf(zeroExtend(value, bits), uint64_t{UINT8_MAX}, uint64_t{UINT16_MAX},
                         uint64_t{UINT32_MAX});
        });
      default: return std::nullopt;
    }
  }

  MachineRegister registerNamed(std::string_view name) const override {
    for (const std::string_view prefix : {"xmm", "ymm", "zmm"}) {
      if (const auto number = numberInRegisterName(name, prefix, Flags - Xmm0)) return xmm(*number);
    }
    for (MachineRegister reg = Rax; reg < Xmm0 && !name.empty(); reg++) {
      for (const unsigned bits : {8U, 16U, 32U, 64U}) {
        if (name == nameAtWidth(reg, bits)) return reg;
      }
    }
    return noMachineRegister;
  }

  MachineRegister clobberedBy(std::string_view name) const override {
    return isAmongNames(name, {"ah", "bh", "ch", "dh"}) ? registerNamed(std::string{name[0], 'x'})
                                                        : registerNamed(name);
  }

  // GNU's assembler reads such a name as an operator, a size or a register, whatever its case.
  bool isIntelKeyword(std::string_view symbol) const override {
    std::string name(symbol);
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    for (const std::string_view prefix : {"cr", "db", "dr", "tr"}) {
      if (numberInRegisterName(name, prefix, 16)) return true;
    }
    const bool isState = isUnusedState(name) && (name == "st" || isDigit(name.back()));
    return isState || clobberedBy(name) != noMachineRegister ||
           isAmongNames(
               name, {"and",     "eq",      "ge",    "gt",    "le",     "lt",     "mod",   "ne",    "not",
                      "or",      "shl",     "shr",   "xor",   "offset", "short",  "near",  "far",   "flat",
                      "byte",    "word",    "dword", "fword", "qword",  "mmword", "tbyte", "oword", "xmmword",
                      "ymmword", "zmmword", "cs",    "ds",    "es",     "fs",     "gs",    "ss",    "rip",
                      "eip",     "riz",     "eiz",   "axl",   "bxl",    "cxl",    "dxl"});
  }

  bool isUnusedState(std::string_view name) const override {
    constexpr unsigned vectorCount = 32;  // with AVX-512
    for (const std::string_view prefix : {"xmm", "ymm", "zmm"}) {
      if (numberInRegisterName(name, prefix, vectorCount)) return registerNamed(name) == noMachineRegister;
    }
    for (const std::string_view prefix : {"k", "mm", "tmm", "bnd"}) {
      if (numberInRegisterName(name, prefix, 8)) return true;
    }
    return name == "st" || name.starts_with("st(") ||
           isAmongNames(name,
                        {"flags", "eflags", "dirflag", "fpsr", "fpcr", "fpsw", "fpcw", "mxcsr", "redzone"});
  }

  bool isCondition(std::string_view name) const override {
    if (!name.starts_with("@cc")) return false;
    name.remove_prefix(name.starts_with("@ccn") ? 4 : 3);
    return isAmongNames(name, {"a", "ae", "b", "be", "c", "e", "g", "ge", "l", "le", "o", "p", "s", "z"});
  }

  bool isStackRegister(std::string_view codes) const override {
    return isAmongNames(codes, {"{st}", "{st(0)}", "{st(1)}", "t", "u", "f"});
  }

  // LLVM needs no prefix on registers after a bare `.intel_syntax`.
  std::string forGnuAssembler(std::string text) const override {
    constexpr std::string_view directive = ".intel_syntax";
    const std::string bare = withoutSlashComments(text);
    text.clear();
    for (size_t start = 0, end = 0; start < bare.size(); start = end) {
      end = std::min(bare.find('\n', start), bare.size() - 1) + 1;
      const std::string_view line = std::string_view(bare).substr(start, end - start);
      const size_t first = line.find_first_not_of(" \t");
      const bool isBare = first != line.npos && line.substr(first).starts_with(directive) &&
                          line.find_first_not_of(" \t\r\n", first + directive.size()) == line.npos;
      text += isBare ? intelOpening : line;
    }
    return text;
  }

  bool printOperand(AssemblyText& text, const AssemblyOperand& operand, char modifier, bool isIntel,
                    std::span<const AssemblyOperand> all) const override {
    const Operand& value = operand.value;
    if (isStackRegister(operand.constraint->codes)) {
      text.format("{}st({})", isIntel ? "" : "%", depthOf(operand, all));
      return modifier == '\0';
    }
    const bool isWidth = std::string_view("bhwkqxtg").find(modifier) != std::string_view::npos;
    if (operand.constraint->isIndirect || modifier == 'a') {
      if (modifier == 'P' && value.isSymbol()) {
        text.symbol(value.symbol(), value.value);
        return true;
      }
      printAddress(text, value.withValue(value.value + (modifier == 'H' ? 8 : 0)), isIntel);
      return isWidth || isAnyOf(modifier, '\0', 'a', 'H', 'P');
    }
    if (value.isMachine()) return printRegister(text, operand, modifier, isIntel);
    const bool isBare = modifier == 'P' || modifier == 'p';
    if (!isBare) text << (!isIntel ? "$" : value.isSymbol() ? "offset " : "");
    value.isSymbol() ? text.symbol(value.symbol(), value.value) : text.format("{}", value.value);
    return isWidth || isBare || modifier == '\0' || modifier == 'V';
  }

  void printMove(AssemblyText& text, MachineRegister to, MachineRegister from) const override {
    text.format("\t{} %{}, %{}\n", to >= Xmm0 ? "movaps" : "movq", nameAtWidth(from, 64),
                nameAtWidth(to, 64));
  }
  void printNumber(AssemblyText& text, MachineRegister to, size_t number) const override {
    text.format("\tmovl ${}, %{}\n", number, nameAtWidth(to, 32));
  }
  void printCondition(AssemblyText& text, MachineRegister to, std::string_view name) const override {
    text.format("\tset{0} %{1}\n\tmovzbl %{1}, %{2}\n", name.substr(3), nameAtWidth(to, 8),
                nameAtWidth(to, 32));
  }

  // The deepest goes first. A gap above one that has asked for %st(1) is filled with a zero.
  void printStackInputs(AssemblyText& text, std::span<const AssemblyOperand> all) const override {
    for (size_t depth = stackSizeOf(all, Constraint::Kind::Input); depth-- > 0;) {
      const AssemblyOperand* const input = atDepth(all, Constraint::Kind::Input, depth);
      input != nullptr ? printStackAccess(text, "fld", *input) : text.format("\tfldz\n");
    }
  }
  // Generated code keeps nothing on the stack, so it need not know which inputs the text has popped.
  void printStackOutputs(AssemblyText& text, std::span<const AssemblyOperand> all) const override {
    for (size_t depth = 0; depth < stackSizeOf(all, Constraint::Kind::Output); depth++) {
      const AssemblyOperand* const output = atDepth(all, Constraint::Kind::Output, depth);
      output != nullptr ? printStackAccess(text, "fstp", *output) : text.format("\tfstp %st(0)\n");
    }
    for (size_t depth = 0; depth < stackSizeOf(all, Constraint::Kind::Input); depth++)
      text.format("\tffree %st({})\n", depth);
  }

 private:
  static bool printRegister(AssemblyText& text, const AssemblyOperand& operand, char modifier, bool isIntel) {
    const MachineRegister reg = operand.value.machineRegister();
    unsigned bits = operand.constraint->bits != 0 ? operand.constraint->bits : 64;
    if (modifier == 'A') text << '*';
    if (!isIntel && modifier != 'V') text << '%';
    if (modifier == 'h') {
      text << nameAtWidth(reg, 16)[0] << 'h';
      return reg < Rsp;
    }
    const size_t step = std::string_view(reg < Xmm0 ? "bwkq" : "xtg").find(modifier);
    if (step != std::string_view::npos) bits = (reg < Xmm0 ? 8U : 128U) << step;
    text << nameAtWidth(reg, modifier == 'V' ? 64 : bits);
    return step != std::string_view::npos || isAnyOf(modifier, '\0', 'A', 'V', 'P');
  }

  static void printAddress(AssemblyText& text, const Operand& base, bool isIntel) {
    if (base.isImmediate()) {
      text.format("{}", base.value);
    } else if (base.isSymbol()) {
      (text << (isIntel ? "[rip+" : "")).symbol(base.symbol(), base.value);
      text << (isIntel ? "]" : "(%rip)");
    } else if (isIntel) {
      text.format("[{}{:+}]", nameAtWidth(base.machineRegister(), 64), base.value);
    } else {
      if (base.value != 0) text.format("{}", base.value);
      text.format("(%{})", nameAtWidth(base.machineRegister(), 64));
    }
  }

  // One that may be anywhere on the stack lies below the inputs that have asked for a place.
  size_t depthOf(const AssemblyOperand& operand, std::span<const AssemblyOperand> all) const {
    const std::string_view codes = operand.constraint->codes;
    if (codes != "f") return codes == "u" || codes == "{st(1)}" ? 1 : 0;
    size_t fixedCount = 0;
    size_t earlierCount = 0;
    for (const AssemblyOperand& other : all) {
      if (other.constraint->kind != operand.constraint->kind || !isStackRegister(other.constraint->codes))
        continue;
      if (other.constraint->codes != "f") {
        fixedCount = std::max(fixedCount, depthOf(other, all) + 1);
      } else if (other.constraint < operand.constraint) {
        earlierCount++;
      }
    }
    return fixedCount + earlierCount;
  }

  size_t stackSizeOf(std::span<const AssemblyOperand> all, Constraint::Kind kind) const {
    size_t size = 0;
    for (const AssemblyOperand& each : all) {
      if (each.constraint->kind == kind && isStackRegister(each.constraint->codes))
        size = std::max(size, depthOf(each, all) + 1);
    }
    return size;
  }

  const AssemblyOperand* atDepth(std::span<const AssemblyOperand> all, Constraint::Kind kind,
                                 size_t depth) const {
    const auto found = std::ranges::find_if(all, [&](const AssemblyOperand& it) {
      return it.constraint->kind == kind && isStackRegister(it.constraint->codes) &&
             depthOf(it, all) == depth;
    });
    return found != all.end() ? &*found : nullptr;
  }

  static void printStackAccess(AssemblyText& text, std::string_view mnemonic,
                               const AssemblyOperand& operand) {
    const unsigned bits = operand.constraint->bits;
    text.format("\t{}{} ", mnemonic, bits == 32 ? 's' : bits == 64 ? 'l' : 't');
    printAddress(text, operand.value, false);
    text << '\n';
  }
};

}  // namespace

const AssemblyRules& assemblyRules() {
  static constexpr X86AssemblyRules rules;
  return rules;
}

}  // namespace usm::x86_64
