use spur::binary::Binary;
use spur::error::Message;
use spur::opt::{create, Optimizer, Options, Passes};
use spur::val::{Validator, ValidatorLimits, ValidatorOptions};
use spur::{Error, SpirvResult};

use crate::{assemble, empty_shader, invalid_shader, shader, shader_that_stores_a_pointer};

fn run(
    optimizer: &impl Optimizer,
    module: impl AsRef<[u32]>,
    options: Options,
) -> Result<Binary, Error> {
    optimizer.optimize(module, &mut |_| (), Some(options))
}

fn optimized_text(optimizer: &impl Optimizer, module: &Binary, options: Options) -> String {
    crate::disassemble(&run(optimizer, module, options).unwrap(), Default::default())
}

fn with_rules(rules: ValidatorOptions) -> Options {
    Options { validator_options: Some(rules), ..Default::default() }
}

fn shader_with_unused_resources() -> Binary {
    assemble(&shader(
        "OpDecorate %sampler DescriptorSet 0
         OpDecorate %sampler Binding 0
         OpDecorate %tunable SpecId 0",
        "%type = OpTypeSampler
         %pointer = OpTypePointer UniformConstant %type
         %sampler = OpVariable %pointer UniformConstant
         %tunable = OpSpecConstant %float 1",
        "%sum = OpFAdd %float %tunable %tunable",
    ))
}

#[test]
fn each_recipe_removes_dead_code() {
    let module = shader_with_unused_resources();
    let keeps =
        |optimizer: &_| optimized_text(optimizer, &module, Options::default()).contains("OpFAdd");
    assert!(keeps(&create(None)));
    assert!(!keeps(create(None).register_performance_passes()));
    assert!(!keeps(create(None).register_size_passes()));
    assert!(!keeps(create(None).register_hlsl_legalization_passes()));
}

#[test]
fn every_pass_gives_a_valid_module_and_no_message() {
    let mut module = shader_with_unused_resources().as_words().to_vec();
    module[1] = 0x1_0300; // The version that the Vulkan memory model needs.
    for &pass in Passes::ALL {
        let mut on_message = |message: Message| panic!("{pass:?}: {message:?}");
        let result = create(None).register_pass(pass).optimize(&module, &mut on_message, None);
        assert_eq!(spur::val::create(None).validate(result.unwrap(), None), Ok(()), "{pass:?}");
    }
}

#[test]
fn passes_and_recipes_run_in_the_order_of_registration() {
    // Only a constant that is already frozen may be removed.
    let freeze = Passes::FreezeSpecConstantValue;
    let keeps_constant = |optimizer: &_| {
        let options = Options { preserve_spec_constants: true, ..Default::default() };
        optimized_text(optimizer, &shader_with_unused_resources(), options).contains("OpConstant")
    };
    assert!(keeps_constant(create(None).register_performance_passes().register_pass(freeze)));
    assert!(!keeps_constant(create(None).register_pass(freeze).register_performance_passes()));
}

#[test]
fn unused_resources_are_kept_on_request() {
    let module = shader_with_unused_resources();
    let mut optimizer = create(None);
    optimizer.register_performance_passes();
    for (preserve_bindings, preserve_spec_constants) in [(true, false), (false, true)] {
        let options = Options { preserve_bindings, preserve_spec_constants, ..Default::default() };
        let text = optimized_text(&optimizer, &module, options);
        assert_eq!(text.contains("Binding"), preserve_bindings);
        assert_eq!(text.contains("SpecId"), preserve_spec_constants);
    }
}

#[test]
fn the_output_keeps_to_the_id_bound() {
    let options = Options { max_id_bound: Some(2), ..Default::default() };
    let result = run(create(None).register_performance_passes(), empty_shader(), options);
    assert!(result.unwrap_err().to_string().contains("bound"));
}

