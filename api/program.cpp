#include <unistd.h>

#include "api/errors.h"
#include "api/foreign_call.h"
#include "api/program_parts.h"

namespace usm {

Program::Parts::Parts(Source text, const ObjectFile& object, const Image::Externals& externals)
    : source(std::move(text)), image(object, externals) {
  for (SymbolId id(0); id.index < object.module.symbols.size(); id.index++) {
    const Symbol& symbol = object.module.symbols[id];
    if (!symbol.isDefined) continue;
    definitions.emplace(symbol.name, Definition{id, symbol.kind, symbol.location, symbol.signature});
  }
}

const Program::Parts::Definition* Program::Parts::findFunction(std::string_view name) const {
  const auto found = definitions.find(name);
  return found != definitions.end() && found->second.kind == Symbol::Kind::Function ? &found->second
                                                                                    : nullptr;
}

char** Program::Parts::start(const std::vector<std::string>& arguments) {
  std::vector<char*>& list = argumentLists.emplace_back();
  for (const std::string& argument : arguments) list.push_back(argumentTexts.emplace_back(argument).data());
  list.push_back(nullptr);
  image.start(static_cast<int>(arguments.size()), list.data());
  return list.data();
}

Program::Program(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;
Program::~Program() = default;

Result<std::vector<std::string>> Program::call(std::string_view function,
                                               const std::vector<std::string>& arguments) {
  return catchErrors(parts_->source, [&] {
    const Parts::Definition* callee = parts_->findFunction(function);
    if (callee == nullptr) fail({}, "no function named '{}' is defined", function);
    ForeignCall foreignCall(function, callee->signature, callee->location);
    const std::vector<uint64_t> values = foreignCall.parseArguments(arguments);
    return foreignCall.formatResults(foreignCall.invoke(addressOf(function), values));
  });
}

Result<int> Program::runMain(const std::vector<std::string>& arguments) {
  return catchErrors(parts_->source, [&] {
    const Parts::Definition* main = parts_->findFunction("main");
    if (main == nullptr) fail({}, "no function named 'main' is defined");
    const ForeignCall foreignCall = ForeignCall::ofMain(main->signature, main->location);
    char** const argv = parts_->start(arguments);
    const std::vector<uint64_t> results = foreignCall.invoke(
        parts_->image.addressOf(main->id),
        {arguments.size(), reinterpret_cast<uintptr_t>(argv), reinterpret_cast<uintptr_t>(environ)});
    return results.empty() ? 0 : static_cast<int>(results[0]);
  });
}

void* Program::addressOf(std::string_view name) {
  const auto found = parts_->definitions.find(name);
  if (found == parts_->definitions.end()) return nullptr;
  if (parts_->argumentLists.empty()) parts_->start({parts_->source.name()});
  return parts_->image.addressOf(found->second.id);
}

}  // namespace usm
