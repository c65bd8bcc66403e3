#pragma once

#include "driver/driver.h"

namespace usm {

// Hears of a division by zero, a trap or the like, on the thread and at the moment that it happens.
using FaultHandler = std::function<void(const Diagnostic&)>;

// As `load`, but the functions are interpreted, after Options::passes alone. Unless `onFault` ends the
// process, a fault is the error of the Program's call that led to it. So a program that starts threads
// or has exit handlers, below which there is no such call, needs an `onFault` that does.
Result<Program> interpret(const Source& source, const Options& options = {}, FaultHandler onFault = {});

// Whether the interpreter knows the C convention of the machine that it runs on.
bool canInterpretOnHost();

}  // namespace usm
