#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/ir/module.h"
#include "engine/ir/records.h"
#include "engine/ir/value_locations.h"
#include "engine/ir/variable_notes.h"

namespace usm {

struct Instruction {
  enum Flag : uint16_t {
    Swapped = 1U << 0,  // the allocator has exchanged the first two uses
    // Of a portable add, sub or mul: if the signed result does not fit, nothing observable may depend on it.
    NoSignedWrap = 1U << 1,
    // Of a conditional jump: it goes to its first block nearly always, or hardly ever. Of a move: the value
    // is nearly always, or hardly ever, other than zero.
    Likely = 1U << 2,
    Unlikely = 1U << 3,
    Rematerialized = 1U << 4,  // the allocator has added it to repeat a definition
    Buffer = 1U << 5,          // of a slot: it holds an array, which a stack protector is to guard
  };

  static constexpr uint16_t hints = Likely | Unlikely;

  Opcode opcode = 0;
  uint16_t flags = 0;
  uint32_t firstOperand = 0;  // definitions, then uses
  uint32_t defCount = 0;
  uint32_t useCount = 0;
  InstructionId previous;
  InstructionId next;
  Location location;
  RecordId record;
};
static_assert(sizeof(Instruction) == 32);

// Phis come first and exactly one terminator last: nothing falls through.
struct Block {
  InstructionId first;
  InstructionId last;
  NameId name;
  bool isAligned = false;  // in finished code: worth starting at a boundary. Text does not keep it
};

struct Register {
  NameId name;
  Type type = Type::None;
  MachineRegister home = noMachineRegister;  // the machine register of which this is a version
  bool isVersion = false;                    // prints as its name and a number: %a_0, %a_1, ...
};

// A piece of a machine function's frame.
struct Slot {
  uint64_t size = 0;
  uint32_t alignment = 1;
};

// Every function has these three slots.
constexpr SlotId incomingSlot(0);  // the arguments that the caller put on the stack
constexpr SlotId outgoingSlot(1);  // where stack arguments go: always at the stack pointer
constexpr SlotId dynamicSlot(2);   // just above those: the newest dynamic allocation
constexpr size_t fixedSlotCount = 3;

// What holds for all of a function's prologues.
struct BuiltFrame {
  UnwindState whole;                      // after each of them
  std::array<int32_t, 64> saveOffsets{};  // by machine register, from the caller's stack pointer
};

// Operands to copy into a new instruction. They must not lie in the function itself, whose arrays move.
struct OperandList : std::span<const Operand> {
  OperandList() = default;
  OperandList(std::initializer_list<Operand> list) : span(list.begin(), list.size()) {}
  OperandList(std::span<const Operand> list) : span(list) {}
  OperandList(const std::vector<Operand>& list) : span(list) {}
};

// The one container for portable and machine code. Ids stay valid, and a removed instruction stays
// readable; references and spans last only until something of their kind is added.
class Function {
 public:
  // Empties the function for another body and keeps its memory.
  void reset(const Module& owner, SymbolId name);

  void reserve(size_t blocks, size_t instructions, size_t operands) {
    blocks_.reserve(blocks);
    layout_.reserve(blocks);
    instructions_.reserve(instructions);
    operands_.reserve(operands);
  }

  const Module& module() const { return *module_; }
  // Makes it the body of another symbol. The caller sees to the operands that name symbols.
  void moveTo(const Module& owner, SymbolId name) {
    module_ = &owner;
    rows_ = owner.rows.data();
    symbol_ = name;
  }
  SymbolId symbolId() const { return symbol_; }
  const Symbol& symbol() const { return module_->symbols[symbol_]; }
  const Signature& signature() const { return symbol().signature; }

  NameId addName(std::string_view name) { return names_.push(name); }
  std::string_view nameOf(NameId name) const { return name ? names_[name] : std::string_view(); }

  RegisterId addRegister(Type type, NameId name = {}) { return registers.push({name, type}); }
  Operand addTemporary(Type type) { return Operand::of(addRegister(type), type); }
  Operand operandFor(RegisterId reg) const { return Operand::of(reg, registers[reg].type); }

  // For machine code: a vector in read-only data, as the base of an address. It is an Immediate of that type,
  // and equal ones are equal operands. It has at most constantLimit bytes.
  Operand addConstant(Type vector, std::string_view bytes);
  std::string_view bytesOfConstant(const Operand& constant) const {
    return {constants_[constant.id].data(), accessedBytesOf(constant.type)};
  }
  static constexpr size_t constantLimit = 32;

