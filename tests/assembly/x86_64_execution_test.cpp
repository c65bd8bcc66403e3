// Runs every form of every x86_64 mnemonic on this processor, which is the only judge of single bytes. Each
// runs on two states that agree in just the bytes that it is said to read.
#if defined(__x86_64__)

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <set>

#include "isa/x86_64/registers.h"
#include "tests/assembly/role_oracle.h"
#include "tests/assembly/x86_64_instances.h"
#include "tests/support/random.h"

namespace usm::test {
namespace {

using assembly::ByteMask;
using assembly::Mention;
using assembly::noMention;
using assembly::Step;
using x86_64::Flags;

constexpr size_t pageSize = 4096;
constexpr size_t memorySize = 1024;

// Flags too have a byte each here.
struct State {
  std::array<std::array<uint8_t, 32>, Flags + 1> registers;
  alignas(64) std::array<uint8_t, memorySize> memory;
  uint64_t rflags;
  uint64_t ownStack;

  uint64_t word(MachineRegister reg) const {
    uint64_t value = 0;
    std::memcpy(&value, registers[reg].data(), sizeof value);
    return value;
  }
  void setWord(MachineRegister reg, uint64_t value) {
    std::memcpy(registers[reg].data(), &value, sizeof value);
  }
};
using Masks = std::array<ByteMask, Flags + 1>;

sigjmp_buf afterFault;

// A page of code, then one for the state. An instruction goes into a gap of nops.
class Machine {
 public:
  Machine()
      : pages_(static_cast<char*>(mmap(nullptr, 2 * pageSize, PROT_READ | PROT_WRITE | PROT_EXEC,
                                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    const assembly::Syntax& syntax = syntaxOf("x86_64");
    const auto at = [](size_t offset) { return fmt::format("f0+{}(%rip)", pageSize + offset); };
    std::string enter = "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15;";
    enter += fmt::format("mov %rsp, {}; push {}; popf", at(offsetof(State, ownStack)),
                         at(offsetof(State, rflags)));
    std::string leave;
    for (MachineRegister reg = 0; reg < Flags; reg++) {
      const std::string name = reg < 16 ? syntax.nameOf(reg) : fmt::format("%ymm{}", reg - 16);
      const char* move = reg < 16 ? "mov" : "vmovdqu";
      enter += fmt::format("; {} {}, {}", move, at(size_t{32} * reg), name);
      leave += fmt::format("{} {}, {}; ", move, name, at(size_t{32} * reg));
    }
    leave += fmt::format("mov {}, %rsp; pushf; pop {};", at(offsetof(State, ownStack)),
                         at(offsetof(State, rflags)));
    leave += "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; vzeroupper; fninit; cld; ret";
    const std::vector<std::string> code = assembleX86({enter, ".skip 16, 0x90", leave});
    gap_ = pages_ + code[0].size();
    (code[0] + code[1] + code[2]).copy(pages_, pageSize);

    const stack_t stack{.ss_sp = signalStack_.data(), .ss_size = signalStack_.size()};
    sigaltstack(&stack, &oldStack_);
    struct sigaction action{};
    action.sa_handler = [](int) { siglongjmp(afterFault, 1); };
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    for (size_t i = 0; i < signals.size(); i++) sigaction(signals[i], &action, &oldActions_[i]);
  }
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() {
    for (size_t i = 0; i < signals.size(); i++) sigaction(signals[i], &oldActions_[i], nullptr);
    sigaltstack(&oldStack_, nullptr);
    munmap(pages_, 2 * pageSize);
  }

  uint64_t memoryAddress() const {
    return reinterpret_cast<uintptr_t>(pages_) + pageSize + offsetof(State, memory);
  }

  void place(const std::string& bytes) { (bytes + std::string(16, '\x90')).copy(gap_, 16); }

  // False if it faults, as when the processor lacks the instruction.
  bool run(State& state) {
    state.rflags = 0;
    for (size_t i = 0; i < rflagsBits.size(); i++)
      state.rflags |= uint64_t{state.registers[Flags][i]} << rflagsBits[i];
    std::memcpy(pages_ + pageSize, &state, sizeof state);
    if (sigsetjmp(afterFault, 0) != 0) return false;
    reinterpret_cast<void (*)()>(pages_)();
    std::memcpy(&state, pages_ + pageSize, sizeof state);
    for (size_t i = 0; i < rflagsBits.size(); i++)
      state.registers[Flags][i] = state.rflags >> rflagsBits[i] & 1;
    return true;
  }

 private:
  static constexpr std::array signals{SIGILL, SIGSEGV, SIGBUS, SIGFPE};

  char* pages_;
  char* gap_ = nullptr;
  std::vector<char> signalStack_ = std::vector<char>(1 << 17);
  stack_t oldStack_{};
  std::array<struct sigaction, signals.size()> oldActions_{};
};

// Not those whose results come from elsewhere or are in part undefined, nor those that would harm the test.
bool isTestable(const X86Instance& instance, const ReadInstruction& read, const Decoded& decoded) {
  static const std::set<std::string> excluded{
      "syscall",   "int3",   "cpuid",    "rdtsc",    "rdtscp",  "rdpid",    "rdrand", "rdseed",
      "rdpmc",     "wrpkru", "wrfsbase", "wrgsbase", "ldmxcsr", "vldmxcsr", "popf",   "fxrstor",
      "fxrstor64", "fxsave", "fxsave64", "fldenv",   "frstor",  "fldcw",    "xtest",  "std"};
  const bool mayShiftTooFar = instance.mnemonic.ends_with('d') && instance.mnemonic.starts_with("sh") &&
                              decoded.instruction.operand_width == 16;
  return read.control.flow == assembly::Flow::Next && !excluded.contains(instance.mnemonic) &&
         !mayShiftTooFar;
}

class Trial {
 public:
  Trial(Machine& machine, Random& random, const ReadInstruction& read, const Decoded& decoded)
      : machine_(machine), random_(random), read_(read) {
    for (const Mention& mention : read.mentions) {
      reads_[mention.reg] |= mention.reads;
      writes_[mention.reg] |= mention.writes;
    }
    undefinedFlags_ = flagsOfRflags(decoded.instruction.cpu_flags->undefined);
    // A count in a register reaches far beyond the operand.
    hasSmallCount_ = decoded.instruction.meta.category == ZYDIS_CATEGORY_BITBYTE && !read.steps.empty() &&
                     read.steps[0].isInexact;
  }

  // Nothing if the instruction faults, and empty if all is right.
  std::optional<std::string> run() {
    before_ = randomState();
    aimAddresses();
    State other = randomState();
    other.memory = before_.memory;
    for (MachineRegister reg = 0; reg <= Flags; reg++) {
      for (unsigned byte = 0; byte < 32; byte++) {
        if ((reads_[reg] >> byte & 1) != 0) other.registers[reg][byte] = before_.registers[reg][byte];
      }
    }
    after_ = before_;
    if (!machine_.run(after_)) return std::nullopt;
    if (!machine_.run(other)) return "whether it faults depends on what it does not read";
    if (other.memory != after_.memory) return "what it stores depends on what it does not read";
    for (MachineRegister reg = 0; reg <= Flags; reg++) {
      if (writes_[reg] == 0 && after_.registers[reg] == before_.registers[reg]) continue;
      for (unsigned byte = 0; byte < 32; byte++) {
        const bool isWritten = (writes_[reg] >> byte & 1) != 0;
        if (isWritten && reg == Flags && (undefinedFlags_ >> byte & 1) != 0) continue;
        if (after_.registers[reg][byte] == (isWritten ? other : before_).registers[reg][byte]) continue;
        return fmt::format("byte {} of register {} {}", byte, reg,
                           isWritten ? "depends on what is not read" : "changes");
      }
    }
    return checkSteps();
  }

 private:
  // Zeros and equal operands are what conditional writes wait for.
  State randomState() {
    State state{};
    const bool isSparse = random_.oneIn(2);
    const auto fill = [&](uint8_t* bytes, size_t size) {
      for (size_t at = 0; at < size; at += 8) {
        const uint64_t bits = random_.bits() << (isSparse && random_.oneIn(2) ? 32 : 0);
        std::memcpy(bytes + at, &bits, 8);
      }
    };
    for (MachineRegister reg = 0; reg < Flags; reg++) fill(state.registers[reg].data(), reg < 16 ? 8 : 32);
    fill(state.memory.data() + memorySize / 2 - 32, 96);
    for (size_t i = 0; i < rflagsBits.size(); i++) state.registers[Flags][i] = random_.below(2);
    return state;
  }

  void aimAddresses() {
    if (hasSmallCount_) before_.setWord(read_.mentions[0].reg, random_.below(256));
    for (const Mention& mention : read_.mentions) {
      if (mention.use != Mention::Use::Address || mention.reads == 0) continue;
      if (mention.bank == Bank::Float) {
        before_.registers[mention.reg] = {1, 0, 0, 0, 0, 0, 0, 0, 2};
      } else {
        before_.setWord(mention.reg, machine_.memoryAddress() + memorySize / 2 - 16);
      }
    }
  }

  uint64_t valueOf(assembly::MentionIndex index) const {
    return index == noMention ? 0 : before_.word(read_.mentions[index].reg);
  }

  bool holds(const Step& step, std::array<uint8_t, memorySize>& expectedMemory) const {
    const uint64_t left = valueOf(step.left);
    const auto constant = static_cast<uint64_t>(step.constant);
    const size_t offset = left + constant - machine_.memoryAddress();
    const auto bytesOf = [&](const State& state, assembly::MentionIndex index) {
      return state.registers[read_.mentions[index].reg].data();
    };
    uint64_t value = 0;
    const void* expected = &value;
    switch (step.kind) {
      case Step::Kind::Add: value = left + valueOf(step.right) + constant; break;
      case Step::Kind::Subtract: value = left - valueOf(step.right); break;
      case Step::Kind::And: value = left & constant; break;
      case Step::Kind::ShiftLeft: value = left << constant; break;
      case Step::Kind::Copy: expected = bytesOf(before_, step.left); break;
      case Step::Kind::Load: expected = &before_.memory.at(offset); break;
      case Step::Kind::Store:
        std::memcpy(&expectedMemory.at(offset),
                    step.right == noMention ? &after_.memory.at(offset) : bytesOf(before_, step.right),
                    step.size);
        return true;
      default: return true;
    }
    return step.result == noMention || std::memcmp(bytesOf(after_, step.result), expected, step.size) == 0;
  }

  std::string checkSteps() const {
    std::array<uint8_t, memorySize> expectedMemory = before_.memory;
    for (const Step& step : read_.steps) {
      if (step.isInexact && step.kind == Step::Kind::Store) return "";
      if (!step.isInexact && !holds(step, expectedMemory)) return "a step is false";
    }
    return expectedMemory == after_.memory ? "" : "memory is not as the steps say";
  }

  Machine& machine_;
  Random& random_;
  const ReadInstruction& read_;
  Masks reads_{};
  Masks writes_{};
  ByteMask undefinedFlags_ = 0;
  bool hasSmallCount_ = false;
  State before_{};
  State after_{};
};

TEST(X86Roles, HoldOnThisProcessor) {
  if (!hasX86Assembler() || __builtin_cpu_supports("avx2") == 0) GTEST_SKIP();
  Machine machine;
  Random random(1);
  std::set<std::string> faulty;
  size_t ran = 0;
  for (const X86Instance& instance : x86Instances()) {
    const ReadInstruction read(syntaxOf("x86_64"), instance.text);
    const Decoded decoded(instance.bytes);
    if (!isTestable(instance, read, decoded)) continue;
    machine.place(instance.bytes);
    Trial trial(machine, random, read, decoded);
    bool hasRun = false;
    for (unsigned i = 0; i < seedCount(3); i++) {
      const std::optional<std::string> fault = trial.run();
      hasRun |= fault.has_value();
      if (fault && !fault->empty() && faulty.insert(instance.mnemonic).second) {
        ADD_FAILURE() << instance.text << ": " << *fault;
      }
    }
    ran += hasRun ? 1 : 0;
  }
  EXPECT_GT(ran, x86Instances().size() * 9 / 10);
  RecordProperty("ran", static_cast<int>(ran));
}

}  // namespace
}  // namespace usm::test

#endif
