#include "driver/assembly/assembly_job.h"

#include <algorithm>

#include "assembly/assign/reassignment.h"
#include "assembly/assign/register_classes.h"
#include "assembly/check/convention_check.h"
#include "assembly/reader/printer.h"
#include "driver/assembly/assembler.h"
#include "driver/assembly/assembly_input.h"
#include "driver/assembly/assembly_ssa.h"
#include "driver/job.h"

namespace usm {
namespace {

void refuseOptionsForPasses(const Options& options) {
  if (!options.passes.empty()) refuseCall("--passes does not apply to assembly");
  if (!options.printAfter.empty()) refuseCall("--print-after does not apply to assembly");
  if (options.optimizes || options.fuel) refuseCall("-O2 and --fuel do not apply to assembly");
  if (!options.cpu.empty()) refuseCall("--cpu does not apply to assembly");
  if (!options.why.empty()) refuseCall("--why does not apply to assembly");
  if (options.debugInfo == DebugInfo::Always)
    refuseCall("-g does not apply to assembly: its own directives are kept");
  if (options.hasFunctionSections || options.hasDataSections)
    refuseCall("--function-sections and --data-sections do not apply to assembly");
  if (options.collectStatistics) refuseCall("--stats does not apply to assembly");
}

RegisterMask reservedRegisters(const AssemblyInput& input) {
  RegisterMask reserved = 0;
  for (const std::string& name : input.options.reservedRegisters) {
    const MachineRegister reg = input.listing.syntax->findRegister(name);
    if (reg == noMachineRegister)
      refuseCall("--reserve: {} has no register '{}'", input.listing.isa->name, name);
    if ((maskOf(reg) & assembly::RegisterClasses(input.listing).tracked) == 0)
      refuseCall("--reserve: '{}' has a fixed role, and no other register can take it", name);
    reserved |= maskOf(reg);
  }
  return reserved;
}

}  // namespace

ByteChain compileAssembly(const Source& source, Product product, const Options& options) {
  refuseOptionsForPasses(options);
  if (product == Product::Input || product == Product::Portable)
    refuseCall("--no-ssa does not apply to assembly: -S prints it as it is read");
  AssemblyInput input(source, options, product == Product::Assembly);
  ByteChain bytes;
  bytes.adopt(input.locatingErrors([&] {
    if (product == Product::Ssa) return printAssemblySsa(input);
    assembly::reassignRegisters(input.listing, {reservedRegisters(input), options.allowsSpills});
    return product == Product::Object ? assemble(input) : gas::print(input.listing);
  }));
  return bytes;
}

Result<std::vector<Diagnostic>> checkAbi(const Source& source, const Options& options) {
  return catchErrors(source, [&] {
    if (languageOf(source, options) != "asm") {
      refuseCall("--check-abi is for assembly, and '{}' is not: use .s or .S, or say -x asm", source.name());
    }
    refuseOptionsForPasses(options);
    AssemblyInput input(source, options, false);
    return input.locatingErrors([&] {
      std::vector<Diagnostic> diagnostics;
      // As when all of the file is under a condition on the target. Silence would look like approval.
      using assembly::Statement;
      if (std::ranges::count(input.listing.statements, Statement::Kind::Instruction, &Statement::kind) == 0) {
        diagnostics.push_back(input.diagnose(
            {.isError = false,
             .text = fmt::format("there is no instruction to check, on {}", input.listing.isa->name)}));
      }
      const assembly::Routines routines = assembly::findRoutines(input.listing);
      for (const assembly::Finding& finding : assembly::checkConvention(input.listing, routines)) {
        diagnostics.push_back(input.diagnose(finding));
      }
      return diagnostics;
    });
  });
}

}  // namespace usm
