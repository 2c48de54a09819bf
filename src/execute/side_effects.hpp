// The instructions of one invocation that are neither arithmetic nor plain accesses. What only a
// driver could do is recorded as an event, and what only a driver could know is drawn.
#pragma once

#include "execute/device_queue.hpp"
#include "execute/floats.hpp"
#include "execute/pipes.hpp"
#include "execute/stage.hpp"

namespace spur::execute {

class SideEffects {
 public:
  SideEffects(const Program& program, const Launch& launch, Memory& memory, Stage& stage,
              FloatUnit& floats)
      : program_(program),
        launch_(launch),
        memory_(memory),
        stage_(stage),
        floats_(floats),
        pipes_(program, launch, memory),
        queue_(program, launch, memory) {}

  DeviceQueue& queue() { return queue_; }

  // Ends the invocation if the instruction does.
  void run(Invocation& invocation, const Instruction& inst);
  // For an instruction that compute() does not know.
  void make_up(Operation operation);
  // For an invocation that has ended.
  void finish(Invocation& invocation);

 private:
  // In accesses.cpp. False if the instruction is not of that kind.
  bool run_access(Invocation& invocation, Operation operation);
  void run_atomic(Invocation& invocation, Operation operation);
  void copy_memory(Invocation& invocation, Operation operation);
  void copy_for_workgroup(Invocation& invocation, Operation operation);
  void split_through_pointer(Invocation& invocation, Operation operation);
  void move_matrix(Invocation& invocation, Operation operation);
  void run_opencl(Invocation& invocation, Operation operation);
  void move_vector(Invocation& invocation, Operation operation);

  // In images.cpp.
  bool run_image(Invocation& invocation, Operation operation);
  void point_to_texel(Invocation& invocation, Operation operation);
  void move_texel(Invocation& invocation, Operation operation, ResourceId texels);
  ResourceId texels_of(Cell handle);
  const BoundImage* bound_image(ResourceId texels) const;
  std::optional<uint64_t> texel_at(const BoundImage* image, Operation operation) const;

  // In printing.cpp.
  void print(Invocation& invocation, Operation operation) const;
  void print_in_kernel(Invocation& invocation, Operation operation);
  std::string string_at(Invocation& invocation, Cell pointer);

  void require(StandIns needed, const Instruction& inst) const;
  void record_event(Invocation& invocation, Operation operation);
  void draw_answer(Invocation& invocation, Operation operation);
  std::vector<Operand> pointers_of(Operation operation) const;

  const Program& program_;
  const Launch& launch_;
  Memory& memory_;
  Stage& stage_;
  FloatUnit& floats_;
  Pipes pipes_;
  DeviceQueue queue_;
};

}  // namespace spur::execute
