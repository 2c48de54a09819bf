// What a stage computes from its inputs alone, the stage before can compute as well. Of all such
// values, the fewest are handed on that the rest of the stage can be computed from.
//
// Values that differ only in the vertices that they come from share a node of the graph, since one
// output serves them all.
#include <algorithm>

#include "analysis/cfg.hpp"
#include "passes/interface/stage_variables.hpp"
#include "pipeline/blends.hpp"
#include "pipeline/link.hpp"
#include "pipeline/narrowest_cut.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

constexpr uint32_t kMostValues = 1024;
constexpr uint32_t kDeepest = 64;

// Of a value that the earlier stage can compute.
struct Facts {
  // False if the two cannot be computed in one place, or do not arrive in the same way.
  bool add(const Facts& operand) {
    depth = std::max(depth, operand.depth + 1);
    if (!operand.like) return true;
    if (like && last_store->stretch != operand.last_store->stretch) return false;
    if (varies && operand.varies &&
        (blend != operand.blend || store().vertex != operand.store().vertex ||
         ((like->format.input_qualities ^ operand.like->format.input_qualities) & ~kRelaxed) != 0))
      return false;
    if (!like || last_store->order < operand.last_store->order) last_store = operand.last_store;
    if (!like || (operand.varies && !varies)) {
      like = operand.like;
      blend = operand.blend;
    }
    varies |= operand.varies;
    return true;
  }
  const Source& store() const { return like->source.value(); }

  const Signal* like = nullptr;        // It would travel as this one does. Null if it takes none.
  const Source* last_store = nullptr;  // Of the signals that it takes.
  bool varies = false;                 // From vertex to vertex.
  Blend blend = Blend::None;           // If it comes from per-vertex inputs.
  uint32_t depth = 0;
  Node node = kNoNode;
};

// Whether interpolating its results gives what it makes of interpolated operands.
template <typename Varies>
bool is_affine(Inst inst, Varies&& varies) {
  switch (inst.op()) {
    case Op::FAdd:
    case Op::FSub:
    case Op::FNegate:
    case Op::CopyObject:
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::VectorShuffle: return true;
    case Op::Select: return !varies(0);
    case Op::FMul:
    case Op::Dot:
    case Op::VectorTimesScalar:
    case Op::VectorTimesMatrix:
    case Op::MatrixTimesVector:
    case Op::GlslFma: return !varies(0) || !varies(1);
    case Op::GlslFMix: return !varies(2) || (!varies(0) && !varies(1));
    default: return false;
  }
}

class BackwardMotion {
 public:
  explicit BackwardMotion(const Link& link)
      : link_(link),
        demands_(link.inputs.module),
        blends_(link.outputs.entry_point, link.inputs.entry_point) {}

  bool run() {
    for (const Varying& input : link_.inputs.varyings) {
      if (input.is_whole) continue;
      for (const Access& access : input.accesses) add_load(input, access);
    }
    if (values_.empty()) return false;
    for (const Block block : Cfg::of(link_.inputs.entry_point.function()).dominator_order()) {
      for (const Inst inst : block.insts()) add(inst);
    }
    for (const Inst value : values_) {
      for (const Use use : value.uses()) {
        if (!facts_.contains(use.user().handle())) graph_.make_sink(facts_of(value).node);
      }
    }
    const std::vector<bool> is_cut = std::move(graph_).find();
    std::erase_if(formulas_, [&](const Formula& formula) { return !is_cut[formula.node]; });
    hand_on_formulas();
    return !formulas_.empty();
  }

 private:
  // What the earlier stage would compute for each vertex.
  struct Formula {
    Node node;
    std::vector<Inst> values = {};  // Those that an operation gives, not a blend of others.
  };

  const Facts& facts_of(Inst value) const { return facts_.at(value.handle()); }

  void remember(Inst value, const Facts& facts) {
    facts_[value.handle()] = facts;
    if (facts.like) values_.push_back(value);
  }

