//! Combat as the manual states it, done the slow way: triggers are recursive calls, tags and stats
//! are worked out at each reading, and time goes to the earliest moment that a search finds.

use std::collections::{BTreeMap, VecDeque};

use gameplay_effects::{CastPhase, Who};

use crate::rules::{Amount, EFFECTS, Effect, Trigger, Word};
use crate::{ACTORS, QUARTER, Step};

const LIFE: f64 = 4000.0;

#[derive(Clone)]
pub(crate) struct Model<'a> {
    rules: &'a [Effect],
    pub(crate) now: u64,
    /// Of each actor who is there. No id is used twice.
    pub(crate) life: BTreeMap<usize, f64>,
    /// In order of first application.
    pub(crate) instances: Vec<Instance>,
    /// In the order in which they began.
    pub(crate) casts: Vec<Casting>,
    /// Each queued recharge as its actor, its effect and its end.
    recharges: Vec<(usize, usize, u64)>,
    /// The listeners at work, each as an instance and a position.
    hearing: Vec<(u64, usize)>,
    serial: u64,
    pub(crate) rolls: VecDeque<f64>,
    /// The effect and target of each accepted application and each tick of the latest step.
    pub(crate) log: Vec<(Word, usize)>,
}

/// One application.
#[derive(Clone)]
pub(crate) struct Deed {
    pub(crate) effect: usize,
    pub(crate) source: usize,
    pub(crate) target: usize,
    level: f64,
    given: f64,
    /// The source's power, as captured.
    power: f64,
    tags: Vec<Word>,
    instance: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Instance {
    id: u64,
    /// Its latest application, and that one's place among all.
    pub(crate) deed: Deed,
    latest: u64,
    /// 0 once it has ended.
    pub(crate) stacks: u16,
    last_stacks: u16,
    pub(crate) ends: Option<u64>,
    /// The length of its period, and the end of that.
    timer: Option<(u64, u64)>,
}

#[derive(Clone)]
pub(crate) struct Casting {
    id: u64,
    pub(crate) deed: Deed,
    pub(crate) phase: CastPhase,
    ends: Option<u64>,
}

/// Why a trigger fires.
#[derive(Clone, Copy, Default)]
struct Reason<'d> {
    about: Option<&'d Deed>,
    other: Option<usize>,
    moved: f64,
    lost: Option<u16>,
    share: Option<f64>,
}

impl<'a> Model<'a> {
    pub(crate) fn new(rules: &'a [Effect]) -> Self {
        let life = (0..ACTORS).map(|actor| (actor, LIFE)).collect();
        let (now, instances, casts, recharges, hearing, serial, rolls, log) = Default::default();
        Self { rules, now, life, instances, casts, recharges, hearing, serial, rolls, log }
    }

    /// Whether the latest step was given up, as too long for a test.
    pub(crate) fn is_swamped(&self) -> bool {
        self.log.len() > 150
    }

    /// Says of an application whether it was accepted.
    pub(crate) fn step(&mut self, step: Step) -> Option<bool> {
        self.log.clear();
        self.instances.retain(|own| own.stacks > 0);
        match step {
            Step::Apply { effect, source, target, level, given } => {
                let (power, tags, instance) =
                    (0.0, self.rules[effect].tag.into_iter().collect(), None);
                return Some(self.apply(Deed {
                    effect,
                    source,
                    target,
                    level,
                    given,
                    power,
                    tags,
                    instance,
                }));
            }
            Step::Advance(quarters) => self.advance(self.now + quarters * QUARTER),
            Step::Remove(actor, effect) => {
                let lost = self.take_all(actor, |deed| deed.effect == effect);
                self.break_forbidden_casts();
                for (deed, lost) in lost {
                    self.fire(&deed, "Remove", Reason { lost: Some(lost), ..Reason::default() });
                }
            }
            Step::Interrupt(actor) => self.interrupt(actor),
            Step::Replace(actor, new) => {
                let needs = |own: &&Casting| {
                    own.deed.source == actor
                        || own.deed.target == actor && own.phase != CastPhase::Recovery
                };
                while let Some(cast) = self.casts.iter().find(needs) {
                    self.drop_cast(cast.deed.source);
                }
                self.take_all(actor, |_| true);
                self.life.remove(&actor);
                self.life.insert(new, LIFE);
            }
        }
        self.break_forbidden_casts();
        None
    }

