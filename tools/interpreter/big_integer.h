#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "engine/ir/type.h"

namespace usm::interpreter {

// A number in two's complement, of a fixed number of words. The operands of an operation have the same
// number, which the caller chooses so that the result is exact. It allocates nothing, since an activation
// may own nothing.
class BigInteger {
 public:
  // Enough for the product of two integers of that width, signed or not.
  static constexpr size_t sizeFor(unsigned bits) { return 2 * wordCountOf(bits) + 1; }

  BigInteger(size_t size, int64_t value);
  BigInteger(const BigInteger& other) : size_(other.size_) { std::copy_n(other.words_, size_, words_); }
  BigInteger& operator=(const BigInteger& other);
  ~BigInteger() = default;
  // Rounds towards zero. Zero for what is not finite.
  static BigInteger ofFloat(size_t size, double number);

  size_t size() const { return size_; }
  uint64_t* words() { return words_; }
  const uint64_t* words() const { return words_; }
  bool bit(size_t position) const { return (words_[position / 64] >> position % 64 & 1) != 0; }
  bool isNegative() const { return bit(64 * size_ - 1); }
  bool isZero() const { return *this == BigInteger(size_, 0); }
  // The position of the highest one, counted from 1.
  unsigned length() const;
  // The lowest bits, extended.
  BigInteger wrapped(unsigned bits, bool isSigned) const;
  // Not exact, but it rounds to a double or a float as the number does.
  long double toFloat() const;

  bool operator==(const BigInteger& other) const { return std::equal(words_, words_ + size_, other.words_); }
  bool operator<(const BigInteger& other) const { return (*this - other).isNegative(); }
  BigInteger operator-() const { return BigInteger(size_, 0) - *this; }
  BigInteger operator+(const BigInteger& other) const;
  BigInteger operator-(const BigInteger& other) const;
  BigInteger operator*(const BigInteger& other) const;
  BigInteger operator<<(size_t count) const;
  BigInteger operator>>(size_t count) const;
  // The quotient, rounded towards zero, and the remainder.
  std::pair<BigInteger, BigInteger> dividedBy(const BigInteger& divisor) const;
  // Of a number that is not negative. It becomes the quotient, and the remainder is returned.
  uint64_t divideBy(uint64_t divisor);

  template <class Operation>
  BigInteger combined(const BigInteger& other, Operation operation) const {
    BigInteger result = *this;
    for (size_t i = 0; i < size_; i++) result.words_[i] = operation(words_[i], other.words_[i]);
    return result;
  }

 private:
  static constexpr size_t capacity = 2 * wordCountOf(bitsOf(Type::WidestInteger)) + 1;

  size_t size_;
  uint64_t words_[capacity];
};

}  // namespace usm::interpreter
