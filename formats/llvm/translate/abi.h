#pragma once

#include <boost/container/small_vector.hpp>

#include "formats/llvm/translate/module_context.h"

// How an LLVM value crosses a call. LLVM takes an aggregate apart, and passes each scalar or vector in it as
// an argument or a result of its own. Each of those has a portable type that the target passes in the same
// way. The target's LlvmFacts say which.
namespace usm::llvm {

// One portable argument or result, and what it holds of the LLVM value.
struct Carrier {
  enum class Mode : uint8_t {
    Extended,  // the member, extended to the parameter's type. For byval that is an address
    Bits,      // the member's bits, or its lanes
    Words,     // one or two words of a wide integer. The carriers of its other words follow
    Memory,    // the address of a copy of the member, which is passed as an aggregate
    Padding,   // nothing: it only uses up a register, or some of the stack
  };

  Mode mode = Mode::Extended;
  Parameter parameter;
  IrType::Member member{};
  unsigned firstWord = 0;
};
using Carriers = boost::container::small_vector<Carrier, 2>;

// Takes the arguments of one call, or the parameters of one function, in order.
class ArgumentPlanner {
 public:
  // As many as llc can take in one argument.
  static constexpr size_t carrierLimit = UINT16_MAX;

  ArgumentPlanner(const ModuleContext& context, Linking linking) : context_(context), linking_(linking) {}

  // Whether it travels as its own portable type, and so may be given to `count` in place of `plan`.
  static bool isPlain(const Passed& argument) {
    return argument.type->isSimple && argument.passing == Passing::Plain && argument.byValue == nullptr;
  }
  void count(Type plain) { used_[isInteger(plain) ? 0 : 1]++; }
  void countResultAddress() { hasResultAddress_ = true; }
  Carriers plan(const Passed& argument);

  // For Signature::convention and CallSite::convention, once all arguments are in.
  uint8_t portableConvention(Location location) const;

 private:
  void add(const Carrier& carrier, size_t bank, size_t registers);
  void addSingle(const Passed& argument, const IrType::Member& member);
  void addWideInteger(const Passed& argument, const IrType::Member& member);
  void addByValue(Carrier carrier, uint64_t size, uint32_t alignment, Location location);
  void addWords(const IrType::Member& member, unsigned first);
  bool addAsRecord(const Passed& argument);
  bool addAsBlock(const Passed& argument, std::span<const IrType::Member> leaves);
  bool hasOwnRegisters() const;

  const ModuleContext& context_;
  Linking linking_;
  std::array<size_t, 2> used_{};  // integer and float registers, as if there were no end of them
  bool hasResultAddress_ = false;
  bool hasByValue_ = false;
  Carriers carriers_;
};

// Nothing if the result is returned in memory, to an address that the caller passes as `sret`.
std::optional<Carriers> planResult(const ModuleContext& context, const Passed& result, Linking linking);

Signature planSignature(const ModuleContext& context, const Passed& result,
                        std::span<const Passed> parameters, Linking linking);

// The name is LLVM's. It refuses a convention that is not supported.
IrConvention conventionNamed(std::string_view name, Location location);

// It refuses a convention of another architecture.
Linking linkingOf(const ModuleContext& context, IrConvention convention, bool isLocal, Location location);

// For an argument or a result, in a function that has LlvmFacts::Vectors' longer registers.
void refuseLongVectors(const ModuleContext& context, const Passed& passed, Linking linking);

}  // namespace usm::llvm
