#pragma once

#include <optional>

#include "engine/code/assembly_text.h"
#include "engine/plugin/target_machine.h"

// The text of inline assembly, once its operands have their places.
namespace usm {

// Writes an `asm` of finished code. `uid` is what `${:uid}` stands for.
void printInlineAssembly(const Function& function, InstructionId id, uint64_t uid, AssemblyText& text);

// Appends Module::assembly.
void printModuleAssembly(const Module& module, const TargetMachine& machine, std::string& output);

// The most bytes that the assembler can make of it, unless a directive hides that. It is 0 for a target whose
// assembler chooses the forms of branches itself.
std::optional<uint32_t> boundOnSizeOf(const Function& function, InstructionId id);

}  // namespace usm
