// The state of one invocation.
#pragma once

#include <deque>

#include "execute/instruction.hpp"
#include "execute/object.hpp"

namespace spur::execute {

struct Step;

struct Invocation {
  Operation at_work(const Instruction& inst) { return {inst, registers.data()}; }
  // A value of no cells, such as an empty struct, may begin at the end.
  Cell* cells_from(uint64_t first) { return registers.data() + first; }
  const Cell* cells_from(uint64_t first) const { return registers.data() + first; }

  std::vector<Cell> registers;
  // Its local variables that are bytes, then the global ones of which it has its own.
  std::deque<Object> objects;
  std::vector<const Step*> calls;  // The Call steps that are under way.
  const Step* next = nullptr;      // Null once it has ended.
  // While it waits: where it is, in an order that puts first those that others must wait for.
  std::vector<uint64_t> position;

  uint32_t local_index = 0;  // In its workgroup, or among the lanes of its subgroup.
  uint32_t number = 0;       // In the whole run.
  uint32_t events = 0;
  bool is_helper = false;
};

}  // namespace spur::execute
