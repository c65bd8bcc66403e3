#pragma once

#include <optional>

#include "dialects/shared/flow_editor.h"
#include "dialects/shared/module_editor.h"

// Registers without types, and values that are counted. docs/dynamic.md gives each instruction's meaning.
namespace usm::dyn {

using portable::Builder, portable::copyOf, portable::forEachInstruction, portable::ModuleEditor,
    portable::plain, portable::word;

// In the order of the rows.
enum class Op : uint8_t {
  // Those that resolve from the table of overloads.
  Add,
  Sub,
  Mul,
  Div,
  IntegerDiv,
  Rem,
  Neg,
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  Truth,
  Not,
  IsBoolean,
  IsInteger,
  IsFloat,
  IsString,
  IsArray,
  ToInteger,
  ToFloat,
  ToText,
  Array,
  Length,
  Get,
  Slice,
  Set,
  Print,
  // The others.
  String,
  JumpTrue,
  JumpFalse,
  Cast,
  Retain,
  Release,
  Counted,
  Foreign,  // not this dialect's
};

constexpr bool isOverloaded(Op op) { return op <= Op::Print; }

// All but the last are also the tags of boxed values.
enum class Kind : uint8_t { Boolean, Integer, Float, String, Array, Any };
constexpr std::array concreteKinds{Kind::Boolean, Kind::Integer, Kind::Float, Kind::String, Kind::Array};
constexpr std::array<std::string_view, 6> kindNames{"boolean", "integer", "float", "string", "array", "any"};

// The dialect's opcodes and types, as one job numbers them.
class Dyn {
 public:
  explicit Dyn(const Module& module) : dialect_(portable::findDialect(module, "dyn")) {}

  explicit operator bool() const { return dialect_ != nullptr; }
  const Dialect& dialect() const { return *dialect_; }
  Opcode operator[](Op op) const { return dialect_->opcodeOf(static_cast<size_t>(op)); }
  Op opOf(const Function& function, InstructionId id) const {
    return dialect_->owns(function[id].opcode) ? static_cast<Op>(function[id].opcode - dialect_->firstOpcode)
                                               : Op::Foreign;
  }

  Type typeOf(Kind kind) const {
    constexpr std::array unboxed{Type::I1, Type::I64, Type::F64};
    const auto index = static_cast<size_t>(kind);
    return index < unboxed.size() ? unboxed[index] : dialect_->typeOf(index - unboxed.size());
  }
  std::optional<Kind> kindOf(Type type) const {
    for (const Kind kind : concreteKinds) {
      if (typeOf(kind) == type) return kind;
    }
    return type == any() ? std::optional(Kind::Any) : std::nullopt;
  }
  Type any() const { return typeOf(Kind::Any); }
  bool isCounted(Type type) const { return dialect_->owns(type); }

 private:
  const Dialect* dialect_;
};

// A pass's view of the module.
struct Editor : ModuleEditor {
  using ModuleEditor::ModuleEditor;
  const Dyn dyn{module};
};

Dialect describeDialect();
[[noreturn]] void refuseType(const Function& function, InstructionId id, Type type);

// Each is in the file of its name, and summarised in plugin.cpp. They find SSA form.
void applyTypes(Editor& editor);
void countReferences(Editor& editor);
void lowerOperations(Editor& editor);

}  // namespace usm::dyn
