// What no single immediate can hold.
#include "isa/aarch64/expansions.h"

#include <algorithm>

namespace usm::aarch64 {
namespace {

constexpr uint64_t halfMask = 0xFFFF;

unsigned countHalves(uint64_t value, unsigned width, uint64_t half) {
  unsigned count = 0;
  for (unsigned shift = 0; shift < width; shift += 16) count += (value >> shift & halfMask) == half ? 1 : 0;
  return count;
}

}  // namespace

// movz starts from zeros and movn from ones, and movk then puts in each half that differs.
void loadConstant(const Inserter& at, MachineRegister to, const Operand& constant) {
  const bool isNarrow =
      isIntegerUpTo(constant.type, 32) || static_cast<uint64_t>(constant.value) <= UINT32_MAX;
  const Size size = isNarrow ? Size::W : Size::X;
  const unsigned width = widthOf(size);
  const uint64_t value = zeroExtend(constant.value, width);
  const Operand target = Operand::machine(to);
  const unsigned zeros = countHalves(value, width, 0);
  const unsigned ones = countHalves(value, width, halfMask);
  if (std::max(zeros, ones) + 1 < width / 16 && logicalImmediate(static_cast<int64_t>(value), size)) {
    return emitAt(at, rowFor(Op::Orr, size, Form::Immediate), {target},
                  {Operand::machine(Zero), number(static_cast<int64_t>(value))});
  }

  const uint64_t background = ones > zeros ? halfMask : 0;
  const auto halfAt = [&](unsigned shift) { return value >> shift & halfMask; };
  const auto emitHalf = [&](Op op, uint64_t half, unsigned shift) {
    const Operand bits = Operand::immediate(Type::I16, static_cast<int64_t>(half));
    shift == 0 ? emitAt(at, rowFor(op, size), {target}, {bits})
               : emitAt(at, rowFor(op, size, Form::Shifted), {target}, {bits, number(shift)});
  };
  const uint64_t differing = zeroExtend(static_cast<int64_t>(background == 0 ? value : ~value), width);
  const unsigned first = differing == 0 ? 0 : static_cast<unsigned>(std::countr_zero(differing)) / 16 * 16;
  emitHalf(background == 0 ? Op::Movz : Op::Movn, halfAt(first) ^ background, first);
  for (unsigned shift = first + 16; shift < width; shift += 16) {
    if (halfAt(shift) != background) emitHalf(Op::Movk, halfAt(shift), shift);
  }
}

void addOffset(const Inserter& at, MachineRegister to, MachineRegister from, int64_t offset) {
  const Op op = offset < 0 ? Op::Sub : Op::Add;
  const int64_t distance = std::abs(offset);
  const Operand target = Operand::machine(to);
  Operand source = Operand::machine(from);
  if (distance >= 1 << 24) {
    loadConstant(at, Scratch, number(distance));
    return emitAt(at, rowFor(op, Size::X, from == Sp ? Form::Stack : Form::Plain), {target},
                  {source, Operand::machine(Scratch)});
  }
  for (const int64_t part : {distance & ~0xFFF, distance & 0xFFF}) {
    if (part != 0)
      emitAt(at, rowFor(op, Size::X, Form::Immediate), {target},
             {std::exchange(source, target), number(part)});
  }
  if (source != target) emitAt(at, rowFor(Op::Lea), {target}, {source, noIndex});
}

int64_t firstStepOf(int64_t offset) {
  constexpr int64_t longest = 0xFFF000;
  const int64_t distance = std::abs(offset);
  const int64_t step = distance <= 0xFFF ? distance : std::min(distance & ~0xFFF, longest);
  return offset < 0 ? -step : step;
}

}  // namespace usm::aarch64
