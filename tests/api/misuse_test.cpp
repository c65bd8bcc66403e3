#include <functional>

#include "tests/api/library_fixture.h"
#include "tests/support/random.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class Misuse : public LibraryFixture {
 protected:
  // `misuse` gets a function from $32 to $32 and its parameter. A 'ret' follows it.
  void expectRefusal(const std::string& message,
                     const std::function<void(usm_function*, usm_value)>& misuse) {
    module.reset(usm_module_new(context.get(), "built"));
    usm_function* const f = define("f", {USM_I32}, {USM_I32});
    misuse(f, usm_parameter(f, 0));
    op(f, "ret", USM_VOID, {usm_parameter(f, 0)});
    EXPECT_FALSE(compile()) << message;
    EXPECT_THAT(error(), HasSubstr(message));
  }
};

TEST_F(Misuse, OfInstructions) {
  expectRefusal("usm_op in 'f': unknown opcode 'odd'",
                [](auto* f, usm_value x) { op(f, "odd", USM_I32, {x, x}); });
  expectRefusal("use usm_call", [](auto* f, usm_value x) { op(f, "call", USM_I32, {x}); });
  expectRefusal("'add'", [](auto* f, usm_value x) { op(f, "add", USM_I32, {x}); });
  expectRefusal("type mismatch", [](auto* f, usm_value x) { op(f, "add", USM_I64, {x, x}); });
  expectRefusal("type mismatch", [](auto* f, usm_value x) { usm_assign(f, x, usm_float(f, USM_F32, 1)); });
  expectRefusal("only a register", [](auto* f, usm_value x) { usm_assign(f, usm_int(f, USM_I32, 1), x); });
  expectRefusal("has no result to use",
                [](auto* f, usm_value x) { usm_assign(f, x, op(f, "fence", USM_VOID)); });
  expectRefusal("no parameter 1", [](auto* f, usm_value) { usm_parameter(f, 1); });
  expectRefusal("is not a type", [](auto* f, usm_value) { usm_register(f, USM_INT(16384), nullptr); });
  expectRefusal("takes 2 targets", [](auto* f, usm_value x) { op(f, "addo", USM_I32, {x, x}); });
  expectRefusal("words is NULL", [](auto* f, usm_value) { usm_int_words(f, USM_I128, nullptr, 2); });
  expectRefusal("usm_op_results in 'f': type mismatch",
                [](auto* f, usm_value x) { EXPECT_EQ(checked(f, "addo", USM_I64, {x, x}).flag, 0U); });
  expectRefusal("operands is NULL", [](auto* f, usm_value) { usm_op(f, "neg", USM_I32, nullptr, 1); });
  expectRefusal("not a value of this function",
                [&](auto*, usm_value x) { op(define("g", {}, {}), "neg", USM_I32, {x}); });
}

TEST_F(Misuse, OfOrderings) {
  const auto expectRefusalOf = [&](const char* opcode, const std::string& message) {
    expectRefusal(message, [&](auto* f, usm_value) { op(f, opcode, USM_I32, {usm_global(f, "cell")}); });
  };
  expectRefusalOf("atomic.load release", "'atomic.load' cannot be 'release'");
  expectRefusalOf("cas acq_rel acq_rel", "its second ordering cannot be 'acq_rel'");
  expectRefusalOf("atomic.load consume", "unknown opcode 'atomic.load consume'");
  expectRefusalOf("atomic.load acquire acquire", "unknown opcode");
  expectRefusalOf("load acquire", "unknown opcode");
  expectRefusalOf("load align #24", "an alignment must be a power of two");
  expectRefusalOf("add align #16", "unknown opcode");
}

TEST_F(Misuse, OfBlocksAndGlobals) {
  expectRefusal("'nowhere', which is never placed",
                [](auto* f, usm_value) { op(f, "j", USM_VOID, {usm_block(f, "nowhere")}); });
  expectRefusal("placed already", [](auto* f, usm_value) {
    const usm_value block = usm_block(f, nullptr);
    usm_place(f, block);
    usm_place(f, block);
  });
  expectRefusal("fall off the end", [&](auto*, usm_value) { define("g", {}, {}); });
  expectRefusal("'f' is defined twice", [&](auto*, usm_value) { usm_data_new(module.get(), "f", 1, 0); });
  expectRefusal("power of two", [&](auto*, usm_value) { usm_data_new(module.get(), "d", 3, 0); });
  expectRefusal("'d' is data", [&](auto* f, usm_value) {
    call(f, "d", USM_I32, {}, {});
    usm_data_new(module.get(), "d", 1, 0);
  });
  expectRefusal("at most", [](auto* f, usm_value x) {
    const usm_type word = USM_I32;
    const usm_signature signature{&word, SIZE_MAX, nullptr, 0, 0};
    usm_call(f, usm_global(f, "f"), &signature, nullptr, 0, &x);
  });
  expectRefusal("nobody", [](auto* f, usm_value) { call(f, "nobody", USM_I32, {}, {}); });
  expectRefusal("argument", [](auto* f, usm_value) { call(f, "f", USM_I32, {}, {}); });
}

