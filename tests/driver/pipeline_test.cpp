#include "engine/pipeline/pipeline.h"

#include <gmock/gmock.h>

#include "driver/source.h"
#include "formats/usm/reader.h"
#include "isa/portable/portable_isa.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class PipelineTest : public testing::Test {
 protected:
  PipelineTest() {
    portable::install(registry);
    auto keep = [](Function&, PassContext&) {};
    registry.addPass({"a", "", keep});
    registry.addPass({"b", "", keep, false, {"x", "y"}});
    registry.addPass({"break", "", [](Function& function, PassContext&) {
                        function.remove(function.entry(), function[function.entry()].last);
                      }});
    registry.addPhase({"inner", "", "b(x=1),a"});
    registry.addPhase({"outer", "", "inner,inner"});
    registry.addPhase({"ping", "", "a,pong"});
    registry.addPhase({"pong", "", "ping"});
  }

  // The steps, or the cause of the error.
  std::string expand(std::string_view text) const {
    Pipeline pipeline;
    try {
      pipeline.append(text, registry);
    } catch (const CompileError& error) {
      return error.what();
    }
    std::string steps;
    for (const Pipeline::Step& step : pipeline.steps()) {
      steps += step.pass->name;
      for (const PassOption& option : step.options) steps += "[" + option.name + ":" + option.value + "]";
      steps += " ";
    }
    return steps;
  }

  Registry registry{""};
};

TEST_F(PipelineTest, ExpandsPhasesAndKeepsOptions) {
  EXPECT_EQ(expand(""), "");
  EXPECT_EQ(expand("a, b( x = 2, y=z ),outer,a()"), "a b[x:2][y:z] b[x:1] a b[x:1] a a ");
}

TEST_F(PipelineTest, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"c", "unknown pass or phase 'c'"}, {"ping", "cycle"},
      {"a(x=1)", "no option 'x'"},        {"b(x=1,x=2)", "twice"},
      {"inner(x=1)", "is a phase"},       {"a,", "name of a pass"},
      {"a,,b", "name of a pass"},         {"b(x)", "expected '='"},
      {"b(x=1", "expected ',' or ')'"},   {"a b", "expected ','"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(expand(text), HasSubstr(cause)) << text;
}

TEST_F(PipelineTest, ShowsTheEndOfAPhaseAndBlamesThePassThatBreaksAFunction) {
  const Source source = Source::fromText("f.usm", "func @f {\n ret\n}\n");
  Module module(source.text(), registry.isas().front(), registry.rows());
  const auto reader = text::indexModule(module, registry);
  Function function;
  Workspace workspace;
  reader->read(module.functions.front(), function, workspace);

  Pipeline pipeline;
  std::string shown;
  pipeline.append("a,outer,b,break,a", registry);
  pipeline.watch("inner");
  pipeline.observer = [&](const Function&, const Pipeline::Step* step) {
    shown += step != nullptr ? step->pass->name : "";
  };
  pipeline.verifies = true;
  EXPECT_THAT([&] { pipeline.run(function, workspace); },
              testing::ThrowsMessage<CompileError>(HasSubstr("'f' is invalid after the pass 'break'")));
  EXPECT_EQ(shown, "aa");
}

}  // namespace
}  // namespace usm::test
