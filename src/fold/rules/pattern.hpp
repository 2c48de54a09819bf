// Expression trees that are built at compile time, for writing identities as `{iadd(x, 0), x}`.
#pragma once

#include "fold/freedoms.hpp"

namespace spur::fold::rules {

struct Node {
  enum Kind : uint8_t {
    Operation,  // `value` operands follow.
    Any,        // A variable that stands for any value; `value` numbers it.
    Constant,   // One that stands only for constants.
    Literal,    // `value` in every lane, as a float, an integer or a Boolean. 0 is also -0.0.
    LaneWidth,  // The result's, in bits.
  };

  constexpr bool operator==(const Node&) const = default;
  constexpr bool is_scaling() const {
    return op == Op::VectorTimesScalar || op == Op::MatrixTimesScalar;
  }

  Kind kind;
  Op op;
  int16_t value;
};

inline constexpr uint32_t kVariableCount = 6;

// Its nodes are in prefix order.
struct Pattern {
  static constexpr uint32_t kMaxNodes = 7;

  constexpr Pattern() = default;
  constexpr Pattern(Node node) : nodes{node}, size(1) {}
  constexpr Pattern(int number) : Pattern({Node::Literal, {}, static_cast<int16_t>(number)}) {}

  constexpr void append(const Pattern& other) {
    for (uint32_t i = 0; i < other.size; ++i) nodes[size++] = other.nodes[i];
  }

  Node nodes[kMaxNodes] = {};
  uint16_t size = 0;
};

// One past the subtree that begins at `node`.
constexpr const Node* skip(const Node* node) {
  for (int pending = 1; pending > 0; ++node)
    pending += (node->kind == Node::Operation ? node->value : 0) - 1;
  return node;
}

constexpr bool is_constant_expression(const Node* node) {
  for (const Node* end = skip(node); node != end; ++node) {
    if (node->kind == Node::Any) return false;
  }
  return true;
}

struct Operator {
  template <typename... Operands>
  constexpr Pattern operator()(const Operands&... operands) const {
    Pattern pattern({Node::Operation, op, sizeof...(operands)});
    (pattern.append(operands), ...);
    return pattern;
  }
  Op op;
};

// The operands of a commutative operation match in either order. `to` is a variable, a literal, or
// an operation whose operands are variables, constant expressions or operations on variables. A
// constant expression has the type of its leftmost variable.
struct Rule {
  Pattern from;
  Pattern to;
  Freedom needs = Freedom::None;  // Of every instruction that `from` matches.
  Pattern guard = {};             // A constant expression that must hold in every lane.
};

inline constexpr Pattern x({Node::Any, {}, 0});
inline constexpr Pattern y({Node::Any, {}, 1});
inline constexpr Pattern z({Node::Any, {}, 2});
inline constexpr Pattern w({Node::Any, {}, 3});
inline constexpr Pattern c1({Node::Constant, {}, 4});
inline constexpr Pattern c2({Node::Constant, {}, 5});
inline constexpr Pattern lane_width({Node::LaneWidth, {}, 0});

}  // namespace spur::fold::rules
