// The optimizer's C++ interface.
#include <deque>

#include "adapter.hpp"
#include "opt/pass_token.hpp"
#include "spur/stage_inputs.hpp"
#include "spur/text.hpp"
#include "support/failure.hpp"

namespace spvtools {
namespace {

using Pass = Token::Impl;
using Words = std::vector<uint32_t>;

template <typename T>
T value_of(spur::Result<T> result) {
  if (!result) throw spur::Failure{result.error()};
  return std::move(*result);
}

std::string name_of(std::string_view flag) {
  flag = flag.substr(0, flag.find('='));
  return std::string(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())));
}

void print_snapshot(std::ostream& out, std::string_view flag, std::span<const uint32_t> module) {
  out << (flag.empty() ? "; IR after last pass" : "; IR before pass ") << name_of(flag) << '\n'
      << value_of(spur::disassemble(module, {.header = false, .indent = false})) << '\n';
}

void print_timing(std::ostream& out, std::string_view step, std::chrono::nanoseconds time) {
  const std::chrono::duration<double, std::milli> milliseconds = time;
  out << fmt::format("{:10.3f} ms  {}\n", milliseconds.count(), step);
}

void append(spur::Pipeline& pipeline, const Pass& pass) {
  if (!pass.refusal.empty()) spur::fail(spur::ErrorKind::InvalidArgument, "{}", pass.refusal);
  std::string flag = pass.flag;
  if (pass.live) {
    const auto& [locations, built_ins, is_analysis] = *pass.live;
    flag = spur::dead_output_stores_flag(
        {{locations->begin(), locations->end()}, {built_ins->begin(), built_ins->end()}});
  }
  if (auto error = pipeline.add(flag, pass.preserve_interface)) throw spur::Failure{*error};
}

void analyze(std::span<const uint32_t> module, const Pass::LiveSets& sets) {
  const spur::LiveInputs live = value_of(spur::live_inputs(module));
  sets.locations->insert(live.locations.begin(), live.locations.end());
  sets.built_ins->insert(live.built_ins.begin(), live.built_ins.end());
}

// An analysis needs the module as it is at that point, so it ends one pipeline and begins another.
Words run_passes(std::span<const uint32_t> module, const std::vector<Pass>& passes,
                 spur::OptimizeOptions options) {
  spur::Pipeline pipeline;
  Words so_far;
  for (const Pass& pass : passes) {
    if (!pass.live || !pass.live->is_analysis) {
      append(pipeline, pass);
      continue;
    }
    so_far = value_of(spur::optimize(module, std::exchange(pipeline, {}), options));
    module = so_far;
    options.validate_input = false;
    analyze(module, *pass.live);
  }
  return value_of(spur::optimize(module, pipeline, options));
}

}  // namespace

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Token::PassToken(std::unique_ptr<opt::Pass>&&)
    : PassToken(token(
          Pass{.flag = "out-of-tree",
               .refusal = "Spur cannot run a pass that is derived from spvtools::opt::Pass"})) {}
Token::PassToken(PassToken&&) = default;
Token& Token::operator=(PassToken&&) = default;
Token::~PassToken() = default;

struct Optimizer::Impl {
  spv_target_env env;
  MessageConsumer consumer = {};
  std::vector<Pass> passes = {};
  std::deque<std::string> names = {};  // Their characters never move.
  std::ostream* print_all = nullptr;
  std::ostream* time_report = nullptr;
  bool validate_after_all = false;

  spur::OptimizeOptions complete(spur::OptimizeOptions options) const {
    const std::optional<spur::TargetEnv> known = spur::compat::from_c(env);
    if (!known)
      spur::fail(spur::ErrorKind::InvalidArgument, "{} is not a target environment",
                 static_cast<int>(env));
    options.env = *known;
    options.validation.extra_rules = false;
    options.validate_after_each_pass = validate_after_all;
    options.on_warning = spur::compat::warnings_to(consumer);
    if (print_all) options.on_snapshot = std::bind_front(print_snapshot, std::ref(*print_all));
    if (time_report) options.on_timing = std::bind_front(print_timing, std::ref(*time_report));
    return options;
  }
};

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl{env}) {}
Optimizer::~Optimizer() = default;

