// The EXPECT command, and the probes of VkScript.
#pragma once

#include <functional>

#include "amber/buffer.hpp"
#include "amber/names.hpp"

namespace spur::cli::amber {

// Looks at the buffers as they are when it is called. Says how they differ from what is expected,
// or gives an empty string.
using Expectation = std::function<std::string()>;

struct Tolerance {
  bool allows(double actual, double expected) const;

  // Amber's default, which leaves a 32-bit float no room.
  double amount = 1e-6;
  bool is_percentage = true;
};

// One or more, as in "0.5 2%".
std::vector<Tolerance> take_tolerances(Words& words);

// Reads a comparator in either language's spelling, and the values from byte `offset` on.
Expectation parse_probe(Words& words, const Buffer& buffer, uint32_t offset,
                        std::vector<Tolerance> tolerances);

Expectation parse_expectation(Words& words, Names<Buffer>& buffers);

}  // namespace spur::cli::amber
