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

  std::vector<uint64_t> parseArguments(const std::vector<std::string>& texts) const;
  // Arguments beyond the parameters are ignored. The bits above a result's width are zeros.
  std::vector<uint64_t> invoke(void* function, std::vector<uint64_t> arguments) const;
  std::vector<std::string> formatResults(const std::vector<uint64_t>& results) const;

 private:
  std::string_view name_;
  const Signature& signature_;
};

}  // namespace usm
