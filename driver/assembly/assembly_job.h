#pragma once

#include "driver/driver.h"

namespace usm {

// What `compile` does for GNU assembly.
ByteChain compileAssembly(const Source& source, Product product, const Options& options);

}  // namespace usm
