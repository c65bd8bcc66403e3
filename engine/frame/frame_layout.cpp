#include "engine/frame/frame_layout.h"

#include <algorithm>

#include "engine/frame/frame_options.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

// Each is a copy of the whole prologue, so this bounds how much shrink-wrapping adds to the code.
constexpr size_t mostPrologues = 4;

const Convention& conventionAt(const Function& function, uint8_t index) {
  return function.isa->target->registerFile().conventions[index];
}
const Convention& ownConvention(const Function& function) {
  return conventionAt(function, function.signature().convention);
}

// The registers of which a call keeps less than the caller's own convention would.
RegisterMask lostByCall(const Convention& own, const Convention& callee, const RegisterFile& file) {
  const bool keepsLessOfFloats = callee.preservedFloatBits < own.preservedFloatBits;
  return ~callee.preserved | (keepsLessOfFloats ? file.allocatable[1] : 0);
}

bool callsAndComesBack(const OpcodeRow& row) { return row.has(trait::Call) && !row.has(trait::Return); }

bool needsFrame(const Function& function, BlockId block, const RegisterFile& file) {
  const RegisterMask scratch = file.allAllocatable() & ~ownConvention(function).preserved;
  for (const InstructionId id : function.instructionsOf(block)) {
    const auto isOfFrame = [&](const Operand& use) {
      return use.isSlot() || (use.isMachine() && use.id == file.stackPointer);
    };
    const auto isPreserved = [&](const Operand& def) {
      return (maskOf(def.machineRegister()) & scratch) == 0 &&
             file.bankOf(def.machineRegister()) != Bank::Special;
    };
    if (callsAndComesBack(function.rowOf(id)) || std::ranges::any_of(function.uses(id), isOfFrame) ||
        std::ranges::any_of(function.defs(id), isPreserved))
      return true;
  }
  return false;
}

// The text of a naked function answers for the registers that it changes.
void requireNoFrame(const Function& function, bool hasOtherCode) {
  const FunctionOptions& options = function.symbol().options;
  if (hasOtherCode || function.keepsFramePointer() != When::Never ||
      options.signsReturnAddress != When::Never)
    fail(function.symbol().location,
         "a naked function cannot call, return or have a frame, except within its assembly");
}

MachineRegister freeOnEntry(const Function& function, const RegisterFile& file, RegisterMask taken) {
  const Convention& own = ownConvention(function);
  RegisterMask free = file.allocatable[0] & ~own.preserved & ~reservedRegistersOf(function, file);
  free &= ~taken & ~own.argumentMask() & ~own.hiddenArguments & ~maskOf(file.framePointer);
  if (free == 0)
    fail(function.symbol().location, "a large frame with no register to probe it is not supported");
  return lowestOf(free);
}

}  // namespace

// A block does without the frame if nothing up to its end needs it, and the same holds up to some return.
// Each way out of those blocks then gets a prologue.
void FrameLayout::shrinkWrap(Function& function, const RegisterFile& file, Workspace& workspace) {
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  const auto order = graph.reversePostorder();
  std::vector<bool> isFrameless(function.blockCount());
  const auto lacksFrame = [&](BlockId block) { return static_cast<bool>(isFrameless[block.index]); };
  for (const BlockId block : order)
    isFrameless[block.index] =
        std::ranges::all_of(graph.predecessors(block), lacksFrame) && !needsFrame(function, block, file);
  for (auto at = order.rbegin(); at != order.rend(); ++at) {
    if (!function.rowOf(function[*at].last).has(trait::Return) &&
        std::ranges::none_of(graph.successors(*at), lacksFrame))
      isFrameless[at->index] = false;
  }
  std::vector<BlockId> entries;
  std::ranges::copy_if(order, std::back_inserter(entries), [&](BlockId block) {
    return !lacksFrame(block) && std::ranges::any_of(graph.predecessors(block), lacksFrame);
  });
  if (!lacksFrame(function.entry()) || entries.size() > mostPrologues) return;
  std::erase_if(returns_, [&](const Site& site) { return lacksFrame(site.block); });
  prologues_.clear();
  for (const BlockId entry : entries) {
    const BlockId block = function.addBlock();
    const Location location = function[function[entry].first].location;
    prologues_.push_back({&function, block, function.appendJump(block, entry, location), location});
    function.editLayout().insert(std::ranges::find(function.layout(), entry), block);
    for (const BlockId from : graph.predecessors(entry)) {
      for (Operand& use : function.uses(function[from].last)) {
        if (lacksFrame(from) && use == Operand::of(entry)) function.retarget(use, block);
      }
    }
  }
}

