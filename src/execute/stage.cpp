#include "execute/stage.hpp"

#include <algorithm>

#include "execute/compute.hpp"
#include "execute/step_kinds.hpp"
#include "semantics/locations.hpp"
#include "semantics/storage.hpp"

namespace spur::execute {

using ResourceKind = Resource::Kind;

// Other shared variables have an initializer, and last for the whole run.
static bool lasts_one_workgroup(const Variable& variable) {
  return one_of(variable.storage, StorageClass::Workgroup, StorageClass::Output);
}

static bool describes_primitive(const Resource& input, ExecutionModel model) {
  return input.kind == ResourceKind::BuiltInInput
             ? is_same_within_primitive(static_cast<BuiltIn>(input.first), model)
             : model == ExecutionModel::TessellationEvaluation;
}

// A null initializer costs nothing, since memory is zeroed as it is touched.
static uint32_t initial_cells(const Variable& variable) {
  const bool is_spelled_out =
      variable.initializer && variable.initializer->op() != Op::ConstantNull;
  return is_spelled_out ? variable.type->cells : 0;
}

static void require_within_limits(std::span<const Variable> globals) {
  uint64_t interface_cells = 0;
  for (const Variable& variable : globals) {
    if (initial_cells(variable) > kMaxCells)
      unsupported("an initializer of over 1,048,576 numbers");
    if (connects_stages(variable.storage) && variable.type) interface_cells += variable.type->cells;
  }
  if (interface_cells > 1 << 17) unsupported("inputs and outputs of over 131,072 numbers");
}

// Fractions that add up to exactly 1.
static double barycentric_coordinate(uint64_t random, uint32_t axis) {
  constexpr uint32_t kSteps = 64;
  const auto [low, high] = std::minmax({random % kSteps, random / kSteps % kSteps});
  return static_cast<double>(std::array{low, high - low, kSteps - high}.at(axis)) / kSteps;
}

// Gives each scalar of a variable its location and component, or its place in a built-in.
class Stage::SlotFinder {
 public:
  SlotFinder(const Annotations& annotations, const Variable& variable, std::vector<Slot>& slots)
      : annotations_(annotations), variable_(variable), slots_(slots) {}

  void run(ExecutionModel model) {
    const Type& type = *variable_.type;
    if (type.cells == 0) return;
    const bool is_patch =
        has(Decoration::Patch) || annotations_.has(type.without_arrays().id, Decoration::Patch, 0);
    const bool by_vertex =
        type.is_array() && !has(Decoration::BuiltIn) &&
        is_arrayed(model, variable_.storage, is_patch, has(Decoration::PerVertexKHR));
    space_ = is_patch ? 1 : 2 * annotations_.find(variable_.id, Decoration::Index).value_or(0);
    for (vertex_ = 0; vertex_ < (by_vertex ? type.count : 1); ++vertex_) {
      location_ = 0;
      built_in_.reset();
      is_flat_ = false;
      interpolation_ = model == ExecutionModel::Fragment && !by_vertex ? 1 : 0;
      read_decorations(variable_.id, Annotations::kWhole);
      walk(by_vertex ? *type.element : type, vertex_ * type.stride);
    }
  }

 private:
  bool has(Decoration kind) const { return annotations_.has(variable_.id, kind); }

  void read_decorations(uint32_t target, uint32_t member) {
    location_ = annotations_.find(target, Decoration::Location, member).value_or(location_);
    component_ = annotations_.find(target, Decoration::Component, member).value_or(0);
    is_flat_ |= annotations_.has(target, Decoration::Flat, member);
    if (member == Annotations::kWhole)
      whole_interpolation_ = interpolation_of(target, member, interpolation_);
    interpolation_ = interpolation_of(target, member, whole_interpolation_);
    if (const auto built_in = annotations_.find(target, Decoration::BuiltIn, member)) {
      built_in_ = built_in;
      built_in_cell_ = 0;
    }
  }

  uint32_t interpolation_of(uint32_t target, uint32_t member, uint32_t around) const {
    const auto is = [&](Decoration kind) { return annotations_.has(target, kind, member); };
    if (around == 0 || is(Decoration::Flat) || is(Decoration::PerPrimitiveEXT)) return 0;
    return around | (is(Decoration::NoPerspective) ? 2 : 0) | (is(Decoration::Centroid) ? 4 : 0) |
           (is(Decoration::Sample) ? 8 : 0);
  }

