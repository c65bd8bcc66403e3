#pragma once

#include <optional>

#include "driver/function_stream.h"
#include "engine/support/float_environment.h"
#include "object/object_file.h"

namespace usm {

// A job, from its start to its product.
class Compilation {
 public:
  using Clock = JobStatistics::Clock;

  Compilation(const Source& source, Product product, const Options& options, bool runsInMemory = false,
              Clock::time_point start = Clock::now());

  ByteChain printText();
  ByteChain printAssembly();
  // Fails, with Diagnostic::needsAssembler, if the module has inline or module assembly.
  ObjectFile encode();

  // assembled_object.cpp
  std::optional<ObjectFile> encodeUnlessAssembled();
  ByteChain assemble();
  // In whichever of those two ways the module needs.
  ByteChain writeObject();

  void stream(const FunctionSink& sink);
  void reportStatistics();

  const DefaultFloatEnvironment floatEnvironment;  // for reading, folding and printing numbers
  Job job;

 private:
  [[noreturn]] void refuseToEncode(Location assembly) const;
  void streamNeeded(const FunctionSink& sink, const std::function<void()>& begin);
  void endStream();

  Clock::time_point streamEnd_;
  const Source source_;
  std::optional<JobStatistics> statistics_;
};

}  // namespace usm
