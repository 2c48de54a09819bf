#include "execute/memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/storage.hpp"

namespace spur::execute {
namespace {

void require_usable(Cell pointer) {
  if ((pointer.flaws & kUndefined) != 0)
    undefined_behaviour("the pointer or an index is undefined");
  if (pointer.flaws != 0) undefined_behaviour("an index is out of bounds");
}

void require_inside(const Object& object, uint64_t offset, Scalar scalar) {
  if (offset >= object.size() || object.size() - offset < scalar.bytes())
    undefined_behaviour(
        fmt::format("byte {} is out of bounds: the memory has {}", offset, object.size()));
}

// How many descriptors a variable of the type takes; 0 if it is plain data.
uint64_t descriptors_in(const Type& type) {
  uint64_t count = 1;
  for (const Type* level = &type; level->is_array(); level = level->element)
    count *= std::max<uint64_t>(level->count, 1);
  const Type& inner = type.without_arrays();
  return inner.is_block || inner.scalar.kind == Scalar::Kind::Handle ? count : 0;
}

}  // namespace

Object& HostObjects::operator[](ResourceId resource) {
  if (resource < objects_.size() && objects_[resource]) return *objects_[resource];
  if (const ResourceId memory = inputs_->memory_of(resource); memory != resource)
    return (*this)[memory];
  if (resource >= objects_.size()) objects_.resize(resource + 1);
  // The addresses that are found in the inputs all lead into one resource.
  const uint64_t physical = inputs_->resources().id_of({Resource::Kind::Physical});
  objects_[resource] = std::make_unique<Object>(*inputs_, resource,
                                                (physical * kOwnerCount + kHost) << offset_bits_);
  return *objects_[resource];
}

std::vector<ResourceId> HostObjects::touched() const {
  std::vector<ResourceId> found;
  for (ResourceId id = 0; id < objects_.size(); ++id) {
    if (objects_[id]) found.push_back(id);
  }
  return found;
}

std::optional<ResourceId> Memory::resource_of(Cell pointer) const {
  const uint64_t number = pointer.bits >> offset_bits_;
  if (number % kOwnerCount != kHost || number / kOwnerCount >= resources().size())
    return std::nullopt;
  return static_cast<ResourceId>(number / kOwnerCount);
}

std::optional<Resource> Memory::descriptor_at(Cell pointer) const {
  const std::optional<ResourceId> id = resource_of(pointer);
  const bool is_descriptor = id && resources()[*id].kind == Resource::Kind::Descriptor;
  return is_descriptor ? std::optional(resources()[*id]) : std::nullopt;
}

std::optional<Resource> Memory::first_of_array(Cell pointer, const Type& type,
                                               StorageClass storage) const {
  if (!type.is_array() || !holds_descriptors(storage) || descriptors_in(type) == 0)
    return std::nullopt;
  // Without a binding too, each block is a buffer of its own, whose size does not move the next.
  const std::optional<ResourceId> id = resource_of(pointer);
  if (id && type.without_arrays().is_block && resources()[*id].kind == Resource::Kind::Other)
    return resources()[*id];
  return descriptor_at(pointer);
}

void Memory::step_into(Cell& pointer, const Type& type, int64_t index, StorageClass storage,
                       bool is_bounded) {
  const auto at = static_cast<uint64_t>(index);
  if (index == INT64_MIN) pointer.flaws |= kUndefined;
  if (is_bounded && (index < 0 || (type.count != 0 && at >= type.count)))
    pointer.flaws |= kOutOfBounds;
  if (pointer.flaws != 0) return;
  if (program_.declarations.is_in_registers(storage)) {
    pointer.bits += type.first_cell_of(at);
  } else if (type.is_struct()) {
    pointer.bits += type.members[at].offset;
    pointer.matrix_layout = type.members[at].matrix_layout;
  } else if (std::optional<Resource> descriptor = first_of_array(pointer, type, storage)) {
    constexpr uint64_t kMostDescriptors = 1 << 20;
    const uint64_t element = descriptor->index + at * descriptors_in(*type.element);
    if (element >= kMostDescriptors) pointer.flaws |= kOutOfBounds;
    descriptor->index = static_cast<uint32_t>(element % kMostDescriptors);
    pointer.bits = address(kHost, resources().id_of(*descriptor)).bits;
  } else {
    const uint64_t moved = pointer.bits + at * type.stride_under(pointer.matrix_layout);
    if (storage != StorageClass::PhysicalStorageBuffer &&
        (moved ^ pointer.bits) >> offset_bits_ != 0)
      pointer.flaws |= kOutOfBounds;
    pointer.bits = moved;
  }
}

void Memory::chain(Operation operation) {
  const Instruction& inst = operation.inst;
  const bool is_untyped = inst.op >= Op::UntypedAccessChainKHR;
  size_t next = is_untyped ? 2 : 1;
  const Type& pointer_type = operation.type_of(next - 1);
  const Type* type = is_untyped ? &operation.type_of(0) : pointer_type.element;
  // Validation does not look into a chain that is a constant.
  if (!type) unsupported("an access chain from what is no pointer");
  const StorageClass storage = pointer_type.storage;
  Cell pointer = *operation.cells(next - 1);
  if (one_of(inst.op, Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedPtrAccessChainKHR,
             Op::UntypedInBoundsPtrAccessChainKHR)) {
    const Type neighbours{.op = Op::TypeRuntimeArray,
                          .element = type,
                          .stride = pointer_type.stride != 0 ? pointer_type.stride : type->size};
    step_into(pointer, neighbours, operation.index(next++), storage, false);
  }
  // An address may be indexed past its array, unless the chain says that it is not.
  const bool is_address = storage == StorageClass::PhysicalStorageBuffer ||
                          (!program_.declarations.has(Capability::Shader) &&
                           !program_.declarations.is_in_registers(storage));
  const bool is_bounded =
      !is_address || one_of(inst.op, Op::InBoundsAccessChain, Op::UntypedInBoundsAccessChainKHR);
  for (; next < inst.operands.size(); ++next) {
    const int64_t index = operation.index(next);
    if (type->is_struct() ? static_cast<uint64_t>(index) >= type->members.size() : !type->element)
      unsupported("an index that selects no part of its type");
    step_into(pointer, *type, index, storage, is_bounded);
    type = &type->part(type->is_struct() ? index : 0);
  }
  *operation.result() = pointer;
}

Memory::Place Memory::locate(Invocation& invocation, StorageClass storage, Cell pointer) {
  require_usable(pointer);
  const uint64_t number = pointer.bits >> offset_bits_;
  const uint64_t offset = offset_of(pointer);
  const Inputs& inputs = host_.inputs();
  // Drawn integers are made into addresses too, so any will do.
  if (storage == StorageClass::PhysicalStorageBuffer && !inputs.needs_bindings)
    return {host_[Resource{Resource::Kind::Physical}], offset, contention_};
  if (const std::optional<ResourceId> id = resource_of(pointer)) {
    Object& object = host_[*id];
    const Resource::Kind kind = resources()[*id].kind;
    if (inputs.needs_bindings && object.size() == UINT64_MAX &&
        one_of(kind, Resource::Kind::Descriptor, Resource::Kind::Physical))
      unsupported(fmt::format("nothing is bound to {}", resources().describe({*id, offset})));
    return {object, offset, contention_};
  }
  const bool is_own = number % kOwnerCount == kInvocation;
  std::deque<Object>& objects = is_own ? invocation.objects : shared_;
  if (one_of(number % kOwnerCount, kNobody, kHost) || number / kOwnerCount >= objects.size())
    undefined_behaviour("the pointer leads to no memory");
  return {objects[number / kOwnerCount], offset, is_own ? nullptr : contention_};
}

void Memory::load(Invocation& invocation, const Type& pointer_type, Cell pointer, const Type& type,
                  Cell* out) {
  if (program_.declarations.is_in_registers(pointer_type.storage)) {
    require_usable(pointer);
    if (pointer.bits == 0 || pointer.bits + type.cells > invocation.registers.size())
      undefined_behaviour("the pointer leads to no memory");
    std::copy_n(invocation.cells_from(pointer.bits), type.cells, out);
    return;
  }
  if (std::optional<Resource> descriptor;
      type.scalar.kind == Scalar::Kind::Handle && (descriptor = descriptor_at(pointer))) {
    require_usable(pointer);
    constexpr uint64_t kStepsForDescriptor = 8;
    if (type.is_array()) host_.inputs().unpaid_steps += kStepsForDescriptor * type.cells;
    for (uint32_t i = 0; i < type.cells; ++i, ++descriptor->index) {
      const uint64_t handle = resources().id_of(*descriptor);
      out[i] = {type.without_arrays().op == Op::TypeSampledImage ? handle | handle << 32 : handle};
    }
    return;
  }
  const Place place = locate(invocation, pointer_type.storage, pointer);
  type.for_each_scalar(place.offset, pointer.matrix_layout, [&](uint64_t offset, Scalar scalar) {
    require_inside(place.object, offset, scalar);
    if (place.contention)
      place.contention->note_access(place.object, offset, invocation.number, false);
    *out++ = place.object.load(offset, scalar);
  });
}

void Memory::store(Invocation& invocation, const Type& pointer_type, Cell pointer, const Type& type,
                   const Cell* value, uint32_t instruction) {
  if (program_.declarations.is_in_registers(pointer_type.storage)) {
    require_usable(pointer);
    if (pointer.bits == 0 || pointer.bits + type.cells > invocation.registers.size())
      undefined_behaviour("the pointer leads to no memory");
    std::copy_n(value, type.cells, invocation.cells_from(pointer.bits));
    return;
  }
  if (invocation.is_helper && is_closed_to_helpers(pointer_type.storage)) return;
  const Place place = locate(invocation, pointer_type.storage, pointer);
  type.for_each_scalar(place.offset, pointer.matrix_layout, [&](uint64_t offset, Scalar scalar) {
    require_inside(place.object, offset, scalar);
    if (place.contention)
      place.contention->note_access(place.object, offset, invocation.number, true);
    place.object.store(offset, scalar, *value++, instruction);
  });
}

void Memory::copy(Invocation& invocation, Cell target, Cell source, uint64_t size,
                  uint32_t instruction) {
  if (size > 1 << 24) unsupported("a sized copy of over 16 MB");
  const Type piece =
      Type::of({Scalar::Kind::Unsigned, static_cast<uint8_t>(size % 4 == 0 ? 32 : 8)});
  host_.inputs().unpaid_steps += size / piece.size;
  for (uint64_t offset = 0; offset < size; offset += piece.size) {
    Cell cell;
    load(invocation, {source.bits + offset, source.flaws}, piece, &cell);
    store(invocation, {target.bits + offset, target.flaws}, piece, &cell, instruction);
  }
}

void Memory::note_storage(Cell pointer, StorageClass storage) {
  if (program_.declarations.has(Capability::GenericPointer))
    storages_[pointer.bits >> offset_bits_] = storage;
}

StorageClass Memory::storage_of(Cell pointer) const {
  const uint64_t number = pointer.bits >> offset_bits_;
  if (const auto noted = storages_.find(number); noted != storages_.end()) return noted->second;
  return number % kOwnerCount == kInvocation ? StorageClass::Function
                                             : StorageClass::CrossWorkgroup;
}

Cell Memory::array_length(Operation operation) {
  const bool is_untyped = operation.inst.op == Op::UntypedArrayLengthKHR;
  const Cell pointer = *operation.cells(is_untyped ? 1 : 0);
  const Type& block = is_untyped ? operation.type_of(0) : *operation.type_of(0).element;
  const Member& array = block.members[operation.inst.literals[0]];
  require_usable(pointer);
  const std::optional<ResourceId> id = resource_of(pointer);
  if (!id) return kUndefinedCell;
  if (const uint64_t size = host_[*id].size(); size != UINT64_MAX)
    return {(size - std::min(size, offset_of(pointer) + array.offset)) /
            std::max<uint64_t>(array.type->stride, 1)};
  // A drawn buffer has no end, so any length is as true as another.
  const uint64_t random = mix(host_.inputs().generator().seed(), resources()[*id].second);
  return {1 + random % (random / 64 % 2 == 0 ? 8 : 300)};
}

}  // namespace spur::execute
