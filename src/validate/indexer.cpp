// The first walk over the module: finds functions and blocks, and checks the logical layout and the
// use of ids.
#include <algorithm>

#include "validate/opcodes.hpp"
#include "validate/phases.hpp"
#include "validate/requirements.hpp"

namespace spur::val {
namespace {

constexpr uint32_t kRestrictingRoles = 2 * raw(Role::LogicalPointer) - 1;
constexpr auto kNoPlace = static_cast<Section>(kSectionLimit);

bool describes_code(const Inst& inst) {
  using enum ShaderDebugOp;
  const auto op = static_cast<ShaderDebugOp>(inst.word(4));
  if (one_of(op, DebugScope, DebugNoScope, DebugDeclare, DebugValue)) return true;
  return inst.ext_set == ExtSet::ShaderDebug &&
         one_of(op, DebugLine, DebugNoLine, DebugFunctionDefinition);
}

class Indexer {
 public:
  explicit Indexer(Module& module) : module_(module), view_(module.view) {}

  bool run() {
    create_records(module_);
    module_.blocks.push_back({&kNothing, &kNothing, 0});
    declare_features();
    examines_all_ = view_.names_undefined_id() || !meets_requirements(module_);

    for (Inst& inst : module_.insts) {
      const OpcodeFacts& facts = facts_of(inst.op);
      inst.block = block_;
      const bool has_plain_ids = facts.takes_any_id || uses_plain_ids(inst, facts);
      if ((facts.plain_place != plain_place_ || !has_plain_ids) && !examine(inst, has_plain_ids))
        return false;
      if (inst.is(Role::TypeName, Role::Derived) || inst.type().contents != 0) describe(inst);
    }
    return succeeds(RuleCategory::Layout, [&] { check_end(); }) && !is_broken_;
  }

 private:
  // What may still come in the current block.
  enum class Prologue : uint8_t { Over, Variables, Phis };

  template <typename Check>
  bool succeeds(RuleCategory category, Check&& check) {
    bool passed = false;
    module_.attempt(category, [&] {
      check();
      passed = true;
    });
    return passed;
  }

  // Capabilities depend on extensions, which come after them.
  void declare_features() {
    for (const binary::InstView& inst : view_.instructions()) {
      if (!one_of(facts_of(inst.op()).section, Section::Capabilities, Section::Extensions)) break;
      const bool is_conditional = !one_of(inst.op(), Op::Capability, Op::Extension);
      const uint32_t word = is_conditional ? 2 : 1;
      if (facts_of(inst.op()).section == Section::Capabilities) {
        grammar::declare(module_.capabilities, static_cast<Capability>(inst.word(word)));
      } else if (const auto extension = grammar::find_extension(inst.string(word))) {
        module_.extensions.insert(*extension);
      }
    }
  }

  // What the first block defines is available throughout its function.
  bool is_distant(const Inst& def) const {
    return std::min({def.block, def.block ^ block_, def.block ^ entry_block_}) != 0;
  }

  // Whether each id is defined earlier, and needs neither a closer look nor a note.
  [[gnu::always_inline]] bool uses_plain_ids(const Inst& inst, const OpcodeFacts& facts) const {
    const Type& type = inst.type();
    if (type.index >= inst.index || (type && !type.is(Role::ValueType))) return false;
    uint32_t roles = 0;
    for (size_t at = inst.first_operand; at < inst.word_count; ++at) {
      const Inst& def = *inst.links[at];
      if (def.index >= inst.index || is_distant(def)) return false;
      roles |= def.roles;
    }
    return (roles & ((kRestrictingRoles & ~facts.ordinary_roles) | raw(Role::GlobalVariable))) == 0;
  }

  // True if an id needs a closer look.
  bool note_uses(Inst& inst, const OpcodeFacts& facts) {
    bool is_unusual = inst.type() && !inst.type().is(Role::ValueType);
    if (inst.type().index >= inst.index) {
      inst.type_link = &kNothing;
      is_unusual = true;
    }
    for (const Inst* def : inst.links_from(inst.first_operand)) {
      if (def->index >= inst.index) {
        is_unusual |= !facts.looks_ahead;
        continue;
      }
      is_unusual |= (def->roles & kRestrictingRoles & ~facts.ordinary_roles) != 0;
      if (def->is(Role::GlobalVariable)) note_global_use(inst, *def);
      if (is_distant(*def)) module_.distant_uses.push_back({&inst, def});
    }
    return is_unusual;
  }

