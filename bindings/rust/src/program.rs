//! Runs one of the `spirv-*` programs on the PATH.

mod messages;
mod private_folder;

use std::ffi::OsStr;
use std::process::Command;
use std::{fs, io};

use crate::binary::from_binary;
use crate::error::{Diagnostic, Error, Message, SpirvResult};
use private_folder::PrivateFolder;

const MAGIC: u32 = 0x0723_0203;

/// One run. Its data goes through files, since the standard streams carry messages.
pub struct Program {
    name: &'static str,
    command: Command,
    folder: PrivateFolder,
}

pub struct Output {
    pub contents: Vec<u8>,
    pub messages: Vec<Message>,
}

impl Program {
    pub fn reading(name: &'static str, input: &[u8]) -> Result<Self, Error> {
        let folder = PrivateFolder::new().map_err(file_error)?;
        let input_path = folder.file("input");
        fs::write(&input_path, input).map_err(file_error)?;
        let mut command = Command::new(name);
        command.arg(input_path);
        Ok(Self { name, command, folder })
    }

    pub fn reading_module(name: &'static str, module: &[u32]) -> Result<Self, Error> {
        // The programs would take anything else for assembly text.
        if !matches!(module, [first, ..] if *first == MAGIC || first.swap_bytes() == MAGIC) {
            let message = "the module does not begin with SPIR-V's magic number";
            return Err(Error::new(SpirvResult::InvalidBinary, message.to_owned()));
        }
        Self::reading(name, from_binary(module))
    }

    pub fn args(&mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.command.args(arguments);
        self
    }

    pub fn flag(&mut self, flag: &str, is_set: bool) -> &mut Self {
        self.args(is_set.then_some(flag))
    }

    /// Runs a program that writes no file, and gives its warnings.
    pub fn run(&mut self) -> Result<Vec<Message>, Error> {
        let name = self.name;
        let ended = self.command.output().map_err(|cause| {
            Error::new(
                SpirvResult::Unsupported,
                format!("cannot run {name} from the PATH: {cause}"),
            )
        })?;
        if ended.status.success() {
            // SPIRV-Tools warns on standard output, and Spur on standard error.
            let parse = |printed| messages::parse(&String::from_utf8_lossy(printed));
            return Ok([&ended.stdout[..], &ended.stderr].into_iter().flat_map(parse).collect());
        }

        let printed = String::from_utf8_lossy(&ended.stderr);
        let diagnostic = match messages::parse(&printed).pop() {
            Some(last) if ended.status.code().is_some() => last.into(),
            // It crashed, or said nothing in the usual form.
            _ => Diagnostic {
                notes: printed.into_owned(),
                ..format!("{name} failed ({})", ended.status).into()
            },
        };
        // An exit status does not tell the kind of error.
        Err(Error::new(SpirvResult::InternalError, diagnostic))
    }

    /// Runs a program that takes `-o`.
    pub fn output(&mut self) -> Result<Output, Error> {
        let path = self.folder.file("output");
        self.command.arg("-o").arg(&path);
        let messages = self.run()?;
        let contents = fs::read(path).map_err(file_error)?;
        Ok(Output { contents, messages })
    }
}

fn file_error(cause: io::Error) -> Error {
    let message = format!("cannot use a temporary file in {:?}: {cause}", std::env::temp_dir());
    Error::new(SpirvResult::EndOfStream, message)
}
