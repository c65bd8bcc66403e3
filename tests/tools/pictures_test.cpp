#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Pictures : public ToolFixture {
 protected:
  static constexpr std::string_view name = "</title><script>document.title='broken'</script>&amp;";
  const std::string source = folder.write("<b>&.usm", "func $64 @\"" + std::string(name) + R"(" $64 %n {
    $64 %<img/src=x/onerror=alert(1)> = $64 #0      ; <!-- a comment
.top"\<i>
    jnp %n .done
.body
    %<img/src=x/onerror=alert(1)> = add %<img/src=x/onerror=alert(1)> %n
    %n = sub %n $64 #1
    j .top"\<i>
.done
    ret %<img/src=x/onerror=alert(1)>
}
)");

  // As Graphviz understands them: "from to" with the blocks' labels, sorted.
  std::string edgesOf(const std::string& kind) const {
    const ProcessResult result = shell("set -o pipefail; \"$0\" --dot " + kind +
                                       " ./*.usm | tee a.dot | gvpr 'E { print(tail.label, \" \", "
                                       "head.label) }' | sed 's/top[^ ]*/top/g' | LC_ALL=C sort");
    EXPECT_EQ(result.status, 0) << result;
    return result.output;
  }
};

TEST_F(Pictures, GraphvizReadsEachGraph) {
  EXPECT_EQ(edgesOf("cfg"), ".L0 .top\n.body .top\n.top .body\n.top .done\n");
  EXPECT_EQ(edgesOf("dom"), ".L0 .top\n.top .body\n.top .done\n");
  EXPECT_EQ(edgesOf("dj"), ".L0 .top\n.body .top\n.top .body\n.top .done\n");
  EXPECT_THAT(read("a.dot"), HasSubstr("dashed"));
  const ProcessResult drawn = run({"dot", "-Tsvg", "a.dot"});
  EXPECT_THAT(drawn.output, HasSubstr(">.top&quot;\\&lt;i&gt;</text>")) << drawn;
  EXPECT_THAT(drawn.output, HasSubstr("&lt;/script&gt;&amp;amp;</text>"));
  EXPECT_EQ(tool({"--dot", "pie", source}).status, 2);
}

TEST_F(Pictures, AClickInABrowserFollowsAValue) {
  if (!isInstalled("chromium")) GTEST_SKIP() << "chromium is not installed";
  for (const char* const level : {"-O0", "-O2"}) {
    ASSERT_SUCCEEDS(tool({"-t", "x86_64", level, "--html", std::string(name), source, "-o", "page.html"}));
    folder.write("page.html", read("page.html") + R"(<script>
      const columns = [...document.querySelectorAll("details")];
      const lit = (column, tag) => [...column.querySelectorAll(tag + ".lit")].map(it => it.textContent);
      const before = document.querySelectorAll(".lit").length;
      [...columns[0].querySelectorAll("dfn")].find(it => it.textContent.includes("img")).click();
      document.body.textContent = encodeURI(["before " + before, "foreign " + document.querySelectorAll("img, b, i").length,
          "scripts " + document.scripts.length, "title " + (document.title == document.querySelector("h1").textContent),
          "source " + lit(columns[0], "dfn").length + " " + lit(columns[0], "var").length,
          "blocks " + columns[1].querySelectorAll("rect").length, "joins " + columns[2].querySelectorAll(".join").length,
          "final " + lit(columns.at(-1), "dfn").some(it => it.startsWith("%r")), document.getElementById("status").textContent].join(";").replaceAll(" ", "_"));
      </script>)");
    const ProcessResult shown =
        run({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
             "--disable-background-networking", "--disable-component-update",
             "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + folder.pathOf("profile"),
             "--dump-dom", "file://" + folder.pathOf("page.html")});
    EXPECT_THAT(shown.output,
                HasSubstr("before_0;foreign_0;scripts_2;title_true;source_2_2;blocks_4;joins_1;final_true;"))
        << level << shown;
    EXPECT_THAT(shown.output, testing::ContainsRegex("_ends_up_in_[a-z0-9,_]*rax"));
  }
}

TEST_F(Pictures, NumberedValuesOfLlvmAreThoseOfTheirLines) {
  folder.write("a.ll",
               "define i32 @f(i32 %0) {\n  %2 = add i32 %0, 1\n  br label %3\n3:\n  %4 = mul i32 %2, %2\n  "
               "%5 = xor i32 %4, 7\n  ret i32 %5\n}\n");
  ASSERT_SUCCEEDS(tool({"--html", "f", "a.ll", "-o", "page.html"}));
  // The source's three come first, and then those of the function as it is read.
  const std::string marked =
      shell(R"(grep -oP 'value="\K\d+(?=">[^<]*</dfn> = (add|mul|xor) )' page.html | head -6 | tr -d '\n')")
          .output;
  ASSERT_EQ(marked.size(), 6U);
  EXPECT_EQ(marked.substr(0, 3), marked.substr(3));
  EXPECT_THAT(read("page.html"), HasSubstr("br label %3\n"));
  EXPECT_THAT(read("page.html"), HasSubstr("@f(i32 <var"));
}

TEST_F(Pictures, ThePageNeedsNothingElse) {
  const ProcessResult page = tool({"--html", "sum", sourcePath("examples/sum.usm"), "-o", "-"});
  EXPECT_THAT(page.output, HasSubstr("after allocate"));
  EXPECT_THAT(page.output, Not(testing::ContainsRegex("(src|href)=")));
  EXPECT_THAT(tool({"--html", "absent", source}).errors, HasSubstr("no function named 'absent'"));
}

}  // namespace
}  // namespace usm::test
