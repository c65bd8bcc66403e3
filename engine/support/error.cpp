#include "engine/support/error.h"

namespace usm {

void throwCompileError(Location location, fmt::string_view format, fmt::format_args arguments) {
  throw CompileError(location, fmt::vformat(format, arguments));
}

}  // namespace usm
