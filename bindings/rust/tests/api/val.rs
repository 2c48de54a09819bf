use spur::binary::{to_binary, Binary};
use spur::val::{create, Validator, ValidatorLimits, ValidatorOptions};
use spur::{SpirvResult, TargetEnv};

use crate::{assemble, expect_failure, invalid_shader, shader, shader_that_stores_a_pointer};

fn accepts(module: &Binary, set: impl FnOnce(&mut ValidatorOptions)) -> bool {
    let mut options = ValidatorOptions::default();
    set(&mut options);
    create(Some(TargetEnv::Vulkan_1_0)).validate(module, Some(options)).is_ok()
}

#[test]
fn an_error_names_its_instruction() {
    let result = create(None).validate(invalid_shader(), None);
    let shown = result.as_ref().unwrap_err().to_string();
    let diagnostic = expect_failure(result, SpirvResult::InvalidData);
    assert_eq!((diagnostic.index, diagnostic.is_text), (12, false));
    assert_eq!(diagnostic.notes, "  %7 = OpIAdd %float %float_1 %float_1\n");
    assert_eq!(shown, format!("error:0:0 - {}\n{}", diagnostic.message, diagnostic.notes));
}

#[test]
fn the_environment_limits_the_version() {
    let mut words = crate::empty_shader().as_words().to_vec();
    words[1] = 0x1_0300;
    assert_eq!(create(Some(TargetEnv::Vulkan_1_1)).validate(&words, None), Ok(()));
    let result = create(Some(TargetEnv::Vulkan_1_0)).validate(&words, None);
    expect_failure(result, SpirvResult::WrongVersion);
}

#[test]
fn words_that_are_no_module_are_refused() {
    let text = format!("{:1000}", shader("", "", ""));
    for words in [&[], &[0; 8][..], to_binary(text.as_bytes()).unwrap()] {
        let error = create(None).validate(words, None).unwrap_err();
        assert_eq!(error.inner, SpirvResult::InvalidBinary);
    }
}

#[test]
fn pointer_rules_can_be_relaxed() {
    let module = shader_that_stores_a_pointer();
    assert!(!accepts(&module, |_| ()));
    assert!(accepts(&module, |options| options.relax_logical_pointer = true));
    assert!(accepts(&module, |options| options.before_legalization = true));
}

#[test]
fn struct_stores_can_be_relaxed() {
    let module = assemble(&shader(
        "",
        "%one = OpTypeStruct %float
         %other = OpTypeStruct %float
         %pointer = OpTypePointer Function %one
         %value = OpConstantNull %other",
        "%variable = OpVariable %pointer Function
         OpStore %variable %value",
    ));
    assert!(!accepts(&module, |_| ()));
    assert!(accepts(&module, |options| options.relax_struct_store = true));
}

/// A uniform buffer of a float and then, at `offset`, a `member`.
fn block(member: &str, offset: u32) -> Binary {
    assemble(&shader(
        &format!(
            "OpDecorate %block Block
             OpDecorate %buffer DescriptorSet 0
             OpDecorate %buffer Binding 0
             OpDecorate %array ArrayStride 4
             OpMemberDecorate %block 0 Offset 0
             OpMemberDecorate %block 1 Offset {offset}"
        ),
        &format!(
            "%uint = OpTypeInt 32 0
             %two = OpConstant %uint 2
             %array = OpTypeArray %float %two
             %vector = OpTypeVector %float 3
             %block = OpTypeStruct %float {member}
             %pointer = OpTypePointer Uniform %block
             %buffer = OpVariable %pointer Uniform"
        ),
        "",
    ))
}

#[test]
fn each_layout_option_allows_its_own_blocks() {
    let blocks =
        [block("%vector", 4), block("%array", 16), block("%vector", 8), block("%float", 5)];
    let verdicts = |set: fn(&mut ValidatorOptions)| blocks.each_ref().map(|b| accepts(b, set));
    assert_eq!(verdicts(|o| o.relax_block_layout = Some(false)), [false; 4]);
    assert_eq!(verdicts(|o| o.relax_block_layout = Some(true)), [true, false, false, false]);
    assert_eq!(verdicts(|o| o.uniform_buffer_standard_layout = true), [false, true, false, false]);
    assert_eq!(verdicts(|o| o.scalar_block_layout = true), [true, true, true, false]);
    assert_eq!(verdicts(|o| o.skip_block_layout = true), [true; 4]);
}

#[test]
fn each_limit_bounds_its_own_quantity() {
    use ValidatorLimits::*;
    let repeat = |count, text: &str| -> String {
        (0..count).map(|n: u32| text.replace('#', &n.to_string())).collect()
    };
    let globals = format!(
        "%uint = OpTypeInt 32 0
         %zero = OpConstant %uint 0
         %inner = OpTypeStruct {}
         %middle = OpTypeStruct %inner
         %outer = OpTypeStruct %middle
         %local = OpTypePointer Function %outer
         %part = OpTypePointer Function %inner
         %private = OpTypePointer Private %float
         %callee = OpTypeFunction %void {} {}",
        repeat(4, "%float "),
        repeat(5, "%float "),
        repeat(6, "%global# = OpVariable %private Private "),
    );
    let body = format!(
        "{} %chain = OpAccessChain %part %local0 %zero %zero
         OpSelectionMerge %merge None
         OpSwitch %zero %case {}
         %case = OpLabel
         OpBranch %merge
         %merge = OpLabel",
        repeat(7, "%local# = OpVariable %local Function "),
        repeat(8, "# %case "),
    );
    let module = assemble(&shader("", &globals, &body));
    for (limit, needed) in [
        (ControlFlowNestingDepth, 1),
        (AccessChainIndexes, 2),
        (StructDepth, 3),
        (StructMembers, 4),
        (FunctionArgs, 5),
        (GlobalVariables, 6),
        (LocalVariables, 7),
        (SwitchBranches, 8),
        (IdBound, module.as_words()[3]),
    ] {
        let fits = |value| accepts(&module, |o| o.max_limits = vec![(limit, 0), (limit, value)]);
        assert!(fits(needed) && !fits(needed - 1), "{limit:?}");
    }
}
