//! Modules as words or as bytes, in the host's byte order.

use std::{fmt, mem, slice};

use crate::{Error, SpirvResult};

const WORD_BYTES: usize = mem::size_of::<u32>();

#[cfg(feature = "use-compiled-tools")]
pub mod external {
    use crate::binary::from_binary;
    use crate::native::Reply;

    /// Words that the library allocated.
    pub struct ExternalBinary(pub(crate) Reply);

    impl AsRef<[u32]> for ExternalBinary {
        fn as_ref(&self) -> &[u32] {
            self.0.words()
        }
    }

    impl AsRef<[u8]> for ExternalBinary {
        fn as_ref(&self) -> &[u8] {
            from_binary(self.0.words())
        }
    }
}

/// A module, whoever allocated it.
pub enum Binary {
    #[cfg(feature = "use-compiled-tools")]
    External(external::ExternalBinary),
    OwnedU32(Vec<u32>),
    /// `try_from` makes this, after checking the length.
    OwnedU8(Vec<u8>),
}

impl Binary {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::OwnedU8(bytes) => bytes,
            _ => from_binary(self.as_words()),
        }
    }

    /// # Panics
    /// If an `OwnedU8` was made directly from bytes that are not whole words.
    pub fn as_words(&self) -> &[u32] {
        match self {
            #[cfg(feature = "use-compiled-tools")]
            Self::External(external) => external.as_ref(),
            Self::OwnedU32(words) => words,
            Self::OwnedU8(bytes) => to_binary(bytes).unwrap_or_else(|error| panic!("{error}")),
        }
    }
}

impl AsRef<[u8]> for Binary {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl AsRef<[u32]> for Binary {
    fn as_ref(&self) -> &[u32] {
        self.as_words()
    }
}

impl TryFrom<Vec<u8>> for Binary {
    type Error = Error;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Error> {
        require_whole_words(&bytes)?;
        Ok(match words_in_place(&bytes) {
            Some(_) => Self::OwnedU8(bytes),
            None => Self::OwnedU32(copy_words(&bytes)),
        })
    }
}

impl fmt::Debug for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = match self {
            #[cfg(feature = "use-compiled-tools")]
            Self::External(_) => "External",
            Self::OwnedU32(_) => "OwnedU32",
            Self::OwnedU8(_) => "OwnedU8",
        };
        let word_count = self.as_bytes().len() / WORD_BYTES;
        f.debug_struct(variant).field("word_count", &word_count).finish()
    }
}

/// Views words as bytes.
pub fn from_binary(words: &[u32]) -> &[u8] {
    // SAFETY: words have no padding, and bytes need no alignment.
    unsafe { slice::from_raw_parts(words.as_ptr().cast(), mem::size_of_val(words)) }
}

/// Views bytes as words, or fails if they are not whole words.
///
/// Misaligned bytes, which `include_bytes!` may give, cannot be viewed. They are copied, and since
/// the result has no owner the copy is never freed. [`Binary::try_from`] does not leak.
pub fn to_binary(bytes: &[u8]) -> Result<&[u32], Error> {
    require_whole_words(bytes)?;
    Ok(words_in_place(bytes).unwrap_or_else(|| copy_words(bytes).leak()))
}

fn require_whole_words(bytes: &[u8]) -> Result<(), Error> {
    match bytes.len() % WORD_BYTES {
        0 => Ok(()),
        _ => Err(Error::new(
            SpirvResult::InvalidBinary,
            format!("{} bytes are not a whole number of words", bytes.len()),
        )),
    }
}

fn words_in_place(bytes: &[u8]) -> Option<&[u32]> {
    // SAFETY: any four bytes are a word.
    match unsafe { bytes.align_to() } {
        ([], words, []) => Some(words),
        _ => None,
    }
}

fn copy_words(bytes: &[u8]) -> Vec<u32> {
    let word = |b: &[u8]| u32::from_ne_bytes([b[0], b[1], b[2], b[3]]);
    bytes.chunks(WORD_BYTES).map(word).collect()
}
