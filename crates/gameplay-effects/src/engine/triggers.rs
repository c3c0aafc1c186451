//! Fires triggers and listeners, and applies what they name: to one actor, to an area, or from an
//! `on_expiry` or `on_overflow` list.

use super::chain::{Frame, FrameIndex, Queued, Step, Tags, Task};
use super::instance::Instance;
use super::read::{Occasion, whole};
use super::run::Run;
use crate::keys::{ActorKey, InstanceSlot};
use crate::limits::{MAX_CHAIN_LENGTH, MAX_TRIGGERS};
use crate::rules::{Area, Effect, EffectIndex, Expr, On, Trigger, rekey};
use crate::{EffectError, Host, NearQuery, TraceKind, Who};

impl Trigger {
    /// Whether its `tags` and `not_tags` let it fire for an application with these.
    #[inline]
    fn admits(&self, tags: &[u16]) -> bool {
        self.tags.iter().all(|tag| tags.contains(tag))
            && !self.not_tags.iter().any(|tag| tags.contains(tag))
    }

    #[inline]
    fn tests_tags(&self) -> bool {
        !(self.tags.is_empty() && self.not_tags.is_empty())
    }
}

impl<'a, H: Host + ?Sized> Run<'a, H> {
    /// Adds a task for each of a frame's triggers of this kind.
    #[inline(always)]
    pub(super) fn add_triggers(
        &mut self,
        frame: FrameIndex,
        effect: &Effect,
        on: On,
        about: Option<FrameIndex>,
    ) {
        let chain = &mut self.scratch.chain;
        for trigger in effect.triggers.iter().rev().filter(|trigger| trigger.on == on) {
            let tags = || match about {
                None if on == On::Remove => &[],
                _ => chain.at(about.unwrap_or(frame)).tags.get(self.rules, &chain.tags),
            };
            if !trigger.tests_tags() || trigger.admits(tags()) {
                chain.tasks.push(Task::Fire { frame, trigger: trigger.index, about });
            }
        }
    }

    /// Adds a task for each listener on an actor that is on now, and hears this frame.
    #[inline(never)]
    pub(super) fn add_listeners(&mut self, heard: FrameIndex, on: On, actor: ActorKey) {
        let (rules, chain) = (self.rules, &mut self.scratch.chain);
        let Some(record) = self.state.live(actor).filter(|own| own.listeners > 0) else { return };
        let frame = chain.at(heard);
        let (applied, tags) = (rules.effect(frame.effect), frame.tags.get(rules, &chain.tags));
        for &slot in record.instances.iter().rev() {
            let Instance { order, effect, suspended, .. } = self.state.instances[slot];
            for trigger in rules.effect(effect).triggers.iter().rev() {
                let hears = || trigger.hears.is_some_and(|word| applied.is(rules.selector(word)));
                if trigger.on == on && !suspended && hears() && trigger.admits(tags) {
                    chain.tasks.push(Task::Hear { heard, order, slot, trigger: trigger.index });
                }
            }
        }
    }

    pub(super) fn hear(&mut self, heard: FrameIndex, listener: (u64, InstanceSlot), trigger: u16) {
        let is_on = self.state.still(listener).is_some_and(|instance| !instance.suspended);
        if !is_on || self.scratch.chain.hearing.contains(&(listener.0, trigger)) {
            return;
        }
        let frame = self.frame_of(listener.1);
        let chain = &mut self.scratch.chain;
        let Frame { depth, application, .. } = *chain.at(heard);
        let frame = chain.keep(&Frame { depth, application, parent: Some(heard), ..frame });
        chain.hearing.push((listener.0, trigger));
        chain.tasks.push(Task::StopHearing);
        chain.tasks.push(Task::Fire { frame, trigger, about: Some(heard) });
    }

    /// A frame with a copy of an instance's latest application.
    #[inline]
    pub(super) fn frame_of(&mut self, slot: InstanceSlot) -> Frame {
        let (instance, chain) = (&self.state.instances[slot], &mut self.scratch.chain);
        let effect = self.rules.effect(instance.effect);
        let frame = chain.frame(effect, self.state.key(instance.target), instance.source);
        chain.args_mut(&frame).iter_mut().zip(&instance.args).for_each(|(own, arg)| *own = *arg);
        let Instance { level, stacks, .. } = *instance;
        Frame { level, stacks, instance: slot, captured: true, holds_captures: true, ..frame }
    }

