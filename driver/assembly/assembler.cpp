#include "driver/assembly/assembler.h"

#include "assembly/reader/printer.h"
#include "driver/system/assembler.h"

namespace usm {

std::string assemble(AssemblyInput& input) {
  return runAssembler(TargetMachine(*input.listing.isa), gas::printBare(input.listing), input.options,
                      "-c on assembly", [&](uint32_t line, const std::string& message) {
                        return input.diagnose(line != 0 ? Location{line - 1} : Location{}, message);
                      });
}

}  // namespace usm
