#include "object/byte_chain.h"

#include <algorithm>

namespace usm {
namespace {

constexpr size_t longestStoredZeroRun = 4096;
constexpr size_t smallestPiece = 256;
constexpr size_t largestSpareRoom = size_t{1} << 20;

}  // namespace

// A full piece is never moved to a larger one: that would copy it and touch fresh pages twice.
std::string& ByteChain::roomFor(size_t count) {
  if (pieces_.empty() || pieces_.back().zerosAfter != 0 ||
      pieces_.back().bytes.capacity() - pieces_.back().bytes.size() < count) {
    const size_t previous = pieces_.empty() ? 0 : pieces_.back().bytes.size();
    pieces_.emplace_back().bytes.reserve(count + std::clamp(2 * previous, smallestPiece, largestSpareRoom));
  }
  size_ += count;
  return pieces_.back().bytes;
}

void ByteChain::append(std::string_view bytes) {
  if (!bytes.empty()) roomFor(bytes.size()).append(bytes);
}

void ByteChain::appendZeros(uint64_t count) {
  if (count == 0) return;
  if (count <= longestStoredZeroRun && (pieces_.empty() || pieces_.back().zerosAfter == 0)) {
    roomFor(count).append(count, '\0');
    return;
  }
  if (pieces_.empty()) pieces_.emplace_back();
  pieces_.back().zerosAfter += count;
  size_ += count;
}

void ByteChain::adopt(std::string bytes) {
  size_ += bytes.size();
  pieces_.push_back({std::move(bytes)});
}

void ByteChain::adopt(ByteChain other) {
  for (Piece& piece : other.pieces_) pieces_.push_back(std::move(piece));
  size_ += other.size_;
}

std::string ByteChain::str() const {
  std::string whole;
  whole.reserve(size_);
  for (const Piece& piece : pieces_) whole.append(piece.bytes).append(piece.zerosAfter, '\0');
  return whole;
}

}  // namespace usm
