#include "passes/interface/samplers.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "edit/cloner.hpp"
#include "edit/declarations.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/images.hpp"
#include "ir/more_ops.hpp"
#include "passes/control/inline.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_bound_at(Variable variable, BindingPoint point) {
  return variable.value_type().is(Op::TypeImage, Op::TypeSampler) &&
         decoration_value(variable, Decoration::DescriptorSet) == point.set &&
         decoration_value(variable, Decoration::Binding) == point.binding;
}

Vec<Inst> loads_of(Variable variable) {
  Vec<Inst> loads;
  if (!variable) return loads;
  for (const Use use : variable.uses()) {
    if (use.user().is_global()) continue;
    if (!use.user().is(Op::Load)) {
      fail(ErrorKind::InvalidModule, "cannot convert {}: {} uses it", describe(variable),
           grammar::name(use.user().op()));
    }
    loads.push_back(use.user());
  }
  return loads;
}

// A variable cannot change its type while a parameter stands for it.
bool inline_calls_that_take(Module& module, std::span<const BindingPoint> points) {
  struct Policy final : InlinePolicy {
    explicit Policy(Module& module) : carriers(module) {}
    bool wants(Call call) override {
      bool found = false;
      call.for_each_id([&](Inst argument) { found |= carriers.contains(argument); });
      return found;
    }
    InstSet carriers;
  } policy(module);
  Vec<Inst> pending;
  for (const Variable variable : global_variables(module)) {
    if (std::ranges::any_of(points,
                            [&](BindingPoint point) { return is_bound_at(variable, point); }))
      pending.push_back(variable);
  }
  bool is_passed = false;
  while (!pending.empty()) {
    const Inst pointer = pending.pop();
    if (!policy.carriers.insert(pointer)) continue;
    for (const Use use : pointer.uses()) {
      const auto call = use.user().as<Call>();
      if (!call) continue;
      is_passed = true;
      uint32_t position = 0;
      for (const Inst parameter : call.callee().parameters()) {
        if (++position == use.index()) pending.push_back(parameter);
      }
    }
  }
  return is_passed && inline_calls(module, policy);
}

bool can_be_sampled(Type image) {
  constexpr uint32_t kDim = 1, kSampled = 5, kNever = 2;
  return image.word(kSampled) != kNever &&
         !(image.word(kDim) == raw(Dim::Buffer) && image.module().features.is_at_least(6));
}

void combine(Variable image, Variable sampler) {
  const Type image_type = image.value_type();
  const Type combined(image.module().intern(Op::TypeSampledImage, {}, {image_type}));
  retype_variable(image, combined);
  for (const Inst load : loads_of(image)) {
    const Inst both = clone_before(load, load);
    both.set_type(combined);
    load.rewrite(Op::Image, {both});
    for (const Use use : load.uses()) {
      const Inst user = use.user();
      if (user.is(Op::SampledImage) && SampledImage(user).sampler().is(Op::Load) &&
          Load(SampledImage(user).sampler()).pointer() == sampler)
        user.rewrite(Op::Load, both.raw_operands());
    }
    erase_if_unused(load);
  }
  for (const Inst load : loads_of(sampler)) {
    if (load.is_used()) {
      fail(ErrorKind::InvalidModule, "the sampler {} is not only used with the image {}",
           describe(sampler), describe(image));
    }
    load.erase();
  }
}

class SamplerSplitter {
 public:
  explicit SamplerSplitter(Module& module)
      : module_(module), is_combined_(module), image_(module), sampler_(module) {}

  bool run() {
    for (const Type type : module_.section<Type>(Section::Globals)) {
      if (type.is(Op::TypeSampledImage) || is_combined_.contains(wrapped_type(type)))
        is_combined_.insert(type);
    }
    VariableReplacements replacements(module_);
    for (const Variable variable : global_variables(module_)) {
      if (!is_combined_.contains(variable.type())) continue;
      split(variable, [&](Type type, const SideTable<Inst>&) {
        const Variable half = add_global_variable(module_, variable.storage(), type.pointee());
        replacements.add(variable, half);
        return half;
      });
      replacements.retire(variable);
    }
    for (const Function function : module_.functions()) {
      split_parameters(function);
      const uint32_t count = split_values_.size();
      for_each_inst(function, [&](Inst inst) { rewrite(inst); });
      if (count != split_values_.size()) localize_image_handles(function);
    }
    for (const Inst original : split_values_) original.erase();
    return replacements.commit() || !split_values_.empty();
  }

 private:
  static Type wrapped_type(Type type) {
    if (type.is_any_array()) return type.element(0);
    return type.pointee() && type.storage() == StorageClass::UniformConstant ? type.pointee()
                                                                             : Type();
  }

  void split_type(Type outermost) {
    Vec<Type> layers;
    for (Type type = outermost; type && !image_[type]; type = wrapped_type(type))
      layers.push_back(type);
    while (!layers.empty()) {
      const Type type = layers.pop();
      const Type inner = wrapped_type(type);
      const auto rewrap = [&](Inst half) {
        OperandList operands = type.raw_operands();
        operands[type.is_pointer() ? 1 : 0] = half;
        return module_.intern(type.op(), {}, operands);
      };
      image_.set(type, inner ? rewrap(image_[inner]) : SampledImageType(type).image_type());
      sampler_.set(type, inner ? rewrap(sampler_[inner]) : module_.intern(Op::TypeSampler, {}, {}));
    }
  }

