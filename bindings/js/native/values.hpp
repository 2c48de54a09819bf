// Values on their way from JavaScript and back. One of the wrong type throws a Failure.
#pragma once

#include <emscripten/val.h>

#include <charconv>
#include <concepts>
#include <functional>

#include "spur/specialize.hpp"
#include "support/failure.hpp"

namespace spur::js {

using emscripten::val;

[[noreturn]] void fail_type(const std::string& name, std::string_view expected);

// A Uint8Array over the memory of an ArrayBuffer, or of any view of one.
val byte_view(const val& value, const std::string& name);
// A number or a BigInt, as text.
std::string digits_of(const val& value, const std::string& name);

struct Bytes {
  std::span<std::byte> span() { return std::as_writable_bytes(std::span(data)); }
  // A view that is valid until the next allocation.
  val view() const;

  std::string data;
};

// Each `name` is what the caller knows the value by.
void convert(const val& value, const std::string& name, bool& out);
void convert(const val& value, const std::string& name, std::string& out);
void convert(const val& value, const std::string& name, Bytes& out);
void convert(const val& value, const std::string& name, TargetEnv& out);
// These are in settings.cpp.
void convert(const val& value, const std::string& name, ValidateOptions& out);
void convert(const val& value, const std::string& name, Pipeline& out);
void convert(const val& value, const std::string& name, std::vector<SpecSetting>& out);

template <std::unsigned_integral T>
void convert(const val& value, const std::string& name, T& out) {
  const std::string digits = digits_of(value, name);
  const char* const end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, out) != std::from_chars_result{end, {}})
    fail_type(name, fmt::format("an integer from 0 to {}", std::numeric_limits<T>::max()));
}

template <typename T>
void convert(const val& value, const std::string& name, std::optional<T>& out) {
  convert(value, name, out.emplace());
}

template <typename... Args>
void convert(const val& value, const std::string& name, std::function<void(Args...)>& out);

// The elements of an array, each with a name such as "modules[2]".
std::vector<std::pair<val, std::string>> elements_of(const val& array, const std::string& name);
// The keys and values of an object.
std::vector<std::pair<std::string, val>> entries_of(const val& object, const std::string& name);

template <typename T>
T converted(const val& value, const std::string& name) {
  T out{};
  convert(value, name, out);
  return out;
}

// An object of options. Undefined stands for an empty one, and for a field's default.
class Fields {
 public:
  Fields(const val& object, std::string name);

  std::optional<val> take(const char* key);
  val require(const char* key);
  std::string name_of(const char* key) const { return name_ + '.' + key; }

  template <typename T>
  void read(const char* key, T& out) {
    if (const std::optional<val> value = take(key)) convert(*value, name_of(key), out);
  }

  // Fails if there is a key that nothing has asked for.
  void finish() const;

 private:
  // Taken over at once, since each call to JavaScript costs time.
  std::vector<std::pair<std::string, val>> entries_;
  std::string name_;
  std::vector<std::string_view> known_;
};

// Strings need not be UTF-8. Words become a Uint8Array of their own.
val to_js(std::string_view text);
val to_js(std::span<const uint32_t> words);
inline val to_js(const val& value) { return value; }
inline val to_js(const char* text) { return to_js(std::string_view(text)); }
inline val to_js(bool value) { return val(value); }
val to_js(std::integral auto number) { return val(static_cast<double>(number)); }

// Builds an object. Convert it with to_js(): the constructor of val would take it for a C++ class.
class Object {
 public:
  template <typename T>
  Object& set(const char* key, const T& value) {
    object_.set(key, to_js(value));
    return *this;
  }
  // These leave out what is absent.
  template <typename T>
  Object& set(const char* key, const std::optional<T>& value) {
    return value ? set(key, *value) : *this;
  }
  Object& set_unless_empty(const char* key, std::string_view text) {
    return text.empty() ? *this : set(key, text);
  }

  operator val() const { return object_; }

 private:
  val object_ = val::object();
};

val array_of(const auto& items, const auto& make_element) {
  val array = val::array();
  for (const auto& item : items) array.call<void>("push", to_js(make_element(item)));
  return array;
}

template <typename... Args>
void convert(const val& value, const std::string& name, std::function<void(Args...)>& out) {
  if (value.typeOf().as<std::string>() != "function") fail_type(name, "a function");
  out = [value](Args... args) { value(to_js(args)...); };
}

}  // namespace spur::js
