#pragma once

namespace usm {

// For a process that compiles and exits: malloc keeps what is freed, and takes it in huge pages where the
// kernel allows. Page faults are otherwise a fifth of a short compilation.
void tuneHeapForOneJob(bool optimizes);

}  // namespace usm