  // A new block is no part of the function until it is in the layout.
  BlockId addBlock(NameId name = {}) { return blocks_.push({.name = name}); }
  const Block& operator[](BlockId block) const { return blocks_[block]; }
  void align(BlockId block) { blocks_[block].isAligned = true; }
  size_t blockCount() const { return blocks_.size(); }
  BlockId entry() const { return layout_.front(); }
  const std::vector<BlockId>& layout() const { return layout_; }
  std::vector<BlockId>& editLayout() {
    analysisStamp_ = 0;
    return layout_;
  }

  Instruction& operator[](InstructionId id) { return instructions_[id]; }
  const Instruction& operator[](InstructionId id) const { return instructions_[id]; }
  size_t instructionCount() const { return instructions_.size(); }  // removed ones too
  const OpcodeRow& rowOf(Opcode opcode) const { return *rows_[opcode]; }
  const OpcodeRow& rowOf(InstructionId id) const { return rowOf(instructions_[id].opcode); }

  std::span<Operand> operands(InstructionId id) {
    return slice(id, 0, (*this)[id].defCount + (*this)[id].useCount);
  }
  std::span<Operand> defs(InstructionId id) { return slice(id, 0, (*this)[id].defCount); }
  std::span<Operand> uses(InstructionId id) { return slice(id, (*this)[id].defCount, (*this)[id].useCount); }
  std::span<const Operand> operands(InstructionId id) const { return mutableThis().operands(id); }
  std::span<const Operand> defs(InstructionId id) const { return mutableThis().defs(id); }
  std::span<const Operand> uses(InstructionId id) const { return mutableThis().uses(id); }

  // Those of removed instructions too, in no order. One sweep over them is cheaper than a walk of the code.
  std::span<const Operand> allOperands() const { return {operands_.begin(), operands_.size()}; }

  // Makes an instruction that is in no block yet.
  InstructionId create(Opcode opcode, OperandList defs, OperandList uses, Location location) {
    return instructions_.push({.opcode = opcode,
                               .firstOperand = addOperands(defs, uses),
                               .defCount = static_cast<uint32_t>(defs.size()),
                               .useCount = static_cast<uint32_t>(uses.size()),
                               .location = location});
  }
  void setOperands(InstructionId id, OperandList defs, OperandList uses) {
    Instruction& instruction = instructions_[id];
    instruction.firstOperand = addOperands(defs, uses);
    instruction.defCount = static_cast<uint32_t>(defs.size());
    instruction.useCount = static_cast<uint32_t>(uses.size());
    if (!instruction.record) instruction.record = {};  // a phi's spare room stays behind
  }
  // A copy, in no block yet, of an instruction of `from`, which may be this function.
  InstructionId clone(const Function& from, InstructionId original);

  MemoryAccess accessOf(InstructionId id) const { return recordOf(id, RecordId::Access, accesses_); }
  CallSite callSiteOf(InstructionId id) const { return recordOf(id, RecordId::Call, callSites_); }
  InlineAssembly assemblyOf(InstructionId id) const { return recordOf(id, RecordId::Assembly, assemblies_); }
  UnwindState unwindStateOf(InstructionId id) const { return recordOf(id, RecordId::Unwind, unwindStates_); }
  bool isVolatile(InstructionId id) const { return accessOf(id).isVolatile; }
  // Whether its operands say all that there is to say of the call.
  bool isPlainCall(InstructionId id) const { return callSiteOf(id) == CallSite(); }
  void setRecord(InstructionId id, const MemoryAccess& access) {
    setRecord(id, RecordId::Access, accesses_, access);
  }
  void setRecord(InstructionId id, const CallSite& site) {
    hasCallThatReturnsTwice_ |= site.returnsTwice;
    mayHaveInvokes_ |= site.isInvoke;
    setRecord(id, RecordId::Call, callSites_, site);
  }
  void setRecord(InstructionId id, const InlineAssembly& assembly) {
    setRecord(id, RecordId::Assembly, assemblies_, assembly);
  }
  void setRecord(InstructionId id, const UnwindState& state) {
    setRecord(id, RecordId::Unwind, unwindStates_, state);
  }
  // Gives the instruction the record, if any, of an instruction of `from`, which may be this function.
  void copyRecord(InstructionId id, const Function& from, InstructionId original) {
    if (from[original].record) copyRecordOf(id, from, original);
  }

