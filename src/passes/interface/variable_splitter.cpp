#include "passes/interface/variable_splitter.hpp"

#include "edit/declarations.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "passes/interface/stage_variables.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

Inst load_like(Inst load, Inst pointer) {
  OperandList operands = {pointer};
  operands.append(Load(load).access_operands());
  const Inst value = Builder::before(load).make(Op::Load, pointer.type().pointee(), operands);
  copy_value_decorations(load, value);
  return value;
}

}  // namespace

VariableSplitter::VariableSplitter(Variable whole, bool is_per_vertex)
    : module_(whole.module()),
      whole_(whole),
      level_(is_per_vertex ? 1 : 0),
      type_(is_per_vertex ? whole.value_type().element(0) : whole.value_type()) {}

void VariableSplitter::redirect_accesses() {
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

Variable VariableSplitter::part(uint32_t index) {
  if (index >= type_.element_count()) refuse("an index is out of range");
  Variable& made = parts_[index];
  if (made) return made;
  const Type element = type_.element(index);
  made =
      add_global_variable(module_, whole_.storage(),
                          level_ == 0 ? element : array_of(element, whole_.value_type().length()));
  module_.copy_decorations(whole_, made);
  return made;
}

void VariableSplitter::name(Variable part, const std::string& suffix) const {
  const std::string stem = name_of(whole_);
  if (!stem.empty()) module_.annotate(part, Op::Name, string_operands(stem + suffix));
}

void VariableSplitter::refuse(std::string_view reason) const {
  fail(ErrorKind::InvalidModule, "cannot split {}: {}", describe(whole_), reason);
}

void VariableSplitter::refuse_whole_use(Inst user) const {
  refuse(fmt::format("{} uses it as a whole", grammar::name(user.op())));
}

void VariableSplitter::redirect(Inst user) {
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

void VariableSplitter::redirect_chain(AccessChain chain) {
  const std::optional<uint32_t> index = selected_element(type_, chain.index(level_));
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

void VariableSplitter::redirect_at_vertex(Inst user, Inst vertex) {
  if (const auto chain = user.as<AccessChain>()) {
    OperandList operands = {whole_, vertex};
    operands.append(chain.indexes());
    chain.set_operands(operands);
  } else {
    redirect_access(user, vertex);
  }
}

void VariableSplitter::access_each_vertex(Inst access) {
  const uint32_t count = whole_.value_type().element_count();
  if (count == 0 || count > kMostLocations) refuse("the number of vertices is unknown or huge");
  access_each(access, count, [&](const Builder& builder, uint32_t vertex) {
    return builder.access_chain(type_, whole_, {module_.uint_constant(vertex)});
  });
}

void VariableSplitter::redirect_access(Inst access, Inst vertex) {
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

template <typename PointerTo>
void VariableSplitter::access_each(Inst access, uint32_t count, PointerTo&& pointer_to) {
  if (!access.is(Op::Load, Op::Store)) refuse_whole_use(access);
  const Builder builder = Builder::before(access);
  OperandList values;
  for (uint32_t index = 0; index < count; ++index) {
    const Inst pointer = pointer_to(builder, index);
    if (access.is(Op::Load)) {
      values.push_back(load_like(access, pointer));
    } else {
      OperandList operands = {pointer, builder.extract(Store(access).value(), index)};
      operands.append(Store(access).access_operands());
      builder.make(Op::Store, {}, operands);
    }
  }
  if (access.is(Op::Store)) return access.erase();
  access.rewrite(Op::CompositeConstruct, values);
}

}  // namespace spur::passes
