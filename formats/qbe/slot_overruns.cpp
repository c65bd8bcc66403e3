#include "formats/qbe/slot_overruns.h"

#include <algorithm>
#include <cstdint>

#include "isa/portable/opcodes.h"

namespace usm::qbe {
namespace {

// A write that ends further out would wreck QBE's frame too, so it never runs, and is not worth the stack.
constexpr int64_t longestOverrun = 256;

// What a temporary was last assigned, in the order of the text.
struct SlotAddress {
  InstructionId slot;
  int64_t declaredSize = 0;  // of the slot
  int64_t offset = 0;
};
struct SlotAddresses : IdVector<RegisterId, SlotAddress> {};

}  // namespace

void coverSlotOverruns(Function& function, Workspace& workspace) {
  auto& addresses = workspace.scratch<SlotAddresses>();
  addresses.assign(function.registers.size());
  const auto addressIn = [&](const Operand& use) {
    return use.isRegister() ? addresses[use.reg()] : SlotAddress();
  };
  const auto cover = [&](const SlotAddress& address, int64_t byteCount) {
    const int64_t end = address.offset + byteCount;
    if (!address.slot || end <= address.declaredSize || end - address.declaredSize > longestOverrun) return;
    int64_t& size = function.uses(address.slot)[0].value;
    size = std::max(size, end);
  };
  for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
    const auto uses = function.uses(id);
    SlotAddress result;
    switch (function[id].opcode) {
      case portable::StackSlot: result = {id, uses[0].value}; break;
      case core::Copy: result = addressIn(uses[0]); break;
      case portable::Add:
        // With offsets of 32 bits, no body is long enough for their sum to overflow.
        if (!uses[1].isImmediate() || !fitsSigned(uses[1].value, 32)) break;
        result = addressIn(uses[0]);
        result.offset += uses[1].value;
        break;
      case portable::Store: cover(addressIn(uses[0]), bytesOf(uses[1].type)); break;
      case portable::Blit: cover(addressIn(uses[0]), uses[2].value); break;
      default: break;
    }
    for (const Operand& def : function.defs(id)) addresses[def.reg()] = result;
  }
}

}  // namespace usm::qbe
