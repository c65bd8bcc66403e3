#include "tools/emulation/emulation.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "driver/compilation.h"
#include "driver/errors.h"
#include "driver/foreign_call.h"
#include "driver/system/output_file.h"
#include "driver/system/subprocess.h"
#include "driver/system/toolchain.h"
#include "object/file_formats.h"
#include "tools/emulation/c_driver.h"

namespace usm {
namespace {

// By the prefixes of the Itanium C++ ABI. A mangled name may also be Rust's, for which the library does no
// harm.
bool needsCxxLibrary(const Symbol& symbol) {
  constexpr std::string_view prefixes[] = {"_Z", "__cxa_", "__gxx_", "__dynamic_cast"};
  return !symbol.isDefined && symbol.location.offset != Location::unknown && symbol.name != "__cxa_atexit" &&
         std::ranges::any_of(prefixes, [&](std::string_view it) { return symbol.name.starts_with(it); });
}

class Emulation {
 public:
  Emulation(const Source& source, const Options& options)
      : compilation_(source, Product::Object, options),
        module_(compilation_.job.module),
        toolchain_(compilation_.job.machine(), options),
        runsNatively_(toolchain_.isForHost && !options.namesToolchain() &&
                      featuresLackedByHost(compilation_.job.machine()).empty()) {
    if (const std::string missing = toolchain_.whatIsMissing(!runsNatively_); !missing.empty())
      fail({}, "{}", missing);
  }

  // Gives the function the next place in the driver's table.
  const Symbol& addCallee(std::string_view name) {
    const SymbolId id = module_.find(name);
    if (!id || !module_.symbols[id].isDefined || module_.symbols[id].kind != Symbol::Kind::Function) {
      fail({}, "no function named '{}' is defined", name);
    }
    table_.appendAddress(id, 0);
    return module_.symbols[id];
  }

  void link(const std::string& driverText) {
    const MemoryFile object;
    if (const std::optional<Diagnostic> error = writeOutput(object.path(), compileObject()))
      fail({}, "{}", error->cause);
    const MemoryFile driver(driverText);
    const MemoryFile log;
    std::vector<std::string> command = toolchain_.linkCommand();
    command.insert(command.end(),
                   {"-w", object.path(), "-x", "c", driver.path(), "-lm", "-o", executable_.path()});
    if (std::ranges::any_of(module_.symbols, needsCxxLibrary)) command.emplace_back("-lstdc++");
    if (object.contents().find("__atomic_") != std::string::npos) command.emplace_back("-latomic");
    if (Subprocess(command, &log).wait() != 0) explainLinkFailure(command[0], log.contents());
  }

  Subprocess start(const std::vector<std::string>& arguments) const {
    if (runsNatively_) return Subprocess(arguments, nullptr, nullptr, executable_.path().c_str());
    std::vector<std::string> command = toolchain_.emulatorCommand(arguments.at(0));
    command.push_back(executable_.path());
    command.insert(command.end(), arguments.begin() + 1, arguments.end());
    return Subprocess(command);
  }

 private:
  // As in memory, a name that the module defines takes the place of none of the driver's or libc's. So the
  // object exports only the table, and the mangled names that C++ shares with its library.
  ByteChain compileObject() {
    table_.symbol =
        module_.symbols.push({.name = c_driver::tableName, .kind = Symbol::Kind::Data, .isDefined = true});
    module_.data.push_back(table_);
    std::optional<ObjectFile> object = compilation_.encodeUnlessAssembled();
    // Only now, so that the code is what -c gives.
    for (SymbolId id(0); id != table_.symbol; id.index++) {
      Symbol& symbol = module_.symbols[id];
      // The assembly's text may name it.
      symbol.isKept |= !symbol.mayBeDropped();
      if (symbol.isDefined && symbol.linkage != Linkage::Common && !symbol.name.starts_with("_Z"))
        symbol.linkage = Linkage::Local;
    }
    ByteChain bytes =
        object ? writeObjectFile(std::move(*object), compilation_.job.machine()) : compilation_.assemble();
    compilation_.reportStatistics();
    return bytes;
  }

  [[noreturn]] void explainLinkFailure(std::string_view linker, std::string_view log) const {
    constexpr std::string_view complaint = "undefined reference to `";
    if (const size_t at = log.find(complaint); at != log.npos) {
      const std::string_view rest = log.substr(at + complaint.size());
      if (const SymbolId id = module_.find(rest.substr(0, rest.find("'\n")))) {
        const Symbol& symbol = module_.symbols[id];
        fail(symbol.location, "'{}' is defined neither in the input nor in libc or libm", symbol.name);
      }
    }
    std::string lines(log.substr(0, log.find_last_not_of('\n') + 1).substr(0, 2000));
    std::ranges::replace(lines, '\n', ' ');  // a diagnostic is one line
    fail({}, "{} cannot link the program: {}", linker, lines);
  }

  Compilation compilation_;
  Module& module_;
  const CrossToolchain toolchain_;
  const bool runsNatively_;
  Data table_{.alignment = 8};
  const MemoryFile executable_;
};

int endAs(Subprocess& program) {
  const int end = program.wait();
  if (!WIFSIGNALED(end)) return WEXITSTATUS(end);
  std::signal(WTERMSIG(end), SIG_DFL);
  std::raise(WTERMSIG(end));
  return 128 + WTERMSIG(end);
}

std::array<int, 2> openSocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) failInSystem("open a socket");
  return ends;
}

}  // namespace

Result<std::string> targetOf(const Source& source, const Options& options) {
  return catchErrors(source,
                     [&] { return std::string(Job(source, Product::Object, options).machine().isa().name); });
}

Result<int> emulateMain(const Source& source, const Options& options,
                        const std::vector<std::string>& arguments) {
  return catchErrors(source, [&] {
    Emulation emulation(source, options);
    const Symbol main = emulation.addCallee("main");
    ForeignCall::ofMain(main.signature, main.location);
    emulation.link(c_driver::forMain(main.signature));
    Subprocess program = emulation.start(arguments);
    return endAs(program);
  });
}

Result<int> emulateCalls(const Source& source, const Options& options, const std::vector<EmulatedCall>& calls,
                         const std::function<void(const std::vector<std::string>&)>& receive) {
  return catchErrors(source, [&] {
    Emulation emulation(source, options);
    std::vector<c_driver::Call> driverCalls;
    size_t resultCount = 0;
    for (const EmulatedCall& call : calls) {
      const Symbol& callee = emulation.addCallee(call.function);
      driverCalls.push_back(
          {callee.signature,
           ForeignCall(callee.name, callee.signature, callee.location).parseArguments(call.arguments)});
      resultCount += callee.signature.results.size();
    }

    const std::array<int, 2> ends = openSocketPair();
    FileDescriptor ours(ends[0]);
    FileDescriptor theirs(ends[1]);
    emulation.link(c_driver::forCalls(driverCalls, theirs.number()));
    Subprocess program = emulation.start({source.name()});
    theirs.close();

    std::vector<int64_t> words(resultCount + 1);
    const size_t size = words.size() * sizeof words[0];
    if (recv(ours.number(), words.data(), size, MSG_WAITALL) == static_cast<ssize_t>(size)) {
      auto word = words.begin();
      for (const c_driver::Call& call : driverCalls) {
        const std::vector<uint64_t> results(word, word + std::ssize(call.signature.results));
        word += std::ssize(results);
        receive(ForeignCall("", call.signature, {}).formatResults(results));
      }
    }
    shutdown(ours.number(), SHUT_RDWR);
    return endAs(program);
  });
}

}  // namespace usm
