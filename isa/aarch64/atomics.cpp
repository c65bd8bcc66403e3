// The mappings for Armv8-A in Arm's "C/C++ Atomics Application Binary Interface Standard". An acquiring load
// waits for earlier releasing stores, so seq_cst needs no more than acq_rel.
#include "isa/aarch64/atomics.h"

#include <optional>

#include "isa/portable/atomics.h"
#include "isa/portable/selection/lowering_builder.h"

namespace usm::aarch64 {
namespace {

Op exclusiveLoopFor(Opcode opcode) {
  switch (opcode) {
    case portable::AtomicSwap: return Op::SwapLoop;
    case portable::AtomicAdd: return Op::AddLoop;
    case portable::AtomicSub: return Op::SubLoop;
    case portable::AtomicAnd: return Op::AndLoop;
    case portable::AtomicOr: return Op::OrrLoop;
    case portable::AtomicXor: return Op::EorLoop;
    case portable::AtomicNand: return Op::NandLoop;
    case portable::AtomicMin: return Op::SminLoop;
    case portable::AtomicMax: return Op::SmaxLoop;
    case portable::AtomicUMin: return Op::UminLoop;
    case portable::AtomicUMax: return Op::UmaxLoop;
    default: return Op::CasLoop;
  }
}

// There is none for nand. Those for `sub` and `and` need their operand changed first.
std::optional<Op> lseOpFor(Opcode opcode) {
  switch (opcode) {
    case portable::AtomicSwap: return Op::Swp;
    case portable::AtomicAdd:
    case portable::AtomicSub: return Op::Ldadd;
    case portable::AtomicAnd: return Op::Ldclr;
    case portable::AtomicOr: return Op::Ldset;
    case portable::AtomicXor: return Op::Ldeor;
    case portable::AtomicMin: return Op::Ldsmin;
    case portable::AtomicMax: return Op::Ldsmax;
    case portable::AtomicUMin: return Op::Ldumin;
    case portable::AtomicUMax: return Op::Ldumax;
    case portable::CompareAndSwap: return Op::Cas;
    default: return {};
  }
}

// The target is a real register even if nothing reads it: with %xzr the load would not acquire.
void writeLse(const Inserter& at, Opcode opcode, size_t row, const Operand& old,
              std::span<const Operand> uses) {
  if (opcode == portable::CompareAndSwap) return emitAt(at, row, {old}, {uses[2], uses[0], uses[1]});
  Operand value = uses[1];
  if (opcode == portable::AtomicSub || opcode == portable::AtomicAnd) {
    value = at.function->addTemporary(portable::containerOf(old.type));
    emitAt(at, rowFor(opcode == portable::AtomicSub ? Op::Neg : Op::Mvn, sizeOf(value.type)), {value},
           {uses[1]});
  }
  emitAt(at, row, {old}, {value, uses[0]});
}

// One description serves the encoder and the printer: `put` gets each instruction as its bits, and as a
// pattern of text with its arguments.
template <class Put>
class ExclusiveLoop {
 public:
  ExclusiveLoop(const Function& function, InstructionId id, Put put)
      : put_(put),
        encoding_(Encoding::of(function.rowOf(id))),
        defs_(function.defs(id)),
        uses_(function.uses(id)) {}

  void write() {
    constexpr uint32_t ordered = 1 << 15;
    const bool acquires = (encoding_.variant & exclusive::NoAcquire) == 0;
    const bool releases = (encoding_.variant & exclusive::NoRelease) == 0;
    const uint32_t access = static_cast<uint32_t>(encoding_.size) << 30 | uses_[0].id << 5;
    add(0x085F7C00 | (acquires ? ordered : 0) | access | old(), "ld{}xr{} {}{}, [x{}]", acquires ? "a" : "",
        sizeLetter(), bank(), old(), uses_[0].id);
    const uint32_t stored = computeNewValue();
    const uint32_t failed = defs_[1].id;
    add(0x08007C00 | (releases ? ordered : 0) | access | failed << 16 | stored, "st{}xr{} w{}, {}{}, [x{}]",
        releases ? "l" : "", sizeLetter(), failed, bank(), stored, uses_[0].id);
    add(0x35000000 | (-count_ & 0x7FFFF) << 5 | failed, "cbnz w{}, .-{}", failed, 4 * count_);
  }

 private:
  template <class... Arguments>
  void add(uint32_t bits, fmt::format_string<Arguments...> pattern, Arguments... arguments) {
    put_(bits, fmt::string_view(pattern), arguments...);
    count_++;
  }

  uint32_t old() const { return defs_[0].id; }
  uint32_t operand() const { return uses_[1].id; }
  bool isNarrow() const { return encoding_.size < Size::W; }
  char bank() const { return encoding_.size == Size::X ? 'x' : 'w'; }
  std::string_view sizeLetter() const { return !isNarrow() ? "" : encoding_.size == Size::B ? "b" : "h"; }

  template <class Variant = uint8_t>
  uint32_t bitsOfOp(Op op, Form form = Form::Plain, Variant variant = {}) const {
    return Encoding::of(rows()[rowFor(op, std::max(encoding_.size, Size::W), form, variant)]).bits;
  }

