// Which values of a plan may follow from the constants, and what their users ask of them.
#include <algorithm>

#include "edit/declarations.hpp"
#include "fold/constants.hpp"
#include "ir/chain.hpp"
#include "ir/preamble.hpp"
#include "specialize/plan.hpp"

namespace spur::specializing {
namespace {

using ir::Inst;
using ir::Type;

// Whether the member could grow without running into another.
bool is_last_in_memory(Type type, uint32_t member) {
  uint32_t own = 0;
  uint32_t largest = 0;
  for (const ir::Annotation annotation : type.annotations()) {
    if (!annotation.is_of_member() || annotation.kind() != Decoration::Offset) continue;
    if (annotation.member() == member) own = annotation.value();
    largest = std::max(largest, annotation.value());
  }
  return own == largest;
}

// The types whose size bears on some rule: those of values, of a stage's interface, and of what
// has something after it in memory.
void find_tight_types(ir::Module& module, ir::InstSet& tight) {
  ir::for_each_record(module, [&](Inst inst) {
    if (inst.type() && !inst.type().is_pointer()) tight.insert(inst.type());
    if (inst.is(Op::CopyMemory)) tight.insert(ir::CopyMemory(inst).source().type().pointee());
  });
  for (Inst global = module.at(module.body(Section::Globals).last); global;
       global = global.previous()) {
    const Type type = global.as<Type>();
    if (type.is(Op::TypePointer)) {
      if (one_of(type.storage(), StorageClass::Input, StorageClass::Output))
        tight.insert(type.pointee());
    } else if (type.is_any_array()) {
      if (tight.contains(type) || type.decoration(Decoration::ArrayStride))
        tight.insert(type.element(0));
    } else if (type.is_struct() && (tight.contains(type) || type.has(ir::Trait::MemberOffset))) {
      for (uint32_t i = 0; i < type.operand_count(); ++i) {
        if (tight.contains(type) || i + 1 < type.operand_count() || !is_last_in_memory(type, i))
          tight.insert(type.element(i));
      }
    }
  }
}

bool takes_any_constant(Op op) {
  const grammar::Entry* entry = grammar::find(op);
  return one_of(op, Op::Store, Op::Variable, Op::FunctionCall, Op::ReturnValue, Op::SpecConstantOp,
                Op::SpecConstantComposite) ||
         (effects(op).is_pure() && !effects(op).has(Effect::IsDebugInfo) &&
          !(entry && entry->op_class == OpClass::Image));
}

class ValuePlanner {
 public:
  ValuePlanner(Plan& plan, const binary::View& view, ir::Module& module,
               std::span<const Inst> inst_of_id, bool strict_float)
      : plan_(plan),
        view_(view),
        module_(module),
        inst_of_id_(inst_of_id),
        floats_(module, strict_float),
        tight_(module) {}

  void run() {
    plan_.states.resize(plan_.nodes.size());
    find_tight_types(module_, tight_);
    for (NodeId id = 1; id < plan_.nodes.size(); ++id) plan_value(id);
    for (NodeId id = 1; id < plan_.nodes.size(); ++id) {
      for (const Use use : plan_.nodes[id].uses.of(plan_.uses)) plan_use(id, use);
      if (is_verbatim(id)) plan_.states[id] |= kVerbatim;
    }
  }

 private:
  Inst inst_of(NodeId id) const { return inst_of_id_[view_.instructions()[id - 1].result_id()]; }
  bool is_constant(NodeId id) const { return (plan_.states[id] & kPlain) != 0; }

  // Only the values inside functions give way to others.
  bool is_verbatim(NodeId id) const {
    const Node& node = plan_.nodes[id];
    const Block& block = plan_.blocks[node.block];
    if (node.may_vary || one_of(node.op, Op::Phi, Op::EntryPoint) ||
        (id == block.terminator && block.is_decidable))
      return false;
    return std::ranges::none_of(node.uses.of(plan_.uses), [&](Use use) {
      return plan_.nodes[use.node].may_vary && plan_.nodes[use.node].block != 0;
    });
  }

  void plan_value(NodeId id) {
    Node& node = plan_.nodes[id];
    if (node.op == Op::Function) has_decidable_branch_ = false;
    if (Block& block = plan_.blocks[node.block]; id == block.terminator && block.is_decidable) {
      const NodeId selector = plan_.uses[node.uses.first].node;
      block.is_decidable = plan_.nodes[selector].may_vary || is_constant(selector);
      has_decidable_branch_ |= block.is_decidable;
    }
    const Inst inst = inst_of(id);
    if (!inst || !inst.type()) return;
    node.is_non_uniform = inst.has(ir::Trait::NonUniform);
    if (inst.is_constant() && inst.is_global()) return plan_constant(id, inst);
    if (spec_id_of(inst)) {
      node.may_vary = true;
      return give_lanes(node, inst.type(), inst.type().is_bool() ? 1 : inst.type().width());
    }
    if (module_.features.has_unmodelled_extension) return;
    if (const std::optional<Step> step = step_of(id, inst)) {
      Range& steps = plan_.blocks[node.block].steps;
      if (steps.count++ == 0) steps.first = static_cast<uint32_t>(plan_.steps.size());
      plan_.steps.push_back(*step);
      node.may_vary = true;
      const std::optional<Shape> shape = fold::shape_of(inst.type());
      if (shape && shape->columns == 1 && fold::has_constants(inst.type()))
        give_lanes(node, inst.type(), shape->width);
    }
  }

