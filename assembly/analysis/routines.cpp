#include "assembly/analysis/routines.h"

#include <algorithm>

#include "assembly/analysis/jump_tables.h"

namespace usm::assembly {
namespace {

using Exit = CodeBlock::Exit;

// Entries that share code each get a copy of it. The copies may have this many times the file's statements.
constexpr size_t sharingLimit = 64;

class RoutineFinder {
 public:
  explicit RoutineFinder(const Listing& listing) : listing_(listing), map_(listing), tables_(listing, map_) {
    routineAt_.assign(listing.statements.size());
    reachedBy_.assign(listing.statements.size());
    blockAt_.assign(listing.statements.size());
  }

  Routines run() {
    for (size_t i = 0; i < listing_.statements.size(); i++) {
      if (const LabelId entry = map_[StatementId(i)].entry) addRoutine(entry);
    }
    for (size_t i = 0; i < routines_.all.size(); i++) explore(RoutineId(i));
    adoptUnreached();
    orderCalls();
    judgeConventions();
    return std::move(routines_);
  }

 private:
  // A block in the order of discovery: it starts at an instruction, or fans out to a table's targets.
  struct Draft {
    StatementId first;
    JumpTables::TableId table;
    CodeBlock block;
  };

  RoutineId addRoutine(LabelId label) {
    return routineAt_[map_.itemAt(label)] = routines_.all.push({.label = label, .followsConvention = false});
  }

  void obstruct(StatementId at, std::string why) {
    Routine& routine = routines_.all[current_];
    if (routine.obstacleAt) return;
    routine.obstacleAt = at;
    routine.obstacle = std::move(why);
  }

  void addEdge(StatementId from, StatementId item, CodeBlock::Edge edge = {}) {
    if (!map_.isInstruction(item)) {
      if (item && listing_.statements[item].kind == Statement::Kind::Data) {
        obstruct(item, "control runs into data, which may be an instruction written as bytes");
      } else if (!listing_.isFromCompiler) {  // a compiler leaves nothing where the program cannot get to
        obstruct(from, "control runs off its end");
      }
      return;
    }
    BlockId& block = blockAt_[item];
    if (!block) block = drafts_.push({item});
    edge.to = block;
    edges_.push_back(edge);
  }

  // Any other entry is only a label to a routine that runs into it.
  bool isFunction(StatementId item, bool isJump) const {
    if (!item || !map_[item].entry) return false;
    const Label& label = listing_.labels[map_[item].entry];
    return label.isFunction || (isJump && label.isGlobal);
  }

  void addJump(StatementId id, CodeBlock& block) {
    const Statement& jump = listing_.statements[id];
    if (!jump.label) return obstruct(id, "it jumps to an expression, not to a label");
    const StatementId target = map_.targetOf(jump);
    const bool isLoop =
        target == entry_ && !listing_.labels[jump.label].isFunction && !listing_.labels[jump.label].isGlobal;
    if (target && (isLoop || !isFunction(target, true))) return addEdge(id, target, {.isTaken = true});
    if (!target && map_.neverReturns(jump)) return;
    block.exit = Exit::TailCall;
    if (target) block.tailCallee = routineAt_[target];
  }

  void addIndirectJump(StatementId id, CodeBlock& block) {
    if (!std::exchange(isTraced_, true)) tables_.trace(entry_);
    const JumpTables::Destination destination = tables_.destinationOf(id);
    if (destination.isUnknown)
      return obstruct(id, "it jumps to an address computed from a label, with no table");
    if (destination.mayLeave) block.exit = destination.table ? Exit::MaybeTailCall : Exit::TailCall;
    if (!destination.table) return;
    const auto [hub, isNew] = hubs_.try_emplace(destination.table.index);
    if (isNew) hub->second = drafts_.push({id, destination.table});
    edges_.push_back({hub->second, true, destination.mayLeave});
  }

  void addFallThrough(StatementId id, CodeBlock& block, bool isDoubtful = false) {
    const StatementId next = map_[id].next;
    if (next == entry_ || !isFunction(next, false)) return addEdge(id, next, {.isDoubtful = isDoubtful});
    if (block.exit != Exit::None) return obstruct(id, "both ways of a branch leave the function");
    block.exit = Exit::TailCall;
    block.fallsOut = true;
    block.tailCallee = routineAt_[next];
  }

  void addCall(StatementId id, CodeBlock& block) {
    const Statement& call = listing_.statements[id];
    const bool isDirect = call.control.flow == Flow::Call;
    if (isDirect && !call.label) obstruct(id, "it calls an expression, not a label");
    if (const StatementId target = isDirect ? map_.targetOf(call) : StatementId()) {
      block.callee = routineAt_[target];
    }
    if (map_[id].landingPad) addEdge(id, map_[id].landingPad, {.isTaken = true});
    const StatementId next = map_[id].next;
    if (isDirect && map_.neverReturns(call)) return;
    const bool isLast =
        !next || listing_.statements[next].kind == Statement::Kind::End || isFunction(next, true);
    if (isLast && !block.callee) return;
    addFallThrough(id, block, map_.isInstruction(next) && map_.seemsFinal(id));
  }

