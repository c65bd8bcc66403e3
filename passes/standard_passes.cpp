#include "passes/standard_passes.h"

#include "passes/passes.h"

namespace usm {

void installStandardPasses(Registry& registry) {
  registry.addPass({"ssa", "Builds pruned SSA with the scheme of the function's ISA", passes::buildSsa});
}

}  // namespace usm
