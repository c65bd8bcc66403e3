#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/support/targets.h"
#include "tools/testing/executor.h"

namespace usm::test {

// The CPUs between which x86_64's vector patterns differ.
inline const std::string sse2 = "x86-64";
inline const std::string ssse3 = "x86-64,+ssse3";
inline const std::string sse4 = "x86-64-v2";
inline const std::string avx = "x86-64-v2,+avx";
inline const std::string avx2 = "x86-64-v3";

inline Options optionsForLevel(const std::string& cpu, bool optimizes) {
  Options options{.target = "x86_64", .optimizes = optimizes, .verify = true};
  options.cpu = cpu;
  return options;
}

class AtEachLevel : public testing::TestWithParam<std::string> {
 public:
  static auto levels() { return testing::Values(sse2, ssse3, sse4, avx, avx2); }
  static std::string nameOf(const testing::TestParamInfo<std::string>& level) {
    return testName(level.param);
  }

 protected:
  void SetUp() override {
    if (target_tests::executorFor(optionsForLevel(GetParam(), false)) == nullptr)
      GTEST_SKIP() << "needs qemu-user and a compiler for x86_64";
  }

  static std::string outputOf(const std::string& text, bool optimizes) {
    const Options options = optionsForLevel(GetParam(), optimizes);
    const auto execution =
        target_tests::executorFor(options)(Source::fromText("generated.usm", text), options, {}, 60);
    EXPECT_EQ(execution.failure, "");
    return execution.output;
  }
};

}  // namespace usm::test
