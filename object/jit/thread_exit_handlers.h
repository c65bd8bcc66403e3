#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace usm {

// The destructors of an image's thread_local objects. glibc keeps a library loaded until those have run, and
// cannot do so for an image. So it only gets tickets, which are void once the image has finished.
class ThreadExitHandlers : public std::enable_shared_from_this<ThreadExitHandlers> {
 public:
  using Destructor = void (*)(void*);

  // Has the calling thread run it as it ends. False if memory is short.
  bool add(Destructor destructor, void* object) noexcept;
  // Runs those of the calling thread, the last first, and cancels those of the others.
  void finish();

 private:
  struct Handler {
    std::thread::id thread;
    Destructor destructor;
    void* object;
  };
  struct Ticket {
    std::shared_ptr<ThreadExitHandlers> owner;
    uint64_t number;
  };

  static void redeem(void* ticket);

  std::mutex mutex_;
  std::map<uint64_t, Handler> pending_;  // by the number of the ticket
  uint64_t ticketCount_ = 0;
};

}  // namespace usm
