// Selection legalises vectors by itself. As a pass of its own, the legaliser can be followed by those that
// share its constants and move them out of loops. Functions without vectors skip all of them.
#include "isa/portable/vector/legalizer.h"
#include "passes/passes.h"

namespace usm::passes {

void legalizeVectors(Function& function, PassContext& context) {
  if (!isPortable(function)) return;
  requireSsa(function, context);
  if (!portable::legalizeVectors(function, context)) return;
  legalize(function, context);
  if (context.optimizes()) {
    eliminateDeadCode(function, context);
    const PassOption areLegal{"vectors", "legal"};
    PassContext numbering = context;
    numbering.options = {&areLegal, 1};
    numberValues(function, numbering);
    hoistInvariants(function, context);
  }
  eliminateDeadCode(function, context);
}

}  // namespace usm::passes
