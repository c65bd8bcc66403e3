#include "tests/passes/pattern_program.h"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "tests/support/random.h"

namespace usm::test {
namespace {

constexpr unsigned slotBytes = 32;

class PatternWriter {
 public:
  explicit PatternWriter(uint64_t seed) : random_(seed) {}

  std::string run(const std::string& name) {
    line("func $64 @{} $64 %a $64 %b {{", name);
    values_ = {{"%a", 64}, {"%b", 64}};
    line("$64 %sum = $64 #0");
    for (const char* slot : {"%s", "%t"}) {
      line("$64 {} = slot $64 #{} $64 #8", slot, slotBytes);
      for (unsigned at = 0; at < slotBytes; at += 8)
        line("store {} {}", define(64, fmt::format("add {} $64 #{}", slot, at), false), operand(64));
    }
    if (random_.oneIn(3)) line("barrier %t");
    sequence(0, 30);
    for (unsigned i = 0; i < 3; i++) mix(define(64, "load " + address(8)));
    line("ret %sum\n}}");
    return text_;
  }

 private:
  struct Value {
    std::string name;
    unsigned bits;
  };

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    text_ += fmt::format(pattern, std::forward<Arguments>(arguments)...) + "\n";
  }

  std::string define(unsigned bits, const std::string& how, bool isUsable = true) {
    std::string name = fmt::format("%v{}", count_++);
    line("${} {} = {}", bits, name, how);
    if (isUsable) values_.push_back({name, bits});
    return name;
  }

  static std::string number(unsigned bits, int64_t value) {
    return fmt::format("${} #{}", bits, bits == 64 ? value : value & ((int64_t{1} << bits) - 1));
  }
  std::string constant(unsigned bits) {
    const auto sign = static_cast<int64_t>(uint64_t{1} << (bits - 1));
    return number(bits, random_.oneIn(8)
                            ? static_cast<int64_t>(random_.bits())
                            : random_.pick<int64_t>(
                                  {0,  0,  1,  1,   -1,   2,      3,      4,          7,    8,     16, 24, 31,
                                   32, 56, 63, 255, -256, 0xFF00, 0xFFFF, 0xFFFFFFFF, sign, ~sign, -7, 10}));
  }
  unsigned anyWidth() { return random_.pick<unsigned>({1, 8, 16, 32, 32, 32, 64, 64, 64, 12}); }
  Value recent() {
    return values_[values_.size() - 1 -
                   random_.below(std::min<size_t>(values_.size(), random_.oneIn(5) ? 1000 : 3))];
  }
  std::string resized(const Value& value, unsigned bits) {
    return value.bits == bits ? value.name
                              : define(bits, (value.bits > bits  ? "trunc "
                                              : random_.oneIn(2) ? "zext "
                                                                 : "sext ") +
                                                 value.name);
  }
  std::string operand(unsigned bits) { return random_.oneIn(2) ? constant(bits) : resized(recent(), bits); }
  void mix(const std::string& value) { line("%sum = mul %sum $64 #1000003\n%sum = add %sum {}", value); }

  std::string address(unsigned bytes) {
    const unsigned offset =
        random_.oneIn(6) ? random_.below(slotBytes - bytes + 1) : random_.below(slotBytes / bytes) * bytes;
    return define(64, fmt::format("add {} $64 #{}", random_.oneIn(2) ? "%s" : "%t", offset), false);
  }

  std::string comparison() {
    const Value left = recent();
    const std::string right = operand(left.bits);
    return define(random_.pick<unsigned>({1, 1, 32, 64}),
                  fmt::format("{} {} {}",
                              random_.pick({"eq", "ne", "lt", "le", "gt", "ge", "ult", "ule", "ugt", "uge"}),
                              left.name, right));
  }

  // A word, byte by byte, from or to memory in either order.
  void bytewise() {
    const unsigned bytes = random_.pick<unsigned>({2, 4, 8});
    const std::string base = address(bytes);
    const bool isSwapped = random_.oneIn(2);
    const bool isStore = random_.oneIn(2);
    std::string word = isStore ? operand(64) : "$64 #0";
    for (unsigned i = 0; i < bytes; i++) {
      const std::string at = define(64,
                                    fmt::format("add {} $64 #{}", base,
                                                random_.oneIn(30) ? 0
                                                : isSwapped       ? bytes - 1 - i
                                                                  : i),
                                    false);
      if (isStore) {
        line("store {} {}", at,
             define(8, "trunc " + define(64, fmt::format("shr {} $64 #{}", word, 8 * i), false), false));
      } else {
        const std::string byte = define(64, "zext " + define(8, "load " + at, false), false);
        word = define(
            64, fmt::format("or {} {}", word, define(64, fmt::format("shl {} $64 #{}", byte, 8 * i), false)));
      }
      if (random_.oneIn(20)) line("store {} $8 #5", address(1));
    }
  }

