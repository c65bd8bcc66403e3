#pragma once

#include "formats/llvm/translate/module_context.h"

namespace usm::llvm {

// Probes are this far apart, so a larger guard is as safe.
constexpr uint32_t leastProbeSize = 4096;

// Has the function align the stack on entry. False if it cannot be to that many bytes.
bool alignStack(FunctionOptions& options, uint64_t alignment);

// Judges the named metadata and the module's flags, and notes in the context what they ask for. It comes
// after the groups of attributes, and before the globals are described.
class ModuleFlags {
 public:
  static constexpr std::string_view listName = "llvm.module.flags";

  explicit ModuleFlags(ModuleContext& context) : context_(context), options_(context.usualOptions) {}

  // For named metadata that is not empty.
  void checkNamedMetadata(std::string_view name, Location location) const;
  // False if the flag is harmless whatever its value is. It refuses one that is unknown.
  static bool needsValue(std::string_view name, Location location);
  void add(std::string_view name, std::string_view text, Location location) const;
  void add(std::string_view name, int64_t value, Location location);
  // Adds the note that tells the linker how the code is protected.
  void finish();

 private:
  bool honour(std::string_view name, int64_t value);
  bool addProtection(std::string_view name);
  void addPropertyNote();

  ModuleContext& context_;
  FunctionOptions& options_;
  Location location_;  // of the last flag
  uint32_t protections_ = 0;
  bool signsAll_ = false;
};

}  // namespace usm::llvm
