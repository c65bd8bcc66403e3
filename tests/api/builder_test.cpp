#include <array>
#include <cstdio>
#include <thread>
#include <tuple>

#include "tests/api/library_fixture.h"
#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class Builder : public LibraryFixture, public testing::WithParamInterface<const char*> {
 protected:
  Builder() {
    usm_set_option(context.get(), "optimize", GetParam());
    usm_set_option(context.get(), "verify", "1");
  }

  usm_function* defineSum() const {
    usm_function* const f = define("sum", {USM_I64}, {USM_I64});
    const usm_value n = usm_parameter(f, 0);
    const usm_value total = usm_register(f, USM_I64, "total");
    const usm_value loop = usm_block(f, "loop");
    const usm_value done = usm_block(f, nullptr);
    usm_assign(f, total, usm_int(f, USM_I64, 0));
    usm_place(f, loop);
    usm_assign(f, total, op(f, "add nsw", USM_I64, {total, n}));
    usm_assign(f, n, op(f, "sub", USM_I64, {n, usm_int(f, USM_I64, 1)}));
    op(f, "jp likely", USM_VOID, {n, loop, done});
    usm_place(f, done);
    op(f, "ret", USM_VOID, {total});
    return f;
  }
};
INSTANTIATE_TEST_SUITE_P(Levels, Builder, testing::Values("0", "2"));

TEST_P(Builder, VectorsAreValuesAndMatchThoseOfC) {
  using Floats = float __attribute__((vector_size(16)));
  const usm_type floats = USM_VECTOR(USM_F32, 4);
  usm_function* const f = define("scale", {floats}, {floats});
  const std::array<int, 4> reversed{3, 2, 1, 4};
  const std::array<float, 4> factors{1, 10, 100, 1000};
  const std::array<uint8_t, 4> wanted{1, 1, 0, 1};
  const usm_value moved =
      usm_shuffle(f, usm_parameter(f, 0), usm_float(f, floats, 0.5), reversed.data(), reversed.size());
  const usm_value product = op(f, "mul", floats, {moved, usm_vector(f, floats, factors.data())});
  const usm_value sevens = op(f, "stof", floats, {usm_int(f, USM_VECTOR(USM_I16, 4), -7)});
  op(f, "ret", USM_VOID,
     {op(f, "select", floats, {usm_vector(f, USM_VECTOR(USM_I1, 4), wanted.data()), product, sevens})});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  const Floats result =
      reinterpret_cast<Floats (*)(Floats)>(usm_lookup_function(code.get(), "scale"))(Floats{1, 2, 3, 4});
  EXPECT_THAT((std::array{result[0], result[1], result[2], result[3]}), testing::ElementsAre(4, 30, -7, 500));
}

TEST_P(Builder, TailCallsUseNoStack) {
  const usm_type word = USM_I64;
  const usm_signature signature{
      .results = &word, .result_count = 1, .parameters = &word, .parameter_count = 1};
  for (const auto& [name, other, answer] : {std::tuple("even", "odd", 1), std::tuple("odd", "even", 0)}) {
    usm_function* const f = define(name, {USM_I64}, {USM_I64});
    const usm_value done = usm_block(f, nullptr);
    const usm_value more = usm_block(f, nullptr);
    op(f, "jz", USM_VOID, {usm_parameter(f, 0), done, more});
    usm_place(f, more);
    const usm_value less = op(f, "sub", USM_I64, {usm_parameter(f, 0), usm_int(f, USM_I64, 1)});
    EXPECT_EQ(usm_tail_call(f, usm_global(f, other), &signature, &less, 1), USM_OK);
    usm_place(f, done);
    op(f, "ret", USM_VOID, {usm_int(f, USM_I64, answer)});
  }
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  EXPECT_EQ(reinterpret_cast<int64_t (*)(int64_t)>(usm_lookup_function(code.get(), "even"))(10'000'000), 1);
}

TEST_P(Builder, ATailCallHasTheResultsOfItsCaller) {
  usm_function* const f = define("f", {USM_I64}, {});
  const usm_signature signature{};
  EXPECT_NE(usm_tail_call(f, usm_global(f, "g"), &signature, nullptr, 0), USM_OK);
  EXPECT_THAT(error(), HasSubstr("other results"));
}

