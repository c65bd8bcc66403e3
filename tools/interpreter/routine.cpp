#include "tools/interpreter/routine.h"

#include <algorithm>

#include "isa/portable/call_signatures.h"
#include "isa/portable/tail_calls.h"

namespace usm::interpreter {
namespace {

class Translator {
 public:
  // In `function`, each tail call of the original has become a call and a return.
  Translator(const Function& function, const Function& original, CallShapes& shapes)
      : function_(function), original_(original), types_(function.module().types), shapes_(shapes) {}

  Routine translate() {
    routine_.location = function_.symbol().location;
    routine_.frameSize = sizeof(Frame) + sizeof(int64_t) * (function_.registers.size() + spareCount());
    wordOffsets_.assign(function_.registers.size());
    addParameters();
    blockStarts_.assign(function_.blockCount());
    for (const BlockId block : function_.layout()) {
      blockStarts_[block] = nextStep();
      for (const InstructionId id : function_.instructionsOf(block)) {
        if (!function_.isPhi(id)) addInstruction(block, id);
      }
    }
    for (auto& [ends, edge] : edges_) addEdge(edge, ends.second);
    resolve();
    return std::move(routine_);
  }

 private:
  struct Copy {
    Operand target;
    Operand value;
    Location location;
  };
  struct Edge {
    std::vector<Copy> copies;
    uint32_t start = 0;
  };

  uint32_t nextStep() const { return static_cast<uint32_t>(routine_.steps.size()); }

  // Returns the most copies that one edge has.
  size_t findEdgeCopies() {
    size_t most = 0;
    for (const BlockId block : function_.layout()) {
      for (InstructionId id = function_[block].first; function_.isPhi(id); id = function_[id].next) {
        const auto uses = function_.uses(id);
        for (size_t i = 0; i < uses.size(); i += 2) {
          std::vector<Copy>& copies = edges_[{uses[i].id, block.index}].copies;
          copies.push_back({function_.defs(id)[0], uses[i + 1], function_[id].location});
          most = std::max(most, copies.size());
        }
      }
    }
    return most;
  }

  // Spare registers hold the values of an edge's copies, and the addresses of wide integers and vectors in a
  // call.
  size_t spareCount() {
    size_t most = findEdgeCopies();
    for (InstructionId id(0); id.index < function_.instructionCount(); id.index++)
      most = std::max<size_t>(most,
                              std::ranges::count_if(function_.operands(id), livesInFrame, Operand::typeOf));
    return most;
  }
  Operand spare(size_t i) const { return Operand::of(RegisterId(function_.registers.size() + i), Type::I64); }

  // A frame that is too large for the stack is an error only when it is needed.
  int64_t reserve(uint64_t size, uint64_t alignment) {
    const uint64_t offset = alignUp(routine_.frameSize, alignment);
    routine_.frameSize = std::min(offset + std::min(size, TypeTable::sizeLimit), TypeTable::sizeLimit);
    routine_.frameAlignment = std::max(routine_.frameAlignment, alignment);
    return static_cast<int64_t>(offset);
  }

  // In whole words, as front ends may read and write it.
  int64_t reserveFor(Type aggregate) {
    return reserve(alignUp(types_.sizeOf(aggregate), 8), std::max(types_.alignmentOf(aggregate), 8U));
  }

  // New room for a wide integer or a vector, or a spare register for any other value.
  Operand temporaryFor(Type type, size_t spareIndex) {
    if (!livesInFrame(type)) return spare(spareIndex);
    return spare(spareIndex)
        .withType(type)
        .withValue(reserve(isVector(type) ? alignUp(bytesOf(type), 8) : 8 * wordCountOf(bitsOf(type)), 16));
  }

  int64_t wordsOf(const Operand& wide) {
    int64_t& offset = wordOffsets_[wide.reg()];
    if (offset == 0) offset = temporaryFor(wide.type, 0).value;
    return offset;
  }

  Parameter asPassed(const Parameter& parameter) const {
    if (isVector(parameter.type))
      return {function_.module().types.arrayOf({parameter.type}, 1, routine_.location), parameter.passing};
    return portable::asPassed(parameter, function_.module().types, routine_.location);
  }

