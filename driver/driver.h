#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/program.h"
#include "driver/source.h"
#include "object/byte_chain.h"
#include "object/jit/resolver.h"

// The compiler as a library. Each call is a job of its own: jobs share nothing and may run at once.
namespace usm {

class Function;
class LoadedCode;
struct Workbench;

enum class DebugInfo : uint8_t {
  None,
  IfInputHasIt,
  Always,  // if the input names no source lines, its own are used
};

struct Options {
  std::string language;  // "usm", "qbe", "llvm" or "asm"; empty: by the source's suffix
  std::string target;    // empty: the one that the input names, else the host
  // NAME[,+feature,-feature...]; empty: the target's baseline, or this machine for code in memory
  std::string cpu;
  std::string passes;                    // as in "a,b(option=value),phase"
  bool optimizes = false;                // -O2 rather than -O0
  std::optional<uint64_t> fuel;          // how many rewrites the optimiser may make
  std::vector<std::string> keptSymbols;  // local ones that the caller will look up
  std::string preservedDirectCalls;      // by the reaper: "yes", "no" or "auto"; empty: "auto"
  std::string why;                       // a global, of which the reaper is to report what keeps it alive
  bool verify = false;                   // after reading and after every pass
  unsigned threads = 1;                  // at most; the result does not depend on it
  std::vector<std::string> plugins;      // paths
  std::string pluginDirectory;           // empty: `usm` beside the core library, or else that library's own
  DebugInfo debugInfo = DebugInfo::None;
  bool hasFunctionSections = false;  // see Module
  bool hasDataSections = false;
  bool forbidsWarnedCalls = false;
  bool hasFixedAddresses = false;
  bool mustAvoidPlt = false;  // so a target that cannot is refused
  Workbench* workbench =
      nullptr;  // saves a run of small jobs from starting afresh; one job at a time may have it
  bool mayLackCLibrary = false;  // so memcpy is called only if the input names it, or for a huge copy
  bool standsInForQbe = false;   // QBE IL is compiled as by usm-qbe: see qbe::indexModule

  // For `load`.
  Resolver resolver;  // for names that the input leaves undefined; tried before libc and libm
  bool writesPerfMap = false;

  // For running code in another process. Each is a command with its options; empty: Debian's for the target.
  std::vector<std::string> linker;  // compiles C too
  std::vector<std::string> emulator;
  bool namesToolchain() const { return !linker.empty() || !emulator.empty(); }

  // For assembly.
  std::vector<std::string> includeFolders;
  std::vector<std::string> definitions;        // for the preprocessor: "NAME" or "NAME=VALUE"
  std::vector<std::string> reservedRegisters;  // that the code is to be moved off
  bool allowsSpills = false;

  std::vector<std::string> printAfter;  // names of passes or phases, or "all"
  bool collectStatistics = false;
  // Receives the text that those two ask for, on the calling thread and in the order of the input.
  // Also the warnings of the system's preprocessor and assembler.
  std::function<void(std::string_view)> report;
  // Sees each function as it is read, with no name of a pass, and after every pass. It may rename registers.
  std::function<void(Function&, std::string_view pass)> observer;
};

enum class Product {
  Input,     // USM text, after Options::passes alone
  Portable,  // the same, with all dialects lowered
  Ssa,       // USM text, after `ssa` and then Options::passes
  Assembly,  // GNU assembly, after Options::passes and then `O0` or `O2`
  Object,    // likewise, an ELF object
};

// ByteChain::str gives the product as one string.
Result<ByteChain> compile(const Source& source, Product product, const Options& options = {});

// The errors and warnings about how a file of assembly keeps the calling convention.
Result<std::vector<Diagnostic>> checkAbi(const Source& source, const Options& options = {});

// Compiles for the host, as for an object, and links the code into this process.
Result<std::unique_ptr<LoadedCode>> loadCode(const Source& source, const Options& options = {});
// The same, as a program to call with arguments that are text.
Result<Program> load(const Source& source, const Options& options = {});

struct Catalog {
  struct Entry {
    std::string name;
    std::string summary;
  };
  std::vector<std::string> targets;
  std::vector<Entry> cpus;      // of each target, its levels
  std::vector<Entry> features;  // of each target, those that a CPU may add to its baseline
  std::vector<std::string> dialects;
  std::vector<Entry> passes;
  std::vector<Entry> phases;
};

// What is on offer with every installed plugin loaded, and those of `options`.
Result<Catalog> listCatalog(const Options& options = {});

// The name of the target that this process runs on.
std::string_view hostTarget();

}  // namespace usm
