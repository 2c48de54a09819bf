#include "passes/interface/split_variables.hpp"

#include <algorithm>
#include <map>

#include "edit/declarations.hpp"
#include "edit/values.hpp"
#include "grammar/decoration_targets.hpp"
#include "ir/builder.hpp"
#include "passes/interface/stage_variables.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

uint32_t saturate(uint64_t value) {
  return static_cast<uint32_t>(std::min<uint64_t>(value, UINT32_MAX));
}

// Moves the accesses of one variable to its elements. A per-vertex array stays around each.
class Splitter {
 public:
  Splitter(Variable whole, bool is_per_vertex)
      : module_(whole.module()),
        whole_(whole),
        level_(is_per_vertex ? 1 : 0),
        type_(is_per_vertex ? whole.value_type().element(0) : whole.value_type()) {}

  void redirect_accesses() {
    // Rewriting a short chain gives the variable new uses.
    for (bool found = true; found;) {
      found = false;
      for (const Use use : whole_.uses()) {
        if (is_declaration(use.user())) continue;
        if (use.index() != 0) refuse_whole_use(use.user());
        redirect(use.user());
        found = true;
      }
    }
  }

  Variable part(uint32_t index) {
    if (index >= type_.element_count()) refuse("an index is out of range");
    Variable& made = parts_[index];
    if (made) return made;
    const Type element = type_.element(index);
    made = add_global_variable(
        module_, whole_.storage(),
        level_ == 0 ? element : array_of(element, whole_.value_type().operand(1)));
    module_.copy_decorations(whole_, made);
    return made;
  }
  const std::map<uint32_t, Variable>& parts() const { return parts_; }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    fail(ErrorKind::InvalidModule, "cannot split {}: {}", describe(whole_), reason);
  }

  [[noreturn]] void refuse_whole_use(Inst user) const {
    refuse(fmt::format("{} uses it as a whole", grammar::name(user.op())));
  }

  void redirect(Inst user) {
    const auto chain = user.as<AccessChain>();
    if (chain && chain.index_count() > level_) {
      redirect_chain(chain);
    } else if (user.is(Op::CopyObject) || (chain && chain.index_count() == 0)) {
      user.replace_with(whole_);
    } else if (chain) {
      for (const Use use : chain.uses()) redirect_at_vertex(use.user(), chain.index(0));
      chain.erase();
    } else if (level_ == 0) {
      redirect_access(user, {});
    } else {
      access_each_vertex(user);
    }
  }

  void redirect_chain(AccessChain chain) {
    const std::optional<uint32_t> index = index_value(chain.index(level_));
    if (!index) refuse("an index is not constant");
    OperandList operands = {part(*index)};
    if (level_ == 1) operands.push_back(chain.index(0));
    operands.append(chain.indexes(level_ + 1));
    if (operands.size() == 1) {
      chain.replace_with(part(*index));
    } else {
      chain.set_operands(operands);
    }
  }

  void redirect_at_vertex(Inst user, Inst vertex) {
    if (const auto chain = user.as<AccessChain>()) {
      OperandList operands = {whole_, vertex};
      operands.append(chain.indexes());
      chain.set_operands(operands);
    } else {
      redirect_access(user, vertex);
    }
  }

  void access_each_vertex(Inst access) {
    const uint32_t count = whole_.value_type().element_count();
    if (count == 0 || count > kMostLocations) refuse("the number of vertices is unknown or huge");
    access_each(access, count, [&](const Builder& builder, uint32_t vertex) {
      return builder.access_chain(type_, whole_, {module_.uint_constant(vertex)});
    });
  }

  void redirect_access(Inst access, Inst vertex) {
    const auto pointer_to = [&](const Builder& builder, uint32_t index) -> Inst {
      if (!vertex) return part(index);
      return builder.access_chain(type_.element(index), part(index), {vertex});
    };
    if (access.is(Op::Load)) {
      // The loads stay where the whole was loaded, since memory may change after that.
      for (const Use use : access.uses()) {
        const auto extract = use.user().as<Extract>();
        if (!extract || extract.index_count() == 0) continue;
        const Builder builder = Builder::before(access);
        OperandList operands = {load_like(access, pointer_to(builder, extract.index(0)))};
        operands.append(extract.indexes(1));
        if (operands.size() == 1) {
          extract.replace_with(module_.at(operands[0].value));
        } else {
          extract.set_operands(operands);
        }
      }
      if (!access.is_used()) return access.erase();
    }
    if (type_.element_count() > kMostLocations) refuse("it is too large to be accessed whole");
    access_each(access, type_.element_count(), pointer_to);
  }

  static Inst load_like(Inst load, Inst pointer) {
    OperandList operands = {pointer};
    operands.append(load.raw_operands(1));
    const Inst value = Builder::before(load).make(Op::Load, pointer.type().pointee(), operands);
    copy_value_decorations(load, value);
    return value;
  }

  template <typename PointerTo>
  void access_each(Inst access, uint32_t count, PointerTo&& pointer_to) {
    if (!access.is(Op::Load, Op::Store)) refuse_whole_use(access);
    const Builder builder = Builder::before(access);
    OperandList values;
    for (uint32_t index = 0; index < count; ++index) {
      const Inst pointer = pointer_to(builder, index);
      if (access.is(Op::Load)) {
        values.push_back(load_like(access, pointer));
      } else {
        OperandList operands = {pointer, builder.extract(Store(access).value(), index)};
        operands.append(access.raw_operands(2));
        builder.make(Op::Store, {}, operands);
      }
    }
    if (access.is(Op::Store)) return access.erase();
    access.rewrite(Op::CompositeConstruct, values);
  }

  Module& module_;
  Variable whole_;
  uint32_t level_;  // Which index of an access chain selects the part.
  Type type_;
  std::map<uint32_t, Variable> parts_;
};

