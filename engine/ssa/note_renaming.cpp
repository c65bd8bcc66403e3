// SSA is pruned, so a variable has no phi at a join where it is dead, and below that join the definition that
// dominates is not the one that reaches. A note there must not take it. So the joins are sought again with
// the notes as the only uses, and at each that has no phi the variable becomes unknown.
#include "engine/ssa/note_renaming.h"

#include <algorithm>
#include <map>

#include "engine/debug/note_edits.h"
#include "engine/graph/dominator_join_graph.h"
#include "engine/pipeline/workspace.h"
#include "engine/ssa/function_ssa_info.h"
#include "engine/support/list_pool.h"

namespace usm {
namespace {

// Of the search for joins, for each instruction. The notes of the variables that are left become unknown.
constexpr int64_t noteStepsPerInstruction = 64;
// A loop's header has two, and so has the block after a threaded jump. Each is searched for its notes.
constexpr size_t mostJoinedEdges = 4;

RegisterId baseOf(const Operand& value, const BasesOfVersions& bases) {
  return value.isRegister() && value.id < bases.size() ? bases[value.reg()] : RegisterId();
}

class NoteRenamer {
 public:
  NoteRenamer(Function& function, const BasesOfVersions& bases, Workspace& workspace)
      : function_(function),
        notes_(function.variables),
        bases_(bases),
        graph_(workspace.controlFlow(function)),
        dominators_(workspace.dominators(function)) {}

  void run(DominatorJoinGraph& joinGraph) {
    renameHomes();
    if (!findNamedVariables()) return;
    survey();
    findJoins(joinGraph);
    reaching_.assign(function_.registers.size());
    for (const Operand& parameter : function_.parameters) {
      if (isNamed(parameter)) reaching_[parameter.reg()] = parameter.reg();
    }
    std::vector<std::pair<BlockId, size_t>> open;
    for (const BlockId block : dominators_.preorder()) {
      for (; !open.empty() && !dominators_.dominates(open.back().first, block); open.pop_back()) {
        for (; log_.size() > open.back().second; log_.pop_back())
          reaching_[log_.back().first] = log_.back().second;
      }
      open.emplace_back(block, log_.size());
      rename(block);
    }
    for (const BlockId block : dominators_.preorder()) noteNewPhis(block);
  }

 private:
  enum Role : uint8_t { Other, Variable, Named, GivenUp };

  bool isNamed(const Operand& value) const { return value.isRegister() && roles_[value.reg()] >= Named; }

  // A home holds everywhere, so it needs a register that has only one version.
  void renameHomes() {
    if (notes_.homes.empty()) return;
    IdVector<RegisterId, std::pair<uint32_t, RegisterId>> versions;  // how many, and the last
    versions.assign(function_.registers.size());
    for (RegisterId version(0); version.index < bases_.size(); version.index++) {
      if (const RegisterId base = bases_[version]) versions[base] = {versions[base].first + 1, version};
    }
    for (VariableNote& home : notes_.homes) {
      const auto [count, last] =
          home.value.isRegister() ? versions[home.value.reg()] : std::pair(0U, RegisterId());
      if (count == 1) home.value.id = last.index;
      if (count > 1) home = home.unknown();
    }
  }

  bool findNamedVariables() {
    roles_.assign(function_.registers.size());
    for (const RegisterId base : bases_) {
      if (base) roles_[base] = Variable;
    }
    notes_.forEach([&](const VariableNote& note) {
      if (!note.value.isRegister() || roles_[note.value.reg()] != Variable) return;
      roles_[note.value.reg()] = Named;
      named_.push_back(note.value.reg());
    });
    return !named_.empty();
  }

