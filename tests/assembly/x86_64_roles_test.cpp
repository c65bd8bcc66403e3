// Compares the roles of every x86_64 mnemonic, in every form, with what Zydis says of its machine code.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "assembly/syntax/role_table.h"
#include "engine/support/error.h"
#include "isa/x86_64/asm/roles_table.h"
#include "isa/x86_64/registers.h"
#include "tests/assembly/role_oracle.h"
#include "tests/assembly/x86_64_instances.h"

namespace usm::test {
namespace {

using assembly::ByteMask;
using assembly::Flow;
using assembly::Mention;
using assembly::Step;
using namespace x86_64;

struct Roles {
  // A write to a part of a register counts as a read too, as it does for Zydis.
  RegisterMask reads = 0;
  RegisterMask writes = 0;
  ByteMask flagsRead = 0;
  ByteMask flagsWritten = 0;
  unsigned loaded = 0;  // bytes
  unsigned stored = 0;

  std::string text() const {
    return fmt::format("reads {:x}, writes {:x}, flags read {:x}, written {:x}, loads {}, stores {}", reads,
                       writes, flagsRead, flagsWritten, loaded, stored);
  }
};

RegisterMask maskOfRegister(ZydisRegister name) {
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
  if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15) return maskOf(whole - ZYDIS_REGISTER_RAX);
  if (whole >= ZYDIS_REGISTER_ZMM0 && whole <= ZYDIS_REGISTER_ZMM15)
    return maskOf(x86_64::xmm(whole - ZYDIS_REGISTER_ZMM0));
  return 0;
}

Roles rolesByZydis(const Decoded& decoded) {
  Roles roles;
  for (const ZydisDecodedOperand& operand : decoded.operands) {
    const bool isRead = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    const bool isWritten = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
      const bool isPartial =
          operand.size < 128 && ZydisRegisterGetClass(operand.reg.value) == ZYDIS_REGCLASS_XMM;
      const bool mayKeep = (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE) != 0 || isPartial;
      if (isRead || mayKeep) roles.reads |= maskOfRegister(operand.reg.value);
      if (isWritten) roles.writes |= maskOfRegister(operand.reg.value);
    } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      roles.reads |= maskOfRegister(operand.mem.base) | maskOfRegister(operand.mem.index);
      if (operand.mem.type == ZYDIS_MEMOP_TYPE_AGEN) continue;
      if (isRead) roles.loaded += operand.size / 8;
      if (isWritten) roles.stored += operand.size / 8;
    }
  }
  const ZydisAccessedFlags& flags = *decoded.instruction.cpu_flags;
  roles.flagsRead = flagsOfRflags(flags.tested);
  roles.flagsWritten = flagsOfRflags(flags.modified | flags.set_0 | flags.set_1 | flags.undefined);
  return roles;
}

Roles rolesByTable(const ReadInstruction& read) {
  Roles roles;
  for (const Mention& mention : read.mentions) {
    if (mention.reg == Flags) {
      roles.flagsRead |= mention.reads;
      roles.flagsWritten |= mention.writes;
      continue;
    }
    const bool isPartial =
        mention.bank == Bank::Float && mention.writes != 0 && (mention.writes & 0xFFFF) != 0xFFFF;
    if (mention.reads != 0 || isPartial) roles.reads |= maskOf(mention.reg);
    if (mention.writes != 0) roles.writes |= maskOf(mention.reg);
  }
  for (const Step& step : read.steps) {
    if (step.kind == Step::Kind::Load) roles.loaded += step.size;
    if (step.kind == Step::Kind::Store) roles.stored += step.size;
  }
  return roles;
}

