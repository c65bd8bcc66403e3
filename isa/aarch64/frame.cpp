// Below the incoming arguments come the saved registers, in pairs, and then the locals. A frame pointer that
// is kept points at the saved %x29 and %x30, which are AAPCS64's frame record. One that only a dynamic frame
// needs points at the bottom of the locals, because positive offsets reach much further.
#include "engine/frame/branch_targets.h"
#include "engine/frame/frame_layout.h"
#include "engine/frame/reserved_registers.h"
#include "engine/plugin/target_parts.h"
#include "isa/aarch64/expansions.h"

namespace usm::aarch64 {
namespace {

constexpr Operand sp = Operand::machine(Sp);
// What gcc and clang allow for, below the last access of a function that calls them.
constexpr uint64_t largestUnprobed = 1024;

// The saved registers of one bank go two at a time, and the lowest ones also move the stack pointer.
class SaveArea {
 public:
  explicit SaveArea(RegisterMask registers) {
    for (const MachineRegister reg : RegistersIn{registers}) {
      if (count_ != 0 && groups_[count_ - 1].second.isNone() &&
          (groups_[count_ - 1].first.id < V0) == (reg < V0)) {
        groups_[count_ - 1].second = Operand::machine(reg);
      } else {
        groups_[count_++] = {Operand::machine(reg), {}, size_};
      }
      size_ += 8;
    }
    size_ += size_ % FrameLayout::stackAlignment;
  }

  int64_t size() const { return size_; }

  void save(const Inserter& at) const {
    for (size_t i = 0; i < count_; i++) {
      const auto& [first, second, offset] = groups_[i];
      const Op single = first.id < V0 ? Op::Store : Op::StoreFloat;
      const Op pair = first.id < V0 ? Op::StorePair : Op::StoreFloatPair;
      if (i != 0) {
        second.isNone() ? emitAt(at, rowFor(single), {}, {first, sp.withValue(offset), noIndex})
                        : emitAt(at, rowFor(pair), {}, {first, second, sp.withValue(offset), noIndex});
      } else if (second.isNone()) {
        emitAt(at, rowFor(single, Size::X, Form::PreIndexed), {sp}, {first, sp, number(-size_)});
      } else {
        emitAt(at, rowFor(pair, Size::X, Form::PreIndexed), {sp}, {first, second, sp, number(-size_)});
      }
    }
  }

  void restore(const Inserter& at) const {
    for (size_t i = count_; i-- > 0;) {
      const auto& [first, second, offset] = groups_[i];
      const Op single = first.id < V0 ? Op::Load : Op::LoadFloat;
      const Op pair = first.id < V0 ? Op::LoadPair : Op::LoadFloatPair;
      if (i != 0) {
        second.isNone() ? emitAt(at, rowFor(single), {first}, {sp.withValue(offset), noIndex})
                        : emitAt(at, rowFor(pair), {first, second}, {sp.withValue(offset), noIndex});
      } else if (second.isNone()) {
        emitAt(at, rowFor(single, Size::X, Form::PostIndexed), {first, sp}, {sp, number(size_)});
      } else {
        emitAt(at, rowFor(pair, Size::X, Form::PostIndexed), {first, second, sp}, {sp, number(size_)});
      }
    }
  }

 private:
  struct Group {
    Operand first;
    Operand second;
    int64_t offset;
  };

  std::array<Group, 32> groups_{};  // pairs, for a convention that preserves nearly every register
  size_t count_ = 0;
  int64_t size_ = 0;
};

void refuseUsersOfScratch(const Function& function) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const Encoding encoding = Encoding::of(function.rowOf(id));
      if (encoding.op == Op::Probe)
        fail(function[id].location, "'stackprobe' needs %x16, which the function writes");
      if (loadsFromPool(function, id, encoding))
        fail(function[id].location, "a constant in memory needs %x16, which the function writes");
    }
  }
}

// Gives the access a base in Scratch if its offset is out of reach, and says whether it did.
bool bringIntoReach(Function& function, const FrameLayout::Site& site) {
  const OpcodeRow& row = function.rowOf(site.id);
  size_t position = 0;
  while (row.use(position).accepts != OperandRole::Accepts::Base) position++;
  const auto reaches = [&](int64_t offset) {
    return displacement(offset, row.use(position).format, Encoding::of(row).size).has_value();
  };
  const Operand base = function.uses(site.id)[position];
  if (reaches(base.value)) return false;
  const int64_t rest = reaches(base.value & 0xFFF) ? base.value & 0xFFF : 0;
  addOffset({&function, site.block, site.id, function[site.id].location}, Scratch, base.machineRegister(),
            base.value - rest);
  function.uses(site.id)[position] = Operand::machine(Scratch).withValue(rest);
  return true;
}

