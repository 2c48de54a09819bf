#include "amber/expectation.hpp"

#include <algorithm>
#include <cmath>
#include <compare>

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

struct Tolerance {
  bool allows(double actual, double expected) const {
    if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return true;
    return std::abs(actual - expected) <=
           (is_percentage ? amount / 100 * std::abs(expected) : amount);
  }

  double amount = 1e-6;
  bool is_percentage = false;
};

std::vector<Tolerance> take_tolerances(Words& words) {
  std::vector<Tolerance> tolerances;
  if (!words.accept("TOLERANCE")) return tolerances;
  for (;;) {
    std::string_view word = words.peek();
    const bool has_sign = word.ends_with('%');
    const std::optional<Number> amount =
        parse_number(word.substr(0, word.size() - (has_sign ? 1 : 0)));
    if (!amount && tolerances.empty()) words.unexpected("a tolerance");
    if (!amount) return tolerances;
    words.take("");
    tolerances.push_back({amount->real, has_sign || words.accept("%")});
  }
}

struct Comparator {
  std::string_view name;
  std::string_view phrase;
  bool (*holds)(std::partial_ordering);
};

constexpr Comparator kComparators[] = {
    {"EQ", "", [](std::partial_ordering order) { return std::is_eq(order); }},
    {"NE", "other than ", [](std::partial_ordering order) { return std::is_neq(order); }},
    {"LT", "less than ", [](std::partial_ordering order) { return std::is_lt(order); }},
    {"LE", "at most ", [](std::partial_ordering order) { return std::is_lteq(order); }},
    {"GT", "more than ", [](std::partial_ordering order) { return std::is_gt(order); }},
    {"GE", "at least ", [](std::partial_ordering order) { return std::is_gteq(order); }}};

struct Probe {
  std::partial_ordering compare(size_t value, uint64_t bits) const {
    const Component& component = buffer->component_of(value);
    const uint64_t actual = buffer->bits_of(value);
    const bool is_float = component.kind == Component::Kind::Float;
    if ((is_float && (comparator->name == "EQ" || comparator->name == "NE")) ||
        !tolerances.empty()) {
      const Tolerance tolerance =
          tolerances.empty() ? Tolerance() : tolerances[(value - first) % tolerances.size()];
      if (tolerance.allows(component.value_of(actual), component.value_of(bits)))
        return std::partial_ordering::equivalent;
    }
    if (is_float) return component.value_of(actual) <=> component.value_of(bits);
    return component.is_signed()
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
        misses.add(first + i, fmt::format("{}{}", comparator->phrase,
                                          buffer->component_of(first + i).text_of(expected[i])));
    }
    return misses.text();
  }

  const Buffer* buffer;
  size_t first;
  std::vector<Tolerance> tolerances;
  const Comparator* comparator = nullptr;
  std::vector<uint64_t> expected = {};
};

Probe parse_probe(Words& words, const Buffer& buffer, uint32_t offset) {
  const std::vector<Component>& components = buffer.format.components;
  const auto start = std::ranges::find(components, offset % buffer.format.size, &Component::offset);
  if (start == components.end())
    words.fail("no value of '{}' begins at byte {}", buffer.name, offset);
  Probe probe{&buffer,
              offset / buffer.format.size * components.size() + (start - components.begin()),
              take_tolerances(words)};
  probe.comparator = std::ranges::find(kComparators, words.peek(), &Comparator::name);
  if (probe.comparator == std::end(kComparators)) words.unexpected("a comparator");
  words.take("");
  while (probe.expected.empty() || !words.peek().empty())
    probe.expected.push_back(
        take_bits(words, buffer.component_of(probe.first + probe.expected.size())));
  return probe;
}

Expectation parse_pixels(Words& words, const Buffer& image, uint64_t left) {
  const uint64_t top = words.take_count("a row");
  words.expect("SIZE");
  const uint64_t right = left + words.take_count("a width");
  const uint64_t bottom = top + words.take_count("a height");
  const size_t channels = words.accept("EQ_RGB") ? 3 : words.accept("EQ_RGBA") ? 4 : 0;
  if (channels == 0) words.unexpected("EQ_RGB or EQ_RGBA");
  std::vector<double> color;
  while (color.size() < channels) color.push_back(take_number(words).real);
  const std::vector<Tolerance> tolerances = take_tolerances(words);
  if (right > image.size[0] || bottom > image.size[1])
    words.fail("the rectangle reaches outside '{}'", image.name);
  return [=, &image] {
    Misses misses(image);
    const size_t count = image.format.components.size();
    for (uint64_t row = top; row < bottom; ++row) {
      for (size_t i = (row * image.size[0] + left) * count;
           i < (row * image.size[0] + right) * count; ++i) {
        const Component& component = image.component_of(i);
        if (component.channel >= channels) continue;
        // Colors run from 0 to 255, and tolerances from 0 to 1.
        const double actual =
            Component{Component::Kind::Float}.value_of(component.to_texel(image.bits_of(i)));
        const Tolerance tolerance = tolerances.empty()
                                        ? Tolerance{0.002}
                                        : tolerances[component.channel % tolerances.size()];
        if (!tolerance.allows(actual, color[component.channel] / 255))
          misses.add(i, fmt::format("{} of 255", color[component.channel]));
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

}  // namespace

Expectation parse_expectation(Words& words, Names<Buffer>& buffers) {
  const Buffer& buffer = buffers.take(words);
  if (words.accept("IDX")) {
    const uint32_t offset = words.take_count("an offset");
    return parse_number(words.peek()) ? parse_pixels(words, buffer, offset)
                                      : parse_probe(words, buffer, offset);
  }
  const bool is_exact = words.accept("EQ_BUFFER");
  if (!is_exact && !words.accept("RMSE_BUFFER")) words.unexpected("IDX, EQ_BUFFER or RMSE_BUFFER");
  const Buffer& other = buffers.take(words);
  if (buffer.format != other.format)
    words.fail("'{}' and '{}' have different types", buffer.name, other.name);
  if (!is_exact) words.expect("TOLERANCE");
  const double tolerance = is_exact ? 0 : take_number(words).real;
  return [=, &buffer, &other] {
    if (buffer.bytes.size() != other.bytes.size())
      return fmt::format("'{}' has {} bytes, but '{}' has {}", buffer.name, buffer.bytes.size(),
                         other.name, other.bytes.size());
    return is_exact ? compare_exactly(buffer, other) : compare_roughly(buffer, other, tolerance);
  };
}

}  // namespace spur::cli::amber
