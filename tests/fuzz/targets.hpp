// What the fuzzer asks of each part of the library, beyond not crashing and not hanging.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "inputs.hpp"
#include "mutator.hpp"
#include "spur/diagnostic.hpp"

namespace spur::fuzz {

// Thrown by a target whose promise is broken.
struct Finding {
  std::string description;
};

// Bad input may be refused, but must not be taken for a bug of Spur's.
template <typename T>
bool succeeded(const Result<T>& result, std::string_view work) {
  if (!result && result.error().kind == ErrorKind::Internal)
    throw Finding{fmt::format("{}: {}", work, result.error().message)};
  return static_cast<bool>(result);
}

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

}  // namespace spur::fuzz
