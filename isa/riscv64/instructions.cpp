// The instruction table. Names and the order of operands are the GNU assembler's, and encodings are from
// the RISC-V Instruction Set Manual, volume 1, "RV32/64G Instruction Set Listings".
#include "isa/riscv64/instructions.h"

namespace usm::riscv64 {
namespace forms {

using Accepts = OperandRole::Accepts;
using Role = OperandRole;
using trait::Effect, trait::Terminator;

constexpr Role gpr(uint8_t format) { return {.format = format}; }
constexpr Role fpr(uint8_t format) { return {.bank = Bank::Float, .format = format}; }
constexpr Role immediate(uint8_t bits, uint8_t format) {
  return {.accepts = Accepts::Immediate, .bits = bits, .format = format};
}

constexpr Role rd = gpr(field::Rd);
constexpr Role rs1 = gpr(field::Rs1);
constexpr Role rs2 = gpr(field::Rs2);
constexpr Role fd = fpr(field::Rd);
constexpr Role fs1 = fpr(field::Rs1);
constexpr Role fs2 = fpr(field::Rs2);
constexpr Role base{.accepts = Accepts::Base, .format = field::Address};
constexpr Role index{.accepts = Accepts::Index};  // always absent
constexpr Role label{.accepts = Accepts::Block};

namespace major {
enum : uint32_t {
  Load = 0x03,
  LoadFloat = 0x07,
  Immediate = 0x13,
  ImmediateW = 0x1B,
  Store = 0x23,
  StoreFloat = 0x27,
  Atomic = 0x2F,
  Register = 0x33,
  RegisterW = 0x3B,
  MultiplyAdd = 0x43,
  Float = 0x53,
  Branch = 0x63,
};
}

// Rounding modes, which stand in funct3. The assembler gives an exact conversion the first.
constexpr uint32_t nearest = 0;
constexpr uint32_t towardsZero = 1;
constexpr uint32_t dynamic = 7;

constexpr uint32_t code(uint32_t opcode, uint32_t funct3, uint32_t funct7 = 0, uint32_t inRs2 = 0) {
  return opcode | funct3 << 12 | inRs2 << 20 | funct7 << 25;
}

struct Table {
  using Roles = std::initializer_list<Role>;
  using Name = std::initializer_list<std::string_view>;

  std::array<OpcodeRow, 322> rows;
  size_t count = rowFor(Op::Other);
  std::array<std::array<uint16_t, 6>, rowFor(Op::Other)> byOrdering{};  // by Op, and then by Ordering
  std::array<uint8_t, rowFor(Op::Other)> features{};                    // by Op, as a FeatureSet
  uint8_t neededFeature = 0;                                            // by the rows that are being added

