//! Asks for memory ahead of its use.

/// Starts to load the cache line of `item`. Pairs name bodies from all over memory, and a kernel is
/// too long for the CPU to look past on its own. It does nothing on other CPUs than x86-64.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    prefetch_at(std::slice::from_ref(item), 0);
}

/// Asking for any address is harmless, so the index is not checked.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        prefetch_line(sse2, address.cast());
    }
    let _ = address;
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_line(_sse2: Sse2, address: *const i8) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // As far as the second-level cache, which can have more loads under way than the first.
        _mm_prefetch::<_MM_HINT_T1>(address);
    }
);
