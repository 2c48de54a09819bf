use std::fmt;
use std::str::FromStr;

use crate::SpirvResult;

// Lists each environment once, for the enum and for both directions of its name.
macro_rules! target_envs {
    ($($(#[cfg($condition:meta)])? $env:ident = $name:literal $(#[$mark:meta])?,)*) => {
        /// What a module is made for. It parses from, and shows as, a value of `--target-env`.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(C)]
        pub enum TargetEnv {
            $($(#[cfg($condition)])? #[doc = concat!("`", $name, "`")] $(#[$mark])? $env,)*
        }

        impl TargetEnv {
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $($(#[cfg($condition)])? Self::$env => $name,)*
                }
            }
        }

        impl FromStr for TargetEnv {
            type Err = SpirvResult;

            fn from_str(name: &str) -> Result<Self, SpirvResult> {
                match name {
                    $($(#[cfg($condition)])? $name => Ok(Self::$env),)*
                    _ => Err(SpirvResult::InvalidValue),
                }
            }
        }
    };
}

// In the order of their values in SPIRV-Tools.
target_envs! {
    Universal_1_0 = "spv1.0",
    Vulkan_1_0 = "vulkan1.0",
    Universal_1_1 = "spv1.1",
    OpenCL_2_1 = "opencl2.1",
    OpenCL_2_2 = "opencl2.2",
    OpenGL_4_0 = "opengl4.0",
    OpenGL_4_1 = "opengl4.1",
    OpenGL_4_2 = "opengl4.2",
    OpenGL_4_3 = "opengl4.3",
    OpenGL_4_5 = "opengl4.5",
    Universal_1_2 = "spv1.2",
    OpenCL_1_2 = "opencl1.2",
    OpenCLEmbedded_1_2 = "opencl1.2embedded",
    OpenCL_2_0 = "opencl2.0",
    OpenCLEmbedded_2_0 = "opencl2.0embedded",
    OpenCLEmbedded_2_1 = "opencl2.1embedded",
    OpenCLEmbedded_2_2 = "opencl2.2embedded",
    Universal_1_3 = "spv1.3",
    Vulkan_1_1 = "vulkan1.1",
    WebGPU_0 = "webgpu0",
    Universal_1_4 = "spv1.4",
    Vulkan_1_1_Spirv_1_4 = "vulkan1.1spv1.4",
    Universal_1_5 = "spv1.5" #[default],
    Vulkan_1_2 = "vulkan1.2",
    #[cfg(feature = "newer-environments")]
    Universal_1_6 = "spv1.6",
    #[cfg(feature = "newer-environments")]
    Vulkan_1_3 = "vulkan1.3",
    #[cfg(feature = "newer-environments")]
    Vulkan_1_4 = "vulkan1.4",
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
