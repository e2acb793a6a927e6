//! Runs the built command.

#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::io::Write;
use std::process::{Command, Stdio};

/// What a run left behind.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    /// Its standard output, after checking its exit status.
    #[track_caller]
    pub fn text(&self, status: i32) -> &str {
        assert_eq!(self.status, status, "{}", self.stderr);
        std::str::from_utf8(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, status: i32) -> serde_json::Value {
        serde_json::from_str(self.text(status)).unwrap()
    }

    /// Checks that it refused its input and named `cause`.
    #[track_caller]
    pub fn refused(&self, cause: &str) {
        assert!(self.status == 2 && self.stderr.contains(cause), "{self:?}");
    }
}

pub fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_treewise"))
}

pub fn treewise(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    run(command().args(arguments), stdin)
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, bytes) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = std::thread::scope(|scope| {
        // A command may rightly exit without reading.
        scope.spawn(move || pipe.write_all(bytes).ok());
        child.wait_with_output().unwrap()
    });
    Run {
        status: output.status.code().expect("not killed by a signal"),
        stdout: output.stdout,
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}