TEST_F(Misuse, TheFirstFailureIsKeptWithItsPlace) {
  expectRefusal("my.lang:12:3: error: usm_op in 'f': unknown opcode 'first'", [](auto* f, usm_value) {
    usm_locate(f, "my.lang", 12, 3);
    EXPECT_EQ(op(f, "first", USM_VOID), 0U);
    EXPECT_EQ(op(f, "second", USM_VOID), 0U);
  });
  EXPECT_TRUE(compile("func @f {\nret\n}\n")) << "the context has to go on working";
}

TEST_F(Misuse, OfOptionsAndTexts) {
  EXPECT_EQ(usm_set_option(context.get(), "optimise", "2"), USM_FAILED);
  EXPECT_THAT(error(), HasSubstr("no option 'optimise'"));
  EXPECT_EQ(usm_set_option(context.get(), "optimize", "3"), USM_FAILED);
  EXPECT_EQ(usm_set_option(context.get(), "target", "vax"), USM_FAILED);
  EXPECT_THAT(error(), HasSubstr("vax"));
  EXPECT_EQ(usm_set_option(context.get(), "plugin", "missing.so"), USM_FAILED);
  EXPECT_EQ(usm_check(parse("a.ssa", "function $f() {\n@start\n\todd\n}\n").get()), USM_FAILED);
  EXPECT_THAT(error(), testing::StartsWith("a.ssa:3:2: error: "));
  EXPECT_FALSE(parse("a.txt", ""));
  EXPECT_EQ(usm_data_new(parse("a.usm", "").get(), "d", 1, 0), nullptr);
  EXPECT_THAT(error(), HasSubstr("cannot be built upon"));
  EXPECT_EQ(usm_emit_file(module.get(), USM_OBJECT, "no/such/folder.o"), USM_FAILED);
  EXPECT_THAT(error(), HasSubstr("no/such/folder.o"));
}

TEST_F(Misuse, EveryCallTakesWhatAFailedOneGave) {
  usm_module* const none = usm_module_new(nullptr, "m");
  usm_function* const f = usm_function_new(none, "f", nullptr, 0);
  EXPECT_EQ(op(f, "neg", usm_struct_type(none, nullptr, 0), {usm_parameter(f, 0)}), 0U);
  EXPECT_EQ(usm_data_append(usm_data_new(none, "d", 1, 0), nullptr, 1), USM_FAILED);
  EXPECT_EQ(usm_emit(none, USM_TEXT, nullptr), nullptr);
  EXPECT_EQ(usm_lookup_function(usm_compile(none), "f"), nullptr);
  usm_code_free(nullptr);
  usm_module_free(nullptr);
  usm_context_free(nullptr);
}

// Most of these calls are wrong. What is accepted has to compile, and to print as text that reads back.
TEST_F(Misuse, RandomCallsAreRefusedOrCompile) {
  const std::vector<const char*> opcodes{
      "mov",    "add",   "neg",  "shl",  "select",  "lt",      "sext", "trunc",   "stof", "bitcast",
      "load",   "store", "blit", "slot", "alloca",  "tlsaddr", "cas",  "barrier", "j",    "jnz",
      "switch", "ret",   "trap", "put",  "vastart", "vaarg",   "fma",  "bswap"};
  const Types types{USM_I1, USM_I32, USM_I64, USM_I64, USM_F64, USM_VOID, USM_VOID, 13};
  usm_set_option(context.get(), "verify", "1");
  Random random(1);
  int acceptedCount = 0;
  for (int round = 0; round < 20000; round++) {
    module.reset(usm_module_new(context.get(), "built"));
    usm_function* const f = define("f", {}, {USM_I64, USM_I32, USM_F64});
    const usm_value block = usm_block(f, nullptr);
    const std::vector<usm_value> values{usm_parameter(f, 0),
                                        usm_parameter(f, 0),
                                        usm_parameter(f, 1),
                                        usm_parameter(f, 2),
                                        usm_int(f, USM_I64, 8),
                                        usm_int(f, USM_I64, -1),
                                        usm_global(f, "f"),
                                        block,
                                        block};
    std::vector<usm_value> operands(random.below(5));
    for (usm_value& operand : operands) operand = random.pick(values);
    usm_op(f, random.pick(opcodes), random.pick(types), operands.data(), operands.size());
    usm_place(f, block);
    op(f, "ret", USM_VOID);
    const char* const text = usm_emit(module.get(), USM_TEXT, nullptr);
    if (text == nullptr) continue;
    acceptedCount++;
    ASSERT_EQ(usm_check(parse("printed.usm", text).get()), USM_OK) << error() << text;
    ASSERT_TRUE(compile()) << error() << text;
  }
  EXPECT_GT(acceptedCount, 100);
}

}  // namespace
}  // namespace usm::test
