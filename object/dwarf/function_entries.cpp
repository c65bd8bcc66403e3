// DWARF 5, sections 3.3 and 3.5. A subprogram whose code exists once, out of line, is one tree of entries.
// Any other has an abstract tree, with the names and types, and for each copy of its code a concrete tree,
// which refers to that and adds the places. Either way, a node's own entry is the one that has its name.
#include "object/dwarf/function_entries.h"

#include <algorithm>

#include "engine/debug/dwarf_operations.h"
#include "object/dwarf/declaration_entries.h"
#include "object/dwarf/type_entries.h"

namespace usm::dwarf {
namespace {

constexpr uint8_t wasInlined = 1;
// gdb shows parameters in the order of a copy's entries, so a copy also lists those that it has lost. The
// limit keeps the output linear in the input.
constexpr size_t mostLostParameters = 256;

bool hasCode(CodeRange range) { return range.start != range.end; }

class FunctionEntries {
 public:
  FunctionEntries(NodeEntries& nodes, CodeLists& lists) : nodes_(nodes), tree_(nodes.tree), lists_(lists) {
    facts_.assign(nodes.unit.nodes.size());
  }

  void write(std::span<const DescribedFunction> functions) {
    for (const DescribedFunction& function : functions) survey(function);
    for (const DescribedGlobal& global : nodes_.unit.globals) noteDeclaration(global.variable);
    for (Subprogram& subprogram : subprograms_) {
      std::ranges::stable_sort(subprogram.parameters, {}, [&](DebugNodeId id) { return nodes_[id].index; });
      if (subprogram.isAbstract) writeAbstract(subprogram);
    }
    for (const DescribedFunction& function : functions) writeFunction(function);
    for (const Subprogram& subprogram : subprograms_) addRetained(nodes_[subprogram.node]);
  }

 private:
  struct Subprogram {
    DebugNodeId node;
    bool isAbstract = false;
    std::vector<DebugNodeId> parameters;
  };
  struct Facts {
    Id<Subprogram> subprogram;
    uint32_t lastScope = 0;        // of a variable: the serial number of the scope that last listed it
    bool isNoted = false;          // of a variable
    bool hasDeclarations = false;  // a block without any needs no entry
  };
  struct Local {
    DebugNodeId node;
    const DescribedVariable* places;  // null if it is optimised out
  };
  struct WrittenScope {
    EntryId entry;  // its parent's, if it needs none. None if it has no code
    bool isCopy = false;
  };

  void noteDeclaration(DebugNodeId id) {
    const DebugNode& node = nodes_[id];
    if (node.tag == Tag::None || node.tag == Tag::Label || !node.scope ||
        std::exchange(facts_[id].isNoted, true))
      return;
    Facts& scope = facts_[node.scope];
    scope.hasDeclarations = true;
    if (node.tag == Tag::Variable && node.index != 0 && scope.subprogram)
      subprograms_[scope.subprogram.index].parameters.push_back(id);
  }

  void noteCode(DebugNodeId id, bool isInlined) {
    Id<Subprogram>& known = facts_[id].subprogram;
    if (known) {
      subprograms_[known.index].isAbstract = true;
      return;
    }
    known = Id<Subprogram>(subprograms_.size());
    subprograms_.push_back({id, isInlined});
    if (nodes_.unit.hasOnlyLines) return;
    for (const DebugNodeId retained : nodes_[id].elements) noteDeclaration(retained);
  }

  void survey(const DescribedFunction& function) {
    if (function.end == 0) return;
    for (size_t i = 0; i < function.scopes.size(); i++) {
      const DebugNodeId id = function.scopes[i].node;
      if (nodes_[id].tag == Tag::Subprogram) noteCode(id, i != 0);
    }
    for (const DescribedVariable& variable : function.variables) noteDeclaration(variable.node);
  }

  void endParameters(EntryId entry, const DebugNode& node) {
    if (nodes_.unit.hasOnlyLines) return;
    addEllipsis(nodes_, entry, node);
    addTemplateParameters(nodes_, entry, node);
  }