  // `make(type, halves)` creates one half.
  template <typename Make>
  void split(Inst original, Make&& make) {
    split_type(original.type());
    const std::string name = name_of(original);
    for (SideTable<Inst>* halves : {&image_, &sampler_}) {
      const Inst half = make(Type((*halves)[original.type()]), *halves);
      halves->set(original, half);
      module_.copy_decorations(original, half);
      if (name.empty()) continue;
      module_.annotate(half, Op::Name,
                       string_operands(name + (halves == &image_ ? "_image" : "_sampler")));
    }
  }

  void split_parameters(Function function) {
    OperandList signature = {function.return_type()};
    const uint32_t count = split_values_.size();
    for (const Inst parameter : function.parameters()) {
      if (!is_combined_.contains(parameter.type())) {
        signature.push_back(parameter.type());
        continue;
      }
      split(parameter, [&](Type type, const SideTable<Inst>&) {
        signature.push_back(type);
        return Builder::before(parameter).make(Op::FunctionParameter, type, {});
      });
      split_values_.push_back(parameter);
    }
    if (count != split_values_.size())
      function.set_signature(Type(module_.intern(Op::TypeFunction, {}, signature)));
  }

  void rewrite(Inst inst) {
    if (inst.has(Trait::DebugInfo)) return;
    if (inst.is(Op::FunctionCall)) return split_arguments(inst);
    const bool derives = inst.as<AccessChain>() ||
                         inst.is(Op::Load, Op::CopyObject, Op::CompositeExtract, Op::Image);
    if (!derives || !image_[PointerUser(inst).pointer()]) return recombine_operands(inst);
    const Inst source = PointerUser(inst).pointer();
    if (inst.is(Op::Image)) return inst.replace_with(image_[source]);
    split(inst, [&](Type type, const SideTable<Inst>& halves) {
      OperandList operands = inst.raw_operands();
      operands[0] = halves[source];
      return Builder::before(inst).make(inst.op(), type, operands);
    });
    split_values_.push_back(inst);
  }

  [[noreturn]] static void refuse(Inst user, Inst value) {
    fail(ErrorKind::InvalidModule, "cannot split the sampled image {} that {} uses",
         describe(value), grammar::name(user.op()));
  }

  void split_arguments(Inst call) {
    OperandList operands = {Call(call).callee()};
    for (uint32_t i = 1; i < call.operand_count(); ++i) {
      const Inst argument = call.operand(i);
      if (!is_combined_.contains(argument.type())) {
        operands.push_back(argument);
      } else if (argument.is(Op::SampledImage)) {
        operands.append(argument.raw_operands());
      } else {
        if (!image_[argument]) refuse(call, argument);
        operands.push_back(image_[argument]);
        operands.push_back(sampler_[argument]);
      }
    }
    call.set_operands(operands);
  }

  void recombine_operands(Inst user) {
    for (uint32_t i = 0; i < user.operand_count(); ++i) {
      if (!user.is_id(i) || !is_combined_.contains(user.operand(i).type())) continue;
      const Inst value = user.operand(i);
      if (user.is(Op::Phi, Op::Select)) refuse(user, value);
      if (!image_[value]) continue;
      // The result of OpSampledImage may only be consumed, not passed on.
      if (!value.type().is(Op::TypeSampledImage) ||
          user.is(Op::Store, Op::ReturnValue, Op::CompositeConstruct, Op::CompositeInsert))
        refuse(user, value);
      const Inst both = Builder::before(user).make(Op::SampledImage, value.type(),
                                                   {image_[value], sampler_[value]});
      copy_value_decorations(value, both);
      user.set_operand(i, both);
    }
  }

  Module& module_;
  InstSet is_combined_;
  // The halves of types and of values.
  SideTable<Inst> image_;
  SideTable<Inst> sampler_;
  Vec<Inst> split_values_;
};

}  // namespace

bool combine_image_samplers(Module& module, std::span<const BindingPoint> points) {
  VariableReplacements replacements(module);
  bool changed = inline_calls_that_take(module, points);
  for (const BindingPoint point : points) {
    Variable image;
    Variable sampler;
    for (const Variable variable : global_variables(module)) {
      if (!is_bound_at(variable, point)) continue;
      Variable& role = variable.value_type().is(Op::TypeImage) ? image : sampler;
      if (role) {
        fail(ErrorKind::InvalidModule, "{} and {} share binding {}:{}", describe(role),
             describe(variable), point.set, point.binding);
      }
      role = variable;
    }
    if (!image || !can_be_sampled(image.value_type())) {
      if (!sampler) continue;
      fail(ErrorKind::InvalidModule, "{} shares its binding with no image that can be sampled",
           describe(sampler));
    }
    combine(image, sampler);
    if (sampler) replacements.retire(sampler);
    changed = true;
  }
  replacements.commit();
  return changed;
}

bool split_image_samplers(Module& module) {
  return module.may_contain(Op::TypeSampledImage) && SamplerSplitter(module).run();
}

}  // namespace spur::passes
