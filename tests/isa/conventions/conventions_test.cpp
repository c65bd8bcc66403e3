// gcc's code calls ours and ours calls gcc's, through random signatures.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/isa/conventions/programs.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test::conventions {
namespace {

// A processor with a convention of its own, as we and gcc name it.
struct Cpu {
  std::string ours;
  std::string flag;
  bool runsHere = true;
};

std::vector<Cpu> cpusOf(const std::string& target) {
  if (target != "x86_64") return {{}};
#ifdef __x86_64__
  const bool hasAvx2 = __builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("bmi2") != 0;
#else
  const bool hasAvx2 = false;
#endif
  return {{}, {"x86-64-v3", "-march=x86-64-v3", hasAvx2}, {"x86-64,+avx", "-mavx", hasAvx2}};
}

class Conventions : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!toolchain_.isAvailable()) GTEST_SKIP() << "needs " << toolchain_.compiler << " and a way to run";
  }

  // Optimised, gcc's code relies on what the ABI promises.
  ProcessResult compileTheirs(const std::string& cText, const Cpu& cpu = {}) const {
    std::vector<std::string> command{toolchain_.compiler,
                                     "-Og",
                                     "-w",
                                     "-Wno-psabi",
                                     "-r",
                                     "-nostdlib",
                                     "-I",
                                     here_,
                                     folder_.write("theirs.c", cText),
                                     here_ + "/runtime.c",
                                     fmt::format("{}/guard.{}.s", here_, GetParam()),
                                     "-o",
                                     folder_.pathOf("theirs.o")};
    if (!cpu.flag.empty()) command.push_back(cpu.flag);
    return runProcess(command);
  }

  // What the program prints, or the step that failed.
  ProcessResult run(const std::string& usmText, const std::string& level = "-O0", const Cpu& cpu = {}) const {
    const std::string object = folder_.pathOf("ours.o");
    const std::string program = folder_.pathOf("program");
    std::vector<std::string> arguments{
        "-c", level, "--verify", "-t", GetParam(), folder_.write("ours.usm", usmText), "-o", object};
    if (!cpu.ours.empty()) arguments.insert(arguments.end(), {"--cpu", cpu.ours});
    ProcessResult step = runTool(arguments);
    if (step.status == 0)
      step = runProcess({toolchain_.compiler, folder_.pathOf("theirs.o"), object, "-o", program});
    if (step.status != 0) return step;
    return cpu.runsHere ? toolchain_.run({program}) : runProcess({"qemu-x86_64", "-cpu", "max", program});
  }

  // A program that fails is left in a folder.
  void check(const Batch& batch, const std::string& name, const Cpu& cpu = {}) const {
    const ProcessResult theirs = compileTheirs(cTextOf(batch), cpu);
    ASSERT_EQ(theirs.status, 0) << name << cpu.flag << ": " << theirs;
    for (const std::string level : {"-O0", "-O2"}) checkAt(level, batch, name + cpu.flag + level, cpu);
  }

  // For a C half with one trial, written by hand.
  void expectNoFault(const std::string& usmText, const std::string& cText, const Cpu& cpu) const {
    ASSERT_SUCCEEDS(compileTheirs(
        "#include \"runtime.h\"\n" + cText + "void (*const trials[])(void) = {trial, 0};\n", cpu));
    for (const std::string level : {"-O0", "-O2"}) {
      const ProcessResult result = run(usmText, level, cpu);
      EXPECT_EQ(result.output, "1 signatures, 0 faults\n") << cpu.ours << level << ": " << result;
    }
  }

  void checkAt(const std::string& level, const Batch& batch, const std::string& name, const Cpu& cpu) const {
    const ProcessResult result = run(usmTextOf(batch), level, cpu);
    if (result.status == 0 &&
        result.output == fmt::format("{} signatures, 0 faults\n", batch.signatures.size()))
      return;
    const std::string kept = fmt::format("{}usm-conventions-{}-{}", testing::TempDir(), GetParam(), name);
    using enum std::filesystem::copy_options;
    std::filesystem::copy(folder_.path(), kept, overwrite_existing | recursive);
    ADD_FAILURE() << "the program in " << kept << " ends with " << result;
  }

  const std::string here_ = sourcePath("tests/isa/conventions");
  const Toolchain toolchain_ = Toolchain::of(GetParam());
  const TemporaryFolder folder_;
};

TEST_P(Conventions, KnownPitfallsAgreeWithGcc) { check(pitfallBatch(), "pitfalls"); }

TEST_P(Conventions, RandomSignaturesAgreeWithGcc) {
  constexpr size_t batchSize = 50;
  for (unsigned seed = 0; seed < seedCount(2); seed++) {
    Random random(seed);
    check(randomBatch(random, batchSize), std::to_string(seed));
  }
}

TEST_P(Conventions, RandomSignaturesWithVectorsAgreeWithGcc) {
  constexpr size_t batchSize = 25;
  for (unsigned seed = 0; seed < seedCount(1); seed++) {
    Random random(seed);
    for (const Cpu& cpu : cpusOf(GetParam()))
      check(randomBatch(random, batchSize, true), fmt::format("vectors{}", seed), cpu);
  }
}

