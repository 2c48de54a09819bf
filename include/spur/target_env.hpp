// The environments that a module can be made for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "spur/export.hpp"

namespace spur {

enum class TargetEnv : uint8_t {
  Spirv1_0,
  Spirv1_1,
  Spirv1_2,
  Spirv1_3,
  Spirv1_4,
  Spirv1_5,
  Spirv1_6,
  Vulkan1_0,
  Vulkan1_1,
  Vulkan1_1Spirv1_4,
  Vulkan1_2,
  Vulkan1_3,
  Vulkan1_4,
  OpenCl1_2,
  OpenCl1_2Embedded,
  OpenCl2_0,
  OpenCl2_0Embedded,
  OpenCl2_1,
  OpenCl2_1Embedded,
  OpenCl2_2,
  OpenCl2_2Embedded,
  OpenGl4_0,
  OpenGl4_1,
  OpenGl4_2,
  OpenGl4_3,
  OpenGl4_5,
};

inline constexpr TargetEnv kDefaultTargetEnv = TargetEnv::Spirv1_6;

enum class ClientApi : uint8_t { None, Vulkan, OpenCl, OpenGl };

struct TargetEnvInfo {
  TargetEnv env;
  char name[20];  // As in --target-env.
  ClientApi api;
  uint8_t api_version;  // 12 for version 1.2.
  uint8_t spirv_minor;  // The newest SPIR-V that it takes is 1.<spirv_minor>.
  bool embedded;        // OpenCL's embedded profile.
};

SPUR_API std::span<const TargetEnvInfo> target_envs();
SPUR_API const TargetEnvInfo& describe(TargetEnv env);
SPUR_API std::optional<TargetEnv> parse_target_env(std::string_view name);

// The version word of a module's header.
constexpr uint32_t spirv_version(uint32_t major, uint32_t minor) {
  return major << 16 | minor << 8;
}

}  // namespace spur
