// Samples an image of one level that was provided, as Vulkan's texel filtering says.
#pragma once

#include "execute/launch.hpp"

namespace spur::execute {

// For OpImageSampleExplicitLod with only a level of detail.
void sample(Operation operation, Object& texels, Extent size, const BoundSampler& sampler);

}  // namespace spur::execute
