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
  return static_cast<BoundSampler::Wrap>(take_choice(
      words, "an address mode",
      {"repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border", "mirrored_clamp_to_edge"}));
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
  BoundSampler sampler;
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
    } else if (words.accept("UNNORMALIZED_COORDS")) {
      sampler.is_normalized = false;
    } else if (!words.accept("NORMALIZED_COORDS")) {
      words.fail("{} is not supported in a sampler", words.peek());
    }
  }
  if (!sampler.is_normalized) sampler.min_lod = sampler.max_lod = 0;
  return sampler;
}

}  // namespace spur::cli::amber
