//! Spur's SPIR-V assembler, validator and optimizer, with the API of the `spirv-tools` crate.
//!
//! ```
//! use spur::{assembler::Assembler, opt::Optimizer};
//!
//! let text = "OpCapability Shader
//!             OpCapability Linkage
//!             OpMemoryModel Logical GLSL450
//!             %unused = OpTypeFloat 32";
//! let module = spur::assembler::create(None).assemble(text, Default::default())?;
//!
//! let mut optimizer = spur::opt::create(None);
//! optimizer.register_performance_passes();
//! let optimized = optimizer.optimize(&module, &mut |message| eprintln!("{message:?}"), None)?;
//! assert!(optimized.as_words().len() < module.as_words().len());
//! # Ok::<(), spur::Error>(())
//! ```

#[cfg(not(any(feature = "use-compiled-tools", feature = "use-installed-tools")))]
compile_error!("spur needs the feature `use-compiled-tools` or `use-installed-tools`");

pub mod assembler;
pub mod binary;
pub mod error;
pub mod opt;
pub mod val;

#[cfg(feature = "use-compiled-tools")]
mod native;
#[cfg(feature = "use-installed-tools")]
mod program;
mod spirv_result;
mod target_env;

pub use error::Error;
pub use spirv_result::SpirvResult;
pub use target_env::TargetEnv;