  void walk(const Type& type, uint64_t offset) {
    if (type.cells == 0) return;
    if (type.is_struct()) {
      for (uint32_t i = 0; i < type.members.size(); ++i) {
        read_decorations(type.id, i);
        walk(*type.members[i].type, offset + type.members[i].offset);
      }
    } else if (type.is_array() || type.is_matrix()) {
      for (uint64_t i = 0; i < type.count; ++i)
        walk(*type.element, offset + i * type.stride_under(0));
    } else {
      uint32_t component = component_;
      type.for_each_scalar(offset, 0, [&](uint64_t at, Scalar scalar) {
        add(at, scalar, component);
        component += components_taken(scalar.width, 1);
      });
      location_ += locations_taken(type.scalar.width, type.cells);
    }
  }

  void add(uint64_t offset, Scalar scalar, uint32_t component) {
    const bool is_input = variable_.storage == StorageClass::Input;
    const Resource resource =
        built_in_ ? Resource{is_input ? ResourceKind::BuiltInInput : ResourceKind::BuiltInOutput,
                             *built_in_}
                  : Resource{is_input ? ResourceKind::Input : ResourceKind::Output,
                             location_ + component / kComponentsPerLocation, space_};
    const uint64_t cell = built_in_ ? built_in_cell_++ : component % kComponentsPerLocation;
    slots_.push_back({offset, scalar, resource, vertex_ * kVertexBytes + cell * kCellBytes,
                      is_flat_, interpolation_});
  }

  const Annotations& annotations_;
  const Variable& variable_;
  std::vector<Slot>& slots_;
  uint32_t space_ = 0;
  uint64_t vertex_ = 0;
  uint32_t location_ = 0;
  uint32_t component_ = 0;
  std::optional<uint32_t> built_in_;
  uint32_t built_in_cell_ = 0;
  bool is_flat_ = false;
  uint32_t interpolation_ = 0;
  uint32_t whole_interpolation_ = 0;
};

Stage::Stage(const Program& program, const Launch& launch, Memory& memory)
    : program_(program),
      annotations_(program.declarations.annotations()),
      launch_(launch),
      memory_(memory),
      inputs_(memory.host().inputs()),
      local_size_(program.modes.workgroup_size()),
      size_(volume_of(local_size_)),
      workgroups_(launch.workgroups.value_or(Extent{1, 1, 1})),
      own_objects_(static_cast<uint32_t>(program.locals.size())) {
  if (size_ == 0) unsupported("a workgroup of no invocations");
  for (uint32_t i = 0; i < 3 && !launch.workgroups; ++i)
    workgroups_[i] = 1 + mix(inputs_.generator().seed(), 10 + i) % 4 / (i + 1);
  require_within_limits(program.globals);
  for (const Variable& variable : program.globals) globals_.push_back(place(variable));
}

bool Stage::starts_afresh(const Global& global) const {
  if (global.owner != kWorkgroup) return global.owner == kInvocation;
  return lasts_one_workgroup(*global.variable) ? is_first_in_workgroup_ : is_first_in_run_;
}

uint64_t Stage::cost_of_beginning() const {
  uint64_t cost = program_.cost_of_globals;
  for (const Global& global : globals_) {
    cost += std::max<uint64_t>(8, global.slots.size());
    if (starts_afresh(global)) cost += initial_cells(*global.variable);
  }
  return cost;
}

Stage::Global Stage::place(const Variable& variable) {
  using enum StorageClass;
  Global global{&variable};
  if (connects_stages(variable.storage) && variable.type)
    SlotFinder(annotations_, variable, global.slots).run(program_.entry_point.model);
  const bool is_shared =
      variable.storage == Output
          ? program_.entry_point.shares_outputs()
          : variable.storage == Workgroup || (variable.initializer && variable.storage != Private);
  if (is_shared) {
    const bool is_block = variable.storage == Workgroup && variable.type && variable.type->is_block;
    global.owner = kWorkgroup;
    global.number =
        is_block && block_object_ ? *block_object_ : static_cast<uint32_t>(memory_.shared().size());
    if (global.number == memory_.shared().size()) memory_.add_object(memory_.shared());
    if (is_block) block_object_ = global.number;
  } else if (one_of(variable.storage, Input, Output, Private, RayPayloadKHR, CallableDataKHR,
                    HitObjectAttributeNV, HitObjectAttributeEXT)) {
    global.owner = kInvocation;
    global.number = own_objects_++;
  } else if (inputs_.overlaps_aliased && annotations_.has(variable.id, Decoration::Aliased) &&
             holds_descriptors(variable.storage)) {
    const ResourceId id =
        memory_.resources().id_of(resource_of(variable, 0), annotations_.name_of(variable.id));
    // The first run decides, since the second module may have lost some of them.
    if (!aliased_) aliased_ = inputs_.memory_of(id);
    inputs_.alias(id, *aliased_);
  }
  return global;
}

Resource Stage::resource_of(const Variable& variable, uint32_t invocation) const {
  const auto value = [&](Decoration kind) { return annotations_.find(variable.id, kind); };
  if (variable.storage == StorageClass::PushConstant) return {ResourceKind::PushConstants};
  if (value(Decoration::Binding))
    return {ResourceKind::Descriptor, value(Decoration::DescriptorSet).value_or(0),
            *value(Decoration::Binding)};
  uint32_t label = value(Decoration::BuiltIn).value_or(0);
  if (const uint32_t number = program_.unbound.number_of(variable.id)) {
    label = ~number;
  } else if (!is_ray_payload(variable.storage)) {
    label = value(Decoration::Location).value_or(label);
  }
  const bool is_own =
      is_ray_payload(variable.storage) || variable.storage == StorageClass::HitAttributeKHR;
  return {ResourceKind::Other, raw(variable.storage), label, is_own ? invocation : 0};
}

void Stage::begin_child(Child child) {
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const uint64_t side = child.range.local_size[axis];
    workgroups_[axis] = static_cast<uint32_t>((child.range.global_size[axis] + side - 1) / side);
  }
  child_ = std::move(child);
}