    pub(crate) fn on(&self, actor: usize) -> impl Iterator<Item = &Instance> {
        self.instances.iter().filter(move |own| own.stacks > 0 && own.deed.target == actor)
    }

    pub(crate) fn cast(&self, actor: usize) -> Option<&Casting> {
        self.casts.iter().find(|own| own.deed.source == actor)
    }

    pub(crate) fn is_on(&self, own: &Instance) -> bool {
        let suspender = self.rules[own.deed.effect].suspended_by;
        own.stacks > 0 && !self.has(own.deed.target, suspender)
    }

    pub(crate) fn has(&self, actor: usize, tag: Option<Word>) -> bool {
        let effect = |deed: &Deed| &self.rules[deed.effect];
        let by_cast = self.cast(actor).and_then(|own| effect(&own.deed).cast.as_ref()?.grants);
        let grants = |own: &Instance| effect(&own.deed).grants == tag && self.is_on(own);
        tag.is_some() && (by_cast == tag || self.on(actor).any(grants))
    }

    fn power(&self, actor: usize) -> f64 {
        let counts = |own: &&Instance| self.rules[own.deed.effect].empowers && self.is_on(own);
        f64::from(1 + self.on(actor).filter(counts).map(|own| own.stacks).sum::<u16>())
    }

    /// The time left of each queued recharge, the next one first.
    pub(crate) fn queue(&self, actor: usize, effect: usize) -> Vec<u64> {
        let own = self.recharges.iter().filter(|own| (own.0, own.1) == (actor, effect));
        own.filter(|own| own.2 > self.now).map(|own| own.2 - self.now).collect()
    }

    fn is(&self, effect: usize, word: &str) -> bool {
        EFFECTS[effect] == word || self.rules[effect].tag == Some(word)
    }

    fn is_from(&self, own: &Deed, source: usize) -> bool {
        own.source == source && self.life.contains_key(&source)
    }

    fn instance(&mut self, id: u64) -> &mut Instance {
        self.instances.iter_mut().find(|own| own.id == id).unwrap()
    }

