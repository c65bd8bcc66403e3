// The legaliser has to serve any vector unit. These units are made up, so the interpreter runs the legal
// code.
#include <gtest/gtest.h>

#include <map>

#include "driver/job.h"
#include "driver/workbench.h"
#include "engine/plugin/target.h"
#include "engine/plugin/vector_unit.h"
#include "tests/matrix/reference.h"
#include "tests/support/paths.h"

namespace usm::test::matrix {
namespace {

using namespace portable;

// It selects so many quarters of all instructions, chosen by their opcode and types.
template <unsigned Bits, unsigned Quarters>
constexpr VectorUnit madeUpUnit{
    [](const TargetMachine&) { return Bits; },
    [](const TargetMachine&, Opcode opcode, Type result, std::span<const Operand> operands) {
      constexpr uint64_t goldenRatio = 0x9E37'79B9'7F4A'7C15;
      uint64_t hash = (uint64_t{opcode} << 32 | codeOf(result)) * goldenRatio;
      for (const Operand& each : operands)
        hash = (hash ^ hash >> 29 ^ (2 * codeOf(each.type) + (each.isImmediate() ? 1 : 0))) * goldenRatio;
      return hash >> 62 < Quarters;
    }};

const std::map<std::string, const VectorUnit*> madeUpUnits{{"bare128", &madeUpUnit<128, 0>},
                                                           {"patchy128", &madeUpUnit<128, 2>},
                                                           {"patchy256", &madeUpUnit<256, 1>},
                                                           {"patchy512", &madeUpUnit<512, 2>},
                                                           {"whole512", &madeUpUnit<512, 4>}};

bool isLegal(const Function& function, InstructionId id, const VectorUnit& unit,
             const TargetMachine& machine) {
  bool hasVector = false;
  for (const Operand& operand : function.operands(id)) {
    const unsigned count = laneCountOf(operand.type);
    if (!isVector(operand.type)) continue;
    if (isMask(operand.type) || count == 1 || !std::has_single_bit(count) ||
        bitsOf(operand.type) > unit.registerBits(machine))
      return false;
    hasVector = true;
  }
  const Opcode opcode = function[id].opcode;
  const auto uses = function.uses(id);
  if (!hasVector || core::owns(opcode) || isBitwise(opcode) ||
      isAnyOf(opcode, Load, Store, Splat, Build, Shuffle, Blend, Bitcast, Hide, Freeze) ||
      (isAnyOf(opcode, Extract, Insert) && uses.back().isImmediate()))
    return true;
  return unit.selects(machine, opcode, function.defs(id).empty() ? Type::None : function.defs(id)[0].type,
                      uses);
}

void checkUnit(const VectorUnit& unit, const Reference& reference) {
  Workbench workbench;
  Options options{.target = std::string(hostTarget()), .passes = "legalize-vectors", .verify = true};
  options.pluginDirectory = pluginDirectory();
  options.workbench = &workbench;
  workbench.registry = newRegistry(options);
  auto& isa = const_cast<Isa&>(workbench.registry->requireIsa(options.target));
  Target target = *isa.target;
  target.vectorUnit = &unit;
  isa.target = &target;
  options.observer = [&](Function& function, std::string_view pass) {
    if (pass != options.passes) return;
    for (const BlockId block : function.layout()) {
      for (const InstructionId id : function.instructionsOf(block)) {
        EXPECT_TRUE(isLegal(function, id, unit, TargetMachine(isa)))
            << function.rowOf(id).name() << " in " << function.symbol().name;
      }
    }
  };
  const auto legal = compile(reference.source(), Product::Input, options);
  ASSERT_TRUE(legal) << legal.error().text();
  reference.expectSame(
      target_tests::executeInterpreted(Source::fromText("legal.usm", legal->str()), {}, {}, secondsToRun),
      "once it is legal");
}

using MadeUpUnit = testing::TestWithParam<std::tuple<std::string, std::string>>;
TEST_P(MadeUpUnit, GetsOnlyWhatItSelects) {
  checkUnit(*madeUpUnits.at(std::get<0>(GetParam())), Reference::ofFamily(std::get<1>(GetParam())));
}
INSTANTIATE_TEST_SUITE_P(
    Quick, MadeUpUnit,
    testing::Combine(testing::Values("bare128", "patchy128", "patchy256", "patchy512", "whole512"),
                     testing::ValuesIn(families)),
    [](const auto& test) { return std::get<0>(test.param) + "__" + std::get<1>(test.param); });

}  // namespace
}  // namespace usm::test::matrix
