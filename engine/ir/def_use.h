#pragma once

#include "engine/ir/function.h"
#include "engine/support/list_pool.h"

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
