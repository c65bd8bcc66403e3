// Below the incoming arguments come the saved registers, in pairs, and then the locals. A frame pointer that
// is kept points at the saved %x29 and %x30, which are AAPCS64's frame record. One that only a dynamic frame
// needs points at the bottom of the locals, because positive offsets reach much further.
#include "engine/frame/frame_layout.h"
#include "engine/frame/frame_options.h"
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

  void save(FrameCode& at) const {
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
      if (i == 0) at.sets(Sp, Sp, -size_);
      at.saves(first.machineRegister(), offset);
      if (!second.isNone()) at.saves(second.machineRegister(), offset + 8);
    }
  }

  void restore(FrameCode& at) const {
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
      if (i == 0) at.sets(Sp, Sp, size_);
      at.restores(first.machineRegister());
      if (!second.isNone()) at.restores(second.machineRegister());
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

// It adds only immediates, one at a time, so that the frame can be found at every instruction.
void setPointer(FrameCode& code, MachineRegister to, MachineRegister from, int64_t offset) {
  while (to != from || offset != 0) {
    const int64_t step = firstStepOf(offset);
    addOffset(code, to, from, step);
    code.sets(to, std::exchange(from, to), step);
    offset -= step;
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
  addOffset(site.inserter(function), Scratch, base.machineRegister(), base.value - rest);
  function.uses(site.id)[position] = Operand::machine(Scratch).withValue(rest);
  return true;
}

// The address to return to has to outlast the epilogue.
void protectReturnAddress(const Inserter& epilogue, RegisterMask restored) {
  Function& function = *epilogue.function;
  if (Encoding::of(function.rowOf(epilogue.before)).op != Op::Ret) return;
  const Operand address = function.uses(epilogue.before)[0];
  if (address.id == Link || (restored & maskOf(address.machineRegister())) == 0) return;
  requireUnreserved(function, registerFile(), maskOf(X17), "the return address");
  emitAt(epilogue, rowFor(Op::Mov), {Operand::machine(X17)}, {address});
  function.uses(epilogue.before)[0] = Operand::machine(X17);
}

void authenticate(FrameCode& epilogue, bool withKeyB) {
  const Function& function = *epilogue.function;
  if (Encoding::of(function.rowOf(epilogue.before)).op == Op::Ret &&
      function.uses(epilogue.before)[0].id != Link)
    fail(epilogue.location, "a signed return address has to be in %x30");
  emitAt(epilogue, rowFor(Op::Authenticate, Size::X, Form::Plain, withKeyB), {}, {});
  epilogue.signs(false);
}

}  // namespace

void buildFrame(Function& function, PassContext& context) {
  auto& frame = context.workspace.scratch<FrameLayout>();
  frame.compute(function, registerFile(), context, largestUnprobed);
  requireUnreserved(function, registerFile(), maskOf(Scratch), "the frame");
  const FunctionOptions& options = function.symbol().options;
  const bool savesLink = frame.clobbersLink(function, registerFile(), Link) || frame.keepsFramePointer;
  const bool signs =
      frame.applies(options.signsReturnAddress) || (savesLink && options.signsReturnAddress != When::Never);
  const RegisterMask saved = frame.savedRegisters | (savesLink ? maskOf(Link) : 0);
  const SaveArea area(saved);
  const auto localSize = static_cast<int64_t>(alignUp(frame.localSize, FrameLayout::stackAlignment));
  const int64_t recordOffset = int64_t{8} * std::popcount(saved & (maskOf(FramePointer) - 1));
  const int64_t framePointerOffset = frame.keepsFramePointer ? localSize + recordOffset : 0;
  frame.resolveSlots(function, registerFile(), static_cast<uint64_t>(localSize + area.size()),
                     static_cast<uint64_t>(framePointerOffset));

  const auto writePrologue = [&](FrameCode& code) {
    if (signs) {
      emitAt(code, rowFor(Op::Sign, Size::X, Form::Plain, options.signsWithKeyB), {}, {});
      code.signs(true);
    }
    area.save(code);
    if (frame.keepsFramePointer) setPointer(code, FramePointer, Sp, recordOffset);
    if (frame.probeLimit == noMachineRegister) {
      setPointer(code, Sp, Sp, -localSize);
    } else {
      setPointer(code, frame.probeLimit, Sp, -localSize);
      code.probe(rowFor(Op::Probe), frame.probeLimit);
    }
    if (frame.isDynamic && !frame.keepsFramePointer) {
      emitAt(code, rowFor(Op::Mov, Size::X, Form::Stack), {Operand::machine(FramePointer)}, {sp});
      code.sets(FramePointer, Sp, 0);
    }
  };
  const auto writeEpilogue = [&](FrameCode& code) {
    protectReturnAddress(code, saved | maskOf(Scratch));
    frame.isDynamic ? setPointer(code, Sp, FramePointer, localSize - framePointerOffset)
                    : setPointer(code, Sp, Sp, localSize);
    area.restore(code);
    if (signs) authenticate(code, options.signsWithKeyB);
  };
  frame.addCode(function, writePrologue, writeEpilogue);

  const bool writesScratch = ((frame.writtenRegisters | frame.entryTargets) & maskOf(Scratch)) != 0;
  for (const FrameLayout::Site& site : frame.slotUsers) {
    if (bringIntoReach(function, site) && writesScratch)
      fail(function[site.id].location,
           "this frame is so large that it needs %x16, which the function writes");
  }
  markBranchTargets(function, rowFor(Op::Bti), rowFor(Op::Bti, Size::X, Form::Plain, Landing::Jump));
}

}  // namespace usm::aarch64