// The address to return to has to outlast the epilogue.
void protectReturnAddress(const Inserter& epilogue, RegisterMask restored) {
  Function& function = *epilogue.function;
  if (Encoding::of(function.rowOf(epilogue.before)).op != Op::Ret) return;
  const Operand address = function.uses(epilogue.before)[0];
  if (address.id == Link || (restored & maskOf(address.machineRegister())) == 0) return;
  emitAt(epilogue, rowFor(Op::Mov), {Operand::machine(X17)}, {address});
  function.uses(epilogue.before)[0] = Operand::machine(X17);
}

void authenticate(const Inserter& epilogue, bool withKeyB) {
  const Function& function = *epilogue.function;
  if (Encoding::of(function.rowOf(epilogue.before)).op == Op::Ret &&
      function.uses(epilogue.before)[0].id != Link)
    fail(epilogue.location, "a signed return address has to be in %x30");
  emitAt(epilogue, rowFor(Op::Authenticate, Size::X, Form::Plain, withKeyB), {}, {});
}

}  // namespace

void buildFrame(Function& function, PassContext& context) {
  auto& frame = context.workspace.scratch<FrameLayout>();
  frame.compute(function, registerFile(), context, largestUnprobed);
  requireUnreserved(function, registerFile(), maskOf(Scratch), "the frame");
  if (frame.hasCalls) requireUnreserved(function, registerFile(), maskOf(Link), "a call");
  if ((frame.writtenRegisters & maskOf(Scratch)) != 0) refuseUsersOfScratch(function);
  const FunctionOptions& options = function.symbol().options;
  const bool savesLink =
      frame.hasCalls || frame.keepsFramePointer || (frame.writtenRegisters & maskOf(Link)) != 0;
  const bool signs =
      frame.applies(options.signsReturnAddress) || (savesLink && options.signsReturnAddress != When::Never);
  const RegisterMask saved = frame.savedRegisters | (savesLink ? maskOf(Link) : 0);
  const SaveArea area(saved);
  const auto localSize = static_cast<int64_t>(alignUp(frame.localSize, FrameLayout::stackAlignment));
  const int64_t recordOffset = int64_t{8} * std::popcount(saved & (maskOf(FramePointer) - 1));
  const int64_t framePointerOffset = frame.keepsFramePointer ? localSize + recordOffset : 0;
  frame.resolveSlots(function, registerFile(), static_cast<uint64_t>(localSize + area.size()),
                     static_cast<uint64_t>(framePointerOffset));

  for (const Inserter& prologue : frame.prologues) {
    if (signs) emitAt(prologue, rowFor(Op::Sign, Size::X, Form::Plain, options.signsWithKeyB), {}, {});
    area.save(prologue);
    if (frame.keepsFramePointer) addOffset(prologue, FramePointer, Sp, recordOffset);
    addOffset(prologue, frame.probeLimit == noMachineRegister ? MachineRegister{Sp} : frame.probeLimit, Sp,
              -localSize);
    if (frame.probeLimit != noMachineRegister)
      emitAt(prologue, rowFor(Op::Probe), {sp}, {Operand::machine(frame.probeLimit)});
    if (frame.isDynamic && !frame.keepsFramePointer)
      emitAt(prologue, rowFor(Op::Mov, Size::X, Form::Stack), {Operand::machine(FramePointer)}, {sp});
  }

  for (const FrameLayout::Site& site : frame.slotUsers) {
    if (bringIntoReach(function, site) && (frame.writtenRegisters & maskOf(Scratch)) != 0)
      fail(function[site.id].location,
           "this frame is so large that it needs %x16, which the function writes");
  }
  for (const FrameLayout::Site& site : frame.returns) {
    const Inserter epilogue{&function, site.block, site.id, function[site.id].location};
    protectReturnAddress(epilogue, saved | maskOf(Scratch));
    frame.isDynamic ? addOffset(epilogue, Sp, FramePointer, localSize - framePointerOffset)
                    : addOffset(epilogue, Sp, Sp, localSize);
    area.restore(epilogue);
    if (signs) authenticate(epilogue, options.signsWithKeyB);
  }
  markBranchTargets(function, rowFor(Op::Bti), rowFor(Op::Bti, Size::X, Form::Plain, Landing::Jump));
}

}  // namespace usm::aarch64
