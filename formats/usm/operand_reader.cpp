#include "formats/usm/operand_reader.h"

#include <algorithm>

#include "engine/plugin/dialect.h"
#include "formats/usm/literals.h"
#include "formats/usm/machine_names.h"
#include "formats/usm/signatures.h"
#include "formats/usm/vector_literals.h"
#include "isa/portable/builder.h"

namespace usm::text {

OperandReader::OperandReader(Lexer& lexer, const TypeReader& types, Function& function, LocalScope& scope)
    : lexer_(lexer),
      types_(types),
      function_(function),
      scope_(scope),
      file_(function.isa->target != nullptr ? &function.isa->target->registerFile() : nullptr) {
  clearForReuse(scope.registers);
  clearForReuse(scope.labelIndex);
  scope.firstMention.clear();
  scope.labels.clear();
  scope.literals.clear();
}

const Target& OperandReader::requireMachineCode() const {
  if (file_ == nullptr)
    fail(lexer_.location(), "'{}' can only stand in machine code", spelling(lexer_.peek()));
  return *function_.isa->target;
}

Passing OperandReader::readPortablePassing() {
  return file_ == nullptr ? readPassing(lexer_) : Passing::Plain;
}

Operand OperandReader::readTarget() {
  const Passing passing = readPortablePassing();
  const Operand target = readRegister(TypeReader::atType(lexer_) ? types_.read(lexer_) : Type::None);
  return passing == Passing::Plain ? target : target.withDetail(static_cast<uint8_t>(passing));
}

Operand OperandReader::readOperand(Type implied) {
  if (implied != Type::None) {
    if (lexer_.at(Token::Number)) return Operand::immediate(implied, portableValue(lexer_.take(), implied));
    if (lexer_.acceptWord("undef")) return Operand::undefined(implied);
  }
  const Passing passing = readPortablePassing();
  const Operand value = readValue();
  return passing == Passing::Plain ? value : value.withDetail(static_cast<uint8_t>(passing));
}

Operand OperandReader::readValue(bool isBase) {
  switch (lexer_.peek().kind) {
    case Token::Register: return readRegister(Type::None);
    case Token::Label: return Operand::of(BlockId(labelIndexOf(lexer_.take())));
    case Token::Global: return readGlobal();
    case Token::Number:
      fail(lexer_.location(), "a number needs a type before it, as in '$64 {}'", spelling(lexer_.peek()));
    case Token::Slot: {
      const SlotId slot = readSlot();
      return Operand::of(slot, readOffset(lexer_));
    }
    default: return readTypedValue(isBase);
  }
}

Operand OperandReader::readTypedValue(bool isBase) {
  if (!TypeReader::atType(lexer_)) lexer_.unexpected("an operand");
  const Type type = types_.read(lexer_);
  if (isVector(type) && isBase && lexer_.at(Token::Number))
    return readVectorConstant(lexer_, type, function_);
  if (isVector(type) && file_ == nullptr && lexer_.at(Token::Number)) {
    const Token lane = lexer_.take();
    return literal(type, {portableValue(lane, laneTypeOf(type))}, lane.location);
  }
  if (lexer_.at(Token::Number)) {
    const Token number = lexer_.take();
    if (isVector(type) || isOfDialect(type) || type == Type::None)
      fail(number.location, "a number cannot have this type");
    if (isWide(type) && file_ == nullptr) return wideLiteral(number, type);
    return Operand::immediate(type,
                              file_ != nullptr ? machineValue(number, type) : portableValue(number, type));
  }
  if (lexer_.at(Token::Register)) return readRegister(type);
  if (lexer_.acceptWord("undef")) return readPlace(Operand::undefined(type));
  if (!lexer_.at(Token::Global)) lexer_.unexpected("a number, 'undef', a register or a global");
  if (registerTypeOf(type) != Type::I64) {
    fail(lexer_.location(), "type mismatch: a global is an address, not {}",
         function_.module().types.nameOf(type));
  }
  return readGlobal().withType(type);
}

Operand OperandReader::wideLiteral(const Token& number, Type type) {
  std::vector<int64_t> words = wideValue(number, type);
  if (std::all_of(words.begin() + 1, words.end(), [&](int64_t upper) { return upper == words[0] >> 63; }))
    return Operand::immediate(type, words[0]);
  return literal(type, std::move(words), number.location);
}

// Equal literals share a register, so that the cases of a switch can be told apart.
Operand OperandReader::literal(Type type, std::vector<int64_t> parts, Location location) {
  RegisterId& reg = scope_.literals[{type, std::move(parts)}];
  if (!reg) {
    reg = function_.addRegister(type);
    scope_.firstMention.push(location);
  }
  return Operand::of(reg, type);
}

// The entry dominates every use, that of a phi included.
void OperandReader::defineLiterals() {
  std::vector<Operand> parts;
  for (const auto& [key, reg] : scope_.literals) {
    const auto& [type, values] = key;
    parts.clear();
    for (const int64_t value : values)
      parts.push_back(Operand::immediate(isVector(type) ? laneTypeOf(type) : Type::I64, value));

    const Inserter at{&function_, function_.entry(), function_.firstAfterPhis(function_.entry()),
                      scope_.firstMention[reg]};
    at.add(isVector(type) ? portable::Splat : portable::Join, {function_.operandFor(reg)}, parts);
  }
}

Operand OperandReader::readGlobal() {
  const Operand symbol = readSymbol(lexer_, function_.module(), function_.symbolId());
  if (!lexer_.at(Token::Colon)) return symbol;
  const auto modifiers = requireMachineCode().symbolModifiers;
  const Token word = lexer_.take();
  const auto modifier = std::ranges::find(modifiers, word.text);
  if (modifier == modifiers.end()) fail(word.location, "unknown symbol modifier '{}'", spelling(word));
  return symbol.withDetail(static_cast<uint8_t>(modifier - modifiers.begin()));
}

Operand OperandReader::readPlace(Operand operand) {
  if (!lexer_.at(Token::Colon)) return operand;
  const MachineRegister place = requireMachineCode().registerFile().find(lexer_.peek().text);
  if (place == noMachineRegister) {
    fail(lexer_.location(), "unknown machine register '{}'", spelling(lexer_.peek()));
  }
  lexer_.advance();
  return operand.withDetail(place);
}

Operand OperandReader::readRegister(Type written) {
  const Token name = lexer_.expect(Token::Register, "a register");
  const auto [entry, isNew] = scope_.registers.try_emplace(name.text);
  if (isNew) entry->second = addRegister(name);
  Operand reg = entry->second;
  if (written != Type::None) giveType(reg, name, registerTypeOf(written));
  if (file_ == nullptr) reg.type = written;
  return readPlace(reg);
}

Operand OperandReader::addRegister(const Token& name) {
  Register reg;
  if (file_ != nullptr) reg.home = homeOf(name.text, *file_);
  if (reg.home != noMachineRegister) {
    if (file_->registers[reg.home].name == name.text) return Operand::machine(reg.home);
    reg.type = file_->registers[reg.home].type;
  } else if (file_ != nullptr) {
    if (const MachineRegister meant = miscasedRegister(name.text, *file_); meant != noMachineRegister) {
      fail(name.location, "unknown register '{}': the machine's is spelled '%{}'", spelling(name),
           file_->registers[meant].name);
    }
  }
  reg.name = function_.addName(name.text);
  scope_.firstMention.push(name.location);
  return Operand::of(function_.registers.push(reg), Type::None);
}

void OperandReader::giveType(const Operand& reg, const Token& name, Type type) {
  Type known = Type::None;
  if (reg.isMachine() || function_.registers[reg.reg()].home != noMachineRegister) {
    known = reg.isMachine() ? file_->registers[reg.id].type : function_.registers[reg.reg()].type;
    if (bankOf(known) == bankOf(type)) return;
  } else {
    known = std::exchange(function_.registers[reg.reg()].type, type);
    if (known == type || known == Type::None) return;
  }
  const TypeTable& types = function_.module().types;
  fail(name.location, "type mismatch: '{}' is {}, not {}", spelling(name), types.nameOf(known),
       types.nameOf(type));
}

SlotId OperandReader::readSlot() {
  requireMachineCode();
  const Token name = lexer_.take();
  const auto fixed = std::ranges::find(fixedSlotNames, name.text);
  if (fixed != fixedSlotNames.end()) return SlotId(fixed - fixedSlotNames.begin());
  const uint64_t number = isDecimal(name.text) ? decimalOf(name, INT32_MAX) : 0;
  if (number < fixedSlotCount) {
    fail(name.location, "unknown frame slot '{}': numbered ones start at &{}", spelling(name),
         fixedSlotCount);
  }
  return SlotId(number);
}

Operand OperandReader::readBase() {
  if (lexer_.at(Token::Offset)) return Operand().withValue(readOffset(lexer_));
  Operand base = readValue(true);
  if (!lexer_.at(Token::Offset)) return base;
  if (base.isImmediate() || base.value != 0) lexer_.unexpected("an index or ']'");
  return base.withValue(readOffset(lexer_));
}

void OperandReader::readAddress(std::vector<Operand>& operands) {
  requireMachineCode();
  lexer_.stopAtBracket(true);
  lexer_.advance();
  Operand base = readBase();
  Operand index;
  if (lexer_.at(Token::Star) && (base.isRegister() || base.isMachine()) && base.value == 0) {
    std::swap(base, index);
  } else if (lexer_.at(Token::Register) || lexer_.at(Token::Type)) {
    index = readValue();
  }
  if (!index.isNone()) {
    index.value = lexer_.at(Token::Star) ? static_cast<int64_t>(decimalOf(lexer_.take(), INT32_MAX)) : 1;
  }
  lexer_.stopAtBracket(false);
  lexer_.expect(Token::CloseBracket, "']'");
  operands.push_back(base);
  operands.push_back(index);
}

uint32_t OperandReader::labelIndexOf(const Token& name) {
  const auto [entry, isNew] = scope_.labelIndex.try_emplace(name.text, scope_.labels.size());
  if (isNew) scope_.labels.push_back({name, {}});
  return entry->second;
}

void OperandReader::defineLabel(const Token& name, BlockId block) {
  const uint32_t index = labelIndexOf(name);
  if (std::exchange(scope_.labels[index].block, block)) {
    fail(name.location, "the label '{}' is defined twice", spelling(name));
  }
}

Operand OperandReader::provisionalOperandFor(BlockId block) {
  scope_.labels.push_back({{}, block});
  return Operand::of(BlockId(scope_.labels.size() - 1));
}

void OperandReader::addOuterBlocks(Opcode opcode) {
  for (auto& [mention, block] : scope_.labels) {
    if (block) continue;
    block = function_.addBlock(function_.addName(mention.text));
    function_.editLayout().push_back(block);
    function_.append(block, opcode, {}, {}, mention.location);
  }
}

void OperandReader::checkNames() const {
  for (const auto& [mention, block] : scope_.labels) {
    if (!block) fail(mention.location, "unknown label '{}'", spelling(mention));
  }
  const auto& dialects = function_.module().dialects;
  if (function_.symbol().parent || (!dialects.empty() && dialects.front()->infersTypes)) return;
  for (RegisterId id(0); id.index < function_.registers.size(); id.index++) {
    const Register& reg = function_.registers[id];
    if (reg.type != Type::None) continue;
    const Token name{function_.nameOf(reg.name), scope_.firstMention[id], Token::Register};
    fail(name.location, "the register '{}' is never given a type", spelling(name));
  }
}

}  // namespace usm::text