  void addParameters() {
    Signature signature = function_.signature();
    for (Parameter& result : signature.results) result = asPassed(result);
    for (size_t i = 0; i < signature.parameters.size(); i++) {
      const auto [type, passing] = signature.parameters[i];
      signature.parameters[i] = asPassed(signature.parameters[i]);
      Operand parameter = function_.parameters[i];
      parameter.value = livesInFrame(type) ? wordsOf(parameter) : isAggregate(type) ? reserveFor(type) : 0;
      (passing == Passing::Environment ? routine_.environment : routine_.parameters.emplace_back()) =
          parameter;
    }
    routine_.shape = shapes_.of(signature, types_);
  }

  // The operands that it returns last until the next step is added.
  std::span<Operand> addStep(Opcode opcode, OperandList defs, OperandList uses, Location location) {
    routine_.steps.push_back(
        {opcode, opcode, static_cast<uint32_t>(defs.size()), static_cast<uint32_t>(uses.size()), location});
    std::vector<Operand>& all = routine_.operands;
    all.insert(all.end(), defs.begin(), defs.end());
    all.insert(all.end(), uses.begin(), uses.end());
    const std::span<Operand> added = std::span(all).last(defs.size() + uses.size());
    for (Operand& operand : added) {
      if (!livesInFrame(operand.type)) continue;
      Opcode& stepOpcode = routine_.steps.back().opcode;
      if (stepOpcode != Step::vector) stepOpcode = isVector(operand.type) ? Step::vector : Step::wide;
      if (operand.isRegister() && operand.value == 0) operand.value = wordsOf(operand);
    }
    return added;
  }

  // Of a call or a return. A result arrives in its register's own words, and any other value goes from a
  // copy, which is extended as its passing asks.
  std::vector<Operand> withValuesInMemory(InstructionId id) {
    const Instruction& instruction = function_[id];
    std::vector<Operand> operands(function_.operands(id).begin(), function_.operands(id).end());
    for (size_t i = 0, count = 0; i < operands.size(); i++) {
      const Operand value = operands[i];
      if (!livesInFrame(value.type)) continue;
      const bool returns = instruction.opcode == portable::Ret;
      const Operand address = spare(count++);
      operands[i] = returns ? address : address.withType(asPassed({value.type}).type);
      if (i < instruction.defCount) {
        operands[i].value = wordsOf(value);
        continue;
      }
      const Passing passing = returns ? function_.signature().results[i].passing : value.passing();
      const Operand copy = temporaryFor(value.type, 0).withDetail(static_cast<uint8_t>(passing));
      addStep(core::Copy, {copy}, {value}, instruction.location);
      addStep(portable::StackSlot, {address.withValue(copy.value)}, {}, instruction.location);
    }
    return operands;
  }

  void addInstruction(BlockId block, InstructionId id) {
    const Opcode opcode = function_[id].opcode;
    std::span<const Operand> given = function_.operands(id);
    std::vector<Operand> passed;
    if (opcode == portable::Call || opcode == portable::Ret) given = passed = withValuesInMemory(id);
    const size_t defCount = function_[id].defCount;
    const std::span<Operand> operands =
        addStep(opcode, given.first(defCount), given.subspan(defCount), function_[id].location);
    for (Operand& operand : operands) {
      if (operand.isBlock()) operand.value = block.index;
    }
    if (opcode == portable::StackSlot) {
      operands[0].value =
          reserve(static_cast<uint64_t>(operands[1].value), static_cast<uint64_t>(operands[2].value));
    }
    uint32_t& question = routine_.steps.back().question;
    if (opcode == core::Landing) question = routine_.guardText.addPad(function_, id);
    if (opcode == portable::TypeId) question = routine_.guardText.addTypeId(function_.uses(id)[0]);
    if (opcode == portable::Call) describeCall(operands, function_[id].defCount);
    if (opcode == portable::Call && original_[id].opcode == portable::TailCall) {
      if (function_.callSiteOf(id).forwardsRest)
        fail(function_[id].location, "'tailcall forward' cannot be interpreted");
      routine_.steps.back().opcode = portable::TailCall;
    }
    if (routine_.steps.back().opcode == portable::Switch) sortCases(operands.subspan(2));
  }

