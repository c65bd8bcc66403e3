#include "tools/interpreter/big_integer.h"

#include <cmath>

namespace usm::interpreter {
namespace {

__extension__ using TwoWords = unsigned __int128;

}  // namespace

BigInteger::BigInteger(size_t size, int64_t value) : size_(size) {
  std::fill_n(words_, size_, static_cast<uint64_t>(value >> 63));
  words_[0] = static_cast<uint64_t>(value);
}

BigInteger& BigInteger::operator=(const BigInteger& other) {
  size_ = other.size_;
  if (this != &other) std::copy_n(other.words_, size_, words_);
  return *this;
}

BigInteger BigInteger::ofFloat(size_t size, double number) {
  constexpr int digits = 53;
  if (!std::isfinite(number)) return {size, 0};
  int exponent = 0;
  const double fraction = std::frexp(number, &exponent);
  if (exponent <= digits) return {size, static_cast<int64_t>(number)};
  return BigInteger(size, static_cast<int64_t>(fraction * 0x1p53)) << static_cast<size_t>(exponent - digits);
}

unsigned BigInteger::length() const {
  size_t top = size_ - 1;
  while (top > 0 && words_[top] == 0) top--;
  return static_cast<unsigned>(64 * top + std::bit_width(words_[top]));
}

BigInteger BigInteger::wrapped(unsigned bits, bool isSigned) const {
  BigInteger result(size_, isSigned && bit(bits - 1) ? -1 : 0);
  std::copy_n(words_, bits / 64, result.words_);
  const uint64_t kept = (uint64_t{1} << bits % 64) - 1;
  result.words_[bits / 64] = (result.words_[bits / 64] & ~kept) | (words_[bits / 64] & kept);
  return result;
}

// A long double holds the leading 64 bits. The last of them stands for all that are lost.
long double BigInteger::toFloat() const {
  if (isNegative()) return -(-*this).toFloat();
  const unsigned lost = std::max(length(), 64U) - 64;
  const BigInteger leading = *this >> lost;
  const uint64_t digits = leading.words_[0] | ((leading << lost) == *this ? 0 : 1);
  return std::ldexp(static_cast<long double>(digits), static_cast<int>(lost));
}

BigInteger BigInteger::operator+(const BigInteger& other) const {
  TwoWords sum = 0;
  return combined(other,
                  [&](uint64_t x, uint64_t y) { return static_cast<uint64_t>(sum = (sum >> 64) + x + y); });
}

BigInteger BigInteger::operator-(const BigInteger& other) const {
  TwoWords sum = TwoWords{1} << 64;
  return combined(other,
                  [&](uint64_t x, uint64_t y) { return static_cast<uint64_t>(sum = (sum >> 64) + x + ~y); });
}

BigInteger BigInteger::operator*(const BigInteger& other) const {
  BigInteger product(size_, 0);
  for (size_t i = 0; i < size_; i++) {
    TwoWords sum = 0;
    for (size_t j = 0; i + j < size_; j++) {
      sum = (sum >> 64) + TwoWords{words_[i]} * other.words_[j] + product.words_[i + j];
      product.words_[i + j] = static_cast<uint64_t>(sum);
    }
  }
  return product;
}

BigInteger BigInteger::operator<<(size_t count) const {
  BigInteger result(size_, 0);
  for (size_t from = 0; from + count / 64 < size_; from++) {
    const TwoWords pair = TwoWords{words_[from]} << 64 | (from == 0 ? 0 : words_[from - 1]);
    result.words_[from + count / 64] = static_cast<uint64_t>(pair >> (64 - count % 64));
  }
  return result;
}

BigInteger BigInteger::operator>>(size_t count) const {
  BigInteger result(size_, isNegative() ? -1 : 0);
  const uint64_t fill = result.words_[0];
  for (size_t from = count / 64; from < size_; from++) {
    const TwoWords pair = TwoWords{from + 1 < size_ ? words_[from + 1] : fill} << 64 | words_[from];
    result.words_[from - count / 64] = static_cast<uint64_t>(pair >> count % 64);
  }
  return result;
}

std::pair<BigInteger, BigInteger> BigInteger::dividedBy(const BigInteger& divisor) const {
  const BigInteger unit = divisor.isNegative() ? -divisor : divisor;
  BigInteger rest = isNegative() ? -*this : *this;
  BigInteger quotient(size_, 0);
  for (size_t position = std::max(rest.length(), unit.length()) - unit.length() + 1; position-- > 0;) {
    const BigInteger less = rest - (unit << position);
    if (less.isNegative()) continue;
    rest = less;
    quotient.words_[position / 64] |= uint64_t{1} << position % 64;
  }
  return {isNegative() != divisor.isNegative() ? -quotient : quotient, isNegative() ? -rest : rest};
}

uint64_t BigInteger::divideBy(uint64_t divisor) {
  TwoWords rest = 0;
  for (size_t i = size_; i-- > 0;) {
    rest = rest << 64 | words_[i];
    words_[i] = static_cast<uint64_t>(rest / divisor);
    rest %= divisor;
  }
  return static_cast<uint64_t>(rest);
}

}  // namespace usm::interpreter
