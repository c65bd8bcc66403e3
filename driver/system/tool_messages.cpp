#include "driver/system/tool_messages.h"

#include <charconv>
#include <sstream>

#include "engine/support/error.h"

namespace usm {

std::vector<ToolMessage> messagesOf(const std::string& log) {
  std::vector<ToolMessage> messages;
  std::istringstream lines(log);
  lines.exceptions(std::ios::badbit);  // or a lack of memory would look like the end
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view mark :
         {": fatal error: ", ": error: ", ": warning: ", ": Fatal error: ", ": Error: ", ": Warning: "}) {
      const size_t at = line.find(mark);
      if (at == line.npos) continue;
      ToolMessage message{line.substr(0, at), 0, mark.ends_with("rror: "), line.substr(at + mark.size())};
      for (size_t colon = 0; (colon = message.file.rfind(':')) != line.npos; message.file.resize(colon)) {
        const char* const end = message.file.data() + message.file.size();
        if (std::from_chars(message.file.data() + colon + 1, end, message.line).ptr != end) break;
      }
      messages.push_back(std::move(message));
      break;
    }
  }
  return messages;
}

void failWithLog(const std::string& program, const std::string& log) {
  fail({}, "{} fails: {}", program, log.substr(0, log.find_last_not_of('\n') + 1));
}

}  // namespace usm
