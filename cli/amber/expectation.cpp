#include "amber/expectation.hpp"

#include <algorithm>
#include <cmath>
#include <compare>

#include "amber/texels.hpp"
#include "support/bits.hpp"

namespace spur::cli::amber {
namespace {

// Gathers the values that are not as expected, and shows the first few.
class Misses {
 public:
  explicit Misses(const Buffer& buffer) : buffer_(buffer) {}

  void add(size_t value, std::string_view expected) {
    if (++count_ > kMostShown) return;
    const Component& component = buffer_.component_of(value);
    lines_ += fmt::format("\n  byte {}: expected {}, found {}",
                          buffer_.item_offset(value) + component.offset, expected,
                          component.text_of(buffer_.bits_of(value)));
  }

  std::string text() const {
    if (count_ == 0) return "";
    return fmt::format("'{}' has {} unexpected {}{}", buffer_.name, count_,
                       count_ == 1 ? "value" : "values", lines_);
  }

 private:
  static constexpr size_t kMostShown = 8;

  const Buffer& buffer_;
  size_t count_ = 0;
  std::string lines_;
};

std::vector<Tolerance> take_any_tolerances(Words& words) {
  return words.accept("TOLERANCE") ? take_tolerances(words) : std::vector<Tolerance>();
}

struct Comparator {
  std::string_view name;
  std::string_view symbol;
  std::string_view phrase;
  bool (*holds)(std::partial_ordering);
};

constexpr Comparator kComparators[] = {
    {"EQ", "==", "", [](std::partial_ordering order) { return std::is_eq(order); }},
    {"NE", "!=", "other than ", [](std::partial_ordering order) { return std::is_neq(order); }},
    {"LT", "<", "less than ", [](std::partial_ordering order) { return std::is_lt(order); }},
    {"LE", "<=", "at most ", [](std::partial_ordering order) { return std::is_lteq(order); }},
    {"GT", ">", "more than ", [](std::partial_ordering order) { return std::is_gt(order); }},
    {"GE", ">=", "at least ", [](std::partial_ordering order) { return std::is_gteq(order); }}};

// A value that is expected of a 16-bit float has 32 bits, so that a tolerance counts from it.
Component widened(Component component) {
  if (component.kind == Component::Kind::Float) component.width = std::max(component.width, 32U);
  return component;
}

struct Probe {
  std::partial_ordering compare(size_t value, uint64_t bits) const {
    const Component& component = buffer->component_of(value);
    const uint64_t actual = buffer->bits_of(value);
    const double found = component.value_of(actual);
    const double wanted = widened(component).value_of(bits);
    const bool is_float = component.kind == Component::Kind::Float;
    if ((is_float && (comparator->name == "EQ" || comparator->name == "NE")) ||
        !tolerances.empty()) {
      const Tolerance tolerance =
          tolerances.empty() ? Tolerance() : tolerances[(value - first) % tolerances.size()];
      if (tolerance.allows(found, wanted)) return std::partial_ordering::equivalent;
    }
    if (is_float) return found <=> wanted;
    return component.kind == Component::Kind::Signed
               ? sign_extend(actual, component.width) <=> sign_extend(bits, component.width)
               : actual <=> bits;
  }

  std::string operator()() const {
    if (first + expected.size() > buffer->value_count())
      return fmt::format("the expected values reach past the {} bytes of '{}'",
                         buffer->bytes.size(), buffer->name);
    Misses misses(*buffer);
    for (size_t i = 0; i < expected.size(); ++i) {
      if (!comparator->holds(compare(first + i, expected[i])))
        misses.add(first + i,
                   fmt::format("{}{}", comparator->phrase,
                               widened(buffer->component_of(first + i)).text_of(expected[i])));
    }
    return misses.text();
  }

