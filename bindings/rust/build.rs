//! Builds the library and the shim in `native` with CMake, and links both statically.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What the library is made from, besides the public headers.
const LIBRARY_SOURCES: [&str; 4] = ["CMakeLists.txt", "cmake", "src", "tools/grammar"];

fn main() {
    watch(Path::new("build.rs"));
    // Clippy runs this script in a folder of its own, and links nothing.
    if !cfg!(feature = "use-compiled-tools") || cfg!(clippy) {
        return;
    }

    let project = Path::new("../..");
    watch(Path::new("native"));
    watch(&project.join("include"));
    let ready = ready_library_folder();
    match &ready {
        Some(folder) => watch(&folder.join("libspur.a")),
        None => LIBRARY_SOURCES.iter().for_each(|source| watch(&project.join(source))),
    }

    let out = PathBuf::from(from_cargo("OUT_DIR"));
    build(&out, ready.is_none());
    link("spur_rust_shim", &out);
    link("spur", &ready.unwrap_or_else(|| out.join("library")));
    println!("cargo:rustc-link-lib={}", cxx_library());
}

fn ready_library_folder() -> Option<PathBuf> {
    println!("cargo:rerun-if-env-changed=SPUR_LIB_DIR");
    let folder = PathBuf::from(env::var_os("SPUR_LIB_DIR").filter(|value| !value.is_empty())?);
    assert!(
        folder.is_absolute() && folder.join("libspur.a").is_file(),
        "SPUR_LIB_DIR is {folder:?}, but must be the absolute path of a folder with libspur.a"
    );
    Some(folder)
}

fn build(out: &Path, with_library: bool) {
    // Older compilers have no -Oz.
    let level = from_cargo("OPT_LEVEL").replace('z', "s");
    run(Command::new("cmake")
        .args(["-S", "native", "-B"])
        .arg(out)
        .arg("-DCMAKE_BUILD_TYPE=Release")
        .arg(format!("-DCMAKE_CXX_FLAGS_RELEASE=-O{level} -DNDEBUG"))
        .arg(format!("-DBUILD_LIBRARY={with_library}")));
    run(Command::new("cmake")
        .arg("--build")
        .arg(out)
        .args(["--parallel", &from_cargo("NUM_JOBS")]));
}

fn run(cmake: &mut Command) {
    match cmake.status() {
        Ok(status) => assert!(status.success(), "{cmake:?} failed ({status})"),
        Err(cause) => panic!("use-compiled-tools needs CMake, which could not be run: {cause}"),
    }
}

fn cxx_library() -> &'static str {
    match from_cargo("CARGO_CFG_TARGET_OS").as_str() {
        "macos" | "ios" | "freebsd" | "openbsd" => "c++",
        _ => "stdc++",
    }
}

fn link(library: &str, folder: &Path) {
    println!("cargo:rustc-link-search=native={}", folder.display());
    println!("cargo:rustc-link-lib=static={library}");
}

fn watch(path: &Path) {
    println!("cargo:rerun-if-changed={}", path.display());
}

fn from_cargo(name: &str) -> String {
    env::var(name).unwrap_or_else(|cause| panic!("{name}: {cause}"))
}
