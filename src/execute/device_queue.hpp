// The kernels that a kernel enqueues, and their events. They run after it, which every flag of
// OpEnqueueKernel allows, in the order in which their events let them.
#pragma once

#include <list>

#include "execute/stage.hpp"

namespace spur::execute {

class DeviceQueue {
 public:
  DeviceQueue(const Program& program, const Launch& launch, Memory& memory)
      : program_(program), launch_(launch), memory_(memory) {}

  // False if the instruction is not about queues, their events or their kernels.
  bool run(Invocation& invocation, Operation operation);

  // Call it when a kernel has ended. Gives the one to run next, if any is left.
  std::optional<Child> next();

 private:
  // Event 0 is the null handle, and stands for the first kernel.
  struct Event {
    uint32_t parent = 0;
    uint32_t references = 0;
    // Itself and its children, as long as they have not ended.
    uint32_t unfinished = 1;
    bool has_failed = false;
  };
  struct Command {
    uint32_t event;
    std::vector<uint32_t> awaited;
    std::optional<Child> kernel;  // Nothing for a marker.
  };

  uint32_t add_event(uint32_t parent);
  uint32_t event_of(Cell handle) const;
  bool is_valid(Cell handle) const;
  void finish(uint32_t event, bool has_failed);
  bool enqueue(Invocation& invocation, Operation operation, size_t count,
               std::optional<Child> kernel);
  bool enqueue_kernel(Invocation& invocation, Operation operation);
  Cell add_object(StorageClass storage, uint64_t size);
  void answer_query(Operation operation) const;

  const Program& program_;
  const Launch& launch_;
  Memory& memory_;
  std::vector<Event> events_ = {{}};
  std::list<Command> pending_;
  uint32_t running_ = 0;  // Its event.
};

}  // namespace spur::execute
