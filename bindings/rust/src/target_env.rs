use std::fmt;
use std::str::FromStr;

use crate::SpirvResult;

// Lists each environment once, for the enum, both directions of its name, and its SPIR-V 1.x.
macro_rules! target_envs {
    ($($env:ident = $name:literal takes $minor:literal $(#[$mark:meta])?,)*) => {
        /// What a module is made for. It parses from, and shows as, a value of `--target-env`.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(C)]
        pub enum TargetEnv {
            $(#[doc = concat!("`", $name, "`")] $(#[$mark])? $env,)*
        }

        impl TargetEnv {
            /// The newest SPIR-V that it takes, as major and minor version.
            pub fn spirv_version(&self) -> (u8, u8) {
                match self {
                    $(Self::$env => (1, $minor),)*
                }
            }

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$env => $name,)*
                }
            }
        }

        impl FromStr for TargetEnv {
            type Err = SpirvResult;

            fn from_str(name: &str) -> Result<Self, SpirvResult> {
                match name {
                    $($name => Ok(Self::$env),)*
                    _ => Err(SpirvResult::InvalidValue),
                }
            }
        }
    };
}

// In the order of their values in SPIRV-Tools.
target_envs! {
    Universal_1_0 = "spv1.0" takes 0,
    Vulkan_1_0 = "vulkan1.0" takes 0,
    Universal_1_1 = "spv1.1" takes 1,
    OpenCL_2_1 = "opencl2.1" takes 0,
    OpenCL_2_2 = "opencl2.2" takes 2,
    OpenGL_4_0 = "opengl4.0" takes 0,
    OpenGL_4_1 = "opengl4.1" takes 0,
    OpenGL_4_2 = "opengl4.2" takes 0,
    OpenGL_4_3 = "opengl4.3" takes 0,
    OpenGL_4_5 = "opengl4.5" takes 0,
    Universal_1_2 = "spv1.2" takes 2,
    OpenCL_1_2 = "opencl1.2" takes 0,
    OpenCLEmbedded_1_2 = "opencl1.2embedded" takes 0,
    OpenCL_2_0 = "opencl2.0" takes 0,
    OpenCLEmbedded_2_0 = "opencl2.0embedded" takes 0,
    OpenCLEmbedded_2_1 = "opencl2.1embedded" takes 0,
    OpenCLEmbedded_2_2 = "opencl2.2embedded" takes 2,
    Universal_1_3 = "spv1.3" takes 3,
    Vulkan_1_1 = "vulkan1.1" takes 3,
    WebGPU_0_DEPRECATED = "webgpu0_DEPRECATED" takes 3,
    Universal_1_4 = "spv1.4" takes 4,
    Vulkan_1_1_Spirv_1_4 = "vulkan1.1spv1.4" takes 4,
    Universal_1_5 = "spv1.5" takes 5 #[default],
    Vulkan_1_2 = "vulkan1.2" takes 5,
    Universal_1_6 = "spv1.6" takes 6,
    Vulkan_1_3 = "vulkan1.3" takes 6,
    Vulkan_1_4 = "vulkan1.4" takes 6,
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
