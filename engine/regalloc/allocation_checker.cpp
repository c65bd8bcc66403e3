// Works backwards. Each use raises a demand: this place must hold so many bits of that value. A move, spill
// or reload passes the demands on its destination to its source, and a phi passes them to its input. Any
// other write to a place must be the very definition that is demanded there, or make the same constant, and
// no demand may reach the function's entry. A demand enters each block once, so the cost is that of the
// live ranges.
//
// The flags have no values. Their reader demands only that the last writer be one of the original's.
#include "engine/regalloc/allocation_checker.h"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "engine/ir/exceptions.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/allocation_shape.h"
#include "engine/regalloc/move_semantics.h"

namespace usm {
namespace {

// A machine register, or a slot after those.
using Place = uint32_t;
constexpr Place firstSlotPlace = 256;

Place placeOf(const Operand& operand) { return operand.id + (operand.isSlot() ? firstSlotPlace : 0); }

// Selectors rely on how a narrow integer is extended in its register, so all of the register is the value.
constexpr unsigned integerBits = 64;

struct Value {
  Operand name;  // a virtual register, an immediate, or a machine register that is not allocated
  unsigned bits = 0;
};

struct Demand {
  Value value;
  InstructionId user;
  uint64_t settledBits = 0;  // of an immediate: those that later steps of its sequence set
};
using Demands = std::vector<std::pair<Place, Demand>>;

class AllocationChecker {
 public:
  AllocationChecker(const Function& original, const Function& allocated)
      : original_(original),
        allocated_(allocated),
        file_(allocated.isa->target->registerFile()),
        semantics_(*allocated.isa->target->moveSemantics),
        shape_(original, allocated) {
    pending_.assign(allocated.blockCount());
    indexOriginal();
  }

  void run() {
    for (const BlockId block : shape_.graph().reversePostorder()) {
      shape_.check(block);
      if (endsWithInvoke(allocated_, block)) checkAfterInvoke(block);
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
          sources_[defs[0].reg()] = narrowed(valueOf(uses[0]), widthOf(defs[0].reg()));
        if (defs.size() == 1 && defs[0].isRegister()) definitions_[defs[0].reg()] = id;
        if (!original_.isPhi(id)) continue;
        phiBlocks_[defs[0].reg()] = block;
        for (size_t i = 0; i < uses.size(); i += 2) phiInputs_[{defs[0].id, uses[i].id}] = uses[i + 1];
      }
    }
  }

  unsigned widthOf(RegisterId id) const {
    const Register& reg = original_.registers[id];
    if (isInteger(reg.type)) return integerBits;
    // Machine code that names a register of which calls keep a part has asked for no more than that part.
    unsigned bits = bitsOf(reg.type);
    for (const Convention& convention : file_.conventions) {
      if ((maskOf(reg.home) & convention.preserved) != 0)
        bits = std::min(bits, convention.preservedFloatBits);
    }
    return bits;
  }

  static Value narrowed(const Value& value, unsigned bits) {
    return {value.name, std::min(value.bits, bits)};
  }

  // In SSA form a copy equals its source wherever the copy is live, so the two are one value here.
  Value valueOf(const Operand& use) const {
    if (use.isRegister() && !sources_[use.reg()].name.isNone()) return sources_[use.reg()];
    if (!use.isImmediate() && !isZeroRegister(use))
      return {{0, use.id, Type::None, Operand::noDetail, use.kind},
              use.isRegister() ? widthOf(use.reg()) : integerBits};
    const bool clearsUpperHalf = semantics_.zeroExtendsNarrowImmediates && bitsOf(use.type) <= 32;
    return {Operand::immediate(Type::I64, clearsUpperHalf ? use.value & UINT32_MAX : use.value), integerBits};
  }

  bool isZeroRegister(const Operand& operand) const {
    return operand.isMachine() && file_.registers[operand.id].isConstant;
  }
  bool isFlags(Place place) const {
    return place < file_.registers.size() && file_.registers[place].type == Type::Flags;
  }
  bool isReserved(const Operand& operand) const {
    return operand.isMachine() && !isFlags(operand.id) && !isZeroRegister(operand) &&
           (maskOf(operand.machineRegister()) & file_.allAllocatable()) == 0;
  }

  void raise(Place place, const Demand& demand) {
    const Operand& name = demand.value.name;
    if (name.isUndefined() || (name.isMachine() && name.id == place && !isFlags(place))) return;
    std::vector<Demand>& list = demands_[place];
    const auto same = std::ranges::find_if(list, [&](const Demand& it) {
      return it.value.name == name && it.settledBits == demand.settledBits;
    });
    if (same == list.end()) return list.push_back(demand);
    same->value.bits = std::max(same->value.bits, demand.value.bits);
  }

  std::vector<Demand> take(Place place) {
    auto entry = demands_.extract(place);
    return entry ? std::move(entry.mapped()) : std::vector<Demand>();
  }

  // The place is written with the named value, or with nothing that has a name.
  void satisfy(Place place, const Operand& name = {}) {
    for (const Demand& demand : take(place)) {
      if (demand.value.name == name) continue;
      shape_.reject(demand.user, isFlags(place)
                                     ? "on some path the flags are overwritten before it reads them"
                                     : "on some path another value has replaced an operand");
    }
  }

