#include "execute/opencl.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "semantics/operations/lanes.hpp"
#include "semantics/operations/typical.hpp"

namespace spur::execute {
namespace {

using std::numbers::pi;

// The quick and rough forms of a function have its name.
std::string_view name_of(uint32_t number) {
  const grammar::Entry* entry = grammar::family(ExtSet::OpenCl)->find(number);
  std::string_view name = entry ? entry->name() : "";
  for (const std::string_view prefix : {"native_", "half_", "fast_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return name;
}

// One lane of the operands. Integers and floats are both there, for functions that mix them.
struct Arguments {
  uint64_t a = 0, b = 0, c = 0;
  double x = 0, y = 0;
  uint32_t width = 0;  // Of the first.
  bool is_vector = false;
};

using RealFunction = double (*)(const Arguments&);
using IntegerFunction = uint64_t (*)(const Arguments&);

RealFunction real_function(std::string_view name) {
  using In = const Arguments&;
  static const std::unordered_map<std::string_view, RealFunction> kFunctions = {
      {"acospi", [](In in) { return std::acos(in.x) / pi; }},
      {"asinpi", [](In in) { return std::asin(in.x) / pi; }},
      {"atanpi", [](In in) { return std::atan(in.x) / pi; }},
      {"atan2pi", [](In in) { return std::atan2(in.x, in.y) / pi; }},
      {"cospi", [](In in) { return std::cos(pi * std::fmod(in.x, 2)); }},
      {"sinpi", [](In in) { return std::sin(pi * std::fmod(in.x, 2)); }},
      {"tanpi", [](In in) { return std::tan(pi * std::fmod(in.x, 2)); }},
      {"cbrt", [](In in) { return std::cbrt(in.x); }},
      {"copysign", [](In in) { return std::copysign(in.x, in.y); }},
      {"erf", [](In in) { return std::erf(in.x); }},
      {"erfc", [](In in) { return std::erfc(in.x); }},
      {"exp10", [](In in) { return std::pow(10.0, in.x); }},
      {"expm1", [](In in) { return std::expm1(in.x); }},
      {"fdim", [](In in) { return std::fdim(in.x, in.y); }},
      {"hypot", [](In in) { return std::hypot(in.x, in.y); }},
      {"log10", [](In in) { return std::log10(in.x); }},
      {"log1p", [](In in) { return std::log1p(in.x); }},
      {"logb", [](In in) { return std::logb(in.x); }},
      {"pow", [](In in) { return std::pow(in.x, in.y); }},
      {"pown", [](In in) { return std::pow(in.x, in.y); }},
      {"recip", [](In in) { return 1 / in.x; }},
      {"remainder", [](In in) { return std::remainder(in.x, in.y); }},
      {"round", [](In in) { return std::round(in.x); }},
      {"tgamma", [](In in) { return std::tgamma(in.x); }}};
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : found->second;
}

uint64_t high_half(Op op, const Arguments& in) {
  return evaluate_extended(op, in.width, in.a, in.b).second;
}
uint64_t sign_bit(const Arguments& in) { return uint64_t{1} << (in.width - 1); }

// With their sign bits flipped, signed numbers are in the order of unsigned ones.
Arguments biased(Arguments in) {
  in.a ^= sign_bit(in);
  in.b ^= sign_bit(in);
  return in;
}

uint64_t difference(const Arguments& in) { return std::max(in.a, in.b) - std::min(in.a, in.b); }
uint64_t mean(const Arguments& in) { return (in.a & in.b) + (in.a ^ in.b) / 2; }
uint64_t mean_rounded_up(const Arguments& in) { return (in.a | in.b) - (in.a ^ in.b) / 2; }

uint64_t saturated(Op op, const Arguments& in) {
  if (!wraps_around(op, in.width, in.a, in.b, true))
    return op == Op::IAdd ? in.a + in.b : in.a - in.b;
  return (in.a & sign_bit(in)) != 0 ? sign_bit(in) : sign_bit(in) - 1;
}

IntegerFunction integer_function(std::string_view name) {
  using In = const Arguments&;
  using Out = uint64_t;
  static const std::unordered_map<std::string_view, IntegerFunction> kFunctions = {
      {"bitselect", [](In in) { return (in.a & ~in.c) | (in.b & in.c); }},
      {"select",
       [](In in) { return (in.is_vector ? in.c & sign_bit(in) : in.c) != 0 ? in.b : in.a; }},
      {"clz", [](In in) -> Out { return in.width - std::bit_width(in.a); }},
      {"ctz", [](In in) -> Out { return in.a == 0 ? in.width : std::countr_zero(in.a); }},
      {"rotate", [](In in) { return in.a << in.b % in.width | in.a >> (0 - in.b) % in.width; }},
      {"u_abs_diff", difference},
      {"s_abs_diff", [](In in) { return difference(biased(in)); }},
      {"u_hadd", mean},
      {"s_hadd", [](In in) { return mean(biased(in)) ^ sign_bit(in); }},
      {"u_rhadd", mean_rounded_up},
      {"s_rhadd", [](In in) { return mean_rounded_up(biased(in)) ^ sign_bit(in); }},
      {"u_add_sat", [](In in) { return in.a + std::min(in.b, low_bits(in.width) - in.a); }},
      {"s_add_sat", [](In in) { return saturated(Op::IAdd, in); }},
      {"u_sub_sat", [](In in) { return in.a - std::min(in.a, in.b); }},
      {"s_sub_sat", [](In in) { return saturated(Op::ISub, in); }},
      {"u_mul_hi", [](In in) { return high_half(Op::UMulExtended, in); }},
      {"s_mul_hi", [](In in) { return high_half(Op::SMulExtended, in); }},
      {"u_mad_hi", [](In in) { return high_half(Op::UMulExtended, in) + in.c; }},
      {"s_mad_hi", [](In in) { return high_half(Op::SMulExtended, in) + in.c; }},
      {"u_mad24", [](In in) { return in.a * in.b + in.c; }},
      {"s_mad24", [](In in) { return in.a * in.b + in.c; }},
      {"u_upsample", [](In in) { return in.a << in.width % 64 | in.b; }},
      {"s_upsample", [](In in) { return in.a << in.width % 64 | in.b; }}};
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : found->second;
}

}  // namespace

Op opcode_of_opencl(uint32_t number) {
  using enum Op;
  static const std::unordered_map<std::string_view, Op> kOpcodes = {{"acos", GlslAcos},
                                                                    {"acosh", GlslAcosh},
                                                                    {"asin", GlslAsin},
                                                                    {"asinh", GlslAsinh},
                                                                    {"atan", GlslAtan},
                                                                    {"atan2", GlslAtan2},
                                                                    {"atanh", GlslAtanh},
                                                                    {"ceil", GlslCeil},
                                                                    {"cos", GlslCos},
                                                                    {"cosh", GlslCosh},
                                                                    {"exp", GlslExp},
                                                                    {"exp2", GlslExp2},
                                                                    {"fabs", GlslFAbs},
                                                                    {"floor", GlslFloor},
                                                                    {"fma", GlslFma},
                                                                    {"mad", GlslFma},
                                                                    {"fmax", GlslNMax},
                                                                    {"fmin", GlslNMin},
                                                                    {"fmod", FRem},
                                                                    {"ldexp", GlslLdexp},
                                                                    {"powr", GlslPow},
                                                                    {"rint", GlslRoundEven},
                                                                    {"rsqrt", GlslInverseSqrt},
                                                                    {"sin", GlslSin},
                                                                    {"sinh", GlslSinh},
                                                                    {"tan", GlslTan},
                                                                    {"tanh", GlslTanh},
                                                                    {"trunc", GlslTrunc},
                                                                    {"divide", FDiv},
                                                                    {"fclamp", GlslFClamp},
                                                                    {"degrees", GlslDegrees},
                                                                    {"radians", GlslRadians},
                                                                    {"fmax_common", GlslFMax},
                                                                    {"fmin_common", GlslFMin},
                                                                    {"mix", GlslFMix},
                                                                    {"step", GlslStep},
                                                                    {"smoothstep", GlslSmoothStep},
                                                                    {"sign", GlslFSign},
                                                                    {"cross", GlslCross},
                                                                    {"distance", GlslDistance},
                                                                    {"length", GlslLength},
                                                                    {"normalize", GlslNormalize},
                                                                    {"s_abs", GlslSAbs},
                                                                    {"u_abs", CopyObject},
                                                                    {"s_clamp", GlslSClamp},
                                                                    {"u_clamp", GlslUClamp},
                                                                    {"s_max", GlslSMax},
                                                                    {"u_max", GlslUMax},
                                                                    {"s_min", GlslSMin},
                                                                    {"u_min", GlslUMin},
                                                                    {"s_mul24", IMul},
                                                                    {"u_mul24", IMul},
                                                                    {"popcount", BitCount},
                                                                    {"sqrt", GlslSqrt},
                                                                    {"log", GlslLog},
                                                                    {"log2", GlslLog2}};
  const auto found = kOpcodes.find(name_of(number));
  return found == kOpcodes.end() ? ExtInst : found->second;
}

bool compute_opencl(Operation operation, FloatUnit& floats) {
  const Instruction& inst = operation.inst;
  const std::string_view name = name_of(inst.literals[0]);
  const RealFunction real = real_function(name);
  const IntegerFunction integer = integer_function(name);
  if (!real && !integer) return false;
  const uint32_t width = inst.type->scalar.width;
  for (uint32_t at = 0; at < inst.type->cells; ++at) {
    Cell cells[3];
    double reals[3] = {};
    for (size_t i = 0; i < std::min<size_t>(inst.operands.size(), 3); ++i) {
      const Scalar scalar = operation.type_of(i).scalar;
      cells[i] = operation.cells(i)[at < operation.type_of(i).cells ? at : 0];
      reals[i] = scalar.is_float() ? floats.read(cells[i], scalar.width, inst.floats)
                                   : static_cast<double>(sign_extend(cells[i].bits, scalar.width));
    }
    const Arguments in{cells[0].bits,
                       cells[1].bits,
                       cells[2].bits,
                       reals[0],
                       reals[1],
                       operation.type_of(0).scalar.width,
                       inst.type->cells > 1};
    Cell& out = operation.result()[at];
    out = real ? floats.write(floats.disturb(real(in), width), width, inst.floats)
               : Cell{integer(in) & low_bits(width)};
    out.flaws |= cells[0].flaws | cells[1].flaws | cells[2].flaws;
  }
  return true;
}

}  // namespace spur::execute
