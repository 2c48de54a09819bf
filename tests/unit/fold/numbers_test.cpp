// The evaluator against the host's arithmetic, and against values from the specifications.
#include "semantics/operations/numbers.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cmath>
#include <vector>

namespace spur::fold {
namespace {

using Bits = std::optional<uint64_t>;

constexpr FloatMode kShader{.approximates = true};
constexpr FloatMode kIeee{.keeps_denormals = true, .approximates = true};
constexpr FloatMode kStrict{};
constexpr FloatMode kTowardZero{.rounding = Rounding::TowardZero};

uint64_t bits(float value) { return std::bit_cast<uint32_t>(value); }

Bits on_floats(Op op, std::initializer_list<float> values, FloatMode mode = kShader,
               uint32_t result_width = 32) {
  std::vector<Lane> lanes;
  for (const float value : values) lanes.push_back({bits(value), 32});
  return evaluate_lane(op, result_width, lanes, mode).known();
}

Numbers floats(std::initializer_list<float> values, uint32_t columns = 1) {
  Numbers numbers{{32, static_cast<uint32_t>(values.size()) / columns, columns}};
  std::transform(values.begin(), values.end(), numbers.lanes, bits);
  return numbers;
}

void expect_gives(Op op, const std::vector<Numbers>& operands, const Numbers& expected) {
  const Outcome<Numbers> result = evaluate(op, expected, operands, kShader);
  ASSERT_TRUE(result);
  for (uint32_t lane = 0; lane < expected.count(); ++lane)
    EXPECT_EQ(result->lanes[lane], expected.lanes[lane]) << "lane " << lane;
}

// Every exponent is as likely as any other.
float any_float() {
  return std::bit_cast<float>(*rc::gen::resize(100, rc::gen::arbitrary<uint32_t>()));
}

TEST(FloatFormat, EveryHalfSurvivesARoundTrip) {
  constexpr FloatFormat kHalf(16);
  for (uint64_t half = 0; half <= 0xFFFF; ++half) {
    ASSERT_EQ(kHalf.encode(kHalf.decode(half), Rounding::Unknown),
              kHalf.is_nan(half) ? kHalf.quiet_nan() : half);
  }
}

TEST(FloatFormat, RoundsAtTheEndsOfTheRange) {
  constexpr FloatFormat kHalf(16);
  EXPECT_EQ(kHalf.encode(65519, Rounding::NearestEven), 0x7BFF);
  EXPECT_EQ(kHalf.encode(65520, Rounding::NearestEven), 0x7C00);
  EXPECT_EQ(kHalf.encode(1e9, Rounding::TowardZero), 0x7BFF);
  EXPECT_EQ(kHalf.encode(-1e9, Rounding::Up), 0xFBFF);
  EXPECT_EQ(kHalf.encode(0x1p-25, Rounding::NearestEven), 0);
  EXPECT_EQ(kHalf.encode(0x1.1p-25, Rounding::NearestEven), 1);
  EXPECT_EQ(kHalf.encode(1e-300, Rounding::Up), 1);
}

RC_GTEST_PROP(FloatFormat, DirectedRoundingsEncloseTheValue, ()) {
  constexpr FloatFormat kHalf(16);
  const double value = std::ldexp(*rc::gen::arbitrary<int32_t>(), *rc::gen::inRange(-60, 0));
  const uint64_t down = *kHalf.encode(value, Rounding::Down);
  const uint64_t up = *kHalf.encode(value, Rounding::Up);
  RC_ASSERT(kHalf.decode(down) <= value && value <= kHalf.decode(up));
  RC_ASSERT(std::max(down, up) - std::min(down, up) <= 1U);
  RC_ASSERT(*kHalf.encode(value, Rounding::TowardZero) == (value < 0 ? up : down));
}

RC_GTEST_PROP(Floats, ArithmeticAgreesWithTheHost, ()) {
  const float x = any_float();
  const float y = *rc::gen::element(any_float(), x * 1.7F, -x * 0.001F);
  RC_PRE(std::isfinite(x) && std::isfinite(y) && std::isfinite(x / y));
  RC_ASSERT(*on_floats(Op::FAdd, {x, y}, kIeee) == bits(x + y));
  RC_ASSERT(*on_floats(Op::FSub, {x, y}, kIeee) == bits(x - y));
  RC_ASSERT(*on_floats(Op::FMul, {x, y}, kIeee) == bits(x * y));
  RC_ASSERT(*on_floats(Op::FDiv, {x, y}, kIeee) == bits(x / y));
}

RC_GTEST_PROP(Floats, IntegersConvertAsOnTheHost, (int64_t value)) {
  const Lane lane[] = {{static_cast<uint64_t>(value), 64}};
  RC_ASSERT(*evaluate_lane(Op::ConvertSToF, 32, lane, kStrict) == bits(static_cast<float>(value)));
  RC_ASSERT(*evaluate_lane(Op::ConvertUToF, 32, lane, kStrict) ==
            bits(static_cast<float>(lane[0].bits)));
}

RC_GTEST_PROP(Floats, ElementaryFunctionsAreWithinOneUnitOfTheHost, ()) {
  const float x =
      std::ldexp(static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(-4000, 4000))),
                 *rc::gen::element(-30, -12, -10, -6));
  const auto check = [](Bits result, double expected) {
    const auto nearest = static_cast<float>(expected);
    if (!std::isnormal(nearest)) return;
    RC_ASSERT(result.has_value());
    RC_ASSERT(std::max(*result, bits(nearest)) - std::min(*result, bits(nearest)) <= 1U);
  };
  const std::pair<Op, double (*)(double)> functions[] = {
      {Op::GlslSin, std::sin},     {Op::GlslCos, std::cos},     {Op::GlslTan, std::tan},
      {Op::GlslAsin, std::asin},   {Op::GlslAcos, std::acos},   {Op::GlslAtan, std::atan},
      {Op::GlslSinh, std::sinh},   {Op::GlslCosh, std::cosh},   {Op::GlslTanh, std::tanh},
      {Op::GlslAsinh, std::asinh}, {Op::GlslAcosh, std::acosh}, {Op::GlslAtanh, std::atanh},
      {Op::GlslExp, std::exp},     {Op::GlslExp2, std::exp2},   {Op::GlslLog, std::log},
      {Op::GlslLog2, std::log2},   {Op::GlslSqrt, std::sqrt}};
  for (const auto& [op, host] : functions) check(on_floats(op, {x}), host(x));
  check(on_floats(Op::GlslPow, {2.5F, x}), std::pow(2.5, x));
  check(on_floats(Op::GlslAtan2, {0.75F, x}), std::atan2(0.75, x));
}

