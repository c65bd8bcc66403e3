#include "tools/interpreter/guards.h"

#include <set>

#include "driver/driver.h"
#include "engine/ir/exceptions.h"
#include "tools/interpreter/machine.h"

namespace usm::interpreter {

std::string GuardText::nameOf(const Operand& type) {
  if (!type.isSymbol()) return " null";
  symbols_.push_back(type.symbol());
  return type.value == 0 ? fmt::format(" @s{}", type.id) : fmt::format(" @s{} {:+}", type.id, type.value);
}

uint32_t GuardText::addPad(const Function& function, InstructionId landing) {
  std::string clauses = nameOf(function.uses(landing)[0]);
  for (const Clause clause : Clauses(function, landing)) {
    (clauses += ' ') += clause.name();
    for (const Operand& type : clause.types) clauses += nameOf(type);
  }
  blocks_ += fmt::format(
      ".q{0}\n invoke %work %argument .returned .pad{0}\n"
      ".pad{0}\n %exception %selector = landingpad{1}\n j .caught\n",
      questionCount_, clauses);
  return questionCount_++;
}

uint32_t GuardText::addTypeId(const Operand& type) {
  blocks_ += fmt::format(".q{}\n %selector = typeid{}\n j .caught\n", questionCount_, nameOf(type));
  return questionCount_++;
}

std::string GuardText::function(std::string_view name) const {
  std::string cases;
  for (uint32_t i = 0; i < questionCount_; i++) cases += fmt::format(" $32 #{0} .q{0}", i);
  return fmt::format(
      "func $32 @{} $32 %question $64 %work $64 %argument $64 %caught {{\n"
      " $64 %exception = $64 #0\n $32 %selector = $32 #0\n switch %question .returned{}\n{}"
      ".caught\n store %caught %exception\n $64 %field = add %caught $64 #{}\n store %field %selector\n ret "
      "$32 #1\n"
      ".returned\n ret $32 #0\n}}\n",
      name, cases, blocks_, offsetof(Caught, selector));
}

void Machine::loadGuards(const Options& options) {
  std::string text;
  std::set<SymbolId> named;
  for (const Entrance& entrance : entrances) {
    const GuardText& guard = entrance.routine.guardText;
    if (!guard.isEmpty()) text += guard.function(fmt::format("g{}", entrance.symbol.index));
    named.insert(guard.symbols().begin(), guard.symbols().end());
  }
  if (text.empty()) return;
  for (const SymbolId symbol : named) text += fmt::format("extern @s{}\n", symbol.index);
  const auto resolve = [&](std::string_view name) {
    return Resolution{name.starts_with('s')
                          ? image->addressOf(SymbolId(std::stoul(std::string(name.substr(1)))))
                          : nullptr};
  };
  Result<Program> loaded = load(Source::fromText("guards.usm", text),
                                {.pluginDirectory = options.pluginDirectory, .resolver = resolve});
  if (!loaded) fail({}, "the landing pads cannot be interpreted: {}", loaded.error().cause);
  guards.emplace(std::move(*loaded));
  for (Entrance& entrance : entrances)
    entrance.routine.guard =
        reinterpret_cast<Guard>(guards->addressOf(fmt::format("g{}", entrance.symbol.index)));
}

}  // namespace usm::interpreter
