//! Effects and their stacking.

use super::set_fields;
use crate::load::reader::Reader;
use crate::load::syntax::Node;
use crate::{
    Capture, CooldownDef, CostDef, EffectDef, Expiry, Overflow, Refresh, StackBy, StackingDef,
};

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "duration", "period", "tick_on_apply", "decay_step", "capture", "stacking",
    "modifiers", "changes", "strategies",
    "tags", "grants", "requires", "blocked_by", "source_requires", "source_blocked_by",
    "immune_to", "removes", "suspended_by",
    "costs", "cooldown", "shared_cooldowns", "on_overflow", "on_expiry",
];

impl Reader {
    pub(super) fn effect(&mut self, node: &Node<'_>) -> EffectDef {
        let fields = self.fields(node, "an effect", FIELDS);
        set_fields!(self, fields, EffectDef::new(), {
            duration: Self::amount,
            period: Self::amount,
            tick_on_apply: Self::boolean,
            decay_step: Self::number,
            capture: Self::capture,
            stacking: Self::stacking,
            modifiers: |this, node| this.list(node, Self::modifier),
            changes: |this, node| this.list(node, Self::change),
            strategies: |this, node| this.list(node, Self::strategy),
            tags: Self::texts,
            grants: Self::texts,
            requires: Self::texts,
            blocked_by: Self::texts,
            source_requires: Self::texts,
            source_blocked_by: Self::texts,
            immune_to: Self::texts,
            removes: Self::texts,
            suspended_by: Self::texts,
            costs: |this, node| this.list(node, Self::cost),
            cooldown: Self::amount,
            shared_cooldowns: |this, node| this.list(node, Self::cooldown),
            on_overflow: Self::texts,
            on_expiry: Self::texts,
        })
    }

    fn capture(&mut self, node: &Node<'_>) -> Option<Capture> {
        self.choice(node, "capture", &[("Snapshot", Capture::Snapshot), ("Live", Capture::Live)])
    }

    fn stacking(&mut self, node: &Node<'_>) -> Option<StackingDef> {
        let known = &["limit", "by", "refresh", "reset_period", "expiry", "overflow"];
        let fields = self.fields(node, "a way of stacking", known);
        let sharing = [("Target", StackBy::Target), ("Source", StackBy::Source)];
        let expiries = [("All", Expiry::All), ("OneStack", Expiry::OneStack)];
        let overflows = [
            ("Refresh", Overflow::Refresh),
            ("Refuse", Overflow::Refuse),
            ("Consume", Overflow::Consume),
        ];
        Some(set_fields!(self, fields, StackingDef::new(), {
            by: |this, node| this.choice(node, "policy", &sharing),
            limit: |this, node| this.whole(node, 1..=u16::MAX),
            refresh: Self::refresh,
            reset_period: Self::boolean,
            expiry: |this, node| this.choice(node, "policy", &expiries),
            overflow: |this, node| this.choice(node, "policy", &overflows),
        }))
    }

    fn refresh(&mut self, node: &Node<'_>) -> Option<Refresh> {
        let policy = self.variant(node, "policy", &["Reset", "Keep", "Extend", "Carry"])?;
        match policy.name {
            "Reset" => self.bare(&policy, Refresh::Reset),
            "Keep" => self.bare(&policy, Refresh::Keep),
            "Extend" => self.bare(&policy, Refresh::Extend),
            _ => {
                let share = self.argument(&policy, "Carry(0.3)")?;
                self.number(share).map(Refresh::Carry)
            }
        }
    }

    fn cost(&mut self, node: &Node<'_>) -> Option<CostDef> {
        let fields = self.fields(node, "a cost", &["pool", "amount"]);
        let amount = self.required_amount(&fields, "amount");
        Some(CostDef::new(self.required(&fields, "pool", Self::text)?, amount))
    }

    fn cooldown(&mut self, node: &Node<'_>) -> Option<CooldownDef> {
        let fields = self.fields(node, "a shared cooldown", &["name", "duration"]);
        let duration = self.required_amount(&fields, "duration");
        Some(CooldownDef::new(self.required(&fields, "name", Self::text)?, duration))
    }
}
