#pragma once

#include "engine/plugin/target.h"

// The parts of the target, each in the file that its comment names.
namespace usm::aarch64 {

// scheme.cpp
std::unique_ptr<SsaConstructionScheme> newScheme(Function& function);
// selection.cpp
void selectInstructions(Function& function, PassContext& context);
// allocator.cpp
void allocateRegisters(Function& function, PassContext& context);
// move_semantics.cpp
extern const MoveSemantics moveSemantics;
// frame.cpp
void buildFrame(Function& function, PassContext& context);
// encoder.cpp
bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row);
void encode(const Function& function, CodeBuffer& code);
// assembly.cpp
void printAssembly(const Function& function, AssemblyText& text, Workspace& workspace);
// syntax.cpp
const assembly::Syntax& assemblySyntax();
// unwinding.cpp
extern const Unwinding unwinding;
// relocations.cpp
const ObjectFormat& objectFormat();

}  // namespace usm::aarch64
