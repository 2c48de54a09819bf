// One line on standard error that is redrawn as work goes on. It is drawn only on a terminal.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

namespace spur::cli {

// Any thread may call it. The line begins with the time taken, which runs on between calls.
class Progress {
 public:
  Progress();
  // Erases the line.
  ~Progress();

  void show(std::string text);
  // With a bar, for work whose size is known.
  void show(size_t done, size_t total, const std::string& text);
  // Writes whole lines to standard error above it, terminal or not.
  void print(const std::string& lines);

  // As in "0:07" or "1:02:03".
  std::string elapsed() const;

 private:
  void keep_drawing();
  void draw();
  void erase();

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::condition_variable ending_;
  std::string text_;
  bool is_drawn_ = false;
  bool is_over_ = false;
  std::thread drawer_;
};

}  // namespace spur::cli
