#pragma once

#include <array>
#include <memory>

#include "object/jit/memory_pages.h"
#include "object/jit/resolver.h"
#include "object/object_file.h"

namespace usm {

class ThreadExitHandlers;
class ThreadLocalStorage;

// An object linked into this process. No page of it is ever writable and executable at once. It needs
// neither the object nor the module once it is made.
class Image {
 public:
  // An undefined name is given to `resolver`, if any, and then looked for in the process, libc and libm
  // included, and in libstdc++. It calls the resolvers of ifuncs.
  Image(const ObjectFile& object, const Resolver& resolver);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image();

  // Runs the constructors, if that has not been done.
  void start(int argumentCount, char** arguments);
  // Runs the atexit handlers and the destructors, as a call of exit would have. So does destroying it.
  void finish();
  // For __cxa_thread_atexit. False if memory is short.
  bool atThreadExit(void (*destructor)(void*), void* object);
  // Of a defined symbol; for a thread-local one, of the calling thread's copy, or null if memory is short.
  void* addressOf(SymbolId symbol) const;
  // For another image that names it.
  Resolution resolve(SymbolId symbol) const { return definitions_[symbol]; }
  const void* unwindTable() const { return unwindTable_; }

  IdVector<SectionId, uintptr_t> sectionAddresses;

 private:
  class Linker;

  MemoryPages pages_;
  std::unique_ptr<ThreadLocalStorage> threadLocals_;
  std::shared_ptr<ThreadExitHandlers> threadExitHandlers_;  // if the code may add any
  IdVector<SymbolId, Resolution> definitions_;
  void* unwindTable_ = nullptr;
  // Room for libgcc's `struct object`, which has at most seven words. Old programs hold one, so it cannot
  // grow.
  std::array<void*, 8> unwinderRecord_{};
  std::vector<void (*)(int, char**, char**)> constructors_;
  std::vector<void (*)()> destructors_;  // the last runs first
  bool hasStarted_ = false;
};

}  // namespace usm
