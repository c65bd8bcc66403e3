// The gdb manual, "JIT Compilation Interface". It prescribes the two names, and so one list for the process.
#include "object/jit/debugger_entry.h"

#include <mutex>

// Protected, so that another JIT in the process keeps its own pair. gdb looks in every library.
extern "C" {
struct JitDescriptor {
  uint32_t version;
  uint32_t action;
  usm::DebuggerEntry::Link* changed;
  usm::DebuggerEntry::Link* first;
};
[[gnu::visibility("protected")]] JitDescriptor __jit_debug_descriptor{1, 0, nullptr, nullptr};
[[gnu::visibility("protected"), gnu::noinline]] void __jit_debug_register_code() {
  asm volatile("" ::: "memory");
}
}

namespace usm {
namespace {

enum Action : uint32_t { Added = 1, Removed };
std::mutex listMutex;

void announce(Action action, DebuggerEntry::Link& link) {
  __jit_debug_descriptor.action = action;
  __jit_debug_descriptor.changed = &link;
  __jit_debug_register_code();
}

}  // namespace

DebuggerEntry::DebuggerEntry(std::string object)
    : object_(std::move(object)), link_{nullptr, nullptr, object_.data(), object_.size()} {
  const std::lock_guard lock(listMutex);
  link_.next = __jit_debug_descriptor.first;
  if (link_.next != nullptr) link_.next->previous = &link_;
  __jit_debug_descriptor.first = &link_;
  announce(Added, link_);
}

DebuggerEntry::~DebuggerEntry() {
  const std::lock_guard lock(listMutex);
  (link_.previous != nullptr ? link_.previous->next : __jit_debug_descriptor.first) = link_.next;
  if (link_.next != nullptr) link_.next->previous = link_.previous;
  announce(Removed, link_);
}

}  // namespace usm
