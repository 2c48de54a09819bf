// All that touches the operating system. Errors are Failures that give the system's reason.
// The path "-" stands for standard input or output.
#pragma once

#include <span>
#include <string>

namespace spur::platform {

// For a program to call once: makes a file that grows too large an error instead of a signal.
void prepare_process();

std::string read_file(const std::string& path);

// A file is written beside its target and then renamed, so a failure leaves the target as it was.
// Pipes and devices are written directly.
class OutputFile {
 public:
  // Fails at once if the path cannot be written. Creates nothing.
  explicit OutputFile(std::string path);

  bool is_terminal() const;
  void write(std::span<const std::byte> contents) const;

 private:
  std::string path_;
  // The file to replace, with links followed. Empty if the output is written directly.
  std::string target_;
};

}  // namespace spur::platform