TEST_P(Builder, AnAccessMayPromiseItsAlignment) {
  usm_function* const f = define("copy", {}, {USM_POINTER, USM_POINTER});
  const usm_value lanes = op(f, "load volatile align #16", USM_VECTOR(USM_I32, 4), {usm_parameter(f, 1)});
  op(f, "store align #8", USM_VOID, {usm_parameter(f, 0), lanes});
  op(f, "ret", USM_VOID, {});
  EXPECT_THAT(usm_emit(module.get(), USM_TEXT, nullptr),
              testing::AllOf(HasSubstr("load volatile align #16"), HasSubstr("store align #8")));
}

TEST_P(Builder, ALaneOfAMaskIsZeroOrOne) {
  const std::array<uint8_t, 2> lanes{1, 2};
  EXPECT_EQ(usm_vector(define("f", {}, {}), USM_VECTOR(USM_I1, 2), lanes.data()), 0);
  EXPECT_THAT(error(), HasSubstr("0 or 1, not 2"));
}

TEST_P(Builder, AVectorHasLanesOfAFewTypes) {
  EXPECT_EQ(usm_register(define("f", {}, {}), USM_VECTOR(24, 4), nullptr), 0);
  EXPECT_THAT(error(), HasSubstr("a vector has 1 to 4095 lanes"));
}

TEST_P(Builder, OnRiscv64AFloatTakesAFloatRegisterBesideAnIntegerButNotBesideAPointer) {
  usm_set_option(context.get(), "target", "riscv64");
  for (const usm_type second : {usm_type{USM_POINTER}, usm_type{USM_I64}}) {
    module.reset(usm_module_new(context.get(), "built"));
    const Types fields{USM_F64, second};
    usm_function* const f =
        define("first", {USM_I64}, {usm_struct_type(module.get(), fields.data(), fields.size())});
    op(f, "ret", USM_VOID, {op(f, "load", USM_POINTER, {usm_parameter(f, 0)})});
    const char* const assembly = usm_emit(module.get(), USM_ASSEMBLY, nullptr);
    ASSERT_NE(assembly, nullptr) << error();
    EXPECT_EQ(std::string_view(assembly).find("fa0") != std::string_view::npos, second == USM_I64)
        << assembly;
  }
}

TEST_P(Builder, AtomicsTakeTheirOrderingsInTheirNames) {
  usm_function* const f = define("take", {USM_I32}, {USM_POINTER});
  const usm_value cell = usm_parameter(f, 0);
  op(f, "atomic.store singlethread release", USM_VOID, {cell, usm_int(f, USM_I32, 5)});
  const usm_value five = op(f, "atomic.add relaxed", USM_I32, {cell, usm_int(f, USM_I32, 2)});
  op(f, "fence acquire", USM_VOID);
  op(f, "ret", USM_VOID,
     {op(f, "cas release acquire", USM_I32, {cell, op(f, "atomic.load", USM_I32, {cell}), five})});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  int32_t value = 0;
  EXPECT_EQ(lookup<int32_t(int32_t*)>(code.get(), "take")(&value), 7);
  EXPECT_EQ(value, 5);
  EXPECT_THAT(usm_emit(module.get(), USM_TEXT, nullptr),
              testing::ContainsRegex("store singlethread release.*add relaxed.*fence acquire.*cas acq_rel"));
}

TEST_P(Builder, RegistersAreFreelyReassigned) {
  defineSum();
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  EXPECT_EQ(lookup<int64_t(int64_t)>(code.get(), "sum")(100), 5050);
  EXPECT_THAT(usm_emit(module.get(), USM_SSA, nullptr), HasSubstr("phi"));
}

TEST_P(Builder, PrintedTextReadsBackWhateverTheNames) {
  usm_function* const f = define("odd name\n", {USM_I32}, {});
  usm_value sum = usm_int(f, USM_I32, 0);
  for (const char* const name : {"a b", "a b", "", "x\ny", "0", "=", "\xff", "}", ";"}) {
    usm_place(f, usm_block(f, name));
    const usm_value reg = usm_register(f, USM_I32, name);
    usm_assign(f, reg, op(f, "add", USM_I32, {sum, usm_int(f, USM_I32, 1)}));
    sum = reg;
  }
  op(f, "ret", USM_VOID, {sum});
  for (const usm_format format : {USM_TEXT, USM_SSA}) {
    const char* const text = usm_emit(module.get(), format, nullptr);
    ASSERT_NE(text, nullptr) << error();
    const UniqueCode code = compile(text);
    ASSERT_TRUE(code) << error() << text;
    EXPECT_EQ(lookup<int()>(code.get(), "odd name\n")(), 9);
  }
}

