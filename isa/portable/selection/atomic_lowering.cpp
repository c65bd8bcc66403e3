// An aligned plain access is indivisible on every target, so a load or a store needs only fences:
//
//   acquire load    load; fence acquire
//   seq_cst load    fence seq_cst; load; fence acquire
//   release store   fence release; store
//   seq_cst store   fence release; store; fence seq_cst
//
// Both sequential forms have a full fence, so they also work with code that has it on only one of the two
// sides. This is the mapping of the RISC-V Atomics ABI.
//
// An update guesses the old value, computes the new one, and tries to swap it in. A cas that fails gives the
// next guess. It compares bits, so the loop also ends for a NaN.
#include "isa/portable/selection/atomic_lowering.h"

#include <algorithm>

#include "engine/code/runtime_symbols.h"
#include "engine/plugin/target.h"
#include "isa/portable/atomics.h"
#include "isa/portable/library_atomics.h"

namespace usm::portable {
namespace {

Type integerOfWidthOf(Type type) { return integerType(bitsOf(type)); }

void addFence(const Builder& builder, Ordering ordering) {
  builder.function->setRecord(builder.add(Fence, {}, {}), MemoryAccess{.ordering = ordering});
}

// For a load or a cas.
void callLibrary(const Builder& at) {
  Function& function = *at.function;
  const Operand result = function.defs(at.before)[0];
  const std::vector<Operand> uses(function.uses(at.before).begin(), function.uses(at.before).end());
  const Operand found = uses.size() == 1 ? loadThroughLibrary(at, result.type, uses[0])
                                         : swapThroughLibrary(at, uses[0], uses[1], uses[2]);
  function.setRecord(at.before, MemoryAccess());
  function[at.before].opcode = core::Copy;
  function.setOperands(at.before, {result}, {found});
}

Builder builderAfter(const Builder& at) { return Builder::justAfter(*at.function, at.block, at.before); }

}  // namespace

void AtomicLowering::start(Function& function, AtomicSupportFor askTarget) {
  function_ = &function;
  askTarget_ = askTarget;
  updates_.clear();
}

AtomicSupport AtomicLowering::supportFor(Opcode opcode, Type type, Ordering ordering) const {
  if (isFloat(type) || askTarget_ == nullptr) return AtomicSupport::None;
  return askTarget_(opcode, type, ordering);
}

// For the instructions that only move values.
void AtomicLowering::passFloatsAsBits(const Builder& at) const {
  const InstructionId id = at.before;
  for (size_t i = 1; i < (*function_)[id].useCount; i++) {
    const Operand value = function_->uses(id)[i];
    const Operand bits = at.reinterpret(value, integerOfWidthOf(value.type));
    function_->uses(id)[i] = bits;
  }
  if ((*function_)[id].defCount == 0 || !isFloat(function_->defs(id)[0].type)) return;
  const Operand result = function_->defs(id)[0];
  const Operand bits = function_->defs(id)[0] = function_->addTemporary(integerOfWidthOf(result.type));
  builderAfter(at).add(Bitcast, {result}, {bits});
}

void AtomicLowering::lowerAccess(const Builder& at, Ordering ordering) const {
  const InstructionId id = at.before;
  const Opcode opcode = (*function_)[id].opcode;
  const bool isLoad = opcode == AtomicLoad;
  const Type type = accessedTypeOf(*function_, id);
  const AtomicSupport support =
      ordering == Ordering::Relaxed ? AtomicSupport::PlainAccess : supportFor(opcode, type, ordering);
  if (support == AtomicSupport::Selected) return;
  // The selector folds no volatile access, and moves no load past one.
  (*function_)[id].opcode = isLoad ? Load : Store;
  function_->setRecord(id, volatileAccess);
  if (support == AtomicSupport::PlainAccess) return;
  if (ordering == Ordering::Sequential) addFence(isLoad ? at : builderAfter(at), Ordering::Sequential);
  isLoad ? addFence(builderAfter(at), Ordering::Acquire) : addFence(at, Ordering::Release);
}

void AtomicLowering::lower(const Builder& at) {
  const InstructionId id = at.before;
  const Opcode opcode = (*function_)[id].opcode;
  // A thread sees its own accesses in order, and from here on nothing moves them.
  if (function_->accessOf(id).isSingleThread) {
    if (opcode == Fence) {
      (*function_)[id].opcode = Barrier;
      return function_->setRecord(id, MemoryAccess());
    }
    function_->setRecord(id, MemoryAccess{.ordering = Ordering::Relaxed});
  }
  if (opcode == Fence) return;
  const Ordering ordering = orderingOf(*function_, id);
  if (!isAtomicUpdate(opcode) || opcode == AtomicSwap) passFloatsAsBits(at);
  if (opcode == CompareAndSwap) return;
  if (!isAtomicUpdate(opcode)) return lowerAccess(at, ordering);
  Operand& operand = function_->uses(id)[1];
  // Hardware may only be able to add.
  if (opcode == AtomicSub && operand.isImmediate() && isInteger(operand.type)) {
    operand = Operand::constant(operand.type, static_cast<int64_t>(-static_cast<uint64_t>(operand.value)));
    (*function_)[id].opcode = AtomicAdd;
  }
  const AtomicSupport support = supportFor((*function_)[id].opcode, operand.type, ordering);
  if (support != AtomicSupport::Selected)
    updates_.push_back({at.block, id, support == AtomicSupport::SelectedIfUnused});
}

void AtomicLowering::callWideSwap(InstructionId cas) const {
  Function& function = *function_;
  const SymbolId routine =
      runtime::calleeFor(function.module(), function.isa->target->compareAndSwap128, function[cas].location);
  const auto uses = function.uses(cas);
  function.setOperands(cas, {function.defs(cas)[0]}, {Operand::of(routine), uses[1], uses[2], uses[0]});
  function[cas].opcode = Call;
  function.setRecord(cas, CallSite());
}

void AtomicLowering::swapWords(const Builder& at) const {
  Function& function = *function_;
  const Operand old = function.defs(at.before)[0];
  std::array<Operand, 5> uses{function.uses(at.before)[0]};
  for (size_t i = 1; i <= 2; i++) {
    const Operand value = function.uses(at.before)[i];
    uses[2 * i - 1] = at.compute(Trunc, Type::I64, {value});
    uses[2 * i] = at.compute(Trunc, Type::I64, {at.compute(Shr, old.type, {value, word(64)})});
  }
  const Operand lower = function.addTemporary(Type::I64);
  const Operand upper = function.addTemporary(Type::I64);
  function.setOperands(at.before, {lower, upper}, std::span<const Operand>(uses));
  const Builder after = builderAfter(at);
  const Operand raised = after.compute(Shl, old.type, {after.compute(ZExt, old.type, {upper}), word(64)});
  after.add(Or, {old}, {raised, after.compute(ZExt, old.type, {lower})});
}

// No plain access of this width is indivisible, and what a swap finds is sure to be whole only if the swap
// succeeds. So each instruction becomes a loop that ends with one that does: a load, and a `cas` that finds
// another value, put back what they found.
void AtomicLowering::lowerWideOnes(const TargetMachine& machine) {
  Function& function = *function_;
  const bool isNative = machine.isNative(CompareAndSwap, integerType(128));
  const bool needsLibrary = !isNative && machine.target().compareAndSwap128.empty();
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      Opcode& opcode = function[id].opcode;
      if (!isAtomic(opcode) || opcode == Fence || !isWide(accessedTypeOf(function, id))) continue;
      const Operand zero = Operand::immediate(accessedTypeOf(function, id), 0);
      const Operand address = function.uses(id)[0];
      if (needsLibrary && (opcode == AtomicLoad || opcode == CompareAndSwap)) {
        callLibrary(Builder::justBefore(function, block, id));
        continue;
      }
      if (opcode == AtomicLoad) {
        opcode = AtomicOr;
        function.setOperands(id, {function.defs(id)[0]}, {address, zero});
      } else if (opcode == AtomicStore) {
        opcode = AtomicSwap;
        function.setOperands(id, {function.addTemporary(zero.type)}, {address, function.uses(id)[1]});
      }
      updates_.push_back({block, id, false});
    }
  }
  for (const BlockId loop : addLoops()) {
    for (const InstructionId id : function.instructionsOf(loop)) {
      if (function[id].opcode != CompareAndSwap) continue;
      const Builder at = Builder::justBefore(function, loop, id);
      needsLibrary ? callLibrary(at) : isNative ? swapWords(at) : callWideSwap(id);
    }
  }
  updates_.clear();
}

