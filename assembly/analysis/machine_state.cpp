#include "assembly/analysis/machine_state.h"

#include <algorithm>

namespace usm::assembly {
namespace {

// The common case of a merge, in which nothing changes.
bool covers(const Value& value, const Value& other) {
  return (value.base == Value::Unknown || (value.base == other.base && value.offset == other.offset)) &&
         ((other.residues & ~value.residues) | (other.undefined.may & ~value.undefined.may) |
          (value.undefined.must & ~other.undefined.must)) == 0 &&
         !value.undefined.isReported;
}

}  // namespace

void Undefined::include(const Undefined& other) {
  if (other.may == 0) return;
  const Undefined before = *this;
  // The cause that is kept is one that has yet to be reported, and the entry rather than a call.
  if (may == 0 || (isReported && !other.isReported) ||
      (isReported == other.isReported && !other.since && since))
    *this = other;
  must = before.must | other.must;
  may = before.may | other.may;
}

Value Value::constant(int64_t number) { return Value{.base = Constant, .residues = 1}.plus(number); }

Value Value::plus(int64_t amount) const {
  Value sum = *this;
  sum.residues = std::rotl(residues, static_cast<int>(amount & (stackAlignment - 1)));
  if (base == Unknown || __builtin_add_overflow(offset, amount, &sum.offset)) {
    sum.base = Unknown;
    sum.offset = 0;
  }
  return sum;
}

bool mergeInto(Value& value, const Value& other) {
  bool hasChanged = false;
  if (value.base != Value::Unknown && !value.is(other)) {
    // Of two origins, the one worth showing is the one that lost a value from the entry.
    if (value.isEntry() && !(other.isEntry() && !other.origin)) value.origin = other.origin;
    value.base = Value::Unknown;
    value.offset = 0;
    hasChanged = true;
  }
  // At once, or a loop's counter would cost sixteen rounds.
  if ((other.residues & ~value.residues) != 0) {
    value.residues = anyResidue;
    hasChanged = true;
  }
  Undefined& undefined = value.undefined;
  if ((undefined.may | other.undefined.may) == 0) return hasChanged;
  const Undefined before = undefined;
  undefined.include(other.undefined);
  undefined.must = before.must & other.undefined.must;
  return hasChanged || undefined.must != before.must || undefined.may != before.may ||
         undefined.isReported != before.isReported;
}

Value MachineState::load(const Value& address, uint32_t size) const {
  for (const Cell& cell : cells) {
    if (cell.base != address.base || cell.offset != address.offset) continue;
    Value value = size >= 8 && cell.size >= 8 ? cell.value : Value();
    value.undefined = cell.value.undefined.within(lowBytes(std::min(size, cell.size)));
    return value;
  }
  return {};
}

void MachineState::forget(const Value& address, int64_t size) {
  std::erase_if(cells, [&](const Cell& cell) {
    return cell.base == address.base && cell.offset < address.offset + size &&
           address.offset < int64_t{cell.offset} + cell.size;
  });
}

bool MachineState::merge(const MachineState& other, MachineRegister stackPointer, StatementId meeting) {
  bool hasChanged = other.isFrameExposed && !std::exchange(isFrameExposed, true);
  for (size_t i = 0; i < registers.size(); i++) {
    if (i != stackPointer && !covers(registers[i], other.registers[i]))
      hasChanged |= mergeInto(registers[i], other.registers[i]);
  }
  Value& stack = registers[stackPointer];
  Value incoming = other.registers[stackPointer];
  if (const uint32_t anchor = Value::anchorAt(meeting, true); !stack.is(incoming)) {
    hasChanged |= std::exchange(stack.base, anchor) != anchor;
    incoming.base = anchor;
    stack.offset = incoming.offset = 0;
  }
  hasChanged |= (incoming.residues & ~stack.residues) != 0;
  stack.residues |= incoming.residues;
  mergeInto(stack, incoming);

  const auto isLost = [&](Cell& cell) {
    const auto match = std::ranges::find_if(other.cells, [&](const Cell& it) {
      return it.base == cell.base && it.offset == cell.offset && it.size == cell.size;
    });
    hasChanged |= match == other.cells.end() || mergeInto(cell.value, match->value);
    return match == other.cells.end();
  };
  size_t kept = 0;
  for (Cell& cell : cells) {
    if (!isLost(cell)) cells[kept++] = cell;
  }
  cells.resize(kept);
  return hasChanged;
}

}  // namespace usm::assembly
