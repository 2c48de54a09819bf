use spur::assembler::{create, Assembler};
use spur::{SpirvResult, TargetEnv};

fn version_of(env: Option<TargetEnv>) -> u32 {
    create(env).assemble("OpNop", Default::default()).unwrap().as_words()[1]
}

#[test]
fn each_name_reaches_the_assembler() {
    let names_by_minor_version = [
        "spv1.0 vulkan1.0 opengl4.0 opengl4.1 opengl4.2 opengl4.3 opengl4.5 opencl1.2 opencl2.0
         opencl2.1 opencl1.2embedded opencl2.0embedded opencl2.1embedded",
        "spv1.1",
        "spv1.2 opencl2.2 opencl2.2embedded",
        "spv1.3 vulkan1.1",
        "spv1.4 vulkan1.1spv1.4",
        "spv1.5 vulkan1.2",
        "spv1.6 vulkan1.3 vulkan1.4",
    ];
    for (minor, names) in (0..).zip(names_by_minor_version) {
        for name in names.split_whitespace() {
            let env: TargetEnv = name.parse().unwrap();
            assert_eq!(env.to_string(), name);
            assert_eq!(env.spirv_version(), (1, minor as u8));
            assert_eq!(version_of(Some(env)), 0x1_0000 | minor << 8, "{name}");
        }
    }
}

#[test]
fn the_default_is_spirv_1_5() {
    assert_eq!(version_of(None), 0x1_0500);
}

#[test]
fn an_unknown_name_is_refused() {
    assert_eq!("vulkan9".parse::<TargetEnv>(), Err(SpirvResult::InvalidValue));
}

#[test]
fn webgpu_is_refused_by_name() {
    let result = create(Some(TargetEnv::WebGPU_0_DEPRECATED)).assemble("OpNop", Default::default());
    let diagnostic = crate::expect_failure(result, SpirvResult::InvalidValue);
    assert!(diagnostic.message.contains("webgpu0"), "{diagnostic:?}");
}
