// A whole plugin: the ISA of a machine with one accumulator, which its instructions use without naming
// it; the scheme that builds SSA for that; and a pass that translates the result into the portable ISA.
#include <vector>

#include "engine/plugin/plugin.h"
#include "engine/plugin/registry.h"
#include "isa/portable/opcodes.h"
#include "schemes/register_scheme.h"

namespace {

using namespace usm;

// In OpcodeRow::encoding, which is the ISA's own.
enum : uint64_t { ReadsAccumulator = 1, WritesAccumulator = 2, TakesValue = 4, GivesValue = 8 };

constexpr OpcodeRow row(std::string_view name, uint64_t uses, uint32_t traits = 0) {
  return {name, traits, {}, {}, uses};
}

constexpr std::array rows{
    row("j", 0, trait::Terminator),
    row("set", WritesAccumulator | TakesValue),
    row("plus", ReadsAccumulator | WritesAccumulator | TakesValue),
    row("times", ReadsAccumulator | WritesAccumulator | TakesValue),
    row("get", ReadsAccumulator | GivesValue),
    row("jpos", ReadsAccumulator, trait::Terminator | trait::Conditional),
    row("done", ReadsAccumulator, trait::Terminator),
};
// What each row becomes once the accumulator is its first operand.
constexpr std::array<Opcode, rows.size()> translations{portable::Jump, core::Copy, portable::Add,
                                                       portable::Mul,  core::Copy, portable::JumpPositive,
                                                       portable::Ret};

struct Counts {
  size_t defs;
  size_t values;
  size_t labels;
};

Counts writtenCounts(const OpcodeRow& form) {
  const size_t labels = form.has(trait::Conditional) ? 2 : (form.name() == "j" ? 1 : 0);
  return {(form.encoding & GivesValue) != 0 ? 1U : 0U, (form.encoding & TakesValue) != 0 ? 1U : 0U, labels};
}

// The accumulator may be written out, as it is in SSA form, or left unsaid.
void verifyInstruction(const Function& function, InstructionId id) {
  const OpcodeRow& form = function.rowOf(id);
  const Location location = function[id].location;
  size_t labels = 0;
  for (const Operand& operand : function.operands(id)) {
    if (!operand.isBlock() && operand.type != Type::I64) fail(location, "every value is a $64");
    if (!operand.isBlock() && labels != 0 && !function.isPhi(id)) fail(location, "labels come last");
    labels += operand.isBlock() ? 1 : 0;
  }
  if (function[id].opcode < core::Count) return;
  const Counts written = writtenCounts(form);
  const size_t defs = function[id].defCount - written.defs;
  const size_t values = function[id].useCount - labels - written.values;
  if (labels != written.labels || defs > ((form.encoding & WritesAccumulator) != 0 ? 1U : 0U) ||
      values > (form.encoding & ReadsAccumulator)) {
    fail(location, "wrong operands for '{}'", form.name());
  }
}

// Writes the accumulator out as one more register. The plain scheme does the rest.
class AccumulatorScheme final : public RegisterScheme {
 public:
  explicit AccumulatorScheme(Function& function) : RegisterScheme(function) {
    const Operand accumulator = function.operandFor(function.addRegister(Type::I64, function.addName("acc")));
    for (const BlockId block : function.layout()) {
      for (const InstructionId id : function.instructionsOf(block)) makeExplicit(id, accumulator);
    }
  }

 private:
  void makeExplicit(InstructionId id, const Operand& accumulator) {
    const OpcodeRow& form = function_.rowOf(id);
    const Counts written = writtenCounts(form);
    std::vector<Operand> defs(function_.defs(id).begin(), function_.defs(id).end());
    std::vector<Operand> uses(function_.uses(id).begin(), function_.uses(id).end());
    if ((form.encoding & WritesAccumulator) != 0 && defs.empty()) defs.push_back(accumulator);
    if ((form.encoding & ReadsAccumulator) != 0 && uses.size() == written.values + written.labels) {
      uses.insert(uses.begin(), accumulator);
    }
    function_.setOperands(id, defs, uses);
  }
};

std::unique_ptr<SsaConstructionScheme> newScheme(Function& function) {
  return std::make_unique<AccumulatorScheme>(function);
}

void translate(Function& function, PassContext& /*context*/) {
  if (function.isa->name != "accumulator") return;
  const Signature& signature = function.signature();
  if (!function.isSsa)
    fail(function.symbol().location, "'accumulator-to-portable' needs SSA form: run 'ssa' first");
  if (signature.results != std::vector<Parameter>{{Type::I64}})
    fail(function.symbol().location, "the one result is a $64");
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      Opcode& opcode = function[id].opcode;
      if (function.isa->owns(opcode)) opcode = translations[opcode - function.isa->firstOpcode];
    }
  }
  function.isa = function.module().portableIsa;
}

void install(Registry& registry) {
  registry.addIsa({.name = "accumulator",
                   .rows = rows,
                   .jumpRow = 0,
                   .newScheme = newScheme,
                   .verify = verifyInstruction});
  registry.addPass({"accumulator-to-portable", "Translates accumulator code in SSA form", translate});
  registry.addPhase({"accumulator", "Makes accumulator code portable", "ssa,accumulator-to-portable"});
}

constexpr Plugin plugin{.name = "accumulator", .install = install};

}  // namespace

const usm::Plugin* usmPlugin() { return &plugin; }
