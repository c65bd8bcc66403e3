#include "isa/portable/selection/frame_records.h"

namespace usm::portable {

Operand readFrameRecords(const LoweringBuilder& builder, const CallingConvention& convention, Opcode opcode,
                         int64_t level) {
  Function& function = *builder.function;
  const std::optional<FrameRecord> record = convention.frameRecord();
  if (!record)
    fail(builder.location, "'{}' is not supported on {}", function.rowOf(opcode).name(), function.isa->name);
  function.readsFramePointer = true;
  Operand frame = builder.compute(FrameAddress, Type::I64, {});
  for (int64_t i = 0; i < level; i++)
    frame = builder.load(Type::I64, frame, static_cast<uint64_t>(record->previous));
  if (opcode == FrameAddress) return frame;
  const Operand address = builder.load(Type::I64, frame, static_cast<uint64_t>(record->returnAddress));
  return record->mayBeSigned ? builder.unary(ReturnAddress, address) : address;
}

}  // namespace usm::portable
