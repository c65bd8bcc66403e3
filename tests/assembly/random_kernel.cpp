#include "tests/assembly/random_kernel.h"

#include <fmt/format.h>

#include <functional>
#include <map>
#include <vector>

#include "tests/support/random.h"

namespace usm::test {
namespace {

constexpr unsigned argumentCount = 10;
constexpr int frameBytes = 32;

// {0} is the destination, {1} the source and {2} a number or label.
struct Dialect {
  std::vector<std::string> arguments;
  int returnAddressBytes;
  std::string enter, leave, fromMachine, fromStack, set, add, exclusiveOr, copy, rotate, jumpIfEven, loop,
      call;
  std::string toFloat, fromFloat, throughFrame, clobber;
};

const Dialect& dialectOf(const std::string& target) {
  static const std::map<std::string, Dialect> dialects{
      {"x86_64",
       {{"%rdi", "%rsi", "%rdx", "%rcx", "%r8", "%r9"},
        16,
        "sub $40, %rsp; .cfi_def_cfa_offset 48",
        "mov %q<{1}>, %rax; add $40, %rsp; .cfi_def_cfa_offset 8; ret",
        "mov {1}, %q<{0}>",
        "mov {2}(%rsp), %q<{0}>",
        "mov ${2}, %l<{0}>",
        "add %q<{1}>, %q<{0}>",
        "xor %q<{1}>, %q<{0}>",
        "mov %q<{1}>, %q<{0}>",
        "mov ${2}, %ecx; rol %cl, %q<{0}>",
        "test $1, %b<{0}>; jz {2}",
        "dec %l<{0}>; jnz {2}",
        "mov %q<{1}>, %rdi; call scramble@PLT; mov %rax, %q<{0}>",
        "movq %q<{1}>, %xmm<{0}>",
        "movq %xmm<{1}>, %q<{0}>",
        "mov %q<{1}>, 16(%rsp); mov 16(%rsp), %q<{0}>",
        "lea 7(%rdi,%rdi,2), %rax\n.irp r, rcx, rdx, rsi, rdi, r8, r9, r10, r11\nmov $-1, %\\r\n.endr\n"
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\npcmpeqd %xmm\\n, %xmm\\n\n.endr\nret"}},
      {"aarch64",
       {{"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"},
        0,
        "stp x29, x30, [sp, #-32]!; .cfi_def_cfa_offset 32; .cfi_offset 29, -32; .cfi_offset 30, -24",
        "mov x0, x<{1}>; ldp x29, x30, [sp], #32; .cfi_restore 29, 30; .cfi_def_cfa_offset 0; ret",
        "mov x<{0}>, {1}",
        "ldr x<{0}>, [sp, #{2}]",
        "mov w<{0}>, #{2}",
        "add x<{0}>, x<{0}>, x<{1}>",
        "eor x<{0}>, x<{0}>, x<{1}>",
        "mov x<{0}>, x<{1}>",
        "ror x<{0}>, x<{0}>, #(64 - {2})",
        "tbz w<{0}>, #0, {2}",
        "subs w<{0}>, w<{0}>, #1; b.ne {2}",
        "mov x0, x<{1}>; bl scramble; mov x<{0}>, x0",
        "fmov d<{0}>, x<{1}>",
        "mov x<{0}>, v<{1}>.d[0]",
        "str x<{1}>, [sp, #16]; ldr x<{0}>, [sp, #16]",
        "add x0, x0, x0, lsl #1; add x0, x0, #7\n.irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18\n"
        "mov x\\n, #-1\n.endr\n.irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "movi v\\n\\().16b, #255\n.endr\nret"}},
      {"riscv64",
       {{"a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7"},
        0,
        "addi sp, sp, -32; .cfi_def_cfa_offset 32; sd ra, 24(sp); .cfi_offset 1, -8",
        "mv a0, x<{1}>; ld ra, 24(sp); .cfi_restore 1; addi sp, sp, 32; .cfi_def_cfa_offset 0; ret",
        "mv x<{0}>, {1}",
        "ld x<{0}>, {2}(sp)",
        "li x<{0}>, {2}",
        "add x<{0}>, x<{0}>, x<{1}>",
        "xor x<{0}>, x<{0}>, x<{1}>",
        "mv x<{0}>, x<{1}>",
        "srli t0, x<{0}>, 64 - {2}; slli x<{0}>, x<{0}>, {2}; or x<{0}>, x<{0}>, t0",
        "andi x<low>, x<{0}>, 1; beqz x<low>, {2}",
        "addi x<{0}>, x<{0}>, -1; bnez x<{0}>, {2}",
        "mv a0, x<{1}>; call scramble; mv x<{0}>, a0",
        "fmv.d.x f<{0}>, x<{1}>",
        "fmv.x.d x<{0}>, f<{1}>",
        "sd x<{1}>, 16(sp); ld x<{0}>, 16(sp)",
        "slli a1, a0, 1; add a0, a0, a1; addi a0, a0, 7\n.irp r, a1,a2,a3,a4,a5,a6,a7,t0,t1,t2,t3,t4,t5,t6\n"
        "li \\r, -1\n.endr\n.irp n, 0,1,2,3,4,5,6,7,10,11,12,13,14,15,16,17,28,29,30,31\nfmv.d.x f\\n, a1\n"
        ".endr\nret"}}};
  return dialects.at(target);
}

// Writes each construct as text, and as a closure that does the same to a map of values.
class KernelWriter {
 public:
  KernelWriter(const std::string& target, std::string name, uint64_t seed, unsigned valueCount)
      : dialect_(dialectOf(target)), name_(std::move(name)), random_(seed), valueCount_(valueCount) {}

  RandomKernel run() {
    text_ =
        fmt::format(".globl {0}\n.type {0}, %function\n{0}:\n.cfi_startproc\n{1}\n", name_, dialect_.enter);
    for (unsigned i = 0; i < valueCount_; i++) initialize(i);
    makesCalls_ = random_.oneIn(2);
    writeSequence(0)();
    for (unsigned i = 0; i < valueCount_; i++) {
      const std::string value = fmt::format("v{}", i);
      write(dialect_.fromFloat, "last", "f" + value);
      write(dialect_.add, "v0", "last");
      write(dialect_.add, "v0", value);
      values_["v0"] += values_["f" + value];
      values_["v0"] += values_[value];
    }
    write(dialect_.leave, "", "v0");
    return {text_ + ".cfi_endproc\n", values_["v0"]};
  }

 private:
  using Action = std::function<void()>;

  void write(const std::string& pattern, const std::string& to, const std::string& from,
             const std::string& extra = "") {
    text_ += fmt::format(fmt::runtime(pattern), to, from, extra) + "\n";
  }

  void initialize(unsigned index) {
    const std::string value = fmt::format("v{}", index);
    const auto inRegisters = static_cast<unsigned>(dialect_.arguments.size());
    if (index < inRegisters) {
      write(dialect_.fromMachine, value, dialect_.arguments[index]);
    } else if (index < argumentCount) {
      write(dialect_.fromStack, value, "",
            std::to_string(frameBytes + dialect_.returnAddressBytes + 8 * (index - inRegisters)));
    } else {
      write(dialect_.set, value, "", std::to_string(index + 1));
    }
    write(dialect_.toFloat, "f" + value, value);
    values_[value] = values_["f" + value] = index + 1;
  }

  Action writeSequence(unsigned depth) {
    std::vector<Action> actions;
    for (unsigned i = random_.between(3, 12); i > 0; i--)
      actions.push_back(depth < 3 && random_.oneIn(5) ? writeNested(depth) : writeOperation());
    return [actions] {
      for (const Action& action : actions) action();
    };
  }

  Action writeNested(unsigned depth) {
    const std::string label = fmt::format(".L{}_{}", name_, labelCount_++);
    if (random_.oneIn(2)) {
      const std::string tested = anyValue();
      write(dialect_.jumpIfEven, tested, "", label);
      const Action body = writeSequence(depth + 1);
      text_ += label + ":\n";
      return [=, this] {
        if (values_[tested] % 2 == 1) body();
      };
    }
    const std::string counter = fmt::format("counter{}", depth);
    write(dialect_.set, counter, "", "3");
    text_ += label + ":\n";
    const Action body = writeSequence(depth + 1);
    write(dialect_.loop, counter, "", label);
    return [=] {
      for (int i = 0; i < 3; i++) body();
    };
  }

  std::string anyValue() { return fmt::format("v{}", random_.below(valueCount_)); }

  Action writeOperation() {
    std::string to = anyValue();
    std::string from = anyValue();
    const int count = static_cast<int>(random_.between(1, 63));
    const auto emit = [&](const std::string& pattern, auto operation) -> Action {
      write(pattern, to, from, std::to_string(count));
      return [=, this] { values_[to] = operation(values_[to], values_[from]); };
    };
    const auto second = [](uint64_t, uint64_t b) { return b; };
    switch (random_.below(makesCalls_ ? 9 : 8)) {
      case 0:
      case 1: return emit(dialect_.add, std::plus());
      case 2: return emit(dialect_.exclusiveOr, std::bit_xor());
      case 3:
        return emit(dialect_.rotate, [=](uint64_t a, uint64_t) { return a << count | a >> (64 - count); });
      case 4: return emit(dialect_.copy, second);
      case 5: return emit(dialect_.throughFrame, second);
      case 6: to = "f" + to; return emit(dialect_.toFloat, second);
      case 7: from = "f" + from; return emit(dialect_.fromFloat, second);
      default: return emit(dialect_.call, [](uint64_t, uint64_t b) { return 3 * b + 7; });
    }
  }

  const Dialect& dialect_;
  const std::string name_;
  Random random_;
  const unsigned valueCount_;
  bool makesCalls_ = false;
  unsigned labelCount_ = 0;
  std::string text_;
  std::map<std::string, uint64_t> values_;
};

}  // namespace

RandomKernel randomKernel(const std::string& target, const std::string& name, uint64_t seed,
                          unsigned valueCount) {
  return KernelWriter(target, name, seed, valueCount).run();
}

std::string scrambleFunction(const std::string& target) {
  return ".globl scramble\n.type scramble, %function\nscramble:\n" + dialectOf(target).clobber + "\n";
}

}  // namespace usm::test
