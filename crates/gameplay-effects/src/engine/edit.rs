//! The game's own writes to an actor.

use core::time::Duration;

use gameplay_stats::internals::Drive;
use gameplay_stats::{NameOrId, StatError, StatId, StatValue, Stats, StatsEdit};
use modifiers_strategy::StrategyState;

use super::Effects;
use super::run::Reporter;
use crate::time::Nanos;
use crate::{ActorId, CooldownId, EffectError, Host};

impl<Id: ActorId> Effects<Id> {
    /// Writes to an actor's bases, tags and modifiers as one change, like [`Stats::edit`].
    ///
    /// ```
    /// # use gameplay_effects::*;
    /// # use gameplay_stats::*;
    /// # let rules = Rules::builder().attribute("armor", AttributeDef::new()).build()?;
    /// # let (mut effects, mut actors, hero) = (Effects::new(&rules), [Actor::new(&rules)], 0);
    /// let plate = [StatModifier::add("armor", 12.0)];
    /// effects.edit(&mut actors, hero, |edit| edit.replace_source("chest", plate))?;
    /// assert_eq!(actors[hero]["armor"], 12.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the actor is unknown, or the error of `edit`, whose earlier writes then stand. So do
    /// they if it panics. A tag can interrupt a cast, whose triggers can fail as in
    /// [`apply`](Self::apply).
    pub fn edit<R, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        edit: impl FnOnce(&mut StatsEdit<'_>) -> Result<R, StatError>,
    ) -> Result<R, EffectError> {
        let mut run = self.run(host);
        let record = run.track(actor)?.slot;
        let mut granted = core::mem::take(&mut run.scratch.tags);
        let result = run.lend(record, |actor, _| {
            granted.clone_from(actor.tags());
            let (result, retagged) = actor.stats.edit_unsettled(|writes| guarded(|| edit(writes)));
            if retagged {
                // The edit dropped the granted tags. With the old set back, what changes can be told.
                actor.stats.retag(|tags| tags.clone_from(&granted));
            }
            (result, retagged)
        });
        run.scratch.tags = granted;
        let (result, retagged) =
            result.ok_or_else(|| EffectError::about(actor, EffectError::NoActor))?;
        run.retag = retagged;
        run.settle(record);
        let finished = run.finish();
        let result = result.resume()?;
        finished.map(|()| result)
    }

    /// Replaces a base, like [`Stats::set_base`].
    ///
    /// # Errors
    /// If the actor or the stat is unknown, or the value does not suit it.
    pub fn set_base<'a, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        stat: impl Into<NameOrId<'a, StatId>>,
        value: impl Into<StatValue<'a>>,
    ) -> Result<(), EffectError> {
        self.edit(host, actor, |edit| edit.set_base(stat, value))
    }

    /// Moves a pool's value or an attribute's base, and says how far, like [`Stats::change`].
    ///
    /// # Errors
    /// If the actor or the stat is unknown, or the result does not suit it.
    pub fn change<'a, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        stat: impl Into<NameOrId<'a, StatId>>,
        by: f64,
    ) -> Result<f64, EffectError> {
        let stat = self.rules.stats().index(stat)?;
        self.write(host, actor, |stats, watch| stats.shift(stat, by, watch))
    }

    /// Sets a pool's value, like [`Stats::set_pool`].
    ///
    /// # Errors
    /// If the actor is unknown, the stat is no pool, or the value is not finite.
    pub fn set_pool<'a, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        pool: impl Into<NameOrId<'a, StatId>>,
        value: f64,
    ) -> Result<(), EffectError> {
        let pool = self.rules.stats().index(pool)?;
        self.write(host, actor, |stats, watch| stats.pour(pool, value, watch).map(drop))
    }

    /// Changes the states, tags and lists that lie beneath the strategies of an actor's effects.
    ///
    /// # Errors
    /// If the actor is unknown.
    pub fn edit_states<R, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        edit: impl FnOnce(&mut StrategyState) -> R,
    ) -> Result<R, EffectError> {
        let mut run = self.run(host);
        let record = run.track(actor)?.slot;
        let result = run.lend(record, |actor, _| {
            guarded(|| edit(&mut actor.states.get_or_insert_default().base))
        });
        let result = result.ok_or_else(|| EffectError::about(actor, EffectError::NoActor))?;
        run.restate = true;
        run.reconcile(record);
        let finished = run.finish();
        let result = result.resume();
        finished.map(|()| result)
    }

    /// Sets how long one of an actor's cooldowns has left. Zero resets it.
    ///
    /// With charges, this is the next recharge. Those behind it move with it, and zero ends all.
    ///
    /// # Errors
    /// If the actor or the cooldown is unknown.
    pub fn set_cooldown_left<'a, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        cooldown: impl Into<NameOrId<'a, CooldownId>>,
        left: Duration,
    ) -> Result<(), EffectError> {
        let cooldown = self.rules.0.cooldowns.resolve(cooldown.into())?;
        let (mut run, left) = (self.run(host), Nanos::capped(left));
        let (record, now) = (run.track(actor)?.slot, run.state.now);
        let cooldowns = &mut run.state.records[record].cooldowns;
        match cooldowns.left(cooldown, now) {
            _ if left == Nanos::ZERO => cooldowns.retime(cooldown, now, |_| Nanos::ZERO),
            Nanos::ZERO => cooldowns.recharge(cooldown, left, now),
            next => cooldowns.retime(cooldown, now, |own| own - next + left),
        }
        run.finish()
    }

    fn write<R, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        write: impl FnOnce(&mut Stats, &mut Reporter<'_, Id>) -> Result<R, StatError>,
    ) -> Result<R, EffectError> {
        let mut run = self.run(host);
        let record = run.track(actor)?.slot;
        let result = run.write(record, write);
        run.finish()?;
        Ok(result.ok_or_else(|| EffectError::about(actor, EffectError::NoActor))??)
    }
}

/// What the game's own code returned, or with `std`, its panic.
struct Guarded<R>(#[cfg(feature = "std")] std::thread::Result<R>, #[cfg(not(feature = "std"))] R);

/// Runs the game's own code, and holds back a panic until the engine has brought all up to date.
#[inline]
fn guarded<R>(code: impl FnOnce() -> R) -> Guarded<R> {
    #[cfg(feature = "std")]
    let code = || std::panic::catch_unwind(core::panic::AssertUnwindSafe(code));
    Guarded(code())
}

impl<R> Guarded<R> {
    #[inline]
    fn resume(self) -> R {
        #[cfg(feature = "std")]
        return self.0.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        #[cfg(not(feature = "std"))]
        self.0
    }
}
