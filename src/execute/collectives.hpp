// The instructions that several invocations run together.
#pragma once

#include "execute/floats.hpp"
#include "execute/invocation.hpp"

namespace spur::execute {

bool is_collective(Op op);
// Whether the first invocation of the group runs it alone beforehand, and all get that result.
bool is_run_by_one(Op op);

// Whether it waits for the whole workgroup, and not only for those of a subgroup that reach it.
bool spans_workgroup(Operation operation);

// `group` is in order. An invocation's lane is its local index modulo `lanes`.
void run_collective(const Instruction& inst, std::span<Invocation* const> group, uint32_t lanes,
                    std::array<uint32_t, 3> local_size, FloatUnit& floats);

}  // namespace spur::execute
