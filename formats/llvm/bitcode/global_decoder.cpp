#include "formats/llvm/bitcode/global_decoder.h"

#include "formats/llvm/bitcode/body_walk.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm::bitcode {

void GlobalDecoder::declareAll() {
  const std::vector<Outline::Item>& items = outline_.globals;
  for (uint32_t number = 0; number < items.size(); number++) {
    const ModuleCode code = items[number].code;
    (code == ModuleCode::Function   ? functions_
     : code == ModuleCode::Variable ? variables_
     : code == ModuleCode::Alias    ? aliases_
                                    : indirectFunctions_)
        .push_back(number);
    index_.constants.addGlobal();
  }
  index_.globals.resize(items.size());
  index_.functionTypes.resize(items.size());
  uint32_t unnamedCount = 0;
  for (const auto* numbers : {&variables_, &aliases_, &indirectFunctions_, &functions_}) {
    for (const uint32_t number : *numbers) {
      const Outline::Item& item = items[number];
      index_.budget.spend(item.name.size(), item.location);
      index_.globals[number] = item.name.empty() ? translator_.declareUnnamed(unnamedCount++, item.location)
                               : isPrivateData(number) ? translator_.declarePrivate(item.name, item.location)
                                                       : translator_.declare(item.name, item.location);
    }
  }
}

void GlobalDecoder::readAll() {
  readComdats();
  for (const std::string& name : outline_.sections) sections_.push_back(index_.context.module.keep(name));
  for (const auto& [global, kind, node] : index_.metadata.attachments) {
    if (global >= outline_.globals.size())
      failMalformed(locationAt(outline_.metadata.start), "expected a global");
    index_.admitAttachment(kind, outline_.globals[global].location);
  }
  const auto isOrdinary = [&](uint32_t number) { return static_cast<bool>(index_.globals[number].symbol); };
  for (const uint32_t number : variables_) {
    if (isOrdinary(number)) classifyVariable(number);
  }
  for (const uint32_t number : aliases_) classifyAlias(number);
  for (const uint32_t number : functions_) isOrdinary(number) ? addFunction(number) : addIntrinsic(number);
  for (const uint32_t number : variables_) {
    if (isOrdinary(number)) addVariable(number);
  }
  for (const uint32_t number : aliases_) addAlias(number);
  for (const uint32_t number : indirectFunctions_) addIndirectFunction(number);
  for (const uint32_t number : variables_) {
    if (!isOrdinary(number)) addSpecialVariable(number);
  }
  translator_.finish();
  prepareAddresses();
}

void GlobalDecoder::addFunction(uint32_t number) {
  const Block& body = outline_.globals[number].body;
  FunctionHeader header{.qualifiers = open(number), .hasBody = static_cast<bool>(body), .bodyOffset = number};
  Qualifiers& qualifiers = header.qualifiers;
  const Location location = qualifiers.location;
  const TypeList& types = index_.types;
  const FunctionType& type = types.function(index_.functionTypes[number] = record_.takeSmall(), location);
  header.convention = conventionOf(record_.take(), location);
  record_.take();  // whether it is only declared
  takeLinkage(qualifiers);
  const AttributeList& attributes = index_.attributes.at(record_.take(), location);
  takeAlignmentAndSection(qualifiers);
  takeVisibility(qualifiers);
  takeQualifier("gc");
  takeUnnamedAddress();
  takeQualifier("prologue");
  takeStorageClass();
  takeComdat(qualifiers);
  takeQualifier("prefix");
  if (const uint64_t personality = record_.takeOr(0); personality != 0) {
    const Global* named = index_.findGlobal(personality - 1);
    header.personality = named != nullptr ? named->symbol : SymbolId();
    if (!header.personality) fail(location, "a personality must be the name of a function");
  }
  qualifiers.isDsoLocal = record_.takeOr(0) != 0;
  takeQualifier("addrspace");
  takePartition();
  finishRecord();

  addAttributes(attributes, qualifiers);
  PassedValues passed(attributes, location);
  header.result = passed.next(types.result(type, location));
  header.isVariadic = type.isVariadic;
  index_.budget.spend(type.parameters.size(), location);
  header.parameters.reserve(type.parameters.size());
  for (const uint32_t parameter : type.parameters)
    header.parameters.push_back(passed.next(types.sized(parameter, location)));
  Global& global = index_.globals[number];
  if (!translator_.addFunction(global, std::move(header)) || !translator_.mayHaveToBeInlined(global)) return;
  index_.context.module.needsInlining =
      hasAssembly(index_, number) ||
      (index_.context.asksIfConstant && callsByName(index_, number, "llvm.is.constant."));
}

