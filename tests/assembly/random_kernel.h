#pragma once

#include <cstdint>
#include <string>

namespace usm::test {

// A function with virtual registers, `uint64_t NAME(ten uint64_t)`, and what it gives for the arguments 1
// to 10. It has loops, branches, copies, vectors, a frame of its own and calls to `uint64_t
// scramble(uint64_t)`.
struct RandomKernel {
  std::string text;
  uint64_t result = 0;
};

RandomKernel randomKernel(const std::string& target, const std::string& name, uint64_t seed,
                          unsigned valueCount);

// Overwrites every register that a callee may.
std::string scrambleFunction(const std::string& target);

}  // namespace usm::test
