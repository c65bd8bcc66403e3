#pragma once

#include "engine/pipeline/pass.h"

namespace usm::portable {

// Rewrites a function in SSA form so that it computes on words. Afterwards an integer of more than 64 bits
// is only a parameter, or an operand of
// - `join` and `split`;
// - an instruction that passes it on whole: a call, `ret`, `vaarg`, `put` or a dialect's;
// - a bitcast to or from a vector;
// - a division or a conversion of floats that a library routine does, at exactly 128 bits.
// It does nothing to a function that is in this form and splits no `join`.
void legalizeWideIntegers(Function& function, PassContext& context);

// The same, for selection: `put` and those library routines become calls too. It refuses `$0`.
void lowerWideIntegers(Function& function, PassContext& context);

}  // namespace usm::portable
