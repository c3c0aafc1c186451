//! Live captures: carrying a source's values to the instances that *follow* it.
//!
//! The rules rank all cells in one order, each after those that it reads on any actor. Settling by
//! that rank across actors works out each cell once, from final inputs, so a pool is never clamped
//! to a max that is only half updated.
//!
//! A value that is read for tags can move while no cell does. So after any write to a source, each
//! value that its followers read is read again, once for each effect, when its rank comes.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::mem;

use gameplay_stats::internals::Drive;

use super::State;
use super::admit::capture;
use super::run::Run;
use crate::hashing::bits;
use crate::keys::{InstanceSlot, RecordSlot};
use crate::rules::{ArgKind, Effect, EffectIndex};
use crate::{ActorId, Host};

/// The steps that wait, earliest first.
#[derive(Default)]
pub(super) struct Propagation {
    steps: BinaryHeap<Reverse<Step>>,
    arrivals: u64,
}

/// Ordered by its fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    rank: u16,
    /// Without this, it works out the cell of its rank. With it, it reads that cell again for this
    /// argument of this effect.
    read: Option<(EffectIndex, u16)>,
    arrival: u64,
    record: RecordSlot,
}

impl Propagation {
    fn push(&mut self, rank: u16, read: Option<(EffectIndex, u16)>, record: RecordSlot) {
        self.arrivals += 1;
        self.steps.push(Reverse(Step { rank, read, arrival: self.arrivals, record }));
    }
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Notes that an actor may have stale cells, for [`settle_together`](Self::settle_together).
    pub(crate) fn unsettle(&mut self, record: RecordSlot) {
        if self.retag || self.restate {
            self.reconcile(record);
        }
        self.scratch.unsettled.push(record);
    }

    /// Settles the unsettled actors, and every actor that their values reach, as one change.
    #[inline(never)]
    pub(crate) fn settle_together(&mut self) {
        for index in 0..self.scratch.unsettled.len() {
            self.add_steps(self.scratch.unsettled[index]);
        }
        self.scratch.unsettled.clear();
        while let Some(Reverse(Step { rank, read, record, .. })) =
            self.scratch.propagation.steps.pop()
        {
            if let Some((effect, position)) = read {
                self.pass_on(record, self.rules.effect(effect), position.into());
                continue;
            }
            let next = self.lend(record, |actor, reporter| {
                // An actor that was added twice has moved on by its second turn.
                (actor.first_stale() == Some(rank)).then(|| {
                    actor.stats.settle_first(reporter);
                    actor.first_stale()
                })
            });
            if let Some(rank) = next.flatten().flatten() {
                self.scratch.propagation.push(rank, None, record);
            }
        }
    }

    /// Adds the steps for an actor that was written to.
    fn add_steps(&mut self, record: RecordSlot) {
        let propagation = &mut self.scratch.propagation;
        let Some(actor) = self.state.actor(self.host, self.state.key(record)) else { return };
        actor.first_stale().into_iter().for_each(|rank| propagation.push(rank, None, record));
        let groups = self.state.records[record].extras().followers.iter();
        for group in groups.filter(|group| !group.slots.is_empty()) {
            let args = self.rules.effect(group.effect).args.iter().zip(0..);
            for (arg, position) in args.filter(|(arg, _)| arg.is_cell()) {
                let rank = self.rules.stats.rank(arg.cell());
                propagation.push(rank, Some((group.effect, position)), record);
            }
        }
    }

    /// Reads one argument from a source, and if it has moved, gives it to an effect's followers.
    fn pass_on(&mut self, record: RecordSlot, effect: &Effect, position: usize) {
        let (arg, state) = (&effect.args[position], &*self.state);
        let followers = state.records[record].followers(effect.index);
        let source = state.actor(self.host, state.key(record));
        let value = source.map(|source| source.value_for(arg.cell(), &arg.tags));
        let old = followers.first().map(|&slot| state.instances[slot].args[position]);
        let Some((value, _)) = value.zip(old).filter(|&(new, old)| bits(new) != bits(old)) else {
            return;
        };
        // Events come in this order, so it cannot be that of the list, which depends on history.
        let mut sorted = mem::take(&mut self.scratch.sorted);
        sorted.clear();
        sorted.extend(followers.iter().map(|&slot| (state.instances[slot].order, slot)));
        sorted.sort_unstable();
        for &(_, slot) in &sorted {
            self.state.instances[slot].args[position] = value;
            if arg.kind == ArgKind::Source && !effect.templates.is_empty() {
                self.rebind(slot);
                self.add_steps(self.state.instances[slot].target);
            }
        }
        self.scratch.sorted = sorted;
    }

    /// Gives an instance that is about to follow its source the values that the effect's other
    /// followers have, or as the first, those of the source as it is now, with its costs paid.
    #[inline(never)]
    pub(super) fn catch_up(&mut self, slot: InstanceSlot, effect: &Effect) {
        if !self.state.copy_live_values(slot, effect)
            && let Some(source) = self.state.actor(self.host, self.state.instances[slot].source)
        {
            let args = &mut self.state.instances[slot].args;
            capture(effect, &source, &effect.tags, args, |arg, _| arg.is_cell());
        }
    }
}

impl<Id: ActorId> State<Id> {
    /// Gives an instance the live values of the effect's followers of its source, if there are any.
    pub(crate) fn copy_live_values(&mut self, slot: InstanceSlot, effect: &Effect) -> bool {
        let source = self.live(self.instances[slot].source);
        let Some(&first) = source.and_then(|own| own.followers(effect.index).first()) else {
            return false;
        };
        for (position, _) in effect.args.iter().enumerate().filter(|(_, arg)| arg.is_cell()) {
            self.instances[slot].args[position] = self.instances[first].args[position];
        }
        true
    }
}