  // The results in fixed registers that an instruction leaves unsaid.
  std::span<const OperandRole> implicitDefs(InstructionId id) const {
    const OpcodeRow& row = allocated_.rowOf(id);
    return std::span(row.roles)
        .first(row.defCount)
        .subspan(std::min<size_t>(allocated_[id].defCount, row.defCount));
  }

  void crossCall(InstructionId call) {
    const Convention& callee = file_.conventions[original_.callSiteOf(call).convention];
    for (const MachineRegister reg : RegistersIn{file_.allAllocatable() & ~callee.preserved}) satisfy(reg);
    keepLowBits(file_.allocatable[1] & callee.preserved, callee.preservedFloatBits,
                "on some path a call preserves only part of an operand");
  }

  void keepLowBits(RegisterMask registers, unsigned bits, std::string_view fault) {
    for (const MachineRegister reg : RegistersIn{registers}) {
      for (const Demand& demand : take(reg)) {
        if (demand.value.bits > bits) shape_.reject(demand.user, fault);
        raise(reg, demand);
      }
    }
  }

  void raiseDemandsOf(InstructionId id) {
    const OpcodeRow& row = original_.rowOf(id);
    const size_t useCount = original_[id].useCount;
    for (size_t i = 0; i < useCount; i++) {
      const Operand& use = shape_.originalUse(id, i);
      if (use.isRegister()) raise(placeOf(shape_.allocatedUse(id, i)), {valueOf(use), id});
    }
    for (size_t i = 0; i < row.useCount; i++) {
      const MachineRegister reg = row.use(i).fixed;
      if (isFlags(reg) && (i >= useCount || !original_.uses(id)[i].isUndefined()))
        raise(reg, {{Operand::machine(reg)}, id});
    }
  }

  void crossOriginal(InstructionId id, bool raisesDemands) {
    const auto defs = allocated_.defs(id);
    for (size_t i = 0; i < defs.size(); i++) satisfy(defs[i].id, valueOf(original_.defs(id)[i]).name);
    for (const OperandRole& role : implicitDefs(id)) satisfy(role.fixed, Operand::machine(role.fixed));
    if (allocated_.rowOf(id).has(trait::Call)) crossCall(id);
    if (raisesDemands) raiseDemandsOf(id);
  }

  // It has to be what defines each value that is demanded of it, and to read nothing that varies.
  void crossRematerialized(InstructionId id) {
    const Operand& result = allocated_.defs(id)[0];
    const auto isSame = [&](const Operand& before, const Operand& after) {
      return after == (before.isUndefined() ? result : before);
    };
    for (const Demand& demand : take(result.id)) {
      const Operand& name = demand.value.name;
      const InstructionId model = name.isRegister() ? definitions_[name.reg()] : InstructionId();
      if (!model || original_[model].opcode != allocated_[id].opcode || !shape_.isRepeatable(model) ||
          !std::ranges::equal(original_.uses(model), allocated_.uses(id), isSame))
        shape_.reject(demand.user, "an operand is rematerialised wrongly");
    }
  }

  void crossConstant(Place to, uint64_t constant, uint64_t keptBits) {
    for (Demand demand : take(to)) {
      const Operand& name = demand.value.name;
      if (!name.isImmediate()) shape_.reject(demand.user, "on some path a constant has replaced an operand");
      if (((static_cast<uint64_t>(name.value) ^ constant) & ~keptBits & ~demand.settledBits) != 0)
        shape_.reject(demand.user, "a constant is built with the wrong value");
      demand.settledBits |= ~keptBits;
      if (demand.settledBits != UINT64_MAX) raise(to, demand);
    }
  }

  void crossMove(InstructionId id, const DecodedMove& move) {
    if (move.to.isSlot()) {
      if (move.to.id < original_.slots.size()) shape_.reject(id, "it spills into the program's own memory");
      if (move.bits > 8 * allocated_.slots[move.to.slot()].size) shape_.reject(id, "it overruns its slot");
    }
    if (move.from.isImmediate() || (isZeroRegister(move.from) && move.bits == integerBits))
      return crossConstant(placeOf(move.to), static_cast<uint64_t>(move.from.value), move.keptBits);
    for (const Demand& demand : take(placeOf(move.to))) {
      if (demand.value.bits > move.bits)
        shape_.reject(demand.user, "an operand is moved at less than its width");
      raise(placeOf(move.from), demand);
    }
  }

  void crossAdded(InstructionId id) {
    for (const OperandRole& role : implicitDefs(id)) satisfy(role.fixed);
    const auto defs = allocated_.defs(id);
    for (size_t i = 1; i < defs.size(); i++) satisfy(defs[i].id);
    if ((allocated_[id].flags & Instruction::Rematerialized) != 0) return crossRematerialized(id);
    if (const DecodedMove move = semantics_.decode(allocated_, id)) return crossMove(id, move);
    if (const unsigned kept =
            semantics_.vectorBitsKeptBy != nullptr ? semantics_.vectorBitsKeptBy(allocated_, id) : 0)
      return keepLowBits(file_.allocatable[1], kept, "on some path the upper part of an operand is cleared");
    if (allocated_.rowOf(id).has(trait::WritesMemory | trait::Effect | trait::Call))
      shape_.reject(id, "the original has no such effect");
    if (!defs.empty()) satisfy(defs[0].id);
  }

