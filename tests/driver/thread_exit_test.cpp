#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "driver/driver.h"

namespace usm::test {
namespace {

// `enter` registers a destructor that adds 1 to the counter.
constexpr std::string_view registersDestructor = R"(
  extern hidden @__dso_handle
  func $32 @__cxa_thread_atexit $64 $64 $64
  local func @count $64 %counter {
      $32 %old = load %counter
      $32 %new = add %old $32 #1
      store %counter %new
      ret
  }
  func @enter $64 %counter {
      $32 %status = call @__cxa_thread_atexit @count %counter @__dso_handle
      ret
  }
)";

TEST(ThreadExit, DestructorsRunOnceAndNeverAfterTheCodeIsGone) {
  int own = 0;
  int ended = 0;
  int outliving = 0;
  std::promise<void> hasEntered;
  std::promise<void> isUnloaded;
  std::thread survivor;
  {
    Result<Program> program = load(Source::fromText("a.usm", registersDestructor));
    ASSERT_TRUE(program) << program.error().text();
    const auto enter = reinterpret_cast<void (*)(int*)>(program->addressOf("enter"));
    std::thread(enter, &ended).join();
    EXPECT_EQ(ended, 1);
    survivor = std::thread([&, enter] {
      enter(&outliving);
      hasEntered.set_value();
      isUnloaded.get_future().wait();
    });
    hasEntered.get_future().wait();
    enter(&own);
    EXPECT_EQ(own, 0);
  }
  isUnloaded.set_value();
  survivor.join();
  EXPECT_EQ(own, 1);
  EXPECT_EQ(ended, 1);
  EXPECT_EQ(outliving, 0);
}

}  // namespace
}  // namespace usm::test
