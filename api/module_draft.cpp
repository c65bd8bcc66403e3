#include "api/module_draft.h"

#include <algorithm>
#include <atomic>

#include "api/context.h"
#include "engine/ir/exceptions.h"
#include "engine/ir/verifier.h"
#include "isa/portable/call_signatures.h"
#include "isa/portable/invoke_targets.h"
#include "isa/portable/opcodes.h"
#include "isa/portable/portable_isa.h"

namespace usm::library {
namespace {

constexpr usm_type passingMask = 0x70000;
constexpr usm_type widestBareInteger = 256;  // USM_F32 is the number of a slightly wider one

// Portable opcodes are the same in every registry. It is never freed, since a module may be at any time.
const Registry& portableOnly() {
  static const Registry* const registry = [] {
    auto made = std::make_unique<Registry>("");
    portable::install(*made);
    return made.release();
  }();
  return *registry;
}

}  // namespace

uint32_t newSerial() {
  static std::atomic<uint32_t> last = 0;
  const uint32_t serial = ++last;
  return serial != 0 ? serial : newSerial();
}

// Each instruction was checked as it was added. This checks what only the whole can show.
class ModuleDraft::Reader final : public BodyReader {
 public:
  Reader(const ModuleDraft& draft, const Module& copy)
      : draft_(draft),
        copy_(copy),
        hasThreadLocals_(std::ranges::any_of(copy.symbols, &Symbol::isThreadLocal)) {}

  void read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const override {
    const usm_function& built = draft_.functions[definition.sourceOffset];
    function = built.body;
    function.moveTo(copy_, definition.symbol);
    if (copy_.sourceMap == nullptr && !function.variables.isEmpty()) function.variables.clear();
    function.isa = copy_.isa;
    function.mayHaveWideIntegers = copy_.mayHaveWideIntegers;
    function.mayHaveVectors = copy_.mayHaveVectors;
    bool hasPad = false;
    for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
      hasPad |= function[id].opcode == core::Landing;
      if (function.rowOf(id).has(trait::Terminator)) requirePlaced(built, id);
      if (portable::isCall(function[id].opcode)) checkCall(function, id);
    }
    const InstructionId last = function[built.block].last;
    if (!last || !function.rowOf(last).has(trait::Terminator)) {
      const Location location = last ? function[last].location : function.symbol().location;
      function.append(built.block, portable::Trap, {}, {}, location);
      if (workspace.controlFlow(function).isReachable(built.block))
        fail(location, "control can fall off the end: the last block needs a jump or a 'ret'");
    }
    if (function.mayHaveInvokes()) separateInvokeEdges(function);
    // A name may have become thread-local after an instruction used it.
    if (hasThreadLocals_ || hasPad || function.mayHaveInvokes()) verify(function, workspace);
    if (function.mayHaveInvokes()) portable::assignTargetsOnReturn(function, workspace);
  }

  std::unique_ptr<SourceMap> readSourceMap() const override {
    auto table = std::make_unique<PlaceTable>();
    table->files.assign(draft_.files_.begin(), draft_.files_.end());
    if (table->files.empty()) table->files.emplace_back(copy_.sourceName);
    FlatArray<SourcePlace> places = draft_.places_;
    DebugUnit& unit = *table->unit = static_cast<const DebugUnit&>(draft_.debug);
    for (const usm_function& function : draft_.functions) {
      SourcePlace& place = places[function.body.symbol().location.offset] = function.firstPlace;
      place.scope = function.subprogram;
      DebugNode& subprogram = unit.nodes[function.subprogram];
      subprogram.file = place.file;
      subprogram.line = place.line;
      if (subprogram.type && function.body.signature().isVariadic)
        unit.nodes[subprogram.type].elements.emplace_back();
    }
    for (uint32_t offset = 0; offset < places.size(); offset++) table->add(offset, places[offset]);
    return table;
  }

 private:
  static void requirePlaced(const usm_function& built, InstructionId jump) {
    for (const Operand& use : built.body.uses(jump)) {
      if (!use.isBlock() || built.body[use.block()].first || use.block() == built.block) continue;
      const std::string_view name = built.body.nameOf(built.body[use.block()].name);
      fail(built.body[jump].location, "it names {}, which is never placed",
           name.empty() ? "a block" : fmt::format("the block '{}'", name));
    }
  }

