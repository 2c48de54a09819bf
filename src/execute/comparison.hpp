// check(), for those who set the programs up themselves.
#pragma once

#include "execute/program.hpp"
#include "execute/subject.hpp"
#include "spur/check.hpp"

namespace spur::execute {

// Called with each pair of programs before they run. It may throw a Halt.
using Preparation = std::function<void(Program& before, Program& after)>;

CheckReport compare(const Subject& before, const Subject& after, const CheckOptions& options,
                    const Preparation& prepare);

}  // namespace spur::execute
