// Bitcode that no LLVM writes, or that we do not know, is refused quickly and with its place.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "driver/driver.h"
#include "driver/workbench.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/random.h"

namespace usm::test {
namespace {

using Numbers = std::vector<uint64_t>;
using Records = std::vector<Numbers>;  // each opens with its code
using testing::AllOf;
using testing::HasSubstr;

// Writes the container of "LLVM Bitcode File Format". Every id has four bits, but those of the top level.
class Writer {
 public:
  Writer() { fixed(0xDEC04342, 32); }

  void fixed(uint64_t value, unsigned width) {
    for (unsigned i = 0; i < width; i++, size_++) {
      if (size_ % 8 == 0) bytes.push_back(0);
      bytes.back() = static_cast<char>(bytes.back() | (value >> i & 1) << size_ % 8);
    }
  }
  void variable(uint64_t value, unsigned width) {
    const uint64_t more = uint64_t{1} << (width - 1);
    for (; value >= more; value /= more) fixed(value % more + more, width);
    fixed(value, width);
  }
  void record(const Numbers& numbers) {
    fixed(3, 4);
    variable(numbers[0], 6);
    variable(numbers.size() - 1, 6);
    for (size_t i = 1; i < numbers.size(); i++) variable(numbers[i], 6);
  }
  void enter(unsigned code) {
    fixed(1, starts_.empty() ? 2 : 4);
    variable(code, 8);
    variable(4, 4);
    align();
    fixed(0, 32);
    starts_.push_back(bytes.size());
  }
  void leave() {
    fixed(0, 4);
    align();
    const auto words = static_cast<uint32_t>((bytes.size() - starts_.back()) / 4);
    std::memcpy(&bytes[starts_.back() - 4], &words, 4);
    starts_.pop_back();
  }
  void block(unsigned code, const Records& records) {
    enter(code);
    for (const Numbers& each : records) record(each);
    leave();
  }
  // Defines the block's first abbreviation, and uses it.
  void blob(std::string_view text) {
    fixed(2, 4);
    variable(2, 5);
    fixed(1 | 1 << 1, 9);  // the literal code 1
    fixed(5 << 1, 4);
    fixed(4, 4);
    variable(text.size(), 6);
    align();
    for (const char c : text) fixed(static_cast<uint8_t>(c), 8);
    align();
  }

  std::string bytes;

 private:
  void align() { fixed(0, (32 - size_ % 32) % 32); }

  size_t size_ = 0;
  std::vector<size_t> starts_;
};

// As it starts, it is `define i64 @main() { ret i64 42 }`. The function is value 0, and the constant value 1.
struct Sketch {
  std::string producer = "LLVM21.1.0";
  Records types{{7, 64}, {21, 0, 0}, {25, 0}};  // i64, i64 (), ptr
  Records attributeGroups{{3, 1, UINT32_MAX, 0, 18}};
  Records globals{{8, 0, 4, 1, 0, 0, 0, 1, 0, 0}};
  Records constants{{1, 0}, {4, 2 * 42}};
  Records body{{1, 1}, {10, 1}};
  std::function<void(Writer&)> addToModule = [](Writer&) {};