// Where the table has reason to say something else.
void amend(Roles& roles, const Decoded& decoded, const X86Instance& instance) {
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, instance.mnemonic) != names.end();
  };
  const auto shiftsByCl = [](const ZydisDecodedOperand& operand) {
    return operand.type == ZYDIS_OPERAND_TYPE_REGISTER && operand.reg.value == ZYDIS_REGISTER_CL;
  };
  constexpr RegisterMask vectors = RegisterMask{0xFFFF} << Xmm0;

  // What may keep its value is read.
  if (std::ranges::any_of(decoded.operands, shiftsByCl) || is({"cmps", "scas"}))
    roles.flagsRead |= roles.flagsWritten;
  if (is({"bsf", "bsr", "rdsspq"})) roles.reads |= roles.writes;

  // What has no bearing on values, or belongs to the flow of control.
  if (is({"nop", "ud1", "xabort", "ret"})) roles = {};
  if (is({"leave", "call"})) roles.reads &= ~maskOf(Rsp);
  if (is({"call"})) roles = {.reads = roles.reads, .loaded = roles.loaded};
  if (instance.mnemonic.starts_with("prefetch") || is({"clflush", "clflushopt", "clwb", "cldemote"}))
    roles.loaded = 0;

  // What Zydis leaves out, but the manual or Linux says.
  if (is({"xlat"})) roles.reads |= maskOf(Rax);
  if (is({"cmps", "scas"})) roles.writes = roles.reads & ~maskOf(Rax);
  if (is({"vptest", "vtestps", "vtestpd"})) roles.flagsWritten = 0x3F;
  if (is({"vcvtps2ph"})) roles.reads &= ~roles.writes;
  if (is({"fxsave", "fxsave64", "vzeroupper"})) roles.reads |= vectors;
  if (is({"fxrstor", "fxrstor64", "vzeroupper", "vzeroall"})) roles.writes |= vectors;
  if (is({"syscall"})) {
    constexpr std::array<MachineRegister, 7> inputs{Rax, Rdi, Rsi, Rdx, R10, R8, R9};
    roles = {.reads = maskOf(inputs), .writes = roles.writes | maskOf(Rax)};
  }
}

Flow flowByZydis(const Decoded& decoded) {
  const bool isDirect = !decoded.operands.empty() && decoded.operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  switch (decoded.instruction.mnemonic) {
    case ZYDIS_MNEMONIC_JMP: return isDirect ? Flow::Jump : Flow::IndirectJump;
    case ZYDIS_MNEMONIC_CALL: return isDirect ? Flow::Call : Flow::IndirectCall;
    case ZYDIS_MNEMONIC_RET: return Flow::Return;
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT: return Flow::Stop;
    default: return isDirect && decoded.operands[0].imm.is_relative != 0 ? Flow::Branch : Flow::Next;
  }
}

std::string faultOf(const X86Instance& instance) {
  try {
    const ReadInstruction read(syntaxOf("x86_64"), instance.text);
    const Decoded decoded(instance.bytes);
    if (decoded.instruction.length == 0) return "Zydis does not know it";
    if (read.control.flow != flowByZydis(decoded)) return "its flow differs";
    if (!instance.isPlain) return "";
    Roles expected = rolesByZydis(decoded);
    amend(expected, decoded, instance);
    const std::string found = rolesByTable(read).text();
    return found == expected.text() ? "" : found + "; Zydis: " + expected.text();
  } catch (const CompileError& error) {
    return error.what();
  }
}

TEST(X86Roles, EveryMnemonicHasAFormThatAssembles) {
  if (!hasX86Assembler()) GTEST_SKIP();
  std::set<std::string, std::less<>> assembled;
  for (const X86Instance& instance : x86Instances()) assembled.insert(instance.mnemonic);
  assembly::RoleTable(x86_64::roleText).forEach([&](std::string_view name, const auto&) {
    EXPECT_TRUE(assembled.contains(name)) << name;
  });
  EXPECT_GT(assembled.size(), 1000U);
}

TEST(X86Roles, AgreeWithZydis) {
  if (!hasX86Assembler()) GTEST_SKIP();
  std::set<std::string> faulty;
  for (const X86Instance& instance : x86Instances()) {
    const std::string fault = faultOf(instance);
    if (!fault.empty() && faulty.insert(instance.mnemonic).second)
      ADD_FAILURE() << instance.text << ": " << fault;
  }
  RecordProperty("instances", static_cast<int>(x86Instances().size()));
}

}  // namespace
}  // namespace usm::test
