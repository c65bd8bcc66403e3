// Each instruction becomes an `asm` whose operands are the registers that it writes and reads. From there on
// it is machine code like any other to the scheme and the printer.
#include "driver/assembly/assembly_ssa.h"

#include <algorithm>

#include "assembly/analysis/code_map.h"
#include "assembly/assign/file_analysis.h"
#include "formats/usm/literals.h"
#include "formats/usm/printer.h"
#include "passes/passes.h"

namespace usm {
namespace {

using namespace assembly;

class Lifter {
 public:
  Lifter(const Listing& listing, Module& module)
      : listing_(listing),
        file_(*listing.registers),
        conventions_(listing.syntax->conventions),
        analysis_(listing),
        module_(module) {
    for (const Mention& mention : listing.mentions) {
      if (mention.bank == Bank::Float) vectorBytes_ |= mention.reads;
    }
  }

  const Routines& routines() const { return analysis_.routines; }

  void lift(RoutineId id, Function& function) {
    routine_ = &analysis_.routines.all[id];
    requireAnalysable(listing_, *routine_);
    function_ = &function;
    const Label& label = listing_.labels[routine_->label];
    const SymbolId symbol = module_.intern(label.name, {});
    module_.symbols[symbol].kind = Symbol::Kind::Function;
    module_.symbols[symbol].isDefined = true;
    module_.symbols[symbol].linkage = label.isWeak     ? Linkage::Weak
                                      : label.isGlobal ? Linkage::Exported
                                                       : Linkage::Local;
    function.reset(module_, symbol);
    addVirtuals();
    for (const CodeBlock& block : routine_->blocks)
      function.editLayout().push_back(function.addBlock(nameOf(block)));
    std::ranges::stable_sort(function.editLayout().begin() + 1, function.editLayout().end(), {},
                             [&](BlockId block) { return routine_->blocks[block].start; });
    mentioned_ = mentionedBy(listing_, *routine_);
    const Boundaries boundaries = analysis_.liveness.boundariesOf(id);
    for (BlockId block(0); block.index < routine_->blocks.size(); block.index++)
      liftBlock(block, boundaries.blocks[block]);
  }

 private:
  void addVirtuals() {
    variables_.emplace(listing_, *routine_);
    for (Variable variable = Variables::firstVirtual; variable < variables_->count(); variable++) {
      const auto& [name, bank] = (*variables_)[variable];
      function_->addRegister(file_.registers[file_.cConvention().results[static_cast<size_t>(bank)][0]].type,
                             function_->addName(name));
    }
  }

  NameId nameOf(const CodeBlock& block) const {
    const Statement& start = listing_.statements[block.start];
    if (start.kind != Statement::Kind::Label) return {};
    const std::string_view name = listing_.labels[start.label].name;
    return function_->addName(name.substr(name.starts_with('.') ? 1 : 0));
  }

  static void addOnce(std::vector<Operand>& operands, const Operand& operand) {
    if (std::ranges::count(operands, operand) == 0) operands.push_back(operand);
  }
  static void addAll(std::vector<Operand>& operands, RegisterMask registers) {
    for (const MachineRegister reg : RegistersIn{registers}) addOnce(operands, Operand::machine(reg));
  }

  void addMentions(const Statement& statement) {
    for (const Mention& mention : listing_.mentionsOf(statement)) {
      const Operand operand =
          mention.isVirtual() ? function_->operandFor(
                                    RegisterId(variables_->of(statement, mention) - Variables::firstVirtual))
                              : Operand::machine(mention.reg);
      const ByteMask whole = mention.bank == Bank::Special ? conventions_.allFlags
                             : mention.bank == Bank::Float ? vectorBytes_
                                                           : lowBytes(8);
      const bool writes = (mention.writes & whole) != 0;
      if (writes) addOnce(defs_, operand);
      if (mention.reads != 0 || (writes && (whole & ~mention.writes) != 0)) addOnce(uses_, operand);
    }
  }

  // By the convention, and by what a callee in this file really does.
  void addArguments(const Boundary& boundary, RoutineId callee) {
    if (!callee || analysis_.routines.all[callee].followsConvention)
      addAll(uses_, analysis_.classes.arguments);
    addAll(uses_, registersIn(boundary.reads) | boundary.guessed | maskOf(file_.stackPointer));
  }

