#include "formats/qbe/function_builder.h"

#include "formats/qbe/types.h"
#include "isa/portable/opcodes.h"

namespace usm::qbe {
namespace {

// First estimates for the name tables, which grow if they must.
constexpr size_t bytesPerTemporary = 32;
constexpr size_t bytesPerLabel = 64;

}  // namespace

FunctionBuilder::FunctionBuilder(Function& function, BuilderTables& tables, size_t bodySize, Reading reading)
    : function_(function), tables_(tables), here_{&function}, reading_(reading) {
  if (reading == Reading::Second) std::swap(tables.temporaries, tables.firstReading);
  const char* source = function.module().source.data();
  tables.temporaries.reset(source, bodySize / bytesPerTemporary);
  tables.labels.reset(source, bodySize / bytesPerLabel);
  tables.phiConversions.clear();
}

Location FunctionBuilder::sigilOf(std::string_view name) const {
  return {static_cast<uint32_t>(name.data() - 1 - function_.module().source.data())};
}

void FunctionBuilder::introduce(NameTable::Entry& entry, std::string_view name, Type guess) {
  if (reading_ == Reading::First) {
    entry.type = guess;
    unassignedCount_++;
  } else {
    const NameTable::Entry& known = tables_.firstReading.findOrAdd(name).entry;
    if (!known.isDefined) fail(sigilOf(name), "%{} is never assigned", name);
    entry.type = known.type;
    entry.isDefined = true;
  }
  entry.id = function_.addRegister(entry.type, function_.addName(name)).index;
}

Operand FunctionBuilder::useOtherwise(NameTable::Entry& entry, bool isNew, std::string_view name,
                                      Type wanted) {
  const Type written = temporaryTypeOf(wanted);
  if (isNew) introduce(entry, name, written);
  if (entry.type == written || (entry.type == Type::I64 && written == Type::I32)) {
    return Operand::of(RegisterId(entry.id), entry.type);
  }
  if (entry.isDefined) {
    fail(sigilOf(name), "type mismatch: %{} has type {}, but {} is needed here", name, letterOf(entry.type),
         letterOf(written));
  }
  hasGuessedWrong_ = true;
  return Operand::undefined(wanted);
}

Operand FunctionBuilder::defineOtherwise(NameTable::Entry& entry, bool isNew, std::string_view name,
                                         Type type) {
  if (isNew) introduce(entry, name, type);
  Type settled = type;
  if (!entry.isDefined) {
    entry.isDefined = true;
    unassignedCount_--;
  } else if (entry.type != type) {
    if (isFloat(entry.type) || isFloat(type)) {
      fail(sigilOf(name), "type mismatch: %{} is assigned both as {} and as {}", name, letterOf(entry.type),
           letterOf(type));
    }
    settled = Type::I32;
  }
  hasGuessedWrong_ |= entry.type != settled;
  entry.type = settled;
  return Operand::of(RegisterId(entry.id), settled);
}

[[gnu::flatten]] void FunctionBuilder::assign(std::string_view name, Type type, Opcode opcode,
                                              OperandList uses) {
  const Operand temporary = define(name, type);
  if (temporary.type == type) [[likely]] {
    add(opcode, {temporary}, uses);
    return;
  }
  const Operand receiver = receiverFor(temporary, {type});
  add(opcode, {receiver}, uses);
  deliver(temporary, receiver);
}

Operand FunctionBuilder::receiverFor(const Operand& temporary, Parameter parameter) {
  const Type type = registerTypeOf(parameter.type);
  const Operand receiver = type == temporary.type ? temporary : function_.addTemporary(type);
  return receiver.withType(parameter.type).withDetail(static_cast<uint8_t>(parameter.passing));
}

void FunctionBuilder::deliver(const Operand& temporary, const Operand& receiver) {
  if (receiver.id == temporary.id) return;
  const Operand value = function_.operandFor(receiver.reg());
  const Opcode extension = receiver.passing() == Passing::SignExtend ? portable::SExt : portable::ZExt;
  add(value.type == Type::I64 ? Opcode{portable::Trunc} : extension, {temporary}, {value});
}

Operand FunctionBuilder::convertAt(const Inserter& place, Operand value, Type wanted) const {
  auto apply = [&](Opcode opcode, Type type) {
    const Operand result = function_.addTemporary(type);
    place.add(opcode, {result}, {value});
    value = result;
  };
  if (value.isSymbol() && isThreadLocal(value)) apply(portable::ThreadAddress, Type::I64);
  if (bitsOf(wanted) < bitsOf(value.type)) apply(portable::Trunc, integerType(bitsOf(wanted)));
  if (value.type != wanted) apply(portable::Bitcast, wanted);
  return value;
}

void FunctionBuilder::addPhi(const Operand& result, const std::vector<Operand>& inputs) {
  const InstructionId phi = add(core::Phi, {result}, inputs);
  for (size_t i = 1; i < inputs.size(); i += 2) {
    if (needsConversion(inputs[i], result.type)) tables_.phiConversions.push_back({phi, i});
  }
}

[[gnu::flatten]] NameTable::Entry& FunctionBuilder::labelEntry(std::string_view name) {
  const auto [entry, isNew] = tables_.labels.findOrAdd(name);
  if (isNew) entry.id = function_.addBlock(function_.addName(name)).index;
  return entry;
}

Operand FunctionBuilder::successor(std::string_view name) {
  const BlockId block = label(name);
  if (block == function_.entry()) fail(sigilOf(name), "@{} is the first block: no jump may lead to it", name);
  return Operand::of(block);
}

[[gnu::flatten]] void FunctionBuilder::beginBlock(std::string_view name) {
  NameTable::Entry& entry = labelEntry(name);
  if (entry.isDefined) fail(sigilOf(name), "@{} is defined twice", name);
  entry.isDefined = true;
  const BlockId block(entry.id);
  if (here_.block) {
    const InstructionId last = function_[here_.block].last;
    if (!last || !function_.rowOf(last).has(trait::Terminator)) add(portable::Jump, {}, {Operand::of(block)});
  }
  function_.editLayout().push_back(block);
  here_.block = block;
}

bool FunctionBuilder::finish() {
  if (hasGuessedWrong_ || unassignedCount_ != 0) return false;
  if (function_.layout().size() != function_.blockCount()) {
    BlockId missing(0);
    while (function_[missing].first) missing.index++;
    const std::string_view name = function_.nameOf(function_[missing].name);
    fail(sigilOf(name), "there is no block @{}", name);
  }
  for (const auto [phi, use] : tables_.phiConversions) {
    const BlockId predecessor = function_.uses(phi)[use - 1].block();
    const Inserter place{&function_, predecessor, function_[predecessor].last, function_[phi].location};
    const Operand value = convertAt(place, function_.uses(phi)[use], function_.defs(phi)[0].type);
    function_.uses(phi)[use] = value;
  }
  return true;
}

}  // namespace usm::qbe
