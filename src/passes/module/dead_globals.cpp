#include "passes/module/dead_globals.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "edit/interface.hpp"
#include "ir/preamble.hpp"
#include "semantics/storage.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_variable(Inst inst) { return inst.is(Op::Variable, Op::UntypedVariableKHR); }

bool is_counter_buffer_link(Inst annotation) {
  return annotation.is(Op::DecorateId) &&
         Annotation(annotation).kind() == Decoration::CounterBuffer;
}

// A WorkgroupSize constant overrides the LocalSize of every entry point, unless all say the same.
bool repeats_local_size(Inst size) {
  constexpr uint32_t kDimensions = 3;
  if (!size.is(Op::ConstantComposite) || size.operand_count() != kDimensions) return false;
  InstSet agreeing(size.module());
  for (const auto declaration : size.module().section<ModeDeclaration>(Section::ExecutionModes)) {
    if (declaration.mode() != ExecutionMode::LocalSize) continue;
    for (uint32_t i = 0; i < kDimensions; ++i) {
      if (index_value(size.operand(i)) != declaration.word(ModeDeclaration::kFirstArgument + i))
        return false;
    }
    agreeing.insert(declaration.function());
  }
  bool has_entry_point = false;
  for (const auto entry_point : size.module().section<EntryPoint>(Section::EntryPoints)) {
    if (!agreeing.contains(entry_point.function())) return false;
    has_entry_point = true;
  }
  return has_entry_point;
}

class GlobalCollector {
 public:
  GlobalCollector(Module& module, const PassSettings& settings, DeadGlobalsPolicy policy)
      : module_(module),
        settings_(settings),
        policy_(policy),
        marks_(module.end_handle()),
        has_id_decorations_(module.may_contain(Op::DecorateId, Op::MemberDecorateIdEXT)) {}

  bool run() {
    for (const Inst entry_point : module_.section(Section::EntryPoints))
      keep_interface(entry_point);
    for (const Inst mode : module_.section(Section::ExecutionModes)) keep_inputs(mode);
    if (module_.may_contain(Op::ConditionalCapabilityINTEL, Op::ConditionalExtensionINTEL)) {
      for (const Section section : {Section::Capabilities, Section::Extensions}) {
        for (const Inst declaration : module_.section(section)) keep_inputs(declaration);
      }
    }
    if (module_.may_contain(Op::AliasDomainDeclINTEL, Op::AliasScopeDeclINTEL,
                            Op::AliasScopeListDeclINTEL)) {
      for (const Inst inst : module_.section(Section::Decorations)) {
        if (!effects(inst.op()).has(Effect::IsAnnotation)) keep_inputs(inst);
      }
    }
    for (const Inst inst : module_.section(Section::Functions)) {
      keep_inputs(inst);
      if (const auto function = inst.as<Function>()) keep_body(function);
    }
    // Backwards, nearly every global is met after all its users.
    for (Inst global = module_.at(module_.body(Section::Globals).last); global;
         global = global.previous()) {
      if (is_live(global) || is_root(global)) {
        marks_[global.handle()] = Mark::Live;
        keep_inputs(global);
      } else {
        marks_[global.handle()] = Mark::PassedOver;
        passed_over_.push_back(global.handle());
      }
    }
    while (!revived_.empty()) keep_inputs(module_.at(revived_.pop()));
    return sweep();
  }

 private:
  enum class Mark : uint8_t { Unseen, Live, PassedOver };

  bool is_root(Inst global) const {
    if (global.has(Trait::Linkage) && is_exported(global)) return true;
    if (const auto variable = global.as<AnyVariable>()) {
      // Before SPIR-V 1.4, no entry point lists a payload.
      return !policy_.variables || is_preserved(variable) ||
             (!connects_stages(variable.storage()) && !may_delete_unused_variable(variable));
    }
    const Effects kind = effects(global.op());
    if (kind.has(Effect::IsType)) return !policy_.types;
    if (kind.has(Effect::IsDebugInfo)) return !global.is(Op::DebugInlinedAt);
    if (kind.has(Effect::Writes)) return !global.is(Op::TypeForwardPointer);
    return !policy_.constants || (global.has(Trait::BuiltIn) && !repeats_local_size(global)) ||
           (settings_.preserve_spec_constants && global.decoration(Decoration::SpecId));
  }

  bool is_preserved(Inst variable) const {
    return settings_.preserve_bindings && (variable.decoration(Decoration::DescriptorSet) ||
                                           variable.decoration(Decoration::Binding));
  }

  void keep_interface(Inst entry_point) {
    const bool keeps_all = settings_.preserve_interface || !policy_.trims_interfaces ||
                           !entry_point.is(Op::EntryPoint) ||
                           module_.features.has(Capability::GeometryShaderPassthroughNV);
    entry_point.for_each_id([&](Inst listed) {
      if (keeps_all || !is_variable(listed) ||
          (AnyVariable(listed).storage() == StorageClass::Output && !policy_.outputs) ||
          !may_delete_unused_variable(listed))
        keep(listed);
    });
  }

