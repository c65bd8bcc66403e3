#pragma once

#include <span>
#include <string_view>

#include "engine/code/object_format.h"
#include "engine/ir/function.h"
#include "engine/ir/register_file.h"
#include "engine/pipeline/pass.h"
#include "engine/plugin/target_machine.h"

namespace usm {

class AssemblyRules;
class AssemblyText;
class CodeBuffer;
struct LlvmFacts;
struct MoveSemantics;
struct Unwinding;
struct VectorUnit;
struct Intrinsics;
namespace assembly {
class Syntax;
}

// What a plugin for hardware supplies. Any thread may call any of it.
struct Target {
  // The facts, which a target states in its plugin.cpp.

  // The hardware's name in a GNU triple and after `qemu-`. It stays when the target is renamed.
  std::string_view architecture;
  std::string_view debianArchitecture;  // as in libc6-dev-NAME-cross; empty if Debian lacks it
  std::span<const Platform> platforms;  // the first is the default
  size_t jumpRow = 0;                   // as Isa::jumpRow
  // The words that may follow a symbol in machine code, as in `@x :got`, by Operand::detail.
  std::span<const std::string_view> symbolModifiers;
  // The library routine on which atomics of 128 bits are built: a sequentially consistent compare and swap.
  // It gets the expected value, the new one and the address, and gives the old value. Empty refuses them.
  std::string_view compareAndSwap128;
  // C aligns a vector to its size, up to this.
  uint32_t largestVectorAlignment = TypeTable::alignmentLimit;
  // If it is more than the stack's 16, the target realigns the frame of a function that has such a slot.
  uint32_t largestSlotAlignment = 16;
  // Whether it heeds Module::callsThroughGot.
  bool canAvoidPlt = false;

  // From the build: the target that this one is a copy of, whose own tests hold for it too. May be empty.
  std::string_view original;

  // The parts, which target_plugin.h fills in.

  const Cpus* cpus = nullptr;
  const RegisterFile& (*registerFile)() = nullptr;
  const ObjectFormat& (*objectFormat)() = nullptr;
  // Whether operands that have the kinds and banks of the row's roles can also be encoded.
  bool (*canEncode)(const Function&, InstructionId, const OpcodeRow&) = nullptr;

  // Portable SSA to machine SSA over virtual registers.
  void (*select)(Function&, PassContext&) = nullptr;
  // Machine SSA to machine registers and frame slots. In finished code it only expands the moves.
  void (*allocate)(Function&, PassContext&) = nullptr;
  // Replaces the entry instruction by a prologue, adds epilogues and turns slots into addresses.
  void (*buildFrame)(Function&, PassContext&) = nullptr;

  void (*encode)(const Function&, CodeBuffer&) = nullptr;
  // The body alone, in the GNU assembler's syntax.
  void (*printAssembly)(const Function&, AssemblyText&, Workspace&) = nullptr;
  // Optional: for checking an allocation. Without it, verifying is refused.
  const MoveSemantics* moveSemantics = nullptr;
  // Optional: for unwind tables.
  const Unwinding* unwinding = nullptr;
  // Optional: without it, each lane of a vector is a scalar of its own.
  const VectorUnit* vectorUnit = nullptr;
  // Optional: the instructions that programs may ask for by name.
  const Intrinsics* intrinsics = nullptr;
  // Optional: for translating LLVM IR.
  const LlvmFacts* llvmFacts = nullptr;
  // Optional: for inline and module assembly.
  const AssemblyRules& (*assemblyRules)() = nullptr;
  // Optional: for reading GNU assembly.
  const assembly::Syntax& (*assemblySyntax)() = nullptr;
};

}  // namespace usm
