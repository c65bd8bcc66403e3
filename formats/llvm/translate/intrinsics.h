#pragma once

#include "formats/llvm/translate/calls.h"

namespace usm::llvm {

// Null if it is not supported. The name is whole, such as llvm.abs.i32.
const Intrinsic* findIntrinsic(std::string_view name);
// Whether a call does nothing, so that its arguments need no reading.
bool isIgnored(const ModuleContext& context, const Intrinsic& intrinsic);
// The opcode for llvm.lifetime.start or .end, and otherwise portable::End.
Opcode markerOf(const Intrinsic& intrinsic);
// Whether its first argument has to come from FunctionTranslator::relativeTable.
bool readsRelativeTable(const Intrinsic& intrinsic);
// The library function that a call with a first argument of this type needs. Empty if there is none.
std::string_view routineFor(const ModuleContext& context, const Intrinsic& intrinsic, const IrType* first);

Value emitIntrinsic(const Emitter& out, const Intrinsic& intrinsic, const IrType* result,
                    std::span<const Argument> arguments);

}  // namespace usm::llvm
