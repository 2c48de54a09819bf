#include "ir/loader.hpp"

#include "ir/ops.hpp"
#include "support/failure.hpp"

namespace spur::ir {
namespace {

using binary::InstView;

// Instruction n of the input gets handle kLastSection + n, so an id can be resolved before its
// definition has been read, and one sweep is enough.
class Loader {
 public:
  Loader(const binary::View& view, Module& module) : view_(view), module_(module) {}

  void run() {
    const binary::Header& header = view_.header();
    module_.features.version = header.version;
    module_.generator = header.generator;
    module_.schema = header.schema;
    module_.declared_bound = header.bound;
    module_.next_id = view_.largest_id() + 1;
    module_.opcodes = view_.opcodes();

    const size_t count = view_.instructions().size();
    module_.records.reserve(kLastSection + count * 3 / 2 + 64);
    module_.records.resize(kLastSection + 1 + count);
    // Every operand fits, so the slots do not move while the module is read.
    module_.slots.reserve(view_.words().size() + 64);
    module_.loaded_end = module_.records.size();

    Handle handle = kLastSection;
    for (const InstView& source : view_.instructions()) {
      source_ = &source;
      const Inst inst = module_.at(++handle);
      translate(inst, source);
      place(inst);
    }
    if (function_) reject("the last function has no OpFunctionEnd");
    for (const Inst user : forward_users_) check_forward_references(user);
    // A marker is written anew wherever it is needed, so nothing can keep its id. Having no value,
    // it says no more than its type.
    for (const Inst marker : markers_with_ids_) marker.replace_uses_with(marker.type());
  }

 private:
  template <typename... Args>
  [[noreturn]] void reject(fmt::format_string<const Args&...> format, const Args&... args) const {
    fail_at(ErrorKind::InvalidModule, {.index = view_.word_offset_of(*source_)}, format, args...);
  }

  std::string_view op_name() const { return grammar::name(source_->op()); }

  Handle resolve(uint32_t id) const {
    const uint32_t ordinal = view_.ordinal_of(id);
    if (ordinal == 0) reject("{} uses id {}, which is not defined", op_name(), id);
    return kLastSection + ordinal;
  }

  void translate(Inst inst, const InstView& source) {
    const Op op = source.op();
    Record& record = inst.record();
    record.op = op;
    record.id = source.result_id();
    record.location = location_;
    record.traits |= source.result_id() != 0 ? raw(Trait::HasResult) : 0;
    if (source.type_id() != 0) {
      // A record that is yet to be read is a Nop.
      record.type = resolve(source.type_id());
      if (!is_type(module_.record(record.type).op))
        reject("the result type of {}, id {}, is not a type", op_name(), source.type_id());
    }

    uint32_t first = source.first_operand() + (effects(op).has(Effect::IsAnnotation) ? 1 : 0);
    if (source.ext_set() != ExtSet::Unknown && op != Op::ExtInstImport && give_own_opcode(record))
      first += 2;
    if (translate_operands(inst.handle(), source, first) || names_blocks_or_functions(op))
      forward_users_.push_back(inst);
    if (one_of(op, Op::ConstantComposite, Op::CompositeConstruct)) check_constituents(inst);
  }

  void check_constituents(Inst composite) const {
    const Type type = composite.type();
    const uint32_t count = composite.operand_count();
    const bool is_exact =
        type.is_matrix() || (type.is_vector() && composite.is(Op::ConstantComposite));
    // glslang writes no constituents where specialization decides how many there are.
    const bool may_be_empty =
        type.is_struct() || (type.is(Op::TypeVectorIdEXT) && composite.is(Op::ConstantComposite));
    if (is_exact ? count != type.element_count() : count == 0 && !may_be_empty)
      reject("{} has {} constituents, which does not fit its type", op_name(), count);
  }

  bool give_own_opcode(Record& record) {
    const uint32_t number = source_->word(4);
    if (source_->ext_set() == ExtSet::Glsl) {
      record.op = static_cast<Op>(kFirstGlslOp + number);
    } else if (one_of(source_->ext_set(), ExtSet::ShaderDebug, ExtSet::OpenClDebug) &&
               number < kOpLimit - kFirstDebugOp) {
      record.op = static_cast<Op>(kFirstDebugOp + number);
      record.traits |= raw(Trait::DebugInfo);
    } else {
      return false;
    }
    if (source_->op() != Op::ExtInst) record.traits |= raw(Trait::ForwardRefs);
    record.extra = resolve(source_->word(3));
    module_.opcodes.insert(record.op);
    return true;
  }

