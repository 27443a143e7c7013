//! Picks SIMD instructions at run time.

/// With no optimisation each vector operation is a chain of calls, and plain numbers are far faster.
/// The two give the same bits.
pub(crate) const IS_OPTIMISED: bool = !cfg!(unoptimised);

/// Evaluates `$work` with `$simd` bound to the best instruction set that `$level` allows.
///
/// It is `fearless_simd::dispatch!` without SSE4.2, which would add a quarter to the build time to
/// serve CPUs that SSE2 serves nearly as well.
#[cfg(target_arch = "x86_64")]
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::Simd as _;
        let level: fearless_simd::Level = $level;
        if let Some($simd) = level.as_avx512().filter(|_| !cfg!(disable_dispatch_avx512)) {
            $simd.vectorize(
                #[inline(always)]
                || $work,
            )
        } else if let Some($simd) = level.as_avx2() {
            $simd.vectorize(
                #[inline(always)]
                || $work,
            )
        } else {
            let $simd = level.as_sse2().expect("every x86-64 has SSE2");
            $simd.vectorize(
                #[inline(always)]
                || $work,
            )
        }
    }};
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch as with_simd;
#[cfg(target_arch = "x86_64")]
pub(crate) use with_simd;
