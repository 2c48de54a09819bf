// Converts between combined image samplers and separate images and samplers.
#pragma once

#include "ir/module.hpp"

namespace spur::passes {

struct BindingPoint {
  uint32_t set;
  uint32_t binding;
};

// Makes a sampled image of the image at each point, and of the sampler that shares it, if any.
// Fails if that sampler is used with anything else.
bool combine_image_samplers(ir::Module& module, std::span<const BindingPoint> points);

// Splits sampled image variables and parameters in two. Both halves keep the binding.
bool split_image_samplers(ir::Module& module);

}  // namespace spur::passes
