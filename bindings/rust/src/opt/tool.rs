use super::{Optimizer, Options, Passes, LEGALIZE_HLSL, PERFORMANCE, SIZE};
use crate::binary::Binary;
use crate::error::MessageCallback;
use crate::program::Program;
use crate::val::{tool::ToolValidator, Validator};
use crate::{Error, TargetEnv};

/// Runs `spirv-opt`. The callback gets only the messages of a run that succeeds.
#[derive(Default)]
pub struct ToolOptimizer {
    env: TargetEnv,
    flags: Vec<&'static str>,
}

impl ToolOptimizer {
    fn add(&mut self, flag: &'static str) -> &mut Self {
        self.flags.push(flag);
        self
    }
}

impl Optimizer for ToolOptimizer {
    fn with_env(env: TargetEnv) -> Self {
        Self { env, flags: Vec::new() }
    }

    fn optimize<MC: MessageCallback>(
        &self,
        input: impl AsRef<[u32]>,
        msg_callback: &mut MC,
        options: Option<Options>,
    ) -> Result<Binary, Error> {
        let (input, options) = (input.as_ref(), options.unwrap_or_default());
        if let Some(rules) = options.input_rules(&self.flags) {
            ToolValidator::with_env(self.env).validate(input, Some(rules))?;
        }
        let output = Program::reading_module("spirv-opt", input)?
            .args([format!("--target-env={}", self.env)])
            .args(options.max_id_bound.map(|bound| format!("--max-id-bound={bound}")))
            .flag("--preserve-bindings", options.preserve_bindings)
            .flag("--preserve-spec-constants", options.preserve_spec_constants)
            .flag("--skip-validation", options.validator_options.is_some())
            .args(&self.flags)
            .output()?;
        for message in output.messages {
            msg_callback.on_message(message);
        }
        Binary::try_from(output.contents)
    }

    fn register_pass(&mut self, pass: Passes) -> &mut Self {
        self.add(pass.flag())
    }

    fn register_performance_passes(&mut self) -> &mut Self {
        self.add(PERFORMANCE)
    }

    fn register_size_passes(&mut self) -> &mut Self {
        self.add(SIZE)
    }

    fn register_hlsl_legalization_passes(&mut self) -> &mut Self {
        self.add(LEGALIZE_HLSL)
    }
}
