// Works backwards. Each use raises a demand: this place must hold that value. A move, spill or reload
// passes the demands on its destination to its source, and a phi passes them to its input. Any other
// write to a place must be the very definition that is demanded there, and no demand may reach the
// function's entry. A demand enters each block once, so the cost is that of the live ranges.
#include "engine/regalloc/allocation_checker.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>

#include "engine/graph/control_flow_graph.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/recomputation.h"

namespace usm {
namespace {

// A machine register, or a slot after those.
using Place = uint32_t;
constexpr Place firstSlotPlace = 256;

struct Demand {
  Operand value;  // a virtual register, an immediate, or a machine register that is not allocated
  unsigned bits;
  InstructionId user;
};
using Demands = std::vector<std::pair<Place, Demand>>;

class AllocationChecker {
 public:
  AllocationChecker(const Function& original, const Function& allocated)
      : original_(original), allocated_(allocated), file_(allocated.isa->target->registerFile()) {
    graph_.compute(allocated);
    pending_.assign(allocated.blockCount());
    indexOriginal();
  }

  void run() {
    for (const BlockId block : graph_.reversePostorder()) {
      requireSameShape(block);
      walk(block, true);
    }
    while (!toVisit_.empty()) {
      const BlockId block = toVisit_.back();
      toVisit_.pop_back();
      for (const auto& [place, demand] : std::exchange(pending_[block], {}))
        demands_[place].push_back(demand);
      walk(block, false);
    }
  }

 private:
  void indexOriginal() {
    sources_.assign(original_.registers.size());
    definitions_.assign(original_.registers.size());
    phiBlocks_.assign(original_.registers.size());
    ControlFlowGraph graph;
    graph.compute(original_);
    for (const BlockId block : graph.reversePostorder()) {
      for (const InstructionId id : original_.instructionsOf(block)) {
        const auto defs = original_.defs(id);
        const auto uses = original_.uses(id);
        if (original_[id].opcode == core::Copy && defs[0].isRegister())
          sources_[defs[0].reg()] = sourceOf(uses[0]);
        if (defs.size() == 1 && defs[0].isRegister()) definitions_[defs[0].reg()] = id;
        if (!original_.isPhi(id)) continue;
        phiBlocks_[defs[0].reg()] = block;
        for (size_t i = 0; i < uses.size(); i += 2) phiInputs_[{defs[0].id, uses[i].id}] = uses[i + 1];
      }
    }
  }

  // In SSA form a copy equals its source wherever the copy is live, so the two are one value here.
  Operand sourceOf(const Operand& use) const {
    if (use.isImmediate()) return Operand::immediate(Type::I64, use.value);
    if (use.isRegister() && !sources_[use.reg()].isNone()) return sources_[use.reg()];
    return {.id = use.id, .kind = use.kind};
  }

  [[noreturn]] void reject(InstructionId id, std::string_view cause) const {
    fail(allocated_[id].location, "wrong register allocation at '{}': {}", allocated_.rowOf(id).name(),
         cause);
  }

  bool isOriginal(InstructionId id) const { return id.index < original_.instructionCount(); }
  bool isOriginal(BlockId block) const { return block.index < original_.blockCount(); }
  // Past the block that an allocator may put on an edge.
  BlockId destinationOf(BlockId block) const {
    return isOriginal(block) ? block : graph_.successors(block)[0];
  }
  bool isCopyToMachine(InstructionId id) const {
    return original_[id].opcode == core::Copy && original_.defs(id)[0].isMachine();
  }

