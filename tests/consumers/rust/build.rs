// As many a -sys crate, it names libraries and no folder.
use std::{env, process::Command};

fn main() {
    let out = env::var("OUT_DIR").unwrap();
    let (object, archive) = (format!("{out}/report.o"), format!("{out}/libreport.a"));
    let compile = ["-c", "-fPIC", "-Dmain=c_main", "../c/main.c", "-o", &object];
    assert!(Command::new("cc").args(compile).status().unwrap().success());
    assert!(Command::new("ar").args(["rcs", &archive, &object]).status().unwrap().success());
    println!("cargo:rustc-link-search={out}");
    println!("cargo:rustc-link-lib=static=report");
    println!("cargo:rustc-link-lib=cudart");
    println!("cargo:rustc-link-lib=curand");
    println!("cargo:rustc-check-cfg=cfg(configured)");
}
