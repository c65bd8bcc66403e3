#pragma once

#include <string>
#include <vector>

#include "engine/ir/module.h"

namespace usm {

// A call by the host's C convention, for a signature known only at run time. A value is the bits of a
// float, or an integer in the low bits of its word.
class ForeignCall {
 public:
  // Fails at `location` unless every parameter and result is a float or an integer of at most 64 bits.
  ForeignCall(std::string_view name, const Signature& signature, Location location);
  // Fails unless the signature is one that `main` may have.
  static ForeignCall ofMain(const Signature& signature, Location location);

  std::vector<uint64_t> parseArguments(const std::vector<std::string>& texts) const;
  // Arguments beyond the parameters are ignored. The bits above a result's width are zeros.
  std::vector<uint64_t> invoke(void* function, std::vector<uint64_t> arguments) const;
  std::vector<std::string> formatResults(const std::vector<uint64_t>& results) const;

 private:
  std::string_view name_;
  const Signature& signature_;
};

// An integer argument as it travels, since C knows no odd widths: as an int, or above 32 bits as a long.
int64_t widenArgument(const Parameter& parameter, uint64_t value);

}  // namespace usm
