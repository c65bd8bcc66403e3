#pragma once

#include <cstdint>
#include <string_view>

namespace usm::dyn {

// A counted value is the address of its count, which is 0 for a constant. These follow it.
constexpr int64_t tagOffset = 8;     // its Kind
constexpr int64_t valueOffset = 16;  // a box's value, or a length; bytes or elements come after that

// USM text, for WholeModule::link. A routine borrows its operands, and gives its result a reference.
extern const std::string_view runtimeLibrary;

}  // namespace usm::dyn
