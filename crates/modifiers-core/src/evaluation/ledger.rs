//! The values being calculated, and the record of what moved them.

use crate::totals::Totals;
use crate::{Limits, ModifierResult, PercentRule, Recorder, Rounding, Step, StepKind};

pub(super) struct Ledger<'l, 'r> {
    /// Always finite.
    values: &'l mut [f64],
    limits: &'l Limits,
    base: f64,
    /// Built-in modifiers that are yet to be applied to `values`. They wait so that a channel is
    /// one expression, with the same bits as the short cut gives.
    pub(super) pending: Option<Totals>,
    /// The sums of the current channel, overridden or not.
    pub(super) channel: Totals,
    sums: Totals,
    /// A terminal modifier has won the current channel.
    pub(super) ended: bool,
    pub(super) override_value: Option<f64>,
    pub(super) count: usize,
    pub(super) non_finite: usize,
    recorder: Option<&'r mut dyn Recorder>,
    recorder_full: bool,
    /// The value after the last recorded step.
    shown: f64,
}

impl<'l, 'r> Ledger<'l, 'r> {
    #[inline]
    pub(super) fn open(
        values: &'l mut [f64],
        rule: PercentRule,
        limits: &'l Limits,
        recorder: Option<&'r mut dyn Recorder>,
    ) -> Self {
        let mut non_finite = 0;
        for value in values.iter_mut() {
            non_finite += usize::from(!value.is_finite());
            *value = if value.is_finite() { *value } else { 0.0 };
        }
        let base = values.first().copied().unwrap_or(0.0);
        let mut ledger = Self {
            values,
            limits,
            base,
            pending: None,
            channel: Totals::new(rule),
            sums: Totals::new(rule),
            ended: false,
            override_value: None,
            count: 0,
            non_finite,
            recorder,
            recorder_full: false,
            shown: base,
        };
        if non_finite > 0 {
            ledger.record(StepKind::BaseNotFinite, base);
        }
        ledger.round();
        ledger
    }

    /// The first value, without what is pending.
    #[inline]
    pub(super) fn value(&self) -> f64 {
        self.values.first().copied().unwrap_or(0.0)
    }

    #[inline]
    pub(super) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    #[inline]
    pub(super) fn shown(&self) -> f64 {
        self.shown
    }

    /// Records a step that leads to `value`.
    #[inline]
    pub(super) fn record(&mut self, kind: StepKind, value: f64) {
        self.record_exact(kind, value, value - self.shown);
    }

    /// Records a step whose contribution is known better than by subtraction.
    #[inline]
    pub(super) fn record_exact(&mut self, kind: StepKind, value: f64, contribution: f64) {
        let Some(recorder) = &mut self.recorder else { return };
        let step = if value.is_finite() {
            Step { kind, contribution, value }
        } else {
            Step { kind, contribution: 0.0, value: self.shown }
        };
        self.shown = step.value;
        if recorder.record(step).is_break() {
            self.recorder = None;
            self.recorder_full = true;
        }
    }

    /// Changes every value, except where the result is not finite. Returns whether all changed.
    #[inline]
    pub(super) fn change(&mut self, change: impl Fn(f64) -> f64) -> bool {
        let mut failed = 0;
        for value in self.values.iter_mut() {
            let changed = change(*value);
            failed += usize::from(!changed.is_finite());
            *value = if changed.is_finite() { changed } else { *value };
        }
        self.non_finite += failed;
        failed == 0
    }

    /// As `change`, for modifiers that are already recorded as counting.
    #[inline]
    pub(super) fn commit(&mut self, change: impl Fn(f64) -> f64) {
        if !self.change(change) {
            self.record(StepKind::Overflow, self.value());
        }
    }

    #[inline]
    pub(super) fn flush(&mut self) {
        if let Some(totals) = self.pending.take() {
            self.commit(|value| totals.apply(value));
        }
    }

    #[inline]
    pub(super) fn end_channel(&mut self) {
        self.flush();
        self.round();
        self.sums.merge(&self.channel);
        self.channel = Totals::new(self.sums.rule);
        self.ended = false;
    }

    /// Clamps the values. There is no result if the recorder ran out of room.
    #[inline]
    pub(super) fn close(mut self) -> Option<ModifierResult> {
        if let Some(max) = self.limits.bound(self.limits.max, Rounding::Floor) {
            self.adjust(StepKind::Max, |value| if value > max { max } else { value });
        }
        if let Some(min) = self.limits.bound(self.limits.min, Rounding::Ceil) {
            self.adjust(StepKind::Min, |value| if value < min { min } else { value });
        }
        // Adding zero turns -0 into 0.
        self.values.iter_mut().for_each(|value| *value += 0.0);
        let Self { override_value, count, non_finite, .. } = self;
        let sums = self.sums.into_result(self.base, self.value());
        (!self.recorder_full).then_some(ModifierResult {
            override_value,
            count,
            non_finite,
            ..sums
        })
    }

    #[inline]
    fn round(&mut self) {
        if let Some(rounding) = self.limits.rounding {
            self.adjust(StepKind::Rounding, |value| rounding.apply(value));
        }
    }

    fn adjust(&mut self, kind: StepKind, adjust: impl Fn(f64) -> f64) {
        let before = self.value();
        self.values.iter_mut().for_each(|value| *value = adjust(*value));
        if self.value() != before {
            self.record(kind, self.value());
        }
    }
}
