// The nodes of a plan, and what keeps each alive.
#include "specialize/plan.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/declarations.hpp"
#include "ir/writer.hpp"

namespace spur::specializing {
namespace {

// One walk then meets each block after all that lead to it, but for back edges.
void put_blocks_in_order(ir::Module& module) {
  for (const ir::Function function : module.functions()) {
    if (!function.entry()) continue;
    // What never runs may use values from anywhere, which another order could put after it.
    ir::remove_unreachable_blocks(function);
    Vec<ir::Block> order;
    order.append(ir::Cfg::of(function).order());
    for (uint32_t i = 1; i < order.size(); ++i) {
      if (order[i - 1].next() != order[i]) order[i].move_after(order[i - 1]);
    }
  }
}

class Planner {
 public:
  Planner(Plan& plan, ir::Module& module, const OptimizeOptions& options)
      : plan_(plan), module_(module), options_(options), view_(plan.words) {}

  void run() {
    inst_of_id_.resize(view_.header().bound);
    ir::for_each_record(module_, [&](ir::Inst inst) {
      if (inst.id() != 0 && inst.id() < inst_of_id_.size()) inst_of_id_[inst.id()] = inst;
    });
    plan_.node_of_id.resize(view_.header().bound);
    plan_.nodes.emplace_back();
    plan_.first_function = static_cast<NodeId>(view_.instructions().size() + 1);
    for (const binary::InstView& inst : view_.instructions()) add_node(inst);
    plan_blocks(plan_, view_, module_);
    plan_values(plan_, view_, module_, inst_of_id_, options_.strict_float);

    local_behind_.resize(plan_.nodes.size());
    for (const binary::InstView& inst : view_.instructions()) find_leader(inst);
    store_followers();
    std::ranges::sort(plan_.overridables, {}, &Overridable::spec_id);
  }

 private:
  NodeId node_of(const binary::InstView& inst) const { return view_.index_of(inst) + 1; }

  void add_node(const binary::InstView& inst) {
    Node node{view_.word_offset_of(inst), static_cast<uint16_t>(inst.word_count()), inst.op()};
    node.uses.first = static_cast<uint32_t>(plan_.uses.size());
    uint32_t end = inst.word_count();
    if (inst.op() == Op::EntryPoint)
      end = node.place = 3 + static_cast<uint32_t>(inst.string(3).size()) / 4 + 1;
    for (uint32_t word = 1; word < end; ++word) {
      const OperandKind kind = view_.kinds(inst)[word];
      if (!is_id(kind) || kind == OperandKind::IdResult) continue;
      const NodeId used = view_.ordinal_of(inst.word(word));
      if (inst.op() == Op::Phi || view_.instructions()[used - 1].op() != Op::Label)
        plan_.uses.push_back({used, word});
    }
    node.uses.count = static_cast<uint32_t>(plan_.uses.size()) - node.uses.first;
    if (inst.result_id() != 0) plan_.node_of_id[inst.result_id()] = node_of(inst);
    if (inst.op() == Op::Function)
      plan_.first_function = std::min(plan_.first_function, node_of(inst));
    plan_.nodes.push_back(node);
  }

  // 0 leads the roots.
  void follow(NodeId leader, NodeId follower) {
    if (leader == 0) return plan_.roots.push_back(follower);
    following_.emplace_back(leader, follower);
  }

