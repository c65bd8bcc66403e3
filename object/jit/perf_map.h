#pragma once

#include "object/jit/image.h"

namespace usm {

// Tells `perf` the names of the image's functions.
void addToPerfMap(const ObjectFile& object, const Image& image);

}  // namespace usm
