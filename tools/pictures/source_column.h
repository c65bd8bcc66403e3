#pragma once

#include "tools/pictures/stages.h"

namespace usm {

// The function's lines in the input, as HTML in which its values are marked. It has just been read and
// recorded.
std::string markUpSource(const Function& function, std::string_view language, const StageRecorder& recorder);

}  // namespace usm
