#pragma once

#include <vector>

#include "engine/ir/register_file.h"
#include "engine/regalloc/move_builder.h"

namespace usm {

// Orders moves that have to happen all at once, as those of a block's phis do.
class ParallelMove {
 public:
  // Once per function, when all slots that can take part exist.
  void reset(Function& function, const RegisterFile& file, const MoveBuilder& builder,
             RegisterMask scratchCandidates);

  // `to` is a machine register or a slot, and differs from move to move; `from` may also be an integer
  // immediate, or a virtual register to rematerialise. Their types are those of the values. A move onto
  // itself protects its register.
  void add(const Operand& to, const Operand& from);
  void protect(RegisterMask registers) { busy_ |= registers; }
  bool isEmpty() const { return moves_.empty(); }
  // Emits the moves that have been added, and forgets them.
  void emit(const Inserter& at);
  void clear();

 private:
  static constexpr uint32_t noMove = UINT32_MAX;
  struct Move {
    Operand to;
    Operand from;
    bool isDone = false;
  };
  struct Place {
    uint32_t readerCount = 0;
    uint32_t writer = noMove;
  };

  Place& placeOf(const Operand& operand);
  void emitChain(const Inserter& at, uint32_t index);
  void breakCycle(const Inserter& at, uint32_t index);
  void transfer(const Inserter& at, const Operand& to, const Operand& from);
  RegisterMask freeRegisters(Type type) const;
  Type widestVector();
  SlotId spareSlot(SlotId& slot);

  Function* function_ = nullptr;
  const RegisterFile* file_ = nullptr;
  const MoveBuilder* builder_ = nullptr;
  RegisterMask scratchCandidates_ = 0;
  RegisterMask busy_ = 0;
  std::vector<Move> moves_;
  std::vector<Place> places_;       // machine registers, then slots; all empty between uses
  Type widestVector_ = Type::None;  // once it has been asked for
  SlotId cycleSlot_;
  SlotId borrowSlot_;
};

}  // namespace usm
