fn main() {
    let folder = std::env::var("OUT_DIR").unwrap();
    std::fs::write(format!("{folder}/side.rs"), format!("{}", 3 + 4)).unwrap();
    println!("cargo::rerun-if-changed=build.rs");
}
