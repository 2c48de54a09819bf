// Writes indented JSON, in one pass.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace spur::reflection {

// Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

// In an object, call key() before each value.
class JsonWriter {
 public:
  JsonWriter& key(std::string_view name);

  void value(std::string_view text) { literal(json_string(text)); }
  template <std::integral Number>
  void value(Number number) {
    literal(std::same_as<Number, bool> ? (number != 0 ? "true" : "false") : std::to_string(number));
  }
  void literal(std::string_view json);

  // These leave out a key whose value is absent or false.
  template <typename T>
  void optional(std::string_view name, const std::optional<T>& present) {
    if (present) key(name).value(*present);
  }
  void flag(std::string_view name, bool is_set) {
    if (is_set) key(name).value(true);
  }

  template <typename Fill>
  void object(Fill&& fill) {
    open('{');
    fill();
    close('}');
  }
  // Of what `write` makes of each item.
  template <typename Range, typename Write>
  void array(const Range& items, Write&& write) {
    open('[');
    for (const auto& item : items) write(item);
    close(']');
  }
  template <typename Range, typename Fill>
  void objects(const Range& items, Fill&& fill) {
    array(items, [&](const auto& item) { object([&] { fill(item); }); });
  }

  std::string finish() { return std::move(text_ += '\n'); }

 private:
  void open(char bracket);
  void close(char bracket);

  std::string text_;
  size_t depth_ = 0;
  bool is_first_ = true;
  bool has_key_ = false;
};

}  // namespace spur::reflection
