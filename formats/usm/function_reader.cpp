// One pass over the text makes the blocks and instructions. What may depend on text further down waits
// for a pass over those: types, labels, which row a machine instruction is, and the checks of calls.
#include "formats/usm/function_reader.h"

#include <algorithm>

#include "engine/ir/exceptions.h"
#include "engine/ir/verifier.h"
#include "engine/pipeline/workspace.h"
#include "engine/plugin/dialect.h"
#include "formats/usm/assembly_text.h"
#include "formats/usm/exception_text.h"
#include "formats/usm/literals.h"
#include "formats/usm/operand_reader.h"
#include "formats/usm/signatures.h"
#include "formats/usm/vector_literals.h"
#include "formats/usm/written_phis.h"
#include "isa/portable/atomics.h"
#include "isa/portable/call_signatures.h"
#include "isa/portable/intrinsic_names.h"
#include "isa/portable/invoke_targets.h"
#include "isa/portable/opcodes.h"

namespace usm::text {
namespace {

// Bit i is set if use i is the base of an address.
using AddressMask = uint32_t;

AddressMask addressesOf(const OpcodeRow& row) {
  AddressMask mask = 0;
  for (size_t i = 0; i < row.useCount; i++) {
    if (row.use(i).accepts == OperandRole::Accepts::Base) mask |= 1U << i;
  }
  return mask;
}

// What the text of an instruction says that the instruction does not.
struct Written {
  AddressMask addresses = 0;
  bool isUnchecked = false;
};

struct Tables {
  LocalScope scope;
  std::vector<Operand> defs;
  std::vector<Operand> uses;
  IdVector<InstructionId, Written> written;
};

class FunctionReader {
 public:
  FunctionReader(Lexer& lexer, const TypeReader& types, const OpcodeIndex& opcodes,
                 const NestedEnds& nestedEnds, Function& function, Tables& tables)
      : lexer_(lexer),
        types_(types),
        opcodes_(opcodes),
        nestedEnds_(nestedEnds),
        function_(function),
        tables_(tables),
        operands_(lexer, types, function, tables.scope),
        isMachineCode_(function.isa->target != nullptr) {
    tables.written.clear();
  }

  void run() {
    readParameters();
    for (lexer_.skipNewlines(); !lexer_.at(Token::CloseBrace); lexer_.skipNewlines()) {
      if (lexer_.at(Token::Label)) {
        readLabel();
      } else if (lexer_.at(Token::Slot)) {
        readSlotDeclaration();
      } else if (const auto nested = nestedEnds_.find(lexer_.location().offset);
                 nested != nestedEnds_.end()) {
        lexer_.seek(nested->second);
      } else {
        readInstruction();
      }
    }
    const size_t writtenCount = function_.instructionCount();
    const size_t writtenBlockCount = function_.blockCount();
    if (function_.symbol().parent && writtenBlockCount != 0) addOuterBlocks();
    operands_.checkNames();
    for (Operand& parameter : function_.parameters) operands_.resolve(parameter, false);
    for (InstructionId id(0); id.index < writtenCount; id.index++) resolve(id);
    if (writtenBlockCount != 0) closeBlocks(BlockId(writtenBlockCount - 1));
    // Machine instructions touch registers that they do not name, so there the verifier refuses a late phi.
    if (hasLatePhi_ && !isMachineCode_) hoistPhis(function_);
    if (hasPhi_ && hasUnlabelledBlock_) nameUnlabelledPredecessors(function_);
    if (function_.mayHaveInvokes() && !isMachineCode_) separateInvokeEdges(function_);
    operands_.defineLiterals();
  }

 private:
  // The signature has been checked already.
  void readParameters() {
    while (!lexer_.accept(Token::Global)) lexer_.advance();
    for (size_t i = 0; i < function_.signature().parameters.size(); i++) {
      readPassing(lexer_);
      const Type type = types_.readInSignature(lexer_);
      if (lexer_.at(Token::Register)) function_.parameters.push_back(operands_.readRegister(type));
      if (!function_.parameters.empty() && function_.parameters.size() != i + 1) {
        fail(function_.symbol().location, "either all parameters have names or none has");
      }
    }
    if (lexer_.atEllipsis()) lexer_.advance();
    lexer_.expect(Token::OpenBrace, "'{'");
  }

  void startBlock(NameId name) {
    hasUnlabelledBlock_ |= !name && function_.blockCount() != 0;
    block_ = function_.addBlock(name);
    function_.editLayout().push_back(block_);
  }