void Optimizer::SetTargetEnv(spv_target_env env) { impl_->env = env; }

void Optimizer::SetMessageConsumer(MessageConsumer consumer) {
  impl_->consumer = std::move(consumer);
}

const MessageConsumer& Optimizer::consumer() const { return impl_->consumer; }

Optimizer& Optimizer::RegisterPass(PassToken&& pass) {
  impl_->names.push_back(name_of(pass.impl_->flag));
  impl_->passes.push_back(std::move(*pass.impl_));
  return *this;
}

Optimizer& Optimizer::RegisterPerformancePasses() { return RegisterPerformancePasses(false); }
Optimizer& Optimizer::RegisterSizePasses() { return RegisterSizePasses(false); }
Optimizer& Optimizer::RegisterLegalizationPasses() { return RegisterLegalizationPasses(false); }

Optimizer& Optimizer::RegisterPerformancePasses(bool preserve_interface) {
  return RegisterPass(token(Pass{"-O", preserve_interface}));
}

Optimizer& Optimizer::RegisterSizePasses(bool preserve_interface) {
  return RegisterPass(token(Pass{"-Os", preserve_interface}));
}

Optimizer& Optimizer::RegisterLegalizationPasses(bool preserve_interface) {
  return RegisterPass(token(Pass{"--legalize-hlsl", preserve_interface}));
}

bool Optimizer::RegisterPassFromFlag(const std::string& flag) {
  return RegisterPassFromFlag(flag, false);
}

bool Optimizer::RegisterPassFromFlag(const std::string& flag, bool preserve_interface) {
  const std::optional<spur::Diagnostic> error = spur::Pipeline().add(flag);
  if (error) {
    spur::compat::tell(consumer(), *error);
    return false;
  }
  RegisterPass(token(Pass{flag, preserve_interface}));
  return true;
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags) {
  return RegisterPassesFromFlags(flags, false);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags,
                                        bool preserve_interface) {
  return std::ranges::all_of(flags, [&](const std::string& flag) {
    return RegisterPassFromFlag(flag, preserve_interface);
  });
}

bool Optimizer::FlagHasValidForm(const std::string& flag) const {
  if (flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.starts_with("--"))) return true;
  spur::compat::tell(consumer(), {spur::ErrorKind::InvalidArgument,
                                  fmt::format("'{}' is not -O, -Os or --name[=argument]", flag)});
  return false;
}

bool Optimizer::Run(const uint32_t* binary, size_t binary_size, Words* optimized) const {
  return Run(binary, binary_size, optimized, OptimizerOptions());
}

bool Optimizer::Run(const uint32_t* binary, size_t binary_size, Words* optimized,
                    const ValidatorOptions& validator_options, bool skip_validation) const {
  OptimizerOptions options;
  options.set_run_validator(!skip_validation);
  options.set_validator_options(validator_options);
  return Run(binary, binary_size, optimized, options);
}

bool Optimizer::Run(const uint32_t* binary, size_t binary_size, Words* optimized,
                    spv_optimizer_options options) const {
  spur::Result<Words> result = spur::catch_failures([&] {
    return run_passes({binary, binary_size}, impl_->passes,
                      impl_->complete(options ? options->optimize : spur::OptimizeOptions()));
  });
  if (!result) {
    spur::compat::tell(consumer(), result.error());
    return false;
  }
  *optimized = std::move(*result);
  return true;
}

std::vector<const char*> Optimizer::GetPassNames() const {
  std::vector<const char*> names;
  for (const std::string& name : impl_->names) names.push_back(name.c_str());
  return names;
}

Optimizer& Optimizer::SetPrintAll(std::ostream* out) {
  impl_->print_all = out;
  return *this;
}

Optimizer& Optimizer::SetTimeReport(std::ostream* out) {
  impl_->time_report = out;
  return *this;
}

Optimizer& Optimizer::SetValidateAfterAll(bool validate) {
  impl_->validate_after_all = validate;
  return *this;
}

}  // namespace spvtools