    fn if_on(&mut self, id: u64) -> Option<Deed> {
        let own = self.instance(id).clone();
        self.is_on(&own).then_some(own.deed)
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn roll(&mut self) -> f64 {
        self.rolls.pop_front().unwrap_or_default()
    }

    fn amount(&mut self, amount: &Amount, deed: &Deed, reason: Reason<'_>) -> f64 {
        let read = |name: &String| match name.as_str() {
            "level" => deed.level,
            "caller.x" => deed.given,
            "source.power" => deed.power,
            "random()" => self.roll(),
            "this.stacks" => reason
                .lost
                .or(deed.instance.map(|id| self.instance(id).last_stacks))
                .unwrap_or(1)
                .into(),
            "this.share" => reason.share.unwrap_or(1.0),
            "event.x" => reason.about.unwrap().given,
            "moved.life" => reason.moved,
            name => match name.split_once('.') {
                Some(("source", rest)) => self.ask(deed.source, rest, deed.source),
                Some(("other", rest)) => self.ask(reason.other.unwrap(), rest, deed.source),
                _ => self.ask(deed.target, name, deed.source),
            },
        };
        amount.iter().map(read).sum::<f64>().clamp(-8.0, 8.0)
    }

    fn ask(&self, actor: usize, name: &str, source: usize) -> f64 {
        let (question, word) = name.rsplit_once('.').unwrap_or((name, ""));
        let found = self.on(actor).filter(|own| self.is(own.deed.effect, word));
        let queues = (0..EFFECTS.len()).filter(|&own| self.is(own, word));
        let queues = queues.map(|effect| self.queue(actor, effect));
        let seconds = |time: u64| time as f64 / 1e9;
        let values: Vec<f64> = match question {
            _ if !self.life.contains_key(&actor) => return 0.0,
            "power" => return self.power(actor),
            "has" => {
                return self.has(actor, crate::STATES.into_iter().find(|&own| own == word)).into();
            }
            "stacks" => return found.map(|own| f64::from(own.stacks)).sum(),
            "mine.stacks" => {
                let mine = found.filter(|own| self.is_from(&own.deed, source));
                return mine.map(|own| f64::from(own.stacks)).sum();
            }
            "recharges" => return queues.flatten().count() as f64,
            "level" => found.map(|own| own.deed.level).collect(),
            "left" => {
                found.map(|own| own.ends.map_or(1e9, |end| seconds(end - self.now))).collect()
            }
            _ => queues.filter_map(|queue| Some(seconds(*queue.first()?))).collect(),
        };
        values.into_iter().fold(0.0, f64::max)
    }

    fn holds(&mut self, when: &Option<Amount>, deed: &Deed, reason: Reason<'_>) -> bool {
        when.as_ref().is_none_or(|when| self.amount(when, deed, reason) > 1.0)
    }

    fn period(&self, deed: &Deed) -> Option<u64> {
        Some(
            (self.rules[deed.effect].period? + u64::from(self.has(deed.target, Some("s0"))))
                * QUARTER,
        )
    }

    fn is_removed_by(&self, deed: &Deed, remover: &Effect) -> bool {
        remover.removes.is_some() && self.rules[deed.effect].tag == remover.removes
    }

    /// The instance that an application joins, or that makes way for it.
    fn kin(&self, deed: &Deed) -> Option<u64> {
        let effect = &self.rules[deed.effect];
        let (limit, refresh, by_source) = effect.stacking?;
        let kin = self.on(deed.target).filter(|own| {
            let is_own = !by_source || self.is_from(&own.deed, deed.source);
            own.deed.effect == deed.effect && is_own && !self.is_removed_by(&own.deed, effect)
        });
        let kin = Vec::from_iter(kin);
        let first = kin.iter().min_by_key(|own| own.ends)?;
        (refresh.is_some() || kin.len() >= limit.into()).then_some(first.id)
    }

    /// Captures the source, and says whether the application passes its checks.
    fn admit(&mut self, deed: &mut Deed) -> bool {
        let (effect, is_there) = (&self.rules[deed.effect], self.life.contains_key(&deed.source));
        if is_there {
            let (mut without, kin) = (self.clone(), self.kin(deed));
            let goes =
                |own: &Instance| Some(own.id) == kin || self.is_removed_by(&own.deed, effect);
            without.instances.retain(|own| own.deed.target != deed.target || !goes(own));
            deed.power = without.power(deed.source);
        }
        let is_ready =
            |(_, charges)| is_there && self.queue(deed.source, deed.effect).len() < charges;
        let shields = |own: &Instance| {
            let tag = self.rules[own.deed.effect].immune_to;
            self.is_on(own) && tag.is_some_and(|tag| deed.tags.contains(&tag))
        };
        effect.cooldown.is_none_or(is_ready)
            && !self.on(deed.target).any(shields)
            && self.holds(&effect.when, deed, Reason::default())
    }

    fn apply(&mut self, mut deed: Deed) -> bool {
        let (rules, caster) = (self.rules, deed.source);
        let Some(cast) = &rules[deed.effect].cast else { return self.make(deed) };
        let is_free = self.life.contains_key(&caster) && self.cast(caster).is_none();
        if !is_free || self.has(caster, cast.interrupted_by) || !self.admit(&mut deed) {
            return false;
        }
        let (id, ends) = (self.next_serial(), Some(self.now + cast.windup * QUARTER));
        self.casts.push(Casting { id, deed: deed.clone(), phase: CastPhase::Windup, ends });
        self.fire(&deed, "Begin", Reason::default());
        self.break_forbidden_casts();
        self.end_phase_if_due(id);
        true
    }

    fn make(&mut self, mut deed: Deed) -> bool {
        let (effect, source, target) = (&self.rules[deed.effect], deed.source, deed.target);
        if self.is_swamped() || !self.admit(&mut deed) {
            return false;
        }
        let listeners = [source, target].map(|actor| {
            Vec::from_iter(self.on(actor).filter(|own| self.is_on(own)).map(|own| own.id))
        });
        let (kin, period) = (self.kin(&deed), self.period(&deed));
        self.log.push((EFFECTS[deed.effect], target));
        if let Some((time, _)) = effect.cooldown {
            let wait = self.queue(source, deed.effect).last().unwrap_or(&0) + time * QUARTER;
            self.recharges.push((source, deed.effect, self.now + wait));
        }
        if effect.cast.as_ref().is_some_and(|cast| !cast.channel) {
            self.recover(source);
        }
        let before = self.clone();
        let mut lost = self.take_all(target, |own| before.is_removed_by(own, effect));
        let is_new = effect.lasts() && self.start_or_join(&mut deed, kin, period);
        let ticks = is_new && effect.tick_on_apply && self.if_on(deed.instance.unwrap()).is_some();
        self.log.extend(ticks.then_some((EFFECTS[deed.effect], target)));
        let moved = if ticks || period.is_none() { self.hurt(&deed, 1.0) } else { 0.0 };
        self.sweep(&deed, &mut lost);

        self.break_forbidden_casts();
        let (own, about) = (Reason { moved, ..Reason::default() }, Some(&deed));
        for (gone, stacks) in &lost {
            self.fire(
                gone,
                "Remove",
                Reason { about, other: Some(source), lost: Some(*stacks), ..own },
            );
        }
        for (gone, _) in &lost {
            self.fire(
                &deed,
                "Dispel",
                Reason { about: Some(gone), other: Some(gone.source), ..own },
            );
        }
        for (ids, (on, other)) in
            listeners.into_iter().zip([("Sent", target), ("Received", source)])
        {
            ids.into_iter()
                .for_each(|id| self.tell(id, on, Reason { about, other: Some(other), ..own }));
        }
        self.fire(&deed, "Apply", own);
        if ticks {
            self.fire(&deed, "Tick", own);
        }
        true
    }

    /// Says whether it started an instance.
    fn start_or_join(&mut self, deed: &mut Deed, kin: Option<u64>, period: Option<u64>) -> bool {
        let (effect, latest, now) = (&self.rules[deed.effect], self.next_serial(), self.now);
        let ends = effect.duration.map(|time| now + time * QUARTER);
        if let (Some(id), Some((limit, Some(refresh), _))) = (kin, effect.stacking) {
            deed.instance = kin;
            let own = self.instance(id);
            own.stacks = limit.min(own.stacks + 1);
            (own.deed, own.latest, own.last_stacks) = (deed.clone(), latest, own.stacks);
            own.timer = period.zip(own.timer.map(|timer| timer.1));
            own.ends = ends.zip(own.ends).map(|(new, old)| match refresh {
                "Longest" => new.max(old),
                "Extend" => new + old - now,
                _ => new,
            });
            return false;
        }
        kin.into_iter().for_each(|id| drop(self.take(id, 1)));
        deed.instance = Some(latest);
        let timer = period.map(|period| (period, now + period));
        let (id, deed) = (latest, deed.clone());
        if effect.cast.as_ref().is_some_and(|cast| cast.channel) {
            let cast = self.casts.iter_mut().find(|own| own.deed.source == deed.source).unwrap();
            (cast.deed, cast.phase, cast.ends) = (deed.clone(), CastPhase::Channel, None);
        }
        self.instances.push(Instance { id, deed, latest, stacks: 1, last_stacks: 1, ends, timer });
        true
    }

    /// Makes an effect's change, and says how far life has moved.
    fn hurt(&mut self, deed: &Deed, share: f64) -> f64 {
        let rules = self.rules;
        let damage = self.amount(&rules[deed.effect].damage, deed, Reason::default()) * share;
        let before = self.life[&deed.target];
        self.life.insert(deed.target, (before - damage).clamp(0.0, LIFE));
        self.life[&deed.target] - before
    }

    fn sweep(&mut self, deed: &Deed, lost: &mut Vec<(Deed, u16)>) {
        let (effect, now) = (&self.rules[deed.effect], self.now);
        let is_meant = |this: &Self, own: &Deed, word, mine: bool| {
            this.is(own.effect, word) && (!mine || this.is_from(own, deed.source))
        };
        let find = |this: &Self, word, mine| {
            let others = this.on(deed.target).filter(|own| Some(own.id) != deed.instance);
            let found = others.filter(|own| is_meant(this, &own.deed, word, mine));
            BTreeMap::from_iter(found.map(|own| (own.latest, own.id))).into_values()
        };
        if let Some((word, mut budget, mine)) = effect.dispel {
            for id in find(self, word, mine).rev() {
                if budget > 0 {
                    lost.push(self.take(id, budget));
                    budget -= lost[lost.len() - 1].1;
                }
            }
        }
        let moved = |end: u64, by: i64| end.saturating_add_signed(by * QUARTER as i64);
        if let Some((word, by)) = effect.cooldown_change {
            for (index, (actor, own, end)) in self.recharges.clone().into_iter().enumerate() {
                if actor == deed.target && end > now && self.is(own, word) {
                    self.recharges[index].2 = moved(end, by);
                }
            }
        }
        if let Some((word, by, mine)) = effect.time_change {
            let moved = |end: u64| moved(end, by).max(end.min(now + 1));
            for id in find(self, word, mine) {
                self.instance(id).ends = self.instance(id).ends.map(moved);
            }
            let windup = self.casts.iter().position(|own| {
                (own.deed.source, own.phase) == (deed.target, CastPhase::Windup)
                    && is_meant(self, &own.deed, word, mine)
            });
            windup
                .into_iter()
                .for_each(|own| self.casts[own].ends = self.casts[own].ends.map(moved));
        }
    }

    /// Takes up to so many stacks off an instance, and says how many it took.
    fn take(&mut self, id: u64, most: u16) -> (Deed, u16) {
        let own = self.instance(id);
        let (deed, taken) = (own.deed.clone(), most.min(own.stacks));
        own.stacks -= taken;
        if own.stacks > 0 {
            own.last_stacks = own.stacks;
        } else if self.cast(deed.source).is_some_and(|cast| cast.deed.instance == Some(id)) {
            self.recover(deed.source);
        }
        (deed, taken)
    }

    fn take_all(&mut self, actor: usize, goes: impl Fn(&Deed) -> bool) -> Vec<(Deed, u16)> {
        let ids = Vec::from_iter(self.on(actor).filter(|own| goes(&own.deed)).map(|own| own.id));
        ids.into_iter().map(|id| self.take(id, u16::MAX)).collect()
    }

    fn fire(&mut self, deed: &Deed, on: Word, reason: Reason<'_>) {
        let rules = self.rules;
        for trigger in rules[deed.effect].triggers.iter().filter(|own| own.on == on) {
            self.pull(trigger, deed, reason);
        }
    }

    fn tell(&mut self, id: u64, on: Word, reason: Reason<'_>) {
        let (rules, heard) = (self.rules, reason.about.unwrap().effect);
        for (index, trigger) in rules[self.instance(id).deed.effect].triggers.iter().enumerate() {
            if trigger.on == on
                && self.is(heard, trigger.hears.unwrap())
                && !self.hearing.contains(&(id, index))
                && let Some(deed) = self.if_on(id)
            {
                self.hearing.push((id, index));
                self.pull(trigger, &deed, reason);
                self.hearing.pop();
            }
        }
    }

    fn pull(&mut self, trigger: &Trigger, deed: &Deed, reason: Reason<'_>) {
        let party = |who| match who {
            Who::Target => Some(deed.target),
            Who::Source => Some(deed.source),
            _ => reason.other,
        };
        let is_there = |who| party(who).is_some_and(|own| self.life.contains_key(&own));
        let stands_in =
            trigger.from == Who::Source && trigger.apply.is_some() && trigger.area.is_none();
        let mut names = trigger.when.iter().flatten().chain(&trigger.given);
        let tested = reason.about.or((trigger.on != "Remove").then_some(deed));
        let fires = !tested.zip(trigger.not_tag).is_some_and(|(own, tag)| own.tags.contains(&tag))
            && (is_there(trigger.to) && (stands_in || is_there(trigger.from)))
            && (is_there(Who::Other) || !names.any(|name| name.starts_with("other.")))
            && self.holds(&trigger.when, deed, reason)
            && trigger.chance.is_none_or(|chance| self.roll() < chance);
        if !fires {
            return;
        }
        let (effect, level) = match (trigger.apply, reason.about) {
            (None, Some(about)) => (about.effect, about.level),
            (effect, _) => (effect.unwrap(), deed.level),
        };
        let inherited = deed.tags.iter().copied().filter(|_| self.rules[effect].inherits_tags);
        let tags = inherited.chain(self.rules[effect].tag).collect();
        let (given, power) = (self.amount(&trigger.given, deed, reason), deed.power);
        let [source, target] = [trigger.from, trigger.to].map(|who| party(who).unwrap());
        let next = Deed { effect, source, target, level, given, power, tags, instance: None };
        let Some((mut room, random)) = trigger.area else {
            self.apply(next);
            return;
        };
        let mut untried =
            VecDeque::from_iter(self.life.keys().copied().filter(|&own| own != target));
        while room > 0 && !untried.is_empty() {
            let pick = if random { (self.roll() * untried.len() as f64) as usize } else { 0 };
            let target = untried.swap_remove_front(pick).unwrap();
            room -= usize::from(self.apply(Deed { target, ..next.clone() }));
        }
    }

    fn recover(&mut self, caster: usize) {
        let index = self.casts.iter().position(|own| own.deed.source == caster).unwrap();
        let own = &mut self.casts[index];
        let time = self.rules[own.deed.effect].cast.as_ref().unwrap().recovery * QUARTER;
        (own.phase, own.ends, own.deed.instance) =
            (CastPhase::Recovery, Some(self.now + time), None);
        if time == 0 {
            self.casts.remove(index);
        }
    }

    fn drop_cast(&mut self, caster: usize) -> Option<Casting> {
        let cast = self.casts.remove(self.casts.iter().position(|own| own.deed.source == caster)?);
        cast.deed.instance.into_iter().for_each(|id| drop(self.take(id, 1)));
        Some(cast)
    }

    fn interrupt(&mut self, caster: usize) {
        if let Some(cast) = self.drop_cast(caster).filter(|own| own.phase != CastPhase::Recovery) {
            self.fire(&cast.deed, "Interrupt", Reason::default());
        }
    }

    fn break_forbidden_casts(&mut self) {
        while let Some(Casting { deed, .. }) = self.casts.iter().find(|Casting { deed, .. }| {
            self.has(deed.source, self.rules[deed.effect].cast.as_ref().unwrap().interrupted_by)
        }) {
            self.interrupt(deed.source);
        }
    }

    fn end_phase_if_due(&mut self, id: u64) {
        let due = self.casts.iter().find(|own| own.id == id && own.ends == Some(self.now));
        if let Some(Casting { deed, phase, .. }) = due.cloned()
            && (phase == CastPhase::Recovery || !self.make(deed.clone()))
        {
            self.drop_cast(deed.source);
        }
    }

    fn advance(&mut self, until: u64) {
        loop {
            let live = Vec::from_iter(self.instances.iter().filter(|own| own.stacks > 0));
            let times = live.iter().flat_map(|own| [own.ends, own.timer.map(|timer| timer.1)]);
            let next = times.chain(self.casts.iter().map(|own| own.ends)).flatten().min();
            let Some(now) = next.filter(|&next| next <= until) else { return self.now = until };
            let ids = Vec::from_iter(live.iter().map(|own| own.id));
            self.now = now;
            ids.iter().for_each(|&id| self.tick_if_due(id));
            for id in ids {
                if self.instance(id).stacks > 0 && self.instance(id).ends == Some(now) {
                    let (deed, _) = self.take(id, u16::MAX);
                    self.break_forbidden_casts();
                    self.fire(&deed, "Expire", Reason::default());
                }
            }
            let casts = Vec::from_iter(self.casts.iter().map(|own| own.id));
            casts.into_iter().for_each(|id| self.end_phase_if_due(id));
        }
    }

    fn tick_if_due(&mut self, id: u64) {
        let (Instance { deed, stacks, ends, timer, .. }, now) =
            (self.instance(id).clone(), self.now);
        let effect = &self.rules[deed.effect];
        let is_due = |&(_, next): &_| next == now || effect.partial_tick && ends == Some(now);
        let Some((period, next)) = timer.filter(|timer| stacks > 0 && is_due(timer)) else {
            return;
        };
        let share = 1.0 - (next - now) as f64 / period as f64;
        let period = self.period(&deed).filter(|_| effect.live_period).unwrap_or(period);
        self.instance(id).timer = Some((period, now + period));
        if share > 0.0 && self.if_on(id).is_some() {
            self.log.push((EFFECTS[deed.effect], deed.target));
            let moved = (0..stacks).map(|_| self.hurt(&deed, share)).sum();
            self.fire(&deed, "Tick", Reason { moved, share: Some(share), ..Reason::default() });
        }
    }
}