void GlobalDecoder::addIntrinsic(uint32_t number) {
  const Global& global = index_.globals[number];
  const Location location = open(number).location;
  if (outline_.globals[number].body) fail(location, "the intrinsic '{}' cannot be defined", global.name);
  // The others may take types that are refused.
  if (global.intrinsic == nullptr || !mayNeedRoutine(*global.intrinsic)) return;
  const FunctionType& type = index_.types.function(record_.take(), location);
  translator_.addIntrinsic(global,
                           type.parameters.empty() ? &index_.context.types.voidType
                                                   : index_.types.at(type.parameters[0], location),
                           location);
}

GlobalDecoder::Variable GlobalDecoder::readVariable(uint32_t number) {
  constexpr uint64_t constantBit = 1;
  constexpr uint64_t valueTypeBit = 2;  // the type is that of the value, and not of its address
  Variable variable{.header = {open(number)}, .type = record_.take()};
  Qualifiers& qualifiers = variable.header.qualifiers;
  const uint64_t bits = record_.take();
  if ((bits & valueTypeBit) == 0) failMalformed(qualifiers.location, "a variable has a typed pointer");
  judge(bits > (constantBit | valueTypeBit), "addrspace");
  variable.header.isConstant = (bits & constantBit) != 0;
  const uint64_t initialiser = record_.take();
  takeLinkage(qualifiers);
  takeAlignmentAndSection(qualifiers);
  takeVisibility(qualifiers);
  takeThreadModel(qualifiers);
  takeUnnamedAddress();
  qualifiers.isExternallyInitialized = record_.takeOr(0) != 0;
  takeStorageClass();
  takeComdat(qualifiers);
  addAttributes(index_.attributes.at(record_.takeOr(0), qualifiers.location), qualifiers);
  qualifiers.isDsoLocal = record_.takeOr(0) != 0;
  takePartition();
  takeSanitizers();
  takeQualifier("code_model");
  finishRecord();
  if (initialiser != 0 && translator_.needsInitialiser(variable.header))
    variable.initialiser = initialiser - 1;
  return variable;
}

void GlobalDecoder::classifyVariable(uint32_t number) {
  const auto [header, type, initialiser] = readVariable(number);
  if (header.qualifiers.threadModel) translator_.markThreadLocal(index_.globals[number]);
}

void GlobalDecoder::addVariable(uint32_t number) {
  auto [header, type, initialiser] = readVariable(number);
  const Global& global = index_.globals[number];
  header.type = index_.types.at(type, header.qualifiers.location);
  std::optional<Data> data;
  if (initialiser) {
    data = constants_.readInitialiser(*initialiser, header.type);
  }
  translator_.addVariable(global, header, std::move(data));
}

// As far as an alias and an ifunc are alike. It gives the number of the target too.
std::pair<Qualifiers, uint64_t> GlobalDecoder::openAlias(uint32_t number) {
  Qualifiers qualifiers = open(number);
  if (!index_.globals[number].symbol)
    fail(qualifiers.location, "the alias '{}' is not supported", index_.globals[number].name);
  record_.take();  // the type
  takeQualifier("addrspace");
  const uint64_t target = record_.take();
  takeLinkage(qualifiers);
  takeVisibility(qualifiers);
  return {std::move(qualifiers), target};
}

