// Each of clang's flags that changes llc's code has to change ours, be refused, or be known to be harmless.
#include <gmock/gmock.h>

#include <string_view>

#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

struct Flag {
  std::string_view words;     // separated by commas
  std::string_view targets;   // empty for all
  std::string_view harmless;  // why our code may stay as it is
};

constexpr std::string_view onlySpeed = "it only concerns speed or size";
constexpr std::string_view moreGeneral = "our code works wherever llc's does";
constexpr std::string_view always = "our code is always like that";
constexpr std::string_view permission = "it permits what we do not do";

// clang-format off
constexpr Flag flags[] = {
    {"-fstack-protector"}, {"-fstack-protector-strong"}, {"-fstack-protector-all"},
    {"-fstack-protector,-mstack-protector-guard=global", "x86_64"},
    {"-fstack-protector,-mstack-protector-guard-offset=64", "x86_64"},
    {"-fstack-clash-protection", "x86_64 aarch64", always}, {"-D_FORTIFY_SOURCE=2"}, {"-D_FORTIFY_SOURCE=3"},
    {"-fcf-protection=full", "x86_64"}, {"-fcf-protection=branch", "x86_64"}, {"-fcf-protection=return", "x86_64"},
    {"-mbranch-protection=standard", "aarch64"}, {"-mbranch-protection=bti", "aarch64"},
    {"-mbranch-protection=pac-ret+leaf+b-key", "aarch64"}, {"-mbranch-protection=pac-ret+pc", "aarch64"},
    {"-mbranch-protection=gcs", "aarch64"},
    {"-fno-omit-frame-pointer,-mno-omit-leaf-frame-pointer"}, {"-fomit-frame-pointer", "aarch64", moreGeneral},
    {"-mstackrealign"}, {"-mstack-alignment=64"}, {"-mno-red-zone", "", always},
    {"-ffixed-x20", "aarch64 riscv64"}, {"-ffixed-x18", "aarch64", always}, {"-fcall-saved-x9", "aarch64"},
    {"-fno-jump-tables"}, {"-falign-functions=64"}, {"-fno-optimize-sibling-calls", "", always},
    {"-fvisibility=hidden"}, {"-fvisibility=protected"}, {"-fcommon"},
    {"-fPIC"}, {"-fno-pic"}, {"-fPIC,-fsemantic-interposition"}, {"-fno-plt", "", onlySpeed},
    {"-fdirect-access-external-data"},
    {"-ftls-model=local-exec"}, {"-fPIC,-ftls-model=initial-exec"}, {"-mno-tls-direct-seg-refs", "x86_64", onlySpeed},
    {"-mtp=tpidr_el1", "aarch64"},
    {"-mcmodel=large", "x86_64"}, {"-mcmodel=medium", "x86_64"}, {"-mcmodel=kernel", "x86_64"},
    {"-mcmodel=tiny", "aarch64"}, {"-mcmodel=large,-fno-pic", "aarch64"}, {"-mcmodel=medany", "riscv64", always},
    {"-mretpoline", "x86_64"}, {"-mretpoline-external-thunk", "x86_64"}, {"-mfunction-return=thunk-extern", "x86_64"},
    {"-mindirect-branch-cs-prefix", "x86_64"}, {"-mlvi-cfi", "x86_64"}, {"-mlvi-hardening", "x86_64"},
    {"-mseses", "x86_64"}, {"-mharden-sls=all", "x86_64 aarch64"}, {"-mspeculative-load-hardening"},
    {"-fzero-call-used-regs=all", "x86_64 aarch64"}, {"-ftrivial-auto-var-init=zero"},
    {"-fsanitize=safe-stack", "x86_64 aarch64"}, {"-fsanitize=shadow-call-stack,-ffixed-x18", "aarch64 riscv64"},
    {"-fsplit-stack", "x86_64"}, {"-fsanitize=kcfi"}, {"-fsanitize=function"}, {"-fsanitize=address"},
    {"-fsanitize=thread", "x86_64 aarch64"}, {"-fsanitize=undefined,-fsanitize-trap=all,-fno-sanitize=function"},
    {"-ftrapv"}, {"-ftrapv,-ftrap-function=stop"}, {"-fwrapv", "", permission},
    {"-pg"}, {"-pg,-mfentry", "x86_64"}, {"-finstrument-functions"}, {"-finstrument-functions-after-inlining"},
    {"-fpatchable-function-entry=4"}, {"-fxray-instrument,-fxray-instruction-threshold=1", "x86_64 aarch64"},
    {"-fms-hotpatch", "x86_64"}, {"--coverage"}, {"-fprofile-instr-generate"}, {"-fpseudo-probe-for-profiling"},
    {"-fno-asynchronous-unwind-tables,-fno-unwind-tables", "", "an unwind table does no harm"},
    {"-frecord-command-line", "", "it is a note for people, which no program reads"},
    {"-ffast-math", "", permission}, {"-frounding-math", "x86_64"}, {"-ffp-contract=off"},
    {"-fdenormal-fp-math=preserve-sign"}, {"-fno-builtin", "", onlySpeed}, {"-fno-delete-null-pointer-checks", "", always},
    {"-Os", "", onlySpeed}, {"-Oz", "", onlySpeed},
    {"-march=x86-64-v3", "x86_64", permission}, {"-march=armv8.5-a", "aarch64", permission},
    {"-march=rv64gc_zba_zbb", "riscv64", permission}, {"-mtune=znver3", "x86_64", onlySpeed},
    {"-mskip-rax-setup", "x86_64", onlySpeed}, {"-mno-outline-atomics", "aarch64", onlySpeed},
    {"-msave-restore", "riscv64", onlySpeed}, {"-mno-relax", "riscv64", always},
    {"-mno-sse2", "x86_64"}, {"-mno-80387", "x86_64"}, {"-mgeneral-regs-only", "x86_64 aarch64"},
    {"-mno-implicit-float"}, {"-mstrict-align", "aarch64"}, {"-mexecute-only", "aarch64"},
    {"-mfix-cortex-a53-835769", "aarch64"}, {"-march=rv64g", "riscv64"}, {"-mabi=lp64,-U__riscv_float_abi_soft,-D__riscv_float_abi_double", "riscv64"},
};
// clang-format on

