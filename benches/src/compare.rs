//! Measures two things in one run, for the benchmarks whose result is a ratio.

use std::alloc::System;
use std::time::Instant;

use cap::Cap;

/// The allocator that a benchmark installs to measure memory.
pub type Heap = Cap<System>;

/// A [`Heap`] without a limit.
pub const fn heap() -> Heap {
    Cap::new(System, usize::MAX)
}

/// What `build` returns, and the bytes that it left allocated.
pub fn retained<T>(heap: &Heap, build: impl FnOnce() -> T) -> (T, f64) {
    let before = heap.allocated();
    let built = build();
    (built, heap.allocated() as f64 - before as f64)
}

/// The nanoseconds that `step` takes on each subject: the least of many samples, taken in turns.
pub fn times<T>(subjects: &mut [T; 2], mut step: impl FnMut(&mut T)) -> [f64; 2] {
    let mut least = [f64::MAX; 2];
    for _ in 0..20 {
        for (subject, least) in subjects.iter_mut().zip(&mut least) {
            // The first of these brings the subject back into the cache.
            for _ in 0..5 {
                let start = Instant::now();
                step(subject);
                *least = least.min(start.elapsed().as_nanos() as f64);
            }
        }
    }
    least
}

/// Starts a Markdown table, unless the words given to `cargo bench` ask for other benchmarks than `name`.
pub fn start_table(name: &str, [first, second]: [&str; 2]) -> bool {
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let wanted = filter.is_none_or(|filter| name.contains(&filter));
    if wanted {
        println!("\n| {name:<52} | {first:>12} | {second:>12} | Ratio |");
        println!("| {:-<52} | {:->12} | {:->12} | ----: |", "", ":", ":");
    }
    wanted
}

/// Prints a row of the table: two figures, and the second over the first.
pub fn print_row(what: &str, [first, second]: [f64; 2]) {
    println!("| {what:<52} | {first:>12.0} | {second:>12.0} | {:>5.2} |", second / first);
}
