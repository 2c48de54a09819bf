// Turns DebugPrintf into records.
#include "edit/features.hpp"
#include "ir/preamble.hpp"
#include "passes/instrument/kit.hpp"

namespace spur::instrument {
namespace {

// Narrow integers are filled with zeros whatever their sign, as in SPIRV-Tools.
Inst widen(Inst value, const Emitter& code) {
  Module& module = code.module();
  const Type lane = value.type().lane_type();
  const uint32_t lanes = value.type().lanes();
  const Type words = module.vector_type(word_type(module), lanes);
  if (lane.is_bool()) {
    const Inst zero = module.constant(words, 0);
    return code.select(value, module.constant(words, 1), zero);
  }
  if (lane.width() >= 32) return value;
  if (lane.is_int()) return code.make(Op::UConvert, words, {value});
  return code.make(Op::FConvert, module.vector_type(module.float_type(32), lanes), {value});
}

void append_words(Inst print, Inst argument, OperandList& words) {
  const Emitter code = Builder::before(print);
  const Type type = argument.type();
  const bool is_address = type.is_pointer() && !type.has(Trait::LogicalPointer);
  if (!is_address && (!type.lane_type().is_scalar() || type.lane_type().width() > 64))
    refuse(print, "an argument of printf is no scalar, vector or address");
  const Inst value = is_address ? code.integer_of(argument) : widen(argument, code);
  for (uint32_t i = 0; i < type.lanes(); ++i) {
    const Inst lane = type.is_vector() ? code.extract(value, i) : value;
    if (lane.type().width() == 32) {
      words.push_back(code.bits_of(lane));
    } else {
      const Inst halves = code.halves_of(lane);
      words.append(Operands{code.extract(halves, 0), code.extract(halves, 1)});
    }
  }
}

void replace_by_record(Kit& kit, Site site) {
  const Printf print(site.inst);
  const Inst format = print.format();
  if (!format.is(Op::String)) refuse(print, "the format of printf is no OpString");
  OperandList payload = {kit.module().uint_constant(format.id())};
  for (uint32_t i = 0; i < print.argument_count(); ++i)
    append_words(print, print.argument(i), payload);
  kit.record(Builder::before(print), site, payload);
  print.erase();
}

// So that the module loads on devices without non-semantic instructions.
void remove_printf_import(Module& module) {
  bool needs_extension = false;
  for (const Inst import : module.section(Section::Imports)) {
    if (import.record().extra == raw(ExtSet::DebugPrintf) && !import.is_used()) {
      import.erase();
    } else {
      needs_extension |= Text(import).text().starts_with("NonSemantic.");
    }
  }
  if (!needs_extension) remove_extension(module, Extension::SPV_KHR_non_semantic_info);
}

}  // namespace
}  // namespace spur::instrument

bool spur::passes::record_printfs(ir::Module& module, InstrumentOptions options) {
  using namespace instrument;
  if (!module.may_contain(Op::ExtInst)) return false;
  Kit kit(module, options, Binding::Printf);
  for (const Function function : module.functions()) {
    for (const Site site : sites_of(function)) {
      if (Printf::of(site.inst)) replace_by_record(kit, site);
    }
  }
  if (kit.has_changed()) remove_printf_import(module);
  return kit.has_changed();
}
