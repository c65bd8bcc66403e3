// An address is a base plus a constant. Addresses are plain integers, so a sum of an object's address and an
// unknown value may point anywhere, with one exception: nothing can hold the distance from a slot whose
// address never escapes to another object. So a variable index stays inside such a slot, and nothing else
// reaches it.
#include "passes/analysis/aliases.h"

#include "isa/portable/atomics.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/rounding.h"

namespace usm::passes {

using namespace portable;

namespace {

// What an instruction that is no plain access may read or write. Through an atomic one that has an ordering,
// that is whatever other threads can reach. A relaxed one orders nothing, and touches only its own place.
bool mayTouch(const Aliases& aliases, const Function& function, InstructionId id, const Place& place) {
  if (!isAtomic(function[id].opcode) || orderingOf(function, id) != Ordering::Relaxed)
    return !aliases.isPrivate(place);
  return aliases.mayOverlap(aliases.placeOf(function.uses(id)[0], bytesOf(accessedTypeOf(function, id))),
                            place);
}

}  // namespace

void Aliases::note(InstructionId id) {
  derive(id);
  noteEscapes(id);
}

void Aliases::derive(InstructionId id) {
  const auto defs = function_->defs(id);
  const auto uses = function_->uses(id);
  const Opcode opcode = (*function_)[id].opcode;
  for (const Operand& def : defs) {
    if (registerTypeOf(def.type) != Type::I64) continue;
    if (def.id >= addresses_.size()) addresses_.resize(function_->registers.size());
    Address& address = addresses_[def.reg()];
    address.base = def.id;
    address.baseKind = Operand::Kind::Register;
    address.offset = 0;
    if (opcode == StackSlot) {
      address.slot = def.reg();
      address.slotSize = static_cast<uint32_t>(std::min<uint64_t>(uses[0].value, UINT32_MAX));
    } else if (opcode == Extent) {
      const Address same = addressOf(uses[0]);
      address = {.offset = same.offset, .base = same.base, .baseKind = same.baseKind, .slot = same.slot};
    } else if (opcode == core::Copy || opcode == Add || (opcode == Sub && !slotOf(uses[1]))) {
      const Address left = addressOf(uses[0]);
      const Address right = addressOf(uses.back());
      address.slot = left.slot ? left.slot : right.slot;
      if (!left.isKnown() || !right.isKnown()) {
        address.baseKind = Operand::Kind::None;
      } else if (opcode == core::Copy || (opcode == Add && uses[1].isImmediate())) {
        address.base = left.base;
        address.baseKind = left.baseKind;
        address.offset = static_cast<int64_t>(static_cast<uint64_t>(left.offset) +
                                              static_cast<uint64_t>(opcode == Add ? uses[1].value : 0));
      }
    }
  }
}

void Aliases::noteEscapes(InstructionId id) {
  const Opcode opcode = (*function_)[id].opcode;
  auto uses = function_->uses(id);
  if (opcode == Jump || opcode == Load || opcode == Blit || opcode == core::Copy || isComparison(opcode) ||
      isConditionalJump(opcode) || isLifetimeMarker(opcode))
    return;
  if (opcode == Add && !(slotOf(uses[0]) && slotOf(uses[1]))) return;
  if (opcode == Sub && (!slotOf(uses[1]) || slotOf(uses[0]) == slotOf(uses[1]))) return;
  if (opcode == Store || opcode == Prefetch || isQuery(opcode)) uses = uses.subspan(1);
  for (const Operand& use : uses) {
    if (const RegisterId slot = slotOf(use)) addresses_[slot].escapes = true;
  }
}

[[gnu::flatten]] void Aliases::compute(const Function& function, Workspace& workspace) {
  function_ = &function;
  addresses_.assign(function.registers.size());
  for (const Operand& parameter : function.parameters)
    addresses_[parameter.reg()] = {.base = parameter.id, .baseKind = Operand::Kind::Register};
  bool hasSlots = false;
  const auto order = workspace.controlFlow(function).reversePostorder();
  for (const BlockId block : order) {
    for (InstructionId id = function[block].first; id; id = function[id].next) {
      if (function[id].defCount == 0) continue;
      derive(id);
      hasSlots |= function[id].opcode == StackSlot;
    }
  }
  if (!hasSlots) return;
  // A longjmp comes back along an edge that the graph lacks, so there any call has to count as touching any
  // slot.
  if (function.mayReturnTwice()) {
    for (Address& address : addresses_) address.escapes = true;
  }
  for (const BlockId block : order) {
    for (InstructionId id = function[block].first; id; id = function[id].next) noteEscapes(id);
  }
}

Aliases::Address Aliases::addressOf(const Operand& value) const {
  if (value.isRegister())
    return value.id < addresses_.size() && addresses_[value.reg()].isKnown() ? addresses_[value.reg()]
                                                                             : Address();
  if (value.isSymbol()) return {value.value, value.id, Operand::Kind::Symbol};
  return {value.value, 0, Operand::Kind::Immediate};
}

Place Aliases::placeOf(const Operand& address, uint64_t size) const {
  const Address known = addressOf(address);
  if (!known.isKnown())
    return {.base = Operand::of(address.reg(), Type::I64), .size = size, .isKnown = false};
  return {{0, known.base, Type::I64, Operand::noDetail, known.baseKind}, known.offset, size, known.slot};
}

Place Aliases::placeOf(InstructionId access) const {
  const auto operands = function_->operands(access);
  const bool isLoad = (*function_)[access].opcode == Load;
  return placeOf(operands[isLoad ? 1 : 0], accessedBytesOf(operands[isLoad ? 0 : 1].type));
}

Place Aliases::placeOfMarker(InstructionId marker) const {
  const RegisterId slot = slotOf(function_->uses(marker)[0]);
  if (!slot) return {.isKnown = false};
  return {Operand::of(slot, Type::I64), 0, addresses_[slot].slotSize, slot};
}

// An external name may be another object's alias.
const Symbol* Aliases::distinctGlobalOf(const Place& place) const {
  if (!place.base.isSymbol()) return nullptr;
  const Symbol& symbol = function_->module().symbols[place.base.symbol()];
  return symbol.dataIndex != UINT32_MAX ? &symbol : nullptr;
}

bool Aliases::isOutOfReach(const Place& place) const {
  const Symbol* global = distinctGlobalOf(place);
  return isPrivate(place) || (global != nullptr && global->isOnlyAccessedByName);
}

bool Aliases::mayOverlap(const Place& a, const Place& b) const {
  if (a.hasBaseOf(b)) {
    const uint64_t distance = static_cast<uint64_t>(b.offset) - static_cast<uint64_t>(a.offset);
    return distance < a.size || -distance < b.size;
  }
  if (!a.isKnown || !b.isKnown) return true;
  if (a.slot && a.slot == b.slot) return true;
  if (isOutOfReach(a) || isOutOfReach(b)) return false;
  const auto isSlot = [](const Place& place) { return place.slot && place.base.reg() == place.slot; };
  if (isSlot(a) || isSlot(b)) return !(isSlot(a) || a.base.isSymbol()) || !(isSlot(b) || b.base.isSymbol());
  return distinctGlobalOf(a) == nullptr || distinctGlobalOf(b) == nullptr;
}

bool Aliases::isConstant(const Place& place) const {
  return place.base.isSymbol() && function_->module().symbols[place.base.symbol()].isReadOnly;
}

bool Aliases::isAlwaysReadable(const Place& place) const {
  uint64_t size = 0;
  if (const Symbol* global = distinctGlobalOf(place)) size = function_->module().data[global->dataIndex].size;
  if (place.slot && place.base.reg() == place.slot) size = addresses_[place.slot].slotSize;
  return Place{place.base, 0, size}.covers(place);
}

// An aggregate result is written to memory, and an aggregate argument read from there.
MemoryUse Aliases::memoryUseOfCall(InstructionId call) const {
  const Operand& callee = function_->uses(call)[0];
  const auto passesAggregate = [](const Operand& operand) { return isAggregate(operand.type); };
  if (!callee.isSymbol() || callee.value != 0 ||
      std::ranges::any_of(function_->operands(call), passesAggregate))
    return MemoryUse::Any;
  return function_->module().symbols[callee.symbol()].memoryUse;
}

bool Aliases::writesMemory(InstructionId id) const {
  if ((*function_)[id].opcode == Call) return memoryUseOfCall(id) == MemoryUse::Any;
  return function_->rowOf(id).has(trait::WritesMemory | trait::Effect) && (*function_)[id].opcode != Prefetch;
}

bool Aliases::mayWrite(InstructionId id, const Place& place) const {
  if (!writesMemory(id) || isConstant(place)) return false;
  if (place.isRoundingMode) return maySetRoundingMode((*function_)[id].opcode);
  const auto uses = function_->uses(id);
  switch ((*function_)[id].opcode) {
    case Store: return mayOverlap(placeOf(id), place);
    case Blit: return mayOverlap(placeOf(uses[0], static_cast<uint64_t>(uses[2].value)), place);
    case LifetimeStart:
    case LifetimeEnd: return mayOverlap(placeOfMarker(id), place);
    default: return mayTouch(*this, *function_, id, place);
  }
}

bool Aliases::mayRead(InstructionId id, const Place& place) const {
  const auto uses = function_->uses(id);
  switch ((*function_)[id].opcode) {
    case Load: return mayOverlap(placeOf(id), place);
    case Blit: return mayOverlap(placeOf(uses[1], static_cast<uint64_t>(uses[2].value)), place);
    case Call: return memoryUseOfCall(id) != MemoryUse::None && !isPrivate(place);
    case Prefetch: return false;
    case Ret:
    case Term:
    case Trap: return !isPrivate(place);
    default:
      return function_->rowOf(id).has(trait::ReadsMemory | trait::Effect) &&
             mayTouch(*this, *function_, id, place);
  }
}

}  // namespace usm::passes
