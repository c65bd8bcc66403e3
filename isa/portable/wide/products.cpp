// Long multiplication: Knuth's Algorithm M, in section 4.3.1 of "The Art of Computer Programming".
#include <algorithm>
#include <tuple>

#include "isa/portable/wide/arithmetic.h"

namespace usm::portable {
namespace {

// Up to two factors of 512 bits. Beyond that, a loop is much shorter and hardly slower.
constexpr size_t mostUnrolledProducts = 64;

void dropLeadingZeros(Words& words) {
  while (!words.empty() && isConstant(words.back(), 0)) words.pop_back();
}

}  // namespace

// Two words have room for a product of words plus two more words, so nothing is carried out of `high`.
void WideArithmetic::accumulate(Operand& low, Operand& high, const Operand& term) const {
  Operand carry;
  std::tie(low, carry) = withCarry(AddCarry, low, term, word(0));
  high = withCarry(AddCarry, high, word(0), carry).first;
}

// The lowest `count` words of the product of two unsigned numbers of whole words.
Words WideArithmetic::multiplyWords(Words left, Words right, size_t count) {
  dropLeadingZeros(left);
  dropLeadingZeros(right);
  if (left.size() < right.size()) std::swap(left, right);
  if (right.size() > 1 && left.size() * right.size() > mostUnrolledProducts)
    return multiplyInLoops(left, right, count);
  Words total(count, word(0));
  for (size_t row = 0; row < right.size(); row++) {
    Operand carried = word(0);
    for (size_t i = 0; i < left.size() && row + i < count; i++) {
      Operand low = apply(Mul, left[i], right[row]);
      if (row + i + 1 == count) {
        low = apply(Add, apply(Add, low, carried), total[row + i]);
      } else {
        Operand high = apply(UMulHigh, left[i], right[row]);
        accumulate(low, high, total[row + i]);
        accumulate(low, high, carried);
        carried = high;
      }
      total[row + i] = low;
    }
    if (row + left.size() < count) total[row + left.size()] = carried;
  }
  return total;
}

// The factors and the total lie in memory, the total with a spare word for the last carry of a short row.
// The counters are offsets in bytes.
Words WideArithmetic::multiplyInLoops(const Words& left, const Words& right, size_t count) {
  const auto bytesIn = [](size_t words) { return word(static_cast<int64_t>(8 * words)); };
  const Operand leftStart = scratch(8 * (left.size() + right.size() + count + 1));
  const Operand rightStart = offset(leftStart, 8 * left.size());
  const Operand totalStart = offset(rightStart, 8 * right.size());
  for (size_t i = 0; i < left.size(); i++) store(leftStart, 8 * i, left[i]);
  for (size_t i = 0; i < right.size(); i++) store(rightStart, 8 * i, right[i]);
  for (size_t i = 0; i < count; i++) store(totalStart, 8 * i, word(0));

  const Loop rows = beginLoop({word(0)});
  const Operand row = rows.variables[0];
  const Operand factor = load(Type::I64, apply(Add, rightStart, row));
  const Operand rowStart = apply(Add, totalStart, row);
  const Operand room = apply(Sub, bytesIn(count), row);
  const Operand length = choose(apply(ULt, room, bytesIn(left.size())), room, bytesIn(left.size()));

  const Loop columns = beginLoop({word(0), word(0)});
  const Operand column = columns.variables[0];
  const Operand term = load(Type::I64, apply(Add, leftStart, column));
  const Operand place = apply(Add, rowStart, column);
  Operand low = apply(Mul, term, factor);
  Operand high = apply(UMulHigh, term, factor);
  accumulate(low, high, load(Type::I64, place));
  accumulate(low, high, columns.variables[1]);
  store(place, 0, low);
  const Operand nextColumn = apply(Add, column, 8);
  endLoop(columns, {nextColumn, high}, apply(Ne, nextColumn, length));

  store(apply(Add, rowStart, length), 0, high);
  const Operand nextRow = apply(Add, row, 8);
  endLoop(rows, {nextRow}, apply(Ne, nextRow, bytesIn(right.size())));

  Words total(count);
  for (size_t i = 0; i < count; i++) total[i] = load(Type::I64, totalStart, 8 * i);
  return total;
}

// Of twice as many words. A negative factor is less than its unsigned reading by one unit of the upper half,
// which takes the other factor off that half.
Words WideArithmetic::wholeProduct(const Words& left, const Words& right, bool isSigned) {
  const size_t count = left.size();
  const Words first = inWholeWords(left, isSigned);
  const Words second = inWholeWords(right, isSigned);
  Words whole = multiplyWords(first, second, 2 * count);
  if (!isSigned) return whole;
  Words upper(whole.begin() + static_cast<ptrdiff_t>(count), whole.end());
  upper = sum(SubBorrow, upper, bitwise(And, second, Words(count, signOf(first.back())))).value;
  upper = sum(SubBorrow, upper, bitwise(And, first, Words(count, signOf(second.back())))).value;
  std::ranges::copy(upper, whole.begin() + static_cast<ptrdiff_t>(count));
  return whole;
}

Words WideArithmetic::product(const Words& left, const Words& right) {
  const bool areUnsignedWords = isOneWord(left, false) && isOneWord(right, false);
  if (!areUnsignedWords && isOneWord(left, true) && isOneWord(right, true))
    return resized({apply(Mul, left[0], right[0]), apply(MulHigh, left[0], right[0])}, widthOf(left), true);
  const Words first = inWholeWords(left);
  return resized(multiplyWords(first, inWholeWords(right), left.size()), widthOf(left));
}

Words WideArithmetic::upperProduct(const Words& left, const Words& right, bool isSigned) {
  const unsigned bits = widthOf(left);
  return resized(shifted(Shr, wholeProduct(left, right, isSigned), word(bits)), bits);
}

// The product fits if it is the extension of its lower part.
WideArithmetic::Checked WideArithmetic::checkedProduct(const Words& left, const Words& right, bool isSigned) {
  const Words whole = wholeProduct(left, right, isSigned);
  Words value = resized(whole, widthOf(left));
  const Words extended = resized(value, widthOf(whole), isSigned);
  const auto same = static_cast<ptrdiff_t>(widthOf(left) / 64);
  const Words excess =
      bitwise(Xor, {whole.begin() + same, whole.end()}, {extended.begin() + same, extended.end()});
  return {std::move(value), apply(Ne, anyBit(excess), 0)};
}

}  // namespace usm::portable
