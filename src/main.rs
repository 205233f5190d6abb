fn main() -> std::process::ExitCode {
    towerlab::internal::main()
}
