// Files and standard streams. Errors are Failures that give the system's reason. The path "-"
// stands for standard input or output.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace spur::platform {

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

}  // namespace spur::platform
