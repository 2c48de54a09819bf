// A compute pipeline: a shader and what is bound to it.
#pragma once

#include "amber/buffer.hpp"
#include "amber/shader.hpp"
#include "spur/execute.hpp"

namespace spur::cli::amber {

struct Binding {
  Buffer* buffer = nullptr;
  const BoundSampler* sampler = nullptr;
  bool is_image = false;
  size_t offset = 0;
  size_t range = std::dynamic_extent;
  uint32_t base_level = 0;
};

struct ComputePipeline {
  const Shader* shader = nullptr;
  std::vector<std::string> passes;
  // The entry point, the specialization and the subgroup size.
  RunOptions settings;
  // By set and binding, then by element.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Binding>> bindings;
  const Buffer* push_constants = nullptr;
};

struct Declared {
  Names<Shader> shaders{"shader"};
  Names<Struct> structs{"struct"};
  Names<Buffer> buffers{"buffer"};
  Names<BoundSampler> samplers{"sampler"};
};

// Reads the lines up to END, which add to `pipeline` or replace parts of it.
void parse_pipeline(Words& words, Declared& declared, ComputePipeline& pipeline);

}  // namespace spur::cli::amber
