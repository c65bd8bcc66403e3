#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/ir/type.h"

namespace usm {

// What translating LLVM IR has to know of a target, beyond its TargetMachine. Clang has made the IR for the
// hardware that Target::architecture names, so the answers are those of LLVM's own back end and of the C
// library. The defaults refuse what they can.
struct LlvmFacts {
  // The parts of LLVM's data layout that docs/llvm.md does not list. They may only state preferences, or
  // describe other address spaces.
  std::span<const std::string_view> layoutParts;
  // F64, F128, or F80. Only the last has the type x86_fp80, and must select the f80 opcodes.
  Type longDouble = Type::F128;

  // How LLVM passes values. Each of these shapes travels as the portable type that its comment names.

  static constexpr uint8_t mostRegistersOfResult = 16;
  // `byval`: as an opaque aggregate, which is copied to the stack, or is `inreg` for that, or is `inreg` and
  // travels as the address of a copy.
  enum class ByValue : uint8_t { Refused, Plain, InRegisters, ByAddress } byValue = ByValue::Refused;
  // An argument of more than 64 bits, other than an i128: as C passes a _BitInt, as a $64 for each word, or
  // as a $128 and then a $64 for each other word.
  enum class WideIntegers : uint8_t { AsInC, InWords, FromEvenRegister } wideIntegers = WideIntegers::AsInC;
  // The convention extends the sign of every $32, so `i32 zeroext` is a $64.
  bool signExtendsUnsignedInts = false;
  // A vector, and each member of a result that has one: `inreg`. Without these, a vector travels as in C.
  struct Vectors {
    // Lanes are first widened until a vector of integers, or a mask, has so many bits.
    unsigned leastBitsOfIntegers = 0;
    unsigned leastBitsOfMask = 0;
    bool passesSingleLaneAsScalar = false;
    // With this in target-features, LLVM passes a vector of more than `mostBits` in registers that the target
    // does not use.
    std::string_view featureOfLongerRegisters;
    unsigned mostBits = 128;  // of the widest register that any of the target's CPUs passes
  };
  std::optional<Vectors> vectors;
  // An argument that is an array of at most this many words, or of floats or vectors of 8 or 16 bytes: as a
  // record of them, which is `inreg` if they are halves.
  uint8_t longestWordArray = 0;
  uint8_t longestFloatArray = 0;
  // If not 0, each bank has so many argument registers, and a longer array of words, floats or vectors needs
  // one for each element. Without them it takes all that are left, and travels as a `byval`. Neither that nor
  // an `sret` takes one.
  uint8_t blockRegisters = 0;
  // A result with several members, each in a register: as several results.
  struct Results {
    // If they need more registers than these, the result is returned in memory.
    uint8_t integerRegisters = 2;
    uint8_t floatRegisters = 2;
    uint8_t allRegisters = 2;
    uint8_t scalarFloatRegisters = 2;  // the others take only vectors
    uint8_t x87Registers = 0;          // for the scalars that are then left
    // Those that C's convention cannot return are `inreg`.
    uint8_t mostMembers = 2;
    uint8_t mostFloats = 2;  // if they have one type, of at most 64 bits
    uint8_t mostQuads = 1;
    bool mayMixTypes = true;   // such as an integer and a float
    bool packsFloats = false;  // C would put two floats into one register, so each is widened to a $f64
  } results;

  // For intrinsics.

  // Where a frame record has the return address, if llvm.addressofreturnaddress is supported.
  std::optional<int8_t> returnAddressOffset;
  uint8_t variadicListSize = 8;  // sizeof(va_list)
  // What fegetround gives for rounding towards zero, to nearest, upwards, downwards and, if the hardware has
  // that, to nearest with ties away from zero.
  std::span<const uint32_t> roundingModes;
  // For llvm.clear_cache. It gets the start, the end and a zero. Empty if the caches are coherent.
  std::string_view cacheFlushRoutine;
  // For llvm.readcyclecounter: inline assembly with one output of 64 bits, as LLVM writes it. It may be
  // empty.
  std::string_view cycleCounterText;
  std::string_view cycleCounterConstraints = "=r";
  // A misaligned access may have to be emulated by the system, so a volatile copy makes none.
  bool mayTrapOnMisalignment = false;

  // For attributes and module flags.

  // The target's name for a register in the feature +reserve-NAME. Null if it is the same.
  std::string_view (*registerName)(std::string_view name) = nullptr;
  std::string_view abiName;           // the one value of the flag target-abi that is accepted
  bool meetsMediumCodeModel = false;  // the target's code also does what LLVM's medium model asks for
  // A module flag that hardens the code, and that the linker is told of in a GNU property note.
  struct Protection {
    std::string_view flag;
    uint32_t propertyBit = 0;
    bool marksBranchTargets = false;
    bool signsReturnAddresses = false;
  };
  std::span<const Protection> protections;
  uint32_t protectionProperty = 0;      // the pr_type of the note that has their bits
  bool omitsMarksWithoutCheck = false;  // a function with nocf_check has no marks of branch targets
};

}  // namespace usm
