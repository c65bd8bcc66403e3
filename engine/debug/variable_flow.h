#pragma once

#include "engine/debug/code_order.h"
#include "engine/debug/variable_cells.h"
#include "engine/graph/dominator_join_graph.h"
#include "engine/pipeline/workspace.h"

namespace usm {

// Finds which note holds for each cell, wherever the cell's scope has code.
class VariableFlow {
 public:
  class Client {
   public:
    virtual void beginBlock(BlockId block) = 0;
    // The span is within that block.
    virtual void holds(CellId cell, const VariableNote& note, CodeOrder::Span span) = 0;

   protected:
    ~Client() = default;
  };

  // It leaves out the cells whose homes are no registers, which need no analysis.
  void run(const Function& function, const CodeOrder& order, const ScopeTree& tree,
           const VariableCells& cells, Client& client);

 private:
  // A note, or the phi of a cell at a join. Without a note, the cell is unknown.
  struct Definition {
    const VariableNote* note = nullptr;
    CellId cell;
    bool isSettled = true;  // a phi that is not has seen no input yet
  };
  using DefinitionId = Id<struct DefinitionTag>;
  struct Event {
    CodeOrder::Ordinal ordinal;  // of the first instruction that it holds for
    DefinitionId definition;
  };
  struct Visible {
    ScopeTree::Index scope;
    CodeOrder::Span span;  // from its first instruction in the block to its last
  };
  struct Lists {
    CodeOrder::Span events;
    CodeOrder::Span visible;
  };

  void listEvents(BlockId block);
  void listVisibleScopes(BlockId block);
  void placePhis();
  template <class Visit>
  void walk(Visit visit);
  void define(DefinitionId id);
  void settlePhis();
  void meet(DefinitionId phi, DefinitionId input);
  void report(BlockId block, Client& client);
  bool spend(size_t steps) { return (stepsLeft_ -= static_cast<int64_t>(steps)) >= 0; }

  const Function* function_ = nullptr;
  const CodeOrder* order_ = nullptr;
  const ScopeTree* tree_ = nullptr;
  const VariableCells* cells_ = nullptr;
  Workspace workspace_;
  const ControlFlowGraph* graph_ = nullptr;
  const DominatorTree* dominators_ = nullptr;
  DominatorJoinGraph joinGraph_;
  int64_t stepsLeft_ = 0;

  IdVector<DefinitionId, Definition> definitions_;
  std::vector<Event> events_;
  std::vector<Visible> visible_;
  IdVector<BlockId, Lists> lists_;
  std::vector<uint32_t> lastVisible_;  // by scope: an index into visible_
  ListPool<CellId, BlockId> definedIn_;
  ListPool<Id<ScopeTree>, BlockId> seenIn_;
  ListPool<Id<ScopeTree>, CellId> cellsOfScope_;
  ListPool<BlockId, DefinitionId> phis_;
  ListPool<DefinitionId, DefinitionId> readers_;  // the phis that a phi is an input of
  std::vector<DefinitionId> changed_;
  IdVector<CellId, DefinitionId> reaching_;
  IdVector<CellId, CodeOrder::Ordinal> since_;
  std::vector<std::pair<CellId, DefinitionId>> log_;
};

}  // namespace usm
