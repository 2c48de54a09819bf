// Target environments, and the contexts that hold one.
#include <fmt/core.h>

#include <array>
#include <string>

#include "adapter.hpp"

using namespace spur;

namespace {

std::string description(const TargetEnvInfo& info) {
  if (info.api == ClientApi::None) return fmt::format("SPIR-V 1.{}", info.spirv_minor);
  constexpr const char* kApiNames[] = {"", "Vulkan", "OpenCL", "OpenGL"};
  const char* profile = info.embedded ? " Embedded Profile" : " Full Profile";
  return fmt::format("SPIR-V 1.{} (under {} {}.{}{} semantics)", info.spirv_minor,
                     kApiNames[static_cast<size_t>(info.api)], info.api_version / 10,
                     info.api_version % 10, info.api == ClientApi::OpenCl ? profile : "");
}

// As VK_MAKE_API_VERSION packs it.
uint32_t vulkan_version(const TargetEnvInfo& info) {
  return info.api_version / 10U << 22 | info.api_version % 10U << 12;
}

}  // namespace

const char* spvTargetEnvDescription(spv_target_env env) {
  const char* found = "";
  compat::guarded([&] {
    static const auto descriptions = [] {
      std::array<std::string, SPV_ENV_MAX> all;
      for (const TargetEnvInfo& info : target_envs())
        all[compat::to_c(info.env)] = description(info);
      return all;
    }();
    found = descriptions.at(env).c_str();
    return SPV_SUCCESS;
  });
  return found;
}

bool spvParseTargetEnv(const char* s, spv_target_env* env) {
  const std::optional<TargetEnv> parsed = s ? parse_target_env(s) : std::nullopt;
  if (env) *env = compat::to_c(parsed.value_or(TargetEnv::Spirv1_0));
  return parsed.has_value();
}

bool spvParseVulkanEnv(uint32_t vulkan_ver, uint32_t spirv_ver, spv_target_env* env) {
  const std::span<const TargetEnvInfo> all = target_envs();
  const auto oldest = std::ranges::find_if(all, [&](const TargetEnvInfo& info) {
    return info.api == ClientApi::Vulkan && vulkan_ver <= vulkan_version(info) &&
           spirv_ver <= spirv_version(1, info.spirv_minor);
  });
  if (oldest == all.end()) return false;
  *env = compat::to_c(oldest->env);
  return true;
}

spv_context spvContextCreate(spv_target_env env) {
  const std::optional<TargetEnv> known = compat::from_c(env);
  return known ? new (std::nothrow) spv_context_t{*known} : nullptr;
}

void spvContextDestroy(spv_context context) { delete context; }
