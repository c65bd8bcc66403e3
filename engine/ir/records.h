#pragma once

#include <cstdint>
#include <string>

#include "engine/ir/operand.h"

// What some instructions have to say beyond their opcode and operands. An instruction has at most one record,
// which never changes; one that has none has the default values.
namespace usm {

// As in C11. None is an access that is not atomic.
enum class Ordering : uint8_t { None, Relaxed, Acquire, Release, AcquireRelease, Sequential };

struct MemoryAccess {
  Ordering ordering = Ordering::None;
  bool isVolatile = false;
  bool isSingleThread = false;  // the ordering holds only for this thread and its signal handlers
  uint32_t alignment = 1;       // that the address is known to have

  friend bool operator==(const MemoryAccess&, const MemoryAccess&) = default;
};
constexpr MemoryAccess volatileAccess{.isVolatile = true};

// Whether an ordinary call may become a tail call. One that is Allowed uses nothing in its caller's frame,
// and becomes a tail call if only a return of its results follows, and its arguments fit.
enum class TailPolicy : uint8_t { Default, Allowed, Never };

struct CallSite {
  static constexpr uint32_t allFixed = UINT32_MAX;

  uint32_t fixedCount = allFixed;  // of a portable call: the arguments before the "..."
  uint8_t convention = 0;          // an index into the target's conventions; 0 is that of C
  bool returnsTwice = false;
  bool isNoBuiltin = false;  // the callee's name says nothing of what it does
  bool isInvoke = false;     // an exception takes the unwind edge of the call's block
  TailPolicy tail = TailPolicy::Default;
  // Of a tail call in a variadic function: the callee also gets the arguments that came for the "...".
  bool forwardsRest = false;

  bool isVariadic() const { return fixedCount != allFixed; }
  friend bool operator==(const CallSite&, const CallSite&) = default;
};

struct InlineAssembly {
  std::string text;
  std::string constraints;  // see engine/ir/inline_assembly.h
  // The text names its operands by number. Otherwise it comes from a file of assembly, and is final.
  bool isTemplate = false;
  bool isIntel = false;
  bool alignsStack = false;  // as it is aligned for a call

  friend bool operator==(const InlineAssembly&, const InlineAssembly&) = default;
};

// Where the caller's frame and registers are, once an instruction of a prologue or an epilogue has run. The
// caller's stack pointer, which DWARF calls the CFA, is `base` plus `offset`.
struct UnwindState {
  MachineRegister base = noMachineRegister;
  bool isSigned = false;  // the return address
  int32_t offset = 0;
  uint64_t saved = 0;  // a RegisterMask of the caller's registers that are in the frame

  bool isKnown() const { return base != noMachineRegister; }
  friend bool operator==(const UnwindState&, const UnwindState&) = default;
};

// An instruction's reference to its record, in one of its function's tables. Only the function looks inside.
class RecordId {
 public:
  explicit operator bool() const { return kind() != PhiCapacity; }

 private:
  friend class Function;
  // A phi has no record, and keeps here the number of uses that it has room for.
  enum Kind : uint32_t { PhiCapacity, Access, Call, Assembly, Unwind };
  static constexpr unsigned indexBits = 29;

  Kind kind() const { return static_cast<Kind>(bits_ >> indexBits); }
  uint32_t index() const { return bits_ & ((1U << indexBits) - 1); }
  void set(Kind newKind, size_t newIndex) { bits_ = newKind << indexBits | static_cast<uint32_t>(newIndex); }

  uint32_t bits_ = 0;
};

}  // namespace usm
