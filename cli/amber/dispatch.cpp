#include "amber/dispatch.hpp"

#include "amber/texels.hpp"
#include "check_report.hpp"
#include "spur/optimize.hpp"
#include "support/failure.hpp"

namespace spur::cli::amber {
namespace {

template <typename T>
T value_of(Result<T> result) {
  if (!result) throw Failure{result.error()};
  return std::move(*result);
}

// An image for the time of one run. As in Amber, every level and every sample begins as the first
// items of the buffer, and only an image of one sample is kept afterwards.
class Image {
 public:
  Image(Buffer& buffer, uint32_t base_level) : buffer_(buffer) {
    if (buffer.format.channels.empty() || buffer.bytes.empty())
      fail(ErrorKind::InvalidArgument, "'{}' has no texels, so it cannot be an image", buffer.name);
    if (buffer.bytes.size() / buffer.format.size * buffer.samples > kMostTexels)
      fail(ErrorKind::InvalidArgument, "'{}' has more than the limit of {} texels", buffer.name,
           kMostTexels);
    shape_ = {
        .size = BoundImage{.size = buffer.size}.size_at(base_level),
        .levels = buffer.levels - base_level,
        .samples = buffer.samples,
        .rounded = [&buffer](Texel texel) { return rounded_texel(buffer.format, texel); },
        .is_unsigned_normalized = buffer.format.channels[0].encoding == Channel::Encoding::UNorm};
    for_each_item([&](std::span<std::byte> item) {
      texels_.insert(texels_.end(), buffer.samples, load_texel(buffer.format, item));
    });
    before_ = texels_;
  }

  BoundImage bound_to(DescriptorSlot slot) {
    BoundImage bound = shape_;
    bound.slot = slot;
    bound.texels = texels_;
    return bound;
  }

  // Only what changed, since a buffer may also be bound as bytes.
  void write_back() {
    if (buffer_.samples > 1) return;
    size_t at = 0;
    for_each_item([&](std::span<std::byte> item) {
      if (texels_[at] != before_[at]) store_texel(buffer_.format, item, texels_[at]);
      ++at;
    });
  }

 private:
  static constexpr size_t kMostTexels = 1 << 22;

  template <typename Visit>
  void for_each_item(Visit&& visit) {
    for (uint32_t level = 0; level < shape_.levels; ++level) {
      const auto [width, height, depth] = shape_.size_at(level);
      for (size_t i = 0; i < size_t{width} * height * depth; ++i)
        visit(std::span(buffer_.bytes).subspan(i * buffer_.format.size));
    }
  }

  Buffer& buffer_;
  BoundImage shape_;
  std::vector<Texel> texels_;
  std::vector<Texel> before_;
};

std::span<std::byte> bytes_of(const Binding& binding) {
  const std::span<std::byte> all = binding.buffer->bytes;
  if (binding.offset > all.size() ||
      (binding.range != std::dynamic_extent && binding.range > all.size() - binding.offset))
    fail(ErrorKind::InvalidArgument, "a binding reaches past the {} bytes of '{}'", all.size(),
         binding.buffer->name);
  return all.subspan(binding.offset, binding.range);
}

std::vector<uint32_t> words_to_run(const ComputePipeline& pipeline, const Device& device) {
  std::vector<std::string> flags = pipeline.passes;
  if (device.is_robust) flags.emplace_back("--graphics-robust-access");
  if (flags.empty()) return pipeline.shader->words;
  Pipeline passes;
  for (const std::string& flag : flags) {
    if (const std::optional<Diagnostic> error = passes.add(flag)) throw Failure{*error};
  }
  return value_of(
      optimize(pipeline.shader->words, passes,
               {.env = pipeline.shader->env, .validation = device.settings.validation}));
}

}  // namespace

void dispatch(const ComputePipeline& pipeline, std::array<uint32_t, 3> workgroups,
              const Device& device) {
  RunOptions options = device.settings;
  options.env = pipeline.shader->env;
  options.entry_point = pipeline.settings.entry_point;
  options.specialization = pipeline.settings.specialization;
  options.subgroup_size = pipeline.settings.subgroup_size;
  options.workgroups = workgroups;
  options.draws_inputs = false;
  if (pipeline.push_constants) options.push_constants = pipeline.push_constants->bytes;

  std::map<std::pair<Buffer*, uint32_t>, Image> images;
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
      const uint32_t level = elements[i].base_level;
      Image& image = images.try_emplace({buffer, level}, *buffer, level).first->second;
      options.images.push_back(image.bound_to(slot));
    }
  }
  const RunReport report = value_of(run(words_to_run(pipeline, device), options));
  if (report.fault) fail(ErrorKind::InvalidModule, "{}", describe(*report.fault));
  for (auto& [key, image] : images) image.write_back();
}

}  // namespace spur::cli::amber