  // An invalid `position` means the end of the block.
  void insertBefore(BlockId block, InstructionId position, InstructionId id) {
    Block& list = blocks_[block];
    InstructionId& before = position ? instructions_[position].previous : list.last;
    instructions_[id].previous = before;
    instructions_[id].next = position;
    (before ? instructions_[before].next : list.first) = id;
    before = id;
    if (!position) analysisStamp_ = 0;
  }
  InstructionId append(BlockId block, Opcode opcode, OperandList defs, OperandList uses, Location location) {
    const InstructionId id = create(opcode, defs, uses, location);
    insertBefore(block, {}, id);
    return id;
  }
  void remove(BlockId block, InstructionId id) {
    const Instruction& instruction = instructions_[id];
    if (variables.hasNotes()) [[unlikely]]
      variables.move({block, id}, {block, instruction.previous});
    (instruction.previous ? instructions_[instruction.previous].next : blocks_[block].first) =
        instruction.next;
    (instruction.next ? instructions_[instruction.next].previous : blocks_[block].last) =
        instruction.previous;
    if (!instruction.next) analysisStamp_ = 0;
  }
  // Moves all of `from`'s instructions to the end of `to`.
  void splice(BlockId to, BlockId from);
  // Moves the instructions that follow `id`, which is no terminator, to a new block, and leaves `id` last.
  BlockId splitAfter(BlockId block, InstructionId id);
  // The only way to change a terminator's Block operand.
  void retarget(Operand& successor, BlockId block) {
    successor.id = block.index;
    analysisStamp_ = 0;
  }
  // Says whether a conditional jump is likely to go to its first block.
  void hint(InstructionId jump, bool isLikely) {
    instructions_[jump].flags |= isLikely ? Instruction::Likely : Instruction::Unlikely;
    analysisStamp_ = 0;
  }
  InstructionId appendJump(BlockId block, BlockId successor, Location location) {
    return append(block, isa->opcodeOf(isa->jumpRow), {}, {Operand::of(successor)}, location);
  }

  // Puts a phi with no inputs, and room for `inputCount`, at the top of the block.
  InstructionId addPhi(BlockId block, Operand result, size_t inputCount);
  void addPhiInput(InstructionId phi, BlockId predecessor, Operand value);

  // Visits a block's instructions. The body may remove the current one or insert next to it; what it
  // inserts is not visited.
  class InstructionCursor {
   public:
    InstructionCursor(const Function& function, InstructionId first) : function_(&function), next_(first) {
      ++*this;
    }
    InstructionId operator*() const { return current_; }
    void operator++() {
      current_ = next_;
      if (current_) next_ = (*function_)[current_].next;
    }
    bool operator!=(std::nullptr_t) const { return static_cast<bool>(current_); }
    InstructionCursor begin() const { return *this; }
    static std::nullptr_t end() { return nullptr; }

   private:
    const Function* function_;
    InstructionId current_;
    InstructionId next_;
  };
  InstructionCursor instructionsOf(BlockId block) const { return {*this, blocks_[block].first}; }
  bool isPhi(InstructionId id) const { return instructions_[id].opcode == core::Phi; }
  bool hasPhis(BlockId block) const { return isPhi(blocks_[block].first); }
  InstructionId firstAfterPhis(BlockId block) const;

  When keepsFramePointer() const {
    return readsFramePointer ? When::Always : symbol().options.keepsFramePointer;
  }
  bool asksForFrame() const { return (*this)[blocks_[entry()].first].opcode == core::Entry; }
  // Whether it names a function of the setjmp family, or has a call that is marked as one.
  bool mayReturnTwice() const;
  bool mayHaveInvokes() const { return mayHaveInvokes_; }

  const Isa* isa = nullptr;
  IdVector<RegisterId, Register> registers;
  // One per parameter of the signature. Empty in machine code that does not name its parameters.
  std::vector<Operand> parameters;
  // Machine code in SSA form: the registers that stand for what machine registers hold on entry.
  std::vector<RegisterId> entryValues;
  IdVector<SlotId, Slot> slots;
  // None until the frame is built, and in machine code that has come with its own prologue.
  std::optional<BuiltFrame> builtFrame;
  ValueLocations valueLocations;
  VariableNotes variables;
  bool isSsa = false;
  bool readsFramePointer = false;  // in machine code, which then needs a frame record
  // Its reader has checked that each register is assigned once, above all of its uses.
  bool isReadAsSsa = false;
  mutable bool isRewritten = true;  // by an optimisation, since its values were last numbered
  // It starts as the module's. A reader may clear it, and must then set it if any operand has more than 64
  // bits.
  bool mayHaveWideIntegers = true;
  bool mayHaveVectors = true;  // in the same way
  bool isAllocated = false;    // no virtual register, phi or move is left

