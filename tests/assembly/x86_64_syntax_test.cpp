// What neither Zydis nor the processor can say of the x86_64 Syntax: constraints, uses, targets and errors.
#include <gmock/gmock.h>

#include "engine/support/error.h"
#include "isa/x86_64/registers.h"
#include "tests/assembly/role_oracle.h"
#include "tests/assembly/x86_64_instances.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

using namespace x86_64;
using assembly::Flow;
using assembly::Mention;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Use = Mention::Use;

const assembly::Syntax& syntax() { return syntaxOf("x86_64"); }
ReadInstruction read(std::string_view text) { return {syntax(), text}; }

template <class T>
std::vector<T> each(T Mention::* member, std::string_view text) {
  std::vector<T> values;
  for (const Mention& mention : read(text).mentions) values.push_back(mention.*member);
  return values;
}

std::string errorOf(std::string_view text) {
  try {
    read(text);
  } catch (const CompileError& error) {
    return error.what();
  }
  return "no error";
}

TEST(X86Syntax, ReadsNoMoreThanItMust) {
  const auto reads = [](std::string_view text) { return each(&Mention::reads, text); };
  EXPECT_THAT(reads("movzbl %ah, %ecx"), ElementsAre(2, 0));
  EXPECT_THAT(reads("shlx %rax, %rbx, %rcx"), ElementsAre(1, 0xFF, 0));
  EXPECT_THAT(reads("leal (%rax,%rbx), %ecx"), ElementsAre(0xF, 0xF, 0));
  EXPECT_THAT(reads("addsd %xmm1, %xmm2"), ElementsAre(0xFF, 0xFF));
  EXPECT_THAT(reads("vcvtsi2sd %eax, %xmm1, %xmm2"), ElementsAre(0xF, 0xFF00, 0));
  EXPECT_THAT(reads("pinsrd $2, %eax, %xmm1"), ElementsAre(0xF, 0));
  EXPECT_THAT(reads("pclmulqdq $0x10, %xmm1, %xmm2"), ElementsAre(0xFF00, 0xFF));
  EXPECT_THAT(reads("andl $0xff, %eax"), ElementsAre(1, 0));
  EXPECT_THAT(reads("orq $-1, %rax"), ElementsAre(0, 0));
  EXPECT_THAT(reads("sbb %eax, %eax"), ElementsAre(0, 0, 1));
  EXPECT_THAT(reads("vpxor %ymm1, %ymm1, %ymm2"), ElementsAre(0, 0, 0));
  EXPECT_THAT(reads("xor %l<a>, %l<a>"), ElementsAre(0, 0, 0));
  EXPECT_THAT(reads("xor %l<a>, %l<b>"), ElementsAre(0xF, 0xF, 0));
  EXPECT_THAT(reads("xor %ah, %al"), ElementsAre(2, 1, 0));
  EXPECT_THAT(reads("data16 cs nopw 0(%rax,%rax,1)"), ElementsAre(0, 0));
}

TEST(X86Syntax, TellsCopiesFromUses) {
  const auto uses = [](std::string_view text) { return each(&Mention::use, text); };
  EXPECT_THAT(uses("cmovne %eax, %ebx"), ElementsAre(Use::Moved, Use::Moved, Use::Computed));
  EXPECT_THAT(uses("shl %cl, %eax"), ElementsAre(Use::Computed, Use::LowToHigh, Use::Moved));
  EXPECT_THAT(uses("movq %xmm0, (%rax)"), ElementsAre(Use::Moved, Use::Address));
  EXPECT_EQ(uses("lea 4(%rax), %ebx")[0], Use::LowToHigh);
}