  // Graph::fill(), on locals that stay in registers. True if an operand needs checking at the end.
  bool translate_operands(Handle user, const InstView& source, uint32_t first) {
    const uint32_t count = source.word_count() - first;
    const uint32_t* word = source.words().data() + first;
    const OperandKind* kind = view_.kinds(source) + first;
    Record* const records = module_.records.data();
    Slot* const slots = module_.slots.data();
    uint32_t at = module_.slots.size();
    records[user].first_slot = at;
    records[user].operand_count = static_cast<uint16_t>(count);
    module_.slots.extend(count);
    bool needs_check = false;
    for (const uint32_t end = at + count; at != end; ++at, ++word, ++kind) {
      if (!is_id(*kind)) {
        slots[at] = {*word};
        continue;
      }
      const Handle value = resolve(*word);
      Record& definition = records[value];
      if (has_any(definition.traits, Trait::Untracked)) {
        slots[at] = {value, user};
        continue;
      }
      const uint32_t next_use = std::exchange(definition.first_use, at);
      slots[at] = {value, user, next_use};
      slots[next_use].previous_use = at;
      // What lies between the first function and this one may belong to another.
      needs_check |= value >= user || definition.op == Op::Label ||
                     (value > first_local_ && value < function_.handle());
    }
    return needs_check;
  }

  static bool names_blocks_or_functions(Op op) {
    return one_of(op, Op::Branch, Op::BranchConditional, Op::Switch, Op::Phi, Op::SelectionMerge,
                  Op::LoopMerge, Op::FunctionCall, Op::EntryPoint);
  }

  void place(Inst inst) {
    const Op op = inst.record().op;
    const Effects kind = effects(op);
    if (kind.has(Effect::IsMarker)) {
      set_location(inst);
    } else if (block_) {
      place_in_block(inst, op, kind);
    } else if (function_) {
      place_in_function(inst);
    } else {
      place_in_section(inst, op, kind);
    }
  }

  void set_location(Inst marker) {
    Location location = module_.locations[location_];
    if (marker.is(Op::DebugScope, Op::DebugNoScope)) {
      location.scope = marker.is(Op::DebugScope) ? marker.handle() : 0;
    } else {
      location.line = marker.is(Op::Line, Op::DebugLine) ? marker.handle() : 0;
    }
    location_ = module_.locations.size();
    module_.locations.push_back(location);
    if (marker.type()) markers_with_ids_.push_back(marker);
  }

  void place_in_block(Inst inst, Op op, Effects kind) {
    if (one_of(op, Op::Label, Op::Function, Op::FunctionEnd, Op::FunctionParameter))
      reject("{} stands inside a block, which must first end with a terminator", op_name());
    if (kind.has(Effect::IsType, Effect::IsConstant, Effect::IsSpecConstant, Effect::IsAnnotation))
      reject("{} stands inside a function", op_name());
    if (has_merge_ && !one_of(op, Op::Branch, Op::BranchConditional, Op::Switch))
      reject("a merge instruction must stand directly before a branch, not {}", op_name());
    if (one_of(op, Op::SelectionMerge, Op::LoopMerge)) {
      inst.record().parent = block_.handle();
      block_.body().head = inst.handle();
      has_merge_ = true;
      return;
    }
    if (op == Op::Phi && block_.last() && !block_.last().is(Op::Phi)) {
      place_late_phi(inst);
      return;
    }
    module_.insert(inst.handle(), block_.handle(), 0);
    if (kind.has(Effect::IsTerminator)) {
      block_ = {};
      has_merge_ = false;
      location_ = 0;
    }
  }

  // OpenCL.DebugInfo.100 may stand among phis. The IR keeps them together.
  void place_late_phi(Inst phi) {
    Inst before = block_.last();
    while (before.previous().has(Trait::DebugInfo)) before = before.previous();
    if (!before.has(Trait::DebugInfo) || (before.previous() && !before.previous().is(Op::Phi)))
      reject("OpPhi must stand at the start of its block");
    module_.insert(phi.handle(), block_.handle(), before.handle());
  }

  bool is_debug_instruction(Inst inst) const {
    return inst.has(Trait::DebugInfo) || (inst.as<ExtInst>() && is_debug_info(source_->ext_set()));
  }