  void keep(Handle handle) {
    if (std::exchange(marks_[handle], Mark::Live) == Mark::PassedOver) [[unlikely]]
      revived_.push_back(handle);
  }
  void keep(Inst inst) { keep(inst.handle()); }

  void keep_inputs(Inst inst) {
    const Record& record = inst.record();
    keep(record.type);
    if (record.op == Op::DebugGlobalVariable) {
      inst.for_each_id([&](Inst operand) { keep(is_variable(operand) ? Inst() : operand); });
    } else {
      for (const Slot& slot : module_.slots_of(record)) {
        if (slot.user != 0) keep(slot.value);
      }
    }
    if (record.location != kept_location_) keep_location(record.location);
    if (has_id_decorations_ && inst.is_decorated()) {
      for (const Inst annotation : inst.annotations()) {
        if (!is_counter_buffer_link(annotation)) annotation.for_each_id([&](Inst id) { keep(id); });
      }
    }
    // These continue the instruction before them.
    if (one_of(record.op, Op::TypeStructContinuedINTEL, Op::ConstantCompositeContinuedINTEL,
               Op::SpecConstantCompositeContinuedINTEL))
      keep(inst.previous());
  }

  void keep_location(uint32_t location) {
    kept_location_ = location;
    for (const Handle handle :
         {module_.locations[location].line, module_.locations[location].scope}) {
      if (handle == 0) continue;
      const Inst marker = module_.at(handle);
      if (marker.type()) keep(marker.type());
      marker.for_each_id([&](Inst operand) { keep(operand); });
    }
  }

  void keep_body(Function function) {
    for (const Inst parameter : function.parameters()) keep_inputs(parameter);
    if (has_id_decorations_) {
      for (const Block block : function.blocks()) keep_inputs(block);
    }
    if (has_id_decorations_ || module_.locations.size() > 1 || module_.features.has_debug_info)
      return for_each_inst(function, [&](Inst inst) { keep_inputs(inst); });
    // Nothing has been passed over yet, and operands are all that such code names.
    Mark* const marks = marks_.data();
    for_each_inst(function, [&](Inst inst) {
      marks[inst.type().handle()] = Mark::Live;
      for (const Slot& slot : inst.slots()) marks[slot.user != 0 ? slot.value : 0] = Mark::Live;
    });
  }

  // What sweeping itself adds, such as DebugInfoNone, is live.
  bool is_live(Inst inst) const {
    return inst.handle() >= marks_.size() || marks_[inst.handle()] == Mark::Live;
  }

  bool sweep() {
    bool changed = remove_from_interfaces(module_, [&](Inst listed) { return !is_live(listed); });
    if (has_id_decorations_) {
      for (const Inst annotation : module_.section(Section::Decorations)) {
        if (is_counter_buffer_link(annotation) && !is_live(Annotation(annotation).argument()))
          annotation.erase();
      }
    }
    while (!passed_over_.empty()) {
      const Inst global = module_.at(passed_over_.pop());
      if (is_live(global.is(Op::TypeForwardPointer) ? ForwardPointer(global).pointer_type()
                                                    : global))
        continue;
      global.erase();
      changed = true;
    }
    return changed;
  }

  Module& module_;
  const PassSettings& settings_;
  DeadGlobalsPolicy policy_;
  Vec<Mark, 3072> marks_;  // By handle.
  bool has_id_decorations_;
  uint32_t kept_location_ = 0;
  Vec<Handle, 64> passed_over_;
  Vec<Handle> revived_;
};

}  // namespace

bool remove_dead_functions(Module& module) {
  bool has_hidden_function = false;
  for (const Function function : module.functions()) {
    has_hidden_function = !is_externally_visible(function);
    if (has_hidden_function) break;
  }
  if (!has_hidden_function) return false;
  const CallGraph calls(module);
  bool changed = false;
  for (const Function function : module.functions()) {
    if (calls.is_reachable(function)) continue;
    function.erase();
    changed = true;
  }
  return changed;
}

bool remove_dead_imports(Module& module) {
  bool uses_glsl = false;
  for (const Function function : module.functions())
    for_each_inst(function, [&](Inst inst) { uses_glsl |= is_glsl(inst.op()); });
  for (const Inst global : module.globals()) uses_glsl |= is_glsl(global.op());
  bool changed = false;
  for (const Inst import : module.section(Section::Imports)) {
    if (uses_glsl || import.record().extra != raw(ExtSet::Glsl) || import.is_used()) continue;
    import.erase();
    changed = true;
  }
  return changed;
}

bool remove_dead_globals(Module& module, const PassSettings& settings, DeadGlobalsPolicy policy) {
  return GlobalCollector(module, settings, policy).run();
}

}  // namespace spur::passes
