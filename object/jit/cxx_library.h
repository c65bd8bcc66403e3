#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// libstdc++, for code in memory. The compiler itself need not have loaded it.
namespace usm {

// Loads the library, for good, and gives what it defines under that name, or null.
void* findInCxxLibrary(const std::string& name);

// Whether the process itself uses the library.
bool isCxxLibraryShared();

// Whether the name is that of an operator new, new[], delete or delete[].
bool isAllocationOperator(std::string_view name);

// While it exists, the library calls a program's own allocation operators, as it would if the program were
// linked. It does nothing if the library is not loaded. The library must not be shared.
class OperatorReplacement {
 public:
  // `find` gives the program's definition of a name, or null.
  explicit OperatorReplacement(const std::function<void*(std::string_view)>& find);
  OperatorReplacement(const OperatorReplacement&) = delete;
  OperatorReplacement& operator=(const OperatorReplacement&) = delete;
  ~OperatorReplacement();

 private:
  struct Slot {
    void** place;
    void* original;
  };
  std::vector<Slot> slots_;
};

}  // namespace usm