  const Buffer* buffer;
  size_t first;
  std::vector<Tolerance> tolerances;
  const Comparator* comparator = nullptr;
  std::vector<uint64_t> expected = {};
};

Expectation parse_pixels(Words& words, const Buffer& image, uint64_t left) {
  const uint64_t top = words.take_count("a row");
  words.expect("SIZE");
  const uint64_t right = left + words.take_count("a width");
  const uint64_t bottom = top + words.take_count("a height");
  const size_t channels = words.accept("EQ_RGB") ? 3 : words.accept("EQ_RGBA") ? 4 : 0;
  if (channels == 0) words.unexpected("EQ_RGB or EQ_RGBA");
  std::vector<double> color;
  while (color.size() < channels) color.push_back(take_number(words).real);
  const std::vector<Tolerance> tolerances = take_any_tolerances(words);
  if (image.format.channels.empty()) words.fail("'{}' is not an image", image.name);
  if (right > image.size[0] || bottom > image.size[1])
    words.fail("the rectangle reaches outside '{}'", image.name);
  return [=, &image] {
    Misses misses(image);
    for (uint64_t row = top; row < bottom; ++row) {
      for (size_t i = row * image.size[0] + left; i < row * image.size[0] + right; ++i) {
        const Texel texel =
            load_texel(image.format, std::span(image.bytes).subspan(i * image.format.size));
        for (const Channel& channel : image.format.channels) {
          if (channel.color >= channels) continue;
          // Colors run from 0 to 255, and tolerances from 0 to 1.
          const Tolerance tolerance = tolerances.empty()
                                          ? Tolerance{0.002, false}
                                          : tolerances[channel.color % tolerances.size()];
          if (!tolerance.allows(value_in_texel(channel, texel), color[channel.color] / 255))
            misses.add(i * image.format.components.size() + channel.component,
                       fmt::format("{} of 255", color[channel.color]));
        }
      }
    }
    return misses.text();
  };
}

std::string compare_exactly(const Buffer& buffer, const Buffer& other) {
  Misses misses(buffer);
  for (size_t i = 0; i < buffer.value_count(); ++i) {
    if (buffer.bits_of(i) != other.bits_of(i))
      misses.add(i, other.component_of(i).text_of(other.bits_of(i)));
  }
  return misses.text();
}

std::string compare_roughly(const Buffer& buffer, const Buffer& other, double tolerance) {
  double sum = 0;
  for (size_t i = 0; i < buffer.value_count(); ++i) {
    const Component& component = buffer.component_of(i);
    sum +=
        std::pow(component.value_of(buffer.bits_of(i)) - component.value_of(other.bits_of(i)), 2);
  }
  const double error =
      std::sqrt(sum / static_cast<double>(std::max<size_t>(buffer.value_count(), 1)));
  return error <= tolerance
             ? ""
             : fmt::format("expected a root mean square error of at most {}, found {}", tolerance,
                           error);
}

// The earth mover's distance of the channel whose histograms differ most, from 0 to 1.
std::string compare_histograms(const Buffer& buffer, const Buffer& other, double tolerance) {
  constexpr size_t kBins = 256;
  const size_t channels = buffer.format.components.size();
  double distance = 0;
  for (size_t channel = 0; channel < channels; ++channel) {
    std::array<double, kBins> surplus = {};
    for (size_t i = channel; i < buffer.value_count(); i += channels) {
      ++surplus[buffer.bits_of(i)];
      --surplus[other.bits_of(i)];
    }
    double carried = 0;
    double work = 0;
    for (const double bin : surplus) work += std::abs(carried += bin);
    const auto items = static_cast<double>(std::max<size_t>(buffer.value_count() / channels, 1));
    distance = std::max(distance, work / items / kBins);
  }
  return distance <= tolerance
             ? ""
             : fmt::format("expected histograms at most {} apart, found {}", tolerance, distance);
}

bool is_byte(const Component& component) {
  return component.kind == Component::Kind::Unsigned && component.width == 8;
}

}  // namespace

bool Tolerance::allows(double actual, double expected) const {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return true;
  return std::isfinite(expected) &&
         std::abs(actual - expected) <=
             (is_percentage ? amount / 100 * std::abs(expected) : amount);
}

std::vector<Tolerance> take_tolerances(Words& words) {
  for (std::vector<Tolerance> tolerances;;) {
    std::string_view word = words.peek();
    if (word.ends_with(',')) word.remove_suffix(1);
    const bool has_sign = word.ends_with('%');
    const std::optional<Number> amount =
        parse_number(word.substr(0, word.size() - (has_sign ? 1 : 0)));
    if (!amount && tolerances.empty()) words.unexpected("a tolerance");
    if (!amount) return tolerances;
    words.take("");
    tolerances.push_back({amount->real, has_sign || words.accept("%") || words.accept("%,")});
    words.accept(",");
  }
}

Expectation parse_probe(Words& words, const Buffer& buffer, uint32_t offset,
                        std::vector<Tolerance> tolerances) {
  const std::vector<Component>& components = buffer.format.components;
  const bool is_whole_item = offset % buffer.format.size == 0;
  const auto start = is_whole_item ? components.begin()
                                   : std::ranges::find(components, offset % buffer.format.size,
                                                       &Component::offset);
  if (start == components.end())
    words.fail("no value of '{}' begins at byte {}", buffer.name, offset);
  Probe probe{&buffer,
              offset / buffer.format.size * components.size() + (start - components.begin()),
              std::move(tolerances)};
  const std::string_view word = words.peek() == "~=" ? "==" : words.peek();
  probe.comparator = std::ranges::find_if(
      kComparators, [&](const Comparator& it) { return it.name == word || it.symbol == word; });
  if (probe.comparator == std::end(kComparators)) words.unexpected("a comparator");
  words.take("");
  while (probe.expected.empty() || !words.peek().empty())
    probe.expected.push_back(
        take_bits(words, widened(buffer.component_of(probe.first + probe.expected.size()))));
  return probe;
}

Expectation parse_expectation(Words& words, Names<Buffer>& buffers) {
  const Buffer& buffer = buffers.take(words);
  if (words.accept("IDX")) {
    const uint32_t offset = words.take_count("an offset");
    return parse_number(words.peek())
               ? parse_pixels(words, buffer, offset)
               : parse_probe(words, buffer, offset, take_any_tolerances(words));
  }
  const bool is_exact = words.accept("EQ_BUFFER");
  const bool by_histograms = !is_exact && words.accept("EQ_HISTOGRAM_EMD_BUFFER");
  if (!is_exact && !by_histograms && !words.accept("RMSE_BUFFER"))
    words.unexpected("IDX, EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER");
  const Buffer& other = buffers.take(words);
  if (buffer.format != other.format)
    words.fail("'{}' and '{}' have different types", buffer.name, other.name);
  if (by_histograms && !std::ranges::all_of(buffer.format.components, is_byte))
    words.fail("histograms need unsigned components of 8 bits");
  if (!is_exact) words.expect("TOLERANCE");
  const double tolerance = is_exact ? 0 : take_number(words).real;
  return [=, &buffer, &other] {
    if (buffer.bytes.size() != other.bytes.size())
      return fmt::format("'{}' has {} bytes, but '{}' has {}", buffer.name, buffer.bytes.size(),
                         other.name, other.bytes.size());
    if (by_histograms) return compare_histograms(buffer, other, tolerance);
    return is_exact ? compare_exactly(buffer, other) : compare_roughly(buffer, other, tolerance);
  };
}

}  // namespace spur::cli::amber
