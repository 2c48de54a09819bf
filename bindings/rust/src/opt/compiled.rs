use super::{Optimizer, Options, Passes, LEGALIZE_HLSL, PERFORMANCE, SIZE};
use crate::binary::Binary;
use crate::error::{Message, MessageCallback, MessageLevel};
use crate::val::{compiled::CompiledValidator, Validator};
use crate::{native, Error, SpirvResult, TargetEnv};

/// Calls the linked library. The callback gets the warnings, or else the cause of a failure.
#[derive(Default)]
pub struct CompiledOptimizer {
    env: TargetEnv,
    flags: Vec<&'static str>,
}

impl CompiledOptimizer {
    fn add(&mut self, flag: &'static str) -> &mut Self {
        self.flags.push(flag);
        self
    }

    fn run(&self, input: &[u32], options: &Options) -> Result<(Binary, Vec<String>), Error> {
        if let Some(rules) = options.input_rules(&self.flags) {
            CompiledValidator::with_env(self.env).validate(input, Some(rules))?;
        }
        let settings = native::Settings {
            max_id_bound: options.max_id_bound.as_ref(),
            preserve_bindings: options.preserve_bindings,
            preserve_spec_constants: options.preserve_spec_constants,
            validate_input: options.validator_options.is_none(),
        };
        native::optimize(self.env, input, &self.flags, &settings)
    }
}

impl Optimizer for CompiledOptimizer {
    fn with_env(env: TargetEnv) -> Self {
        Self { env, flags: Vec::new() }
    }

    fn optimize<MC: MessageCallback>(
        &self,
        input: impl AsRef<[u32]>,
        msg_callback: &mut MC,
        options: Option<Options>,
    ) -> Result<Binary, Error> {
        let outcome = self.run(input.as_ref(), &options.unwrap_or_default());
        let (module, warnings) = outcome.map_err(|error| {
            let level = match error.inner {
                SpirvResult::InternalError => MessageLevel::InternalError,
                _ => MessageLevel::Error,
            };
            let diagnostic = error.diagnostic.unwrap_or_default();
            msg_callback.on_message(Message::new(level, diagnostic.clone()));
            // Clients of `spirv-tools` get this code for every failed run.
            Error::new(SpirvResult::InternalError, diagnostic)
        })?;
        for warning in warnings {
            msg_callback.on_message(Message::new(MessageLevel::Warning, warning.into()));
        }
        Ok(module)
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
