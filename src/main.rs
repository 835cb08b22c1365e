//! The `cairn` command.

fn main() -> std::process::ExitCode {
    cairn_judge::main()
}
