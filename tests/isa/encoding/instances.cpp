#include "tests/isa/encoding/instances.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "engine/ir/verifier.h"
#include "engine/plugin/target.h"
#include "tests/support/random.h"

namespace usm::test {
namespace {

using Accepts = OperandRole::Accepts;

// Around the ends of signed, unsigned and scaled fields, and some repeating patterns of bits.
std::vector<int64_t> boundaryNumbers() {
  std::set<uint64_t> numbers{0x5555'5555'5555'5555,
                             0x00FF'00FF'00FF'00FF,
                             0x8000'0001'8000'0001,
                             0x0123'4567'89AB'CDEF,
                             0xFFFF'0000'FFFF'FFFF,
                             0xF0F0'F0F0,
                             0xFFFF'0000,
                             0xFF'F000,
                             0x7FFF'F7FF,
                             0x7FFF'F800,
                             48,
                             0x154,
                             0x2A8};
  for (unsigned bits = 0; bits <= 16; bits++) {
    const uint64_t power = uint64_t{1} << bits;
    for (const uint64_t step : {0, 1, 2, 4, 8, 16}) numbers.insert(power - step);
    for (const uint64_t step : {0, 1, 16}) numbers.insert(-power - step);
  }
  for (const unsigned bits : {17, 19, 20, 24, 30, 31, 32, 48, 63}) {
    const uint64_t power = uint64_t{1} << bits;
    numbers.insert({power, power - 1, -power, -power - 1});
  }
  return {numbers.begin(), numbers.end()};
}

std::vector<Operand> floatConstants() {
  std::vector<Operand> constants;
  for (const double value : {0.0, -0.0, 1.0, -1.9375, 0.125, 0.2421875, 2.0, 31.0, 0.1}) {
    constants.push_back(Operand::immediate(Type::F64, std::bit_cast<int64_t>(value)));
    constants.push_back(Operand::immediate(Type::F32, std::bit_cast<uint32_t>(static_cast<float>(value))));
  }
  return constants;
}

// Vector rows come in large families that differ only in their opcodes. The first of each is searched in
// full.
bool repeatsVectorRow(std::span<const OpcodeRow> rows, size_t index) {
  constexpr ptrdiff_t searchedInFull = 2;
  const auto partsOf = [](const OperandRole& role) {
    return std::tuple(role.accepts, role.bank, role.bits, role.fixed, role.tiedUse, role.format);
  };
  const OpcodeRow& row = rows[index];
  const auto isAlike = [&](const OpcodeRow& other) {
    return other.traits == row.traits && std::ranges::equal(other.roles, row.roles, {}, partsOf, partsOf);
  };
  return std::ranges::any_of(row.roles, [](const OperandRole& role) { return role.bits >= 128; }) &&
         std::ranges::count_if(rows.first(index), isAlike) >= searchedInFull;
}

class Search {
 public:
  Search(const Module& module, size_t row, const std::vector<Operand>& symbols)
      : module_(module),
        file_(module.isa->target->registerFile()),
        rowIndex_(row),
        row_(module.isa->rows[row]),
        symbols_(symbols),
        random_(row) {}

  std::vector<Instance> run() {
    const RegisterMask integers = file_.allocatable[0];
    const RegisterMask compact = integers & file_.compact;
    for (const MachineRegister reg :
         {lowestOf(compact != 0 ? compact : integers), file_.stackPointer, noMachineRegister}) {
      if (std::optional<Instance> start = findStart(reg)) varyEachOperand(*start);
      // These are many, and the starts differ only in their integer registers.
      if (!found_.empty() && takesOnlyFloats()) break;
    }
    return std::move(found_);
  }

 private:
  size_t operandCount() const { return row_.defCount + row_.useCount; }

  bool takesOnlyFloats() const {
    return row_.defCount != 0 &&
           std::ranges::all_of(std::span(row_.roles).first(operandCount()), [](const OperandRole& role) {
             return role.bank == Bank::Float || role.accepts == Accepts::Immediate;
           });
  }

  std::vector<MachineRegister> registersOf(Bank bank) const {
    std::vector<MachineRegister> registers;
    for (size_t reg = 0; reg < file_.registers.size(); reg++) {
      if (bankOf(file_.registers[reg].type) == bank) registers.push_back(static_cast<MachineRegister>(reg));
    }
    return registers;
  }

  // What differs from `now` in one respect.
  std::vector<Operand> variantsOf(const OperandRole& role, const Operand& now) const {
    std::vector<Operand> variants;
    const auto addRegisters = [&](Bank bank, int64_t value) {
      for (const MachineRegister reg : registersOf(bank))
        variants.push_back(Operand::machine(reg).withValue(value));
    };
    switch (role.accepts) {
      case Accepts::Register: addRegisters(role.bank, 0); break;
      case Accepts::Symbol: return symbols_;
      case Accepts::Immediate:
        variants = floats_;
        for (const int64_t number : numbers_) variants.push_back(Operand::immediate(Type::I64, number));
        break;
      case Accepts::Block:
        for (size_t i = 0; i < instanceBlockCount; i++) variants.push_back(Operand::of(BlockId(i)));
        break;
      case Accepts::Base:
        variants = {Operand(), Operand().withValue(-200), floats_[4], floats_[5]};
        variants.insert(variants.end(), symbols_.begin(), symbols_.end());
        addRegisters(Bank::Integer, now.isMachine() ? now.value : 0);
        if (!now.isMachine()) break;
        for (const int64_t number : numbers_) variants.push_back(now.withValue(number));
        break;
      case Accepts::Index:
        variants = {Operand()};
        addRegisters(role.bank, now.isMachine() ? now.value : 1);
        for (int64_t scale = 1; scale <= 16; scale *= 2) variants.push_back(variants.back().withValue(scale));
    }
    return variants;
  }

