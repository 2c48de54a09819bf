// The flags that make a shader report on itself.
#include "optimize/pass_table.hpp"
#include "passes/instrument/instrument.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace passes;

struct Settings {
  InstrumentOptions options;
  DescriptorChecks checks;
};

enum class Keys : uint8_t { Common, WithChecks };

bool* find_check(DescriptorChecks& checks, std::string_view key) {
  if (key == "length") return &checks.length;
  if (key == "init") return &checks.init;
  if (key == "buffer") return &checks.buffer;
  return key == "texel" ? &checks.texel : nullptr;
}

void apply(std::string_view setting, Keys keys, Settings& settings) {
  const size_t equals = setting.find('=');
  if (equals == std::string_view::npos)
    fail(ErrorKind::InvalidArgument, "'{}' is not <key>=<value>", setting);
  const std::string_view key = setting.substr(0, equals);
  const std::string_view value = setting.substr(equals + 1);
  bool* const check = keys == Keys::WithChecks ? find_check(settings.checks, key) : nullptr;
  if (key == "set") {
    settings.options.set = parse_count(value);
  } else if (key == "shader-id") {
    settings.options.shader_id = parse_count(value);
  } else if (check) {
    if (!one_of(value, "0", "1"))
      fail(ErrorKind::InvalidArgument, "{} is 0 or 1, not '{}'", key, value);
    *check = value == "1";
  } else {
    fail(ErrorKind::InvalidArgument, "unknown key '{}'; the keys are set, shader-id{}", key,
         keys == Keys::WithChecks ? ", length, init, buffer, texel" : "");
  }
}

Settings parse_settings(std::string_view text, Keys keys) {
  Settings settings;
  for (size_t start = 0, end = 0; !text.empty() && end != text.npos; start = end + 1) {
    end = text.find(',', start);
    apply(text.substr(start, end - start), keys, settings);
  }
  return settings;
}

template <Keys kKeys>
void check_settings(std::string_view text) {
  parse_settings(text, kKeys);
}

InstrumentOptions options_of(const PassContext& context) {
  return parse_settings(context.argument, Keys::Common).options;
}

bool check_as_told(PassContext& context) {
  const Settings settings = parse_settings(context.argument, Keys::WithChecks);
  return check_descriptors(context.module, settings.options, settings.checks);
}

bool check_indexes(PassContext& context) {
  return check_descriptors(context.module, options_of(context), {.length = true, .init = true});
}

bool check_offsets(PassContext& context) {
  return check_descriptors(context.module, options_of(context), {.buffer = true, .texel = true});
}

template <bool (*kPass)(ir::Module&, InstrumentOptions)>
bool with_options(PassContext& context) {
  return kPass(context.module, options_of(context));
}

constexpr std::string_view kArgument = "[<key>=<value>,...]";

// They are structural because an unknown extension must not switch a check off in silence.
constexpr PassInfo kInstrumentationRows[] = {
    {"--inst-bindless-check",
     "Record and skip accesses past a descriptor array of fixed length. The keys are set and "
     "shader-id, and for further checks length, init, buffer and texel.",
     check_as_told, kArgument, check_settings<Keys::WithChecks>, PassKind::Structural},
    {"--inst-buff-addr-check",
     "Record and skip accesses through device addresses that are in no buffer. The keys are set "
     "and shader-id.",
     with_options<check_addresses>, kArgument, check_settings<Keys::Common>, PassKind::Structural},
    {"--inst-buff-oob-check",
     "As --inst-bindless-check with buffer=1,texel=1: also check offsets into buffers.",
     check_offsets, kArgument, check_settings<Keys::Common>, PassKind::Structural},
    {"--inst-debug-printf",
     "Make DebugPrintf write records to a buffer. The keys are set and shader-id.",
     with_options<record_printfs>, kArgument, check_settings<Keys::Common>, PassKind::Structural},
    {"--inst-desc-idx-check",
     "As --inst-bindless-check with length=1,init=1: also check runtime arrays and that "
     "descriptors were written.",
     check_indexes, kArgument, check_settings<Keys::Common>, PassKind::Structural},
};

}  // namespace

std::span<const PassInfo> instrumentation_rows() { return kInstrumentationRows; }

}  // namespace spur
