// Between Python's values and those of Spur's API. The package's functions are the only callers,
// and pass their keyword options as one dictionary.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "spur/specialize.hpp"

namespace spur::python {

namespace nb = nanobind;

using Settings = std::vector<std::pair<std::string, std::string>>;

// Raises spur.SpurError.
[[noreturn]] void raise(ErrorKind kind, const nb::list& diagnostics);
[[noreturn]] void raise(const Diagnostic& diagnostic, std::string_view input = {},
                        std::optional<uint32_t> line = {});

template <typename T>
T value_of(Result<T> result) {
  if (!result) raise(result.error());
  return std::move(*result);
}

// Other threads run meanwhile, so `work` must not touch Python's objects.
template <typename Work>
auto without_gil(Work&& work) {
  const nb::gil_scoped_release released;
  return work();
}

// A class of the package, for making its instances.
nb::object class_named(const char* name);
// Strings from a module need not be UTF-8.
nb::object text_of(std::string_view text);
nb::bytes bytes_of(std::span<const uint32_t> words);
nb::object source_of(const std::optional<SourceLocation>& source);

template <typename T>
void read(const nb::dict& options, const char* key, T& value) {
  if (!nb::try_cast(options[key], value))
    throw nb::type_error((std::string(key) + " has the wrong type, or is out of range").c_str());
}
std::optional<TargetEnv> env_of(const nb::dict& options);
ValidateOptions rules_of(const nb::dict& options);
Pipeline pipeline_of(const std::vector<std::string>& flags);
std::vector<SpecSetting> settings_of(const Settings& settings);

// A binary, a hexadecimal dump or assembly, as the program reads a file.
class Input {
 public:
  // `name` is empty where a function takes only one.
  Input(const nb::bytes& contents, std::optional<TargetEnv> env, std::string name = {});

  const std::vector<uint32_t>& words() const { return words_; }
  const std::string& name() const { return name_; }
  // In assembly, from 1.
  std::optional<uint32_t> line_of(std::optional<size_t> instruction) const;

  // For a result whose failure is about this input.
  template <typename T>
  T value_of(Result<T> result) const {
    if (!result) raise(result.error(), name_, line_of(result.error().position.instruction));
    return std::move(*result);
  }

 private:
  std::string name_;
  std::vector<uint32_t> lines_;
  std::vector<uint32_t> words_;
};

// Each adds its functions to the module.
void bind_transforming(nb::module_& module);
void bind_inspecting(nb::module_& module);
void bind_running(nb::module_& module);

}  // namespace spur::python
