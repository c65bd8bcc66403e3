// An operation on known kinds becomes its overload. One with an operand of $any calls a dispatcher, written
// here from the same table, which switches on the tags. A counted value becomes an address.
#include <algorithm>

#include "dialects/dyn/overloads.h"
#include "dialects/dyn/runtime.h"
#include "engine/ir/verifier.h"

namespace usm::dyn {
namespace {

using namespace portable;

constexpr int64_t tagBits = 3;

Operand tagOf(Kind kind) { return word(static_cast<int64_t>(kind)); }

class Lowering {
 public:
  explicit Lowering(Editor& editor) : editor_(editor), dyn_(editor.dyn), module_(editor.module) {
    // Past the last line, npos wraps round to 0.
    for (size_t start = 0; lineStarts_.empty() || start != 0; start = module_.source.find('\n', start) + 1)
      lineStarts_.push_back(start);
  }

  void lower(Function& function) {
    forEachInstruction(function, [&](BlockId block, InstructionId id) {
      for (Operand& use : function.uses(id)) {
        if (!use.isUndefined() || !dyn_.isCounted(use.type)) continue;
        use.replaceValue(
            editor_.external(use.type == dyn_.typeOf(Kind::Array) ? "dyn.empty_array" : "dyn.empty_string",
                             function[id].location));
      }
      const Op op = dyn_.opOf(function, id);
      const bool isTyped = std::ranges::count(function.operands(id), Type::None, Operand::typeOf) == 0;
      if (op == Op::Foreign || !isTyped) return;
      at_ = Builder::justBefore(function, block, id);
      const Operand def = function[id].defCount != 0 ? function.defs(id)[0] : Operand();
      const Operand value = replace(op, def.type, copyOf(function.uses(id)));
      if (!def.isNone())
        at_.add(core::Copy, {def},
                {value.isNone() ? Operand::undefined(def.type) : value.withType(def.type)});
      function.remove(block, id);
    });
  }

 private:
  Type machineTypeOf(std::optional<Kind> kind) const {
    return !kind ? Type::None : *kind >= Kind::String ? Type::I64 : dyn_.typeOf(*kind);
  }

  // Gives nothing if there is no result.
  Operand call(const Operand& callee, Type result, std::vector<Operand> arguments) const {
    arguments.insert(arguments.begin(), callee);
    if (result != Type::None) return at_.compute(Call, result, arguments);
    at_.add(Call, {}, arguments);
    return {};
  }
  Operand call(std::string_view routine, Type result, std::vector<Operand> arguments) const {
    return call(editor_.external(routine, at_.location), result, std::move(arguments));
  }

  Operand constantFor(const std::string& bytes) {
    const auto [entry, isNew] = constants_.try_emplace(bytes);
    if (isNew) {
      Data data{.alignment = 8};
      data.appendBytes(bytes);
      entry->second = editor_.addConstant("dyn.text", at_.location, std::move(data));
    }
    return Operand::of(entry->second);
  }

  Operand place() {
    if (!passedPlace_.isNone()) return passedPlace_;
    const size_t offset = at_.location.offset;
    const auto next = std::ranges::upper_bound(lineStarts_, offset);
    return constantFor(fmt::format("{}:{}:{}{}", module_.sourceName, next - lineStarts_.begin(),
                                   offset - next[-1] + 1, '\0'));
  }

  Operand replace(Op op, Type type, const std::vector<Operand>& uses) {
    if (op == Op::String) return literal(uses);
    if (op == Op::Counted) return {};
    Kinds kinds;
    for (const Operand& use : uses) kinds.push_back(*dyn_.kindOf(use.type));
    if (op == Op::Cast) return cast(uses[0], kinds[0], *dyn_.kindOf(type));
    if (!isOverloaded(op)) {
      if (kinds[0] < Kind::String) return {};
      return op == Op::Retain ? call("dyn.share", Type::I64, uses) : call("dyn.release", Type::None, uses);
    }
    const std::optional<Kind> result = outcomeOf(op, kinds).result;
    if (result && dyn_.typeOf(*result) != type)
      fail(at_.location, "'dyn-infer' has to run before 'dyn-lower'");
    if (std::ranges::count(kinds, Kind::Any) != 0) {
      std::vector<Operand> arguments = uses;
      arguments.push_back(place());
      return call(Operand::of(dispatcherFor(op, kinds, result)), machineTypeOf(result), arguments);
    }
    if (const std::optional<Overload> overload = resolve(op, kinds)) return apply(*overload, uses, kinds);
    refuse(op, packedTags(kinds, uses));
    return {};
  }

  Operand literal(std::span<const Operand> bytes) {
    Data data;
    for (const int64_t field : {int64_t{0}, tagOf(Kind::String).value, static_cast<int64_t>(bytes.size())})
      data.appendInteger(field, 8);
    for (const Operand& byte : bytes) data.appendInteger(byte.value, 1);
    return constantFor(data.bytes);
  }

  Operand apply(const Overload& overload, std::vector<Operand> values, const Kinds& kinds) {
    if (overload.answer) return Operand::constant(Type::I1, *overload.answer ? 1 : 0);
    for (size_t i = 0; i < values.size(); i++) {
      if (kinds[i] != overload.kindOf(i)) values[i] = at_.compute(SToF, Type::F64, {values[i]});
    }
    if (overload.mayFail) values.push_back(place());
    if (!overload.routine.empty())
      values = {call(overload.routine, overload.opcode ? Type::I64 : machineTypeOf(overload.result), values)};
    if (!overload.opcode) return values[0];
    if (isComparison(*overload.opcode) && values.size() == 1)
      values.push_back(Operand::immediate(values[0].type, 0));
    if (overload.result) return at_.compute(*overload.opcode, machineTypeOf(overload.result), values);
    at_.add(*overload.opcode, {}, values);
    return {};
  }

