#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr, testing::Not;

constexpr std::string_view everyKindOfData = R"(
export data $number = align 4 { w 7 }
data $text = { b "a\"b\\c\n\0011; # é", b 0 }
data $.Lhidden = { w 1, w 2 }
export data $pointers = { l $text + 1, l $.Lhidden + 4, l $puts, l $function, z 9000, b 1 }
export data $zeros = align 4096 { z 100 }
export thread data $counter = { w 5 }
thread data $scratch = align 64 { z 64 }
common data $shared = align 16 { z 24 }
section "my own" "aw" export data $own = { l 1 }
section ".rodata.mine" data $fixed = { l 2 }
section ".bss.mine" data $blank = { l 0 }
section ".init_array" data $constructor = { l $function }
section ".fini_array.5" data $destructor = { l $function }
section ".text.mine" function $function() {
@start
  ret
}
)";

class Object : public ToolFixture {
 protected:
  // Makes direct.o with -c, and assembled.o with -S and the system's assembler.
  void compileBothWays(std::string_view source, const std::string& name = "a.ssa") {
    folder.write(name, source);
    ASSERT_SUCCEEDS(tool({"-c", name, "-o", "direct.o"}));
    ASSERT_SUCCEEDS(tool({"-S", name, "-o", "a.s"}));
    ASSERT_SUCCEEDS(run({"as", "--fatal-warnings", "a.s", "-o", "assembled.o"}));
  }

  void expectSameReport(const std::string& command) {
    const ProcessResult direct = shell("cp direct.o x.o; " + command);
    EXPECT_EQ(direct.errors, "");
    EXPECT_NE(direct.output, "") << command;
    EXPECT_EQ(direct.output, shell("cp assembled.o x.o; " + command).output) << command;
  }

  void expectOutputEveryWay(std::string_view source, const std::string& output) {
    ASSERT_NO_FATAL_FAILURE(compileBothWays(source));
    for (const char* object : {"direct.o", "assembled.o"}) {
      ASSERT_SUCCEEDS(run({"cc", "-Wl,--fatal-warnings", object, "-lm", "-o", "program"}));
      EXPECT_EQ(run({folder.pathOf("program")}).output, output) << object;
    }
    const ProcessResult result = tool({"--run", "a.ssa"});
    EXPECT_EQ(result.output, output) << result;
  }
};

TEST_F(Object, HasTheSectionsSymbolsAndBytesThatTheAssemblerMakes) {
  ASSERT_NO_FATAL_FAILURE(compileBothWays(everyKindOfData));
  expectSameReport("nm --format=sysv x.o | grep -v _GLOBAL_OFFSET_TABLE_");
  // The assembler pads and aligns .eh_frame differently.
  expectSameReport(
      R"(readelf -SW x.o | sed -nE 's/^ *\[ *[0-9]+\] (.*) +(PROGBITS|NOBITS|[A-Z]+_ARRAY) +\w+ \w+/\1 \2/p' |
                      grep -v '^.text ' | sed -E 's/^(.eh_frame +\w+) \w+(.*) +[48]$/\1\2/' | sort)");
  expectSameReport("objdump -s -j .data -j .tdata -j 'my own' -j .rodata.mine x.o | sort");
  expectSameReport("ld -shared x.o -o x.so && objdump -s -j .data x.so && readelf -rW x.so");
  EXPECT_EQ(run({"readelf", "-aW", "direct.o"}).errors, "");
}

TEST_F(Object, TheDirectivesMeanTheSameToOtherTargetsAssemblers) {
  const std::string_view onlyData = everyKindOfData.substr(0, everyKindOfData.find("section \".text.mine\""));
  ASSERT_NO_FATAL_FAILURE(compileBothWays(onlyData));
  for (const char* assembler : {"aarch64-linux-gnu-as", "riscv64-linux-gnu-as"}) {
    if (!isInstalled(assembler)) GTEST_SKIP() << assembler << " is not installed";
    ASSERT_SUCCEEDS(run({assembler, "--fatal-warnings", "a.s", "-o", "assembled.o"}));
    expectSameReport("readelf -sW x.o | awk '/OBJECT|TLS/ && !/[$.]/ { print $2, $3, $4, $5, $8 }' | sort");
    expectSameReport("readelf -x .data -x .tdata -x 'my own' x.o | grep ^..0x | sort");
  }
}