  void readLabel() {
    lastLabel_ = lexer_.take();
    if (!block_ || function_[block_].first) startBlock(function_.addName(lastLabel_.text));
    operands_.defineLabel(lastLabel_, block_);
  }

  void readSlotDeclaration() {
    const Token name = lexer_.peek();
    const SlotId id = operands_.readSlot();
    if (id.index >= fixedSlotCount) {
      if (id.index != function_.slots.size()) {
        fail(name.location, "slots are declared in order: expected &{}", function_.slots.size());
      }
      function_.slots.push({});
    } else if (std::exchange(isFixedSlotDeclared_[id.index], true)) {
      fail(name.location, "the slot '{}' is declared twice", spelling(name));
    }
    if (!lexer_.acceptWord("size")) lexer_.unexpected("'size'");
    function_.slots[id].size = readCount(lexer_, "a size", TypeTable::sizeLimit);
    function_.slots[id].alignment = readAlignment(lexer_, 1);
    lexer_.expectLineEnd();
  }

  bool atInstructionEnd() const { return lexer_.atLineEnd() || lexer_.at(Token::CloseBrace); }

  bool atTarget() const {
    if (!lexer_.at(Token::Word)) return lexer_.at(Token::Register) || lexer_.at(Token::Type);
    return TypeReader::atType(lexer_) ||
           (!isMachineCode_ && (lexer_.atWord("signext") || lexer_.atWord("zeroext") ||
                                lexer_.atWord("pointer") || lexer_.atWord("inreg")));
  }

  void readTargets() {
    tables_.defs.clear();
    tables_.uses.clear();
    if (!atTarget()) return;
    do {
      tables_.defs.push_back(operands_.readTarget());
    } while (atTarget());
    lexer_.expect(Token::Equals, "'=', with a space before it");
  }

  Opcode readOpcode() {
    if (!tables_.defs.empty() && (!lexer_.at(Token::Word) || TypeReader::atType(lexer_))) return core::Copy;
    const Token name = lexer_.expect(Token::Word, "an instruction");
    const Opcode opcode = opcodes_.find(name.text);
    if (opcode == OpcodeIndex::none || (opcode == core::Unwind && !isMachineCode_)) {
      fail(name.location, "unknown opcode '{}'{}{}", spelling(name), isMachineCode_ ? " on " : "",
           isMachineCode_ ? function_.isa->name : "");
    }
    return opcode;
  }

  // An instruction but for its operands, with whichever record it turns out to need.
  struct Parsed : Instruction {
    MemoryAccess access;
    CallSite site;
    InlineAssembly assembly;
    bool hasCarryFirst = false;
  };

  // The table says which of the two opcodes it is.
  void readIntrinsic(Parsed& instruction) {
    const Token name = lexer_.expect(Token::String, "the intrinsic's name, in quotes");
    const portable::NamedIntrinsic found =
        portable::findIntrinsic(function_.module(), name.text, name.location);
    instruction.opcode = found.opcode;
    instruction.hasCarryFirst = found.hasCarryFirst;
    if (portable::isIntrinsic(found.opcode)) tables_.uses.push_back(found.index);
  }

