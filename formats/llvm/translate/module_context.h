#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/ir/module.h"
#include "engine/plugin/llvm_facts.h"
#include "engine/plugin/target_machine.h"
#include "formats/llvm/translate/types.h"

namespace usm::llvm {

struct Intrinsic;

// Which arguments give the size of what a call allocates: one, or the product of two.
struct AllocationSize {
  uint32_t size = 0;
  std::optional<uint32_t> count;
};

// A function, a variable or an alias. The reader keeps these, by name or by number.
struct Global {
  std::string_view name;                 // for messages
  SymbolId symbol;                       // none for LLVM's own names
  SymbolId localCopy;                    // of a body that is available_externally and alwaysinline
  const Intrinsic* intrinsic = nullptr;  // null for one that is not supported
  // Of a function.
  bool isNoBuiltin = false;
  std::optional<AllocationSize> allocation;

  SymbolId symbolOfBody() const { return localCopy ? localCopy : symbol; }
};

// An argument, a parameter or a result, with those of its attributes that decide how it travels.
struct Passed {
  const IrType* type = nullptr;
  const IrType* byValue = nullptr;      // what a byval pointer points to
  const IrType* elementType = nullptr;  // what an indirect operand of inline assembly points to
  uint32_t alignment = 0;               // by align
  uint32_t stackAlignment = 0;          // by alignstack
  Passing passing = Passing::Plain;
  Location location;
};

// In the order of conventionNames. The last is one architecture's own name for C, which no Linking has.
enum class IrConvention : uint8_t { C, Fast, Cold, PreserveMost, PreserveNone, NamedC };

// How a function is called.
struct Linking {
  IrConvention convention = IrConvention::C;
  bool isLocal = false;  // it is an internal function, and is called by name
};

// What translating a body needs to know, beyond the Module. It is constant once bodies are read.
struct ModuleContext {
  struct Body {
    Linking linking;
    Passed result;
    std::vector<Passed> parameters;
    SymbolId personality;
    uint64_t leastBufferSize = 0;
    bool callsNoBuiltins = false;
    bool hasLongerRegisters = false;         // see LlvmFacts::Vectors
    mutable bool hasBlockAddresses = false;  // set while reading data, or by the thread that reads this body
  };

  // The target must have LlvmFacts.
  ModuleContext(Module& translated, const TargetMachine& chosen);

  // Empty, and aligned as an address is. The reference lasts until more data is added.
  Data& addLocalData(std::string name, std::string section, Location location);

  Module& module;
  const TargetMachine machine;
  const LlvmFacts& facts;
  mutable TypeStore types;
  bool isPositionIndependent = false;
  bool isForExecutable = false;
  bool asksObjectSizes = false;
  bool asksIfConstant = false;
  bool inspectsFrames = false;
  bool hasSigningAttribute = false;  // some function says how it signs its return address
  FunctionOptions usualOptions;      // what the module's flags ask of every function
  IdVector<SymbolId, Body> bodies;
};

}  // namespace usm::llvm
