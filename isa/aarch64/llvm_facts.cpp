#include "engine/plugin/llvm_facts.h"

#include <elf.h>

#include "engine/plugin/target_parts.h"

namespace usm::aarch64 {
namespace {

// From version 20 on, LLVM also lists the address spaces of Microsoft's __ptr32 and __ptr64.
constexpr std::string_view layoutParts[] = {"i8:8:32",    "i16:16:32",  "Fn32",
                                            "p270:32:32", "p271:32:32", "p272:64:64"};

constexpr uint32_t roundingModes[] = {0xC00000, 0, 0x400000, 0x800000};

// GNU_PROPERTY_AARCH64_FEATURE_1_GCS, which is newer than Debian's elf.h.
constexpr uint32_t guardedControlStack = 1U << 2;

constexpr LlvmFacts::Protection protections[] = {
    {.flag = "branch-target-enforcement",
     .propertyBit = GNU_PROPERTY_AARCH64_FEATURE_1_BTI,
     .marksBranchTargets = true},
    {.flag = "sign-return-address",
     .propertyBit = GNU_PROPERTY_AARCH64_FEATURE_1_PAC,
     .signsReturnAddresses = true},
    {.flag = "guarded-control-stack", .propertyBit = guardedControlStack},
};

}  // namespace

constexpr LlvmFacts llvmFacts{
    .layoutParts = layoutParts,
    .byValue = LlvmFacts::ByValue::InRegisters,
    .wideIntegers = LlvmFacts::WideIntegers::FromEvenRegister,
    .vectors = LlvmFacts::Vectors{.leastBitsOfIntegers = 64, .leastBitsOfMask = 64},
    .longestWordArray = 2,
    .longestFloatArray = 4,
    .blockRegisters = 8,
    .results = {.integerRegisters = 8,
                .floatRegisters = 8,
                .allRegisters = 16,
                .scalarFloatRegisters = 8,
                .mostFloats = 4,
                .mostQuads = 4,
                .mayMixTypes = false},
    .returnAddressOffset = 8,
    .variadicListSize = 32,
    .roundingModes = roundingModes,
    .cacheFlushRoutine = "__clear_cache",
    .cycleCounterText = "mrs $0, cntvct_el0",
    .abiName = "aapcs",
    .protections = protections,
    .protectionProperty = GNU_PROPERTY_AARCH64_FEATURE_1_AND,
};

}  // namespace usm::aarch64