  CodeBlock readBlock(StatementId first) {
    CodeBlock block{.start = map_[first].firstLabel ? map_[first].firstLabel : first};
    block.instructions.first = static_cast<uint32_t>(instructions_.size());
    StatementId last = first;
    for (;; last = map_[last].next) {
      instructions_.push_back(last);
      block.instructions.count++;
      if (const RoutineId other = std::exchange(reachedBy_[last], current_)) {
        routines_.all[other].sharesCode = routines_.all[current_].sharesCode = true;
      }
      const StatementId next = map_[last].next;
      if (listing_.statements[last].control.flow != Flow::Next || !map_.isInstruction(next) ||
          map_[next].firstLabel) {
        break;
      }
    }
    switch (listing_.statements[last].control.flow) {
      case Flow::Branch: addJump(last, block); [[fallthrough]];
      case Flow::Next: addFallThrough(last, block); break;
      case Flow::Jump: addJump(last, block); break;
      case Flow::Call:
      case Flow::IndirectCall: addCall(last, block); break;
      case Flow::IndirectJump: addIndirectJump(last, block); break;
      case Flow::Return: block.exit = Exit::Return; break;
      case Flow::Stop: break;
    }
    return block;
  }

  void explore(RoutineId id) {
    current_ = id;
    const LabelId label = routines_.all[id].label;
    entry_ = map_.itemAt(label);
    isTraced_ = false;
    drafts_.clear();
    instructions_.clear();
    edges_.clear();
    if (!hubs_.empty()) hubs_ = {};
    addEdge(listing_.labels[label].definition, entry_);
    if (edges_.empty()) drafts_.push({});
    for (size_t i = 0; i < drafts_.size(); i++) {
      const Draft draft = drafts_[BlockId(i)];
      const auto firstEdge = static_cast<uint32_t>(edges_.size());
      CodeBlock block{.start = draft.first ? draft.first : listing_.labels[label].definition};
      if (draft.table) {
        for (const StatementId target : tables_.targetsOf(draft.table))
          addEdge({}, target, {.isTaken = true});
      } else if (draft.first) {
        block = readBlock(draft.first);
      }
      block.successors = {firstEdge, static_cast<uint32_t>(edges_.size()) - firstEdge};
      drafts_[BlockId(i)].block = block;
    }
    for (const Draft& draft : drafts_) {
      if (draft.first) blockAt_[draft.first] = {};
    }
    total_ += instructions_.size();
    if (total_ > sharingLimit * listing_.statements.size()) {
      fail(locationOf(entry_), "too many functions share code: the limit is {} for the average instruction",
           sharingLimit);
    }
    routines_.all[id].returns = map_[entry_].reachesExit;
    storeInReversePostorder(routines_.all[id]);
  }

  void storeInReversePostorder(Routine& routine) {
    std::vector<BlockId> postorder;
    IdVector<BlockId, BlockId> renamed;
    renamed.assign(drafts_.size());
    std::vector<std::pair<BlockId, uint32_t>> path{{BlockId(0), 0}};
    renamed[BlockId(0)] = BlockId(0);
    while (!path.empty()) {
      auto& [block, done] = path.back();
      const auto successors = drafts_[block].block.successors.of(edges_);
      if (done == successors.size()) {
        renamed[block] = BlockId(drafts_.size() - 1 - postorder.size());
        postorder.push_back(block);
        path.pop_back();
      } else if (const BlockId next = successors[done++].to; !renamed[next]) {
        renamed[next] = next;
        path.emplace_back(next, 0);
      }
    }
    routine.instructions.reserve(instructions_.size());
    routine.edges.reserve(edges_.size());
    for (auto at = postorder.rbegin(); at != postorder.rend(); ++at) {
      CodeBlock block = drafts_[*at].block;
      const auto instructions = block.instructions.of(instructions_);
      const auto successors = block.successors.of(edges_);
      block.instructions.first = static_cast<uint32_t>(routine.instructions.size());
      block.successors.first = static_cast<uint32_t>(routine.edges.size());
      routine.instructions.insert(routine.instructions.end(), instructions.begin(), instructions.end());
      for (const CodeBlock::Edge edge : successors) {
        routine.edges.push_back({renamed[edge.to], edge.isTaken, edge.isDoubtful});
      }
      routine.blocks.push(block);
    }
  }

