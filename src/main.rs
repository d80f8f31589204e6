fn main() -> std::process::ExitCode {
    can_i_win::cli::main()
}
