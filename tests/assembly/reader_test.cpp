#include <gmock/gmock.h>

#include "driver/assembly/assembly_input.h"

namespace usm::test {
namespace {

using assembly::Reference;
using assembly::Statement;
using testing::ElementsAre;
using testing::HasSubstr;

class AssemblyReader : public testing::Test {
 protected:
  void read(std::string_view text, const std::string& name = "a.x86_64.s") {
    input_.emplace(Source::fromText(name, text), options_, true);
  }
  const assembly::Listing& listing() const { return input_->listing; }

  const Statement& statement(std::string_view text) const {
    for (const Statement& each : listing().statements) {
      if (each.text == text) return each;
    }
    throw std::runtime_error("no statement " + std::string(text));
  }
  const assembly::Label& targetOf(std::string_view text) const {
    return listing().labels[statement(text).label];
  }
  uint32_t lineOf(const assembly::Label& label) const {
    return listing().places[listing().statements[label.definition].place].line;
  }
  std::vector<std::string> referencesOf(std::string_view text) const {
    std::vector<std::string> names;
    for (const Reference& reference : listing().referencesOf(statement(text))) {
      const char* const sign = reference.kind == Reference::Kind::Address   ? ""
                               : reference.kind == Reference::Kind::Minuend ? "+"
                                                                            : "-";
      names.push_back(sign + std::string(listing().labels[reference.label].name));
    }
    return names;
  }

  static std::string printed(std::string_view text, const std::string& name = "a.x86_64.s") {
    const Result<ByteChain> result = compile(Source::fromText(name, text), Product::Assembly);
    return result ? result->str() : result.error().text();
  }