  // It takes over the reference of a string or an array.
  Operand box(const Operand& value, Kind kind) const {
    constexpr std::array<std::string_view, 3> routines{"dyn.box_boolean", "dyn.box_integer", "dyn.box_float"};
    return kind < Kind::String ? call(routines[static_cast<size_t>(kind)], Type::I64, {value}) : value;
  }

  Operand unbox(const Operand& boxed, Kind kind) const {
    return kind < Kind::String ? at_.compute(Load, dyn_.typeOf(kind), {at_.offset(boxed, valueOffset)})
                               : boxed;
  }

  Operand cast(const Operand& value, Kind from, Kind to) {
    const auto share = [&](const Operand& it) { return call("dyn.share", Type::I64, {it}); };
    if (from == to || to == Kind::Any)
      return from >= Kind::String ? share(value) : from == to ? value : box(value, from);
    if (from == Kind::Boolean && to == Kind::Integer) return at_.compute(ZExt, Type::I64, {value});
    if (from == Kind::Integer && to == Kind::Float) return at_.compute(SToF, Type::F64, {value});
    if (from != Kind::Any) return call("dyn.refuse_cast", Type::None, {tagOf(to), tagOf(from), place()});
    if (to == Kind::Integer || to == Kind::Float)
      return call(to == Kind::Integer ? "dyn.unbox_integer" : "dyn.unbox_float", dyn_.typeOf(to),
                  {value, place()});
    const Operand checked = call("dyn.expect", Type::I64, {value, tagOf(to), place()});
    return to == Kind::Boolean ? unbox(checked, to) : share(checked);
  }

  // As `dyn.refuse` takes them. It is a constant if no kind is Any.
  Operand packedTags(const Kinds& kinds, std::span<const Operand> values) const {
    Operand packed = word(1);
    for (size_t i = kinds.size(); i-- > 0;) {
      packed = packed.isImmediate() ? word(packed.value << tagBits)
                                    : at_.compute(Shl, Type::I64, {packed, word(tagBits)});
      const Operand tag = kinds[i] == Kind::Any
                              ? at_.compute(Load, Type::I64, {at_.offset(values[i], tagOffset)})
                              : tagOf(kinds[i]);
      packed = packed.isImmediate() && tag.isImmediate() ? word(packed.value | tag.value)
                                                         : at_.compute(Or, Type::I64, {packed, tag});
    }
    return packed;
  }

  std::string_view nameOf(Op op) const { return module_.rows[dyn_[op]]->name(); }

  void refuse(Op op, const Operand& tags) {
    call("dyn.refuse", Type::None, {constantFor(fmt::format("{}{}", nameOf(op), '\0')), tags, place()});
  }

  SymbolId dispatcherFor(Op op, const Kinds& kinds, std::optional<Kind> result) {
    SymbolId& symbol = dispatchers_[{op, kinds}];
    if (symbol) return symbol;
    std::string name(nameOf(op));
    Signature signature;
    if (result) signature.results.push_back({machineTypeOf(result)});
    for (const Kind kind : kinds) {
      (name += '.') += kindNames[static_cast<size_t>(kind)];
      signature.parameters.push_back({machineTypeOf(kind)});
    }
    signature.parameters.push_back({Type::I64});
    const Builder caller = at_;
    Function& dispatcher = editor_.addFunction(name, caller.location, signature);
    passedPlace_ = dispatcher.parameters.back();
    writeDispatcher(dispatcher, op, kinds, result);
    passedPlace_ = {};
    at_ = caller;
    return symbol = dispatcher.symbolId();
  }

  void writeDispatcher(Function& dispatcher, Op op, const Kinds& kinds, std::optional<Kind> result) {
    const Builder entry = at_ = Builder::inNewBlock(dispatcher, at_.location);
    const Operand tags = packedTags(kinds, dispatcher.parameters);
    at_ = Builder::inNewBlock(dispatcher, entry.location);
    refuse(op, tags);
    at_.add(Trap, {}, {});
    std::vector<Operand> cases{tags, Operand::of(at_.block)};
    for (const auto& [concrete, overload] : resolveAll(op, kinds)) {
      at_ = Builder::inNewBlock(dispatcher, entry.location);
      cases.insert(cases.end(), {packedTags(concrete, {}), Operand::of(at_.block)});
      std::vector<Operand> values;
      for (size_t i = 0; i < kinds.size(); i++)
        values.push_back(kinds[i] == Kind::Any ? unbox(dispatcher.parameters[i], concrete[i])
                                               : dispatcher.parameters[i]);
      const Operand value = apply(overload, values, concrete);
      result ? at_.add(Ret, {}, {result == overload.result ? value : box(value, *overload.result)})
             : at_.add(Ret, {}, {});
    }
    entry.add(Switch, {}, cases);
  }

  Editor& editor_;
  const Dyn& dyn_;
  Module& module_;
  std::vector<size_t> lineStarts_;
  Builder at_;
  Operand passedPlace_;  // inside a dispatcher
  std::map<std::string, SymbolId> constants_;
  std::map<std::pair<Op, Kinds>, SymbolId> dispatchers_;
};

}  // namespace

void lowerOperations(Editor& editor) {
  // It does nothing twice.
  countReferences(editor);
  Lowering lowering(editor);
  for (Function& function : editor.bodies) lowering.lower(function);
  editor.retire(editor.dyn.dialect());
  // Only now can the instructions that had values of this dialect be judged.
  for (const Function& function : editor.bodies) verify(function, editor.workspace);
  editor.linkSupport(runtimeLibrary);
}

}  // namespace usm::dyn
