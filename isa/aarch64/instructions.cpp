// The instruction table, in the encodings of the Arm Architecture Reference Manual's A64 index. A name is
// the GNU assembler's mnemonic, then any width other than 64 integer bits, then a shift, extension or
// condition: add.w.lsl. Operands are in that assembler's order.
#include "isa/aarch64/instructions.h"

#include "isa/aarch64/vector/rows.h"

namespace usm::aarch64 {
namespace forms {

using Accepts = OperandRole::Accepts;
using Role = OperandRole;
using Names = std::span<const std::string_view>;
using trait::Conditional, trait::ReadsMemory, trait::Terminator, trait::WritesMemory;

constexpr std::array wholeSizes{Size::W, Size::X};
constexpr std::array<std::string_view, 4> shifts{".lsl", ".lsr", ".asr", ".ror"};
constexpr std::array<std::string_view, 6> extensions{".uxtb", ".uxth", ".sxtb", ".sxth", ".uxtw", ".sxtw"};
constexpr std::array<uint32_t, 6> extensionCodes{0, 1, 4, 5, 2, 6};
constexpr std::array<std::string_view, 16> conditions{".eq", ".ne", ".cs", ".cc", ".mi", ".pl", ".vs", ".vc",
                                                      ".hi", ".ls", ".ge", ".lt", ".gt", ".le", ".al", ".nv"};

// Register 31 in a field that the row does not expose.
constexpr uint32_t noRd = 31;
constexpr uint32_t noRn = 31 << 5;
constexpr uint32_t noRa = 31 << 10;
constexpr uint32_t noRm = 31 << 16;

constexpr Role gpr(Size size, uint8_t format) {
  return {.bits = static_cast<uint8_t>(widthOf(size)), .format = format};
}
constexpr Role fpr(Size size, uint8_t format) {
  return {.bank = Bank::Float, .bits = static_cast<uint8_t>(widthOf(size)), .format = format};
}
constexpr Role immediate(uint8_t format, Size size = Size::X) {
  return {.accepts = Accepts::Immediate, .bits = static_cast<uint8_t>(widthOf(size)), .format = format};
}
constexpr Role symbol(uint8_t format) { return {.accepts = Accepts::Symbol, .format = format}; }
constexpr Role base(uint8_t format) { return {.accepts = Accepts::Base, .format = format}; }

constexpr Role flags = Role{.bank = Bank::Special}.in(Flags).implicit();
constexpr Role condition = flags.as(field::Condition);
constexpr Role index{.accepts = Accepts::Index};
constexpr Role label{.accepts = Accepts::Block};
constexpr Role xd = gpr(Size::X, field::Rd);
constexpr Role xn = gpr(Size::X, field::Rn);
constexpr Role xm = gpr(Size::X, field::Rm);
constexpr Role xdOrSp = gpr(Size::X, field::RdOrSp);
constexpr Role xnOrSp = gpr(Size::X, field::RnOrSp);
constexpr Role openAddress = gpr(Size::X, field::OpenAddress);

struct Table {
  static constexpr size_t scalarRowCount = 1072;
  static constexpr size_t sizeCount = 5;
  static constexpr auto formCount = static_cast<size_t>(Form::Count);
  using Roles = std::initializer_list<Role>;

  std::array<OpcodeRow, scalarRowCount + simd::rowCount> rows;
  size_t count = 0;
  std::array<uint16_t, static_cast<size_t>(Op::Count) * sizeCount * formCount> byKey{};

  // What the forms that `add` is adding have in common.
  OpcodeRow stem;
  Encoding common;
  bool writesFlags = false;

  static constexpr size_t keyOf(Op op, Size size, Form form) {
    return (static_cast<size_t>(op) * sizeCount + static_cast<size_t>(size)) * formCount +
           static_cast<size_t>(form);
  }

  constexpr Table& named(Op op, std::string_view name, Size size = Size::X, uint32_t traits = 0) {
    stem = OpcodeRow(name, traits);
    common = {.op = op, .size = size};
    writesFlags = false;
    return *this;
  }
  // An operation whose size gives its suffix and one bit.
  constexpr Table& integer(Op op, std::string_view name, Size size, uint32_t traits = 0) {
    return size == Size::X ? named(op, name, size, traits).with("", 1U << 31)
                           : named(op, name, size, traits).with(".w", 0);
  }
  constexpr Table& floating(Op op, std::string_view name, Size size) {
    return size == Size::X ? named(op, name, size).with(".d", 1U << 22) : named(op, name, size).with(".s", 0);
  }
  constexpr Table& with(std::string_view suffix, uint32_t bits) {
    stem.appendToName(suffix);
    common.bits |= bits;
    return *this;
  }
  constexpr Table& settingFlags(bool sets = true) {
    writesFlags = sets;
    return *this;
  }