TEST(Floats, DeclinesWhatDevicesDecide) {
  EXPECT_FALSE(on_floats(Op::GlslRound, {2.5F}));
  EXPECT_FALSE(on_floats(Op::GlslFMin, {NAN, 1}));
  EXPECT_FALSE(on_floats(Op::GlslFClamp, {0, 2, 1}));
  EXPECT_FALSE(on_floats(Op::GlslPow, {-2, 2}));
  EXPECT_FALSE(on_floats(Op::GlslSqrt, {-1}));
  EXPECT_FALSE(on_floats(Op::FMod, {1, 0.1F}));
  EXPECT_FALSE(on_floats(Op::FMod, {78.233F, 3.14F}));
  EXPECT_FALSE(on_floats(Op::QuantizeToF16, {0.1F}));
  EXPECT_FALSE(on_floats(Op::FMul, {1e-30F, 1e-10F}));
  EXPECT_FALSE(on_floats(Op::FOrdEqual, {1e-40F, 0}, kShader, 1));
}

TEST(Floats, FollowsTheDefinitions) {
  EXPECT_EQ(on_floats(Op::GlslRoundEven, {2.5F}), bits(2));
  EXPECT_EQ(on_floats(Op::GlslRoundEven, {-3.5F}), bits(-4));
  EXPECT_EQ(on_floats(Op::GlslFract, {-0.25F}), bits(0.75F));
  EXPECT_EQ(on_floats(Op::FMod, {-1, 4}), bits(3));
  EXPECT_EQ(on_floats(Op::FRem, {-1, 4}), bits(-1));
  EXPECT_EQ(on_floats(Op::GlslNMax, {NAN, 1}), bits(1));
  EXPECT_EQ(on_floats(Op::GlslStep, {1, 1}), bits(1));
  EXPECT_EQ(on_floats(Op::GlslSmoothStep, {0, 4, 2}), bits(0.5F));
  EXPECT_EQ(on_floats(Op::GlslFMix, {2, 6, 0.25F}), bits(3));
  EXPECT_EQ(on_floats(Op::FOrdNotEqual, {NAN, 1}, kShader, 1), 0);
  EXPECT_EQ(on_floats(Op::FUnordEqual, {NAN, 1}, kShader, 1), 1);
}

