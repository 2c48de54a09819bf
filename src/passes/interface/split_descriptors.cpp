#include "passes/interface/split_descriptors.hpp"

#include <algorithm>

#include "edit/declarations.hpp"
#include "passes/interface/stage_variables.hpp"
#include "passes/interface/variable_splitter.hpp"
#include "semantics/decoration_targets.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_resource_struct(Type type) {
  return type.is_struct() && !type.has(Trait::Block, Trait::BufferBlock, Trait::MemberOffset);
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
    // The members of a struct can only be reached by splitting the arrays around it.
    return type.element_count() != 0 && decoration_value(variable, Decoration::Binding) &&
           variable.decoration(Decoration::DescriptorSet) &&
           ((kinds_.arrays && type.is_array()) ||
            (kinds_.structs && is_resource_struct(type.without_arrays())));
  }

  void split(Variable whole) {
    const Type type = whole.value_type();
    VariableSplitter splitter(whole, false);
    splitter.redirect_accesses();
    uint64_t binding = *decoration_value(whole, Decoration::Binding);
    uint32_t counted = 0;
    for (const auto& [index, part] : splitter.parts()) {
      if (type.is_array()) {
        binding += uint64_t{index - counted} * binding_count_[type.element(0)];
        counted = index;
        splitter.name(part, fmt::format("[{}]", index));
      }
      for (; counted < index; ++counted) binding += binding_count_[type.element(counted)];
      if (binding >= UINT32_MAX)
        fail(ErrorKind::LimitExceeded, "{} needs too many bindings", describe(whole));
      set_decoration_value(part, Decoration::Binding, static_cast<uint32_t>(binding));
      replacements_.add(whole, part);
      pending_.push_back(part);
    }
    if (type.is_struct()) describe_members(type, splitter);
    replacements_.retire(whole);
  }

  void describe_members(Type type, const VariableSplitter& splitter) {
    const std::map<uint32_t, Variable>& parts = splitter.parts();
    for (const Annotation annotation : type.annotations()) {
      if (!annotation.is(Op::MemberName, Op::MemberDecorate)) continue;
      const auto found = parts.find(annotation.member());
      if (found == parts.end()) continue;
      if (annotation.is(Op::MemberName)) {
        splitter.name(found->second, '.' + annotation.text());
      } else if (const Decoration kind = *annotation.kind();
                 !found->second.decoration(kind) && !grammar::missed_target(kind, Op::Variable)) {
        module_.annotate(found->second, Op::Decorate, annotation.operands_after_member());
      }
    }
    for (const auto& [index, part] : parts) {
      if (name_of(part).empty()) splitter.name(part, fmt::format(".{}", index));
    }
  }

  Module& module_;
  DescriptorSplitting kinds_;
  SideTable<uint32_t> binding_count_;
  VariableReplacements replacements_;
  Vec<Variable> pending_;
};

}  // namespace

bool split_descriptors(Module& module, DescriptorSplitting kinds) {
  return DescriptorSplitter(module, kinds).run();
}

}  // namespace spur::passes
