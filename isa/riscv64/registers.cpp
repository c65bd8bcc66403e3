#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

constexpr auto registers = [] {
  // clang-format off
  constexpr std::array<std::string_view, 64> names{
      "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2",
      "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
      "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7",
      "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
      "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7",
      "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
      "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7",
      "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};
  // clang-format on
  std::array<MachineRegisterInfo, names.size()> all;
  for (size_t i = 0; i < all.size(); i++) all[i] = {names[i], i < F0 ? Type::I64 : Type::F64, i == Zero};
  return all;
}();

constexpr std::array<MachineRegister, 8> eightFrom(MachineRegister first) {
  std::array<MachineRegister, 8> run{};
  for (MachineRegister& reg : run) reg = first++;
  return run;
}

constexpr std::array integerArguments = eightFrom(A0);
constexpr std::array floatArguments = eightFrom(Fa0);
constexpr RegisterMask wholeBank = UINT32_MAX;
constexpr RegisterMask savedInBank = 0x0FFC'0300;  // 8, 9 and 18 to 27
constexpr RegisterMask ofThePlatform = maskOf(Gp) | maskOf(Tp);
constexpr RegisterMask reserved = maskOf(Zero) | maskOf(Ra) | maskOf(Sp) | ofThePlatform | maskOf(scratch);

constexpr std::array<MachineRegister, 12> manyIntegerArguments{10, 11, 12, 13, 14, 15,
                                                               16, 17, T3, T4, T5, lastFastArgument};
constexpr auto manyFloatArguments = [] {
  std::array<MachineRegister, 20> all{10, 11, 12, 13, 14, 15, 16, 17, 0, 1, 2, 3, 4, 5, 6, 7, 28, 29, 30, 31};
  for (MachineRegister& reg : all) reg += F0;
  return all;
}();

// All but the first are LLVM's, which has no preserve_none here.
constexpr auto conventions = [] {
  std::array<Convention, conventionNames.size() - 1> all;
  all.fill({.arguments = {integerArguments, floatArguments},
            .results = {std::span(integerArguments).first(2), std::span(floatArguments).first(2)},
            .hiddenArguments = maskOf(T5),
            .preserved = savedInBank | savedInBank << F0 | ofThePlatform,
            .preservedFloatBits = 64});
  for (size_t i = 0; i < all.size(); i++) all.at(i).name = conventionNames.at(i);
  auto& [c, fast, cold, most] = all;
  fast.arguments = {manyIntegerArguments, manyFloatArguments};
  most.preserved &= wholeBank;
  most.alsoRestored = maskOf(T0) | maskOf(integerArguments) | maskOf(T4) | maskOf(T5) | maskOf(T6);
  return all;
}();

constexpr RegisterFile file{
    .registers = registers,
    .allocatable = {wholeBank & ~reserved, wholeBank << F0},
    .compact = compactRegisters,
    .stackPointer = Sp,
    .framePointer = S0,
    .conventions = conventions,
};

}  // namespace

const RegisterFile& registerFile() { return file; }

}  // namespace usm::riscv64
