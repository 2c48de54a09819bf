// On which of a fixed set of inputs a module does something undefined.
#pragma once

#include "execute/subject.hpp"

namespace spur::execute {

// A bit for each seed on which an entry point has undefined behaviour. Inputs are drawn by their
// place, so modules that were made from one another meet the same ones.
uint32_t seeds_with_undefined_behaviour(const Subject& subject);

}  // namespace spur::execute
