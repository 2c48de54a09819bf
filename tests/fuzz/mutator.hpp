// Random edits that know the grammar, so that a mutant usually decodes and is often valid.
#pragma once

#include <random>

#include "draft.hpp"

namespace spur::fuzz {

using Random = std::minstd_rand;

// Makes a few edits. Now and then one is to the generator word, which holds a target's choices.
void mutate(Draft& draft, Random& random);

}  // namespace spur::fuzz
