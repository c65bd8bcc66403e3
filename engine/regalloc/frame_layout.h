#pragma once

#include <vector>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"
#include "engine/pipeline/pass.h"

namespace usm {

// The part of an allocated function's frame that is the same on every target. From the stack pointer
// up, it holds the outgoing arguments, the small slots and the large ones. Above these the target puts
// what it saves, and then come the incoming arguments.
class FrameLayout {
 public:
  static constexpr uint64_t sizeLimit = uint64_t{1} << 30;
  static constexpr uint32_t stackAlignment = 16;

  struct Site {
    BlockId block;
    InstructionId id;
  };

  // Also removes the `entry` instruction. When optimising, the paths that need no frame get none.
  void compute(Function& function, const RegisterFile& file, const PassContext& context);

  // Turns each slot operand into a machine register and a displacement. The two offsets are from the
  // stack pointer as the prologue leaves it.
  void resolveSlots(Function& function, const RegisterFile& file, uint64_t incomingOffset,
                    uint64_t framePointerOffset) const;

  uint64_t localSize = 0;             // a multiple of 8
  RegisterMask writtenRegisters = 0;  // by the targets of instructions
  RegisterMask savedRegisters = 0;    // with the frame pointer, if the frame is dynamic
  bool isDynamic = false;             // the body moves the stack pointer, so a frame pointer is needed
  bool hasCalls = false;
  std::vector<Inserter> prologues;
  std::vector<Site> returns;  // that need an epilogue
  std::vector<Site> slotUsers;

 private:
  void scan(const Function& function, const RegisterFile& file);
  void shrinkWrap(Function& function, const RegisterFile& file, Workspace& workspace);
  void placeSlots(const Function& function);

  IdVector<SlotId, uint64_t> offsets_;
};

}  // namespace usm
