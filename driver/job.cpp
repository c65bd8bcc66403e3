#include "driver/job.h"

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <filesystem>

#include "driver/errors.h"
#include "driver/targets.h"
#include "driver/workbench.h"
#include "engine/code/runtime_symbols.h"
#include "engine/plugin/cpu_names.h"
#include "engine/support/characters.h"
#include "formats/llvm/bitcode/reader.h"
#include "formats/llvm/text/reader.h"
#include "formats/qbe/reader.h"
#include "formats/usm/printer.h"
#include "formats/usm/reader.h"
#include "isa/portable/portable_isa.h"
#include "passes/standard_passes.h"

namespace usm {
namespace {

struct Suffix {
  std::string_view text;
  std::string_view language;
};

constexpr Suffix languageSuffixes[] = {{".usm", "usm"}, {".ssa", "qbe"}, {".qbe", "qbe"}, {".ll", "llvm"},
                                       {".bc", "llvm"}, {".s", "asm"},   {".S", "asm"}};

std::string_view languageOfSuffix(std::string_view name) {
  for (const Suffix& suffix : languageSuffixes) {
    if (name.ends_with(suffix.text)) return suffix.language;
  }
  return {};
}

bool isCode(Product product) { return product == Product::Assembly || product == Product::Object; }

// For steps at which only the options can be wrong.
template <class Work>
void blameCall(Work work) {
  try {
    work();
  } catch (const CompileError& error) {
    throw WrongCall(error.what());
  }
}

// Splits at the commas that are outside parentheses.
std::vector<std::string_view> stepsOf(std::string_view passes) {
  std::vector<std::string_view> steps;
  bool isInside = false;
  size_t start = 0;
  for (size_t i = 0; i <= passes.size() && !passes.empty(); i++) {
    if (i == passes.size() || (passes[i] == ',' && !isInside)) {
      steps.push_back(passes.substr(start, i - start));
      start = i + 1;
    } else if (passes[i] == '(' || passes[i] == ')') {
      isInside = passes[i] == '(';
    }
  }
  return steps;
}

std::shared_ptr<Registry> registryFor(const Options& options) {
  if (options.workbench == nullptr) return newRegistry(options);
  if (!options.workbench->registry) options.workbench->registry = newRegistry(options);
  return options.workbench->registry;
}

bool isForHost(const Isa& hardware) { return hardware.target->architecture == hostTarget(); }

TargetMachine machineFor(const Isa& hardware, const Options& options, bool runsInMemory) {
  std::string cpu = options.cpu;
  const bool namesNone = cpu.empty() || cpu.starts_with('+') || cpu.starts_with('-');
  if (namesNone && runsInMemory && isForHost(hardware)) cpu = fmt::format("{},{}", hostCpu, cpu);
  FeatureSet features = 0;
  if (!cpu.empty()) blameCall([&] { features = parseCpu(hardware, cpu, isForHost(hardware)); });
  return TargetMachine(hardware, features);
}

// A target that the options name may have any name, if it is for the triple's architecture.
TargetMachine machineFor(const llvm::Triple& triple, Registry& registry, const Options& options,
                         bool runsInMemory) {
  const bool followsTriple = options.target.empty() && !triple.text.empty();
  const Isa& isa = followsTriple
                       ? registry.requireIsa(triple.architecture(), triple.location)
                       : requireTarget(registry, options.target.empty() ? hostTarget() : options.target);
  if (isa.target == nullptr) fail(triple.location, "'{}' is not a hardware target", isa.name);
  const TargetMachine machine = machineFor(isa, options, runsInMemory);
  triple.checkSystem(machine);
  if (!triple.text.empty() && triple.architecture() != isa.target->architecture)
    refuseCall("the input is for {}, but the target is {}", triple.architecture(), isa.name);
  return machine;
}

bool mixesCpus(const Module& module) {
  const auto namesNone = [&](const FunctionDefinition& it) {
    return module.symbols[it.symbol].options.cpu == 0;
  };
  return module.cpus.size() > 1 ||
         (module.cpus.size() == 1 && std::ranges::any_of(module.functions, namesNone));
}

std::unique_ptr<SourceMap> mapOwnLines(const Source& source, const Module& module) {
  auto table = std::make_unique<PlaceTable>();
  for (const Source::Part& part : source.parts()) {
    SourcePlace place{.file = static_cast<uint32_t>(table->files.size())};
    table->files.push_back(part.name);
    size_t start = 0;
    do {
      place.line++;
      const auto offset = static_cast<uint32_t>(part.text.data() + start - source.text().data());
      // The very top of the file stands for code that is not from the source, such as a dialect's runtime.
      table->add(offset == afterByteOrderMark(source.text()) ? offset + 1 : offset, place);
    } while ((start = part.text.find('\n', start) + 1) != 0);
  }
  table->describeFunctions(module);
  return table;
}

}  // namespace

std::string_view languageOf(const Source& source, const Options& options) {
  if (source.draft() != nullptr) return "usm";
  std::string_view language = options.language;
  if (llvm::bitcode::hasMagic(source.text())) {
    if (!language.empty() && language != "llvm") refuseCall("the input is LLVM bitcode, not '{}'", language);
    return "llvm";
  }
  if (language.empty()) language = languageOfSuffix(source.name());
  if (language.empty() && source.name() == Source::standardInputName) language = "usm";
  if (language.empty()) {
    refuseCall(
        "the suffix of '{}' names no language: use .usm, .ssa, .qbe, .ll, .bc, .s or .S, or say -x usm, qbe, "
        "llvm "
        "or asm",
        source.name());
  }
  if (language != "usm" && language != "qbe" && language != "llvm" && language != "asm") {
    refuseCall("unknown language '{}': use usm, qbe, llvm or asm", language);
  }
  return language;
}

bool hasLanguageSuffix(std::string_view name) { return !languageOfSuffix(name).empty(); }

std::string pluginDirectoryFor(const Options& options) {
  if (!options.pluginDirectory.empty()) return options.pluginDirectory;
  Dl_info symbol;
  void* core = nullptr;
  char own[PATH_MAX];
  if (dladdr1(reinterpret_cast<void*>(portable::install), &symbol, &core, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(core, RTLD_DI_ORIGIN, own) != 0)
    fail({}, "cannot find the folder of the core library");
  const std::string installed = fmt::format("{}/usm", own);
  std::error_code error;
  return std::filesystem::is_directory(installed, error) ? installed : own;
}

std::unique_ptr<Registry> newRegistry(const Options& options) {
  auto registry = std::make_unique<Registry>(pluginDirectoryFor(options));
  portable::install(*registry);
  installStandardPasses(*registry);
  for (const std::string& path : options.plugins) registry->loadPlugin(path);
  return registry;
}

std::string featuresLackedByHost(const TargetMachine& machine) {
  return spellFeatures(machine.cpus(), machine.features() & ~parseCpu(machine.isa(), hostCpu, true), ", ");
}

// No linker picks among the definitions, so comdats would only split sections that have to be whole. And
// whatever is defined elsewhere may be far away, since no linker brings it near.
void adaptToMemory(Module& module) {
  for (Symbol& symbol : module.symbols) {
    symbol.comdat = {};
    if (symbol.isDefined && symbol.linkage != Linkage::Available) continue;
    symbol.isDirect = false;
    symbol.visibility = Visibility::Default;
  }
}

Job::Job(const Source& source, Product product, const Options& jobOptions, bool runsInMemory)
    : options(jobOptions),
      registry(registryFor(options)),
      module(source.text(), registry->isas().front(), registry->rows()) {
  pipeline.runsInMemory = runsInMemory;
  module.sourceName = source.name();
  module.forbidsWarnedCalls = options.forbidsWarnedCalls;
  module.hasFixedAddresses = options.hasFixedAddresses;
  module.mayBeOptimized = !isCode(product) || options.optimizes || !options.passes.empty();
  indexForTarget(source);
  if (runsInMemory) adaptToMemory(module);
  module.avoidsPlt = (module.avoidsPlt || options.mustAvoidPlt) && !runsInMemory;
  module.hasFunctionSections = options.hasFunctionSections;
  module.hasDataSections = options.hasDataSections;
  module.avoidsMemcpy = options.mayLackCLibrary && !module.find(runtime::copyMemory);
  if (isCode(product) && options.debugInfo != DebugInfo::None) mapSource(source);
  chooseTarget(isCode(product) || !options.cpu.empty() || !module.cpus.empty());
  planPasses(product);
  chooseTarget(pipeline.needsTarget());
  if (options.mustAvoidPlt && pipeline.needsTarget() && !pipeline.machine->target().canAvoidPlt)
    fail({}, "-fno-plt is not supported on {}", pipeline.machine->isa().name);
  if (pipeline.needsTarget()) runtime::declare(module, pipeline.machine->target());
  watchPasses();
  bindLegalizedCode();
  if (sourceMap && source.draft() == nullptr && languageOf(source, options) == "usm")
    reader = text::describeText(std::move(reader), module, static_cast<PlaceTable&>(*sourceMap));
}

// The vector legaliser may write intrinsics. If its code is shown, that has to say whose they are.
void Job::bindLegalizedCode() {
  bool isShown = false;
  bool isLegalized = false;
  for (const Pipeline::Step& step : pipeline.steps()) {
    if (step.pass->needsTarget) isLegalized = step.pass->name == "legalize-vectors";
    isShown |= isLegalized && step.isWatched;
  }
  if (!(isShown || isLegalized) || module.isa->target != nullptr) return;
  module.targetName = pipeline.machine->isa().name;
  module.intrinsics = target().intrinsics;
}

// The layout of a type that holds a long vector depends on the target, which is otherwise chosen later.
void Job::indexForTarget(const Source& source) {
  const auto askTarget = [this] {
    if (module.isa->target != nullptr) return module.isa->target->largestVectorAlignment;
    const std::string_view named = options.target.empty() ? module.targetName : options.target;
    return requireTarget(*registry, named.empty() ? hostTarget() : named).target->largestVectorAlignment;
  };
  std::optional<uint32_t> limit;
  module.types.largestVectorAlignment = [&] { return limit ? *limit : limit.emplace(askTarget()); };
  index(source);
  module.types.largestVectorAlignment = [this, limit] {
    return pipeline.machine ? target().largestVectorAlignment : limit.value_or(TypeTable::alignmentLimit);
  };
}

void Job::index(const Source& source) {
  checkSourceSize(source.text().size());
  const std::string_view language = languageOf(source, options);
  if (language == "asm")
    refuseCall(
        "assembly cannot go into memory, as for --run or --interpret: link the object that is written for "
        "it");
  if (!options.includeFolders.empty() || !options.definitions.empty())
    refuseCall("-I and -D are only for assembly");
  if (!options.reservedRegisters.empty()) refuseCall("--reserve is only for assembly");
  if (options.allowsSpills) refuseCall("--allow-spills is only for assembly");
  if (source.draft() != nullptr) {
    reader = source.draft()->index(module);
    return;
  }
  if (language == "llvm") {
    const bool isBitcode = llvm::bitcode::hasMagic(source.text()) ||
                           (options.language.empty() && source.name().ends_with(".bc"));
    reader =
        (isBitcode ? llvm::bitcode::indexModule : llvm::indexModule)(module, [&](const llvm::Triple& triple) {
          return machineFor(triple, *registry, options, pipeline.runsInMemory);
        });
    return;
  }
  if (language == "qbe") {
    reader = qbe::indexModule(module, options.standsInForQbe);
    return;
  }
  if (const std::string_view isa = targetInName(source.name(), *registry, options); !isa.empty()) {
    module.isa = &registry->requireIsa(isa);
  }
  reader = text::indexModule(module, *registry);
}

void Job::mapSource(const Source& source) {
  sourceMap = reader->readSourceMap();
  // -ffile-prefix-map may have emptied it, and the assembler would put the current one in its place.
  if (sourceMap && sourceMap->directory.empty() && languageOf(source, options) == "llvm")
    sourceMap->directory = ".";
  if (!sourceMap && options.debugInfo == DebugInfo::Always && !llvm::bitcode::hasMagic(source.text()))
    sourceMap = mapOwnLines(source, module);
  if (!sourceMap) return;
  // DWARF's strings end at a zero, and its list of files at an empty one.
  for (std::string& file : sourceMap->files) {
    file.resize(std::min(file.find('\0'), file.size()));
    if (file.empty()) file = "<unnamed>";
  }
  std::error_code error;
  if (sourceMap->directory.empty()) sourceMap->directory = std::filesystem::current_path(error);
  if (error == std::errc::not_enough_memory) throw std::bad_alloc();
  module.sourceMap = sourceMap.get();
}

void Job::chooseTarget(bool isNeeded) {
  if (pipeline.machine) return;
  if (module.isa->target != nullptr) {
    if (!options.target.empty() && options.target != module.isa->name) {
      refuseCall("the input holds code for {}, but the target is {}", module.isa->name, options.target);
    }
    chooseMachine(*module.isa);
  } else if (!options.target.empty()) {
    if (!module.targetName.empty() && options.target != module.targetName) {
      refuseCall("the input is for {}, but the target is {}", module.targetName, options.target);
    }
    chooseMachine(requireTarget(*registry, options.target));
  } else if (isNeeded && module.targetName.empty()) {
    chooseMachine(requireTarget(*registry, hostTarget()));
  } else if (isNeeded) {
    const Isa& isa = registry->requireIsa(module.targetName, module.targetLocation);
    if (isa.target == nullptr) fail(module.targetLocation, "'{}' is not a hardware target", isa.name);
    chooseMachine(isa);
  }
}

void Job::chooseMachine(const Isa& hardware) {
  pipeline.machine = machineFor(hardware, options, pipeline.runsInMemory);
  for (NamedCpu& cpu : module.cpus)
    cpu.features = parseCpu(hardware, cpu.text, isForHost(hardware), cpu.location);
}

void Job::planPasses(Product product) {
  pipeline.verifies = options.verify;
  for (const Dialect* dialect : module.dialects) pipeline.append(dialect->reading, *registry);
  if (product == Product::Ssa) pipeline.append("ssa", *registry);
  blameCall(
      [&] { module.dialects.empty() ? pipeline.append(options.passes, *registry) : planDialects(product); });
  if (isCode(product) && mixesCpus(module)) pipeline.append("check-cpus", *registry);
  if (isCode(product) && !options.optimizes && module.needsInlining)
    pipeline.append("always-inline", *registry);
  if (isCode(product) || options.optimizes)
    pipeline.append(!options.optimizes ? "O0" : isCode(product) ? "O2" : "optimize", *registry);
  planReaper();
  if (options.fuel) {
    fuel_.left = *options.fuel;
    pipeline.fuel = &fuel_;
  }
  for (const std::string& name : options.keptSymbols) {
    const SymbolId symbol = module.find(name);
    if (!symbol) continue;
    module.symbols[symbol].isKept = true;
    const auto isOfNoNumber = [](const Parameter& it) {
      return it.type == Type::None || isOfDialect(it.type);
    };
    if (std::ranges::any_of(module.symbols[symbol].signature.parameters, isOfNoNumber))
      refuseCall("'{}' cannot be called from outside: a parameter has no type, or a dialect's", name);
  }
}

// A dialect's own passes may come first. Any other finds portable code.
void Job::planDialects(Product product) {
  std::vector<const Dialect*> left = module.dialects;
  const auto lowerUpTo = [&](auto end) {
    for (auto it = left.begin(); it != end; ++it) pipeline.append((*it)->lowering, *registry);
    left.erase(left.begin(), end);
  };
  for (const std::string_view step : stepsOf(options.passes)) {
    const auto owner =
        std::ranges::find_if(left, [&](const Dialect* it) { return step.starts_with(it->name); });
    if (step != "ssa") lowerUpTo(owner);
    pipeline.append(step, *registry);
    if (!left.empty() && step == left.front()->lowering) left.erase(left.begin());
  }
  if ((product != Product::Input && product != Product::Ssa) || options.optimizes || !options.why.empty())
    lowerUpTo(left.end());
}

void Job::planReaper() {
  const auto isReaper = [](const Pipeline::Step& step) { return step.pass->name == "reaper"; };
  if (!options.preservedDirectCalls.empty())
    pipeline.supplyOption("reaper", {"preserve-direct-calls", options.preservedDirectCalls}, false);
  if (options.why.empty()) return;
  if (std::ranges::none_of(pipeline.steps(), isReaper)) refuseCall("--why needs -O2 or --passes reaper");
  const std::string name = options.why.substr(options.why.starts_with('@') ? 1 : 0);
  if (const SymbolId symbol = module.find(name); !symbol || !module.symbols[symbol].isDefined)
    refuseCall("the input defines no function or data named '{}'", name);
  pipeline.supplyOption("reaper", {"why", name}, true);
}

void Job::reportFuel(const Source& source) const {
  if (fuel_.spent == 0 || fuel_.left != 0 || !options.report) return;
  Diagnostic note = diagnose(
      CompileError(original(fuel_.location), fmt::format("rewrite {} is by '{}', in '{}'", fuel_.spent,
                                                         fuel_.pass, module.symbols[fuel_.function].name)),
      source);
  note.severity = Diagnostic::Severity::Note;
  options.report(note.text());
}

void Job::watchPasses() {
  if (options.observer) {
    pipeline.watch("all");
    pipeline.observer = [this](Function& function, const Pipeline::Step* step) {
      options.observer(function, step != nullptr ? step->pass->name : "");
    };
    return;
  }
  for (const std::string& name : options.printAfter) blameCall([&] { pipeline.watch(name); });
  const auto watchedCount = std::ranges::count_if(pipeline.steps(), &Pipeline::Step::isWatched);
  if (watchedCount == 0 || !options.report) return;
  // With the head, what is shown of a single stage reads back as a module.
  pipeline.observer = [this, readsBack = watchedCount == 1, isFirst = true, declared = std::set<SymbolId>()](
                          const Function& function, const Pipeline::Step* step) mutable {
    if (step == nullptr) return;
    std::string shown;
    if (readsBack) {
      if (std::exchange(isFirst, false)) text::printModuleHead(module, *function.isa, shown);
      for (const SymbolId routine : text::routinesNamedBy(function)) {
        if (declared.insert(routine).second) text::printRoutine(module, routine, shown);
      }
    }
    shown += fmt::format("\n; after {}", step->pass->name);
    text::printFunction(function, shown);
    options.report(shown);
  };
}

}  // namespace usm
