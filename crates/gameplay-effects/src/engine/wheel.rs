//! Finds what falls due next: a hierarchical timer wheel with nanosecond resolution.
//!
//! A timer sits at the level of the highest base-64 digit in which its time differs from the
//! cursor. The cursor jumps straight to a bucket's earliest timer, so empty time costs nothing, and
//! a timer moves at most once per level.

use alloc::vec::Vec;

use gameplay_stats::internals::clone_in_place;

use crate::keys::InstanceSlot;
use crate::time::Nanos;

const NEVER: u64 = Nanos::NEVER.0;
const DIGIT: u32 = 6;
const LEVELS: usize = 11;
const BUCKETS: u32 = (LEVELS as u32) << DIGIT;
const UNLINKED: u32 = u32::MAX;

/// At most one timer for each slot.
pub(crate) struct Wheel {
    /// The head of each bucket's ring, and then each slot's timer. A head's `due` is no later than
    /// any in its ring, and within the bucket's span.
    nodes: Vec<Node>,
    /// By level, the buckets that have timers.
    occupied: [u64; LEVELS],
    /// No timer is earlier than this.
    cursor: u64,
}

clone_in_place!(Wheel { nodes, occupied, cursor });

#[derive(Clone, Copy)]
struct Node {
    due: u64,
    previous: u32,
    next: u32,
}

impl Wheel {
    pub(crate) fn new() -> Self {
        let heads = (0..BUCKETS).map(|head| Node { due: NEVER, previous: head, next: head });
        Self { nodes: heads.collect(), occupied: [0; LEVELS], cursor: 0 }
    }

    /// Sets a slot's timer to a time after all that were taken, or cancels it with [`NEVER`].
    #[inline(always)]
    pub(crate) fn set(&mut self, slot: InstanceSlot, Nanos(due): Nanos) {
        let node = slot.0 + BUCKETS;
        if node as usize >= self.nodes.len() {
            self.grow(node);
        }
        if self.node(node).next != UNLINKED {
            self.unlink(node);
        }
        if due != NEVER {
            self.link(node, due);
        }
    }

    /// Takes all the timers of the earliest moment up to `limit`, and returns that moment.
    #[inline]
    pub(crate) fn take(
        &mut self,
        Nanos(limit): Nanos,
        mut take: impl FnMut(InstanceSlot),
    ) -> Option<Nanos> {
        loop {
            let head = self.first_bucket()?;
            let Node { due: moment, next: mut node, .. } = *self.node(head);
            if moment > limit {
                return None;
            }
            self.cursor = moment;
            self.empty(head);
            let mut found = false;
            while node != head {
                let Node { due, next, .. } = *self.node(node);
                if due == moment {
                    self.node(node).next = UNLINKED;
                    take(InstanceSlot(node - BUCKETS));
                    found = true;
                } else {
                    self.link(node, due);
                }
                node = next;
            }
            if found {
                return Some(Nanos(moment));
            }
        }
    }

    /// The time of the earliest timer.
    pub(crate) fn next_due(&self) -> Option<Nanos> {
        let head = self.first_bucket()?;
        let after = |node: &Node| (node.next != head).then(|| self.nodes[node.next as usize]);
        core::iter::successors(after(&self.nodes[head as usize]), after)
            .map(|node| Nanos(node.due))
            .min()
    }

    #[inline]
    fn first_bucket(&self) -> Option<u32> {
        let level = self.occupied.iter().position(|&buckets| buckets != 0)?;
        Some((level as u32) << DIGIT | self.occupied[level].trailing_zeros())
    }

    #[inline]
    fn link(&mut self, node: u32, due: u64) {
        let level = ((due ^ self.cursor) | 1).ilog2() / DIGIT;
        let digit = (due >> (level * DIGIT)) as u32 % 64;
        let head = level << DIGIT | digit;
        self.occupied[level as usize] |= 1 << digit;
        let ring = self.node(head);
        let last = core::mem::replace(&mut ring.previous, node);
        ring.due = ring.due.min(due);
        self.node(last).next = node;
        *self.node(node) = Node { due, previous: last, next: head };
    }

    #[cold]
    fn grow(&mut self, node: u32) {
        self.nodes
            .resize(node as usize + 1, Node { due: NEVER, previous: UNLINKED, next: UNLINKED });
    }

    fn unlink(&mut self, node: u32) {
        let Node { previous, next, .. } = *self.node(node);
        self.node(node).next = UNLINKED;
        if previous == next {
            self.empty(next);
        } else {
            self.node(previous).next = next;
            self.node(next).previous = previous;
        }
    }

    #[inline]
    fn empty(&mut self, head: u32) {
        *self.node(head) = Node { due: NEVER, previous: head, next: head };
        self.occupied[(head >> DIGIT) as usize] &= !(1 << (head % 64));
    }

    #[inline]
    fn node(&mut self, node: u32) -> &mut Node {
        &mut self.nodes[node as usize]
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn timers_come_out_as_from_a_sorted_list(
            steps in prop::collection::vec((0..4_u8, 0..12_u32, 0..56_u32, 1..9_u64), 0..200),
        ) {
            let (mut wheel, mut model, mut now) = (Wheel::new(), BTreeMap::new(), Nanos::ZERO);
            for (action, slot, shift, size) in steps {
                let (slot, time) = (InstanceSlot(slot), now + Nanos(size << shift.min(52)));
                match action {
                    0 => {
                        wheel.set(slot, Nanos::NEVER);
                        model.remove(&slot);
                    }
                    1 => {
                        let mut taken = Vec::new();
                        while let Some(moment) = wheel.take(time, |slot| taken.push(slot)) {
                            prop_assert_eq!(model.values().min(), Some(&moment));
                            let due = model.extract_if(.., |_, due| *due == moment).map(|(slot, _)| slot);
                            taken.sort_unstable();
                            prop_assert!(taken.drain(..).eq(due));
                        }
                        prop_assert!(model.values().all(|&due| due > time));
                        now = time;
                    }
                    _ => {
                        wheel.set(slot, time);
                        model.insert(slot, time);
                    }
                }
                prop_assert_eq!(wheel.next_due(), model.values().min().copied());
            }
        }
    }
}
