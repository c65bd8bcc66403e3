#pragma once

#include <optional>

#include "engine/ir/def_use.h"
#include "engine/pipeline/workspace.h"

namespace usm::passes {

// Follows an address back to the objects that it may point into: slots, allocas, the module's data, and what
// `extent` describes. The function is portable and in SSA form.
class ObjectSizes {
 public:
  struct Object {
    Operand start;
    Operand size;
    friend bool operator==(const Object&, const Object&) = default;
  };

  void reset(Function& function, Workspace& workspace);

  // The most, or the fewest, bytes that can lie between the address and the end of its object.
  std::optional<int64_t> bytesAfter(const Operand& address, bool wantsMost);
  // The object that it points into, at whatever offset. Its operands dominate the address. Where that is a
  // choice among objects, this adds the code that makes the same choice.
  std::optional<Object> objectOf(const Operand& address);

 private:
  struct Origin {
    enum class Kind : uint8_t { Unknown, Cycle, Known };  // Cycle: that of a phi that is being followed
    Kind kind = Kind::Unknown;
    Object object;
  };

  std::optional<Object> objectAt(const Operand& address) const;
  std::optional<int64_t> bytesAfterOffset(const Operand& address, int64_t offset);
  Origin originOf(Operand value);
  Origin originOfChoice(InstructionId id);
  Operand chooseLike(InstructionId id, std::span<const Object> objects, Operand Object::* part);

  Function* function_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  Definitions definitions_;
  bool wantsMost_ = false;
  int stepsLeft_ = 0;
  int cycleCount_ = 0;
  std::vector<InstructionId> openPhis_;
};

}  // namespace usm::passes
