#include "object/jit/host_symbols.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include "engine/code/runtime_symbols.h"
#include "object/jit/cxx_library.h"
#include "object/jit/image.h"
#include "object/jit/thread_local_storage.h"

extern "C" {
int __cxa_at_quick_exit(void (*handler)(void*), void* handle);
int __register_atfork(void (*prepare)(), void (*parent)(), void (*child)(), void* handle);
}

namespace usm {
namespace {

int atExit(void (*handler)(void*), void*, void*, void* handle) {
  return abi::__cxa_atexit(handler, nullptr, handle);
}

int atQuickExit(void (*handler)(void*), void*, void*, void* handle) {
  return __cxa_at_quick_exit(handler, handle);
}

int atThreadExit(void (*destructor)(void*), void* object, void*, Image* image) {
  return image->atThreadExit(destructor, object) ? 0 : -1;
}

}  // namespace

void* findHostSymbol(const std::string& name) {
  if (name == runtime::threadLocalAddress) return reinterpret_cast<void*>(ThreadLocalStorage::addressOf);
  if (name.find('\0') != name.npos) return nullptr;
  // This searches the libraries that the core needs, libm and libgcc_s among them, even if the host does not.
  if (void* const address = dlsym(RTLD_DEFAULT, name.c_str())) return address;
  // A linker takes what __builtin_cpu_supports needs from libgcc.a. libgcc_s has it under an old version
  // only.
  return name.starts_with("__cpu_") ? dlvsym(RTLD_DEFAULT, name.c_str(), "GCC_4.8.0")
                                    : findInCxxLibrary(name);
}

void* findHandleTakingFunction(std::string_view name) {
  if (name == "atexit") return reinterpret_cast<void*>(atExit);
  if (name == "at_quick_exit") return reinterpret_cast<void*>(atQuickExit);
  if (name == "pthread_atfork") return reinterpret_cast<void*>(__register_atfork);
  if (name == "__cxa_thread_atexit" || name == "__cxa_thread_atexit_impl")
    return reinterpret_cast<void*>(atThreadExit);
  return nullptr;
}

}  // namespace usm
