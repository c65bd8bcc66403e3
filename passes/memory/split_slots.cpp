// Scalar replacement of aggregates. A slot that is only reached at constant offsets is cut into pieces, each
// a register that is assigned many times, and the SSA engine does the rest. Any cut is right, since an access
// is put together from, or taken apart into, whatever pieces it meets. The cuts only decide how often that
// happens. A piece has at most a word, unless it is a vector that the program loads or stores whole.
#include <map>

#include "engine/debug/note_edits.h"
#include "engine/ssa/function_ssa_info.h"
#include "engine/ssa/note_renaming.h"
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

constexpr int64_t wordSize = 8;

bool isSplittable(Type type) { return isComputable(type) || (isVector(type) && !isMask(type)); }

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

  bool isLong() const { return end - start > wordSize; }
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
    std::vector<VariableNote> homes;
    if (!function.variables.isEmpty()) homes = moveHomesToParts(function, partsOfSplitSlots());
    repairBoundedSsa(function, variables_, context.workspace);
    noteDefinitions(function, homes, lastBasesOfVersions(context.workspace));
  }

 private:
  std::vector<SlotPart> partsOfSplitSlots() const {
    std::vector<SlotPart> parts;
    for (RegisterId slot(0); slot.index < indices_.size(); slot.index++) {
      if (indices_[slot] == UINT32_MAX || candidates_[indices_[slot]].isRefused) continue;
      const Candidate& candidate = candidates_[indices_[slot]];
      for (const Piece& piece : candidate.pieces) {
        parts.push_back({slot, static_cast<uint64_t>(candidate.size), static_cast<uint64_t>(piece.start),
                         static_cast<uint64_t>(piece.end - piece.start), piece.value.reg()});
      }
    }
    return parts;
  }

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
           !function_->isVolatile(id) && isSplittable(value.type));
      return;
    }
    for (const size_t side : {0, 1}) {
      if (Candidate* it = note(aliases_.placeOf(operands[side], operands[2].value), Type::None, true))
        it->isCopied = true;
    }
  }

  // Of those that overlap, the one that is used most.
  static std::map<int64_t, Extent> longVectorsOf(const Candidate& candidate) {
    std::map<std::pair<int64_t, int64_t>, std::pair<int, Extent>> counts;
    for (const Extent& access : candidate.accesses) {
      if (isVector(access.type) && access.end - access.start > wordSize)
        counts.try_emplace({access.start, access.end}, 0, access).first->second.first--;
    }
    std::vector<std::pair<int, Extent>> ranked;
    for (const auto& entry : counts) ranked.push_back(entry.second);
    std::ranges::stable_sort(ranked, {}, &std::pair<int, Extent>::first);
    std::map<int64_t, Extent> chosen;  // by start
    for (const auto& [rank, access] : ranked) {
      const auto after = chosen.lower_bound(access.end);
      if (after == chosen.begin() || std::prev(after)->second.end <= access.start)
        chosen[access.start] = access;
    }
    return chosen;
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
    const std::map<int64_t, Extent> vectors =
        function_->mayHaveVectors ? longVectorsOf(candidate) : std::map<int64_t, Extent>();
    auto vector = vectors.begin();
    for (int64_t start = 0; start < candidate.size;) {
      const int64_t limit = vector != vectors.end() ? vector->first : candidate.size;
      if (start == limit) {
        const Extent& whole = vector++->second;
        candidate.pieces.push_back({start, whole.end, Operand::undefined(whole.type)});
        start = whole.end;
        continue;
      }
      int64_t end = start + 1;
      while (end < limit && end - start < wordSize && votes[end] <= 0 && isUsed[end] == isUsed[start] &&
             (end % wordSize != 0 || votes[end] < 0))
        end++;
      end = start + static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(end - start)));
      if (isUsed[start] != 0)
        candidate.pieces.push_back({start, end, Operand::undefined(bitsType(end - start))});
      start = end;
    }
    for (const Extent& access : candidate.accesses) {
      if (!isFloat(access.type) && !isVector(access.type)) continue;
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
    if (bitsOf(value.type) != bitsOf(type))
      value = builder_.resize(builder_.reinterpret(value, integerType(bitsOf(value.type))),
                              integerType(bitsOf(type)));
    return builder_.reinterpret(value, type);
  }

  // An access that is long, or that meets a long piece, goes in units that are lanes of them all. The unit's
  // size is 0 for any other access. Numbering makes shuffles of such lanes again.
  static int64_t unitOf(std::span<const Piece> pieces, int64_t start, int64_t end) {
    int64_t distances = end - start;
    bool isLong = distances > wordSize || !std::has_single_bit(static_cast<uint64_t>(distances));
    for (const Piece& piece : pieces) {
      if (!piece.isLong()) continue;
      isLong = true;
      distances |= std::abs(start - piece.start) | (piece.end - piece.start);
    }
    return isLong ? std::min(distances & -distances, wordSize) : 0;
  }
  static Type unitsIn(int64_t size, int64_t unit) {
    return vectorType(bitsType(unit), static_cast<unsigned>(size / unit));
  }
  // The piece as lanes of that type, and the index of the one at `start`.
  std::pair<Operand, unsigned> laneIn(const Piece& piece, int64_t start, Type lane) const {
    const auto count = static_cast<unsigned>(piece.end - piece.start) / bytesOf(lane);
    return {convert(piece.value, vectorType(lane, count)),
            static_cast<unsigned>(start - piece.start) / bytesOf(lane)};
  }
  static Type laneFor(Type type) { return isFloat(type) ? type : bitsType(accessedBytesOf(type)); }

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
    const int64_t end = start + accessedBytesOf(type);
    const std::span<const Piece> pieces = piecesIn(*candidate, start, end);
    if (pieces[0].start == start && pieces[0].end == end) return convert(pieces[0].value, type);
    if (const int64_t unit = unitOf(pieces, start, end); unit == end - start) {
      const auto [lanes, index] = laneIn(pieces[0], start, laneFor(type));
      return convert(builder_.extract(lanes, index), type);
    } else if (unit != 0) {
      std::vector<Operand> units;
      for (int64_t done = 0; start + done < end; done += unit)
        units.push_back(read(address, distance + done, bitsType(unit)));
      return convert(builder_.compute(Build, unitsIn(end - start, unit), units), type);
    }
    Operand bits;
    for (const Piece& piece : pieces) {
      const Operand part = moveBytes(piece, start, end);
      bits = bits.isNone() ? part : builder_.binary(Or, bits, part);
    }
    return convert(bits, type);
  }

  void write(const Operand& address, int64_t distance, const Operand& value) {
    const Place place = aliases_.placeOf(address, 0);
    const Candidate* candidate = candidateOf(place);
    if (candidate == nullptr) return builder_.store(address, distance, value);
    const Piece written{place.offset + distance, place.offset + distance + accessedBytesOf(value.type),
                        value};
    const std::span<const Piece> pieces = piecesIn(*candidate, written.start, written.end);
    if (pieces[0].start == written.start && pieces[0].end == written.end)
      return builder_.copy(pieces[0].value, convert(value, pieces[0].value.type));
    const int64_t size = written.end - written.start;
    if (const int64_t unit = unitOf(pieces, written.start, written.end); unit == size) {
      const Operand lane = convert(value, laneFor(value.type));
      const auto [lanes, index] = laneIn(pieces[0], written.start, lane.type);
      return builder_.copy(pieces[0].value,
                           convert(builder_.insert(lanes, lane, index), pieces[0].value.type));
    } else if (unit != 0) {
      const Operand units = convert(value, unitsIn(size, unit));
      for (unsigned i = 0; i < laneCountOf(units.type); i++)
        write(address, distance + i * unit, builder_.extract(units, i));
      return;
    }
    for (const Piece& piece : pieces) {
      Operand bits = moveBytes(written, piece.start, piece.end);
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
        const bool isWhole = start == piece.start && stop == piece.end;
        const int64_t size =
            isWhole ? stop - start
                    : std::min(wordSize,
                               static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(stop - start))));
        const Type type = isWhole ? piece.value.type : bitsType(size);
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
