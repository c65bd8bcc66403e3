#pragma once

#include "engine/ir/function.h"

namespace usm {

// Where each register of a function in SSA form is assigned. A pass that adds or moves an instruction says
// so.
class Definitions {
 public:
  void compute(const Function& function) {
    sites_.assign(function.registers.size(), {{}, function.entry()});
    for (const BlockId block : function.layout()) {
      for (InstructionId id = function[block].first; id; id = function[id].next) {
        for (const Operand& def : function.defs(id)) {
          if (def.isRegister()) sites_[def.reg()] = {id, block};
        }
      }
    }
  }
  void note(const Function& function, BlockId block, InstructionId id) {
    sites_.resize(function.registers.size());
    for (const Operand& def : function.defs(id)) sites_[def.reg()] = {id, block};
  }

  // None for a parameter, and for anything but a register.
  InstructionId of(const Operand& value) const {
    return value.isRegister() ? sites_[value.reg()].instruction : InstructionId();
  }
  BlockId blockOf(RegisterId reg) const { return sites_[reg].block; }

 private:
  struct Site {
    InstructionId instruction;
    BlockId block;
  };
  IdVector<RegisterId, Site> sites_;
};

}  // namespace usm