  void place_in_function(Inst inst) {
    if (inst.is(Op::Label)) {
      module_.give_body(inst.handle());
      module_.insert(inst.handle(), function_.handle(), 0);
      block_ = Block(inst);
      for (const Inst early : early_debug_info_) module_.insert(early.handle(), block_.handle(), 0);
      early_debug_info_.clear();
    } else if (is_debug_instruction(inst) && function_.entry()) {
      const Block before = function_.last_block();
      module_.insert(inst.handle(), before.handle(), before.last().handle());
    } else if (is_debug_instruction(inst)) {
      early_debug_info_.push_back(inst);
    } else if (inst.is(Op::FunctionParameter) && !function_.entry()) {
      module_.insert(inst.handle(), function_.parameter_holder().handle(), 0);
    } else if (inst.is(Op::FunctionEnd) && early_debug_info_.empty()) {
      function_.body().index = inst.handle();
      function_ = {};
      location_ = 0;
    } else {
      reject("{} stands in a function but outside any block", op_name());
    }
  }

  void place_in_section(Inst inst, Op op, Effects kind) {
    if (kind.has(Effect::IsTerminator) ||
        one_of(op, Op::Label, Op::Phi, Op::FunctionParameter, Op::FunctionEnd, Op::LoopMerge,
               Op::SelectionMerge, Op::FunctionCall))
      reject("{} stands outside a function", op_name());
    if (one_of(op, Op::Function, Op::GraphEntryPointARM, Op::GraphARM) && first_local_ == kNoHandle)
      first_local_ = inst.handle();

    Section section = is_before_globals(section_of(op)) ? section_of(op) : Section::Globals;
    const bool is_declaration = kind.has(Effect::IsType, Effect::IsConstant) || op == Op::Undef;
    if (section == Section::Globals && first_local_ != kNoHandle && !is_declaration)
      section = Section::Functions;
    module_.insert(inst.handle(), raw(section), 0);

    if (kind.has(Effect::IsAnnotation)) {
      module_.attach_annotation(inst, module_.at(resolve(source_->word(1))));
    } else if (is_declaration) {
      inst.record().traits |= raw(Trait::Untracked);
      if (kind.has(Effect::IsType)) declare_type(Type(inst));
    } else if (op == Op::Function) {
      begin_function(Function(inst));
    } else if (section < Section::Sources) {
      note_feature(inst);
    } else if (section == Section::Functions) {
      forward_users_.push_back(inst);
    }
  }

  void declare_type(Type type) {
    const auto require_type = [&](Inst part) {
      const Op op = view_.instructions()[part.handle() - kLastSection - 1].op();
      // Only a pointer may be named before its definition, so no type contains itself.
      const bool is_ready = part.handle() < type.handle() || type.is_pointer() ||
                            one_of(op, Op::TypePointer, Op::TypeUntypedPointerKHR);
      if (!is_type(op) || !is_ready)
        reject("{} needs a type that is declared before it", op_name());
    };
    if (type.is(Op::TypeStruct, Op::TypeFunction)) type.for_each_id(require_type);
    if (const Type element = type.element(0)) require_type(element);
    if (const Type pointee = type.pointee()) require_type(pointee);
    if ((type.is_int() || type.is_float()) && type.width() == 0)
      reject("{} has no bits", op_name());
    if (type.is_vector() && (type.lanes() < 1 || type.lanes() > binary::kMaxInstructionWords))
      reject("a vector cannot have {} components", type.lanes());
    module_.derive_type_traits(type);
  }

  void begin_function(Function function) {
    const Handle holder = module_.create(Op::Nop, 0, {});
    module_.give_body(holder);
    module_.record(holder).parent = function.handle();
    module_.give_body(function.handle());
    function.body().head = holder;
    function_ = function;
  }

