#pragma once

#include "engine/ir/function.h"

// Text is freer about phis than the IR is. Both steps expect blocks numbered in the order of the text.
namespace usm::text {

// Moves phis to the top of their blocks. Fails if one would pass an instruction that it depends on.
void hoistPhis(Function& function);

// A block that follows a conditional jump may have no label. In a phi, the label above stands for it too.
void nameUnlabelledPredecessors(Function& function);

}  // namespace usm::text