    /// Checks one trigger, works out its amounts, and applies its effect.
    #[inline(always)]
    pub(super) fn fire(
        &mut self,
        index: FrameIndex,
        number: u16,
        about: Option<FrameIndex>,
    ) -> Step {
        let (rules, frame) = (self.rules, &{ *self.scratch.chain.at(index) });
        let trigger = &rules.effect(frame.effect).triggers[usize::from(number)];
        let other = match about.map(|about| self.scratch.chain.at(about)) {
            Some(about) if trigger.on == On::Sent => about.target,
            Some(about) => about.source,
            None => ActorKey::NONE,
        };
        let occasion = Occasion { about, other };
        if self.state.live(frame.target).is_none() {
            return Ok(());
        }
        self.trace(frame, 1, || TraceKind::Trigger { index: number.into() });
        let (effect, level) = match trigger.apply {
            Some(effect) if !trigger.has_conditions => (effect, frame.level),
            _ => match self.check_conditions(trigger, frame, occasion) {
                Some(applied) => applied,
                None => return Ok(()),
            },
        };
        let (effect, actor) = (rules.effect(effect), |who| match who {
            Who::Target => frame.target,
            Who::Source => frame.source,
            Who::Other => other,
        });
        let next =
            &mut self.successor(index, frame, effect, [actor(trigger.to), actor(trigger.from)]);
        next.level = level;
        if effect.inherits_tags {
            self.scratch.chain.inherit_tags(rules, next, frame.tags);
        }
        if let (None, Some(about)) = (trigger.apply, about) {
            self.pass_caller_values(about, next);
        }
        let mut is_finite = !trigger.has_conditions || level.is_finite();
        for (name, amount) in &trigger.caller {
            let value = self.evaluate(amount, frame, occasion, 0.0);
            is_finite &= value.is_finite();
            if let Some(position) = effect.caller_arg(*name) {
                self.scratch.chain.values[next.values as usize + position] = value;
            }
        }
        if let Some(area) = &trigger.area {
            return self.start_area(area, frame, occasion, next, is_finite);
        } else if !is_finite {
            self.scratch.chain.discard(next);
            return Ok(());
        } else if !frame.source_seen && trigger.from == Who::Source && !self.reach(frame.source) {
            self.pass_captures(next);
        }
        self.apply_next(next, effect).map(drop)
    }

    /// The effect that a trigger applies and its level, if the trigger has the actors that it needs,
    /// its `when` holds and its roll succeeds.
    #[inline(never)]
    fn check_conditions(
        &mut self,
        trigger: &Trigger,
        frame: &Frame,
        occasion: Occasion,
    ) -> Option<(EffectIndex, f64)> {
        let (effect, level) = match trigger.apply {
            Some(effect) => (effect, frame.level),
            None => occasion
                .about
                .map(|own| self.scratch.chain.at(own))
                .map(|own| (own.effect, own.level))?,
        };
        let holds = |when: f64| when != 0.0 && when.is_finite();
        let passes = (!trigger.needs[0] || frame.source_seen || self.reach(frame.source))
            && (!trigger.needs[1] || self.reach(occasion.other))
            && trigger
                .when
                .as_ref()
                .is_none_or(|when| holds(self.evaluate(when, frame, occasion, 0.0)))
            && trigger.chance.as_ref().is_none_or(|chance| {
                let chance = self.evaluate_rarely(chance, frame, occasion);
                chance.is_finite() && self.roll(frame, Some(chance)) < chance
            });
        let given = trigger.level.as_ref().filter(|_| passes);
        passes.then_some((
            effect,
            given.map_or(level, |own| self.evaluate_rarely(own, frame, occasion)),
        ))
    }

    /// The frame of an application that `parent` makes between these actors.
    #[inline(always)]
    fn successor(
        &mut self,
        index: FrameIndex,
        parent: &Frame,
        effect: &Effect,
        [target, source]: [ActorKey; 2],
    ) -> Frame {
        let Frame { level, application, origin, depth, .. } = *parent;
        let (parent, depth, source_seen) = (Some(index), depth + 1, true);
        let frame = self.scratch.chain.frame(effect, target, source);
        Frame { level, application, origin, parent, depth, source_seen, ..frame }
    }

    /// Gives a frame the caller values of another, as far as it has room for them.
    fn pass_caller_values(&mut self, from: FrameIndex, to: &Frame) {
        let chain = &mut self.scratch.chain;
        let from = *chain.at(from);
        for &(name, position) in &self.rules.effect(to.effect).callers {
            if let Some(given) = self.rules.effect(from.effect).caller_arg(name) {
                chain.args_mut(to)[usize::from(position)] = chain.args(&from)[given];
            }
        }
    }

    /// Gives a frame whose source is gone the values that were captured for it.
    #[cold]
    fn pass_captures(&mut self, frame: &mut Frame) {
        let (rules, chain) = (self.rules, &mut self.scratch.chain);
        (frame.source_seen, frame.captured) = (false, true);
        let mut parents = core::iter::successors(Some(&*frame), |own| Some(chain.at(own.parent?)));
        let Some(&holder) = parents.find(|parent| parent.holds_captures) else { return };
        let (effect, held) = (rules.effect(frame.effect), &rules.effect(holder.effect).args);
        for (position, arg) in effect.args.iter().enumerate().filter(|(_, arg)| !arg.is_caller()) {
            let key = match arg.inherits && position < effect.own_args {
                true => rekey(rules.stats.tag_names(), arg, frame.tags.get(rules, &chain.tags)),
                false => arg.key,
            };
            if let Some(found) = held.iter().position(|own| own.key == key) {
                chain.args_mut(frame)[position] = chain.args(&holder)[found];
            }
        }
    }

