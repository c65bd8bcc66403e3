#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/ir/register_file.h"
#include "engine/plugin/target_machine.h"
#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

// A scalar, or a part of an aggregate, in one register or stack position.
struct Piece {
  // What travels. For a scalar it may be a wider integer, or an integer that holds a float's bits.
  // V128 or V256 fills a vector register, and F80, only of a result, is on the x87 stack.
  Type type = Type::None;
  MachineRegister reg = noMachineRegister;  // none: on the stack
  bool isSigned = false;                    // how a scalar is widened
  uint8_t size = 0;                         // of the part of an aggregate
  uint32_t offset = 0;                      // in the aggregate
  uint64_t stackOffset = 0;
  bool mayLackExtension = false;  // we widen it when we send it, but cannot count on others to
};

struct Placement {
  enum class Mode : uint8_t {
    Pieces,
    OnStack,   // a whole aggregate or vector, at the first piece's stackOffset
    Indirect,  // the first piece is the address of a copy, or of room for the result
  };

  Mode mode = Mode::Pieces;
  uint8_t pieceCount = 0;
  std::array<Piece, 4> storage{};

  void add(const Piece& piece) { storage.at(pieceCount++) = piece; }
  std::span<const Piece> pieces() const { return {storage.data(), pieceCount}; }
};

// It is placed by its bytes.
constexpr bool isComposite(Type type) { return isAggregate(type) || isVector(type); }

// A call as either side sees it. Several results have been made one record. A target with no VectorUnit meets
// vectors only as members: any other has been made an array of integers, with its size and alignment.
struct CallShape {
  std::span<const Parameter> arguments;
  size_t fixedCount = 0;  // before the "..."
  bool isVariadic = false;
  Parameter result;  // of no type if there is none
  const TypeTable* types = nullptr;
  Location location;
  const Convention* registers = nullptr;
  const TargetMachine* machine = nullptr;
};

struct CallPlan {
  std::vector<Placement> arguments;
  Placement result;
  MachineRegister resultAddressReturnedIn = noMachineRegister;  // for an indirect result, or `sret`
  uint64_t stackSize = 0;
  uint32_t stackAlignment = 0;
  RegisterFile::PerBank<uint32_t> registersUsed{};  // of Convention::arguments
  Operand hiddenArgument;  // a constant that the caller passes in the register named by its detail

  uint64_t takeStack(uint64_t size, uint32_t alignment) {
    stackAlignment = std::max(stackAlignment, alignment);
    const uint64_t offset = alignUp(stackSize, alignment);
    stackSize = offset + alignUp(size, 8);
    return offset;
  }
};

// Where a variadic function keeps its argument registers: the nth of a bank at base + n * stride.
struct RegisterSaveArea {
  RegisterFile::PerBank<Operand> base;  // none for a bank that is not saved
  RegisterFile::PerBank<uint32_t> stride{};
};

// For Passing::InRegisters. A vector with a power of two of lanes is padded to the narrowest width, or cut
// into parts of the widest. Any other is one part if its size lies between the two, and else each lane is a
// part.
struct InRegisterRules {
  unsigned narrowestBits = 0;
  unsigned widestBits = 0;
  Convention::Registers results;
  // Only so many of those take scalar floats. The next few go on the x87 stack.
  size_t floatResultCount = 0;
  size_t x87ResultCount = 0;
  // An argument that is an aggregate of at most this many I16s stands for one of halves. `place` sees it with
  // its passing, and may put each member in the low bits of an F32 piece.
  size_t mostHalves = 0;
};

// Where the caller's frame pointer and the return address are, from a frame pointer.
struct FrameRecord {
  int64_t previous = 0;
  int64_t returnAddress = 8;
  bool mayBeSigned = false;  // the target then selects `returnaddress` of a register, which strips it
};

// What a psABI decides. Moving the values about is the same everywhere, and is in call_lowering.cpp.
class CallingConvention {
 public:
  virtual ~CallingConvention() = default;

  // `plan` is empty but for one empty placement per argument.
  virtual void place(const CallShape& shape, CallPlan& plan) const = 0;

  virtual RegisterSaveArea allocateSaveArea(const LoweringBuilder& builder,
                                            const CallPlan& parameters) const = 0;
  virtual void startVariadicList(const LoweringBuilder& builder, const Operand& list,
                                 const CallPlan& parameters, const RegisterSaveArea& area) const = 0;
  // Advances the list, and gives the address of the argument. A wide integer has been passed as `asPassed`
  // says. Only a target with a VectorUnit is asked for a vector.
  virtual Operand nextVariadicArgument(const LoweringBuilder& builder, const Operand& list,
                                       Type type) const = 0;

  // Without it, `frameaddress` and `returnaddress` are refused.
  virtual std::optional<FrameRecord> frameRecord() const { return std::nullopt; }
  // The register for the address of an indirect tail call: one that no convention preserves or passes an
  // argument in. Without it, the target selects no tail calls.
  virtual MachineRegister tailCallRegister() const { return noMachineRegister; }

  // Without them, `inreg` is refused.
  virtual std::optional<InRegisterRules> inRegisterRules(const TargetMachine& /*machine*/) const {
    return std::nullopt;
  }
};

// An integer narrower than `unit` is widened if it asks to be, and a single bit always, as a C bool is.
// One that asks and is wider than `unit` fills 64 bits.
constexpr Piece scalarPiece(const Parameter& scalar, Type unit) {
  const bool asks = scalar.passing == Passing::SignExtend || scalar.passing == Passing::ZeroExtend;
  if (asks && bitsOf(scalar.type) > bitsOf(unit)) unit = Type::I64;
  const bool widens = isIntegerBelow(scalar.type, bitsOf(unit)) && (asks || scalar.type == Type::I1);
  return {.type = widens ? unit : scalar.type, .isSigned = scalar.passing == Passing::SignExtend};
}

// For preserve_none, as LLVM has it. Each integer without a place gets the first free register of the
// convention's own, or of C's if it has at most 16 bits. Afterwards the plan has no integer register left.
void placeInOwnRegisters(const CallShape& shape, const Convention& c, CallPlan& plan);

// An opaque aggregate that is `inreg` travels as LLVM's `byval` does.
inline bool isByValue(const TypeTable& types, const Parameter& argument) {
  return argument.passing == Passing::InRegisters && isAggregate(argument.type) &&
         types[argument.type].kind == Aggregate::Kind::Opaque;
}

// The scalars and vectors of a small aggregate, with their offsets, in order; those of a union overlap.
struct Flattened {
  std::vector<Field> scalars;
  bool hasUnion = false;
  bool hasOpaque = false;  // part of it is unknown
};
Flattened flatten(const TypeTable& types, Type aggregate);

// For a target that has no x87 numbers. A larger aggregate than any that registers take is only bytes.
void refuseF80(const CallShape& shape, Type aggregate, std::string_view target);

}  // namespace usm::portable
