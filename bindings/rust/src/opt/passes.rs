// Lists each pass once, for the enum and for its flag.
macro_rules! passes {
    ($($pass:ident = $flag:literal,)*) => {
        /// The single passes. `spur opt --list-passes` describes each under its flag.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(C)]
        pub enum Passes {
            $(#[doc = concat!("`", $flag, "`")] $pass,)*
        }

        impl Passes {
            /// Every pass, in order of value.
            pub const ALL: &'static [Self] = &[$(Self::$pass),*];

            pub(super) fn flag(self) -> &'static str {
                match self {
                    $(Self::$pass => $flag,)*
                }
            }
        }
    };
}

passes! {
    AggressiveDCE = "--eliminate-dead-code-aggressive",
    AmdExtToKhr = "--amd-ext-to-khr",
    BlockMerge = "--merge-blocks",
    ConditionalConstantPropagation = "--ccp",
    CFGCleanup = "--cfg-cleanup",
    CodeSinking = "--code-sink",
    CombineAccessChains = "--combine-access-chains",
    CompactIds = "--compact-ids",
    ConvertRelaxedToHalf = "--convert-relaxed-to-half",
    CopyPropagateArrays = "--copy-propagate-arrays",
    DeadBranchElim = "--eliminate-dead-branches",
    DeadInsertElim = "--eliminate-dead-inserts",
    DeadVariableElimination = "--eliminate-dead-variables",
    DescriptorScalarReplacement = "--descriptor-scalar-replacement",
    EliminateDeadConstant = "--eliminate-dead-const",
    EliminateDeadFunctions = "--eliminate-dead-functions",
    EliminateDeadMembers = "--eliminate-dead-members",
    FixStorageClass = "--fix-storage-class",
    FlattenDecoration = "--flatten-decorations",
    FoldSpecConstantOpAndComposite = "--fold-spec-const-op-composite",
    FreezeSpecConstantValue = "--freeze-spec-const",
    GraphicsRobustAccess = "--graphics-robust-access",
    IfConversion = "--if-conversion",
    InlineExhaustive = "--inline-entry-points-exhaustive",
    InlineOpaque = "--inline-entry-points-opaque",
    InsertExtractElim = "--eliminate-insert-extract",
    InterpolateFixup = "--interpolate-fixup",
    LocalAccessChainConvert = "--convert-local-access-chains",
    LocalMultiStoreElim = "--eliminate-local-multi-store",
    LocalRedundancyElimination = "--local-redundancy-elimination",
    LocalSingleBlockLoadStoreElim = "--eliminate-local-single-block",
    LocalSingleStoreElim = "--eliminate-local-single-store",
    LoopInvariantCodeMotion = "--loop-invariant-code-motion",
    LoopPeeling = "--loop-peeling",
    LoopUnswitch = "--loop-unswitch",
    MergeReturn = "--merge-return",
    Null = "--null",
    PrivateToLocal = "--private-to-local",
    PropagateLineInfo = "--propagate-line-info",
    ReduceLoadSize = "--reduce-load-size",
    RedundancyElimination = "--redundancy-elimination",
    RedundantLineInfoElim = "--eliminate-redundant-line-info",
    RelaxFloatOps = "--relax-float-ops",
    RemoveDuplicates = "--remove-duplicates",
    RemoveUnusedInterfaceVariables = "--remove-unused-interface-variables",
    ReplaceInvalidOpcode = "--replace-invalid-opcode",
    Simplification = "--simplify-instructions",
    SSARewrite = "--ssa-rewrite",
    StrengthReduction = "--strength-reduction",
    StripDebugInfo = "--strip-debug",
    StripNonSemanticInfo = "--strip-nonsemantic",
    UnifyConstant = "--unify-const",
    UpgradeMemoryModel = "--upgrade-memory-model",
    VectorDCE = "--vector-dce",
    Workaround1209 = "--workaround-1209",
    WrapOpKill = "--wrap-opkill",
}