  // The block has the original's instructions in their order, but for phis and copies.
  void requireSameShape(BlockId block) const {
    if (!isOriginal(block)) return;
    InstructionId kept = allocated_[block].first;
    for (const InstructionId id : original_.instructionsOf(block)) {
      if (original_.isPhi(id) || original_[id].opcode == core::Copy) continue;
      while (kept && !isOriginal(kept)) kept = allocated_[kept].next;
      // A constant may be made only where it is needed. If it is not, the demand for it will go unmet.
      if (kept != id && isRecomputable(original_, id)) continue;
      if (kept != id || allocated_.rowOf(id).name() != original_.rowOf(id).name() ||
          (allocated_[id].opcode != original_[id].opcode) != (foldedUseOf(id) != SIZE_MAX))
        reject(id, "it has been lost or moved");
      checkConstraints(id);
      kept = allocated_[kept].next;
    }
  }

  // The use that has become a spill slot and an index, if any.
  size_t foldedUseOf(InstructionId id) const {
    const auto uses = allocated_.uses(id);
    if (uses.size() != original_[id].useCount + 1 || !allocated_.rowOf(id).has(trait::ReadsMemory))
      return SIZE_MAX;
    const auto slot = std::ranges::find_if(uses.first(uses.size() - 1), &Operand::isSlot);
    const auto index = static_cast<size_t>(slot - uses.begin());
    return index + 1 < uses.size() && slot->value == 0 && slot[1].isNone() &&
                   originalUse(id, index).isRegister()
               ? index
               : SIZE_MAX;
  }
  const Operand& allocatedUse(InstructionId id, size_t i) const {
    return allocated_.uses(id)[i > foldedUseOf(id) ? i + 1 : i];
  }

  const Operand& originalUse(InstructionId id, size_t i) const {
    const bool isSwapped =
        (allocated_[id].flags & Instruction::Swapped) != 0 && original_.rowOf(id).has(trait::Commutative);
    return original_.uses(id)[isSwapped && i < 2 ? 1 - i : i];
  }

  void checkOperand(InstructionId id, const Operand& before, const Operand& after) const {
    if (before.isBlock()) {
      if (destinationOf(after.block()) != before.block()) reject(id, "it jumps elsewhere");
    } else if (before.isRegister() || before.isUndefined()) {
      if (!after.isMachine() || after.value != before.value) reject(id, "an operand has no register");
      if (before.detail != Operand::noDetail && after.id != before.detail)
        reject(id, "an operand is not in its fixed register");
      const Type type = before.isRegister() ? original_.registers[before.reg()].type : before.type;
      if (before.isRegister() &&
          (maskOf(after.machineRegister()) & file_.allocatable[isInteger(type) ? 0 : 1]) == 0) {
        reject(id, "an operand is in a register that cannot hold it");
      }
    } else if (before != after) {
      reject(id, "an operand has changed");
    }
  }

  void checkConstraints(InstructionId id) const {
    const OpcodeRow& row = allocated_.rowOf(id);
    const auto defs = allocated_.defs(id);
    const auto uses = allocated_.uses(id);
    const size_t folded = foldedUseOf(id);
    if (defs.size() != original_[id].defCount ||
        uses.size() != original_[id].useCount + (folded != SIZE_MAX ? 1 : 0))
      reject(id, "it has lost operands");
    for (size_t i = 0; i < original_[id].useCount; i++) {
      if (i != folded) checkOperand(id, originalUse(id, i), allocatedUse(id, i));
    }
    for (size_t i = 0; i < defs.size(); i++) {
      checkOperand(id, original_.defs(id)[i], defs[i]);
      if (i >= row.defCount) continue;
      const auto sharesRegister = [&](const Operand& use) { return use.isMachine() && use.id == defs[i].id; };
      if (row.def(i).tiedUse != OperandRole::untied && row.def(i).tiedUse < uses.size() &&
          !sharesRegister(uses[row.def(i).tiedUse]))
        reject(id, "tied operands differ");
      if (row.def(i).isEarly && std::any_of(uses.begin(), uses.end(), sharesRegister))
        reject(id, "an early result overwrites an operand");
    }
  }

