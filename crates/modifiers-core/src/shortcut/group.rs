//! Groups, for the short cut.

use arrayvec::ArrayVec;

use super::{Channel, List, Member};
use crate::evaluation::keep_least;
use crate::group::{rank_among, weigh};
use crate::{GroupId, GroupRule, Magnitude, ModifierContext, ModifierOp, ModifierView};

/// The members of one group that share an operator, given by its code.
type Cell = (GroupId, u8);

impl<I, C> List<'_, I, C>
where
    I: Iterator<Item: ModifierView<Magnitude: Magnitude<C>>> + Clone,
    C: ModifierContext + ?Sized,
{
    /// Adds the groups to a channel that holds its other modifiers, in order of id.
    #[inline(never)]
    pub(super) fn with_groups(&self, number: i32, mut channel: Channel) -> Option<Channel> {
        let mut next = self.modifiers.clone().filter_map(|other| cell_of(&other, number)).min();
        while let Some(cell @ (group, code)) = next {
            let (rule, op) = (self.calculator.group(group)?, ModifierOp::from_code(code).ok()?);
            if !rule.admits(op) {
                return None;
            }
            let neutral = if op == ModifierOp::Mul { 1.0 } else { 0.0 };
            let count = &mut channel.count;
            match rule {
                GroupRule::Highest | GroupRule::Lowest => {
                    let sign = if matches!(rule, GroupRule::Highest) { 1.0 } else { -1.0 };
                    let merit = |member: Member| (sign * member.size, member.precedence);
                    let mut best = None;
                    next = self.visit(number, cell, count, |member| {
                        if best.is_none_or(|best| merit(best) < merit(member)) {
                            best = Some(member);
                        }
                    })?;
                    best.into_iter().for_each(|best| channel.include(op, best));
                }
                GroupRule::Capped { min, max } => {
                    let (mut total, mut fits) = (None, true);
                    next = self.visit(number, cell, count, |Member { size, .. }| {
                        let before = total.unwrap_or(neutral);
                        let after =
                            if op == ModifierOp::Mul { before * size } else { before + size };
                        // The cap would hide an overflow on the way.
                        let mut trial = channel.totals;
                        trial.include(op, after);
                        fits &= (trial.add + trial.percent + trial.mul).is_finite();
                        total = Some(after);
                    })?;
                    if let Some(total) = fits.then_some(total)? {
                        channel.totals.include(op, total.clamp(*min, *max));
                    }
                }
                GroupRule::Ranked(weights) => {
                    let mut bonuses = ArrayVec::<f64, { GroupRule::MAX_RANKS }>::new();
                    let mut penalties = ArrayVec::new();
                    next = self.visit(number, cell, count, |Member { size, .. }| {
                        let podium = if size < neutral { &mut penalties } else { &mut bonuses };
                        let rank = rank_among(podium, |&other| other, size, neutral);
                        if rank < weights.len() {
                            podium.truncate(weights.len() - 1);
                            podium.push(size);
                            // Podiums are short, and this beats a call that moves memory.
                            (rank + 1..podium.len()).rev().for_each(|at| podium.swap(at - 1, at));
                        }
                    })?;
                    for podium in [&bonuses, &penalties] {
                        for (&size, &weight) in podium.iter().zip(weights) {
                            channel.totals.include(op, weigh(size, weight, neutral));
                        }
                    }
                }
            }
        }
        Some(channel)
    }

    /// Counts and offers each member of `cell` that takes part, and returns the next cell, if any.
    #[inline(always)]
    fn visit(
        &self,
        number: i32,
        cell: Cell,
        count: &mut usize,
        mut offer: impl FnMut(Member),
    ) -> Option<Option<Cell>> {
        let mut next = None;
        for (index, modifier) in self.modifiers.clone().enumerate() {
            let Some(other) = cell_of(&modifier, number) else { continue };
            if other > cell {
                keep_least(&mut next, other);
            } else if other == cell && self.takes_part(&modifier)? {
                offer(self.member(index, &modifier)?);
                *count += 1;
            }
        }
        Some(next)
    }
}

#[inline(always)]
fn cell_of(modifier: &impl ModifierView, channel: i32) -> Option<Cell> {
    let group = modifier.group().filter(|_| modifier.channel() == channel)?;
    Some((group, modifier.op().code()))
}
