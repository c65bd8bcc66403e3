#include <array>
#include <typeinfo>

#include "tests/api/library_fixture.h"

namespace usm::test {
namespace {

class BuiltExceptions : public LibraryFixture {
 protected:
  // Calls its first parameter with the second, and gives the result. It gives -1 for a thrown long, and
  // counts in its third parameter each exception that it lets pass.
  void defineGuard() const {
    usm_function* const f = define("guard", {USM_I64}, {USM_POINTER, USM_I64, USM_POINTER});
    const usm_value pad = usm_block(f, "pad");
    const usm_value caught = usm_block(f, "caught");
    const usm_value passes = usm_block(f, "passes");
    const Types word{USM_I64};
    const usm_signature signature = signatureOf(word, word);
    usm_value value = usm_parameter(f, 1);
    ASSERT_EQ(usm_invoke(f, usm_parameter(f, 0), &signature, &value, 1, &value, pad), USM_OK) << error();
    op(f, "ret", USM_VOID, {value});

    usm_place(f, pad);
    const usm_value type = usm_global(f, "_ZTIl");
    const std::array<usm_clause, 2> clauses{{{USM_CATCH, &type, 1}, {USM_CLEANUP, nullptr, 0}}};
    std::array<usm_value, 2> landed{};
    ASSERT_EQ(usm_landing_pad(f, usm_global(f, "__gxx_personality_v0"), clauses.data(), 2, landed.data()),
              USM_OK)
        << error();
    op(f, "jnz", USM_VOID,
       {op(f, "eq", USM_I8, {landed[1], op(f, "typeid", USM_I32, {type})}), caught, passes});

    usm_place(f, caught);
    call(f, "__cxa_begin_catch", USM_POINTER, {USM_POINTER}, {landed[0]});
    const usm_signature nothing = signatureOf({}, {});
    usm_call(f, usm_global(f, "__cxa_end_catch"), &nothing, nullptr, 0, nullptr);
    op(f, "ret", USM_VOID, {usm_int(f, USM_I64, -1)});

    usm_place(f, passes);
    op(f, "atomic.add", USM_I64, {usm_parameter(f, 2), usm_int(f, USM_I64, 1)});
    op(f, "resume", USM_VOID, {landed[0], landed[1]});
  }
};

long doubleOrThrow(long number) {
  if (number == 1) throw number;
  if (number == 2) throw std::bad_cast();
  return 2 * number;
}

TEST_F(BuiltExceptions, AreCaughtOrPassedOnToTheHost) {
  defineGuard();
  for (const char* level : {"0", "2"}) {
    ASSERT_EQ(usm_set_option(context.get(), "optimize", level), USM_OK) << error();
    const UniqueCode code = compile();
    ASSERT_NE(code, nullptr) << error();
    const auto guard =
        reinterpret_cast<long (*)(long (*)(long), long, long*)>(usm_lookup_function(code.get(), "guard"));
    long passed = 0;
    EXPECT_EQ(guard(doubleOrThrow, 21, &passed), 42);
    EXPECT_EQ(guard(doubleOrThrow, 1, &passed), -1);
    EXPECT_EQ(passed, 0);
    EXPECT_THROW(guard(doubleOrThrow, 2, &passed), std::bad_cast);
    EXPECT_EQ(passed, 1);
  }
}

TEST_F(BuiltExceptions, NeedAPadThatStartsItsBlock) {
  usm_function* const f = define("f", {}, {});
  op(f, "put", USM_VOID, {usm_int(f, USM_I64, 1)});
  const usm_clause clause{USM_CLEANUP, nullptr, 0};
  std::array<usm_value, 2> landed{};
  EXPECT_EQ(usm_landing_pad(f, usm_global(f, "f"), &clause, 1, landed.data()), USM_FAILED);
  EXPECT_THAT(error(), testing::HasSubstr("the first thing in its block"));
}

TEST_F(BuiltExceptions, RefuseToFallIntoAPad) {
  usm_function* const f = define("f", {}, {});
  const usm_value pad = usm_block(f, nullptr);
  const usm_signature nothing = signatureOf({}, {});
  usm_invoke(f, usm_global(f, "f"), &nothing, nullptr, 0, nullptr, pad);
  usm_place(f, pad);
  const usm_clause clause{USM_CLEANUP, nullptr, 0};
  std::array<usm_value, 2> landed{};
  usm_landing_pad(f, usm_global(f, "f"), &clause, 1, landed.data());
  op(f, "ret", USM_VOID, {});
  EXPECT_EQ(compile(), nullptr);
  EXPECT_THAT(error(), testing::HasSubstr("only an exception may enter a landing pad"));
}

}  // namespace
}  // namespace usm::test
