//! Checks that a module is valid.

#[cfg(feature = "use-compiled-tools")]
pub mod compiled;
#[cfg(feature = "use-installed-tools")]
pub mod tool;

#[cfg(feature = "use-compiled-tools")]
use compiled::CompiledValidator as Preferred;
#[cfg(not(feature = "use-compiled-tools"))]
use tool::ToolValidator as Preferred;

use crate::{Error, TargetEnv};

pub trait Validator: Default {
    fn with_env(target_env: TargetEnv) -> Self;

    /// Fails with the first broken rule.
    fn validate(
        &self,
        binary: impl AsRef<[u32]>,
        options: Option<ValidatorOptions>,
    ) -> Result<(), Error>;
}

/// A validator that uses the library if it is linked, and otherwise the program.
pub fn create(target_env: Option<TargetEnv>) -> impl Validator {
    Preferred::with_env(target_env.unwrap_or_default())
}

#[derive(Clone, Debug, Default)]
pub struct ValidatorOptions {
    /// A store may write a struct of another type that has the same members and offsets.
    pub relax_struct_store: bool,
    /// Logical pointers may be stored in variables and returned from functions.
    pub relax_logical_pointer: bool,
    /// Allows what the legalization of HLSL repairs. Implies `relax_logical_pointer`.
    pub before_legalization: bool,
    /// `Some(true)` assumes VK_KHR_relaxed_block_layout. Vulkan 1.1 implies it, whatever this says.
    pub relax_block_layout: Option<bool>,
    /// Allows std430 in uniform buffers.
    pub uniform_buffer_standard_layout: bool,
    /// Assumes VK_EXT_scalar_block_layout.
    pub scalar_block_layout: bool,
    /// Offsets and strides may have any value.
    pub skip_block_layout: bool,
    /// Replaces the specification's limits. Of two entries for one limit, the later counts.
    pub max_limits: Vec<(ValidatorLimits, u32)>,
}

/// The specification's universal limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum ValidatorLimits {
    StructMembers,
    StructDepth,
    LocalVariables,
    GlobalVariables,
    SwitchBranches,
    FunctionArgs,
    ControlFlowNestingDepth,
    AccessChainIndexes,
    IdBound,
}
