// The function's slots become one, with the buffers at its upper end and the canary right above them. So an
// overflow meets the canary before any other slot, saved register or return address.
#include "isa/portable/selection/stack_protector.h"

#include <algorithm>

#include "engine/code/runtime_symbols.h"
#include "engine/frame/frame_layout.h"
#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {
namespace {

class StackProtector {
 public:
  StackProtector(Function& function, std::optional<int32_t> threadOffset)
      : function_(function), threadOffset_(threadOffset) {}

  InstructionId run() {
    if (!survey()) return {};
    const BlockId entry = function_.entry();
    const InstructionId first = function_[entry].first;
    const LoweringBuilder opening{{&function_, entry, first, function_.symbol().location}};
    const Operand canary = mergeSlots(opening);
    function_.setRecord(opening.add(Store, {}, {canary, readGuard(opening)}), volatileAccess);
    for (const auto& [block, id] : slots_) function_.remove(block, id);
    if (returns_.empty()) return area_;

    const BlockId failure = function_.addBlock();
    for (const BlockId block : returns_) checkBeforeReturn(block, canary, failure);
    const LoweringBuilder stop{{&function_, failure, {}, function_.symbol().location}};
    stop.add(Call, {}, {Operand::of(function_.module().find(runtime::stackCheckFailure))});
    stop.add(Trap, {}, {});
    function_.editLayout().push_back(failure);
    return area_;
  }

 private:
  bool isBuffer(const FrameLayout::Site& slot) const {
    return (function_[slot.id].flags & Instruction::Buffer) != 0;
  }

  // Whether a canary is wanted.
  bool survey() {
    bool hasAlloca = false;
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        if (function_[id].opcode == StackSlot) slots_.push_back({block, id});
        if (isAnyOf(function_[id].opcode, Ret, TailCall)) returns_.push_back(block);
        hasAlloca |= function_[id].opcode == Alloca;
      }
    }
    const StackProtection level = function_.symbol().options.stackProtection;
    return level == StackProtection::Always || hasAlloca ||
           std::ranges::any_of(slots_, [&](const auto& slot) {
             return level == StackProtection::WithSlots || isBuffer(slot);
           });
  }

  // Gives the canary's address. Distances count down from it.
  Operand mergeSlots(const LoweringBuilder& builder) {
    const auto sizeOf = [&](const auto& slot) {
      return static_cast<uint64_t>(function_.uses(slot.id)[0].value);
    };
    std::ranges::sort(slots_, {}, [&](const auto& slot) {
      return std::tuple(!isBuffer(slot), ~sizeOf(slot), slot.id.index);
    });
    std::vector<uint64_t> distances;
    uint64_t distance = 0;
    uint64_t alignment = sizeof(uint64_t);
    for (const FrameLayout::Site& slot : slots_) {
      const auto own = static_cast<uint64_t>(function_.uses(slot.id)[1].value);
      // Past the limit, `allocate` refuses.
      distance = alignUp(std::min(distance + sizeOf(slot), 2 * FrameLayout::sizeLimit), own);
      distances.push_back(distance);
      alignment = std::max(alignment, own);
    }
    // As a large slot, it lies above the spills.
    const uint64_t top = alignUp(std::max(distance, FrameLayout::smallSlotSize), alignment);
    const Operand area = function_.addTemporary(Type::I64);
    area_ = builder.add(
        StackSlot, {area},
        {word(static_cast<int64_t>(top + sizeof(uint64_t))), word(static_cast<int64_t>(alignment))});
    for (size_t i = 0; i < slots_.size(); i++) {
      const Operand address = function_.defs(slots_[i].id)[0];
      builder.copy(address, builder.offset(area, top - distances[i]));
    }
    return builder.offset(area, top);
  }

  Operand readVolatile(const LoweringBuilder& builder, const Operand& address) {
    const Operand value = function_.addTemporary(Type::I64);
    function_.setRecord(builder.add(Load, {value}, {address}), volatileAccess);
    return value;
  }

  Operand readGuard(const LoweringBuilder& builder) {
    if (!threadOffset_)
      return readVolatile(builder, Operand::of(function_.module().find(runtime::stackGuard)));
    return readVolatile(builder,
                        builder.binary(Add, builder.compute(ThreadPointer, Type::I64, {}), *threadOffset_));
  }

  void checkBeforeReturn(BlockId block, const Operand& canary, BlockId failure) {
    const InstructionId ret = function_[block].last;
    const BlockId intact = function_.addBlock();
    function_.remove(block, ret);
    function_.insertBefore(intact, {}, ret);
    function_.editLayout().push_back(intact);
    const LoweringBuilder builder{{{&function_, block, {}, function_[ret].location}}};
    const Operand found = readVolatile(builder, canary);
    const Operand differs = builder.binary(Ne, found, readGuard(builder));
    function_.hint(builder.add(JumpNotZero, {}, {differs, Operand::of(failure), Operand::of(intact)}), false);
  }

  Function& function_;
  std::optional<int32_t> threadOffset_;
  std::vector<FrameLayout::Site> slots_;
  std::vector<BlockId> returns_;
  InstructionId area_;
};

}  // namespace

InstructionId protectStack(Function& function, std::optional<int32_t> threadOffset) {
  if (function.symbol().options.stackProtection == StackProtection::None) return {};
  return StackProtector(function, threadOffset).run();
}

}  // namespace usm::portable
