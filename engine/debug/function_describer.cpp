// All is worked out before the code is written, by the instructions' ordinals. As they are written, the
// output marks those places that the description names.
#include "engine/debug/function_describer.h"

#include <algorithm>

#include "engine/code/annotator.h"
#include "engine/debug/code_order.h"
#include "engine/debug/variable_describer.h"

namespace usm {

class FunctionDescriber::State {
 public:
  explicit State(Annotator& output) : output_(output) {}

  void beginFunction(const Function& function) {
    function_ = &function;
    map_ = function.module().sourceMap;
    std::vector<InlinedCall> calls;
    row_ = {.place = map_->resolve(function.symbol().location, calls)};
    if (row_.place.line != 0) output_.note(row_);
    // A function that a pass has made up is none of the source's.
    tree_.reset(*map_, map_->isDisplaced(function.symbol().location) ? DebugNodeId() : row_.place.scope);
    orderCode();
    described_ = {.symbol = function.symbolId(), .end = CodeOrder::startOf(order_.instructions.size())};
    if (!tree_.scopes.empty()) {
      findScopeRanges();
      const size_t withCode = tree_.scopes.size();
      if (!function.variables.isEmpty()) described_.variables = variables_.describe(function, order_, tree_);
      tree_.scopes.resize(withCode);
    }
    described_.scopes = std::move(tree_.scopes);
    marks_.assign(described_.end + 1, unwanted);
    described_.forEachMark([&](uint32_t place) { marks_[place] = wanted; });
    nextPlace_ = 0;
    hasPrologueEnded_ = false;
  }

  void before(InstructionId id) {
    const CodeOrder::Ordinal ordinal = order_.ordinals[id];
    markUpTo(CodeOrder::startOf(ordinal));
    if (marks_[nextPlace_] == wanted) marks_[nextPlace_] = output_.markSecondByte();
    nextPlace_++;

    LineRow row = rows_[ordinal];
    if (row.place.line == 0) return;
    row.endsPrologue = row.isStatement && !std::exchange(hasPrologueEnded_, true);
    const auto keyOf = [](const LineRow& it) {
      return std::tuple(it.place.file, it.place.line, it.place.column);
    };
    if (keyOf(row) != keyOf(row_) || (row.isStatement && !row_.isStatement) || row.endsPrologue)
      output_.note(row_ = row);
  }

  DescribedFunction endFunction() {
    markUpTo(described_.end);
    described_.forEachMark([&](uint32_t& place) { place = marks_[place]; });
    return std::move(described_);
  }

 private:
  using Index = ScopeTree::Index;
  static constexpr uint32_t unwanted = UINT32_MAX;
  static constexpr uint32_t wanted = UINT32_MAX - 1;

  void markUpTo(uint32_t place) {
    uint32_t mark = wanted;
    for (; nextPlace_ <= place; nextPlace_++) {
      if (marks_[nextPlace_] != wanted) continue;
      if (mark == wanted) mark = output_.markPoint();
      marks_[nextPlace_] = mark;
    }
  }

  void orderCode() {
    const Function& function = *function_;
    order_.instructions.clear();
    order_.scopes.clear();
    order_.ordinals.resize(function.instructionCount());
    order_.blocks.assign(function.blockCount());
    rows_.clear();
    lastLocation_ = function.symbol().location;
    last_ = {.scope = 0};
    const auto& layout = function.layout();
    for (size_t i = 0; i < layout.size(); i++)
      orderBlock(layout[i], i + 1 < layout.size() ? layout[i + 1] : BlockId());
  }

