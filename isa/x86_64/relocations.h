#pragma once

#include "engine/code/object_format.h"

namespace usm::x86_64::fixup {

using namespace usm::fixup;

// Offset32 serves for an address that counts from %rip.
enum : FixupKind {
  LocalCall = FirstOfTarget,
  Call,
  Got,
  // The linker may rewrite the instruction to do without the GOT.
  RelaxableGot,
  RelaxableGotWithRex,
  ThreadIndex,
  ThreadOffsetInGot,
  ThreadOffset,
  ThreadOffsetInBlock,
  Count,
};

}  // namespace usm::x86_64::fixup