  void writeAbstract(const Subprogram& subprogram) {
    const EntryId entry = nodes_.claim(subprogram.node);
    openSubprogram(nodes_, entry, nodes_[subprogram.node]);
    tree_.putUnsigned(Attribute::Inline, wasInlined);
    for (const DebugNodeId id : subprogram.parameters) tree_.attach(nodes_.entryOf(id), entry);
    endParameters(entry, nodes_[subprogram.node]);
  }

  // A variable of a block that has no code is in no scope, and must not hide one outside.
  void addRetained(const DebugNode& subprogram) {
    if (nodes_.unit.hasOnlyLines) return;
    for (const DebugNodeId id : subprogram.elements) {
      if (nodes_.hasEntry(nodes_[id].scope)) nodes_.addRoot(id);
    }
  }

  // Gives whether any are left.
  bool findRanges(const DescribedScope& scope) {
    ranges_.clear();
    for (const CodeRange range : scope.ranges) {
      if (!ranges_.empty() && ranges_.back().end == range.start) {
        ranges_.back().end = range.end;
      } else if (hasCode(range)) {
        ranges_.push_back(range);
      }
    }
    return !ranges_.empty();
  }

  void putLocation(const DescribedVariable& variable) {
    if (!variable.expression.empty()) return tree_.putExpression(Attribute::Location, variable.expression);
    const auto first = std::ranges::find_if(variable.places, hasCode, &DescribedVariable::Place::range);
    if (first == variable.places.end()) return;
    if (first->range.start <= ranges_.front().start && first->range.end >= ranges_.back().end)
      return tree_.putExpression(Attribute::Location, first->expression);
    lists_.putPlaces(function_->symbol, variable.places);
  }

  void addLocal(const WrittenScope& scope, const Local& local) {
    const DebugNode& node = nodes_[local.node];
    if (scope.isCopy) {
      const EntryId origin = nodes_.entryOf(local.node);
      // A debugger finds the rest in the abstract tree.
      const bool isLost = !local.places || (local.places->expression.empty() && local.places->places.empty());
      if (isLost && node.index == 0) return;
      tree_.openChild(scope.entry, tagOfVariable(node));
      tree_.putReference(Attribute::AbstractOrigin, origin);
    } else {
      const EntryId entry = nodes_.claim(local.node);
      tree_.attach(entry, scope.entry);
      openVariable(nodes_, entry, node);
    }
    if (local.places != nullptr) putLocation(*local.places);
  }

  // The parameters come first, in their order.
  void addLocals(size_t index) {
    const WrittenScope& scope = written_[index];
    const DebugNodeId id = function_->scopes[index].node;
    locals_.clear();
    scopeCount_++;
    const auto list = [&](DebugNodeId node, const DescribedVariable* places) {
      if (nodes_[node].tag == Tag::Variable &&
          std::exchange(facts_[node].lastScope, scopeCount_) != scopeCount_)
        locals_.push_back({node, places});
    };
    for (Id<Local> it = firstVariables_[index]; it; it = nextVariables_[it.index])
      list(function_->variables[it.index].node, &function_->variables[it.index]);
    if (const Id<Subprogram> subprogram = facts_[id].subprogram) {
      const std::vector<DebugNodeId>& parameters = subprograms_[subprogram.index].parameters;
      for (size_t i = 0; i < std::min(parameters.size(), mostLostParameters); i++)
        list(parameters[i], nullptr);
    }
    const auto rank = [&](const Local& local) { return nodes_[local.node].index - 1; };  // 0 becomes the last
    if (!std::ranges::is_sorted(locals_, {}, rank)) std::ranges::stable_sort(locals_, {}, rank);
    for (const Local& local : locals_) addLocal(scope, local);
  }

  WrittenScope openCopy(EntryId parent, Tag tag, DebugNodeId origin) {
    const EntryId entry = tree_.openChild(parent, tag);
    tree_.putReference(Attribute::AbstractOrigin, nodes_.entryOf(origin));
    return {entry, true};
  }

