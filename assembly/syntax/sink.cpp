#include "assembly/syntax/syntax.h"

namespace usm::assembly {

MentionIndex InstructionSink::add(const NamedRegister& name, Mention mention) {
  mention.offset = static_cast<uint16_t>(name.text.empty() ? 0 : name.text.data() - instructionText.data());
  mention.length = static_cast<uint16_t>(name.text.size());
  mention.reg = name.reg;
  mention.bank = name.bank;
  mention.view = name.view;
  return add(mention);
}

MentionIndex InstructionSink::addImplied(const OperandRole& role) {
  return add({.allowed = maskOf(role.fixed),
              .reads = role.reads ? role.part & wholeGeneral : 0,
              .writes = role.writes ? wholeGeneral : 0,
              .reg = role.fixed,
              .use = role.use});
}

void InstructionSink::addFlags(MachineRegister flags, ByteMask tested, ByteMask copied, ByteMask set) {
  const auto mention = [&](ByteMask reads, ByteMask writes, Mention::Use use) {
    add({.allowed = maskOf(flags),
         .reads = reads,
         .writes = writes,
         .reg = flags,
         .bank = Bank::Special,
         .use = use});
  };
  copied &= ~tested;
  if (copied != 0) {
    if (tested != 0) mention(tested, 0, Mention::Use::Computed);
    mention(copied, set, Mention::Use::Moved);
  } else if ((tested | set) != 0) {
    mention(tested, set, Mention::Use::Computed);
  }
}

}  // namespace usm::assembly
