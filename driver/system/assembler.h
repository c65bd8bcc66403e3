#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "driver/driver.h"
#include "engine/plugin/target_machine.h"

namespace usm {

// Places a message at a line of the text, counting from 1. The line is 0 if the message is about none.
using PlaceMessage = std::function<Diagnostic(uint32_t line, const std::string& message)>;

// Gives the object that the system's GNU assembler makes of the text. It throws the first error, and reports
// the warnings through the options. `purpose` names what needs the assembler, in case there is none.
std::string runAssembler(const TargetMachine& machine, std::string_view text, const Options& options,
                         std::string_view purpose, const PlaceMessage& place);

}  // namespace usm
