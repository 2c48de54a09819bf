#include "spur/target_env.hpp"

namespace spur {
namespace {

using enum TargetEnv;

constexpr TargetEnvInfo kTargetEnvs[] = {
    {Spirv1_0, "spv1.0", ClientApi::None, 0, 0, false},
    {Spirv1_1, "spv1.1", ClientApi::None, 0, 1, false},
    {Spirv1_2, "spv1.2", ClientApi::None, 0, 2, false},
    {Spirv1_3, "spv1.3", ClientApi::None, 0, 3, false},
    {Spirv1_4, "spv1.4", ClientApi::None, 0, 4, false},
    {Spirv1_5, "spv1.5", ClientApi::None, 0, 5, false},
    {Spirv1_6, "spv1.6", ClientApi::None, 0, 6, false},
    {Vulkan1_0, "vulkan1.0", ClientApi::Vulkan, 10, 0, false},
    {Vulkan1_1, "vulkan1.1", ClientApi::Vulkan, 11, 3, false},
    {Vulkan1_1Spirv1_4, "vulkan1.1spv1.4", ClientApi::Vulkan, 11, 4, false},
    {Vulkan1_2, "vulkan1.2", ClientApi::Vulkan, 12, 5, false},
    {Vulkan1_3, "vulkan1.3", ClientApi::Vulkan, 13, 6, false},
    {Vulkan1_4, "vulkan1.4", ClientApi::Vulkan, 14, 6, false},
    {OpenCl1_2, "opencl1.2", ClientApi::OpenCl, 12, 0, false},
    {OpenCl1_2Embedded, "opencl1.2embedded", ClientApi::OpenCl, 12, 0, true},
    {OpenCl2_0, "opencl2.0", ClientApi::OpenCl, 20, 0, false},
    {OpenCl2_0Embedded, "opencl2.0embedded", ClientApi::OpenCl, 20, 0, true},
    {OpenCl2_1, "opencl2.1", ClientApi::OpenCl, 21, 0, false},
    {OpenCl2_1Embedded, "opencl2.1embedded", ClientApi::OpenCl, 21, 0, true},
    {OpenCl2_2, "opencl2.2", ClientApi::OpenCl, 22, 2, false},
    {OpenCl2_2Embedded, "opencl2.2embedded", ClientApi::OpenCl, 22, 2, true},
    {OpenGl4_0, "opengl4.0", ClientApi::OpenGl, 40, 0, false},
    {OpenGl4_1, "opengl4.1", ClientApi::OpenGl, 41, 0, false},
    {OpenGl4_2, "opengl4.2", ClientApi::OpenGl, 42, 0, false},
    {OpenGl4_3, "opengl4.3", ClientApi::OpenGl, 43, 0, false},
    {OpenGl4_5, "opengl4.5", ClientApi::OpenGl, 45, 0, false},
};

}  // namespace

std::span<const TargetEnvInfo> target_envs() { return kTargetEnvs; }

const TargetEnvInfo& describe(TargetEnv env) { return kTargetEnvs[static_cast<size_t>(env)]; }

std::optional<TargetEnv> parse_target_env(std::string_view name) {
  for (const TargetEnvInfo& info : kTargetEnvs) {
    if (name == info.name) return info.env;
  }
  return std::nullopt;
}

}  // namespace spur
