// Analysis and rewriting at once, after Ramsey, Dias and Peyton Jones, "Hoopl: A Modular, Reusable Library
// for Dataflow Analysis and Transformation", and Lerner, Grove and Chambers, "Composing Dataflow Analyses and
// Transformations". On each visit a client may propose other nodes for an instruction, given the fact that it
// has so far, and facts then flow through the proposal. The function itself changes only at the fixed point.
//
// Invariant: the fact at a block is the join of all that has ever reached it. So it only rises, and a
// lattice's height bounds how often.
#pragma once

#include <optional>

#include "engine/dataflow/rewriting.h"
#include "engine/dataflow/worklist.h"

namespace usm::dataflow {

// What a client may leave out. docs/dataflow.md describes the rest: Fact, height, boundary, join and
// transfer.
struct Client {
  // Before each attempt to find the fixed point.
  void start(Worklist& /*worklist*/) {}
  void enter(BlockId /*block*/) {}
  // Forwards: for an edge of the node that ends a block.
  void follow(BlockId /*from*/, BlockId /*to*/) {}
  template <class Fact>
  bool rewrite(const Node& /*node*/, const Fact& /*fact*/, Rewriter& /*out*/) {
    return false;
  }
};

// Two clients as one. The second rewrites what the first proposes, and both see the result.
template <class First, class Second>
struct Both {
  using Fact = std::pair<typename First::Fact, typename Second::Fact>;

  void start(Worklist& worklist) { first.start(worklist), second.start(worklist); }
  void enter(BlockId block) { first.enter(block), second.enter(block); }
  void follow(BlockId from, BlockId to) { first.follow(from, to), second.follow(from, to); }
  uint32_t height() const { return first.height() + second.height(); }
  Fact boundary() const { return {first.boundary(), second.boundary()}; }
  bool join(Fact& into, const Fact& from) const {
    const bool hasRisen = first.join(into.first, from.first);
    return second.join(into.second, from.second) || hasRisen;
  }
  void transfer(const Node& node, Fact& fact) {
    first.transfer(node, fact.first), second.transfer(node, fact.second);
  }

  First& first;
  Second& second;
};

enum class Direction : uint8_t { Forward, Backward };

template <Direction direction, class Analysis>
class Solver {
 public:
  Solver(Function& function, Analysis& analysis, PassContext& context)
      : function_(function),
        analysis_(analysis),
        context_(context),
        worklist_(context.workspace.scratch<Worklist>()),
        rewriter_(context.workspace.scratch<Rewriter>()) {}

  // True if the function has changed. Forwards, the blocks that no fact reaches are left as they are.
  bool run() {
    rewriter_.reset(function_);
    solve();
    // A rewrite may rest on others. So with fuel, the facts are found again with only those that it pays for.
    if (context_.fuel != nullptr) {
      IdVector<InstructionId, uint8_t> isPaid;
      isPaid.assign(function_.instructionCount());
      forEachProposal(
          [&](BlockId, InstructionId id) { isPaid[id] = context_.mayRewrite(function_, id) ? 1 : 0; });
      isPaid_ = std::move(isPaid);
      solve();
    }
    bool hasChanged = false;
    forEachProposal([&](BlockId block, InstructionId) {
      rewriter_.commit(block, isBackward);
      hasChanged = function_.isRewritten = true;
    });
    return hasChanged;
  }

 private:
  using Fact = typename Analysis::Fact;
  static constexpr bool isBackward = direction == Direction::Backward;

  template <class One, class Visit>
  void propose(One& client, const typename One::Fact& fact, unsigned number, const Node& node, Visit visit) {
    rewriter_.offer(
        node, number, isBackward, [&](Rewriter& out) { return client.rewrite(node, fact, out); }, visit);
  }
  template <class First, class Second, class Visit>
  void propose(Both<First, Second>& both, const typename Both<First, Second>::Fact& fact, unsigned number,
               const Node& node, Visit visit) {
    propose(both.first, fact.first, 2 * number, node,
            [&](const Node& part) { propose(both.second, fact.second, 2 * number + 1, part, visit); });
  }

  // Takes `fact` through the block, and calls `done(id)` after each instruction.
  template <class Done>
  void cross(BlockId block, Fact& fact, Done done) {
    analysis_.enter(block);
    for (InstructionId id = isBackward ? function_[block].last : function_[block].first; id;) {
      const InstructionId following = isBackward ? function_[id].previous : function_[id].next;
      const auto pass = [&](const Node& node) {
        analysis_.transfer(node, fact);
        if (rewriter_.hasProposal()) rewriter_.keep(node);
        last_ = node;
      };
      const Node node = rewriter_.start(id);
      isPaid_ && (*isPaid_)[id] == 0 ? pass(node) : propose(analysis_, fact, 1, node, pass);
      done(id);
      id = following;
    }
  }

  void flowTo(BlockId block, const Fact& fact) {
    if (!facts_[block]) {
      facts_[block] = fact;
      worklist_.add(block);
    } else if (analysis_.join(*facts_[block], fact)) {
      worklist_.noteRise(block, analysis_.height());
    }
  }

  // Backwards, a cycle that has no exit starts as if the function ended there.
  void solve() {
    const ControlFlowGraph& graph = context_.workspace.controlFlow(function_);
    worklist_.reset(function_, context_, isBackward);
    analysis_.start(worklist_);
    facts_.assign(function_.blockCount());
    for (const BlockId block : worklist_.order()) {
      if (isBackward ? graph.successors(block).empty() : block == function_.entry())
        flowTo(block, analysis_.boundary());
    }
    settle(graph);
    for (const BlockId block : worklist_.order().first(isBackward ? worklist_.order().size() : 0)) {
      if (facts_[block]) continue;
      flowTo(block, analysis_.boundary());
      settle(graph);
    }
  }

  void settle(const ControlFlowGraph& graph) {
    while (const BlockId block = worklist_.next()) {
      Fact fact = *facts_[block];
      cross(block, fact, [](InstructionId) {});
      if constexpr (isBackward) {
        for (const BlockId predecessor : graph.predecessors(block)) flowTo(predecessor, fact);
      } else {
        for (const Operand& use : last_.uses) {
          if (!use.isBlock()) continue;
          analysis_.follow(block, use.block());
          flowTo(use.block(), fact);
        }
      }
    }
  }

  template <class Visit>
  void forEachProposal(Visit visit) {
    for (const BlockId block : worklist_.order()) {
      if (!facts_[block]) continue;
      Fact fact = *facts_[block];
      cross(block, fact, [&](InstructionId id) {
        if (rewriter_.hasProposal()) visit(block, id);
      });
    }
  }

  Function& function_;
  Analysis& analysis_;
  PassContext& context_;
  Worklist& worklist_;
  Rewriter& rewriter_;
  IdVector<BlockId, std::optional<Fact>> facts_;  // where the flow enters; none is the bottom
  std::optional<IdVector<InstructionId, uint8_t>> isPaid_;
  Node last_;
};

template <class Analysis>
bool rewriteForwards(Function& function, Analysis& analysis, PassContext& context) {
  return Solver<Direction::Forward, Analysis>(function, analysis, context).run();
}
template <class Analysis>
bool rewriteBackwards(Function& function, Analysis& analysis, PassContext& context) {
  return Solver<Direction::Backward, Analysis>(function, analysis, context).run();
}

}  // namespace usm::dataflow