  void survey() {
    definedIn_.reset(function_.registers.size());
    readIn_.reset(function_.registers.size());
    const auto isNew = [](auto blocks, BlockId block) { return blocks.empty() || *blocks != block; };
    for (const BlockId block : dominators_.preorder()) {
      forEachAnchor(function_, block, [&](NoteAnchor anchor) {
        forEachDefinitionAt(anchor, [&](RegisterId base, RegisterId) {
          if (isNew(definedIn_[base], block)) definedIn_.add(base, block);
        });
        for (const VariableNotes::NoteId id : notes_.at(anchor)) {
          const Operand& value = notes_[id].value;
          if (isNamed(value) && isNew(definedIn_[value.reg()], block) && isNew(readIn_[value.reg()], block))
            readIn_.add(value.reg(), block);
        }
      });
    }
  }

  // Phis take effect together, at the top of their block.
  template <class Visit>
  void forEachDefinitionAt(NoteAnchor anchor, Visit visit) const {
    const auto visitDefs = [&](InstructionId id) {
      for (const Operand& def : function_.defs(id)) {
        if (const RegisterId base = baseOf(def, bases_); base && roles_[base] >= Named)
          visit(base, def.reg());
      }
    };
    if (anchor.after) return function_.isPhi(anchor.after) ? void() : visitDefs(anchor.after);
    for (InstructionId phi = function_[anchor.block].first; function_.isPhi(phi); phi = function_[phi].next)
      visitDefs(phi);
  }

  void findJoins(DominatorJoinGraph& joinGraph) {
    joined_.reset(function_.blockCount());
    int64_t steps = noteStepsPerInstruction * static_cast<int64_t>(function_.instructionCount());
    for (const RegisterId base : named_) {
      if (readIn_[base].empty()) continue;
      joinGraph.startVariable();
      for (const BlockId block : definedIn_[base]) joinGraph.addDefinition(block);
      for (const BlockId block : readIn_[base]) joinGraph.addUseAtStart(block);
      const auto joins = joinGraph.liveIteratedFrontier(static_cast<size_t>(std::max<int64_t>(steps, 0)));
      steps -= static_cast<int64_t>(joinGraph.stepCount());
      if (!joins) roles_[base] = GivenUp;
      for (const BlockId block : joins.value_or(std::span<const BlockId>())) joined_.add(block, base);
    }
  }

  void rename(BlockId block) {
    const auto define = [&](RegisterId base, RegisterId version) {
      log_.emplace_back(base, std::exchange(reaching_[base], version));
    };
    for (const RegisterId base : joined_[block]) define(base, {});
    forEachAnchor(function_, block, [&](NoteAnchor anchor) {
      forEachDefinitionAt(anchor, define);
      for (const VariableNotes::NoteId id : notes_.at(anchor)) {
        VariableNote& note = notes_[id];
        if (!isNamed(note.value)) continue;
        const RegisterId version = reaching_[note.value.reg()];
        version&& roles_[note.value.reg()] != GivenUp ? void(note.value.id = version.index)
                                                      : void(note = note.unknown());
      }
    });
  }

  // The last note in the block on each variable that it has one on. An earlier note of another inlined copy
  // is hidden, which only loses it.
  std::map<DebugNodeId, std::vector<VariableNote>> lastNotesIn(BlockId block) const {
    std::map<DebugNodeId, std::vector<VariableNote>> last;
    forEachAnchor(function_, block, [&](NoteAnchor anchor) {
      for (const VariableNotes::NoteId id : notes_.at(anchor)) {
        std::vector<VariableNote>& pieces = last[notes_[id].variable];
        std::erase_if(pieces, [&](const VariableNote& it) { return it.piece.overlaps(notes_[id].piece); });
        pieces.push_back(notes_[id]);
      }
    });
    return last;
  }

