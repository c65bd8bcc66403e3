#pragma once

#include <string>
#include <vector>

#include "engine/ir/source_map.h"

// What a debugger is told about one function's code. In an object, offsets count bytes from the function's
// start. In assembly, they are the numbers of labels, and 0 is the start too.
namespace usm {

// It holds from its offset on.
struct LineRow {
  uint32_t offset = 0;
  SourcePlace place;
  bool isStatement = true;  // a good place for a breakpoint on its line
  bool endsPrologue = false;
};

// In an object it may be empty, since an instruction may take no bytes.
struct CodeRange {
  uint32_t start = 0;
  uint32_t end = 0;
};

// The function's subprogram, an inlined one, or a lexical block in either.
struct DescribedScope {
  DebugNodeId node;
  uint32_t parent = 0;            // an earlier scope, except in the first
  SourcePlace call;               // of an inlined subprogram
  std::vector<CodeRange> ranges;  // rising, and within those of the parent. The first scope has none
};

struct DescribedVariable {
  // A DWARF location description. The frame base is the CFA.
  struct Place {
    CodeRange range;
    std::string expression;
  };

  DebugNodeId node;
  uint32_t scope = 0;
  // With neither of these, it is optimised out.
  std::string expression;     // one that holds throughout the scope
  std::vector<Place> places;  // rising
};

struct DescribedFunction {
  // Visits each offset but those of the lines.
  template <class Visit>
  void forEachMark(Visit visit) {
    visit(end);
    for (DescribedScope& scope : scopes) {
      for (CodeRange& range : scope.ranges) visit(range.start), visit(range.end);
    }
    for (DescribedVariable& variable : variables) {
      for (DescribedVariable::Place& place : variable.places)
        visit(place.range.start), visit(place.range.end);
    }
  }

  SymbolId symbol;
  uint32_t end = 0;
  std::vector<LineRow> lines;  // in assembly, they are written as directives instead
  // Empty if the function has no subprogram. Each of the others has code.
  std::vector<DescribedScope> scopes;
  std::vector<DescribedVariable> variables;  // each once in its scope
};

}  // namespace usm
