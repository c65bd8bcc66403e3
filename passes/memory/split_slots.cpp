// Scalar replacement of aggregates. A slot that is only reached at constant offsets is cut into pieces, each
// a register that is assigned many times, and the SSA engine does the rest. Any cut is right, since an access
// is put together from, or taken apart into, whatever pieces it meets. The cuts only decide how often that
// happens.
#include "isa/portable/builder.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/bounded_ssa.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr int64_t largestSlot = 1024;    // bytes, each of which is tracked
constexpr size_t mostPieces = 80;        // more would only be spilled again
constexpr size_t mostCopiedPieces = 24;  // each copy becomes an access for every piece

Type bitsType(int64_t bytes) { return integerType(static_cast<unsigned>(8 * bytes)); }

struct Extent {
  int64_t start = 0;
  int64_t end = 0;
  Type type = Type::None;  // none if it may be cut anywhere at no cost: a copy, or the store of a constant
};

struct Piece {
  int64_t start;
  int64_t end;
  Operand value;
};

struct Candidate {
  int64_t size = 0;
  bool isRefused = false;
  bool isCopied = false;
  std::vector<Extent> accesses;
  std::vector<Piece> pieces;  // in order
};

class SlotSplitter {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    if (!findSlots()) return;
    aliases_.compute(function, context.workspace);
    forEachAccess([&](InstructionId id) { survey(id); });
    variables_.clear();
    for (Candidate& candidate : candidates_) {
      if (!candidate.isRefused) cut(candidate);
      candidate.isRefused = candidate.isRefused || candidate.pieces.empty() ||
                            candidate.pieces.size() > (candidate.isCopied ? mostCopiedPieces : mostPieces) ||
                            !context.mayRewrite(function, function.symbol().location);
      if (candidate.isRefused) continue;
      for (Piece& piece : candidate.pieces)
        variables_.push_back((piece.value = function.addTemporary(piece.value.type)).reg());
    }
    if (variables_.empty()) return;
    forEachAccess([&](InstructionId id) { rewrite(id); });
    repairBoundedSsa(function, variables_, context.workspace);
  }

 private:
  bool findSlots() {
    candidates_.clear();
    indices_.assign(function_->registers.size(), UINT32_MAX);
    for (const BlockId block : function_->layout()) {
      for (const InstructionId id : function_->instructionsOf(block)) {
        if ((*function_)[id].opcode != StackSlot || function_->uses(id)[0].value > largestSlot) continue;
        indices_[function_->defs(id)[0].reg()] = static_cast<uint32_t>(candidates_.size());
        candidates_.push_back({function_->uses(id)[0].value});
      }
    }
    return !candidates_.empty();
  }

  template <class Visit>
  void forEachAccess(Visit visit) {
    for (const BlockId block : function_->layout()) {
      for (const InstructionId id : function_->instructionsOf(block)) {
        const Instruction& instruction = (*function_)[id];
        if (!isAccess(instruction.opcode)) continue;
        builder_ = {{function_, block, id, instruction.location}};
        visit(id);
      }
    }
  }

  Candidate* candidateOf(const Place& place) {
    if (!place.slot || indices_[place.slot] == UINT32_MAX || candidates_[indices_[place.slot]].isRefused)
      return nullptr;
    return &candidates_[indices_[place.slot]];
  }

  Candidate* note(const Place& place, Type type, bool isPlain) {
    Candidate* candidate = candidateOf(place);
    if (candidate == nullptr) return nullptr;
    const Place whole{function_->operandFor(place.slot), 0, static_cast<uint64_t>(candidate->size)};
    candidate->isRefused = !isPlain || !aliases_.isPrivate(place) || !whole.covers(place);
    if (!candidate->isRefused)
      candidate->accesses.push_back({place.offset, place.offset + static_cast<int64_t>(place.size), type});
    return candidate;
  }

  void survey(InstructionId id) {
    const auto operands = function_->operands(id);
    const Instruction& instruction = (*function_)[id];
    if (instruction.opcode != Blit) {
      const Operand& value = operands[instruction.opcode == Load ? 0 : 1];
      note(aliases_.placeOf(id), value.isImmediate() ? Type::None : value.type,
           !function_->isVolatile(id) && isComputable(value.type));
      return;
    }
    for (const size_t side : {0, 1}) {
      if (Candidate* it = note(aliases_.placeOf(operands[side], operands[2].value), Type::None, true))
        it->isCopied = true;
    }
  }

  void cut(Candidate& candidate) {
    const auto size = static_cast<size_t>(candidate.size);
    std::vector<uint8_t> isUsed(size);
    std::vector<int> votes(size + 1);  // for a cut before each byte
    for (const Extent& access : candidate.accesses) {
      std::fill(isUsed.begin() + access.start, isUsed.begin() + access.end, 1);
      if (access.type == Type::None) continue;
      votes[access.start]++;
      votes[access.end]++;
      for (int64_t inside = access.start + 1; inside < access.end; inside++) votes[inside]--;
    }
    for (int64_t start = 0; start < candidate.size;) {
      int64_t end = start + 1;
      while (end < candidate.size && end - start < 8 && votes[end] <= 0 && isUsed[end] == isUsed[start] &&
             (end % 8 != 0 || votes[end] < 0))
        end++;
      end = start + static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(end - start)));
      if (isUsed[start] != 0)
        candidate.pieces.push_back({start, end, Operand::undefined(bitsType(end - start))});
      start = end;
    }
    for (const Extent& access : candidate.accesses) {
      if (!isFloat(access.type)) continue;
      Piece& piece = *std::ranges::upper_bound(candidate.pieces, access.start, {}, &Piece::end);
      if (piece.start == access.start && piece.end == access.end) piece.value.type = access.type;
    }
  }

  static std::span<const Piece> piecesIn(const Candidate& candidate, int64_t start, int64_t end) {
    return {std::ranges::upper_bound(candidate.pieces, start, {}, &Piece::end),
            std::ranges::lower_bound(candidate.pieces, end, {}, &Piece::start)};
  }

  Operand convert(Operand value, Type type) const {
    if (value.type == type) return value;
    if (isFloat(value.type)) value = builder_.compute(Bitcast, integerType(bitsOf(value.type)), {value});
    const Type bits = integerType(bitsOf(type));
    if (value.type != bits)
      value = builder_.compute(bitsOf(value.type) < bitsOf(bits) ? ZExt : Trunc, bits, {value});
    return isFloat(type) ? builder_.compute(Bitcast, type, {value}) : value;
  }

  // The bytes that two extents have in common, taken from the value of one and put where the other has them.
  Operand moveBytes(const Piece& from, int64_t start, int64_t end) const {
    Operand bits = convert(from.value, bitsType(from.end - from.start));
    if (start > from.start) bits = builder_.binary(Shr, bits, 8 * (start - from.start));
    bits = convert(bits, bitsType(end - start));
    return start < from.start ? builder_.binary(Shl, bits, 8 * (from.start - start)) : bits;
  }

  Operand read(const Operand& address, int64_t distance, Type type) {
    const Place place = aliases_.placeOf(address, 0);
    const Candidate* candidate = candidateOf(place);
    if (candidate == nullptr) return builder_.load(type, address, distance);
    const int64_t start = place.offset + distance;
    const int64_t end = start + bytesOf(type);
    Operand bits;
    for (const Piece& piece : piecesIn(*candidate, start, end)) {
      if (piece.start == start && piece.end == end) return convert(piece.value, type);
      const Operand part = moveBytes(piece, start, end);
      bits = bits.isNone() ? part : builder_.binary(Or, bits, part);
    }
    return convert(bits, type);
  }

  void write(const Operand& address, int64_t distance, const Operand& value) {
    const Place place = aliases_.placeOf(address, 0);
    const Candidate* candidate = candidateOf(place);
    if (candidate == nullptr) return builder_.store(address, distance, value);
    const Piece written{place.offset + distance, place.offset + distance + bytesOf(value.type), value};
    for (const Piece& piece : piecesIn(*candidate, written.start, written.end)) {
      const bool isExact = piece.start == written.start && piece.end == written.end;
      Operand bits = isExact ? value : moveBytes(written, piece.start, piece.end);
      if (piece.start < written.start || piece.end > written.end) {
        const int64_t low = std::max(piece.start, written.start);
        const uint64_t mask =
            zeroExtend(-1, static_cast<unsigned>(8 * (std::min(piece.end, written.end) - low)))
            << 8 * (low - piece.start);
        bits = builder_.binary(
            Or, builder_.binary(And, convert(piece.value, bits.type), static_cast<int64_t>(~mask)), bits);
      }
      builder_.copy(piece.value, convert(bits, piece.value.type));
    }
  }

  void copy(const Operand& to, const Operand& from, const Place& model) {
    const int64_t end = model.offset + static_cast<int64_t>(model.size);
    for (const Piece& piece : piecesIn(*candidateOf(model), model.offset, end)) {
      for (int64_t start = std::max(piece.start, model.offset), stop = std::min(piece.end, end);
           start < stop;) {
        const auto size = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(stop - start)));
        const Type type = size == piece.end - piece.start ? piece.value.type : bitsType(size);
        write(to, start - model.offset, read(from, start - model.offset, type));
        start += size;
      }
    }
  }

  void rewrite(InstructionId id) {
    std::array<Operand, 3> operands;
    std::ranges::copy(function_->operands(id), operands.begin());
    const Opcode opcode = (*function_)[id].opcode;
    Place place = opcode == Blit ? aliases_.placeOf(operands[0], operands[2].value) : aliases_.placeOf(id);
    if (opcode == Blit && candidateOf(place) == nullptr)
      place = aliases_.placeOf(operands[1], operands[2].value);
    if (candidateOf(place) == nullptr) return;
    if (opcode == Load) builder_.copy(operands[0], read(operands[1], 0, operands[0].type));
    if (opcode == Store) write(operands[0], 0, operands[1]);
    if (opcode == Blit && place.size != 0) copy(operands[0], operands[1], place);
    function_->remove(builder_.block, id);
  }

  Function* function_ = nullptr;
  Aliases aliases_;
  Builder builder_;
  IdVector<RegisterId, uint32_t> indices_;  // of a slot among the candidates
  std::vector<Candidate> candidates_;
  std::vector<RegisterId> variables_;
};

}  // namespace

void splitSlots(Function& function, PassContext& context) {
  if (prepareToOptimize(function, context)) context.workspace.scratch<SlotSplitter>().run(function, context);
}

}  // namespace usm::passes