  // Where a block has been copied, the same note ends each way into the block that joins the copies. It then
  // holds of the phi there too. That is how a rotated loop keeps its counter.
  void noteNewPhis(BlockId block) {
    const auto sources = graph_.predecessors(block);
    const auto isSmall = [&](BlockId from) { return graph_.successors(from).size() <= mostJoinedEdges; };
    if (sources.size() < 2 || sources.size() > mostJoinedEdges || !function_.hasPhis(block) ||
        !std::ranges::all_of(sources, isSmall))
      return;
    std::map<RegisterId, InstructionId> phis;  // by their first inputs
    for (InstructionId phi = function_[block].first; function_.isPhi(phi); phi = function_[phi].next) {
      const RegisterId base = baseOf(function_.defs(phi)[0], bases_);
      const auto uses = function_.uses(phi);
      if (!base || roles_[base] < Named || uses.size() != 2 * sources.size()) continue;
      const Operand& input = *(std::ranges::find(uses, Operand::of(sources[0])) + 1);
      if (input.isRegister()) phis[input.reg()] = phi;
    }
    if (phis.empty()) return;
    std::map<BlockId, std::map<DebugNodeId, std::vector<VariableNote>>> last;
    for (const BlockId from : sources) last[from] = lastNotesIn(from);
    for (const auto& [variable, pieces] : last[sources[0]]) {
      for (VariableNote note : pieces) {
        const auto phi = note.value.isRegister() ? phis.find(note.value.reg()) : phis.end();
        if (phi == phis.end()) continue;
        const auto uses = function_.uses(phi->second);
        bool holds = true;
        for (size_t i = 0; holds && i < uses.size(); i += 2) {
          note.value.replaceValue(uses[i + 1]);
          const auto& there = last[uses[i].block()];
          holds = there.contains(variable) && std::ranges::count(there.at(variable), note) != 0;
        }
        note.value.replaceValue(function_.defs(phi->second)[0]);
        if (holds) notes_.prepend({block}, note);
      }
    }
  }

  Function& function_;
  VariableNotes& notes_;
  const BasesOfVersions& bases_;
  const ControlFlowGraph& graph_;
  const DominatorTree& dominators_;
  IdVector<RegisterId, Role> roles_;
  std::vector<RegisterId> named_;
  ListPool<RegisterId, BlockId> definedIn_;
  ListPool<RegisterId, BlockId> readIn_;  // by a note, before any definition in that block
  ListPool<BlockId, RegisterId> joined_;
  IdVector<RegisterId, RegisterId> reaching_;
  std::vector<std::pair<RegisterId, RegisterId>> log_;  // bases, and what reached before
};

}  // namespace

void renameNotes(Function& function, const BasesOfVersions& bases, DominatorJoinGraph& joinGraph,
                 Workspace& workspace) {
  if (!function.variables.isEmpty()) NoteRenamer(function, bases, workspace).run(joinGraph);
}

const BasesOfVersions& lastBasesOfVersions(Workspace& workspace) {
  return workspace.scratch<FunctionSsaInfo>().basesOfVersions();
}

void noteDefinitions(Function& function, std::span<const VariableNote> homes, const BasesOfVersions& bases) {
  if (homes.empty()) return;
  ListPool<RegisterId, const VariableNote*> homesIn;
  homesIn.reset(function.registers.size());
  for (const VariableNote& home : homes) {
    if (home.value.isRegister()) homesIn.add(home.value.reg(), &home);
  }
  const auto note = [&](NoteAnchor anchor, const Operand& def, const Operand& value) {
    if (!def.isRegister()) return;
    for (const VariableNote* home : homesIn[baseOf(def, bases) ? baseOf(def, bases) : def.reg()]) {
      VariableNote made = *home;
      made.value = function.operandFor(def.reg());
      made.value.replaceValue(value);
      function.variables.prepend(anchor, made);
    }
  };
  for (const Operand& parameter : function.parameters) note({function.entry()}, parameter, parameter);
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      // The source of a copy is more likely to stay.
      for (const Operand& def : function.defs(id)) {
        note({block, function.isPhi(id) ? InstructionId() : id}, def,
             function[id].opcode == core::Copy ? function.uses(id)[0] : def);
      }
    }
  }
}

}  // namespace usm