  void give_lanes(Node& node, Type type, uint32_t width) {
    node.place = static_cast<uint32_t>(plan_.lanes.size());
    node.lanes = static_cast<uint8_t>(type.lanes());
    node.width = static_cast<uint8_t>(std::min(width, 64U));
    node.is_signed = type.is_signed();
    plan_.lanes.resize(plan_.lanes.size() + node.lanes);
  }

  void plan_constant(NodeId id, Inst constant) {
    plan_.states[id] = kPlain;
    const std::optional<Numbers> numbers = fold::numbers_of(constant);
    if (!numbers || numbers->columns != 1) return;
    Node& node = plan_.nodes[id];
    give_lanes(node, constant.type(), numbers->width);
    std::copy_n(numbers->lanes, node.lanes, plan_.lanes.begin() + node.place);
    plan_.states[id] |= kKnown;
  }

  std::optional<Step> step_of(NodeId id, Inst inst) const {
    const Node& node = plan_.nodes[id];
    const Block& block = plan_.blocks[node.block];
    const bool is_operation = inst.is(Op::SpecConstantOp);
    const Op op = is_operation ? ir::SpecOperation(inst).opcode() : inst.op();
    const uint32_t skipped = node.op == Op::ExtInst ? 2 : 1;
    const Step step{
        id, op, {node.uses.first + skipped, node.uses.count - skipped}, floats_.mode_of(inst)};
    if (op == Op::Phi) return block.may_join ? std::optional(step) : std::nullopt;

    const bool is_composite = op == Op::SpecConstantComposite;
    if (node.block == 0 ? !is_operation && !is_composite
                        : block.predecessors.count + block.is_start == 0)
      return std::nullopt;
    if (!effects(op).is_pure() || effects(op).has(Effect::IsDebugInfo, Effect::IsAccessChain) ||
        inst.next().is(Op::SpecConstantCompositeContinuedINTEL) ||
        inst.decoration(Decoration::SaturatedConversion) ||
        inst.decoration(Decoration::FPRoundingMode))
      return std::nullopt;
    if (is_composite) return step;
    const std::span<const Use> operands = step.operands.of(plan_.uses);
    if (operands.empty()) return std::nullopt;
    const auto varies = [&](Use use) {
      return plan_.nodes[use.node].may_vary && may_be_known(use.node);
    };
    const auto may_help = [&](Use use) { return varies(use) || is_constant(use.node); };
    if (op == Op::Select) return may_help(operands[0]) ? std::optional(step) : std::nullopt;
    if (!is_operation && std::ranges::none_of(operands, varies)) return std::nullopt;
    if (one_of(op, Op::LogicalAnd, Op::LogicalOr) || std::ranges::all_of(operands, may_help))
      return step;
    return std::nullopt;
  }

  // A phi must be looked at in any case, but is not worth following until some branch may fold.
  bool may_be_known(NodeId id) const {
    return plan_.nodes[id].op != Op::Phi || has_decidable_branch_;
  }

  void plan_use(NodeId user_id, Use use) {
    using Kind = Demand::Kind;
    const Node& user = plan_.nodes[user_id];
    Node& value = plan_.nodes[use.node];
    if (!value.may_vary) return;
    if (effects(user.op).has(Effect::IsAnnotation) && use.word == 1) return;
    const Inst inst = inst_of(user_id);
    const auto demand = [&](Kind kind) { plan_.demands.push_back({kind, user_id, use.node}); };
    if (is_type(user.op)) {
      if (user.op == Op::TypeArray) demand(Kind::ArrayLength);
      if (user.op != Op::TypeArray || tight_.contains(inst)) demand(Kind::Validation);
    } else if (is_workgroup_size(user_id, inst)) {
      demand(Kind::WorkgroupSize);
    } else if (ir::Chain::matches(user.op)) {
      const bool is_index = ir::AccessChain::matches(user.op);
      if (value.lanes != 0)
        value.guard = std::max(value.guard, is_index ? Guard::NotNegative : Guard::NoConstant);
    } else if (!takes_any_constant(inst ? inst.op() : user.op) && !is_float(inst_of(use.node))) {
      value.guard = Guard::NoConstant;
    }
  }

  bool is_workgroup_size(NodeId id, Inst inst) const {
    if (plan_.nodes[id].op == Op::ExecutionModeId)
      return plan_.words_of(id)[2] == raw(ExecutionMode::LocalSizeId);
    return inst.is(Op::SpecConstantComposite) && inst.has(ir::Trait::BuiltIn);
  }

  static bool is_float(Inst value) { return value.type().lane_type().is_float(); }

  Plan& plan_;
  const binary::View& view_;
  ir::Module& module_;
  std::span<const Inst> inst_of_id_;
  const fold::FloatPolicy floats_;
  ir::InstSet tight_;
  bool has_decidable_branch_ = false;  // So far in the current function.
};

}  // namespace

void plan_values(Plan& plan, const binary::View& view, ir::Module& module,
                 std::span<const Inst> inst_of_id, bool strict_float) {
  ValuePlanner(plan, view, module, inst_of_id, strict_float).run();
}

}  // namespace spur::specializing
