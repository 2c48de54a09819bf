#include "progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <system_error>
#include <tuple>
#include <utility>

#include "inspect/printable.hpp"
#include "messages.hpp"
#include "platform/files.hpp"

namespace spur::cli {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{100};
constexpr size_t kBarWidth = 20;

}  // namespace

Progress::Progress() {
  if (!platform::error_terminal_width()) return;
  try {
    drawer_ = std::thread([this] { keep_drawing(); });
  } catch (const std::system_error&) {
    // The work matters more than the line.
  }
}

Progress::~Progress() {
  if (!drawer_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    is_over_ = true;
  }
  ending_.notify_one();
  drawer_.join();
  erase();
}

void Progress::show(std::string text) {
  const std::scoped_lock lock(mutex_);
  text_ = std::move(text);
}

void Progress::show(size_t done, size_t total, const std::string& text) {
  const size_t filled = done >= total ? kBarWidth : kBarWidth * done / total;
  show(fmt::format("[{:<{}}] {}/{}  {}", std::string(filled, '#'), kBarWidth, done, total, text));
}

void Progress::print(const std::string& lines) {
  const std::scoped_lock lock(mutex_);
  erase();
  print_note(lines);
}

std::string Progress::elapsed() const {
  const std::chrono::hh_mm_ss time(std::chrono::steady_clock::now() - start_);
  const auto [hours, minutes, seconds] =
      std::tuple(time.hours().count(), time.minutes().count(), time.seconds().count());
  return hours == 0 ? fmt::format("{}:{:02}", minutes, seconds)
                    : fmt::format("{}:{:02}:{:02}", hours, minutes, seconds);
}

void Progress::keep_drawing() {
  std::unique_lock lock(mutex_);
  while (!ending_.wait_for(lock, kRedrawInterval, [this] { return is_over_; })) draw();
}

// A line that wrapped, or held a control character, could not be drawn over.
void Progress::draw() {
  std::string line = elapsed() + "  " + inspect::printable(text_);
  line.resize(std::min<size_t>(line.size(), platform::error_terminal_width().value_or(1) - 1));
  std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
  is_drawn_ = true;
}

void Progress::erase() {
  if (std::exchange(is_drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace spur::cli
