use super::{Validator, ValidatorOptions};
use crate::native::{self, Limit, Rules, Slice};
use crate::{Error, TargetEnv};

/// Calls the linked library.
#[derive(Default)]
pub struct CompiledValidator {
    env: TargetEnv,
}

impl Validator for CompiledValidator {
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
        let limits: Vec<Limit> = limits.map(|(which, value)| Limit { which, value }).collect();
        let rules = Rules {
            relax_struct_store: options.relax_struct_store,
            relax_logical_pointer: options.relax_logical_pointer,
            before_hlsl_legalization: options.before_legalization,
            relax_block_layout: options.relax_block_layout == Some(true),
            uniform_buffer_standard_layout: options.uniform_buffer_standard_layout,
            scalar_block_layout: options.scalar_block_layout,
            skip_block_layout: options.skip_block_layout,
            limits: Slice::new(&limits),
        };
        native::validate(self.env, binary.as_ref(), &rules)
    }
}
