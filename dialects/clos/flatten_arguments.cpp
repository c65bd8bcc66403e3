// The worker/wrapper transformation (Peyton Jones and Launchbury, 1991). A function's body moves to a worker
// that takes the fields of its closure, and the members of its small aggregates, as parameters and puts them
// together again. The function itself takes them apart and calls the worker, and so does each direct call,
// where that is cheap.
#include <algorithm>

#include "dialects/clos/dialect.h"
#include "engine/ir/def_use.h"

namespace usm::clos {
namespace {

constexpr size_t mostFields = 6;
constexpr size_t mostMembers = 4;

struct Piece {
  Type type;
  int64_t place;  // a field's number, or a member's offset
};

struct Plan {
  SymbolId worker;
  bool flattensClosure = false;
  std::map<size_t, std::vector<Piece>> pieces;  // by parameter
};

// False if there are too many, or some have no type of their own.
bool listMembers(const TypeTable& types, Type type, int64_t offset, std::vector<Piece>& members) {
  if (!isAggregate(type)) {
    members.push_back({type, offset});
    return members.size() <= mostMembers &&
           (isFloat(type) || (isIntegerUpTo(type, 64) && bitsOf(type) == 8 * bytesOf(type)));
  }
  const Aggregate& aggregate = types[type];
  if (aggregate.kind == Aggregate::Kind::Union || aggregate.kind == Aggregate::Kind::Opaque ||
      aggregate.count > mostMembers || aggregate.size == 0)
    return false;
  for (uint64_t i = 0; i < aggregate.count; i++) {
    for (const Field& field : aggregate.fields) {
      if (!listMembers(types, field.type,
                       offset + static_cast<int64_t>(field.offset + i * types.sizeOf(field.type)), members))
        return false;
    }
  }
  return true;
}

class Flattening {
 public:
  explicit Flattening(Editor& editor) : editor_(editor), clos_(editor.clos), module_(editor.module) {}

  void run() {
    for (const Function& function : editor_.bodies) {
      if (Plan plan = planFor(function); !plan.pieces.empty()) plans_[function.symbolId()] = std::move(plan);
    }
    for (Function& function : editor_.bodies) {
      definitions_.compute(function);
      forEachInstruction(function, [&](BlockId block, InstructionId id) {
        if (isWorthRedirecting(function, id)) redirect(function, block, id);
      });
    }
    for (auto& [symbol, worker] : workers_) split(*editor_.bodyOf(symbol), *worker, plans_.at(symbol));
  }

 private:
  Plan planFor(const Function& function) const {
    Plan plan;
    const Signature& signature = function.signature();
    if (function.symbol().linkage != Linkage::Local || signature.isVariadic) return plan;
    for (size_t i = 0; i < signature.parameters.size(); i++) {
      std::vector<Piece> members;
      if (isAggregate(signature.parameters[i].type) &&
          listMembers(module_.types, signature.parameters[i].type, 0, members))
        plan.pieces[i] = members;
    }
    if (function.parameters.empty() || function.parameters[0].type != clos_.type()) return plan;
    std::map<int64_t, Type> fields;
    bool isOnlyRead = true;
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      auto uses = function.uses(id);
      if (clos_.opOf(function, id) == Op::Field && uses[0] == function.parameters[0]) {
        const Type type = function.defs(id)[0].type;
        // How a longer vector is passed may depend on the CPU, which the caller need not share.
        isOnlyRead &= fieldCountOf(type) == 1;
        isOnlyRead &= uses[1].value != 0 && fields.emplace(uses[1].value, type).first->second == type;
        return;
      }
      if (function[id].opcode == portable::Call && uses.size() > 1 &&
          uses[0] == Operand::of(function.symbolId()))
        uses = uses.subspan(2);
      isOnlyRead &= std::ranges::count(uses, function.parameters[0]) == 0;
    });
    plan.flattensClosure = isOnlyRead && !fields.empty() && fields.size() <= mostFields;
    for (const auto& [number, type] : fields) {
      if (plan.flattensClosure) plan.pieces[0].push_back({type, number});
    }
    return plan;
  }

  bool isWorthRedirecting(const Function& function, InstructionId id) const {
    if (function[id].opcode != portable::Call || !function.isPlainCall(id)) return false;
    const auto uses = function.uses(id);
    const Function* callee = editor_.bodyOf(uses[0]);
    const auto plan = callee != nullptr ? plans_.find(callee->symbolId()) : plans_.end();
    if (plan == plans_.end() || !std::ranges::equal(uses.subspan(1), callee->signature().parameters, {},
                                                    Operand::typeOf, &Parameter::type))
      return false;
    if (!plan->second.flattensClosure || (callee == &function && uses[1] == function.parameters[0]))
      return true;
    const InstructionId pack = uses[1].isRegister() ? definitions_.of(uses[1]) : InstructionId();
    return isPack(clos_.opOf(function, pack)) && function.uses(pack)[0] == uses[0] &&
           std::cmp_less(plan->second.pieces.at(0).back().place, function.uses(pack).size());
  }

