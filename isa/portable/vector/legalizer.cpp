// One walk in reverse postorder, so that an instruction's operands are legal before it is reached. A rule
// replaces an instruction by simpler ones, and the walk goes on from the first of those. So each rule takes
// one small step and relies on all the others, and none leads back to where it began. The parts of a phi get
// their inputs at the end.
//
// A vector is whole only where it crosses a call. The code that makes its parts from its pieces, or the other
// way round, is written whether or not anything reads it: selection drops what is not needed.
#include "isa/portable/vector/legalizer.h"

#include <algorithm>
#include <unordered_map>

#include "engine/graph/control_flow_edits.h"
#include "isa/portable/intrinsic_names.h"
#include "isa/portable/vector/interleaving.h"
#include "isa/portable/vector/mask_widths.h"
#include "isa/portable/vector/pieces.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

constexpr unsigned mostShortLanes = 256;        // four AVX-512 registers of bytes
constexpr size_t longOperandLimit = 1'000'000;  // a few hundred MiB at -O2

bool isLongVector(const Operand& operand) { return laneCountOf(operand.type) > mostShortLanes; }
bool hasVectorType(const Operand& operand) { return isVector(operand.type); }

class VectorLegalizer {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    normalizeControlFlow(function, context.workspace);
    if (context.optimizes()) findInterleavedAccesses(function, *context.machine);
    const ControlFlowGraph& graph = context.workspace.controlFlow(function);
    const auto blocks = graph.reversePostorder();
    out_.start(function, *context.machine);
    firstAdded_ = InstructionId(function.instructionCount());
    longOperandCount_ = 0;
    phis_.clear();
    pieces_ = {};
    masksOfBits_ = {};
    maskWidths_.clear();
    const auto isMaskRegister = [&](const Register& reg) { return out_.standsForFullMask(reg.type); };
    if (std::ranges::any_of(function.registers, isMaskRegister)) {
      maskWidths_ = chooseMaskWidths(function);
      for (const BlockId block : blocks) widenMaskPhis(block, graph.predecessors(block));
    }
    moveTo(function.entry(), function[function.entry()].first);
    for (const Operand& parameter : function.parameters) receive(parameter);
    for (const BlockId block : blocks) legalizeBlock(block);
    for (const auto& [phi, firstOfParts] : phis_) fillPhi(phi, firstOfParts);
    out_.replacements.applyTo(function);
    function.isRewritten = true;
  }

 private:
  void moveTo(BlockId block, InstructionId id) {
    out_.block = block;
    out_.before = id;
    out_.location = (*function_)[id].location;
  }

  unsigned maskWidthOf(const Operand& mask) const {
    return mask.id < maskWidths_.size() ? maskWidths_[mask.reg()] : 0;
  }

  // They are undefined, but a full mask may not hold just anything.
  void addMissingInputs(InstructionId phi, std::span<const BlockId> predecessors) {
    if ((*function_)[phi].useCount == 2 * predecessors.size()) return;
    std::vector<BlockId> named;
    for (size_t i = 0; i < (*function_)[phi].useCount; i += 2)
      named.push_back(function_->uses(phi)[i].block());
    std::ranges::sort(named);
    for (const BlockId each : predecessors) {
      if (!std::ranges::binary_search(named, each))
        function_->addPhiInput(phi, each, Operand::undefined(function_->defs(phi)[0].type));
    }
  }

  // Makes it a phi of full masks, each of which its predecessor extends to that width.
  void widenMaskPhis(BlockId block, std::span<const BlockId> predecessors) {
    for (const InstructionId id : function_->instructionsOf(block)) {
      if (!function_->isPhi(id)) return;
      const Operand mask = function_->defs(id)[0];
      if (!isMask(mask.type)) continue;
      addMissingInputs(id, predecessors);
      const Type type = withLanesOf(mask.type, integerType(std::max(8U, maskWidthOf(mask))));
      for (size_t i = 1; i < (*function_)[id].useCount; i += 2) {
        const BlockId predecessor = function_->uses(id)[i - 1].block();
        moveTo(predecessor, (*function_)[predecessor].last);
        const Operand input = function_->uses(id)[i];
        const Operand full = out_.compute(SExt, type, {input});
        function_->uses(id)[i] = full;
      }
      const Operand full = function_->defs(id)[0] = function_->addTemporary(type);
      out_.replacements.add(mask.reg(), out_.maskFor(full));
    }
  }

  // One short line on a long vector stands for thousands of instructions, so their number has a limit.
  void chargeLongVector(size_t operandCount) {
    longOperandCount_ += operandCount;
    if (longOperandCount_ > longOperandLimit)
      fail(out_.location,
           "the code for vectors of more than {} lanes may have at most {} operands in one function",
           mostShortLanes, longOperandLimit);
  }

  void legalizeBlock(BlockId block) {
    InstructionId previous;
    bool isLong = false;  // the instruction of the input from which the one at hand comes
    for (InstructionId id = (*function_)[block].first; id;) {
      if (out_.isSettled(id)) {
        previous = id;
      } else {
        moveTo(block, id);
        if (id < firstAdded_) isLong = std::ranges::any_of(function_->operands(id), isLongVector);
        const size_t before = function_->allOperands().size();
        legalize(id) ? function_->remove(block, id) : out_.settle(id);
        if (isLong) chargeLongVector(function_->allOperands().size() - before);
      }
      id = previous ? (*function_)[previous].next : (*function_)[block].first;
    }
  }

  // True if the instruction has been replaced.
  bool legalize(InstructionId id) {
    const Opcode opcode = (*function_)[id].opcode;
    if (std::ranges::none_of(function_->operands(id), hasVectorType))
      return isEquality(opcode) && replaceTestOfBits(id);
    if (opcode == core::Phi) return legalizePhi(id);
    out_.replacements.applyTo(function_->uses(id));
    uses_.assign(function_->uses(id).begin(), function_->uses(id).end());
    defs_.assign(function_->defs(id).begin(), function_->defs(id).end());
    if (opcode == Split) return replaceSplit();
    if (opcode == Barrier) return legalizeBarrier(id);
    if (isIntrinsic(opcode) || isInlineAssembly(opcode)) return legalizeIntrinsic(id);
    if (isAnyOf(opcode, Call, TailCall, Ret, VaArg)) return legalizeCrossing(id);
    const Operation operation{opcode, defs_.empty() ? Type::None : defs_[0].type, uses_,
                              function_->accessOf(id)};
    std::optional<Operand> result;
    if (isAccess(opcode) || isMaskedAccess(opcode)) {
      result = legalizeAccess(out_, operation);
    } else if (const Operand value = rewrite(operation); !value.isNone()) {
      result = value;
    }
    if (result && !defs_.empty()) out_.replacements.add(defs_[0].reg(), *result);
    return result.has_value();
  }

  Operand rewrite(const Operation& operation) {
    const Opcode opcode = operation.opcode;
    switch (opcode) {
      case core::Copy: return operation[0];
      case IsConstant: return Operand::immediate(operation.type, 0);
      case Join: return joined(operation.type, uses_);
      case Bitcast:
        if (out_.standsForFullMask(operation[0].type) && isInteger(operation.type) &&
            prefersReducingMasks(out_))
          masksOfBits_[defs_[0].id] = operation[0];
        return legalizeBitcast(out_, operation);
      case SignBits: return legalizeSignBits(out_, operation);
      case Swizzle: return legalizeLaneMove(out_, operation);
      default: break;
    }
    if (isReduction(opcode)) return legalizeReduction(out_, operation);
    if (out_.standsForFullMask(operation.type) || out_.standsForFullMask(operation[0].type))
      return legalizeMaskOperation(out_, operation, maskWidthOf(defs_[0]));
    if (opcode == Shuffle) return legalizeShuffle(out_, operation);
    return isOnLanes(opcode) && opcode != Blend ? legalizeLaneMove(out_, operation)
                                                : legalizeLanewise(out_, operation);
  }

  // LLVM asks whether any or all lanes are set by comparing the mask's bits with a constant.
  bool replaceTestOfBits(InstructionId id) {
    const Operand bits = function_->uses(id)[0];
    const Operand constant = function_->uses(id)[1];
    const auto mask = bits.isRegister() ? masksOfBits_.find(bits.id) : masksOfBits_.end();
    const bool asksForAny = isConstant(constant, 0);
    if (mask == masksOfBits_.end() || !(asksForAny || isConstant(constant, -1))) return false;
    const Operand target = function_->defs(id)[0];
    const Operand answer = out_.compute(asksForAny ? ReduceOr : ReduceAnd, Type::I1, {mask->second});
    out_.add((*function_)[id].opcode, {target}, {answer, constant.withType(Type::I1)});
    return true;
  }

  // The phis of its parts have consecutive ids.
  bool legalizePhi(InstructionId id) {
    const Operand whole = function_->defs(id)[0];
    if (out_.fitsRegister(whole.type)) return false;
    uses_.assign(function_->uses(id).begin(), function_->uses(id).end());
    phis_.emplace_back(id, InstructionId(function_->instructionCount()));
    Operands parts(out_.partCountOf(whole.type));
    for (Operand& part : parts) part = out_.computeSettled(core::Phi, out_.partTypeOf(whole.type), uses_);
    out_.replacements.add(whole.reg(), out_.fromParts(whole.type, parts));
    return true;
  }

  void fillPhi(InstructionId phi, InstructionId firstOfParts) {
    for (size_t i = 1; i < (*function_)[phi].useCount; i += 2) {
      InstructionId id = firstOfParts;
      for (const Operand& part : out_.partsOf(function_->uses(phi)[i])) {
        function_->uses(id)[i] = part;
        id.index++;
      }
    }
  }

  bool legalizeBarrier(InstructionId id) {
    const auto fits = [&](const Operand& use) { return out_.fitsRegister(use.type); };
    if (std::ranges::all_of(function_->uses(id), fits)) return false;
    Operands all;
    for (Operand use : uses_) {
      if (out_.standsForFullMask(use.type)) use = out_.fullMaskOf(use);
      const Operands parts = fits(use) ? Operands{use} : out_.partsOf(use);
      all.insert(all.end(), parts.begin(), parts.end());
    }
    function_->setOperands(id, {}, all);
    return false;
  }

  // A vector of one lane becomes its scalar.
  bool legalizeIntrinsic(InstructionId id) {
    for (const Operand& operand : function_->operands(id)) {
      if (out_.fitsRegister(operand.type) || (laneCountOf(operand.type) == 1 && !isMask(operand.type)))
        continue;
      const Module& module = function_->module();
      const std::string user = isInlineAssembly((*function_)[id].opcode)
                                   ? "the assembly"
                                   : fmt::format("the intrinsic '{}'", nameOfIntrinsic(module, uses_[0]));
      fail(out_.location, "{} needs a register for {}, which this function's CPU lacks", user,
           module.types.nameOf(operand.type));
    }
    for (Operand& use : uses_) {
      if (!out_.fitsRegister(use.type)) use = out_.laneOf(use, 0);
    }
    for (Operand& def : defs_) {
      if (out_.fitsRegister(def.type)) continue;
      const Operand whole = std::exchange(def, function_->addTemporary(laneTypeOf(def.type)));
      out_.replacements.add(whole.reg(), out_.fromParts(whole.type, {def}));
    }
    function_->setOperands(id, defs_, uses_);
    return false;
  }

  bool legalizeCrossing(InstructionId id) {
    for (size_t i = 0; i < uses_.size(); i++) {
      if (out_.fitsRegister(uses_[i].type) || uses_[i].isUndefined()) continue;
      const Operand whole = out_.computeSettled(Join, uses_[i].type, piecesToCross(plain(uses_[i])));
      function_->uses(id)[i].replaceValue(whole);
    }
    out_.before = (*function_)[id].next;
    for (const Operand& def : defs_) receive(plain(def));
    return false;
  }

  // Splits a parameter or the result of a call.
  void receive(const Operand& value) {
    if (out_.fitsRegister(value.type)) return;
    const Operand whole = plain(value);
    Operands pieces;
    for (const Type type : pieceTypesOf(out_, whole.type)) pieces.push_back(function_->addTemporary(type));
    out_.settle(out_.add(Split, pieces, {whole}));
    out_.share(whole, fromPieces(out_, whole.type, pieces));
    pieces_[whole.id] = std::move(pieces);
  }

  // A vector that came in pieces leaves in the same ones, so legalising a function again adds nothing to it.
  Operands piecesToCross(const Operand& vector) {
    const auto known = vector.isRegister() ? pieces_.find(vector.id) : pieces_.end();
    return known != pieces_.end() ? known->second : piecesOf(out_, vector);
  }

  bool areUsualPieces(Type type, const Operands& pieces) const {
    return std::ranges::equal(pieces, pieceTypesOf(out_, type), {}, Operand::typeOf);
  }

  // Pieces that were cut for another machine, or by hand, are put together in memory.
  Operand joined(Type type, const Operands& pieces) {
    if (areUsualPieces(type, pieces)) {
      const Operand whole = fromPieces(out_, type, pieces);
      if (!out_.fitsRegister(type)) pieces_[whole.id] = pieces;
      return whole;
    }
    const Operand memory = out_.scratch(accessedBytesOf(type));
    unsigned offset = 0;
    for (const Operand& piece : pieces)
      out_.store(memory, std::exchange(offset, offset + bytesOf(piece.type)), piece);
    return out_.load(type, memory);
  }

  bool replaceSplit() {
    const Operand whole = uses_[0];
    Operands pieces;
    if (areUsualPieces(whole.type, defs_)) {
      pieces = piecesToCross(whole);
    } else {
      const Operand memory = out_.scratch(accessedBytesOf(whole.type));
      out_.store(memory, 0, whole);
      unsigned offset = 0;
      for (const Operand& def : defs_)
        pieces.push_back(out_.load(def.type, memory, std::exchange(offset, offset + bytesOf(def.type))));
    }
    for (size_t i = 0; i < pieces.size(); i++) out_.replacements.add(defs_[i].reg(), pieces[i]);
    return true;
  }

  Function* function_ = nullptr;
  InstructionId firstAdded_;
  size_t longOperandCount_ = 0;
  VectorBuilder out_;  // just before the instruction at hand
  Operands defs_;      // of that instruction
  Operands uses_;
  IdVector<RegisterId, uint8_t> maskWidths_;
  std::vector<std::pair<InstructionId, InstructionId>> phis_;  // a long one, and that of its first part
  std::unordered_map<uint32_t, Operands> pieces_;              // by the register of the vector that they made
  std::unordered_map<uint32_t, Operand> masksOfBits_;  // by the register of the integer that one was cast to
};

}  // namespace

// The sweep over all operands is quick, but sees those of removed instructions too.
bool legalizeVectors(Function& function, PassContext& context) {
  if (!function.mayHaveVectors) return false;
  function.mayHaveVectors = std::ranges::any_of(function.allOperands(), hasVectorType) ||
                            std::ranges::any_of(function.parameters, hasVectorType);
  if (function.mayHaveVectors) context.workspace.scratch<VectorLegalizer>().run(function, context);
  return function.mayHaveVectors;
}

}  // namespace usm::portable
