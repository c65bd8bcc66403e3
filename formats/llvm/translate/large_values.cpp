// An aggregate with too many parts for a register each is the address of memory that holds it. The
// instruction that makes it has a slot of its own, so the memory changes only when that instruction runs
// again. By then the old value is dead, and so is any `select` or member of it, because a definition
// dominates its uses. Only a phi can keep it alive, and so a phi makes a copy.
//
// An `insertvalue` copies its aggregate too, unless it is that aggregate's last use. A chain of them then
// takes one slot, and time that is linear in its length.
#include "formats/llvm/translate/large_values.h"

#include <algorithm>

#include "engine/graph/control_flow_graph.h"
#include "formats/llvm/translate/memory_intrinsics.h"

namespace usm::llvm {

using namespace portable;

namespace {

Operand sizeOfLarge(const IrType* type) { return word(static_cast<int64_t>(type->size)); }

// For each block, how many blocks up to it in reverse postorder are the target of a retreating edge. If a
// definition and its use have the same count, no cycle runs the use again without the definition.
IdVector<BlockId, uint32_t> countLoopHeaders(const ControlFlowGraph& graph) {
  IdVector<BlockId, uint32_t> counts;
  counts.assign(graph.blockCount());
  uint32_t count = 0;
  for (const BlockId block : graph.reversePostorder()) {
    const auto retreats = [&](BlockId from) { return graph.isRetreating(from, block); };
    if (std::ranges::any_of(graph.predecessors(block), retreats)) count++;
    counts[block] = count;
  }
  return counts;
}

}  // namespace

// The move tells the uses of the value from the writes that have made it.
Value largeValueIn(const Emitter& out, const IrType* type, const Operand& slot) {
  return out.valueOf(type, [&](size_t) { return out.unary(core::Copy, slot); });
}

void copyLargeValue(const Emitter& out, const IrType* type, const Operand& to, const Operand& from,
                    const MemoryAccess& access) {
  if (access.isVolatile) {
    emitBlockWrite(out, {BlockWrite::Kind::Copy, to, from, sizeOfLarge(type), access.alignment, true});
  } else {
    out.add(Blit, {}, {to, from, sizeOfLarge(type)});
  }
}

// Each copy doubles the zeros. The module may have no declaration of memset.
void clearLargeValue(const Emitter& out, const IrType* type, const Operand& address) {
  out.store(address, 0, word(0));
  for (uint64_t done = 8; done < type->size; done *= 2) {
    const auto size = static_cast<int64_t>(std::min(done, type->size - done));
    out.add(Blit, {}, {out.offset(address, done), address, word(size)});
  }
}

Value LargeValues::insert(const Emitter& out, const Value& whole, const Value& inserted, uint64_t offset) {
  const Operand room = out.stackSlot(whole.type->size, whole.type->alignment);
  const InstructionId slot = (*out.function)[out.block].last;
  insertions_.push_back(
      {out.block, slot, out.add(Blit, {}, {room, out.part(whole, 0), sizeOfLarge(whole.type)})});
  out.store(out.offset(room, offset), inserted);
  return largeValueIn(out, whole.type, room);
}

void LargeValues::notePhi(const Emitter& out, const IrType* type) {
  phis_.push_back({out.block, (*out.function)[out.block].last, type});
}

// One phi may read the slot of another, so all of a block's values are first put aside.
void LargeValues::copyAfterPhis(Function& function) const {
  for (auto first = phis_.begin(); first != phis_.end();) {
    const auto end =
        std::find_if(first, phis_.end(), [&](const Phi& it) { return it.block != first->block; });
    const Builder out = Builder::justAfter(function, first->block, first->id);
    std::vector<std::pair<Operand, Operand>> values;  // and their temporary copies
    for (const auto& [block, id, type] : std::span(first, end)) {
      const Operand source = function.addTemporary(Type::I64);
      values.emplace_back(std::exchange(function.defs(id)[0], source),
                          out.stackSlot(type->size, type->alignment));
      out.add(Blit, {}, {values.back().second, source, sizeOfLarge(type)});
    }
    for (const auto& [value, aside] : values) {
      const IrType* type = (first++)->type;
      const Operand own = out.stackSlot(type->size, type->alignment);
      out.add(Blit, {}, {own, aside, sizeOfLarge(type)});
      out.copy(value, own);
    }
  }
}

void LargeValues::insertInPlace(Function& function) const {
  struct Address {
    BlockId home;
    InstructionId lastUse;
    bool isSlot = false;
    bool ownsSlot = false;
    bool isShared = false;  // it has another name, or several uses in other blocks
    bool isUsedElsewhere = false;
  };
  IdVector<RegisterId, Address> addresses;
  addresses.assign(function.registers.size());
  ControlFlowGraph graph;
  graph.compute(function);
  const IdVector<BlockId, uint32_t> headers = countLoopHeaders(graph);
  for (const BlockId block : graph.reversePostorder()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const Opcode opcode = function[id].opcode;
      for (const Operand& use : function.uses(id)) {
        if (!use.isRegister()) continue;
        Address& address = addresses[use.reg()];
        address.lastUse = id;
        address.isShared |= address.isUsedElsewhere || isAnyOf(opcode, core::Phi, core::Copy, Select, Freeze);
        address.isUsedElsewhere |= address.home != block;
        if (opcode == core::Copy) addresses[function.defs(id)[0].reg()].ownsSlot = address.isSlot;
      }
      for (const Operand& def : function.defs(id)) {
        addresses[def.reg()].home = block;
        addresses[def.reg()].isSlot = opcode == StackSlot;
      }
    }
  }
  for (const auto& [block, slot, copy] : insertions_) {
    const Operand source = function.uses(copy)[1];
    if (!source.isRegister()) continue;
    const Address& address = addresses[source.reg()];
    if (!address.ownsSlot || address.isShared || address.lastUse != copy) continue;
    if (headers[address.home] != headers[block]) continue;
    const Operand room = function.defs(slot)[0];
    function[slot].opcode = core::Copy;
    function.setOperands(slot, {room}, {source});
    function.remove(block, copy);
  }
}

void LargeValues::finish(Function& function) {
  copyAfterPhis(function);
  if (!insertions_.empty()) insertInPlace(function);
}

}  // namespace usm::llvm
