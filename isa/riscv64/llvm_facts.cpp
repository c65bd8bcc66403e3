#include "engine/plugin/llvm_facts.h"

#include <charconv>

#include "engine/plugin/target_parts.h"
#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

constexpr uint32_t roundingModes[] = {1, 0, 3, 2, 4};

// LLVM has x0 to x31, and the register file has the psABI's names.
std::string_view nameForNumbered(std::string_view name) {
  unsigned number = F0;
  const char* const end = name.data() + name.size();
  const bool isNumbered = name.starts_with('x') && std::from_chars(name.data() + 1, end, number).ptr == end;
  return isNumbered && number < F0 ? registerFile().registers[number].name : name;
}

}  // namespace

constexpr LlvmFacts llvmFacts{
    .byValue = LlvmFacts::ByValue::ByAddress,
    .signExtendsUnsignedInts = true,
    .longestWordArray = 2,
    .roundingModes = roundingModes,
    .cacheFlushRoutine = "__riscv_flush_icache",  // whose zero asks for all threads
    .cycleCounterText = "rdcycle $0",
    .mayTrapOnMisalignment = true,
    .registerName = nameForNumbered,
    .abiName = "lp64d",
    .meetsMediumCodeModel = true,  // which is medany
};

}  // namespace usm::riscv64
