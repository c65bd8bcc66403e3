// A closure becomes a record of its code and what it captures, and the code takes that record first.
#include <algorithm>

#include "dialects/clos/dialect.h"
#include "engine/ir/def_use.h"
#include "isa/portable/call_signatures.h"

namespace usm::clos {
namespace {

std::vector<Operand> spreadOverFields(std::span<const Operand> values) {
  std::vector<Operand> fields;
  for (const Operand& value : values) {
    fields.push_back(value);
    fields.insert(fields.end(), fieldCountOf(value.type) - 1, Operand::undefined(Type::I64));
  }
  return fields;
}

class Conversion {
 public:
  explicit Conversion(Editor& editor) : editor_(editor), clos_(editor.clos), module_(editor.module) {}

  void run() {
    for (const Data& data : module_.data) {
      for (const Data::Piece& piece : data.pieces) {
        if (piece.kind == Data::Piece::Kind::Address)
          refuseAddress(piece.symbol, module_.symbols[data.symbol].location);
      }
    }
    for (const Alias& alias : module_.aliases)
      refuseAddress(alias.target, module_.symbols[alias.symbol].location);
    for (const Function& function : editor_.bodies) {
      if (function.symbol().isVisibleOutside())
        refuseAddress(function.symbolId(), function.symbol().location);
      definitions_.compute(function);
      forEachInstruction(function, [&](BlockId, InstructionId id) { check(function, id); });
    }
    for (Function& function : editor_.bodies) convert(function);
  }

 private:
  InstructionId capturedOf(SymbolId symbol) const {
    const Function* body = editor_.bodyOf(symbol);
    return body != nullptr ? clos_.capturedOf(*body) : InstructionId();
  }

  void refuseAddress(SymbolId symbol, Location location) const {
    if (capturedOf(symbol))
      fail(location, "'@{}' captures values, so it has no plain address: use 'clos.make'",
           module_.symbols[symbol].name);
  }

  void check(const Function& function, InstructionId id) const {
    const Op op = clos_.opOf(function, id);
    const Location location = function[id].location;
    const auto uses = function.uses(id);
    for (const Operand& use : uses.subspan(isFunctionValue(op) ? 1 : 0)) {
      if (use.isSymbol()) refuseAddress(use.symbol(), location);
    }
    if (isFunctionValue(op)) {
      const SymbolId code = uses[0].symbol();
      if (!capturedOf(code)) fail(location, "'clos-expand' has to run before 'clos-convert'");
      if (!std::ranges::equal(uses.subspan(1), editor_.bodyOf(code)->defs(capturedOf(code)), {},
                              Operand::typeOf, Operand::typeOf))
        fail(location, "the values differ from those that '@{}' captures", module_.symbols[code].name);
    }
    if (op != Op::Call || !isFunctionValue(clos_.opOf(function, definitions_.of(uses[0])))) return;
    const Symbol& code = module_.symbols[function.uses(definitions_.of(uses[0]))[0].symbol()];
    if (!portable::fitsSignature(function.defs(id), uses.subspan(1), code.signature))
      fail(location, "the call does not fit the signature of '@{}'", code.name);
  }

  void convert(Function& function) {
    const InstructionId captured = clos_.capturedOf(function);
    const std::vector<Operand> fields = captured ? copyOf(function.defs(captured)) : std::vector<Operand>();
    Operand own;
    if (captured) {
      own = function.operandFor(function.addRegister(clos_.type(), function.addName("closure")));
      function.parameters.insert(function.parameters.begin(), own);
      auto& parameters = module_.symbols[function.symbolId()].signature.parameters;
      parameters.insert(parameters.begin(), {clos_.type()});
      const Builder builder = Builder::justBefore(function, function.entry(), captured);
      int64_t number = 1;
      for (const Operand& field : fields) {
        builder.add(clos_[Op::Field], {field}, {own, word(number)});
        number += fieldCountOf(field.type);
      }
      function.remove(function.entry(), captured);
    }
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      if (!isFunctionValue(clos_.opOf(function, id))) return;
      const auto uses = function.uses(id);
      const bool isOwn =
          captured && uses[0].symbol() == function.symbolId() && std::ranges::equal(uses.subspan(1), fields);
      function[id].opcode = isOwn ? Opcode{core::Copy} : clos_[Op::Pack];
      function.setOperands(id, copyOf(function.defs(id)), isOwn ? std::vector{own} : spreadOverFields(uses));
    });
  }

  Editor& editor_;
  const Clos& clos_;
  Module& module_;
  Definitions definitions_;
};

}  // namespace

void convertClosures(Editor& editor) { Conversion(editor).run(); }

}  // namespace usm::clos