TEST(X86Syntax, LimitsRegistersAsTheEncodingDoes) {
  const auto allowed = [](std::string_view text) { return each(&Mention::allowed, text); };
  EXPECT_THAT(allowed("movzbl %ah, %l<a>"), ElementsAre(0x0F, 0xFF));
  EXPECT_THAT(allowed("mov %b<a>, %dh"), ElementsAre(0x0F, 0x0F));
  EXPECT_THAT(allowed("mov %ch, (%rsi,%rdi)"), ElementsAre(0x0F, 0xFF, 0xEF));
  EXPECT_THAT(allowed("rol %cl, %r8"), ElementsAre(maskOf(Rcx), 0xFFFF, maskOf(Flags)));
  EXPECT_THAT(allowed("movsq (%rsi), %es:(%rdi)"), ElementsAre(maskOf(Rsi), maskOf(Rdi)));
  EXPECT_THAT(allowed("call *x@TLSCALL(%rax)"), ElementsAre(maskOf(Rax)));
  EXPECT_THAT(each(&Mention::isEarly, "vpgatherdd %ymm1, (%rax,%ymm2,4), %ymm3"),
              ElementsAre(true, false, false, true));
  EXPECT_THAT(errorOf("shl %b<count>, %eax"), HasSubstr("does not take the operands"));
}

TEST(X86Syntax, LocatesAndSpellsRegisters) {
  const std::string text = "VPADDD 8( %q<p>, %R9 ,4), %ymm<acc>, %ymm15";
  const ReadInstruction instruction = read(text);
  std::vector<std::string> names;
  for (const Mention& mention : instruction.mentions)
    names.push_back(text.substr(mention.offset, mention.length));
  EXPECT_THAT(names, ElementsAre("%q<p>", "%R9", "%ymm<acc>", "%ymm15"));
  EXPECT_EQ(instruction.mentions[2].virtualName(text), "acc");

  for (const std::string name : {"%sil", "%r8b", "%bh", "%sp", "%r15w", "%ebp", "%r10d", "%rdi", "%r11"}) {
    const Mention mention = read("not " + name).mentions[0];
    EXPECT_EQ(syntax().spell(mention.reg, mention.view), name);
    EXPECT_EQ(syntax().findRegister(name), mention.reg);
  }
  EXPECT_EQ(syntax().findRegister("ymm3"), xmm(3));
  for (const char* name : {"rip", "r16", "xmm16", "st", "fs", "", "%"})
    EXPECT_EQ(syntax().findRegister(name), noMachineRegister);
}

TEST(X86Syntax, FindsTargetsAndSymbols) {
  for (const char* text : {"call f@PLT", "call *f@GOTPCREL(%rip)", "jmp *f@GOTPCREL(%rip)"}) {
    const ReadInstruction instruction = read(text);
    EXPECT_EQ(instruction.target, "f");
    EXPECT_EQ(instruction.control.flow, text[0] == 'c' ? Flow::Call : Flow::Jump);
    EXPECT_TRUE(instruction.control.isThroughLinker);
    EXPECT_THAT(instruction.symbols, IsEmpty());
  }
  const ReadInstruction throughTable = read("notrack jmp *.L4(,%rax,8)");
  EXPECT_EQ(throughTable.control.flow, Flow::IndirectJump);
  EXPECT_EQ(throughTable.control.address, assembly::noMention);
  EXPECT_THAT(throughTable.symbols, ElementsAre(".L4"));
  EXPECT_EQ(read("jmpq *%rax").control.address, 0);
  EXPECT_EQ(read("jnz 1b").control.condition, assembly::Control::Condition::NotEqual);
  EXPECT_THAT(read("movl $(a-b), %fs:x@tpoff+4").symbols, ElementsAre("(a-b)", "x"));
  EXPECT_TRUE(read("mov %fs:8, %rax").steps[0].isInexact);
  EXPECT_TRUE(read("rex64").control.isPrefix);
  EXPECT_TRUE(read("endbr64").control.isLandingPad);
}

TEST(X86Syntax, CountsRepetitionsInRcx) {
  for (const char* text : {"rep stosb", "repne scasb", "rep"}) {
    EXPECT_THAT(read(text).mentions,
                testing::Contains(testing::AllOf(testing::Field(&Mention::reg, Rcx),
                                                 testing::Field(&Mention::writes, 0xFF))));
  }
  EXPECT_THAT(read("rep ret").mentions, IsEmpty());
}

