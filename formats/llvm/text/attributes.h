#pragma once

#include "formats/llvm/translate/types.h"

namespace usm::llvm {

// An argument, a parameter or a result, with those of its attributes that decide how it travels.
struct Passed {
  const IrType* type = nullptr;
  const IrType* byValue = nullptr;  // what a byval pointer points to
  uint32_t alignment = 0;           // by align
  uint32_t stackAlignment = 0;      // by alignstack
  Passing passing = Passing::Plain;
  bool isPrivate = false;  // by fastcc: no other compiler's code is on either side
  Location location;
};

// A type and then its attributes.
Passed readArgumentType(Scanner& scanner, TypeStore& types);
// Attributes and then a type.
Passed readResultType(Scanner& scanner, TypeStore& types);

// True for a convention that LLVM gives to functions whose callers it all knows. C's will do for those.
bool readCallingConvention(Scanner& scanner);

// Skips nsw, inbounds, fast and their like.
void skipFlags(Scanner& scanner);

// Fails if a flag that is refused stands here.
void refuseFlag(const Scanner& scanner);

}  // namespace usm::llvm