void Stage::begin_workgroup(Extent id) {
  workgroup_ = id;
  is_first_in_workgroup_ = true;
  for (const Global& global : globals_) {
    if (global.owner == kWorkgroup && lasts_one_workgroup(*global.variable))
      memory_.shared()[global.number].reset(UINT64_MAX);
  }
  if (!child_) return;
  const Range& range = child_->range;
  for (uint32_t axis = 0; axis < 3; ++axis)
    local_size_[axis] = std::min(range.local_size[axis],
                                 range.global_size[axis] - id[axis] * range.local_size[axis]);
  size_ = volume_of(local_size_);
  for (const Cell pointer : std::span(child_->arguments).subspan(1)) {
    Object& local = memory_.shared()[memory_.object_of(pointer)];
    local.reset(local.size());
  }
}

void Stage::initialize(const Global& global, Invocation& invocation, Object& object) {
  const binary::InstView* initializer = global.variable->initializer;
  if (!initializer) return;
  if (initializer->op() == Op::ConstantNull) return object.reset(UINT64_MAX, true);
  const Cell* cell =
      invocation.cells_from(program_.declarations.register_of(initializer->result_id()));
  global.variable->type->for_each_scalar(0, 0, [&](uint64_t offset, Scalar scalar) {
    object.store(offset, scalar, *cell++, UINT32_MAX);
  });
}

void Stage::begin(Invocation& invocation) {
  while (invocation.objects.size() < own_objects_) memory_.add_object(invocation.objects);
  const bool is_fragment = program_.entry_point.model == ExecutionModel::Fragment;
  // Some quads lie on the edge of their triangle.
  invocation.is_helper = is_fragment && invocation.local_index % 4 == 1 &&
                         mix(inputs_.generator().seed(), 20) % 2 == 0;
  for (const Global& global : globals_) {
    const Variable& variable = *global.variable;
    const uint32_t number =
        global.owner != kHost ? global.number
                              : memory_.resources().id_of(resource_of(variable, invocation.number),
                                                          annotations_.name_of(variable.id));
    invocation.registers[variable.pointer] = memory_.address(global.owner, number);
    if (is_first_in_run_)
      memory_.note_storage(invocation.registers[variable.pointer], variable.storage);
  }
  compute_addresses(invocation);
  for (const Global& global : globals_) {
    if (global.owner == kInvocation) {
      invocation.objects[global.number].reset(UINT64_MAX);
      initialize(global, invocation, invocation.objects[global.number]);
    } else if (starts_afresh(global)) {
      initialize(global, invocation, memory_.shared()[global.number]);
    }
    if (global.variable->storage == StorageClass::Input) fill_input(global, invocation);
  }
  is_first_in_run_ = is_first_in_workgroup_ = false;
  if (!child_) return pass_parameters(invocation);
  invocation.next = &program_.steps[child_->function->step];
  for (size_t i = 0; i < child_->arguments.size(); ++i)
    invocation.registers[child_->function->parameters[i].first] = child_->arguments[i];
}

