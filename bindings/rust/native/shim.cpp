// The C functions that the Rust crate calls. src/native.rs mirrors each struct, field for field.
// Nothing here calls back or throws, so neither language ever unwinds through the other.
#include <new>

#include "spur/optimize.hpp"
#include "spur/text.hpp"
#include "spur/validate.hpp"

namespace spur::rust {

template <typename T>
struct Slice {
  const T* data;
  size_t size;

  std::span<const T> span() const { return {data, size}; }
};

// The values of the crate's SpirvResult.
enum class Status : int32_t {
  Success = 0,
  InternalError = -1,
  OutOfMemory = -2,
  InvalidBinary = -4,
  InvalidText = -5,
  InvalidValue = -7,
  InvalidId = -10,
  InvalidCfg = -11,
  InvalidLayout = -12,
  InvalidCapability = -13,
  InvalidData = -14,
  WrongVersion = -16,
};

struct Storage {
  std::vector<uint32_t> words = {};
  std::string text = {};
};

// What every call returns. On failure, `text` is the message. After an optimization it is the
// warnings, each ended by a null character, which no name in a module can hold.
struct Reply {
  Status status;
  Slice<uint32_t> words;
  Slice<char> text;
  size_t line, column, index;
  Storage* storage;  // For spur_rust_release().
};

struct TextStyle {
  bool header, indent, friendly_names, comments, offsets, color;
};

struct Limit {
  uint32_t which;  // A value of the crate's ValidatorLimits.
  uint32_t value;
};

struct Rules {
  bool relax_struct_store, relax_logical_pointer, before_hlsl_legalization, relax_block_layout,
      uniform_buffer_standard_layout, scalar_block_layout, skip_block_layout;
  Slice<Limit> limits;
};

struct Settings {
  const uint32_t* max_id_bound;  // Null for the default.
  bool preserve_bindings, preserve_spec_constants, validate_input;
};

namespace {

std::string_view text_of(Slice<char> text) { return {text.data, text.size}; }

Status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::InvalidBinary: return Status::InvalidBinary;
    case ErrorKind::InvalidText: return Status::InvalidText;
    case ErrorKind::InvalidModule: return Status::InvalidData;
    case ErrorKind::InvalidArgument: return Status::InvalidValue;
    case ErrorKind::LimitExceeded: return Status::OutOfMemory;
    case ErrorKind::Internal: break;
  }
  return Status::InternalError;
}

Status status_of(RuleCategory category) {
  switch (category) {
    case RuleCategory::Encoding: return Status::InvalidBinary;
    case RuleCategory::Version: return Status::WrongVersion;
    case RuleCategory::Layout: return Status::InvalidLayout;
    case RuleCategory::Id: return Status::InvalidId;
    case RuleCategory::Capability: return Status::InvalidCapability;
    case RuleCategory::ControlFlow: return Status::InvalidCfg;
    case RuleCategory::Resources: return Status::OutOfMemory;
    case RuleCategory::Data: break;
  }
  return Status::InvalidData;
}

Reply reply(Storage contents, Status status = Status::Success, const Position& at = {}) {
  auto* storage = new Storage(std::move(contents));
  return {.status = status,
          .words = {storage->words.data(), storage->words.size()},
          .text = {storage->text.data(), storage->text.size()},
          .line = at.line,
          .column = at.column,
          .index = at.instruction ? *at.instruction + 1 : at.index,
          .storage = storage};
}

Reply failure(const Diagnostic& error, Status status) {
  return reply({.text = error.message}, status, error.position);
}

Reply failure(const Diagnostic& error) { return failure(error, status_of(error.kind)); }

Reply module_or_failure(Result<std::vector<uint32_t>> module, const std::string& warnings = {}) {
  return module ? reply({.words = std::move(*module), .text = warnings}) : failure(module.error());
}

template <typename Call>
Reply guarded(Call call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    constexpr std::string_view kMessage = "out of memory";
    return {.status = Status::OutOfMemory, .text = {kMessage.data(), kMessage.size()}};
  }
}

template <typename Call>
Reply guarded(Slice<char> env_name, Call call) noexcept {
  return guarded([&] {
    if (const std::optional<TargetEnv> env = parse_target_env(text_of(env_name))) return call(*env);
    return failure({ErrorKind::InvalidArgument,
                    "'" + std::string(text_of(env_name)) + "' is not a supported environment"});
  });
}

ValidationLimits limits_of(std::span<const Limit> changes) {
  using L = ValidationLimits;
  constexpr uint32_t L::*kFields[] = {
      &L::struct_members,       &L::struct_depth,         &L::local_variables,
      &L::global_variables,     &L::switch_branches,      &L::function_arguments,
      &L::control_flow_nesting, &L::access_chain_indexes, &L::id_bound};
  ValidationLimits limits;
  for (const Limit change : changes) limits.*kFields[change.which] = change.value;
  return limits;
}

}  // namespace

extern "C" {

Reply spur_rust_assemble(Slice<char> env_name, Slice<char> text, bool preserve_numeric_ids) {
  return guarded(env_name, [&](TargetEnv env) {
    return module_or_failure(
        assemble(text_of(text), {.env = env, .preserve_numeric_ids = preserve_numeric_ids}));
  });
}

Reply spur_rust_disassemble(Slice<uint32_t> module, const TextStyle* style) {
  return guarded([&] {
    Result<std::string> text = disassemble(module.span(), {.header = style->header,
                                                           .indent = style->indent,
                                                           .friendly_names = style->friendly_names,
                                                           .comments = style->comments,
                                                           .offsets = style->offsets,
                                                           .color = style->color});
    return text ? reply({.text = std::move(*text)}) : failure(text.error());
  });
}

Reply spur_rust_validate(Slice<char> env_name, Slice<uint32_t> module, const Rules* rules) {
  return guarded(env_name, [&](TargetEnv env) {
    const std::vector<ValidationError> errors =
        validate(module.span(), env,
                 {.limits = limits_of(rules->limits.span()),
                  .relax_struct_store = rules->relax_struct_store,
                  .relax_logical_pointer = rules->relax_logical_pointer,
                  .before_hlsl_legalization = rules->before_hlsl_legalization,
                  .relax_block_layout = rules->relax_block_layout,
                  .uniform_buffer_standard_layout = rules->uniform_buffer_standard_layout,
                  .scalar_block_layout = rules->scalar_block_layout,
                  .skip_block_layout = rules->skip_block_layout,
                  .max_errors = 1});
    if (errors.empty()) return reply({});
    return failure(to_diagnostic(errors[0]), status_of(errors[0].category));
  });
}

Reply spur_rust_optimize(Slice<char> env_name, Slice<uint32_t> module, Slice<Slice<char>> flags,
                         const Settings* settings) {
  return guarded(env_name, [&](TargetEnv env) {
    Pipeline pipeline;
    for (const Slice<char> flag : flags.span()) {
      if (const std::optional<Diagnostic> error = pipeline.add(text_of(flag)))
        return failure(*error);
    }
    OptimizeOptions options = {.env = env,
                               .preserve_bindings = settings->preserve_bindings,
                               .preserve_spec_constants = settings->preserve_spec_constants,
                               .validate_input = settings->validate_input};
    if (settings->max_id_bound) options.max_id_bound = *settings->max_id_bound;
    std::string warnings;
    options.on_warning = [&](std::string_view text) { warnings.append(text).push_back('\0'); };
    return module_or_failure(optimize(module.span(), pipeline, options), warnings);
  });
}

void spur_rust_release(Storage* storage) { delete storage; }

}  // extern "C"

}  // namespace spur::rust
