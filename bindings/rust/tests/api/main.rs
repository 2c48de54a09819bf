//! The public API, through whichever backend `create` picks.

mod assembler;
mod binary;
mod opt;
mod target_env;
mod val;

use spur::assembler::{Assembler, DisassembleOptions};
use spur::binary::Binary;
use spur::error::Diagnostic;
use spur::{Error, SpirvResult, TargetEnv};

/// A valid compute shader, with more text in three places.
fn shader(annotations: &str, globals: &str, body: &str) -> String {
    format!(
        r#"OpCapability Shader
           OpMemoryModel Logical GLSL450
           OpEntryPoint GLCompute %main "main"
           OpExecutionMode %main LocalSize 1 1 1
           OpName %main "main"
           {annotations}
           %void = OpTypeVoid
           %signature = OpTypeFunction %void
           %float = OpTypeFloat 32
           {globals}
           %main = OpFunction %void None %signature
           %entry = OpLabel
           {body}
           OpReturn
           OpFunctionEnd"#
    )
}

/// SPIR-V 1.0, which every environment takes.
fn assemble(text: &str) -> Binary {
    let assembler = spur::assembler::create(Some(TargetEnv::Universal_1_0));
    assembler.assemble(text, Default::default()).unwrap()
}

fn disassemble(module: &Binary, options: DisassembleOptions) -> String {
    spur::assembler::create(None).disassemble(module, options).unwrap().unwrap()
}

fn empty_shader() -> Binary {
    assemble(&shader("", "", ""))
}

/// Its twelfth instruction adds floats as integers.
fn invalid_shader() -> Binary {
    assemble(&shader("", "%one = OpConstant %float 1", "%sum = OpIAdd %float %one %one"))
}

/// Only legal before legalization, or with relaxed pointers.
fn shader_that_stores_a_pointer() -> Binary {
    assemble(&shader(
        "",
        "%pointer = OpTypePointer Function %float
         %outer = OpTypePointer Function %pointer",
        "%variable = OpVariable %outer Function",
    ))
}

/// Only the library can tell the kind of an error.
fn expect_failure<T: std::fmt::Debug>(result: Result<T, Error>, kind: SpirvResult) -> Diagnostic {
    let error = result.unwrap_err();
    let is_linked = cfg!(feature = "use-compiled-tools");
    assert_eq!(error.inner, if is_linked { kind } else { SpirvResult::InternalError });
    error.diagnostic.unwrap()
}