void AtomicLowering::keepThoseWithoutReaders() {
  if (std::ranges::none_of(updates_, &Update::isSelectedIfUnused)) return;
  std::vector<bool> isRead(function_->registers.size());
  for (const BlockId block : function_->layout()) {
    for (const InstructionId id : function_->instructionsOf(block)) {
      for (const Operand& use : function_->uses(id)) {
        if (use.isRegister()) isRead[use.id] = true;
      }
    }
  }
  std::erase_if(updates_, [&](const Update& update) {
    return update.isSelectedIfUnused && !isRead[function_->defs(update.id)[0].id];
  });
}

// Gives the new block that holds what came after the update.
BlockId AtomicLowering::addLoop(BlockId block, InstructionId id) {
  Function& function = *function_;
  const Instruction update = function[id];
  const Operand result = function.defs(id)[0];
  const Operand address = function.uses(id)[0];
  const Operand operand = function.uses(id)[1];
  const Operand desired = function.uses(id).back();
  const Type bits = integerOfWidthOf(result.type);
  const BlockId rest = function.splitAfter(block, id);
  const BlockId body = function.addBlock();
  function.remove(block, id);

  const Builder entry{{&function, block, {}, update.location}};
  const Operand firstGuess = function.addTemporary(bits);
  function.setRecord(entry.add(Load, {firstGuess}, {address}), volatileAccess);
  entry.jump(body);

  const Builder loop{{&function, body, {}, update.location}};
  const Operand guess = function.addTemporary(bits);
  const Operand found = function.addTemporary(bits);
  loop.add(core::Phi, {guess}, {Operand::of(block), firstGuess, Operand::of(body), found});
  const Operand old = loop.reinterpret(guess, result.type);
  const Operand changed = update.opcode == CompareAndSwap
                              ? loop.select(loop.binary(Eq, old, operand), desired, old)
                              : loop.reinterpret(updatedValue(loop, update.opcode, old, operand), bits);
  function.copyRecord(loop.add(CompareAndSwap, {found}, {address, guess, changed}), function, id);
  const Operand hasFailed = loop.binary(Ne, found, guess);
  function.hint(loop.add(JumpNotZero, {}, {hasFailed, Operand::of(body), Operand::of(rest)}), false);
  Builder{{&function, rest, function[rest].first, update.location}}.add(
      result.type == bits ? Opcode{core::Copy} : Opcode{Bitcast}, {result}, {found});

  bodies_.push_back(body);
  addedAfter_[block] = body;
  addedAfter_[body] = rest;
  return rest;
}

std::span<const BlockId> AtomicLowering::addLoops() {
  keepThoseWithoutReaders();
  if (updates_.empty()) return {};
  bodies_.clear();
  rerouted_.clear();
  addedAfter_.assign(function_->blockCount() + 2 * updates_.size());
  for (auto update = updates_.begin(); update != updates_.end();) {
    const BlockId block = update->block;
    BlockId rest = block;
    for (; update != updates_.end() && update->block == block; ++update) rest = addLoop(rest, update->id);
    for (const Operand& successor : function_->uses((*function_)[rest].last)) {
      if (successor.isBlock()) rerouted_.push_back({successor.block(), block, rest});
    }
  }
  relabelPhis(*function_, rerouted_);
  std::vector<BlockId> layout;
  for (BlockId block : function_->layout()) {
    for (; block; block = addedAfter_[block]) layout.push_back(block);
  }
  function_->editLayout().swap(layout);
  return bodies_;
}

}  // namespace usm::portable