  void raise(Place place, const Operand& use, unsigned bits, InstructionId user) {
    const Operand value = sourceOf(use);
    if (use.isRegister()) bits = std::min(bits, bitsOf(original_.registers[use.reg()].type));
    if (!value.isUndefined() &&
        value != Operand::machine(static_cast<MachineRegister>(std::min(place, firstSlotPlace - 1)))) {
      add(demands_[place], {value, bits, user});
    }
  }
  static void add(std::vector<Demand>& list, const Demand& demand) {
    const auto same =
        std::find_if(list.begin(), list.end(), [&](const Demand& it) { return it.value == demand.value; });
    same == list.end() ? list.push_back(demand) : void(same->bits = std::max(same->bits, demand.bits));
  }
  std::vector<Demand> take(Place place) {
    auto entry = demands_.extract(place);
    return entry ? std::move(entry.mapped()) : std::vector<Demand>();
  }
  // The place is written with `value`.
  void satisfy(Place place, const Operand& value) {
    for (const Demand& demand : take(place)) {
      if (demand.value != value) reject(demand.user, "on some path another value has replaced an operand");
    }
  }

  void crossOriginal(InstructionId id, bool raisesDemands) {
    const auto defs = allocated_.defs(id);
    for (size_t i = 0; i < defs.size(); i++) satisfy(defs[i].id, sourceOf(original_.defs(id)[i]));
    if (allocated_.rowOf(id).has(trait::Call)) {
      for (const MachineRegister reg : RegistersIn{file_.allAllocatable() & ~file_.calleeSaved})
        satisfy(reg, {});
    }
    for (size_t i = 0; raisesDemands && i < original_[id].useCount; i++) {
      const Operand& use = allocatedUse(id, i);
      if (originalUse(id, i).isRegister())
        raise(use.id + (use.isSlot() ? firstSlotPlace : 0), originalUse(id, i), UINT32_MAX, id);
    }
  }

  // It has to be what defines each value that is demanded of it, and to read nothing that varies.
  void crossRecomputed(InstructionId id) {
    const auto isSame = [&](const Operand& before, const Operand& after) {
      if (before.isUndefined()) return after == allocated_.defs(id)[0];
      return before == after && !before.isRegister() &&
             (!before.isMachine() || file_.registers[before.id].isConstant);
    };
    for (const Demand& demand : take(allocated_.defs(id)[0].id)) {
      const InstructionId model =
          demand.value.isRegister() ? definitions_[demand.value.reg()] : InstructionId();
      if (!model || original_[model].opcode != allocated_[id].opcode ||
          !std::ranges::equal(original_.uses(model), allocated_.uses(id), isSame))
        reject(demand.user, "an operand is recomputed wrongly");
    }
  }

  // The register that an added instruction copies, or null if it builds a constant.
  const Operand* copiedRegister(InstructionId id) const {
    const Operand* source = nullptr;
    for (const Operand& use : allocated_.uses(id)) {
      if (use.isImmediate() && use.value != 0) return nullptr;
      if (use.isMachine() && !file_.registers[use.id].isConstant) source = &use;
    }
    return source;
  }

  void crossAdded(InstructionId id) {
    if ((allocated_[id].flags & Instruction::Recomputed) != 0) return crossRecomputed(id);
    const OpcodeRow& row = allocated_.rowOf(id);
    const auto operands = allocated_.operands(id);
    const auto slot =
        std::find_if(operands.begin(), operands.end(), [](const Operand& it) { return it.isSlot(); });
    if (slot != operands.end()) {
      const auto reg =
          std::find_if(operands.begin(), operands.end(), [](const Operand& it) { return it.isMachine(); });
      const auto bits = std::min<uint64_t>(row.roles[static_cast<size_t>(reg - operands.begin())].bits,
                                           8 * allocated_.slots[slot->slot()].size);
      const Place place = firstSlotPlace + slot->id;
      return row.has(trait::WritesMemory) ? transfer(place, reg->id, bits) : transfer(reg->id, place, bits);
    }
    if (const Operand* source = copiedRegister(id)) return transfer(operands[0].id, source->id, UINT32_MAX);
    if (const auto found = demands_.find(operands[0].id); found != demands_.end()) {
      const Operand first = found->second.front().value;
      satisfy(operands[0].id, first.isImmediate() ? first : Operand());
    }
  }