TEST_P(Builder, BuildingGoesOnAfterCompiling) {
  defineSum();
  const UniqueCode first = compile();
  usm_function* const f = define("sum_of_four", {USM_I64}, {});
  op(f, "ret", USM_VOID, {call(f, "sum", USM_I64, {USM_I64}, {usm_int(f, USM_I64, 4)})});
  const UniqueCode second = compile();
  ASSERT_TRUE(second) << error();
  EXPECT_EQ(lookup<int64_t()>(second.get(), "sum_of_four")(), 10);
  EXPECT_EQ(usm_lookup_function(first.get(), "sum_of_four"), nullptr);
}

TEST_P(Builder, DataAndVariadicCalls) {
  usm_data* const format = usm_data_new(module.get(), "format", 1, USM_LOCAL | USM_CONSTANT);
  usm_data_append(format, "xx%d %.2f", 9);
  usm_data_append(format, nullptr, 1);
  usm_data_append_address(usm_data_new(module.get(), "pointer", 8, 0), "format", 2);
  usm_function* const f = define("show", {USM_I32}, {USM_POINTER, USM_F32});
  const usm_value wide =
      op(f, "fext", USM_F64, {op(f, "mul", USM_F32, {usm_parameter(f, 1), usm_float(f, USM_F32, 0.5)})});
  const usm_value text = op(f, "load", USM_POINTER, {usm_global(f, "pointer")});
  op(f, "ret", USM_VOID,
     {call(f, "sprintf", USM_I32, {USM_POINTER, USM_POINTER},
           {usm_parameter(f, 0), text, usm_int(f, USM_I32, -7), wide}, true)});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  std::array<char, 32> buffer{};
  EXPECT_EQ(lookup<int(char*, float)>(code.get(), "show")(buffer.data(), 2.5F), 7);
  EXPECT_STREQ(buffer.data(), "-7 1.25");
  EXPECT_STREQ(*static_cast<const char**>(usm_lookup_data(code.get(), "pointer")), "%d %.2f");
}

struct Mixed {
  double weight;
  std::array<int16_t, 3> counts;
};
Mixed doubled(Mixed it) { return {it.weight * 2, {it.counts[2], it.counts[1], it.counts[0]}}; }

TEST_P(Builder, StructsTravelByValue) {
  const Types fields{USM_F64, usm_array_type(module.get(), USM_I16, 3)};
  const usm_type mixed = usm_struct_type(module.get(), fields.data(), fields.size());
  usm_define_function(context.get(), "doubled", reinterpret_cast<usm_function_pointer>(doubled));
  usm_function* const f = define("thrice", {mixed}, {mixed});
  usm_value value = usm_parameter(f, 0);
  for (int i = 0; i < 3; i++) value = call(f, "doubled", mixed, {mixed}, {value});
  op(f, "ret", USM_VOID, {value});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  const Mixed result = lookup<Mixed(Mixed)>(code.get(), "thrice")({1.5, {1, 2, 3}});
  EXPECT_EQ(result.weight, 12);
  EXPECT_THAT(result.counts, testing::ElementsAre(3, 2, 1));
}

TEST_P(Builder, SwitchesSlotsAndNarrowIntegers) {
  usm_function* const f = define("pick", {USM_I8 | USM_SIGNEXT}, {USM_I32});
  const usm_value cell = op(f, "slot", USM_POINTER, {usm_int(f, USM_I64, 1), usm_int(f, USM_I64, 1)});
  const usm_value five = usm_block(f, nullptr);
  const usm_value other = usm_block(f, nullptr);
  op(f, "store volatile", USM_VOID, {cell, usm_int(f, USM_I8, 0x1ff)});
  op(f, "switch", USM_VOID, {usm_parameter(f, 0), other, usm_int(f, USM_I32, 5), five});
  usm_place(f, five);
  op(f, "store", USM_VOID, {cell, usm_int(f, USM_I8, 55)});
  usm_place(f, other);
  op(f, "ret", USM_VOID, {op(f, "load", USM_I8, {cell})});
  op(f, "ret", USM_VOID, {usm_int(f, USM_I8, 0)});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  EXPECT_EQ(lookup<int(int)>(code.get(), "pick")(5), 55);
  EXPECT_EQ(lookup<int(int)>(code.get(), "pick")(6), -1);
}

