#include <algorithm>
#include <bit>

#include "execute/image_access.hpp"
#include "execute/machine.hpp"
#include "execute/subject.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace execute;
using ResourceKind = Resource::Kind;

constexpr Scalar kByte{Scalar::Kind::Unsigned, 8};

const EntryPoint& choose_entry_point(const Subject& subject, const std::string& name) {
  for (const EntryPoint& each : subject.entry_points()) {
    if (name.empty() || each.name == name) return each;
  }
  if (name.empty()) fail(ErrorKind::InvalidArgument, "the module has no entry point");
  fail(ErrorKind::InvalidArgument, "the module has no entry point '{}'", name);
}

bool has_all_texels(const BoundImage& image) {
  const auto [width, height, depth] = image.size;
  const double largest = static_cast<double>(width) * height * depth * image.samples;
  if (largest == 0 || largest > static_cast<double>(image.texels.size()) || image.levels - 1 >= 32)
    return false;
  const Extent last = image.size_at(image.levels - 1);
  return texel_index(image, image.levels - 1, {last[0] - 1, last[1] - 1, last[2] - 1},
                     image.samples - 1) == image.texels.size() - 1;
}

void check_options(const RunOptions& options) {
  if (!std::has_single_bit(options.subgroup_size) || options.subgroup_size < 4 ||
      options.subgroup_size > 128)
    fail(ErrorKind::InvalidArgument, "the subgroup size must be a power of two from 4 to 128");
  for (const BoundImage& image : options.images) {
    if (!has_all_texels(image))
      fail(ErrorKind::InvalidArgument,
           "the image at set {}, binding {} has no texels, or not as many as its size needs",
           image.slot.set, image.slot.binding);
  }
}

class Dispatch {
 public:
  Dispatch(const Subject& subject, const RunOptions& options)
      : subject_(subject),
        options_(options),
        dictionary_(subject.dictionary()),
        inputs_(resources_, Generator(options.seed, dictionary_)) {}

  RunReport run() {
    const EntryPoint& entry_point = choose_entry_point(subject_, options_.entry_point);
    try {
      const Program program(subject_.view(), subject_.annotations(), entry_point,
                            options_.specialization, static_cast<bool>(options_.on_trace));
      Launch launch = launch_for(entry_point);
      bind(launch);
      Execution execution = Machine(program).run(inputs_, launch);
      report_.steps = execution.steps;
      if (execution.halt) report_.fault = subject_.fault_of(*execution.halt);
      collect(execution.resources);
    } catch (const Halt& halt) {
      report_.fault = subject_.fault_of(halt);
    }
    return std::move(report_);
  }

 private:
  ResourceId id_of(ResourceKind kind, DescriptorSlot slot) {
    return resources_.id_of({kind, slot.set, slot.binding, slot.element});
  }

  Launch launch_for(const EntryPoint& entry_point) const {
    Launch launch{
        .workgroups = entry_point.has_workgroups() ? options_.workgroups : Extent{1, 1, 1},
        .lanes = entry_point.model == ExecutionModel::Fragment ? 4U : 1U,
        .subgroup_size = options_.subgroup_size,
        .max_steps = options_.max_steps,
        .stand_ins = options_.draws_inputs ? StandIns::ForDriver : StandIns::None,
        .on_print = options_.on_print};
    launch.on_trace = [this](uint32_t invocation, Operation operation) {
      if (invocation != options_.traced_invocation) return;
      std::string value;
      const Cell* cell = operation.result();
      if (!operation.inst.type->is_pointer()) {
        operation.inst.type->for_each_scalar(0, 0, [&](uint64_t, Scalar scalar) {
          value += (value.empty() ? "" : ", ") + to_text(*cell++, scalar);
        });
      }
      options_.on_trace(subject_.text_of(operation.inst.index), value);
    };
    return launch;
  }

  void bind(Launch& launch) {
    inputs_.needs_bindings = !options_.draws_inputs;
    std::map<const void*, ResourceId> first_at;
    // The longest first, since the others are its beginning.
    std::vector<BoundBuffer> buffers = options_.buffers;
    std::ranges::stable_sort(buffers, std::greater(),
                             [](const BoundBuffer& it) { return it.bytes.size(); });
    for (const BoundBuffer& buffer : buffers) {
      const ResourceId id = id_of(ResourceKind::Descriptor, buffer.slot);
      inputs_.alias(id, first_at.try_emplace(buffer.bytes.data(), id).first->second);
      inputs_.provide(id, buffer.bytes);
      given_[id] = buffer.bytes;
    }
    for (const BoundImage& image : options_.images) {
      const ResourceId id = id_of(ResourceKind::Texels, image.slot);
      inputs_.alias(id, first_at.try_emplace(image.texels.data(), id).first->second);
      inputs_.provide(id, std::as_bytes(image.texels));
      given_[id] = std::as_writable_bytes(image.texels);
      launch.images[id] = &image;
    }
    for (const BoundSampler& sampler : options_.samplers)
      launch.samplers[id_of(ResourceKind::Descriptor, sampler.slot)] = sampler;
    if (!options_.push_constants.empty())
      inputs_.provide(resources_.id_of({ResourceKind::PushConstants}), options_.push_constants);
  }

  void collect(HostObjects& objects) {
    for (const ResourceId id : objects.touched()) {
      const auto given = given_.find(id);
      const bool is_given = given != given_.end();
      for (const auto& [offset, scalar, instruction] : objects[id].written()) {
        const Cell cell = objects[id].load(offset, scalar);
        if (!is_given)
          report_.outputs.push_back({resources_.describe({id, offset}), to_text(cell, scalar)});
        if (is_given && !cell.is_defined() && resources_[id].kind != ResourceKind::Texels)
          report_.undefined.push_back(resources_.describe({id, offset}));
        for (uint32_t i = 0; is_given && i < scalar.bytes(); ++i)
          given->second[offset + i] =
              static_cast<std::byte>(objects[id].load(offset + i, kByte).bits);
      }
    }
  }

  const Subject& subject_;
  const RunOptions& options_;
  Dictionary dictionary_;
  Resources resources_;
  Inputs inputs_;
  std::map<ResourceId, std::span<std::byte>> given_;
  RunReport report_;
};

}  // namespace

Result<RunReport> run(std::span<const uint32_t> module, const RunOptions& options) {
  return catch_failures([&] {
    check_options(options);
    const Subject subject(module, options.env, options.validation);
    return Dispatch(subject, options).run();
  });
}

}  // namespace spur
