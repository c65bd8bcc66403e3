// Every byte of the input is different, so the bytes of a result show where each came from.
#include <fmt/format.h>

#include <numeric>
#include <sstream>

#include "tests/isa/x86_vectors/levels.h"
#include "tests/support/random.h"

namespace usm::test {
namespace {

constexpr int unspecifiedByte = -1;

// A function that shuffles what it loads, and stores the last result.
class ShuffleChain {
 public:
  struct Vector {
    std::string name;
    std::vector<int> bytes;
  };

  ShuffleChain(unsigned laneBytes, bool isFloat) : laneBytes_(laneBytes), isFloat_(isFloat) {}

  // The input's byte at an offset is one more than the offset.
  Vector load(unsigned offset, unsigned size) {
    Vector loaded{fmt::format("%v{}", nameCount_++), std::vector<int>(size)};
    std::iota(loaded.bytes.begin(), loaded.bytes.end(), offset + 1);
    body_ += fmt::format("    $64 {0}at = add %in $64 #{1}\n    {2} {0} = load {0}at\n", loaded.name, offset,
                         typeOf(size));
    return loaded;
  }
  Vector zeros(size_t size) const { return {typeOf(size) + " #0", std::vector<int>(size)}; }

  Vector shuffle(const Vector& first, const Vector& second, const std::vector<int>& lanes) {
    std::vector<int> both = first.bytes;
    both.insert(both.end(), second.bytes.begin(), second.bytes.end());
    result = {fmt::format("%v{}", nameCount_++), {}};
    for (const int lane : lanes) {
      for (unsigned i = 0; i < laneBytes_; i++)
        result.bytes.push_back(lane < 0 ? unspecifiedByte : both[lane * laneBytes_ + i]);
    }
    body_ += fmt::format("    {} {} = shuffle {} {} #{}\n", typeOf(result.bytes.size()), result.name,
                         first.name, second.name, fmt::join(lanes, " #"));
    return result;
  }

  std::string text(size_t number) const {
    return fmt::format("func @case{} $64 %in $64 %out {{\n{}    store %out {}\n    ret\n}}\n", number, body_,
                       result.name);
  }

  Vector result;

 private:
  std::string typeOf(size_t size) const {
    return fmt::format("${}{}x{}", isFloat_ ? "f" : "", 8 * laneBytes_, size / laneBytes_);
  }

