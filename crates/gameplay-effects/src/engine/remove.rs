//! Ends instances, and lets actors go.

use gameplay_stats::NameOrId;

use super::run::{Run, with_actor};
use super::upstream::Moved;
use super::{ActiveEffect, Effects, Key};
use crate::actor::look_alike;
use crate::{ActorId, EffectError, EffectId, EndReason, EventKind, Host, InstanceId};

impl<Id: ActorId> Effects<Id> {
    /// Ends every instance of an effect on `target`, and says how many there were.
    ///
    /// # Errors
    /// If the effect or the actor is unknown.
    pub fn remove<'a, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        target: Id,
        effect: impl Into<NameOrId<'a, EffectId>>,
    ) -> Result<usize, EffectError> {
        let effect = self.rules.0.effect(self.rules.0.names.resolve(effect.into())?).id;
        self.remove_where(host, target, |active| active.effect == effect)
    }

    /// Ends the instances on `target` that `goes` picks, as one change, and says how many.
    ///
    /// ```
    /// # use gameplay_effects::*;
    /// # let rules = Rules::builder().effect("curse", EffectDef::new().duration(9)).build()?;
    /// # let (mut effects, mut actors) = (Effects::new(&rules), vec![Actor::new(&rules); 2]);
    /// # let (hero, witch) = (0, 1);
    /// effects.apply(&mut actors, Application::new("curse", hero).source(witch))?;
    /// let lifted = effects.remove_where(&mut actors, hero, |on| on.source == Some(witch))?;
    /// assert_eq!(lifted, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the actor is unknown.
    pub fn remove_where<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        target: Id,
        mut goes: impl FnMut(&ActiveEffect<'_, Id>) -> bool,
    ) -> Result<usize, EffectError> {
        let mut run = self.run(host);
        let target = run.track(target)?.slot;
        let (mut kept, mut ended) = (0, 0);
        while let Some(&slot) = run.state.records[target].instances.get(kept) {
            if goes(&ActiveEffect::new(run.rules, run.state, slot)) {
                run.end(slot, EndReason::Removed);
                ended += 1;
            } else {
                kept += 1;
            }
        }
        if ended > 0 {
            run.settle(target);
        }
        Ok(ended)
    }

    /// Takes up to `count` stacks off an instance, and says how many it took. The instance keeps
    /// its clocks, and ends with its last stack.
    ///
    /// # Errors
    /// If the actor is unknown.
    pub fn remove_stacks<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        target: Id,
        instance: InstanceId,
        count: u16,
    ) -> Result<u16, EffectError> {
        let mut run = self.run(host);
        let target = run.track(target)?.slot;
        let mut slots = run.state.records[target].instances.iter().copied();
        let found = slots.find(|&slot| run.state.instances[slot].id == instance);
        let Some(slot) = found.filter(|_| count > 0) else { return Ok(0) };
        let stacks = run.state.instances[slot].stacks;
        match stacks.saturating_sub(count) {
            0 => run.end(slot, EndReason::Removed),
            left => run.unstack(slot, left),
        }
        run.settle(target);
        Ok(count.min(stacks))
    }

    /// Lets an actor go: call it when the game despawns one, before or after.
    ///
    /// Its effects end without triggering any, and its cooldowns go. Effects that it applied to
    /// others go on, with their live values frozen. If the host still has the actor, it is left
    /// with no effects, ready for use under any id.
    ///
    /// An actor that vanishes without this call is let go when one of its effects falls due, or a
    /// new actor takes its id.
    pub fn forget<H: Host<Id = Id> + ?Sized>(&mut self, host: &mut H, id: Id) {
        let mut run = self.run(host);
        if let Some(record) = run.state.find(id) {
            run.bury(record);
        }
        if host.actor(id).is_none_or(|actor| actor.key == Key::NONE) {
            return;
        }
        let changed = host.with_actor_mut(id, |actor| {
            let (mut moved, mut restated) = (Moved(None), false);
            self.work.tags.clone_from(actor.tags());
            actor.key = Key::NONE;
            actor.stats.detach_all();
            actor.stats.settle(&mut moved);
            if let Some(states) = &mut actor.states {
                restated = !look_alike(&states.base, &states.current);
                states.current.clone_from(&states.base);
            }
            moved.0.is_some() || restated || self.work.tags != *actor.tags()
        });
        if changed == Some(true) {
            host.changed(id);
        }
    }
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Ends an instance. Its target is left to be settled.
    #[inline(always)]
    pub(super) fn end(&mut self, slot: u32, reason: EndReason) {
        let instance = &self.state.instances[slot];
        let effect = self.rules.effect(instance.effect);
        with_actor(self.host, &self.state.records[instance.target], self.rules, |actor| {
            actor.stats.detach(instance.owner);
        });
        self.emit_about(slot, EventKind::Ended { instance: instance.id, reason });
        self.state.remove_instance(slot, effect);
        self.disturb(effect);
    }

    /// Leaves an instance with fewer stacks. Its target is left to be settled.
    pub(super) fn unstack(&mut self, slot: u32, stacks: u16) {
        let instance = &mut self.state.instances[slot];
        let (effect, id) = (self.rules.effect(instance.effect), instance.id);
        instance.stacks = stacks;
        with_actor(self.host, &self.state.records[instance.target], self.rules, |actor| {
            actor.stats.restack(instance.owner, stacks);
            actor.stats.rebind(instance.owner, &instance.inputs(effect, self.state.now));
        });
        self.emit_about(slot, EventKind::Unstacked { instance: id, stacks });
        self.disturb(effect);
    }

    /// Drops a record with its instances, and leaves its actor alone.
    #[cold]
    pub(super) fn bury(&mut self, record: u32) {
        while let Some(&slot) = self.state.records[record].instances.first() {
            let instance = &self.state.instances[slot];
            let effect = self.rules.effect(instance.effect);
            let reason = EndReason::TargetGone;
            self.emit_about(slot, EventKind::Ended { instance: instance.id, reason });
            self.state.remove_instance(slot, effect);
        }
        self.state.remove_record(record);
    }
}
