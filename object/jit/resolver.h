#pragma once

#include <functional>
#include <string_view>

namespace usm {

// What a name resolves to in memory.
struct Resolution {
  void* address = nullptr;
  bool isThreadLocal = false;  // then the address is that of an Image's descriptor
};

// Gives no address for a name that it does not know.
using Resolver = std::function<Resolution(std::string_view name)>;

}  // namespace usm
