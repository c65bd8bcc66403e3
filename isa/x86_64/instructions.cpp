// The instruction table. Names are the GNU assembler's, and encodings are from Intel's Software
// Developer's Manual, volume 2. Where the hardware has two encodings, the row has that assembler's.
#include "isa/x86_64/instructions.h"

#include "isa/x86_64/vector/rows.h"

namespace usm::x86_64 {
namespace forms {

using Accepts = OperandRole::Accepts;
using Role = OperandRole;
using trait::Commutative, trait::ReadsMemory, trait::Terminator, trait::WritesMemory;

constexpr std::array allSizes{Size::B, Size::W, Size::L, Size::Q};
constexpr std::array wholeSizes{Size::L, Size::Q};

constexpr uint8_t bitsOf(Size size) { return static_cast<uint8_t>(8 << static_cast<unsigned>(size)); }
constexpr Role gpr(Size size, uint8_t format) { return {.bits = bitsOf(size), .format = format}; }
constexpr Role sse(uint8_t format) { return {.bank = Bank::Float, .format = format}; }
constexpr Role immediate(Size size) {
  return {.accepts = Accepts::Immediate, .bits = bitsOf(size), .format = field::Immediate};
}
constexpr Role fixed(MachineRegister reg) { return Role().in(reg).implicit(); }

constexpr Role old = Role();  // the use that a two-address instruction overwrites
constexpr Role oldSse = sse(field::Hidden);
constexpr Role flags = Role{.bank = Bank::Special}.in(Flags).implicit();
constexpr Role base{.accepts = Accepts::Base, .format = field::RegOrMem};
constexpr Role index{.accepts = Accepts::Index};
constexpr Role label{.accepts = Accepts::Block, .format = field::Target};

constexpr Encoding escaped(unsigned opcode, uint8_t prefix = 0) {
  return {.opcode = static_cast<uint8_t>(opcode), .prefix = prefix, .escape = escape::X0F};
}
constexpr Encoding inGroup(unsigned opcode, uint8_t digit) {
  return {.opcode = static_cast<uint8_t>(opcode), .digit = digit, .escape = escape::X0F};
}
constexpr Encoding plain(unsigned opcode, unsigned digit = 0) {
  return {.opcode = static_cast<uint8_t>(opcode), .digit = static_cast<uint8_t>(digit)};
}
constexpr Encoding wide(Encoding encoding, bool isWide = true) {
  encoding.isWide = isWide;
  return encoding;
}

struct Table {
  static constexpr size_t rowLimit = 836;
  using Roles = std::initializer_list<Role>;

  std::array<OpcodeRow, rowLimit> rows;
  size_t count = 0;
  std::array<uint16_t, static_cast<size_t>(Op::Count) * 4 * 6> byKey{};

  // The operation that `add` is adding forms of.
  Op op = Op::Nop;
  std::array<std::string_view, 3> name;
  Size size = Size::Q;
  bool hasSizePrefixes = false;

  static constexpr size_t keyOf(Op op, Size size, Shape shape) {
    return (static_cast<size_t>(op) * 4 + static_cast<size_t>(size)) * 6 + static_cast<size_t>(shape);
  }

