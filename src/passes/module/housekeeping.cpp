#include "passes/module/housekeeping.hpp"

#include <algorithm>
#include <bit>

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "ir/writer.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// The set that `inst` imports or belongs to.
ExtSet set_of(Inst inst) {
  if (const auto extended = inst.as<ExtInst>()) return extended.set();
  if (inst.has(Trait::DebugInfo)) inst = inst.at(inst.record().extra);
  return inst.is(Op::ExtInstImport) ? static_cast<ExtSet>(inst.record().extra) : ExtSet::Unknown;
}

// Also erases the extended instructions that use them, which can only be non-semantic.
template <typename Predicate>
bool erase_where(Module& module, Predicate&& is_doomed) {
  Vec<Inst> doomed;
  for_each_record(module, [&](Inst inst) {
    if (is_doomed(inst)) doomed.push_back(inst);
  });
  if (doomed.empty()) return false;
  for (const Inst inst : doomed) inst.set_operands({});
  while (!doomed.empty()) {
    const Inst inst = doomed.pop();
    for (const Use use : inst.uses()) {
      if (use.user().as<ExtInst>()) doomed.push_back(use.user());
    }
    inst.erase();
  }
  for (Location& location : module.locations) {
    if (module.has(location.line, Trait::Erased)) location.line = 0;
    if (module.has(location.scope, Trait::Erased)) location.scope = 0;
  }
  module.features.has_debug_info = false;
  for (const Inst import : module.section(Section::Imports))
    module.features.has_debug_info |= is_debug_info(set_of(import));
  return true;
}

bool is_reflection(Inst annotation) {
  return one_of(decoration_kind(annotation), Decoration::UserSemantic, Decoration::UserTypeGOOGLE,
                Decoration::CounterBuffer);
}

class IdChooser {
 public:
  explicit IdChooser(Module& module) : module_(module), hashes_(module) {
    uint32_t count = 0;
    for_each_record(module, [&](Inst inst) { count += inst.has(Trait::HasResult) ? 1 : 0; });
    // Most modules share the smallest range, and so their ids.
    claims_.resize(std::bit_ceil(std::max(count * 2, kSmallestRange)));
  }

  void run() {
    forget_ids(module_);
    for (const Section section : {Section::Imports, Section::Sources, Section::Globals}) {
      for (const Inst inst : module_.section(section)) choose(inst, content_hash(inst));
    }
    for (const Function function : module_.functions()) choose_in(function);
    module_.next_id = claims_.size() + 1;
  }

 private:
  static constexpr uint32_t kSmallestRange = 8192;

  uint32_t content_hash(Inst inst) const {
    uint32_t hash = hash_combine(raw(inst.op()), hashes_[inst.type()]);
    for (uint32_t i = 0; i < inst.operand_count(); ++i)
      hash = hash_combine(hash, inst.is_id(i) ? hashes_[inst.operand(i)] : inst.word(i));
    for (const char letter : name_of(inst)) hash = hash_combine(hash, static_cast<uint8_t>(letter));
    return hash;
  }

  // A local id depends only on its neighbours' opcodes, so that an edit changes few others.
  void choose_in(Function function) {
    choose(function, content_hash(function));
    const auto choose_local = [&](Inst inst) {
      uint32_t hash = hash_combine(hashes_[function], hashes_[inst.type()]);
      for (const Inst near : {inst.previous(), inst, inst.next()})
        hash = hash_combine(hash, raw(near.op()));
      choose(inst,
             inst.is(Op::Variable) ? hash_combine(hashes_[function], content_hash(inst)) : hash);
    };
    for (const Inst parameter : function.parameters()) choose_local(parameter);
    for (const Block block : function.blocks()) {
      choose_local(block);
      for (const Inst inst : block.insts()) choose_local(inst);
    }
  }

  // Each claim of a taken id leads somewhere new, so equal hashes do not form long chains.
  void choose(Inst inst, uint32_t hash) {
    if (!inst.has(Trait::HasResult)) return;
    hashes_.set(inst, hash);
    while (const uint32_t earlier = claims_[hash % claims_.size()]++)
      hash = hash_combine(hash, earlier);
    inst.record().id = hash % claims_.size() + 1;
  }

  Module& module_;
  SideTable<uint32_t> hashes_;
  Vec<uint32_t, 0> claims_;
};

}  // namespace

bool strip_debug(Module& module) {
  bool changed = remove_annotations(module, [](Inst it) { return !decoration_kind(it); });
  changed |= erase_where(module, [](Inst inst) {
    return inst.is(Op::Source, Op::SourceContinued, Op::SourceExtension, Op::ModuleProcessed,
                   Op::Line, Op::NoLine) ||
           is_debug_info(set_of(inst));
  });
  for (const Inst text : module.section(Section::Sources)) {
    if (text.is_used()) continue;
    text.erase();
    changed = true;
  }
  return changed;
}

bool strip_non_semantic(Module& module) {
  bool changed = remove_annotations(module, is_reflection);
  changed |= erase_where(module, [](Inst inst) { return is_non_semantic(set_of(inst)); });
  for (const Extension extension :
       {Extension::SPV_GOOGLE_hlsl_functionality1, Extension::SPV_GOOGLE_user_type,
        Extension::SPV_KHR_non_semantic_info, Extension::SPV_KHR_relaxed_extended_instruction})
    changed |= remove_extension(module, extension);
  for (const Inst decoration : module.section(Section::Decorations)) {
    if (decoration.is(Op::DecorateString, Op::MemberDecorateString)) return changed;
  }
  return remove_extension(module, Extension::SPV_GOOGLE_decorate_string) || changed;
}

bool fix_forward_references(Module& module) {
  InstSet is_defined(module);
  bool changed = false;
  const auto fix = [&](Inst inst) {
    if (is_non_semantic(set_of(inst))) {
      bool looks_ahead = false;
      inst.for_each_id([&](Inst operand) {
        looks_ahead |= !operand.is(Op::ExtInstImport) && is_non_semantic(set_of(operand)) &&
                       !is_defined.contains(operand);
      });
      const bool is_marked = inst.has(Trait::ForwardRefs) || inst.is(Op::ExtInstWithForwardRefsKHR);
      if (looks_ahead != is_marked) {
        changed = true;
        if (looks_ahead) require(module, Extension::SPV_KHR_relaxed_extended_instruction);
        if (inst.has(Trait::DebugInfo)) {
          inst.record().traits ^= raw(Trait::ForwardRefs);
        } else {
          inst.rewrite(is_marked ? Op::ExtInst : Op::ExtInstWithForwardRefsKHR,
                       inst.raw_operands());
        }
      }
    }
    is_defined.insert(inst);
  };
  for (const Inst global : module.globals()) fix(global);
  for (const Inst inst : module.section(Section::Functions)) {
    fix(inst);
    if (const auto function = inst.as<Function>()) for_each_inst(function, fix);
  }
  return changed;
}

bool compact_ids(Module& module) {
  forget_ids(module);
  return true;
}

bool canonicalize_ids(Module& module) {
  IdChooser(module).run();
  return true;
}

}  // namespace spur::passes
