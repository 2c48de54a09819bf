// The factories that take no argument.
#include "opt/pass_token.hpp"

namespace spvtools {

Token CreateAggressiveDCEPass() { return token("--eliminate-dead-code-aggressive"); }
Token CreateAmdExtToKhrPass() { return token("--amd-ext-to-khr"); }
Token CreateBlockMergePass() { return token("--merge-blocks"); }
Token CreateCCPPass() { return token("--ccp"); }
Token CreateCFGCleanupPass() { return token("--cfg-cleanup"); }
Token CreateCanonicalizeIdsPass() { return token("--canonicalize-ids"); }
Token CreateCodeSinkingPass() { return token("--code-sink"); }
Token CreateCombineAccessChainsPass() { return token("--combine-access-chains"); }
Token CreateCompactIdsPass() { return token("--compact-ids"); }
Token CreateConvertRelaxedToHalfPass() { return token("--convert-relaxed-to-half"); }
Token CreateConvertToUntypedPass() { return token("--convert-to-untyped"); }
Token CreateCopyPropagateArraysPass() { return token("--copy-propagate-arrays"); }
Token CreateDeadBranchElimPass() { return token("--eliminate-dead-branches"); }
Token CreateDeadInsertElimPass() { return token("--eliminate-dead-inserts"); }
Token CreateDeadVariableEliminationPass() { return token("--eliminate-dead-variables"); }
Token CreateDescriptorArrayScalarReplacementPass() {
  return token("--descriptor-array-scalar-replacement");
}
Token CreateDescriptorCompositeScalarReplacementPass() {
  return token("--descriptor-composite-scalar-replacement");
}
Token CreateDescriptorScalarReplacementPass() { return token("--descriptor-scalar-replacement"); }
Token CreateEliminateDeadConstantPass() { return token("--eliminate-dead-const"); }
Token CreateEliminateDeadFunctionsPass() { return token("--eliminate-dead-functions"); }
Token CreateEliminateDeadInputComponentsPass() {
  return token("--eliminate-dead-input-components-any-stage");
}
Token CreateEliminateDeadInputComponentsSafePass() {
  return token("--eliminate-dead-input-components");
}
Token CreateEliminateDeadMembersPass() { return token("--eliminate-dead-members"); }
Token CreateEliminateDeadOutputComponentsPass() {
  return token("--eliminate-dead-output-components");
}
Token CreateFixFuncCallArgumentsPass() { return token("--fix-func-call-param"); }
Token CreateFixStorageClassPass() { return token("--fix-storage-class"); }
Token CreateFlattenDecorationPass() { return token("--flatten-decorations"); }
Token CreateFoldSpecConstantOpAndCompositePass() { return token("--fold-spec-const-op-composite"); }
Token CreateFreezeSpecConstantValuePass() { return token("--freeze-spec-const"); }
Token CreateGraphicsRobustAccessPass() { return token("--graphics-robust-access"); }
Token CreateIfConversionPass() { return token("--if-conversion"); }
Token CreateInlineExhaustivePass() { return token("--inline-entry-points-exhaustive"); }
Token CreateInlineOpaquePass() { return token("--inline-entry-points-opaque"); }
Token CreateInsertExtractElimPass() { return token("--eliminate-insert-extract"); }
Token CreateInterfaceVariableScalarReplacementPass() {
  return token("--interface-variable-scalar-replacement");
}
Token CreateInterpolateFixupPass() { return token("--interpolate-fixup"); }
Token CreateInvocationInterlockPlacementPass() { return token("--dedupe-interlock-invocation"); }
Token CreateLegalizeMultidimArrayPass() { return token("--legalize-multidim-array"); }
Token CreateLocalAccessChainConvertPass() { return token("--convert-local-access-chains"); }
Token CreateLocalMultiStoreElimPass() { return token("--eliminate-local-multi-store"); }
Token CreateLocalRedundancyEliminationPass() { return token("--local-redundancy-elimination"); }
Token CreateLocalSingleBlockLoadStoreElimPass() { return token("--eliminate-local-single-block"); }
Token CreateLocalSingleStoreElimPass() { return token("--eliminate-local-single-store"); }
Token CreateLoopInvariantCodeMotionPass() { return token("--loop-invariant-code-motion"); }
Token CreateLoopPeelingPass() { return token("--loop-peeling"); }
Token CreateLoopUnswitchPass() { return token("--loop-unswitch"); }
Token CreateMergeReturnPass() { return token("--merge-return"); }
Token CreateNullPass() { return token("--null"); }
Token CreateOpExtInstWithForwardReferenceFixupPass() { return token("--fix-opextinst-opcodes"); }
Token CreatePrivateToLocalPass() { return token("--private-to-local"); }
Token CreatePropagateLineInfoPass() { return token("--propagate-line-info"); }
Token CreateRedundancyEliminationPass() { return token("--redundancy-elimination"); }
Token CreateRedundantLineInfoElimPass() { return token("--eliminate-redundant-line-info"); }
Token CreateRelaxFloatOpsPass() { return token("--relax-float-ops"); }
Token CreateRemoveDontInlinePass() { return token("--remove-dont-inline"); }
Token CreateRemoveDuplicatesPass() { return token("--remove-duplicates"); }
Token CreateRemoveUnusedInterfaceVariablesPass() {
  return token("--remove-unused-interface-variables");
}
Token CreateReplaceDescArrayAccessUsingVarIndexPass() {
  return token("--replace-desc-array-access-using-var-index");
}
Token CreateReplaceInvalidOpcodePass() { return token("--replace-invalid-opcode"); }
Token CreateResolveBindingConflictsPass() { return token("--resolve-binding-conflicts"); }
Token CreateSSARewritePass() { return token("--ssa-rewrite"); }
Token CreateSimplificationPass() { return token("--simplify-instructions"); }
Token CreateSplitCombinedImageSamplerPass() { return token("--split-combined-image-sampler"); }
Token CreateSpreadVolatileSemanticsPass() { return token("--spread-volatile-semantics"); }
Token CreateStrengthReductionPass() { return token("--strength-reduction"); }
Token CreateStripDebugInfoPass() { return token("--strip-debug"); }
Token CreateStripNonSemanticInfoPass() { return token("--strip-nonsemantic"); }
Token CreateStripReflectInfoPass() { return token("--strip-nonsemantic"); }
Token CreateTrimCapabilitiesPass() { return token("--trim-capabilities"); }
Token CreateUnifyConstantPass() { return token("--unify-const"); }
Token CreateUpgradeMemoryModelPass() { return token("--upgrade-memory-model"); }
Token CreateVectorDCEPass() { return token("--vector-dce"); }
Token CreateWorkaround1209Pass() { return token("--workaround-1209"); }
Token CreateWrapOpKillPass() { return token("--wrap-opkill"); }

}  // namespace spvtools
