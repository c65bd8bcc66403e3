// What belongs to the host: its float environment, its pthread keys and its files.
#include <fcntl.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cfenv>
#include <climits>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <latch>
#include <thread>
#include <tuple>

#include "tests/api/library_fixture.h"
#include "tests/support/files.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace usm::test {
namespace {

using testing::HasSubstr;

class HostFloatMode : public LibraryFixture {
 protected:
  // The assembly of inputs whose numbers are inexact, subnormal, too large or invalid.
  static std::string compileEverything() {
    const UniqueContext own(usm_context_new());
    std::string all;
    const auto emit = [&](const UniqueModule& input) {
      for (const usm_format format : {USM_TEXT, USM_ASSEMBLY}) {
        const char* const text = usm_emit(input.get(), format, nullptr);
        all += text != nullptr ? text : usm_error(own.get());
      }
    };
    const auto read = [&](const char* name, const std::string& text) {
      emit(UniqueModule(usm_module_from_text(own.get(), name, nullptr, text.data(), text.size())));
    };
    // Long enough for threads.
    std::string folded(100'000, '\n');
    for (int i = 0; i < 20; i++) {
      for (const char* const operation :
           {"mul $f64 #1e-300 $f64 #1e-10", "div $f64 #1 $f64 #3", "div $f64 #1 $f64 #10",
            "add $f64 #1e-310 $f64 #0.0", "mul $f64 #1e300 $f64 #1e300", "div $f64 #1 $f64 #0",
            "div $f64 #0 $f64 #0"})
        folded += fmt::format("func $f64 @f{} {{\n$f64 %x = {}\nret %x\n}}\n", folded.size(), operation);
    }
    usm_set_option(own.get(), "threads", "2");
    for (const char* const level : {"0", "2"}) {
      usm_set_option(own.get(), "optimize", level);
      read("a.usm", folded);
      read("a.ssa", "export data $d = { d d_0.1 d_0.3 d_1e-310 d_1e999, s s_0.1 s_0.7 s_1e-40 }");
      read("a.ll", "@d = global double 1.000000e-01\n@f = global float 0x36A0000000000000\n");

      const UniqueModule built(usm_module_new(own.get(), "built"));
      const usm_type single = USM_F32;
      const usm_signature signature{&single, 1, nullptr, 0, 0};
      for (const double value : {0.1, 0.7, 1e-40, 1e300}) {
        usm_function* const f = usm_function_new(
            built.get(), fmt::format("f{}", std::bit_cast<uint64_t>(value)).c_str(), &signature, 0);
        op(f, "ret", USM_VOID, {usm_float(f, USM_F32, value)});
      }
      emit(built);
    }
    return all;
  }

  static void expectNoEffectOf(const std::function<void()>& setMode) {
    std::fenv_t before{};
    std::fenv_t after{};
    std::feclearexcept(FE_ALL_EXCEPT);
    setMode();
    std::fegetenv(&before);
    const std::string output = compileEverything();
    std::fegetenv(&after);
    std::fesetenv(FE_DFL_ENV);
    EXPECT_TRUE(output == compileEverything());
    EXPECT_THAT(output, testing::Not(HasSubstr("error:")));
#ifdef __x86_64__
    // The rest is where the x87 last was.
    EXPECT_EQ(std::tie(before.__control_word, before.__status_word, before.__mxcsr),
              std::tie(after.__control_word, after.__status_word, after.__mxcsr));
#else
    EXPECT_EQ(std::memcmp(&before, &after, sizeof before), 0);
#endif
  }
};

TEST_F(HostFloatMode, TrapsDoNotFire) {
  expectNoEffectOf([] { feenableexcept(FE_ALL_EXCEPT); });
}

TEST_F(HostFloatMode, RoundingAndFlushingChangeNoNumber) {
  for (const int direction : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO})
    expectNoEffectOf([=] { std::fesetround(direction); });
#ifdef __x86_64__
  constexpr unsigned flushesInputsAndResults = 0x8040;
  expectNoEffectOf([] { _mm_setcsr(_mm_getcsr() | flushesInputsAndResults); });
#endif
}

TEST_F(HostFloatMode, StickyFlagsStayAsTheyWere) {
  expectNoEffectOf([] {});
  expectNoEffectOf([] { std::feraiseexcept(FE_OVERFLOW | FE_INVALID); });
}

TEST_F(HostFloatMode, IsThatOfConstructors) {
  int32_t seen = 0;
  usm_define_data(context.get(), "seen", &seen);
  std::fesetround(FE_UPWARD);
  const UniqueCode code = compile(
      "extern @seen\nfunc $32 @fegetround\nlocal func @begin {\n$32 %mode = call @fegetround\nstore @seen "
      "%mode\nret\n}\n"
      "local keep section \".init_array\" var @first { @begin }\n");
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(seen, FE_UPWARD) << error();
}

class ThreadLocalCodes : public LibraryFixture {
 protected:
  UniqueCode withValue(int value) const { return compile(fmt::format("thread var @own $32 #{}\n", value)); }
  static int32_t& own(const UniqueCode& code) {
    return *static_cast<int32_t*>(usm_lookup_data(code.get(), "own"));
  }

