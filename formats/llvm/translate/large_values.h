#pragma once

#include <vector>

#include "formats/llvm/translate/emitter.h"

// Values of the types that are IrType::isLarge.
namespace usm::llvm {

// The value that has been written to a new slot, which nothing else may name.
Value largeValueIn(const Emitter& out, const IrType* type, const Operand& slot);
void copyLargeValue(const Emitter& out, const IrType* type, const Operand& to, const Operand& from,
                    const MemoryAccess& access);
void clearLargeValue(const Emitter& out, const IrType* type, const Operand& address);

// What can only be settled once the whole function is there.
class LargeValues {
 public:
  Value insert(const Emitter& out, const Value& whole, const Value& inserted, uint64_t offset);
  // For the phi of addresses that has just been added.
  void notePhi(const Emitter& out, const IrType* type);
  void finish(Function& function);

 private:
  struct Phi {
    BlockId block;
    InstructionId id;
    const IrType* type;
  };
  struct Insertion {
    BlockId block;
    InstructionId slot;
    InstructionId copy;
  };

  void copyAfterPhis(Function& function) const;
  void insertInPlace(Function& function) const;

  std::vector<Phi> phis_;
  std::vector<Insertion> insertions_;
};

}  // namespace usm::llvm
