#include "engine/support/error.h"

namespace usm {

// A flattened caller would otherwise take in all of {fmt}, which adds minutes to the link.
[[gnu::noinline]] void throwCompileError(Location location, fmt::string_view format,
                                         fmt::format_args arguments) {
  throw CompileError(location, fmt::vformat(format, arguments));
}

}  // namespace usm