TEST(X86Syntax, RefusesByName) {
  EXPECT_EQ(errorOf("frob %eax"), "unknown instruction 'frob'");
  EXPECT_EQ(errorOf("mov %r16, %rax"), "unknown register '%r16'");
  EXPECT_EQ(errorOf("addl %rax, %rbx"), "'addl' does not take the operands '%rax, %rbx'");
  for (const char* text :
       {"vpaddd %zmm1, %zmm2, %zmm3", "vpaddd %ymm16, %ymm2, %ymm3", "vpaddd %xmm1, %xmm2, %xmm3{%k1}",
        "vpaddd (%rax){1to8}, %ymm2, %ymm3", "vpternlogd $1, %ymm1, %ymm2, %ymm3", "kmovw %eax, %k1"}) {
    EXPECT_THAT(errorOf(text), HasSubstr("AVX-512"));
    EXPECT_THAT(errorOf(text), HasSubstr(std::string(text, 5)));
  }
  for (const char* text :
       {"mov", "mov ,", "mov $, %eax", "mov %, %eax", "mov (%ax), %eax", "mov (%rax,%rsp), %eax",
        "mov (%rax), (%rbx)", "mov %x<a>, %eax", "mov %l<, %eax", "mov %fs:, %eax", "ret $8", "{",
        "data16 add %eax, %ebx", "rep add %eax, %ebx", "add 1,2,3,4,5", "paddd %ymm1, %ymm2"}) {
    EXPECT_NE(errorOf(text), "no error") << text;
  }
}

TEST(X86Syntax, ReadsBytesAsTheirInstruction) {
  if (!hasX86Assembler()) GTEST_SKIP();
  // clang-format off
  const std::vector<std::string> texts{
      "rep ret", "endbr64", "rep", "rex64", "data16", "addr32", "ds", "rep movsq", "xgetbv", "vzeroupper",
      "rdrand %r9", "rdseed %eax", "pshufb %xmm9, %xmm2", "palignr $4, %xmm1, %xmm10",
      "aesenc %xmm1, %xmm2", "aesdeclast %xmm8, %xmm9", "aesimc %xmm1, %xmm2",
      "aeskeygenassist $128, %xmm0, %xmm1", "pclmulqdq $17, %xmm3, %xmm12", "movq %r10, %xmm1",
      "movq %xmm9, %rbx", "movd %eax, %xmm8", "pinsrd $3, %r8d, %xmm2", "pextrq $1, %xmm11, %rax",
      "sha1msg1 %xmm4, %xmm3", "sha1rnds4 $2, %xmm1, %xmm8", "sha256rnds2 %xmm1, %xmm2",
      "sha256msg2 %xmm11, %xmm2", "aesenclast 16(%rsp), %xmm9", "movbe %eax, -12(%rsp)",
      "lock", "mulx 0x200(%r13), %r10, %rax", "mulx %r8d, %ecx, %r15d", "{vex3} vmovdqu -300(%r12), %ymm11",
      "adox (%rax), %r9", "adcx %ebx, %ecx", "sub $8, %rsp", "add $-0x108, %r11", "subq $1, 8(%rbp)",
      "lea (%rsp), %r10", "mov %r8, 4(%rbx)", "mov (%r9), %rsi"};
  // clang-format on
  const std::vector<std::string> code = assembleX86(texts);
  for (size_t i = 0; i < texts.size(); i++) {
    SCOPED_TRACE(texts[i]);
    const ReadInstruction expected = read(texts[i]);
    ReadInstruction found;
    ASSERT_TRUE(syntax().readBytes(code[i], found));
    EXPECT_EQ(found.control.flow, expected.control.flow);
    EXPECT_EQ(found.control.isPrefix, expected.control.isPrefix);
    ASSERT_EQ(found.steps.size(), expected.steps.size());
    if (!found.steps.empty()) {
      EXPECT_EQ(found.steps[0].constant, expected.steps[0].constant);
    }
    ASSERT_EQ(found.mentions.size(), expected.mentions.size());
    for (size_t k = 0; k < found.mentions.size(); k++) {
      const Mention& one = found.mentions[k];
      const Mention& other = expected.mentions[k];
      EXPECT_EQ(std::tie(one.reg, one.reads, one.writes), std::tie(other.reg, other.reads, other.writes));
      EXPECT_EQ(one.allowed, maskOf(one.reg));
      EXPECT_EQ(one.length, 0);
    }
  }
  for (const std::string& bytes :
       assembleX86({"add %eax, %ebx", "aesenc (%rax,%rbx), %xmm1", "mov 8(%rip), %rax", "mov (%rcx), %eax",
                    ".byte 0x48, 0x8d, 0xc0", ".byte 0x48, 0x8b", "pshufb %mm1, %mm2", ""})) {
    ReadInstruction found;
    EXPECT_FALSE(syntax().readBytes(bytes, found));
  }
}