  WrittenScope openOutermost(DebugNodeId id) {
    WrittenScope scope;
    if (subprograms_[facts_[id].subprogram.index].isAbstract) {
      scope = {nodes_.addCopy(), true};
      tree_.open(scope.entry, Tag::Subprogram);
      tree_.putReference(Attribute::AbstractOrigin, nodes_.entryOf(id));
    } else {
      scope.entry = nodes_.claim(id);
      openSubprogram(nodes_, scope.entry, nodes_[id]);
    }
    static constexpr char frameBase = operation::CallFrameCfa;
    if (!nodes_.unit.hasOnlyLines) tree_.putExpression(Attribute::FrameBase, {&frameBase, 1});
    return scope;
  }

  WrittenScope openInner(const DescribedScope& scope, const WrittenScope& parent) {
    if (nodes_[scope.node].tag == Tag::Subprogram) {
      const WrittenScope call = openCopy(parent.entry, tag::inlinedSubroutine, scope.node);
      tree_.putUnsigned(Attribute::CallFile, scope.call.file);
      tree_.putUnsigned(Attribute::CallLine, scope.call.line);
      if (scope.call.column != 0) tree_.putUnsigned(Attribute::CallColumn, scope.call.column);
      return call;
    }
    if (parent.isCopy) return openCopy(parent.entry, Tag::LexicalBlock, scope.node);
    const EntryId entry = nodes_.claim(scope.node);
    tree_.attach(entry, parent.entry);
    tree_.open(entry, Tag::LexicalBlock);
    return {entry, false};
  }

  void writeFunction(const DescribedFunction& function) {
    if (function.scopes.empty() || function.end == 0) return;
    function_ = &function;
    firstVariables_.assign(function.scopes.size(), {});
    nextVariables_.resize(function.variables.size());
    for (size_t i = function.variables.size(); i-- > 0;)
      nextVariables_[i] = std::exchange(firstVariables_[function.variables[i].scope], Id<Local>(i));
    written_.assign(function.scopes.size(), {});

    written_[0] = openOutermost(function.scopes[0].node);
    ranges_.assign(1, {0, function.end});
    lists_.putRanges(function.symbol, ranges_);
    addLocals(0);
    if (!written_[0].isCopy) {
      endParameters(written_[0].entry, nodes_[function.scopes[0].node]);
    } else if (!nodes_.unit.hasOnlyLines) {
      addEllipsis(nodes_, written_[0].entry, nodes_[function.scopes[0].node]);
    }

    for (size_t i = 1; i < function.scopes.size(); i++) {
      const DescribedScope& scope = function.scopes[i];
      const WrittenScope parent = written_[scope.parent];
      if (!parent.entry) continue;
      if (!facts_[scope.node].subprogram && !facts_[scope.node].hasDeclarations) {
        written_[i] = parent;
      } else if (findRanges(scope)) {
        written_[i] = openInner(scope, parent);
        lists_.putRanges(function.symbol, ranges_);
        addLocals(i);
      }
    }
  }

  NodeEntries& nodes_;
  EntryTree& tree_;
  CodeLists& lists_;
  IdVector<DebugNodeId, Facts> facts_;
  std::vector<Subprogram> subprograms_;  // those with code, in the order in which it is met
  uint32_t scopeCount_ = 0;

  // Of the function at hand.
  const DescribedFunction* function_ = nullptr;
  std::vector<WrittenScope> written_;
  std::vector<Id<Local>> firstVariables_;  // a list of its variables for each scope
  std::vector<Id<Local>> nextVariables_;
  // Of the scope at hand.
  std::vector<CodeRange> ranges_;
  std::vector<Local> locals_;
};

}  // namespace

void writeFunctions(NodeEntries& nodes, CodeLists& lists, std::span<const DescribedFunction> functions) {
  FunctionEntries(nodes, lists).write(functions);
}

}  // namespace usm::dwarf
