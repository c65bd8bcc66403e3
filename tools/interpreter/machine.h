#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "driver/driver.h"
#include "object/jit/image.h"
#include "object/jit/thread_local_storage.h"
#include "tools/interpreter/routine.h"

namespace usm::interpreter {

// An address that is not simply called through libffi.
struct Callee {
  enum class Kind : uint8_t { Routine, SetJump, SetJumpWithMask, SetJumpAsAsked, LongJump, Fork, Refused };

  int64_t address = 0;
  Kind kind = Kind::Routine;
  const Routine* routine = nullptr;
  std::string_view name;  // of a refused one
};

// A thread's interpreter stack, which grows down towards this header. All zeros is an empty one.
struct Stack {
  static constexpr uint64_t sizeLimit = uint64_t{256} << 20;
  // Only a call from C and an invoke take room on the host's stack.
  static constexpr uint64_t activationLimit = 1000;
  static constexpr uint64_t invokeLimit = 5000;

  uint8_t* top;
  uint32_t activationCount;
  uint32_t invokeCount;

  uint8_t* bottom() { return reinterpret_cast<uint8_t*>(this + 1); }
};

// An interpreted program. Once it is linked, only the stacks change.
struct Machine {
  struct FreeClosure {
    void operator()(ffi_closure* closure) const { ffi_closure_free(closure); }
  };
  // What C calls.
  struct Entrance {
    Machine* machine;
    SymbolId symbol;
    Routine routine;
    std::unique_ptr<ffi_closure, FreeClosure> closure;
  };

  const Callee* findCallee(int64_t address) const;
  Stack& stackOfThisThread();
  // Once there is an image.
  void loadGuards(const Options& options);
  // Tells `onFault`, and throws if that returns.
  [[noreturn]] void stop(Location location, const std::string& cause) const;

  CallShapes shapes;
  std::deque<Entrance> entrances;
  std::vector<Callee> callees;  // by rising address
  const Image* image = nullptr;
  std::optional<Program> guards;
  ThreadLocalStorage stacks;
  std::mutex wideAtomicsLock;
  std::function<void(const CompileError&)> onFault;
};

}  // namespace usm::interpreter
