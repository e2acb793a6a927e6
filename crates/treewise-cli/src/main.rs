//! The `treewise` command.

fn main() -> std::process::ExitCode {
    treewise_cli::run(std::env::args_os()).into()
}