  // The nearest copy at or above `id` in the original that changes a reserved register.
  InstructionId findCopyToReserved(InstructionId id) const {
    for (; id; id = original_[id].previous) {
      if (original_[id].opcode != core::Copy) continue;
      const Operand& to = original_.defs(id)[0];
      const Operand& from = original_.uses(id)[0];
      if (to.isMachine() && !isZeroRegister(to) && !(from.isMachine() && from.id == to.id)) break;
    }
    return id;
  }

  // A copy to the stack pointer has become the move that writes it, and has no reader to raise a demand.
  void demandCopyToReserved(InstructionId move, InstructionId& copy) {
    const auto defs = allocated_.defs(move);
    if (std::ranges::none_of(defs, [&](const Operand& def) { return isReserved(def); })) return;
    // An earlier step of a constant's sequence.
    if (const auto open = demands_.find(defs[0].id);
        open != demands_.end() && open->second[0].settledBits != 0)
      return;
    copy = findCopyToReserved(copy);
    if (!copy || original_.defs(copy)[0].id != defs[0].id)
      shape_.reject(move, "it writes a reserved register");
    raise(defs[0].id, {valueOf(original_.uses(copy)[0]), move});
    copy = original_[copy].previous;
  }

  // An exception skips what follows the call, so the pad must not depend on any of it.
  void checkAfterInvoke(BlockId block) const {
    const InstructionId call = invokeOf(allocated_, block);
    for (InstructionId id = allocated_[call].next; id != allocated_[block].last; id = allocated_[id].next) {
      const DecodedMove move = shape_.isOriginal(id) ? DecodedMove() : semantics_.decode(allocated_, id);
      const auto isSource = [&](const Operand& def) {
        return move.from.isMachine() && def.id == move.from.id;
      };
      if (!move || !move.to.isSlot() || std::ranges::none_of(allocated_.defs(call), isSource))
        shape_.reject(id, "only the spill of a result may follow an invoke");
    }
    if (!shape_.isOriginal(landingPadOf(allocated_, block))) shape_.reject(call, "its unwind edge has moves");
  }

  void walk(BlockId block, bool raisesDemands) {
    InstructionId copy = shape_.isOriginal(block) ? original_[block].last : InstructionId();
    for (InstructionId id = allocated_[block].last; id; id = allocated_[id].previous) {
      if (shape_.isOriginal(id)) {
        crossOriginal(id, raisesDemands);
        continue;
      }
      if (raisesDemands) demandCopyToReserved(id, copy);
      crossAdded(id);
    }
    if (const InstructionId lost = raisesDemands ? findCopyToReserved(copy) : InstructionId())
      shape_.reject(lost, "it has been lost or moved");
    for (const auto& [place, list] : std::exchange(demands_, {})) {
      for (const Demand& demand : list) leave(block, place, demand);
    }
  }

  void leave(BlockId block, Place place, const Demand& demand) {
    if (demand.settledBits != 0) shape_.reject(demand.user, "a constant is built only in part");
    if (block == allocated_.entry() && !isFlags(place))
      shape_.reject(demand.user, "on some path an operand never reaches its register");
    const ControlFlowGraph& graph = shape_.graph();
    const Operand& name = demand.value.name;
    const bool isPhi = name.isRegister() && phiBlocks_[name.reg()] == block;
    for (const BlockId predecessor : graph.predecessors(block)) {
      Value value = demand.value;
      if (isPhi) {
        const BlockId label =
            shape_.isOriginal(predecessor) ? predecessor : graph.predecessors(predecessor)[0];
        const auto input = phiInputs_.find({name.id, label.index});
        if (input == phiInputs_.end()) continue;
        value = narrowed(valueOf(input->second), value.bits);
        if (value.name.isUndefined()) continue;
      }
      const uint64_t kindAndBits = static_cast<uint64_t>(value.name.kind) << 16 | value.bits;
      if (!seen_
               .insert({uint64_t{predecessor.index} << 32 | place, kindAndBits << 32 | value.name.id,
                        static_cast<uint64_t>(value.name.value)})
               .second)
        continue;
      if (pending_[predecessor].empty()) toVisit_.push_back(predecessor);
      pending_[predecessor].emplace_back(place, Demand{value, demand.user});
    }
  }

  const Function& original_;
  const Function& allocated_;
  const RegisterFile& file_;
  const MoveSemantics& semantics_;
  AllocationShape shape_;
  IdVector<RegisterId, Value> sources_;  // of copies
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
  if (allocated.isa->target->moveSemantics == nullptr) {
    fail(allocated.symbol().location,
         "verifying the allocation is not supported: {} does not describe its moves", allocated.isa->name);
  }
  AllocationChecker(original, allocated).run();
}

}  // namespace usm
