// Portable C reads, writes and swaps words a byte at a time. Going forwards through a block, this notes where
// each byte of a value comes from, once for each register. A value whose bytes are those of one load or one
// register, in either order, is then had directly; and so are neighbouring stores of one value's bytes, or of
// constants.
#include "engine/debug/note_edits.h"
#include "isa/portable/builder.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

constexpr int64_t zeroByte = INT64_MIN;
constexpr unsigned safeOffsetBits = 48;  // sums and differences of such offsets cannot overflow

// Bytes of one register, or of memory from one base as it was at one time.
struct Bytes {
  Operand source;      // none: they are not known
  uint32_t epoch = 0;  // 0 for a register
  std::array<int64_t, 8> offsets{zeroByte, zeroByte, zeroByte, zeroByte,
                                 zeroByte, zeroByte, zeroByte, zeroByte};

  // 1 if the first `count` ascend, -1 if they descend, and otherwise 0.
  int directionOf(size_t count) const {
    const int64_t step =
        count < 2 || offsets[0] == zeroByte || offsets[1] == zeroByte ? 0 : offsets[1] - offsets[0];
    for (size_t i = 1; i < count; i++) {
      if (std::abs(step) != 1 || offsets[i] != offsets[i - 1] + step) return 0;
    }
    return static_cast<int>(step);
  }
};

bool isBytes(Type type) {
  return type == Type::I8 || type == Type::I16 || type == Type::I32 || type == Type::I64;
}

class AccessMerger {
 public:
  void run(Function& function, PassContext& context) {
    function_ = &function;
    context_ = &context;
    aliases_.compute(function, context.workspace);
    indices_.assign(function.registers.size(), UINT32_MAX);
    known_.clear();
    for (const BlockId block : context.workspace.controlFlow(function).reversePostorder()) {
      epoch_++;
      run_.clear();
      for (const InstructionId id : function.instructionsOf(block)) {
        builder_ = {{&function, block, id, function[id].location}};
        visit(id);
      }
    }
  }

 private:
  Bytes bytesOfRegister(const Operand& value) const {
    Bytes bytes{value};
    for (int64_t i = 0; i < bytesOf(value.type); i++) bytes.offsets[i] = i;
    return bytes;
  }
  Bytes originOf(const Operand& value) const {
    if (!value.isRegister() || !isBytes(value.type)) return {};
    return value.id < indices_.size() && indices_[value.reg()] != UINT32_MAX ? known_[indices_[value.reg()]]
                                                                             : bytesOfRegister(value);
  }

  Bytes derive(InstructionId id, int64_t size) const {
    const Opcode opcode = (*function_)[id].opcode;
    const auto uses = function_->uses(id);
    if (opcode == Load) {
      const Place place = aliases_.placeOf(id);
      Bytes bytes{fitsSigned(place.offset, safeOffsetBits) ? place.base : Operand(), epoch_};
      for (int64_t i = 0; i < size && !bytes.source.isNone(); i++) bytes.offsets[i] = place.offset + i;
      return bytes;
    }
    const bool isByBytes = uses.size() == 2 && uses[1].isImmediate() && uses[1].value % 8 == 0 &&
                           uses[1].value > 0 && uses[1].value < 8 * size;
    const bool shifts = (opcode == Shl || opcode == Shr || opcode == Rotl) && isByBytes;
    const bool merges = (opcode == Or || opcode == Add || opcode == Xor) && uses[1].isRegister();
    if (!shifts && !merges && opcode != ZExt && opcode != Trunc && opcode != BSwap &&
        (opcode != And || !uses[1].isImmediate()))
      return {};
    const Bytes old = originOf(uses[0]);
    const Bytes other = merges ? originOf(uses[1]) : Bytes();
    if (old.source.isNone() || (merges && (other.source != old.source || other.epoch != old.epoch)))
      return {};
    Bytes bytes{old.source, old.epoch};
    for (int64_t i = 0; i < size; i++) {
      int64_t from = opcode == BSwap ? size - 1 - i
                     : !shifts       ? i
                     : opcode == Shr ? i + uses[1].value / 8
                                     : i - uses[1].value / 8;
      if (opcode == Rotl) from = (from + size) % size;
      int64_t& byte = bytes.offsets[i] = from >= 0 && from < 8 ? old.offsets[from] : zeroByte;
      const int64_t mask = opcode == And ? uses[1].value >> 8 * i & 0xFF : 0xFF;
      if (byte != zeroByte && ((mask != 0 && mask != 0xFF) || other.offsets[i] != zeroByte)) return {};
      byte = mask == 0 ? zeroByte : std::max(byte, other.offsets[i]);
    }
    return bytes;
  }

  // The first `count` bytes as an integer of that size, which the caller has found to be in a row.
  Operand gather(const Bytes& bytes, size_t count) const {
    const Type type = integerType(static_cast<unsigned>(8 * count));
    const int64_t lowest = std::min(bytes.offsets[0], bytes.offsets[count - 1]);
    const Operand value =
        bytes.epoch != 0
            ? builder_.load(type, bytes.source, lowest)
            : builder_.resize(lowest == 0 ? bytes.source : builder_.binary(Shr, bytes.source, 8 * lowest),
                              type);
    return bytes.directionOf(count) < 0 ? builder_.compute(BSwap, type, {value}) : value;
  }

