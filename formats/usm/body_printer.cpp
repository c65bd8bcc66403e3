#include "formats/usm/body_printer.h"

#include <map>

#include "engine/plugin/target.h"
#include "formats/usm/assembly_text.h"
#include "formats/usm/exception_text.h"
#include "formats/usm/literals.h"
#include "formats/usm/local_names.h"
#include "formats/usm/machine_names.h"
#include "formats/usm/signatures.h"
#include "formats/usm/type_printer.h"
#include "formats/usm/vector_literals.h"
#include "isa/portable/atomics.h"
#include "isa/portable/call_signatures.h"
#include "isa/portable/intrinsic_names.h"
#include "isa/portable/opcodes.h"

namespace usm::text {
namespace {

constexpr OperandRole noRole;

// Every word of an instruction is printed with a space before it.
class BodyPrinter {
 public:
  BodyPrinter(const Function& function, std::string& output)
      : function_(function),
        module_(function.module()),
        target_(function.isa->target),
        names_(function),
        output_(output),
        cursor_(function.valueLocations) {}

  void run() {
    printSignature(module_, function_.symbol(), parameterNames(), output_);
    output_ += " {\n";
    for (SlotId id(0); id.index < function_.slots.size(); id.index++) printSlotDeclaration(id);
    const std::vector<BlockId>& layout = function_.layout();
    for (size_t i = 0; i < layout.size(); i++) {
      nextBlock_ = i + 1 < layout.size() ? layout[i + 1] : BlockId();
      ((output_ += '.') += names_.blocks[layout[i]]) += '\n';
      shownLocations_.clear();
      for (const InstructionId id : function_.instructionsOf(layout[i])) {
        if (!function_.valueLocations.isEmpty()) printLocationsBefore(id);
        printInstruction(id);
      }
    }
    output_ += "}\n";
  }

 private:
  std::string_view machineName(MachineRegister reg) const {
    return target_->registerFile().registers[reg].name;
  }

  std::string_view nameOf(const Operand& reg) const {
    return reg.isMachine() ? machineName(reg.machineRegister()) : names_.registers[reg.reg()];
  }

  MachineRegister homeOf(const Operand& operand) const {
    if (operand.isMachine()) return operand.machineRegister();
    return operand.isRegister() ? function_.registers[operand.reg()].home : noMachineRegister;
  }

  // The machine register that has to be written after the operand, if any.
  MachineRegister placeOf(const Operand& operand, const OperandRole& role) const {
    const MachineRegister home = homeOf(operand);
    const MachineRegister implied = home != noMachineRegister ? home : role.fixed;
    return target_ == nullptr || operand.detail == implied ? noMachineRegister : operand.detail;
  }

  std::vector<std::string> parameterNames() const {
    std::vector<std::string> names;
    for (const Operand& parameter : function_.parameters) {
      std::string& name = names.emplace_back("%").append(nameOf(parameter));
      const MachineRegister place = placeOf(parameter, noRole);
      if (place != noMachineRegister) (name += " :") += machineName(place);
    }
    return names;
  }

  void printWord(std::string_view sigil, std::string_view text) { ((output_ += ' ') += sigil) += text; }
  void printTypeWord(Type type) { printType(module_.types, type, output_ += ' '); }

  void printSlot(SlotId id) {
    printWord("&",
              id.index < fixedSlotCount ? std::string(fixedSlotNames[id.index]) : std::to_string(id.index));
  }

  void printSlotDeclaration(SlotId id) {
    const Slot& slot = function_.slots[id];
    if (id.index < fixedSlotCount && slot.size == 0 && slot.alignment == 1) return;
    output_ += "   ";
    printSlot(id);
    output_ += fmt::format(" size #{} align #{}\n", slot.size, slot.alignment);
  }

  void printRegister(const Operand& reg, bool isTarget) {
    if (isAggregate(reg.type)) {
      printTypeWord(reg.type);
    } else if (homeOf(reg) == noMachineRegister && (isTarget || names_.isAssigned[reg.reg()] == 0) &&
               function_.registers[reg.reg()].type != Type::None) {
      printTypeWord(function_.registers[reg.reg()].type);
    }
    printWord("%", nameOf(reg));
  }

