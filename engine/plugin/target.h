#pragma once

#include <span>
#include <string_view>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"
#include "engine/object/object_format.h"
#include "engine/pipeline/pass.h"

namespace usm {

class AssemblyText;
class CodeBuffer;

// What a plugin for hardware supplies. One object serves all threads.
class Target {
 public:
  virtual ~Target() = default;

  virtual const RegisterFile& registerFile() const = 0;
  virtual const ObjectFormat& objectFormat() const = 0;
  // The words that may follow a symbol in machine code, as in `@x :got`, by Operand::detail.
  virtual std::span<const std::string_view> symbolModifiers() const = 0;
  // Whether operands that have the kinds and banks of the row's roles can also be encoded.
  virtual bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row) const = 0;

  // Portable SSA to machine SSA over virtual registers.
  virtual void select(Function& function, PassContext& context) const = 0;
  // Machine SSA to machine registers and frame slots.
  virtual void allocate(Function& function, PassContext& context) const = 0;
  // Replaces the entry instruction by a prologue, adds epilogues and turns slots into addresses.
  virtual void buildFrame(Function& function, PassContext& context) const = 0;

  virtual void encode(const Function& function, CodeBuffer& code) const = 0;
  // The body alone, in the GNU assembler's syntax.
  virtual void printAssembly(const Function& function, AssemblyText& text, Workspace& workspace) const = 0;
};

}  // namespace usm
