// How much of a program to run, and what comes of it.
#pragma once

#include <array>
#include <functional>

#include "execute/memory.hpp"
#include "spur/execute.hpp"

namespace spur::execute {

using Extent = std::array<uint32_t, 3>;

// Which results may be made up. A comparison needs only that both modules get the same.
enum class StandIns : uint8_t { None, ForDriver, All };

struct Launch {
  // The workgroups of a whole dispatch. Without it, the seed picks one out of a few.
  std::optional<Extent> workgroups;
  // How many invocations run in a stage without workgroups, or of a workgroup that is not whole.
  uint32_t lanes = 1;
  bool is_whole = true;
  bool is_one_primitive = false;  // The invocations are its vertices.
  uint32_t subgroup_size = 32;
  uint64_t max_steps = 0;

  // A comparison must not rely on what the module leaves open: a branch on an undefined value
  // ends the run, and ignorable infinities and NaNs are undefined.
  bool is_exacting = false;
  uint64_t noise = 0;  // See FloatUnit.
  StandIns stand_ins = StandIns::All;

  std::map<ResourceId, const BoundImage*> images;  // By the resource of their texels.
  std::map<ResourceId, BoundSampler> samplers;     // By descriptor.
  // Set to 1 for each block that is reached, if it is not empty.
  std::span<uint8_t> coverage;
  Contention* contention = nullptr;  // Is told of accesses and barriers, if there is one.
  std::function<void(uint32_t invocation, std::string line)> on_print;
  // Called after each instruction of a program that was lowered to be traced.
  std::function<void(uint32_t invocation, Operation operation)> on_trace;
};

struct Execution {
  HostObjects resources;
  uint64_t steps = 0;
  uint64_t waits = 0;  // How often an invocation stopped for others, which decides their order.
  std::optional<Halt> halt;
  // It made an integer of an undefined float, which might not have fitted.
  bool might_have_halted = false;
};

}  // namespace spur::execute
