#pragma once

#include <vector>

#include "engine/ir/function.h"
#include "engine/support/name_table.h"

// Turns QBE's names and loosely typed values into registers, blocks and exactly typed operands.
//
// A temporary's type is that of its assignments, which may stand below its uses. To read a body in one
// go, the builder guesses the type from the first mention. In the rare body where a guess turns out
// wrong, the first reading has still found every type, and a second one builds the function from those.
namespace usm::qbe {

// Kept from function to function.
struct BuilderTables {
  // A phi's input that has to be converted at the end of its predecessor.
  struct PhiConversion {
    InstructionId phi;
    size_t use;
  };

  NameTable temporaries;
  NameTable firstReading;
  NameTable labels;
  std::vector<PhiConversion> phiConversions;
  std::vector<Operand> operands;  // of the call or phi being read
};

class FunctionBuilder {
 public:
  enum class Reading : uint8_t { First, Second };

  FunctionBuilder(Function& function, BuilderTables& tables, size_t bodySize, Reading reading);

  // Begins the instruction written at `location`.
  void moveTo(Location location) { here_.location = location; }
  InstructionId add(Opcode opcode, OperandList defs, OperandList uses) const {
    return function_.append(here_.block, opcode, defs, uses, here_.location);
  }

  // A temporary to be read as `wanted`. It may still have to be converted.
  [[gnu::always_inline]] Operand use(std::string_view name, Type wanted) {
    const auto [entry, isNew] = tables_.temporaries.findOrAdd(name);
    if (isNew || entry.type != wanted) [[unlikely]] {
      return useOtherwise(entry, isNew, name, wanted);
    }
    return Operand::of(RegisterId(entry.id), wanted);
  }

  // A temporary to be assigned a value of the base type `type`. It is a w if any assignment says so.
  [[gnu::always_inline]] Operand define(std::string_view name, Type type) {
    const auto [entry, isNew] = tables_.temporaries.findOrAdd(name);
    if (!isNew || reading_ == Reading::Second) [[unlikely]] {
      return defineOtherwise(entry, isNew, name, type);
    }
    entry.id = function_.addRegister(type, function_.addName(name)).index;
    entry.type = type;
    entry.isDefined = true;
    return Operand::of(RegisterId(entry.id), type);
  }

  // Adds an instruction whose result, of the base type `type`, goes to the named temporary.
  void assign(std::string_view name, Type type, Opcode opcode, OperandList uses);
  // The operand that receives a parameter or a call's result. Pass it to `deliver` once it has.
  Operand receiverFor(const Operand& temporary, Parameter parameter);
  void deliver(const Operand& temporary, const Operand& receiver);

  bool needsConversion(const Operand& value, Type wanted) const {
    return value.type != wanted || (value.isSymbol() && isThreadLocal(value));
  }
  // Makes a symbol, or a temporary wider than `wanted`, into an operand of that type.
  Operand convert(const Operand& value, Type wanted) const { return convertAt(here_, value, wanted); }
  // `inputs` are pairs of a block and a value, not converted yet.
  void addPhi(const Operand& result, const std::vector<Operand>& inputs);

  BlockId label(std::string_view name) { return BlockId(labelEntry(name).id); }
  Operand successor(std::string_view name);
  void beginBlock(std::string_view name);
  bool isInEntryBlock() const { return here_.block == function_.entry(); }

  // False if the body has to be read a second time.
  bool finish();

 private:
  Operand useOtherwise(NameTable::Entry& entry, bool isNew, std::string_view name, Type wanted);
  Operand defineOtherwise(NameTable::Entry& entry, bool isNew, std::string_view name, Type type);
  void introduce(NameTable::Entry& entry, std::string_view name, Type guess);
  NameTable::Entry& labelEntry(std::string_view name);
  Operand convertAt(const Inserter& place, Operand value, Type wanted) const;
  bool isThreadLocal(const Operand& symbol) const {
    return function_.module().symbols[symbol.symbol()].isThreadLocal;
  }
  Location sigilOf(std::string_view name) const;

  Function& function_;
  BuilderTables& tables_;
  Inserter here_;
  Reading reading_;
  size_t unassignedCount_ = 0;
  bool hasGuessedWrong_ = false;
};

}  // namespace usm::qbe
