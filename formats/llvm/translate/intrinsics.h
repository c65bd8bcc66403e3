#pragma once

#include "formats/llvm/translate/calls.h"

namespace usm::llvm {

struct IntrinsicCall {
  // Fails unless the types are supported.
  void require(bool holds) const;
  // An argument that the LangRef has as an immarg.
  int64_t immediate(size_t i, int64_t limit) const;
  const Value& operator[](size_t i) const { return arguments[i].value; }

  const Emitter& out;
  const Intrinsic& intrinsic;
  std::string_view name;  // whole, such as llvm.abs.i32
  const IrType* result;
  std::span<const Argument> arguments;
  bool mayReassociate = false;
  std::span<const std::string_view> metadata;  // as in IrCall
};

// Null if it is not supported. The name is whole.
const Intrinsic* findIntrinsic(const ModuleContext& context, std::string_view name);
// Whether a call does nothing, so that its arguments need no reading.
bool isIgnored(const ModuleContext& context, const Intrinsic& intrinsic);
// The opcode for llvm.lifetime.start or .end, and otherwise portable::End.
Opcode markerOf(const Intrinsic& intrinsic);
// Whether it is llvm.type.test, whose answer is not known.
bool testsType(const Intrinsic& intrinsic);
bool readsCycleCounter(const Intrinsic& intrinsic);
bool mayNeedRoutine(const Intrinsic& intrinsic);
// The library function that a call with a first argument of this type may need. Empty if there is none.
std::string_view routineFor(const ModuleContext& context, const Intrinsic& intrinsic, const IrType* first);

Value emitIntrinsic(const IntrinsicCall& call);

// The families that emitIntrinsic hands on, each to a file of its own.

// Those that work on scalars, and on vectors lane by lane.
Value emitArithmeticIntrinsic(const IntrinsicCall& call);
// Those that move or combine lanes, or that access memory under a mask.
Value emitVectorIntrinsic(const IntrinsicCall& call);
// Those that mind the floating-point environment.
Value emitConstrainedIntrinsic(const IntrinsicCall& call);
// Those that read and write a register by its name.
Value emitRegisterIntrinsic(const IntrinsicCall& call);
// llvm.eh.unwind.init, after which a garbage collector finds the callers' registers on the stack.
Value emitSaveOfRegisters(const IntrinsicCall& call);
// Those of the target's own table.
std::optional<uint32_t> findTargetIntrinsic(const ModuleContext& context, std::string_view name);
Value emitTargetIntrinsic(const IntrinsicCall& call);

// For these families: calls the intrinsic's library function.
Operand callRoutineOf(const IntrinsicCall& call, const IrType* result, std::span<const Value> arguments);
// Whether the text starts as the type in an overloaded name does, such as i32, p0, bf16 or v2f32.
bool startsWithType(std::string_view text);

}  // namespace usm::llvm
