// The instructions that several invocations run together.
#pragma once

#include "execute/floats.hpp"
#include "execute/invocation.hpp"

namespace spur::execute {

bool is_collective(Op op);

// Whether it waits for the whole workgroup, and not only for those of a subgroup that reach it.
bool spans_workgroup(Operation operation);

// `group` is in order. An invocation's lane is its local index modulo `lanes`.
void run_collective(const Instruction& inst, std::span<Invocation* const> group, uint32_t lanes,
                    FloatUnit& floats);

}  // namespace spur::execute