void FrameLayout::scan(const Function& function, const RegisterFile& file) {
  const Convention& own = ownConvention(function);
  RegisterMask lostByCalls = 0;
  writtenRegisters = 0;
  hasCalls = false;
  returns_.clear();
  slotUsers.clear();
  unusualCalls.clear();
  for (const BlockId block : function.layout()) {
    for (InstructionId id = function[block].first; id; id = function[id].next) {
      const OpcodeRow& row = function.rowOf(id);
      if (row.has(trait::Call)) {
        const uint8_t convention = function.callSiteOf(id).convention;
        hasCalls |= callsAndComesBack(row);
        lostByCalls |= lostByCall(own, conventionAt(function, convention), file);
        if (convention != 0) unusualCalls.push_back({block, id});
      }
      if (row.has(trait::Return)) returns_.push_back({block, id});
      for (const Operand& def : function.defs(id)) writtenRegisters |= maskOf(def.machineRegister());
      for (const Operand& use : function.uses(id)) {
        if (use.isSlot()) slotUsers.push_back({block, id});
      }
    }
  }
  if (function.symbol().options.isNaked) {
    requireNoFrame(function, hasCalls || !returns_.empty() || !slotUsers.empty());
    writtenRegisters = localSize = 0;
  }
  isDynamic = (writtenRegisters & maskOf(file.stackPointer)) != 0;
  keepsFramePointer = applies(function.keepsFramePointer());
  savedRegisters = ((writtenRegisters | lostByCalls) & own.preserved & file.allAllocatable()) |
                   (hasFramePointer() ? maskOf(file.framePointer) : 0);
  requireUnreserved(function, file, savedRegisters, "the frame");
  const Location location = function.symbol().location;
  if (isRealigned() && (isDynamic || (writtenRegisters & maskOf(file.framePointer)) != 0))
    fail(location, "a function that writes the stack or frame pointer aligns a slot to at most {} bytes",
         stackAlignment);
  if (hasFramePointer() && (lostByCalls & maskOf(file.framePointer)) != 0)
    fail(location,
         "a call whose convention clobbers the frame pointer is not supported in a function that has one");
  // A target's prologue saves as much of a float register as C does.
  if ((savedRegisters & file.allocatable[1]) != 0 &&
      own.preservedFloatBits > file.cConvention().preservedFloatBits)
    fail(location, "saving {} bits of float registers, for the convention '{}', is not supported",
         own.preservedFloatBits, own.name);
}

// Of Convention::alsoRestored. A register that is never allocated is some instructions' scratch.
RegisterMask FrameLayout::alsoSaved(const Function& function, const RegisterFile& file) const {
  RegisterMask saved = ownConvention(function).alsoRestored;
  if (saved == 0) return 0;
  if (!hasCalls) saved &= writtenRegisters | maskOf(probeLimit) | ~file.allAllocatable();
  for (const Site& site : returns_) {
    for (const Operand& use : function.uses(site.id))
      saved &= use.isMachine() ? ~maskOf(use.machineRegister()) : saved;
  }
  return saved & ~reservedRegistersOf(function, file);
}

