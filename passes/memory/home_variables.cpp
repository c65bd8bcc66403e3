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
      uses[note.variable].isFixed &= isFixed(note);
      uses[note.variable].isAlwaysInSlot &= isInSlot(note);
    });
    if (pins_) pin();
    const auto becomesHome = [&](const VariableNote& note) {
      const Uses& ofVariable = uses[note.variable];
      if (!ofVariable.isAlwaysInSlot && !(pins_ && ofVariable.count == 1 && ofVariable.isFixed)) return false;
      notes_.homes.push_back(note);
      return true;
    };
    for (const BlockId block : function_.layout())
      forEachAnchor(function_, block, [&](NoteAnchor anchor) { notes_.eraseIf(anchor, becomesHome); });
  }

  // A slot that is going to be promoted gets a twin as its variables' home, with a volatile copy of each
  // store.
  void shadowHomes() {
    const auto isStore = [&](InstructionId id) { return function_[id].opcode == Store; };
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        const bool accesses =
            isStore(id) || function_[id].opcode == Load || isLifetimeMarker(function_[id].opcode);
        for (const Operand& use : function_.uses(id).subspan(accesses ? 1 : 0)) {
          if (use.isRegister()) values_[use.reg()].escapes = true;
        }
      }
    }
    for (VariableNote& home : notes_.homes) {
      if (!isSlot(home.value) || values_[home.value.reg()].escapes) continue;
      RegisterId& twin = values_[home.value.reg()].copiedTo;
      if (!twin) twin = function_.addRegister(Type::I64);
      home.value.id = twin.index;
    }
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        if (!isStore(id) && function_[id].opcode != StackSlot) continue;
        const Operand slot = function_.operands(id)[0];
        if (!isSlot(slot) || !values_[slot.reg()].copiedTo) continue;
        const InstructionId copy = function_.clone(function_, id);
        function_.insertBefore(block, id, copy);
        function_.operands(copy)[0].id = values_[slot.reg()].copiedTo.index;
        if (isStore(id)) function_.setRecord(copy, volatileAccess);
      }
    }
  }

 private:
  struct Uses {
    size_t count = 0;
    bool isAlwaysInSlot = true;
    bool isFixed = true;
  };
  struct Value {
    uint32_t definitionCount = 0;
    bool isSlot = false;
    bool isParameter = false;
    bool escapes = false;  // it is used for more than loads, stores and lifetime markers
    RegisterId copiedTo;   // the slot that pins it, or a slot's twin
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
    for (const Operand& parameter : function_.parameters)
      values_[parameter.reg()] = {.definitionCount = 1, .isParameter = true};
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

  // Whether the note holds wherever the variable has been set. Another value may be computed again before the
  // note is next passed.
  bool isFixed(const VariableNote& note) const {
    return note.kind == VariableNote::Kind::Address || !note.value.isRegister() || isSlot(note.value) ||
           (values_[note.value.reg()].isParameter && values_[note.value.reg()].definitionCount == 1);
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
    const std::string load = type == Type::I64
                                 ? std::string{operation::Deref}
                                 : std::string{operation::DerefSize, static_cast<char>(bytesOf(type))};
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
  if (!pin.empty() && pin != "all" && pin != "callers") fail({}, "'pin' takes all or callers, not '{}'", pin);
  // What has to be inlined may need its parameters to become constants.
  const bool shadows = pin == "callers" && function.symbol().inlining == Inlining::Always;
  VariableHomer homer(function, !pin.empty() && !shadows && !function.symbol().options.isNaked);
  homer.run();
  if (shadows) homer.shadowHomes();
}

}  // namespace usm::passes
