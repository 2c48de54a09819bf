// Ctrl-C and other requests to end the program.
#pragma once

#include <optional>

namespace spur::platform {

// From now on, such requests only end the programs that it runs.
void catch_interrupts();
// The exit status that tells a shell of the request; nothing if there has been none.
std::optional<int> interrupt_status();

// While one exists, a request to end the program waits, so that no temporary file is left.
class Reprieve {
 public:
  Reprieve();
  Reprieve(const Reprieve&) = delete;
  Reprieve& operator=(const Reprieve&) = delete;
  ~Reprieve();
};

}  // namespace spur::platform
