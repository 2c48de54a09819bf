// A number in a script. What it is used for decides whether it must be an integer.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spur::cli::amber {

struct Number {
  double real = 0;
  std::optional<uint64_t> integer;  // In two's complement.
};

std::optional<Number> parse_number(std::string_view word);

}  // namespace spur::cli::amber
