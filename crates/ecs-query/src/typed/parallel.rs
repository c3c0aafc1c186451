//! The per-entity closure loop, on rayon's threads.

#![allow(unsafe_code, reason = "it lends disjoint blocks to threads")]

use ecs_core::__private::fork;
use ecs_core::{CommandBuffer, Commands};
use rayon::prelude::*;

use super::each::each;
use super::query::Task;
use super::{Query, QueryData};
use crate::QueryFilter;
use crate::plan::Blocks;

/// A loop that records commands is cut into this many chunks per thread, each with its own buffer.
/// Several let a thread that finishes early take over from a slow one.
const CHUNKS_PER_THREAD: usize = 8;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Calls `f` for each match, on the threads of the current rayon pool. Needs the `rayon` feature.
    ///
    /// The world ends up the same whatever the number of threads. `f` may read other entities
    /// through another query that has no `&mut T` and no change filter.
    pub fn par_for_each(&mut self, f: impl Fn(D::Item<'_>) + Sync) {
        let (view, stamps) = (Shared::<D>(self.data), self.plan_tasks());
        stamps.tasks.par_iter_mut().for_each(|task| {
            // SAFETY: the entities match, `self` is borrowed exclusively, and no two tasks have
            // the same block.
            task.skipped = unsafe { each::<D>(view.get(), task.block, task.mask, &mut &f) };
        });
    }

    /// As [`par_for_each`](Self::par_for_each), but `f` can also record commands.
    ///
    /// They join `commands` in order of entity index, as if one thread had visited every match. If
    /// `f` panics, the commands that were recorded stay, as the writes do.
    ///
    /// ```
    /// # use ecs_core::{Commands, Entity};
    /// # use ecs_query::Query;
    /// struct Fuse(u32);
    ///
    /// fn burn(mut fuses: Query<(Entity, &mut Fuse)>, mut commands: Commands) {
    ///     fuses.par_for_each_with(&mut commands, |(bomb, mut fuse), commands| {
    ///         fuse.0 -= 1;
    ///         if fuse.0 == 0 {
    ///             commands.despawn(bomb);
    ///         }
    ///     });
    /// }
    /// ```
    pub fn par_for_each_with(
        &mut self,
        commands: &mut Commands<'_>,
        f: impl Fn(D::Item<'_>, &mut CommandBuffer) + Sync,
    ) {
        let (view, stamps) = (Shared::<D>(self.data), self.plan_tasks());
        let most = rayon::current_num_threads() * CHUNKS_PER_THREAD;
        let chunk = stamps.tasks.len().div_ceil(most).max(1);
        fork(commands, stamps.tasks.len().div_ceil(chunk), |buffers| {
            stamps.tasks.par_chunks_mut(chunk).zip(buffers).for_each(|(tasks, buffer)| {
                for Task { block, mask, skipped } in tasks {
                    // SAFETY: as in `par_for_each`.
                    *skipped = unsafe {
                        each::<D>(view.get(), *block, *mask, &mut |item| f(item, buffer))
                    };
                }
            });
        });
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// Makes one task of each block that has a match.
    fn plan_tasks(&mut self) -> Stamps<'_, 'w, D> {
        self.tasks.clear();
        let task = |(block, mask)| Task { block, mask, skipped: D::Skipped::default() };
        self.tasks.extend(Blocks::new(self.spans).map(task));
        Stamps { view: self.data, tasks: self.tasks }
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
