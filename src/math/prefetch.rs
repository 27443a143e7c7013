//! Asks for memory ahead of its use.

/// Starts to load the cache line of `item`. Pairs name bodies from all over memory, and a kernel is
/// too long for the CPU to look past on its own. It does nothing on other CPUs than x86-64.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        prefetch_line(sse2, std::ptr::from_ref(item).cast());
    }
    let _ = item;
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_line(_sse2: Sse2, address: *const i8) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
);
