#include "execute/device_queue.hpp"

#include <algorithm>

namespace spur::execute {
namespace {

using enum Op;

constexpr uint32_t kLargestWorkgroup = 1024;

// The members of an ndrange_t.
enum : uint32_t { kDimensions, kOffset, kGlobalSize, kLocalSize };

bool is_range(const Type& type) {
  constexpr uint32_t kCells[] = {1, 3, 3, 3};
  return std::ranges::equal(type.members, kCells, {},
                            [](const Member& it) { return it.type->cells; });
}

void build_range(Operation operation) {
  const Type& type = *operation.inst.type;
  if (!is_range(type)) unsupported("an ND-range of another shape than OpenCL's");
  const uint32_t dimensions = operation.type_of(0).cells;
  *operation.result() = {dimensions};
  size_t operand = 0;
  for (const uint32_t member : {kGlobalSize, kLocalSize, kOffset}) {
    for (uint32_t axis = 0; axis < 3; ++axis)
      operation.result()[type.first_cell_of(member) + axis] =
          axis < operation.type_of(operand).cells ? operation.cells(operand)[axis] : Cell();
    ++operand;
  }
}

// Nothing if a device would refuse it. Where the size of a workgroup is left open, it is 1.
std::optional<Range> range_of(Operation operation, size_t operand) {
  const Type& type = operation.type_of(operand);
  if (!is_range(type)) unsupported("an ND-range of another shape than OpenCL's");
  const auto field = [&](uint32_t member, uint32_t axis) {
    const Cell cell = operation.cells(operand)[type.first_cell_of(member) + axis];
    if (!cell.is_defined()) undefined_behaviour("the ND-range is undefined");
    return saturate(cell.bits);
  };
  Range range{.dimensions = field(kDimensions, 0)};
  if (range.dimensions - 1 >= 3) return std::nullopt;
  for (uint32_t axis = 0; axis < range.dimensions; ++axis) {
    range.offset[axis] = field(kOffset, axis);
    range.global_size[axis] = field(kGlobalSize, axis);
    range.local_size[axis] = std::max(field(kLocalSize, axis), 1U);
  }
  return volume_of(range.local_size) <= kLargestWorkgroup ? std::optional(range) : std::nullopt;
}

}  // namespace

uint32_t DeviceQueue::add_event(uint32_t parent) {
  if (events_.size() > 1 << 16) unsupported("over 65,536 enqueued commands and events");
  events_.push_back({parent});
  return static_cast<uint32_t>(events_.size() - 1);
}

bool DeviceQueue::is_valid(Cell handle) const {
  return handle.is_defined() && handle.bits < events_.size() &&
         events_[handle.bits].references != 0;
}

uint32_t DeviceQueue::event_of(Cell handle) const {
  if (!is_valid(handle)) undefined_behaviour("the event is not valid");
  return static_cast<uint32_t>(handle.bits);
}

void DeviceQueue::finish(uint32_t event, bool has_failed) {
  for (; event != 0; event = events_[event].parent) {
    has_failed = events_[event].has_failed |= has_failed;
    if (--events_[event].unfinished != 0) return;
  }
}

// Operand `count` and the two after it are the events to wait for, and where its own goes.
bool DeviceQueue::enqueue(Invocation& invocation, Operation operation, size_t count,
                          std::optional<Child> kernel) {
  const Type handle_type = Type::of({Scalar::Kind::Handle, 64});
  if (operation.cells(0)->bits == 0) return false;
  std::vector<uint32_t> awaited;
  for (Cell pointer = *operation.cells(count + 1); awaited.size() < operation.cells(count)->bits;
       pointer.bits += handle_type.size) {
    Cell handle;
    if (pointer.bits != 0) memory_.load(invocation, pointer, handle_type, &handle);
    if (!is_valid(handle)) return false;
    awaited.push_back(event_of(handle));
  }
  const Cell own{add_event(running_)};
  ++events_[running_].unfinished;
  if (const Cell pointer = *operation.cells(count + 2); pointer.bits != 0) {
    events_.back().references = 1;
    memory_.store(invocation, pointer, handle_type, &own, operation.inst.index);
  }
  pending_.push_back({static_cast<uint32_t>(own.bits), std::move(awaited), std::move(kernel)});
  return true;
}

Cell DeviceQueue::add_object(StorageClass storage, uint64_t size) {
  const Cell pointer = memory_.address(kWorkgroup, memory_.shared().size());
  if (pointer.bits > low_bits(program_.declarations.pointer_width()))
    unsupported("so many enqueued kernels with 32-bit addresses");
  memory_.add_object(memory_.shared()).reset(size);
  memory_.note_storage(pointer, storage);
  return pointer;
}

bool DeviceQueue::enqueue_kernel(Invocation& invocation, Operation operation) {
  enum : size_t { kRange = 2, kCount, kParam = 6, kParamSize, kFirstLocalSize = 9 };
  const std::optional<Range> range = range_of(operation, kRange);
  if (!range) return false;
  const uint32_t index = operation.inst.index;
  Child child{
      &program_.enqueued.at(enqueued_by(program_.declarations.view().instructions()[index])),
      *range};
  const uint64_t size = operation.cells(kParamSize)->bits;
  child.arguments.push_back(add_object(StorageClass::CrossWorkgroup, size));
  memory_.copy(invocation, child.arguments[0], *operation.cells(kParam), size, index);
  for (size_t i = kFirstLocalSize; i < operation.inst.operands.size(); ++i) {
    Cell bytes = *operation.cells(i);
    // Clang passes the address of each size.
    if (const Type& type = operation.type_of(i);
        type.is_pointer() && type.element && type.element->cells == 1)
      memory_.load(invocation, bytes, *type.element, &bytes);
    child.arguments.push_back(add_object(StorageClass::Workgroup, bytes.bits));
  }
  const std::vector<Operand>& parameters = child.function->parameters;
  if (child.arguments.size() != parameters.size() ||
      !std::ranges::all_of(parameters, &Type::is_pointer, &Operand::type))
    undefined_behaviour("the kernel does not get a size for each of its local pointers");
  return enqueue(invocation, operation, kCount, std::move(child));
}

void DeviceQueue::answer_query(Operation operation) const {
  const uint64_t lanes = launch_.subgroup_size;
  const auto workgroup = [&] {
    return volume_of(range_of(operation, 0).value_or(Range()).local_size);
  };
  uint64_t& answer = (*operation.result() = {}).bits;
  switch (operation.inst.op) {
    case GetKernelNDrangeSubGroupCount: answer = (workgroup() + lanes - 1) / lanes; break;
    case GetKernelWorkGroupSize: answer = kLargestWorkgroup; break;
    case GetKernelMaxNumSubgroups: answer = kLargestWorkgroup / lanes; break;
    case GetKernelLocalSizeForSubgroupCount: {
      const uint64_t count = operation.cells(0)->bits;
      answer = count <= kLargestWorkgroup / lanes ? count * lanes : 0;
      break;
    }
    default: answer = lanes;
  }
}

bool DeviceQueue::run(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  Cell* const out = operation.result();
  switch (inst.op) {
    case EnqueueMarker:
    case EnqueueKernel: {
      constexpr int64_t kEnqueueFailure = -101;
      const bool succeeds = inst.op == EnqueueKernel ? enqueue_kernel(invocation, operation)
                                                     : enqueue(invocation, operation, 1, {});
      *out = {succeeds ? 0 : kEnqueueFailure & low_bits(inst.type->scalar.width)};
      break;
    }
    case GetKernelNDrangeSubGroupCount:
    case GetKernelNDrangeMaxSubGroupSize:
    case GetKernelWorkGroupSize:
    case GetKernelPreferredWorkGroupSizeMultiple:
    case GetKernelLocalSizeForSubgroupCount:
    case GetKernelMaxNumSubgroups: answer_query(operation); break;
    case RetainEvent: ++events_[event_of(*operation.cells(0))].references; break;
    case ReleaseEvent: --events_[event_of(*operation.cells(0))].references; break;
    case CreateUserEvent:
      *out = {add_event(0)};
      events_.back().references = 1;
      break;
    case IsValidEvent: *out = {is_valid(*operation.cells(0))}; break;
    case SetUserEventStatus: {
      const uint32_t event = event_of(*operation.cells(0));
      if (events_[event].unfinished == 0) undefined_behaviour("the event already has a status");
      finish(event, operation.index(1) < 0);
      break;
    }
    case CaptureEventProfilingInfo: {
      // Nothing takes time here: neither the command, nor it with its children.
      const Cell no_time;
      Cell pointer = *operation.cells(2);
      for (int i = 0; i < 2; ++i, pointer.bits += sizeof(uint64_t))
        memory_.store(invocation, pointer, Type::of({Scalar::Kind::Unsigned, 64}), &no_time,
                      inst.index);
      break;
    }
    case GetDefaultQueue: *out = {1}; break;
    case BuildNDRange: build_range(operation); break;
    default: return false;
  }
  return true;
}

std::optional<Child> DeviceQueue::next() {
  finish(running_, false);
  const auto is_ready = [&](const Command& command) {
    memory_.host().inputs().unpaid_steps += 1 + command.awaited.size();
    return std::ranges::all_of(command.awaited,
                               [&](uint32_t it) { return events_[it].unfinished == 0; });
  };
  while (!pending_.empty()) {
    const auto ready = std::ranges::find_if(pending_, is_ready);
    if (ready == pending_.end())
      undefined_behaviour("an enqueued command waits for an event that never completes");
    std::list<Command> taken;
    taken.splice(taken.end(), pending_, ready);
    Command& command = taken.front();
    const bool is_cancelled =
        std::ranges::any_of(command.awaited, [&](uint32_t it) { return events_[it].has_failed; });
    running_ = command.event;
    if (command.kernel && !is_cancelled) return std::move(command.kernel);
    finish(running_, is_cancelled);
  }
  return std::nullopt;
}

}  // namespace spur::execute
