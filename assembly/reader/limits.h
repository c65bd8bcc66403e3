#pragma once

#include <cstddef>

namespace usm::gas {

constexpr unsigned deepestNesting = 100;     // of macros, repetitions and includes, together
constexpr unsigned deepestExpression = 256;  // parentheses, unary operators and symbols that stand for others
// Of the definitions that one expression goes through, for symbols that are not constants.
constexpr size_t mostBytesFollowed = 4096;
// What macros, repetitions and repeated includes may add to a file.
constexpr size_t mostExpandedStatements = 2'000'000;
constexpr size_t mostExpandedBytes = size_t{128} << 20;

}  // namespace usm::gas