// More vectors than any target has registers move up by one place in each of three turns of a loop. The guard
// keeps only what a callee has to of each register. Without a call, no register is free for the moves.
TEST_P(Conventions, VectorsOfEachWidthSurviveSpillsMovesAndCalls) {
  constexpr int count = 36;
  constexpr int stride = 32;
  std::string ours = "func $64 @opaque $64\nextern @innerGuard\nextern @innerState\n";
  std::string theirs =
      fmt::format("static void trial(void) {{\n  static char in[{0}][{1}], out[{0}][{1}];\n", count, stride);
  int position = 0;
  for (const auto& [type, bytes] :
       {std::pair{"$8x2", 2}, {"$16x2", 4}, {"$f32x2", 8}, {"$32x4", 16}, {"$f64x4", 32}}) {
    for (const bool calls : {false, true}) {
      ours += fmt::format("func @rotate{} $64 %out $64 %in $64 %turns {{\nstore @innerState @opaque\n",
                          ++position);
      for (int i = 0; i < count; i++)
        ours +=
            fmt::format("$64 %from{0} = add %in $64 #{1}\n{2} %v{0} = load %from{0}\n", i, i * stride, type);
      ours += fmt::format(".loop\n{}{} %first = %v0\n", calls ? "call @innerGuard %turns\n" : "", type);
      for (int i = 0; i + 1 < count; i++) ours += fmt::format("%v{} = %v{}\n", i, i + 1);
      ours += fmt::format("%v{} = %first\n%turns = sub %turns $64 #1\njnz %turns .loop\n", count - 1);
      for (int i = 0; i < count; i++)
        ours += fmt::format("$64 %to{0} = add %out $64 #{1}\nstore %to{0} %v{0}\n", i, i * stride);
      ours += "ret\n}\n";
      theirs += fmt::format(R"(
        void rotate{0}(void*, void*, long);
        fill(in, sizeof in, {0});
        rotate{0}(out, in, 3);
        for (int i = 0; i < {1}; i++) expectBytes({0}, out[i], in[(i + 3) % {1}], {2});)",
                            position, count, bytes);
    }
  }
  for (const Cpu& cpu : cpusOf(GetParam())) expectNoFault(ours, theirs + "\n}\n", cpu);
}

// SSE code is slow for as long as any upper half may be other than zero.
TEST_P(Conventions, UpperHalvesAreClearedUnlessTheyArePassed) {
  if (cpusOf(GetParam()).size() == 1) return;
  expectNoFault(R"(
    func @expectClean $32
    func $32x8 @triple $32x8
    func @doubleAt $64 %p $64 %calls {
        $32x8 %v = load %p
        jz %calls .done
        call @expectClean $32 #1
    .loop
        call @expectClean $32 #2
        %v = add %v %v
        %calls = sub %calls $64 #1
        jnz %calls .loop
        %v = call @triple %v
        call @expectClean $32 #3
    .done
        store %p %v
        ret
    }
    func $32x8 @same $32x8 %v {
        call @expectClean $32 #4
        ret %v
    }
    func $32 @first $32x8 %v {
        $32 %lane = extract %v #0
        ret %lane
    }
  )",
                R"(
    typedef VECTOR(int, 32) V;
    __asm__(".text; upperHalves:\n"
            ".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; vorps %ymm\\n, %ymm0, %ymm0; .endr\n"
            "vextractf128 $1, %ymm0, %xmm0; xorl %eax, %eax; vptest %xmm0, %xmm0; setnz %al; ret\n"
            "afterFirst: subq $8, %rsp; call first; addq $8, %rsp; jmp upperHalves\n"
            "afterDoubleAt: subq $8, %rsp; call doubleAt; addq $8, %rsp; jmp upperHalves");
    #pragma GCC visibility push(hidden)
    int upperHalves(void), afterFirst(V), afterDoubleAt(V*, long);
    #pragma GCC visibility pop
    V same(V);
    void expectClean(int position) { expect(position, upperHalves(), 0); }
    V triple(V v) { return v + v + v; }
    static void trial(void) {
      const V given = {1, 2, 3, 4, 5, 6, 7, 8}, wanted = given * 12;
      V v = given;
      expect(5, afterDoubleAt(&v, 0), 0);
      expect(6, afterDoubleAt(&v, 2), 0);
      expectBytes(7, &v, &wanted, sizeof v);
      v = same(given);
      expectBytes(8, &v, &given, sizeof v);
      expect(9, afterFirst(given), 0);
    }
  )",
                cpusOf(GetParam())[1]);
}

// The other half of this program is in C, which can break the rules on purpose.
TEST_P(Conventions, TheChecksSeeAWrongValueAndALostRegister) {
  const ProcessResult theirs = compileTheirs(R"(
    #include "runtime.h"
    void outerGuard(void);
    #if defined __x86_64__
    __asm__(".text; careless: xorl %r15d, %r15d; ret");
    #elif defined __aarch64__
    __asm__(".text; careless: fmov d15, xzr; ret");
    #else
    __asm__(".text; careless: fmv.d.x fs11, zero; ret");
    #endif
    void careless(void) __attribute__((visibility("hidden")));
    static void trial(void) {
      beginCallOfOurs(0, careless);
      outerGuard();
      endCallOfOurs();
      expect(3, 1, 2);
      expectBytes(4, "ab", "ac", 2);
    }
    void (*const trials[])(void) = {trial, 0};
  )");
  ASSERT_EQ(theirs.status, 0) << theirs;
  const ProcessResult result = run("");
  EXPECT_THAT(result.output,
              testing::ContainsRegex("callee-saved register [0-9]+ is 0, .*value 3 .*value 4 .*, 3 faults"))
      << result;
}

INSTANTIATE_TEST_SUITE_P(, Conventions, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test::conventions