  void add_load(const Varying& input, const Access& access) {
    const Type type = access.inst.type();
    if (!type.lane_type().is_scalar() || type.lane_type().width() != 32 ||
        values_.size() == kMostValues)
      return;
    const Blend blend =
        input.is_arrayed ? blends_.of_vertex(access.vertex_chain.index(0)) : Blend::None;
    Facts facts;
    std::vector<const Signal*> signals(type.lanes());
    for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
      if (!demands_.needs(access.inst, lane)) continue;
      const auto found = link_.signals.find(input.cells[access.first_cell + lane].place);
      if (found == link_.signals.end()) return;
      const Signal& signal = found->second;
      if (!signal.source ||
          (link_.is_interpolated(signal.format) && !link_.backwards.has_loose_floats()) ||
          !facts.add({&signal, &*signal.source, input.is_arrayed || !signal.is_steady, blend}))
        return;
      signals[lane] = &signal;
    }
    if (!facts.like) return;
    const auto [known, is_new] = load_nodes_.emplace(signals, kNoNode);
    if (is_new) {
      known->second = add_load_node(signals);
      models_[known->second] = access.inst;
      loads_[access.inst.handle()] = std::move(signals);
    }
    facts.node = known->second;
    remember(access.inst, facts);
  }

  Node add_load_node(std::span<const Signal* const> signals) {
    const Node node = graph_.add_node(NarrowestCut::kUncuttable);
    for (const Signal* signal : signals) {
      if (!signal) continue;
      const auto [known, is_new] = signal_nodes_.emplace(signal, kNoNode);
      if (is_new) known->second = graph_.add_source();
      graph_.add_edge(known->second, node);
    }
    return node;
  }

  void add(Inst inst) {
    if (inst.is(Op::Load) && link_.backwards.is_shared(inst)) remember(inst, {});
    if (values_.size() == kMostValues || !link_.backwards.can_repeat_operation(inst)) return;
    if (!add_operation(inst)) add_blend(inst);
  }

  bool add_operation(Inst inst) {
    Facts facts;
    bool can_move = true;
    inst.for_each_id([&](Inst operand) {
      if (operand.is_global() && link_.backwards.is_shared(operand)) remember(operand, {});
      can_move = can_move && facts_.contains(operand.handle()) &&
                 blends_.is_complete(facts_of(operand).blend) && facts.add(facts_of(operand));
    });
    if (!can_move || facts.depth > kDeepest) return false;
    const auto varies = [&](uint32_t index) { return facts_of(inst.operand(index)).varies; };
    const bool is_interpolated = facts.varies && (link_.is_interpolated(facts.like->format) ||
                                                  blends_.interpolates(facts.blend));
    if (is_interpolated && !is_affine(inst, varies)) return false;
    if (facts.like) {
      Formula& formula = formula_of(inst);
      formula.values.push_back(inst);
      facts.node = formula.node;
    }
    remember(inst, facts);
    return true;
  }

  Formula& formula_of(Inst inst) {
    std::vector<uint32_t> key = {raw(inst.op()), inst.type().handle(),
                                 inst.has(Trait::RelaxedPrecision)};
    for (uint32_t i = 0; i < inst.operand_count(); ++i) {
      const Node node = inst.is_id(i) ? facts_of(inst.operand(i)).node : kNoNode;
      key.insert(key.end(), {node, node == kNoNode ? inst.word(i) : 0});
    }
    const auto [known, is_new] = formula_numbers_.emplace(std::move(key), formulas_.size());
    if (!is_new) return formulas_[known->second];
    const Node node = graph_.add_node(weight_of(inst));
    inst.for_each_id([&](Inst operand) {
      if (facts_of(operand).like) graph_.add_edge(facts_of(operand).node, node);
    });
    models_[node] = inst;
    return formulas_.emplace_back(Formula{node});
  }

  void add_blend(Inst inst) {
    Facts facts;
    Vec<Blend> operands;
    Vec<Node> weights;
    for (uint32_t i = 0; i < inst.operand_count(); ++i) {
      const auto known = inst.is_id(i) ? facts_.find(inst.word(i)) : facts_.end();
      const Facts operand = known != facts_.end() ? known->second : Facts{};
      operands.push_back(operand.blend);
      if (operand.blend == Blend::None) {
        if (operand.like) weights.push_back(operand.node);
        continue;
      }
      if (facts.like && facts.node != operand.node) return;
      facts = operand;
    }
    facts.blend = blends_.made_by(inst, operands);
    if (facts.blend == Blend::None) return;
    for (const Node weight : weights) graph_.make_sink(weight);
    remember(inst, facts);
  }

  uint32_t weight_of(Inst value) {
    const Type scalar = value.type().lane_type();
    if (!scalar.is_float() && !scalar.is_int()) return NarrowestCut::kUncuttable;
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < value.type().lanes(); ++lane)
      lanes += demands_.needs(value, lane);
    return lanes;
  }

  void hand_on_formulas() {
    FreeLocations free(link_);
    // One value may be an operand of another, so all are repeated before any is replaced.
    std::vector<Place> places;
    for (const Formula& formula : formulas_)
      write(formula.values[0], places.emplace_back(free.take()));
    for (size_t i = 0; i < formulas_.size(); ++i) {
      const Inst first = formulas_[i].values[0];
      const Signal& like = *facts_of(first).like;
      const Variable input = declare(link_.inputs, *like.input, first.type(), places[i],
                                     qualities_for(first, like.format.input_qualities));
      for (const Inst value : formulas_[i].values)
        value.replace_uses_with(blends_.load(facts_of(value).blend, input, value));
    }
  }

  uint32_t qualities_for(Inst value, uint32_t qualities) const {
    if (!value.has(Trait::RelaxedPrecision)) qualities &= ~kRelaxed;
    // Interpolating equal numbers need not give them back, which would spoil a floor().
    const bool must_be_exact = !facts_of(value).varies || value.type().lane_type().is_int();
    return must_be_exact && link_.inputs.entry_point.model() == ExecutionModel::Fragment
               ? (qualities & ~kInterpolation) | kFlat
               : qualities;
  }

  static Variable declare(const Interface& side, const Varying& like, Type type, Place place,
                          uint32_t qualities) {
    if (like.is_arrayed) type = passes::array_of(type, like.variable.value_type().length());
    const Variable variable = add_varying(side.module, side.storage, type, place, qualities);
    side.entry_point.append_operand(variable);
    return variable;
  }

  void write(Inst value, Place place) {
    const Facts& facts = facts_of(value);
    const Builder here = Builder::before(facts.last_store->store->inst);
    Transplanter::Copies copies;
    const Inst result = compute(facts.node, here, copies);
    const Variable output = declare(link_.outputs, *facts.like->output, result.type(), place,
                                    qualities_for(value, facts.like->format.output_qualities));
    const AccessChain vertex_chain = facts.store().store->vertex_chain;
    here.store(vertex_chain ? here.access_chain(result.type(), output, {vertex_chain.index(0)})
                            : Inst(output),
               result);
  }

  // In the earlier stage, from the values that it stores.
  Inst compute(Node node, const Builder& here, Transplanter::Copies& copies) const {
    const Inst model = models_.at(node);
    if (const auto known = copies.find(model.handle()); known != copies.end()) return known->second;
    if (model.is(Op::Load)) {
      Vec<Origin> lanes;
      for (const Signal* signal : loads_.at(model.handle()))
        lanes.push_back(signal ? signal->source.value().origin() : Origin{});
      return copies[model.handle()] =
                 Gatherer(here, {}).gather(link_.backwards.counterpart_of(model.type()), lanes);
    }
    model.for_each_id([&](Inst operand) {
      if (facts_of(operand).like)
        copies[operand.handle()] = compute(facts_of(operand).node, here, copies);
    });
    return link_.backwards.repeat(model, here, copies);
  }

  const Link& link_;
  Demands demands_;
  Blends blends_;
  NarrowestCut graph_;
  std::map<Handle, Facts> facts_;
  std::vector<Inst> values_;     // Those with a node.
  std::map<Node, Inst> models_;  // The first of them for each node.
  std::map<const Signal*, Node> signal_nodes_;
  // A signal is null for a lane that is not needed.
  std::map<std::vector<const Signal*>, Node> load_nodes_;
  std::map<Handle, std::vector<const Signal*>> loads_;
  std::map<std::vector<uint32_t>, size_t> formula_numbers_;  // By operation and operands.
  std::vector<Formula> formulas_;
};

}  // namespace

bool move_arithmetic_back(const Link& link) {
  return link.may_change_code_of_reader() && BackwardMotion(link).run();
}

}  // namespace spur::pipeline
