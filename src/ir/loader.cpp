// Puts the loaded records into their sections, functions and blocks.
#include "ir/loader.hpp"

#include "grammar/classes.hpp"
#include "ir/loaded_records.hpp"
#include "ir/loaded_references.hpp"
#include "ir/ops.hpp"
#include "semantics/obligations.hpp"
#include "support/failure.hpp"

namespace spur::ir {
namespace {

using binary::InstView;

// Most instructions come in runs that go into one list and need the same treatment.
enum class Run : uint8_t { None = 0, Code = 1, Names = 2, Decorations = 4, Globals = 8 };

constexpr uint32_t runs_that_take(Op op, OpClass op_class) {
  if (one_of(op, Op::Name, Op::MemberName)) return raw(Run::Names);
  if (one_of(op, Op::Decorate, Op::MemberDecorate)) return raw(Run::Decorations);
  if (op == Op::Variable) return raw(Run::Code) | raw(Run::Globals);
  const Section section = section_of(op, op_class);
  if (section == Section::Globals) return raw(Run::Globals);
  const bool shapes_function = one_of(op_class, OpClass::ControlFlow, OpClass::Function);
  return section == Section::Functions && !shapes_function ? raw(Run::Code) : 0;
}

constexpr std::array<uint8_t, kOpLimit> kRuns = [] {
  // Higher opcodes are rare, and some of them end a block.
  constexpr uint32_t kCommonOpcodes = 512;
  std::array<uint8_t, kOpLimit> runs = {};
  for (const auto& [op, op_class] : grammar::kClasses) {
    if (raw(op) < kCommonOpcodes)
      runs[raw(op)] = static_cast<uint8_t>(runs_that_take(op, op_class));
  }
  for (uint32_t op = kFirstGlslOp; op < kFirstDebugOp; ++op) runs[op] = raw(Run::Code);
  return runs;
}();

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

    load_records(view_, module_, unsettled_);
    module_.loaded_end = module_.end_handle();
    for (Handle handle = handle_of_ordinal(1); handle < module_.loaded_end;) {
      const Run run = place_any(module_.at(handle));
      handle += kHandleStep;
      switch (run) {
        case Run::None: break;
        case Run::Code: handle = continue_run<Run::Code>(handle); break;
        case Run::Names: handle = continue_run<Run::Names>(handle); break;
        case Run::Decorations: handle = continue_run<Run::Decorations>(handle); break;
        case Run::Globals: handle = continue_run<Run::Globals>(handle); break;
      }
    }
    current_ = module_.loaded_end - kHandleStep;
    if (function_) reject("the last function has no OpFunctionEnd");
    if (module_.features.has_debug_info) module_.separate_debug_uses();
    for (const Handle user : unsettled_) check_references(view_, module_.at(user));
    // A marker is written anew wherever it is needed, so nothing can keep its id. Having no value,
    // it says no more than its type.
    for (const Inst marker : markers_with_ids_) marker.replace_uses_with(marker.type());
  }

 private:
  template <typename... Args>
  [[noreturn]] void reject(fmt::format_string<const Args&...> format, const Args&... args) const {
    fail_at(ErrorKind::InvalidModule, {.index = view_.word_offset_of(source())}, format, args...);
  }

  const InstView& source() const { return source_of(view_, current_); }
  std::string_view op_name() const { return grammar::name(source().op()); }

  // Gives the run that may follow `inst`.
  Run place_any(Inst inst) {
    current_ = inst.handle();
    Record& record = module_.record(inst.handle());
    const Op op = record.op;
    record.location = location_;
    if (one_of(op, Op::ConstantComposite, Op::CompositeConstruct)) check_constituents(inst);
    place(inst, op);
    if (block_) return !has_merge_ && block_.body().last == inst.handle() ? Run::Code : Run::None;
    switch (record.parent) {
      case handle_of(Section::Names): return Run::Names;
      case handle_of(Section::Decorations): return Run::Decorations;
      case handle_of(Section::Globals): return has_passed_globals_ ? Run::None : Run::Globals;
      default: return Run::None;
    }
  }

  // Appends instructions, from `handle` on, to the list that the one before them ends. Gives the
  // first that is not of the run.
  template <Run kRun>
  [[gnu::noinline]] Handle continue_run(Handle handle) {
    Record* record = &module_.record(handle);
    const Handle parent = record[-1].parent;
    const Handle end = module_.loaded_end;
    const uint32_t location = location_;
    for (; handle != end && has_any(kRuns[raw(record->op)], kRun);
         handle += kHandleStep, ++record) {
      record[-1].next = handle;
      record->previous = handle - kHandleStep;
      record->parent = parent;
      record->location = location;
      if (one_of(kRun, Run::Names, Run::Decorations)) {
        attach(module_.at(handle));
      } else if (record->op ==
                 (kRun == Run::Code ? Op::CompositeConstruct : Op::ConstantComposite)) {
        check_constituents(module_.at(current_ = handle));
      } else if (kRun == Run::Globals && is_type(record->op)) {
        declare_type(Type(module_.at(current_ = handle)));
      }
    }
    module_.body(parent).last = handle - kHandleStep;
    return handle;
  }

