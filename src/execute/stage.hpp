// Connects an invocation's variables to the world outside: descriptors, built-ins, the inputs and
// outputs of its stage, and a kernel's parameters.
#pragma once

#include "execute/launch.hpp"

namespace spur::execute {

inline uint32_t volume_of(Extent size) {
  return saturate(uint64_t{saturate(uint64_t{size[0]} * size[1])} * size[2]);
}

// The invocations of a kernel that was enqueued. Its last workgroups may be smaller.
struct Range {
  uint32_t dimensions = 1;
  Extent offset = {0, 0, 0};
  Extent global_size = {1, 1, 1};
  Extent local_size = {1, 1, 1};
};

struct Child {
  const Program::Enqueued* function;
  Range range;
  // Its captured values, and then its local memory.
  std::vector<Cell> arguments;
};

class Stage {
 public:
  Stage(const Program& program, const Launch& launch, Memory& memory);

  // How many invocations a workgroup has.
  uint32_t size() const { return size_; }
  // What beginning the next invocation costs, in steps.
  uint64_t cost_of_beginning() const;
  Extent local_size() const { return local_size_; }
  Extent workgroups() const { return workgroups_; }

  // The workgroups that follow are of this kernel.
  void begin_child(Child child);
  void begin_workgroup(Extent id);
  void begin(Invocation& invocation);
  // Hands over its outputs: at the end, or for the vertex that an event emits.
  void publish_outputs(Invocation& invocation, uint32_t event = 0);
  void publish_shared_outputs();
  void demote(Invocation& invocation);

 private:
  // One scalar of an input or an output.
  struct Slot {
    uint64_t offset;  // In its variable.
    Scalar scalar;
    Resource resource;
    uint64_t place;  // In the resource.
    bool is_flat;
    uint32_t interpolation;  // As in FedInput.
  };
  struct Global {
    const Variable* variable;
    Owner owner = kHost;
    uint32_t number = 0;  // Of its object.
    std::vector<Slot> slots;
  };
  class SlotFinder;

  Global place(const Variable& variable);
  // For the invocation that begins next.
  bool starts_afresh(const Global& global) const;
  Resource resource_of(const Variable& variable, uint32_t invocation) const;
  void initialize(const Global& global, Invocation& invocation, Object& object);
  void compute_addresses(Invocation& invocation);
  void fill_input(const Global& global, Invocation& invocation);
  std::optional<uint64_t> built_in_value(const Slot& slot, const Invocation& invocation) const;
  void publish(const Global& global, Object& object, uint32_t invocation, uint32_t event);
  void pass_parameters(Invocation& invocation);

  const Program& program_;
  const Annotations& annotations_;
  const Launch& launch_;
  Memory& memory_;
  Inputs& inputs_;
  Feed feed_;
  Extent local_size_;
  uint32_t size_;
  Extent workgroups_;
  Extent workgroup_ = {};
  std::optional<Child> child_;
  bool is_first_in_run_ = true;
  bool is_first_in_workgroup_ = true;
  std::vector<Global> globals_;
  uint32_t own_objects_;
  std::optional<uint32_t> block_object_;  // Which all explicitly laid-out workgroup blocks share.
  std::optional<ResourceId> aliased_;
};

}  // namespace spur::execute