  constexpr Table& named(Op newOp, std::string_view stem, Size newSize = Size::Q,
                         std::string_view suffix = "") {
    op = newOp;
    name = {stem, suffix, ""};
    size = newSize;
    hasSizePrefixes = false;
    return *this;
  }
  // An integer operation, whose size gives its suffix and prefixes.
  constexpr Table& sized(Op newOp, std::string_view stem, Size newSize, std::string_view infix = "") {
    named(newOp, stem, newSize, infix).hasSizePrefixes = true;
    name[2] = std::string_view("bwlq").substr(static_cast<size_t>(size), 1);
    return *this;
  }
  constexpr Table& add(Shape shape, uint32_t traits, Roles defs, Roles uses, Encoding encoding) {
    encoding.op = op;
    if (hasSizePrefixes && size == Size::W) encoding.prefix = 0x66;
    if (hasSizePrefixes && size == Size::Q) encoding.isWide = true;
    OpcodeRow& row = rows.at(count) = OpcodeRow("", traits, defs, uses, std::bit_cast<uint64_t>(encoding));
    for (const std::string_view part : name) row.appendToName(part);
    byKey[keyOf(op, size, shape)] = static_cast<uint16_t>(count++);
    return *this;
  }
  // A result that depends on one source, in a register or in memory.
  constexpr Table& addUnary(Role result, Role source, Encoding encoding) {
    return add(Shape::RR, 0, {result}, {source}, encoding)
        .add(Shape::RM, ReadsMemory, {result}, {base, index}, encoding);
  }
  // The same for a result that fills only part of its register.
  constexpr Table& addMerging(Role result, Role source, Encoding encoding) {
    const Role rest = Role{.bank = result.bank}.implicit();
    return add(Shape::RR, 0, {result.tiedTo(1)}, {source, rest}, encoding)
        .add(Shape::RM, ReadsMemory, {result.tiedTo(2)}, {base, index, rest}, encoding);
  }
};

// Most opcodes for a byte are one below that for the other sizes.
constexpr unsigned widthBit(Size size) { return size == Size::B ? 0 : 1; }

constexpr void addMoves(Table& table) {
  for (const Size size : allSizes) {
    const Role reg = gpr(size, field::Reg);
    const Role rm = gpr(size, field::RegOrMem);
    const Role inOpcode = gpr(size, field::InOpcode);
    const unsigned w = widthBit(size);
    table.sized(Op::Mov, "mov", size);
    if (size < Size::L) {
      table.add(Shape::RR, 0, {rm.tiedTo(1)}, {reg, old.implicit()}, plain(0x88 + w))
          .add(Shape::RM, ReadsMemory, {reg.tiedTo(2)}, {base, index, old.implicit()}, plain(0x8A + w))
          .add(Shape::RI, 0, {inOpcode.tiedTo(1)}, {immediate(size), old.implicit()}, plain(0xB0 + 8 * w));
    } else {
      table.add(Shape::RR, 0, {rm}, {reg}, plain(0x89))
          .add(Shape::RM, ReadsMemory, {reg}, {base, index}, plain(0x8B))
          .add(Shape::RI, 0, {size == Size::L ? inOpcode : rm}, {immediate(size)},
               plain(size == Size::L ? 0xB8 : 0xC7));
    }
    table.add(Shape::MR, WritesMemory, {}, {base, index, reg}, plain(0x88 + w))
        .add(Shape::MI, WritesMemory, {}, {base, index, immediate(size)}, plain(0xC6 + w));
  }
  table.sized(Op::MovAbs, "movabs", Size::Q)
      .add(Shape::RI, 0, {gpr(Size::Q, field::InOpcode)}, {immediate(Size::Q)}, plain(0xB8));
  for (const Size size : wholeSizes) {
    const Role reg = gpr(size, field::Reg);
    table.sized(Op::MovZxB, "movzb", size).addUnary(reg, gpr(Size::B, field::RegOrMem), escaped(0xB6));
    table.sized(Op::MovZxW, "movzw", size).addUnary(reg, gpr(Size::W, field::RegOrMem), escaped(0xB7));
    table.sized(Op::MovSxB, "movsb", size).addUnary(reg, gpr(Size::B, field::RegOrMem), escaped(0xBE));
    table.sized(Op::MovSxW, "movsw", size).addUnary(reg, gpr(Size::W, field::RegOrMem), escaped(0xBF));
    table.sized(Op::Lea, "lea", size).add(Shape::RM, 0, {reg}, {base, index}, plain(0x8D));
  }
  const Role reg = gpr(Size::Q, field::Reg);
  table.sized(Op::MovSxL, "movsl", Size::Q).addUnary(reg, gpr(Size::L, field::RegOrMem), plain(0x63));
  table.named(Op::LoadThreadPointer, "threadpointer")
      .add(Shape::None, 0, {reg}, {}, wide({.opcode = 0x8B, .prefix = 0x64}));
}

constexpr void addBinary(Table& table, unsigned digit, Size size) {
  constexpr std::array<std::string_view, 8> names{"add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"};
  const Op op = binaryOperation(digit);
  const Role reg = gpr(size, field::Reg);
  const Role rm = gpr(size, field::RegOrMem);
  const Role imm = immediate(size);
  const unsigned opcode = 8 * digit + widthBit(size);
  const Encoding toRm = plain(opcode);
  const Encoding toReg = plain(opcode + 2);
  Encoding withImm = plain(0x80 + widthBit(size), digit);
  withImm.shortOpcode = size == Size::B ? 0 : 0x83;
  withImm.accumulatorOpcode = static_cast<uint8_t>(opcode + 4);

  table.sized(op, names[digit], size);
  const uint32_t updates = op == Op::Cmp ? ReadsMemory : ReadsMemory | WritesMemory;
  const size_t first = table.count;
  if (op == Op::Cmp) {
    table.add(Shape::RR, 0, {flags}, {rm, reg}, toRm)
        .add(Shape::RI, 0, {flags}, {rm, imm}, withImm)
        .add(Shape::RM, ReadsMemory, {flags}, {reg, base, index}, toReg);
  } else {
    // A narrow result keeps the upper bits of its first operand, so the two cannot change places.
    const bool commutes = size >= Size::L && op != Op::Sub && op != Op::Sbb;
    table.add(Shape::RR, commutes ? Commutative : 0U, {rm.tiedTo(0), flags}, {old, reg}, toRm)
        .add(Shape::RI, 0, {rm.tiedTo(0), flags}, {old, imm}, withImm)
        .add(Shape::RM, ReadsMemory, {reg.tiedTo(0), flags}, {old, base, index}, toReg);
  }
  table.add(Shape::MR, updates, {flags}, {base, index, reg}, toRm)
      .add(Shape::MI, updates, {flags}, {base, index, imm}, withImm);
  for (size_t i = first; i < table.count && (op == Op::Adc || op == Op::Sbb); i++) {
    OpcodeRow& row = table.rows[i];
    row.roles[row.defCount + row.useCount++] = flags;
  }
}

constexpr void addShift(Table& table, Op op, std::string_view name, unsigned digit, Size size) {
  const Role result = gpr(size, field::RegOrMem).tiedTo(0);
  Encoding byConstant = plain(0xC0 + widthBit(size), digit);
  byConstant.shortOpcode = static_cast<uint8_t>(0xD0 + widthBit(size));
  // A count of zero leaves the flags as they were.
  table.sized(op, name, size)
      .add(Shape::RI, 0, {result, flags}, {old, immediate(Size::B), flags}, byConstant)
      .add(Shape::RR, 0, {result, flags}, {old, gpr(Size::B, field::Printed).in(Rcx), flags},
           plain(0xD2 + widthBit(size), digit));
}

constexpr void addArithmetic(Table& table) {
  for (const Size size : allSizes) {
    const Role rm = gpr(size, field::RegOrMem);
    const unsigned w = widthBit(size);
    for (unsigned digit = 0; digit < 8; digit++) addBinary(table, digit, size);
    Encoding testImmediate = plain(0xF6 + w);
    testImmediate.accumulatorOpcode = static_cast<uint8_t>(0xA8 + w);
    table.sized(Op::Test, "test", size)
        .add(Shape::RR, 0, {flags}, {rm, gpr(size, field::Reg)}, plain(0x84 + w))
        .add(Shape::RI, 0, {flags}, {rm, immediate(size)}, testImmediate)
        .add(Shape::MI, ReadsMemory, {flags}, {base, index, immediate(size)}, testImmediate);
    table.sized(Op::Not, "not", size).add(Shape::None, 0, {rm.tiedTo(0)}, {old}, plain(0xF6 + w, 2));
    table.sized(Op::Neg, "neg", size).add(Shape::None, 0, {rm.tiedTo(0), flags}, {old}, plain(0xF6 + w, 3));
    addShift(table, Op::Rol, "rol", 0, size);
    addShift(table, Op::Ror, "ror", 1, size);
    addShift(table, Op::Shl, "shl", 4, size);
    addShift(table, Op::Shr, "shr", 5, size);
    addShift(table, Op::Sar, "sar", 7, size);
  }
  for (const Size size : wholeSizes) {
    const Role reg = gpr(size, field::Reg);
    const Role rm = gpr(size, field::RegOrMem);
    const Role rax = fixed(Rax);
    const Role rdx = fixed(Rdx);
    table.sized(Op::IMul, "imul", size)
        .add(Shape::RR, Commutative, {reg.tiedTo(0), flags}, {old, rm}, escaped(0xAF))
        .add(Shape::RM, ReadsMemory, {reg.tiedTo(0), flags}, {old, base, index}, escaped(0xAF))
        .add(Shape::RI, 0, {reg, flags}, {rm, immediate(size)}, {.opcode = 0x69, .shortOpcode = 0x6B});
    table.sized(Op::MulWide, "mul", size).add(Shape::None, 0, {rax, rdx, flags}, {rm, rax}, plain(0xF7, 4));
    table.sized(Op::IMulWide, "imul", size).add(Shape::None, 0, {rax, rdx, flags}, {rm, rax}, plain(0xF7, 5));
    table.sized(Op::Div, "div", size).add(Shape::None, 0, {rax, rdx, flags}, {rm, rax, rdx}, plain(0xF7, 6));
    table.sized(Op::IDiv, "idiv", size)
        .add(Shape::None, 0, {rax, rdx, flags}, {rm, rax, rdx}, plain(0xF7, 7));
    table.named(Op::SignFill, size == Size::L ? "cltd" : "cqto", size)
        .add(Shape::None, 0, {rdx}, {rax}, wide(plain(0x99), size == Size::Q));
    table.sized(Op::BSwap, "bswap", size)
        .add(Shape::None, 0, {gpr(size, field::InOpcode).tiedTo(0)}, {old}, escaped(0xC8));
    // A source of zero leaves the target as it was.
    table.sized(Op::Bsf, "bsf", size)
        .add(Shape::RR, 0, {reg.tiedTo(1), flags}, {rm, old.implicit()}, escaped(0xBC));
    table.sized(Op::Bsr, "bsr", size)
        .add(Shape::RR, 0, {reg.tiedTo(1), flags}, {rm, old.implicit()}, escaped(0xBD));
  }
}

// POPCNT, LZCNT, MOVBE, BMI1 and BMI2.
constexpr void addBitManipulation(Table& table, Size size) {
  const Role reg = gpr(size, field::Reg);
  const Role rm = gpr(size, field::RegOrMem);
  const Role vvvv = gpr(size, field::Vvvv);
  const auto vex = [](uint8_t opcode, uint8_t prefix, uint8_t digit = 0) {
    return Encoding{
        .opcode = opcode, .prefix = prefix, .digit = digit, .escape = escape::X0F38 | escape::Vex};
  };
  // The operand that may be in memory comes first, before any `other`, or else last.
  const auto addFirst = [&](Op op, std::string_view name, Table::Roles defs, Encoding encoding,
                            std::optional<Role> other = {}) {
    table.sized(op, name, size);
    other ? table.add(Shape::RR, 0, defs, {rm, *other}, encoding)
                .add(Shape::RM, ReadsMemory, defs, {base, index, *other}, encoding)
          : table.add(Shape::RR, 0, defs, {rm}, encoding)
                .add(Shape::RM, ReadsMemory, defs, {base, index}, encoding);
  };
  const auto addLast = [&](Op op, std::string_view name, Table::Roles defs, Encoding encoding) {
    table.sized(op, name, size)
        .add(Shape::RR, 0, defs, {vvvv, rm}, encoding)
        .add(Shape::RM, ReadsMemory, defs, {vvvv, base, index}, encoding);
  };
  addFirst(Op::Popcnt, "popcnt", {reg, flags}, escaped(0xB8, 0xF3));
  addFirst(Op::Tzcnt, "tzcnt", {reg, flags}, escaped(0xBC, 0xF3));
  addFirst(Op::Lzcnt, "lzcnt", {reg, flags}, escaped(0xBD, 0xF3));
  addFirst(Op::Blsr, "blsr", {vvvv, flags}, vex(0xF3, 0, 1));
  addFirst(Op::Blsmsk, "blsmsk", {vvvv, flags}, vex(0xF3, 0, 2));
  addFirst(Op::Blsi, "blsi", {vvvv, flags}, vex(0xF3, 0, 3));
  addFirst(Op::Bextr, "bextr", {reg, flags}, vex(0xF7, 0), vvvv);
  addFirst(Op::Bzhi, "bzhi", {reg, flags}, vex(0xF5, 0), vvvv);
  addFirst(Op::Shlx, "shlx", {reg}, vex(0xF7, 0x66), vvvv);
  addFirst(Op::Shrx, "shrx", {reg}, vex(0xF7, 0xF2), vvvv);
  addFirst(Op::Sarx, "sarx", {reg}, vex(0xF7, 0xF3), vvvv);
  addFirst(Op::Rorx, "rorx", {reg}, {.opcode = 0xF0, .prefix = 0xF2, .escape = escape::X0F3A | escape::Vex},
           immediate(Size::B));
  addFirst(Op::Mulx, "mulx", {reg, vvvv}, vex(0xF6, 0xF2), Role().in(Rdx));  // the upper half, then the lower
  addLast(Op::Andn, "andn", {reg, flags}, vex(0xF2, 0));
  addLast(Op::Pdep, "pdep", {reg}, vex(0xF5, 0xF2));
  addLast(Op::Pext, "pext", {reg}, vex(0xF5, 0xF3));
  table.sized(Op::Movbe, "movbe", size)
      .add(Shape::RM, ReadsMemory, {reg}, {base, index}, {.opcode = 0xF0, .escape = escape::X0F38})
      .add(Shape::MR, WritesMemory, {}, {base, index, reg}, {.opcode = 0xF1, .escape = escape::X0F38});
}

constexpr void addControl(Table& table) {
  constexpr std::array<std::string_view, 16> conditions{"o", "no", "b", "ae", "e", "ne", "be", "a",
                                                        "s", "ns", "p", "np", "l", "ge", "le", "g"};
  for (unsigned code = 0; code < conditions.size(); code++) {
    const auto cc = static_cast<Cc>(code);
    table.named(Op::Jcc + cc, "j", Size::Q, conditions[code])
        .add(Shape::None, Terminator | trait::Conditional, {}, {label, label, flags}, plain(code));
    table.named(Op::SetCc + cc, "set", Size::Q, conditions[code])
        .add(Shape::None, 0, {gpr(Size::B, field::RegOrMem).tiedTo(0)}, {old.implicit(), flags},
             escaped(0x90 + code));
    for (const Size size : wholeSizes) {
      table.sized(Op::CMovCc + cc, "cmov", size, conditions[code])
          .add(Shape::RR, 0, {gpr(size, field::Reg).tiedTo(0)}, {old, gpr(size, field::RegOrMem), flags},
               escaped(0x40 + code));
    }
  }
  const Role stack = fixed(Rsp);
  const Role inOpcode = gpr(Size::Q, field::InOpcode);
  table.named(Op::Jmp, "jmp").add(Shape::None, Terminator, {}, {label}, {});
  table.named(Op::JumpTable, "jumptable")
      .add(Shape::None, Terminator | trait::MoreBlocks, {Role().early(), Role().early(), flags},
           {Role(), label}, {});
  table.named(Op::Call, "call")
      .add(Shape::None, trait::Call, {}, {Role{.accepts = Accepts::Symbol, .format = field::Target}},
           plain(0xE8))
      .add(Shape::RR, trait::Call, {}, {gpr(Size::Q, field::RegOrMem)}, plain(0xFF, 2));
  table.named(Op::Ret, "ret").add(Shape::None, Terminator | trait::Return, {}, {}, plain(0xC3));
  constexpr uint32_t tailCall = Terminator | trait::Call | trait::Return;
  table.named(Op::TailCall, "tailcall")
      .add(Shape::None, tailCall, {}, {Role{.accepts = Accepts::Symbol, .format = field::Target}},
           plain(0xE9))
      .add(Shape::RR, tailCall, {}, {gpr(Size::Q, field::RegOrMem).in(R10)}, plain(0xFF, 4));
  table.named(Op::Ud2, "ud2").add(Shape::None, Terminator, {}, {}, escaped(0x0B));
  table.named(Op::Nop, "nop").add(Shape::None, trait::Effect, {}, {}, plain(0x90));
  table.named(Op::Push, "pushq").add(Shape::None, WritesMemory, {stack}, {inOpcode, stack}, plain(0x50));
  table.named(Op::Pop, "popq").add(Shape::None, ReadsMemory, {inOpcode, stack}, {stack}, plain(0x58));
}

constexpr void addSystem(Table& table) {
  table.named(Op::Int3, "int3").add(Shape::None, trait::Effect, {}, {}, plain(0xCC));
  table.named(Op::EndBranch, "endbr64").add(Shape::None, trait::Effect, {}, {}, escaped(0x1E, 0xF3));
  // By rising locality, which stands in the place of the size.
  constexpr std::array<std::string_view, 4> caches{"nta", "t2", "t1", "t0"};
  constexpr std::array<uint8_t, 4> digits{0, 3, 2, 1};
  for (size_t i = 0; i < caches.size(); i++) {
    table.named(Op::Prefetch, "prefetch", allSizes[i], caches[i])
        .add(Shape::None, trait::Effect, {}, {base, index}, inGroup(0x18, digits[i]));
  }
  table.named(Op::Probe, "stackprobe").add(Shape::None, trait::Effect, {Role(), flags}, {Role()}, {});
  constexpr Role variable{.accepts = Accepts::Symbol, .format = field::Variable};
  table.named(Op::ThreadCall, "tlscall").add(Shape::None, trait::Call, {}, {variable}, {});
  table.named(Op::ThreadLocal, "tlslocal").add(Shape::None, 0, {Role()}, {variable}, {});
}

// What only intrinsics ask for.
constexpr void addProcessorState(Table& table) {
  const auto add = [&](Op op, std::string_view name, Table::Roles defs, Table::Roles uses, Encoding encoding,
                       uint32_t traits = 0) {
    table.named(op, name).add(Shape::None, trait::Effect | traits, defs, uses, encoding);
  };
  constexpr uint32_t orders = ReadsMemory | WritesMemory;
  constexpr Role rax = fixed(Rax);
  constexpr Role rcx = fixed(Rcx);
  constexpr Role rdx = fixed(Rdx);
  add(Op::LFence, "lfence", {}, {}, inGroup(0xAE, 5), orders);
  add(Op::SFence, "sfence", {}, {}, inGroup(0xAE, 7), orders);
  add(Op::Pause, "pause", {}, {}, {.opcode = 0x90, .prefix = 0xF3});
  add(Op::CacheFlush, "clflush", {}, {base, index}, inGroup(0xAE, 7), orders);
  add(Op::LoadMxcsr, "ldmxcsr", {}, {base, index}, inGroup(0xAE, 2), ReadsMemory);
  add(Op::StoreMxcsr, "stmxcsr", {}, {base, index}, inGroup(0xAE, 3), WritesMemory);
  add(Op::ReadTimestamp, "rdtsc", {rax, rdx}, {}, escaped(0x31));
  add(Op::ReadTimestampAndCore, "rdtscp", {rax, rdx, rcx}, {}, inGroup(0x01, 7));
  add(Op::ReadCounter, "rdpmc", {rax, rdx}, {rcx}, escaped(0x33));
  add(Op::ReadControl, "xgetbv", {rax, rdx}, {rcx}, inGroup(0x01, 2));
  add(Op::Monitor, "monitor", {}, {rax, rcx, rdx}, inGroup(0x01, 1), orders);
  add(Op::MWait, "mwait", {}, {rcx, rax}, inGroup(0x01, 1), orders);
  add(Op::Emms, "emms", {}, {}, escaped(0x77));
  constexpr uint8_t vex = escape::X0F | escape::Vex;
  add(Op::VZeroUpper, "vzeroupper", {}, {}, {.opcode = 0x77, .escape = vex}, trait::MoreRegisters);
  add(Op::VZeroAll, "vzeroall", {}, {}, {.opcode = 0x77, .escape = vex | escape::Long}, trait::MoreRegisters);
  for (const Size size : {Size::W, Size::L, Size::Q}) {
    const Role result = gpr(size, field::RegOrMem);
    for (const Op op : {Op::Random, Op::RandomSeed}) {
      table.sized(op, op == Op::Random ? "rdrand" : "rdseed", size);
      const Encoding encoding = inGroup(0xC7, op == Op::Random ? 6 : 7);
      if (size == Size::W) {
        table.add(Shape::None, trait::Effect, {result.tiedTo(0), flags}, {old.implicit()}, encoding);
      } else {
        table.add(Shape::None, trait::Effect, {result, flags}, {}, encoding);
      }
    }
  }
}

// The suffix is the size of the data. The encoder adds the prefix of 16 bits.
constexpr void addChecksums(Table& table) {
  for (const Size size : allSizes) {
    const Role sum = gpr(size == Size::Q ? Size::Q : Size::L, field::Reg).tiedTo(0);
    const Encoding encoding{.opcode = static_cast<uint8_t>(0xF0 + widthBit(size)),
                            .prefix = 0xF2,
                            .escape = escape::X0F38,
                            .isWide = size == Size::Q};
    Role address = base;
    address.bits = bitsOf(size);
    table.named(Op::Crc32, "crc32", size, std::string_view("bwlq").substr(static_cast<size_t>(size), 1))
        .add(Shape::RR, 0, {sum}, {old, gpr(size, field::RegOrMem)}, encoding)
        .add(Shape::RM, ReadsMemory, {sum}, {old, address, index}, encoding);
  }
}

constexpr void addScalarFloats(Table& table, Size size) {
  const bool isSingle = size == Size::L;
  const std::string_view kind = isSingle ? "ss" : "sd";
  const uint8_t prefix = isSingle ? 0xF3 : 0xF2;
  const Role reg = sse(field::Reg);
  const Role rm = sse(field::RegOrMem);
  const auto addOperation = [&](Op op, std::string_view stem, unsigned opcode) {
    table.named(op, stem, size, kind)
        .add(Shape::RR, 0, {reg.tiedTo(0)}, {oldSse, rm}, escaped(opcode, prefix))
        .add(Shape::RM, ReadsMemory, {reg.tiedTo(0)}, {oldSse, base, index}, escaped(opcode, prefix));
  };
  table.named(Op::MovFloat, "mov", size, kind)
      .add(Shape::RM, ReadsMemory, {reg}, {base, index}, escaped(0x10, prefix))
      .add(Shape::MR, WritesMemory, {}, {base, index, reg}, escaped(0x11, prefix));
  addOperation(Op::FloatAdd, "add", 0x58);
  addOperation(Op::FloatMul, "mul", 0x59);
  addOperation(Op::FloatSub, "sub", 0x5C);
  addOperation(Op::FloatDiv, "div", 0x5E);
  addOperation(Op::FloatMin, "min", 0x5D);
  addOperation(Op::FloatMax, "max", 0x5F);
  table.named(Op::FloatSqrt, "sqrt", size, kind).addMerging(reg, rm, escaped(0x51, prefix));
  table.named(Op::FloatResize, isSingle ? "cvtss2sd" : "cvtsd2ss", size)
      .addMerging(reg, rm, escaped(0x5A, prefix));
  const Encoding compare = escaped(0x2E, isSingle ? 0 : 0x66);
  table.named(Op::FloatCompare, "ucomi", size, kind)
      .add(Shape::RR, 0, {flags}, {reg, rm}, compare)
      .add(Shape::RM, ReadsMemory, {flags}, {reg, base, index}, compare);
  for (const Size integer : wholeSizes) {
    const bool isWide = integer == Size::Q;
    table
        .named(isWide ? Op::Int64ToFloat : Op::Int32ToFloat, isSingle ? "cvtsi2ss" : "cvtsi2sd", size,
               isWide ? "q" : "l")
        .addMerging(reg, gpr(integer, field::RegOrMem), wide(escaped(0x2A, prefix), isWide));
    table
        .named(isWide ? Op::FloatToInt64 : Op::FloatToInt32, isSingle ? "cvttss2si" : "cvttsd2si", size,
               isWide ? "q" : "l")
        .addUnary(gpr(integer, field::Reg), rm, wide(escaped(0x2C, prefix), isWide));
  }
  const std::string_view move = isSingle ? "movd" : "movq";
  const Role integer = gpr(size, field::RegOrMem);
  table.named(Op::MovToXmm, move, size)
      .add(Shape::RR, 0, {reg}, {integer}, wide(escaped(0x6E, 0x66), !isSingle));
  table.named(Op::MovFromXmm, move, size)
      .add(Shape::RR, 0, {integer}, {reg}, wide(escaped(0x7E, 0x66), !isSingle));
}

constexpr void addAtomics(Table& table) {
  constexpr uint32_t traits = ReadsMemory | WritesMemory;
  for (const Size size : allSizes) {
    const Role reg = gpr(size, field::Reg);
    const unsigned w = widthBit(size);
    table.sized(Op::LockCmpXchg, "lock.cmpxchg", size)
        .add(Shape::MR, traits, {fixed(Rax), flags}, {base, index, reg, fixed(Rax)}, escaped(0xB0 + w));
    table.sized(Op::LockXAdd, "lock.xadd", size)
        .add(Shape::MR, traits, {old.tiedTo(2), flags}, {base, index, reg}, escaped(0xC0 + w));
    // With an address it is locked without the prefix.
    table.sized(Op::Xchg, "xchg", size)
        .add(Shape::MR, traits, {old.tiedTo(2)}, {base, index, reg}, plain(0x86 + w));
    const auto addLocked = [&](Op op, std::string_view name, unsigned digit) {
      Encoding withImmediate = plain(0x80 + w, digit);
      withImmediate.shortOpcode = size == Size::B ? 0 : 0x83;
      table.sized(op, name, size)
          .add(Shape::MR, traits, {flags}, {base, index, reg}, plain(8 * digit + w))
          .add(Shape::MI, traits, {flags}, {base, index, immediate(size)}, withImmediate);
    };
    addLocked(Op::LockAdd, "lock.add", 0);
    addLocked(Op::LockOr, "lock.or", 1);
    addLocked(Op::LockAnd, "lock.and", 4);
    addLocked(Op::LockSub, "lock.sub", 5);
    addLocked(Op::LockXor, "lock.xor", 6);
  }
  // Its address is one register, since a row has no room for an index too.
  table.named(Op::LockCmpXchg16, "lock.cmpxchg16b")
      .add(Shape::None, traits, {fixed(Rax), fixed(Rdx), flags},
           {Role(), fixed(Rax), fixed(Rdx), fixed(Rbx), fixed(Rcx)}, wide(inGroup(0xC7, 1)));
  table.named(Op::MFence, "mfence").add(Shape::None, traits, {}, {}, inGroup(0xAE, 6));
}

// The x87 stack is no operand, so each row has an effect. A row without operands is two fixed bytes.
constexpr void addX87(Table& table) {
  const auto addAccess = [&](Op op, std::string_view name, uint32_t access, Encoding encoding,
                             Size size = Size::Q) {
    table.named(op, name, size).add(Shape::None, trait::Effect | access, {}, {base, index}, encoding);
  };
  addAccess(Op::X87Load, "fldt", ReadsMemory, plain(0xDB, 5));
  addAccess(Op::X87Store, "fstpt", WritesMemory, plain(0xDB, 7));
  addAccess(Op::X87LoadFloat, "flds", ReadsMemory, plain(0xD9, 0), Size::L);
  addAccess(Op::X87LoadFloat, "fldl", ReadsMemory, plain(0xDD, 0));
  addAccess(Op::X87StoreFloat, "fstps", WritesMemory, plain(0xD9, 3), Size::L);
  addAccess(Op::X87StoreFloat, "fstpl", WritesMemory, plain(0xDD, 3));
  addAccess(Op::X87LoadInteger, "fildll", ReadsMemory, plain(0xDF, 5));
  addAccess(Op::X87StoreInteger, "fistpll", WritesMemory, plain(0xDF, 7));
  addAccess(Op::X87LoadControl, "fldcw", ReadsMemory, plain(0xD9, 5));
  addAccess(Op::X87StoreControl, "fnstcw", WritesMemory, plain(0xD9, 7));
  const auto addOnStack = [&](Op op, std::string_view name, uint8_t first, uint8_t second,
                              Table::Roles defs) {
    table.named(op, name).add(Shape::None, trait::Effect, defs, {}, {.opcode = second, .prefix = first});
  };
  // The top is the left operand: Intel calls these subtraction and division "reversed".
  addOnStack(Op::X87Add, "faddp", 0xDE, 0xC1, {});
  addOnStack(Op::X87Sub, "fsubp", 0xDE, 0xE1, {});
  addOnStack(Op::X87Mul, "fmulp", 0xDE, 0xC9, {});
  addOnStack(Op::X87Div, "fdivp", 0xDE, 0xF1, {});
  addOnStack(Op::X87Compare, "fucomip", 0xDF, 0xE9, {flags});
  addOnStack(Op::X87Pop, "fpop", 0xDD, 0xD8, {});
}

constexpr Table table = [] {
  Table all;
  addMoves(all);
  addArithmetic(all);
  for (const Size size : wholeSizes) addBitManipulation(all, size);
  addControl(all);
  addSystem(all);
  addProcessorState(all);
  addChecksums(all);
  for (const Size size : wholeSizes) addScalarFloats(all, size);
  addAtomics(all);
  addX87(all);
  all.name = {};
  return all;
}();

constexpr bool isSse(const OpcodeRow& row) {
  for (size_t i = 0; i < row.defCount + row.useCount; i++) {
    if (row.roles[i].bank == Bank::Float) return true;
  }
  return false;
}

// The use that the SSE form overwrites becomes a source of its own.
constexpr OpcodeRow vexFormOf(const OpcodeRow& legacy) {
  OpcodeRow row = legacy;
  row.spelling = {'v'};
  row.appendToName(legacy.name());
  Encoding encoding = Encoding::of(row);
  encoding.escape |= escape::Vex;
  row.encoding = std::bit_cast<uint64_t>(encoding);
  if (row.defCount != 0 && row.def(0).tiedUse != Role::untied)
    row.roles[row.defCount + std::exchange(row.roles[0].tiedUse, Role::untied)] = sse(field::Vvvv);
  return row;
}

constexpr size_t firstVectorRow = [] {
  size_t count = table.count;
  for (size_t i = 0; i < table.count; i++) count += isSse(table.rows[i]) ? 1 : 0;
  return count;
}();

// Evaluated by itself, to stay below the steps that compilers allow one constant expression.
struct VectorRows {
  OpcodeRow rows[vector_rows::numbering.count];

