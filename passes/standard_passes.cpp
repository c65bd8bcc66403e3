#include "passes/standard_passes.h"

#include "passes/passes.h"

namespace usm {

void installStandardPasses(Registry& registry) {
  using namespace passes;
  constexpr bool needsTarget = true;
  registry.addPass({"ssa", "Builds pruned SSA with the scheme of the function's ISA", buildSsa});
  registry.addPass(
      {"promote", "Turns stack slots whose address does not escape into registers", promoteSlots});
  registry.addPass({"fold", "Propagates moves and constants", foldConstants});
  registry.addPass({"dce", "Removes instructions whose results are never needed", eliminateDeadCode});
  registry.addPass({"simplify-cfg", "Removes decided branches and needless blocks", simplifyControlFlow});
  registry.addPass({"select",
                    "Turns portable instructions into the target's",
                    selectInstructions,
                    needsTarget,
                    {"optimize"}});
  registry.addPass(
      {"allocate", "Assigns machine registers and spill slots", assignRegisters, needsTarget, {"optimize"}});
  registry.addPass({"frame", "Adds the prologue and epilogues", buildFrame, needsTarget, {"optimize"}});

  registry.addPhase({"codegen", "From portable or machine code to finished code", "select,allocate,frame"});
  registry.addPhase({"O0", "Quick compilation", "simplify-cfg,promote,fold,codegen"});
  registry.addPhase({"optimize", "All optimisation of portable code", "simplify-cfg,promote,fold,dce"});
  registry.addPhase({"O2", "Optimising compilation",
                     "optimize,"
                     "select(optimize=yes),"
                     "allocate(optimize=yes),"
                     "frame(optimize=yes)"});
}

}  // namespace usm
