// What a stage computes from its inputs alone, the stage before can compute as well. Of all such
// values, the fewest are handed on that the rest of the stage can be computed from.
#include <algorithm>
#include <set>

#include "analysis/cfg.hpp"
#include "passes/interface/stage_variables.hpp"
#include "pipeline/gather.hpp"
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
    if (like && !last_store->is_beside(*operand.last_store)) return false;
    if (varies && operand.varies &&
        ((like->format.input_qualities ^ operand.like->format.input_qualities) & ~kRelaxed) != 0)
      return false;
    if (!like || last_store->order < operand.last_store->order) last_store = operand.last_store;
    if (!like || (operand.varies && !varies)) like = operand.like;
    varies |= operand.varies;
    return true;
  }

  const Signal* like = nullptr;        // It would travel as this one does. Null if it takes none.
  const Source* last_store = nullptr;  // Of the signals that it takes.
  bool varies = false;                 // From vertex to vertex.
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
  explicit BackwardMotion(const Link& link) : link_(link), demands_(link.inputs.module) {}

  bool run() {
    for (const Varying& input : link_.inputs.varyings) {
      if (input.is_arrayed || input.is_whole) continue;
      for (const Access& access : input.accesses) add_load(input, access);
    }
    if (values_.empty()) return false;
    for (const Block block : Cfg::of(link_.inputs.entry_point.function()).dominator_order()) {
      for (const Inst inst : block.insts()) add_operation(inst);
    }
    for (const Inst value : values_) {
      for (const Use use : value.uses()) {
        if (!facts_.contains(use.user().handle())) graph_.make_sink(facts_of(value).node);
      }
    }
    const std::vector<bool> is_cut = std::move(graph_).find();
    std::erase_if(values_, [&](Inst value) { return !is_cut[facts_of(value).node]; });
    hand_on_values();
    return !values_.empty();
  }

 private:
  const Facts& facts_of(Inst value) const { return facts_.at(value.handle()); }

  void add_load(const Varying& input, const Access& access) {
    const Type type = access.inst.type();
    if (!type.lane_type().is_scalar() || type.lane_type().width() != 32 ||
        values_.size() == kMostValues)
      return;
    Facts facts;
    std::vector<const Signal*> signals(type.lanes());
    for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
      if (!demands_.needs(access.inst, lane)) continue;
      const auto found = link_.signals.find(input.cells[access.first_cell + lane].place);
      if (found == link_.signals.end()) return;
      const Signal& signal = found->second;
      if (!signal.source ||
          (link_.is_interpolated(signal.format) && !link_.backwards.has_loose_floats()) ||
          !facts.add({&signal, &*signal.source, !is_uniform(trace(signal.source->origin()).value)}))
        return;
      signals[lane] = &signal;
    }
    if (!facts.like) return;
    facts.node = graph_.add_node(NarrowestCut::kUncuttable);
    for (const Signal* signal : signals) {
      if (!signal) continue;
      const auto [known, is_new] = nodes_.emplace(signal, kNoNode);
      if (is_new) known->second = graph_.add_source();
      graph_.add_edge(known->second, facts.node);
    }
    facts_[access.inst.handle()] = facts;
    values_.push_back(access.inst);
    loads_[access.inst.handle()] = std::move(signals);
  }

  void add_operation(Inst inst) {
    const Transplanter& backwards = link_.backwards;
    if (inst.is(Op::Load) && backwards.is_shared(inst)) facts_[inst.handle()] = {};
    if (values_.size() == kMostValues || !backwards.can_repeat_operation(inst)) return;
    Facts facts;
    bool can_move = true;
    inst.for_each_id([&](Inst operand) {
      if (operand.is_global() && backwards.is_shared(operand)) facts_[operand.handle()] = {};
      can_move = can_move && facts_.contains(operand.handle()) && facts.add(facts_of(operand));
    });
    if (!can_move || facts.depth > kDeepest) return;
    const auto varies = [&](uint32_t index) { return facts_of(inst.operand(index)).varies; };
    if (facts.varies && link_.is_interpolated(facts.like->format) && !is_affine(inst, varies))
      return;
    if (facts.like) {
      facts.node = graph_.add_node(weight_of(inst));
      inst.for_each_id([&](Inst operand) {
        if (facts_of(operand).like) graph_.add_edge(facts_of(operand).node, facts.node);
      });
      values_.push_back(inst);
    }
    facts_[inst.handle()] = facts;
  }

  uint32_t weight_of(Inst value) {
    const Type scalar = value.type().lane_type();
    if (!scalar.is_float() && !scalar.is_int()) return NarrowestCut::kUncuttable;
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < value.type().lanes(); ++lane)
      lanes += demands_.needs(value, lane);
    return lanes;
  }

  void hand_on_values() {
    std::set<uint32_t> in_use;
    for (const Group& group : link_.groups) group.add_locations_to(in_use);
    uint32_t location = 0;
    // One value may be an operand of another, so all are repeated before any is replaced.
    std::vector<Place> places;
    for (const Inst value : values_) {
      while (in_use.contains(location)) ++location;
      places.push_back({location++});
      write(value, places.back());
    }
    for (size_t i = 0; i < values_.size(); ++i) {
      const Inst value = values_[i];
      const Signal& like = *facts_of(value).like;
      const Variable input = declare(link_.inputs, *like.input, value.type(), places[i],
                                     qualities_for(value, like.format.input_qualities));
      value.replace_uses_with(
          Gatherer(Builder::before(value), value).make(Op::Load, value.type(), {input}));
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
    const Access& store = *facts.last_store->store;
    const Builder here = Builder::before(store.inst);
    Transplanter::Copies copies;
    supply_loads(value, here, copies);
    const Inst result = link_.backwards.repeat(value, here, copies);
    const Variable output = declare(link_.outputs, *facts.like->output, result.type(), place,
                                    qualities_for(value, facts.like->format.output_qualities));
    here.store(store.vertex_chain
                   ? here.access_chain(result.type(), output, {store.vertex_chain.index(0)})
                   : Inst(output),
               result);
  }

  // Gives each load of an input that `root` depends on the value that the earlier stage stores.
  void supply_loads(Inst root, const Builder& here, Transplanter::Copies& copies) const {
    InstSet seen(root.module());
    for (Vec<Inst> pending = {root}; !pending.empty();) {
      const Inst value = pending.pop();
      if (!facts_of(value).like || !seen.insert(value)) continue;
      if (!value.is(Op::Load)) {
        value.for_each_id([&](Inst operand) { pending.push_back(operand); });
        continue;
      }
      Vec<Origin> lanes;
      for (const Signal* signal : loads_.at(value.handle()))
        lanes.push_back(signal ? signal->source.value().origin() : Origin{});
      copies[value.handle()] =
          Gatherer(here, {}).gather(link_.backwards.counterpart_of(value.type()), lanes);
    }
  }

  const Link& link_;
  Demands demands_;
  NarrowestCut graph_;
  std::map<const Signal*, Node> nodes_;
  std::map<Handle, Facts> facts_;
  std::map<Handle, std::vector<const Signal*>> loads_;  // Null for a lane that is not needed.
  std::vector<Inst> values_;                            // Those with a node.
};

}  // namespace

bool move_arithmetic_back(const Link& link) {
  return link.may_change_code_of_reader() && BackwardMotion(link).run();
}

}  // namespace spur::pipeline
