#pragma once

#include "dialects/shared/flow_editor.h"
#include "dialects/shared/module_editor.h"

// Closures and blocks as values. docs/closures.md gives each instruction's meaning.
namespace usm::clos {

using portable::Builder, portable::copyOf, portable::forEachInstruction, portable::ModuleEditor,
    portable::plain, portable::word;

// In the order of the rows.
enum class Op : uint8_t {
  // A function as a value: as written, and as classified.
  Make,
  Local,
  Escaping,
  // A block as a value: as written, with a landing pad, and as classified.
  Block,
  Landing,
  Return,
  Outer,
  FirstClass,
  Plain,
  Captured,
  Arguments,
  Leave,
  Call,
  Jump,
  Save,
  Restore,
  Buffer,
  SetJump,
  LongJump,
  // A converted closure: not yet placed, and placed.
  Pack,
  Stack,
  Heap,
  Field,
  Foreign,  // not this dialect's
};

constexpr bool isFunctionValue(Op op) { return op <= Op::Escaping; }
constexpr bool isLanding(Op op) { return op >= Op::Landing && op <= Op::Plain; }
constexpr bool isPack(Op op) { return op >= Op::Pack && op <= Op::Heap; }

constexpr int64_t fieldSize = 8;
constexpr int64_t fieldLimit = 1 << 20;
constexpr std::string_view allocatorName = "clos_allocate";

constexpr bool fitsFields(Type type) { return isIntegerUpTo(type, 64) || isFloat(type) || isVector(type); }
// How many consecutive fields a value fills.
constexpr int64_t fieldCountOf(Type type) {
  return isVector(type) ? (accessedBytesOf(type) + fieldSize - 1) / fieldSize : 1;
}

// The dialect's opcodes and its type, as one job numbers them.
class Clos {
 public:
  explicit Clos(const Module& module) : dialect_(portable::findDialect(module, "clos")) {}

  explicit operator bool() const { return dialect_ != nullptr; }
  const Dialect& dialect() const { return *dialect_; }
  Type type() const { return dialect_->firstType; }
  Opcode operator[](Op op) const { return dialect_->opcodeOf(static_cast<size_t>(op)); }
  Op opOf(const Function& function, InstructionId id) const {
    return id && dialect_->owns(function[id].opcode)
               ? static_cast<Op>(function[id].opcode - dialect_->firstOpcode)
               : Op::Foreign;
  }
  // The function's `clos.captured`, if it has one.
  InstructionId capturedOf(const Function& function) const {
    const InstructionId first = function[function.entry()].first;
    return opOf(function, first) == Op::Captured ? first : InstructionId();
  }

 private:
  const Dialect* dialect_;
};

// A pass's view of the module.
struct Editor : ModuleEditor {
  using ModuleEditor::ModuleEditor;
  const Clos clos{module};
};

Dialect describeDialect();

// Each is in the file of its name, and summarised in plugin.cpp. All but the first two find SSA form.
void resolveScopes(Editor& editor);
void addLandings(Editor& editor);
void classifyValues(Editor& editor);
void lowerJumps(Editor& editor);
void reduceEta(Editor& editor);
void expandEta(Editor& editor);
void convertClosures(Editor& editor);
void propagateClosures(Editor& editor);
void flattenArguments(Editor& editor);
void branchOnClosures(Editor& editor);
void placeClosures(Editor& editor);
void lowerClosures(Editor& editor);

}  // namespace usm::clos