  void access() {
    const unsigned bits = random_.pick<unsigned>({8, 16, 32, 64});
    switch (random_.below(7)) {
      case 0: return bytewise();
      case 1: {
        const unsigned size = random_.between(0, 16);
        const std::string to = define(64, fmt::format("add %s $64 #{}", random_.below(16)), false);
        const std::string from = define(64, fmt::format("add %t $64 #{}", random_.below(16)), false);
        return random_.oneIn(2) ? line("blit {} {} $64 #{}", to, from, size)
                                : line("blit {} {} $64 #{}", from, to, size);
      }
      case 2:
      case 3: {
        const std::string value = operand(bits);
        const std::string stored = bits >= 32 && random_.oneIn(4) ? fmt::format("%f{}", count_++) : value;
        if (stored != value) line("$f{} {} = bitcast {}", bits, stored, value);
        return line("store {} {}", address(bits / 8), stored);
      }
      default: define(bits, "load " + address(bits / 8));
    }
  }

  void arithmetic() {
    const Value left = recent();
    switch (random_.below(12)) {
      case 0: resized(left, anyWidth()); return;
      case 1: comparison(); return;
      case 2: {
        const std::string condition = random_.oneIn(2) ? comparison() : recent().name;
        const std::string first = operand(left.bits);
        define(left.bits, fmt::format("select {} {} {}", condition, first, operand(left.bits)));
        return;
      }
      case 3:
        if (left.bits >= 8)
          define(left.bits,
                 fmt::format("{} {} {}", random_.pick({"div", "udiv", "rem", "urem"}), left.name,
                             number(left.bits, random_.pick({1, 2, 3, 7, 10, 14, 64, 100, -3, -8, -7}))));
        return;
      case 4: {
        const std::string count = operand(left.bits);
        const std::string up = define(left.bits, fmt::format("shl {} {}", left.name, count));
        const std::string rest = define(
            left.bits, fmt::format("sub {} {}", number(left.bits, random_.oneIn(2) ? left.bits : 0), count),
            false);
        define(left.bits, fmt::format("{} {} {}", random_.pick({"or", "xor", "add"}), up,
                                      define(left.bits, fmt::format("shr {} {}", left.name, rest))));
        return;
      }
      case 5: define(left.bits, "neg " + left.name); return;
      case 6:
      case 7:
        define(left.bits, fmt::format("{} {} {}", random_.pick({"shl", "shr", "sar"}), left.name,
                                      operand(random_.oneIn(4) ? anyWidth() : left.bits)));
        return;
      default: {
        std::array<std::string, 2> operands{left.name, operand(left.bits)};
        if (random_.oneIn(4)) std::swap(operands[0], operands[1]);
        define(left.bits,
               fmt::format("{} {} {}", random_.pick({"add", "add", "sub", "mul", "and", "and", "or", "xor"}),
                           operands[0], operands[1]));
      }
    }
  }

  // Its arms assign one register, which a later branch is likely to test.
  void branch(unsigned depth) {
    const unsigned label = count_++;
    const unsigned bits = anyWidth();
    const std::string result = define(bits, operand(bits), false);
    line("{} {} .else{}", random_.pick({"jz", "jnz", "jnz", "jp", "jn"}),
         random_.oneIn(3) ? recent().name : comparison(), label);
    for (const bool isFirst : {true, false}) {
      const std::vector<Value> outer = values_;
      if (isFirst || random_.oneIn(2)) {
        sequence(depth + 1, random_.below(4));
        line("{} = {}", result, operand(bits));
      }
      values_ = outer;
      isFirst ? line("j .end{0}\n.else{0}", label) : line(".end{}", label);
    }
    values_.push_back({result, bits});
  }

  void loop(unsigned depth) {
    const unsigned label = count_++;
    const std::string limit = random_.oneIn(2) ? number(32, random_.below(5))
                                               : define(32, fmt::format("and {} $32 #3", operand(32)), false);
    const std::string counter = define(32, "$32 #0", false);
    const std::vector<Value> outer = values_;
    line(".top{}", label);
    line("jz {} .out{}", define(1, fmt::format("lt {} {}", counter, limit), false), label);
    const std::string index =
        define(32,
               fmt::format("mul nsw {} $32 #{}", define(32, fmt::format("add nsw {} $32 #1", counter)),
                           random_.between(1, 7)),
               false);
    if (random_.oneIn(2))
      define(8, "load " + define(64, "add %t " + define(64, "sext " + index, false), false));
    sequence(depth + 1, random_.between(1, 6));
    mix(resized(recent(), 64));
    line("{0} = add nsw {0} $32 #1\nj .top{1}\n.out{1}", counter, label);
    values_ = outer;
  }

  void sequence(unsigned depth, unsigned length) {
    for (unsigned i = 0; i < length; i++) {
      const unsigned choice = random_.below(depth < 3 ? 24 : 20);
      if (choice < 13) arithmetic();
      if (choice >= 13 && choice < 17) access();
      if (choice >= 17 && choice < 20) mix(resized(recent(), 64));
      if (choice >= 20) choice == 20 ? loop(depth) : branch(depth);
    }
  }

  Random random_;
  std::string text_;
  std::vector<Value> values_;  // that are sure to have been assigned
  unsigned count_ = 0;
};

}  // namespace

std::string patternProgram(const std::string& name, uint64_t seed) { return PatternWriter(seed).run(name); }

}  // namespace usm::test
