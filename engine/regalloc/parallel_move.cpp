// Each place has one writer, so the moves form trees that hang off cycles. A move whose destination
// nobody still has to read is safe, and may make the move into its source safe. What remains are
// cycles, each broken by setting one value aside. No register is reserved for this: when none is free,
// the value goes to a slot, and a move between slots borrows a register and gives it back.
#include "engine/regalloc/parallel_move.h"

namespace usm {
namespace {

constexpr size_t registerPlaceCount = size_t{noMachineRegister} + 1;

RegisterMask registerIn(const Operand& operand) {
  return operand.isMachine() ? maskOf(operand.machineRegister()) : 0;
}

bool isPlace(const Operand& operand) { return operand.isMachine() || operand.isSlot(); }

}  // namespace

void ParallelMove::reset(Function& function, const RegisterFile& file, const MoveBuilder& builder,
                         RegisterMask scratchCandidates) {
  function_ = &function;
  file_ = &file;
  builder_ = &builder;
  scratchCandidates_ = scratchCandidates;
  cycleSlot_ = borrowSlot_ = {};
  widestVector_ = Type::None;
  clear();
  // With room for the two spare slots.
  places_.resize(std::max(places_.size(), registerPlaceCount + function.slots.size() + 2));
}

void ParallelMove::clear() {
  moves_.clear();
  busy_ = 0;
}

ParallelMove::Place& ParallelMove::placeOf(const Operand& operand) {
  return places_[operand.isSlot() ? registerPlaceCount + operand.id : operand.id];
}

void ParallelMove::add(const Operand& to, const Operand& from) {
  busy_ |= registerIn(to) | registerIn(from);
  if (to.kind != from.kind || to.id != from.id) moves_.push_back({to, from});
}

RegisterMask ParallelMove::freeRegisters(Type type) const {
  return file_->allocatable[static_cast<size_t>(bankOf(type))] & scratchCandidates_ & ~busy_;
}

// Of the values that have been allocated, and no less than 128 bits.
Type ParallelMove::widestVector() {
  if (widestVector_ != Type::None) return widestVector_;
  widestVector_ = Type::V128;
  const auto& values = builder_->allocation->values;
  for (RegisterId id(0); id.index < values.size(); id.index++) {
    const Type type = function_->registers[id].type;
    if (values[id].definition && bitsOf(type) > bitsOf(widestVector_)) widestVector_ = type;
  }
  return widestVector_;
}

SlotId ParallelMove::spareSlot(SlotId& slot) {
  if (!slot) slot = function_->slots.push(spillSlotFor(widestVector()));
  return slot;
}

void ParallelMove::transfer(const Inserter& at, const Operand& to, const Operand& from) {
  if (to.isMachine() || from.isMachine()) return builder_->add(at, to, from);

  const RegisterMask free = freeRegisters(to.type);
  const Operand scratch = Operand::machine(lowestOf(
      free != 0 ? free : file_->allocatable[static_cast<size_t>(bankOf(to.type))] & scratchCandidates_));
  // The lender may hold any value of its bank.
  const Type whole = file_->registers[scratch.id].type;
  const Operand lent =
      free == 0 ? Operand::of(spareSlot(borrowSlot_)).withType(isVector(whole) ? widestVector() : whole)
                : Operand();
  if (free == 0) builder_->add(at, lent, scratch);
  builder_->add(at, scratch, from);
  builder_->add(at, to, scratch);
  if (free == 0) builder_->add(at, scratch, lent);
}

void ParallelMove::emitChain(const Inserter& at, uint32_t index) {
  while (index != noMove && !moves_[index].isDone && placeOf(moves_[index].to).readerCount == 0) {
    Move& move = moves_[index];
    transfer(at, move.to, move.from);
    move.isDone = true;
    placeOf(move.to).writer = noMove;
    if (!isPlace(move.from)) return;
    placeOf(move.from).readerCount--;
    index = placeOf(move.from).writer;
  }
}

void ParallelMove::breakCycle(const Inserter& at, uint32_t index) {
  const Operand source = moves_[index].from;
  const RegisterMask free = freeRegisters(source.type);
  const Operand aside = (free != 0 ? Operand::machine(lowestOf(free)) : Operand::of(spareSlot(cycleSlot_)))
                            .withType(source.type);
  transfer(at, aside, source);
  moves_[index].from = aside;
  placeOf(aside).readerCount++;
  placeOf(source).readerCount--;
  busy_ |= registerIn(aside);
  emitChain(at, placeOf(source).writer);
  busy_ &= ~registerIn(aside);
}

void ParallelMove::emit(const Inserter& at) {
  const auto count = static_cast<uint32_t>(moves_.size());
  for (uint32_t i = 0; i < count; i++) {
    placeOf(moves_[i].to).writer = i;
    if (isPlace(moves_[i].from)) placeOf(moves_[i].from).readerCount++;
  }
  for (uint32_t i = 0; i < count; i++) emitChain(at, i);
  for (uint32_t i = 0; i < count; i++) {
    if (!moves_[i].isDone) breakCycle(at, i);
  }
  clear();
}

}  // namespace usm