  void describeCall(std::span<Operand> operands, size_t resultCount) {
    Signature signature;
    for (Operand& result : operands.first(resultCount)) {
      signature.results.push_back({result.type, result.passing()});
      if (isAggregate(result.type) && result.value == 0) result.value = reserveFor(result.type);
    }
    for (const Operand& argument : operands.subspan(resultCount + 1))
      signature.parameters.push_back({argument.type, argument.passing()});
    routine_.steps.back().shape = shapes_.of(signature, types_);
  }

  static void sortCases(std::span<Operand> cases) {
    std::map<int64_t, Operand> blocks;
    for (size_t i = 0; i < cases.size(); i += 2) blocks[cases[i].value] = cases[i + 1];
    size_t i = 0;
    for (const auto& [value, block] : blocks) {
      cases[i++].value = value;
      cases[i++] = block;
    }
  }

  // All of the values are read, into spare registers, before any target is written.
  void addEdge(Edge& edge, uint32_t successor) {
    edge.start = nextStep();
    std::vector<Copy>& copies = edge.copies;
    for (size_t i = 1; i < copies.size(); i++) {
      const Operand held = temporaryFor(copies[i].value.type, i);
      addStep(core::Copy, {held}, {std::exchange(copies[i].value, held)}, copies[i].location);
    }
    for (const Copy& copy : copies) addStep(core::Copy, {copy.target}, {copy.value}, copy.location);
    addStep(portable::Jump, {}, {Operand::of(BlockId(successor)).withValue(BlockId().index)}, {});
  }

  // Until now, a block operand's `value` has been the block that the jump leaves.
  void resolve() {
    for (Operand& operand : routine_.operands) {
      if (!operand.isBlock()) continue;
      const auto edge = edges_.find({static_cast<uint32_t>(operand.value), operand.id});
      operand.id = edge == edges_.end() ? blockStarts_[operand.block()] : edge->second.start;
    }
    const Operand* next = routine_.operands.data();
    for (Step& step : routine_.steps) {
      step.defs = next;
      step.uses = step.defs + step.defCount;
      next = step.uses + step.useCount;
    }
  }

  const Function& function_;
  const Function& original_;
  const TypeTable& types_;
  CallShapes& shapes_;
  Routine routine_;
  IdVector<BlockId, uint32_t> blockStarts_;
  IdVector<RegisterId, int64_t> wordOffsets_;            // of registers in the frame; 0 until one is named
  std::map<std::pair<uint32_t, uint32_t>, Edge> edges_;  // by predecessor and successor
};

}  // namespace

const CallShape* CallShapes::of(const Signature& signature, const TypeTable& types) {
  std::vector<uint32_t> key{signature.isVariadic, static_cast<uint32_t>(signature.results.size())};
  for (const auto* list : {&signature.results, &signature.parameters}) {
    for (const auto& [type, passing] : *list)
      key.push_back(static_cast<uint32_t>(type) << 8 | static_cast<uint32_t>(passing));
  }
  return &shapes_.try_emplace(std::move(key), signature, types).first->second;
}

Routine translate(const Function& function, CallShapes& shapes) {
  if (function.isa != function.module().portableIsa) {
    fail(function.symbol().location, "'{}' is machine code for {}, which cannot be interpreted",
         function.symbol().name, function.isa->name);
  }
  const auto endsWithTailCall = [&](BlockId block) {
    return function[function[block].last].opcode == portable::TailCall;
  };
  if (std::ranges::none_of(function.layout(), endsWithTailCall))
    return Translator(function, function, shapes).translate();
  Function expanded = function;
  for (const BlockId block : function.layout()) {
    if (endsWithTailCall(block)) portable::expandTailCall(expanded, block, function.signature().results);
  }
  return Translator(expanded, function, shapes).translate();
}

}  // namespace usm::interpreter
