// The address space of a run: turns pointers into objects, and runs the instructions that access
// them.
#pragma once

#include <map>

#include "execute/contention.hpp"
#include "execute/invocation.hpp"
#include "execute/program.hpp"

namespace spur::execute {

// What a run leaves behind. A resource that it never touched is absent.
class HostObjects {
 public:
  HostObjects(Inputs& inputs, uint32_t offset_bits) : inputs_(&inputs), offset_bits_(offset_bits) {}

  Inputs& inputs() const { return *inputs_; }
  Object& operator[](ResourceId resource);
  Object& operator[](const Resource& resource) {
    return (*this)[inputs_->resources().id_of(resource)];
  }
  std::vector<ResourceId> touched() const;

 private:
  Inputs* inputs_;
  uint32_t offset_bits_;
  std::vector<std::unique_ptr<Object>> objects_;
};

class Memory {
 public:
  Memory(const Program& program, HostObjects& host, Contention* contention)
      : program_(program),
        host_(host),
        contention_(contention),
        offset_bits_(program.declarations.offset_bits()) {}

  HostObjects& host() const { return host_; }
  Resources& resources() const { return host_.inputs().resources(); }
  // The objects that a workgroup shares.
  std::deque<Object>& shared() { return shared_; }
  // To those, or to an invocation's own. It must not outlive this.
  Object& add_object(std::deque<Object>& objects) { return objects.emplace_back(variable_pages_); }

  Cell address(Owner owner, uint64_t number, uint64_t offset = 0) const {
    return {(number * kOwnerCount + owner) << offset_bits_ | offset};
  }
  uint64_t offset_of(Cell pointer) const { return pointer.bits & low_bits(offset_bits_); }
  uint64_t object_of(Cell pointer) const { return (pointer.bits >> offset_bits_) / kOwnerCount; }
  // Nothing if it does not point into one.
  std::optional<ResourceId> resource_of(Cell pointer) const;

  void chain(Operation operation);
  void load(Invocation& invocation, const Type& pointer_type, Cell pointer, const Type& type,
            Cell* out);
  void store(Invocation& invocation, const Type& pointer_type, Cell pointer, const Type& type,
             const Cell* value, uint32_t instruction);
  // The same with the pointer that is an operand.
  void load(Invocation& invocation, const Instruction& inst, size_t operand, const Type& type,
            Cell* out) {
    const Operand pointer = inst.operands[operand];
    load(invocation, *pointer.type, invocation.registers[pointer.first], type, out);
  }
  void store(Invocation& invocation, const Instruction& inst, size_t operand, const Type& type,
             const Cell* value) {
    const Operand pointer = inst.operands[operand];
    store(invocation, *pointer.type, invocation.registers[pointer.first], type, value, inst.index);
  }

  // Neither is a variable in registers.
  void copy(Invocation& invocation, Cell target, Cell source, uint64_t size, uint32_t instruction);
  // Of what a kernel's pointer leads to.
  void load(Invocation& invocation, Cell pointer, const Type& type, Cell* out) {
    load(invocation, generic_, pointer, type, out);
  }
  void store(Invocation& invocation, Cell pointer, const Type& type, const Cell* value,
             uint32_t instruction) {
    store(invocation, generic_, pointer, type, value, instruction);
  }

  // What a Generic pointer leads into. Without a note, that is Function or CrossWorkgroup memory.
  void note_storage(Cell pointer, StorageClass storage);
  StorageClass storage_of(Cell pointer) const;

  // OpArrayLength and its untyped form.
  Cell array_length(Operation operation);

 private:
  struct Place {
    Object& object;
    uint64_t offset;
    Contention* contention;  // Null for an invocation's own objects.
  };

  Place locate(Invocation& invocation, StorageClass storage, Cell pointer);
  // Nothing if the pointer is not to descriptors.
  std::optional<Resource> descriptor_at(Cell pointer) const;
  // Nothing unless `type` is an array whose elements are resources of their own.
  std::optional<Resource> first_of_array(Cell pointer, const Type& type,
                                         StorageClass storage) const;
  void step_into(Cell& pointer, const Type& type, int64_t index, StorageClass storage,
                 bool is_bounded);

  const Program& program_;
  HostObjects& host_;
  Contention* contention_;
  uint32_t offset_bits_;
  size_t variable_pages_ = 0;
  std::deque<Object> shared_;
  const Type generic_{.op = Op::TypePointer, .storage = StorageClass::Generic};
  std::map<uint64_t, StorageClass> storages_;  // By the number of the object.
};

}  // namespace spur::execute
