#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "tests/api/library_fixture.h"
#include "tests/support/files.h"

namespace usm::test {
namespace {

using testing::HasSubstr;
using CodeInMemory = LibraryFixture;

std::string constant(std::string_view name, int value) {
  return fmt::format("func $32 @{} {{\nret $32 #{}\n}}\n", name, value);
}
std::string plusOne(std::string_view name, std::string_view callee) {
  return fmt::format("func $32 @{1}\nfunc $32 @{0} {{\n$32 %x = call @{1}\n%x = add %x $32 #1\nret %x\n}}\n",
                     name, callee);
}
int valueOf(const UniqueCode& code, const char* name) {
  auto* const function = lookup<int()>(code.get(), name);
  return function != nullptr ? function() : -1;
}

TEST_F(CodeInMemory, ComesFromEveryLanguage) {
  EXPECT_EQ(valueOf(compile(constant("f", 1)), "f"), 1);
  EXPECT_EQ(
      valueOf(UniqueCode(usm_compile(parse("a.ssa", "export function w $f() {\n@s\n\tret 2\n}").get())), "f"),
      2);
  EXPECT_EQ(valueOf(UniqueCode(usm_compile(parse("a.ll", "define i32 @f() {\n  ret i32 3\n}").get())), "f"),
            3);
  usm_set_option(context.get(), "target", "x86_64");
  const UniqueModule assembly = parse("a.s", "\t.globl f\nf:\n\tmovl $4, %l<x>\n\tmovl %l<x>, %eax\n\tret\n");
  EXPECT_THAT(usm_emit(assembly.get(), USM_ASSEMBLY, nullptr), HasSubstr("$4, %e"));
  EXPECT_EQ(usm_compile(assembly.get()), nullptr);
}

TEST_F(CodeInMemory, TheOptionCpuChoosesTheInstructions) {
  const UniqueModule counts = parse("a.usm", "func $64 @f $64 %a {\n$64 %n = popcount %a\nret %n\n}\n");
  usm_set_option(context.get(), "target", "riscv64");
  EXPECT_THAT(usm_emit(counts.get(), USM_ASSEMBLY, nullptr), testing::Not(HasSubstr("cpop")));
  EXPECT_EQ(usm_set_option(context.get(), "cpu", "rv64gc,+zbb"), USM_OK);
  EXPECT_EQ(usm_set_option(context.get(), "cpu", "x86-64"), USM_FAILED);
  EXPECT_THAT(error(), HasSubstr("unknown CPU 'x86-64' for riscv64"));
  EXPECT_THAT(usm_emit(counts.get(), USM_ASSEMBLY, nullptr), HasSubstr("cpop"));
}

TEST_F(CodeInMemory, NamesAreFoundInTheHostThenInNewerCodeThenInTheProcess) {
  EXPECT_EQ(valueOf(compile(plusOne("f", "getpid")), "f"), getpid() + 1);
  const UniqueCode older = compile(constant("getpid", 10));
  UniqueCode newer = compile(constant("getpid", 20));
  EXPECT_EQ(valueOf(compile(plusOne("f", "getpid")), "f"), 21);
  newer.reset();
  EXPECT_EQ(valueOf(compile(plusOne("f", "getpid")), "f"), 11);
  usm_define_function(context.get(), "getpid", reinterpret_cast<usm_function_pointer>(+[] { return 30; }));
  EXPECT_EQ(valueOf(compile(plusOne("f", "getpid")), "f"), 31);
}

TEST_F(CodeInMemory, LastsWhileOtherCodeNeedsIt) {
  int32_t hasEnded = 0;
  usm_define_data(context.get(), "ended", &hasEnded);
  UniqueCode base = compile(constant("base", 1) +
                            "extern @ended\nlocal func @end {\nstore @ended $32 #1\nret\n}\nlocal keep "
                            "section \".fini_array\" var @last { @end }\n");
  ASSERT_TRUE(base) << error();
  UniqueCode user = compile(plusOne("user", "base"));
  base.reset();
  EXPECT_FALSE(compile(plusOne("late", "base")));
  module.reset();
  context.reset();
  EXPECT_EQ(valueOf(user, "user"), 2);
  EXPECT_EQ(hasEnded, 0);
  user.reset();
  EXPECT_EQ(hasEnded, 1);
}

TEST_F(CodeInMemory, OnlyExportsAreLookedUp) {
  const UniqueCode code = compile("local " + constant("hidden", 1) + "var @datum $32 #7\n");
  EXPECT_EQ(usm_lookup_function(code.get(), "hidden"), nullptr);
  EXPECT_EQ(usm_lookup_function(code.get(), "datum"), nullptr);
  EXPECT_THAT(error(), HasSubstr("'datum' is data"));
  EXPECT_EQ(*static_cast<int32_t*>(usm_lookup_data(code.get(), "datum")), 7);
}

TEST_F(CodeInMemory, AnExceptionPassesThrough) {
  usm_define_function(context.get(), "thrower", +[] { throw std::out_of_range("far"); });
  for (const char* const level : {"0", "2"}) {
    usm_set_option(context.get(), "optimize", level);
    const UniqueCode inner = compile(plusOne("inner", "thrower"));
    EXPECT_THROW(valueOf(compile(plusOne("outer", "inner")), "outer"), std::out_of_range);
  }
}

TEST_F(CodeInMemory, IsListedInAPerfMapOnRequest) {
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  std::filesystem::remove(path);
  compile(constant("unlisted", 1));
  usm_set_option(context.get(), "perf-map", "1");
  const UniqueCode code = compile(constant("listed", 1));
  EXPECT_THAT(readFile(path), testing::MatchesRegex(fmt::format(
                                  "{:x} [0-9a-f]+ listed\n",
                                  reinterpret_cast<uintptr_t>(usm_lookup_function(code.get(), "listed")))));
  std::filesystem::remove(path);
}

// scripts/sanitize --threads runs this under the thread sanitizer.
TEST(Contexts, WorkOnSeparateThreads) {
  std::vector<std::jthread> threads(4);
  for (size_t number = 0; number < threads.size(); number++) {
    threads[number] = std::jthread([number] {
      const UniqueContext context(usm_context_new());
      usm_set_option(context.get(), "optimize", number % 2 == 0 ? "0" : "2");
      usm_set_option(context.get(), "debug", number < 2 ? "0" : "1");
      for (int round = 0; round < 50; round++) {
        const UniqueModule built(usm_module_new(context.get(), "built"));
        const usm_type word = USM_I32;
        const usm_signature signature{&word, 1, nullptr, 0, 0};
        usm_function* const f = usm_function_new(built.get(), "base", &signature, 0);
        op(f, "ret", USM_VOID, {op(f, "neg", USM_I32, {usm_int(f, USM_I32, -round)})});
        const UniqueCode base(usm_compile(built.get()));
        const std::string text = plusOne("user", "base") + "thread var @own $32\n";
        const UniqueModule parsed(
            usm_module_from_text(context.get(), "a.usm", nullptr, text.data(), text.size()));
        EXPECT_EQ(valueOf(UniqueCode(usm_compile(parsed.get())), "user"), round + 1)
            << usm_error(context.get());
        EXPECT_EQ(op(f, "odd", USM_VOID), 0U);
      }
    });
  }
}

}  // namespace
}  // namespace usm::test
