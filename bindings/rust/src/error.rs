//! Errors, and the messages that the optimizer reports while it works.

use std::fmt;

pub use crate::spirv_result::SpirvResult;

/// Why a call failed.
#[derive(Debug, PartialEq)]
pub struct Error {
    pub inner: SpirvResult,
    /// Present in every error that this crate makes.
    pub diagnostic: Option<Diagnostic>,
}

impl Error {
    pub(crate) fn new(inner: SpirvResult, diagnostic: impl Into<Diagnostic>) -> Self {
        Self { inner, diagnostic: Some(diagnostic.into()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Diagnostic { line, column, message, notes, .. }) = &self.diagnostic else {
            return self.inner.fmt(f);
        };
        let separator = if notes.is_empty() { "" } else { "\n" };
        write!(f, "error:{line}:{column} - {message}{separator}{notes}")
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.inner)
    }
}

/// What is wrong, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostic {
    /// In assembly text, from zero.
    pub line: usize,
    /// In assembly text, from zero.
    pub column: usize,
    /// For a rule that an instruction breaks, its number, from one.
    pub index: usize,
    /// A summary in one line.
    pub message: String,
    /// Further lines, such as the instruction. Each ends in a newline.
    pub notes: String,
    /// Whether the position is one in assembly text.
    pub is_text: bool,
}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl From<Message> for Diagnostic {
    fn from(Message { line, column, index, message, notes, .. }: Message) -> Self {
        Self { line, column, index, message, notes, is_text: false }
    }
}

/// How grave a [`Message`] is, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum MessageLevel {
    Fatal,
    InternalError,
    Error,
    Warning,
    Info,
    Debug,
}

/// A report from the optimizer. The fields that [`Diagnostic`] has too mean the same.
#[derive(Debug)]
pub struct Message {
    pub level: MessageLevel,
    /// The name of the input, if it has one.
    pub source: Option<String>,
    pub line: usize,
    pub column: usize,
    pub index: usize,
    pub message: String,
    pub notes: String,
}

impl Message {
    pub(crate) fn new(level: MessageLevel, diagnostic: Diagnostic) -> Self {
        let Diagnostic { line, column, index, message, notes, .. } = diagnostic;
        Self { level, source: None, line, column, index, message, notes }
    }
}

/// Receives messages. It is never called from C, so it may panic.
pub trait MessageCallback {
    fn on_message(&mut self, msg: Message);
}

impl<F: FnMut(Message)> MessageCallback for F {
    fn on_message(&mut self, msg: Message) {
        self(msg);
    }
}