TEST(Floats, StrictModeEvaluatesOnlyWhatIsCorrectlyRounded) {
  EXPECT_EQ(on_floats(Op::FAdd, {0.1F, 0.2F}, kStrict), bits(0.1F + 0.2F));
  EXPECT_EQ(on_floats(Op::FDiv, {6, 3}, kStrict), bits(2));
  EXPECT_FALSE(on_floats(Op::FDiv, {1, 3}, kStrict));
  EXPECT_FALSE(on_floats(Op::GlslSin, {1}, kStrict));
}

TEST(Floats, HonoursTheRoundingMode) {
  EXPECT_EQ(on_floats(Op::FAdd, {1, 0x1.8p-24F}), bits(0x1.000002p0F));
  EXPECT_EQ(on_floats(Op::FAdd, {1, 0x1.8p-24F}, kTowardZero), bits(1));
  EXPECT_FALSE(on_floats(Op::FAdd, {1, -1e-30F}, kTowardZero));
  EXPECT_EQ(on_floats(Op::FConvert, {1.0009F}, kTowardZero, 16), 0x3C00);
  EXPECT_EQ(on_floats(Op::FConvert, {1.0009F}, kShader, 16), 0x3C01);
}

TEST(Floats, ConvertsToIntegersOnlyInRange) {
  EXPECT_EQ(on_floats(Op::ConvertFToS, {-0x1p31F}), 0x80000000);
  EXPECT_EQ(on_floats(Op::ConvertFToU, {-0.5F}), 0);
  EXPECT_EQ(on_floats(Op::ConvertFToS, {-1.5F}, kShader, 8), 0xFF);
  EXPECT_FALSE(on_floats(Op::ConvertFToS, {0x1p31F}));
  EXPECT_FALSE(on_floats(Op::ConvertFToU, {-1}));
  EXPECT_FALSE(on_floats(Op::ConvertFToU, {NAN}));
}

TEST(Outcomes, TellUndefinedBehaviourFromAnUndefinedValue) {
  for (const uint32_t width : {8, 16, 32, 64}) {
    for (const Op op : {Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod})
      EXPECT_EQ(evaluate_integer(op, width, 1, 0).kind(), kUndefinedBehaviour);
    const uint64_t smallest = uint64_t{1} << (width - 1);
    for (const Op op : {Op::SDiv, Op::SRem, Op::SMod})
      EXPECT_EQ(evaluate_integer(op, width, smallest, low_bits(width)).kind(), kUndefinedBehaviour);
    for (const Op op : {Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic})
      EXPECT_EQ(evaluate_integer(op, width, 1, width).kind(), kUndefinedValue);
  }
  const Lane past_the_end[] = {{1, 32}, {30, 32}, {3, 32}};
  EXPECT_EQ(evaluate_integer_lane(Op::BitFieldUExtract, 32, past_the_end).kind(), kUndefinedValue);
}

TEST(Outcomes, OfAVectorAreThoseOfItsWorstLane) {
  const auto kind = [](Op op, const Numbers& operand) {
    return evaluate(op, operand, std::vector{operand}, kShader).kind();
  };
  EXPECT_EQ(kind(Op::GlslSqrt, floats({4, 9})), OutcomeKind::Value);
  EXPECT_EQ(kind(Op::GlslSqrt, floats({4, -1})), kUndefinedValue);
  EXPECT_EQ(kind(Op::GlslRound, floats({4, 0.5})), kNotModelled);
  EXPECT_EQ(kind(Op::ConvertFToU, floats({1e-40F, -3})), kUndefinedBehaviour);
}