  std::string bytes() const {
    Writer out;
    Numbers name{1};
    name.insert(name.end(), producer.begin(), producer.end());
    out.block(13, {name, {2, 0}});
    out.enter(8);
    out.record({1, 2});
    out.block(17, types);
    out.block(10, attributeGroups);
    out.block(9, {{2, 1}});
    for (const Numbers& global : globals) out.record(global);
    out.block(11, constants);
    addToModule(out);
    out.block(12, body);
    out.leave();
    out.enter(23);
    out.blob("maindata");
    out.leave();
    return out.bytes;
  }
};

std::string errorOf(const std::string& bytes) {
  const auto object =
      compile(Source::fromText("x.bc", bytes), Product::Object, {.pluginDirectory = pluginDirectory()});
  return object ? "" : object.error().text();
}

template <class Change>
std::string errorAfter(Change change) {
  Sketch sketch;
  change(sketch);
  return errorOf(sketch.bytes());
}

TEST(Bitcode, IsKnownByItsMagic) {
  const std::string bytes = Sketch().bytes();
  const std::array<uint32_t, 5> header{0x0B17C0DE, 0, 20, static_cast<uint32_t>(bytes.size()), 0};
  const std::string wrapped =
      std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + bytes + "pad";
  const TemporaryFolder folder;
  for (const std::string& form : {bytes, wrapped, bytes + std::string(4, '\0')}) {
    EXPECT_EQ(runTool({"--run", folder.write("x.o", form)}).status, 42);
    EXPECT_EQ(runTool({"--run", "-"}, {.input = form}).status, 42);
  }
  EXPECT_THAT(runTool({"-x", "qbe", "-"}, {.input = bytes}).errors, HasSubstr("is LLVM bitcode, not 'qbe'"));
  EXPECT_THAT(errorOf("define void @f() {\nret void\n}\n"), HasSubstr("is not LLVM bitcode"));
}

TEST(Bitcode, OfAnotherVersionSaysSo) {
  EXPECT_EQ(errorAfter([](Sketch& it) { it.producer = "LLVM23.0.0git"; }),
            "x.bc: error: the bitcode is from LLVM 23.0.0git, but only LLVM 19 to 22 can be read\n");
  EXPECT_THAT(errorAfter([](Sketch& it) { it.producer = "LLVM18.1.8"; }), HasSubstr("from LLVM 18.1.8, but"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.producer = "APPLE_1_1700"; }),
              HasSubstr("from 'APPLE_1_1700', but"));
}

TEST(Bitcode, RefusesWhatItDoesNotKnow) {
  const auto names = [](const std::string& what) {
    return HasSubstr(what + " is not known; the bitcode is from LLVM 21.1.0");
  };
  EXPECT_THAT(errorAfter([](Sketch& it) { it.types.push_back({90}); }), names("the type with the code 90"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.constants.push_back({91}); }),
              names("the constant with the code 91"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.globals.push_back({92}); }), names("record with the code 92"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.attributeGroups[0].back() = 200; }),
              names("the attribute with the code 200"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.addToModule = [](Writer& out) { out.block(60, {}); }; }),
              names("the block with the code 60"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.body = {{1, 1}, {2, 1, 1, 0, 4}, {10, 1}}; }),
              names("the flag with the code 2"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.attributeGroups[0] = {3, 1, UINT32_MAX, 3, 'x', 0}; }),
              AllOf(HasSubstr("the attribute 'x'"), HasSubstr("is from 'LLVM 21.1.0'")));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.globals[0].resize(30); }),
              names("operand of the record with the code 8"));
}

TEST(Bitcode, ErrorsHaveTheirPlace) {
  EXPECT_THAT(
      errorAfter([](Sketch& it) { it.body = {{1, 2}, {11, 1}, {2, 1, 1, 0}, {35, 1, 1, 0, 0}, {93}}; }),
      testing::MatchesRegex("x.bc: error: in @main, block 2, instruction 2, at byte 0x[0-9a-f]+: "
                            "the instruction with the code 93 .*"));
  EXPECT_THAT(
      errorAfter([](Sketch& it) { it.attributeGroups[0].back() = 44; }),
      AllOf(HasSubstr("in @main, at byte 0x"), HasSubstr("the attribute 'safestack' is not supported")));
}