  // Its record has the target already.
  void attach(Inst annotation) {
    module_.attach_annotation(annotation, module_.target_of(annotation));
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

  static bool names_blocks_or_functions(Op op) {
    return one_of(op, Op::Branch, Op::BranchConditional, Op::Switch, Op::Phi, Op::SelectionMerge,
                  Op::LoopMerge, Op::FunctionCall);
  }

  // Most of these are listed already, and in order.
  void check_later(Inst user) {
    while (next_unsettled_ < unsettled_.size() && unsettled_[next_unsettled_] < user.handle())
      ++next_unsettled_;
    if (next_unsettled_ == unsettled_.size() || unsettled_[next_unsettled_] != user.handle())
      unsettled_.push_back(user.handle());
  }

  void place(Inst inst, Op op) {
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
    if (names_blocks_or_functions(op)) check_later(inst);
    if (one_of(op, Op::SelectionMerge, Op::LoopMerge)) {
      inst.edit().parent = block_.handle();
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
    return inst.has(Trait::DebugInfo) || (inst.as<ExtInst>() && is_debug_info(source().ext_set()));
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
    if (is_before_globals(section_of(op))) return place_before_globals(inst, section_of(op), kind);
    if (kind.has(Effect::IsTerminator) ||
        one_of(op, Op::Label, Op::Phi, Op::FunctionParameter, Op::FunctionEnd, Op::LoopMerge,
               Op::SelectionMerge, Op::FunctionCall))
      reject("{} stands outside a function", op_name());
    has_passed_globals_ |= one_of(op, Op::Function, Op::GraphEntryPointARM, Op::GraphARM);

    const bool is_declaration = kind.has(Effect::IsType, Effect::IsConstant) || op == Op::Undef;
    const Section section =
        has_passed_globals_ && !is_declaration ? Section::Functions : Section::Globals;
    module_.insert(inst.handle(), handle_of(section), 0);

    if (is_declaration) {
      // Only now is it clear that an OpUndef is global, and so keeps no uses.
      inst.edit().traits |= raw(Trait::Untracked);
      inst.edit().first_use = 0;
      if (kind.has(Effect::IsType)) declare_type(Type(inst));
    } else if (op == Op::Function) {
      begin_function(Function(inst));
    } else if (section == Section::Functions) {
      check_later(inst);
    }
  }

  void place_before_globals(Inst inst, Section section, Effects kind) {
    module_.insert(inst.handle(), handle_of(section), 0);
    if (kind.has(Effect::IsAnnotation)) {
      attach(inst);
    } else if (section < Section::Sources) {
      note_feature(inst);
    }
  }

  void declare_type(Type type) {
    const auto require_type = [&](Inst part) {
      const Op op = part.op();
      // Only a pointer may be named before its definition, so no type contains itself.
      const bool is_ready = part.handle() < type.handle() || type.is_pointer() ||
                            one_of(op, Op::TypePointer, Op::TypeUntypedPointerKHR);
      if (!is_type(op) || !is_ready)
        reject("{} needs a type that is declared before it", op_name());
    };
    switch (type.op()) {
      case Op::TypePointer: require_type(type.pointee()); break;
      case Op::TypeStruct:
      case Op::TypeFunction: type.for_each_id(require_type); break;
      case Op::TypeInt:
      case Op::TypeFloat:
        if (type.width() == 0) reject("{} has no bits", op_name());
        break;
      case Op::TypeVector:
        if (type.lanes() < 1 || type.lanes() > binary::kMaxInstructionWords)
          reject("a vector cannot have {} components", type.lanes());
        [[fallthrough]];
      default:
        if (const Type element = type.element(0)) require_type(element);
    }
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
      const std::optional<Extension> known = grammar::find_extension(source().string(1));
      if (known) features.extensions.insert(*known);
      features.has_unmodelled_extension |= !is_understood(known);
    } else if (inst.is(Op::ExtInstImport)) {
      inst.edit().extra = raw(source().ext_set());
      features.has_debug_info |= is_debug_info(source().ext_set());
    } else if (const auto entry_point = inst.as<EntryPoint>()) {
      check_later(inst);
      features.has_fragment_shader |= entry_point.model() == ExecutionModel::Fragment;
    } else if (inst.is(Op::MemoryModel)) {
      features.addressing = static_cast<AddressingModel>(inst.word(0));
    } else if (const auto declaration = inst.as<ModeDeclaration>()) {
      features.reconverges_maximally |=
          declaration.mode() == ExecutionMode::MaximallyReconvergesKHR;
    }
  }

  const binary::View& view_;
  Module& module_;
  Handle current_ = 0;
  Function function_;
  Block block_;
  bool has_merge_ = false;
  uint32_t location_ = 0;
  bool has_passed_globals_ = false;
  // Debug information may stand before and between blocks. The IR keeps it inside them.
  Vec<Inst, 4> early_debug_info_;
  // Checked at the end, when everything that they name has been read.
  Vec<Handle, 64> unsettled_;
  uint32_t next_unsettled_ = 0;  // The first that placing has not passed.
  Vec<Inst, 4> markers_with_ids_;
};

}  // namespace

void load(const binary::View& view, Module& module) { Loader(view, module).run(); }

}  // namespace spur::ir
