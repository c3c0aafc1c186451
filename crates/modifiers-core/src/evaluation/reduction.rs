//! A group's rule, applied to its members as they stream past.

use arrayvec::ArrayVec;

use super::{Member, Stage};
use crate::group::{rank_among, weigh};
use crate::{GroupId, GroupRule, ModifierOutcome, StepKind};

/// The largest members so far, largest first. The rest can never count, so this is all the memory
/// that a group of any size needs.
type Podium = ArrayVec<Member, { GroupRule::MAX_RANKS }>;

pub(super) struct Reduction<'a> {
    group: GroupId,
    rule: &'a GroupRule,
    /// For `Highest` and `Lowest`.
    best: Option<Member>,
    /// For `Capped`.
    total: Option<f64>,
    /// For `Ranked`.
    bonuses: Podium,
    penalties: Podium,
}

impl<'a> Reduction<'a> {
    #[inline]
    pub(super) fn new(group: GroupId, rule: &'a GroupRule) -> Self {
        Self {
            group,
            rule,
            best: None,
            total: None,
            bonuses: Podium::new(),
            penalties: Podium::new(),
        }
    }

    pub(super) fn offer(&mut self, stage: &mut Stage<'_, '_, '_>, member: Member) {
        let loser = match self.rule {
            GroupRule::Highest => self.keep_best(member, 1.0),
            GroupRule::Lowest => self.keep_best(member, -1.0),
            GroupRule::Ranked(weights) => self.rank(member, stage.neutral(), weights.len()),
            GroupRule::Capped { .. } => return self.accumulate(stage, member),
        };
        if let Some(loser) = loser {
            stage.reject(loser, ModifierOutcome::Outranked);
        }
    }

    pub(super) fn finish(&self, stage: &mut Stage<'_, '_, '_>) {
        match self.rule {
            GroupRule::Highest | GroupRule::Lowest => {
                self.best.into_iter().for_each(|best| stage.accept(best));
            }
            GroupRule::Capped { min, max } => {
                let Some(total) = self.total else { return };
                let capped = total.clamp(*min, *max);
                // A bound so large that it would overflow the stage is not enforced.
                let capped = if stage.fits(capped) { capped } else { total };
                stage.include(capped);
                if capped != total {
                    stage.show_total(StepKind::GroupCap(self.group));
                }
            }
            GroupRule::Ranked(weights) => {
                for podium in [&self.bonuses, &self.penalties] {
                    for (rank, (&member, &weight)) in podium.iter().zip(weights).enumerate() {
                        stage.accept(weighted(member, rank, weight, stage.neutral()));
                    }
                }
            }
        }
    }

    /// Returns the loser.
    fn keep_best(&mut self, member: Member, sign: f64) -> Option<Member> {
        let merit = |member: &Member| (sign * member.size, member.precedence());
        match self.best {
            Some(best) if merit(&best) > merit(&member) => Some(member),
            _ => self.best.replace(member),
        }
    }

    /// Returns the member that falls past the last rank.
    fn rank(&mut self, member: Member, neutral: f64, ranks: usize) -> Option<Member> {
        let podium = if member.size < neutral { &mut self.penalties } else { &mut self.bonuses };
        let rank = rank_among(podium, |other| other.size, member.size, neutral);
        if rank >= ranks {
            return Some(member);
        }
        let loser = if podium.len() == ranks { podium.pop() } else { None };
        podium.insert(rank, member);
        loser
    }

    fn accumulate(&mut self, stage: &mut Stage<'_, '_, '_>, member: Member) {
        let total = stage.join(self.total.unwrap_or(stage.neutral()), member.size);
        if stage.fits(total) {
            self.total = Some(total);
            stage.show(member, total);
        } else {
            stage.reject(member, ModifierOutcome::NotFinite);
        }
    }
}

fn weighted(mut member: Member, rank: usize, weight: f64, neutral: f64) -> Member {
    member.record.outcome = ModifierOutcome::Weighted { rank, weight };
    member.size = weigh(member.size, weight, neutral);
    member
}
