// Adds each case of tests/targets/**/*.yaml, on each target, as a test of its own, and runs all tests.
#include <gtest/gtest.h>

#include <functional>

#include "tests/support/cases.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using target_tests::TestCase;

class FunctionTest : public testing::Test {
 public:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void addTest(const std::string& file, const std::string& name, const std::function<void()>& body) {
  testing::RegisterTest(("Targets/" + file).c_str(), testName(name).c_str(), nullptr, nullptr, __FILE__,
                        __LINE__, [=]() -> testing::Test* { return new FunctionTest(body); });
}

void addTargetCases() {
  const std::vector<std::string> targets = builtTargets();
  const std::vector<std::string> files = filesBelow(sourcePath("tests/targets"), ".yaml");
  addTest("all", "have plugins and cases", [=] { EXPECT_FALSE(targets.empty() || files.empty()); });
  for (const std::string& file : files) {
    const std::string path = sourcePath("tests/targets/" + file);
    const std::string suite = file.substr(0, file.rfind('.'));
    const auto tests = target_tests::readTestCases(Source::fromText(path, readFile(path)));
    if (!tests) {
      addTest(suite, "is well formed", [=] { FAIL() << tests.error().text(); });
      continue;
    }
    for (const TestCase& test : *tests) {
      for (const std::string& target : targets) {
        if (test.appliesTo(target))
          addTest(suite, test.name + " " + target, [=] { expectPasses(test, target); });
      }
    }
  }
}

}  // namespace
}  // namespace usm::test

int main(int argc, char** argv) {
  usm::test::addTargetCases();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
