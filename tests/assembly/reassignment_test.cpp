// Virtual registers, --allow-spills and --reserve. What they make is assembled by the system, and run.
#include <fmt/format.h>

#include <regex>

#include "tests/assembly/random_kernel.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Reassignment : public ToolFixture, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!toolchain.isAvailable()) GTEST_SKIP() << "needs " << toolchain.compiler;
  }

  std::string linkAndRun(std::vector<std::string> inputs, const std::string& argument = "") const {
    inputs.insert(inputs.begin(), {toolchain.compiler, "-w", "-O2", "-z", "noexecstack", "-o", "program"});
    inputs.emplace_back("-lm");
    const ProcessResult linked = run(inputs);
    EXPECT_EQ(linked.status, 0) << linked;
    const ProcessResult result = toolchain.run({folder.pathOf("program"), argument});
    EXPECT_EQ(result.status, 0) << result;
    return result.output;
  }

  const std::string& target = GetParam();
  const Toolchain toolchain = Toolchain::of(target);
};

// RFC 8439, section 2.3.2.
TEST_P(Reassignment, TheChaCha20ExampleGivesTheTestVector) {
  folder.write("main.c", R"(int printf(const char*, ...);
    void chacha20_block(unsigned* out, const unsigned* in);
    int main(void) {
      unsigned out[16], in[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
      for (int i = 0; i < 8; i++) in[4 + i] = 0x03020100 + 0x04040404 * i;
      in[12] = 1, in[13] = 0x09000000, in[14] = 0x4a000000;
      chacha20_block(out, in);
      for (int i = 0; i < 16; i++) printf("%08x ", out[i]);
    })");
  ASSERT_SUCCEEDS(tool({"-c", sourcePath("examples/chacha20." + target + ".s"), "-o", "block.o"}));
  EXPECT_EQ(linkAndRun({"main.c", "block.o"}),
            "e4e7f110 15593bd1 1fdd0f50 c47120a3 c7f4d1c7 0368c033 9aaa2204 4e6cd4c3 "
            "466482d2 09aa9f07 05d7c214 a2028bd9 d19c12b5 b94e16de e883d0cb 4e3c50a2 ");
}

TEST_P(Reassignment, RandomKernelsGiveTheirValuesAndKeepTheConvention) {
  std::string source;
  std::string calls;
  std::string expected;
  for (unsigned seed = 0; seed < seedCount(120); seed++) {
    const RandomKernel kernel = randomKernel(target, fmt::format("k{}", seed), seed, 1 + seed % 40);
    source += kernel.text;
    calls += fmt::format("{{ unsigned long k{0}(); printf(\"{0} %lu\\n\", k{0}(ARGUMENTS)); }}\n", seed);
    expected += fmt::format("{} {}\n", seed, kernel.result);
  }
  folder.write("kernels.s", source);
  folder.write("scramble.s", scrambleFunction(target));
  folder.write("main.c",
               "#define ARGUMENTS 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L\n"
               "int printf(const char*, ...);\nint main(void) {\n" +
                   calls + "}\n");
  ASSERT_SUCCEEDS(tool({"-S", "-t", target, "--allow-spills", "kernels.s", "-o", "assigned.s"}));
  EXPECT_EQ(linkAndRun({"main.c", "assigned.s", "scramble.s"}), expected);
  EXPECT_EQ(tool({"--check-abi", "-t", target, "assigned.s"}).errors, "");
}

TEST_P(Reassignment, ShowsWhatIsLiveWhereRegistersRunOut) {
  folder.write("kernel.s", randomKernel(target, "k", 1, 34).text);
  const ProcessResult result = tool({"-S", "-t", target, "kernel.s"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, testing::ContainsRegex(
                                 "kernel.s:[0-9]+: error: out of integer registers.*<v33>.*--allow-spills"));
}

// The unwinder restores the caller's registers from what the directives say.
TEST_P(Reassignment, AnUnwinderFindsTheSavedRegisters) {
  std::string kernel;
  for (unsigned seed = 0; kernel.find("scramble") == std::string::npos; seed++)
    kernel = randomKernel(target, "k", seed, 20).text;
  folder.write("kernel.s", kernel);
  folder.write("main.c", R"(#include <pthread.h>
    int printf(const char*, ...);
    long k(), seed = 3;
    long scramble(long x) { pthread_exit(0); }
    static __attribute__((noinline)) long next(void) { return seed *= 3; }
    static void* work(void* unused) {
      long x = next(), y = next(), z = next();
      void finish(int* _) { printf("%ld %ld %ld", x, y, z); }
      int guard __attribute__((cleanup(finish)));
      for (long n = 1;; n++) k(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9);
    }
    int main(void) { pthread_t t; pthread_create(&t, 0, work, 0); return pthread_join(t, 0); })");
  ASSERT_SUCCEEDS(tool({"-S", "-t", target, "--allow-spills", "kernel.s", "-o", "assigned.s"}));
  EXPECT_EQ(linkAndRun({"-fexceptions", "main.c", "assigned.s"}), "9 27 81");
}

struct Reservation {
  std::string freeRegister;
  std::string reserved;
  std::string names;  // a pattern
};

Reservation reservationFor(const std::string& target) {
  if (target == "x86_64") return {"r11", "r10", "%r10"};
  if (target == "aarch64") return {"x15", "x9", "\\b[xw]9\\b"};
  return {"t6", "t3", "\\bt3\\b"};
}

TEST_P(Reassignment, MovesACompilersCodeOffARegister) {
  const auto [freeRegister, reserved, names] = reservationFor(target);
  std::vector<std::string> programs{"hash"};
  if (seedCount(1) > 1) programs.insert(programs.end(), {"image", "js", "raster", "text"});
  for (const std::string& name : programs) {
    const std::string path = sourcePath("bench/programs/" + name);
    ASSERT_SUCCEEDS(
        run({toolchain.compiler, "-w", "-O2", "-ffp-contract=off", "-ffixed-" + freeRegister, "-idirafter",
             "/usr/include", "-I/usr/share/duktape", "-S", path + ".c", "-o", "compiled.s"}));
    // With the free register named somewhere, a plain renaming will not do.
    const std::string use = target == "x86_64"    ? "mov $0, %r11"
                            : target == "aarch64" ? "mov x15, #0"
                                                  : "li t6, 0";
    for (const std::string& more : {std::string(), ".text\n.globl other\nother: " + use + "\nret\n"}) {
      folder.write("input.s", read("compiled.s") + more);
      ASSERT_TRUE(std::regex_search(read("input.s"), std::regex(names)));
      ASSERT_SUCCEEDS(tool({"-S", "-t", target, "--reserve", reserved, "input.s", "-o", "moved.s"}));
      EXPECT_FALSE(std::regex_search(read("moved.s"), std::regex(names)));
      EXPECT_EQ(linkAndRun({"moved.s"}, "quick"), readFile(path + ".quick.expected")) << name;
    }
  }
}

TEST_P(Reassignment, PrintsSsaThatReadsBack) {
  ASSERT_SUCCEEDS(tool({sourcePath("examples/chacha20." + target + ".s"), "-o", "block.usm"}));
  EXPECT_THAT(read("block.usm"), testing::ContainsRegex("%rounds_1 = phi .* %rounds_0 .* %rounds_2"));
  EXPECT_EQ(tool({"--no-ssa", "--verify", "block.usm"}).output, read("block.usm"));
  EXPECT_THAT(tool({"-S", "block.usm"}).errors, HasSubstr("'asm' cannot be compiled"));
}

INSTANTIATE_TEST_SUITE_P(, Reassignment, testing::ValuesIn(builtTargets()),
                         [](const auto& test) { return test.param; });

class ReassignmentCase : public ToolFixture {
 protected:
  ProcessResult assign(const std::string& target, const std::string& text,
                       std::vector<std::string> flags = {}) const {
    flags.insert(flags.end(), {"-S", "-xasm", "-t", target, "-"});
    return tool(flags, ".globl f\nf:\n" + text);
  }
};

TEST_F(ReassignmentCase, AHelperLeavesAloneWhatItsCallerReliesOn) {
  const std::string text =
      "mov x10, x0\nmov x11, x30\nbl helper\nadd x0, x0, x10\nret x11\n"
      "helper:\nadd x9, x0, #1\nmul x0, x9, x0\nret\n.globl g\ng: mov x12, #0\nret\n";
  const ProcessResult result =
      assign("aarch64", text, {"--reserve", "x9,x1,x2,x3,x4,x5,x6,x7,x8,x13,x14,x15,x16,x17,x0"});
  EXPECT_THAT(result.errors, HasSubstr("x0 cannot be reserved"));
  const std::string moved =
      assign("aarch64", text, {"--reserve", "x9,x1,x2,x3,x4,x5,x6,x7,x8,x13,x14,x15,x16,x17"}).output;
  EXPECT_THAT(moved, HasSubstr("add x12, x0, #1\n\tmul x0, x12, x0"));
}

TEST_F(ReassignmentCase, ArgumentsThatAreOnlyPassedOnKeepTheirRegisters) {
  const std::string output = assign("riscv64", "li x<one>, 1\nadd a0, a0, x<one>\ntail g\n").output;
  EXPECT_THAT(output, testing::ContainsRegex("li t[0-6], 1"));
}

TEST_F(ReassignmentCase, TheAuthorsFramePointerIsLeftAlone) {
  const ProcessResult result = assign(
      "x86_64", "push %rbp\nmov %rsp, %rbp\nmov %rdi, %q<a>\ncall g\nadd %q<a>, %rax\npop %rbp\nret\n", {});
  EXPECT_THAT(result.output, testing::HasSubstr("mov %rdi, %rbx")) << result;
}

TEST_F(ReassignmentCase, AListGetsConsecutiveRegisters) {
  const std::string output =
      assign("aarch64", "ld1 {v<b>.4s, v<a>.4s}, [x0]\nst1 {v<b>.4s, v<a>.4s}, [x1]\nret\n").output;
  EXPECT_THAT(output, HasSubstr("st1 {v4.4s, v5.4s}, [x1]"));
}

TEST_F(ReassignmentCase, ACalleeSavedRegisterIsRenamedWithItsDirectives) {
  const std::string text =
      ".cfi_startproc\npush %rbx\n.cfi_def_cfa_offset 16\n.cfi_offset %rbx, -16\nmov %edi, %ebx\n"
      "call g@PLT\nadd %ebx, %eax\npop %rbx\nret\n.cfi_endproc\n";
  EXPECT_THAT(assign("x86_64", text, {"--reserve", "rbx"}).output,
              HasSubstr("push %r12\n\t.cfi_def_cfa_offset 16\n\t.cfi_offset 12, -16\n\tmov %edi, %r12d\n"));
}

TEST_F(ReassignmentCase, RefusesWithTheLineAndTheCause) {
  const std::string keptOverCall =
      "mov x<kept>, x0\nstp x29, x30, [sp, #-16]!\nbl g\nldp x29, x30, [sp], #16\n";
  const struct {
    std::string target, text, reserved, cause;
  } cases[] = {
      {"x86_64", "mov %q<a>, %rax\nret\n", "r11", ":3: error: <a> is read, but no path"},
      {"x86_64", "mov %rdi, %q<a>\nmovq %xmm<a>, %rax\nret\n", "r11", ":4: error: <a> is used both"},
      {"x86_64", "mov %rdi, %rcx\nshl %cl, %rsi\nmov %rsi, %rax\nret\n", "rcx",
       ":4: error: %rcx cannot be reserved"},
      {"x86_64", "mov %r10, %rax\nret\n", "r10", ":2: error: %r10 cannot be reserved: this function gets"},
      {"x86_64", "mov $1, %r10\n.byte 0x4d, 0x01, 0xd2\nret\n", "r10", ":4: error: 'f' cannot be analysed"},
      {"x86_64", "ret\nmov $1, %l<a>\n", "r11", ":4: error: no function reaches this"},
      {"aarch64", keptOverCall + "add x0, x0, x<kept>\ncbz x0, h\nret\n", "x18",
       "this may or may not leave it"},
      {"aarch64", "paciasp\n" + keptOverCall + "mov x0, x<kept>\nautiasp\nret\n", "x18",
       "line 3 this depends on the stack"},
      {"aarch64", keptOverCall + "mov x1, sp\nstr x1, [x<kept>]\nret\n", "x18",
       "may be the end of its own frame"},
      {"x86_64", "mov %rdi, %q<a>\npush %rax\ncall g\npop %rax\nmov %rsp, %rax\nadd %q<a>, %rax\nret\n",
       "r11", "may be the end of its own frame"},
      {"x86_64", "mov %rsp, (%rdi)\nmov %rdi, %q<a>\npush %rax\ncall g\npop %rax\nmov (%q<a>), %rax\nret\n",
       "r11", "may be the end of its own frame"},
      {"riscv64",
       "addi sp, sp, -16\nsd ra, 0(sp)\nsd a7, 8(sp)\nmv x<n>, a0\ncall g\naddi a0, sp, 8\nadd a0, a0, "
       "x<n>\nld a0, 0(a0)\nld ra, 0(sp)\naddi sp, sp, 16\nret\n",
       "t6", "may be the end of its own frame"},
  };
  for (const auto& [target, text, reserved, cause] : cases) {
    const ProcessResult result = assign(target, text, {"--reserve", reserved});
    EXPECT_EQ(result.status, 1) << text;
    EXPECT_THAT(result.errors, HasSubstr(cause));
    EXPECT_THAT(result.errors, Not(HasSubstr("internal")));
  }
}

}  // namespace
}  // namespace usm::test
