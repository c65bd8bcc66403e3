// One forward walk over each block, with no fixed point: the Allocation says where each live value is at the
// block's start. A definition opens a range in its register. A move, spill or reload opens one at its
// destination for each value at its source. A range closes when its place is written, when a call clobbers
// it, or at its value's last use, which comes from exact liveness whichever allocator ran.
//
// The walk follows the allocated code and the original side by side, because only the original names the
// values, and only the allocated code has the moves.
#include "engine/regalloc/value_locator.h"

#include <algorithm>

#include "engine/plugin/target.h"
#include "engine/regalloc/optimizing/liveness.h"

namespace usm {
namespace {

class ValueLocator {
 public:
  ValueLocator(const Function& original, Function& allocated, const Allocation& allocation,
               std::span<const AddedMove> moves)
      : original_(original),
        allocated_(allocated),
        file_(allocated.isa->target->registerFile()),
        allocation_(allocation),
        ranges_(allocated.valueLocations.ranges) {
    moveOf_.assign(allocated.instructionCount(), nullptr);
    for (const AddedMove& move : moves) moveOf_[move.instruction] = &move;
  }

  bool run() {
    Workspace workspace;
    if (!liveness_.compute(original_, file_, workspace)) return false;
    allocated_.valueLocations.sites.assign(allocated_.instructionCount());
    byPlace_.reset(file_.registers.size() + allocated_.slots.size());
    byValue_.reset(original_.registers.size());
    values_.assign(original_.registers.size());
    const auto order = workspace.loops(original_).order();
    for (const BlockId block : order) indexDefinitions(block);
    for (const BlockId block : order) {
      startBlock(block);
      walk(block);
      walkSplitEdges(block, finishBlock());
    }
    return true;
  }

 private:
  using Kind = ValueLocations::Kind;
  using Range = ValueLocations::Range;
  using PlaceId = Id<struct LocatedPlaceTag>;
  static constexpr ValueLocations::Point stillOpen = ValueLocations::noPoint;

  struct Value {
    RegisterId allocatedAs;  // itself, or the source of a copy that was forwarded
    Position lastUse = 0;    // in the block at hand
    BlockId occupiesIn;      // the latest block that it entered in a register, as this occupant
    Allocation::Occupant occupant{};
  };

  // Copies are gone from the allocated code. One that the allocator dealt with names machine registers.
  bool isForwardedCopy(InstructionId id) const {
    return original_[id].opcode == core::Copy && original_.uses(id)[0].isRegister() &&
           allocated_.defs(id)[0].isRegister();
  }
  const Allocation::Value& decisionsOf(RegisterId value) const {
    return allocation_.values[values_[value].allocatedAs];
  }

  void indexDefinitions(BlockId block) {
    for (const InstructionId id : original_.instructionsOf(block)) {
      for (const Operand& def : original_.defs(id)) {
        if (!def.isRegister()) continue;
        values_[def.reg()].allocatedAs =
            isForwardedCopy(id) ? values_[original_.uses(id)[0].reg()].allocatedAs : def.reg();
        allocated_.valueLocations.values.push_back(def.reg());
      }
    }
  }

  PlaceId idOf(const Operand& place) const {
    return PlaceId(place.id + (place.isSlot() ? file_.registers.size() : 0));
  }

  void open(Range range) {
    const auto index = static_cast<uint32_t>(ranges_.size());
    range.first = point_;
    range.last = stillOpen;
    ranges_.push_back(range);
    byValue_.add(range.value, index);
    if (range.kind != Kind::Constant) byPlace_.add(idOf(range.place), index);
  }
  void open(RegisterId value, const Operand& place) {
    open({.value = value,
          .kind = place.isSlot() ? Kind::Memory : Kind::Register,
          .place = place.withType(Type::None)});
  }
  void openConstant(RegisterId value) {
    open({.value = value, .kind = Kind::Constant, .definition = decisionsOf(value).definition});
  }
  // A range that is closed at the point where it was opened is empty, and is dropped with its block's end.
  void close(uint32_t index) {
    Range& range = ranges_[index];
    if (range.last == stillOpen) range.last = point_ - 1;
  }
  void overwrite(const Operand& place) {
    for (const uint32_t index : byPlace_[idOf(place)]) close(index);
    byPlace_.clear(idOf(place));
  }

  void startBlock(BlockId block) {
    position_ = liveness_.blocks[block].start;
    for (const Allocation::Occupant& occupant : allocation_[allocation_.blocks[block].entry]) {
      values_[occupant.value].occupiesIn = block;
      values_[occupant.value].occupant = occupant;
    }
    for (const regalloc::SegmentId id : liveness_.liveInto(block)) {
      const RegisterId value = liveness_.segments[id].value;
      const Allocation::Value& decided = decisionsOf(value);
      const Value& held = values_[values_[value].allocatedAs];
      values_[value].lastUse = liveness_.segments[id].to;
      if (decided.isRematerializable) {
        openConstant(value);
        continue;
      }
      if (held.occupiesIn == block) open(value, Operand::machine(held.occupant.reg));
      if (held.occupiesIn != block || held.occupant.isSpilled || decided.isSpilledAtDefinition)
        open(value, Operand::of(decided.slot));
    }
    for (next_ = original_[block].first; original_.isPhi(next_); next_ = original_[next_].next)
      define(original_.defs(next_)[0].reg());
  }

  void define(RegisterId value) {
    values_[value].lastUse = liveness_.segments[liveness_.values[value].first].to;
    if (values_[value].lastUse == position_) return;
    const Allocation::Value& decided = decisionsOf(value);
    if (decided.isRematerializable) return openConstant(value);
    if (values_[value].allocatedAs != value) {
      for (const uint32_t index : byValue_[original_.uses(next_)[0].reg()]) {
        if (ranges_[index].last == stillOpen) open(value, Operand(ranges_[index].place));
      }
    } else {
      open(value, decided.firstRegister != noMachineRegister ? Operand::machine(decided.firstRegister)
                                                             : Operand::of(decided.slot));
    }
  }

