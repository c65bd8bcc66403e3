// What running riscv64 instructions cannot show: control, constraints, names, refusals and what is emitted.
#include <gmock/gmock.h>

#include "isa/riscv64/registers.h"
#include "tests/assembly/role_oracle.h"
#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::riscv64 {
namespace {

using assembly::Flow;
using assembly::Mention;
using testing::ElementsAre;
using testing::HasSubstr;

const assembly::Syntax& syntax() { return test::syntaxOf("riscv64"); }
test::ReadInstruction read(std::string_view text) { return {syntax(), text}; }

std::string refusalOf(std::string_view text) {
  try {
    read(text);
  } catch (const CompileError& error) {
    return error.what();
  }
  return "accepted";
}

// The bytes of the object file.
std::string assemble(const std::string& source) {
  const test::TemporaryFolder folder;
  const std::string compiler = test::Toolchain::of("riscv64").compiler;
  const test::ProcessResult result =
      test::runProcess({compiler, "-c", folder.write("code.s", source), "-o", folder.pathOf("code.o")});
  EXPECT_EQ(result.status, 0) << result;
  return result.status == 0 ? test::readFile(folder.pathOf("code.o")) : "";
}

TEST(Riscv64Syntax, TellsTransfersApart) {
  const std::vector<std::pair<Flow, std::vector<std::string_view>>> cases{
      {Flow::Return, {"ret", "jr ra", "c.jr ra", "jalr zero, 0(ra)", "jalr x0, x1, 0"}},
      {Flow::IndirectJump, {"jr a0", "jr t0", "jr 4(a0)", "jalr zero, a0", "jr x<next>"}},
      {Flow::IndirectCall, {"jalr a0", "jalr ra", "jalr ra, 8(a0)", "c.jalr a0", "jalr a0, 4"}},
      {Flow::Jump, {"j f", "jal zero, f", "tail f", "jump f, t0", "c.j f"}},
      {Flow::Call, {"jal f", "jal ra, f", "call f", "call f@plt", "call ra, f"}},
      {Flow::Branch, {"beqz a0, f", "bgtu a0, a1, f", "c.bnez a0, f"}},
      {Flow::Stop, {"ebreak", "unimp"}}};
  for (const auto& [flow, texts] : cases) {
    for (const std::string_view text : texts) {
      const test::ReadInstruction instruction = read(text);
      EXPECT_EQ(instruction.control.flow, flow) << text;
      EXPECT_EQ(instruction.target, flow >= Flow::Jump && flow <= Flow::Call ? "f" : "") << text;
      EXPECT_EQ(instruction.control.isThroughLinker, text.ends_with("@plt")) << text;
      if (flow == Flow::Return) {
        EXPECT_EQ(instruction.mentions.at(instruction.control.address).reg, Ra) << text;
      }
    }
  }
  EXPECT_EQ(read("jr 4(a0)").control.address, assembly::noMention);
  EXPECT_EQ(read("bnez a0, f").control.condition, assembly::Control::Condition::NotEqual);
  EXPECT_EQ(read("beq a0, a1, f").steps.at(0).kind, assembly::Step::Kind::Compare);
}

TEST(Riscv64Syntax, ConstrainsRegisters) {
  EXPECT_EQ(read("jr t2").mentions.at(0).allowed, maskOf(T2));
  EXPECT_EQ(read("jr x<next>").mentions.at(0).allowed & (maskOf(Ra) | maskOf(T0)), 0U);
  EXPECT_EQ(read("tail f").mentions.at(0).allowed, maskOf(T1));
  EXPECT_EQ(read("jal ra, f").mentions.at(0).allowed, maskOf(Ra));
  EXPECT_EQ(read("c.ld x<a>, 8(x<b>)").mentions.at(1).allowed, compactRegisters);
  EXPECT_EQ(read("c.addi4spn a0, sp, 8").mentions.at(1).allowed, maskOf(Sp));
  EXPECT_TRUE(read("sd a0, datum, x<page>").mentions.at(1).isEarly);
}

TEST(Riscv64Syntax, ReadsVirtualRegisters) {
  constexpr std::string_view text = "fsd f<acc>, (2 * 4)( x<out> )";
  const std::vector<Mention> mentions = read(text).mentions;
  ASSERT_EQ(mentions.size(), 2U);
  EXPECT_TRUE(mentions[0].isVirtual() && mentions[0].bank == Bank::Float);
  EXPECT_EQ(mentions[0].virtualName(text), "acc");
  EXPECT_EQ(text.substr(mentions[1].offset, mentions[1].length), "x<out>");
  EXPECT_EQ(read("xor x<a>, x<b>, x<b>").mentions.at(1).reads, 0U);
  EXPECT_EQ(read("xor x<a>, x<b>, x<c>").mentions.at(1).reads, 0xFFU);
}

TEST(Riscv64Syntax, PassesOnEverySymbol) {
  EXPECT_THAT(read("lui a0, %hi(s1)").symbols, ElementsAre("s1"));
  EXPECT_THAT(read("lw a0, %lo(s1+4)(a0)").symbols, ElementsAre("s1+4"));
  EXPECT_THAT(read("add a0, a0, tp, %tprel_add(local)").symbols, ElementsAre("local"));
  EXPECT_THAT(read("lla a0, a1").symbols, ElementsAre("a1"));
  EXPECT_THAT(read("SLL a0, a0, S1").symbols, ElementsAre("S1"));
  EXPECT_THAT(read("ld a0, %pcrel_lo(1b)(a0)").symbols, ElementsAre());
  EXPECT_TRUE(read("addi a0, a0, %pcrel_lo(1b)").steps.at(0).isInexact);
  EXPECT_EQ(read("call f1").target, "f1");
}

TEST(Riscv64Syntax, RefusesByName) {
  EXPECT_THAT(refusalOf("frob a0"), HasSubstr("unknown instruction 'frob'"));
  EXPECT_THAT(refusalOf("vsetvli t0, a0, e32, m1, ta, ma"), HasSubstr("'vsetvli': the vector extension"));
  EXPECT_THAT(refusalOf("add a0, a1, a8"), HasSubstr("unknown register 'a8'"));
  EXPECT_THAT(refusalOf("add a0, fa1, a2"), HasSubstr("'add' does not take the operands 'a0, fa1, a2'"));
  EXPECT_THAT(refusalOf("addi sp, sp, -4096"), HasSubstr("-4096 is out of range"));
  EXPECT_THAT(refusalOf("lui a0, %high(f)"), HasSubstr("'%high'"));
  EXPECT_THAT(refusalOf("call t0, __riscv_save_2"), HasSubstr("links through 't0'"));
  EXPECT_THAT(refusalOf("c.xor a0, t0"), HasSubstr("'t0'"));
  EXPECT_THAT(refusalOf("jr 4(ra)"), HasSubstr("4 bytes past"));
  for (const std::string_view text : {"add", "add ,,", "j x<a>", "nop a,b,c,d,e,f", "li a0, %"}) {
    EXPECT_NE(refusalOf(text), "accepted") << text;
  }
}

TEST(Riscv64Syntax, DisplacesOnlyWhatItCan) {
  for (const std::string_view text : {"ld a0, 2040(sp)", "lr.d a0, (sp)", "add a0, sp, a1", "ld a0, datum",
                                      "ld a0, %lo(f)(a0)", "li a0, 1", "fmv.x.d a0, fa0", "ret"}) {
    EXPECT_EQ(syntax().displace(text, 16), std::nullopt) << text;
  }
  EXPECT_EQ(syntax().adjustStack(2048), std::nullopt);
  EXPECT_EQ(syntax().store(S0, 8, 2048), std::nullopt);
}

TEST(Riscv64Syntax, EmitsWhatTheAssemblerTakesAsMeant) {
  if (!test::Toolchain::of("riscv64").isAvailable()) GTEST_SKIP() << "no toolchain for riscv64";
  std::string ours = ".set frame, 32\n";
  std::string meant = ours;
  const auto add = [&](const std::optional<std::string>& emitted, const std::string& expected) {
    ours += emitted.value() + "\n";
    meant += expected + "\n";
    read(*emitted);
  };
  for (MachineRegister reg = 0; reg < 64; reg++) {
    const std::string prefix = reg < F0 ? "" : "f";
    const std::string numbered = (reg < F0 ? "x" : "f") + std::to_string(reg % F0);
    add(syntax().store(reg, 8, 2040), prefix + "sd " + numbered + ", 2040(x2)");
    add(syntax().load(reg, 8, 0), prefix + "ld " + numbered + ", 0(x2)");
    EXPECT_EQ(syntax().findRegister(syntax().nameOf(reg)), reg);
    EXPECT_EQ(syntax().findRegister(numbered), reg);
    ours +=
        ".cfi_startproc\n.cfi_undefined " + std::to_string(syntax().dwarfNumber(reg)) + "\n.cfi_endproc\n";
    meant += ".cfi_startproc\n.cfi_undefined " + numbered + "\n.cfi_endproc\n";
  }
  add(syntax().adjustStack(-2048), "addi x2, x2, -2048");
  add(syntax().displace("lbu a0, -0x10(sp)", 48), "lbu a0, 32(sp)");
  add(syntax().displace("fsd fa0, (s0)", 16), "fsd fa0, 16(s0)");
  add(syntax().displace("sw a0, frame | 4(sp)", -16), "sw a0, 20(sp)");
  add(syntax().displace("ld a0, 010(sp)", 16), "ld a0, 24(sp)");
  add(syntax().displace("c.ldsp a0, 504(sp)", 16), "ld a0, 520(sp)");
  add(syntax().displace("c.addi4spn a0, sp, 8", 16), "addi a0, sp, 24");
  add(syntax().displace("add a0, sp, 8", 16), "addi a0, sp, 24");
  add(syntax().displace("mv a0, sp", 16), "addi a0, sp, 16");
  EXPECT_TRUE(assemble(ours) == assemble(meant)) << ours;
}

TEST(Riscv64Syntax, KeepsTheAuthorsStyleOfNames) {
  const std::vector<Mention> mentions = read("fmv.x.d a0, f3").mentions;
  EXPECT_EQ(syntax().spell(T3, mentions.at(0).view), "t3");
  EXPECT_EQ(syntax().spell(Fa0, mentions.at(1).view), "f10");
}

}  // namespace
}  // namespace usm::riscv64