 private:
  const Options options_;
  std::optional<AssemblyInput> input_;
};

TEST_F(AssemblyReader, FindsTheLabelsInData) {
  read(R"(.section .rodata
.L4: .long .L3-.L4
  .byte (.L5 - .L4) / 4
  .quad .L3, f + 8, 7
  .long g - .
  .section .debug_info,"",@progbits
  .quad .L6)");
  EXPECT_THAT(referencesOf(".long .L3-.L4"), ElementsAre("+.L3", "-.L4"));
  EXPECT_THAT(referencesOf(".byte (.L5 - .L4) / 4"), ElementsAre("+.L5", "-.L4"));
  EXPECT_THAT(referencesOf(".quad .L3, f + 8, 7"), ElementsAre(".L3", "f"));
  EXPECT_THAT(referencesOf(".long g - ."), ElementsAre("g"));
  EXPECT_THAT(referencesOf(".quad .L6"), ElementsAre());
}

TEST_F(AssemblyReader, ResolvesTargets) {
  read(
      "1: nop\n1: jne 1b\nje 1f\n1: jmp .\ncall alias\njmp real+1\ncall soft\nreal: ret\n"
      ".globl alias; alias = real; .weak soft; soft = real");
  EXPECT_EQ(lineOf(targetOf("jne 1b")), 2U);
  EXPECT_EQ(lineOf(targetOf("je 1f")), 4U);
  EXPECT_EQ(lineOf(targetOf("jmp .")), 4U);
  EXPECT_EQ(targetOf("call alias").name, "real");
  EXPECT_TRUE(targetOf("call alias").isGlobal);
  EXPECT_FALSE(targetOf("call soft").definition);
  EXPECT_FALSE(statement("jmp real+1").label);
  EXPECT_THAT(referencesOf("jmp real+1"), ElementsAre("real"));
}

TEST_F(AssemblyReader, GivesEachInstructionTheConstantInForce) {
  read("add $n, %rax\nn = 8\nadd $n, %rbx\nn = n + m\nadd $n, %rcx\nm = 16");
  for (const auto& [text, value] :
       {std::pair("add $n, %rax", 8), {"add $n, %rbx", 8}, {"add $n, %rcx", 24}}) {
    ASSERT_EQ(listing().stepsOf(statement(text)).size(), 1U) << text;
    EXPECT_EQ(listing().stepsOf(statement(text))[0].constant, value) << text;
  }
}

TEST_F(AssemblyReader, TellsCodeFromDataAndSectionsApart) {
  read(R"(.byte 0xf3, 0xc3
  .long 0x12345678
  .pushsection .data; .byte 0xf3,0xc3; .popsection
  nop
  .subsection 1; pause; .previous
  .section .text,"axG",@progbits,group,comdat; ud2)");
  EXPECT_EQ(statement(".byte 0xf3, 0xc3").control.flow, assembly::Flow::Return);
  EXPECT_EQ(statement(".long 0x12345678").kind, Statement::Kind::Data);
  EXPECT_EQ(statement(".byte 0xf3,0xc3").kind, Statement::Kind::Data);
  EXPECT_EQ(statement("nop").section, statement(".long 0x12345678").section);
  for (const char* other : {"pause", "ud2"}) {
    EXPECT_NE(statement(other).section, statement("nop").section);
    EXPECT_TRUE(listing().sections[statement(other).section].isCode);
  }
}

TEST_F(AssemblyReader, KnowsCallsToDescriptors) {
  read("call *x@TLSCALL(%rax)\ncall *(%rax)");
  EXPECT_TRUE(statement("call *x@TLSCALL(%rax)").control.callsDescriptor);
  EXPECT_FALSE(statement("call *(%rax)").control.callsDescriptor);
  read(".tlsdesccall x\nblr x1\nblr x2", "a.aarch64.s");
  EXPECT_TRUE(statement("blr x1").control.callsDescriptor);
  EXPECT_FALSE(statement("blr x2").control.callsDescriptor);
}

TEST_F(AssemblyReader, PutsVirtualRegistersThroughMacrosAndAliases) {
  read("sum .req x<sum>\n.macro m a b\nadd sum, \\a, \\b\n.endm\nm x<sum> x<b>", "a.aarch64.s");
  EXPECT_EQ(listing().mentionsOf(statement("add x<sum>, x<sum>, x<b>")).size(), 3U);
}

TEST_F(AssemblyReader, GuessesTheTarget) {
  for (const auto& [text, target] : {std::pair("mov %rax, %rbx # not a0, t0 or zero", "x86_64"),
                                     {"add w0, w0, w1", "aarch64"},
                                     {"add x0, x0, x1", "aarch64"},
                                     {"a0 .req x0\nadd a0, a0, x1", "aarch64"},
                                     {".arch armv8-a\nret", "aarch64"},
                                     {"add a0, a0, a1", "riscv64"},
                                     {"ld x<a>, 0(x<b>)", "riscv64"},
                                     {".attribute arch, \"rv64gc\"\nret", "riscv64"}}) {
    read(text, "a.s");
    EXPECT_EQ(listing().isa->name, target) << text;
  }
  EXPECT_THAT(printed("frobnicate", "a.s"), HasSubstr("name the target with -t"));
  EXPECT_THAT(printed("frobnicate"), testing::Not(HasSubstr("-t")));
}

TEST_F(AssemblyReader, PrintsTheSameHoweverTheFileIsSaved) {
  const std::string expected = "/* é\n */\nf:\n\tnop\t# ü\n\n\tret\n";
  EXPECT_EQ(printed("/* é\n */\nf: nop # ü\n\n  ret\n"), expected);
  EXPECT_EQ(printed("\xEF\xBB\xBF/* é\r\n */\r\nf:\tnop\t# ü \r\n\r\n\tret"), expected);
  EXPECT_EQ(printed("/* é\r */\rf: nop # ü\r\rret\r"), expected);
}

TEST_F(AssemblyReader, PointsThroughMacros) {
  EXPECT_EQ(printed(".macro inner x\n  .error \"bad \\x\"\n.endm\n.macro outer\n  inner 1\n.endm\nouter\n"),
            "a.x86_64.s:2: error: bad 1\n  .error \"bad \\x\"\n"
            "a.x86_64.s:5: note: in the macro that is invoked here\n  inner 1\n"
            "a.x86_64.s:7: note: in the macro that is invoked here\nouter\n");
}

// Each is on the second line.
TEST_F(AssemblyReader, RefusesByNameAndLine) {
  const std::pair<std::string, const char*> cases[] = {
      {".intel_syntax noprefix", "'.intel_syntax' is not supported"},
      {".code32", "'.code32' is not supported"},
      {".altmacro", "'.altmacro' is not supported"},
      {".frob 1", "unknown directive '.frob'"},
      {"frob %rax", "'frob'"},
      {".ascii \"open\n\"", "the string is not closed"},
      {"/* open\n", "the comment is not closed"},
      {std::string("a\0b", 3), "a zero byte"},
      {".if 1\nnop", "no '.endif'"},
      {".endif", "'.endif' has no '.if'"},
      {".if 1; .else; .else; .endif", "after '.else'"},
      {".if later\n.endif\nlater = 1", "'later' must be a constant"},
      {".macro m\nnop", "'.macro' has no '.endm'"},
      {".rept 2\nnop", "'.rept' has no '.endr'"},
      {".macro m a:req; .endm; m", "needs a value for 'a'"},
      {".macro m a; .endm; m 1 2", "too many arguments"},
      {".macro m a; .endm; m b=1", "no parameter named 'b'"},
      {".macro m; .endm; .macro M; .endm", "already defined"},
      {"a: a:", "'a' is already defined"},
      {"a = 1; .equiv a, 2", "'a' is already defined"},
      {"jmp 1f", "no label '1:' after"},
      {".long 1 / 0", "division by zero"},
      {".long 1 +", "not complete"},
      {".long 09", "'09' is not a number"},
      {".popsection", "no '.pushsection'"},
      {".include \"absent.inc\"", "cannot find the included file 'absent.inc'"},
      {".macro m; m; .endm; m", "nested more than 100 deep"},
      {".rept 1 << 40; .endr", "more than 2000000 statements"},
      {".macro m a; m \\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a; .endm; m " +
           std::string(12000, 'x'),
       "128 MiB"},
      {".long " + std::string(1000, '('), "nested more than 256 deep"},
      {"a = b; b = a; .long a", "defined by itself"},
      {"a = x; .rept 64; a = a + a; .endr", "more than 4096 bytes"},
  };
  for (const auto& [text, cause] : cases) {
    const std::string message = printed("nop\n" + text);
    EXPECT_THAT(message, testing::StartsWith("a.x86_64.s:2: error: "));
    EXPECT_THAT(message.substr(0, message.find('\n')), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace usm::test