void name_part(Variable whole, Variable part, const std::string& suffix) {
  const std::string name = name_of(whole);
  if (!name.empty()) whole.module().annotate(part, Op::Name, string_operands(name + suffix));
}

bool is_resource_struct(Type type) {
  if (!type.is_struct() || type.has(Trait::Block, Trait::BufferBlock)) return false;
  for (const Inst annotation : type.annotations()) {
    if (decoration_kind(annotation) == Decoration::Offset) return false;
  }
  return true;
}

class DescriptorSplitter {
 public:
  DescriptorSplitter(Module& module, DescriptorSplitting kinds)
      : module_(module), kinds_(kinds), binding_count_(module), replacements_(module) {}

  bool run() {
    for (const Type type : module_.section<Type>(Section::Globals)) count_bindings(type);
    pending_ = global_variables(module_);
    while (!pending_.empty()) {
      const Variable variable = pending_.pop();
      if (should_split(variable)) split(variable);
    }
    return replacements_.commit();
  }

 private:
  void count_bindings(Type type) {
    uint64_t count = 1;
    if (type.is_array()) {
      count = uint64_t{std::max(type.element_count(), 1U)} * binding_count_[type.element(0)];
    } else if (is_resource_struct(type)) {
      count = 0;
      type.for_each_id([&](Inst member) { count += binding_count_[member]; });
    }
    binding_count_.set(type, saturate(count));
  }

  bool should_split(Variable variable) const {
    const Type type = variable.value_type();
    Type element = type;
    while (element.is_array()) element = element.element(0);
    // The members of a struct can only be reached by splitting the arrays around it.
    return type.element_count() != 0 && decoration_value(variable, Decoration::Binding) &&
           variable.decoration(Decoration::DescriptorSet) &&
           ((kinds_.arrays && type.is_array()) || (kinds_.structs && is_resource_struct(element)));
  }

  void split(Variable whole) {
    const Type type = whole.value_type();
    Splitter splitter(whole, false);
    splitter.redirect_accesses();
    uint64_t binding = *decoration_value(whole, Decoration::Binding);
    uint32_t counted = 0;
    for (const auto& [index, part] : splitter.parts()) {
      if (type.is_array()) {
        binding += uint64_t{index - counted} * binding_count_[type.element(0)];
        counted = index;
        name_part(whole, part, fmt::format("[{}]", index));
      }
      for (; counted < index; ++counted) binding += binding_count_[type.element(counted)];
      if (binding >= UINT32_MAX)
        fail(ErrorKind::LimitExceeded, "{} needs too many bindings", describe(whole));
      set_decoration_value(part, Decoration::Binding, static_cast<uint32_t>(binding));
      replacements_.add(whole, part);
      pending_.push_back(part);
    }
    if (type.is_struct()) describe_members(whole, splitter.parts());
    replacements_.retire(whole);
  }

  void describe_members(Variable whole, const std::map<uint32_t, Variable>& parts) {
    for (const Inst annotation : whole.value_type().annotations()) {
      if (!annotation.is(Op::MemberName, Op::MemberDecorate)) continue;
      const auto found = parts.find(annotation.word(0));
      if (found == parts.end()) continue;
      if (annotation.is(Op::MemberName)) {
        name_part(whole, found->second, '.' + annotation.string(1));
      } else if (const Decoration kind = *decoration_kind(annotation);
                 !found->second.decoration(kind) && !grammar::missed_target(kind, Op::Variable)) {
        module_.annotate(found->second, Op::Decorate, annotation.raw_operands(1));
      }
    }
    for (const auto& [index, part] : parts) {
      if (name_of(part).empty()) name_part(whole, part, fmt::format(".{}", index));
    }
  }

  Module& module_;
  DescriptorSplitting kinds_;
  SideTable<uint32_t> binding_count_;
  VariableReplacements replacements_;
  Vec<Variable> pending_;
};

// 0 unless it is made of numbers alone and has a known size.
uint32_t location_count(Type type) {
  uint64_t count = 1;
  for (; type.is_array() || type.is_matrix(); type = type.element(0))
    count = saturate(count * type.element_count());
  if (!type.lane_type().is_scalar()) return 0;
  return saturate(type.lane_type().width() == 64 && type.lanes() > 2 ? count * 2 : count);
}

}  // namespace

bool split_descriptors(Module& module, DescriptorSplitting kinds) {
  return DescriptorSplitter(module, kinds).run();
}

bool split_stage_variables(Module& module) {
  VariableReplacements replacements(module);
  Vec<StageVariable> pending = stage_variables(module);
  while (!pending.empty()) {
    const StageVariable stage = pending.pop();
    const Variable whole = stage.variable;
    const Type type = stage.type();
    const std::optional<uint32_t> location = decoration_value(whole, Decoration::Location);
    const uint32_t size = location_count(type);
    // An Offset places it in a transform feedback buffer, where it stays in one piece.
    if (!location || !(type.is_array() || type.is_matrix()) || size == 0 ||
        whole.decoration(Decoration::Offset))
      continue;
    if (size > kMostLocations)
      fail(ErrorKind::LimitExceeded, "{} has over {} locations", describe(whole), kMostLocations);
    Splitter splitter(whole, stage.is_per_vertex);
    for (uint32_t index = 0; index < type.element_count(); ++index) {
      const Variable part = splitter.part(index);
      set_decoration_value(part, Decoration::Location,
                           *location + index * (size / type.element_count()));
      name_part(whole, part, fmt::format("[{}]", index));
      replacements.add(whole, part);
      pending.push_back({part, stage.is_per_vertex});
    }
    splitter.redirect_accesses();
    replacements.retire(whole);
  }
  return replacements.commit();
}

}  // namespace spur::passes