  void printGlobal(const Operand& symbol) {
    if (target_ == nullptr && symbol.type != Type::I64) printTypeWord(symbol.type);
    printSymbol(module_.symbols[symbol.symbol()], output_ += ' ');
    printOffset(symbol.value, output_);
    if (target_ != nullptr && symbol.detail != Operand::noDetail) {
      printWord(":", target_->symbolModifiers[symbol.detail]);
    }
  }

  void printOperand(const Operand& operand, const OperandRole& role, bool isTarget = false) {
    if (target_ == nullptr && operand.passing() != Passing::Plain) printWord("", wordFor(operand.passing()));
    switch (operand.kind) {
      case Operand::Kind::Register:
      case Operand::Kind::Machine: printRegister(operand, isTarget); break;
      case Operand::Kind::Undefined:
        printTypeWord(operand.type);
        printWord("", "undef");
        break;
      case Operand::Kind::Immediate:
        printTypeWord(operand.type);
        if (isVector(operand.type)) return printVectorConstant(function_, operand, output_);
        return printValue(operand.value, operand.type, output_ += ' ');
      case Operand::Kind::Symbol: return printGlobal(operand);
      case Operand::Kind::Slot: printSlot(operand.slot()); return printOffset(operand.value, output_);
      case Operand::Kind::Block: return printWord(".", names_.blocks[operand.block()]);
      case Operand::Kind::None: output_ += fmt::format(" {:+}", operand.value); return;
    }
    const MachineRegister place = placeOf(operand, role);
    if (place != noMachineRegister) printWord(":", machineName(place));
    if (role.accepts == OperandRole::Accepts::Base) printOffset(operand.value, output_);
  }

  void printAddress(const Operand& base, const Operand& index, const OpcodeRow& row, size_t position) {
    printWord("[", "");
    printOperand(base, row.use(position));
    if (!index.isNone()) {
      printOperand(index, row.use(position + 1));
      if (index.value != 1) printWord("*", std::to_string(index.value));
    }
    printWord("]", "");
  }

  void printOrdering(InstructionId atomic) {
    if (function_.accessOf(atomic).isSingleThread) printWord("", portable::singleThreadWord);
    const Ordering ordering = portable::orderingOf(function_, atomic);
    if (ordering != Ordering::Sequential) printWord("", portable::wordFor(ordering));
  }

  void printOpcode(InstructionId id) {
    const Instruction& instruction = function_[id];
    const bool isHinted = (instruction.flags & Instruction::hints) != 0 &&
                          (instruction.opcode == core::Copy || function_.rowOf(id).has(trait::Conditional));
    const bool isInvoke = function_.callSiteOf(id).isInvoke;
    if ((instruction.opcode != core::Copy || isHinted) && !(isInvoke && target_ == nullptr))
      printWord("", function_.rowOf(id).name());
    if (isInvoke) printWord("", invokeWord);
    if (holdsText(instruction.opcode)) printInlineAssembly(function_.assemblyOf(id), output_);
    if (function_.isVolatile(id)) printWord("", "volatile");
    if (portable::isAtomic(instruction.opcode)) printOrdering(id);
    if (portable::isAccess(instruction.opcode) && instruction.opcode != portable::Blit &&
        function_.accessOf(id).alignment != 1)
      printWord("align #", std::to_string(function_.accessOf(id).alignment));
    if ((instruction.flags & Instruction::NoSignedWrap) != 0 && portable::mayWrap(instruction.opcode))
      printWord("", "nsw");
    if (isHinted) printWord("", (instruction.flags & Instruction::Likely) != 0 ? "likely" : "unlikely");
    if ((instruction.flags & Instruction::Buffer) != 0) printWord("", "buffer");
    if (function_.callSiteOf(id).returnsTwice) printWord("", "returnstwice");
    const CallSite site = function_.callSiteOf(id);
    if (site.convention != 0) printWord("", wordForConvention(site.convention));
    if (!portable::isCall(instruction.opcode)) return;
    if (site.forwardsRest) printWord("", "forward");
    if (instruction.opcode == portable::Call && site.tail != TailPolicy::Default)
      printWord("", site.tail == TailPolicy::Allowed ? "tail" : "notail");
    if (site.isNoBuiltin) printWord("", "nobuiltin");
    const Signature* signature = portable::calleeSignature(function_, id);
    if (signature != nullptr && !portable::hasSignature(function_, id, *signature))
      printWord("", "unchecked");
  }

