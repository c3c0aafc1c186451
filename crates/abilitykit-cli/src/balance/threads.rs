//! Spreads a study's batches over threads, with a progress bar on a terminal.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;

use abilitykit::effects::Diagnostics;
use abilitykit_lab::{Report, Study};
use indicatif::{ProgressBar, ProgressStyle};

/// Plays every run. Of several errors it gives the first run's, whichever thread met it.
pub(crate) fn play(study: &Study, threads: Option<usize>) -> Result<Report, Diagnostics> {
    let threads =
        threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let (mut tally, mut failure) = (study.tally(), None);
    let bar = ProgressBar::new(tally.progress().1);
    if let Ok(style) =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} runs, {eta} left")
    {
        bar.set_style(style);
    }
    let (next, batches) = (&AtomicU64::new(0), study.batches());
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(4 * threads);
        for sender in vec![sender; threads.min(batches as usize)] {
            scope.spawn(move || {
                let take =
                    || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < batches);
                std::iter::from_fn(take)
                    .try_for_each(|index| sender.send((index, study.batch(index))).ok())
            });
        }
        for (index, result) in receiver {
            match result {
                Ok(batch) => tally.add(batch),
                Err(error) => {
                    // Every earlier batch is taken already, and still comes in.
                    next.fetch_max(batches, Ordering::Relaxed);
                    failure =
                        failure.take().filter(|&(first, _)| first < index).or(Some((index, error)));
                }
            }
            bar.set_position(tally.progress().0);
        }
    });
    bar.finish_and_clear();
    failure.map_or_else(|| Ok(tally.report()), |(_, error)| Err(error))
}
