#include "passes/passes.h"
namespace usm::passes {
void hoistConstants(Function&, PassContext&) {}
void layOutBlocks(Function&, PassContext&) {}
}  // namespace usm::passes
