#pragma once

#include <array>
#include <string_view>

#include "engine/ir/function.h"
#include "isa/portable/opcodes.h"

// The orderings of atomic instructions, which are those of C11, and their words in USM text.
namespace usm::portable {

constexpr bool acquires(Ordering ordering) {
  return ordering == Ordering::Acquire || ordering >= Ordering::AcquireRelease;
}
constexpr bool releases(Ordering ordering) { return ordering >= Ordering::Release; }

// An atomic instruction that names no ordering is sequentially consistent.
inline Ordering orderingOf(const Function& function, InstructionId atomic) {
  const Ordering ordering = function.accessOf(atomic).ordering;
  return ordering == Ordering::None ? Ordering::Sequential : ordering;
}

// Of an atomic instruction other than a fence: the type of what it reads or writes.
inline Type accessedTypeOf(const Function& function, InstructionId atomic) {
  return function.operands(atomic)[function[atomic].opcode == AtomicStore ? 1 : 0].type;
}

// The weakest ordering of a cas that is at least `success` if it swaps, and at least `failure` if it only
// reads. No hardware tells the two cases apart. Fails if `failure` releases.
Ordering orderingOfCas(Ordering success, Ordering failure, Location location);

// Fails unless the instruction's opcode can have its ordering.
void verifyOrdering(const Function& function, InstructionId atomic);

constexpr std::string_view singleThreadWord = "singlethread";
constexpr std::string_view wordFor(Ordering ordering) {
  constexpr std::array<std::string_view, 6> words{"", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return words[static_cast<size_t>(ordering)];
}

// Reads what may follow the name of an atomic instruction. `acceptWord` takes the next word if it is the
// given one.
template <class AcceptWord>
MemoryAccess readAtomicModifiers(Opcode opcode, Location location, AcceptWord acceptWord) {
  const auto acceptOrdering = [&] {
    for (const Ordering each : {Ordering::Relaxed, Ordering::Acquire, Ordering::Release,
                                Ordering::AcquireRelease, Ordering::Sequential}) {
      if (acceptWord(wordFor(each))) return each;
    }
    return Ordering::None;
  };
  MemoryAccess access;
  access.isSingleThread = acceptWord(singleThreadWord);
  access.ordering = acceptOrdering();
  if (const Ordering failure = opcode == CompareAndSwap ? acceptOrdering() : Ordering::None;
      failure != Ordering::None)
    access.ordering = orderingOfCas(access.ordering, failure, location);
  return access;
}

}  // namespace usm::portable
