#pragma once

#include <map>
#include <vector>

#include "engine/ir/function.h"
#include "engine/plugin/target.h"
#include "formats/usm/type_reader.h"

namespace usm::text {

// The registers and labels of the function being read. One object serves function after function.
struct LocalScope {
  struct Label {
    Token firstMention;
    BlockId block;
  };

  NameMap<Operand> registers;
  IdVector<RegisterId, Location> firstMention;
  NameMap<uint32_t> labelIndex;
  std::vector<Label> labels;
  std::map<std::pair<Type, std::vector<int64_t>>, RegisterId>
      literals;  // that no immediate holds, by words or by the one lane
};

// Reads operands. A register's type and a label's block may be written further down, so an operand is
// provisional until it has been through `resolve`.
class OperandReader {
 public:
  OperandReader(Lexer& lexer, const TypeReader& types, Function& function, LocalScope& scope);

  // A register, after its passing and type if it has them.
  Operand readTarget();
  // A register whose type has been read, or Type::None.
  Operand readRegister(Type written);
  // A number with no type before it has the type `implied`, unless that is Type::None.
  Operand readOperand(Type implied = Type::None);
  // Appends a base and an index.
  void readAddress(std::vector<Operand>& operands);
  SlotId readSlot();

  void defineLabel(const Token& name, BlockId block);
  // Stands for a block that may have no label.
  Operand provisionalOperandFor(BlockId block);

  // Once the whole body has been read.
  void addOuterBlocks(Opcode opcode);  // for the labels that a nested function does not define
  void checkNames() const;
  void defineLiterals();  // once the phis of the entry are at its top
  void resolve(Operand& operand, bool keepsAggregates) const {
    if (operand.isBlock()) {
      operand.id = scope_.labels[operand.id].block.index;
    } else if (operand.isRegister() && operand.type == Type::None) {
      operand.type = function_.registers[operand.reg()].type;
    } else if (!keepsAggregates) {
      operand.type = registerTypeOf(operand.type);
    }
  }

 private:
  Passing readPortablePassing();
  Operand readValue(bool isBase = false);
  Operand readTypedValue(bool isBase);
  Operand wideLiteral(const Token& number, Type type);
  Operand literal(Type type, std::vector<int64_t> parts, Location location);
  Operand readGlobal();
  Operand readPlace(Operand operand);
  Operand readBase();
  Operand addRegister(const Token& name);
  void giveType(const Operand& reg, const Token& name, Type type);
  uint32_t labelIndexOf(const Token& name);
  const Target& requireMachineCode() const;

  Lexer& lexer_;
  const TypeReader& types_;
  Function& function_;
  LocalScope& scope_;
  const RegisterFile* file_;  // null in portable code
};

}  // namespace usm::text
