#include "engine/dataflow/dataflow.h"

#include "driver/job.h"
#include "isa/portable/opcodes.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using dataflow::Node;
using testing::HasSubstr;

constexpr std::string_view countingLoop = R"(
func $64 @f $64 %n {
.entry
    j .loop
.loop
    %n = sub %n $64 #1
    jnz %n .loop
    ret %n
})";

class Dataflow : public testing::Test {
 protected:
  explicit Dataflow(std::string_view text = countingLoop)
      : source_(Source::fromText("loop.usm", std::string(text))) {
    job_.reader->read(job_.module.functions[0], function, workspace_);
  }

  Function function;

 private:
  Source source_;
  Options options_;
  Job job_{source_, Product::Input, options_};
  Workspace workspace_;

 protected:
  PassContext context{.workspace = workspace_, .passName = "mine"};
};

// Its join takes whatever is newest, so it settles only if the same fact comes round the loop twice.
struct Newest : dataflow::Client {
  using Fact = uint32_t;

  static uint32_t height() { return 4; }
  static Fact boundary() { return 0; }
  static bool join(Fact& into, Fact from) { return std::exchange(into, from) != from; }
};

TEST_F(Dataflow, GivesARewriteTheSameFreshNameOnEveryVisit) {
  struct Renamer : Newest {
    bool rewrite(const Node& node, Fact /*fact*/, dataflow::Rewriter& out) {
      if (node.opcode != portable::Sub) return false;
      const Operand fresh = out.fresh(Type::I64);
      names.push_back(fresh.id);
      out.add(portable::Sub, {fresh}, node.uses);
      out.add(core::Copy, node.defs, {fresh});
      return true;
    }
    static void transfer(const Node& node, Fact& fact) {
      if (node.opcode == portable::Sub) fact = node.defs[0].id;
    }
    std::vector<uint32_t> names;
  } client;
  const size_t registerCount = function.registers.size();
  EXPECT_TRUE(dataflow::rewriteForwards(function, client, context));
  EXPECT_GE(client.names.size(), 3U);
  EXPECT_THAT(client.names, testing::Each(registerCount));
  EXPECT_EQ(function.registers.size(), registerCount + 1);
}

TEST_F(Dataflow, StopsAClientThatIsNotMonotoneAndChangesNothing) {
  struct Flipper : Newest {
    static bool rewrite(const Node& node, Fact /*fact*/, dataflow::Rewriter& /*out*/) {
      return node.opcode == portable::Sub;
    }
    static void transfer(const Node& node, Fact& fact) {
      fact ^= node.opcode == portable::JumpNotZero ? 1 : 0;
    }
  } client;
  const auto stops = testing::ThrowsMessage<CompileError>(
      testing::AllOf(HasSubstr("the pass 'mine' is not monotone"), HasSubstr("of 'f'")));
  EXPECT_THAT([&] { dataflow::rewriteForwards(function, client, context); }, stops);
  EXPECT_THAT([&] { dataflow::rewriteForwards(function, client, context); },
              testing::ThrowsMessage<CompileError>(HasSubstr("block 'loop'")));
  EXPECT_THAT([&] { dataflow::rewriteBackwards(function, client, context); }, stops);
  EXPECT_EQ(function[function[function.layout()[1]].first].opcode, portable::Sub);
}

class DataflowManual : public Dataflow {
 protected:
  DataflowManual()
      : Dataflow(R"(
func @f $64 %p {
    fence
    j .next
.next
    fence
    store %p $64 #1
    fence
    ret
})") {}
};

TEST_F(DataflowManual, ExampleDropsTheSecondOfTwoFences) {
  struct Fences : dataflow::Client {
    using Fact = bool;
    static uint32_t height() { return 1; }
    static Fact boundary() { return true; }
    static bool join(Fact& into, Fact from) { return from && !std::exchange(into, true); }
    static void transfer(const Node& node, Fact& fact) {
      if (!portable::isArithmetic(node.opcode) && node.opcode != portable::Jump)
        fact = node.opcode != portable::Fence;
    }
    static bool rewrite(const Node& node, Fact fact, dataflow::Rewriter& /*out*/) {
      return node.opcode == portable::Fence && !fact;
    }
  } client;
  EXPECT_TRUE(dataflow::rewriteForwards(function, client, context));
  std::vector<Opcode> left;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) left.push_back(function[id].opcode);
  }
  using namespace portable;
  EXPECT_THAT(left, testing::ElementsAre(Fence, Jump, Store, Fence, Ret));
}

using Bisect = ToolFixture;

// The "fault" is that the division is gone.
TEST_F(Bisect, FindsTheOneRewriteAfterWhichACommandFails) {
  folder.write("f.usm",
               "func $64 @f $64 %x {\n$64 %a = add %x $64 #0\n$64 %b = udiv %a $64 #10\n$64 %c = mul %b $64 "
               "#1\nret %c\n}\n");
  const ProcessResult result =
      run({sourcePath("scripts/bisect"), toolPath() + " -O2 --fuel {} f.usm | grep -q udiv"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.output,
              testing::ContainsRegex("f.usm:3:[0-9]+: note: rewrite 3 is by 'expand-division', in 'f'"));
  EXPECT_EQ(run({sourcePath("scripts/bisect"), "true {}"}).status, 1);
}

}  // namespace
}  // namespace usm::test
