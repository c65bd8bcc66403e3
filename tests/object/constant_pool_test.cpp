// Constants and jump tables lie in read-only data: in objects, in assembly and in memory.
#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "driver/driver.h"
#include "driver/job.h"
#include "engine/code/code_buffer.h"
#include "engine/plugin/registry.h"
#include "object/elf/assembly_writer.h"
#include "object/elf/elf_writer.h"
#include "object/file_formats.h"
#include "object/jit/image.h"
#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr, testing::Not;

// No target builds the factor from immediates.
constexpr double factor = 0.123456789012345;

// For `n` from 0 to 7, it gives `x` times the factor, n + 1 times over.
std::string switching(std::string_view head) {
  std::string text = fmt::format("{} $64 %n $f64 %x {{\nswitch %n .out", head);
  for (int i = 0; i < 8; i++) text += fmt::format(" $64 #{0} .case{0}", i);
  for (int i = 7; i >= 0; i--) text += fmt::format("\n.case{}\n%x = mul %x $f64 #{}", i, factor);
  return text + "\n.out\nret %x\n}\n";
}

class Pool : public ToolFixture, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!tools.isAvailable()) GTEST_SKIP() << "needs " << tools.compiler;
    folder.write("main.c", fmt::format(R"(
double first(long, double), second(long, double);
int main(void) {{
  double expected = 3;
  for (long n = 0; n < 8; n++) {{
    expected *= {};
    if (first(n, 3) != expected || second(n, 3) != expected) return 1;
  }}
  return first(8, 3) == 3 ? 42 : 2;
}})",
                                       factor));
  }

  // Calls `check` once for each way to make NAME.o from each NAME.usm.
  void forEachWay(const std::vector<std::string>& names, const std::function<void()>& check) {
    for (const std::string product : {"-c", "-S"}) {
      SCOPED_TRACE(product);
      for (const std::string& name : names) {
        const std::string output = name + (product == "-c" ? ".o" : ".s");
        ASSERT_SUCCEEDS(tool({"-t", GetParam(), product, name + ".usm", "-o", output}));
        if (product == "-c") continue;
        ASSERT_SUCCEEDS(run({tools.compiler, "-c", "-Wa,--fatal-warnings", output}));
      }
      check();
    }
  }

  void expectToRun(std::vector<std::string> inputs) {
    inputs.insert(inputs.begin(),
                  {tools.compiler, "-Wl,--fatal-warnings,-z,text", "main.c", "-o", "program"});
    ASSERT_SUCCEEDS(run(inputs));
    EXPECT_EQ(tools.run({folder.pathOf("program")}).status, 42);
  }

  size_t copiesOfFactorIn(const std::string& file) const {
    const std::string bytes = read(file);
    const std::string_view wanted(reinterpret_cast<const char*>(&factor), sizeof factor);
    size_t count = 0;
    for (size_t at = bytes.find(wanted); at != bytes.npos; at = bytes.find(wanted, at + 1)) count++;
    return count;
  }

  const Toolchain tools = Toolchain::of(GetParam());
};
INSTANTIATE_TEST_SUITE_P(Targets, Pool, testing::ValuesIn(builtTargets()),
                         [](const auto& it) { return it.param; });

TEST_P(Pool, IsReadOnlyIsMergedByTheLinkerAndNeedsNothingOfTheLoader) {
  folder.write("a.usm", switching("func $f64 @first"));
  folder.write("b.usm", switching("section \"mine\" func $f64 @second"));
  forEachWay({"a", "b"}, [&] {
    const std::string sections = shell("readelf -SW a.o b.o").output;
    EXPECT_THAT(sections, testing::ContainsRegex(R"(\.rodata\.cst8 +PROGBITS [ 0-9a-f]+ 000008 08 +AM )"));
    EXPECT_THAT(sections, testing::ContainsRegex(R"(\.rodata\.jumps +PROGBITS [ 0-9a-f]+ 000020 00 +A )"));
    EXPECT_THAT(sections,
                testing::ContainsRegex(R"(\.rodata\.jumps-mine +PROGBITS [ 0-9a-f]+ 000020 00 +A )"));
    expectToRun({"a.o", "b.o"});
    ASSERT_SUCCEEDS(run({tools.compiler, "-shared", "-nostdlib", "a.o", "b.o", "-o", "both.so"}));
    EXPECT_THAT(run({"readelf", "-r", "both.so"}).output, HasSubstr("no relocations"));
    EXPECT_EQ(copiesOfFactorIn("both.so"), 1);
  });
}

