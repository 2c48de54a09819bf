// The assembler's and the disassembler's C interface.
#include "spur/text.hpp"

#include <cstdio>

#include "adapter.hpp"
#include "grammar/grammar.hpp"
#include "support/failure.hpp"
#include "text/disassembler.hpp"

using namespace spur;

namespace {

DisassembleOptions from_bits(uint32_t bits) {
  return {.header = !has_any(bits, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER),
          .indent = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_INDENT),
          .friendly_names = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES),
          .comments = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_COMMENT),
          .offsets = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET),
          .nested_indent = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT),
          .reorder_blocks = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS),
          .color = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_COLOR),
          .allow_unknown = has_any(bits, SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES)};
}

// For spvTextDestroy() to release.
spv_text new_text(text::TextBuffer text) {
  auto result = std::make_unique<spv_text_t>(spv_text_t{.length = text.size()});
  result->str = std::move(text).release().release();
  return result.release();
}

}  // namespace

spv_result_t spvTextToBinary(spv_const_context context, const char* text, size_t length,
                             spv_binary* binary, spv_diagnostic* diagnostic) {
  return spvTextToBinaryWithOptions(context, text, length, SPV_TEXT_TO_BINARY_OPTION_NONE, binary,
                                    diagnostic);
}

spv_result_t spvTextToBinaryWithOptions(spv_const_context context, const char* text, size_t length,
                                        uint32_t options, spv_binary* binary,
                                        spv_diagnostic* diagnostic) {
  if (diagnostic) *diagnostic = nullptr;
  if (!context || !binary) return SPV_ERROR_INVALID_POINTER;
  return compat::guarded([&] {
    if (!text)
      return compat::report(context, {ErrorKind::InvalidText, "there is no text"}, diagnostic);
    // Callers often count the terminating null.
    const std::string_view buffer(text, length);
    const auto words = assemble(
        buffer.substr(0, buffer.find('\0')),
        {.env = context->env,
         .preserve_numeric_ids = has_any(options, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)});
    if (!words) return compat::report(context, words.error(), diagnostic);
    *binary = compat::new_binary(*words);
    return SPV_SUCCESS;
  });
}

spv_result_t spvBinaryToText(spv_const_context context, const uint32_t* binary, size_t word_count,
                             uint32_t options, spv_text* text, spv_diagnostic* diagnostic) {
  if (diagnostic) *diagnostic = nullptr;
  const bool prints = has_any(options, SPV_BINARY_TO_TEXT_OPTION_PRINT);
  if (!context || (!text && !prints)) return SPV_ERROR_INVALID_POINTER;
  return compat::guarded([&] {
    auto result = catch_failures([&] {
      return text::disassemble({binary, binary ? word_count : 0}, from_bits(options));
    });
    if (!result) return compat::report(context, result.error(), diagnostic);
    if (prints) {
      std::fwrite(result->view().data(), 1, result->size(), stdout);
    } else {
      *text = new_text(std::move(*result));
    }
    return SPV_SUCCESS;
  });
}

const char* spvOpcodeString(uint32_t opcode) {
  const grammar::Entry* entry = grammar::core().find(opcode);
  return entry ? entry->name().substr(2).data() : "unknown";
}
