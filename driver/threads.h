#pragma once

#include <functional>

#include "driver/job.h"

namespace usm {

// How many threads are worth starting for the job. It may be 0.
size_t threadCountFor(const Job& job);

// Runs `work`, which must not throw, on this thread and on as many of the `count - 1` others as will start.
void runOnThreads(size_t count, const std::function<void()>& work);

}  // namespace usm
