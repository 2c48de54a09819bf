use super::{Validator, ValidatorLimits, ValidatorOptions};
use crate::program::Program;
use crate::{Error, TargetEnv};

/// Runs `spirv-val`.
#[derive(Default)]
pub struct ToolValidator {
    env: TargetEnv,
}

impl Validator for ToolValidator {
    fn with_env(env: TargetEnv) -> Self {
        Self { env }
    }

    fn validate(
        &self,
        binary: impl AsRef<[u32]>,
        options: Option<ValidatorOptions>,
    ) -> Result<(), Error> {
        let options = options.unwrap_or_default();
        let limits = options.max_limits.into_iter();
        Program::reading_module("spirv-val", binary.as_ref())?
            .args(["--target-env", self.env.name()])
            .flag("--relax-struct-store", options.relax_struct_store)
            .flag("--relax-logical-pointer", options.relax_logical_pointer)
            .flag("--before-hlsl-legalization", options.before_legalization)
            .flag("--relax-block-layout", options.relax_block_layout == Some(true))
            .flag("--uniform-buffer-standard-layout", options.uniform_buffer_standard_layout)
            .flag("--scalar-block-layout", options.scalar_block_layout)
            .flag("--skip-block-layout", options.skip_block_layout)
            .args(limits.flat_map(|(limit, value)| [flag_of(limit).to_owned(), value.to_string()]))
            .run()?;
        Ok(())
    }
}

fn flag_of(limit: ValidatorLimits) -> &'static str {
    match limit {
        ValidatorLimits::StructMembers => "--max-struct-members",
        ValidatorLimits::StructDepth => "--max-struct-depth",
        ValidatorLimits::LocalVariables => "--max-local-variables",
        ValidatorLimits::GlobalVariables => "--max-global-variables",
        ValidatorLimits::SwitchBranches => "--max-switch-branches",
        ValidatorLimits::FunctionArgs => "--max-function-args",
        ValidatorLimits::ControlFlowNestingDepth => "--max-control-flow-nesting-depth",
        ValidatorLimits::AccessChainIndexes => "--max-access-chain-indexes",
        ValidatorLimits::IdBound => "--max-id-bound",
    }
}