  constexpr VectorRows() {
    for (size_t i = 0; i < vector_rows::numbering.count; i++)
      vector_rows::RowWriter(vector_rows::numbering.keys[i], rows[i]).write();
  }
};
constexpr VectorRows vectorRows;

// All that is needed at run time: the rows above, the VEX forms of those for floats, and the vector rows.
struct Catalog {
  static constexpr size_t count = firstVectorRow + vector_rows::numbering.count;

  OpcodeRow rows[count];
  uint16_t vexRows[count]{};
  decltype(Table::byKey) byKey = table.byKey;

  constexpr Catalog() {
    size_t end = table.count;
    for (size_t i = 0; i < count; i++) vexRows[i] = static_cast<uint16_t>(i);
    for (size_t i = 0; i < table.count; i++) {
      rows[i] = table.rows[i];
      if (!isSse(rows[i])) continue;
      vexRows[i] = static_cast<uint16_t>(end);
      rows[end++] = vexFormOf(rows[i]);
    }
    for (size_t i = 0; end < count; i++, end++) {
      rows[end] = vectorRows.rows[i];
      const vector_rows::Key& key = vector_rows::numbering.keys[i];
      const uint16_t vex = vector_rows::numbering.of(key.mnemonic, Form::Vex128, key.shape);
      if (key.form == Form::Sse && vex != vector_rows::Numbering::none)
        vexRows[end] = static_cast<uint16_t>(firstVectorRow + vex);
    }
  }
};
constexpr Catalog catalog;

}  // namespace forms

const size_t vector_rows::firstRow = forms::firstVectorRow;

std::span<const OpcodeRow> rows() { return forms::catalog.rows; }

size_t vexRowOf(size_t row) { return forms::catalog.vexRows[row]; }

size_t rowFor(Op op, Size size, Shape shape) {
  const size_t row = forms::catalog.byKey[forms::Table::keyOf(op, size, shape)];
  assert(Encoding::of(forms::catalog.rows[row]).op == op);
  return row;
}

// The forms of an operation stand together, those with registers first.
std::optional<size_t> memoryRowFor(size_t row, size_t use, Type spilled) {
  if (row >= forms::firstVectorRow) return vectorMemoryRowFor(row, use, spilled);
  const OpcodeRow& original = forms::catalog.rows[row];
  if (original.has(trait::ReadsMemory | trait::WritesMemory) || use >= original.useCount ||
      original.use(use).accepts != OperandRole::Accepts::Register)
    return std::nullopt;
  for (size_t other = row + 1;
       other < forms::firstVectorRow && forms::catalog.rows[other].name() == original.name(); other++) {
    const OpcodeRow& form = forms::catalog.rows[other];
    bool matches = form.traits == trait::ReadsMemory && form.defCount == original.defCount &&
                   form.useCount == original.useCount + 1 &&
                   form.use(use).accepts == OperandRole::Accepts::Base &&
                   form.def(0).tiedUse == original.def(0).tiedUse;
    for (size_t i = 0; matches && i < original.useCount; i++)
      matches = i == use || form.use(i < use ? i : i + 1).accepts == original.use(i).accepts;
    if (matches) return other;
  }
  return std::nullopt;
}

}  // namespace usm::x86_64
