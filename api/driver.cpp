#include "api/driver.h"

#include <optional>

#include "api/errors.h"
#include "api/function_stream.h"
#include "api/program_parts.h"
#include "engine/object/assembly_writer.h"
#include "engine/object/code_buffer.h"
#include "engine/object/elf_writer.h"
#include "formats/usm/printer.h"

namespace usm {
namespace {

// A job, from its start to its product.
class Compilation {
 public:
  using Clock = JobStatistics::Clock;

  Compilation(const Source& source, Product product, const Options& options,
              Clock::time_point start = Clock::now())
      : job(source, product, options) {
    if (options.collectStatistics && options.report)
      statistics_.emplace(job.pipeline).index = Clock::now() - start;
  }

  ByteChain printText() {
    ByteChain functions;
    const Isa* isa = job.module.isa;
    auto print = [](size_t, const Function& function, Workspace&, FunctionOutput& output) {
      text::printFunction(function, output.text);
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
    text::printModuleHead(job.module, *isa, head);
    ByteChain whole;
    whole.adopt(std::move(head));
    whole.adopt(std::move(functions));
    return whole;
  }

  ByteChain printAssembly() {
    const AssemblyWriter writer(job.module, job.target());
    ByteChain whole;
    std::string head;
    writer.writeHead(head);
    whole.append(head);
    auto print = [&](size_t index, const Function& function, Workspace& workspace, FunctionOutput& output) {
      writer.writeFunction(index, function, workspace, output.text);
    };
    stream({print, [&](size_t, const FunctionOutput& output) { whole.append(output.text); }});
    std::string tail;
    writer.writeTail(tail);
    whole.adopt(std::move(tail));
    return whole;
  }

  ObjectFile encode() {
    ObjectFile object(job.module, job.target().objectFormat());
    auto encodeFunction = [&](size_t, const Function& function, Workspace& workspace,
                              FunctionOutput& output) {
      auto& buffer = workspace.scratch<CodeBuffer>();
      buffer.reset(function.blockCount());
      job.target().encode(function, buffer);
      buffer.finish(output.code, function.symbol().location);
    };
    auto collect = [&](size_t index, const FunctionOutput& output) {
      object.addFunction(job.module.functions[index].symbol, output.code);
    };
    stream({encodeFunction, collect});
    object.addData();
    return object;
  }

  void reportStatistics() {
    if (!statistics_) return;
    statistics_->finish = Clock::now() - streamEnd_;
    job.options.report(statistics_->table(job.pipeline));
  }

  Job job;

 private:
  void stream(const FunctionSink& sink) {
    streamFunctions(job, sink, statistics_ ? &*statistics_ : nullptr);
    streamEnd_ = Clock::now();
  }

  Clock::time_point streamEnd_;
  std::optional<JobStatistics> statistics_;
};

void requireHost(std::string_view target) {
  if (target != hostTarget()) {
    refuseCall("running code for {} is not supported: this machine is {}", target, hostTarget());
  }
}

}  // namespace

Result<ByteChain> compile(const Source& source, Product product, const Options& options) {
  return catchErrors(source, [&] {
    Compilation compilation(source, product, options);
    ByteChain bytes = product == Product::Object     ? writeElf(compilation.encode())
                      : product == Product::Assembly ? compilation.printAssembly()
                                                     : compilation.printText();
    compilation.reportStatistics();
    return bytes;
  });
}

Result<Program> load(const Source& source, const Options& options) {
  return catchErrors(source, [&] {
    if (!options.target.empty()) requireHost(options.target);
    Compilation compilation(source, Product::Object, options);
    requireHost(compilation.job.pipeline.targetIsa->name);
    compilation.job.pipeline.runsInMemory = true;
    Program program(std::make_unique<Program::Parts>(source, compilation.encode(), options.externals));
    compilation.reportStatistics();
    return program;
  });
}

Result<Catalog> listCatalog(const Options& options) {
  return catchErrors(Source::fromText("", ""), [&] {
    const std::unique_ptr<Registry> registry = newRegistry(options);
    for (const std::string& name : registry->installedPluginNames()) {
      registry->loadPlugin(fmt::format("{}/usm-{}.so", pluginDirectoryFor(options), name));
    }
    Catalog catalog;
    for (const Isa& isa : registry->isas()) {
      if (isa.target != nullptr) catalog.targets.emplace_back(isa.name);
    }
    for (const Pass& pass : registry->passes()) {
      std::string summary(pass.summary);
      for (const std::string_view option : pass.optionNames) summary += fmt::format(" [{}=...]", option);
      catalog.passes.push_back({std::string(pass.name), summary});
    }
    for (const Phase& phase : registry->phases()) {
      catalog.phases.push_back({std::string(phase.name), fmt::format("{} [{}]", phase.summary, phase.steps)});
    }
    return catalog;
  });
}

std::string_view hostTarget() { return USM_HOST_TARGET; }

}  // namespace usm
