#include "driver/compilation.h"

#include <mutex>

#include "driver/module_stages.h"
#include "engine/code/assembly_template.h"
#include "engine/code/code_buffer.h"
#include "engine/ir/reachability.h"
#include "formats/usm/printer.h"
#include "object/dwarf/object_tables.h"
#include "object/dwarf/unwind_table.h"
#include "object/elf/assembly_writer.h"
#include "object/file_formats.h"

namespace usm {
namespace {

template <class Work>
void locatingErrors(const Job& job, Work work) {
  try {
    work();
  } catch (const CompileError& error) {
    throw CompileError(job.original(error.location()), error.what());
  }
}

}  // namespace

Compilation::Compilation(const Source& source, Product product, const Options& options, bool runsInMemory,
                         Clock::time_point start)
    : job(source, product, options, runsInMemory), source_(source) {
  if (options.collectStatistics && options.report)
    statistics_.emplace(job.pipeline).index = Clock::now() - start;
  locatingErrors(job, [&] { runModuleStages(job, statistics_ ? &*statistics_ : nullptr); });
}

ByteChain Compilation::printText() {
  ByteChain functions;
  const Isa* isa = job.module.isa;
  std::set<SymbolId> routines;
  std::mutex routinesMutex;
  auto print = [&](size_t, const Function& function, Workspace&, FunctionOutput& output) {
    text::printFunction(function, output.text);
    std::set<SymbolId> own = text::routinesNamedBy(function);
    const std::lock_guard lock(routinesMutex);
    routines.merge(own);
  };
  auto collect = [&](size_t index, const FunctionOutput& output) {
    if (std::exchange(isa, output.isa) != output.isa && index != 0) {
      fail(job.module.symbols[job.module.functions[index].symbol].location,
           "the passes leave this function in another ISA than those before it");
    }
    functions.append(output.text);
  };
  stream({print, collect});

  std::string head;
  text::printModuleHead(job.module, *isa, head, routines);
  ByteChain whole;
  whole.adopt(std::move(head));
  whole.adopt(std::move(functions));
  return whole;
}

ByteChain Compilation::printAssembly() {
  forgetAvailableDefinitions(job.module);
  const AssemblyWriter writer(job.module, job.target());
  ByteChain whole;
  std::string head;
  writer.writeHead(head);
  printModuleAssembly(job.module, job.machine(), head);
  whole.append(head);
  auto print = [&](size_t, const Function& function, Workspace& workspace, FunctionOutput& output) {
    output.described = writer.writeFunction(function, workspace, output.text);
  };
  std::vector<DescribedFunction> described;
  auto collect = [&](size_t, const FunctionOutput& output) {
    whole.append(output.text);
    if (job.sourceMap) described.push_back(output.described);
  };
  streamNeeded({print, collect}, [] {});
  std::string tail;
  writer.writeTail(described, tail);
  whole.adopt(std::move(tail));
  return whole;
}

ObjectFile Compilation::encode() {
  if (!job.module.assembly.empty()) refuseToEncode(job.module.assembly.front().location);
  forgetAvailableDefinitions(job.module);
  std::optional<ObjectFile> object;
  auto encodeFunction = [&](size_t, const Function& function, Workspace& workspace, FunctionOutput& output) {
    auto& buffer = workspace.scratch<CodeBuffer>();
    buffer.reset(function.blockCount());
    job.target().encode(function, buffer);
    if (buffer.firstAssembly()) refuseToEncode(*buffer.firstAssembly());
    buffer.finish(output.code, function.symbol().location);
  };
  std::vector<DescribedFunction> described;
  auto collect = [&](size_t index, const FunctionOutput& output) {
    const SymbolId symbol = job.module.functions[index].symbol;
    object->addFunction(symbol, output.code);
    addUnwindEntry(*object, job.target(), symbol, output.code);
    if (job.sourceMap) described.push_back(output.code.described);
  };
  streamNeeded({encodeFunction, collect}, [&] { object.emplace(newObjectFile(job.module, job.machine())); });
  object->addData();
  addDebugTables(*object, described, job.pipeline.runsInMemory);
  return std::move(*object);
}

void Compilation::reportStatistics() {
  if (!statistics_) return;
  statistics_->finish = Clock::now() - streamEnd_;
  job.options.report(statistics_->table(job.pipeline));
}

void Compilation::stream(const FunctionSink& sink) {
  locatingErrors(job, [&] { streamFunctions(job, sink, statistics_ ? &*statistics_ : nullptr); });
  endStream();
}

void Compilation::streamNeeded(const FunctionSink& sink, const std::function<void()>& begin) {
  locatingErrors(job,
                 [&] { streamNeededFunctions(job, sink, begin, statistics_ ? &*statistics_ : nullptr); });
  endStream();
}

void Compilation::endStream() {
  streamEnd_ = Clock::now();
  job.reportFuel(source_);
}

}  // namespace usm
