// The functions of the interpreter.
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>

#include <deque>

#include "conversions.hpp"
#include "spur/check.hpp"

namespace spur::python {
namespace {

// The memory of a writable, contiguous object, which stays in place while this lives.
class Borrowed {
 public:
  explicit Borrowed(nb::handle object) {
    if (PyObject_GetBuffer(object.ptr(), &view_, PyBUF_WRITABLE) != 0) throw nb::python_error();
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { PyBuffer_Release(&view_); }

  std::span<std::byte> bytes() const {
    return {static_cast<std::byte*>(view_.buf), static_cast<size_t>(view_.len)};
  }

 private:
  Py_buffer view_ = {};
};

nb::object place_of(const std::optional<CodePlace>& place) {
  if (!place) return nb::none();
  return class_named("CodePlace")(text_of(place->instruction), source_of(place->source));
}

nb::dict values_of(const std::vector<NamedValue>& values) {
  nb::dict result;
  for (const NamedValue& value : values) result[text_of(value.place)] = text_of(value.value);
  return result;
}

nb::list texts_of(const std::vector<std::string>& texts) {
  nb::list result;
  for (const std::string& text : texts) result.append(text_of(text));
  return result;
}

nb::object difference_of(const std::optional<Difference>& found) {
  if (!found) return nb::none();
  return class_named("Difference")(text_of(found->entry_point), text_of(found->what), found->before,
                                   found->after, place_of(found->place_before),
                                   place_of(found->place_after), values_of(found->inputs));
}

nb::object check_modules(const nb::bytes& before, const nb::bytes& after, const nb::dict& options) {
  const std::optional<TargetEnv> env = env_of(options);
  CheckOptions settings{.env = env.value_or(kDefaultTargetEnv), .validation = rules_of(options)};
  read(options, "seed", settings.seed);
  if (!options["max_steps"].is_none()) read(options, "max_steps", settings.max_steps);
  const Input first(before, env, "before");
  const Input second(after, env, "after");
  const CheckReport report =
      value_of(without_gil([&] { return check(first.words(), second.words(), settings); }));
  constexpr const char* kVerdicts[] = {"same", "differs", "undecided"};
  return class_named("CheckReport")(kVerdicts[static_cast<size_t>(report.verdict)],
                                    difference_of(report.difference), text_of(report.reason),
                                    report.runs, report.blocks_reached, report.blocks);
}

[[noreturn]] void raise_fault(const RunFault& fault, const nb::object& report) {
  constexpr const char* kKinds[] = {"undefined-behaviour", "out-of-steps", "unsupported"};
  const nb::object type = class_named("ShaderFault");
  PyErr_SetObject(type.ptr(), type(kKinds[static_cast<size_t>(fault.kind)], text_of(fault.message),
                                   fault.invocation, place_of(fault.place), report)
                                  .ptr());
  throw nb::python_error();
}

using Slot = std::array<uint32_t, 3>;

nb::object run_module(const nb::bytes& module,
                      const std::vector<std::pair<Slot, nb::object>>& buffers,
                      const nb::bytes& push_constants, const nb::dict& options) {
  const std::optional<TargetEnv> env = env_of(options);
  RunOptions settings{.env = env.value_or(kDefaultTargetEnv), .validation = rules_of(options)};
  read(options, "entry_point", settings.entry_point);
  read(options, "specialization", settings.specialization);
  read(options, "workgroups", settings.workgroups);
  read(options, "subgroup_size", settings.subgroup_size);
  read(options, "draw_inputs", settings.draws_inputs);
  read(options, "seed", settings.seed);
  if (!options["max_steps"].is_none()) read(options, "max_steps", settings.max_steps);
  settings.push_constants = std::as_bytes(std::span(push_constants.c_str(), push_constants.size()));
  std::deque<Borrowed> borrowed;
  for (const auto& [slot, object] : buffers)
    settings.buffers.push_back(
        {{slot[0], slot[1], slot[2]}, borrowed.emplace_back(object).bytes()});
  std::vector<std::string> printed;
  settings.on_print = [&](uint32_t, std::string_view line) { printed.emplace_back(line); };

  const Input input(module, env);
  const RunReport report =
      input.value_of(without_gil([&] { return run(input.words(), settings); }));
  nb::object result = class_named("RunReport")(
      values_of(report.outputs), texts_of(report.undefined), texts_of(printed), report.steps);
  if (report.fault) raise_fault(*report.fault, result);
  return result;
}

}  // namespace

void bind_running(nb::module_& module) {
  module.def("check", check_modules);
  module.def("run", run_module);
}

}  // namespace spur::python
