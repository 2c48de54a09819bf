// The functions that run modules in the interpreter.
#include <deque>

#include "exports.hpp"
#include "settings.hpp"
#include "specialize/steps.hpp"
#include "spur/check.hpp"

namespace spur::js {
namespace {

val values_of(std::span<const NamedValue> values) {
  return array_of(values, [](const NamedValue& it) {
    return Object().set("place", it.place).set("value", it.value);
  });
}

std::optional<val> place_of(const std::optional<CodePlace>& place) {
  if (!place) return {};
  Object object;
  object.set("instruction", place->instruction);
  if (place->source) object.set("source", source_of(*place->source));
  return to_js(object);
}

val difference_of(const Difference& difference) {
  return Object()
      .set("entryPoint", difference.entry_point)
      .set("what", difference.what)
      .set_unless_empty("before", difference.before)
      .set_unless_empty("after", difference.after)
      .set("placeBefore", place_of(difference.place_before))
      .set("placeAfter", place_of(difference.place_after))
      .set("inputs", values_of(difference.inputs));
}

std::vector<uint32_t> with_constants(const Input& input, std::span<const SpecSetting> constants,
                                     const OptimizeOptions& rules) {
  return input.check(catch_failures([&]() -> std::vector<uint32_t> {
    if (constants.empty()) return {input.words().begin(), input.words().end()};
    specializing::validate_input(input.words(), {}, rules);
    return specializing::fix_constants(input.words(), constants);
  }));
}

val check(val before, val after, val options) {
  std::optional<TargetEnv> env;
  std::vector<SpecSetting> constants;
  CheckOptions settings;
  Fields fields(options, "options");
  fields.read("env", env);
  fields.read("validation", settings.validation);
  fields.read("seed", settings.seed);
  fields.read("maxSteps", settings.max_steps);
  fields.read("variesSpecialization", settings.varies_specialization);
  fields.read("constants", constants);
  fields.finish();
  settings.env = env.value_or(kDefaultTargetEnv);

  const Input first(before, "before", env);
  const Input second(after, "after", env);
  const std::vector<uint32_t> expected =
      with_constants(first, constants, {.env = settings.env, .validation = settings.validation});
  const CheckReport report =
      specializing::value_of(spur::check(expected, second.words(), settings));

  constexpr const char* kVerdicts[] = {"same", "differs", "undecided"};
  Object object;
  object.set("verdict", kVerdicts[static_cast<size_t>(report.verdict)])
      .set_unless_empty("reason", report.reason)
      .set("runs", report.runs)
      .set("blocksReached", report.blocks_reached)
      .set("blocks", report.blocks);
  return report.difference ? object.set("difference", difference_of(*report.difference)) : object;
}

// The caller's buffers, while a run works on copies of them.
class BorrowedBuffers {
 public:
  BoundBuffer bind(const val& buffer, const std::string& name) {
    DescriptorSlot slot;
    Fields fields(buffer, name);
    fields.read("set", slot.set);
    convert(fields.require("binding"), fields.name_of("binding"), slot.binding);
    fields.read("element", slot.element);
    const val view = byte_view(fields.require("data"), fields.name_of("data"));
    fields.finish();

    // Views of one memory must see each other's writes, so they share a copy of all of it.
    auto memory = std::ranges::find_if(
        memories_, [&](const Memory& it) { return it.owner.strictlyEquals(view["buffer"]); });
    if (memory == memories_.end())
      memory = memories_.insert(memory, {view["buffer"], converted<Bytes>(view["buffer"], name)});
    const auto offset = view["byteOffset"].as<size_t>();
    const auto size = view["length"].as<size_t>();
    loans_.push_back({view, &memory->copy, offset, size});
    return {slot, memory->copy.span().subspan(offset, size)};
  }

  void give_back() const {
    for (const auto& [view, copy, offset, size] : loans_)
      view.call<void>("set", copy->view().call<val>("subarray", offset, offset + size));
  }

 private:
  struct Memory {
    val owner;
    Bytes copy;
  };
  struct Loan {
    val view;
    const Bytes* copy;
    size_t offset;
    size_t size;
  };

  std::deque<Memory> memories_;
  std::vector<Loan> loans_;
};

void read_workgroups(Fields& fields, std::array<uint32_t, 3>& counts) {
  const std::optional<val> value = fields.take("workgroups");
  if (!value) return;
  const auto sides = elements_of(*value, fields.name_of("workgroups"));
  if (sides.empty() || sides.size() > counts.size())
    fail_type(fields.name_of("workgroups"), "an array of one to three counts");
  for (size_t i = 0; i < sides.size(); ++i) convert(sides[i].first, sides[i].second, counts[i]);
}

val fault_of(const RunFault& fault) {
  constexpr const char* kKinds[] = {"undefined-behaviour", "out-of-steps", "unsupported"};
  return Object()
      .set("kind", kKinds[static_cast<size_t>(fault.kind)])
      .set("message", fault.message)
      .set("invocation", fault.invocation)
      .set("place", place_of(fault.place));
}

val run(val module, val options) {
  std::optional<TargetEnv> env;
  std::vector<SpecSetting> constants;
  Bytes push_constants;
  BorrowedBuffers buffers;
  RunOptions settings;
  Fields fields(options, "options");
  fields.read("env", env);
  fields.read("validation", settings.validation);
  fields.read("entryPoint", settings.entry_point);
  fields.read("constants", constants);
  read_workgroups(fields, settings.workgroups);
  fields.read("subgroupSize", settings.subgroup_size);
  fields.read("maxSteps", settings.max_steps);
  fields.read("drawsInputs", settings.draws_inputs);
  fields.read("seed", settings.seed);
  fields.read("pushConstants", push_constants);
  fields.read("onPrint", settings.on_print);
  fields.read("onTrace", settings.on_trace);
  fields.read("tracedInvocation", settings.traced_invocation);
  if (const std::optional<val> given = fields.take("buffers")) {
    for (const auto& [buffer, name] : elements_of(*given, fields.name_of("buffers")))
      settings.buffers.push_back(buffers.bind(buffer, name));
  }
  fields.finish();
  settings.env = env.value_or(kDefaultTargetEnv);
  settings.push_constants = push_constants.span();

  const Input input(module, "module", env);
  const RunReport report = input.check(spur::run(
      with_constants(input, constants, {.env = settings.env, .validation = settings.validation}),
      settings));
  buffers.give_back();

  Object object;
  object.set("outputs", values_of(report.outputs))
      .set("undefined", array_of(report.undefined, [](std::string_view it) { return to_js(it); }))
      .set("steps", report.steps);
  return report.fault ? object.set("fault", fault_of(*report.fault)) : object;
}

}  // namespace

EMSCRIPTEN_BINDINGS(running) {
  Export<check>::as("check");
  Export<run>::as("run");
}

}  // namespace spur::js
