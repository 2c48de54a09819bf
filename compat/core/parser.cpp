// spvBinaryParse: describes each instruction of a binary::View to a callback.
#include "core/parser.hpp"

#include <bit>

#include "adapter.hpp"
#include "binary/view.hpp"
#include "core/operand_types.hpp"
#include "support/failure.hpp"

namespace spur::compat {
namespace {

using binary::InstView;
using binary::View;

// The words before the instruction that holds word `index`.
std::span<const uint32_t> before_instruction_at(std::span<const uint32_t> words, size_t index) {
  index = std::min(index, words.size() - 1);
  size_t start = binary::kHeaderWords;
  for (;;) {
    const uint32_t first =
        words[0] == binary::kMagic ? words[start] : binary::byte_swap(words[start]);
    if (first >> 16 == 0 || start + (first >> 16) > index) return words.first(start);
    start += first >> 16;
  }
}

// Callbacks get the instructions before a fault too, so this decodes as many as it can.
struct Decoded {
  explicit Decoded(std::span<const uint32_t> words) {
    while (!view) {
      try {
        view.emplace(words);
      } catch (const Failure& failure) {
        if (!error) error = failure.diagnostic;
        const size_t index = failure.diagnostic.position.index;
        if (index < binary::kHeaderWords) return;
        words = before_instruction_at(words, index);
      }
    }
  }

  std::optional<View> view;
  std::optional<Diagnostic> error;
};

spv_fp_encoding_t encoding_of(const InstView& type) {
  if (type.word_count() > 3) {
    switch (static_cast<FPEncoding>(type.word(3))) {
      case FPEncoding::BFloat16KHR: return SPV_FP_ENCODING_BFLOAT16;
      case FPEncoding::Float8E4M3EXT: return SPV_FP_ENCODING_FLOAT8_E4M3;
      case FPEncoding::Float8E5M2EXT: return SPV_FP_ENCODING_FLOAT8_E5M2;
      case FPEncoding::Float6E2M3EXT: return SPV_FP_ENCODING_FLOAT6_E2M3;
      case FPEncoding::Float6E3M2EXT: return SPV_FP_ENCODING_FLOAT6_E3M2;
      case FPEncoding::Float4E2M1EXT: return SPV_FP_ENCODING_FLOAT4_E2M1;
      case FPEncoding::Float8UnsignedE8M0EXT: return SPV_FP_ENCODING_FLOAT8_UNSIGNED_E8M0;
      case FPEncoding::MXInt8EXT: return SPV_FP_ENCODING_MXINT8;
      default: break;
    }
  }
  return SPV_FP_ENCODING_UNKNOWN;
}

void describe_number(const View& view, const InstView& inst, spv_parsed_operand_t& operand) {
  const InstView& typed = inst.op() == Op::Switch ? *view.definition(inst.word(1)) : inst;
  const InstView& type = *view.definition(typed.type_id());
  operand.number_bit_width = type.word(2);
  if (type.op() == Op::TypeFloat) {
    operand.number_kind = SPV_NUMBER_FLOATING;
    operand.fp_encoding = encoding_of(type);
  } else {
    operand.number_kind = type.word(3) != 0 ? SPV_NUMBER_SIGNED_INT : SPV_NUMBER_UNSIGNED_INT;
  }
}

void list_operands(const View& view, const InstView& inst, Vec<spv_parsed_operand_t>& operands) {
  operands.clear();
  const OperandKind* const kinds = view.kinds(inst);
  for (uint32_t at = 1; at < inst.word_count(); ++at) {
    if (kinds[at] == OperandKind::Continuation) {
      ++operands.back().num_words;
      continue;
    }
    spv_parsed_operand_t operand{
        .offset = static_cast<uint16_t>(at), .num_words = 1, .type = to_c(kinds[at])};
    if (kinds[at] == OperandKind::LiteralContextDependentNumber) {
      describe_number(view, inst, operand);
    } else if (one_of(kinds[at], OperandKind::LiteralInteger, OperandKind::LiteralFloat)) {
      const bool is_float = kinds[at] == OperandKind::LiteralFloat;
      operand.number_kind = is_float ? SPV_NUMBER_FLOATING : SPV_NUMBER_UNSIGNED_INT;
      operand.number_bit_width = 32;
    }
    operands.push_back(operand);
  }
}

spv_result_t visit_header(const View& view, const spvtools::HeaderParser& on_header) {
  const bool is_big = (std::endian::native == std::endian::big) != view.was_byte_swapped();
  const auto [version, generator, bound, schema] = view.header();
  return on_header(is_big ? SPV_ENDIANNESS_BIG : SPV_ENDIANNESS_LITTLE,
                   {binary::kMagic, version, generator, bound, schema});
}

spv_result_t visit_instructions(const View& view,
                                const spvtools::InstructionParser& on_instruction) {
  Vec<spv_parsed_operand_t> operands;
  for (const InstView& inst : view.instructions()) {
    list_operands(view, inst, operands);
    const spv_result_t result = on_instruction({
        .words = inst.words().data(),
        .num_words = static_cast<uint16_t>(inst.word_count()),
        .opcode = static_cast<uint16_t>(inst.op()),
        .ext_inst_type =
            inst.op() == Op::ExtInstImport ? SPV_EXT_INST_TYPE_NONE : to_c(inst.ext_set()),
        .type_id = inst.type_id(),
        .result_id = inst.result_id(),
        .operands = operands.data(),
        .num_operands = static_cast<uint16_t>(operands.size()),
    });
    if (result != SPV_SUCCESS) return result;
  }
  return SPV_SUCCESS;
}

}  // namespace

spv_result_t parse(spv_const_context context, std::span<const uint32_t> words,
                   const spvtools::HeaderParser& on_header,
                   const spvtools::InstructionParser& on_instruction, spv_diagnostic* diagnostic) {
  if (diagnostic) *diagnostic = nullptr;
  if (!context) return SPV_ERROR_INVALID_POINTER;
  const Decoded decoded(words);
  spv_result_t result = SPV_SUCCESS;
  if (decoded.view && on_header) result = visit_header(*decoded.view, on_header);
  if (decoded.view && on_instruction && result == SPV_SUCCESS)
    result = visit_instructions(*decoded.view, on_instruction);
  return decoded.error && result == SPV_SUCCESS ? report(context, *decoded.error, diagnostic)
                                                : result;
}

}  // namespace spur::compat

spv_result_t spvBinaryParse(spv_const_context context, void* user_data, const uint32_t* words,
                            size_t num_words, spv_parsed_header_fn_t parse_header,
                            spv_parsed_instruction_fn_t parse_instruction,
                            spv_diagnostic* diagnostic) {
  const auto on_header = [&](spv_endianness_t endian, const spv_parsed_header_t& header) {
    if (!parse_header) return SPV_SUCCESS;
    return parse_header(user_data, endian, header.magic, header.version, header.generator,
                        header.bound, header.reserved);
  };
  const auto on_instruction = [&](const spv_parsed_instruction_t& inst) {
    return parse_instruction ? parse_instruction(user_data, &inst) : SPV_SUCCESS;
  };
  return spur::compat::guarded([&] {
    return spur::compat::parse(context, {words, words ? num_words : 0}, on_header, on_instruction,
                               diagnostic);
  });
}
