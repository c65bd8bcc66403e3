// Every riscv64 mnemonic goes through the assembler with every shape of operands, and then runs.
#include <gmock/gmock.h>

#include <set>

#include "assembly/syntax/role_table.h"
#include "isa/riscv64/asm/roles_table.h"
#include "tests/assembly/role_oracle.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using Texts = std::vector<std::string>;

// s11 holds the state and s10 the code.
constexpr std::string_view trampoline = R"(
.macro each op
  .irp n, 1,2,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,28,29,30,31
    \op x\n, 16 * \n(s11)
  .endr
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    f\op f\n, 16 * (32 + \n)(s11)
  .endr
.endm
.macro callers op
  lla t0, saved
  .irp n, 1,2,8,9,18,19,20,21,22,23,24,25,26,27
    \op x\n, 16 * \n(t0)
    f\op f\n, 16 * \n + 8(t0)
  .endr
  fscsr zero
.endm
.comm saved, 512, 8
.comm datum, 8, 8
.globl runCase
runCase:
  callers sd
  mv s11, a0
  mv s10, a1
  each ld
  jr s10
resume:
  each sd
  callers ld
  ret
)";

const OracleTarget target{
    .name = "riscv64",
    .preamble = ".option norelax\n.option arch, +zba, +zbb, +zbc, +zbs, +zk, +zks, +zihintpause",
    .emulatorOptions = {"-cpu", "rv64,zk=true,zks=true"},
    .trampoline = std::string(trampoline),
    .resume = "1: j resume",
    .registers = ~(maskOf(0) | maskOf(3) | maskOf(4) | maskOf(26) | maskOf(27))};

// They owe nothing to the table's patterns, so a form that it lacks is found too.
// clang-format off
const Texts operandLists{
    "", "a2", "3", "a2, a3", "a2, a2", "a2, zero", "a2, a3, a4", "a2, a3, a3", "a2, a2, a2", "a2, zero, a3",
    "a2, a3, zero", "zero, a3, a4", "x31, fp, t0", "a2, 0", "a2, 3", "a2, -7", "a2, 31", "a2, 41", "a2, 0xfffff",
    "a2, 0x123456789a", "a2, a3, 0", "a2, a3, 3", "a2, a3, 9", "a2, a3, 31", "a2, a3, 41", "a2, a3, 255",
    "a2, a3, 0x7f0", "a2, a3, -16", "a2, zero, -5", "a2, a3, a4, 2", "sp, -32", "a2, sp, 16",
    "a2, %hi(0x12345fff)", "a2, a3, %lo(0x12345fff)", "a2, %pcrel_hi(datum)",
    "(a3)", "16(a3)", "a2, (a3)", "a2, 16(a3)", "a2, -24(a2)", "a2, 16(sp)", "zero, 8(a3)", "ra, 8(a3)", "ra, a3",
    "ra, a3, 8", "fa2, 16(a3)", "fa2, 16(sp)", "a2, a3, (a4)", "a2, a2, 0(a4)", "zero, a3, (a4)",
    "a2, datum", "a2, datum, t0", "fa2, datum, t0",
    "1f", "ra, 1f", "zero, 1f", "1f, t2", "a2, 1f", "a2, a3, 1f",
    "fa2, fa3", "fa2, a3", "a2, fa3", "fa2, zero", "fa2, fa3, fa4", "fa2, fa3, fa3", "a2, fa3, fa4",
    "f31, fs2, ft8, ft7", "fa2, fa3, rtz", "fa2, a3, rup", "a2, fa3, rdn", "fa2, fa3, fa4, rmm",
    "fa2, fa3, fa4, fa5, dyn", "a2, fcsr", "fcsr, a3", "fcsr, 3", "a2, fcsr, a3", "a2, fcsr, 3", "rw, iow"};
// clang-format on

// Their results are not a function of the registers and memory, they do not go on, or they do not link.
bool canRun(const std::string& text, const ReadInstruction& read) {
  for (const char* start : {"ecall", "scall", "rd", "wfi", "la.tls"}) {
    if (text.starts_with(start)) return false;
  }
  if (text.starts_with("csr") && text.find("fcsr") == std::string::npos) return false;
  for (const std::string& symbol : read.symbols) {
    if (symbol != "datum") return false;
  }
  for (const assembly::Step& step : read.steps) {
    if (step.kind >= assembly::Step::Kind::Load && step.left == assembly::noMention && read.symbols.empty()) {
      return false;
    }
  }
  return read.control.flow == assembly::Flow::Next || read.target == "1f";
}

// The assembler also takes a missing target, `(a3)` for a symbol, and an address built in `zero`.
bool isMeantToBeRefused(const std::string& text, std::string_view cause) {
  if (cause.find("not supported") != std::string::npos || cause.ends_with("cannot hold an address"))
    return true;
  for (const char* start : {"la", "lla", "lga", "b", "c.b", "j ", "c.j ", "jal ", "call", "tail"}) {
    if (text.starts_with(start)) return text.ends_with(' ') || text.ends_with(')');
  }
  return false;
}

TEST(Riscv64Roles, HoldWhenEveryFormIsRun) {
  if (!Toolchain::of("riscv64").isAvailable()) GTEST_SKIP() << "no toolchain for riscv64";
  Texts candidates;
  std::set<std::string> unproven;
  assembly::RoleTable(riscv64::roleText).forEach([&](std::string_view mnemonic, const auto& /*pattern*/) {
    if (!unproven.emplace(mnemonic).second) return;
    for (const std::string& list : operandLists) candidates.push_back(std::string(mnemonic) + " " + list);
  });

  const assembly::Syntax& syntax = syntaxOf("riscv64");
  Texts runnable;
  for (const std::string& text : acceptedByAssembler(target, candidates)) {
    unproven.erase(text.substr(0, text.find(' ')));
    try {
      if (canRun(text, ReadInstruction(syntax, text))) runnable.push_back(text);
    } catch (const CompileError& error) {
      EXPECT_TRUE(isMeantToBeRefused(text, error.what())) << text << ": " << error.what();
    }
  }
  // Binutils has these from 2.41 on.
  EXPECT_THAT(unproven, testing::IsSubsetOf({"czero.eqz", "czero.nez", "lga"}));
  RecordProperty("candidates", static_cast<int>(candidates.size()));
  RecordProperty("run", static_cast<int>(runnable.size()));
  for (const std::string& fault : findWrongRoles(target, syntax, runnable)) ADD_FAILURE() << fault;
}

}  // namespace
}  // namespace usm::test
