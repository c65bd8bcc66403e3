#pragma once

#include "formats/llvm/translate/calls.h"

namespace usm::llvm {

// Null if it is not supported. The name is whole, such as llvm.abs.i32.
const Intrinsic* findIntrinsic(std::string_view name);
// Whether a call does nothing, so that its arguments need no reading.
bool isIgnored(const Intrinsic& intrinsic);
// The opcode for llvm.lifetime.start or .end, and otherwise portable::End.
Opcode markerOf(const Intrinsic& intrinsic);
bool readsRelativeTable(const Intrinsic& intrinsic);
// Declares the function of the C library that a call with a first argument of this type may need.
void declareRoutineFor(const ModuleIndex& index, const Intrinsic& intrinsic, const IrType* first,
                       Location location);

Value emitIntrinsic(const Emitter& out, const Intrinsic& intrinsic, const IrType* result,
                    std::span<const Argument> arguments);

}  // namespace usm::llvm
