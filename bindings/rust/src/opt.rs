//! Optimizes a module.

#[cfg(feature = "use-compiled-tools")]
pub mod compiled;
mod passes;
#[cfg(feature = "use-installed-tools")]
pub mod tool;

#[cfg(feature = "use-compiled-tools")]
use compiled::CompiledOptimizer as Preferred;
#[cfg(not(feature = "use-compiled-tools"))]
use tool::ToolOptimizer as Preferred;

use crate::binary::Binary;
use crate::error::MessageCallback;
use crate::val::{ValidatorLimits, ValidatorOptions};
use crate::{Error, TargetEnv};

pub use passes::Passes;

const PERFORMANCE: &str = "-O";
const SIZE: &str = "-Os";
const LEGALIZE_HLSL: &str = "--legalize-hlsl";

/// The specification's limit, which every driver takes.
const PORTABLE_ID_BOUND: u32 = 0x3F_FFFF;

/// A sequence of passes and recipes, which run in the order of their registration.
pub trait Optimizer {
    fn with_env(target_env: TargetEnv) -> Self;

    /// Validates `input` and runs the passes on a copy.
    fn optimize<MC: MessageCallback>(
        &self,
        input: impl AsRef<[u32]>,
        msg_callback: &mut MC,
        options: Option<Options>,
    ) -> Result<Binary, Error>;

    fn register_pass(&mut self, pass: Passes) -> &mut Self;

    /// The recipe `-O`, for fast code.
    fn register_performance_passes(&mut self) -> &mut Self;

    /// The recipe `-Os`, for small code.
    fn register_size_passes(&mut self) -> &mut Self;

    /// The recipe `--legalize-hlsl`, which makes the raw output of an HLSL compiler valid.
    fn register_hlsl_legalization_passes(&mut self) -> &mut Self;
}

/// An optimizer that uses the library if it is linked, and otherwise the program.
pub fn create(target_env: Option<TargetEnv>) -> impl Optimizer {
    Preferred::with_env(target_env.unwrap_or_default())
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The rules for the input, instead of the default ones.
    pub validator_options: Option<ValidatorOptions>,
    /// The output's id bound may not exceed this.
    pub max_id_bound: Option<u32>,
    /// Keeps variables with a descriptor set or a binding, even if they are unused.
    pub preserve_bindings: bool,
    /// Keeps specialization constants that have a SpecId, even if they are unused.
    pub preserve_spec_constants: bool,
}

impl Options {
    /// The caller's rules for the input, with what the run implies. They are checked in a step of
    /// their own, since the optimizer has one id bound for its input and its output.
    fn input_rules(&self, flags: &[&str]) -> Option<ValidatorOptions> {
        let mut rules = self.validator_options.clone()?;
        rules.before_legalization |= flags.contains(&LEGALIZE_HLSL);
        if let Some(raised) = self.max_id_bound.filter(|&bound| bound > PORTABLE_ID_BOUND) {
            rules.max_limits.insert(0, (ValidatorLimits::IdBound, raised));
        }
        Some(rules)
    }
}