// Something for each flag to act on.
constexpr std::string_view program = R"(
  #include <string.h>
  int outer(char *), (*pointer)(int), shared;
  extern int elsewhere;
  _Thread_local int own;
  extern _Thread_local int foreign;
  int leaf(int x) { return x + elsewhere + own + foreign; }
  int last(int x) { return pointer(x); }
  int buffer(const char *text, long n) { char b[32]; memcpy(b, text, n); return outer(b) + pointer(n) + shared; }
  int large(void) { char b[100000]; return outer(b) + 1; }
  long count(long *p) { return __atomic_fetch_add(p, 1, __ATOMIC_SEQ_CST); }
  long crowded(volatile long *p) {
    long a = *p, b = *p, c = *p, d = *p, e = *p, f = *p, g = *p, h = *p, i = *p, j = *p;
    outer(0);
    return *p = a, *p = b, *p = c, *p = d, *p = e, *p = f, *p = g, *p = h, *p = i, *p = j;
  }
  #ifndef NO_FLOATS
  double sum(double a, double b, double c) { return a * b + c / 3; }
  double third(void) { double one = 1; return one / 3; }
  #endif
  int choose(int x) {
    switch (x) {
      case 0: return outer(0) + 1; case 1: return pointer(2) * 3; case 2: own = 4; break; case 3: shared++; break;
      case 4: elsewhere = 1; break; case 5: return foreign; case 6: return pointer(7) - 9; case 7: own ^= 3; break;
      case 8: shared = 5; break; case 9: foreign++; break; case 10: return 77; case 11: own--; break;
      case 12: shared ^= 9; break; case 13: elsewhere *= 3; break;
    }
    return 0;
  })";

class ClangFlags : public testing::TestWithParam<std::string> {
 protected:
  struct Outputs {
    std::string theirs;
    ProcessResult ours[2];  // by level
  };

  void compileWith(std::string_view words, Outputs& outputs) const {
    std::vector<std::string> command{
        "clang-19", "--target=" + GetParam() + "-linux-gnu", "-O2", "-S", "-emit-llvm", "-x", "c", "-", "-o",
        "x.ll"};
    if (words == "-mgeneral-regs-only" || words == "-mno-sse2") command.emplace_back("-DNO_FLOATS");
    for (size_t end = 0; !words.empty(); words.remove_prefix(std::min(end + 1, words.size())))
      command.emplace_back(words.substr(0, end = std::min(words.find(','), words.size())));
    const ProcessOptions options{.input = std::string(program), .directory = folder_.path()};
    ASSERT_SUCCEEDS(runProcess(command, options));
    const ProcessResult theirs = runProcess({"llc-19", "-relocation-model=pic", "x.ll", "-o", "-"}, options);
    outputs = {theirs.output,
               {runTool({"-O0", "-S", "x.ll", "-o", "-"}, options),
                runTool({"-O2", "-S", "x.ll", "-o", "-"}, options)}};
  }

  const TemporaryFolder folder_;
};

TEST_P(ClangFlags, ThatChangeLlcsCodeChangeOursOrAreRefusedOrAreHarmless) {
  if (!isInstalled("clang-19") || !isInstalled("llc-19") || !Toolchain::of(GetParam()).isAvailable())
    GTEST_SKIP() << "needs clang-19, llvm-19 and the target's C library";
  Outputs plain;
  ASSERT_NO_FATAL_FAILURE(compileWith("", plain));
  for (const ProcessResult& ours : plain.ours) ASSERT_SUCCEEDS(ours);
  int changing = 0;
  for (const Flag& flag : flags) {
    if (!flag.targets.empty() && flag.targets.find(GetParam()) == std::string_view::npos) continue;
    SCOPED_TRACE(flag.words);
    Outputs flagged;
    ASSERT_NO_FATAL_FAILURE(compileWith(flag.words, flagged));
    changing += flagged.theirs != plain.theirs ? 1 : 0;
    for (const size_t level : {0, 1}) {
      const ProcessResult& ours = flagged.ours[level];
      if (ours.status != 0) {
        EXPECT_EQ(ours.status, 1);
        EXPECT_THAT(ours.errors, testing::HasSubstr("not supported"));
        EXPECT_EQ(flag.harmless, "") << "a harmless flag is refused: " << ours.errors;
      } else if (flagged.theirs != plain.theirs && flag.harmless.empty()) {
        EXPECT_TRUE(ours.output != plain.ours[level].output)
            << "it is ignored at " << (level == 0 ? "-O0" : "-O2");
      }
    }
  }
  EXPECT_GT(changing, 25) << "the program gives too few of the flags something to act on";
}

INSTANTIATE_TEST_SUITE_P(, ClangFlags, testing::ValuesIn(builtTargets()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace usm::test
