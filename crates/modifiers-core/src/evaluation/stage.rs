//! The modifiers of one operator in one channel, folded into the value.

use super::{Ledger, Member};
use crate::totals::{Totals, stacked};
use crate::{ModifierOp, ModifierOutcome, Operator, PercentRule, RecordedModifier, StepKind};

pub(super) struct Stage<'s, 'l, 'r> {
    ledger: &'s mut Ledger<'l, 'r>,
    op: ModifierOp,
    operator: &'s dyn Operator,
    fold: Fold,
    /// The members so far, for an arithmetic fold.
    total: f64,
    /// The best member so far, for a terminal fold.
    winner: Option<Member>,
    /// Whether any member has joined `total`.
    used: bool,
}

/// How the members of a stage combine.
#[derive(Clone, Copy, PartialEq)]
enum Fold {
    Sum,
    Product,
    /// The product of one plus each.
    Compound,
    /// Each is applied in turn, once for each stack.
    Sequence,
    /// One wins, and ends the channel.
    Terminal,
}

impl<'s, 'l, 'r> Stage<'s, 'l, 'r> {
    #[inline]
    pub(super) fn begin(
        ledger: &'s mut Ledger<'l, 'r>,
        op: ModifierOp,
        operator: &'s dyn Operator,
    ) -> Self {
        let fold = match op {
            ModifierOp::PercentAdd if ledger.channel.rule == PercentRule::Compounded => {
                Fold::Compound
            }
            ModifierOp::Add | ModifierOp::PercentAdd => Fold::Sum,
            ModifierOp::Mul => Fold::Product,
            _ if operator.is_terminal() => Fold::Terminal,
            _ if operator.is_additive() => Fold::Sum,
            _ => Fold::Sequence,
        };
        if matches!(op, ModifierOp::Custom(_)) {
            ledger.flush();
        }
        let total = if fold == Fold::Sum { 0.0 } else { 1.0 };
        Self { ledger, op, operator, fold, total, winner: None, used: false }
    }

    #[inline]
    pub(super) fn op(&self) -> ModifierOp {
        self.op
    }

    /// Whether sizes can be summed and weighted.
    #[inline]
    pub(super) fn is_arithmetic(&self) -> bool {
        !matches!(self.fold, Fold::Sequence | Fold::Terminal)
    }

    /// The size that changes nothing.
    #[inline]
    pub(super) fn neutral(&self) -> f64 {
        if self.fold == Fold::Product { 1.0 } else { 0.0 }
    }

    /// The size of two members taken as one.
    #[inline]
    pub(super) fn join(&self, a: f64, b: f64) -> f64 {
        if self.fold == Fold::Product { a * b } else { a + b }
    }

    /// The size of a modifier with all its stacks.
    #[inline]
    fn size(&self, one: f64, stacks: u32) -> f64 {
        if self.is_arithmetic() {
            stacked(self.op, self.ledger.channel.rule, one, stacks)
        } else {
            one
        }
    }

    /// Does what `admit` and `accept` would for a modifier in no group, if all it needs is to join
    /// the total. Returns whether it did.
    #[inline]
    pub(super) fn absorb(&mut self, one: f64, stacks: u32) -> bool {
        let size = self.size(one, stacks);
        let simple = self.is_arithmetic() && !self.ledger.is_recording() && self.fits(size);
        if simple {
            self.include(size);
            self.ledger.count += 1;
        }
        simple
    }

    /// Works out a modifier's size, or records why it takes no part.
    #[inline]
    pub(super) fn admit(&mut self, record: RecordedModifier, priority: i32) -> Option<Member> {
        let (ModifierOutcome::Counted, Some(one)) = (record.outcome, record.magnitude) else {
            self.ledger.record(StepKind::Modifier(record), self.ledger.shown());
            return None;
        };
        let size = self.size(one, record.stacks);
        let member = Member { record, priority, size };
        self.ledger.count += 1;
        if !size.is_finite() {
            self.reject(member, ModifierOutcome::NotFinite);
            return None;
        }
        Some(member)
    }

    /// Records a member that does not count.
    pub(super) fn reject(&mut self, member: Member, outcome: ModifierOutcome) {
        if outcome == ModifierOutcome::NotFinite {
            self.ledger.count -= 1;
            self.ledger.non_finite += 1;
        }
        let record = RecordedModifier { outcome, ..member.record };
        self.ledger.record(StepKind::Modifier(record), self.ledger.shown());
    }

