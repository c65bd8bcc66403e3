#include "engine/plugin/llvm_facts.h"

#include <elf.h>

#include "engine/plugin/target_parts.h"

namespace usm::x86_64 {
namespace {

// The address spaces of Microsoft's __ptr32 and __ptr64.
constexpr std::string_view layoutParts[] = {"p270:32:32", "p271:32:32", "p272:64:64"};

constexpr uint32_t roundingModes[] = {0xC00, 0, 0x800, 0x400};

constexpr LlvmFacts::Protection protections[] = {
    {.flag = "cf-protection-branch",
     .propertyBit = GNU_PROPERTY_X86_FEATURE_1_IBT,
     .marksBranchTargets = true},
    {.flag = "cf-protection-return", .propertyBit = GNU_PROPERTY_X86_FEATURE_1_SHSTK},
};

}  // namespace

constexpr LlvmFacts llvmFacts{
    .layoutParts = layoutParts,
    .longDouble = Type::F80,
    .byValue = LlvmFacts::ByValue::Plain,
    .wideIntegers = LlvmFacts::WideIntegers::InWords,
    .vectors = LlvmFacts::Vectors{.leastBitsOfMask = 128,
                                  .passesSingleLaneAsScalar = true,
                                  .featureOfLongerRegisters = "+avx512f",
                                  .mostBits = 256},
    .results = {.integerRegisters = 3,
                .floatRegisters = 4,
                .allRegisters = 7,
                .x87Registers = 2,
                .packsFloats = true},
    .returnAddressOffset = 8,
    .variadicListSize = 24,
    .roundingModes = roundingModes,
    .cycleCounterText = "rdtsc\n\tshlq $$32, %rdx\n\torq %rdx, %rax",
    .cycleCounterConstraints = "={ax},~{dx},~{flags}",
    .protections = protections,
    .protectionProperty = GNU_PROPERTY_X86_FEATURE_1_AND,
    .omitsMarksWithoutCheck = true,
};

}  // namespace usm::x86_64