TEST_P(Pool, ATableIsDroppedWithItsCode) {
  folder.write("a.usm", switching("func $f64 @first") + switching("section \".text.idle\" func $f64 @idle") +
                            switching("func $f64 @second"));
  forEachWay({"a"}, [&] {
    expectToRun({"-Wl,--gc-sections", "a.o"});
    EXPECT_THAT(run({"readelf", "-s", "program"}).output, Not(HasSubstr("idle")));
  });
}

TEST_P(Pool, SectionsWithSimilarNamesHaveATableEach) {
  // The variable takes the name that the tables of `.mine` would have.
  folder.write("a.usm", switching("section \".mine\" func $f64 @first") +
                            switching("section \"own\" func $f64 @second") +
                            switching("section \".own\" func $f64 @idle1") +
                            switching("section \".mine_\" func $f64 @idle2") +
                            "var @\".rodata.jumps.mine\" $8 #2\n");
  forEachWay({"a"}, [&] {
    expectToRun({"-Wl,--gc-sections", "a.o"});
    EXPECT_THAT(run({"readelf", "-s", "program"}).output, Not(HasSubstr("idle")));
  });
}

// Another object replaces `second`, but not the code that `first` names.
TEST_P(Pool, ATableLeadsIntoItsOwnCodeEvenIfTheSymbolIsReplaced) {
  folder.write("a.usm", switching("weak func $f64 @second") + "alias @first @second\n");
  folder.write("b.usm", "func @padding {\nret\n}\n" + switching("align #64 func $f64 @second"));
  forEachWay({"a", "b"}, [&] { expectToRun({"a.o", "b.o"}); });
}

TEST_P(Pool, KeepsOutOfTheSectionsAndNamesOfTheModule) {
  folder.write("a.usm", switching("func $f64 @first") + switching("func $f64 @second") +
                            "section \".rodata.cst8\" const @mine $8 #1\n"
                            "var @\".rodata.jumps\" $8 #2\n");
  forEachWay({"a"}, [&] {
    EXPECT_THAT(shell("readelf -SW a.o").output,
                testing::ContainsRegex(R"(\.rodata\.cst8 +PROGBITS [ 0-9a-f]+ 000001 00 +A )"));
    expectToRun({"a.o"});
  });
}

// No instruction reads the wider ones yet. So these functions have no code, but the distance to each
// constant.
class PoolOfAnyWidth : public ToolFixture {
 protected:
  struct Constant {
    uint32_t size;
    uint32_t alignment;

    std::string bytes() const {
      std::string all;
      for (uint32_t i = 0; i < size; i++) all += static_cast<char>(size + alignment + i);
      return all;
    }
  };
  static constexpr std::array<Constant, 11> constants{
      {{1, 1}, {32, 32}, {3, 2}, {16, 16}, {4, 4}, {16, 4}, {64, 64}, {8, 32}, {13, 1}, {8, 8}, {32, 16}}};

  PoolOfAnyWidth() {
    for (const char* const name : {"first", "second"}) {
      const SymbolId id = module.intern(name, {});
      module.symbols[id].kind = Symbol::Kind::Function;
      module.symbols[id].isDefined = true;
      module.functions.push_back({id});
    }
  }

  ObjectFile encode(size_t padding = 0) const {
    ObjectFile object = newObjectFile(module, TargetMachine(isa));
    for (const FunctionDefinition& function : module.functions) {
      CodeBuffer buffer;
      buffer.reset(0);
      for (const Constant& constant : constants) {
        buffer.addFixup(fixup::Offset32, buffer.pool.addConstant(constant.bytes(), constant.alignment));
        buffer.integer(0, 4);
      }
      for (size_t i = 0; i < padding; i++) buffer.byte(0);
      MachineCode code;
      buffer.finish(code, {});
      object.addFunction(function.symbol, code);
    }
    return object;
  }

