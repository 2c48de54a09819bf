#include "inputs.hpp"

#include <cstring>

#include "binary/view.hpp"
#include "spur/optimize.hpp"
#include "spur/validate.hpp"

namespace spur::fuzz {
namespace {

constexpr std::string_view kPassesWithArguments[] = {
    "--convert-to-sampled-image=0:0 0:1",
    "--eliminate-dead-output-stores=1,PointSize",
    "--inst-bindless-check=length=1,init=1,buffer=1,texel=1",
    "--loop-fission=1",
    "--loop-fusion=64",
    "--loop-unroll-partial=3",
    "--modify-maximal-reconvergence=add",
    "--set-spec-const-default-value=0:1 1:0",
    "--struct-packing=UBO:std140",
    "--switch-descriptorset=0:3"};

std::vector<std::string_view> all_flags() {
  std::vector<std::string_view> flags(std::begin(kPassesWithArguments),
                                      std::end(kPassesWithArguments));
  for (const PassDescription& pass : describe_passes()) {
    if (pass.argument.empty() || pass.argument.starts_with('[')) flags.push_back(pass.flag);
  }
  return flags;
}

}  // namespace

std::vector<Words> modules_of(std::string_view input) {
  std::vector<Words> modules;
  for (const uint32_t word : words_of(input)) {
    if (modules.empty() || word == binary::kMagic) modules.emplace_back();
    modules.back().push_back(word);
  }
  return modules;
}

bool is_valid(std::span<const uint32_t> module, TargetEnv env) {
  return validate(module, env, {.friendly_names = false, .max_errors = 1}).empty();
}

Words words_of(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

std::string bytes_of(std::span<const uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

// A byte past the flags chooses a recipe for the first place, and nothing for the other two.
std::vector<std::string> chosen_passes(std::span<const uint32_t> module) {
  static const std::vector<std::string_view> kFlags = all_flags();
  std::vector<std::string> flags;
  for (uint32_t place = 0; place < 3; ++place) {
    const uint32_t choice = Choices(module).byte(place);
    if (choice < kFlags.size()) {
      flags.emplace_back(kFlags[choice]);
    } else if (place == 0) {
      flags.emplace_back(kRecipes[choice % std::size(kRecipes)]);
    }
  }
  return flags;
}

}  // namespace spur::fuzz
