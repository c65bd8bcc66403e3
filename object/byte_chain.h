#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace usm {

// A long byte string kept in pieces, so that joining copies nothing and long runs of zeros take no memory.
class ByteChain {
 public:
  struct Piece {
    std::string bytes;
    uint64_t zerosAfter = 0;
  };

  // Copies.
  void append(std::string_view bytes);
  void appendZeros(uint64_t count);
  // These take over the memory.
  void adopt(std::string bytes);
  void adopt(ByteChain other);

  uint64_t size() const { return size_; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  std::string str() const;

 private:
  std::string& roomFor(size_t count);

  std::vector<Piece> pieces_;
  uint64_t size_ = 0;
};

}  // namespace usm