  // Unreached code with a proper name, or whose address is taken, is a function that nothing declares.
  void adoptUnreached() {
    for (const Statement& statement : listing_.statements) {
      if (statement.kind != Statement::Kind::Label) continue;
      const StatementId item = map_.itemAt(statement.label);
      if (!map_.isInstruction(item) || reachedBy_[item]) continue;
      const bool isColdPart = listing_.labels[statement.label].isFunction;
      const bool isNamed = !map_.isAssemblerLocal(statement.label) && !isColdPart;
      if (isNamed || (map_.isAddressTaken(statement.label) && !map_.isInDifference(statement.label))) {
        explore(addRoutine(statement.label));
      }
    }
    for (size_t i = 0; i < listing_.labels.size(); i++) {
      const StatementId item = map_.itemAt(LabelId(i));
      if (!map_.isInstruction(item) || reachedBy_[item] || !map_.isInDifference(LabelId(i))) continue;
      if (!map_[item].owner || listing_.isFromCompiler) continue;
      current_ = routineAt_[map_.itemAt(map_[item].owner)];
      obstruct(item, "a table names this code, but no jump is seen to use the table");
    }
    for (size_t i = 0; i < listing_.statements.size(); i++) {
      const StatementId id(i);
      if (map_.isInstruction(id) && !reachedBy_[id]) routines_.deadInstructions.push_back(id);
    }
  }

  // Tarjan's strongly connected components, which come out callees first.
  void orderCalls() {
    struct Node {
      uint32_t number = 0;
      uint32_t lowest = 0;
      uint32_t done = 0;  // two per block
      bool isOpen = false;
    };
    IdVector<RoutineId, Node> nodes;
    nodes.assign(routines_.all.size());
    std::vector<RoutineId> path;
    std::vector<RoutineId> open;
    uint32_t count = 0;
    const auto enter = [&](RoutineId id) {
      count++;
      nodes[id] = {count, count, 0, true};
      path.push_back(id);
      open.push_back(id);
    };
    for (size_t root = 0; root < nodes.size(); root++) {
      if (nodes[RoutineId(root)].number == 0) enter(RoutineId(root));
      while (!path.empty()) {
        const RoutineId id = path.back();
        Node& node = nodes[id];
        Routine& routine = routines_.all[id];
        if (node.done < 2 * routine.blocks.size()) {
          const CodeBlock& block = routine.blocks[BlockId(node.done / 2)];
          const RoutineId callee = node.done % 2 == 0 ? block.callee : block.tailCallee;
          if (callee && nodes[callee].number == 0) {
            enter(callee);
            continue;
          }
          node.done++;
          if (!callee || !nodes[callee].isOpen) continue;
          node.lowest = std::min(node.lowest, nodes[callee].lowest);
          routine.isRecursive = true;
          continue;
        }
        path.pop_back();
        while (node.lowest == node.number && node.isOpen) {
          nodes[open.back()].isOpen = false;
          routines_.calleesFirst.push_back(open.back());
          open.pop_back();
        }
      }
    }
  }

  void judgeConventions() {
    for (size_t i = 0; i < listing_.labels.size(); i++) {
      const Label& label = listing_.labels[LabelId(i)];
      const StatementId item = map_.itemAt(LabelId(i));
      if (item && routineAt_[item] &&
          (label.isGlobal || label.isWeak || map_.isAddressTaken(LabelId(i)) ||
           (label.isFunction && map_.isInDifference(LabelId(i))))) {
        routines_.all[routineAt_[item]].followsConvention = true;
      }
    }
    // Callers come first here, so one routine of a cycle that nothing else calls is taken to be its entry.
    IdVector<RoutineId, uint8_t> isCalled;
    isCalled.assign(routines_.all.size());
    for (auto at = routines_.calleesFirst.rbegin(); at != routines_.calleesFirst.rend(); ++at) {
      Routine& routine = routines_.all[*at];
      routine.followsConvention |= isCalled[*at] == 0;
      for (const CodeBlock& block : routine.blocks) {
        if (block.callee) isCalled[block.callee] = 1;
        if (block.tailCallee) isCalled[block.tailCallee] = 1;
      }
    }
  }

  const Listing& listing_;
  const CodeMap map_;
  JumpTables tables_;
  Routines routines_;
  IdVector<StatementId, RoutineId> routineAt_;
  IdVector<StatementId, RoutineId> reachedBy_;
  size_t total_ = 0;

  RoutineId current_;
  StatementId entry_;
  bool isTraced_ = false;
  IdVector<BlockId, Draft> drafts_;
  IdVector<StatementId, BlockId> blockAt_;
  std::unordered_map<uint32_t, BlockId> hubs_;
  std::vector<StatementId> instructions_;
  std::vector<CodeBlock::Edge> edges_;
};

}  // namespace

Routines findRoutines(const Listing& listing) { return RoutineFinder(listing).run(); }

}  // namespace usm::assembly
