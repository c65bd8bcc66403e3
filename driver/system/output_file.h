#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "driver/diagnostic.h"
#include "object/byte_chain.h"

namespace usm {

// The path of a temporary file while it exists, for a signal's handler to remove.
using UnfinishedFile = std::atomic<const char*>;

// A regular file gets all of the bytes or stays as it was. A symbolic link is followed, and a device or a
// pipe is written to. "-" is standard output.
[[nodiscard]] std::optional<Diagnostic> writeOutput(const std::string& path, const ByteChain& bytes,
                                                    UnfinishedFile* unfinished = nullptr);

// Whether both name one regular file, by whatever links. "-" is standard input or output.
bool wouldOverwriteInput(const std::string& outputPath, const std::string& inputPath);

}  // namespace usm