    /// Takes in a member that its group, if it has one, lets through.
    #[inline]
    pub(super) fn accept(&mut self, member: Member) {
        match self.fold {
            Fold::Sequence | Fold::Terminal if self.ledger.ended => {
                self.reject(member, ModifierOutcome::Overridden);
            }
            Fold::Sequence => self.apply(member, member.record.stacks),
            Fold::Terminal => self.contest(member),
            _ if self.fits(member.size) => {
                self.show(member, member.size);
                self.include(member.size);
            }
            _ => self.reject(member, ModifierOutcome::NotFinite),
        }
    }

    /// Whether the total stays finite with `size` in it.
    #[inline]
    pub(super) fn fits(&self, size: f64) -> bool {
        self.total_with(size).is_finite()
    }

    #[inline]
    pub(super) fn include(&mut self, size: f64) {
        self.total = self.total_with(size);
        self.used = true;
    }

    /// Records a member as counting, with the value that including `size` would give.
    #[inline]
    pub(super) fn show(&mut self, member: Member, size: f64) {
        if !self.ledger.is_recording() {
            return;
        }
        if self.ledger.ended {
            return self.reject(member, ModifierOutcome::Overridden);
        }
        let value = self.preview(self.total_with(size));
        let contribution = match self.op {
            ModifierOp::Add => member.size,
            _ => value - self.ledger.shown(),
        };
        self.ledger.record_exact(StepKind::Modifier(member.record), value, contribution);
    }

    /// Records a correction that leads to the total so far.
    pub(super) fn show_total(&mut self, kind: StepKind) {
        if self.ledger.is_recording() && !self.ledger.ended {
            self.ledger.record(kind, self.preview(self.total));
        }
    }

    #[inline]
    pub(super) fn finish(mut self) {
        if let Some(winner) = self.winner {
            self.apply(winner, 1);
            self.ledger.ended = true;
            if self.op == ModifierOp::Override {
                self.ledger.override_value = Some(winner.size);
            }
        }
        if !self.used {
            return;
        }
        self.ledger.channel = self.stored_in(self.ledger.channel, self.total);
        if self.ledger.ended {
            return;
        }
        if let ModifierOp::Custom(_) = self.op {
            return self.ledger.commit(|value| self.operator.apply(value, self.total));
        }
        let pending = self.pending_with(self.total);
        self.ledger.pending = Some(pending);
        if self.is_summed_percent() && self.total < -1.0 {
            self.ledger.record(StepKind::PercentFloor, pending.apply(self.ledger.value()));
        }
    }

    fn contest(&mut self, member: Member) {
        let loser = match self.winner {
            Some(winner) if winner.precedence() > member.precedence() => Some(member),
            _ => self.winner.replace(member),
        };
        if let Some(loser) = loser {
            self.reject(loser, ModifierOutcome::Overridden);
        }
    }

    /// Calls the operator itself on every value.
    fn apply(&mut self, member: Member, times: u32) {
        let (operator, before) = (self.operator, self.ledger.value());
        let once = |value| operator.apply(value, member.size);
        let mut record = member.record;
        if !self.ledger.change(|value| (0..times).fold(value, |value, _| once(value))) {
            record.outcome = ModifierOutcome::NotFinite;
            self.ledger.count -= 1;
        }
        if self.ledger.is_recording() {
            let after = self.ledger.value();
            let contribution = match (times, record.outcome) {
                (1, ModifierOutcome::Counted) => operator.contribution(before, member.size),
                _ => after - before,
            };
            self.ledger.record_exact(StepKind::Modifier(record), after, contribution);
        }
    }

    #[inline]
    fn total_with(&self, size: f64) -> f64 {
        match self.fold {
            Fold::Product => self.total * size,
            Fold::Compound => self.total * (1.0 + size),
            _ => self.total + size,
        }
    }

    /// The value if the stage ended on `total`. The percent floor is left to a step of its own.
    fn preview(&self, total: f64) -> f64 {
        let value = self.ledger.value();
        match self.op {
            ModifierOp::Custom(_) => self.operator.apply(value, total),
            _ if self.is_summed_percent() => self.pending_with(0.0).apply(value) * (1.0 + total),
            _ => self.pending_with(total).apply(value),
        }
    }

    #[inline]
    fn is_summed_percent(&self) -> bool {
        self.op == ModifierOp::PercentAdd && self.ledger.channel.rule == PercentRule::Summed
    }

    #[inline]
    fn pending_with(&self, total: f64) -> Totals {
        self.stored_in(self.ledger.pending.unwrap_or(Totals::new(self.ledger.channel.rule)), total)
    }

    #[inline]
    fn stored_in(&self, totals: Totals, total: f64) -> Totals {
        match self.op {
            ModifierOp::Add => Totals { add: total, ..totals },
            ModifierOp::PercentAdd => Totals { percent: total, ..totals },
            ModifierOp::Mul => Totals { mul: total, ..totals },
            _ => totals,
        }
    }
}