  static void checkCall(Function& function, InstructionId call) {
    if (const Operand& callee = function.uses(call)[0]; callee.isSymbol()) {
      const Symbol& symbol = function.module().symbols[callee.symbol()];
      if (symbol.isDefined && symbol.kind == Symbol::Kind::Data)
        fail(function[call].location, "'{}' is data, not a function", symbol.name);
    }
    if (const Signature* const signature = portable::calleeSignature(function, call))
      portable::applySignature(function, call, *signature);
  }

  const ModuleDraft& draft_;
  const Module& copy_;
  const bool hasThreadLocals_;
};

ModuleDraft::ModuleDraft(std::string_view name)
    : module({}, portableOnly().isas().front(), portableOnly().rows()) {
  module.sourceName = module.keep(std::string(name));
}

std::unique_ptr<BodyReader> ModuleDraft::index(Module& copy) const {
  for (const Aggregate& aggregate : aggregates_) copy.types.add(aggregate, {});
  for (const Symbol& symbol : module.symbols) {
    const SymbolId id = copy.intern(symbol.name, symbol.location);
    copy.symbols[id] = symbol;
  }
  copy.mayHaveWideIntegers = namesWideInteger_;
  copy.mayHaveVectors = namesVector_;
  copy.data = module.data;
  copy.assembly = module.assembly;
  copy.functions = module.functions;
  for (const Data& variable : copy.data) {
    for (const Data::Piece& piece : variable.pieces) {
      if (piece.kind == Data::Piece::Kind::Address && copy.symbols[piece.symbol].isThreadLocal) {
        fail({}, "'{}' holds the address of '{}', which is thread-local", copy.symbols[variable.symbol].name,
             copy.symbols[piece.symbol].name);
      }
    }
  }
  return std::make_unique<Reader>(*this, copy);
}

Diagnostic ModuleDraft::diagnoseAt(SourcePlace place, std::string cause) const {
  return {.file = std::string(place.line != 0 ? files_[place.file] : module.sourceName),
          .line = place.line,
          .column = place.column,
          .cause = std::move(cause)};
}

Diagnostic ModuleDraft::diagnose(const CompileError& error) const {
  const uint32_t offset = error.location().offset;
  if (offset >= places_.size()) return diagnoseAt({}, error.what());
  for (const usm_function& function : functions) {
    const Function& body = function.body;
    if (body.symbol().location.offset == offset)
      return diagnoseAt(function.firstPlace, fmt::format("in '{}': {}", body.symbol().name, error.what()));
    for (InstructionId id(0); id.index < body.instructionCount(); id.index++) {
      if (body[id].location.offset != offset) continue;
      return diagnoseAt(places_[offset],
                        fmt::format("in '{}', at instruction {} ('{}'): {}", body.symbol().name, id.index + 1,
                                    body.rowOf(id).name(), error.what()));
    }
  }
  return diagnoseAt(places_[offset], error.what());
}

Diagnostic ModuleDraft::diagnoseCall(std::string_view call, const usm_function* function,
                                     const CompileError& error) const {
  if (function == nullptr) return diagnoseAt({}, fmt::format("{}: {}", call, error.what()));
  return diagnoseAt(function->place,
                    fmt::format("{} in '{}': {}", call, function->body.symbol().name, error.what()));
}

SymbolId ModuleDraft::intern(const char* name, Location location) {
  if (textOf(name, "the name").empty()) fail({}, "a global's name cannot be empty");
  const SymbolId known = module.find(name);
  return known ? known : module.intern(module.keep(name), location);
}

SymbolId ModuleDraft::define(const char* name, Symbol::Kind kind, unsigned flags) {
  const bool isData = kind == Symbol::Kind::Data;
  const unsigned allowed = USM_LOCAL | (isData ? USM_CONSTANT | USM_THREAD : int{USM_NOINLINE});
  if ((flags & ~allowed) != 0)
    fail({}, "the flags {:#x} do not apply to {}", flags & ~allowed, isData ? "data" : "a function");
  const SymbolId id = intern(name, {});
  Symbol& symbol = module.symbols[id];
  if (std::exchange(symbol.isDefined, true)) fail({}, "'{}' is defined twice", name);
  symbol.kind = kind;
  symbol.location = newLocation({});
  symbol.linkage = (flags & USM_LOCAL) != 0 ? Linkage::Local : Linkage::Exported;
  symbol.inlining = (flags & USM_NOINLINE) != 0 ? Inlining::Never : Inlining::Default;
  symbol.isReadOnly = (flags & USM_CONSTANT) != 0;
  symbol.isThreadLocal = (flags & USM_THREAD) != 0;
  return id;
}

