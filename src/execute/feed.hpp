// How a stage gets its inputs from the stage before it, instead of drawing them.
#pragma once

#include <functional>

#include "execute/inputs.hpp"

namespace spur::execute {

struct FedInput {
  Resource resource;
  uint64_t place;
  Scalar scalar;
  // For a fragment shader: 0 if it takes one vertex's value; otherwise it tells the ways of
  // interpolating apart.
  uint32_t interpolation;
  uint32_t invocation;
};

using Feed = std::function<Cell(const FedInput&)>;
// Runs the earlier stages. It throws a Halt if one of them does not end.
using FeedMaker = std::function<Feed(Inputs& inputs, uint64_t noise, uint64_t max_steps)>;

}  // namespace spur::execute
