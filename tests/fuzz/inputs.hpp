// How a fuzzer's bytes give modules, options and passes.
#pragma once

#include <string>
#include <string_view>

#include "draft.hpp"
#include "spur/target_env.hpp"

namespace spur::fuzz {

inline constexpr std::string_view kRecipes[] = {"-O", "-Os", "--legalize-hlsl"};

// The four bytes of a module's generator word.
class Choices {
 public:
  explicit Choices(std::span<const uint32_t> module) : bits_(module.size() > 2 ? module[2] : 0) {}
  uint32_t byte(uint32_t index) const { return bits_ >> 8 * index & 0xFF; }
  bool bit(uint32_t index) const { return (bits_ >> index & 1) != 0; }
  TargetEnv env() const { return target_envs()[byte(3) % target_envs().size()].env; }

 private:
  uint32_t bits_;
};

Words words_of(std::string_view bytes);
std::string bytes_of(std::span<const uint32_t> words);
// Each magic number begins a module.
std::vector<Words> modules_of(std::string_view input);

bool is_valid(std::span<const uint32_t> module, TargetEnv env = kDefaultTargetEnv);
// Up to three flags.
std::vector<std::string> chosen_passes(std::span<const uint32_t> module);

}  // namespace spur::fuzz
