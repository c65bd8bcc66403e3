#include "engine/debug/function_describer.h"

#include "engine/code/annotator.h"
#include "engine/debug/scope_tree.h"

namespace usm {

class FunctionDescriber::State {
 public:
  explicit State(Annotator& output) : output_(output) {}

  void beginFunction(const Function& function) {
    function_ = &function;
    map_ = function.module().sourceMap;
    location_ = function.symbol().location;
    std::vector<InlinedCall> calls;
    row_ = {.place = map_->resolve(location_, calls)};
    tree_.reset(*map_, row_.place.scope);
    open_.assign(1, 0);
    if (row_.place.line != 0) output_.note(row_);
  }

  void before(InstructionId id) {
    mark_.reset();
    moveTo((*function_)[id].location);
  }

  DescribedFunction endFunction() {
    mark_.reset();
    enter(0);
    return {.symbol = function_->symbolId(), .end = mark(), .scopes = std::move(tree_.scopes)};
  }

 private:
  using Index = ScopeTree::Index;

  uint32_t mark() {
    if (!mark_) mark_ = output_.markPoint();
    return *mark_;
  }

  // Code of no known place counts as part of what is before it.
  void moveTo(Location location) {
    if (std::exchange(location_, location).offset == location.offset) return;
    const auto [place, scope] = tree_.resolve(location);
    if (place.line == 0) return;
    if (scope != ScopeTree::none) enter(scope);
    if (std::exchange(row_.place, place) != place) output_.note(row_);
  }

  void enter(Index scope) {
    entered_.clear();
    while (open_.back() != scope) {
      // A parent is made before its children, so the later of the two is no ancestor of the other.
      if (open_.back() > scope) {
        tree_.scopes[open_.back()].ranges.back().end = mark();
        open_.pop_back();
      } else {
        entered_.push_back(std::exchange(scope, tree_.scopes[scope].parent));
      }
    }
    for (; !entered_.empty(); entered_.pop_back())
      tree_.scopes[open_.emplace_back(entered_.back())].ranges.push_back({.start = mark()});
  }

  Annotator& output_;
  const Function* function_ = nullptr;
  const SourceMap* map_ = nullptr;
  ScopeTree tree_;
  std::optional<uint32_t> mark_;  // of the instruction at hand
  Location location_;
  LineRow row_;
  std::vector<Index> open_;  // from the function's own scope inwards
  std::vector<Index> entered_;
};

FunctionDescriber::FunctionDescriber(Annotator& output) : state_(std::make_unique<State>(output)) {}
FunctionDescriber::~FunctionDescriber() = default;
void FunctionDescriber::beginFunction(const Function& function) { state_->beginFunction(function); }
void FunctionDescriber::beginBlock(BlockId /*block*/) {}
void FunctionDescriber::before(InstructionId id) { state_->before(id); }
DescribedFunction FunctionDescriber::endFunction() { return state_->endFunction(); }

}  // namespace usm
