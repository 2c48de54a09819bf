use std::fmt;

/// The kind of an [`Error`](crate::Error). The values are those of `spv_result_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum SpirvResult {
    Success = 0,
    Unsupported = 1,
    EndOfStream = 2,
    Warning = 3,
    FailedMatch = 4,
    RequestedTermination = 5,
    InternalError = -1,
    OutOfMemory = -2,
    InvalidPointer = -3,
    InvalidBinary = -4,
    InvalidText = -5,
    InvalidTable = -6,
    InvalidValue = -7,
    InvalidDiagnostic = -8,
    InvalidLookup = -9,
    InvalidId = -10,
    InvalidCfg = -11,
    InvalidLayout = -12,
    InvalidCapability = -13,
    InvalidData = -14,
    MissingExtension = -15,
    WrongVersion = -16,
}

impl fmt::Display for SpirvResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Success => "success",
            Self::Unsupported => "unsupported",
            Self::EndOfStream => "end of stream",
            Self::Warning => "warning",
            Self::FailedMatch => "failed match",
            Self::RequestedTermination => "requested termination",
            Self::InternalError => "internal error",
            Self::OutOfMemory => "out of memory",
            Self::InvalidPointer => "invalid pointer",
            Self::InvalidBinary => "invalid binary",
            Self::InvalidText => "invalid text",
            Self::InvalidTable => "invalid table",
            Self::InvalidValue => "invalid value",
            Self::InvalidDiagnostic => "invalid diagnostic",
            Self::InvalidLookup => "invalid lookup",
            Self::InvalidId => "invalid id",
            Self::InvalidCfg => "invalid cfg",
            Self::InvalidLayout => "invalid layout",
            Self::InvalidCapability => "invalid capability",
            Self::InvalidData => "invalid data",
            Self::MissingExtension => "missing extension",
            Self::WrongVersion => "wrong SPIR-V version",
        })
    }
}

impl std::error::Error for SpirvResult {}
