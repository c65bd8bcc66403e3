#include "engine/ir/exceptions.h"

#include <algorithm>

#include "engine/graph/control_flow_edits.h"
#include "engine/support/list_pool.h"

namespace usm {
namespace {

constexpr int64_t cleanupMarker = -1;
constexpr int64_t filterMarker = -2;

bool isMarker(const Operand& use) { return use.isImmediate() && use.type == Type::I32; }

void setInvoke(Function& function, InstructionId call, bool isInvoke) {
  CallSite site = function.callSiteOf(call);
  site.isInvoke = isInvoke;
  function.setRecord(call, site);
}

InstructionId findLanding(const Function& function, BlockId block) {
  InstructionId id = function[block].first;
  while (id && function[id].opcode != core::Landing) id = function[id].next;
  return id;
}

class EdgeSeparator {
 public:
  explicit EdgeSeparator(Function& function) : function_(function) {}

  void run() {
    survey();
    std::vector<BlockId> layout;
    for (const BlockId block : function_.layout()) {
      // A new pad goes just before the shared one, out of the way of the usual path.
      for (const BlockId from : invokes_[block]) {
        if (!isPrivate(block)) layout.push_back(addPad(from, block));
      }
      layout.push_back(block);
      if (endsWithInvoke(function_, block) && !isPrivate(normalSuccessorOf(function_, block)))
        layout.push_back(addBlockOnEdge(block, 0));
    }
    relabelPhis(function_, rerouted_);
    for (const BlockId block : function_.layout()) {
      if (blocks_[block].landing && !isPrivate(block)) replaceLandingByPhis(block);
    }
    if (layout.size() != function_.layout().size()) function_.editLayout() = std::move(layout);
    restoreInvokes(function_);
  }

 private:
  struct BlockState {
    uint32_t edgeCount = 0;
    InstructionId landing;
  };

  bool isPrivate(BlockId block) const { return blocks_[block].edgeCount == 1 && !function_.hasPhis(block); }

  void survey() {
    blocks_.assign(function_.blockCount());
    invokes_.reset(function_.blockCount());
    for (const BlockId block : function_.layout()) {
      const InstructionId first = function_.firstAfterPhis(block);
      if (function_[first].opcode == core::Landing) blocks_[block].landing = first;
    }
    if (const InstructionId landing = blocks_[function_.entry()].landing)
      fail(function_[landing].location, "the entry block cannot be a landing pad");
    blocks_[function_.entry()].edgeCount = 1;
    for (const BlockId block : function_.layout()) {
      const Instruction& last = function_[function_[block].last];
      const auto uses = function_.uses(function_[block].last);
      for (size_t i = 0; i < uses.size(); i++) {
        if (!uses[i].isBlock()) continue;
        BlockState& successor = blocks_[uses[i].block()];
        successor.edgeCount++;
        const bool unwinds = last.opcode == core::Unwind && i == 1;
        if (unwinds && !successor.landing)
          fail(last.location, "the block to which an invoke unwinds must start with 'landingpad'");
        if (!unwinds && successor.landing) fail(last.location, "only an exception may enter a landing pad");
        if (unwinds) invokes_.add(uses[i].block(), block);
      }
    }
  }

  BlockId addBlockOnEdge(BlockId from, size_t edge) {
    const InstructionId unwind = function_[from].last;
    const BlockId to = function_.uses(unwind)[edge].block();
    const BlockId block = function_.addBlock();
    function_.appendJump(block, to, function_[edge == 0 ? unwind : blocks_[to].landing].location);
    function_.retarget(function_.uses(unwind)[edge], block);
    if (function_.hasPhis(to)) rerouted_.push_back({to, from, block});
    return block;
  }

  BlockId addPad(BlockId from, BlockId shared) {
    const BlockId pad = addBlockOnEdge(from, 1);
    const InstructionId landing = function_.clone(function_, blocks_[shared].landing);
    for (Operand& def : function_.defs(landing)) def = function_.addTemporary(def.type);
    function_.insertBefore(pad, function_[pad].first, landing);
    return pad;
  }

  void replaceLandingByPhis(BlockId shared) {
    const BlockState& state = blocks_[shared];
    for (size_t i = 0; i < function_[state.landing].defCount; i++) {
      const InstructionId phi = function_.addPhi(shared, function_.defs(state.landing)[i], state.edgeCount);
      for (const BlockId from : invokes_[shared]) {
        const BlockId pad = landingPadOf(function_, from);
        function_.addPhiInput(phi, pad, function_.defs(function_[pad].first)[i]);
      }
    }
    function_.remove(shared, state.landing);
  }

  Function& function_;
  IdVector<BlockId, BlockState> blocks_;
  ListPool<BlockId, BlockId> invokes_;  // that unwind to each block
  std::vector<ReroutedEdge> rerouted_;
};

}  // namespace

Operand Clause::marker() const {
  return Operand::immediate(Type::I32, kind == Kind::Catch    ? selector
                                       : kind == Kind::Filter ? filterMarker
                                                              : cleanupMarker);
}

Clause Clauses::operator*() const {
  const auto after = rest_.subspan(1);
  const std::span<const Operand> types(after.begin(), std::ranges::find_if(after, isMarker));
  const int64_t marker = rest_[0].value;
  if (marker >= 0) return {Clause::Kind::Catch, static_cast<int32_t>(marker), types};
  return {marker == filterMarker ? Clause::Kind::Filter : Clause::Kind::Cleanup, 0, types};
}

InstructionId invokeOf(const Function& function, BlockId block) {
  InstructionId id = function[block].last;
  while (id && !function.callSiteOf(id).isInvoke) id = function[id].previous;
  if (!id) fail(function[function[block].last].location, "'unwind' must follow an invoke");
  return id;
}

void makeInvoke(Function& function, BlockId block, BlockId normal, BlockId pad) {
  const InstructionId call = function[block].last;
  setInvoke(function, call, true);
  function.append(block, core::Unwind, {}, {Operand::of(normal), Operand::of(pad)}, function[call].location);
}

void dropUnwindEdge(Function& function, BlockId block) {
  setInvoke(function, invokeOf(function, block), false);
  const InstructionId unwind = function[block].last;
  const BlockId normal = normalSuccessorOf(function, block);
  function.remove(block, unwind);
  function.appendJump(block, normal, function[unwind].location);
}

void keepPersonalities(Module& module) {
  for (const FunctionDefinition& function : module.functions) {
    if (const SymbolId personality = module.symbols[function.symbol].personality)
      module.symbols[personality].isKept |= module.symbols[personality].isDefined;
  }
}

void separateInvokeEdges(Function& function) { EdgeSeparator(function).run(); }

void restoreInvokes(Function& function) {
  const auto moveToTop = [&](InstructionId id, BlockId from, BlockId to) {
    function.remove(from, id);
    function.insertBefore(to, function[to].first, id);
  };
  for (const BlockId block : function.layout()) {
    if (!endsWithInvoke(function, block)) continue;
    const BlockId pad = landingPadOf(function, block);
    if (const InstructionId landing = findLanding(function, pad); landing && function[landing].previous)
      moveToTop(landing, pad, pad);
    if (function.isa->target != nullptr && function.module().isa->target != nullptr) continue;
    const InstructionId unwind = function[block].last;
    for (const InstructionId call = invokeOf(function, block);
         !function.isAllocated && function[call].next != unwind;)
      moveToTop(function[unwind].previous, block, normalSuccessorOf(function, block));
  }
}

}  // namespace usm
