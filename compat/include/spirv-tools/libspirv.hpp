// The C++ interface of SPIRV-Tools 2026.4, as Spur provides it. Names, layouts and inline functions
// are fixed by programs that were compiled against SPIRV-Tools.
#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_HPP_
#define INCLUDE_SPIRV_TOOLS_LIBSPIRV_HPP_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libspirv.h"

namespace spvtools {

// Receives the level, the source, the position and the text. No pointer is null, and none outlasts
// the call.
using MessageConsumer =
    std::function<void(spv_message_level_t, const char*, const spv_position_t&, const char*)>;

using HeaderParser = std::function<spv_result_t(spv_endianness_t, const spv_parsed_header_t&)>;
using InstructionParser = std::function<spv_result_t(const spv_parsed_instruction_t&)>;

// Owns a spv_context.
class SPIRV_TOOLS_EXPORT Context {
 public:
  explicit Context(spv_target_env env);
  Context(Context&& other);
  Context& operator=(Context&& other);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  // Gets the errors of calls that are given no place for a diagnostic.
  void SetMessageConsumer(MessageConsumer consumer);

  spv_context& CContext();
  const spv_context& CContext() const;

 private:
  spv_context context_;
};

// The three option classes own a C object, and each setter is the C function of that name. Do not
// copy one.
class SPIRV_TOOLS_EXPORT ValidatorOptions {
 public:
  ValidatorOptions() : options_(spvValidatorOptionsCreate()) {}
  ~ValidatorOptions() { spvValidatorOptionsDestroy(options_); }
  operator spv_validator_options() const { return options_; }

  void SetUniversalLimit(spv_validator_limit type, uint32_t limit) {
    spvValidatorOptionsSetUniversalLimit(options_, type, limit);
  }
  void SetRelaxStructStore(bool on) { spvValidatorOptionsSetRelaxStoreStruct(options_, on); }
  void SetRelaxLogicalPointer(bool on) { spvValidatorOptionsSetRelaxLogicalPointer(options_, on); }
  void SetBeforeHlslLegalization(bool on) {
    spvValidatorOptionsSetBeforeHlslLegalization(options_, on);
  }
  void SetRelaxBlockLayout(bool on) { spvValidatorOptionsSetRelaxBlockLayout(options_, on); }
  void SetUniformBufferStandardLayout(bool on) {
    spvValidatorOptionsSetUniformBufferStandardLayout(options_, on);
  }
  void SetScalarBlockLayout(bool on) { spvValidatorOptionsSetScalarBlockLayout(options_, on); }
  void SetWorkgroupScalarBlockLayout(bool on) {
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options_, on);
  }
  void SetSkipBlockLayout(bool on) { spvValidatorOptionsSetSkipBlockLayout(options_, on); }
  void SetAllowLocalSizeId(bool on) { spvValidatorOptionsSetAllowLocalSizeId(options_, on); }
  void SetAllowOffsetTextureOperand(bool on) {
    spvValidatorOptionsSetAllowOffsetTextureOperand(options_, on);
  }
  void SetAllowVulkan32BitBitwise(bool on) {
    spvValidatorOptionsSetAllowVulkan32BitBitwise(options_, on);
  }
  void SetFriendlyNames(bool on) { spvValidatorOptionsSetFriendlyNames(options_, on); }
  void SetBufferDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetBufferDescriptorLayout(options_, size, alignment);
  }
  void SetImageDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetImageDescriptorLayout(options_, size, alignment);
  }
  void SetSamplerDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetSamplerDescriptorLayout(options_, size, alignment);
  }
  void SetTensorDescriptorLayout(uint32_t size, uint32_t alignment) {
    spvValidatorOptionsSetTensorDescriptorLayout(options_, size, alignment);
  }

 private:
  spv_validator_options options_;
};

class SPIRV_TOOLS_EXPORT OptimizerOptions {
 public:
  OptimizerOptions() : options_(spvOptimizerOptionsCreate()) {}
  ~OptimizerOptions() { spvOptimizerOptionsDestroy(options_); }
  operator spv_optimizer_options() const { return options_; }

  void set_run_validator(bool on) { spvOptimizerOptionsSetRunValidator(options_, on); }
  void set_validator_options(const ValidatorOptions& options) {
    spvOptimizerOptionsSetValidatorOptions(options_, options);
  }
  void set_max_id_bound(uint32_t bound) { spvOptimizerOptionsSetMaxIdBound(options_, bound); }
  void set_preserve_bindings(bool on) { spvOptimizerOptionsSetPreserveBindings(options_, on); }
  void set_preserve_spec_constants(bool on) {
    spvOptimizerOptionsSetPreserveSpecConstants(options_, on);
  }

 private:
  spv_optimizer_options options_;
};

class SPIRV_TOOLS_EXPORT ReducerOptions {
 public:
  ReducerOptions() : options_(spvReducerOptionsCreate()) {}
  ~ReducerOptions() { spvReducerOptionsDestroy(options_); }
  operator spv_reducer_options() const { return options_; }

  void set_step_limit(uint32_t limit) { spvReducerOptionsSetStepLimit(options_, limit); }
  void set_fail_on_validation_error(bool on) {
    spvReducerOptionsSetFailOnValidationError(options_, on);
  }
  void set_target_function(uint32_t id) { spvReducerOptionsSetTargetFunction(options_, id); }

 private:
  spv_reducer_options options_;
};

// The assembler, the disassembler, the parser and the validator. A call that fails tells the
// message consumer why, returns false and leaves its output as it was. Sizes of binaries count
// words.
class SPIRV_TOOLS_EXPORT SpirvTools {
 public:
  enum {
    kDefaultAssembleOption = SPV_TEXT_TO_BINARY_OPTION_NONE,
    kDefaultDisassembleOption =
        SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES
  };

  explicit SpirvTools(spv_target_env env);
  SpirvTools(const SpirvTools&) = delete;
  SpirvTools& operator=(const SpirvTools&) = delete;
  ~SpirvTools();

  void SetMessageConsumer(MessageConsumer consumer);

  bool Assemble(const std::string& text, std::vector<uint32_t>* binary,
                uint32_t options = kDefaultAssembleOption) const;
  bool Assemble(const char* text, size_t text_size, std::vector<uint32_t>* binary,
                uint32_t options = kDefaultAssembleOption) const;

  bool Disassemble(const std::vector<uint32_t>& binary, std::string* text,
                   uint32_t options = kDefaultDisassembleOption) const;
  bool Disassemble(const uint32_t* binary, size_t binary_size, std::string* text,
                   uint32_t options = kDefaultDisassembleOption) const;

  // See spvBinaryParse().
  bool Parse(const std::vector<uint32_t>& binary, const HeaderParser& header_parser,
             const InstructionParser& instruction_parser, spv_diagnostic* diagnostic = nullptr);

  bool Validate(const std::vector<uint32_t>& binary) const;
  bool Validate(const uint32_t* binary, size_t binary_size) const;
  bool Validate(const uint32_t* binary, size_t binary_size, spv_validator_options options) const;

  // False if the constructor's argument was not an environment.
  bool IsValid() const;

 private:
  struct SPIRV_TOOLS_LOCAL Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace spvtools

#endif  // INCLUDE_SPIRV_TOOLS_LIBSPIRV_HPP_
