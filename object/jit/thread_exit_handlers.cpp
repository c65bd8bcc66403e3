#include "object/jit/thread_exit_handlers.h"

extern "C" int __cxa_thread_atexit_impl(void (*destructor)(void*), void* object, void* addressInLibrary);

namespace usm {

bool ThreadExitHandlers::add(Destructor destructor, void* object) noexcept {
  try {
    const std::lock_guard lock(mutex_);
    auto ticket = std::make_unique<Ticket>(shared_from_this(), ticketCount_++);
    pending_[ticket->number] = {std::this_thread::get_id(), destructor, object};
    return __cxa_thread_atexit_impl(redeem, ticket.release(), reinterpret_cast<void*>(redeem)) == 0;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

void ThreadExitHandlers::redeem(void* ticket) {
  const std::unique_ptr<Ticket> owned(static_cast<Ticket*>(ticket));
  std::unique_lock lock(owned->owner->mutex_);
  const auto entry = owned->owner->pending_.extract(owned->number);
  lock.unlock();
  if (entry) entry.mapped().destructor(entry.mapped().object);
}

// A destructor may add another handler.
void ThreadExitHandlers::finish() {
  for (std::unique_lock lock(mutex_); !pending_.empty(); lock.lock()) {
    const Handler last = pending_.extract(std::prev(pending_.end())).mapped();
    lock.unlock();
    if (last.thread == std::this_thread::get_id()) last.destructor(last.object);
  }
}

}  // namespace usm
