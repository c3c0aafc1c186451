//! The per-entity closure loop, on rayon's threads.

#![allow(unsafe_code, reason = "it lends disjoint blocks to threads")]

use rayon::prelude::*;

use super::each::each;
use super::query::Task;
use super::{Query, QueryData};
use crate::QueryFilter;
use crate::plan::Blocks;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Calls `f` for each match, on the threads of the current rayon pool. Needs the `rayon` feature.
    ///
    /// The world ends up the same whatever the number of threads. `f` may read other entities
    /// through another query that has no `&mut T` and no change filter.
    pub fn par_for_each(&mut self, f: impl Fn(D::Item<'_>) + Sync) {
        let view = Shared::<D>(self.data);
        self.tasks.clear();
        let task = |(block, mask)| Task { block, mask, skipped: D::Skipped::default() };
        self.tasks.extend(Blocks::new(self.spans).map(task));
        let stamps = Stamps::<D> { view: self.data, tasks: self.tasks };
        stamps.tasks.par_iter_mut().for_each(|task| {
            // SAFETY: the entities match, `self` is borrowed exclusively, and no two tasks have
            // the same block.
            task.skipped = unsafe { each::<D>(view.get(), task.block, task.mask, &mut &f) };
        });
    }
}

struct Shared<'w, D: QueryData>(D::View<'w>);

impl<'w, D: QueryData> Shared<'w, D> {
    fn get(&self) -> D::View<'w> {
        self.0
    }
}

// SAFETY: workers pass the view only to `each`, which reads presence words and finds values. It
// never touches stamps, and the values are `Send + Sync`.
unsafe impl<D: QueryData> Sync for Shared<'_, D> {}

/// Stamps the workers' writes once they have all stopped, so that threads never share a stamp.
/// After a panic, the unfinished blocks count as written.
struct Stamps<'a, 'w, D: QueryData> {
    view: D::View<'w>,
    tasks: &'a mut [Task<D::Skipped>],
}

impl<D: QueryData> Drop for Stamps<'_, '_, D> {
    fn drop(&mut self) {
        for task in &*self.tasks {
            // SAFETY: this is the query's own thread, and it may mark its matches.
            unsafe { D::mark(self.view, task.block, task.mask, task.skipped) };
        }
    }
}
