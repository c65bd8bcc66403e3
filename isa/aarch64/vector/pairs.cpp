// A load moves up to its partner and a store moves down, so that all operands are defined in time. An access
// waits for a partner only while nothing has come that it could not pass.
#include "isa/aarch64/vector/pairs.h"

#include <algorithm>
#include <array>

#include "isa/aarch64/emit.h"
#include "isa/portable/opcodes.h"

namespace usm::aarch64 {
namespace {

struct VectorAccess {
  InstructionId id;  // none if it is no plain access of a vector at a base and an offset
  bool isStore = false;
  Size size = Size::Q;
  Operand value;
  Operand base;

  int64_t end() const { return base.value + widthOf(size) / 8; }
  bool hasBaseOf(const VectorAccess& other) const {
    return other.id && base.kind == other.base.kind && base.id == other.base.id;
  }
  bool isApartFrom(const VectorAccess& other) const {
    return hasBaseOf(other) && (end() <= other.base.value || other.end() <= base.value);
  }
};

VectorAccess vectorAccessOf(const Function& function, InstructionId id) {
  if (!function.isa->owns(function[id].opcode) || function.isVolatile(id)) return {};
  const Encoding encoding = Encoding::of(function.rowOf(id));
  if (!isAnyOf(encoding.op, Op::LoadFloat, Op::StoreFloat) || encoding.size < Size::X) return {};
  const auto operands = function.operands(id);
  const bool isPlain = isVector(operands[0].type) && (operands[1].isRegister() || operands[1].isSlot()) &&
                       operands[2].isNone();
  return isPlain ? VectorAccess{id, encoding.op == Op::StoreFloat, encoding.size, operands[0], operands[1]}
                 : VectorAccess();
}

// `earlier` and `later` are in the order of the code.
bool pairUp(Function& function, BlockId block, const VectorAccess& earlier, const VectorAccess& later) {
  if (!earlier.hasBaseOf(later) || earlier.isStore != later.isStore || earlier.size != later.size)
    return false;
  const VectorAccess& low = earlier.base.value < later.base.value ? earlier : later;
  const VectorAccess& high = &low == &earlier ? later : earlier;
  if (low.end() != high.base.value || !displacement(low.base.value, field::PairAddress, low.size))
    return false;
  const InstructionId place = later.isStore ? later.id : earlier.id;
  const Inserter at{&function, block, place, function[place].location};
  later.isStore
      ? emitAt(at, rowFor(Op::StoreFloatPair, low.size), {}, {low.value, high.value, low.base, noIndex})
      : emitAt(at, rowFor(Op::LoadFloatPair, low.size), {low.value, high.value}, {low.base, noIndex});
  function.remove(block, earlier.id);
  function.remove(block, later.id);
  return true;
}

}  // namespace

bool mayPairAccesses(const Function& function) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (isAnyOf(function[id].opcode, portable::Barrier, portable::Hide)) return false;
    }
  }
  return true;
}

void pairVectorAccesses(Function& function) {
  constexpr size_t mostWaiting = 8;  // each pair that forms holds one more register until its second access
  for (const BlockId block : function.layout()) {
    std::array<VectorAccess, mostWaiting> waiting;
    size_t count = 0;
    for (const InstructionId id : function.instructionsOf(block)) {
      const OpcodeRow& row = function.rowOf(id);
      const bool changesMemory =
          row.has(trait::WritesMemory | trait::Effect | trait::Call) || function.isVolatile(id);
      if (!changesMemory && (!row.has(trait::ReadsMemory) || loadsFromPool(function, id, Encoding::of(row))))
        continue;
      const VectorAccess access = vectorAccessOf(function, id);
      bool isPaired = false;
      for (VectorAccess& other : waiting) {
        if (!other.id) continue;
        // The partner of a waiting load may yet lie where this store writes. Nor may it pass a scalar load,
        // which may be that of a flag before a barrier that has left no code.
        const bool blocks = other.isStore ? !other.isApartFrom(access)
                                          : changesMemory || !isVector(function.defs(id)[0].type);
        if (blocks || (!isPaired && (isPaired = pairUp(function, block, other, access)))) other = {};
      }
      if (access.id && !isPaired) waiting[count++ % mostWaiting] = access;
    }
  }
}

}  // namespace usm::aarch64
