#pragma once

#include "engine/dataflow/rewriting.h"
#include "engine/pipeline/pass.h"
#include "passes/analysis/aliases.h"

namespace usm::passes {

// A bit for each cell.
using CellMask = uint32_t;

// The parts of a function's slots that are loaded or stored at constant offsets: the most used ones, so that
// a fact about them has a fixed size.
class SlotCells {
 public:
  static constexpr size_t limit = 32;  // the most used cells; each block has a state for all
  struct Cell {
    Place place;
    Type type = Type::None;
  };

  // `access` is Load or Store. With the option `if=hot`, only what loops access counts. False if there are
  // none.
  bool find(const Function& function, Opcode access, const PassContext& context);

  const std::vector<Cell>& all() const { return cells_; }
  // These are about an instruction as the function has it. What a client makes of it touches no more.
  CellMask writtenBy(InstructionId id) const { return effects_[id].written; }
  CellMask readBy(InstructionId id) const { return effects_[id].read; }
  // Those that a plain load, store or blit is sure to read or write whole.
  CellMask coveredBy(InstructionId id) const { return effects_[id].covered; }
  // The cell of exactly a plain load's or store's place and type.
  CellMask namedBy(InstructionId id) const { return effects_[id].named; }
  // The slot into which the address points, if that is known.
  RegisterId slotAt(const Operand& address) const { return aliases_.placeOf(address, 0).slot; }
  int64_t offsetOf(InstructionId access) const { return aliases_.placeOf(access).offset; }

 private:
  struct Effect {
    CellMask written = 0;
    CellMask read = 0;
    CellMask covered = 0;
    CellMask named = 0;
  };

  Effect effectOf(const Function& function, InstructionId id) const;

  Aliases aliases_;
  std::vector<Cell> cells_;
  IdVector<InstructionId, Effect> effects_;
};

}  // namespace usm::passes
