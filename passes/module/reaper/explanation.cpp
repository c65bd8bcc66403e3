#include "passes/module/reaper/program_analysis.h"

namespace usm::passes::reaper {
namespace {

// Empty for a link that has no name in the input.
std::string describe(const ProgramAnalysis& analysis, const Module& module,
                     const DependencyGraph::Node& node) {
  const std::string_view owner = module.symbols[node.owner].name;
  const Function* function = analysis.bodyOf(node.owner).function;
  switch (node.kind) {
    case DependencyGraph::Kind::Global: return fmt::format("@{}", owner);
    case DependencyGraph::Kind::Result: return fmt::format("result {} of @{}", node.number + 1, owner);
    case DependencyGraph::Kind::Field:
      return fmt::format("the field at offset {} of {}@{}", node.number,
                         function != nullptr ? "a record in " : "", owner);
    case DependencyGraph::Kind::Register: {
      const std::string_view name = function->nameOf(function->registers[RegisterId(node.number)].name);
      return name.empty() ? std::string() : fmt::format("%{} in @{}", name, owner);
    }
    default: return {};
  }
}

}  // namespace

std::string explain(const ProgramAnalysis& analysis, const Module& module, SymbolId symbol) {
  const DependencyGraph& graph = analysis.graph();
  const std::string_view name = module.symbols[symbol].name;
  if (!module.symbols[symbol].isDefined || !analysis.isAlive(symbol))
    return fmt::format("@{} is dead: nothing needs it\n", name);
  std::string text = fmt::format("@{}\n", name);
  std::string last;
  for (NodeId at = DependencyGraph::nodeOf(symbol);
       graph[at].neededBy != outside || graph[at].kind != DependencyGraph::Kind::Global;) {
    // What has escaped is alive because the code or data that let it go is.
    at = graph[at].neededBy == outside ? DependencyGraph::nodeOf(graph[at].owner) : graph[at].neededBy;
    const std::string link = describe(analysis, module, graph[at]);
    if (!link.empty() && std::exchange(last, link) != link) text += fmt::format("  is needed by {}\n", link);
  }
  return text + "  is needed by the outside world\n";
}

}  // namespace usm::passes::reaper
