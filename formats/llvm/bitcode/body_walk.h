#pragma once

#include "formats/llvm/bitcode/module_index.h"

// Looks through a body without translating it.
namespace usm::llvm::bitcode {

enum class RecordRole : uint8_t {
  Note,        // no instruction
  Effect,      // one without a result
  Result,      // one with a result
  Call,        // whose type says which
  Terminator,  // without a result
  BranchingCall,
};

RecordRole roleOf(FunctionCode code);

// Whether the function with that number calls a global whose name starts so.
bool callsByName(const ModuleIndex& index, uint32_t function, std::string_view opening);
// Whether it has inline assembly.
bool hasAssembly(const ModuleIndex& index, uint32_t function);

}  // namespace usm::llvm::bitcode
