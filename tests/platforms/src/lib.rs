//! The golden run, as a WebAssembly export.

#[path = "../../golden/run.rs"]
mod run;

/// The hash that this platform computes, or 0 if a call was refused.
#[unsafe(no_mangle)]
pub extern "C" fn computed() -> u64 {
    run::hash().unwrap_or(0)
}

/// The hash that every platform must compute.
#[unsafe(no_mangle)]
pub extern "C" fn golden() -> u64 {
    run::GOLDEN
}