  std::string print() const {
    Target target = *isa.target;
    target.printAssembly = [](const Function&, AssemblyText& text, Workspace&) {
      for (const Constant& constant : constants)
        text.format("\t.long {}-.\n",
                    text.labelOf(text.pool.addConstant(constant.bytes(), constant.alignment)));
    };
    const AssemblyWriter writer(module, target);
    std::string text;
    Workspace workspace;
    Function function;
    for (size_t i = 0; i < module.functions.size(); i++) {
      function.reset(module, module.functions[i].symbol);
      writer.writeFunction(function, workspace, text);
    }
    writer.writeTail({}, text);
    return text;
  }

  static const char* constantOf(const Image& image, size_t function, size_t index) {
    const auto* const field = static_cast<const char*>(image.addressOf(SymbolId(function))) + 4 * index;
    int32_t distance = 0;
    std::memcpy(&distance, field, sizeof distance);
    return field + distance;
  }

  static std::string permissionsOf(const void* address) {
    std::ifstream maps("/proc/self/maps");
    const auto number = reinterpret_cast<uintptr_t>(address);
    for (std::string line; std::getline(maps, line);) {
      if (std::stoull(line, nullptr, 16) <= number &&
          number < std::stoull(line.substr(line.find('-') + 1), nullptr, 16))
        return line.substr(line.find(' ') + 1, 3);
    }
    return "";
  }

  const std::unique_ptr<Registry> registry = newRegistry({});
  const Isa& isa = registry->requireIsa(hostTarget());
  Module module{"", isa, registry->rows()};
};

TEST_F(PoolOfAnyWidth, IsAlignedInALinkedProgram) {
  std::string checks;
  for (size_t i = 0; i < constants.size(); i++)
    checks += fmt::format("check({}, {}, {});\n", i, constants[i].size, constants[i].alignment);
  folder.write("main.c", fmt::format(R"(
#include <stdio.h>
extern const int first[], second[];
static void check(int index, int size, int alignment) {{
  for (int copy = 0; copy < 2; copy++) {{
    const int* field = (copy ? second : first) + index;
    const char* constant = (const char*)field + *field;
    int wrong = (unsigned long)constant % alignment != 0;
    for (int i = 0; i < size; i++) wrong |= constant[i] != (char)(size + alignment + i);
    putchar(wrong ? 'x' : '.');
  }}
}}
int main(void) {{ {} }})",
                                     checks));
  for (const std::string& file :
       {folder.write("a.o", writeElf(encode()).str()), folder.write("a.s", print())}) {
    ASSERT_SUCCEEDS(
        run({"cc", "-Wa,--fatal-warnings", "-Wl,--fatal-warnings", "main.c", file, "-o", "program"}));
    EXPECT_EQ(run({folder.pathOf("program")}).output, std::string(2 * constants.size(), '.')) << file;
  }
}

TEST_F(PoolOfAnyWidth, IsAlignedAndSharedInMemory) {
  const Image image(encode(), {});
  for (size_t i = 0; i < constants.size(); i++) {
    const char* const constant = constantOf(image, 0, i);
    EXPECT_EQ(std::string(constant, constants[i].size), constants[i].bytes());
    EXPECT_EQ(reinterpret_cast<uintptr_t>(constant) % constants[i].alignment, 0);
    EXPECT_TRUE(constant == constantOf(image, 1, i));
  }
}

TEST_F(PoolOfAnyWidth, SharesThePageOfSmallCodeAlone) {
  const Image small(encode(), {});
  EXPECT_EQ(permissionsOf(constantOf(small, 0, 0)), "r-x");
  const Image large(encode(MemoryPages::pageSize()), {});
  EXPECT_EQ(permissionsOf(constantOf(large, 0, 0)), "r--");
}

}  // namespace
}  // namespace usm::test
