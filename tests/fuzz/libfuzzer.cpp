// Hands libFuzzer the target that --target=NAME chooses. It ignores flags with two dashes.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "targets.hpp"

namespace {

using namespace spur::fuzz;

const Target* chosen = nullptr;

std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(const int* count,
                                                                   char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, *count)) {
    for (const Target& target : targets()) {
      if (argument == fmt::format("--target={}", target.name)) chosen = &target;
    }
  }
  if (chosen) return 0;
  for (const Target& target : targets()) fmt::print(stderr, "choose --target={}\n", target.name);
  std::_Exit(1);
}

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerTestOneInput(const uint8_t* data,
                                                                     size_t size) {
  try {
    chosen->check(text_of(data, size));
  } catch (const Finding& finding) {
    fmt::print(stderr, "FINDING: {}\n", finding.description);
    if (chosen->name == "optimizer") {
      for (const std::string& flag : chosen_passes(words_of(text_of(data, size))))
        fmt::print(stderr, "  with {}\n", flag);
    }
    std::abort();
  }
  return 0;
}

extern "C" [[gnu::visibility("default")]] size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,
                                                                         size_t max_size,
                                                                         unsigned seed) {
  Random random(seed);
  const bool is_blind = random() % 100 < chosen->blind_percent;
  const std::string mutant = is_blind ? "" : chosen->mutant_of(text_of(data, size), random);
  if (mutant.empty() || mutant.size() > max_size)
    return chosen->blind_percent != 0 ? LLVMFuzzerMutate(data, size, max_size) : size;
  std::ranges::copy(mutant, data);
  return mutant.size();
}
