//! The golden run, as a native program.

fn main() {
    let hash = golden_wasm::computed();
    println!("{}: {hash:#018x}", std::env::consts::ARCH);
    assert_eq!(hash, golden_wasm::golden());
}