  static size_t freeKeyCount() {
    std::vector<pthread_key_t> keys;
    for (pthread_key_t key = 0; pthread_key_create(&key, nullptr) == 0;) keys.push_back(key);
    for (const pthread_key_t key : keys) pthread_key_delete(key);
    return keys.size();
  }
};

TEST_F(ThreadLocalCodes, TakeOneKeyBetweenThem) {
  const size_t keysBefore = freeKeyCount();
  std::vector<UniqueCode> codes;
  for (int i = 0; i < 2 * PTHREAD_KEYS_MAX; i++) {
    if (i % 100 == 0) context.reset(usm_context_new());
    ASSERT_TRUE(codes.emplace_back(withValue(i))) << error();
  }
  EXPECT_GE(freeKeyCount() + 1, keysBefore);
  const auto expectOwnCopies = [&] {
    for (int i = 0; i < std::ssize(codes); i++) ASSERT_EQ(own(codes[i])++, i);
  };
  expectOwnCopies();
  std::thread(expectOwnCopies).join();
  EXPECT_EQ(own(codes.back()), std::ssize(codes));
}

TEST_F(ThreadLocalCodes, StartAfreshOnAThreadThatUsedFreedCode) {
  UniqueCode code = withValue(1);
  std::latch hasWritten(1);
  std::latch isReplaced(1);
  std::future<int> seen = std::async(std::launch::async, [&] {
    own(code) = 2;
    hasWritten.count_down();
    isReplaced.wait();
    return own(code);
  });
  hasWritten.wait();
  code.reset();
  code = withValue(3);
  isReplaced.count_down();
  EXPECT_EQ(seen.get(), 3);
}

class PerfMap : public LibraryFixture {
 protected:
  void SetUp() override {
    std::filesystem::remove(path);
    usm_set_option(context.get(), "perf-map", "1");
  }
  void TearDown() override {
    std::filesystem::remove(path);
    std::filesystem::remove(other);
  }
  void expectRefusal(const std::string& cause) const {
    EXPECT_FALSE(compile("func @f {\nret\n}\n"));
    EXPECT_THAT(error(), testing::AllOf(HasSubstr(path), HasSubstr(cause)));
  }

  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  const std::string other = path + ".other";
};

TEST_F(PerfMap, IsNotWrittenThroughWhatWasPlanted) {
  std::ofstream(other) << "kept";
  std::filesystem::create_symlink(other, path);
  expectRefusal("symbolic link");
  std::filesystem::remove(path);
  std::filesystem::create_hard_link(other, path);
  expectRefusal("hard link");
  std::filesystem::remove(other);
  // Only root can give a file away.
  if (chown(path.c_str(), geteuid() + 1, getegid()) == 0) expectRefusal("another user owns it");
  EXPECT_EQ(readFile(path), "kept");
}

TEST_F(PerfMap, IsNotWrittenToAPipe) {
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  expectRefusal("cannot write");
  const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  expectRefusal("not a regular file");
  close(reader);
}

}  // namespace
}  // namespace usm::test
