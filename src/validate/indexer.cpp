// The first walk over the module: checks the use of ids, has each instruction placed, and works out
// the roles of its result.
#include "validate/opcodes.hpp"
#include "validate/phases.hpp"
#include "validate/placer.hpp"
#include "validate/requirements.hpp"

namespace spur::val {
namespace {

class Indexer {
 public:
  explicit Indexer(Module& module) : module_(module), view_(module.view), placer_(module) {}

  bool run() {
    create_records(module_);
    declare_features();
    examines_all_ = view_.names_undefined_id() || !meets_requirements(module_);

    bool is_complete = false;
    module_.attempt(RuleCategory::Layout,
                    [&] { is_complete = examines_all_ ? walk<true>() : walk<false>(); });
    return is_complete && !is_broken_;
  }

 private:
  // False if it had to stop. Inlined into the caller's try block, its loop runs short of registers.
  template <bool kExaminesAll>
  [[gnu::noinline]] bool walk() {
    const Inst* const by_index = module_.by_index.data();
    for (Inst& inst : module_.insts) {
      const OpcodeFacts& facts = facts_of(inst.op);
      inst.block = placer_.block();
      if (facts.unusual_roles == 0 && placer_.is_plain(facts) && !kExaminesAll) {
        inst.roles = facts.roles;
        continue;
      }
      const bool has_unusual_ids = !uses_plain_ids(inst, facts, by_index) && note_uses(inst, facts);
      inst.roles = facts.roles;
      if (!placer_.is_plain(facts)) placer_.place(inst, facts);
      if ((has_unusual_ids || kExaminesAll) && !examine_operands(inst, facts)) [[unlikely]]
        return false;
      describe(inst);
    }
    placer_.finish();
    return true;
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

  // Whether each id is defined earlier, and needs neither a closer look nor a note.
  [[gnu::always_inline]] static bool uses_plain_ids(const Inst& inst, const OpcodeFacts& facts,
                                                    const Inst* by_index) {
    uint32_t roles = 0;
    for (size_t at = inst.first_operand; at < inst.word_count; ++at)
      roles |= by_index[inst.links[at]].roles;
    return (roles & facts.unusual_roles) == 0 && !inst.type().holds(Content::NoValues);
  }

  // True if an id needs a closer look.
  [[gnu::noinline]] bool note_uses(Inst& inst, const OpcodeFacts& facts) {
    bool is_unusual = inst.type().holds(Content::NoValues);
    if (inst.type().index >= inst.index) inst.type_link = &kNothing;
    for (uint32_t at = inst.first_operand; at < inst.word_count; ++at) {
      const Inst& def = inst.linked(at);
      if (def.index >= inst.index) {
        is_unusual |= !facts.admits(Role::Ahead) && !is_jump_ahead(inst.at(at));
        continue;
      }
      is_unusual |= facts.restricting_roles(def) != 0;
      if (!def.is(Role::Watched)) continue;
      if (def.is(Role::GlobalVariable)) {
        note_global_use(inst, def);
      } else if (!inst.is(Op::Phi)) {
        module_.distant_uses.push_back({&inst, &def});
      }
    }
    return is_unusual;
  }

  static bool is_jump_ahead(Operand use) {
    if (use.user->is(Op::FunctionCall)) return use.position == 3 && use->is(Op::Function);
    return use.user->is(Op::BranchConditional, Op::Switch) && use.position > 1;
  }

  void note_global_use(const Inst& user, const Inst& variable) {
    if (user.block == 0) return;
    module_.edit(variable).roles &= ~raw(Role::Watched);
    module_.global_uses.push_back({&user, module_.functions.size() - 1, variable.slot});
  }

  // False if the rest of the module cannot be indexed.
  [[gnu::noinline]] bool examine_operands(Inst& inst, const OpcodeFacts& facts) {
    const OperandKind* kinds = view_.kinds(view_.instructions()[inst.index - 1]);
    if (examines_all_)
      module_.attempt(RuleCategory::Capability, [&] { check_requirements(module_, inst, kinds); });
    bool has_sound_ids = false;
    module_.attempt(RuleCategory::Id, [&] {
      check_ids(inst, kinds, facts);
      has_sound_ids = true;
    });
    is_broken_ |= !has_sound_ids;
    return !is_broken_ || placer_.section() >= Section::Functions;
  }

  void check_ids(Inst& inst, const OperandKind* kinds, const OpcodeFacts& facts) {
    for (uint32_t at = 1; at < inst.word_count; ++at) {
      if (kinds[at] >= OperandKind::IdResult) continue;
      const Operand use = inst.at(at);
      require(*use, use, "is not defined");
      if (use.def >= &inst) {
        require(kinds[at] != OperandKind::IdResultType, use, "is used before its definition");
        if (inst.is(Role::TypeName)) {
          require(is_forward_pointer(use), use,
                  "is used before its definition, which only OpTypeForwardPointer allows");
        } else if (!facts.admits(Role::Ahead)) {
          check_forward_reference(use);
        }
      } else if (kinds[at] == OperandKind::IdResultType) {
        require(use->is(Role::TypeName), use, "is not a type");
        require(!use->is(Op::TypeFunction) || inst.is(Role::NonSemantic), use,
                "is a function type, which no value has");
      } else if (facts.restricting_roles(*use) != 0) {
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

  // The instruction's own rules, if it has any, say more.
  [[gnu::noinline]] void check_pointer_source(const Inst& inst) const {
    if (!makes_fixed_pointer(inst.op) && !makes_variable_pointer(inst.op) &&
        !inst.is(Role::Derived) && !inst.is(Op::Undef, Op::SpecConstantOp))
      module_.note_late({inst.index, {}, "cannot yield a logical pointer", {}});
  }

  [[gnu::always_inline]] void describe(Inst& inst) {
    const Type& type = inst.type();
    if (type.holds(Content::Narrow8, Content::Narrow16, Content::LogicalPointer) &&
        !inst.is(Op::Function)) {
      if (type.holds(Content::Narrow8, Content::Narrow16)) inst.roles |= raw(Role::Narrow);
      if (type.is(kPointer) && !module_.relaxes_pointers) {
        inst.roles |= raw(Role::LogicalPointer);
        if (!inst.is(Op::AccessChain, Op::Variable)) check_pointer_source(inst);
      }
    }
    if (!inst.is(Role::TypeName, Role::Derived)) return;
    if (inst.is(Role::TypeName)) return describe_type(module_, inst);
    const bool is_untyped = inst.op >= Op::UntypedAccessChainKHR;
    const Inst& base = *inst.operand(is_untyped ? 1 : 0);
    inst.slot = &base < &inst && base ? module_.root_of(base).index : inst.index;
  }

  Module& module_;
  const binary::View& view_;
  Placer placer_;
  HashIndex forward_pointers_;
  bool is_broken_ = false;
  bool examines_all_ = false;  // An id or a requirement is missing somewhere.
};

}  // namespace

bool index_module(Module& module) { return Indexer(module).run(); }

}  // namespace spur::val
