// GNU assembly for A64: the names of registers, and the few instructions that are emitted.
#include "assembly/syntax/syntax.h"

#include "engine/plugin/target_parts.h"
#include "isa/aarch64/asm/assembler.h"
#include "isa/aarch64/asm/bytes.h"
#include "isa/aarch64/asm/mentions.h"

namespace usm::aarch64 {
namespace {

using assembly::InstructionSink;
using assembly::Mention;
using assembly::Step;

// For reading an instruction with no file around it, so that only plain numbers have values.
struct LoneSink final : InstructionSink {
  std::optional<int64_t> evaluate(std::string_view) override { return std::nullopt; }
  void setTarget(std::string_view) override {}
};

bool isWithin(int64_t offset, int64_t scale, int64_t least, int64_t most) {
  return offset % scale == 0 && offset / scale >= least && offset / scale <= most;
}

// For `ldr` and `str` the assembler chooses between the scaled and the unscaled form.
bool reaches(Addressing addressing, int64_t offset, int64_t size) {
  switch (addressing) {
    case Addressing::Any: return isWithin(offset, size, 0, 4095) || isWithin(offset, 1, -256, 255);
    case Addressing::Unscaled: return isWithin(offset, 1, -256, 255);
    case Addressing::Pair: return isWithin(offset, size, -64, 63);
    case Addressing::Signed: return isWithin(offset, size, -512, 511);
    default: return false;
  }
}

std::optional<std::string> addConstant(std::string_view to, std::string_view from, int64_t amount) {
  const std::string_view mnemonic = amount < 0 ? "sub" : "add";
  const uint64_t size = amount < 0 ? -static_cast<uint64_t>(amount) : amount;
  if (size < 4096) return fmt::format("{}\t{}, {}, #{}", mnemonic, to, from, size);
  if (size % 4096 != 0 || size / 4096 >= 4096) return std::nullopt;
  return fmt::format("{}\t{}, {}, #{}, lsl #12", mnemonic, to, from, size / 4096);
}

// An offset that is an expression stays one, and then it is the assembler that checks the range.
std::optional<std::string> displaceExpression(const TextOperand& offset, int64_t amount) {
  const auto [relocation, expression] = parseImmediate(offset.text);
  if (offset.kind != TextOperand::Expression || !relocation.empty()) return std::nullopt;
  return fmt::format("#({}){:+}", expression, amount);
}

// A move counts as an addition of zero.
std::optional<std::string> displaceSum(std::string_view text, const AssemblyForm& form, const Step& step,
                                       int64_t amount) {
  const auto operands = assembly::splitOperands(assembly::splitMnemonic(text).rest, {});
  const auto isGeneral = [&](size_t i) { return parseOperand(operands[i]).kind == TextOperand::General; };
  if (form.flagsSet != 0 || !isGeneral(0) || !isGeneral(1) || (operands.size() > 2 && isGeneral(2))) {
    return std::nullopt;
  }
  if (!step.isInexact)
    return addConstant(operands[0], operands[1], assembly::wrappingSum(step.constant, amount));
  const auto offset =
      displaceExpression(parseOperand(operands[2]), form.action == Action::Add ? amount : -amount);
  if (!offset || operands.size() > 3) return std::nullopt;
  return fmt::format("{}{}", text.substr(0, operands[2].data() - text.data()), *offset);
}

std::optional<std::string> displaceAccess(std::string_view text, Addressing addressing,
                                          const InstructionSink& read, int64_t amount) {
  const Step& step = read.steps[0];
  const Mention& base = read.mentions[step.left];
  if (base.writes != 0) return std::nullopt;
  const std::string_view start = text.substr(0, base.offset + base.length);
  if (step.isInexact) {
    const auto offset = displaceExpression(parseAddress(text.substr(start.rfind('[')), {}).offset, amount);
    return offset ? std::optional(fmt::format("{}, {}]", start, *offset)) : std::nullopt;
  }
  const int64_t offset = assembly::wrappingSum(step.constant, amount);
  if (!reaches(addressing, offset, step.size)) return std::nullopt;
  return fmt::format("{}, #{}]", start, offset);
}

constexpr assembly::Conventions aapcs64{
    .vectorBytes = 16,
    .listCycle = 32,
    .flags = Flags,
    .allFlags = AllFlags,
    .link = Link,
    .linkerScratch = maskOf(Scratch) | maskOf(X17),
    .ofThePlatform = maskOf(X17 + 1),
    .hiddenArguments = maskOf(ResultAddress),
};

class A64Syntax final : public assembly::Syntax {
 public:
  A64Syntax() : Syntax(assemblerInfo, aapcs64) {}

  bool endsInName(std::string_view mnemonic) const override { return formTable().endsInName(mnemonic); }

  MachineRegister findRegister(std::string_view name) const override {
    name.remove_prefix(name.starts_with('%'));
    const std::optional<NamedRegister> found = matchRegister(name);
    return found && found->text == name ? found->reg : noMachineRegister;
  }

  std::string spell(MachineRegister reg, uint8_t view) const override {
    if (reg == Sp) return view == ViewW ? "wsp" : "sp";
    return fmt::format("{}{}", viewLetters[view], reg % 32);
  }

  std::string nameOf(MachineRegister reg) const override {
    return std::string(registerFile().registers[reg].name);
  }

  unsigned dwarfNumber(MachineRegister reg) const override { return reg < V0 ? reg : 64 + (reg - V0); }

  std::optional<std::string> adjustStack(int64_t amount) const override {
    return addConstant("sp", "sp", amount);
  }

  std::optional<std::string> store(MachineRegister reg, unsigned size, int64_t offset) const override {
    return accessStack("str", reg, size, offset);
  }

  std::optional<std::string> load(MachineRegister reg, unsigned size, int64_t offset) const override {
    return accessStack("ldr", reg, size, offset);
  }

  std::optional<std::string> displace(std::string_view text, int64_t amount) const override {
    LoneSink sink;
    const AssemblyForm* form = nullptr;
    try {
      form = matchInstruction(text, {}).form;
      read(text, sink);
    } catch (const CompileError&) {
      return std::nullopt;  // it needs the value of a symbol
    }
    if (sink.steps.empty() || sink.steps[0].left == assembly::noMention) return std::nullopt;
    if (form->action == Action::Add || form->action == Action::Subtract || form->action == Action::Copy) {
      return displaceSum(text, *form, sink.steps[0], amount);
    }
    if (form->written().empty() || form->written().back().type != Role::Type::Memory) return std::nullopt;
    return displaceAccess(text, form->written().back().addressing, sink, amount);
  }

 private:
  void describe(InstructionSink& sink) const override {
    describeInstruction(matchInstruction(sink.instructionText, sink.location), sink);
  }
  std::string disassemble(std::string_view bytes) const override { return disassembleBytes(bytes); }

  static std::optional<std::string> accessStack(std::string_view mnemonic, MachineRegister reg, unsigned size,
                                                int64_t offset) {
    if ((size != 8 && (size != 16 || reg < V0)) || !reaches(Addressing::Any, offset, size))
      return std::nullopt;
    return fmt::format("{}\t{}{}, [sp, #{}]", mnemonic,
                       reg < V0    ? 'x'
                       : size == 8 ? 'd'
                                   : 'q',
                       reg % 32, offset);
  }
};

}  // namespace

const assembly::Syntax& assemblySyntax() {
  static const A64Syntax syntax;
  return syntax;
}

}  // namespace usm::aarch64
