// The parts of a hardware target, each defined in the file that its comment names. The build gives the
// target its name and says which namespace its code is in: see usm_target in cmake/usmTarget.cmake.
#pragma once

#include <memory>

#include "engine/plugin/target.h"

namespace usm::USM_TARGET_NAMESPACE {

// target_plugin.h
extern const std::string_view targetName;
// plugin.cpp: the facts of a Target. The functions below are added to them by target_plugin.h.
Target describeTarget();
// features.cpp
extern const Cpus cpus;
// instructions.cpp
std::span<const OpcodeRow> rows();
// registers.cpp
const RegisterFile& registerFile();
// scheme.cpp
std::unique_ptr<SsaConstructionScheme> newScheme(Function& function);
// selection.cpp
void selectInstructions(Function& function, PassContext& context);
// allocator.cpp
void allocateRegisters(Function& function, PassContext& context);
// frame.cpp
void buildFrame(Function& function, PassContext& context);
// encoder.cpp
bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row);
void encode(const Function& function, CodeBuffer& code);
// assembly.cpp
void printAssembly(const Function& function, AssemblyText& text, Workspace& workspace);
// relocations.cpp
const ObjectFormat& objectFormat();

// A target may leave these out. Target says what it then lacks.

// move_semantics.cpp
[[gnu::weak, gnu::visibility("hidden")]] extern const MoveSemantics moveSemantics;
// unwinding.cpp
[[gnu::weak, gnu::visibility("hidden")]] extern const Unwinding unwinding;
// vector/unit.cpp
[[gnu::weak, gnu::visibility("hidden")]] extern const VectorUnit vectorUnit;
// intrinsics/table.cpp
[[gnu::weak, gnu::visibility("hidden")]] extern const Intrinsics intrinsics;
// llvm_facts.cpp
[[gnu::weak, gnu::visibility("hidden")]] extern const LlvmFacts llvmFacts;
// inline_assembly.cpp
[[gnu::weak, gnu::visibility("hidden")]] const AssemblyRules& assemblyRules();
// asm/syntax.cpp
[[gnu::weak, gnu::visibility("hidden")]] const assembly::Syntax& assemblySyntax();

}  // namespace usm::USM_TARGET_NAMESPACE
