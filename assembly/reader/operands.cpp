#include "assembly/reader/operands.h"

#include "assembly/reader/directives.h"
#include "assembly/reader/expression.h"

namespace usm::gas {
namespace {

using assembly::Range;
using assembly::Statement;

template <class T>
Range appendAll(std::vector<T>& all, const std::vector<T>& added) {
  const Range range{static_cast<uint32_t>(all.size()), static_cast<uint32_t>(added.size())};
  for (const T& item : added) all.push_back(item);
  return range;
}

class OperandReader final : public assembly::InstructionSink {
 public:
  OperandReader(Listing& listing, Symbols& symbols)
      : listing_(listing), context_{symbols, {}, &listing.references} {}

  void read(StatementId id) {
    Statement& statement = listing_.statements[id];
    const bool isData = statement.kind == Statement::Kind::Data;
    if (isData ? !listing_.sections[statement.section].isLoaded
               : statement.kind != Statement::Kind::Instruction) {
      return;
    }
    context_.statement = id;
    location = assembly::locationOf(id);
    mentions.clear();
    steps.clear();
    control = {.callsDescriptor = statement.control.callsDescriptor};
    const auto firstReference = static_cast<uint32_t>(listing_.references.size());
    if (!isData) listing_.syntax->read(statement.text, *this);
    if (!isData || readData(statement)) {
      statement.kind = Statement::Kind::Instruction;
      statement.mentions = appendAll(listing_.mentions, mentions);
      statement.steps = appendAll(listing_.steps, steps);
      statement.control = control;
    }
    statement.references = {firstReference,
                            static_cast<uint32_t>(listing_.references.size()) - firstReference};
  }

  std::optional<int64_t> evaluate(std::string_view expression) override {
    const Value value = gas::evaluate(expression, context_);
    if (value.isExactly(Value::Kind::Here) && labelOfHere()) listing_.references.push_back({labelOfHere()});
    return value.isConstant() ? std::optional(value.number) : std::nullopt;
  }

  void setTarget(std::string_view expression) override {
    const size_t referenceCount = listing_.references.size();
    const Value value = gas::evaluate(expression, context_);
    LabelId& target = listing_.statements[context_.statement].label;
    if (value.isExactly(Value::Kind::Here)) target = labelOfHere();
    if (value.isExactly(Value::Kind::Label)) target = value.label;
    if (target) listing_.references.resize(referenceCount);
  }

 private:
  LabelId labelOfHere() const {
    if (context_.statement.index == 0) return {};
    const Statement& previous = listing_.statements[StatementId(context_.statement.index - 1)];
    return previous.kind == Statement::Kind::Label ? previous.label : LabelId();
  }

  // True if the bytes are an instruction.
  bool readData(const Statement& statement) {
    const std::string_view name = leadingName(statement.text);
    const assembly::AssemblerInfo& assembler = listing_.syntax->assembler;
    const Directive* const directive = findDirective(name, assembler);
    if (directive == nullptr || directive->kind != Directive::Kind::Integers) return false;
    const unsigned size = directive->size;
    bool mayBeCode = listing_.sections[statement.section].isCode && size != Directive::variableSize;
    std::string bytes;
    for (std::string_view rest = trim(statement.text.substr(name.size())); !rest.empty();) {
      const std::string_view operand = takeOperand(rest);
      const Value value = operand.empty() ? Value{} : gas::evaluate(operand, context_);
      mayBeCode = mayBeCode && value.isConstant() && bytes.size() + size <= assembler.longestEncoding;
      for (unsigned i = 0; mayBeCode && i < size; i++) bytes += static_cast<char>(value.number >> (8 * i));
    }
    return mayBeCode && listing_.syntax->readBytes(bytes, *this);
  }

  Listing& listing_;
  ExpressionContext context_;
};

void passOnAttributes(Listing& listing, Symbols& symbols, LabelId id, StatementId& current) {
  const assembly::Label alias = listing.labels[id];
  if (alias.definition || (!alias.isGlobal && !alias.isFunction)) return;
  const Symbol* const symbol = symbols.find(alias.name);
  if (symbol == nullptr || symbol->definitions.empty()) return;
  const Definition definition = symbol->definitions.back();
  if (definition.text.empty()) return;
  current = definition.statement;
  std::vector<assembly::Reference> references;
  const Value value = evaluate(definition.text, {symbols, definition.statement, &references});
  if (!value.isExactly(Value::Kind::Label)) return;
  listing.labels[value.label].isGlobal |= alias.isGlobal;
  listing.labels[value.label].isFunction |= alias.isFunction;
}

}  // namespace

void readOperands(Listing& listing, Symbols& symbols) {
  // Address space that is not used costs nothing, and growing would copy.
  listing.mentions.reserve(2 * listing.statements.size());
  listing.steps.reserve(listing.statements.size());
  OperandReader reader(listing, symbols);
  StatementId current(0);
  try {
    for (; current.index < listing.statements.size(); current.index++) reader.read(current);
    for (LabelId id(0); id.index < listing.labels.size(); id.index++) {
      passOnAttributes(listing, symbols, id, current);
    }
  } catch (const CompileError& error) {
    throw CompileError(assembly::locationOf(current), error.what());
  }
}

}  // namespace usm::gas
