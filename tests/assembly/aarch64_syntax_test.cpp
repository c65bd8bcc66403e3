// What running an instruction cannot show: constraints, control flow, refusals, and the text that is emitted.
#include <gmock/gmock.h>

#include "isa/aarch64/registers.h"
#include "tests/assembly/role_oracle.h"
#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using aarch64::V0;
using assembly::Flow;
using assembly::Mention;
using testing::ElementsAre;
using testing::HasSubstr;

const assembly::Syntax& syntax() { return syntaxOf("aarch64"); }
ReadInstruction read(std::string_view text) { return {syntax(), text}; }

// Each mention as NAME:READS:WRITES, with the name in brackets if it is not written out.
std::string rolesOf(std::string_view text, const ReadInstruction& instruction) {
  std::string roles;
  for (const Mention& mention : instruction.mentions) {
    const std::string name = mention.length == 0 ? "(" + syntax().nameOf(mention.reg) + ")"
                                                 : std::string(text.substr(mention.offset, mention.length));
    roles += fmt::format("{}{}{}:{:x}:{:x}{}", roles.empty() ? "" : " ", mention.followsPrevious ? "+" : "",
                         name, mention.reads, mention.writes, mention.isEarly ? "!" : "");
  }
  return roles;
}

// The code that the system's assembler makes of the lines.
std::string assemble(const std::vector<std::string>& lines) {
  std::string text = ".arch armv8.4-a+crypto+sha3+sm4\n";
  for (const std::string& line : lines) text += line + "\n";
  const TemporaryFolder folder;
  const ProcessResult result =
      runProcess({Toolchain::of("aarch64").compiler, "-c", folder.write("a.s", ".ascii \"CODE\"\n" + text),
                  "-o", folder.pathOf("a.o")});
  EXPECT_EQ(result.status, 0) << result;
  const std::string object = readFile(folder.pathOf("a.o"));
  return object.substr(object.find("CODE") + 4, 4 * lines.size());
}

TEST(Aarch64Syntax, ReadsNoMoreThanItMust) {
  const std::pair<const char*, const char*> cases[] = {
      {"add w<sum>, w<sum>, w3, uxtb", "w<sum>:0:ff w<sum>:f:0 w3:1:0"},
      {"eor x0, x<a>, x<a>", "x0:0:ff x<a>:0:0 x<a>:0:0"},
      {"eor x0, x<a>, x<b>", "x0:0:ff x<a>:ff:0 x<b>:ff:0"},
      {"cmeq v0.4s, v<a>.4s, v<a>.4s", "v0:0:ffff v<a>:0:0 v<a>:0:0"},
      {"movk w1, 5, lsl 16", "w1:0:fc"},
      {"mov v<a>.s[2], wzr", "v<a>:0:f00"},
      {"xtn2 v0.16b, v1.8h", "v0:0:ff00 v1:5555:0"},
      {"fmla s<a>, s1, v<k>.s[3]", "s<a>:f:ffff s1:f:0 v<k>:f000:0"},
      {"ld1 {v0.4s-v3.4s}, [x0], #64", "v0:0:ffff +(v1):0:ffff +(v2):0:ffff +v3:0:ffff x0:ff:ff!"},
      {"st2 { v<a>.h, v<b>.h }[1], [x<p>]", "v<a>:c:0 +v<b>:c:0 x<p>:ff:0"},
      {"stlxr w<failed>, x1, [x2]", "w<failed>:0:ff! x1:ff:0 x2:ff:0"},
      {"casp w0, w1, w<a>, w<b>, [sp]", "w0:f:ff +w1:f:ff w<a>:f:0 +w<b>:f:0 sp:ff:0"},
      {"ccmp x0, 1, 0, hi", "x0:ff:0 (flags):6:f"},
      {"bge away", "(flags):9:0"},
      {"tbnz x3, 63, away", "x3:80:0"},
      {"blr ip0", "ip0:ff:0 (x30):0:ff"},
      {"hint 25", "(x30):ff:ff (sp):ff:0"},
      {"svc #0", "(x0):ff:ff (x1):ff:0 (x2):ff:0 (x3):ff:0 (x4):ff:0 (x5):ff:0 (x8):f:0"},
      {"ldraa x0, [x1, 8]!", "x0:0:ff x1:ff:ff!"},
      {"mrs x0, rndr", "x0:0:ff (flags):0:f"},
      {"ldr x3, [x3, :gottprel_lo12:v]", "x3:ff:ff x3:ff:0"},
      {"dc zva, x3", "x3:ff:0"}};
  for (const auto& [text, roles] : cases) EXPECT_EQ(rolesOf(text, read(text)), roles) << text;
}