TEST(X86Syntax, WritesWhatAssemblesAsExpected) {
  if (!hasX86Assembler()) GTEST_SKIP();
  const std::vector<std::pair<std::optional<std::string>, std::string>> cases{
      {syntax().adjustStack(-24), "lea -24(%rsp), %rsp"},
      {syntax().store(R12, 8, 8), "mov %r12, 8(%rsp)"},
      {syntax().load(Rbx, 8, 4096), "mov 4096(%rsp), %rbx"},
      {syntax().store(xmm(9), 8, 0), "movq %xmm9, (%rsp)"},
      {syntax().load(xmm(1), 16, 16), "movups 16(%rsp), %xmm1"},
      {syntax().store(xmm(2), 32, 48), "vmovups %ymm2, 48(%rsp)"},
      {syntax().displace("mov (%rsp), %eax", 16), "mov 16(%rsp), %eax"},
      {syntax().displace("addl $1, -0x10(%rsp,%rax,4)", 24), "addl $1, 8(%rsp,%rax,4)"},
      {syntax().displace("lea 1<<3(%rsp), %rax", 16), "lea 24(%rsp), %rax"},
      {syntax().displace("jmp *010(%rsp)", -16), "jmp *-8(%rsp)"},
      {syntax().displace("sub $8, %rax", 24), "sub $-16, %rax"},
      {syntax().displace("add $2*4, %rax", 24), "add $32, %rax"}};
  std::vector<std::string> lines;
  for (const auto& [written, expected] : cases) lines.insert(lines.end(), {written.value_or(""), expected});
  const std::vector<std::string> code = assembleX86(lines);
  for (size_t i = 0; i < lines.size(); i += 2) {
    EXPECT_FALSE(code[i].empty()) << lines[i + 1];
    EXPECT_EQ(code[i], code[i + 1]) << lines[i];
  }
  EXPECT_FALSE(syntax().adjustStack(int64_t{1} << 31));
  for (const char* text :
       {".byte 0x90", "mov %rsp, %rax", "pop %rax", "mov x(%rip), %eax", "mov 0x7ffffff8(%rsp), %eax"}) {
    EXPECT_FALSE(syntax().displace(text, 8)) << text;
  }
}

TEST(X86Syntax, NumbersRegistersAsTheAssemblersFrameDirectivesDo) {
  if (!hasX86Assembler()) GTEST_SKIP();
  std::string byName;
  std::string byNumber;
  for (MachineRegister reg = 0; reg < Flags; reg++) {
    byName += fmt::format(".cfi_undefined {}\n", syntax().nameOf(reg));
    byNumber += fmt::format(".cfi_undefined {}\n", syntax().dwarfNumber(reg));
  }
  const auto objectOf = [](const std::string& directives) {
    const TemporaryFolder folder;
    runProcess({"x86_64-linux-gnu-as", "-o", folder.pathOf("a.o")},
               {.input = ".cfi_startproc\n" + directives + ".cfi_endproc\n"});
    return readFile(folder.pathOf("a.o"));
  };
  EXPECT_EQ(objectOf(byName), objectOf(byNumber));
}

}  // namespace
}  // namespace usm::test
