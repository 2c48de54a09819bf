// Works out under which units' conditions each function and global must exist.
#include "link/variants.hpp"

#include "link/entry_points.hpp"
#include "link/signatures.hpp"
#include "support/failure.hpp"

namespace spur::linking {
namespace {

class VariantMerger {
 public:
  VariantMerger(Program& program, std::span<const Requirements> requirements)
      : program_(program),
        input_size_(program.size()),
        all_(low_bits(static_cast<uint32_t>(program.units.size()))),
        conditions_(program, requirements),
        presence_(program.size(), 0) {}

  void run(const Alternatives& alternatives) {
    for (const std::vector<Id>& functions : alternatives) {
      choose_among(functions);
      alternatives_of_[functions[0]] = functions;
    }
    for (const std::vector<Id>& entry_points : clashing_entry_points(program_))
      choose_among(entry_points);
    find_presence();
    decorate_globals_and_functions();
    dispatch_calls();
    rewrite_entry_points();
    // The extension must be declared before any conditional declaration.
    const std::vector<Id> capabilities = std::exchange(program_.section(Section::Capabilities), {});
    const std::vector<Id> extensions = std::exchange(program_.section(Section::Extensions), {});
    for (const Capability capability :
         {Capability::SpecConditionalINTEL, Capability::FunctionVariantsINTEL})
      program_.add(Section::Capabilities, 0, Draft(Op::Capability).literal(raw(capability)));
    program_.add(Section::Extensions, 0,
                 Draft(Op::Extension).string("SPV_INTEL_function_variants"));
    restate_features(capabilities, Op::ConditionalCapabilityINTEL);
    restate_features(extensions, Op::ConditionalExtensionINTEL);
    // The tables' numbers come from a registry.
    program_.add(
        Section::Processes, 0,
        Draft(Op::ModuleProcessed).string("SPV_INTEL_function_variants registry version 0"));
  }

 private:
  UnitSet own_unit(Id inst) const { return UnitSet{1} << program_.unit_of(inst); }

  // The first stands in wherever none of the others does.
  void choose_among(std::span<const Id> rivals) {
    UnitSet others = 0;
    for (const Id rival : rivals.subspan(1)) {
      if (((others | own_unit(rivals[0])) & own_unit(rival)) != 0)
        fail(ErrorKind::InvalidModule, "{} defines one name twice", program_.unit_name(rival));
      others |= chosen_[rival] = own_unit(rival);
    }
    chosen_[rivals[0]] = all_ & ~others;
  }

  // For a symbol or an entry point. Those of the first unit serve all units that have no rival.
  UnitSet offered_under(Id inst) const {
    if (const auto found = chosen_.find(inst); found != chosen_.end()) return found->second;
    return program_.unit_of(inst) == 0 ? all_ : own_unit(inst);
  }

  bool is_conditionable(Id inst) const {
    return program_.op(inst) == Op::Function || (program_.section_of(inst) == Section::Globals &&
                                                 grammar::find(program_.op(inst))->has_result);
  }

  void require(Id id, UnitSet units) {
    if (!is_conditionable(id) || (units & ~presence_[id]) == 0) return;
    presence_[id] |= units;
    worklist_.push_back(id);
  }

  // Each exists with the units that declared it, and wherever something that uses it does.
  void find_presence() {
    require(conditions_.type(), all_);
    for (Id inst = 1; inst < input_size_; ++inst)
      require(program_.resolve(inst), is_rival(program_.resolve(inst)) ? 0 : own_unit(inst));
    for (const Id inst : program_.section(Section::Decorations)) {
      if (!program_.is_live(inst) || !decorates_with(program_, inst, Decoration::LinkageAttributes))
        continue;
      require(program_.operand(inst, 1), offered_under(program_.operand(inst, 1)));
    }
    for (const Id inst : program_.section(Section::EntryPoints))
      program_.for_each_operand(inst, [&](Id id) { require(id, offered_under(inst)); });
    for (const Id inst : program_.section(Section::Globals)) {
      // It cannot have a condition of its own.
      if (program_.op(inst) == Op::TypeForwardPointer) require(program_.operand(inst, 1), all_);
    }
    for (const Section section : {Section::ExecutionModes, Section::Decorations}) {
      for (const Id inst : program_.section(section)) {
        if (!program_.is_live(inst)) continue;
        // They last as long as their target, wherever that turns out to be.
        program_.for_each_operand(inst, [&](Id id) {
          if (id != program_.operand(inst, 1)) require(id, all_);
        });
      }
    }
    while (!worklist_.empty()) spread_from(worklist_.pop());
  }