TEST_F(Object, ListsOnlyTheSymbolsThatItNeeds) {
  ASSERT_NO_FATAL_FAILURE(compileBothWays(everyKindOfData));
  EXPECT_EQ(run({"nm", "-uj", "direct.o"}).output, "puts\n");
  EXPECT_THAT(run({"readelf", "-sW", "direct.o"}).output, Not(HasSubstr(".Lhidden")));
}

TEST_F(Object, AnEmptyModuleLinksAndAsksForNoExecutableStack) {
  ASSERT_NO_FATAL_FAILURE(compileBothWays(""));
  for (const std::string object : {"direct.o", "assembled.o"}) {
    EXPECT_THAT(shell("cc -shared -o x.so " + object + " && readelf -lW x.so | grep GNU_STACK").output,
                HasSubstr(" RW "));
  }
}

TEST_F(Object, LinksIntoASharedLibraryWhoseDataTheProgramShares) {
  ASSERT_NO_FATAL_FAILURE(compileBothWays(R"(
export data $total = { w 30 }
export data $where = { l $total }
export function w $bump() {
@start
  %step =w call $step()
  %old =w loadw $total
  %new =w add %old, %step
  storew %new, $total
  ret %new
}
)"));
  folder.write("main.c",
               "extern int total, *where; int bump(void); int step(void) { return 5; }\n"
               "int main(void) { total += 7; bump(); return where == &total ? total : 0; }\n");
  for (const char* object : {"direct.o", "assembled.o"}) {
    ASSERT_SUCCEEDS(run({"cc", "-shared", "-Wl,-z,text", object, "-o", "libx.so"}));
    EXPECT_EQ(shell("cc main.c ./libx.so -o main && ./main").status, 42) << object;
  }
}

TEST_F(Object, AwkwardNamesStayNames) {
  std::string source;
  std::string body;
  std::string expected;
  for (const std::string name : {"rax", "1", "1f", ".", "$a", "a b", "a#b", "a+b", "a(%rip)", "/*",
                                 "a:", "'a", "é", ".LBB0_0", ".L0BB0_1", ".L", "*a"}) {
    source += "data $\"" + name + "\" = { b \"" + name + "\", b 0 }\n";
    body += "  call $puts(l $\"" + name + "\")\n";
    expected += name + "\n";
  }
  expectOutputEveryWay(source + "export function $main() {\n@start\n" + body + "  ret\n}\n", expected);
}

TEST_F(Object, ANameThatTheAssemblerWouldMisreadIsRefusedOnlyForAssembly) {
  for (const std::string name :
       {"a;b", "a,b", "a@b", "%rax", "a\\\"b", "a\\\\b", "a\\n.byte 1", ".text", ".bss"}) {
    folder.write("a.ssa", "\nexport data $\"" + name + "\" = { w 1 }\n");
    EXPECT_THAT(tool({"-S", "a.ssa"}).errors, HasSubstr("a.ssa:2:13: error: the GNU assembler")) << name;
    ASSERT_SUCCEEDS(tool({"-c", "a.ssa"}));
  }
}

TEST_F(Object, ADefinitionThatDoesNotSuitItsSectionIsRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"section \".bss\" data $a = { w 1 }", "holds only zeros"},
      {"section \".data\" function $f() {\n@s\nret\n}", "not executable"},
      {"section \".tdata\" data $a = { w 1 }", "thread-local"},
      {"section \".data\" thread data $a = { w 1 }", "thread-local"},
      {"section \".symtab\" data $a = { w 1 }", "reserved"},
      {"section \"s\" \"aMS\" data $a = { w 1 }", "not supported"},
      {"section \".text\" \"aw\" data $a = { w 1 }", "conflict"},
      {"section \"s\" \"a\" data $a = { w 1 } section \"s\" \"aw\" data $b = { w 1 }", "conflict"},
  };
  for (const auto& [source, cause] : cases) {
    folder.write("a.ssa", source);
    for (const char* product : {"-c", "-S", "--run"}) {
      const ProcessResult result = tool({product, "a.ssa"});
      EXPECT_EQ(result.status, 1) << source;
      EXPECT_THAT(result.errors, testing::AllOf(HasSubstr("a.ssa:1:"), HasSubstr(cause)));
    }
  }
}

