// Every form of every aarch64 mnemonic goes through the assembler, and then runs.
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <unordered_map>

#include "assembly/syntax/operand_text.h"
#include "assembly/syntax/role_table.h"
#include "isa/aarch64/asm/roles_table.h"
#include "tests/assembly/role_oracle.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using Texts = std::vector<std::string>;

// x28 holds the state and x27 the code.
constexpr std::string_view trampoline = R"(
.macro each op
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,29,30
    \op x\n, [x28, #16 * \n]
  .endr
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \op q\n, [x28, #16 * (32 + \n)]
  .endr
.endm
.macro callers op
  adrp x2, saved
  add x2, x2, :lo12:saved
  .irp n, 3,18,19,20,21,22,23,24,25,26,27,28,29,30
    \op x\n, [x2, #8 * \n]
  .endr
  .irp n, 8,9,10,11,12,13,14,15
    \op d\n, [x2, #8 * (32 + \n)]
  .endr
.endm
.lcomm saved, 512
.globl runCase
runCase:
  mov x3, sp
  callers str
  mov x28, x0
  mov x27, x1
  ldr x0, [x28, #16 * 31]
  mov sp, x0
  .irp flag, 0,1,2,3
    ldrb w0, [x28, #16 * 65 + \flag]
    bfi x1, x0, #28 + \flag, #1
  .endr
  msr nzcv, x1
  msr fpsr, xzr
  each ldr
  br x27
resume:
  each str
  mov x0, sp
  str x0, [x28, #16 * 31]
  mrs x1, nzcv
  .irp flag, 0,1,2,3
    ubfx x0, x1, #28 + \flag, #1
    strb w0, [x28, #16 * 65 + \flag]
  .endr
  msr fpcr, xzr
  callers ldr
  mov sp, x3
  ret
)";

const OracleTarget target{.name = "aarch64",
                          .preamble = ".arch armv8.6-a+crypto+sha3+sm4+fp16+fp16fml+rng",
                          .emulatorOptions = {"-cpu", "max,pauth-impdef=on"},
                          .trampoline = std::string(trampoline),
                          .resume = "b resume",
                          .registers = ~(maskOf(27) | maskOf(28)),
                          // A signed return address counts as the same value.
                          .hasLooseSteps = [](std::string_view text) {
                            return text.starts_with("paci") || text.starts_with("auti");
                          }};

Texts split(std::string_view text, char separator) {
  Texts pieces;
  for (size_t at = 0; at <= text.size(); at += pieces.back().size() + 1) {
    pieces.emplace_back(text.substr(at, text.find(separator, at) - at));
  }
  return pieces;
}

// A spelling of an operand, in which `%` stands for the register's number.
struct Choice {
  std::string text;
  unsigned elementBytes = 0;  // 0 if it goes with any
  unsigned bytes = 0;         // of a whole vector
};
using Choices = std::vector<Choice>;

Choices anyOf(std::string_view alternatives) {
  Choices choices;
  for (const std::string& text : split(alternatives, '|')) choices.push_back({text});
  return choices;
}

Choices choicesOfKind(const std::string& kind) {
  static const Choices vectors{{"v%.8b", 1, 8},  {"v%.16b", 1, 16}, {"v%.2h", 2, 4},  {"v%.4h", 2, 8},
                               {"v%.8h", 2, 16}, {"v%.2s", 4, 8},   {"v%.4s", 4, 16}, {"v%.1d", 8, 8},
                               {"v%.2d", 8, 16}, {"v%.1q", 16, 16}};
  if (kind == "r") return anyOf("w%|x%");
  if (kind == "fp") return {{"b%", 1}, {"h%", 2}, {"s%", 4}, {"d%", 8}, {"q%", 16}};
  if (kind == "vec") return vectors;
  if (kind == "imm") return anyOf("#0|#3|#8|#16|#90|#0xff00");
  if (kind == "lane") {
    return {{"v%.b[0]", 1},  {"v%.b[11]", 1}, {"v%.4b[3]", 1}, {"v%.h[1]", 2}, {"v%.h[6]", 2},
            {"v%.2h[1]", 2}, {"v%.s[0]", 4},  {"v%.s[1]", 4},  {"v%.d[0]", 8}, {"v%.d[1]", 8}};
  }
  Choices lists;
  const Texts shapes = split(kind == "list" ? "8b 16b 4h 4s 1d 2d" : "b h s d", ' ');
  for (const std::string& shape : shapes) {
    for (const char* list :
         {"{{v20.{0}}}", "{{v31.{0}, v0.{0}}}", "{{v20.{0}-v22.{0}}}", "{{v20.{0} - v23.{0}}}"}) {
      const std::string text = fmt::format(fmt::runtime(list), shape);
      for (const std::string& lane : split(kind == "list" ? "" : "[0] [1]", ' '))
        lists.push_back({text + lane});
    }
  }
  return lists;
}

Choices choicesOf(const assembly::Pattern::Operand& operand) {
  static const std::map<std::string, std::string> words{
      {"float", "#0.0|#1.5"},
      {"symbol", "literal"},
      {"label", "literal"},
      {"shift", "lsl #0|lsl #12|lsl 16|lsr #9|asr #17|ror #8|msl #8|uxtb|sxth #1|uxtw|sxtw #2|uxtx"},
      {"condition", "eq|lo|mi|vs|hi|lt|gt|al"},
      {"prefetch", "pldl1keep"},
      {"[any]", "[x10]|[sp, #32]|[x10, -3]|[x10, #16]!|[x10], #-16|[x10, x11]|[x10, w11, sxtw #0]"},
      {"[unscaled]", "[x10]|[x10, #-24]"},
      {"[pair]", "[x10]|[x10, #32]|[sp, #-32]!|[sp], 32"},
      {"[signed]", "[x10, #8]|[x10, #8]!"},
      {"[list]", "[x10]|[x10], x11|[x10], #4|[x10], #32|[x10], #48"},
      {"[base]", "[x10]"}};
  Choices choices;
  for (std::string_view keywords = operand.role.keywords; !keywords.empty();)
    choices.push_back({std::string(assembly::takeUntil(keywords, '/'))});
  for (const std::string_view name : operand.kinds) {
    const std::string kind(name);
    for (const Choice& choice : words.contains(kind) ? anyOf(words.at(kind)) : choicesOfKind(kind))
      choices.push_back(choice);
  }
  if (operand.role.isOptional) choices.push_back({""});
  return choices;
}

// Spares the assembler most of the combinations of shapes that no instruction has.
bool isPlausible(const std::vector<const Choice*>& chosen, const Choice& next, size_t count) {
  if (next.elementBytes == 0 || chosen.empty() || chosen[0]->elementBytes == 0) return true;
  const Choice& first = *chosen[0];
  const Choice& previous = *chosen.back();
  if (next.text == (previous.elementBytes == 0 ? first : previous).text) return true;
  if (previous.elementBytes == 0) return false;
  if (next.text.ends_with(']')) return next.elementBytes == previous.elementBytes;
  if (first.text == "q%") return chosen.size() == 1 ? next.text == "s%" : next.bytes == 16;
  if ((first.bytes == 0) != (next.bytes == 0)) return first.bytes == 0 && count == 2;
  if (chosen.size() > 1 && first.text != previous.text) return false;
  const auto [narrow, wide] = std::minmax(
      first, next, [](const Choice& a, const Choice& b) { return a.elementBytes < b.elementBytes; });
  if (wide.elementBytes == 4 * narrow.elementBytes) return wide.bytes == narrow.bytes && chosen.size() == 1;
  return wide.elementBytes == 2 * narrow.elementBytes && wide.bytes >= narrow.bytes &&
         wide.bytes <= 2 * narrow.bytes;
}

void addOperandLists(const std::vector<Choices>& slots, std::vector<const Choice*>& chosen, Texts& lists) {
  if (chosen.size() < slots.size()) {
    for (const Choice& choice : slots[chosen.size()]) {
      if (!isPlausible(chosen, choice, slots.size())) continue;
      chosen.push_back(&choice);
      addOperandLists(slots, chosen, lists);
      chosen.pop_back();
    }
    return;
  }
  std::string& list = lists.emplace_back();
  for (size_t i = 0; i < chosen.size() && !chosen[i]->text.empty(); i++) {
    list += (i == 0 ? " " : ", ") + chosen[i]->text;
    if (const size_t at = list.find('%'); at != std::string::npos) list[at] = static_cast<char>('2' + i);
  }
}

Texts operandListsOf(const assembly::Pattern& pattern) {
  std::vector<Choices> slots;
  for (const assembly::Pattern::Operand& operand : pattern.operands) {
    if (!operand.role.isImplied) slots.push_back(choicesOf(operand));
  }
  std::vector<const Choice*> chosen;
  Texts lists;
  addOperandLists(slots, chosen, lists);
  return lists;
}

// What the patterns do not lead to: idioms, special registers and the other sizes of immediates.
const Texts specialForms = split(
    "add x2, sp, w3, lsl #2|eor x2, x3, x3|sub w2, w2, w2|subs x2, x3, x3|sbc x2, x3, x3|sbcs x2, x3, x3|cmp "
    "x2, x2|bic x2, x3, x3|"
    "bics x2, x3, x3|orn x2, x3, x3|eon x2, x3, x3|eor x2, x3, x3, lsr #3|sub x2, x3, w3, uxtw|sub x2, x3, "
    "w3|"
    "eor v2.8b, v3.8b, v3.8b|sub v2.4s, v2.4s, v2.4s|cmeq v2.4s, v3.4s, v3.4s|cmhi d2, d3, d3|cmge d2, d3, "
    "d3|"
    "orr v2.16b, v3.16b, v3.16b|orr x2, xzr, x3|orr w2, wzr, #0xff|orr x2, x3, xzr|mov x2, xzr|mov w2, #-2|"
    "mov sp, x2|mov x2, sp|mov w2, wsp|add sp, sp, x2|sub sp, sp, x2, uxtx|add x2, sp, w3|and sp, x2, #-32|"
    "sub sp, sp, #4096|add x2, x3, #-5|cmp sp, x2|fmov d2, xzr|mov v2.d[0], xzr|str xzr, [x10]|ldr xzr, "
    "[x10]|"
    "stp xzr, x2, [x10]|ldp x10, x2, [x10]|movk x2, #7, lsl #48|movn x2, #7, lsl #32|add x2, x3, x4, lsl #32|"
    "orr x2, x3, x4, lsr #40|bic x2, x3, #0xff|ubfm x2, x3, #40, #15|sbfx x2, x3, #31, #2|asr x2, x3, #63|"
    "extr x2, x3, x4, #33|add fp, lr, ip0|ADD X2, X3, IP1|ldr x2, =0x123456789|ldr w2, =-2|ldr q2, =7|"
    "ldr x2, =literal|movk x2, #:abs_g1_nc:literal|add x2, x3, :lo12:literal|ld1 {v2.4s}[1], [x10]|"
    "mul v2.4s, v3.4s, v31.4s[3]|fcmla v2.8h, v3.8h, v31.h[3], #90|rmif x2, #3, #5|casp x30, xzr, x2, x3, "
    "[x10]",
    '|');

// Their results are not a function of the registers and memory, or they do not go on.
bool canRun(const std::string& text, const ReadInstruction& read) {
  for (const char* part : {"svc", "ldra", "rndr", "s3_3_c2_c4", "ct_el0", "msr tpidr", "msr dit", "dc zva",
                           "dc cvap", "dc cvadp"}) {
    if (text.find(part) != std::string::npos) return false;
  }
  return read.control.flow == assembly::Flow::Next;
}

TEST(Aarch64Roles, HoldWhenEveryFormIsRun) {
  if (!Toolchain::of("aarch64").isAvailable()) GTEST_SKIP() << "no toolchain for aarch64";
  Texts candidates = specialForms;
  std::set<std::string> rows;  // each mnemonic with each of its patterns
  std::unordered_multimap<std::string, const std::string*> origins;
  std::map<std::string_view, Texts> operandLists;
  assembly::RoleTable(aarch64::roleText)
      .forEach([&](std::string_view name, const assembly::Pattern& pattern) {
        const std::string mnemonic(name);
        if (!operandLists.contains(pattern.text)) operandLists[pattern.text] = operandListsOf(pattern);
        const std::string& origin = *rows.insert(fmt::format("{}: {}", pattern.text, mnemonic)).first;
        for (const std::string& list : operandLists[pattern.text])
          origins.emplace(candidates.emplace_back(mnemonic + list), &origin);
      });

  const assembly::Syntax& syntax = syntaxOf("aarch64");
  std::set<std::string> unproven = rows;
  Texts runnable;
  for (const std::string& text : acceptedByAssembler(target, candidates)) {
    if (text == "hint #90") continue;  // it has no meaning yet, and is refused
    for (auto [at, end] = origins.equal_range(text); at != end; ++at) unproven.erase(*at->second);
    try {
      if (canRun(text, ReadInstruction(syntax, text))) runnable.push_back(text);
    } catch (const CompileError& error) {
      ADD_FAILURE() << text << ": " << error.what();
    }
  }
  EXPECT_THAT(unproven, testing::IsEmpty());
  RecordProperty("candidates", static_cast<int>(candidates.size()));
  RecordProperty("run", static_cast<int>(runnable.size()));
  for (const std::string& fault : findWrongRoles(target, syntax, runnable)) ADD_FAILURE() << fault;
}

// Reads as the real one does, and then plants the fault that follows `//`.
class FaultySyntax final : public assembly::Syntax {
 public:
  FaultySyntax() : Syntax(syntaxOf("aarch64").assembler, syntaxOf("aarch64").conventions) {}

  void describe(assembly::InstructionSink& sink) const override {
    const std::string_view text = sink.instructionText;
    syntaxOf("aarch64").read(text.substr(0, text.find(" //")), sink);
    if (text.ends_with("reads less")) sink.mentions.back().reads &= sink.mentions.back().reads - 1;
    if (text.ends_with("writes less")) sink.mentions[0].writes >>= 1;
    if (text.ends_with("writes more")) sink.mentions[0].writes = 0xFFFF;
    if (text.ends_with("low")) sink.mentions.back().use = assembly::Mention::Use::LowToHigh;
    if (text.ends_with("step")) sink.steps[0].constant++;
  }
  bool endsInName(std::string_view) const override { return false; }
  MachineRegister findRegister(std::string_view) const override { return noMachineRegister; }
  std::string spell(MachineRegister, uint8_t) const override { return {}; }
  std::string nameOf(MachineRegister) const override { return {}; }
  unsigned dwarfNumber(MachineRegister) const override { return 0; }
  std::optional<std::string> adjustStack(int64_t) const override { return {}; }
  std::optional<std::string> store(MachineRegister, unsigned, int64_t) const override { return {}; }
  std::optional<std::string> load(MachineRegister, unsigned, int64_t) const override { return {}; }
  std::optional<std::string> displace(std::string_view, int64_t) const override { return {}; }
};

TEST(Aarch64Roles, TheOracleFindsPlantedFaults) {
  if (!Toolchain::of("aarch64").isAvailable()) GTEST_SKIP() << "no toolchain for aarch64";
  const Texts faulty{"fadd d2, d3, d4 // reads less",
                     "add w2, w3, w4 // writes less",
                     "xtn2 v2.4s, v3.2d // writes more",
                     "rev x2, x3 // low",
                     "add x2, x3, #4 // step",
                     "ldr x2, [x10] // step",
                     "str x2, [x10] // step"};
  EXPECT_THAT(findWrongRoles(target, FaultySyntax(), faulty), testing::SizeIs(faulty.size()));
}

}  // namespace
}  // namespace usm::test