  void readModifier(Parsed& instruction, Written& written) {
    if (holdsText(instruction.opcode)) {
      instruction.assembly = readInlineAssembly(lexer_, instruction.opcode);
      return;
    }
    if (portable::isIntrinsic(instruction.opcode)) return readIntrinsic(instruction);
    if (!lexer_.at(Token::Word)) return;
    const Location location = lexer_.location();
    const Opcode opcode = instruction.opcode;
    if (lexer_.acceptWord("volatile")) {
      if (!isMachineCode_ && opcode != portable::Load && opcode != portable::Store) {
        fail(location, "only a load or a store can be volatile");
      }
      instruction.access.isVolatile = true;
    }
    if (opcode == portable::Load || opcode == portable::Store)
      instruction.access.alignment = readAlignment(lexer_, 1);
    if (portable::isAtomic(opcode)) {
      instruction.access = portable::readAtomicModifiers(
          opcode, location, [&](std::string_view word) { return lexer_.acceptWord(word); });
    }
    if (!isMachineCode_ && portable::mayWrap(opcode) && lexer_.acceptWord("nsw"))
      instruction.flags |= Instruction::NoSignedWrap;
    if (opcode == core::Copy || function_.rowOf(opcode).has(trait::Conditional)) {
      if (lexer_.acceptWord("likely")) {
        instruction.flags |= Instruction::Likely;
      } else if (lexer_.acceptWord("unlikely")) {
        instruction.flags |= Instruction::Unlikely;
      }
    }
    if (opcode == portable::StackSlot && lexer_.acceptWord("buffer"))
      instruction.flags |= Instruction::Buffer;
    if (isMachineCode_ && function_.rowOf(opcode).has(trait::Call))
      instruction.site.isInvoke = lexer_.acceptWord(invokeWord);
    instruction.site.returnsTwice =
        function_.rowOf(opcode).has(trait::Call) && lexer_.acceptWord("returnstwice");
    if (function_.rowOf(opcode).has(trait::Call)) instruction.site.convention = readConvention(lexer_);
    if (!portable::isCall(opcode)) return;
    if (opcode == portable::TailCall) {
      instruction.site.forwardsRest = lexer_.acceptWord("forward");
    } else if (lexer_.acceptWord("tail")) {
      instruction.site.tail = TailPolicy::Allowed;
    } else if (lexer_.acceptWord("notail")) {
      instruction.site.tail = TailPolicy::Never;
    }
    instruction.site.isNoBuiltin = lexer_.acceptWord("nobuiltin");
    written.isUnchecked = lexer_.acceptWord("unchecked");
  }

  void readUses(Parsed& instruction, Written& written) {
    std::vector<Operand>& uses = tables_.uses;
    if (instruction.opcode == core::Landing) return readClauses(lexer_, operands_, uses);
    if (instruction.opcode == portable::TypeId) uses.push_back(readExceptionType(lexer_, operands_));
    if (function_.rowOf(instruction.opcode).has(trait::Text)) {
      std::string storage;
      for (const char byte : textOf(lexer_.expect(Token::String, "a string"), storage))
        uses.push_back(Operand::constant(Type::I8, byte));
      if (!atInstructionEnd()) lexer_.expectLineEnd();
    }
    while (!atInstructionEnd()) {
      if (lexer_.at(Token::OpenBracket)) {
        written.addresses |= 1U << std::min(uses.size(), OpcodeRow::roleLimit);
        operands_.readAddress(uses);
      } else if (portable::isCall(instruction.opcode) && lexer_.atEllipsis()) {
        if (uses.empty() || instruction.site.isVariadic()) lexer_.unexpected("an operand");
        instruction.site.fixedCount = static_cast<uint32_t>(uses.size() - 1);
        lexer_.advance();
      } else if (portable::isOnLanes(instruction.opcode) && tables_.defs.size() == 1) {
        const Type target = function_.registers[tables_.defs[0].reg()].type;
        uses.push_back(operands_.readOperand(impliedTypeOf(instruction.opcode, target, uses.size())));
      } else {
        uses.push_back(operands_.readOperand());
        // The address of an operand in memory.
        if (instruction.opcode == core::Asm && (uses.back().isRegister() || uses.back().isMachine()))
          uses.back().value = readOffset(lexer_);
      }
    }
  }

  void supplySecondLabel() {
    std::vector<Operand>& uses = tables_.uses;
    if (std::ranges::count_if(uses, &Operand::isBlock) != 1) return;
    uses.insert(std::ranges::find_if(uses, &Operand::isBlock) + 1,
                operands_.provisionalOperandFor(BlockId(function_.blockCount())));
    lastFallingJump_ = InstructionId(function_.instructionCount());
  }

  std::array<Operand, 2> takeSuccessors(Location invoke) {
    std::vector<Operand>& uses = tables_.uses;
    if (uses.size() < 3 || !uses.back().isBlock() || !uses.end()[-2].isBlock())
      fail(invoke, "'invoke' ends with two labels: where to go on return, and the landing pad");
    const std::array successors{uses.end()[-2], uses.back()};
    uses.resize(uses.size() - 2);
    return successors;
  }

