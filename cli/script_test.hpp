// The user's program as the reducer's test of what is interesting.
#pragma once

#include <atomic>
#include <vector>

#include "platform/files.hpp"

namespace spur::cli {

class ScriptTest {
 public:
  struct Settings {
    std::vector<std::string> command;  // The candidate's path is added as the last argument.
    std::string file_prefix = "temp_";
    std::optional<std::chrono::duration<double>> timeout;
  };

  explicit ScriptTest(Settings settings);

  // The first call is taken to be about the input, and throws an InputError that explains a "no".
  // Later ones may come from several threads at once.
  bool is_interesting(std::span<const uint32_t> module);

  uint64_t timeouts() const { return timeouts_; }

 private:
  Settings settings_;
  platform::TemporaryFolder folder_;
  std::atomic<uint64_t> runs_ = 0;
  std::atomic<uint64_t> timeouts_ = 0;
};

}  // namespace spur::cli
