#include "tools/ssa/command_line.h"

#include <algorithm>
#include <boost/program_options.hpp>
#include <charconv>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "driver/errors.h"
#include "tools/shared/console.h"

namespace usm {
namespace {

namespace po = boost::program_options;
using Action = Command::Action;

constexpr unsigned helpWidth = 100;

// The library takes each option's value as text, and this file checks it.
po::options_description describeOptions() {
  auto value = [](const char* name) { return po::value<std::string>()->value_name(name); };
  po::options_description options(helpWidth);
  // clang-format off
  options.add_options()
      (",S", "Write GNU assembly")
      (",c", "Write an ELF object; without -o, to NAME.o")
      ("run", "Compile into memory, run main and exit with its result")
      ("entry", value("NAME"), "Compile into memory, call that function and print its results")
      ("interpret", "As --run, or with --entry as that, but interpret the portable code")
      ("check-abi", "Check that the assembly in the files keeps the calling convention")
      ("test", "Run the YAML tests in the files")
      ("reduce", value("COMMAND"), "Shrink the file while the shell command still fails on it")
      ("html", value("FUNCTION"), "Write a page that shows the function at each stage")
      ("dot", value("cfg|dom|dj"), "Write each function's flow graph, dominator tree or DJ graph for Graphviz")
      ("list", "List the targets, CPUs, passes and phases")
      ("output,o", value("FILE"), "Write there, whole or not at all")
      ("target,t", value("NAME"), "Default: the target that the input names, else this machine")
      ("cpu", value("NAME[,+F,-F...]"), "The processor and its features. Default: the baseline, or this machine for --run")
      ("language,x", value("usm|qbe|llvm|asm"), "Default: by suffix (.usm; .ssa or .qbe; .ll or .bc; .s or .S); usm for standard input")
      (",I", value("FOLDER"), "Assembly: look there for included files")
      (",D", value("NAME[=VALUE]"), "Assembly: define a macro of the preprocessor")
      ("reserve", value("REG,..."), "Assembly, with -S or -c: move the code off these registers")
      ("allow-spills", "Assembly, with -S or -c: keep values on the stack if registers run out")
      ("passes", value("LIST"), "Run these passes and phases: a,b(option=value)")
      ("no-ssa", "Do not build SSA before the passes: print the input as it is read")
      (",O", value("0|2"), "The optimisation level. Default: 0")
      (",g", "Describe lines, types and variables to debuggers")
      ("function-sections", "With -S or -c: give each function a section of its own")
      ("data-sections", "With -S or -c: give each variable a section of its own")
      ("perf-map", "With --run or --entry: list the functions in /tmp/perf-PID.map")
      ("fuel", value("N"), "Stop optimising after N rewrites, to find a wrong one")
      ("why", value("NAME"), "Print the chain that keeps a function or data alive in the reaper")
      ("preserve-direct-calls", value("yes|no|auto"), "Of a function that has newer versions. Default: auto")
      ("jobs,j", value("N"), "Compile on at most N threads. Default: all cores")
      ("verify", "Check each function after reading and after every pass")
      ("print-after", value("PASS"), "Show each function after a pass, a phase or all, on standard error")
      ("stats", "Show each pass's time and counts, on standard error")
      ("plugin", value("PATH"), "Load another plugin")
      ("linker", value("COMMAND"), "With --run, --entry or --test: link with this C compiler")
      ("emulator", value("COMMAND"), "With --run, --entry or --test: run the linked program under this")
      ("help,h", "Show this text")
      ("version", "Show the version");
  // clang-format on
  return options;
}

uint32_t parseCount(std::string_view option, const std::string& text, uint32_t least) {
  uint32_t count = 0;
  const char* const end = text.data() + text.size();
  if (const auto parsed = std::from_chars(text.data(), end, count);
      parsed.ptr != end || parsed.ec != std::errc() || count < least) {
    refuseCall("{} needs a number from {} up, not '{}'", option, least, text);
  }
  return count;
}

std::vector<std::string> parseCommand(std::string_view option, const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  if (words.empty()) refuseCall("{} needs a value", option);
  return words;
}

class CommandBuilder {
 public:
  void take(const po::option& option) {
    const std::string& name = option.string_key;
    const std::string value = option.value.empty() ? "" : option.value.front();
    if (option.position_key >= 0) return command_.inputs.push_back(value);
    if (!option.value.empty() && value.empty() && name != "passes")
      refuseCall("{} needs a value", spell(name));
    if (!takeAction(name, value)) takeSetting(name, value);
  }

