//! How the programs are run, seen from a script that stands in for `spirv-opt`.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, panic};

use spur::binary::Binary;
use spur::error::{Message, MessageLevel};
use spur::opt::{tool::ToolOptimizer, Optimizer};
use spur::{Error, SpirvResult};

const MODULE: [u32; 2] = [0x0723_0203, 42];
const COPY_INPUT: &str = r#"for last; do :; done; cp "$1" "$last""#;

/// The tests change the environment, so they take turns.
static ENVIRONMENT: Mutex<()> = Mutex::new(());

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Also checks that no temporary file is left, however the run ends.
fn optimize(script: Option<&str>, mut on_message: impl FnMut(Message)) -> Result<Binary, Error> {
    let _turn = ENVIRONMENT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let (bin, temporary) = (empty_folder("bin"), empty_folder("a 'folder'; $(for no shell)"));
    if let Some(script) = script {
        let program = bin.join("spirv-opt");
        fs::write(&program, format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}")).unwrap();
        fs::set_permissions(program, fs::Permissions::from_mode(0o700)).unwrap();
    }
    env::set_var("PATH", bin);
    env::set_var("TMPDIR", &temporary);

    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        ToolOptimizer::default().optimize(MODULE, &mut on_message, None)
    }));
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn messages_of(script: &str) -> Vec<Message> {
    let mut messages = Vec::new();
    let output = optimize(Some(&format!("{script}\n{COPY_INPUT}")), |new| messages.push(new));
    assert_eq!(output.unwrap().as_words(), MODULE);
    messages
}

fn failure_of(script: &str) -> String {
    optimize(Some(script), drop).unwrap_err().to_string()
}

#[test]
fn warnings_reach_the_callback() {
    let messages = messages_of(r"printf 'warning: line 3: odd: very\n  OpNop\n\ninfo: ok\n'");
    let fields: Vec<_> =
        messages.iter().map(|m| (m.level, m.index, &*m.message, &*m.notes)).collect();
    assert_eq!(
        fields,
        [(MessageLevel::Warning, 3, "odd: very", "  OpNop\n"), (MessageLevel::Info, 0, "ok", "")]
    );
}

#[test]
fn the_files_are_private() {
    let messages = messages_of(r#"echo "info: $(ls -ld "${1%/*}")""#);
    assert!(messages[0].message.starts_with("drwx------"));
}

#[test]
#[should_panic(expected = "from the callback")]
fn a_panic_in_the_callback_leaves_no_file() {
    let _ =
        optimize(Some(&format!("echo 'info: ok'\n{COPY_INPUT}")), |_| panic!("from the callback"));
}

#[test]
fn the_last_message_is_the_error() {
    let script = r"printf 'error: line 1: first\nerror: line 2: b\377d\n' >&2; exit 1";
    assert_eq!(failure_of(script), "error:0:0 - b\u{FFFD}d");
}

#[test]
fn other_output_is_kept_beside_the_status() {
    let expected = "error:0:0 - spirv-opt failed (exit status: 3)\nno such flag\n";
    assert_eq!(failure_of("echo 'no such flag' >&2; exit 3"), expected);
}

#[test]
fn a_signal_is_named() {
    assert!(failure_of("echo 'error: line 1: first' >&2; kill -KILL $$").contains("signal: 9"));
}

#[test]
fn a_missing_program_is_named() {
    let error = optimize(None, drop).unwrap_err();
    assert_eq!(error.inner, SpirvResult::Unsupported);
    assert!(error.to_string().contains("cannot run spirv-opt"));
}