  void find_leader(const binary::InstView& inst) {
    const NodeId node = node_of(inst);
    const Op op = inst.op();
    if (op == Op::Function) {
      function_ = node;
      function_always_lives_ =
          ir::is_externally_visible(ir::Function(inst_of_id_[inst.result_id()]));
      if (function_always_lives_) follow(0, node);
    } else if (effects(op).has(Effect::IsAnnotation) || op == Op::TypeForwardPointer) {
      follow(view_.ordinal_of(inst.word(1)), node);
      if (op == Op::Decorate && inst.word(2) == raw(Decoration::SpecId) &&
          spec_id_of(inst_of_id_[inst.word(1)]))
        plan_.overridables.push_back({inst.word(3), view_.ordinal_of(inst.word(1)), node});
    } else if (function_ != 0) {
      find_leader_in_function(inst);
    } else if (op == Op::EntryPoint) {
      follow(0, node);
      for (const uint32_t id : inst.words().subspan(plan_.nodes[node].place)) {
        if (stays_listed(inst_of_id_[id])) follow(0, view_.ordinal_of(id));
      }
    } else if (is_root(inst)) {
      follow(0, node);
      // Those without a result may continue the instruction before them.
      if (inst.result_id() == 0 && section_of(op) == Section::Globals) follow(0, node - 1);
    }
    if (op == Op::FunctionEnd) function_ = 0;
  }

  void find_leader_in_function(const binary::InstView& inst) {
    const NodeId node = node_of(inst);
    if (inst.op() == Op::Variable) local_behind_[node] = node;
    if (ir::AccessChain::matches(inst.op()))
      local_behind_[node] = local_behind_[view_.ordinal_of(inst.word(3))];
    if (inst.op() == Op::Store && inst.word_count() == 3 && understands_module() &&
        !module_.features.has_volatile_decoration) {
      if (const NodeId local = local_behind_[view_.ordinal_of(inst.word(1))])
        return follow(local, node);
    }
    const ir::Inst value = inst_of_id_[inst.result_id()];
    if (!value || value.is(Op::Label, Op::FunctionParameter) || !understands_module() ||
        !ir::may_delete(value))
      follow(function_always_lives_ ? 0 : function_, node);
  }

  bool understands_module() const { return !module_.features.has_unmodelled_extension; }

  bool stays_listed(ir::Inst variable) const {
    return options_.preserve_interface || !ir::is_global_variable(variable) ||
           ir::storage_of(variable) == StorageClass::Output ||
           module_.features.has(Capability::GeometryShaderPassthroughNV);
  }

  bool is_root(const binary::InstView& inst) const {
    const ir::Inst global = inst_of_id_[inst.result_id()];
    if (!global || !understands_module() || ir::is_exported(global)) return true;
    if (ir::is_global_variable(global)) {
      return !ir::may_delete_unused_variable(global) ||
             (options_.preserve_bindings && (global.decoration(Decoration::Binding) ||
                                             global.decoration(Decoration::DescriptorSet)));
    }
    if (global.is(Op::ExtInstImport)) return global.record().extra != raw(ExtSet::Glsl);
    if (is_type(global.op()) || global.is_undef()) return false;
    return !effects(global.op()).has(Effect::IsConstant, Effect::IsSpecConstant) ||
           global.has(ir::Trait::BuiltIn) ||
           (options_.preserve_spec_constants && spec_id_of(global));
  }

  void store_followers() {
    std::ranges::sort(following_);
    for (const auto& [leader, follower] : following_) {
      Range& range = plan_.nodes[leader].followers;
      if (range.count++ == 0) range.first = static_cast<uint32_t>(plan_.followers.size());
      plan_.followers.push_back(follower);
    }
  }

  Plan& plan_;
  ir::Module& module_;
  const OptimizeOptions& options_;
  const binary::View view_;
  std::vector<ir::Inst> inst_of_id_;
  std::vector<NodeId> local_behind_;  // The Function variable that a pointer leads into.
  std::vector<std::pair<NodeId, NodeId>> following_;
  NodeId function_ = 0;
  bool function_always_lives_ = false;
};

}  // namespace

void fill_plan(Plan& plan, ir::Module& module, const OptimizeOptions& options) {
  if (!module.features.has_unmodelled_extension) put_blocks_in_order(module);
  module.edited = true;
  ir::forget_ids(module);
  plan.words = ir::write(module, options.max_id_bound);
  std::make_unique<Planner>(plan, module, options)->run();
}

}  // namespace spur::specializing