  void note_global_use(const Inst& user, const Inst& variable) {
    const uint32_t function = module_.functions.size();
    if (block_ != 0 &&
        std::exchange(module_.globals[variable.slot].last_user, function) != function)
      module_.global_uses.push_back({&user, function - 1, variable.slot});
  }

  // False if the rest of the module cannot be indexed.
  [[gnu::noinline]] bool examine(Inst& inst, bool has_plain_ids) {
    const OpcodeFacts& facts = facts_of(inst.op);
    const bool has_unusual_ids = !has_plain_ids && note_uses(inst, facts);
    if (facts.plain_place != plain_place_ && !examine_place(inst, facts)) return false;
    if (has_unusual_ids || examines_all_) [[unlikely]]
      examine_operands(inst, facts);
    return !is_broken_ || section_ >= Section::Functions;
  }

  bool examine_place(Inst& inst, const OpcodeFacts& facts) {
    if (inst.ext_set != ExtSet::Unknown && !inst.is(Op::ExtInstImport)) {
      inst.first_operand += 2;
      if (is_non_semantic(inst.ext_set)) inst.roles |= raw(Role::NonSemantic);
    }
    if (!succeeds(RuleCategory::Layout, [&] { place(inst, facts); })) return false;
    const bool is_amid_block = is_in_block_ && prologue_ == Prologue::Over;
    const bool is_plain = section_ == Section::Functions ? is_amid_block : !function_;
    plain_place_ = is_plain && !examines_all_ ? section_ : kNoPlace;
    return true;
  }

  [[gnu::noinline]] void examine_operands(Inst& inst, const OpcodeFacts& facts) {
    const OperandKind* kinds = view_.kinds(view_.instructions()[inst.index - 1]);
    if (examines_all_)
      module_.attempt(RuleCategory::Capability, [&] { check_requirements(module_, inst, kinds); });
    if (!succeeds(RuleCategory::Id, [&] { check_ids(inst, kinds, facts); })) is_broken_ = true;
  }

  void check_ids(Inst& inst, const OperandKind* kinds, const OpcodeFacts& facts) {
    for (uint32_t at = 1; at < inst.word_count; ++at) {
      if (kinds[at] >= OperandKind::IdResult) continue;
      const Operand use = inst.at(at);
      require(use.def != &kNothing, use, "is not defined");
      if (use.def >= &inst) {
        require(kinds[at] != OperandKind::IdResultType, use, "is used before its definition");
        if (inst.is(Role::TypeName)) {
          require(is_forward_pointer(use), use,
                  "is used before its definition, which only OpTypeForwardPointer allows");
        } else if (!facts.looks_ahead) {
          check_forward_reference(use, use->op);
        }
      } else if (kinds[at] == OperandKind::IdResultType) {
        require(use->is(Role::TypeName), use, "is not a type");
        require(!use->is(Op::TypeFunction) || inst.is(Role::NonSemantic), use,
                "is a function type, which no value has");
      } else if ((use->roles & kRestrictingRoles & ~facts.ordinary_roles) != 0) {
        check_special_use(module_, use);
      }
    }
    if (!inst.is(Op::TypeForwardPointer)) return;
    require(!is_forward_pointer(inst.operand(0)), inst.operand(0), "is already declared");
    forward_pointer_cell(inst.word(1)) = inst.word(1);
  }

  uint32_t& forward_pointer_cell(uint32_t id) {
    return forward_pointers_.find_or_add(hash_combine(0, id),
                                         [id](uint32_t other) { return other == id; });
  }
  bool is_forward_pointer(Operand use) const {
    const uint32_t id = use.literal();
    return forward_pointers_.find(hash_combine(0, id),
                                  [id](uint32_t other) { return other == id; }) != 0;
  }