TEST(Bitcode, CountsCannotOutgrowTheFile) {
  EXPECT_THAT(errorAfter([](Sketch& it) { it.body[0][1] = 1 << 30; }),
              HasSubstr("cannot have that many blocks"));
  EXPECT_THAT(errorAfter([](Sketch& it) { it.body[1] = {10, 0xC0000000, 0}; }),
              HasSubstr("a value is not defined"));
  EXPECT_EQ(errorAfter([](Sketch& it) { it.types.push_back({1, uint64_t{1} << 60}); }), "");
  const auto addLongRecord = [](Writer& out) {
    out.fixed(3, 4);
    out.variable(2, 6);
    out.variable(uint64_t{1} << 61, 6);
  };
  EXPECT_THAT(errorAfter([&](Sketch& it) { it.addToModule = addLongRecord; }),
              HasSubstr("runs past the end"));
}

TEST(Bitcode, SharedConstantsCannotOutgrowTheFile) {
  constexpr uint64_t levels = 36;
  Sketch sums;
  for (uint64_t value = 1; value <= levels; value++) sums.constants.push_back({10, 0, value, value});
  EXPECT_THAT(errorOf(sums.bytes()), HasSubstr("expands to too much"));

  sums.constants.back() = {10, 0, levels + 1, 1};
  EXPECT_THAT(errorOf(sums.bytes()), HasSubstr("may nest at most"));

  // A variable that is an array of two arrays of two arrays, and so on. It makes the number value 2.
  Sketch arrays;
  for (uint64_t level = 0; level < levels; level++) {
    arrays.types.push_back({11, 2, level == 0 ? 0 : 2 + level});
    arrays.constants.insert(arrays.constants.end(), {{1, 3 + level}, {7, 2 + level, 2 + level}});
  }
  arrays.globals.push_back({7, 4, 4, 2 + levels, 2, 3 + levels, 0, 0, 0});
  EXPECT_THAT(errorOf(arrays.bytes()), AllOf(HasSubstr("in @data"), HasSubstr("expands to too much")));
}

TEST(Bitcode, ThatIsCutShortIsRefused) {
  const std::string bytes = Sketch().bytes();
  for (size_t size = 0; size < bytes.size(); size++) EXPECT_NE(errorOf(bytes.substr(0, size)), "") << size;
}

// Whatever is accepted has to pass the verifier.
TEST(Bitcode, SurvivesMutation) {
  if (!isInstalled("clang-22")) GTEST_SKIP() << "needs clang-22";
  Workbench workbench;
  for (const std::string sample : {"sample.c", "sample.cc", "corners.ll"}) {
    const ProcessResult original =
        runProcess({"clang-22", "-w", sample.ends_with(".ll") ? "-O0" : "-O1", "-gline-tables-only",
                    "-fdebug-compilation-dir=.", "-c", "-emit-llvm", "-o", "-", sample},
                   {.directory = sourcePath("tests/formats/bitcode")});
    ASSERT_SUCCEEDS(original);
    ASSERT_EQ(errorOf(original.output), "");
    unsigned refusedCount = 0;
    for (unsigned seed = 0; seed < seedCount(1000); seed++) {
      Random random(seed);
      std::string bytes = original.output;
      for (unsigned count = random.between(1, 2); count != 0; count--) {
        char& byte = bytes[random.between(4, static_cast<unsigned>(bytes.size()) - 1)];
        byte = static_cast<char>(byte ^ (random.oneIn(4) ? random.below(256) : 1U << random.below(8)));
      }
      Options options{.optimizes = random.oneIn(8), .verify = true, .pluginDirectory = pluginDirectory()};
      options.debugInfo = random.oneIn(4) ? DebugInfo::Always : DebugInfo::None;
      options.workbench = &workbench;
      const auto code = compile(Source::fromText("x.bc", bytes), Product::Assembly, options);
      if (code) continue;
      refusedCount++;
      EXPECT_THAT(code.error().cause,
                  testing::Not(testing::ContainsRegex("internal error|is invalid after|out of memory")))
          << sample << ", seed " << seed;
    }
    EXPECT_GT(refusedCount, 0U);
    EXPECT_LT(refusedCount, seedCount(1000));
  }
}

}  // namespace
}  // namespace usm::test