TEST(Aarch64Syntax, CopiesAreNoUses) {
  for (const char* text : {"mov x0, x1", "orr v15.16b, v15.16b, v15.16b", "orr x0, xzr, x1", "fmov d0, x1",
                           "bfi x0, x1, 8, 8", "zip1 v0.4s, v1.4s, v2.4s", "sxtw x0, w1"}) {
    for (const Mention& mention : read(text).mentions) {
      EXPECT_TRUE(mention.reads == 0 || mention.use == Mention::Use::Moved) << text;
    }
  }
}

// Running shows that steps are true, but not that one is missing.
TEST(Aarch64Syntax, HasTheStepsThatFollowSavesAndTheStack) {
  const std::pair<const char*, size_t> cases[] = {{"orr v0.16b, v1.16b, v1.16b", 1},
                                                  {"mov v0.d[0], x1", 1},
                                                  {"mov x1, v0.d[0]", 1},
                                                  {"mov x29, sp", 1},
                                                  {"movk x9, 1, lsl 16", 1},
                                                  {"ldr x9, =70000", 1},
                                                  {"sub sp, sp, x9, uxtx", 1},
                                                  {"sub sp, sp, 1, lsl 12", 1},
                                                  {"and sp, x9, -32", 1},
                                                  {"cmp sp, x9", 1},
                                                  {"autiasp", 1},
                                                  {"stp d8, d9, [sp, -16]!", 3},
                                                  {"ld1 {v8.1d-v11.1d}, [sp], 32", 5}};
  for (const auto& [text, count] : cases) {
    const ReadInstruction instruction = read(text);
    EXPECT_EQ(instruction.steps.size(), count) << text;
    for (const assembly::Step& step : instruction.steps) {
      EXPECT_FALSE(step.isInexact) << text;
      EXPECT_TRUE(step.result != assembly::noMention || step.right != assembly::noMention) << text;
    }
  }
}

