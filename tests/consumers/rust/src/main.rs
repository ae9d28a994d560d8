#[cfg(not(configured))]
compile_error!("the flags in .cargo/config.toml were lost");

extern "C" {
    fn c_main() -> i32;
}

fn main() {
    std::process::exit(unsafe { c_main() });
}