  // Prints the use if it is the name of an intrinsic, or a number whose type its place implies.
  bool printsWithoutType(InstructionId id, size_t position) {
    const Opcode opcode = function_[id].opcode;
    const Operand& use = function_.uses(id)[position];
    if (portable::isIntrinsic(opcode) && position == 0) {
      printString(portable::nameOfIntrinsic(module_, use), output_ += ' ');
      return true;
    }
    if (!portable::isOnLanes(opcode) || !use.isImmediate() ||
        use.type != impliedTypeOf(opcode, function_.defs(id)[0].type, position))
      return false;
    printValue(use.value, use.type, output_ += ' ');
    return true;
  }

  void printUses(InstructionId id) {
    const Instruction& instruction = function_[id];
    const OpcodeRow& row = function_.rowOf(id);
    const CallSite site = portable::isCall(instruction.opcode) ? function_.callSiteOf(id) : CallSite();
    const auto uses = function_.uses(id);
    if (instruction.opcode == core::Landing) return printClauses(function_, id, output_);
    if (instruction.opcode == portable::TypeId) return printExceptionType(module_, uses[0], output_);
    if (row.has(trait::Text)) {
      std::string bytes;
      for (const Operand& use : uses) bytes += static_cast<char>(use.value);
      return printString(bytes, output_ += ' ');
    }
    size_t labelCount = 0;
    for (size_t i = 0; i < uses.size(); i++) {
      if (printsWithoutType(id, i)) continue;
      const OperandRole& role = i < row.useCount ? row.use(i) : noRole;
      const bool isSecondLabel = uses[i].isBlock() && ++labelCount == 2;
      if (isSecondLabel && row.has(trait::Conditional) && uses[i].block() == nextBlock_) continue;
      if (role.accepts == OperandRole::Accepts::Base && i + 1 < uses.size()) {
        printAddress(uses[i], uses[i + 1], row, i);
        i++;
      } else {
        printOperand(uses[i], role);
        if (instruction.opcode == core::Asm && (uses[i].isRegister() || uses[i].isMachine()))
          printOffset(uses[i].value, output_);
      }
      if (i == site.fixedCount) printWord("", "...");
    }
  }

  void printLocation(const ValueLocations::Range& range) {
    if (range.kind == ValueLocations::Kind::Register) return printWord("%", nameOf(range.place));
    if (range.kind == ValueLocations::Kind::Constant) {
      printWord("", "constant");
      printOpcode(range.definition);
      return printUses(range.definition);
    }
    printWord("[", "");
    printOperand(range.place, {.accepts = OperandRole::Accepts::Base});
    printWord("]", "");
  }

  // A comment for each value whose places differ from those last shown in this block.
  void printLocationsBefore(InstructionId id) {
    if (function_.valueLocations.siteOf(id).point == ValueLocations::noPoint) return;
    std::map<RegisterId, std::string> now;
    for (const ValueLocations::Range* range : cursor_.before(id)) {
      const size_t start = output_.size();
      printLocation(*range);
      now[range->value] += output_.substr(start);
      output_.resize(start);
    }
    for (const auto& [value, places] : shownLocations_) {
      if (!now.contains(value)) output_ += fmt::format("    ; %{}: nowhere\n", names_.registers[value]);
    }
    for (const auto& [value, places] : now) {
      if (shownLocations_[value] != places)
        output_ += fmt::format("    ; %{}:{}\n", names_.registers[value], places);
    }
    shownLocations_ = std::move(now);
  }

  void printInstruction(InstructionId id) {
    if (target_ == nullptr && function_[id].opcode == core::Unwind) {
      output_.pop_back();  // its labels end the line of its call
      printUses(id);
      output_ += '\n';
      return;
    }
    output_ += "   ";
    const OpcodeRow& row = function_.rowOf(id);
    const auto defs = function_.defs(id);
    for (size_t i = 0; i < defs.size(); i++)
      printOperand(defs[i], i < row.defCount ? row.def(i) : noRole, true);
    if (!defs.empty()) printWord("=", "");
    printOpcode(id);
    printUses(id);
    output_ += '\n';
  }

  const Function& function_;
  const Module& module_;
  const Target* target_;
  const LocalNames names_;
  std::string& output_;
  BlockId nextBlock_;
  ValueLocations::Cursor cursor_;
  std::map<RegisterId, std::string> shownLocations_;
};

}  // namespace

void printSignatureAndBody(const Function& function, std::string& output) {
  BodyPrinter(function, output).run();
}

}  // namespace usm::text
