#include "engine/code/emission.h"

#include "engine/code/code_buffer.h"
#include "engine/plugin/target.h"

namespace usm {

ChosenForms::ChosenForms(const Function& function, Workspace& workspace) {
  auto& code = workspace.scratch<CodeBuffer>();
  code.reset(function.blockCount());
  function.isa->target->encode(function, code);
  code.finish(workspace.scratch<MachineCode>(), function.symbol().location);
  code_ = &code;
}

size_t ChosenForms::next() { return code_->chosenForm(count_++); }

}  // namespace usm
