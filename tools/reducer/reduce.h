#pragma once

#include <string>

#include "driver/driver.h"

namespace usm {

// A shorter text on which the shell command ends with the same non-zero status as on `source`. Each `{}` in
// the command stands for the file, which otherwise comes last. Progress goes to Options::report.
Result<ByteChain> reduce(const Source& source, const std::string& command, const Options& options);

}  // namespace usm