  // The load has filled the register with zeros, but the bits above a narrow operand are arbitrary.
  void compareWithOperand(uint32_t left, bool isSigned) {
    const uint32_t registers = operand() << 16 | left << 5;
    if (!isNarrow()) return add(bitsOfOp(Op::Cmp) | registers, "cmp {0}{1}, {0}{2}", bank(), left, operand());
    const Extension byte = isSigned ? Extension::Sxtb : Extension::Uxtb;
    const Extension half = isSigned ? Extension::Sxth : Extension::Uxth;
    add(bitsOfOp(Op::Cmp, Form::Extended, encoding_.size == Size::B ? byte : half) | registers,
        "cmp w{}, w{}, {}xt{}", left, operand(), isSigned ? 's' : 'u', sizeLetter());
  }

  uint32_t combine(Op op, std::string_view mnemonic) {
    const uint32_t target = defs_[2].id;
    add(bitsOfOp(op) | operand() << 16 | old() << 5 | target, "{0} {1}{2}, {1}{3}, {1}{4}", mnemonic, bank(),
        target, old(), operand());
    return target;
  }

  uint32_t keepOldIf(Cc cc, std::string_view condition, bool isSigned) {
    const uint32_t target = defs_[2].id;
    if (isSigned && isNarrow()) {
      add(bitsOfOp(encoding_.size == Size::B ? Op::Sxtb : Op::Sxth) | old() << 5 | target, "sxt{} w{}, w{}",
          sizeLetter(), target, old());
    }
    compareWithOperand(isSigned && isNarrow() ? target : old(), isSigned);
    add(bitsOfOp(Op::Csel, Form::Plain, cc) | operand() << 16 | old() << 5 | target,
        "csel {0}{1}, {0}{2}, {0}{3}, {4}", bank(), target, old(), operand(), condition);
    return target;
  }

  // Gives the register that holds it.
  uint32_t computeNewValue() {
    switch (encoding_.op) {
      case Op::SwapLoop: return operand();
      case Op::AddLoop: return combine(Op::Add, "add");
      case Op::SubLoop: return combine(Op::Sub, "sub");
      case Op::AndLoop: return combine(Op::And, "and");
      case Op::OrrLoop: return combine(Op::Orr, "orr");
      case Op::EorLoop: return combine(Op::Eor, "eor");
      case Op::NandLoop: {
        const uint32_t both = combine(Op::And, "and");
        add(bitsOfOp(Op::Mvn) | both << 16 | both, "mvn {0}{1}, {0}{1}", bank(), both);
        return both;
      }
      case Op::SminLoop: return keepOldIf(Cc::Lt, "lt", true);
      case Op::SmaxLoop: return keepOldIf(Cc::Gt, "gt", true);
      case Op::UminLoop: return keepOldIf(Cc::Cc, "cc", false);
      case Op::UmaxLoop: return keepOldIf(Cc::Hi, "hi", false);
      default:
        compareWithOperand(old(), false);
        add(0x54000061, "b.ne .+12");
        return uses_[2].id;
    }
  }

  Put put_;
  Encoding encoding_;
  std::span<const Operand> defs_;
  std::span<const Operand> uses_;
  uint32_t count_ = 0;  // of the instructions so far
};

}  // namespace

portable::AtomicSupport atomicSupportFor(Opcode /*opcode*/, Type /*type*/, Ordering /*ordering*/) {
  return portable::AtomicSupport::Selected;
}

void writeAtomic(const Inserter& at, std::span<const Operand> uses, bool hasLse) {
  Function& function = *at.function;
  const Opcode opcode = function[at.before].opcode;
  const Ordering ordering = portable::orderingOf(function, at.before);
  if (opcode == portable::Fence) {
    const Fenced earlier = ordering == Ordering::Acquire ? Fenced::Loads : Fenced::All;
    return emitAt(at, rowFor(Op::Dmb, Size::X, Form::Plain, earlier), {}, {});
  }
  if (opcode == portable::AtomicStore)
    return emitAt(at, rowFor(Op::Stlr, sizeOf(function.uses(at.before)[1].type)), {}, {uses[1], uses[0]});
  const Operand old = function.defs(at.before)[0];
  if (opcode == portable::AtomicLoad) return emitAt(at, rowFor(Op::Ldar, sizeOf(old.type)), {old}, uses);

  const unsigned variant = (portable::acquires(ordering) ? 0 : exclusive::NoAcquire) |
                           (portable::releases(ordering) ? 0 : exclusive::NoRelease);
  if (const std::optional<Op> op = hasLse ? lseOpFor(opcode) : std::nullopt)
    return writeLse(at, opcode, rowFor(*op, sizeOf(old.type), Form::Plain, variant), old, uses);

  const Op loop = exclusiveLoopFor(opcode);
  const size_t row = rowFor(loop, sizeOf(old.type), Form::Plain, variant);
  const Operand failed = function.addTemporary(Type::I32);
  computesInLoop(loop) ? emitAt(at, row, {old, failed, function.addTemporary(Type::I64)}, uses)
                       : emitAt(at, row, {old, failed}, uses);
}

void encodeExclusiveLoop(const Function& function, InstructionId id, CodeBuffer& code) {
  ExclusiveLoop(function, id, [&](uint32_t bits, const auto&... /*text*/) { code.integer(bits, 4); }).write();
}

void printExclusiveLoop(const Function& function, InstructionId id, AssemblyText& text) {
  ExclusiveLoop(function, id, [&](uint32_t /*bits*/, fmt::string_view pattern, const auto&... arguments) {
    (text << '\t').format(fmt::runtime(pattern), arguments...);
    text << '\n';
  }).write();
}

}  // namespace usm::aarch64
