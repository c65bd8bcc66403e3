// All nodes have to exist before any function is compiled, so each body is read once ahead, for its names.
#include "formats/usm/named_variables.h"

#include "engine/pipeline/workspace.h"
#include "formats/usm/debug_types.h"

namespace usm::text {
namespace {

class NotingReader final : public BodyReader {
 public:
  NotingReader(std::unique_ptr<BodyReader> reader, const Module& module)
      : reader_(std::move(reader)), module_(module), map_(*module.sourceMap), types_(module.types, map_) {
    homes_.resize(module.symbols.size());
  }

  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override {
    reader_->read(definition, function, workspace);
    function.variables.homes = homes_[definition.symbol];
  }

  void describeData(const Data& data, Type type) {
    const Symbol& symbol = module_.symbols[data.symbol];
    const SourcePlace place = placeOf(symbol);
    const DebugNodeId variable =
        nodes_.push({.tag = DebugNode::Tag::Variable,
                     .flags = symbol.bindsLocally() ? 0U : DebugNode::External,
                     .file = place.file,
                     .line = place.line,
                     .name = symbol.name,
                     .type = type == Type::None ? types_.bytes(data.size) : types_.of(type)});
    map_.unit->globals.push_back({variable, data.symbol});
  }

  void describeFunction(const FunctionDefinition& definition) {
    const Symbol& symbol = module_.symbols[definition.symbol];
    const SourcePlace place = placeOf(symbol);
    DebugNode type{.tag = DebugNode::Tag::SubroutineType, .elements = {resultOf(symbol)}};
    for (const Parameter& parameter : symbol.signature.parameters)
      type.elements.push_back(typeOfRegister(parameter.type));
    if (symbol.signature.isVariadic) type.elements.emplace_back();
    const DebugNodeId signature = nodes_.push(std::move(type));
    nodes_[place.scope].type = signature;
    nodes_[place.scope].flags |= DebugNode::Prototyped;
    if (module_.isa->target != nullptr) return;
    reader_->read(definition, function_, workspace_);
    IdVector<RegisterId, uint32_t> positions;
    positions.assign(function_.registers.size());
    for (uint32_t i = 0; i < function_.parameters.size(); i++)
      positions[function_.parameters[i].reg()] = i + 1;
    for (RegisterId reg(0); reg.index < function_.registers.size(); reg.index++) {
      const uint32_t position = positions[reg];
      if (function_.registers[reg].name)
        describeRegister(reg, position, position != 0 ? nodes_[signature].elements[position] : DebugNodeId(),
                         place);
    }
  }

  // It may have left the workspace in any state.
  void forgetFailure() { workspace_ = {}; }

 private:
  SourcePlace placeOf(const Symbol& symbol) const {
    std::vector<InlinedCall> calls;
    return map_.resolve(symbol.location, calls);
  }

  DebugNodeId typeOfRegister(Type type) {
    return isAggregate(type) ? types_.pointerTo(type) : types_.of(type);
  }

  // Several are returned as a struct of them is.
  DebugNodeId resultOf(const Symbol& symbol) {
    const std::vector<Parameter>& results = symbol.signature.results;
    if (results.size() <= 1) return results.empty() ? DebugNodeId() : types_.of(results[0].type);
    Aggregate record;
    for (const Parameter& result : results) record.fields.push_back({result.type});
    return types_.of(module_.types.add(std::move(record), symbol.location));
  }

  void describeRegister(RegisterId reg, uint32_t position, DebugNodeId declared, const SourcePlace& place) {
    const Operand value = function_.operandFor(reg);
    const DebugNodeId variable = nodes_.push({.tag = DebugNode::Tag::Variable,
                                              .file = place.file,
                                              .line = place.line,
                                              .index = position,
                                              .name = function_.nameOf(function_.registers[reg].name),
                                              .scope = place.scope,
                                              .type = declared ? declared : types_.of(value.type)});
    nodes_[place.scope].elements.push_back(variable);
    // How a register holds a mask depends on the target.
    if (isMask(value.type)) return;
    homes_[function_.symbolId()].push_back({.variable = variable,
                                            .location = function_.symbol().location,
                                            .value = value,
                                            .operations = extensionOf(value.type)});
  }

  // The debugger reads whole bytes, and the bits above an odd width are not defined.
  std::string_view extensionOf(Type type) const {
    if (!isIntegerBelow(type, 64) || type == Type::I1 || bitsOf(type) == 8 * bytesOf(type)) return {};
    constexpr char constant = 0x08;  // DW_OP_const1u
    constexpr char shiftLeft = 0x24;
    constexpr char shiftRightSigned = 0x26;
    const auto distance = static_cast<char>(64 - bitsOf(type));
    return map_.keep({constant, distance, shiftLeft, constant, distance, shiftRightSigned});
  }

  const std::unique_ptr<BodyReader> reader_;
  const Module& module_;
  SourceMap& map_;
  IdVector<DebugNodeId, DebugNode>& nodes_ = map_.unit->nodes;
  DebugTypes types_;
  IdVector<SymbolId, std::vector<VariableNote>> homes_;
  Function function_;
  Workspace workspace_;
};

}  // namespace

std::unique_ptr<BodyReader> describeNames(std::unique_ptr<BodyReader> reader, const Module& module,
                                          std::span<const Type> dataTypes) {
  auto noting = std::make_unique<NotingReader>(std::move(reader), module);
  module.sourceMap->unit->hasOnlyLines = false;
  for (size_t i = 0; i < dataTypes.size(); i++) noting->describeData(module.data[i], dataTypes[i]);
  // A dialect changes the types of functions and registers, and moves registers into closures.
  if (!module.dialects.empty()) return noting;
  for (const FunctionDefinition& definition : module.functions) {
    try {
      noting->describeFunction(definition);
    } catch (const CompileError&) {
      noting->forgetFailure();  // it is reported if the function is compiled
    }
  }
  return noting;
}

}  // namespace usm::text
