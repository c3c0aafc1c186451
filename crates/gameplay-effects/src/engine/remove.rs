//! The game's own removals: of instances, of stacks, and of whole actors.

use core::mem;

use gameplay_stats::NameOrId;
use gameplay_stats::internals::{CellIndex, Drive, Observer};

use super::chain::{FrameIndex, Task};
use super::run::{Cause, Run};
use super::{ActiveEffect, Effects};
use crate::actor::look_alike;
use crate::keys::{ActorKey, RecordSlot, Stamp};
use crate::rules::On;
use crate::{ActorId, EffectError, EffectId, EndReason, Host, InstanceId, TraceKind};

impl<Id: ActorId> Effects<Id> {
    /// Ends every instance of an effect on `target`, and says how many there were.
    ///
    /// # Errors
    /// If the effect or the actor is unknown, or `Remove` triggers fail as in [`apply`](Self::apply).
    pub fn remove<'a, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        target: Id,
        effect: impl Into<NameOrId<'a, EffectId>>,
    ) -> Result<usize, EffectError> {
        let effect = self.rules.0.resolve(effect.into())?.id;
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
    /// If the actor is unknown, or `Remove` triggers fail as in [`apply`](Self::apply).
    pub fn remove_where<H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        target: Id,
        mut goes: impl FnMut(&ActiveEffect<'_, Id>) -> bool,
    ) -> Result<usize, EffectError> {
        let mut run = self.run(host);
        let target = run.track(target)?.slot;
        // All are picked before any ends, so that a panic in `goes` changes nothing.
        let mut listed = mem::take(&mut run.scratch.listed);
        let slots = run.state.records[target].instances.iter().map(|&slot| (0, slot));
        listed.clear();
        listed.extend(
            slots.filter(|&(_, slot)| goes(&ActiveEffect::new(run.rules, run.state, slot))),
        );
        listed
            .iter()
            .for_each(|&(_, slot)| run.take_stacks(slot, u16::MAX, EndReason::Removed, None));
        let ended = listed.len();
        run.scratch.listed = listed;
        run.finish_removal(target).map(|()| ended)
    }

    /// Takes up to `count` stacks off an instance, and says how many it took. The instance keeps
    /// its clocks, and ends with its last stack.
    ///
    /// # Errors
    /// If the actor is unknown, or `Remove` triggers fail as in [`apply`](Self::apply).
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
        let taken = found.filter(|_| count > 0).map_or(0, |slot| {
            let stacks = run.state.instances[slot].stacks;
            run.take_stacks(slot, count, EndReason::Removed, None);
            count.min(stacks)
        });
        run.finish_removal(target).map(|()| taken)
    }

    /// Lets an actor go: call it when the game despawns one, before or after.
    ///
    /// Its effects end without triggering any, and its cooldowns go. Its cast, and those aimed at
    /// it, are interrupted without triggers too. Effects that it applied to
    /// others go on, with their live values frozen. If the host still has the actor, it is left
    /// with no effects, ready for use under any id.
    ///
    /// An actor that vanishes without this call is let go when one of its effects falls due, or a
    /// new actor takes its id.
    pub fn forget<H: Host<Id = Id> + ?Sized>(&mut self, host: &mut H, id: Id) {
        let mut run = self.run(host);
        if let Some(record) = run.state.find(id) {
            run.let_go(record);
            // A channel that ends can leave a third actor with a tag that interrupts. If the
            // triggers of that run into a limit, they stop there, and this call still succeeds.
            run.finish().ok();
        }
        if host.actor(id).is_none_or(|actor| actor.key == ActorKey::NONE) {
            return;
        }
        let changed = host.with_actor_mut(id, |actor| {
            let (mut moved, mut restated) = (Moved(false), false);
            self.scratch.tags.clone_from(actor.tags());
            (actor.key, actor.stamp) = (ActorKey::NONE, Stamp::NONE);
            actor.stats.detach_all();
            actor.stats.settle(&mut moved);
            if let Some(states) = &mut actor.states {
                restated = !look_alike(&states.base, &states.current);
                states.current.clone_from(&states.base);
            }
            moved.0 || restated || self.scratch.tags != *actor.tags()
        });
        if changed == Some(true) {
            host.changed(id);
        }
    }
}

impl<H: Host + ?Sized> Run<'_, H> {
    /// Settles an actor that the game has taken stacks off, and fires the `Remove` triggers.
    fn finish_removal(&mut self, target: RecordSlot) -> Result<(), EffectError> {
        self.settle(target);
        let count = self.scratch.chain.frames.len() as u32;
        if count > 0 {
            self.trace(&{ self.scratch.chain.frames[0] }, 0, || TraceKind::End);
            self.scratch.chain.tasks.push(Task::Leave(FrameIndex(0)));
        }
        (0..count)
            .rev()
            .for_each(|own| self.add_triggers_rarely(FrameIndex(own), On::Remove, None));
        self.check_casts_next(0);
        self.finish()
    }

    /// Drops a record with its instances and the casts that need it, and leaves its actor alone.
    #[cold]
    pub(super) fn let_go(&mut self, record: RecordSlot) {
        let outer = mem::replace(&mut self.cause, Cause::GAME);
        let mut casts = mem::take(&mut self.scratch.listed);
        let own = &self.state.records[record];
        let slots = own.extras().aimed.iter().copied().chain(own.cast().map(|cast| cast.slot));
        casts.clear();
        casts.extend(slots.map(|slot| (self.state.instances[slot].order, slot)));
        casts.sort_unstable();
        for &cast in &casts {
            if let Some(instance) = self.state.still(cast) {
                self.break_cast(instance.target, Some(record));
            }
        }
        self.scratch.listed = casts;
        while let Some(&slot) = self.state.records[record].instances.first() {
            let effect = self.rules.effect(self.state.instances[slot].effect);
            self.drop_instance(slot, effect, EndReason::TargetGone);
        }
        self.state.remove_record(record);
        self.scratch.unsettled.retain(|&other| other != record);
        self.settle_together();
        self.cause = outer;
    }
}

/// Notes whether any cell has moved.
struct Moved(bool);

impl Observer for Moved {
    fn moved(&mut self, _cell: CellIndex, _from: f64, _to: f64) {
        self.0 = true;
    }
}
