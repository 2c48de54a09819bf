// What a script of either language does, once it has been read.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "amber/words.hpp"
#include "support/failure.hpp"

namespace spur::cli::amber {

struct Outcome {
  // `miss` is empty if the expectation holds.
  void count(size_t line, std::string miss) {
    ++expectations;
    if (!miss.empty()) failures.push_back({line, std::move(miss)});
  }

  uint64_t expectations = 0;
  std::vector<ScriptError> failures;
};

struct Command {
  size_t line;
  std::function<void()> run;
};

template <typename Work>
void on_line(size_t line, Work&& work) {
  try {
    work();
  } catch (const Failure& failure) {
    throw ScriptError{line, failure.diagnostic.message};
  }
}

inline void run_all(std::span<const Command> commands) {
  for (const Command& command : commands) on_line(command.line, command.run);
}

}  // namespace spur::cli::amber
