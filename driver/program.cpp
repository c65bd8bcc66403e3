#include <unistd.h>

#include "driver/errors.h"
#include "driver/foreign_call.h"
#include "driver/program_parts.h"

namespace usm {

// A stream's buffer may lie in the program's memory.
Program::Parts::~Parts() {
  code->image.finish();
  std::fflush(nullptr);
}

const LoadedCode::Definition* Program::Parts::findFunction(std::string_view name) const {
  const LoadedCode::Definition* const found = code->find(name);
  return found != nullptr && found->kind == Symbol::Kind::Function ? found : nullptr;
}

char** Program::Parts::start(const std::vector<std::string>& arguments) {
  std::vector<char*>& list = argumentLists.emplace_back();
  for (const std::string& argument : arguments) list.push_back(argumentTexts.emplace_back(argument).data());
  list.push_back(nullptr);
  code->image.start(static_cast<int>(arguments.size()), list.data());
  return list.data();
}

Program::Program(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;
Program::~Program() = default;

Result<std::vector<std::string>> Program::call(std::string_view function,
                                               const std::vector<std::string>& arguments) {
  return catchErrors(parts_->source, [&] {
    const LoadedCode::Definition* callee = parts_->findFunction(function);
    if (callee == nullptr) fail({}, "no function named '{}' is defined", function);
    ForeignCall foreignCall(function, callee->signature, callee->location);
    const std::vector<uint64_t> values = foreignCall.parseArguments(arguments);
    return foreignCall.formatResults(foreignCall.invoke(addressOf(function), values));
  });
}

Result<int> Program::runMain(const std::vector<std::string>& arguments) {
  return catchErrors(parts_->source, [&] {
    const LoadedCode::Definition* main = parts_->findFunction("main");
    if (main == nullptr) fail({}, "no function named 'main' is defined");
    const ForeignCall foreignCall = ForeignCall::ofMain(main->signature, main->location);
    char** const argv = parts_->start(arguments);
    const std::vector<uint64_t> results = foreignCall.invoke(
        parts_->code->image.addressOf(main->id),
        {arguments.size(), reinterpret_cast<uintptr_t>(argv), reinterpret_cast<uintptr_t>(environ)});
    return results.empty() ? 0 : static_cast<int>(results[0]);
  });
}

void* Program::addressOf(std::string_view name) {
  const LoadedCode::Definition* const found = parts_->code->find(name);
  if (found == nullptr) return nullptr;
  if (parts_->argumentLists.empty()) parts_->start({parts_->source.name()});
  return parts_->code->image.addressOf(found->id);
}

}  // namespace usm
