#include "amber/sampler.hpp"

#include "amber/buffer.hpp"

namespace spur::cli::amber {
namespace {

// The place of the next word among `choices`.
size_t take_choice(Words& words, std::string_view what,
                   std::initializer_list<std::string_view> choices) {
  for (size_t i = 0; i < choices.size(); ++i) {
    if (words.accept(std::data(choices)[i])) return i;
  }
  words.unexpected(what);
}

bool take_is_linear(Words& words) {
  return take_choice(words, "a filter", {"nearest", "linear"}) == 1;
}

BoundSampler::Wrap take_wrap(Words& words) {
  // Amber reads this one, and its manual has the other.
  if (words.accept("mirror_clamp_to_edge")) return BoundSampler::Wrap::MirroredClampToEdge;
  return static_cast<BoundSampler::Wrap>(take_choice(
      words, "an address mode",
      {"repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border", "mirrored_clamp_to_edge"}));
}

BoundSampler::Comparison take_comparison(Words& words) {
  return static_cast<BoundSampler::Comparison>(
      take_choice(words, "a comparison",
                  {"never", "less", "equal", "less_or_equal", "greater", "not_equal",
                   "greater_or_equal", "always"}));
}

std::array<uint8_t, 4> take_border(Words& words) {
  const size_t choice =
      take_choice(words, "a border color",
                  {"float_transparent_black", "int_transparent_black", "float_opaque_black",
                   "int_opaque_black", "float_opaque_white", "int_opaque_white"});
  const uint8_t is_white = choice >= 4;
  return {is_white, is_white, is_white, choice >= 2};
}

}  // namespace

BoundSampler parse_sampler(Words& words) {
  BoundSampler sampler{.comparison = BoundSampler::Comparison::Never};
  bool compares = false;
  while (!words.peek().empty()) {
    if (words.accept("MAG_FILTER")) {
      sampler.magnifies_linearly = take_is_linear(words);
    } else if (words.accept("MIN_FILTER")) {
      sampler.minifies_linearly = take_is_linear(words);
    } else if (words.peek().starts_with("ADDRESS_MODE_")) {
      const size_t axis =
          take_choice(words, "an axis", {"ADDRESS_MODE_U", "ADDRESS_MODE_V", "ADDRESS_MODE_W"});
      sampler.wraps[axis] = take_wrap(words);
    } else if (words.accept("BORDER_COLOR")) {
      sampler.border = take_border(words);
    } else if (words.accept("MIN_LOD")) {
      sampler.min_lod = static_cast<float>(take_number(words).real);
    } else if (words.accept("MAX_LOD")) {
      sampler.max_lod = static_cast<float>(take_number(words).real);
    } else if (words.accept("COMPARE")) {
      compares = take_choice(words, "on or off", {"off", "on"}) == 1;
    } else if (words.accept("COMPARE_OP")) {
      sampler.comparison = take_comparison(words);
    } else if (words.accept("UNNORMALIZED_COORDS")) {
      sampler.is_normalized = false;
    } else if (!words.accept("NORMALIZED_COORDS")) {
      words.fail("{} is not supported in a sampler", words.peek());
    }
  }
  if (!sampler.is_normalized) sampler.min_lod = sampler.max_lod = 0;
  if (!compares) sampler.comparison.reset();
  return sampler;
}

}  // namespace spur::cli::amber