  SymbolId workerOf(SymbolId symbol) {
    Plan& plan = plans_.at(symbol);
    if (plan.worker) return plan.worker;
    const Symbol original = module_.symbols[symbol];
    Signature signature{original.signature.results};
    for (size_t i = 0; i < original.signature.parameters.size(); i++) {
      if (!plan.pieces.contains(i)) {
        signature.parameters.push_back(original.signature.parameters[i]);
        continue;
      }
      for (const Piece& piece : plan.pieces.at(i)) signature.parameters.push_back({piece.type});
    }
    workers_[symbol] =
        &editor_.addFunction(fmt::format("{}.flat", original.name), original.location, signature);
    plan.worker = workers_[symbol]->symbolId();
    module_.symbols[plan.worker].location = module_.symbols[symbol].location;  // it gets the body
    editor_.describeLike(plan.worker, symbol);
    return plan.worker;
  }

  std::vector<Operand> takeApart(const Builder& builder, const Plan& plan,
                                 std::span<const Operand> arguments) const {
    std::vector<Operand> scalars;
    for (size_t i = 0; i < arguments.size(); i++) {
      if (!plan.pieces.contains(i)) {
        scalars.push_back(arguments[i]);
        continue;
      }
      for (const Piece& piece : plan.pieces.at(i)) {
        scalars.push_back(
            i == 0 && plan.flattensClosure
                ? builder.compute(clos_[Op::Field], piece.type, {arguments[i], word(piece.place)})
                : builder.compute(portable::Load, piece.type,
                                  {builder.offset(plain(arguments[i]), piece.place)}));
      }
    }
    return scalars;
  }

  void redirect(Function& function, BlockId block, InstructionId id) {
    const std::vector<Operand> written = copyOf(function.uses(id));
    std::vector<Operand> uses = takeApart(Builder::justBefore(function, block, id),
                                          plans_.at(written[0].symbol()), std::span(written).subspan(1));
    uses.insert(uses.begin(), Operand::of(workerOf(written[0].symbol())));
    function.setOperands(id, copyOf(function.defs(id)), uses);
  }

  void putTogether(const Builder& builder, SymbolId symbol, const Plan& plan, size_t index,
                   const Operand& whole) const {
    Function& worker = *builder.function;
    const Type type = module_.symbols[symbol].signature.parameters[index].type;
    std::vector<Operand> fields{Operand::of(symbol)};
    if (isAggregate(type))
      builder.add(
          portable::StackSlot, {whole},
          {word(static_cast<int64_t>(module_.types.sizeOf(type))), word(module_.types.alignmentOf(type))});
    for (const Piece& piece : plan.pieces.at(index)) {
      const Operand scalar = worker.parameters.emplace_back(worker.addTemporary(piece.type));
      if (isAggregate(type)) {
        builder.add(portable::Store, {}, {builder.offset(whole, piece.place), scalar});
      } else {
        fields.resize(piece.place, Operand::undefined(Type::I64));
        fields.push_back(scalar);
      }
    }
    if (!isAggregate(type)) builder.add(clos_[Op::Pack], {whole}, fields);
  }

  void split(Function& function, Function& worker, const Plan& plan) {
    const SymbolId symbol = function.symbolId();
    worker = std::move(function);
    worker.moveTo(module_, plan.worker);
    const std::vector<Operand> parameters = std::exchange(worker.parameters, {});
    const Builder start = Builder::justBefore(worker, worker.entry(), worker[worker.entry()].first);
    for (size_t i = 0; i < parameters.size(); i++) {
      if (plan.pieces.contains(i)) {
        putTogether(start, symbol, plan, i, parameters[i]);
      } else {
        worker.parameters.push_back(parameters[i]);
      }
    }
    function = Function();
    editor_.restart(function, symbol);
    const Builder wrapper = Builder::inNewBlock(function, function.symbol().location);
    wrapper.add(portable::Ret, {}, wrapper.call(plan.worker, takeApart(wrapper, plan, function.parameters)));
  }

  Editor& editor_;
  const Clos& clos_;
  Module& module_;
  Definitions definitions_;
  std::map<SymbolId, Plan> plans_;
  std::map<SymbolId, Function*> workers_;
};

}  // namespace

void flattenArguments(Editor& editor) { Flattening(editor).run(); }

}  // namespace usm::clos
