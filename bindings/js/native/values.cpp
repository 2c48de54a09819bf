#include "values.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace spur::js {
namespace {

// Unlike instanceof, this holds for the objects of other frames too.
std::string class_of(const val& value) {
  static const val to_string = val::global("Object")["prototype"]["toString"];
  return to_string.call<std::string>("call", value);
}

val view_of(const void* data, size_t size) {
  return val(emscripten::typed_memory_view(size, static_cast<const uint8_t*>(data)));
}

}  // namespace

void fail_type(const std::string& name, std::string_view expected) {
  fail(ErrorKind::InvalidArgument, "{} must be {}", name, expected);
}

val byte_view(const val& value, const std::string& name) {
  static const val bytes = val::global("Uint8Array");
  if (value.instanceof (bytes)) return value;
  if (val::global("ArrayBuffer").call<bool>("isView", value))
    return bytes.new_(value["buffer"], value["byteOffset"], value["byteLength"]);
  if (!class_of(value).ends_with("ArrayBuffer]"))
    fail_type(name, "a typed array, a DataView or an ArrayBuffer");
  return bytes.new_(value);
}

std::string digits_of(const val& value, const std::string& name) {
  if (!value.isNumber() && class_of(value) != "[object BigInt]") fail_type(name, "a number");
  return val::global("String")(value).as<std::string>();
}

val Bytes::view() const { return view_of(data.data(), data.size()); }

void convert(const val& value, const std::string& name, bool& out) {
  if (!value.isTrue() && !value.isFalse()) fail_type(name, "true or false");
  out = value.isTrue();
}

void convert(const val& value, const std::string& name, std::string& out) {
  if (!value.isString()) fail_type(name, "a string");
  out = value.as<std::string>();
}

void convert(const val& value, const std::string& name, Bytes& out) {
  const val source = byte_view(value, name);
  const double size = source["length"].as<double>();
  if (size > INT32_MAX) throw std::bad_alloc();
  out.data.resize(static_cast<size_t>(size));
  out.view().call<void>("set", source);
}

void convert(const val& value, const std::string& name, TargetEnv& out) {
  const std::optional<TargetEnv> env = parse_target_env(converted<std::string>(value, name));
  if (!env) {
    std::vector<std::string_view> names;
    for (const TargetEnvInfo& info : target_envs()) names.emplace_back(info.name);
    fail_type(name, fmt::format("one of {}", fmt::join(names, ", ")));
  }
  out = *env;
}

std::vector<std::pair<val, std::string>> elements_of(const val& array, const std::string& name) {
  static const val is_array = val::global("Array")["isArray"];
  if (!is_array(array).isTrue()) fail_type(name, "an array");
  std::vector<std::pair<val, std::string>> elements;
  for (uint32_t i = 0, count = array["length"].as<uint32_t>(); i < count; ++i)
    elements.emplace_back(array[i], fmt::format("{}[{}]", name, i));
  return elements;
}

std::vector<std::pair<std::string, val>> entries_of(const val& object, const std::string& name) {
  if (object.isUndefined()) return {};
  if (class_of(object) != "[object Object]") fail_type(name, "an object");
  static const val keys_of = val::global("Object")["keys"];
  std::vector<std::pair<std::string, val>> entries;
  for (const auto& [key, _] : elements_of(keys_of(object), name))
    entries.emplace_back(key.as<std::string>(), object[key]);
  return entries;
}

Fields::Fields(const val& object, std::string name)
    : entries_(entries_of(object, name)), name_(std::move(name)) {}

std::optional<val> Fields::take(const char* key) {
  known_.emplace_back(key);
  for (const auto& [given, value] : entries_) {
    if (given == key && !value.isUndefined()) return value;
  }
  return {};
}

val Fields::require(const char* key) {
  const std::optional<val> value = take(key);
  if (!value) fail_type(name_of(key), "given");
  return *value;
}

void Fields::finish() const {
  for (const auto& [key, value] : entries_) {
    if (std::ranges::find(known_, key) == known_.end())
      fail(ErrorKind::InvalidArgument, "{} has the unknown key '{}'; the known ones are {}", name_,
           key, fmt::to_string(fmt::join(known_, ", ")));
  }
}

val to_js(std::string_view text) {
  static const val decoder = val::global("TextDecoder").new_();
  return decoder.call<val>("decode", view_of(text.data(), text.size()));
}

val to_js(std::span<const uint32_t> words) {
  return view_of(words.data(), words.size_bytes()).call<val>("slice");
}

}  // namespace spur::js