  void readInstruction() {
    if (!block_) startBlock({});
    Parsed parsed{{.location = lexer_.location()}};
    Written written;
    readTargets();
    const bool isInvoke = !isMachineCode_ && lexer_.acceptWord(invokeWord);
    parsed.opcode = isInvoke ? Opcode{portable::Call} : readOpcode();
    readModifier(parsed, written);
    readUses(parsed, written);
    const std::array<Operand, 2> successors =
        isInvoke ? takeSuccessors(parsed.location) : std::array<Operand, 2>();
    if (parsed.hasCarryFirst) {
      portable::moveCarryLast(tables_.defs);
      portable::moveCarryLast(tables_.uses);
    }
    const OpcodeRow& row = function_.rowOf(parsed.opcode);
    if (row.has(trait::Conditional)) supplySecondLabel();
    if (parsed.opcode == core::Phi) {
      const InstructionId previous = function_[block_].last;
      hasLatePhi_ |= previous && !function_.isPhi(previous);
      hasPhi_ = true;
    }
    const InstructionId id =
        function_.append(block_, parsed.opcode, tables_.defs, tables_.uses, parsed.location);
    function_[id].flags = parsed.flags;
    if (holdsText(parsed.opcode)) {
      function_.setRecord(id, parsed.assembly);
    } else if (parsed.site != CallSite()) {
      function_.setRecord(id, parsed.site);
    } else {
      function_.setRecord(id, parsed.access);
    }
    tables_.written.push(written);
    if (isInvoke) {
      makeInvoke(function_, block_, successors[0].block(), successors[1].block());
      tables_.written.push({});
    }
    if (row.has(trait::Terminator) || isInvoke) block_ = {};
  }

  void resolve(InstructionId id) {
    const bool isCall = portable::isCall(function_[id].opcode);
    const bool keepsAggregates = isCall || function_.rowOf(id).has(trait::CallsThrough);
    for (Operand& operand : function_.operands(id)) operands_.resolve(operand, keepsAggregates);
    if (isMachineCode_) return chooseRow(id);
    if (!isCall || tables_.written[id].isUnchecked) return;
    if (const Signature* signature = portable::calleeSignature(function_, id))
      portable::applySignature(function_, id, *signature);
  }

  void chooseRow(InstructionId id) {
    Instruction& instruction = function_[id];
    const std::string_view name = function_.rowOf(id).name();
    for (const Operand& use : function_.uses(id)) {
      if (use.isSlot() && use.id >= function_.slots.size())
        fail(instruction.location, "unknown frame slot '&{}'", use.id);
    }
    for (; instruction.opcode != OpcodeIndex::none;
         instruction.opcode = opcodes_.nextOfSameName(instruction.opcode)) {
      const OpcodeRow& row = function_.rowOf(id);
      if (addressesOf(row) != tables_.written[id].addresses) continue;
      if (core::owns(instruction.opcode) || matchesRow(function_, id, row)) return;
    }
    fail(instruction.location, "'{}' cannot take these operands on {}", name, function_.isa->name);
  }

  void addOuterBlocks() {
    for (const Dialect* dialect : function_.module().dialects) {
      if (dialect->outerBlockRow != nullptr)
        operands_.addOuterBlocks(dialect->opcodeOf(dialect->outerBlockRow - dialect->rows.data()));
    }
  }

  void closeBlocks(BlockId lastWritten) {
    const InstructionId end = function_[lastWritten].last;
    if (!end) fail(lastLabel_.location, "the label '{}' marks no instruction", spelling(lastLabel_));
    if (block_ || end == lastFallingJump_) {
      fail(function_[end].location, "control falls off the end of '@{}'", function_.symbol().name);
    }
    for (const BlockId block : function_.layout()) {
      const InstructionId last = function_[block].last;
      if (!function_.rowOf(last).has(trait::Terminator)) {
        function_.appendJump(block, BlockId(block.index + 1), function_[last].location);
      }
    }
  }

  Lexer& lexer_;
  const TypeReader& types_;
  const OpcodeIndex& opcodes_;
  const NestedEnds& nestedEnds_;
  Function& function_;
  Tables& tables_;
  OperandReader operands_;
  const bool isMachineCode_;

  BlockId block_;  // invalid after a terminator
  Token lastLabel_;
  InstructionId lastFallingJump_;
  std::array<bool, fixedSlotCount> isFixedSlotDeclared_{};
  bool hasPhi_ = false;
  bool hasLatePhi_ = false;
  bool hasUnlabelledBlock_ = false;
};

}  // namespace

void readFunction(Lexer lexer, const TypeReader& types, const OpcodeIndex& opcodes,
                  const NestedEnds& nestedEnds, Function& function, Workspace& workspace) {
  FunctionReader(lexer, types, opcodes, nestedEnds, function, workspace.scratch<Tables>()).run();
  verify(function, workspace);
  if (function.mayHaveInvokes() && function.isa->target == nullptr)
    portable::assignTargetsOnReturn(function, workspace);
}

}  // namespace usm::text
