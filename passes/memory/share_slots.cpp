// Stack colouring. A slot is live wherever a path from one of its start markers leads without passing an end
// marker, and slots that are never live together become one. The markers are numbered in the order of the
// layout, and a slot's life is a list of ranges of those numbers, so only markers and blocks are ever
// visited. Slots join groups first-fit, the largest first. All markers are removed.
#include <map>

#include "engine/ir/replacements.h"
#include "engine/support/list_pool.h"
#include "isa/portable/opcodes.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

// Of edges followed, for each instruction of the function. Slots whose lives take more keep to themselves.
constexpr int64_t stepsPerInstruction = 32;
// The newest ones. A slot that overlaps them all starts a group, in which later slots can join it.
constexpr size_t mostGroupsTried = 32;

class SlotSharer {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    if (!survey()) return;
    // After a second return from setjmp, a life goes on along an edge that the graph lacks.
    if (isEveryMarkerDirect_ && !function.mayReturnTwice()) share(context);
    for (const Marker& marker : markers_) function.remove(marker.block, marker.id);
  }

 private:
  using Range = std::pair<uint32_t, uint32_t>;  // of positions: the first, and one past the last
  struct Marker {
    BlockId block;
    InstructionId id;
    uint32_t position;
  };
  struct Candidate {
    BlockId block;
    InstructionId id;
    std::vector<Marker> markers;  // by position
  };
  struct Group {
    const Candidate* first;
    std::map<uint32_t, uint32_t> ranges;
    bool isShared = false;
  };

  // False if there is no marker.
  bool survey() {
    bool hasMarker = false;
    for (InstructionId id(0); !hasMarker && id.index < function_->instructionCount(); id.index++)
      hasMarker = isLifetimeMarker((*function_)[id].opcode);
    if (!hasMarker) return false;
    candidates_.clear();
    markers_.clear();
    indices_.assign(function_->registers.size(), UINT32_MAX);
    blockRanges_.assign(function_->blockCount());
    uint32_t position = 0;
    for (const BlockId block : function_->layout()) {
      const uint32_t first = position++;
      for (const InstructionId id : function_->instructionsOf(block)) {
        if (isLifetimeMarker((*function_)[id].opcode)) markers_.push_back({block, id, position++});
        if ((*function_)[id].opcode != StackSlot) continue;
        indices_[function_->defs(id)[0].reg()] = static_cast<uint32_t>(candidates_.size());
        candidates_.push_back({block, id});
      }
      blockRanges_[block] = {first, position};
    }
    isEveryMarkerDirect_ = true;
    for (const Marker& marker : markers_) {
      const Operand& address = function_->uses(marker.id)[0];
      const uint32_t index = address.isRegister() ? indices_[address.reg()] : UINT32_MAX;
      isEveryMarkerDirect_ &= index != UINT32_MAX;
      if (index != UINT32_MAX) candidates_[index].markers.push_back(marker);
    }
    return !markers_.empty();
  }

  bool isStart(const Marker& marker) const { return (*function_)[marker.id].opcode == LifetimeStart; }

  // A life that has reached `position` goes on to the slot's next marker, or else into the block's
  // successors. If that marker is another start, its own range takes over.
  void extendLife(const Candidate& slot, BlockId block, uint32_t position) {
    const auto next = std::ranges::upper_bound(slot.markers, position, {}, &Marker::position);
    const bool stops = next != slot.markers.end() && next->block == block;
    life_.emplace_back(position, stops ? next->position : blockRanges_[block].second);
    if (stops) return;
    stepsLeft_ -= std::ssize(graph_->successors(block));
    if (stepsLeft_ < 0) return;
    for (const BlockId successor : graph_->successors(block)) {
      if (std::exchange(enteredBy_[successor], slot.id) != slot.id) toEnter_.push_back(successor);
    }
  }

  // False if it has no start, and so lives throughout, or if the budget has run out.
  bool findLife(const Candidate& slot) {
    life_.clear();
    for (const Marker& marker : slot.markers) {
      if (isStart(marker)) extendLife(slot, marker.block, marker.position);
    }
    while (!toEnter_.empty()) {
      const BlockId block = toEnter_.back();
      toEnter_.pop_back();
      extendLife(slot, block, blockRanges_[block].first);
    }
    return !life_.empty() && stepsLeft_ >= 0;
  }

  // A stack protector puts buffers above all else, where their overflow meets nothing but other buffers.
  bool isAlike(const Candidate& a, const Candidate& b) const {
    return function_->symbol().options.stackProtection == StackProtection::None ||
           (*function_)[a.id].flags == (*function_)[b.id].flags;
  }

  bool overlapsLife(const Group& group) const {
    return std::ranges::any_of(life_, [&](const Range& range) {
      const auto after = group.ranges.lower_bound(range.second);
      return after != group.ranges.begin() && std::prev(after)->second > range.first;
    });
  }

  // A variable is in a shared slot only from a start marker to an end marker.
  void noteLife(const Candidate& slot) {
    VariableNotes& notes = function_->variables;
    if (notes.homes.empty()) return;
    for (const uint32_t index : homesIn_[function_->defs(slot.id)[0].reg()]) {
      VariableNote& home = notes.homes[index];
      for (const Marker& marker : slot.markers)
        notes.prepend({marker.block, marker.id}, isStart(marker) ? home : home.unknown());
      home.variable = {};
    }
  }

  // The group's slot is no smaller. It moves to the entry, where it dominates the uses of all.
  void join(Group& group, const Candidate& slot) {
    Function& function = *function_;
    const InstructionId shared = group.first->id;
    noteLife(slot);
    if (!std::exchange(group.isShared, true)) {
      noteLife(*group.first);
      function.remove(group.first->block, shared);
      function.insertBefore(function.entry(), function[function.entry()].first, shared);
    }
    int64_t& alignment = function.uses(shared)[1].value;
    alignment = std::max(alignment, function.uses(slot.id)[1].value);
    function[shared].flags |= function[slot.id].flags;
    replacements_.add(function.defs(slot.id)[0].reg(), function.defs(shared)[0]);
    function.remove(slot.block, slot.id);
  }

  void share(PassContext& context) {
    graph_ = &context.workspace.controlFlow(*function_);
    stepsLeft_ = stepsPerInstruction * static_cast<int64_t>(function_->instructionCount());
    enteredBy_.assign(function_->blockCount());
    replacements_.reset(*function_);
    std::ranges::sort(candidates_, {}, [&](const Candidate& it) {
      return std::pair(-function_->uses(it.id)[0].value, it.id);
    });
    std::vector<VariableNote>& homes = function_->variables.homes;
    if (!homes.empty()) homesIn_.reset(function_->registers.size());
    for (uint32_t i = 0; i < homes.size(); i++) {
      if (homes[i].value.isRegister()) homesIn_.add(homes[i].value.reg(), i);
    }
    std::vector<Group> groups;
    for (const Candidate& slot : candidates_) {
      if (!findLife(slot)) continue;
      const auto tried = std::span(groups).last(std::min(groups.size(), mostGroupsTried));
      const auto free = std::ranges::find_if(
          tried, [&](const Group& it) { return isAlike(*it.first, slot) && !overlapsLife(it); });
      const bool joins = free != tried.end() && context.mayRewrite(*function_, slot.id);
      if (joins) join(*free, slot);
      (joins ? *free : groups.emplace_back(Group{&slot})).ranges.insert(life_.begin(), life_.end());
    }
    std::erase_if(homes, [](const VariableNote& home) { return !home.variable; });
    replacements_.applyTo(*function_);
  }

  Function* function_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  std::vector<Candidate> candidates_;
  IdVector<RegisterId, uint32_t> indices_;  // of a slot among the candidates
  std::vector<Marker> markers_;
  bool isEveryMarkerDirect_ = true;  // if not, one may belong to any slot
  IdVector<BlockId, Range> blockRanges_;
  std::vector<Range> life_;  // of the slot at hand; no two overlap
  IdVector<BlockId, InstructionId> enteredBy_;
  std::vector<BlockId> toEnter_;
  int64_t stepsLeft_ = 0;
  Replacements replacements_;
  ListPool<RegisterId, uint32_t> homesIn_;  // indices into the function's
};

}  // namespace

void shareSlots(Function& function, PassContext& context) {
  if (prepareToOptimize(function, context)) context.workspace.scratch<SlotSharer>().run(function, context);
}

}  // namespace usm::passes