 private:
  friend struct Inserter;

  [[gnu::always_inline]] uint32_t addOperands(OperandList defs, OperandList uses) {
    const auto first = static_cast<uint32_t>(operands_.size());
    Operand* place = operands_.extend(defs.size() + uses.size());
    for (const Operand& operand : defs) *place++ = operand;
    for (const Operand& operand : uses) *place++ = operand;
    return first;
  }
  std::span<Operand> slice(InstructionId id, size_t skip, size_t count) {
    return {operands_.begin() + instructions_[id].firstOperand + skip, count};
  }
  Function& mutableThis() const { return const_cast<Function&>(*this); }
  void reservePhiUses(InstructionId phi, size_t useCount);
  template <class Record>
  Record recordOf(InstructionId id, RecordId::Kind kind, const std::vector<Record>& table) const {
    const RecordId record = instructions_[id].record;
    return record.kind() == kind ? table[record.index()] : Record();
  }
  // Neighbours often have equal records, and then share one.
  template <class Record>
  void setRecord(InstructionId id, RecordId::Kind kind, std::vector<Record>& table, const Record& record) {
    instructions_[id].record = {};
    if (record == Record()) return;
    if (table.empty() || table.back() != record) table.push_back(record);
    instructions_[id].record.set(kind, table.size() - 1);
  }
  void copyRecordOf(InstructionId id, const Function& from, InstructionId original);

  const Module* module_ = nullptr;
  const OpcodeRow* const* rows_ = nullptr;
  SymbolId symbol_;
  IdVector<InstructionId, Instruction> instructions_;
  FlatArray<Operand> operands_;
  IdVector<BlockId, Block> blocks_;
  std::vector<BlockId> layout_;
  IdVector<NameId, std::string_view> names_;
  std::vector<MemoryAccess> accesses_;
  std::vector<CallSite> callSites_;
  std::vector<InlineAssembly> assemblies_;
  std::vector<UnwindState> unwindStates_;
  using ConstantBytes = std::array<char, constantLimit>;
  std::vector<ConstantBytes> constants_;
  std::map<ConstantBytes, uint32_t> constantIds_;
  bool hasCallThatReturnsTwice_ = false;
  bool mayHaveInvokes_ = false;

  // Set by the workspace that analysed the control flow, and cleared by any edit that may change it.
  friend class Workspace;
  mutable uint64_t analysisStamp_ = 0;
};

// A place in a function at which instructions are added, in order.
struct Inserter {
  Function* function = nullptr;
  BlockId block;
  InstructionId before;  // invalid: the end of the block
  Location location;

  // Inlined, it writes the operands where they will stay, and not first into a list.
  [[gnu::always_inline]] InstructionId add(Opcode opcode, OperandList defs, OperandList uses) const {
    return link(opcode, function->addOperands(defs, uses), static_cast<uint32_t>(defs.size()),
                static_cast<uint32_t>(uses.size()));
  }

  void note(const VariableNote& note) const {
    function->variables.append({block, before ? (*function)[before].previous : (*function)[block].last},
                               note);
  }

 private:
  [[gnu::noinline]] InstructionId link(Opcode opcode, uint32_t firstOperand, uint32_t defCount,
                                       uint32_t useCount) const {
    // As a tail call, so that the usual path saves no registers.
    if (function->instructions_.isFull()) [[unlikely]]
      return growAndLink(opcode, firstOperand, defCount, useCount);
    return pushAndLink(opcode, firstOperand, defCount, useCount);
  }
  [[gnu::noinline, gnu::cold]] InstructionId growAndLink(Opcode opcode, uint32_t firstOperand,
                                                         uint32_t defCount, uint32_t useCount) const {
    return pushAndLink(opcode, firstOperand, defCount, useCount);
  }
  [[gnu::always_inline]] InstructionId pushAndLink(Opcode opcode, uint32_t firstOperand, uint32_t defCount,
                                                   uint32_t useCount) const {
    const InstructionId id = function->instructions_.push({.opcode = opcode,
                                                           .firstOperand = firstOperand,
                                                           .defCount = defCount,
                                                           .useCount = useCount,
                                                           .location = location});
    function->insertBefore(block, before, id);
    return id;
  }
};

}  // namespace usm
