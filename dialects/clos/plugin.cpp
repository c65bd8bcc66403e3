// Closure conversion, after MimIR's plugin of the same name.
#include "engine/plugin/plugin.h"

#include "dialects/clos/dialect.h"
#include "engine/plugin/registry.h"

namespace usm::clos {
namespace {

template <void (*run)(Editor&), bool needsSsa = true>
Pass pass(std::string_view name, std::string_view summary) {
  const auto runOnModule = [](WholeModule& whole) {
    Editor editor(whole);
    if (!editor.clos) return;
    for (Function& function : editor.bodies) {
      if (needsSsa) portable::ensureSsa(function, editor.workspace);
    }
    run(editor);
    editor.finish();
  };
  return {.name = name, .summary = summary, .runOnModule = runOnModule};
}

// clang-format off
void install(Registry& registry) {
  registry.addDialect(describeDialect());
  registry.addPass(pass<resolveScopes, false>("clos-scopes", "Spells out what nested functions capture"));
  registry.addPass(pass<addLandings, false>("clos-landings", "Saves the registers that a jump to a block needs"));
  registry.addPass(pass<classifyValues>("clos-prepare", "Classifies the functions and blocks that are values"));
  registry.addPass(pass<lowerJumps>("clos-jumps", "Turns jumps to blocks into plain ones, or into longjmp"));
  registry.addPass(pass<reduceEta>("clos-eta", "Skips functions that only pass their arguments on"));
  registry.addPass(pass<expandEta>("clos-expand", "Wraps the ordinary functions that are used as closures"));
  registry.addPass(pass<convertClosures>("clos-convert", "Makes closures of a code pointer and an environment"));
  registry.addPass(pass<propagateClosures>("clos-copies", "Propagates copies, fields and known closures"));
  registry.addPass(pass<flattenArguments>("clos-flatten", "Passes environments and aggregates as scalars"));
  registry.addPass(pass<branchOnClosures>("clos-branches", "Turns a choice of closures into a choice of calls"));
  registry.addPass(pass<placeClosures>("clos-place", "Puts each closure on the stack or on the heap"));
  registry.addPass(pass<lowerClosures>("clos-lower", "Leaves portable code"));
  registry.addPhase({"clos-conversion", "From functions and blocks as values to closures",
                     "clos-prepare,clos-jumps,clos-eta,clos-expand,clos-convert"});
  registry.addPhase({"clos-cleanup", "Removes the closures that are not needed",
                     "clos-copies,clos-eta,clos-flatten,clos-copies,clos-branches,reaper"});
  registry.addPhase({"clos-lowering", "From closures to portable code", "clos-place,clos-lower"});
  registry.addPhase({"clos", "All of closure conversion", "clos-conversion,clos-cleanup,clos-lowering"});
}
// clang-format on

constexpr Plugin plugin{.name = "clos", .install = install};

}  // namespace
}  // namespace usm::clos

const usm::Plugin* usmPlugin() { return &usm::clos::plugin; }