TEST_P(Builder, CheckedArithmeticGivesAValueAndAFlag) {
  usm_function* const f = define("saturate", {USM_I32}, {USM_I32, USM_I32});
  const Checked product = checked(f, "mulo", USM_I32, {usm_parameter(f, 0), usm_parameter(f, 1)});
  op(f, "ret", USM_VOID, {op(f, "select", USM_I32, {product.flag, usm_int(f, USM_I32, -1), product.value})});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  EXPECT_EQ(lookup<int(int, int)>(code.get(), "saturate")(46340, 46340), 46340 * 46340);
  EXPECT_EQ(lookup<int(int, int)>(code.get(), "saturate")(46341, 46341), -1);
}

// 512 is also the number of USM_VOID. The constant is made in one block and read in another.
TEST_P(Builder, WideIntegersAndTheirConstants) {
  __extension__ using Pair = unsigned __int128;
  usm_function* const f = define("scale", {USM_I128}, {USM_I128});
  const usm_value rest = usm_block(f, nullptr);
  op(f, "j", USM_VOID, {rest});
  usm_place(f, usm_block(f, nullptr));
  const usm_value factor = integer(f, USM_INT(512), {0, 0, 0, 3});
  usm_place(f, rest);
  const usm_value product =
      op(f, "mul", USM_INT(512), {op(f, "zext", USM_INT(512), {usm_parameter(f, 0)}), factor});
  const Types types(8, USM_I64);
  std::vector<usm_value> words(types.size());
  usm_op_results(f, "split", types.data(), types.size(), &product, 1, words.data());
  const usm_value tripled = op(f, "join", USM_I128, {words[3], words[4]});
  op(f, "ret", USM_VOID, {op(f, "udiv", USM_I128, {tripled, integer(f, USM_I128, {uint64_t{1} << 63 | 1})})});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  const Pair x = Pair{0x1234'5678'9ABC} << 64 | 99;
  EXPECT_TRUE(lookup<Pair(Pair)>(code.get(), "scale")(x) == 3 * x / (Pair{1} << 63 | 1));
}

TEST_P(Builder, EachThreadHasItsOwnData) {
  const int32_t start = 40;
  usm_data_append(usm_data_new(module.get(), "counter", 4, USM_THREAD), &start, sizeof start);
  usm_function* const f = define("next", {USM_I32}, {});
  const usm_value address = op(f, "tlsaddr", USM_POINTER, {usm_global(f, "counter")});
  const usm_value value = op(f, "add", USM_I32, {op(f, "load", USM_I32, {address}), usm_int(f, USM_I32, 1)});
  op(f, "store", USM_VOID, {address, value});
  op(f, "ret", USM_VOID, {value});
  const UniqueCode code = compile();
  ASSERT_TRUE(code) << error();
  auto* const next = lookup<int()>(code.get(), "next");
  EXPECT_EQ(next(), 41);
  std::thread([&] { EXPECT_EQ(next(), 41); }).join();
  EXPECT_EQ(next(), 42);
}

TEST_P(Builder, OneModuleIsWrittenForEveryTarget) {
  defineSum();
  usm_function* const f = define("main", {USM_I32}, {});
  op(f, "ret", USM_VOID,
     {op(f, "trunc", USM_I32, {call(f, "sum", USM_I64, {USM_I64}, {usm_int(f, USM_I64, 9)})})});
  const TemporaryFolder folder;
  for (const std::string& target : builtTargets()) {
    const Toolchain tools = Toolchain::of(target);
    if (!tools.isAvailable()) continue;
    ASSERT_EQ(usm_set_option(context.get(), "target", target.c_str()), USM_OK);
    for (const auto& [format, name] : {std::pair(USM_OBJECT, "a.o"), std::pair(USM_ASSEMBLY, "a.s")}) {
      ASSERT_EQ(usm_emit_file(module.get(), format, folder.pathOf(name).c_str()), USM_OK) << error();
      ASSERT_SUCCEEDS(runProcess({tools.compiler, folder.pathOf(name), "-o", folder.pathOf("a")}));
      EXPECT_EQ(tools.run({folder.pathOf("a")}).status, 45) << target;
      size_t size = 0;
      const char* const bytes = usm_emit(module.get(), format, &size);
      EXPECT_EQ(std::string(bytes, size), readFile(folder.pathOf(name)));
    }
  }
}

}  // namespace
}  // namespace usm::test
