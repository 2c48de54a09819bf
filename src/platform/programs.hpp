// Runs other programs. Errors are Failures that give the system's reason.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace spur::platform {

struct ProgramEnd {
  enum class Cause : uint8_t { Exited, Crashed, TimedOut, Interrupted };
  Cause cause;
  int code = 0;  // The exit status, or the system's number for the crash.
};

// As in "signal 11".
std::string describe_crash(int code);

struct RunOptions {
  std::optional<std::chrono::duration<double>> timeout;
  std::string log_path;  // Receives both output streams. If empty, they are discarded.
};

// Runs `command`, a program and its arguments, with no shell and no input. A timeout or an
// interrupt also ends the programs that it started. Several threads may call this at once.
ProgramEnd run_program(std::span<const std::string> command, const RunOptions& options);

}  // namespace spur::platform
