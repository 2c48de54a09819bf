//! Safe calls of `native/shim.cpp`, whose structs these mirror field for field.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::slice;

use crate::binary::{external::ExternalBinary, Binary};
use crate::error::{Diagnostic, Error, SpirvResult};
use crate::val::ValidatorLimits;
use crate::TargetEnv;

#[repr(C)]
pub struct Slice<'a, T> {
    data: *const T,
    size: usize,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T> Slice<'a, T> {
    pub fn new(items: &'a [T]) -> Self {
        Self { data: items.as_ptr(), size: items.len(), borrow: PhantomData }
    }

    fn get(&self) -> &[T] {
        // An empty C++ container may have a null pointer, which no Rust slice may.
        if self.size == 0 {
            return &[];
        }
        // SAFETY: the items are borrowed, or belong to the `Reply` that holds `self`.
        unsafe { slice::from_raw_parts(self.data, self.size) }
    }
}

type Text<'a> = Slice<'a, u8>;
type Words<'a> = Slice<'a, u32>;

#[repr(C)]
pub struct TextStyle {
    pub header: bool,
    pub indent: bool,
    pub friendly_names: bool,
    pub comments: bool,
    pub offsets: bool,
    pub color: bool,
}

#[repr(C)]
pub struct Limit {
    pub which: ValidatorLimits,
    pub value: u32,
}

#[repr(C)]
pub struct Rules<'a> {
    pub relax_struct_store: bool,
    pub relax_logical_pointer: bool,
    pub before_hlsl_legalization: bool,
    pub relax_block_layout: bool,
    pub uniform_buffer_standard_layout: bool,
    pub scalar_block_layout: bool,
    pub skip_block_layout: bool,
    pub limits: Slice<'a, Limit>,
}

#[repr(C)]
pub struct Settings<'a> {
    pub max_id_bound: Option<&'a u32>,
    pub preserve_bindings: bool,
    pub preserve_spec_constants: bool,
    pub validate_input: bool,
}

/// What every call returns. It owns what its slices point to. On failure, `text` is the message.
#[repr(C)]
pub struct Reply {
    status: SpirvResult,
    words: Words<'static>,
    text: Text<'static>,
    line: usize,
    column: usize,
    index: usize,
    storage: *mut c_void,
}

// SAFETY: the storage never changes, and any thread may free it.
unsafe impl Send for Reply {}
unsafe impl Sync for Reply {}

impl Reply {
    pub fn words(&self) -> &[u32] {
        self.words.get()
    }

    fn checked(self) -> Result<Self, Error> {
        if self.status == SpirvResult::Success {
            return Ok(self);
        }
        let text = String::from_utf8_lossy(self.text.get());
        let mut lines = text.lines();
        let diagnostic = Diagnostic {
            line: self.line,
            column: self.column,
            index: self.index,
            message: lines.next().unwrap_or_default().to_owned(),
            notes: lines.flat_map(|line| [line, "\n"]).collect(),
            is_text: self.status == SpirvResult::InvalidText,
        };
        Err(Error::new(self.status, diagnostic))
    }

    fn into_binary(self) -> Result<Binary, Error> {
        Ok(Binary::External(ExternalBinary(self.checked()?)))
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        // SAFETY: only the shim makes replies, and they cannot be copied.
        unsafe { spur_rust_release(self.storage) }
    }
}

// The first four take any arguments of these types, and keep none of them.
extern "C" {
    fn spur_rust_assemble(env: Text, source: Text, preserve_numeric_ids: bool) -> Reply;
    fn spur_rust_disassemble(module: Words, style: &TextStyle) -> Reply;
    fn spur_rust_validate(env: Text, module: Words, rules: &Rules) -> Reply;
    fn spur_rust_optimize(
        env: Text,
        module: Words,
        flags: Slice<Text>,
        settings: &Settings,
    ) -> Reply;
    fn spur_rust_release(storage: *mut c_void);
}

fn text(string: &str) -> Text<'_> {
    Slice::new(string.as_bytes())
}

pub fn assemble(env: TargetEnv, source: &str, preserve_numeric_ids: bool) -> Result<Binary, Error> {
    unsafe { spur_rust_assemble(text(env.name()), text(source), preserve_numeric_ids) }
        .into_binary()
}

pub fn disassemble(module: &[u32], style: &TextStyle) -> Result<Vec<u8>, Error> {
    let reply = unsafe { spur_rust_disassemble(Slice::new(module), style) }.checked()?;
    Ok(reply.text.get().to_vec())
}

pub fn validate(env: TargetEnv, module: &[u32], rules: &Rules) -> Result<(), Error> {
    unsafe { spur_rust_validate(text(env.name()), Slice::new(module), rules) }.checked().map(drop)
}

/// Gives the module and the warnings.
pub fn optimize(
    env: TargetEnv,
    module: &[u32],
    flags: &[&str],
    settings: &Settings,
) -> Result<(Binary, Vec<String>), Error> {
    let flags: Vec<Text> = flags.iter().copied().map(text).collect();
    let (env, module, flags) = (text(env.name()), Slice::new(module), Slice::new(&flags));
    let reply = unsafe { spur_rust_optimize(env, module, flags, settings) };
    let warnings =
        String::from_utf8_lossy(reply.text.get()).split_terminator('\0').map(From::from).collect();
    Ok((reply.into_binary()?, warnings))
}
