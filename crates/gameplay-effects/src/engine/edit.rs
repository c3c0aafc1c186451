//! The game's own writes to an actor.

use core::time::Duration;

use gameplay_stats::{NameOrId, StatError, StatId, StatValue, Stats, StatsEdit};
use modifiers_strategy::StrategyState;

use super::Effects;
use super::run::{Watch, with_actor};
use crate::time::MAX_SPAN;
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
    /// If the actor is unknown, or the error of `edit`, whose earlier writes then stand.
    pub fn edit<R, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        edit: impl FnOnce(&mut StatsEdit<'_>) -> Result<R, StatError>,
    ) -> Result<R, EffectError> {
        let mut run = self.run(host);
        let record = run.track(actor)?.slot;
        let result = with_actor(run.host, &run.state.records[record], run.rules, |actor| {
            let stats = &mut actor.stats;
            run.work.tags.clone_from(stats.tags());
            let (result, retagged) = stats.edit_unsettled(edit);
            if retagged {
                // The edit dropped the granted tags. With the old set back, what changes can be told.
                stats.retag(|tags| tags.clone_from(&run.work.tags));
                run.retag = true;
            }
            result
        });
        let result = result.ok_or_else(|| EffectError::about(actor, EffectError::NoActor))?;
        run.settle(record);
        Ok(result?)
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
        let result = with_actor(run.host, &run.state.records[record], run.rules, |actor| {
            edit(&mut actor.states.get_or_insert_default().base)
        });
        let result = result.ok_or_else(|| EffectError::about(actor, EffectError::NoActor))?;
        run.restate = true;
        run.reconcile(record);
        Ok(result)
    }

    /// Sets how long one of an actor's cooldowns has left. Zero resets it.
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
        let record = self.run(host).track(actor)?.slot;
        let ends = self.state.now + left.as_nanos().min(MAX_SPAN.into()) as u64;
        self.state.records[record].set_cooldown(cooldown, ends);
        Ok(())
    }

    fn write<R, H: Host<Id = Id> + ?Sized>(
        &mut self,
        host: &mut H,
        actor: Id,
        write: impl FnOnce(&mut Stats, &mut Watch<'_, Id>) -> Result<R, StatError>,
    ) -> Result<R, EffectError> {
        let mut run = self.run(host);
        let record = run.track(actor)?.slot;
        Ok(run
            .write(record, write)
            .ok_or_else(|| EffectError::about(actor, EffectError::NoActor))??)
    }
}
