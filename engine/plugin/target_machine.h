#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace usm {

struct Isa;
struct Target;

// What a target can select on whole registers, of the operations that some hardware lacks.
struct NativeOperations {
  bool rotates = false;
  bool swapsBytes = false;
  bool countsZeros = false;
  bool fusesMultiplyAdd = false;
  // The widths, as in `32 | 64`, at which it has a flag in its condition codes for checked additions and
  // subtractions, with a carry too, and for checked multiplications. Selector says how it selects those.
  uint8_t checkedSums = 0;
  uint8_t checkedProducts = 0;
  bool multipliesWhole = false;  // mulh and umulh may have a second result, the lower half

  NativeOperations& operator|=(const NativeOperations& more);
};

// A part of an ISA that a processor may have. A target has at most 64.
struct CpuFeature {
  std::string_view name;        // as LLVM spells it
  bool isBaseline = false;      // code may use it without being told to
  NativeOperations operations;  // that it adds
};

enum class FileFormat : uint8_t { Elf };

// An operating system with its C library, whatever the ISA.
struct System {
  std::string_view name;         // as in a GNU triple
  std::string_view environment;  // the triple's last part
  FileFormat fileFormat;
};

constexpr System gnuLinux{"linux", "gnu", FileFormat::Elf};

// What is particular to one target on one system.
struct Platform {
  System system;
  // Where the C library keeps the stack protector's guard, from the thread pointer. None: in a global.
  std::optional<int32_t> stackGuardOffset;
};

// What code is made for: an ISA, the features that it may use, and a system. It is cheap to copy.
class TargetMachine {
 public:
  // The baseline of a hardware ISA, on the first of its platforms.
  explicit TargetMachine(const Isa& hardware);

  const Isa& isa() const { return *isa_; }
  const Target& target() const;
  const Platform& platform() const { return *platform_; }
  const System& system() const { return platform_->system; }

  // `feature` is an index into Target::features.
  bool has(size_t feature) const { return (features_ >> feature & 1) != 0; }
  const NativeOperations& native() const { return native_; }

  // The prefix of the GNU toolchain's programs: ARCHITECTURE-SYSTEM-ENVIRONMENT.
  std::string triple() const;

 private:
  const Isa* isa_;
  const Platform* platform_;
  uint64_t features_ = 0;
  NativeOperations native_;
};

}  // namespace usm
