// Code generation asks the target machine. Each test describes aarch64 differently, and looks at the code.
#include <gmock/gmock.h>

#include "driver/job.h"
#include "driver/workbench.h"
#include "engine/plugin/target.h"
#include "tools/testing/executor.h"

namespace usm::test {
namespace {

using testing::HasSubstr, testing::Not;

class TargetMachines : public testing::Test {
 protected:
  TargetMachines() {
    workbench_.registry = newRegistry({});
    Isa isa = workbench_.registry->requireIsa("aarch64");
    variant = *isa.target;
    isa.name = "variant";
    isa.target = &variant;
    workbench_.registry->addIsa(isa);
  }

  Options optionsFor(const std::string& target) { return {.target = target, .workbench = &workbench_}; }
  std::string assemblyFor(const std::string& target, const Source& source) {
    const Result<ByteChain> text = compile(source, Product::Assembly, optionsFor(target));
    return text ? text->str() : throw std::runtime_error(text.error().text());
  }

  Target variant;

 private:
  Workbench workbench_;
};

TEST_F(TargetMachines, AnOperationThatIsNotNativeIsExpanded) {
  Cpus cpus = *variant.cpus;
  cpus.isNative = nullptr;
  variant.cpus = &cpus;
  const Source source = Source::fromText("a.usm", "func $64 @f $64 %a {\n $64 %n = clz %a\n ret %n\n}");
  EXPECT_THAT(assemblyFor("aarch64", source), HasSubstr("clz"));
  EXPECT_THAT(assemblyFor("variant", source), Not(HasSubstr("clz")));

  const target_tests::Executor execute = target_tests::executorFor({.target = "aarch64"});
  if (execute == nullptr) GTEST_SKIP() << "needs aarch64's gcc and qemu";
  const std::vector<target_tests::Call> calls{{"f", {"0"}}, {"f", {"0x1234"}}, {"f", {"-1"}}};
  EXPECT_THAT(target_tests::executeEmulated(source, optionsFor("variant"), calls, 60).results,
              testing::ElementsAre("64", "51", "0"));
}

TEST_F(TargetMachines, ThePlatformSaysWhereTheStackGuardIs) {
  const Platform platforms[] = {{.system = gnuLinux, .stackGuardOffset = 1000}};
  variant.platforms = platforms;
  const Source source = Source::fromText("a.usm", "sspreq func @f {\n ret\n}");
  EXPECT_THAT(assemblyFor("aarch64", source), HasSubstr("__stack_chk_guard"));
  EXPECT_THAT(assemblyFor("variant", source),
              testing::AllOf(HasSubstr("tpidr_el0"), HasSubstr("1000"), Not(HasSubstr("__stack_chk_guard"))));
}

}  // namespace
}  // namespace usm::test