  void transfer(Place to, Place from, uint64_t bits) {
    for (const Demand& demand : take(to)) {
      if (demand.bits > bits) reject(demand.user, "an operand was spilled at less than its width");
      raise(from, demand.value, demand.bits, demand.user);
    }
  }

  // A copy to the stack pointer has become the move that writes it, and has no result to demand.
  void demandCopiedToMachine(InstructionId move, InstructionId& copy) {
    while (copy && !isCopyToMachine(copy)) copy = original_[copy].previous;
    if (!copy) reject(move, "it writes a reserved register");
    raise(allocated_.defs(move)[0].id, original_.uses(copy)[0], 64, move);
    copy = original_[copy].previous;
  }

  void walk(BlockId block, bool raisesDemands) {
    InstructionId copy = isOriginal(block) ? original_[block].last : InstructionId();
    for (InstructionId id = allocated_[block].last; id; id = allocated_[id].previous) {
      if (isOriginal(id)) {
        crossOriginal(id, raisesDemands);
      } else if (!allocated_.rowOf(id).has(trait::Terminator)) {
        const auto defs = allocated_.defs(id);
        if (raisesDemands && !defs.empty() &&
            (maskOf(defs[0].machineRegister()) & file_.allAllocatable()) == 0) {
          demandCopiedToMachine(id, copy);
        }
        crossAdded(id);
      }
    }
    for (const auto& [place, list] : std::exchange(demands_, {})) {
      for (const Demand& demand : list) leave(block, place, demand);
    }
  }

  void leave(BlockId block, Place place, const Demand& demand) {
    if (block == allocated_.entry())
      reject(demand.user, "on some path an operand never reaches its register");
    const bool isPhi = demand.value.isRegister() && phiBlocks_[demand.value.reg()] == block;
    for (const BlockId predecessor : graph_.predecessors(block)) {
      Demand passed = demand;
      if (isPhi) {
        const BlockId label = isOriginal(predecessor) ? predecessor : graph_.predecessors(predecessor)[0];
        const auto input = phiInputs_.find({demand.value.id, label.index});
        if (input == phiInputs_.end()) continue;
        passed.value = sourceOf(input->second);
        if (passed.value.isUndefined()) continue;
        if (input->second.isRegister())
          passed.bits = std::min(passed.bits, bitsOf(original_.registers[input->second.reg()].type));
      }
      const Operand& value = passed.value;
      const uint64_t kindAndBits = static_cast<uint64_t>(value.kind) << 16 | passed.bits;
      if (!seen_
               .insert({uint64_t{predecessor.index} << 32 | place, kindAndBits << 32 | value.id,
                        static_cast<uint64_t>(value.value)})
               .second)
        continue;
      if (pending_[predecessor].empty()) toVisit_.push_back(predecessor);
      pending_[predecessor].emplace_back(place, passed);
    }
  }

  const Function& original_;
  const Function& allocated_;
  const RegisterFile& file_;
  ControlFlowGraph graph_;
  IdVector<RegisterId, Operand> sources_;  // of copies
  IdVector<RegisterId, InstructionId> definitions_;
  IdVector<RegisterId, BlockId> phiBlocks_;
  boost::unordered_flat_map<std::pair<uint32_t, uint32_t>, Operand> phiInputs_;  // by result and predecessor

  std::map<Place, std::vector<Demand>> demands_;  // at the point that the walk has reached
  IdVector<BlockId, Demands> pending_;            // at the end of a block
  std::vector<BlockId> toVisit_;
  boost::unordered_flat_set<std::array<uint64_t, 3>> seen_;
};

}  // namespace

void checkAllocation(const Function& original, const Function& allocated) {
  AllocationChecker(original, allocated).run();
}

}  // namespace usm
