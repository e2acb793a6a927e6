//! The current rayon pool, or the calling thread alone without the `threads` feature.

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// How many threads share the work. Asking starts the pool, so small jobs do not ask.
pub fn threads() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Runs both, side by side if a thread is free.
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(first, second);
    #[cfg(not(feature = "threads"))]
    (first(), second())
}

/// The result of `work` on each of `jobs`, in their order.
pub fn map<J: Send, T: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> T + Send + Sync,
) -> Vec<T> {
    #[cfg(feature = "threads")]
    return Vec::from_iter(jobs).into_par_iter().map(work).collect();
    #[cfg(not(feature = "threads"))]
    jobs.into_iter().map(work).collect()
}