// Small slots go first because short displacements are cheaper on every target.
void FrameLayout::placeSlots(const Function& function) {
  const Location location = function.symbol().location;
  uint64_t size = 0;
  const auto grow = [&](uint64_t more) {
    if (more > sizeLimit || (size += more) > sizeLimit)
      fail(location, "a frame may have at most {} bytes", sizeLimit);
  };
  offsets_.assign(function.slots.size());
  alignment = std::max(stackAlignment, function.slots[outgoingSlot].alignment);
  grow(function.slots[outgoingSlot].size);
  offsets_[dynamicSlot] = size = alignUp(size, stackAlignment);
  for (const bool isSmall : {true, false}) {
    for (SlotId id(fixedSlotCount); id.index < function.slots.size(); id.index++) {
      const Slot& slot = function.slots[id];
      if ((slot.size <= smallSlotSize) != isSmall) continue;
      alignment = std::max(alignment, slot.alignment);
      offsets_[id] = size = alignUp(size, slot.alignment);
      grow(slot.size);
    }
  }
  localSize = alignUp(size, 8);
  if (const uint32_t limit = function.isa->target->largestSlotAlignment; alignment > limit)
    fail(location, "a frame slot is aligned to at most {} bytes", limit);
}

void FrameLayout::compute(Function& function, const RegisterFile& file, const PassContext& context,
                          uint64_t largestUnprobed, RegisterMask probeScratch) {
  const BlockId block = function.entry();
  const InstructionId entry = function[block].first;
  entryTargets = 0;
  for (const Operand& def : function.defs(entry)) entryTargets |= maskOf(def.machineRegister());
  function.remove(block, entry);
  placeSlots(function);
  scan(function, file);
  prologues_.assign(1, {&function, block, function[block].first, function[entry].location});
  const uint64_t padding = isRealigned() ? alignment : 0;
  probeLimit = localSize + padding > largestUnprobed
                   ? freeOnEntry(function, file, entryTargets | probeScratch)
                   : noMachineRegister;
  savedRegisters |= alsoSaved(function, file);
  const FunctionOptions& options = function.symbol().options;
  const bool isWantedEverywhere = function.keepsFramePointer() == When::Always ||
                                  ownConvention(function).alsoRestored != 0 ||
                                  options.signsReturnAddress == When::Always;
  // Written machine code may keep the flags from block to block, which a prologue would change.
  if (context.optimizes() && function.module().isa->target == nullptr && probeLimit == noMachineRegister &&
      !isWantedEverywhere)
    shrinkWrap(function, file, context.workspace);
}

bool FrameLayout::clobbersLink(const Function& function, const RegisterFile& file,
                               MachineRegister link) const {
  if (hasCalls) requireUnreserved(function, file, maskOf(link), "a call");
  return hasCalls || (writtenRegisters & maskOf(link)) != 0;
}

void FrameLayout::resolveSlots(Function& function, const RegisterFile& file, uint64_t incomingOffset,
                               uint64_t framePointerOffset) const {
  const auto resolve = [&](Operand& use) {
    if (!use.isSlot()) return;
    uint64_t offset = static_cast<uint64_t>(use.value) +
                      (use.slot() == incomingSlot ? incomingOffset : offsets_[use.slot()]);
    const bool isFromFramePointer = isDynamic ? use.slot() != outgoingSlot && use.slot() != dynamicSlot
                                              : isRealigned() && use.slot() == incomingSlot;
    if (isFromFramePointer) offset -= framePointerOffset;
    use = Operand::machine(isFromFramePointer ? file.framePointer : file.stackPointer)
              .withValue(static_cast<int64_t>(offset));
  };
  for (const Site& site : slotUsers) std::ranges::for_each(function.uses(site.id), resolve);
  for (ValueLocations::Range& range : function.valueLocations.ranges) {
    resolve(range.place);
    if (range.definition) std::ranges::for_each(function.uses(range.definition), resolve);
  }
  function.variables.forEach([&](VariableNote& note) { resolve(note.value); });
  const auto depth = static_cast<int64_t>(incomingOffset);
  function.valueLocations.stackDepth = isDynamic || isRealigned() ? std::nullopt : std::optional(depth);
  function.valueLocations.frameDepth =
      hasFramePointer() ? std::optional(depth - static_cast<int64_t>(framePointerOffset)) : std::nullopt;
  function.slots.assign(fixedSlotCount);
}

}  // namespace usm