TEST(Integers, TakeTheirSignFromTheOpcode) {
  EXPECT_EQ(*evaluate_integer(Op::SDiv, 8, 0xF9, 2), 0xFD);
  EXPECT_EQ(*evaluate_integer(Op::UDiv, 8, 0xF9, 2), 0x7C);
  EXPECT_EQ(*evaluate_integer(Op::SRem, 8, 0xF9, 4), 0xFD);
  EXPECT_EQ(*evaluate_integer(Op::SMod, 8, 0xF9, 4), 1);
  EXPECT_EQ(*evaluate_integer(Op::ShiftRightArithmetic, 16, 0x8000, 15), 0xFFFF);
  EXPECT_EQ(*evaluate_integer(Op::GlslFindSMsb, 32, 0xFFFFFFFE, 0), 0);
  EXPECT_EQ(*evaluate_integer(Op::GlslFindILsb, 32, 0, 0), 0xFFFFFFFF);
  const Lane field[] = {{0xA0, 32}, {4, 32}, {4, 32}};
  EXPECT_EQ(*evaluate_integer_lane(Op::BitFieldSExtract, 32, field), 0xFFFFFFFA);
  expect_gives(Op::SMulExtended, {{{32}, {0xFFFFFFFF}}, {{32}, {2}}},
               {{32, 1, 2}, {0xFFFFFFFE, 0xFFFFFFFF}});
  expect_gives(Op::ISubBorrow, {{{32}, {1}}, {{32}, {2}}}, {{32, 1, 2}, {0xFFFFFFFF, 1}});
}

TEST(Vectors, MatricesAreColumnMajor) {
  const Numbers matrix = floats({1, 2, 3, 4, 5, 6}, 3);
  expect_gives(Op::MatrixTimesVector, {matrix, floats({1, 10, 100})}, floats({531, 642}));
  expect_gives(Op::VectorTimesMatrix, {floats({1, 10}), matrix}, floats({21, 43, 65}));
  expect_gives(Op::MatrixTimesMatrix, {matrix, floats({1, 0, 0, 0, 1, 1}, 2)},
               floats({1, 2, 8, 10}, 2));
  expect_gives(Op::Transpose, {matrix}, floats({1, 3, 5, 2, 4, 6}, 2));
  expect_gives(Op::OuterProduct, {floats({1, 2}), floats({1, 10, 100})},
               floats({1, 2, 10, 20, 100, 200}, 3));
}

TEST(Vectors, Geometry) {
  expect_gives(Op::GlslDistance, {floats({4, 6}), floats({1, 2})}, floats({5}));
  expect_gives(Op::GlslNormalize, {floats({3, 4})}, floats({0.6F, 0.8F}));
  expect_gives(Op::GlslCross, {floats({1, 2, 3}), floats({4, 5, 6})}, floats({-3, 6, -3}));
  expect_gives(Op::GlslReflect, {floats({1, -1}), floats({0, 1})}, floats({1, 1}));
  EXPECT_FALSE(evaluate(Op::GlslNormalize, {32, 2}, std::vector{floats({0, 0})}, kShader));
}

TEST(Vectors, LaneZeroIsInTheLowestBits) {
  expect_gives(Op::Bitcast, {{{16, 2}, {0x1111, 0x2222}}}, {{32}, {0x22221111}});
  expect_gives(Op::Bitcast, {{{64}, {0x100000002}}}, {{32, 2}, {2, 1}});
  expect_gives(Op::GlslPackUnorm4x8, {floats({0, 1, 2, 0.2F})}, {{32}, {0x33FFFF00}});
  expect_gives(Op::GlslPackSnorm2x16, {floats({-1, 1})}, {{32}, {0x7FFF8001}});
  expect_gives(Op::GlslPackHalf2x16, {floats({1, -2})}, {{32}, {0xC0003C00}});
  expect_gives(Op::GlslUnpackSnorm4x8, {{{32}, {0x007F8180}}}, floats({-1, -1, 1, 0}));
  expect_gives(Op::GlslUnpackHalf2x16, {{{32}, {0xC0003C00}}}, floats({1, -2}));
}

}  // namespace
}  // namespace spur::fold
