#include "execute/opencl.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "semantics/operations/lanes.hpp"
#include "semantics/operations/typical.hpp"

namespace spur::execute {
namespace {

using std::numbers::pi;
using enum Op;
using Arguments = OpenClFunction::Arguments;
using Form = OpenClFunction::Form;
using In = const Arguments&;
using Out = uint64_t;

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

uint64_t saturated_mad(In in, bool is_signed) {
  const uint64_t all = low_bits(in.width);
  const uint64_t low = (in.a * in.b + in.c) & all;
  const bool adds_negative = is_signed && (in.c & sign_bit(in)) != 0;
  const uint64_t high = (high_half(is_signed ? SMulExtended : UMulExtended, in) +
                         (low < in.c ? 1 : 0) - (adds_negative ? 1 : 0)) &
                        all;
  if (!is_signed) return high == 0 ? low : all;
  if (high == ((low & sign_bit(in)) != 0 ? all : 0)) return low;
  return (high & sign_bit(in)) != 0 ? sign_bit(in) : sign_bit(in) - 1;
}

// std::lgamma sets a global variable.
double log_gamma(double x) {
  if (std::isinf(x)) return INFINITY;
  if (x < 0) return std::log(pi / std::abs(std::sin(pi * std::fmod(x, 1)))) - log_gamma(1 - x);
  if (x < 100) return std::log(std::abs(std::tgamma(x)));
  return (x - 0.5) * std::log(x) - x + std::log(2 * pi) / 2 + (1 - 1 / (30 * x * x)) / (12 * x);
}

double root(In in) {
  const bool is_odd = std::fmod(in.y, 2) != 0;
  if (in.y == 0 || (in.x < 0 && !is_odd)) return NAN;
  return std::copysign(std::pow(std::abs(in.x), 1 / in.y), is_odd ? in.x : 1);
}

double fraction(In in) {
  const FloatFormat format(in.width);
  if (std::isinf(in.x) || in.x == 0) return std::copysign(0, in.x);
  return std::min(in.x - std::floor(in.x), format.decode(format.power_of_two(0) - 1));
}

double by_magnitude(In in, bool wants_larger) {
  if (std::abs(in.x) == std::abs(in.y) || std::isunordered(in.x, in.y))
    return wants_larger ? std::fmax(in.x, in.y) : std::fmin(in.x, in.y);
  return (std::abs(in.x) > std::abs(in.y)) == wants_larger ? in.x : in.y;
}

uint64_t next_after(In in) {
  if (std::isunordered(in.x, in.y)) return FloatFormat(in.width).quiet_nan();
  if (in.x == in.y) return in.b;
  if (in.x == 0) return (in.b & sign_bit(in)) | 1;
  return (in.x < in.y) == (in.x > 0) ? in.a + 1 : in.a - 1;
}

uint64_t exponent(In in) {
  if (in.x == 0) return INT32_MIN;
  return std::isfinite(in.x) ? std::ilogb(in.x) : INT32_MAX;
}

// The last seven bits of the nearest quotient, with its sign.
uint64_t quotient(In in) {
  const double reduced = std::fmod(in.x, 128 * in.y);
  const double whole = std::round((reduced - std::remainder(in.x, in.y)) / in.y);
  return std::isfinite(whole) ? static_cast<int64_t>(whole) % 128 : 0;
}

bool is_ordinary(double x) { return std::isfinite(x) && x != 0; }

std::map<std::string_view, Op> opcodes() {
  return {{"acos", GlslAcos},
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
          {"fma", FmaKHR},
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
}

std::map<std::string_view, double (*)(In)> real_functions() {
  return {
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
      {"tgamma", [](In in) { return std::tgamma(in.x); }},
      {"fract", fraction},
      {"frexp",
       [](In in) { return is_ordinary(in.x) ? std::scalbn(in.x, -std::ilogb(in.x) - 1) : in.x; }},
      {"lgamma", [](In in) { return log_gamma(in.x); }},
      {"lgamma_r", [](In in) { return log_gamma(in.x); }},
      {"maxmag", [](In in) { return by_magnitude(in, true); }},
      {"minmag", [](In in) { return by_magnitude(in, false); }},
      {"modf",
       [](In in) { return std::copysign(std::isinf(in.x) ? 0 : in.x - std::trunc(in.x), in.x); }},
      {"remquo", [](In in) { return std::remainder(in.x, in.y); }},
      {"rootn", root},
      {"sincos", [](In in) { return std::sin(in.x); }}};
}

std::map<std::string_view, Out (*)(In)> bit_functions() {
  return {{"bitselect", [](In in) { return (in.a & ~in.c) | (in.b & in.c); }},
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
          {"s_upsample", [](In in) { return in.a << in.width % 64 | in.b; }},
          {"u_mad_sat", [](In in) { return saturated_mad(in, false); }},
          {"s_mad_sat", [](In in) { return saturated_mad(in, true); }},
          {"ilogb", exponent},
          {"nan", [](In in) { return FloatFormat(in.width).quiet_nan() | in.a; }},
          {"nextafter", next_after}};
}

std::map<std::string_view, OpenClFunction::Lane> stored_results() {
  return {
      {"fract", {.real = [](In in) { return std::floor(in.x); }}},
      {"frexp", {.bits = [](In in) { return is_ordinary(in.x) ? exponent(in) + 1 : 0; }}},
      {"lgamma_r", {.bits = [](In in) -> Out { return std::signbit(std::tgamma(in.x)) ? -1 : 1; }}},
      {"modf", {.real = [](In in) { return std::trunc(in.x); }}},
      {"remquo", {.bits = quotient}},
      {"sincos", {.real = [](In in) { return std::cos(in.x); }}}};
}

std::map<std::string_view, OpenClFunction> all_functions() {
  std::map<std::string_view, OpenClFunction> all;
  for (const auto& [name, op] : opcodes()) all[name].op = op;
  for (const auto& [name, real] : real_functions()) all[name].result.real = real;
  for (const auto& [name, bits] : bit_functions()) all[name].result.bits = bits;
  for (const auto& [name, lane] : stored_results()) all[name].stored = lane;
  for (const std::string_view name :
       {"vloadn", "vload_half", "vload_halfn", "vloada_halfn", "vstoren", "vstore_half",
        "vstore_half_r", "vstore_halfn", "vstore_halfn_r", "vstorea_halfn", "vstorea_halfn_r"})
    all[name] = {.form = name.starts_with("vload") ? Form::Load : Form::Store,
                 .has_halves = name.find("half") != name.npos,
                 .is_aligned = name.find("a_") != name.npos};
  all["shuffle"].form = all["shuffle2"].form = Form::Shuffle;
  all["printf"].form = Form::Print;
  all["prefetch"].form = Form::Prefetch;
  return all;
}

void shuffle(Operation operation) {
  const size_t mask = operation.inst.operands.size() - 1;
  const uint32_t lanes = operation.type_of(0).cells;
  for (uint32_t i = 0; i < operation.inst.type->cells; ++i) {
    const Cell choice = operation.cells(mask)[i];
    operation.result()[i] = operation.cells(choice.bits / lanes % mask)[choice.bits % lanes];
    operation.result()[i].flaws |= choice.flaws;
  }
}

}  // namespace

const OpenClFunction* opencl_function(uint32_t number) {
  static const std::map<std::string_view, OpenClFunction> kFunctions = all_functions();
  const grammar::Entry* entry = grammar::family(ExtSet::OpenCl)->find(number);
  std::string_view name = entry ? entry->name() : "";
  // The quick and rough forms of a function have its name.
  for (const std::string_view prefix : {"native_", "half_", "fast_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : &found->second;
}

void compute_opencl_lanes(Operation operation, OpenClFunction::Lane lane, const Type& type,
                          Cell* out, FloatUnit& floats) {
  const Instruction& inst = operation.inst;
  const uint32_t width = type.scalar.width;
  for (uint32_t at = 0; at < type.cells; ++at) {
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

    out[at] = lane.real ? floats.write(floats.disturb(lane.real(in), width), width, inst.floats)
                        : Cell{lane.bits(in) & low_bits(width)};
    out[at].flaws |= cells[0].flaws | cells[1].flaws | cells[2].flaws;
  }
}

void compute_opencl(Operation operation, FloatUnit& floats) {
  const OpenClFunction& function = *operation.inst.opencl;
  if (function.form == Form::Shuffle) return shuffle(operation);
  compute_opencl_lanes(operation, function.result, *operation.inst.type, operation.result(),
                       floats);
}

}  // namespace spur::execute
