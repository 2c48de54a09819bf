#include "amber/dispatch.hpp"

#include "spur/optimize.hpp"
#include "support/failure.hpp"

namespace spur::cli::amber {
namespace {

template <typename T>
T value_of(Result<T> result) {
  if (!result) throw Failure{result.error()};
  return std::move(*result);
}

size_t texel_index(const Buffer& image, size_t value) {
  return value / image.format.components.size() * 4 + image.component_of(value).channel;
}

std::vector<uint32_t> texels_of(const Buffer& image) {
  const Component& first = image.component_of(0);
  if (first.width > 32)
    fail(ErrorKind::InvalidArgument, "images with components of 64 bits are not supported");
  // A missing alpha is 1.
  const bool is_integer =
      first.kind == Component::Kind::Unsigned || first.kind == Component::Kind::Signed;
  std::vector<uint32_t> texels(image.bytes.size() / image.format.size * 4);
  for (size_t i = 3; i < texels.size(); i += 4) texels[i] = is_integer ? 1 : 0x3F800000;
  for (size_t i = 0; i < image.value_count(); ++i)
    texels[texel_index(image, i)] = image.component_of(i).to_texel(image.bits_of(i));
  return texels;
}

// Only what changed, since a buffer may also be bound as bytes.
void write_back(Buffer& image, std::span<const uint32_t> before, std::span<const uint32_t> after) {
  for (size_t i = 0; i < image.value_count(); ++i) {
    const size_t at = texel_index(image, i);
    if (after[at] != before[at]) image.set(i, image.component_of(i).from_texel(after[at]));
  }
}

std::span<std::byte> bytes_of(const Binding& binding) {
  const std::span<std::byte> all = binding.buffer->bytes;
  if (binding.offset > all.size() ||
      (binding.range != std::dynamic_extent && binding.range > all.size() - binding.offset))
    fail(ErrorKind::InvalidArgument, "a binding reaches past the {} bytes of '{}'", all.size(),
         binding.buffer->name);
  return all.subspan(binding.offset, binding.range);
}

std::vector<uint32_t> optimized(const ComputePipeline& pipeline,
                                const ValidateOptions& validation) {
  Pipeline passes;
  for (const std::string& flag : pipeline.passes) {
    if (const std::optional<Diagnostic> error = passes.add(flag)) throw Failure{*error};
  }
  return value_of(optimize(pipeline.shader->words, passes,
                           {.env = pipeline.shader->env, .validation = validation}));
}

}  // namespace

RunReport dispatch(const ComputePipeline& pipeline, std::array<uint32_t, 3> workgroups,
                   const RunOptions& device) {
  RunOptions options = device;
  options.env = pipeline.shader->env;
  options.entry_point = pipeline.settings.entry_point;
  options.specialization = pipeline.settings.specialization;
  options.subgroup_size = pipeline.settings.subgroup_size;
  options.workgroups = workgroups;
  options.draws_inputs = false;
  if (pipeline.push_constants) options.push_constants = pipeline.push_constants->bytes;

  std::map<Buffer*, std::vector<uint32_t>> texels;
  for (const auto& [place, elements] : pipeline.bindings) {
    for (uint32_t i = 0; i < elements.size(); ++i) {
      const DescriptorSlot slot{place.first, place.second, i};
      Buffer* buffer = elements[i].buffer;
      if (const BoundSampler* sampler = elements[i].sampler)
        options.samplers.emplace_back(*sampler).slot = slot;
      if (!buffer) continue;
      if (!elements[i].is_image) {
        options.buffers.push_back({slot, bytes_of(elements[i])});
        continue;
      }
      if (!texels.contains(buffer)) texels[buffer] = texels_of(*buffer);
      options.images.push_back({slot, buffer->size, texels[buffer]});
    }
  }
  const auto original = texels;
  RunReport report = value_of(run(
      pipeline.passes.empty() ? pipeline.shader->words : optimized(pipeline, options.validation),
      options));
  for (const auto& [image, before] : original) write_back(*image, before, texels[image]);
  return report;
}

}  // namespace spur::cli::amber
