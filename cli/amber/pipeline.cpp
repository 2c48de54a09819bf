#include "amber/pipeline.hpp"

namespace spur::cli::amber {
namespace {

void attach(Words& words, const Shader& shader, ComputePipeline& pipeline) {
  if (pipeline.shader != &shader) pipeline.passes.clear();
  pipeline.shader = &shader;
  RunOptions& settings = pipeline.settings;
  if (words.accept("TYPE")) words.expect("compute");
  settings.entry_point =
      words.accept("ENTRY_POINT") ? words.take("the name of an entry point") : "main";
  settings.specialization.clear();
  while (words.accept("SPECIALIZE")) {
    const uint32_t id = words.take_count("a SpecId");
    words.expect("AS");
    const std::optional<DataType> type = parse_data_type(words.peek());
    if (!type || type->rows != 1) words.unexpected("a scalar type");
    words.take("");
    settings.specialization[id] = take_bits(words, type->scalar);
  }
}

void read_ranges(Words& words, std::vector<Binding>& elements) {
  for (;;) {
    if (words.accept("OFFSET") || words.accept("DESCRIPTOR_OFFSET")) {
      for (Binding& element : elements) element.offset += words.take_count("an offset");
    } else if (words.accept("DESCRIPTOR_RANGE")) {
      for (Binding& element : elements)
        element.range = words.accept("-1") ? std::dynamic_extent : words.take_count("a range");
    } else if (words.accept("BASE_MIP_LEVEL")) {
      const uint32_t level = words.take_count("a level");
      for (Binding& element : elements) {
        if (!element.is_image || level >= element.buffer->levels)
          words.fail("what is bound has no level {}", level);
        element.base_level = level;
      }
    } else {
      return;
    }
  }
}

void bind_at(Words& words, std::vector<Binding> elements, ComputePipeline& pipeline) {
  words.expect("DESCRIPTOR_SET");
  const uint32_t set = words.take_count("a set");
  words.expect("BINDING");
  const uint32_t binding = words.take_count("a binding");
  read_ranges(words, elements);
  pipeline.bindings[{set, binding}] = std::move(elements);
}

void bind(Words& words, Declared& declared, ComputePipeline& pipeline) {
  std::vector<Binding> elements;
  const bool is_array = words.peek().ends_with("_ARRAY");
  if (words.accept("SAMPLER") || words.accept("SAMPLER_ARRAY")) {
    while (elements.empty() || (is_array && words.peek() != "DESCRIPTOR_SET"))
      elements.push_back({.sampler = &declared.samplers.take(words)});
    return bind_at(words, elements, pipeline);
  }
  if (!words.accept("BUFFER") && !words.accept("BUFFER_ARRAY"))
    words.fail("BIND {} is not supported", words.peek());
  while (elements.empty() || (is_array && words.peek() != "AS"))
    elements.push_back({&declared.buffers.take(words)});
  words.expect("AS");
  const std::string_view use = words.take("a kind of descriptor");
  if (use == "push_constant") {
    pipeline.push_constants = elements[0].buffer;
    return;
  }
  const bool is_combined = use == "combined_image_sampler";
  const bool is_image = is_combined || use == "storage_image" || use == "sampled_image" ||
                        use == "uniform_texel_buffer" || use == "storage_texel_buffer";
  if (!is_image && use != "uniform" && use != "storage" && use != "uniform_dynamic" &&
      use != "storage_dynamic")
    words.fail("a buffer cannot be bound as {}", use);
  if (is_combined) words.expect("SAMPLER");
  const BoundSampler* sampler = is_combined ? &declared.samplers.take(words) : nullptr;
  for (Binding& element : elements) element = {element.buffer, sampler, is_image};
  bind_at(words, elements, pipeline);
}

// Every subgroup has the same size, and is full if the workgroup is large enough.
void read_subgroup(Words& words, RunOptions& settings) {
  while (!words.accept_end()) {
    if (words.accept("REQUIRED_SIZE")) {
      settings.subgroup_size = words.accept("MIN")   ? 4
                               : words.accept("MAX") ? 128
                                                     : words.take_count("a size");
    } else if (!words.accept("FULLY_POPULATED") && !words.accept("VARYING_SIZE")) {
      words.unexpected("a setting of subgroups");
    } else if (!words.accept("on") && !words.accept("off")) {
      words.unexpected("on or off");
    }
  }
}

}  // namespace

void parse_pipeline(Words& words, Declared& declared, ComputePipeline& pipeline) {
  const auto take_attached = [&] {
    if (&declared.shaders.take(words) != pipeline.shader) words.fail("that shader is not attached");
  };
  for (words.end_line(); !words.accept_end(); words.end_line()) {
    const std::string_view command = words.take("a command");
    if (command == "ATTACH") {
      attach(words, declared.shaders.take(words), pipeline);
    } else if (command == "BIND") {
      bind(words, declared, pipeline);
    } else if (command == "SHADER_OPTIMIZATION") {
      take_attached();
      pipeline.passes.clear();
      while (!words.accept_end()) pipeline.passes.emplace_back(words.take("a flag"));
    } else if (command == "SUBGROUP") {
      take_attached();
      read_subgroup(words, pipeline.settings);
    } else {
      words.fail("{} is not supported in a compute pipeline", command);
    }
  }
  if (!pipeline.shader) words.fail("the pipeline has no shader");
}

}  // namespace spur::cli::amber
