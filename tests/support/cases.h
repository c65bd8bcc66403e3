#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tools/testing/test_runner.h"

namespace usm::test {

// Makes the verdict on a case that of the current test.
inline void expectPasses(const target_tests::TestCase& test, const std::string& target) {
  using Kind = target_tests::Verdict::Kind;
  const target_tests::Verdict verdict = runTestCase(test, {.target = target});
  if (verdict.kind == Kind::Skipped) GTEST_SKIP() << verdict.reason;
  EXPECT_TRUE(verdict.kind == Kind::Passed) << test.place << ": " << verdict.reason;
}

}  // namespace usm::test
