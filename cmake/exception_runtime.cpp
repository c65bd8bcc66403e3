// What the private copies of libstdc++ share, so that a lack of memory can be thrown. Runtime.cmake has the
// linker send their calls here, to the core. The Itanium C++ ABI, "Exception Handling", names the functions.
//
// When malloc fails, an exception is taken from a reserve. Only the copy that owns the reserve can free it,
// and a plugin that is loaded while memory is short would get no reserve.
#include <cstddef>

namespace {

// The ABI's __cxa_eh_globals.
struct ExceptionGlobals {
  void* caughtExceptions;
  unsigned uncaughtExceptions;
};

// Under any other model, a library that dlopen has loaded gets this from malloc at the thread's first throw.
// If that fails, glibc ends the process.
[[gnu::tls_model("initial-exec")]] thread_local ExceptionGlobals globals;

}  // namespace

extern "C" {

void* __real___cxa_allocate_exception(std::size_t size) noexcept;
void __real___cxa_free_exception(void* exception) noexcept;
void* __real___cxa_allocate_dependent_exception() noexcept;
void __real___cxa_free_dependent_exception(void* exception) noexcept;

void* __wrap___cxa_allocate_exception(std::size_t size) noexcept {
  return __real___cxa_allocate_exception(size);
}
void __wrap___cxa_free_exception(void* exception) noexcept { __real___cxa_free_exception(exception); }
void* __wrap___cxa_allocate_dependent_exception() noexcept {
  return __real___cxa_allocate_dependent_exception();
}
void __wrap___cxa_free_dependent_exception(void* exception) noexcept {
  __real___cxa_free_dependent_exception(exception);
}
void* __wrap___cxa_get_globals() noexcept { return &globals; }
void* __wrap___cxa_get_globals_fast() noexcept { return &globals; }
}