  Command finish(std::vector<std::string> arguments) {
    if (request_) return {.action = *request_};
    command_.arguments = std::move(arguments);
    if (command_.options.threads == 0) command_.options.threads = coreCount();
    checkInputs();
    checkOptionsForCode();
    if (Options& options = command_.options; !options.why.empty() && actionName_.empty()) {
      command_.action = Action::Explain;
      actionName_ = "--why";
      if (!options.optimizes && options.passes.empty()) options.passes = "reaper";
    }
    constexpr std::array writers{Action::Compile, Action::Reduce, Action::DrawGraphs, Action::DrawStages};
    if (hasOutput_ && std::ranges::count(writers, command_.action) == 0)
      refuseCall("-o does not go with {}", actionName_);
    if (command_.product == Product::Object && !hasOutput_) {
      if (command_.inputs[0] == "-") refuseCall("-c needs -o when the input is standard input");
      command_.output = std::filesystem::path(command_.inputs[0]).filename().replace_extension(".o");
    }
    return std::move(command_);
  }

 private:
  static std::string spell(const std::string& name) { return name.starts_with('-') ? name : "--" + name; }

  bool choose(const std::string& name, Action action, Product product = Product::Ssa) {
    if (!actionName_.empty() && (action != command_.action || product != command_.product)) {
      refuseCall("{} and {} do not go together", actionName_, spell(name));
    }
    actionName_ = spell(name);
    command_.action = action;
    command_.product = product;
    return true;
  }

  bool takeAction(const std::string& name, const std::string& value) {
    if (name == "-S") return choose(name, Action::Compile, Product::Assembly);
    if (name == "-c") return choose(name, Action::Compile, Product::Object);
    if (name == "no-ssa") return choose(name, Action::Compile, Product::Input);
    if (name == "entry") command_.options.keptSymbols = {*(command_.entry = value)};
    if (name == "reduce") command_.failingCommand = value;
    if (name == "reduce") return choose(name, Action::Reduce);
    if (name == "interpret") command_.interprets = true;
    if (name == "run" || name == "entry" || name == "interpret") return choose(name, Action::Run);
    if (name == "html") command_.drawnFunction = value.substr(value.starts_with('@') ? 1 : 0);
    if (name == "html") return choose(name, Action::DrawStages);
    if (name == "dot") {
      if (value != "cfg" && value != "dom" && value != "dj")
        refuseCall("--dot takes cfg, dom or dj, not '{}'", value);
      command_.graph = value == "cfg"   ? GraphKind::ControlFlow
                       : value == "dom" ? GraphKind::Dominators
                                        : GraphKind::DominatorJoin;
      return choose(name, Action::DrawGraphs);
    }
    if (name == "check-abi") return choose(name, Action::CheckAbi);
    if (name == "test") return choose(name, Action::Test);
    if (name == "list") return choose(name, Action::List);
    if (name != "help" && name != "version") return false;
    request_ = name == "help" ? Action::Help : Action::Version;
    return true;
  }

  void takeSetting(const std::string& name, const std::string& value) {
    Options& options = command_.options;
    if (name == "output") {
      if (std::exchange(hasOutput_, true)) refuseCall("-o is given twice");
      command_.output = value;
    }
    if (name == "target") options.target = value;
    if (name == "cpu") options.cpu = value;
    if (name == "language") options.language = value;
    if (name == "passes" && !value.empty()) options.passes += (options.passes.empty() ? "" : ",") + value;
    if (name == "-O" && value != "0" && value != "2")
      refuseCall("-O{} is not supported: the levels are -O0 and -O2", value);
    if (name == "-O") options.optimizes = value == "2";
    if (name == "-g") options.debugInfo = DebugInfo::Always;
    if (name == "function-sections") options.hasFunctionSections = true;
    if (name == "data-sections") options.hasDataSections = true;
    if (name == "perf-map") options.writesPerfMap = true;
    if (name == "fuel") options.fuel = parseCount("--fuel", value, 0);
    if (name == "why") options.why = value;
    if (name == "preserve-direct-calls") {
      if (value != "yes" && value != "no" && value != "auto")
        refuseCall("--preserve-direct-calls takes yes, no or auto, not '{}'", value);
      options.preservedDirectCalls = value;
    }
    if (name == "jobs") options.threads = parseCount("-j", value, 1);
    if (name == "verify") options.verify = true;
    if (name == "print-after") options.printAfter.push_back(value);
    if (name == "stats") options.collectStatistics = true;
    if (name == "plugin") options.plugins.push_back(value);
    if (name == "linker") options.linker = parseCommand("--linker", value);
    if (name == "emulator") options.emulator = parseCommand("--emulator", value);
    if (name == "-I") options.includeFolders.push_back(value);
    if (name == "-D") options.definitions.push_back(value);
    if (name == "allow-spills") options.allowsSpills = true;
    if (name == "reserve") {
      std::istringstream names(value);
      for (std::string reg; std::getline(names, reg, ',');) options.reservedRegisters.push_back(reg);
    }
  }

