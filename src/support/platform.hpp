// All that touches the operating system. Errors are Failures that give the system's reason.
// The path "-" stands for standard input or output.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace spur::platform {

// For a program to call once: tunes the heap, and keeps a file that grows too large, or a standard
// error that is closed, from ending it.
void prepare_process();
// A hint, for a program that has called that. Only the first that is large counts.
void expect_memory_use(size_t bytes);

// How many threads the limits on memory and on open files leave room for; at least 1.
size_t thread_allowance();

std::string read_file(const std::string& path);

// A file is written beside its target and then renamed, so a failure leaves the target as it was.
// A request to end the program waits for that. Pipes and devices are written directly.
class OutputFile {
 public:
  // Fails at once if the path cannot be written. Creates nothing.
  explicit OutputFile(std::string path);

  bool is_terminal() const;
  // Whether each write() takes the place of the last, instead of following it.
  bool is_replaced() const { return !target_.empty(); }
  void write(std::span<const std::byte> contents) const;

 private:
  std::string path_;
  // The file to replace, with links followed. Empty if the output is written directly.
  std::string target_;
};

// The columns of the terminal that standard error goes to; nothing if it goes elsewhere.
std::optional<uint32_t> error_terminal_width();

// A new folder that only the user can enter. It is removed with all that is in it.
class TemporaryFolder {
 public:
  // An empty `parent` is the system's place for temporary files.
  explicit TemporaryFolder(const std::string& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  // Absolute.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// From now on, Ctrl-C and other requests to end the program only end the programs that it runs.
void catch_interrupts();
// The exit status that tells a shell of the request; nothing if there has been none.
std::optional<int> interrupt_status();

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
