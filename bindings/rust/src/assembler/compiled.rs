use super::{Assembler, AssemblerOptions, DisassembleOptions};
use crate::binary::Binary;
use crate::{native, Error, TargetEnv};

/// Calls the linked library.
#[derive(Default)]
pub struct CompiledAssembler {
    env: TargetEnv,
}

impl Assembler for CompiledAssembler {
    fn with_env(env: TargetEnv) -> Self {
        Self { env }
    }

    fn assemble(&self, text: &str, options: AssemblerOptions) -> Result<Binary, Error> {
        native::assemble(self.env, text, options.preserve_numeric_ids)
    }

    fn disassemble(
        &self,
        binary: impl AsRef<[u32]>,
        options: DisassembleOptions,
    ) -> Result<Option<String>, Error> {
        let style = native::TextStyle {
            header: !options.no_header,
            indent: options.indent,
            friendly_names: options.use_friendly_names,
            comments: options.comment,
            offsets: options.show_byte_offset,
            color: options.color,
        };
        options.deliver(native::disassemble(binary.as_ref(), &style)?)
    }
}