  [[gnu::always_inline]] void describe(Inst& inst) {
    if (inst.is(Role::TypeName)) {
      if (!is_broken_) describe_type(module_, inst);
      return;
    }
    const Type& type = inst.type();
    if (inst.is(Op::Function)) return;
    if (type.holds(Content::Narrow8, Content::Narrow16)) inst.roles |= raw(Role::Narrow);
    if (type.is(kPointer) && type.holds(Content::LogicalPointer) && !module_.relaxes_pointers) {
      inst.roles |= raw(Role::LogicalPointer);
    }
    if (inst.is(Role::Derived)) {
      const bool is_untyped = inst.op >= Op::UntypedAccessChainKHR;
      const Inst& base = *inst.operand(is_untyped ? 1 : 0);
      inst.slot = &base < &inst && base ? module_.root_of(base).index : inst.index;
    }
  }

  void place(Inst& inst, const OpcodeFacts& facts) {
    if (facts.section == Section::Functions) return place_code(inst, facts);
    if (facts.section == Section::GlobalsOrFunctions) return place_anywhere(inst);
    enter(facts.section, inst);
    switch (inst.op) {
      case Op::MemoryModel:
        require(!has_memory_model_, inst, "a module has only one memory model");
        has_memory_model_ = true;
        module_.addressing = inst.operand(0).as<AddressingModel>();
        module_.memory_model = inst.operand(1).as<MemoryModel>();
        break;
      case Op::ExtInstImport: module_.has_debug_info |= is_debug_info(inst.ext_set); break;
      case Op::EntryPoint: add_entry_point(inst, 1); break;
      case Op::ConditionalEntryPointINTEL: add_entry_point(inst, 2); break;
      case Op::ExecutionMode:
      case Op::ExecutionModeId: module_.modes.push_back(&inst); break;
      default: break;
    }
  }

  void enter(Section section, const Inst& inst) {
    if (section == section_) return;
    require(section > section_, inst, "belongs with the {}, which come before the {}",
            section_name(section), section_name(section_));
    require(has_memory_model_ || section <= Section::MemoryModel, inst,
            "must come after OpMemoryModel");
    require(!function_, inst, "cannot be inside a function");
    if (section == Section::Decorations) module_.annotation_section.begin = inst.index - 1;
    if (section_ == Section::Decorations) module_.annotation_section.end = inst.index - 1;
    section_ = section;
  }

  void add_entry_point(const Inst& inst, uint32_t model_word) {
    const auto model = static_cast<ExecutionModel>(inst.word(model_word));
    const auto name_words = static_cast<uint32_t>(inst.string(model_word + 2).size() / 4 + 1);
    module_.entry_points.push_back({&inst, &inst.link(model_word + 1), model, stage_of(model),
                                    model_word, model_word + 2 + name_words});
  }

  void place_anywhere(Inst& inst) {
    if (section_ < Section::Globals) enter(Section::Globals, inst);
    if (inst.is(Op::Line, Op::NoLine)) return;
    if (inst.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR)) return place_extended(inst);
    if (section_ != Section::Globals) {
      require(is_in_block_, inst, "must be in a block, or before the first function");
      if (inst.is_variable()) return place_local_variable(inst);
      prologue_ = Prologue::Over;
    } else if (inst.is_variable()) {
      require(module_.globals.size() < module_.options.limits.global_variables, inst,
              "the module has more than {} global variables",
              module_.options.limits.global_variables);
      inst.roles |= raw(Role::GlobalVariable);
      inst.slot = module_.globals.size();
      module_.globals.push_back({&inst, 0, kNoStage});
    }
  }

  void place_local_variable(const Inst& inst) {
    require(prologue_ == Prologue::Variables, inst,
            "a function's variables must be the first instructions of its first block");
    require(++local_variables_ <= module_.options.limits.local_variables, inst,
            "the module has more than {} local variables", module_.options.limits.local_variables);
  }

