// Random programs that only move scalars around must deliver the same scalars once folded.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "edit/values.hpp"
#include "fold/folder.hpp"
#include "workbench.hpp"

namespace spur::fold {
namespace {

using namespace ir;
// The scalars of a value in order, each named by a number.
using Scalars = std::vector<uint64_t>;
constexpr uint64_t kUndefined = UINT64_MAX;

uint32_t below(uint32_t limit) { return *rc::gen::resize(100, rc::gen::inRange(0U, limit)); }

uint32_t size_of(Type type) {
  uint32_t size = type.is_scalar() ? 1 : 0;
  for (uint32_t i = 0; i < type.element_count(); ++i) size += size_of(type.element(i));
  return size;
}

template <typename Access>
uint32_t offset_of(Access access) {
  Type type = access.composite().type();
  uint32_t offset = 0;
  for (uint32_t level = 0; level < access.index_count(); ++level) {
    for (uint32_t i = 0; i < access.index(level); ++i) offset += size_of(type.element(i));
    type = type.element(access.index(level));
  }
  return offset;
}

Scalars interpret(Inst value) {
  Scalars scalars;
  value.for_each_id([&](Inst operand) {
    for (const uint64_t scalar : interpret(operand)) scalars.push_back(scalar);
  });
  Scalars result(size_of(value.type()), kUndefined);
  if (value.is(Op::Constant)) return {Constant(value).bits()};
  if (value.is(Op::FunctionParameter)) {
    std::iota(result.begin(), result.end(), uint64_t{value.handle()} << 32);
  } else if (const auto extract = value.as<Extract>()) {
    std::copy_n(&scalars[offset_of(extract)], result.size(), result.begin());
  } else if (const auto insert = value.as<Insert>()) {
    const uint32_t size = size_of(insert.object().type());
    std::copy_n(&scalars[size], result.size(), result.begin());
    std::copy_n(scalars.begin(), size, &result[offset_of(insert)]);
  } else if (const auto shuffle = value.as<Shuffle>()) {
    for (uint32_t lane = 0; lane < shuffle.lane_count(); ++lane) {
      if (shuffle.selector(lane) != Shuffle::kUndefinedLane)
        result[lane] = scalars.at(shuffle.selector(lane));
    }
  } else if (!value.is_undef()) {
    RC_ASSERT(scalars.size() == result.size());
    return scalars;
  }
  return result;
}

class Program {
 public:
  Program() {
    Module& module = bench_.module;
    scalar_ = module.float_type(32);
    for (const uint32_t lanes : {2, 3, 4}) types_.push_back(module.vector_type(scalar_, lanes));
    if (below(2) == 0) {
      const Type matrix(module.intern(Op::TypeMatrix, {}, {types_[0], literal(2)}));
      types_.push_back(matrix);
      types_.emplace_back(module.intern(Op::TypeStruct, {}, {scalar_, matrix, types_[1]}));
    }
    const Inst result = value(types_[below(types_.size())], 4);
    sink_ = bench_.make(Op::ReturnValue, {}, {result});
    sweep();
  }

  Inst result() const { return sink_.operand(0); }
  uint32_t size() const {
    uint32_t count = 0;
    for (const Inst inst : bench_.block.insts()) count += inst.is(Op::FunctionParameter) ? 0 : 1;
    return count;
  }

  // Whether it found something to fold.
  bool fold_once() {
    const Folder folder(bench_.module, false);
    for (const Inst inst : bench_.block.insts()) {
      if (const Inst folded = folder.fold(inst)) {
        RC_ASSERT(folded.type() == inst.type());
        inst.replace_uses_with(folded);
        sweep();
        return true;
      }
    }
    return false;
  }

 private:
  void sweep() {
    for (const Inst inst : bench_.block.insts()) erase_if_unused(inst);
  }

  Inst value(Type type, int depth) {
    std::vector<Inst> known;
    std::copy_if(values_.begin(), values_.end(), std::back_inserter(known),
                 [&](Inst each) { return each.type() == type; });
    if (!known.empty() && below(depth > 0 ? 5 : 2) == 0) return known[below(known.size())];
    return values_.emplace_back(depth > 0 && below(6) != 0 ? operation(type, depth - 1)
                                                           : leaf(type));
  }

  Inst leaf(Type type) {
    const uint32_t kind = below(8);
    if (kind == 0) return bench_.module.undef(type);
    return kind == 1 ? constant(type) : bench_.unknown(type);
  }

  Inst constant(Type type) {
    if (type.is_scalar()) return bench_.module.constant(type, below(4));
    OperandList elements;
    for (uint32_t i = 0; i < type.element_count(); ++i)
      elements.push_back(constant(type.element(i)));
    return bench_.module.composite_constant(type, elements);
  }

  // Appends the indexes of a random part of `whole`, and returns its type.
  Type descend(Type whole, OperandList& operands, Type wanted = {}) {
    do {
      const uint32_t index = below(whole.element_count());
      operands.push_back(literal(index));
      whole = whole.element(index);
    } while (!whole.is_scalar() && (wanted ? whole != wanted : below(2) == 0));
    return whole;
  }

  Inst operation(Type type, int depth) {
    const Type other = types_[below(types_.size())];
    OperandList operands = {literal(0)};
    if (descend(other, operands, type) == type) {
      operands[0] = value(other, depth);
      return bench_.make(Op::CompositeExtract, type, operands);
    }
    if (type.is_scalar()) return leaf(type);
    const uint32_t kind = below(type.is_vector() ? 3 : 2);
    return kind == 0   ? construct(type, depth)
           : kind == 1 ? insert(type, depth)
                       : shuffle(type, depth);
  }

  Inst construct(Type type, int depth) {
    OperandList operands;
    for (uint32_t i = 0; i < type.element_count();) {
      const bool takes_pair = type.lanes() > 2 && i + 2 <= type.lanes() && below(4) == 0;
      operands.push_back(value(takes_pair ? types_[0] : type.element(i), depth));
      i += takes_pair ? 2 : 1;
    }
    return bench_.make(Op::CompositeConstruct, type, operands);
  }

  Inst insert(Type type, int depth) {
    OperandList operands = {literal(0), value(type, depth)};
    const Type part = descend(type, operands);
    operands[0] = value(part, depth);
    return bench_.make(Op::CompositeInsert, type, operands);
  }

  Inst shuffle(Type type, int depth) {
    const Inst first = value(types_[below(3)], depth);
    const Inst second = value(types_[below(3)], depth);
    OperandList operands = {first, second};
    for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
      const uint32_t selector = below(first.type().lanes() + second.type().lanes());
      operands.push_back(literal(below(16) == 0 ? Shuffle::kUndefinedLane : selector));
    }
    return bench_.make(Op::VectorShuffle, type, operands);
  }

  Workbench bench_;
  Type scalar_;
  std::vector<Type> types_;  // The vectors come first.
  std::vector<Inst> values_;
  Inst sink_;
};

RC_GTEST_PROP(Composites, FoldingEndsKeepsEveryScalarAndAddsNothing, ()) {
  for (int trial = 0; trial < 20; ++trial) {
    Program program;
    const Scalars before = interpret(program.result());
    uint32_t size = program.size();
    for (int step = 0; program.fold_once(); ++step) {
      RC_ASSERT(step < 1000);
      RC_ASSERT(program.size() <= size);
      size = program.size();
    }
    const Scalars after = interpret(program.result());
    RC_ASSERT(after.size() == before.size());
    for (size_t i = 0; i < before.size(); ++i)
      RC_ASSERT(before[i] == kUndefined || before[i] == after[i]);
  }
}

}  // namespace
}  // namespace spur::fold
