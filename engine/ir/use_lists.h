#pragma once

#include "engine/ir/function.h"
#include "engine/support/list_pool.h"

namespace usm {

// Who reads each register, as the function stood when this was computed. A reader is listed once per operand.
class UseLists {
 public:
  struct Reader {
    InstructionId instruction;
    BlockId block;
  };

  void compute(const Function& function) {
    readers_.reset(function.registers.size());
    counts_.assign(function.registers.size());
    for (const BlockId block : function.layout()) {
      for (InstructionId id = function[block].first; id; id = function[id].next) {
        for (const Operand& use : function.uses(id)) {
          if (!use.isRegister()) continue;
          readers_.add(use.reg(), {id, block});
          counts_[use.reg()]++;
        }
      }
    }
  }

  auto operator[](RegisterId reg) const { return readers_[reg]; }
  uint32_t countOf(RegisterId reg) const { return counts_[reg]; }

 private:
  ListPool<RegisterId, Reader> readers_;
  IdVector<RegisterId, uint32_t> counts_;
};

}  // namespace usm
