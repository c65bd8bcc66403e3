#include "engine/regalloc/frame_layout.h"

namespace usm {

void FrameLayout::scan(const Function& function, const RegisterFile& file) {
  writtenRegisters = 0;
  hasCalls = false;
  returns.clear();
  slotUsers.clear();
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const OpcodeRow& row = function.rowOf(id);
      hasCalls |= row.has(trait::Call);
      if (row.has(trait::Return)) returns.push_back({block, id});
      for (const Operand& def : function.defs(id)) writtenRegisters |= maskOf(def.machineRegister());
      for (const Operand& use : function.uses(id)) {
        if (use.isSlot()) slotUsers.push_back({block, id});
      }
    }
  }
  isDynamic = (writtenRegisters & maskOf(file.stackPointer)) != 0;
  savedRegisters = (writtenRegisters & file.calleeSaved & file.allAllocatable()) |
                   (isDynamic ? maskOf(file.framePointer) : 0);
}

// Small slots go first because short displacements are cheaper on every target.
void FrameLayout::placeSlots(const Function& function) {
  constexpr uint64_t smallSlotSize = 16;
  const Location location = function.symbol().location;
  uint64_t size = 0;
  const auto grow = [&](uint64_t more) {
    if (more > sizeLimit || (size += more) > sizeLimit)
      fail(location, "a frame may have at most {} bytes", sizeLimit);
  };
  offsets_.assign(function.slots.size());
  grow(function.slots[outgoingSlot].size);
  offsets_[dynamicSlot] = size = alignUp(size, stackAlignment);
  for (const bool isSmall : {true, false}) {
    for (SlotId id(fixedSlotCount); id.index < function.slots.size(); id.index++) {
      const Slot& slot = function.slots[id];
      if ((slot.size <= smallSlotSize) != isSmall) continue;
      if (slot.alignment > stackAlignment)
        fail(location, "a frame slot is aligned to at most {} bytes", stackAlignment);
      offsets_[id] = size = alignUp(size, slot.alignment);
      grow(slot.size);
    }
  }
  localSize = alignUp(size, 8);
}

Inserter FrameLayout::compute(Function& function, const RegisterFile& file) {
  const BlockId block = function.entry();
  const InstructionId entry = function[block].first;
  function.remove(block, entry);
  scan(function, file);
  placeSlots(function);
  return {&function, block, function[block].first, function[entry].location};
}

void FrameLayout::resolveSlots(Function& function, const RegisterFile& file, uint64_t incomingOffset,
                               uint64_t framePointerOffset) const {
  for (const Site& site : slotUsers) {
    for (Operand& use : function.uses(site.id)) {
      if (!use.isSlot()) continue;
      uint64_t offset = static_cast<uint64_t>(use.value) +
                        (use.slot() == incomingSlot ? incomingOffset : offsets_[use.slot()]);
      const bool isFromFramePointer = isDynamic && use.slot() != outgoingSlot && use.slot() != dynamicSlot;
      if (isFromFramePointer) offset -= framePointerOffset;
      use = Operand::machine(isFromFramePointer ? file.framePointer : file.stackPointer)
                .withValue(static_cast<int64_t>(offset));
    }
  }
  function.slots.assign(fixedSlotCount);
}

}  // namespace usm