  // What the next original instruction does to the values, once what it does to the places has been done.
  void crossOriginal() {
    position_++;
    for (const Operand& def : original_.defs(next_)) {
      if (def.isRegister()) define(def.reg());
    }
    for (const Operand& use : original_.uses(next_)) {
      if (!use.isRegister() || values_[use.reg()].lastUse != position_) continue;
      for (const uint32_t index : byValue_[use.reg()]) close(index);
    }
    next_ = original_[next_].next;
  }

  // An original instruction that is gone takes effect at once, unless it is a copy that has become a move.
  // Then its link still names the instruction that it followed, which is that move.
  void crossRemoved(InstructionId previous) {
    while (next_ && isRemoved(next_) &&
           (allocated_.defs(next_)[0].isRegister() || allocated_[next_].previous == previous))
      crossOriginal();
  }
  bool isRemoved(InstructionId id) const {
    const auto defs = allocated_.defs(id);
    return original_[id].opcode == core::Copy || (!defs.empty() && defs[0].isRegister());
  }

  void crossMove(const AddedMove& move) {
    moved_.clear();
    for (const uint32_t index : byPlace_[idOf(move.from)]) {
      const RegisterId value = ranges_[index].value;
      // A register may hold a vector and a copy of its low half, of which only the copy is spilled.
      const bool fits = !move.to.isSlot() ||
                        spillSlotFor(original_.registers[value].type).size <= spillSlotFor(move.to.type).size;
      if (ranges_[index].last == stillOpen && fits) moved_.push_back(value);
    }
    overwrite(move.to);
    for (const RegisterId value : moved_) open(value, move.to);
  }

  void crossCall(InstructionId call) {
    const Convention& callee = file_.conventions[allocated_.callSiteOf(call).convention];
    for (const MachineRegister reg : RegistersIn{file_.allAllocatable() & ~callee.preserved})
      overwrite(Operand::machine(reg));
    for (const MachineRegister reg : RegistersIn{file_.allocatable[1] & callee.preserved}) {
      for (const uint32_t index : byPlace_[PlaceId(reg)]) {
        if ((preservedFor(callee, original_.registers[ranges_[index].value]) & maskOf(reg)) == 0)
          close(index);
      }
    }
  }

  // An epilogue will come before it, which restores registers and frees the slots.
  void keepOnlyResults(InstructionId ret) {
    for (uint32_t index = firstRange_; index < ranges_.size(); index++) close(index);
    const auto uses = original_.uses(ret);
    for (size_t i = 0; i < uses.size(); i++) {
      if (uses[i].isRegister()) open(uses[i].reg(), allocated_.uses(ret)[i]);
    }
  }

  void walk(BlockId block) {
    crossRemoved({});
    for (const InstructionId id : allocated_.instructionsOf(block)) {
      const OpcodeRow& row = allocated_.rowOf(id);
      if (row.has(trait::Return)) keepOnlyResults(id);
      allocated_.valueLocations.sites[id] = {point_++, firstRange_};
      if (moveOf_[id] != nullptr) {
        crossMove(*moveOf_[id]);
      } else {
        if (row.has(trait::Call)) crossCall(id);
        for (const Operand& def : allocated_.defs(id)) overwrite(def);
      }
      if (id == next_) crossOriginal();
      crossRemoved(id);
    }
  }

  // Gives the ranges that were still open.
  std::vector<Range> finishBlock() {
    std::vector<Range> atEnd;
    uint32_t kept = firstRange_;
    for (uint32_t index = firstRange_; index < ranges_.size(); index++) {
      if (ranges_[index].last == stillOpen) atEnd.push_back(ranges_[index]);
      close(index);
      const Range range = ranges_[index];
      byValue_.clear(range.value);
      if (range.kind != Kind::Constant) byPlace_.clear(idOf(range.place));
      if (range.first <= range.last) ranges_[kept++] = range;
    }
    byValue_.recycle();
    byPlace_.recycle();
    ranges_.resize(firstRange_ = kept);
    return atEnd;
  }

  void walkSplitEdges(BlockId block, const std::vector<Range>& atEnd) {
    for (const Operand& use : allocated_.uses(allocated_[block].last)) {
      if (!use.isBlock() || use.id < original_.blockCount() ||
          allocated_.valueLocations.sites[allocated_[use.block()].first].point != ValueLocations::noPoint)
        continue;
      for (const Range& range : atEnd) open(range);
      walk(use.block());
      finishBlock();
    }
  }

  const Function& original_;
  Function& allocated_;
  const RegisterFile& file_;
  const Allocation& allocation_;
  FlatArray<Range>& ranges_;
  regalloc::Liveness liveness_;
  IdVector<InstructionId, const AddedMove*> moveOf_;
  IdVector<RegisterId, Value> values_;
  // The ranges of the block at hand, closed ones among them.
  ListPool<PlaceId, uint32_t> byPlace_;
  ListPool<RegisterId, uint32_t> byValue_;
  std::vector<RegisterId> moved_;
  uint32_t firstRange_ = 0;
  // That of the next allocated instruction. None has 0, so that an empty range can end before its start.
  ValueLocations::Point point_ = 1;
  InstructionId next_;     // in the original
  Position position_ = 0;  // of the one before that
};

}  // namespace

bool locateValues(const Function& original, Function& allocated, const Allocation& allocation,
                  std::span<const AddedMove> moves) {
  return ValueLocator(original, allocated, allocation, moves).run();
}

}  // namespace usm
