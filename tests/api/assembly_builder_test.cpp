#include "tests/api/library_fixture.h"
#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

class BuiltAssembly : public LibraryFixture {
 protected:
  // `main` doubles a number that module assembly defines.
  void defineProgram() const {
    ASSERT_EQ(usm_module_assembly(module.get(), ".data\n.globl seed\nseed: .long 21"), USM_OK);
    usm_function* const f = define("main", {USM_I32}, {});
    const usm_type type = USM_I32;
    usm_value value = op(f, "load", USM_I32, {usm_global(f, "seed")});
    ASSERT_EQ(usm_assembly(f, "add $0, $0", "=r,0", USM_PURE | USM_INTEL, &type, 1, &value, 1, &value),
              USM_OK);
    op(f, "ret", USM_VOID, {value});
  }
};

TEST_F(BuiltAssembly, GoesIntoAnObject) {
  const Toolchain tools = Toolchain::of("x86_64");
  if (!tools.isAvailable()) GTEST_SKIP() << "there are no tools for x86_64";
  defineProgram();
  const TemporaryFolder folder;
  ASSERT_EQ(usm_set_option(context.get(), "target", "x86_64"), USM_OK);
  ASSERT_EQ(usm_emit_file(module.get(), USM_OBJECT, folder.pathOf("a.o").c_str()), USM_OK) << error();
  ASSERT_SUCCEEDS(runProcess({tools.compiler, folder.pathOf("a.o"), "-o", folder.pathOf("a")}));
  EXPECT_EQ(tools.run({folder.pathOf("a")}).status, 42);
}

TEST_F(BuiltAssembly, IsRefusedInMemory) {
  defineProgram();
  EXPECT_EQ(usm_compile(module.get()), nullptr);
  EXPECT_THAT(error(), testing::HasSubstr("assembly cannot be loaded into memory"));
}

TEST_F(BuiltAssembly, NeedsAnOperandForEachConstraint) {
  usm_function* const f = define("f", {}, {});
  EXPECT_EQ(usm_assembly(f, "nop", "r", 0, nullptr, 0, nullptr, 0, nullptr), USM_FAILED);
  EXPECT_THAT(error(), testing::HasSubstr("takes 0 targets and 1 operand"));
}

}  // namespace
}  // namespace usm::test
