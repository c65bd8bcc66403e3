// AAPCS64, "Machine Registers". %x18 belongs to the platform.
#include "isa/aarch64/registers.h"

namespace usm::aarch64 {
namespace {

constexpr Type vector = Type::V128;
// clang-format off
constexpr std::array<MachineRegisterInfo, Flags + 1> registers{{
    {"x0"}, {"x1"}, {"x2"}, {"x3"}, {"x4"}, {"x5"}, {"x6"}, {"x7"},
    {"x8"}, {"x9"}, {"x10"}, {"x11"}, {"x12"}, {"x13"}, {"x14"}, {"x15"},
    {"x16"}, {"x17"}, {"x18"}, {"x19"}, {"x20"}, {"x21"}, {"x22"}, {"x23"},
    {"x24"}, {"x25"}, {"x26"}, {"x27"}, {"x28"}, {"x29"}, {"x30"}, {"sp"},
    {"v0", vector}, {"v1", vector}, {"v2", vector}, {"v3", vector},
    {"v4", vector}, {"v5", vector}, {"v6", vector}, {"v7", vector},
    {"v8", vector}, {"v9", vector}, {"v10", vector}, {"v11", vector},
    {"v12", vector}, {"v13", vector}, {"v14", vector}, {"v15", vector},
    {"v16", vector}, {"v17", vector}, {"v18", vector}, {"v19", vector},
    {"v20", vector}, {"v21", vector}, {"v22", vector}, {"v23", vector},
    {"v24", vector}, {"v25", vector}, {"v26", vector}, {"v27", vector},
    {"v28", vector}, {"v29", vector}, {"v30", vector}, {"v31", vector},
    {"xzr", Type::I64, true}, {"flags", Type::Flags}}};
// clang-format on

constexpr RegisterMask range(MachineRegister first, MachineRegister last) {
  return (maskOf(last) << 1) - maskOf(first);
}

constexpr std::array<MachineRegister, 8> integerArguments{0, 1, 2, 3, 4, 5, 6, 7};
constexpr std::array<MachineRegister, 8> floatArguments{V0,     V0 + 1, V0 + 2, V0 + 3,
                                                        V0 + 4, V0 + 5, V0 + 6, V0 + 7};

constexpr std::array<MachineRegister, 24> manyArguments{20, 21, 22, 23, 24, 25, 26, 27, 28, 0,  1, 2,
                                                        3,  4,  5,  6,  7,  10, 11, 12, 13, 14, 9, 15};

// All but the first are LLVM's.
constexpr auto conventions = [] {
  std::array<Convention, conventionNames.size()> all;
  all.fill({
      .arguments = {integerArguments, floatArguments},
      .results = {std::span(integerArguments).first(2), std::span(floatArguments).first(4)},
      .hiddenArguments = maskOf(ResultAddress) | maskOf(Environment),
      .preserved = range(19, FramePointer) | range(V0 + 8, V0 + 15),
      .preservedFloatBits = 64,  // %d8 to %d15, the low halves
  });
  for (size_t i = 0; i < all.size(); i++) all.at(i).name = conventionNames.at(i);
  auto& [c, fast, cold, most, none] = all;
  most.alsoRestored = range(9, 15);
  none.arguments[0] = manyArguments;
  none.preserved = maskOf(FramePointer);
  return all;
}();

constexpr RegisterFile file{
    .registers = registers,
    .allocatable = {range(X0, 15) | maskOf(X17) | range(19, FramePointer), floatRegisters},
    .stackPointer = Sp,
    .framePointer = FramePointer,
    .conventions = conventions,
};

}  // namespace

const RegisterFile& registerFile() { return file; }

}  // namespace usm::aarch64
