#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace usm {

struct ToolMessage {
  std::string file;
  uint32_t line = 0;
  bool isError = false;
  std::string text;
};

// The errors and warnings in the log of a GNU tool: `file:line[:column]: Error: text`.
std::vector<ToolMessage> messagesOf(const std::string& log);

[[noreturn]] void failWithLog(const std::string& program, const std::string& log);

}  // namespace usm