  void spread_from(Id user) {
    const Id last = program_.op(user) == Op::Function ? program_.end_of(user) : user;
    for (Id inst = user; inst <= last; ++inst) {
      const Id dispatched = is_dispatched(inst) ? program_.operand(inst, kCalleeWord) : 0;
      program_.for_each_operand(inst, [&](Id id) {
        if (id != dispatched) require(id, presence_[user]);
      });
    }
  }

  bool is_rival(Id function) const { return chosen_.contains(function); }

  bool is_dispatched(Id inst) const {
    return program_.op(inst) == Op::FunctionCall &&
           alternatives_of_.contains(program_.operand(inst, kCalleeWord));
  }

  void decorate(Id target, UnitSet units) {
    const Id condition = conditions_.any_of(units);
    program_.add(
        Section::Decorations, 0,
        Draft(Op::Decorate).id(target).literal(raw(Decoration::ConditionalINTEL)).id(condition));
  }

  void decorate_globals_and_functions() {
    for (Id inst = 1; inst < input_size_; ++inst) {
      if (!one_of(presence_[inst], 0U, all_)) decorate(inst, presence_[inst]);
    }
  }

  void dispatch_calls() {
    for (const Id inst : std::exchange(program_.section(Section::Functions), {})) {
      if (program_.is_live(inst) && is_dispatched(inst)) {
        dispatch(inst);
      } else {
        program_.section(Section::Functions).push_back(inst);
      }
    }
  }

  void dispatch(Id call) {
    const Id type = program_.operand(call, kTypeWord);
    const Id first = program_.operand(call, kCalleeWord);
    Draft choice(Op::ConditionalCopyObjectINTEL, type);
    for (const Id callee : alternatives_of_.at(first)) {
      if (program_.operand(callee, kFunctionTypeWord) !=
          program_.operand(first, kFunctionTypeWord)) {
        fail(ErrorKind::InvalidModule,
             "a function that is called has another type in {} than in {}",
             program_.unit_name(callee), program_.unit_name(first));
      }
      Draft draft(Op::FunctionCall, type);
      program_.copy_operands(call, kFirstArgumentWord, draft.id(callee));
      const Id copy = program_.add(Section::Functions, program_.unit_of(call), draft);
      decorate(copy, chosen_.at(callee));
      choice.id(conditions_.any_of(chosen_.at(callee))).id(copy);
    }
    if (program_.op(type) == Op::TypeVoid) return program_.remove(call);
    program_.replace(call, program_.add(Section::Functions, program_.unit_of(call), choice));
  }

  // Adds `inst` to its section again, in its conditional form unless `units` are all.
  void restate(Id inst, Op conditional_op, UnitSet units) {
    const Section section = program_.section_of(inst);
    if (units == all_ || program_.op(inst) == conditional_op)
      return program_.section(section).push_back(inst);
    Draft draft(conditional_op);
    draft.id(conditions_.any_of(units));
    program_.add(section, program_.unit_of(inst), program_.copy_operands(inst, 1, draft));
  }

  void rewrite_entry_points() {
    for (const Id inst : std::exchange(program_.section(Section::EntryPoints), {}))
      restate(inst, Op::ConditionalEntryPointINTEL, offered_under(inst));
  }

  // A unit's capabilities and extensions are needed wherever one of its functions exists.
  void restate_features(std::span<const Id> declarations, Op conditional_op) {
    std::vector<UnitSet> reach(program_.units.size(), 0);
    for (Id inst = 1; inst < input_size_; ++inst) {
      reach[program_.unit_of(inst)] |= own_unit(inst);
      if (program_.op(inst) == Op::Function || is_variable(program_.op(inst)))
        reach[program_.unit_of(inst)] |= presence_[inst];
    }
    std::unordered_map<Signature, UnitSet> needed_under;
    for (const Id inst : declarations)
      needed_under[signature_of(program_, inst)] |= reach[program_.unit_of(inst)];
    for (const Id inst : declarations)
      restate(inst, conditional_op, needed_under[signature_of(program_, inst)]);
  }

  Program& program_;
  const Id input_size_;
  const UnitSet all_;
  Conditions conditions_;
  std::vector<UnitSet> presence_;
  // For functions and entry points that have rivals.
  std::unordered_map<Id, UnitSet> chosen_;
  std::unordered_map<Id, std::vector<Id>> alternatives_of_;
  Vec<Id> worklist_;
};

}  // namespace

void make_conditional(Program& program, std::span<const Requirements> requirements,
                      const Alternatives& alternatives) {
  VariantMerger(program, requirements).run(alternatives);
}

}  // namespace spur::linking
