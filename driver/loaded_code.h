#pragma once

#include <map>
#include <optional>

#include "driver/driver.h"
#include "object/jit/cxx_library.h"
#include "object/jit/debugger_entry.h"
#include "object/jit/image.h"

namespace usm {

// A module in this process's memory, and known to the debugger and the profiler if the options ask for it.
class LoadedCode {
 public:
  struct Definition {
    SymbolId id;
    Symbol::Kind kind;
    bool isExported;
    Location location;
    Signature signature;
  };

  // A program expects its definitions to replace those of its libraries. A module of a host does not.
  enum class Role : uint8_t { Program, Module };

  LoadedCode(ObjectFile&& object, const Options& options, Role role = Role::Program);
  ~LoadedCode() { image.finish(); }  // while the debugger still knows the code

  const Definition* find(std::string_view name) const;

  std::map<std::string, Definition, std::less<>> definitions;
  Image image;

 private:
  void replaceOperators();

  std::optional<DebuggerEntry> debuggerEntry_;
  std::optional<OperatorReplacement> operatorReplacement_;
};

}  // namespace usm
