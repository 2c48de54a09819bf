// What the fuzzer asks of each part of the library, beyond not crashing and not hanging.
#pragma once

#include <string>
#include <string_view>

#include "mutator.hpp"

namespace spur::fuzz {

// Thrown by a target whose promise is broken.
struct Finding {
  std::string description;
};

struct Target {
  std::string_view name;
  // Options and passes are taken from the input too: from the generator word of a module.
  void (*check)(std::string_view input);
  // The input after some edits; empty if it has no structure to edit.
  std::string (*mutant_of)(std::string_view input, Random& random);
  // How many of the mutations should change bytes blindly instead.
  uint32_t blind_percent;
};

std::span<const Target> targets();

Words words_of(std::string_view bytes);
std::string bytes_of(std::span<const uint32_t> words);
// The flags that the `optimizer` target runs on the module.
std::vector<std::string> chosen_passes(std::span<const uint32_t> module);

}  // namespace spur::fuzz
