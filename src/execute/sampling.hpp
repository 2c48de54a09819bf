// Samples an image that was provided, as Vulkan's texel filtering says.
#pragma once

#include "execute/launch.hpp"

namespace spur::execute {

// Whether it samples or gathers.
bool is_sampling(Op op);

// The image has `axes` dimensions.
void sample(Operation operation, uint32_t axes, const BoundImage& image, Object& texels,
            const BoundSampler& sampler);

}  // namespace spur::execute