TEST(Aarch64Syntax, LimitsWhatMayStandForARegister) {
  const auto allowed = [](std::string_view text, size_t index) {
    return read(text).mentions.at(index).allowed;
  };
  EXPECT_EQ(allowed("add x0, sp, 1", 0), 0x7FFF'FFFFU);
  EXPECT_EQ(allowed("add x0, sp, 1", 1), maskOf(aarch64::Sp));
  EXPECT_EQ(allowed("ld1 {v0.4s-v2.4s}, [x0]", 1), aarch64::floatRegisters);
  EXPECT_EQ(allowed("ld1 {v31.4s, v0.4s}, [x0]", 1), maskOf(V0));
  EXPECT_EQ(allowed("mul v0.8h, v1.8h, v<k>.h[7]", 2), RegisterMask{0xFFFF} << V0);
  EXPECT_EQ(allowed("dup v0.8h, v<k>.h[7]", 1), aarch64::floatRegisters);
  EXPECT_EQ(allowed("casp x<a>, x<b>, x2, x3, [x4]", 0), 0x1555'5555U);
  EXPECT_EQ(allowed("br x17", 0), maskOf(16) | maskOf(17));
  EXPECT_EQ(allowed("ldr x1, [x0, #:tlsdesc_lo12:v]", 0), maskOf(1));
  EXPECT_EQ(allowed("adrp x0, :tlsdesc:v", 0), maskOf(0));
}

TEST(Aarch64Syntax, KnowsWhereControlGoes) {
  const std::pair<const char*, Flow> cases[] = {
      {"b s1", Flow::Jump},          {"b.al s1", Flow::Jump},        {"B.EQ s1", Flow::Branch},
      {"bls s1", Flow::Branch},      {"cbz w0, s1", Flow::Branch},   {"bl s1", Flow::Call},
      {"br x3", Flow::IndirectJump}, {"blr x3", Flow::IndirectCall}, {"br lr", Flow::Return},
      {"ret", Flow::Return},         {"ret x9", Flow::Return},       {"retaa", Flow::Return},
      {"brk #1000", Flow::Stop}};
  for (const auto& [text, flow] : cases) {
    const ReadInstruction instruction = read(text);
    EXPECT_EQ(instruction.control.flow, flow) << text;
    const bool isDirect = std::string_view(text).ends_with("s1");
    EXPECT_EQ(instruction.target, isDirect ? "s1" : "") << text;
    EXPECT_EQ(instruction.control.address != assembly::noMention, !isDirect && flow != Flow::Stop) << text;
  }
  EXPECT_EQ(read("bne 1b").control.condition, assembly::Control::Condition::NotEqual);
  EXPECT_TRUE(read("hint 34").control.isLandingPad);
  EXPECT_TRUE(read("paciasp").control.isLandingPad);
  EXPECT_FALSE(read("autiasp").control.isLandingPad);
}

TEST(Aarch64Syntax, ShowsEverySymbolToTheReader) {
  for (const char* text : {"adrp x0, :got:d1", "adr x0, d1", "ldr x0, [x0, #:got_lo12:d1]", "ldr q0, d1",
                           "add x0, x0, :lo12:d1", "ldr x0, =d1", "movz x0, #:abs_g3:d1"}) {
    EXPECT_THAT(read(text).symbols, ElementsAre("d1")) << text;
  }
}

TEST(Aarch64Syntax, RefusesByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"frobnicate x0", "unknown instruction 'frobnicate'"},
      {"add z0.s, z1.s, z2.s", "'add' is an instruction of SVE"},
      {"ld1w {z0.s}, p0/z, [x0]", "'ld1w' is an instruction of SVE"},
      {"smstart", "SME"},
      {"add x0, x1", "'add' does not take the operands"},
      {"add x0, x1, v2", "'add' does not take the operands"},
      {"add x31, x1, x2", "x31"},
      {"msr daifset, #2", "daifset"},
      {"hint 40", "unknown hint"},
      {"ld1 {v<a>.4s-v<b>.4s}, [x0]", "name each register"},
      {"ld1 {v0.4s, v2.4s}, [x0]", "not consecutive"},
      {"ld1 {v0.4s-v9.4s}, [x0]", "more than four"},
      {"ldxr x0, [x1], #8", "way of addressing"},
      {"ldr x0, [w1]", "64-bit"},
      {"ldr x0, []", "64-bit"},
      {"mov v0.s[4], w0", "lane"},
      {"mul v0.8h, v1.8h, v16.h[0]", "v0 to v15"},
      {"casp x1, x2, x4, x5, [x0]", "even"},
      {"movk x0, 1, lsl later", "constant"},
      {"br xzr", "64-bit"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT([written = text] { read(written); }, testing::ThrowsMessage<CompileError>(HasSubstr(message)))
        << text;
  }
}

TEST(Aarch64Syntax, SpellsWhatItReads) {
  for (const std::string name : {"x7", "w30", "sp", "wsp", "q31", "d8", "s0", "h1", "b2"}) {
    const Mention mention = read("str " + name + ", [x0]").mentions[0];
    EXPECT_EQ(syntax().spell(mention.reg, mention.view), name);
    EXPECT_EQ(syntax().findRegister(name), mention.reg);
  }
  EXPECT_EQ(syntax().findRegister("%LR"), aarch64::Link);
  EXPECT_EQ(syntax().findRegister("x31"), noMachineRegister);
  EXPECT_EQ(syntax().dwarfNumber(V0 + 8), 72U);
}

TEST(Aarch64Syntax, ReadsWordsAsTheAssemblerWritesThem) {
  if (!Toolchain::of("aarch64").isAvailable()) GTEST_SKIP() << "no toolchain for aarch64";
  std::vector<std::string> lines{"nop",
                                 "paciasp",
                                 "hint 34",
                                 "sha1h s9, s22",
                                 "xar v9.2d, v22.2d, v31.2d, 45",
                                 "pmull v9.1q, v22.1d, v31.1d",
                                 "pmull2 v9.1q, v22.2d, v31.2d"};
  const auto add = [&](std::initializer_list<std::string> names, const char* operands) {
    for (const std::string& name : names) lines.push_back(name + " " + operands);
  };
  add({"aese", "aesd", "aesmc", "aesimc"}, "v9.16b, v22.16b");
  add({"sha1c", "sha1p", "sha1m"}, "q9, s22, v31.4s");
  add({"sha1su0", "sha256su1", "sm3partw1", "sm3partw2", "sm4ekey"}, "v9.4s, v22.4s, v31.4s");
  add({"sha1su1", "sha256su0", "sm4e"}, "v9.4s, v22.4s");
  add({"sha256h", "sha256h2"}, "q9, q22, v31.4s");
  add({"sha512h", "sha512h2"}, "q9, q22, v31.2d");
  add({"sha512su0"}, "v9.2d, v22.2d");
  add({"sha512su1", "rax1"}, "v9.2d, v22.2d, v31.2d");
  add({"eor3", "bcax"}, "v9.16b, v22.16b, v31.16b, v17.16b");
  add({"sm3ss1"}, "v9.4s, v22.4s, v31.4s, v17.4s");
  add({"sm3tt1a", "sm3tt1b", "sm3tt2a", "sm3tt2b"}, "v9.4s, v22.4s, v31.s[2]");
  const std::string code = assemble(lines);
  for (size_t i = 0; i < lines.size(); i++) {
    ReadInstruction word;
    ASSERT_TRUE(syntax().readBytes(code.substr(4 * i, 4), word)) << lines[i];
    ReadInstruction expected = read(lines[i]);
    for (Mention& mention : expected.mentions) mention.length = 0;
    EXPECT_EQ(rolesOf("", word), rolesOf("", expected)) << lines[i];
    for (const Mention& mention : word.mentions) EXPECT_EQ(mention.allowed, maskOf(mention.reg)) << lines[i];
  }
  ReadInstruction other;
  EXPECT_FALSE(syntax().readBytes(assemble({"add x0, x1, x2"}), other));
  EXPECT_FALSE(syntax().readBytes(assemble({"hint 99"}), other));
}

TEST(Aarch64Syntax, EmitsWhatTheAssemblerTakes) {
  if (!Toolchain::of("aarch64").isAvailable()) GTEST_SKIP() << "no toolchain for aarch64";
  const std::pair<std::optional<std::string>, std::string> cases[] = {
      {syntax().adjustStack(-4080), "sub sp, sp, 4080"},
      {syntax().adjustStack(8192), "add sp, sp, 8192"},
      {syntax().store(19, 8, 32760), "str x19, [sp, 32760]"},
      {syntax().store(V0 + 8, 8, 8), "str d8, [sp, 8]"},
      {syntax().load(V0 + 31, 16, 65520), "ldr q31, [sp, 65520]"},
      {syntax().displace("ldrb w0, [sp]", 4095), "ldrb w0, [sp, 4095]"},
      {syntax().displace("ldr x0, [ sp, #-0x13 ]", 16), "ldur x0, [sp, -3]"},
      {syntax().displace("stp q0, q1, [x29, 992]", 16), "stp q0, q1, [x29, 1008]"},
      {syntax().displace("mov x0, sp", 16), "add x0, sp, 16"},
      {syntax().displace("ldp x0, x1, [sp, #1 << 4]", 16), "ldp x0, x1, [sp, 32]"},
      {syntax().displace("sub x0, x29, 2 * 4", 32), "add x0, x29, 24"},
      {syntax().displace("sub x0, x29, #8", 32), "add x0, x29, 24"},
      {syntax().displace("add x0, sp, 1, lsl 12", -16), "add x0, sp, 4080"}};
  std::vector<std::string> emitted;
  std::vector<std::string> expected;
  for (const auto& [text, meaning] : cases) {
    ASSERT_TRUE(text) << meaning;
    emitted.push_back(*text);
    expected.push_back(meaning);
  }
  EXPECT_EQ(assemble(emitted), assemble(expected));
}

TEST(Aarch64Syntax, EmitsNothingThatIsOutOfRange) {
  EXPECT_FALSE(syntax().adjustStack(4112));
  EXPECT_FALSE(syntax().store(19, 8, 32768));
  for (const char* text :
       {"ldp x0, x1, [sp, 496]", "ldur x0, [sp, 240]", "ldr x0, [sp, 8]!", "ldr x0, [sp], 8",
        "ldr x0, [sp, x1]", "ld1 {v0.4s}, [sp]", "ldxr x0, [sp]", "add x0, sp, 4090", "adds x0, sp, 8",
        "add x0, sp, x1", "ldr x0, [x1, :lo12:symbol]", "fmov x0, d1", "add x0, sp, xzr", "nop"}) {
    EXPECT_FALSE(syntax().displace(text, 16)) << text;
  }
}

}  // namespace
}  // namespace usm::test
