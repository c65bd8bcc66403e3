#include "passes/module/cpu_boundaries.h"

#include <algorithm>

#include "engine/plugin/cpu_names.h"
#include "engine/plugin/target.h"
#include "engine/plugin/vector_unit.h"
#include "isa/portable/opcodes.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

// Of the vector that a value of this type is, or that fills it. 0 if there is none.
unsigned passedVectorBits(const TypeTable& types, Type type) {
  while (isAggregate(type)) {
    const Aggregate& aggregate = types[type];
    const auto fills = [&](const Field& field) {
      return isAggregate(field.type) ? types[field.type].size == aggregate.size
                                     : isVector(field.type) && bytesOf(field.type) == aggregate.size;
    };
    const auto field = std::ranges::find_if(aggregate.fields, fills);
    type = field != aggregate.fields.end() ? field->type : Type::None;
  }
  // A lane of a mask travels as at least a byte.
  return isVector(type) ? std::max(bitsOf(type), 8 * laneCountOf(type)) : 0;
}

unsigned widestVectorOf(const Function& function, InstructionId call) {
  unsigned bits = 0;
  for (const Operand& operand : function.operands(call))
    bits = std::max(bits, passedVectorBits(function.module().types, operand.type));
  return bits;
}

// The conventions of one target differ in the vectors that only one of them has a register for.
bool passAlike(const TargetMachine& a, const TargetMachine& b, unsigned vectorBits) {
  const VectorUnit* const unit = a.target().vectorUnit;
  return a.featuresOfConvention() == b.featuresOfConvention() || unit == nullptr ||
         vectorBits <= std::min(unit->registerBits(a), unit->registerBits(b));
}

void checkCall(const Function& caller, InstructionId call, const Symbol& callee, const PassContext& context) {
  const TargetMachine& own = *context.machine;
  const TargetMachine other = own.forFunction(caller.module(), callee.options);
  const auto namesOf = [&](FeatureSet features) { return spellFeatures(own.cpus(), features, ", "); };
  const FeatureSet lacking = other.features() & ~own.features();
  if (callee.inlining == Inlining::Always && callee.options.cpu != 0 && lacking != 0) {
    fail(caller[call].location, "'{}' must be inlined, but is for a CPU with {}, which '{}' may not use",
         callee.name, namesOf(lacking), caller.symbol().name);
  }
  if (const unsigned bits = widestVectorOf(caller, call); !passAlike(own, other, bits)) {
    fail(caller[call].location,
         "'{}' and '{}' pass a vector of {} bits in different ways, as only one has {}", caller.symbol().name,
         callee.name, bits, namesOf(own.featuresOfConvention() ^ other.featuresOfConvention()));
  }
}

}  // namespace

MachineNeeds::MachineNeeds(const Function& function, const TargetMachine* machine) {
  if (machine == nullptr || function.module().cpus.empty()) return;
  machine_ = machine->forFunction(function.module(), function.symbol().options);
  // One that names no CPU has not been written for any, unless it asks for the target's own instructions.
  needsFeatures_ = function.symbol().options.cpu != 0;
  if (needsFeatures_ && !function.mayHaveVectors) return;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      needsFeatures_ |=
          portable::isIntrinsic(function[id].opcode) || portable::isInlineAssembly(function[id].opcode);
      if (portable::isCall(function[id].opcode))
        widestPassedVector_ = std::max(widestPassedVector_, widestVectorOf(function, id));
    }
  }
}

bool MachineNeeds::canHost(const MachineNeeds& callee) const {
  if (!machine_) return true;
  return (!callee.needsFeatures_ || (callee.machine_->features() & ~machine_->features()) == 0) &&
         passAlike(*machine_, *callee.machine_, callee.widestPassedVector_);
}

void checkCpuBoundaries(Function& function, PassContext& context) {
  if (function.isa != function.module().portableIsa) return;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (!portable::isCall(function[id].opcode) || !function.uses(id)[0].isSymbol()) continue;
      // The CPU of a function in another object is not known.
      const Symbol& callee = function.module().symbols[function.uses(id)[0].symbol()];
      if (callee.isDefined && callee.options.cpu != function.symbol().options.cpu)
        checkCall(function, id, callee, context);
    }
  }
}

}  // namespace usm::passes
