#include "tools/pictures/graph.h"

#include <algorithm>

#include "engine/pipeline/workspace.h"
#include "formats/usm/local_names.h"

namespace usm {
namespace {

// Graphviz reads entities in labels too, and gives a backslash meanings of its own.
std::string quoteForDot(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : escapeMarkup(text)) quoted.append(c == '\\' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string escapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{c});
    } else if ((static_cast<uint8_t>(c) < ' ' && c != '\t') || c == '\x7F') {
      escaped += fmt::format("\\x{:02x}", int{c});
    } else {
      escaped += c;
    }
  }
  return escaped;
}

// A flow graph has each block below all that reach it without a back edge. A tree has a column for each leaf,
// and a parent above the middle of its children. Join edges are Sreedhar and Gao's: those whose source does
// not strictly dominate their target.
BlockGraph::BlockGraph(const Function& function, GraphKind kind) {
  Workspace workspace;
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  const DominatorTree& tree = workspace.dominators(function);
  const text::LocalNames names(function);
  std::vector<size_t> leavesBefore{0};
  for (const BlockId block : tree.preorder()) {
    nodes.push_back({'.' + names.blocks[block]});
    leavesBefore.push_back(leavesBefore.back() + (tree.subtreeSize(block) == 1 ? 1 : 0));
  }
  std::vector<size_t> rowSizes(nodes.size());
  for (const BlockId block : graph.reversePostorder()) {
    const size_t index = tree.position(block);
    Node& node = nodes[index];
    if (kind == GraphKind::ControlFlow) {
      node.column = static_cast<double>(rowSizes[node.row]++);
    } else {
      node.row = tree.level(block);
      node.column =
          static_cast<double>(leavesBefore[index] + leavesBefore[index + tree.subtreeSize(block)] - 1) / 2;
      if (const BlockId parent = tree.immediateDominator(block))
        edges.push_back({tree.position(parent), index});
    }
    for (const BlockId successor : graph.successors(block)) {
      const size_t to = tree.position(successor);
      if (kind == GraphKind::DominatorJoin && tree.immediateDominator(successor) != block)
        edges.push_back({index, to, true});
      if (kind != GraphKind::ControlFlow) continue;
      edges.push_back({index, to});
      if (!graph.isRetreating(block, successor)) nodes[to].row = std::max(nodes[to].row, node.row + 1);
    }
  }
}

std::string BlockGraph::dot(std::string_view title, size_t index) const {
  std::string text = fmt::format("  subgraph cluster_{} {{\n    label={};\n", index, quoteForDot(title));
  for (size_t i = 0; i < nodes.size(); i++)
    text += fmt::format("    f{}_{} [label={}];\n", index, i, quoteForDot(nodes[i].name));
  for (const Edge& edge : edges) {
    text += fmt::format("    f{0}_{1} -> f{0}_{2}{3};\n", index, edge.from, edge.to,
                        edge.isJoin ? " [style=dashed, constraint=false]" : "");
  }
  return text + "  }\n";
}

// An edge that does not go to the next row bows out: to the left on its way down, and to the right on its way
// up.
std::string BlockGraph::svg() const {
  constexpr double margin = 70;
  constexpr double rowHeight = 54;
  constexpr double halfHeight = 11;
  size_t longestName = 0;
  for (const Node& node : nodes) longestName = std::max(longestName, node.name.size());
  const double halfWidth = 3.7 * static_cast<double>(longestName) + 8;
  const auto xOf = [&](const Node& node) { return margin + halfWidth + node.column * (2 * halfWidth + 44); };
  const auto yOf = [&](const Node& node) { return 30 + static_cast<double>(node.row) * rowHeight; };

  std::string shapes;
  for (const Edge& edge : edges) {
    const Node& from = nodes[edge.from];
    const Node& to = nodes[edge.to];
    shapes += fmt::format(R"(<path class="{}" d=")", edge.isJoin ? "join" : "edge");
    if (to.row == from.row + 1) {
      shapes += fmt::format("M{:.0f} {:.0f}L{:.0f} {:.0f}", xOf(from), yOf(from) + halfHeight, xOf(to),
                            yOf(to) - halfHeight);
    } else if (to.row == from.row && edge.from != edge.to) {
      shapes +=
          fmt::format("M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}", xOf(from), yOf(from) + halfHeight,
                      (xOf(from) + xOf(to)) / 2, yOf(from) + rowHeight * 0.8, xOf(to), yOf(to) + halfHeight);
    } else {
      const double side = to.row > from.row ? -1 : 1;
      const double bow = side * std::min(margin, 30 + std::abs(yOf(to) - yOf(from)) / 8);
      const double start = xOf(from) + side * halfWidth;
      const double end = xOf(to) + side * halfWidth;
      shapes += fmt::format("M{:.0f} {:.0f}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}", start, yOf(from) + 5,
                            start + bow, yOf(from) + 14, end + bow, yOf(to) - 14, end, yOf(to) - 5);
    }
    shapes += "\"/>\n";
  }
  double width = 0;
  double height = 0;
  for (const Node& node : nodes) {
    shapes += fmt::format(
        R"(<rect x="{:.0f}" y="{:.0f}" width="{:.0f}" height="{:.0f}" rx="4"/><text x="{:.0f}" y="{:.0f}">{}</text>)"
        "\n",
        xOf(node) - halfWidth, yOf(node) - halfHeight, 2 * halfWidth, 2 * halfHeight, xOf(node),
        yOf(node) + 4, escapeMarkup(node.name));
    width = std::max(width, xOf(node) + halfWidth + margin);
    height = std::max(height, yOf(node) + rowHeight);
  }
  return fmt::format("<svg width=\"{:.0f}\" height=\"{:.0f}\">\n{}</svg>", width, height, shapes);
}

}  // namespace usm