void Stage::compute_addresses(Invocation& invocation) {
  FloatUnit floats;
  for (const Instruction& constant : program_.declarations.address_constants()) {
    const Operation operation = invocation.at_work(constant);
    if (step_for(constant).kind == Step::Kind::Chain) {
      memory_.chain(operation);
    } else if (!compute(operation, floats)) {
      unsupported("this operation on an address in a constant");
    }
    ++inputs_.unpaid_steps;
  }
}

void Stage::fill_input(const Global& global, Invocation& invocation) {
  // Half of the seeds give all invocations the same inputs, which indexes may rely on.
  const bool is_uniform = mix(inputs_.generator().seed(), 21) % 2 == 0;
  for (const Slot& slot : global.slots) {
    if (program_.make_feed && slot.resource.kind == ResourceKind::Input) {
      if (!feed_) feed_ = program_.make_feed(inputs_, launch_.noise, launch_.max_steps);
      const Cell cell =
          feed_({slot.resource, slot.place, slot.scalar, slot.interpolation, invocation.number});
      invocation.objects[global.number].store(slot.offset, slot.scalar, cell, UINT32_MAX);
      continue;
    }
    std::optional<uint64_t> bits = slot.resource.kind == ResourceKind::BuiltInInput
                                       ? built_in_value(slot, invocation)
                                       : std::nullopt;
    if (!bits) {
      Resource resource = slot.resource;
      const bool is_same =
          slot.is_flat || program_.entry_point.has_workgroups() ||
          (is_uniform && !slot.scalar.is_float()) ||
          (launch_.is_one_primitive && describes_primitive(resource, program_.entry_point.model));
      resource.index = is_same ? 0 : invocation.number;
      bits = inputs_.read(
          {memory_.resources().id_of(resource, annotations_.name_of(global.variable->id)),
           slot.place},
          slot.scalar);
    }
    invocation.objects[global.number].store(slot.offset, slot.scalar,
                                            {*bits & low_bits(slot.scalar.width)}, UINT32_MAX);
  }
}

std::optional<uint64_t> Stage::built_in_value(const Slot& slot,
                                              const Invocation& invocation) const {
  const auto cell = static_cast<uint32_t>(slot.place / kCellBytes);
  const uint32_t axis = cell % 3;
  const uint32_t index = invocation.local_index;
  const Extent local = {index % local_size_[0], index / local_size_[0] % local_size_[1],
                        index / local_size_[0] / local_size_[1]};
  const uint32_t lanes = launch_.subgroup_size;
  const uint32_t lane = index % lanes;
  const auto lanes_below = [&](uint32_t end) {
    return low_bits(std::clamp(end, cell * 32, cell * 32 + slot.scalar.width) - cell * 32);
  };
  const Extent full = child_ ? child_->range.local_size : local_size_;
  const auto global_id = [&](uint32_t along) {
    return uint64_t{workgroup_[along]} * full[along] + local[along];
  };
  const auto global_size = [&](uint32_t along) {
    return child_ ? child_->range.global_size[along] : uint64_t{workgroups_[along]} * full[along];
  };
  const uint32_t offset = child_ ? child_->range.offset[axis] : 0;
  switch (static_cast<BuiltIn>(slot.resource.first)) {
    case BuiltIn::LocalInvocationId: return local[axis];
    case BuiltIn::LocalInvocationIndex: return index;
    case BuiltIn::InvocationId:
      return program_.entry_point.has_workgroups() ? std::optional(index) : std::nullopt;
    case BuiltIn::WorkgroupId: return workgroup_[axis];
    case BuiltIn::NumWorkgroups: return workgroups_[axis];
    case BuiltIn::WorkgroupSize: return local_size_[axis];
    case BuiltIn::EnqueuedWorkgroupSize: return full[axis];
    case BuiltIn::GlobalInvocationId: return offset + global_id(axis);
    case BuiltIn::GlobalLinearId:
      return (global_id(2) * global_size(1) + global_id(1)) * global_size(0) + global_id(0);
    case BuiltIn::GlobalSize: return global_size(axis);
    case BuiltIn::GlobalOffset: return offset;
    case BuiltIn::WorkDim: return child_ ? child_->range.dimensions : 3;
    case BuiltIn::SubgroupSize:
    case BuiltIn::SubgroupMaxSize: return lanes;
    case BuiltIn::SubgroupLocalInvocationId: return lane;
    case BuiltIn::SubgroupId: return index / lanes;
    case BuiltIn::NumSubgroups: return (size_ + lanes - 1) / lanes;
    case BuiltIn::NumEnqueuedSubgroups: return (volume_of(full) + lanes - 1) / lanes;
    case BuiltIn::SubgroupEqMask: return lanes_below(lane + 1) & ~lanes_below(lane);
    case BuiltIn::SubgroupGeMask: return lanes_below(lanes) & ~lanes_below(lane);
    case BuiltIn::SubgroupGtMask: return lanes_below(lanes) & ~lanes_below(lane + 1);
    case BuiltIn::SubgroupLeMask: return lanes_below(lane + 1);
    case BuiltIn::SubgroupLtMask: return lanes_below(lane);
    case BuiltIn::HelperInvocation: return invocation.is_helper ? 1 : 0;
    case BuiltIn::TessCoord: {
      // Only between two stages may code rely on the sum.
      if (!program_.make_feed || !slot.scalar.is_float()) return std::nullopt;
      const uint64_t random = mix(mix(inputs_.generator().seed(), 24), invocation.number);
      return from_real(barycentric_coordinate(random, axis), slot.scalar.width);
    }
    case BuiltIn::FragCoord: {
      if (cell >= 2 || !slot.scalar.is_float()) return std::nullopt;
      const uint64_t random = mix(inputs_.generator().seed(), 22 + cell);
      const uint64_t quad = random % (random / 1024 % 2 == 0 ? 4 : 128);
      // A fragment that runs alone may be any of its quad.
      const uint64_t corner = launch_.lanes == 1 ? random >> 32 : index >> cell;
      return from_real(static_cast<double>(2 * quad + corner % 2) + 0.5, slot.scalar.width);
    }
    default: return std::nullopt;
  }
}

