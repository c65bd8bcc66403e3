#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "engine/object/memory_pages.h"
#include "engine/object/object_file.h"

namespace usm {

class ThreadLocalStorage;

// An object linked into this process. No page of it is ever writable and executable at once. It needs
// neither the object nor the module once it is made.
class Image {
 public:
  using Externals = std::map<std::string, void*, std::less<>>;

  // An undefined name is looked for in `externals`, then in the process, libc and libm included.
  explicit Image(const ObjectFile& object, const Externals& externals = {});
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  // Runs the atexit handlers and the destructors, as a call of exit would have, and flushes C's streams.
  ~Image();

  // Runs the constructors, if that has not been done.
  void start(int argumentCount, char** arguments);
  // Of a defined symbol; for a thread-local one, of the calling thread's copy.
  void* addressOf(SymbolId symbol) const;

 private:
  class Linker;
  struct Definition {
    uint8_t* address = nullptr;
    bool isThreadLocal = false;  // then the address is that of a descriptor
  };

  MemoryPages pages_;
  std::unique_ptr<ThreadLocalStorage> threadLocals_;
  IdVector<SymbolId, Definition> definitions_;
  std::vector<void (*)(int, char**, char**)> constructors_;
  std::vector<void (*)()> destructors_;  // the last runs first
  bool hasStarted_ = false;
};

}  // namespace usm