  void addCall(const Statement& call, const Boundary& boundary, RoutineId callee) {
    const bool isHelper = callee && !analysis_.routines.all[callee].followsConvention;
    addArguments(boundary, callee);
    if (!callee && !call.control.callsDescriptor) return addAll(defs_, analysis_.classes.results);
    // The scheme takes every other scratch register for lost.
    addAll(uses_, boundary.survives & analysis_.classes.scratch);
    addAll(defs_, boundary.defines | (boundary.survives & analysis_.classes.scratch) |
                      (callee && !isHelper ? analysis_.classes.results : 0));
    if (isHelper && !listing_.isFromCompiler && conventions_.flags != noMachineRegister)
      addOnce(defs_, Operand::machine(conventions_.flags));
  }

  void addExit(const Boundary& boundary, const CodeBlock& block) {
    if (block.exit != CodeBlock::Exit::Return) addArguments(boundary, block.tailCallee);
    if (block.exit == CodeBlock::Exit::Return && routine_->followsConvention)
      addAll(uses_, analysis_.classes.results);
    addAll(uses_, registersIn(boundary.reads) | (boundary.keeps & mentioned_) | maskOf(file_.stackPointer) |
                      maskOf(conventions_.link));
  }

  void emit(BlockId block, Opcode opcode, std::string_view text) {
    std::string spaced(text);
    std::ranges::replace(spaced, '\t', ' ');
    const InstructionId id = function_->append(block, opcode, defs_, uses_, {});
    function_->setRecord(id, InlineAssembly{std::move(spaced)});
    defs_.clear();
    uses_.clear();
  }

  void liftBlock(BlockId block, const Boundaries::OfBlock& boundaries) {
    const CodeBlock& code = routine_->blocks[block];
    std::string_view transfer;
    for (const StatementId id : routine_->instructionsOf(block)) {
      const Statement& statement = listing_.statements[id];
      addMentions(statement);
      const bool calls = isCall(statement.control.flow) && boundaries.call;
      if (calls) addCall(statement, *boundaries.call, code.callee);
      if (calls || statement.control.flow == Flow::Next) {
        emit(block, calls ? core::AsmCall : core::Asm, statement.text);
      } else {
        transfer = statement.text;
      }
    }
    const auto successors = routine_->successorsOf(block);
    if (transfer.empty() && successors.size() == 1 && !boundaries.exit) {
      function_->appendJump(block, successors[0].to, {});
      return;
    }
    if (!successors.empty() || !boundaries.exit) {
      const BlockId leaving = boundaries.exit ? function_->addBlock() : BlockId();
      if (leaving) uses_.push_back(Operand::of(leaving));
      for (const CodeBlock::Edge& edge : successors) uses_.push_back(Operand::of(edge.to));
      emit(block, core::AsmJump, std::exchange(transfer, {}));
      if (!leaving) return;
      function_->editLayout().push_back(block = leaving);
    }
    addExit(boundaries.exit.value(), code);
    emit(block, core::AsmReturn, transfer);
  }

  const Listing& listing_;
  const RegisterFile& file_;
  const Conventions& conventions_;
  const FileAnalysis analysis_;
  Module& module_;
  ByteMask vectorBytes_ = lowBytes(8);  // those that the file ever reads
  const Routine* routine_ = nullptr;
  Function* function_ = nullptr;
  std::optional<Variables> variables_;
  RegisterMask mentioned_ = 0;
  std::vector<Operand> defs_;
  std::vector<Operand> uses_;
};

}  // namespace

std::string printAssemblySsa(AssemblyInput& input) {
  Module module({}, input.registry->isas().front(), input.registry->rows());
  module.isa = input.listing.isa;
  Lifter lifter(input.listing, module);
  std::string text;
  text::printModuleHead(module, *module.isa, text);
  Workspace workspace;
  PassContext context{workspace};
  Function function;
  for (RoutineId id(0); id.index < lifter.routines().all.size(); id.index++) {
    lifter.lift(id, function);
    passes::buildSsa(function, context);
    text::printFunction(function, text);
  }
  return text;
}

}  // namespace usm
