#pragma once

#include "engine/debug/code_order.h"

namespace usm {

// ValueLocations for one block at a time, in the terms of a description.
class ValuePlaces {
 public:
  struct Place {
    CodeRange range;  // in half instructions
    const ValueLocations::Range* where;
  };

  void reset(const Function& function, const CodeOrder& order);
  void beginBlock(BlockId block);
  // Rising, and within the span. It lasts until the next call.
  const std::vector<Place>& placesOf(RegisterId value, CodeOrder::Span span);

 private:
  void index();
  CodeRange rangeOf(const ValueLocations::Range& range) const;
  bool destroys(CodeOrder::Ordinal ordinal, MachineRegister reg) const;

  const Function* function_ = nullptr;
  const CodeOrder* order_ = nullptr;
  BlockId block_;
  bool isIndexed_ = false;
  // The block's instructions that have points, by rising point.
  std::vector<std::pair<ValueLocations::Point, CodeOrder::Ordinal>> points_;
  // And then by start. Once a value has been asked for, its places do not overlap, and some may be empty.
  std::vector<std::pair<RegisterId, Place>> byValue_;
  std::vector<Place> found_;
};

}  // namespace usm
