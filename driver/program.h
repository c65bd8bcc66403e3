#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/diagnostic.h"

namespace usm {

// A module compiled into this process's memory. Its constructors (.init_array) run before the first
// call. Destroying it runs its atexit handlers and destructors, flushes C's streams and unmaps it.
class Program {
 public:
  struct Parts;
  explicit Program(std::unique_ptr<Parts> parts);
  Program(Program&&) noexcept;
  Program& operator=(Program&&) noexcept;
  ~Program();

  // Calls a function that the module defines, exported or not, by its signature. An integer argument is
  // decimal or 0x hexadecimal, and may be signed or unsigned at its width. There is one string per
  // result: an integer as a signed decimal, a float as the shortest text that reads back to it.
  Result<std::vector<std::string>> call(std::string_view function, const std::vector<std::string>& arguments);

  // Calls `main` with argc, argv and envp. `arguments` starts with the program's name.
  Result<int> runMain(const std::vector<std::string>& arguments);

  // Of a function or a datum that the module defines; null if there is none.
  void* addressOf(std::string_view name);

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace usm