// Five sections are the object's own. The counts are those at which the number of sections, the index of
// their names and the index in a symbol each stop fitting.
TEST_F(Object, SectionsAreNumberedPastSixteenBits) {
  for (const int count : {65274, 65275, 65276, 65279, 65280}) {
    std::string source;
    for (int i = 1; i <= count; i++)
      source += "var @v" + std::to_string(i) + " { $32 #" + std::to_string(i) + " }\n";
    ASSERT_SUCCEEDS(tool({"-c", "--data-sections", folder.write("a.usm", source)}));
    const std::string last = std::to_string(count);
    folder.write("main.c",
                 "extern int v" + last + "; int main(void) { return v" + last + " != " + last + "; }");
    EXPECT_EQ(shell("cc -Wl,--gc-sections main.c a.o && ./a.out").status, 0) << count;
  }
}

TEST_F(Object, ConstructorsHandlersAndDestructorsRunInTheLinkersOrder) {
  std::string source;
  for (const std::string name : {"early", "late", "plain", "handler", "first", "last"}) {
    source += "data $" + name + ".text = { b \"" + name + "\", b 0 }\nfunction $" + name +
              "() {\n@start\n  call $puts(l $" + name + ".text)\n  ret\n}\n";
  }
  source += R"(
section ".init_array" data $a = { l $plain }
section ".init_array.01000" data $b = { l $late }
section ".init_array.00200" data $c = { l $early }
section ".fini_array" data $d = { l $last, l $first }
export function $main() {
@start
  call $atexit(l $handler)
)";
  for (const char* end : {"  ret\n}\n", "  call $exit(w 0)\n  ret\n}\n"}) {
    expectOutputEveryWay(source + end, "early\nlate\nplain\nhandler\nfirst\nlast\n");
  }
}

TEST_F(Object, CommonDataSectionBoundsAndLibmAreInReach) {
  expectOutputEveryWay(R"(
common data $sum = { z 8 }
section "table" data $a = { l 1 }
section "table" data $b = { l 2, l 3 }
data $format = { b "%ld %g\n", b 0 }
export function $main() {
@start
  %size =l sub $__stop_table, $__start_table
  storel %size, $sum
  %size =l loadl $sum
  %root =d call $cbrt(d d_27)
  call $printf(l $format, ..., l %size, d %root)
  ret
}
)",
                       "24 3\n");
}

TEST_F(Object, EachThreadHasItsOwnDataUntilItsLastDestructor) {
  expectOutputEveryWay(R"(
thread data $count = { w 5 }
thread data $aligned = align 4096 { z 8 }
data $key = { w 0 }
data $format = { b "%d %ld\n", b 0 }
function $bump() {
@start
  %old =w loadw thread $count
  %new =w add %old, 1
  storew %new, thread $count
  %low =l and thread $aligned, 4095
  call $printf(l $format, ..., w %new, l %low)
  ret
}
function l $work() {
@start
  %key =w loadw $key
  call $pthread_setspecific(w %key, l 1)
  call $bump()
  ret 0
}
export function $main() {
@start
  %place =l alloc8 8
  call $pthread_key_create(l $key, l $bump)
  call $bump()
  call $bump()
  call $pthread_create(l %place, l 0, l $work, l 0)
  %thread =l loadl %place
  call $pthread_join(l %thread, l 0)
  call $bump()
  ret
}
)",
                       "6 0\n7 0\n6 0\n7 0\n8 0\n");
}

}  // namespace
}  // namespace usm::test