std::pair<Qualifiers, uint64_t> GlobalDecoder::readAlias(uint32_t number) {
  auto [qualifiers, target] = openAlias(number);
  takeStorageClass();
  takeThreadModel(qualifiers);
  takeUnnamedAddress();
  qualifiers.isDsoLocal = record_.takeOr(0) != 0;
  takePartition();
  finishRecord();
  return {std::move(qualifiers), target};
}

void GlobalDecoder::classifyAlias(uint32_t number) {
  if (readAlias(number).first.threadModel) translator_.markThreadLocal(index_.globals[number]);
}

Operand GlobalDecoder::placeOf(uint64_t target) {
  const Global* named = index_.findGlobal(target);
  return named != nullptr ? Operand::of(named->symbol)
                          : constants_.readScalar(target, &index_.context.types.pointer).low;
}

void GlobalDecoder::addAlias(uint32_t number) {
  const auto [qualifiers, target] = readAlias(number);
  translator_.addAlias(index_.globals[number], qualifiers, placeOf(target), qualifiers.location);
}

void GlobalDecoder::addIndirectFunction(uint32_t number) {
  auto [qualifiers, resolver] = openAlias(number);
  qualifiers.isDsoLocal = record_.takeOr(0) != 0;
  takePartition();
  finishRecord();
  translator_.addIndirectFunction(index_.globals[number], qualifiers, placeOf(resolver), qualifiers.location);
}

void GlobalDecoder::addSpecialVariable(uint32_t number) {
  const auto [header, type, initialiser] = readVariable(number);
  const Location location = header.qualifiers.location;
  const SpecialVariable list = GlobalTranslator::kindOf(index_.globals[number], location);
  if (list == SpecialVariable::Ignored || !initialiser) return;
  const ConstantDecoder::Found entries = constants_.find(*initialiser);
  if (entries.entry.code == ConstantCode::Null || entries.type->count == 0) return;
  for (const uint64_t entry : constants_.membersOf(entries)) {
    index_.budget.spend(1, location);
    if (list == SpecialVariable::Constructors || list == SpecialVariable::Destructors) {
      addStartupEntry(list, entry, location);
    } else if (const Global* used = index_.findGlobal(entry)) {
      translator_.markUsed(list, *used);
    } else {
      fail(location, "the list may hold only globals");
    }
  }
}

// A priority, a function and a key.
void GlobalDecoder::addStartupEntry(SpecialVariable list, uint64_t entry, Location location) {
  TypeStore& types = index_.context.types;
  const ConstantDecoder::Found found = constants_.find(entry);
  if (found.entry.code == ConstantCode::Null)
    return translator_.addStartupFunction(list, 0, word(0), word(0), location);
  Operands members(constants_.membersOf(found), location);
  const auto priority =
      static_cast<uint32_t>(constants_.readScalar(members.take(), types.integer(32)).low.value);
  if (priority > GlobalTranslator::defaultPriority)
    fail(location, "a priority may be at most {}", GlobalTranslator::defaultPriority);
  const Operand function = constants_.readScalar(members.take(), &types.pointer).low;
  translator_.addStartupFunction(list, priority, function,
                                 constants_.readScalar(members.take(), &types.pointer).low, location);
}

// For the bodies.
void GlobalDecoder::prepareAddresses() {
  const ConstantBuilder builder(index_.context);
  for (uint32_t number = 0; number < index_.globals.size(); number++) {
    const Global& global = index_.globals[number];
    if (!global.symbol || index_.context.module.symbols[global.symbol].isThreadLocal) continue;
    const Constant address = builder.addressOf(global, {});
    index_.constants.makeReady(number, {address.type, address.low});
  }
}

}  // namespace usm::llvm::bitcode
