#pragma once

#include "engine/code/object_format.h"

namespace usm::aarch64::fixup {

using namespace usm::fixup;

// An address is built from its page, by adrp, and its offset in the page, by an add or a load.
enum : FixupKind {
  Call = FirstOfTarget,
  Jump,
  Page,
  PageOffset,
  PageOffsetOf4Bytes,
  PageOffsetOf8Bytes,
  PageOffsetOf16Bytes,
  GotPage,
  GotPageOffset,
  // The four instructions that call through a thread-local variable's descriptor.
  DescriptorPage,
  DescriptorLoad,
  DescriptorAdd,
  DescriptorCall,
  // A variable's offset from the thread pointer: in the GOT, or in two halves of 12 bits.
  ThreadGotPage,
  ThreadGotPageOffset,
  ThreadOffsetHigh,
  ThreadOffsetLow,
  Count,
};

}  // namespace usm::aarch64::fixup
