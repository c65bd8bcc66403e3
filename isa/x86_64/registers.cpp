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

constexpr std::array conventions{Convention{
    .name = "c",
    .arguments = {integerArguments, floatArguments},
    .results = {integerResults, floatResults},
    .hiddenArguments = maskOf(Rax),
    .preserved = maskOf(calleeSaved),
}};

constexpr RegisterFile file{
    .registers = registers,
    .allocatable = {0xFFFF & ~maskOf(Rsp), RegisterMask{0xFFFF} << Xmm0},
    .stackPointer = Rsp,
    .framePointer = Rbp,
    .conventions = conventions,
};

}  // namespace

const RegisterFile& registerFile() { return file; }

}  // namespace usm::x86_64
