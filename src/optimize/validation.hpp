// The validator's part in a run of the optimizer.
#pragma once

#include "binary/view.hpp"
#include "ir/module.hpp"
#include "spur/optimize.hpp"

namespace spur {

// Its checks throw a Failure.
class RunValidation {
 public:
  RunValidation(std::span<const uint32_t> input, const Pipeline& pipeline,
                const OptimizeOptions& options);

  // An extra rule of the validator's never stops a run. It may give a warning.
  void check_input(const binary::View& view) const;
  // `producer` is for the message. An invalid input excuses an invalid result.
  void check_result(std::span<const uint32_t> result, std::string_view producer) const;
  // For the end of the run. If the pipeline legalizes, the result must be legal without excuses.
  void check_final_result(std::span<const uint32_t> result,
                          std::unique_ptr<ir::Module> module) const;
  // Refuses the run if what was a kernel is not valid as a shader.
  void check_new_shader(std::span<const uint32_t> result, std::string_view producer) const;

 private:
  std::span<const uint32_t> input_;
  TargetEnv env_;
  ValidateOptions options_;
  const std::function<void(std::string_view)>* warn_ = nullptr;
  bool legalizes_ = false;
  bool specializes_ = false;
};

}  // namespace spur