  // A target of no bits is left out.
  constexpr Table& add(Form form, uint32_t bits, Roles defs, Roles uses, std::string_view suffix = "",
                       uint32_t variant = 0) {
    OpcodeRow& row = rows[count] = stem;
    if (!suffix.empty()) row.appendToName(suffix);
    for (const Role& def : defs) {
      if (def.bits != 0) row.roles[row.defCount++] = def;
    }
    if (writesFlags) row.roles[row.defCount++] = flags;
    for (const Role& use : uses) row.roles[row.defCount + row.useCount++] = use;
    row.encoding = std::bit_cast<uint64_t>(
        Encoding{common.bits | bits, common.op, common.size, form, static_cast<uint8_t>(variant)});
    if (variant == 0) byKey[keyOf(common.op, common.size, form)] = static_cast<uint16_t>(count);
    count++;
    return *this;
  }
  constexpr Table& add(uint32_t bits, Roles defs, Roles uses) { return add(Form::Plain, bits, defs, uses); }
  // One row per suffix, whose number goes in the instruction at `position`.
  constexpr Table& addEach(Names suffixes, unsigned position, Form form, uint32_t bits, Roles defs,
                           Roles uses) {
    for (uint32_t i = 0; i < suffixes.size(); i++)
      add(form, bits | i << position, defs, uses, suffixes[i], i);
    return *this;
  }
};

constexpr Op nth(Op first, unsigned distance) {
  return static_cast<Op>(static_cast<unsigned>(first) + distance);
}

// A comparison is an operation that sets the flags and has %xzr for its target.
constexpr Role targetOf(bool isComparison, Size size, uint8_t format) {
  return isComparison ? Role{.bits = 0} : gpr(size, format);
}

constexpr void addSums(Table& table, Size size) {
  constexpr std::array<std::string_view, 6> names{"add", "adds", "sub", "subs", "cmn", "cmp"};
  constexpr std::array<uint32_t, 6> codes{0, 1, 2, 3, 1, 3};
  const Role rn = gpr(size, field::Rn);
  const Role rnOrSp = gpr(size, field::RnOrSp);
  const Role rm = gpr(size, field::Rm);
  for (unsigned i = 0; i < names.size(); i++) {
    const bool isComparison = i >= 4;
    const bool setsFlags = (codes[i] & 1) != 0;
    const Role rd = targetOf(isComparison, size, field::Rd);
    const Role rdOrSp = setsFlags ? rd : rd.as(field::RdOrSp);
    table.integer(nth(Op::Add, i), names[i], size)
        .with("", codes[i] << 29 | (isComparison ? noRd : 0))
        .settingFlags(setsFlags)
        .add(0x0B000000, {rd}, {rn, rm})
        .add(Form::Immediate, 0x11000000, {rdOrSp}, {rnOrSp, immediate(field::Arithmetic)})
        .addEach(Names(shifts).first(3), 22, Form::Shifted, 0x0B000000, {rd},
                 {rn, rm, immediate(field::ShiftAmount)});
    for (uint32_t kind = 0; kind < (size == Size::X ? 6U : 4U); kind++) {
      table.add(Form::Extended, 0x0B200000 | extensionCodes[kind] << 13, {rdOrSp},
                {rnOrSp, gpr(Size::W, field::Rm), immediate(field::ExtendAmount)}, extensions[kind], kind);
    }
    if (size == Size::X) table.add(Form::Stack, 0x0B206000, {rdOrSp}, {rnOrSp, rm});
  }
  constexpr std::array<std::string_view, 4> withCarry{"adc", "adcs", "sbc", "sbcs"};
  for (uint32_t i = 0; i < withCarry.size(); i++) {
    table.integer(nth(Op::Adc, i), withCarry[i], size)
        .settingFlags((i & 1) != 0)
        .add(0x1A000000 | i << 29, {gpr(size, field::Rd)}, {rn, rm, flags});
  }
}

constexpr void addLogic(Table& table, Size size) {
  constexpr std::array<std::string_view, 9> names{"and", "orr", "eor",  "ands", "bic",
                                                  "orn", "eon", "bics", "tst"};
  const Role rn = gpr(size, field::Rn);
  const Role rm = gpr(size, field::Rm);
  for (uint32_t i = 0; i < names.size(); i++) {
    const bool isComparison = i == 8;
    const uint32_t code = isComparison ? 3 : i % 4;
    const bool inverts = i / 4 == 1;
    const Role rd = targetOf(isComparison, size, field::Rd);
    table.integer(nth(Op::And, i), names[i], size)
        .with("", code << 29 | (inverts ? 1U << 21 : 0) | (isComparison ? noRd : 0))
        .settingFlags(code == 3)
        .add(0x0A000000, {rd}, {rn, rm})
        .addEach(shifts, 22, Form::Shifted, 0x0A000000, {rd}, {rn, rm, immediate(field::ShiftAmount)});
    if (inverts) continue;
    table.add(Form::Immediate, 0x12000000, {code == 3 ? rd : rd.as(field::RdOrSp)},
              {rn, immediate(field::Logical, size)});
  }
}

constexpr void addMoves(Table& table, Size size) {
  const Role rd = gpr(size, field::Rd);
  const Role rm = gpr(size, field::Rm);
  const Role half = immediate(field::Half);
  const Role shift = immediate(field::HalfShift);
  const Role old = Role().implicit();
  table.integer(Op::Mov, "mov", size).add(0x2A000000 | noRn, {rd}, {rm});
  if (size == Size::X) table.add(Form::Stack, 0x11000000, {xdOrSp}, {xnOrSp});
  table.integer(Op::Mvn, "mvn", size).add(0x2A200000 | noRn, {rd}, {rm});
  table.integer(Op::Neg, "neg", size).add(0x4B000000 | noRn, {rd}, {rm});
  table.integer(Op::Movn, "movn", size)
      .add(0x12800000, {rd}, {half})
      .add(Form::Shifted, 0x12800000, {rd}, {half, shift});
  table.integer(Op::Movz, "movz", size)
      .add(0x52800000, {rd}, {half})
      .add(Form::Shifted, 0x52800000, {rd}, {half, shift});
  table.integer(Op::Movk, "movk", size)
      .add(0x72800000, {rd.tiedTo(1)}, {half, old})
      .add(Form::Shifted, 0x72800000, {rd.tiedTo(2)}, {half, shift, old});
}

constexpr void addBitFields(Table& table, Size size) {
  const Role rd = gpr(size, field::Rd);
  const Role rn = gpr(size, field::Rn);
  const Role rm = gpr(size, field::Rm);
  const Role wn = gpr(Size::W, field::Rn);
  const Role first = immediate(field::FirstBit);
  const uint32_t wide = size == Size::X ? 1U << 22 : 0;
  const uint32_t signedField = 0x13000000 | wide;
  const uint32_t unsignedField = 0x53000000 | wide;
  const uint32_t upToTop = (widthOf(size) - 1) << 10;
  table.integer(Op::Lsl, "lsl", size)
      .add(0x1AC02000, {rd}, {rn, rm})
      .add(Form::Immediate, unsignedField, {rd}, {rn, immediate(field::LeftShift)});
  table.integer(Op::Lsr, "lsr", size)
      .add(0x1AC02400, {rd}, {rn, rm})
      .add(Form::Immediate, unsignedField | upToTop, {rd}, {rn, immediate(field::RightShift)});
  table.integer(Op::Asr, "asr", size)
      .add(0x1AC02800, {rd}, {rn, rm})
      .add(Form::Immediate, signedField | upToTop, {rd}, {rn, immediate(field::RightShift)});
  table.integer(Op::Ror, "ror", size)
      .add(0x1AC02C00, {rd}, {rn, rm})
      .add(Form::Immediate, 0x13800000 | wide, {rd}, {rn.as(field::RnAndRm), immediate(field::Rotation)});
  table.integer(Op::Ubfx, "ubfx", size)
      .add(unsignedField, {rd}, {rn, first, immediate(field::ExtractedWidth)});
  table.integer(Op::Sbfx, "sbfx", size).add(signedField, {rd}, {rn, first, immediate(field::ExtractedWidth)});
  table.integer(Op::Ubfiz, "ubfiz", size)
      .add(unsignedField, {rd}, {rn, first, immediate(field::InsertedWidth)});
  table.integer(Op::Sbfiz, "sbfiz", size)
      .add(signedField, {rd}, {rn, first, immediate(field::InsertedWidth)});
  table.integer(Op::Sxtb, "sxtb", size).add(signedField | 7 << 10, {rd}, {wn});
  table.integer(Op::Sxth, "sxth", size).add(signedField | 15 << 10, {rd}, {wn});
  if (size == Size::X) {
    table.integer(Op::Sxtw, "sxtw", size).add(signedField | 31 << 10, {rd}, {wn});
  } else {
    table.named(Op::Uxtb, "uxtb", size).add(unsignedField | 7 << 10, {rd}, {wn});
    table.named(Op::Uxth, "uxth", size).add(unsignedField | 15 << 10, {rd}, {wn});
  }
  table.integer(Op::Rbit, "rbit", size).add(0x5AC00000, {rd}, {rn});
  table.integer(Op::Rev, "rev", size).add(size == Size::X ? 0x5AC00C00 : 0x5AC00800, {rd}, {rn});
  table.integer(Op::Clz, "clz", size).add(0x5AC01000, {rd}, {rn});
  table.integer(Op::Cls, "cls", size).add(0x5AC01400, {rd}, {rn});
}

constexpr void addProductsAndChoices(Table& table, Size size) {
  const Role rd = gpr(size, field::Rd);
  const Role rn = gpr(size, field::Rn);
  const Role rm = gpr(size, field::Rm);
  table.integer(Op::Mul, "mul", size).add(0x1B000000 | noRa, {rd}, {rn, rm});
  table.integer(Op::Madd, "madd", size).add(0x1B000000, {rd}, {rn, rm, gpr(size, field::Ra)});
  table.integer(Op::Msub, "msub", size).add(0x1B008000, {rd}, {rn, rm, gpr(size, field::Ra)});
  table.integer(Op::Udiv, "udiv", size).add(0x1AC00800, {rd}, {rn, rm});
  table.integer(Op::Sdiv, "sdiv", size).add(0x1AC00C00, {rd}, {rn, rm});
  if (size == Size::X) {
    table.named(Op::Smulh, "smulh").add(0x9B407C00, {xd}, {xn, xm});
    table.named(Op::Umulh, "umulh").add(0x9BC07C00, {xd}, {xn, xm});
  }
  const Names tests = Names(conditions).first(static_cast<size_t>(Cc::Al));
  table.integer(Op::Csel, "csel", size)
      .addEach(tests, 12, Form::Plain, 0x1A800000, {rd}, {rn, rm, condition});
  table.integer(Op::Csinc, "csinc", size)
      .addEach(tests, 12, Form::Plain, 0x1A800400, {rd}, {rn, rm, condition});
  table.integer(Op::Cset, "cset", size);
  for (uint32_t cc = 0; cc < tests.size(); cc++)
    table.add(Form::Plain, 0x1A800400 | noRn | noRm | (cc ^ 1) << 12, {rd}, {condition}, tests[cc], cc);
  table.integer(Op::Cneg, "cneg", size)
      .with(".mi", 0)
      .add(0x5A805400, {rd}, {rn.as(field::RnAndRm), condition});
  table.floating(Op::Fcsel, "fcsel", size)
      .addEach(tests, 12, Form::Plain, 0x1E200C00, {fpr(size, field::Rd)},
               {fpr(size, field::Rn), fpr(size, field::Rm), condition});
}

// `code` is the field that tells a store from the kinds of load.
constexpr void addAccess(Table& table, Op op, std::string_view name, Size size, Role value, uint32_t code) {
  constexpr std::array<std::string_view, 3> indexings{"", ".uxtw", ".sxtw"};
  constexpr std::array<uint32_t, 3> indexingBits{0, 0x204800, 0x20C800};
  const bool isStore = code == 0;
  table.named(op, name, size, isStore ? WritesMemory : ReadsMemory)
      .with("", (size == Size::Q ? 1U << 23 : static_cast<uint32_t>(size) << 30) | 0x38000000 | code << 22 |
                    (value.bank == Bank::Float ? 1U << 26 : 0));
  for (uint32_t i = 0; i < indexings.size(); i++) {
    const Role address = base(i == 0 ? field::Address : field::ExtendedAddress);
    isStore ? table.add(Form::Plain, indexingBits[i], {}, {value, address, index}, indexings[i], i)
            : table.add(Form::Plain, indexingBits[i], {value}, {address, index}, indexings[i], i);
  }
  if (size != Size::X) return;
  const Role step = immediate(field::Step);
  isStore ? table.add(Form::PreIndexed, 0xC00, {Role().tiedTo(1)}, {value, openAddress, step}, ".pre")
          : table.add(Form::PostIndexed, 0x400, {value, Role().tiedTo(0)}, {openAddress, step}, ".post");
}

constexpr void addPairs(Table& table, Op load, std::string_view suffix, Role first, uint32_t bits) {
  const Size size = sizeOf(integerType(first.bits));
  const Role second = first.as(field::Ra);
  const Role step = immediate(field::PairStep);
  table.named(load, "ldp", size, ReadsMemory)
      .with(suffix, bits | 1U << 22)
      .add(0x29000000, {first, second}, {base(field::PairAddress), index})
      .add(Form::PostIndexed, 0x28800000, {first, second, Role().tiedTo(0)}, {openAddress, step}, ".post");
  table.named(nth(load, 1), "stp", size, WritesMemory)
      .with(suffix, bits)
      .add(0x29000000, {}, {first, second, base(field::PairAddress), index})
      .add(Form::PreIndexed, 0x29800000, {Role().tiedTo(2)}, {first, second, openAddress, step}, ".pre");
}

constexpr void addMemory(Table& table) {
  // By Size.
  using PerSize = std::array<std::string_view, 5>;
  constexpr PerSize loads{"ldrb", "ldrh", "ldr.w", "ldr"};
  constexpr PerSize stores{"strb", "strh", "str.w", "str"};
  constexpr PerSize signedLoads32{"ldrsb.w", "ldrsh.w"};
  constexpr PerSize signedLoads64{"ldrsb", "ldrsh", "ldrsw"};
  constexpr PerSize floatLoads{"ldr.b", "ldr.h", "ldr.s", "ldr.d", "ldr.q"};
  constexpr PerSize floatStores{"str.b", "str.h", "str.s", "str.d", "str.q"};
  for (size_t i = 0; i < loads.size(); i++) {
    const auto size = static_cast<Size>(i);
    const auto addIfNamed = [&](Op op, const PerSize& names, Role value, uint32_t code) {
      if (!names[i].empty()) addAccess(table, op, names[i], size, value, code);
    };
    const Role whole = gpr(size == Size::X ? size : Size::W, field::Rd);
    addIfNamed(Op::Store, stores, whole, 0);
    addIfNamed(Op::Load, loads, whole, 1);
    addIfNamed(Op::LoadSigned64, signedLoads64, xd, 2);
    addIfNamed(Op::LoadSigned32, signedLoads32, whole, 3);
    addIfNamed(Op::StoreFloat, floatStores, fpr(size, field::Rd), 0);
    addIfNamed(Op::LoadFloat, floatLoads, fpr(size, field::Rd), 1);
  }
  addPairs(table, Op::LoadPair, "", xd, 0x80000000);
  addPairs(table, Op::LoadFloatPair, ".d", fpr(Size::X, field::Rd), 0x44000000);
  addPairs(table, Op::LoadFloatPair, ".q", fpr(Size::Q, field::Rd), 0x84000000);
}

constexpr void addAddresses(Table& table) {
  table.named(Op::Lea, "lea").add(0x91000000, {xdOrSp}, {base(field::Sum), index});
  table.named(Op::Adrp, "adrp").add(0x90000000, {xd}, {symbol(field::Page)});
  table.named(Op::Add, "add").add(Form::Symbol, 0x91000000, {xdOrSp}, {xnOrSp, symbol(field::PageOffset)});
  // A linker may turn the second into movk, which is right only if the target is the base.
  table.named(Op::Load, "ldr", Size::X, ReadsMemory)
      .add(Form::Symbol, 0xF9400000, {xd}, {openAddress, symbol(field::GotOffset)})
      .add(Form::ThreadSymbol, 0xF9400000, {xd.tiedTo(0)}, {openAddress, symbol(field::ThreadGotOffset)});
  table.named(Op::ThreadPointer, "threadpointer").add(0xD53BD040, {xd}, {});
}

constexpr void addFloats(Table& table, Size size) {
  constexpr std::array<std::string_view, 4> binary{"fmul", "fdiv", "fadd", "fsub"};
  constexpr std::array<std::string_view, 4> unary{"fmov", "fabs", "fneg", "fsqrt"};
  const bool isDouble = size == Size::X;
  const Role fd = fpr(size, field::Rd);
  const Role fn = fpr(size, field::Rn);
  const Role fm = fpr(size, field::Rm);
  for (uint32_t i = 0; i < 4; i++) {
    table.floating(nth(Op::Fmul, i), binary[i], size).add(0x1E200800 | i << 12, {fd}, {fn, fm});
    table.floating(nth(Op::Fmov, i), unary[i], size).add(0x1E204000 | i << 15, {fd}, {fn});
  }
  constexpr std::array<std::string_view, 4> extremes{"fmax", "fmin", "fmaxnm", "fminnm"};
  for (uint32_t i = 0; i < extremes.size(); i++)
    table.floating(nth(Op::Fmax, i), extremes[i], size).add(0x1E204800 | i << 12, {fd}, {fn, fm});
  constexpr std::array<std::string_view, 5> roundings{"frintn", "frintp", "frintm", "frintz", "frinta"};
  for (uint32_t i = 0; i < roundings.size(); i++)
    table.floating(nth(Op::Frintn, i), roundings[i], size).add(0x1E244000 | i << 15, {fd}, {fn});
  table.floating(Op::Frintx, "frintx", size).add(0x1E274000, {fd}, {fn});
  table.named(Op::FcvtToHalf, isDouble ? "fcvt.h.d" : "fcvt.h.s", size)
      .add(isDouble ? 0x1E63C000 : 0x1E23C000, {fpr(Size::H, field::Rd)}, {fn});
  if (!isDouble)
    table.named(Op::FcvtFromHalf, "fcvt.s.h", size).add(0x1EE24000, {fd}, {fpr(Size::H, field::Rn)});
  table.floating(Op::Fmadd, "fmadd", size).add(0x1F000000, {fd}, {fn, fm, fpr(size, field::Ra)});
  table.floating(Op::Fmov, "fmov", size)
      .add(Form::Immediate, 0x1E201000, {fd}, {immediate(field::Float, size)});
  table.floating(Op::Fcmp, "fcmp", size)
      .settingFlags()
      .add(0x1E202000, {}, {fn, fm})
      .add(Form::Immediate, 0x1E202008, {}, {fn, immediate(field::FloatZero, size)});
  table.named(Op::Fcvt, isDouble ? "fcvt.d.s" : "fcvt.s.d", size)
      .add(isDouble ? 0x1E22C000 : 0x1E624000, {fd}, {fpr(isDouble ? Size::W : Size::X, field::Rn)});
  const uint32_t wide = isDouble ? 1U << 31 : 0;
  table.floating(Op::FmovToInteger, "fmov", size).add(0x1E260000 | wide, {gpr(size, field::Rd)}, {fn});
  table.floating(Op::FmovFromInteger, "fmov", size).add(0x1E270000 | wide, {fd}, {gpr(size, field::Rn)});
  for (uint32_t isWide = 0; isWide < 2; isWide++) {
    const Size integer = wholeSizes[isWide];
    const auto conversion = [&](Op op, std::string_view name) -> Table& {
      return table.floating(nth(op, isWide), name, size).with(isWide != 0 ? "" : ".w", isWide << 31);
    };
    conversion(Op::Scvtf32, "scvtf").add(0x1E220000, {fd}, {gpr(integer, field::Rn)});
    conversion(Op::Ucvtf32, "ucvtf").add(0x1E230000, {fd}, {gpr(integer, field::Rn)});
    conversion(Op::Fcvtzs32, "fcvtzs").add(0x1E380000, {gpr(integer, field::Rd)}, {fn});
    conversion(Op::Fcvtzu32, "fcvtzu").add(0x1E390000, {gpr(integer, field::Rd)}, {fn});
  }
}

constexpr void addControl(Table& table) {
  constexpr std::array<std::string_view, 2> zeroTests{"z", "nz"};
  constexpr std::array<std::string_view, 2> narrowZeroTests{"z.w", "nz.w"};
  constexpr uint32_t branches = Terminator | Conditional;
  table.named(Op::B, "b", Size::X, Terminator).add(0x14000000, {}, {label});
  table.named(Op::BCond, "b", Size::X, branches)
      .addEach(conditions, 0, Form::Plain, 0x54000000, {}, {label, label, flags});
  table.named(Op::Cbz, "cb", Size::W, branches)
      .addEach(narrowZeroTests, 24, Form::Plain, 0x34000000, {}, {gpr(Size::W, field::Rd), label, label});
  table.named(Op::Cbz, "cb", Size::X, branches)
      .addEach(zeroTests, 24, Form::Plain, 0xB4000000, {}, {xd, label, label});
  table.named(Op::Tbz, "tb", Size::X, branches)
      .addEach(zeroTests, 24, Form::Plain, 0x36000000, {}, {xd, immediate(field::BitNumber), label, label});
  table.named(Op::JumpTable, "jumptable", Size::X, Terminator | trait::MoreBlocks)
      .add(0, {xd.early(), xn.early()}, {xm, label});
  table.named(Op::Call, "bl", Size::X, trait::Call)
      .add(Form::Symbol, 0x94000000, {}, {symbol(field::Callee)});
  table.named(Op::Call, "blr", Size::X, trait::Call).add(0xD63F0000, {}, {xn});
  // The first returns to the address in a machine register. The second, which goes to %x30, has only results.
  table.named(Op::Ret, "ret", Size::X, Terminator | trait::Return).add(0xD65F0000, {}, {xn});
  table.named(Op::RetResults, "ret", Size::X, Terminator | trait::Return).add(0xD65F0000 | Link << 5, {}, {});
  // Only through %x16 or %x17 may a jump land on the mark of a function.
  table.named(Op::TailCall, "tailcall", Size::X, Terminator | trait::Call | trait::Return)
      .add(Form::Symbol, 0x14000000, {}, {symbol(field::Callee)})
      .add(0xD61F0000, {}, {xn.in(X17)});
  table.named(Op::Udf, "udf", Size::X, Terminator).add(0, {}, {immediate(field::Trap)});
  table.named(Op::Nop, "nop", Size::X, trait::Effect).add(0xD503201F, {}, {});
}

// A loop is one row, because a spill between its exclusive accesses could make the store fail for ever.
constexpr void addAtomics(Table& table) {
  using PerSize = std::array<std::string_view, 4>;
  constexpr PerSize mnemonicEnds{"b", "h", ".w", ""};
  constexpr PerSize widths{".b", ".h", ".w", ""};
  constexpr std::array<std::string_view, 12> loops{"cas", "swap", "add",  "sub",  "and",  "orr",
                                                   "eor", "nand", "smin", "smax", "umin", "umax"};
  constexpr std::array<std::string_view, 4> orderings{"", ".acq", ".rel", ".rlx"};
  constexpr uint32_t traits = ReadsMemory | WritesMemory;
  constexpr Role pointer = gpr(Size::X, field::Pointer);
  constexpr Role target = xd.early();
  for (uint32_t i = 0; i < widths.size(); i++) {
    const auto size = static_cast<Size>(i);
    const Role value = gpr(size == Size::X ? size : Size::W, field::Rd);
    table.named(Op::Ldar, "ldar", size, traits)
        .with(mnemonicEnds[i], i << 30)
        .add(0x08DFFC00, {value}, {pointer});
    table.named(Op::Stlr, "stlr", size, traits)
        .with(mnemonicEnds[i], i << 30)
        .add(0x089FFC00, {}, {value, pointer});
    for (unsigned each = 0; each < loops.size(); each++) {
      const Op op = nth(Op::CasLoop, each);
      table.named(op, loops[each], size, traits)
          .with("loop", 0)
          .with(widths[i], 0)
          .settingFlags(op == Op::CasLoop || isMinOrMaxLoop(op))
          .addEach(orderings, 0, Form::Plain, 0,
                   {target, target, computesInLoop(op) ? target : Role{.bits = 0}},
                   op == Op::CasLoop ? Table::Roles{xn, xm, xm} : Table::Roles{xn, xm});
    }
  }
  constexpr Role option = immediate(field::BarrierOption);
  table.named(Op::Dmb, "dmb", Size::X, traits)
      .add(Form::Plain, 0xD5033BBF, {}, {}, ".ish", 0)
      .add(Form::Plain, 0xD50339BF, {}, {}, ".ishld", 1)
      .add(Form::Immediate, 0xD50330BF, {}, {option});
  table.named(Op::Dsb, "dsb", Size::X, traits).add(Form::Immediate, 0xD503309F, {}, {option});
  table.named(Op::Isb, "isb", Size::X, traits).add(Form::Immediate, 0xD50330DF, {}, {option});
}

// As in any row the target comes first, which is not the assembler's order here.
constexpr void addLse(Table& table, Size size) {
  constexpr std::array<std::string_view, 10> names{"ldadd",  "ldclr",  "ldeor",  "ldset", "ldsmax",
                                                   "ldsmin", "ldumax", "ldumin", "swp",   "cas"};
  constexpr std::array<std::string_view, 4> orderings{"al", "a", "l", ""};
  constexpr std::array<std::string_view, 4> ends{"b", "h", ".w", ""};
  constexpr Role pointer = gpr(Size::X, field::Pointer);
  const Role rt = gpr(size == Size::X ? size : Size::W, field::Rd);
  const Role rs = rt.as(field::Rm);
  for (uint32_t i = 0; i < names.size(); i++) {
    const Op op = nth(Op::Ldadd, i);
    for (uint32_t variant = 0; variant < orderings.size(); variant++) {
      const uint32_t acquires = (variant & exclusive::NoAcquire) == 0 ? 1 : 0;
      const uint32_t releases = (variant & exclusive::NoRelease) == 0 ? 1 : 0;
      table.named(op, names[i], size, ReadsMemory | WritesMemory)
          .with(orderings[variant], 0)
          .with(ends[static_cast<size_t>(size)], static_cast<uint32_t>(size) << 30);
      op == Op::Cas ? table.add(Form::Plain, 0x08A07C00 | acquires << 22 | releases << 15, {rs.tiedTo(2)},
                                {rt, pointer, Role()}, "", variant)
                    : table.add(Form::Plain, 0x38200000 | acquires << 23 | releases << 22 | i << 12, {rt},
                                {rs, pointer}, "", variant);
    }
  }
}

constexpr void addSystem(Table& table) {
  constexpr std::array<std::string_view, 2> signing{"asp", "bsp"};
  using trait::Effect;
  table.named(Op::Brk, "brk", Size::X, Effect).add(0xD4200000, {}, {immediate(field::Breakpoint)});
  table.named(Op::Hint, "hint", Size::X, Effect | ReadsMemory | WritesMemory)
      .add(Form::Immediate, 0xD503201F, {}, {immediate(field::HintNumber)});
  table.named(Op::Prfm, "prfm", Size::X, Effect)
      .add(0xF8800000, {}, {immediate(field::PrefetchKind), base(field::Address), index});
  table.named(Op::Bti, "bti", Size::X, Effect)
      .add(Form::Plain, 0xD503245F, {}, {}, ".c", 0)
      .add(Form::Plain, 0xD503249F, {}, {}, ".j", 1);
  table.named(Op::Sign, "paci", Size::X, Effect).addEach(signing, 6, Form::Plain, 0xD503233F, {}, {});
  table.named(Op::Authenticate, "auti", Size::X, Effect).addEach(signing, 6, Form::Plain, 0xD50323BF, {}, {});
  const OperandRole link = OperandRole{.fixed = Link, .format = field::Hidden}.implicit();
  table.named(Op::Strip, "xpaclri", Size::X, 0).add(0xD50320FF, {link}, {link});
  table.named(Op::Probe, "stackprobe", Size::X, Effect).settingFlags().add(0, {xdOrSp}, {xn});
  table.named(Op::ThreadCall, "tlscall", Size::X, trait::Call).add(0, {}, {symbol(field::Variable)});
  table.named(Op::ThreadLocal, "tlslocal").add(0, {xd}, {symbol(field::Variable)});
}

constexpr Table table = [] {
  Table all;
  for (const Size size : wholeSizes) {
    addSums(all, size);
    addLogic(all, size);
    addMoves(all, size);
    addBitFields(all, size);
    addProductsAndChoices(all, size);
    addFloats(all, size);
  }
  all.named(Op::Mov, "mov", Size::Q)
      .add(0x4EA01C00, {fpr(Size::Q, field::Rd)}, {fpr(Size::Q, field::RnAndRm)});
  addMemory(all);
  addAddresses(all);
  addControl(all);
  addAtomics(all);
  for (const Size size : {Size::B, Size::H, Size::W, Size::X}) addLse(all, size);
  addSystem(all);
  simd::writeRows(&all.rows[all.count]);
  return all;
}();

constexpr simd::RowIndex simdRows = simd::indexRows(table.count);

}  // namespace forms

std::span<const OpcodeRow> rows() { return {forms::table.rows.data(), forms::table.count + simd::rowCount}; }

size_t rowFor(Op op, Size size, Form form) {
  const size_t row = forms::table.byKey[forms::Table::keyOf(op, size, form)];
  assert(Encoding::of(forms::table.rows[row]).op == op);
  return row;
}

bool hasRow(Simd mnemonic, Arrangement arrangement, SimdForm form) {
  const simd::RowRange range = forms::simdRows[static_cast<size_t>(mnemonic)][static_cast<size_t>(form)];
  return (range.arrangements & simd::only(arrangement)) != 0;
}

size_t rowFor(Simd mnemonic, Arrangement arrangement, SimdForm form) {
  assert(hasRow(mnemonic, arrangement, form));
  const simd::RowRange range = forms::simdRows[static_cast<size_t>(mnemonic)][static_cast<size_t>(form)];
  return range.first +
         static_cast<size_t>(std::popcount(range.arrangements & (simd::only(arrangement) - 1U)));
}

}  // namespace usm::aarch64