  unsigned laneBytes_;
  bool isFloat_;
  std::string body_;
  unsigned nameCount_ = 0;
};

// Lanes from anywhere, from one source, alike in both halves, blended, strided, spread out, or rotated.
std::vector<int> randomLanes(Random& random, unsigned count, unsigned sourceCount, unsigned perHalf) {
  const unsigned kind = random.below(8);
  const unsigned offset = random.below(sourceCount);
  const unsigned stride = random.pick({2, 2, 3, 4});
  const unsigned unspecifiedInTen = random.pick({0, 0, 2, 6});
  std::vector<unsigned> lanes;
  for (unsigned i = 0; i < count; i++) {
    const unsigned side = random.below(2) * sourceCount;
    const unsigned inHalf = side + (i - i % perHalf + random.below(perHalf)) % sourceCount;
    lanes.push_back(std::array{side + random.below(sourceCount), random.below(sourceCount), inHalf,
                               i < perHalf ? inHalf : lanes[i - perHalf] + perHalf, side + i % sourceCount,
                               i * stride + offset % stride,
                               (i / stride + offset) % sourceCount + (i % stride == 0 ? 0 : sourceCount),
                               i + offset}[kind]);
  }
  std::vector<int> result;
  for (const unsigned lane : lanes)
    result.push_back(random.below(10) < unspecifiedInTen ? -1 : static_cast<int>(lane % (2 * sourceCount)));
  return result;
}

ShuffleChain randomChain(Random& random, bool hasAvx) {
  const unsigned laneBytes = random.pick({1, 1, 2, 2, 4, 4, 8});
  const auto randomSize = [&] {
    return std::max(2 * laneBytes, hasAvx && random.oneIn(2) ? 32U : random.pick({4U, 8U, 16U, 16U, 16U}));
  };
  ShuffleChain chain(laneBytes, laneBytes >= 4 && random.oneIn(3));
  ShuffleChain::Vector value = chain.load(0, randomSize());
  ShuffleChain::Vector earlier = value;
  for (unsigned steps = random.pick({1, 1, 2, 3}); steps > 0; steps--) {
    const auto size = static_cast<unsigned>(value.bytes.size());
    const bool reuses = earlier.bytes.size() == size && random.oneIn(3);
    const auto other = reuses            ? earlier
                       : random.oneIn(4) ? chain.zeros(size)
                                         : chain.load(32 * steps + 1, size);
    const unsigned count = (random.oneIn(3) ? randomSize() : size) / laneBytes;
    earlier = value;
    value = chain.shuffle(value, other,
                          randomLanes(random, count, size / laneBytes, std::min(size, 16U) / laneBytes));
  }
  return chain;
}

class X86Shuffles : public AtEachLevel {
 protected:
  static void check(const std::vector<ShuffleChain>& chains, bool optimizes) {
    std::vector<int> input(160);
    std::iota(input.begin(), input.end(), 1);
    std::string text = fmt::format("var @in $8 ^{} {{ #{} }}\n", input.size(), fmt::join(input, " #")) + R"(
var @out $64 ^4
noinline func @show $64 %function {
    call %function @in @out
    $64 %at = $64 #0
.word
    $64 %address = add @out %at
    $64 %word = load %address
    put %word
    %at = add %at $64 #8
    $1 %more = ult %at $64 #32
    jnz %more .word
    ret
}
)";
    std::vector<std::string> names;
    for (size_t i = 0; i < chains.size(); i++) {
      text += chains[i].text(i);
      names.push_back(fmt::format("    call @show @case{}\n", i));
    }
    std::istringstream words(
        outputOf(fmt::format("{}func @main {{\n{}    term\n}}\n", text, fmt::join(names, "")), optimizes));
    for (size_t i = 0; i < chains.size(); i++) {
      std::array<int64_t, 4> stored{};
      for (int64_t& word : stored) ASSERT_TRUE(words >> word);
      std::vector<int> bytes = chains[i].result.bytes;
      for (size_t k = 0; k < bytes.size(); k++) {
        if (bytes[k] != unspecifiedByte) bytes[k] = static_cast<uint8_t>(stored[k / 8] >> k % 8 * 8);
      }
      ASSERT_EQ(bytes, chains[i].result.bytes) << chains[i].text(i);
    }
  }
};

TEST_P(X86Shuffles, EveryMaskOfFourLanes) {
  const unsigned laneBytes = GetParam() == avx || GetParam() == avx2 ? 8 : 4;
  std::vector<ShuffleChain> chains;
  for (int mask = 0; mask < 8 * 8 * 8 * 8; mask++) {
    ShuffleChain& chain = chains.emplace_back(laneBytes, mask % 3 == 0);
    const auto first = chain.load(0, 4 * laneBytes);
    chain.shuffle(first, chain.load(33, 4 * laneBytes), {mask % 8, mask / 8 % 8, mask / 64 % 8, mask / 512});
  }
  check(chains, false);
}

TEST_P(X86Shuffles, RandomChains) {
  Random random(0);
  for (const bool optimizes : {false, true}) {
    std::vector<ShuffleChain> chains;
    while (chains.size() < seedCount(1000))
      chains.push_back(randomChain(random, GetParam() == avx || GetParam() == avx2));
    check(chains, optimizes);
  }
}

INSTANTIATE_TEST_SUITE_P(Levels, X86Shuffles, AtEachLevel::levels(), AtEachLevel::nameOf);

}  // namespace
}  // namespace usm::test
