//! Spans for profilers.

/// Evaluates `$work`, within a `tracing` span of this name if that feature is on.
macro_rules! phase {
    ($name:literal, $work:expr) => {{
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!(target: "hitgrid", $name).entered();
        $work
    }};
}

pub(crate) use phase;