  void set(Instance& instance, size_t position, const Operand& operand) const {
    instance.operands[position] = operand;
    for (size_t i = 0; i < row_.defCount; i++) {
      if (row_.def(i).tiedUse == OperandRole::untied) continue;
      const size_t use = row_.defCount + row_.def(i).tiedUse;
      if (position == i || position == use) instance.operands[i] = instance.operands[use] = operand;
    }
  }

  // With `reg` wherever it can stand, and random registers elsewhere.
  Operand plainOperand(const OperandRole& role, MachineRegister reg) {
    if (role.fixed != noMachineRegister) return Operand::machine(role.fixed);
    switch (role.accepts) {
      case Accepts::Immediate: return Operand::immediate(Type::I64, 1);
      case Accepts::Symbol: return symbols_.front();
      case Accepts::Block: return Operand::of(BlockId(random_.below(instanceBlockCount)));
      case Accepts::Index: return {};
      default: break;
    }
    const Bank bank = role.accepts == Accepts::Base ? Bank::Integer : role.bank;
    if (reg == noMachineRegister || bank == Bank::Special)
      return Operand::machine(random_.pick(registersOf(bank)));
    const RegisterMask compactFloats = file_.allocatable[1] & file_.compact;
    return Operand::machine(
        bank == Bank::Integer ? reg : lowestOf(compactFloats != 0 ? compactFloats : file_.allocatable[1]));
  }

  // For the rows that take a list of registers.
  Instance withConsecutiveFloats(Instance instance) {
    const std::vector<MachineRegister> floats = registersOf(Bank::Float);
    size_t next = random_.below(floats.size());
    for (size_t i = 0; i < operandCount(); i++) {
      if (row_.roles[i].bank == Bank::Float && !row_.roles[i].isImplicit)
        set(instance, i, Operand::machine(floats[next++ % floats.size()]));
    }
    return instance;
  }

  // The plain instance or, if the row refuses that, one with more and more operands changed at random.
  std::optional<Instance> findStart(MachineRegister reg) {
    Instance plain{rowIndex_, std::vector<Operand>(operandCount())};
    for (size_t i = 0; i < operandCount(); i++) set(plain, i, plainOperand(row_.roles[i], reg));
    if (row_.has(trait::MoreBlocks)) {
      for (const size_t block : {2, 0, 1, 2}) plain.operands.push_back(Operand::of(BlockId(block)));
    }
    if (keep(plain)) return plain;
    if (const Instance listed = withConsecutiveFloats(plain); keep(listed)) return listed;
    for (unsigned attempt = 0; attempt < 2000 && operandCount() != 0; attempt++) {
      Instance changed = plain;
      for (unsigned changes = 1 + attempt / 500; changes > 0; changes--) {
        const size_t i = random_.below(operandCount());
        set(changed, i, random_.pick(variantsOf(row_.roles[i], changed.operands[i])));
      }
      if (keep(changed)) return changed;
    }
    return {};
  }

  void varyEachOperand(const Instance& start) {
    std::vector<std::vector<Operand>> accepted(operandCount());
    for (size_t i = 0; i < operandCount(); i++) {
      Instance changed = start;
      const std::vector<Operand> variants = variantsOf(row_.roles[i], start.operands[i]);
      for (size_t n = 0; n < variants.size(); n++) {
        if (isSampled_ && accepted[i].size() == sampleSize) break;
        const Operand& variant = isSampled_ ? random_.pick(variants) : variants[n];
        set(changed, i, variant);
        if (keep(changed)) accepted[i].push_back(variant);
      }
    }
    // And all of them at once.
    for (unsigned round = 0; round < seedCount(isSampled_ ? sampleSize : 20); round++) {
      Instance mixed = start;
      for (size_t i = 0; i < operandCount(); i++) {
        if (!accepted[i].empty()) set(mixed, i, random_.pick(accepted[i]));
      }
      keep(mixed);
    }
  }

  bool keep(const Instance& instance) {
    scratch_.reset(module_, SymbolId(0));
    const bool matches = matchesRow(scratch_, instance.appendTo(scratch_, scratch_.addBlock()), row_);
    if (matches && (found_.empty() || found_.back().operands != instance.operands))
      found_.push_back(instance);
    return matches;
  }

  const Module& module_;
  const RegisterFile& file_;
  const size_t rowIndex_;
  const OpcodeRow& row_;
  const std::vector<Operand>& symbols_;
  const std::vector<int64_t> numbers_ = boundaryNumbers();
  const std::vector<Operand> floats_ = floatConstants();
  static constexpr unsigned sampleSize = 4;  // of the variants of each operand
  const bool isSampled_ = repeatsVectorRow(module_.isa->rows, rowIndex_);
  Random random_;
  Function scratch_;
  std::vector<Instance> found_;
};

}  // namespace

bool Instance::namesASymbol() const { return std::ranges::any_of(operands, &Operand::isSymbol); }

InstructionId Instance::appendTo(Function& function, BlockId block) const {
  const std::span<const Operand> all(operands);
  const size_t defCount = function.isa->rows[row].defCount;
  return function.append(block, function.isa->opcodeOf(row), all.first(defCount), all.subspan(defCount), {});
}

std::vector<Instance> instancesOf(const Module& module, size_t row, const std::vector<Operand>& symbols) {
  return Search(module, row, symbols).run();
}

}  // namespace usm::test
