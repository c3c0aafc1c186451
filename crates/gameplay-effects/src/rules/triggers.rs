//! Checks and compiles an effect's triggers, its cast, and what it does to other effects.

use alloc::vec::Vec;

use gameplay_stats::{Amount, RuleLocation};

use super::names::{Mention, Purpose, Scope, has_other};
use super::{
    Aim, Area, Cast, CastDef, EffectIndex, Expr, NearDef, On, Payload, Sweep, Trigger, TriggerDef,
    TriggerOn, Who,
};

impl Scope<'_> {
    pub(super) fn triggers(&mut self, at: &RuleLocation) -> Vec<Trigger> {
        let count = self.def.triggers.len().saturating_sub(1).try_into().unwrap_or(u16::MAX);
        self.compiler.has_room(count, "triggers", &at.field("triggers"));
        let triggers = self.def.triggers.iter().enumerate();
        triggers
            .map(|(index, def)| self.trigger(index as u16, def, &at.item("triggers", index)))
            .collect()
    }

    fn trigger(&mut self, index: u16, def: &TriggerDef, at: &RuleLocation) -> Trigger {
        let (on, word) = match &def.on {
            TriggerOn::Apply => (On::Apply, None),
            TriggerOn::Tick => (On::Tick, None),
            TriggerOn::Expire => (On::Expire, None),
            TriggerOn::Remove => (On::Remove, None),
            TriggerOn::Dispel => (On::Dispel, None),
            TriggerOn::Begin => (On::Begin, None),
            TriggerOn::Interrupt => (On::Interrupt, None),
            TriggerOn::Sent(word) => (On::Sent, Some(word)),
            TriggerOn::Received(word) => (On::Received, Some(word)),
        };
        let purpose = Purpose::Trigger(on);
        let (to, to_at, area) = match &def.to {
            Aim::One(who) => (*who, at.field("to"), None),
            Aim::Near(near) => (near.of, at.field("to").field("of"), Some(near)),
        };
        for (who, at) in [(to, to_at), (def.from, at.field("from"))] {
            if who == Who::Other && !has_other(on) {
                let others = "`Sent`, `Received`, `Remove` and `Dispel`";
                self.compiler
                    .invalid(&at, format_args!("`{on:?}` has no `Other`; only {others} do"));
            }
        }
        let mut trigger = Trigger {
            index,
            has_conditions: false,
            on,
            hears: word.and_then(|word| self.selector(word, Mention::Effects, &at.field("on"))),
            apply: self.payload(&def.apply, on, &at.field("apply")),
            to,
            from: def.from,
            needs: [false; 2],
            tags: self.tested(&def.tags, Mention::Describing, "tags", at),
            not_tags: self.tested(&def.not_tags, Mention::Describing, "not_tags", at),
            when: self.optional(&def.when, purpose, at, "when"),
            chance: self.optional(&def.chance, purpose, at, "chance"),
            level: self.optional(&def.level, purpose, at, "level"),
            caller: self.caller_values(&def.caller, purpose, at),
            area: area.map(|near| self.area(near, purpose, &at.field("to"))),
        };
        // What a source left behind can stand in for it, but only for an effect known beforehand.
        let source_may_be_gone = trigger.area.is_none() && trigger.apply.is_some();
        trigger.needs = [
            to == Who::Source || def.from == Who::Source && !source_may_be_gone,
            [to, def.from].contains(&Who::Other) || trigger.amounts().any(|own| own.reads[2]),
        ];
        let amounts = [&trigger.when, &trigger.chance, &trigger.level];
        trigger.has_conditions =
            trigger.needs.contains(&true) || amounts.iter().any(|own| own.is_some());
        trigger
    }

    fn payload(&mut self, payload: &Payload, on: On, at: &RuleLocation) -> Option<EffectIndex> {
        match payload {
            Payload::Effect(name) => return self.effect(name, at),
            Payload::Heard if !on.listens() => {
                self.compiler.invalid(at, "only a `Sent` or `Received` trigger has a `Heard`");
            }
            Payload::Removed if on != On::Dispel => {
                self.compiler.invalid(at, "only a `Dispel` trigger has a `Removed`");
            }
            Payload::Heard | Payload::Removed => {}
        }
        None
    }

    fn caller_values(
        &mut self,
        written: &[(alloc::string::String, Amount)],
        purpose: Purpose,
        at: &RuleLocation,
    ) -> Vec<(u16, Expr)> {
        let mut values = Vec::<(u16, Expr)>::new();
        for (index, (name, amount)) in written.iter().enumerate() {
            let at = at.item("caller", index);
            let mut amount = self.expr(amount, purpose, &at);
            amount.written.field = alloc::format!("caller.{name}").into();
            let Some(number) = self.caller(name, &at) else { continue };
            if values.iter().any(|known| known.0 == number) {
                self.compiler.invalid(&at, format_args!("`{name}` is given twice"));
            }
            values.push((number, amount));
        }
        values
    }

    fn area(&mut self, def: &NearDef, purpose: Purpose, at: &RuleLocation) -> Area {
        if def.set.is_empty() {
            self.compiler.invalid(&at.field("set"), "a name cannot be empty");
        }
        Area {
            set: gameplay_stats::internals::normalized(&def.set).into(),
            range: self.optional(&def.range, purpose, at, "range"),
            limit: self.optional(&def.limit, purpose, at, "limit"),
            random: def.random,
        }
    }

    pub(super) fn cast(&mut self, def: &CastDef, at: &RuleLocation) -> Cast {
        if def.channel && !self.def.lasts() {
            let message = "a channel goes on while its effect lasts, but this one is instant; \
                           give it a `duration` or a `period`";
            self.compiler.invalid(&at.field("channel"), message);
        } else if def.channel && self.def.stacking.is_some() {
            self.compiler.invalid(&at.field("channel"), "a channel cannot have `stacking`");
        }
        Cast {
            windup: self.optional(&def.windup, Purpose::Time, at, "windup"),
            channel: def.channel,
            recovery: self.optional(&def.recovery, Purpose::Time, at, "recovery"),
            grants: self.with_parents(&def.grants, "grants", at),
            interrupted_by: self.tested(
                &def.interrupted_by,
                Mention::Granted,
                "interrupted_by",
                at,
            ),
        }
    }

    pub(super) fn dispels(&mut self, at: &RuleLocation) -> Vec<Sweep> {
        let sweeps = self.def.dispels.iter().enumerate().filter_map(|(index, def)| {
            let at = at.item("dispels", index);
            let amount = self.optional(&def.stacks, Purpose::Other, &at, "stacks");
            let of = self.selector(&def.tag, Mention::Effects, &at.field("tag"))?;
            Some(Sweep { of, amount, mine: def.mine })
        });
        sweeps.collect()
    }

    pub(super) fn cooldown_changes(&mut self, at: &RuleLocation) -> Vec<Sweep> {
        let sweeps = self.def.cooldown_changes.iter().enumerate().filter_map(|(index, def)| {
            let at = at.item("cooldown_changes", index);
            let amount = self.optional(&def.by, Purpose::Other, &at, "by");
            let of = self.selector(&def.of, Mention::Cooldowns, &at.field("of"))?;
            Some(Sweep { of, amount, mine: false })
        });
        sweeps.collect()
    }

    pub(super) fn time_changes(&mut self, at: &RuleLocation) -> Vec<Sweep> {
        let sweeps = self.def.time_changes.iter().enumerate().filter_map(|(index, def)| {
            let at = at.item("time_changes", index);
            let amount = Some(self.expr(&def.by, Purpose::Other, &at.field("by")));
            let of = self.selector(&def.of, Mention::Effects, &at.field("of"))?;
            Some(Sweep { of, amount, mine: def.mine })
        });
        sweeps.collect()
    }
}

impl Trigger {
    pub(super) fn amounts(&self) -> impl Iterator<Item = &Expr> {
        let area = self.area.iter().flat_map(|area| area.range.iter().chain(&area.limit));
        let caller = self.caller.iter().map(|(_, amount)| amount);
        self.when.iter().chain(&self.chance).chain(&self.level).chain(caller).chain(area)
    }
}
