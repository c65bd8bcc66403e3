#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace usm {

// Which functions get a canary above their slots, as with -fstack-protector, -strong and -all.
enum class StackProtection : uint8_t { None, WithBuffers, WithSlots, Always };

// Whether something is done in every function, or only in one that makes calls.
enum class When : uint8_t { Never, IfCalling, Always };

// How the input wants one function's code to be made.
struct FunctionOptions {
  static constexpr uint32_t stackAlignmentLimit = 256;

  uint16_t cpu = 0;  // for Module::cpuOf; 0 if the function names none

  // Instruction selection carries these out.
  StackProtection stackProtection = StackProtection::None;
  // If not 0: on entry the stack pointer is only aligned to 8 bytes, and at calls it is aligned to this.
  uint16_t stackAlignment = 0;
  bool avoidsJumpTables = false;
  bool avoidsTailCalls = false;     // but for those that the code itself makes
  bool hasDynamicRounding = false;  // any call may change how floats are rounded

  // The allocator and the frame carry these out.
  When keepsFramePointer = When::Never;
  When signsReturnAddress = When::Never;
  bool signsWithKeyB = false;
  bool marksBranchTargets = false;
  bool isNaked = false;  // it gets no prologue, and its inline assembly does all that a function has to
  std::string_view reservedRegisters;  // the target's names for them, each followed by a space

  bool needsPortableCode() const {
    return stackProtection != StackProtection::None || stackAlignment != 0 || avoidsJumpTables ||
           avoidsTailCalls || hasDynamicRounding;
  }
  bool needsFrame() const {
    return keepsFramePointer != When::Never || signsReturnAddress != When::Never || marksBranchTargets ||
           isNaked || !reservedRegisters.empty();
  }
};

// Of a list such as FunctionOptions::reservedRegisters.
inline std::vector<std::string_view> namesIn(std::string_view list) {
  std::vector<std::string_view> names;
  for (; !list.empty(); list.remove_prefix(names.back().size() + 1))
    names.push_back(list.substr(0, list.find(' ')));
  return names;
}

}  // namespace usm