  void visit(InstructionId id) {
    const Opcode opcode = (*function_)[id].opcode;
    const bool isPlain = !function_->isVolatile(id);
    if (!isPlain || aliases_.writesMemory(id)) epoch_++;
    if (opcode == Store && isPlain) return visitStore(id);
    if (!isArithmetic(opcode)) run_.clear();
    if (!isPlain || (!isArithmetic(opcode) && opcode != Load) || !isBytes(function_->defs(id)[0].type))
      return;
    const Operand result = function_->defs(id)[0];
    const Bytes bytes = derive(id, bytesOf(result.type));
    if (bytes.source.isNone()) return;
    indices_[result.reg()] = static_cast<uint32_t>(known_.size());
    known_.push_back(bytes);
    if (opcode != Or && opcode != Add && opcode != Xor) return;
    const auto count =
        static_cast<size_t>(std::ranges::count_if(bytes.offsets, [](int64_t it) { return it != zeroByte; }));
    const bool isCurrent = bytes.epoch == 0 || bytes.epoch == epoch_;
    if (!isCurrent || !std::has_single_bit(count) || bytes.directionOf(count) == 0 ||
        !context_->mayRewrite(*function_, id))
      return;
    builder_.copy(result, builder_.resize(gather(bytes, count), result.type));
    function_->remove(builder_.block, id);
  }

  // The last stores of a run, if they fill `size` bytes and can be one. The merged store stands where the
  // last did.
  bool mergeLast(int64_t size) {
    const Place newest = aliases_.placeOf(run_.back());
    size_t count = 0;
    int64_t filled = 0;
    int64_t lowest = newest.offset;
    for (; count < run_.size() && filled < size; count++) {
      const Place place = aliases_.placeOf(run_[run_.size() - 1 - count]);
      filled += static_cast<int64_t>(place.size);
      lowest = std::min(lowest, place.offset);
    }
    if (count < 2 || filled != size) return false;
    const bool isConstant = function_->uses(run_.back())[1].isImmediate();
    Bytes whole = stored(function_->uses(run_.back())[1]);
    uint64_t constant = 0;
    uint64_t covered = 0;
    for (const InstructionId store : std::span(run_).last(count)) {
      const Operand& value = function_->uses(store)[1];
      const int64_t at = aliases_.placeOf(store).offset - lowest;
      const Bytes part = stored(value);
      if (at + bytesOf(value.type) > size || value.isImmediate() != isConstant || part.source != whole.source)
        return false;
      covered |= zeroExtend(-1, bytesOf(value.type)) << at;
      constant |= zeroExtend(value.value, bitsOf(value.type)) << 8 * at;
      std::copy_n(part.offsets.begin(), bytesOf(value.type), whole.offsets.begin() + at);
    }
    const bool suits = isConstant ? size < 8 || fitsSigned(static_cast<int64_t>(constant), 32)
                                  : whole.directionOf(size) != 0;
    if (covered != zeroExtend(-1, static_cast<unsigned>(size)) || !suits ||
        !context_->mayRewrite(*function_, run_.back()))
      return false;
    const Type type = integerType(static_cast<unsigned>(8 * size));
    const Operand value =
        isConstant ? Operand::constant(type, static_cast<int64_t>(constant)) : gather(whole, size);
    const Operand address = builder_.offset(newest.base, lowest);
    if (lowest != 0) aliases_.note((*function_)[run_.back()].previous);
    function_->setOperands(run_.back(), {}, {address, value});
    function_->setRecord(run_.back(), MemoryAccess());  // its alignment was that of another address
    displaceFrom(run_[run_.size() - count]);
    for (const InstructionId store : std::span(run_).last(count).first(count - 1))
      function_->remove(builder_.block, store);
    run_.erase(run_.end() - static_cast<ptrdiff_t>(count), run_.end() - 1);
    return true;
  }

  // From the first of the merged stores to the last, memory is not as the source has it.
  void displaceFrom(InstructionId first) const {
    if (function_->module().sourceMap == nullptr) return;
    for (InstructionId id = first; id != (*function_)[run_.back()].next; id = (*function_)[id].next)
      noteDisplaced(*function_, id);
  }

  // Memory may have changed since a value was loaded, so only a register counts as its source.
  Bytes stored(const Operand& value) const {
    const Bytes bytes = originOf(value);
    return bytes.epoch == 0 ? bytes : bytesOfRegister(value);
  }

  void visitStore(InstructionId id) {
    const Place place = aliases_.placeOf(id);
    const bool suits = isBytes(function_->uses(id)[1].type) && fitsSigned(place.offset, safeOffsetBits);
    if (!suits || (!run_.empty() && !aliases_.placeOf(run_.back()).hasBaseOf(place))) run_.clear();
    if (!suits) return;
    run_.push_back(id);
    for (const int64_t size : {2, 4, 8}) mergeLast(size);
  }

  Function* function_ = nullptr;
  PassContext* context_ = nullptr;
  Aliases aliases_;
  Builder builder_;
  IdVector<RegisterId, uint32_t> indices_;  // into known_
  std::vector<Bytes> known_;
  uint32_t epoch_ = 0;
  std::vector<InstructionId> run_;  // stores through one base, with only arithmetic between them
};

}  // namespace

void mergeAccesses(Function& function, PassContext& context) {
  if (prepareToOptimize(function, context)) context.workspace.scratch<AccessMerger>().run(function, context);
}

}  // namespace usm::passes
