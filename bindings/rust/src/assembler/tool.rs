use super::{Assembler, AssemblerOptions, DisassembleOptions};
use crate::binary::Binary;
use crate::program::Program;
use crate::{Error, TargetEnv};

/// Runs `spirv-as` and `spirv-dis`.
#[derive(Default)]
pub struct ToolAssembler {
    env: TargetEnv,
}

impl Assembler for ToolAssembler {
    fn with_env(env: TargetEnv) -> Self {
        Self { env }
    }

    fn assemble(&self, text: &str, options: AssemblerOptions) -> Result<Binary, Error> {
        let output = Program::reading("spirv-as", text.as_bytes())?
            .args(["--target-env", self.env.name()])
            .flag("--preserve-numeric-ids", options.preserve_numeric_ids)
            .output()
            .map_err(place_in_text)?;
        Binary::try_from(output.contents)
    }

    fn disassemble(
        &self,
        binary: impl AsRef<[u32]>,
        options: DisassembleOptions,
    ) -> Result<Option<String>, Error> {
        let output = Program::reading_module("spirv-dis", binary.as_ref())?
            .flag("--no-header", options.no_header)
            .flag("--no-indent", !options.indent)
            .flag("--raw-id", !options.use_friendly_names)
            .flag("--comment", options.comment)
            .flag("--offsets", options.show_byte_offset)
            .flag("--color", options.color)
            .output()?;
        options.deliver(output.contents)
    }
}

/// The number in a message of the assembler's counts lines of text, from one.
fn place_in_text(mut error: Error) -> Error {
    if let Some(diagnostic) = error.diagnostic.as_mut().filter(|found| found.index != 0) {
        diagnostic.line = diagnostic.index - 1;
        diagnostic.is_text = true;
    }
    error
}