usm_type ModuleDraft::addType(Aggregate aggregate) {
  const auto code = static_cast<size_t>(module.types.add(aggregate, {}));
  const size_t index = code - static_cast<size_t>(Type::FirstDeclared);
  if (index == aggregates_.size()) aggregates_.push_back(std::move(aggregate));
  return usm_type{serial_} << 32 | index;
}

Type ModuleDraft::valueTypeOf(usm_type type) const {
  if (type == USM_POINTER) return Type::I64;
  const usm_type bits = type <= widestBareInteger ? type : type - USM_INT(0);
  if (bits >= 1 && bits <= bitsOf(Type::WidestInteger)) {
    const Type integer = integerType(static_cast<unsigned>(bits));
    namesWideInteger_ |= isWide(integer);
    return integer;
  }
  if (type == USM_F32) return Type::F32;
  if (type == USM_F64) return Type::F64;
  if (constexpr usm_type mark = USM_VECTOR(0, 0); (type & mark) != 0 && type >> 32 == 0) {
    const Type lane = valueTypeOf(type & (mark - 1));
    const auto count = static_cast<unsigned>(type / (USM_VECTOR(0, 1) - mark));
    if (!isLaneType(lane) || count == 0)
      fail({}, "a vector has 1 to {} lanes of USM_I1, USM_I8, USM_I16, USM_I32, USM_I64, USM_F32 or USM_F64",
           laneCountLimit);
    namesVector_ = true;
    return vectorType(lane, count);
  }
  if (type >> 32 == serial_) fail({}, "a register cannot hold a struct or an array: use its address");
  if (type == USM_VOID) fail({}, "USM_VOID is only for usm_op: it is not the type of a value");
  fail({}, "{:#x} is not a type of this module", type);
}

Type ModuleDraft::typeOf(usm_type type) const {
  const uint64_t index = type & UINT32_MAX;
  if (type >> 32 != serial_) return valueTypeOf(type);
  if (index >= aggregates_.size()) fail({}, "{:#x} is not a type of this module", type);
  return static_cast<Type>(static_cast<uint64_t>(Type::FirstDeclared) + index);
}

Signature ModuleDraft::signatureOf(const usm_signature* given) const {
  if (given == nullptr) fail({}, "the signature is NULL");
  Signature signature{.isVariadic = given->is_variadic != 0};
  const auto parameterOf = [&](usm_type type, bool isFirst) {
    const usm_type word = (type & passingMask) / USM_SIGNEXT;
    if (word > static_cast<usm_type>(Passing::Pointer) + 1)
      fail({}, "{:#x} is not a type of this module", type);
    const Parameter parameter{typeOf(type & ~passingMask),
                              word == 0 ? Passing::Plain : static_cast<Passing>(word - 1)};
    portable::checkParameter(parameter, isFirst, given->result_count != 0, {});
    return parameter;
  };
  for (const usm_type type : spanOf(given->results, given->result_count, "results")) {
    signature.results.push_back(parameterOf(type, false));
    if (type == USM_POINTER && given->result_count > 1) signature.results.back().passing = Passing::Pointer;
  }
  for (const usm_type type : spanOf(given->parameters, given->parameter_count, "parameters"))
    signature.parameters.push_back(parameterOf(type, signature.parameters.empty()));
  return signature;
}

Location ModuleDraft::newLocation(SourcePlace place) {
  if (places_.size() + 1 >= Module::sourceLimit) fail({}, "the module has too many instructions");
  places_.push_back(place);
  return {static_cast<uint32_t>(places_.size() - 1)};
}

uint32_t ModuleDraft::numberOfFile(std::string_view file) {
  if (const auto known = fileNumbers_.find(file); known != fileNumbers_.end()) return known->second;
  files_.push_back(module.keep(std::string(file)));
  return fileNumbers_[files_.back()] = static_cast<uint32_t>(files_.size() - 1);
}

}  // namespace usm::library
