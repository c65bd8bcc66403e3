// GNU assembly for A64: the names of registers, instructions written as words, and the few that are emitted.
#include <cstring>

#include "engine/plugin/target_parts.h"
#include "isa/aarch64/asm/mentions.h"

namespace usm::aarch64 {
namespace {

using assembly::InstructionSink;
using assembly::Mention;
using assembly::Step;

// An instruction that people write as a word, for the sake of old assemblers.
struct WordForm {
  uint32_t bits;
  std::string_view text;  // with a letter in braces for each of the fields below
};

struct WordField {
  char letter;
  unsigned shift;
  unsigned width;
};
constexpr WordField wordFields[] = {{'d', 0, 5},  {'n', 5, 5},  {'m', 16, 5}, {'a', 10, 5},
                                    {'r', 10, 6}, {'i', 12, 2}, {'h', 5, 7}};

constexpr WordForm wordForms[] = {
    {0xD503201F, "hint {h}"},
    {0x4E284800, "aese v{d}.16b, v{n}.16b"},
    {0x4E285800, "aesd v{d}.16b, v{n}.16b"},
    {0x4E286800, "aesmc v{d}.16b, v{n}.16b"},
    {0x4E287800, "aesimc v{d}.16b, v{n}.16b"},
    {0x0EE0E000, "pmull v{d}.1q, v{n}.1d, v{m}.1d"},
    {0x4EE0E000, "pmull2 v{d}.1q, v{n}.2d, v{m}.2d"},
    {0x5E000000, "sha1c q{d}, s{n}, v{m}.4s"},
    {0x5E001000, "sha1p q{d}, s{n}, v{m}.4s"},
    {0x5E002000, "sha1m q{d}, s{n}, v{m}.4s"},
    {0x5E003000, "sha1su0 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0x5E280800, "sha1h s{d}, s{n}"},
    {0x5E281800, "sha1su1 v{d}.4s, v{n}.4s"},
    {0x5E004000, "sha256h q{d}, q{n}, v{m}.4s"},
    {0x5E005000, "sha256h2 q{d}, q{n}, v{m}.4s"},
    {0x5E282800, "sha256su0 v{d}.4s, v{n}.4s"},
    {0x5E006000, "sha256su1 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0xCE608000, "sha512h q{d}, q{n}, v{m}.2d"},
    {0xCE608400, "sha512h2 q{d}, q{n}, v{m}.2d"},
    {0xCEC08000, "sha512su0 v{d}.2d, v{n}.2d"},
    {0xCE608800, "sha512su1 v{d}.2d, v{n}.2d, v{m}.2d"},
    {0xCE000000, "eor3 v{d}.16b, v{n}.16b, v{m}.16b, v{a}.16b"},
    {0xCE200000, "bcax v{d}.16b, v{n}.16b, v{m}.16b, v{a}.16b"},
    {0xCE608C00, "rax1 v{d}.2d, v{n}.2d, v{m}.2d"},
    {0xCE800000, "xar v{d}.2d, v{n}.2d, v{m}.2d, {r}"},
    {0xCE400000, "sm3ss1 v{d}.4s, v{n}.4s, v{m}.4s, v{a}.4s"},
    {0xCE408000, "sm3tt1a v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE408400, "sm3tt1b v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE408800, "sm3tt2a v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE408C00, "sm3tt2b v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE60C000, "sm3partw1 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0xCE60C400, "sm3partw2 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0xCEC08400, "sm4e v{d}.4s, v{n}.4s"},
    {0xCE60C800, "sm4ekey v{d}.4s, v{n}.4s, v{m}.4s"},
};

std::optional<std::string> disassemble(uint32_t word, const WordForm& form) {
  if (word >> 21 != form.bits >> 21) return std::nullopt;
  std::string text(form.text);
  uint32_t rest = word;
  for (const auto [letter, shift, width] : wordFields) {
    const size_t at = text.find(std::string{'{', letter, '}'});
    if (at == std::string::npos) continue;
    const uint32_t mask = (1U << width) - 1;
    text.replace(at, 3, std::to_string((word >> shift) & mask));
    rest &= ~(mask << shift);
  }
  if (rest != form.bits) return std::nullopt;
  return text;
}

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

int64_t displacedConstant(const Step& step, int64_t amount) {
  return static_cast<int64_t>(static_cast<uint64_t>(step.constant) + amount);
}

// A move counts as an addition of zero.
std::optional<std::string> displaceSum(std::string_view text, const RoleForm& form, const Step& step,
                                       int64_t amount) {
  const auto operands = assembly::splitOperands(assembly::splitMnemonic(text).rest, {});
  const auto isGeneral = [&](size_t i) { return parseOperand(operands[i]).kind == TextOperand::General; };
  if (!form.implied.empty() || !isGeneral(0) || !isGeneral(1) || (operands.size() > 2 && isGeneral(2))) {
    return std::nullopt;
  }
  if (!step.isInexact) return addConstant(operands[0], operands[1], displacedConstant(step, amount));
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
  const int64_t offset = displacedConstant(step, amount);
  if (!reaches(addressing, offset, step.size)) return std::nullopt;
  return fmt::format("{}, #{}]", start, offset);
}

class A64Syntax final : public assembly::Syntax {
 public:
  A64Syntax()
      : Syntax({.lineComment = "//",
                .wordBytes = 4,
                .vectorBytes = 16,
                .flags = Flags,
                .allFlags = AllFlags,
                .link = Link,
                .linkerScratch = maskOf(Scratch) | maskOf(X17),
                .ofThePlatform = maskOf(X17 + 1),
                .hiddenArguments = maskOf(ResultAddress)}) {}

  void read(std::string_view text, InstructionSink& sink) const override { readInstruction(text, sink); }

  bool readBytes(std::string_view bytes, InstructionSink& sink) const override {
    uint32_t word = 0;
    if (bytes.size() != sizeof word) return false;
    std::memcpy(&word, bytes.data(), sizeof word);
    for (const WordForm& form : wordForms) {
      const std::optional<std::string> text = disassemble(word, form);
      if (!text) continue;
      try {
        readInstruction(*text, sink);
      } catch (const CompileError&) {
        return false;  // a hint that has no meaning yet
      }
      for (Mention& mention : sink.mentions) {
        mention.allowed = maskOf(mention.reg);
        mention.offset = mention.length = 0;
      }
      return true;
    }
    return false;
  }

  MachineRegister findRegister(std::string_view name) const override {
    name.remove_prefix(name.starts_with('%'));
    const std::optional<RegisterName> found = matchRegister(name);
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
    const RoleForm* form = nullptr;
    try {
      form = &readInstruction(text, sink);
    } catch (const CompileError&) {
      return std::nullopt;  // it needs the value of a symbol
    }
    if (sink.steps.empty() || sink.steps[0].left == assembly::noMention) return std::nullopt;
    if (form->action == Action::Add || form->action == Action::Subtract || form->action == Action::Copy) {
      return displaceSum(text, *form, sink.steps[0], amount);
    }
    if (form->slots.empty() || form->slots.back().type != Slot::Type::Memory) return std::nullopt;
    return displaceAccess(text, form->slots.back().addressing, sink, amount);
  }

 private:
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
