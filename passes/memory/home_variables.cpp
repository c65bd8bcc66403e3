// A reader notes a variable where its input does. One that is only ever said to be in a slot has that slot as
// its home, throughout its scope. With `pin`, every other value that a debugger is told of is stored in a
// slot too, and no slot is promoted, so that each variable can be printed and set wherever it is in scope.
#include <map>

#include "engine/debug/dwarf_operations.h"
#include "engine/debug/note_edits.h"
#include "engine/frame/frame_layout.h"
#include "engine/ir/source_map.h"
#include "isa/portable/builder.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

class VariableHomer {
 public:
  VariableHomer(Function& function, bool pins)
      : function_(function), notes_(function.variables), pins_(pins) {}

  void run() {
    findSlots();
    std::map<DebugNodeId, Uses> uses;
    forEachPlacedNote([&](const VariableNote& note) {
      uses[note.variable].count++;
      uses[note.variable].isAlwaysInSlot &= isInSlot(note);
    });
    if (pins_) pin();
    const auto becomesHome = [&](const VariableNote& note) {
      const Uses& ofVariable = uses[note.variable];
      if (!ofVariable.isAlwaysInSlot && !(pins_ && ofVariable.count == 1)) return false;
      notes_.homes.push_back(note);
      return true;
    };
    for (const BlockId block : function_.layout())
      forEachAnchor(function_, block, [&](NoteAnchor anchor) { notes_.eraseIf(anchor, becomesHome); });
  }

 private:
  struct Uses {
    size_t count = 0;
    bool isAlwaysInSlot = true;
  };
  struct Value {
    uint32_t definitionCount = 0;
    bool isSlot = false;
    RegisterId copiedTo;  // the slot that pins it
  };

  template <class Visit>
  void forEachPlacedNote(Visit visit) {
    for (const BlockId block : function_.layout()) {
      forEachAnchor(function_, block, [&](NoteAnchor anchor) {
        for (const VariableNotes::NoteId id : notes_.at(anchor)) visit(notes_[id]);
      });
    }
  }

  // A slot that needs more alignment than a frame has is found at run time, so its address has to be pinned.
  void findSlots() {
    const int64_t natural = function_.symbol().options.stackAlignment != 0 ? 8 : FrameLayout::stackAlignment;
    values_.assign(function_.registers.size());
    for (const Operand& parameter : function_.parameters) values_[parameter.reg()].definitionCount++;
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        for (const Operand& def : function_.defs(id)) {
          values_[def.reg()].isSlot = ++values_[def.reg()].definitionCount == 1 &&
                                      function_[id].opcode == StackSlot &&
                                      (!pins_ || function_.uses(id)[1].value <= natural);
        }
      }
    }
  }

  bool isSlot(const Operand& value) const { return value.isRegister() && values_[value.reg()].isSlot; }
  bool isInSlot(const VariableNote& note) const {
    return note.kind == VariableNote::Kind::Address && isSlot(note.value);
  }

  void pin() {
    notes_.arePinned = true;
    const InstructionId first = function_.firstAfterPhis(function_.entry());
    const Builder atEntry{{&function_, function_.entry(), first, function_.symbol().location}};
    for (VariableNote& home : notes_.homes) pin(home, atEntry);
    forEachPlacedNote([&](VariableNote& note) { pin(note, atEntry); });
    for (const Operand& parameter : function_.parameters) store(atEntry, parameter);
    for (const BlockId block : function_.layout()) {
      const InstructionId afterPhis = function_.firstAfterPhis(block);
      for (const InstructionId id : function_.instructionsOf(block)) {
        const InstructionId next = function_.isPhi(id) ? afterPhis : function_[id].next;
        for (size_t i = 0; i < function_[id].defCount; i++)
          store({{&function_, block, next, function_[id].location}}, function_.defs(id)[i]);
        if (function_[id].defCount != 0 && !function_.isPhi(id) && function_[next].previous != id)
          notes_.move({block, id}, {block, function_[next].previous});
      }
    }
  }

  void pin(VariableNote& note, const Builder& atEntry) {
    if (!note.value.isRegister() || isSlot(note.value)) return;
    const Type type = function_.registers[note.value.reg()].type;
    const bool isLoaded = note.kind == VariableNote::Kind::Address || !note.operations.empty();
    if (isMask(type) || isOfDialect(type) || (isLoaded && !isIntegerUpTo(type, 64))) return;
    RegisterId& slot = values_[note.value.reg()].copiedTo;
    if (!slot) {
      const auto size = static_cast<int64_t>(bytesOf(type));
      slot = atEntry.compute(StackSlot, Type::I64, {word(size), word(std::min<int64_t>(size, 8))}).reg();
    }
    note.value = function_.operandFor(slot);
    if (!isLoaded) {
      note.kind = VariableNote::Kind::Address;
      return;
    }
    const std::string load = type == Type::I64 ? std::string{operation::Deref}
                                               : std::string{static_cast<char>(operation::DerefSize),
                                                             static_cast<char>(bytesOf(type))};
    note.operations = function_.module().sourceMap->keep(load + std::string(note.operations));
  }

  void store(const Builder& at, Operand def) const {
    if (def.id >= values_.size() || !values_[def.reg()].copiedTo) return;
    at.store(function_.operandFor(values_[def.reg()].copiedTo), 0, function_.operandFor(def.reg()));
  }

  Function& function_;
  VariableNotes& notes_;
  const bool pins_;
  IdVector<RegisterId, Value> values_;
};

}  // namespace

void homeVariables(Function& function, PassContext& context) {
  if (function.variables.isEmpty() || !isPortable(function)) return;
  const std::string_view pin = valueOf(context.options, "pin");
  // What has to be inlined may need its parameters to become constants.
  const bool pins = pin == "all" || (pin == "callers" && function.symbol().inlining != Inlining::Always);
  VariableHomer(function, pins && !function.symbol().options.isNaked).run();
}

}  // namespace usm::passes
