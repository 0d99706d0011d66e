fn main() -> std::process::ExitCode {
    shadelab::run_command_line()
}
