//! From text to a module, and back.

#[cfg(feature = "use-compiled-tools")]
pub mod compiled;
#[cfg(feature = "use-installed-tools")]
pub mod tool;

#[cfg(feature = "use-compiled-tools")]
use compiled::CompiledAssembler as Preferred;
#[cfg(not(feature = "use-compiled-tools"))]
use tool::ToolAssembler as Preferred;

use crate::binary::Binary;
use crate::{Error, SpirvResult, TargetEnv};

pub trait Assembler: Default {
    /// The environment decides the version of assembled modules.
    fn with_env(target_env: TargetEnv) -> Self;

    fn assemble(&self, text: &str, options: AssemblerOptions) -> Result<Binary, Error>;

    /// Gives `None` if the text was printed. The module need not be valid.
    fn disassemble(
        &self,
        binary: impl AsRef<[u32]>,
        options: DisassembleOptions,
    ) -> Result<Option<String>, Error>;
}

/// An assembler that uses the library if it is linked, and otherwise the programs.
pub fn create(target_env: Option<TargetEnv>) -> impl Assembler {
    Preferred::with_env(target_env.unwrap_or_default())
}

#[derive(Clone, Copy, Debug, Default)]
pub struct AssemblerOptions {
    /// Gives `%12` the id 12. Other names take the numbers that are left.
    pub preserve_numeric_ids: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct DisassembleOptions {
    /// Prints the text to standard output instead of returning it.
    pub print: bool,
    /// Adds ANSI escape sequences.
    pub color: bool,
    /// Lines the opcodes up in a column. On by default.
    pub indent: bool,
    /// Gives each instruction's byte offset in a comment.
    pub show_byte_offset: bool,
    /// Leaves out the comments that give the version, the generator and the id bound.
    pub no_header: bool,
    /// Writes `%v4float` and `%main` instead of `%7` and `%4`. On by default.
    pub use_friendly_names: bool,
    /// Adds section titles, and repeats decorations beside what they decorate. On by default.
    pub comment: bool,
}

impl Default for DisassembleOptions {
    fn default() -> Self {
        Self {
            print: false,
            color: false,
            indent: true,
            show_byte_offset: false,
            no_header: false,
            use_friendly_names: true,
            comment: true,
        }
    }
}

impl DisassembleOptions {
    /// Prints or returns a disassembly, whose strings are the module's own bytes.
    fn deliver(self, text: Vec<u8>) -> Result<Option<String>, Error> {
        let text = String::from_utf8(text).map_err(|cause| {
            Error::new(
                SpirvResult::InvalidText,
                format!("a string in the module is not UTF-8: {cause}"),
            )
        })?;
        if self.print {
            print!("{text}");
            return Ok(None);
        }
        Ok(Some(text))
    }
}

/// The bits of `spv_text_to_binary_options_t`.
impl From<AssemblerOptions> for u32 {
    fn from(options: AssemblerOptions) -> Self {
        Self::from(options.preserve_numeric_ids) << 1
    }
}

/// The bits of `spv_binary_to_text_options_t`.
impl From<DisassembleOptions> for u32 {
    fn from(options: DisassembleOptions) -> Self {
        Self::from(options.print) << 1
            | Self::from(options.color) << 2
            | Self::from(options.indent) << 3
            | Self::from(options.show_byte_offset) << 4
            | Self::from(options.no_header) << 5
            | Self::from(options.use_friendly_names) << 6
            | Self::from(options.comment) << 7
    }
}
