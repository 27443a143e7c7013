//! The golden run, as a WebAssembly export.

#[path = "../../golden/run.rs"]
mod run;

/// The hash that this platform computes.
#[unsafe(no_mangle)]
pub extern "C" fn computed() -> u64 {
    run::hash().expect("no call is refused")
}

/// The hash that every platform must compute.
#[unsafe(no_mangle)]
pub extern "C" fn golden() -> u64 {
    run::GOLDEN
}
