// Type inference on SSA, after the JIT of GNU Octave 4.4.
#include "engine/plugin/plugin.h"

#include "dialects/dyn/dialect.h"
#include "engine/plugin/registry.h"

namespace usm::dyn {
namespace {

template <void (*run)(Editor&)>
Pass pass(std::string_view name, std::string_view summary) {
  const auto runOnModule = [](WholeModule& whole) {
    Editor editor(whole);
    if (!editor.dyn) return;
    for (Function& function : editor.bodies) portable::ensureSsa(function, editor.workspace);
    run(editor);
    editor.finish();
  };
  return {.name = name, .summary = summary, .runOnModule = runOnModule};
}

void install(Registry& registry) {
  registry.addDialect(describeDialect());
  registry.addPass(pass<applyTypes>("dyn-infer", "Infers types, specialises functions and adds casts"));
  registry.addPass(pass<countReferences>("dyn-count", "Retains and releases strings, arrays and boxes"));
  registry.addPass(pass<lowerOperations>("dyn-lower", "Resolves overloads, and leaves portable code"));
  registry.addPhase({"dyn", "From untyped code to portable code", "dyn-infer,dyn-count,dyn-lower"});
}

constexpr Plugin plugin{.name = "dyn", .install = install};

}  // namespace
}  // namespace usm::dyn

const usm::Plugin* usmPlugin() { return &usm::dyn::plugin; }