#[test]
fn a_raised_id_bound_holds_for_the_input_too() {
    let mut words = empty_shader().as_words().to_vec();
    words[3] = 0x40_0000;
    for options in [Options::default(), with_rules(Default::default())] {
        let raised = Options { max_id_bound: Some(0x40_0000), ..options.clone() };
        assert!(run(&create(None), &words, options).is_err());
        assert!(run(&create(None), &words, raised).is_ok());
    }
}

#[test]
fn the_input_is_held_to_the_given_rules() {
    let module = shader_that_stores_a_pointer();
    let relaxed = ValidatorOptions { relax_logical_pointer: true, ..Default::default() };
    let max_limits = vec![(ValidatorLimits::IdBound, 2)];
    let limited = ValidatorOptions { max_limits, ..relaxed.clone() };
    assert!(run(&create(None), &module, Options::default()).is_err());
    assert!(run(&create(None), &module, with_rules(relaxed)).is_ok());
    assert!(run(&create(None), &module, with_rules(limited)).is_err());
}

#[test]
fn legalization_takes_what_it_repairs() {
    for options in [Options::default(), with_rules(Default::default())] {
        let module = shader_that_stores_a_pointer();
        let result = run(create(None).register_hlsl_legalization_passes(), module, options);
        assert_eq!(spur::val::create(None).validate(result.unwrap(), None), Ok(()));
    }
}

#[test]
fn an_invalid_input_is_an_error_with_its_cause() {
    let mut messages = Vec::new();
    let result = create(None).optimize(invalid_shader(), &mut |new| messages.push(new), None);
    let diagnostic = crate::expect_failure(result, SpirvResult::InternalError);
    assert_eq!(diagnostic.index, 12);
    assert!(diagnostic.notes.contains("OpIAdd"));

    assert_eq!(messages.len(), usize::from(cfg!(feature = "use-compiled-tools")));
    for message in messages {
        assert_eq!(message.level, spur::error::MessageLevel::Error);
        assert_eq!(diagnostic, message.into());
    }
}

#[test]
fn a_loop_past_the_unrolling_limit_is_a_warning() {
    let module = assemble(&shader(
        "",
        "%bool = OpTypeBool
         %uint = OpTypeInt 32 0
         %none = OpConstant %uint 0
         %one = OpConstant %uint 1
         %two = OpConstant %uint 2
         %huge = OpConstant %uint 2147483648",
        "OpBranch %header
         %header = OpLabel
         %i = OpPhi %uint %one %entry %next %body
         %more = OpULessThan %bool %i %huge
         OpLoopMerge %done %body Unroll
         OpBranchConditional %more %body %done
         %body = OpLabel
         OpControlBarrier %two %two %none
         %next = OpIAdd %uint %i %one
         OpBranch %header
         %done = OpLabel",
    ));
    let mut messages = Vec::new();
    let mut optimizer = create(None);
    optimizer.register_performance_passes();
    optimizer.optimize(module, &mut |new| messages.push(new), None).unwrap();
    assert_eq!(messages.len(), 1);
    assert_eq!(messages[0].level, spur::error::MessageLevel::Warning);
    assert!(messages[0].message.ends_with("the limit of 4096 trips"));
}

#[cfg(feature = "use-compiled-tools")]
#[test]
fn a_panic_in_the_callback_reaches_the_caller() {
    let optimizer = spur::opt::compiled::CompiledOptimizer::default();
    let panic = std::panic::catch_unwind(|| {
        optimizer.optimize(invalid_shader(), &mut |_| panic!("from the callback"), None)
    });
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"from the callback"));
    assert!(run(&optimizer, empty_shader(), Options::default()).is_ok());
}

#[test]
fn threads_share_an_optimizer() {
    let module = shader_with_unused_resources();
    let mut optimizer = create(None);
    optimizer.register_performance_passes();
    let optimize = || run(&optimizer, &module, Options::default()).unwrap();
    std::thread::scope(|scope| {
        for thread in [(); 4].map(|()| scope.spawn(optimize)) {
            assert_eq!(thread.join().unwrap().as_words(), optimize().as_words());
        }
    });
}