    /// Asks the host who is in an area. `next` is aimed at its middle.
    #[inline(never)]
    fn start_area(
        &mut self,
        area: &Area,
        frame: &Frame,
        occasion: Occasion,
        next: &Frame,
        is_finite: bool,
    ) -> Step {
        let mut bound =
            |own: &Option<Expr>| Some(self.evaluate_rarely(own.as_ref()?, frame, occasion));
        let (range, limit) = (bound(&area.range), bound(&area.limit));
        let is_finite = is_finite && range.iter().chain(&limit).all(|bound| bound.is_finite());
        let ids = self.state.id_of(next.source).zip(self.state.id_of(next.target));
        let chain = &mut self.scratch.chain;
        let Some((seen_by, of)) = ids.filter(|_| is_finite) else {
            chain.discard(next);
            return Ok(());
        };
        chain.found.clear();
        let query = NearQuery::new(&area.set, seen_by, of, range.unwrap_or(f64::INFINITY));
        if !self.host.near(query, &mut chain.found) {
            return Err(EffectError::UnknownSet(area.set.clone()).into());
        }
        let start = chain.targets.len();
        // One area may be of any size, but those that wait beneath it take memory.
        if start > MAX_CHAIN_LENGTH {
            return Err(self.endless(next));
        }
        chain.targets.extend(chain.found.iter().filter(|&&id| id != of));
        let (frame, start, room) = (chain.keep(next), start as u32, limit.map_or(u32::MAX, whole));
        chain.tasks.push(Task::Area { frame, start, next: start, room, random: area.random });
        Ok(())
    }

    pub(super) fn next_in_area(
        &mut self,
        index: FrameIndex,
        [start, next]: [u32; 2],
        room: u32,
        random: bool,
    ) -> Step {
        let chain = &mut self.scratch.chain;
        let (model, untried) = (*chain.at(index), chain.targets.len() - next as usize);
        if room == 0 || untried == 0 {
            chain.targets.truncate(start as usize);
            return Ok(());
        } else if let Some(owner) = model.parent.filter(|_| random).map(|own| *chain.at(own)) {
            let pick = ((self.roll(&owner, None) * untried as f64) as usize).min(untried - 1);
            self.scratch.chain.targets.swap(next as usize, next as usize + pick);
        }
        let rest = |room| Task::Area { frame: index, start, next: next + 1, room, random };
        let (id, position) =
            (self.scratch.chain.targets[next as usize], self.scratch.chain.tasks.len());
        self.scratch.chain.tasks.push(rest(room));
        // A game's index of space may lag behind its despawns.
        let target = match self.track(id) {
            Err(EffectError::NoActor(_)) => return Ok(()),
            tracked => tracked?,
        };
        let (chain, effect) = (&mut self.scratch.chain, self.rules.effect(model.effect));
        let Frame { values, tags_kept, .. } = chain.frame(effect, target, model.source);
        let from = model.values as usize;
        chain.values.copy_within(from..from + effect.args.len(), values as usize);
        if self.apply_next(&mut Frame { target, values, tags_kept, ..model }, effect)? {
            self.scratch.chain.tasks[position] = rest(room - 1);
        }
        Ok(())
    }

    /// These lists go breadth first: that of a queued effect joins the queue that it came from.
    pub(super) fn enqueue_successors(&mut self, index: FrameIndex, overflow: bool) {
        let chain = &mut self.scratch.chain;
        let Frame { effect: parent, application: cause, queued, .. } = *chain.at(index);
        let (effect, start) = (self.rules.effect(parent), chain.queue.len() as u32);
        let list = if overflow { &effect.on_overflow } else { &effect.on_expiry };
        chain.queue.extend(list.iter().map(|&effect| Queued { effect, parent, cause }));
        if !queued {
            chain.tasks.push(Task::Dequeue { root: index, start, next: start });
        }
    }

    pub(super) fn next_successor(&mut self, index: FrameIndex, start: u32, next: u32) -> Step {
        let chain = &mut self.scratch.chain;
        let root = *chain.at(index);
        let waiting =
            chain.queue.get(next as usize).filter(|_| self.state.live(root.target).is_some());
        let Some(&Queued { effect, parent, cause }) = waiting else {
            chain.queue.truncate(start as usize);
            return Ok(());
        };
        if (next - start) as usize >= MAX_TRIGGERS {
            return Err(EffectError::EndlessTriggers(self.rules.name(effect).into()).into());
        }
        chain.tasks.push(Task::Dequeue { root: index, start, next: next + 1 });
        let effect = self.rules.effect(effect);
        let frame = self.successor(index, &root, effect, [root.target, root.source]);
        let mut frame = Frame { application: cause, queued: true, ..frame };
        if effect.inherits_tags {
            self.scratch.chain.inherit_tags(self.rules, &mut frame, Tags::Of(parent));
        }
        self.pass_caller_values(index, &frame);
        if !(root.source_seen || self.reach(root.source)) {
            self.pass_captures(&mut frame);
        }
        self.apply_next(&mut frame, effect).map(drop)
    }
}