  void note_feature(Inst inst) {
    Features& features = module_.features;
    if (inst.is(Op::Capability)) {
      grammar::declare(features.capabilities, static_cast<Capability>(inst.word(0)));
    } else if (inst.is(Op::Extension)) {
      const std::optional<Extension> known = grammar::find_extension(source_->string(1));
      if (known) features.extensions.insert(*known);
      // With these two, the body of a function need not be what a call of it runs.
      features.has_unknown_extension |= !known || one_of(*known, Extension::SPV_AMD_weak_linkage,
                                                         Extension::SPV_SAMSUNG_intrinsic);
    } else if (inst.is(Op::ExtInstImport)) {
      inst.record().extra = raw(source_->ext_set());
      features.has_debug_info |= is_debug_info(source_->ext_set());
    } else if (const auto entry_point = inst.as<EntryPoint>()) {
      features.has_fragment_shader |= entry_point.model() == ExecutionModel::Fragment;
    } else if (inst.is(Op::MemoryModel)) {
      features.addressing = static_cast<AddressingModel>(inst.word(0));
    } else if (const auto declaration = inst.as<ModeDeclaration>()) {
      features.reconverges_maximally |=
          declaration.mode() == ExecutionMode::MaximallyReconvergesKHR;
    }
  }

  static Function function_of(Inst inst) {
    if (inst.is_global()) return {};
    return inst.is(Op::Label) ? Block(inst).function() : inst.block().function();
  }

  void check_visible(Inst value, Function from) const {
    if (!value.is_global() && function_of(value) != from)
      reject("{} uses id {}, which belongs to another function", op_name(), value.id());
  }

  static bool takes_label(Inst user, uint32_t index) {
    if (user.is(Op::Phi)) return index % 2 == 1;
    if (user.is(Op::BranchConditional, Op::Switch)) return index != 0;
    return user.is(Op::Branch, Op::SelectionMerge, Op::LoopMerge);
  }

  // A non-semantic instruction may name any id, but no pass expects that of a block, or of a
  // function's value from outside.
  static void release_foreign_operands(Inst user, Function function) {
    for (uint32_t i = 0; i < user.operand_count(); ++i) {
      if (!user.is_id(i) || user.operand(i).is_global()) continue;
      if (!function || user.operand(i).is(Op::Label)) user.set_operand(i, user.type());
    }
  }

  void check_forward_references(Inst user) {
    source_ = &view_.instructions()[user.handle() - kLastSection - 1];
    const Function function = function_of(user);
    if (function) user.for_each_id([&](Inst value) { check_visible(value, function); });
    if (is_non_semantic(source_->ext_set()) && user.type())
      release_foreign_operands(user, function);

    for (uint32_t i = 0; i < user.operand_count() && function; ++i) {
      if (user.is_id(i) && user.operand(i).is(Op::Label) && !takes_label(user, i))
        reject("{} needs a value, and id {} is a label", op_name(), user.operand(i).id());
    }

    const auto require_block = [&](Inst target) {
      if (!target.is(Op::Label))
        reject("{} needs a label, and id {} is not one", op_name(), target.id());
    };
    const auto require_later_block = [&](Inst target) {
      require_block(target);
      if (target == function.entry()) reject("{} targets a function's first block", op_name());
    };
    if (const auto terminator = user.as<Terminator>()) {
      terminator.for_each_successor(require_later_block);
    } else if (user.is(Op::SelectionMerge, Op::LoopMerge)) {
      user.for_each_id(require_later_block);
    } else if (const auto phi = user.as<Phi>()) {
      for (uint32_t input = 0; input < phi.input_count(); ++input)
        require_block(phi.predecessor(input));
    } else if (const auto call = user.as<Call>()) {
      check_call(call);
    } else if (const auto entry_point = user.as<EntryPoint>()) {
      require_function(entry_point.function());
    }
  }

  void require_function(Inst callee) const {
    if (!callee.is(Op::Function))
      reject("{} needs a function, and id {} is not one", op_name(), callee.id());
  }

  void check_call(Call call) const {
    require_function(call.callee());
    uint32_t count = 0;
    for ([[maybe_unused]] const Inst parameter : call.callee().parameters()) ++count;
    if (count != call.argument_count())
      reject("OpFunctionCall passes {} arguments to {} parameters", call.argument_count(), count);
  }

  static constexpr Handle kNoHandle = UINT32_MAX;

  const binary::View& view_;
  Module& module_;
  const InstView* source_ = nullptr;
  Function function_;
  Block block_;
  bool has_merge_ = false;
  uint32_t location_ = 0;
  Handle first_local_ = kNoHandle;
  // Debug information may stand before and between blocks. The IR keeps it inside them.
  Vec<Inst, 4> early_debug_info_;
  // Checked at the end, when everything that they name has been read.
  Vec<Inst, 64> forward_users_;
  Vec<Inst, 4> markers_with_ids_;
};

}  // namespace

void load(const binary::View& view, Module& module) { Loader(view, module).run(); }

}  // namespace spur::ir
