#include "isa/x86_64/registers.h"

namespace usm::x86_64 {
namespace {

constexpr Type vector = Type::V128;
// clang-format off
constexpr std::array<MachineRegisterInfo, Flags + 1> registers{{
    {"rax"}, {"rcx"}, {"rdx"}, {"rbx"}, {"rsp"}, {"rbp"}, {"rsi"}, {"rdi"},
    {"r8"}, {"r9"}, {"r10"}, {"r11"}, {"r12"}, {"r13"}, {"r14"}, {"r15"},
    {"xmm0", vector}, {"xmm1", vector}, {"xmm2", vector}, {"xmm3", vector},
    {"xmm4", vector}, {"xmm5", vector}, {"xmm6", vector}, {"xmm7", vector},
    {"xmm8", vector}, {"xmm9", vector}, {"xmm10", vector}, {"xmm11", vector},
    {"xmm12", vector}, {"xmm13", vector}, {"xmm14", vector}, {"xmm15", vector},
    {"flags", Type::Flags}}};
// clang-format on

constexpr std::array<MachineRegister, 6> calleeSaved{Rbx, Rbp, R12, R13, R14, R15};
constexpr std::array<MachineRegister, 6> integerArguments{Rdi, Rsi, Rdx, Rcx, R8, R9};
constexpr std::array floatArguments{xmm(0), xmm(1), xmm(2), xmm(3), xmm(4), xmm(5), xmm(6), xmm(7)};
constexpr std::array<MachineRegister, 2> integerResults{Rax, Rdx};
constexpr std::array floatResults{xmm(0), xmm(1)};

constexpr RegisterMask generalRegisters = 0xFFFF & ~maskOf(Rsp);
constexpr RegisterMask vectorRegisters = RegisterMask{0xFFFF} << Xmm0;
constexpr std::array<MachineRegister, 12> manyArguments{R12, R13, R14, R15, Rdi, Rsi,
                                                        Rdx, Rcx, R8,  R9,  R11, Rax};

// All but the first are LLVM's.
constexpr auto conventions = [] {
  std::array<Convention, conventionNames.size()> all;
  all.fill({.arguments = {integerArguments, floatArguments},
            .results = {integerResults, floatResults},
            .hiddenArguments = maskOf(Rax),
            .preserved = maskOf(calleeSaved)});
  for (size_t i = 0; i < all.size(); i++) all.at(i).name = conventionNames.at(i);
  auto& [c, fast, cold, most, none] = all;
  cold.alsoRestored = (generalRegisters | vectorRegisters) & ~c.preserved & ~maskOf(Rax);
  most.alsoRestored = generalRegisters & ~c.preserved & ~maskOf(R11);
  none.arguments[0] = manyArguments;
  none.preserved = maskOf(Rbp);
  return all;
}();

constexpr RegisterFile file{
    .registers = registers,
    .allocatable = {generalRegisters, vectorRegisters},
    .stackPointer = Rsp,
    .framePointer = Rbp,
    .conventions = conventions,
};

}  // namespace

const RegisterFile& registerFile() { return file; }

}  // namespace usm::x86_64
