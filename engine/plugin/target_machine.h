#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/ir/opcode.h"
#include "engine/ir/type.h"

namespace usm {

class Module;
class TargetMachine;
struct FunctionOptions;
struct Isa;
struct Target;

// A bit for each index into Cpus::features.
using FeatureSet = uint64_t;

template <class... Indices>
constexpr FeatureSet featureSet(Indices... features) {
  return (FeatureSet{0} | ... | (FeatureSet{1} << features));
}

// A part of an ISA that a processor may have. A target has at most 64.
struct CpuFeature {
  std::string_view name;  // as LLVM spells it
  FeatureSet implies = 0;
  bool changesConvention = false;  // some value is passed in another way with it than without
};

// A set of features that has names. Each set also holds the baseline, and whatever its members imply.
struct NamedFeatures {
  std::string_view names;  // with spaces between them. A `*` at the end of one stands for any text
  FeatureSet features = 0;
};

// The processors that a target can make code for.
struct Cpus {
  std::span<const CpuFeature> features;
  // The architecture's own levels, with one name each. The first is the baseline, which all code may use.
  std::span<const NamedFeatures> levels;
  std::span<const NamedFeatures> models;  // particular processors, as LLVM names them
  // LLVM's features that the target makes no use of, but which imply some that it does.
  std::span<const NamedFeatures> extensions;
  // Optional: the features of the processor that runs this process. It is only asked if that is the target's.
  FeatureSet (*ofHost)() = nullptr;
  // Optional: see TargetMachine::isNative.
  bool (*isNative)(const TargetMachine&, Opcode, Type) = nullptr;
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
  // The baseline of a hardware ISA with `more` features, on the first of its platforms.
  explicit TargetMachine(const Isa& hardware, FeatureSet more = 0);

  // The machine of a function of the same module. One that names its own CPU has that CPU's features, and
  // those of the module's machine that leave its calling convention as it is.
  TargetMachine forFunction(const Module& module, const FunctionOptions& options) const;

  const Isa& isa() const { return *isa_; }
  const Target& target() const;
  const Cpus& cpus() const;
  const Platform& platform() const { return *platform_; }
  const System& system() const { return platform_->system; }

  // `feature` is an index into Cpus::features.
  bool has(size_t feature) const { return (features_ >> feature & 1) != 0; }
  FeatureSet features() const { return features_; }
  FeatureSet featuresOfConvention() const { return features_ & ofConvention_; }

  // Whether the target selects this portable operation, of those that some hardware lacks: the math
  // functions, the saturating conversions, those of halves, and checked arithmetic. Lowering builds the rest
  // from simpler ones. `type` is the first operand's, and is a scalar that fills a register of 8, 16, 32 or
  // 64 bits.
  // - A saturating conversion may then give an I32 or an I64.
  // - AddOverflow stands for all checked sums and differences, with a carry too, and MulOverflow for both
  // checked
  //   products. Selector says how a target selects those.
  // - Every target selects mulh and umulh of an I64, fabs and sqrt. Those products are native if they may
  // also
  //   have a second result, the lower half.
  bool isNative(Opcode opcode, Type type) const;

  // The prefix of the GNU toolchain's programs: ARCHITECTURE-SYSTEM-ENVIRONMENT.
  std::string triple() const;

 private:
  const Isa* isa_;
  const Platform* platform_;
  FeatureSet features_;
  FeatureSet ofModule_;
  FeatureSet ofConvention_ = 0;     // the target's features that change it
  FeatureSet keepsConvention_ = 0;  // those that imply none of them
};

}  // namespace usm
