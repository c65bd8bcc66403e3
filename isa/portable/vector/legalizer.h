#pragma once

#include "engine/pipeline/pass.h"

namespace usm::portable {

// Rewrites a function in SSA form so that its vector instructions are those that the machine's VectorUnit
// selects. Afterwards:
// - every vector is a register vector, and every mask a full one. So a comparison gives a full mask of its
//   operands, and `blend` stands for a select by a mask;
// - a select by one scalar may still choose between vectors, if the target says that it selects that;
// - the count of a shift or a rotation is below the lane's width. A scalar count is an I32;
// - extract and insert have an immediate index that is in range, unless the target selects others;
// - signbits gives an I32, or an I64 for more than 32 lanes;
// - the operands of an intrinsic keep their types, but a vector of one lane becomes its scalar. One that no
//   register holds is refused by name;
// - any other vector is only a parameter, or an operand of a call, `ret`, `vaarg`, `join` or `split`. The
//   last two connect it to its parts. Those are register vectors, or integers or floats of 8, 16, 32 or 64
//   bits, and their bytes in order are those that a store of the vector writes.
// A function that is in this form stays in it. A bitcast of a wide integer leaves its `join` or `split` to
// the legaliser of those. False if the function has no vectors.
bool legalizeVectors(Function& function, PassContext& context);

}  // namespace usm::portable
