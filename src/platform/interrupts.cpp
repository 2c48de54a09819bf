#include "platform/interrupts.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

namespace spur::platform {
namespace {

#ifdef _WIN32
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGBREAK};
#else
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
#endif

// A signal handler has nowhere else to put these.
std::atomic<int> caught_signal = 0;
std::atomic<bool> outlives_interrupts = false;
std::atomic<int> temporary_files = 0;

void end_if_interrupted() {
  const int signal = caught_signal;
  if (signal == 0 || outlives_interrupts || temporary_files != 0) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_interrupts() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (const int signal : kInterrupts) {
      const auto before = std::signal(signal, [](int caught) {
        caught_signal = caught;
        end_if_interrupted();
      });
      // One that is ignored, as under nohup, stays so.
      if (before == SIG_IGN) std::signal(signal, SIG_IGN);
    }
  });
}

void end_reprieve() {
  --temporary_files;
  end_if_interrupted();
}

}  // namespace

void catch_interrupts() {
  outlives_interrupts = true;
  handle_interrupts();
}

std::optional<int> interrupt_status() {
  constexpr int kEndedBySignal = 128;
  const int signal = caught_signal;
  return signal != 0 ? std::optional(kEndedBySignal + signal) : std::nullopt;
}

Reprieve::Reprieve() {
  handle_interrupts();
  ++temporary_files;
  if (caught_signal == 0 || outlives_interrupts) return;
  // It is too late to begin. The last thread to finish its file ends the program.
  end_reprieve();
  for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
}

Reprieve::~Reprieve() { end_reprieve(); }

}  // namespace spur::platform
