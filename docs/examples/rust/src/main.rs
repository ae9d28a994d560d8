// As in many -sys crates, the library is named and its folder is not.
#[link(name = "curand")]
extern "C" {
    fn curandGetVersion(version: *mut i32) -> i32;
}

fn main() {
    let mut version = 0;
    unsafe { curandGetVersion(&mut version) };
    println!("cuRAND {version}");
}
