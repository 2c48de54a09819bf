#include "passes/interface/split_descriptors.hpp"

#include <algorithm>
#include <vector>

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
      : module_(module),
        kinds_(kinds),
        binding_count_(module),
        first_member_(module),
        replacements_(module) {}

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
  struct Member {
    uint64_t bindings_before;
    std::vector<Annotation> annotations;
  };

  void count_bindings(Type type) {
    uint64_t count = 1;
    if (type.is_array()) {
      count = uint64_t{std::max(type.element_count(), 1U)} * binding_count_[type.element(0)];
    } else if (is_resource_struct(type)) {
      count = list_members(type);
    }
    binding_count_.set(type, saturate(count));
  }

  // Returns how many bindings they take.
  uint64_t list_members(Type type) {
    first_member_.set(type, members_.size());
    uint64_t count = 0;
    type.for_each_id([&](Inst member_type) {
      members_.push_back({count, {}});
      count += binding_count_[member_type];
    });
    for (const Annotation annotation : type.annotations()) {
      if (annotation.is(Op::MemberName, Op::MemberDecorate) &&
          annotation.member() < type.element_count())
        member(type, annotation.member()).annotations.push_back(annotation);
    }
    return count;
  }

  Member& member(Type type, uint32_t index) { return members_[first_member_[type] + index]; }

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
    const uint64_t first_binding = *decoration_value(whole, Decoration::Binding);
    for (const auto& [index, part] : splitter.parts()) {
      const uint64_t binding = first_binding + bindings_before(type, index);
      if (binding >= UINT32_MAX)
        fail(ErrorKind::LimitExceeded, "{} needs too many bindings", describe(whole));
      set_decoration_value(part, Decoration::Binding, static_cast<uint32_t>(binding));
      if (type.is_struct()) describe_member(part, member(type, index), splitter);
      if (name_of(part).empty())
        splitter.name(part,
                      type.is_struct() ? fmt::format(".{}", index) : fmt::format("[{}]", index));
      replacements_.add(whole, part);
      pending_.push_back(part);
    }
    replacements_.retire(whole);
  }

  uint64_t bindings_before(Type type, uint32_t index) {
    return type.is_struct() ? member(type, index).bindings_before
                            : uint64_t{index} * binding_count_[type.element(0)];
  }

  void describe_member(Variable part, const Member& source, const VariableSplitter& splitter) {
    for (const Annotation annotation : source.annotations) {
      if (annotation.is(Op::MemberName)) {
        splitter.name(part, '.' + annotation.text());
      } else if (const Decoration kind = *annotation.kind();
                 !part.decoration(kind) && !grammar::missed_target(kind, Op::Variable)) {
        module_.annotate(part, Op::Decorate, annotation.operands_after_member());
      }
    }
  }

  Module& module_;
  DescriptorSplitting kinds_;
  SideTable<uint32_t> binding_count_;
  // Each struct of resources has a run of members_.
  SideTable<uint32_t> first_member_;
  std::vector<Member> members_;
  VariableReplacements replacements_;
  Vec<Variable> pending_;
};

}  // namespace

bool split_descriptors(Module& module, DescriptorSplitting kinds) {
  return DescriptorSplitter(module, kinds).run();
}

}  // namespace spur::passes