  void checkOptionsForCode() const {
    const bool runsCode = command_.action == Action::Run && !command_.interprets;
    if (command_.options.writesPerfMap && !runsCode) refuseCall("--perf-map needs --run or --entry");
    const bool writesCode = command_.product == Product::Assembly || command_.product == Product::Object;
    if ((command_.options.hasFunctionSections || command_.options.hasDataSections) && !writesCode)
      refuseCall("--function-sections and --data-sections need -S or -c");
    if (command_.action == Action::Test && !command_.options.cpu.empty() && command_.options.target.empty())
      refuseCall("--cpu is for one target: name it with -t");
    if (command_.options.namesToolchain()) {
      if (!runsCode && command_.action != Action::Test)
        refuseCall("--linker and --emulator need --run, --entry or --test");
      if (!runsCode && command_.options.target.empty())
        refuseCall("--linker and --emulator are for one target: name it with -t");
      if (command_.options.writesPerfMap) refuseCall("--perf-map does not go with --linker or --emulator");
    }
    if (command_.product == Product::Assembly || command_.product == Product::Object) return;
    if (command_.options.debugInfo != DebugInfo::None && !runsCode)
      refuseCall("-g needs -S, -c, --run or --entry");
    if (!command_.options.reservedRegisters.empty()) refuseCall("--reserve needs -S or -c");
    if (command_.options.allowsSpills) refuseCall("--allow-spills needs -S or -c");
  }

  void checkInputs() {
    std::vector<std::string>& inputs = command_.inputs;
    // Where nothing runs, "--" only ends the options, as for a file whose name starts with a dash.
    const size_t fileCount = command_.action != Action::Run ? command_.arguments.size()
                             : inputs.empty()               ? std::min<size_t>(command_.arguments.size(), 1)
                                                            : 0;
    const auto files = command_.arguments.begin();
    inputs.insert(inputs.end(), files, files + static_cast<ptrdiff_t>(fileCount));
    command_.arguments.erase(files, files + static_cast<ptrdiff_t>(fileCount));

    if (command_.action == Action::List) {
      if (!inputs.empty()) refuseCall("--list takes no file");
    } else if (inputs.empty()) {
      refuseCall("no input file; see --help");
    } else if (inputs.size() > 1 && command_.action != Action::Test && command_.action != Action::CheckAbi) {
      refuseCall("'{}' would be a second input file{}", inputs[1],
                 command_.action == Action::Run ? "; the program's arguments go after --" : "");
    }
  }

  Command command_{.options = {.threads = 0}};
  std::string actionName_;
  std::optional<Action> request_;  // for help or the version, which overrides the rest
  bool hasOutput_ = false;
};

}  // namespace

Result<Command> parseCommandLine(std::vector<std::string> words) {
  try {
    const auto separator = std::find(words.begin(), words.end(), "--");
    std::vector<std::string> arguments(separator == words.end() ? separator : separator + 1, words.end());
    words.erase(separator, words.end());

    const po::options_description known = describeOptions();
    constexpr int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    CommandBuilder builder;
    for (const po::option& option :
         po::command_line_parser(words).options(known).style(style).run().options) {
      builder.take(option);
    }
    return builder.finish(std::move(arguments));
  } catch (const po::error& error) {
    return Diagnostic{.cause = fmt::format("{}; see --help", error.what()), .isWrongCall = true};
  } catch (const WrongCall& error) {
    return Diagnostic{.cause = error.what(), .isWrongCall = true};
  }
}

std::string helpText() {
  std::ostringstream text;
  text << "Usage: usm-ssa [OPTION...] FILE\n"
          "       usm-ssa [OPTION...] --run FILE [-- ARGUMENT...]\n"
          "       usm-ssa [OPTION...] --entry NAME FILE [-- ARGUMENT...]\n"
          "       usm-ssa --reduce COMMAND FILE\n"
          "       usm-ssa [OPTION...] --interpret [--entry NAME] FILE [-- ARGUMENT...]\n"
          "       usm-ssa [OPTION...] --check-abi FILE...\n"
          "       usm-ssa --test FILE...\n\n"
          "Prints the pruned SSA form of USM text, QBE IL, LLVM IR or GNU assembly, or compiles it.\n"
          "FILE may be - for standard input.\n\n"
       << describeOptions() << "\nStatus: 0 for success, 1 for bad input, 2 for a wrong call.\n";
  return text.str();
}

}  // namespace usm
