#include "validate/placer.hpp"

namespace spur::val {
namespace {

constexpr auto kNoPlace = static_cast<Section>(kSectionLimit);

bool describes_code(const Inst& inst) {
  using enum ShaderDebugOp;
  const auto op = static_cast<ShaderDebugOp>(inst.word(4));
  if (one_of(op, DebugScope, DebugNoScope, DebugDeclare, DebugValue)) return true;
  return inst.ext_set == ExtSet::ShaderDebug &&
         one_of(op, DebugLine, DebugNoLine, DebugFunctionDefinition);
}

// From now on, the ids that these define are another block's.
void watch(Inst* first, const Inst* end) {
  for (; first != end; ++first) first->roles |= raw(Role::Watched);
}

}  // namespace

Placer::Placer(Module& module) : module_(module) {
  module.blocks.push_back({&kNothing, &kNothing, 0});
}

void Placer::place(Inst& inst, const OpcodeFacts& facts) {
  switch (facts.placing) {
    case Placing::InSection: return enter(facts.section, inst);
    case Placing::MemoryModel: return place_memory_model(inst);
    case Placing::Import:
      module_.has_debug_info |= is_debug_info(inst.ext_set);
      return enter(Section::Imports, inst);
    case Placing::EntryPoint: return place_entry_point(inst);
    case Placing::Mode: return place_mode(inst);
    case Placing::Anywhere: return place_anywhere(inst);
    case Placing::Line: return place_line(inst);
    case Placing::Extended: return place_extended(inst);
    case Placing::Variable:
      place_anywhere(inst);
      return section_ == Section::Globals ? place_global(inst) : place_local(inst);
    case Placing::Code: return place_stray_code(inst);
    case Placing::Phi: return place_phi(inst);
    case Placing::Call: return place_call(inst);
    case Placing::Terminator: return end_block(inst);
    case Placing::Function: return begin_function(inst);
    case Placing::Parameter: return place_parameter(inst);
    case Placing::Label: return begin_block(inst);
    case Placing::FunctionEnd: return end_function(inst);
  }
}

inline void Placer::enter(Section section, const Inst& inst) {
  if (section == section_) return;
  if (section < section_) {
    reject(inst, "belongs with the {}, which come before the {}", section_name(section),
           section_name(section_));
  }
  require(has_memory_model_ || section <= Section::MemoryModel, inst,
          "must come after OpMemoryModel");
  require(!function_, inst, "cannot be inside a function");
  if (section == Section::Decorations) module_.annotation_section.begin = inst.index - 1;
  if (section_ == Section::Decorations) module_.annotation_section.end = inst.index - 1;
  section_ = section;
  plain_place_ = section == Section::Functions ? kNoPlace : section;
}

[[gnu::noinline]] void Placer::place_memory_model(const Inst& inst) {
  enter(Section::MemoryModel, inst);
  require(!has_memory_model_, inst, "a module has only one memory model");
  has_memory_model_ = true;
  module_.addressing = inst.operand(0).as<AddressingModel>();
  module_.memory_model = inst.operand(1).as<MemoryModel>();
}

[[gnu::noinline]] void Placer::place_entry_point(const Inst& inst) {
  enter(Section::EntryPoints, inst);
  const uint32_t model_word = inst.is(Op::EntryPoint) ? 1 : 2;
  const auto model = static_cast<ExecutionModel>(inst.word(model_word));
  const auto name_words = static_cast<uint32_t>(inst.string(model_word + 2).size() / 4 + 1);
  module_.entry_points.push_back({&inst, &inst.link(model_word + 1), model, stage_of(model),
                                  model_word, model_word + 2 + name_words});
}

[[gnu::noinline]] void Placer::place_mode(const Inst& inst) {
  enter(Section::ExecutionModes, inst);
  module_.modes.push_back(&inst);
  module_.mode_filter |= filter_bit(inst.operand(1).as<ExecutionMode>());
}

inline void Placer::enter_globals_at_least(const Inst& inst) {
  if (section_ < Section::Globals) enter(Section::Globals, inst);
}

inline void Placer::place_anywhere(const Inst& inst) {
  enter_globals_at_least(inst);
  require(section_ == Section::Globals || is_in_block(), inst,
          "must be in a block, or before the first function");
}

// A block's prologue has its variables or its phis, and lines. False if it has ended before `inst`.
inline bool Placer::extends_prologue(const Inst& inst) {
  if (&inst != after_prologue_) return false;
  ++after_prologue_;
  return true;
}

inline void Placer::place_line(const Inst& inst) {
  enter_globals_at_least(inst);
  extends_prologue(inst);
}

[[gnu::noinline]] void Placer::place_global(Inst& variable) {
  require(module_.globals.size() < module_.options.limits.global_variables, variable,
          "the module has more than {} global variables", module_.options.limits.global_variables);
  variable.roles |= raw(Role::GlobalVariable) | raw(Role::Watched);
  variable.slot = module_.globals.size();
  module_.globals.push_back({&variable, kNoStage});
}

inline void Placer::place_local(const Inst& variable) {
  require(extends_prologue(variable) && is_in_first_block(), variable,
          "a function's variables must be the first instructions of its first block");
  require(++local_variables_ <= module_.options.limits.local_variables, variable,
          "the module has more than {} local variables", module_.options.limits.local_variables);
}

inline void Placer::place_extended(Inst& inst) {
  inst.first_operand += 2;
  if (is_non_semantic(inst.ext_set)) inst.roles |= raw(Role::NonSemantic);
  enter_globals_at_least(inst);
  if (!is_debug_info(inst.ext_set)) {
    const bool may_be_outside = is_non_semantic(inst.ext_set) && !function_;
    require(is_in_block() || may_be_outside || section_ == Section::Graphs, inst,
            "must be in a block");
  } else if (describes_code(inst)) {
    require(function_, inst, "must be inside a function");
  } else {
    require(section_ == Section::Globals, inst, "must come before the first function");
  }
  if (one_of(inst.ext_set, ExtSet::LegacyDebug, ExtSet::OpenClDebug)) extends_prologue(inst);
}

inline void Placer::require_block(const Inst& inst) const {
  if (!is_in_block()) reject(inst, function_ ? "must be in a block" : "must be inside a function");
}

inline void Placer::require_no_block(const Inst& inst) const {
  if (is_in_block())
    reject(inst, "block {} must first end with a terminator", *module_.blocks.back().label);
}

inline void Placer::require_gap(const Inst& inst) const {
  require_no_block(inst);
  require(function_, inst, "must be inside a function");
}

inline void Placer::place_stray_code(const Inst& inst) const {
  if (section_ != Section::Graphs || !inst.is(Op::CompositeExtract)) require_block(inst);
}

inline void Placer::place_phi(const Inst& phi) {
  require_block(phi);
  require(extends_prologue(phi) && !is_in_first_block(), phi,
          "must be at the start of a block that is not the function's first");
}

inline void Placer::place_call(const Inst& call) {
  require_block(call);
  module_.calls.push_back(&call);
}

[[gnu::noinline]] void Placer::begin_function(Inst& inst) {
  require_no_block(inst);
  require(!function_, inst, "the previous function has no OpFunctionEnd");
  enter(Section::Functions, inst);
  inst.slot = module_.functions.size();
  function_ = module_.functions.extend(1);
  *function_ = {.inst = &inst,
                .blocks = {module_.blocks.size()},
                .calls = {module_.calls.size()},
                .distant_uses = {module_.distant_uses.size()}};
  first_global_use_ = module_.global_uses.size();
  add_block(kNothing);
}

inline void Placer::place_parameter(const Inst& parameter) const {
  require_gap(parameter);
  require(!has_body(), parameter, "must come before the function's first block");
}

inline void Placer::add_block(const Inst& label) {
  block_ = module_.blocks.size();
  module_.blocks.push_back({&label, &kNothing, function_->inst->slot});
}

[[gnu::noinline]] void Placer::begin_block(Inst& label) {
  require_gap(label);
  // The parameters, and what the first block defines, are available throughout the function.
  if (has_body() && !is_in_first_block()) watch(label_, &label);
  add_block(label);
  label.block = block_;
  label_ = &label;
  after_prologue_ = &label + 1;
  plain_place_ = Section::Functions;
}

inline void Placer::end_block(const Inst& terminator) {
  require_block(terminator);
  module_.blocks.back().terminator = &terminator;
  plain_place_ = kNoPlace;
}

[[gnu::noinline]] void Placer::end_function(const Inst& inst) {
  require_gap(inst);
  require(has_body() || !label_, *function_->inst,
          "a function without a body must come before all functions that have one");
  function_->blocks.end = module_.blocks.size();
  function_->calls.end = module_.calls.size();
  function_->distant_uses.end = module_.distant_uses.size();
  // What follows must have its uses of these ids, and its first use of each global, noted.
  if (module_.after(inst)) {
    watch(&module_.edit(*function_->inst) + 1, &inst);
    for (const GlobalUse& use : std::span(module_.global_uses).subspan(first_global_use_))
      module_.edit(*module_.globals[use.variable].inst).roles |= raw(Role::Watched);
  }
  function_ = nullptr;
  block_ = 0;
}

void Placer::finish() {
  require(has_memory_model_, kNothing, "the module has no OpMemoryModel");
  require(!function_, kNothing, "the last function has no OpFunctionEnd");
  if (section_ == Section::Decorations) module_.annotation_section.end = module_.insts.size();
}

}  // namespace spur::val
