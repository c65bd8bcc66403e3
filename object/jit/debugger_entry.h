#pragma once

#include <cstdint>
#include <string>

namespace usm {

// While it lasts, a debugger that is or becomes attached knows of an ELF object, which describes code in
// memory.
class DebuggerEntry {
 public:
  explicit DebuggerEntry(std::string object);
  DebuggerEntry(const DebuggerEntry&) = delete;
  DebuggerEntry& operator=(const DebuggerEntry&) = delete;
  ~DebuggerEntry();

  // gdb's jit_code_entry.
  struct Link {
    Link* next;
    Link* previous;
    const char* bytes;
    uint64_t size;
  };

 private:
  const std::string object_;
  Link link_;
};

}  // namespace usm
