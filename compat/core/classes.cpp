// Context and SpirvTools, over the C interface.
#include <utility>

#include "adapter.hpp"
#include "core/parser.hpp"

namespace spvtools {

Context::Context(spv_target_env env) : context_(spvContextCreate(env)) {}
Context::Context(Context&& other) : context_(std::exchange(other.context_, nullptr)) {}
Context::~Context() { spvContextDestroy(context_); }

Context& Context::operator=(Context&& other) {
  spvContextDestroy(std::exchange(context_, std::exchange(other.context_, nullptr)));
  return *this;
}

void Context::SetMessageConsumer(MessageConsumer consumer) {
  if (context_) context_->consumer = std::move(consumer);
}

spv_context& Context::CContext() { return context_; }
const spv_context& Context::CContext() const { return context_; }

struct SpirvTools::Impl : Context {
  using Context::Context;
};

SpirvTools::SpirvTools(spv_target_env env) : impl_(std::make_unique<Impl>(env)) {}
SpirvTools::~SpirvTools() = default;

bool SpirvTools::IsValid() const { return impl_->CContext() != nullptr; }

void SpirvTools::SetMessageConsumer(MessageConsumer consumer) {
  impl_->SetMessageConsumer(std::move(consumer));
}

bool SpirvTools::Assemble(const std::string& text, std::vector<uint32_t>* binary,
                          uint32_t options) const {
  return Assemble(text.data(), text.size(), binary, options);
}

bool SpirvTools::Assemble(const char* text, size_t text_size, std::vector<uint32_t>* binary,
                          uint32_t options) const {
  spv_binary made = nullptr;
  const spv_result_t result =
      spvTextToBinaryWithOptions(impl_->CContext(), text, text_size, options, &made, nullptr);
  const std::unique_ptr<spv_binary_t, void (*)(spv_binary)> owner(made, spvBinaryDestroy);
  if (made) binary->assign(made->code, made->code + made->wordCount);
  return result == SPV_SUCCESS;
}

bool SpirvTools::Disassemble(const std::vector<uint32_t>& binary, std::string* text,
                             uint32_t options) const {
  return Disassemble(binary.data(), binary.size(), text, options);
}

bool SpirvTools::Disassemble(const uint32_t* binary, size_t binary_size, std::string* text,
                             uint32_t options) const {
  spv_text made = nullptr;
  const spv_result_t result =
      spvBinaryToText(impl_->CContext(), binary, binary_size, options, &made, nullptr);
  const std::unique_ptr<spv_text_t, void (*)(spv_text)> owner(made, spvTextDestroy);
  if (made) text->assign(made->str, made->length);
  return result == SPV_SUCCESS;
}

bool SpirvTools::Parse(const std::vector<uint32_t>& binary, const HeaderParser& header_parser,
                       const InstructionParser& instruction_parser, spv_diagnostic* diagnostic) {
  return spur::compat::parse(impl_->CContext(), binary, header_parser, instruction_parser,
                             diagnostic) == SPV_SUCCESS;
}

bool SpirvTools::Validate(const std::vector<uint32_t>& binary) const {
  return Validate(binary.data(), binary.size());
}

bool SpirvTools::Validate(const uint32_t* binary, size_t binary_size) const {
  return Validate(binary, binary_size, nullptr);
}

bool SpirvTools::Validate(const uint32_t* binary, size_t binary_size,
                          spv_validator_options options) const {
  spv_const_binary_t module{binary, binary_size};
  return spvValidateWithOptions(impl_->CContext(), options, &module, nullptr) == SPV_SUCCESS;
}

}  // namespace spvtools
