// Short names for the opcodes that rules use.
#pragma once

#include "fold/rules/pattern.hpp"

namespace spur::fold::rules {

inline constexpr Operator iadd{Op::IAdd}, isub{Op::ISub}, imul{Op::IMul}, ineg{Op::SNegate},
    udiv{Op::UDiv}, sdiv{Op::SDiv}, umod{Op::UMod}, srem{Op::SRem}, smod{Op::SMod};

inline constexpr Operator inot{Op::Not}, iand{Op::BitwiseAnd}, ior{Op::BitwiseOr},
    ixor{Op::BitwiseXor}, shl{Op::ShiftLeftLogical}, shr{Op::ShiftRightLogical},
    sar{Op::ShiftRightArithmetic}, reverse{Op::BitReverse};

inline constexpr Operator lnot{Op::LogicalNot}, land{Op::LogicalAnd}, lor{Op::LogicalOr},
    leq{Op::LogicalEqual}, lne{Op::LogicalNotEqual}, select{Op::Select};

inline constexpr Operator ieq{Op::IEqual}, ine{Op::INotEqual}, ult{Op::ULessThan},
    ule{Op::ULessThanEqual}, ugt{Op::UGreaterThan}, uge{Op::UGreaterThanEqual}, slt{Op::SLessThan},
    sle{Op::SLessThanEqual}, sgt{Op::SGreaterThan}, sge{Op::SGreaterThanEqual};

inline constexpr Operator fadd{Op::FAdd}, fsub{Op::FSub}, fmul{Op::FMul}, fdiv{Op::FDiv},
    fneg{Op::FNegate}, scale{Op::VectorTimesScalar};

inline constexpr Operator transpose{Op::Transpose}, matrix_times{Op::MatrixTimesVector},
    times_matrix{Op::VectorTimesMatrix}, scale_matrix{Op::MatrixTimesScalar};

inline constexpr Operator feq{Op::FOrdEqual}, fne{Op::FOrdNotEqual}, flt{Op::FOrdLessThan},
    fle{Op::FOrdLessThanEqual}, fgt{Op::FOrdGreaterThan}, fge{Op::FOrdGreaterThanEqual};

inline constexpr Operator unord_eq{Op::FUnordEqual}, unord_ne{Op::FUnordNotEqual},
    unord_lt{Op::FUnordLessThan}, unord_le{Op::FUnordLessThanEqual},
    unord_gt{Op::FUnordGreaterThan}, unord_ge{Op::FUnordGreaterThanEqual};

inline constexpr Operator sabs{Op::GlslSAbs}, umin{Op::GlslUMin}, umax{Op::GlslUMax},
    smin{Op::GlslSMin}, smax{Op::GlslSMax}, uclamp{Op::GlslUClamp}, sclamp{Op::GlslSClamp};

inline constexpr Operator fabs{Op::GlslFAbs}, fmin{Op::GlslFMin}, fmax{Op::GlslFMax},
    fclamp{Op::GlslFClamp}, floor{Op::GlslFloor}, ceil{Op::GlslCeil}, trunc{Op::GlslTrunc},
    mix{Op::GlslFMix}, pow{Op::GlslPow}, fma{Op::GlslFma};

}  // namespace spur::fold::rules
