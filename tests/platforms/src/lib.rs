//! The golden run, as a WebAssembly export.

#[path = "../../golden/run.rs"]
mod run;

/// The hashes that this platform computes, as one number.
#[unsafe(no_mangle)]
pub extern "C" fn computed() -> u64 {
    let hash = |kinds| run::hash(kinds).expect("no call is refused");
    (run::GOLDEN.iter()).fold(0, |all, &(kinds, _)| all ^ hash(kinds))
}

/// The hash that every platform must compute.
#[unsafe(no_mangle)]
pub extern "C" fn golden() -> u64 {
    run::GOLDEN.iter().fold(0, |all, (_, hash)| all ^ hash)
}