void Stage::pass_parameters(Invocation& invocation) {
  uint32_t number = 0;
  for (const Operand& parameter : program_.parameters) {
    Cell* cell = invocation.cells_from(parameter.first);
    Resources& resources = memory_.resources();
    if (parameter.type->op == Op::TypePipe) {
      *cell = {number};
    } else if (!parameter.type->is_pointer()) {
      Object& bytes = memory_.host()[Resource{ResourceKind::Parameter, number}];
      parameter.type->for_each_scalar(
          0, 0, [&](uint64_t offset, Scalar scalar) { *cell++ = bytes.load(offset, scalar); });
    } else if (program_.declarations.is_in_registers(parameter.type->storage)) {
      unsupported("an exported function that takes a pointer to a local variable");
    } else {
      *cell = memory_.address(kHost, resources.id_of({ResourceKind::Argument, number}));
      if (parameter.type->storage == StorageClass::Workgroup)
        memory_.note_storage(*cell, StorageClass::Workgroup);
    }
    ++number;
  }
}

void Stage::publish(const Global& global, Object& object, uint32_t invocation, uint32_t event) {
  for (const Slot& slot : global.slots) {
    const Cell cell = object.load(slot.offset, slot.scalar);
    if (!cell.is_defined()) continue;
    Resource resource = slot.resource;
    if (const auto& seen = program_.seen_locations;
        seen && resource.kind == ResourceKind::Output && !seen->contains(resource.first))
      continue;
    resource.index = invocation;
    memory_.host()[memory_.resources().id_of(resource, annotations_.name_of(global.variable->id))]
        .store(event * kEventBytes + slot.place, slot.scalar, cell, object.writer_of(slot.offset));
  }
}

void Stage::publish_outputs(Invocation& invocation, uint32_t event) {
  for (const Global& global : globals_) {
    if (global.owner != kInvocation || global.variable->storage != StorageClass::Output) continue;
    publish(global, invocation.objects[global.number], invocation.number, event);
    invocation.objects[global.number].reset(UINT64_MAX);
  }
  if (const std::optional<Operand> result = program_.result) {
    Object& bytes =
        memory_.host()[Resource{.kind = ResourceKind::Result, .index = invocation.number}];
    const Cell* cell = invocation.cells_from(result->first);
    result->type->for_each_scalar(0, 0, [&](uint64_t offset, Scalar scalar) {
      bytes.store(offset, scalar, *cell++, UINT32_MAX);
    });
  }
}

void Stage::publish_shared_outputs() {
  for (const Global& global : globals_) {
    if (global.owner == kWorkgroup) publish(global, memory_.shared()[global.number], 0, 0);
  }
}

void Stage::demote(Invocation& invocation) {
  invocation.is_helper = true;
  for (const Global& global : globals_) {
    if (annotations_.find(global.variable->id, Decoration::BuiltIn) ==
        raw(BuiltIn::HelperInvocation))
      fill_input(global, invocation);
  }
}

}  // namespace spur::execute
