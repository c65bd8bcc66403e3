// Makes a plugin of the parts in target_parts.h. Only the target's plugin.cpp includes this.
#pragma once

#include "engine/plugin/plugin.h"
#include "engine/plugin/registry.h"
#include "engine/plugin/target_parts.h"

namespace usm::USM_TARGET_NAMESPACE {

constexpr std::string_view targetName = USM_TARGET_NAME;

inline Target wholeTarget() {
  Target target = describeTarget();
  target.original = USM_TARGET_ORIGINAL;
  target.cpus = &cpus;
  target.registerFile = registerFile;
  target.objectFormat = objectFormat;
  target.canEncode = canEncode;
  target.select = selectInstructions;
  target.allocate = allocateRegisters;
  target.buildFrame = buildFrame;
  target.encode = encode;
  target.printAssembly = printAssembly;
  target.moveSemantics = &moveSemantics;
  target.unwinding = &unwinding;
  target.vectorUnit = &vectorUnit;
  target.intrinsics = &intrinsics;
  target.llvmFacts = &llvmFacts;
  target.assemblyRules = assemblyRules;
  target.assemblySyntax = assemblySyntax;
  return target;
}

inline void installTarget(Registry& registry) {
  static const Target target = wholeTarget();
  registry.addIsa({.name = targetName,
                   .rows = rows(),
                   .jumpRow = static_cast<Opcode>(target.jumpRow),
                   .newScheme = newScheme,
                   .target = &target});
}

constexpr Plugin targetPlugin{.name = targetName, .install = installTarget};

}  // namespace usm::USM_TARGET_NAMESPACE

const usm::Plugin* usmPlugin() { return &usm::USM_TARGET_NAMESPACE::targetPlugin; }