  void orderBlock(BlockId block, BlockId next) {
    const Function& function = *function_;
    const InstructionId last = function[block].last;
    const bool jumps = function[last].opcode == function.isa->opcodeOf(function.isa->jumpRow);
    const bool fallsThrough =
        (jumps || function[last].opcode == core::Unwind) && function.uses(last)[0].block() == next;
    // An optimiser gives its own jumps, and the moves on their edges, the location of whatever is near.
    const Location ofEdge = jumps && !function.variables.arePinned && !function.variables.isEmpty()
                                ? function[last].location
                                : Location();
    const auto first = static_cast<CodeOrder::Ordinal>(rows_.size());
    bool hasPlace = block == function.entry();
    for (const InstructionId id : function.instructionsOf(block)) {
      const auto ordinal = static_cast<CodeOrder::Ordinal>(rows_.size());
      const Location location = function[id].location;
      const bool isWritten = function[id].opcode != core::Landing && (id != last || !fallsThrough);
      const bool isPlaced = isWritten && moveTo(location);
      order_.ordinals[id] = ordinal;
      order_.instructions.push_back(id);
      order_.scopes.push_back(last_.scope);
      rows_.push_back({.place = isPlaced ? last_.place : SourcePlace(),
                       .isStatement = location.offset != ofEdge.offset && !isDisplaced_});
      // Code of no known place counts as part of what is before it, but not of another block.
      if (!isPlaced || std::exchange(hasPlace, true)) continue;
      for (CodeOrder::Ordinal earlier = first; earlier < ordinal; earlier++) {
        order_.scopes[earlier] = last_.scope;
        rows_[earlier] = {.place = last_.place, .isStatement = false};
      }
    }
    order_.blocks[block] = {first, static_cast<CodeOrder::Ordinal>(rows_.size())};
  }

  // False if the location has no line, or is the function's own, as that of its prologue is.
  bool moveTo(Location location) {
    if (std::exchange(lastLocation_, location).offset == location.offset) return last_.place.line != 0;
    const ScopeTree::Resolved found = location.offset != function_->symbol().location.offset
                                          ? tree_.resolve(location)
                                          : ScopeTree::Resolved();
    last_ = {found.place, found.scope != ScopeTree::none ? found.scope : last_.scope};
    isDisplaced_ = map_->isDisplaced(location);
    return last_.place.line != 0;
  }

  void findScopeRanges() {
    std::vector<DescribedScope>& scopes = tree_.scopes;
    Index current = 0;
    for (CodeOrder::Ordinal ordinal = 0; ordinal <= order_.scopes.size(); ordinal++) {
      const Index next = ordinal < order_.scopes.size() ? order_.scopes[ordinal] : 0;
      // A parent is made before its children, so the later of two scopes is no ancestor of the other.
      for (Index left = std::exchange(current, next), entered = next; left != entered;) {
        if (left > entered) {
          scopes[std::exchange(left, scopes[left].parent)].ranges.back().end = CodeOrder::startOf(ordinal);
        } else {
          scopes[std::exchange(entered, scopes[entered].parent)].ranges.push_back(
              {CodeOrder::startOf(ordinal)});
        }
      }
    }
  }

  Annotator& output_;
  const Function* function_ = nullptr;
  const SourceMap* map_ = nullptr;
  ScopeTree tree_;
  CodeOrder order_;
  VariableDescriber variables_;
  std::vector<LineRow> rows_;  // by ordinal; without a line, the row before goes on

  Location lastLocation_;
  ScopeTree::Resolved last_;
  bool isDisplaced_ = false;

  DescribedFunction described_;
  std::vector<uint32_t> marks_;  // by half instruction
  uint32_t nextPlace_ = 0;
  LineRow row_;
  bool hasPrologueEnded_ = false;
};

FunctionDescriber::FunctionDescriber(Annotator& output) : state_(std::make_unique<State>(output)) {}
FunctionDescriber::~FunctionDescriber() = default;
void FunctionDescriber::beginFunction(const Function& function) { state_->beginFunction(function); }
void FunctionDescriber::before(InstructionId id) { state_->before(id); }
DescribedFunction FunctionDescriber::endFunction() { return state_->endFunction(); }

}  // namespace usm