  constexpr void add(Op op, Name name, uint32_t traits, Roles defs, Roles uses, Encoding encoding = {}) {
    const size_t row = isEnumerated(op) ? rowFor(op) : count++;
    if (isEnumerated(op)) features[row] = neededFeature;
    if (encoding.op == Op::Other) encoding.op = static_cast<Op>(row);
    rows.at(row) = OpcodeRow("", traits, defs, uses, std::bit_cast<uint64_t>(encoding));
    for (const std::string_view part : name) rows[row].appendToName(part);
  }
  // A form of the atomic `op` that serves these orderings. The first form that is added is the row of `op`.
  constexpr void addOrdered(Op op, Name name, Roles defs, Roles uses, Encoding encoding,
                            std::initializer_list<Ordering> orderings) {
    const bool isFirst = rows[rowFor(op)].name().empty();
    for (const Ordering each : orderings)
      byOrdering[rowFor(op)][static_cast<size_t>(each)] = static_cast<uint16_t>(isFirst ? rowFor(op) : count);
    encoding.op = op;
    add(isFirst ? op : Op::Other, name, trait::ReadsMemory | trait::WritesMemory, defs, uses, encoding);
  }
  constexpr void addBinary(Op op, std::string_view name, uint32_t funct3, uint32_t funct7 = 0) {
    add(op, {name}, 0, {rd}, {rs1, rs2}, {code(major::Register, funct3, funct7)});
  }
  constexpr void addBinaryPair(Op op, std::string_view name, uint32_t funct3, uint32_t funct7 = 0) {
    addBinary(op, name, funct3, funct7);
    add(op + 1, {name, "w"}, 0, {rd}, {rs1, rs2}, {code(major::RegisterW, funct3, funct7)});
  }
  constexpr void addImmediate(Op op, std::string_view name, uint32_t funct3,
                              uint32_t opcode = major::Immediate) {
    add(op, {name}, 0, {rd}, {rs1, immediate(12, field::Signed)}, {code(opcode, funct3)});
  }
  constexpr void addShiftPair(Op op, std::string_view name, uint32_t funct3, uint32_t funct7 = 0) {
    add(op, {name}, 0, {rd}, {rs1, immediate(6, field::Unsigned)}, {code(major::Immediate, funct3, funct7)});
    add(op + 1, {name, "w"}, 0, {rd}, {rs1, immediate(5, field::Unsigned)},
        {code(major::ImmediateW, funct3, funct7)});
  }
  // `op` with the zero register and `implied` for the operands that are left out.
  constexpr void addSpecialCase(std::string_view name, Op op, Roles uses, int16_t implied = 0) {
    const OpcodeRow& general = rows[rowFor(op)];
    add(Op::Other, {name}, general.traits, general.defCount == 0 ? Roles{} : Roles{rd}, uses,
        {.op = op, .immediate = implied});
  }
};

constexpr void addIntegers(Table& table) {
  constexpr uint32_t alternate = 0x20;
  constexpr uint32_t multiplier = 1;
  table.addBinaryPair(Op::Add, "add", 0);
  table.addBinaryPair(Op::Sub, "sub", 0, alternate);
  table.addBinaryPair(Op::Sll, "sll", 1);
  table.addBinary(Op::Slt, "slt", 2);
  table.addBinary(Op::SltU, "sltu", 3);
  table.addBinary(Op::Xor, "xor", 4);
  table.addBinaryPair(Op::Srl, "srl", 5);
  table.addBinaryPair(Op::Sra, "sra", 5, alternate);
  table.addBinary(Op::Or, "or", 6);
  table.addBinary(Op::And, "and", 7);
  table.addBinaryPair(Op::Mul, "mul", 0, multiplier);
  table.addBinary(Op::MulH, "mulh", 1, multiplier);
  table.addBinary(Op::Other, "mulhsu", 2, multiplier);
  table.addBinary(Op::MulHU, "mulhu", 3, multiplier);
  table.addBinaryPair(Op::Div, "div", 4, multiplier);
  table.addBinaryPair(Op::DivU, "divu", 5, multiplier);
  table.addBinaryPair(Op::Rem, "rem", 6, multiplier);
  table.addBinaryPair(Op::RemU, "remu", 7, multiplier);

  table.addImmediate(Op::AddI, "addi", 0);
  table.addImmediate(Op::AddIW, "addiw", 0, major::ImmediateW);
  table.addShiftPair(Op::SllI, "slli", 1);
  table.addImmediate(Op::SltI, "slti", 2);
  table.addImmediate(Op::SltIU, "sltiu", 3);
  table.addImmediate(Op::XorI, "xori", 4);
  table.addShiftPair(Op::SrlI, "srli", 5);
  table.addShiftPair(Op::SraI, "srai", 5, alternate);
  table.addImmediate(Op::OrI, "ori", 6);
  table.addImmediate(Op::AndI, "andi", 7);
  table.add(Op::Lui, {"lui"}, 0, {rd}, {immediate(20, field::Unsigned)}, {0x37});
  table.add(Op::Auipc, {"auipc"}, Effect, {rd}, {immediate(20, field::Unsigned)}, {0x17});
  table.add(Op::Li, {"li"}, 0, {rd}, {immediate(64, field::Signed)});

  table.addSpecialCase("mv", Op::AddI, {rs1});
  table.addSpecialCase("sext.w", Op::AddIW, {rs1});
  table.addSpecialCase("not", Op::XorI, {rs1}, -1);
  table.addSpecialCase("neg", Op::Sub, {rs2});
  table.addSpecialCase("negw", Op::SubW, {rs2});
  table.addSpecialCase("seqz", Op::SltIU, {rs1}, 1);
  table.addSpecialCase("snez", Op::SltU, {rs2});
}

// From the chapter on the "B" extension.
constexpr void addBitManipulation(Table& table) {
  const auto addUnary = [&](Op op, Table::Name name, uint32_t bits) {
    table.add(op, name, 0, {rd}, {rs1}, {bits});
  };
  const auto addWithCount = [&](Op op, Table::Name name, uint32_t bits) {
    table.add(op, name, 0, {rd}, {rs1, immediate(6, field::Unsigned)}, {bits});
  };

  table.neededFeature = featureSet(feature::Zba);
  table.add(Op::AddUW, {"add.uw"}, 0, {rd}, {rs1, rs2}, {code(major::RegisterW, 0, 0x04)});
  constexpr std::array<std::string_view, 3> scaled{"sh1add", "sh2add", "sh3add"};
  for (uint32_t i = 0; i < scaled.size(); i++) {
    table.addBinary(Op::Sh1Add + i, scaled[i], 2 * i + 2, 0x10);
    table.add(Op::Sh1AddUW + i, {scaled[i], ".uw"}, 0, {rd}, {rs1, rs2},
              {code(major::RegisterW, 2 * i + 2, 0x10)});
  }
  addWithCount(Op::SllIUW, {"slli.uw"}, code(major::ImmediateW, 1, 0x04));

  table.neededFeature = featureSet(feature::Zbb);
  table.addBinary(Op::Andn, "andn", 7, 0x20);
  table.addBinary(Op::Orn, "orn", 6, 0x20);
  table.addBinary(Op::Xnor, "xnor", 4, 0x20);
  constexpr std::array<std::string_view, 3> counts{"clz", "ctz", "cpop"};
  for (uint32_t i = 0; i < counts.size(); i++) {
    addUnary(Op::Clz + 2 * i, {counts[i]}, code(major::Immediate, 1, 0x30, i));
    addUnary(Op::ClzW + 2 * i, {counts[i], "w"}, code(major::ImmediateW, 1, 0x30, i));
  }
  constexpr std::array<std::string_view, 4> extremes{"min", "minu", "max", "maxu"};
  for (uint32_t i = 0; i < extremes.size(); i++) table.addBinary(Op::Min + i, extremes[i], 4 + i, 0x05);
  addUnary(Op::SextB, {"sext.b"}, code(major::Immediate, 1, 0x30, 4));
  addUnary(Op::SextH, {"sext.h"}, code(major::Immediate, 1, 0x30, 5));
  addUnary(Op::ZextH, {"zext.h"}, code(major::RegisterW, 4, 0x04));
  table.addBinaryPair(Op::Rol, "rol", 1, 0x30);
  table.addBinaryPair(Op::Ror, "ror", 5, 0x30);
  table.addShiftPair(Op::RorI, "rori", 5, 0x30);
  addUnary(Op::OrcB, {"orc.b"}, code(major::Immediate, 5, 0x14, 0x07));
  addUnary(Op::Rev8, {"rev8"}, code(major::Immediate, 5, 0x35, 0x18));

  table.neededFeature = featureSet(feature::Zbs);
  const auto addOnOneBit = [&](Op op, std::string_view name, uint32_t funct3, uint32_t funct7) {
    table.addBinary(op, name, funct3, funct7);
    addWithCount(op + 1, {name, "i"}, code(major::Immediate, funct3, funct7));
  };
  addOnOneBit(Op::Bclr, "bclr", 1, 0x24);
  addOnOneBit(Op::Bext, "bext", 5, 0x24);
  addOnOneBit(Op::Binv, "binv", 1, 0x34);
  addOnOneBit(Op::Bset, "bset", 1, 0x14);
  table.neededFeature = 0;
}

constexpr void addMemory(Table& table) {
  constexpr std::array<std::string_view, 7> widths{"b", "h", "w", "d", "bu", "hu", "wu"};
  for (uint32_t i = 0; i < widths.size(); i++) {
    table.add(Op::Lb + i, {"l", widths[i]}, trait::ReadsMemory, {rd}, {base, index}, {code(major::Load, i)});
    if (i > 3) continue;
    table.add(Op::Sb + i, {"s", widths[i]}, trait::WritesMemory, {}, {rs2, base, index},
              {code(major::Store, i)});
    if (i < 2) continue;
    table.add(Op::Fld + (3 - i), {"fl", widths[i]}, trait::ReadsMemory, {fd}, {base, index},
              {code(major::LoadFloat, i)});
    table.add(Op::Fsd + (3 - i), {"fs", widths[i]}, trait::WritesMemory, {}, {fs2, base, index},
              {code(major::StoreFloat, i)});
  }
  table.add(Op::Lea, {"lea"}, 0, {rd}, {base, index});
}

// The immediate has the mode, then the earlier accesses, then the later ones: input, output, reads, writes.
constexpr void addFences(Table& table) {
  const auto add = [&](std::string_view suffix, int16_t immediate, Ordering ordering) {
    table.addOrdered(Op::Fence, {"fence", suffix}, {}, {}, {.bits = 0x0F, .immediate = immediate},
                     {ordering});
  };
  add("", 0x0FF, Ordering::None);
  add(".r.rw", 0x023, Ordering::Acquire);
  add(".rw.w", 0x031, Ordering::Release);
  add(".tso", 0x833, Ordering::AcquireRelease);
  add(".rw.rw", 0x033, Ordering::Sequential);
}

constexpr void addAtomicPair(Table& table, Op wide, std::string_view name, uint32_t funct5,
                             Table::Roles uses) {
  using enum Ordering;
  for (uint32_t isNarrow = 0; isNarrow < 2; isNarrow++) {
    const auto add = [&](std::string_view suffix, int16_t bits, std::initializer_list<Ordering> orderings) {
      table.addOrdered(wide + isNarrow, {name, isNarrow != 0 ? ".w" : ".d", suffix}, {rd}, uses,
                       {.bits = code(major::Atomic, 3 - isNarrow, funct5 << 2), .immediate = bits},
                       orderings);
    };
    add("", 0, {Relaxed});
    add(".aq", acquireBit, {Acquire});
    add(".rl", releaseBit, {Release});
    add(".aqrl", acquireBit | releaseBit, {AcquireRelease, Sequential});
  }
}

// A loop is one row, because a spill between lr and sc could make the store fail for ever.
constexpr void addReservationLoops(Table& table, Op op, std::string_view name, std::string_view width,
                                   Table::Roles defs, Table::Roles uses) {
  const auto add = [&](std::string_view suffix, Ordering ordering) {
    // A name has no room for both the long word and an ordering.
    const bool isShortened = !suffix.empty() && width == ".masked";
    table.addOrdered(op, {name, isShortened ? ".m" : width, suffix}, defs, uses,
                     {.immediate = static_cast<int16_t>(ordering)}, {ordering});
  };
  add("", Ordering::Sequential);
  add(".rlx", Ordering::Relaxed);
  add(".aq", Ordering::Acquire);
  add(".rl", Ordering::Release);
  add(".aqrl", Ordering::AcquireRelease);
}

constexpr void addAtomics(Table& table) {
  constexpr Role pointer = gpr(field::Pointer);
  constexpr Role any;
  constexpr Role target = any.early();
  addFences(table);
  addAtomicPair(table, Op::LrD, "lr", 0x02, {pointer});
  addAtomicPair(table, Op::ScD, "sc", 0x03, {rs2, pointer});
  constexpr std::array<std::string_view, 9> names{"amoswap", "amoadd", "amoand",  "amoor",  "amoxor",
                                                  "amomin",  "amomax", "amominu", "amomaxu"};
  constexpr std::array<uint32_t, 9> codes{0x01, 0x00, 0x0C, 0x08, 0x04, 0x10, 0x14, 0x18, 0x1C};
  for (size_t i = 0; i < names.size(); i++)
    addAtomicPair(table, Op::AmoSwapD + 2 * i, names[i], codes[i], {rs2, pointer});
  addReservationLoops(table, Op::CasD, "casloop", ".d", {target, target}, {any, any, any});
  addReservationLoops(table, Op::CasW, "casloop", ".w", {target, target}, {any, any, any});
  addReservationLoops(table, Op::CasMasked, "casloop", ".masked", {target, target}, {any, any, any, any});
  addReservationLoops(table, Op::SwapMasked, "swaploop", ".masked", {target, target, target},
                      {any, any, any});
  addReservationLoops(table, Op::AddMasked, "addloop", ".masked", {target, target, target}, {any, any, any});
}

constexpr void addControl(Table& table) {
  constexpr std::array<std::string_view, 6> conditions{"eq", "ne", "lt", "ge", "ltu", "geu"};
  for (uint32_t i = 0; i < conditions.size(); i++) {
    table.add(Op::Beq + i, {"b", conditions[i]}, Terminator | trait::Conditional, {},
              {rs1, rs2, label, label}, {code(major::Branch, i < 2 ? i : i + 2)});
  }
  table.addSpecialCase("beqz", Op::Beq, {rs1, label, label});
  table.addSpecialCase("bnez", Op::Bne, {rs1, label, label});
  table.add(Op::J, {"j"}, Terminator, {}, {label});
  table.add(Op::JumpTable, {"jumptable"}, Terminator | trait::MoreBlocks, {rd.early(), rs2}, {rs1, label});
  table.add(Op::Call, {"call"}, trait::Call, {}, {Role{.accepts = Accepts::Symbol}});
  table.add(Op::Jalr, {"jalr"}, trait::Call, {}, {rs1}, {0x67});
  table.add(Op::Ret, {"ret"}, Terminator | trait::Return, {}, {});
  // Both go through %t1, as the assembler's `tail` does.
  constexpr uint32_t tailCall = Terminator | trait::Call | trait::Return;
  table.add(Op::TailCall, {"tailcall"}, tailCall, {}, {Role{.accepts = Accepts::Symbol}});
  table.add(Op::TailCallRegister, {"tailcall"}, tailCall, {}, {rs1.in(T1)});
  table.add(Op::EBreak, {"ebreak"}, Effect, {}, {}, {0x0010'0073});
  table.add(Op::Unimp, {"unimp"}, Terminator, {}, {}, {0xC000'1073});
  table.add(Op::Other, {"nop"}, Effect, {}, {}, {.op = Op::AddI});
  table.add(Op::Probe, {"stackprobe"}, Effect, {rd}, {rs1});
  // Zicbop's, which a processor without that extension runs as an `ori` that does nothing.
  table.add(Op::PrefetchR, {"prefetch.r"}, Effect, {}, {rs1}, {.op = Op::OrI, .immediate = 1});
  table.add(Op::PrefetchW, {"prefetch.w"}, Effect, {}, {rs1}, {.op = Op::OrI, .immediate = 3});
  table.add(Op::PrefetchI, {"prefetch.i"}, Effect, {}, {rs1}, {.op = Op::OrI});
}

// The format is the lowest bit of funct7.
constexpr void addFloats(Table& table, Type type) {
  const uint32_t format = type == Type::F64 ? 1 : 0;
  const std::string_view suffix = type == Type::F64 ? ".d" : ".s";
  const auto add = [&](Op op, std::string_view stem, Role result, uint32_t funct3, uint32_t funct7) {
    table.add(sized(op, type), {stem, suffix}, 0, {result}, {fs1, fs2},
              {code(major::Float, funct3, funct7 | format)});
  };
  add(Op::FAddD, "fadd", fd, dynamic, 0x00);
  add(Op::FSubD, "fsub", fd, dynamic, 0x04);
  add(Op::FMulD, "fmul", fd, dynamic, 0x08);
  add(Op::FDivD, "fdiv", fd, dynamic, 0x0C);
  add(Op::FSgnjD, "fsgnj", fd, 0, 0x10);
  add(Op::FSgnjnD, "fsgnjn", fd, 1, 0x10);
  add(Op::FSgnjxD, "fsgnjx", fd, 2, 0x10);
  add(Op::FMinD, "fmin", fd, 0, 0x14);
  add(Op::FMaxD, "fmax", fd, 1, 0x14);
  add(Op::FLeD, "fle", rd, 0, 0x50);
  add(Op::FLtD, "flt", rd, 1, 0x50);
  add(Op::FEqD, "feq", rd, 2, 0x50);
  table.add(sized(Op::FSqrtD, type), {"fsqrt", suffix}, 0, {fd}, {fs1},
            {code(major::Float, dynamic, 0x2C | format)});
  table.add(Op::Other, {"fclass", suffix}, 0, {rd}, {fs1}, {code(major::Float, 1, 0x70 | format)});
  constexpr std::array<std::string_view, 4> fused{"fmadd", "fmsub", "fnmsub", "fnmadd"};
  for (uint32_t i = 0; i < fused.size(); i++) {
    table.add(i == 0 ? sized(Op::FMAddD, type) : Op::Other, {fused[i], suffix}, 0, {fd},
              {fs1, fs2, fpr(field::Rs3)}, {code(major::MultiplyAdd + 4 * i, dynamic, format)});
  }
}

// The other side of a conversion stands in rs2.
constexpr void addConversions(Table& table, Type type) {
  const bool isDouble = type == Type::F64;
  const uint32_t format = isDouble ? 1 : 0;
  const std::string_view suffix = isDouble ? ".d" : ".s";
  constexpr std::array<std::string_view, 4> integers{".w", ".wu", ".l", ".lu"};
  constexpr std::array fromInteger{Op::FCvtDW, Op::Other, Op::FCvtDL, Op::FCvtDLU};
  constexpr std::array toInteger{Op::TruncWD, Op::TruncWUD, Op::TruncLD, Op::TruncLUD};
  for (uint32_t i = 0; i < integers.size(); i++) {
    table.add(sized(fromInteger[i], type), {"fcvt", suffix, integers[i]}, 0, {fd}, {rs1},
              {code(major::Float, isDouble && i < 2 ? nearest : dynamic, 0x68 | format, i)});
    table.add(Op::Other, {"fcvt", integers[i], suffix}, 0, {rd}, {fs1},
              {code(major::Float, dynamic, 0x60 | format, i)});
    table.add(sized(toInteger[i], type), {"fcvt", integers[i], suffix, ".rtz"}, 0, {rd}, {fs1},
              {.bits = code(major::Float, towardsZero, 0x60 | format, i), .truncates = true});
  }
  table.add(sized(Op::FCvtDS, type), {"fcvt", suffix, isDouble ? ".s" : ".d"}, 0, {fd}, {fs1},
            {code(major::Float, isDouble ? nearest : dynamic, 0x20 | format, 1 - format)});
  const std::string_view bits = isDouble ? ".d" : ".w";
  table.add(sized(Op::FMvXD, type), {"fmv.x", bits}, 0, {rd}, {fs1}, {code(major::Float, 0, 0x70 | format)});
  table.add(sized(Op::FMvDX, type), {"fmv", bits, ".x"}, 0, {fd}, {rs1},
            {code(major::Float, 0, 0x78 | format)});
}

constexpr Table table = [] {
  Table all;
  addIntegers(all);
  addBitManipulation(all);
  addMemory(all);
  addControl(all);
  for (const Type type : {Type::F64, Type::F32}) {
    addFloats(all, type);
    addConversions(all, type);
  }
  addAtomics(all);  // last, since the number of any row that is no special case has to fit an Op
  return all;
}();

}  // namespace forms

std::span<const OpcodeRow> rows() { return {forms::table.rows.data(), forms::table.count}; }

size_t rowFor(Op op, Ordering ordering) {
  return forms::table.byOrdering[rowFor(op)][static_cast<size_t>(ordering)];
}

FeatureSet featureOf(Op op) { return isEnumerated(op) ? forms::table.features[rowFor(op)] : 0; }

const OpcodeRow& rowOf(const Word& word) {
  if (isOrdered(word.op)) {
    for (const size_t row : forms::table.byOrdering[rowFor(word.op)]) {
      const Encoding encoding = Encoding::of(rows()[row]);
      if (encoding.op == word.op && encoding.immediate == word.immediate) return rows()[row];
    }
  }
  return rows()[rowFor(word.op)];
}

}  // namespace usm::riscv64
