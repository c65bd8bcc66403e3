#pragma once

#include <string>
#include <vector>

#include "engine/ir/function.h"
#include "tools/pictures/pictures.h"

namespace usm {

// One of a function's graphs over its reachable blocks, with a place on a grid for each.
struct BlockGraph {
  struct Node {
    std::string name;
    double column = 0;
    size_t row = 0;
  };
  struct Edge {
    size_t from;
    size_t to;
    bool isJoin = false;
  };

  BlockGraph(const Function& function, GraphKind kind);

  // A cluster of a Graphviz file. `index` keeps its nodes apart from those of other functions.
  std::string dot(std::string_view title, size_t index) const;
  std::string svg() const;

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

// As text of HTML or SVG, also inside an attribute. Control characters are spelt out.
std::string escapeMarkup(std::string_view text);

}  // namespace usm
