#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/ir/operand.h"

namespace usm {

// Where the values of a function's machine SSA are in its allocated code. It is empty unless the pass
// `allocate` was asked for it.
//
// A value is listed wherever it may still be read, with every place from which it may be read. It is nowhere
// before its definition and after its last use. The ranges are over points, of which each instruction that
// the allocator left has one, so they stay right when blocks are moved. An instruction that is added later,
// such as one of a prologue, has no point, and nothing is known there.
class ValueLocations {
 public:
  using Point = uint32_t;
  enum class Kind : uint8_t { Register, Memory, Constant };

  // The value is there just before each instruction from `first` to `last`, which are in one block. So it is
  // there during a call if the range goes on after the call.
  struct Range {
    RegisterId value;
    Point first = 0;
    Point last = 0;
    Kind kind = Kind::Register;
    // A machine register. For memory it is a slot, which the frame turns into a base and a displacement.
    Operand place;
    // Of a constant: the instruction that makes it from nothing. It may have been removed from its block.
    InstructionId definition;
  };

  // Gives the ranges that hold before an instruction. It is quickest when it follows the code forwards.
  class Cursor {
   public:
    explicit Cursor(const ValueLocations& locations) : locations_(locations) {}
    std::span<const Range* const> before(InstructionId id);

   private:
    const ValueLocations& locations_;
    std::vector<const Range*> active_;
    Point point_ = 0;
    uint32_t firstRange_ = UINT32_MAX;
    uint32_t nextRange_ = 0;
  };

  static constexpr Point noPoint = UINT32_MAX;
  struct Site {
    Point point = noPoint;
    uint32_t firstRange = 0;  // of its block
  };

  bool isEmpty() const { return sites.size() == 0; }
  Site siteOf(InstructionId id) const { return id.index < sites.size() ? sites[id] : Site(); }
  // For a pass that duplicates code: everything is where it is at the original.
  void noteClone(InstructionId clone, InstructionId original);
  // For a pass that merges code, which then serves different values on different ways.
  void forget(InstructionId id) {
    if (id.index < sites.size()) sites[id] = {};
  }
  void clear() {
    ranges.clear();
    sites.clear();
    values.clear();
  }

  FlatArray<Range> ranges;  // in the order of their first points
  IdVector<InstructionId, Site> sites;
  FlatArray<RegisterId> values;  // all that the SSA form defined, those that are never read too
  // Once the frame is built: how far the CFA is above the stack pointer and the frame pointer, as places use
  // them, where that is fixed.
  std::optional<int64_t> stackDepth;
  std::optional<int64_t> frameDepth;
};

}  // namespace usm