  void place_extended(const Inst& inst) {
    if (!is_debug_info(inst.ext_set)) {
      const bool may_be_outside = is_non_semantic(inst.ext_set) && !function_;
      require(is_in_block_ || may_be_outside || section_ == Section::Graphs, inst,
              "must be in a block");
    } else if (describes_code(inst)) {
      require(function_, inst, "must be inside a function");
    } else {
      require(section_ == Section::Globals, inst, "must come before the first function");
    }
    if (is_in_block_ && !one_of(inst.ext_set, ExtSet::LegacyDebug, ExtSet::OpenClDebug))
      prologue_ = Prologue::Over;
  }

  void place_code(Inst& inst, const OpcodeFacts& facts) {
    if (!is_in_block_) return place_between_blocks(inst);
    switch (inst.op) {
      case Op::Phi:
        require(prologue_ == Prologue::Phis, inst,
                "must be at the start of a block that is not the function's first");
        return;
      case Op::FunctionCall: module_.calls.push_back(&inst); break;
      case Op::Label:
      case Op::Function:
      case Op::FunctionParameter:
      case Op::FunctionEnd:
        reject(inst, "block {} must first end with a terminator", *module_.blocks.back().label);
      default: break;
    }
    prologue_ = Prologue::Over;
    if (facts.is_terminator) {
      module_.blocks.back().terminator = &inst;
      is_in_block_ = false;
    }
  }

  void place_between_blocks(Inst& inst) {
    if (section_ == Section::Graphs && inst.is(Op::CompositeExtract)) return;
    if (inst.is(Op::Function)) return begin_function(inst);
    require(function_, inst, "must be inside a function");
    const bool has_body = block_ != function_->blocks.begin;
    switch (inst.op) {
      case Op::FunctionParameter:
        require(!has_body, inst, "must come before the function's first block");
        break;
      case Op::Label:
        prologue_ = has_body ? Prologue::Phis : Prologue::Variables;
        begin_block(inst);
        if (!has_body) entry_block_ = block_;
        inst.block = block_;
        is_in_block_ = has_definitions_ = true;
        break;
      case Op::FunctionEnd:
        require(has_body || !has_definitions_, *function_->inst,
                "a function without a body must come before all functions that have one");
        function_->blocks.end = module_.blocks.size();
        function_->calls.end = module_.calls.size();
        function_->distant_uses.end = module_.distant_uses.size();
        function_ = nullptr;
        block_ = entry_block_ = 0;
        break;
      default: reject(inst, "must be in a block");
    }
  }

  void begin_function(Inst& inst) {
    require(!function_, inst, "the previous function has no OpFunctionEnd");
    enter(Section::Functions, inst);
    inst.slot = module_.functions.size();
    module_.functions.push_back({.inst = &inst,
                                 .blocks = {module_.blocks.size()},
                                 .calls = {module_.calls.size()},
                                 .distant_uses = {module_.distant_uses.size()}});
    function_ = &module_.functions.back();
    begin_block(kNothing);
  }

  void begin_block(const Inst& label) {
    block_ = module_.blocks.size();
    module_.blocks.push_back({&label, &kNothing, module_.functions.size() - 1});
  }

  void check_end() {
    require(has_memory_model_, kNothing, "the module has no OpMemoryModel");
    require(!function_, kNothing, "the last function has no OpFunctionEnd");
    if (section_ == Section::Decorations) module_.annotation_section.end = module_.insts.size();
  }

  Module& module_;
  const binary::View& view_;
  HashIndex forward_pointers_;
  Section section_ = Section::Capabilities;
  Function* function_ = nullptr;
  // An instruction with this plain_place needs no look at where it stands.
  Section plain_place_ = kNoPlace;
  uint32_t block_ = 0;
  uint32_t entry_block_ = 0;
  uint32_t local_variables_ = 0;
  Prologue prologue_ = Prologue::Over;
  bool is_in_block_ = false;
  bool has_memory_model_ = false;
  bool has_definitions_ = false;
  bool is_broken_ = false;
  bool examines_all_ = false;  // An id or a requirement is missing somewhere.
};

}  // namespace

bool index_module(Module& module) { return Indexer(module).run(); }

}  // namespace spur::val
