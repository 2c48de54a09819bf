// This program's heap, streams and limits.
#pragma once

#include <cstddef>

namespace spur::platform {

// For a program to call once: tunes the heap, and keeps a file that grows too large, or a standard
// error that is closed, from ending it.
void prepare_process();
// A hint, for a program that has called that. Only the first that is large counts.
void expect_memory_use(size_t bytes);

// How many threads the limits on memory and on open files leave room for; at least 1.
size_t thread_allowance();

}  // namespace spur::platform
