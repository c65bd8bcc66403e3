#include "engine/object/host_symbols.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>

#include "engine/object/runtime_symbols.h"
#include "engine/object/thread_local_storage.h"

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

}  // namespace

void* findHostSymbol(const std::string& name) {
  if (name == runtime::threadLocalAddress) return reinterpret_cast<void*>(ThreadLocalStorage::addressOf);
  if (name.find('\0') != name.npos) return nullptr;
  if (void* const address = dlsym(RTLD_DEFAULT, name.c_str())) return address;
  for (const char* const file : {LIBM_SO, LIBGCC_S_SO}) {
    // It stays loaded, since the address outlives this call.
    void* const library = dlopen(file, RTLD_NOW);
    if (void* const address = library == nullptr ? nullptr : dlsym(library, name.c_str())) return address;
  }
  return nullptr;
}

void* findHandleTakingFunction(std::string_view name) {
  if (name == "atexit") return reinterpret_cast<void*>(atExit);
  if (name == "at_quick_exit") return reinterpret_cast<void*>(atQuickExit);
  if (name == "pthread_atfork") return reinterpret_cast<void*>(__register_atfork);
  return nullptr;
}

}  // namespace usm
