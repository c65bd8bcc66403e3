#pragma once

#include <string>
#include <string_view>

#include "driver/diagnostic.h"
#include "object/byte_chain.h"

// What both tools do towards their user. An int is a status to exit with.
namespace usm {

void showOnStandardError(std::string_view text);
int statusOf(const Diagnostic& error);
int deliver(const std::string& path, const ByteChain& bytes);
int print(std::string text);
// Gives 0, or refuses an output that is the input.
int protectInput(const std::string& output, const std::string& input);

// From now on an interrupt says so and removes unfinished output before it ends the process.
void reportInterrupts();

unsigned coreCount();

}  // namespace usm
