//! The engine's methods, with the world's actors as their host.

use core::time::Duration;

use ecs_core::Entity;
use gameplay_effects::{
    ActiveEffect, Application, Charges, CooldownId, EffectError, EffectId, EffectsSave, InstanceId,
    LoadReport, Outcome, PreparedApplication, Preview, Refusal, Rules,
};
use gameplay_stats::{NameOrId, SaveError, StatError, StatId, StatValue, StatsEdit};
use modifiers_strategy::StrategyState;

use super::Gameplay;

impl Gameplay<'_> {
    /// Applies an effect, or says why not.
    ///
    /// # Errors
    /// As for [`Effects::apply`](crate::effects::Effects::apply).
    pub fn apply(&mut self, application: Application<'_, Entity>) -> Result<Outcome, EffectError> {
        self.effects.apply(&mut self.actors, application)
    }

    /// Why [`apply`](Self::apply) would refuse this now, if it would.
    ///
    /// # Errors
    /// As for [`Effects::refusal`](crate::effects::Effects::refusal).
    pub fn refusal(
        &self,
        application: Application<'_, Entity>,
    ) -> Result<Option<Refusal>, EffectError> {
        self.effects.refusal(&self.actors, application)
    }

    /// Applies an effect to copies of its target and source, as for a tooltip.
    ///
    /// # Errors
    /// As for [`Effects::preview`](crate::effects::Effects::preview).
    pub fn preview(
        &self,
        application: Application<'_, Entity>,
    ) -> Result<Preview<Entity>, EffectError> {
        self.effects.preview(&self.actors, application)
    }

    /// Makes a new actor one of a kind from the rules, with its bases, tags and starting effects.
    ///
    /// # Errors
    /// As for [`Effects::init_actor`](crate::effects::Effects::init_actor).
    pub fn init_actor(&mut self, entity: Entity, kind: &str) -> Result<(), EffectError> {
        self.effects.init_actor(&mut self.actors, entity, kind)
    }

    /// The charges that the source of an application has for its effect.
    ///
    /// # Errors
    /// As for [`Effects::charges`](crate::effects::Effects::charges).
    pub fn charges(&self, application: Application<'_, Entity>) -> Result<Charges, EffectError> {
        self.effects.charges(&self.actors, application)
    }

    /// Reads the source of an application now, for a projectile to carry in a component. When a
    /// save is merged, the source is remapped like any other entity.
    ///
    /// # Errors
    /// As for [`Effects::prepare`](crate::effects::Effects::prepare).
    pub fn prepare(
        &self,
        application: Application<'_, Entity>,
    ) -> Result<PreparedApplication<Entity>, EffectError> {
        self.effects.prepare(&self.actors, application)
    }

    /// Applies a [prepared](Self::prepare) effect, whether or not its source is still there.
    ///
    /// # Errors
    /// As for [`Effects::apply_prepared`](crate::effects::Effects::apply_prepared).
    pub fn apply_prepared(
        &mut self,
        prepared: &PreparedApplication<Entity>,
        target: Entity,
    ) -> Result<Outcome, EffectError> {
        self.effects.apply_prepared(&mut self.actors, prepared, target)
    }

    /// Interrupts an actor's cast, and says whether there was one.
    ///
    /// # Errors
    /// As for [`Effects::interrupt`](crate::effects::Effects::interrupt).
    pub fn interrupt(&mut self, actor: Entity) -> Result<bool, EffectError> {
        self.effects.interrupt(&mut self.actors, actor)
    }

    /// Ends every instance of an effect on `target`, and says how many there were.
    ///
    /// # Errors
    /// As for [`Effects::remove`](crate::effects::Effects::remove).
    pub fn remove<'a>(
        &mut self,
        target: Entity,
        effect: impl Into<NameOrId<'a, EffectId>>,
    ) -> Result<usize, EffectError> {
        self.effects.remove(&mut self.actors, target, effect)
    }

    /// Ends the instances on `target` that `goes` picks, as one change, and says how many.
    ///
    /// # Errors
    /// As for [`Effects::remove_where`](crate::effects::Effects::remove_where).
    pub fn remove_where(
        &mut self,
        target: Entity,
        goes: impl FnMut(&ActiveEffect<'_, Entity>) -> bool,
    ) -> Result<usize, EffectError> {
        self.effects.remove_where(&mut self.actors, target, goes)
    }

    /// Takes up to `count` stacks off an instance, and says how many it took.
    ///
    /// # Errors
    /// As for [`Effects::remove_stacks`](crate::effects::Effects::remove_stacks).
    pub fn remove_stacks(
        &mut self,
        target: Entity,
        instance: InstanceId,
        count: u16,
    ) -> Result<u16, EffectError> {
        self.effects.remove_stacks(&mut self.actors, target, instance, count)
    }

    /// Writes to an actor's bases, tags and modifiers as one change.
    ///
    /// # Errors
    /// As for [`Effects::edit`](crate::effects::Effects::edit).
    pub fn edit<R>(
        &mut self,
        actor: Entity,
        edit: impl FnOnce(&mut StatsEdit<'_>) -> Result<R, StatError>,
    ) -> Result<R, EffectError> {
        self.effects.edit(&mut self.actors, actor, edit)
    }

    /// Replaces a base.
    ///
    /// # Errors
    /// As for [`Effects::set_base`](crate::effects::Effects::set_base).
    pub fn set_base<'a>(
        &mut self,
        actor: Entity,
        stat: impl Into<NameOrId<'a, StatId>>,
        value: impl Into<StatValue<'a>>,
    ) -> Result<(), EffectError> {
        self.effects.set_base(&mut self.actors, actor, stat, value)
    }

    /// Moves a pool's value or an attribute's base, and says how far.
    ///
    /// # Errors
    /// As for [`Effects::change`](crate::effects::Effects::change).
    pub fn change<'a>(
        &mut self,
        actor: Entity,
        stat: impl Into<NameOrId<'a, StatId>>,
        by: f64,
    ) -> Result<f64, EffectError> {
        self.effects.change(&mut self.actors, actor, stat, by)
    }

    /// Sets a pool's value.
    ///
    /// # Errors
    /// As for [`Effects::set_pool`](crate::effects::Effects::set_pool).
    pub fn set_pool<'a>(
        &mut self,
        actor: Entity,
        pool: impl Into<NameOrId<'a, StatId>>,
        value: f64,
    ) -> Result<(), EffectError> {
        self.effects.set_pool(&mut self.actors, actor, pool, value)
    }

    /// Changes the states, tags and lists that lie beneath the strategies of an actor's effects.
    ///
    /// # Errors
    /// As for [`Effects::edit_states`](crate::effects::Effects::edit_states).
    pub fn edit_states<R>(
        &mut self,
        actor: Entity,
        edit: impl FnOnce(&mut StrategyState) -> R,
    ) -> Result<R, EffectError> {
        self.effects.edit_states(&mut self.actors, actor, edit)
    }

    /// Sets how long one of an actor's cooldowns has left. Zero resets it.
    ///
    /// # Errors
    /// As for [`Effects::set_cooldown_left`](crate::effects::Effects::set_cooldown_left).
    pub fn set_cooldown_left<'a>(
        &mut self,
        actor: Entity,
        cooldown: impl Into<NameOrId<'a, CooldownId>>,
        left: Duration,
    ) -> Result<(), EffectError> {
        self.effects.set_cooldown_left(&mut self.actors, actor, cooldown, left)
    }

    /// Sets the seed that all rolls follow from.
    pub fn set_seed(&mut self, seed: u64) {
        self.effects.set_seed(seed);
    }

    /// Starts an actor's stream of rolls afresh, under a number of the game's own. Without this, it
    /// follows from the entity, so an entity that takes a dead one's index has new luck.
    ///
    /// # Errors
    /// As for [`Effects::seed_actor`](crate::effects::Effects::seed_actor).
    pub fn seed_actor(&mut self, actor: Entity, number: u64) -> Result<(), EffectError> {
        self.effects.seed_actor(&mut self.actors, actor, number)
    }

    /// Makes these the next rolls, whoever draws them, as for a test or a tutorial.
    pub fn force_rolls(&mut self, rolls: impl IntoIterator<Item = f64>) {
        self.effects.force_rolls(rolls);
    }

    /// Takes a save of only these actors with their effects, as when a player leaves with a party.
    /// It holds none of their other components.
    pub fn save_actors(&self, actors: impl IntoIterator<Item = Entity>) -> EffectsSave<Entity> {
        self.effects.save_actors(&self.actors, actors)
    }

    /// Brings [saved actors](Self::save_actors) into the running game. Spawn an entity with a new
    /// actor for each, and give the save their handles with [`EffectsSave::map_ids`].
    ///
    /// # Errors
    /// As for [`Effects::load_actors`](crate::effects::Effects::load_actors).
    pub fn load_actors(&mut self, save: &EffectsSave<Entity>) -> Result<LoadReport, SaveError> {
        self.effects.load_actors(&mut self.actors, save)
    }

    /// Ends all of an actor's effects and cooldowns, without triggering any. Despawning needs no
    /// such call; an [`Actor`](crate::effects::Actor) that was moved here from another entity does.
    pub fn forget(&mut self, actor: Entity) {
        self.effects.forget(&mut self.actors, actor);
    }

    /// Swaps the rules under every actor, as [`Effects::reload`](crate::effects::Effects::reload)
    /// does. Make later actors from the new [`rules`](crate::effects::Effects::rules).
    #[must_use = "the report says what was lost"]
    pub fn reload(&mut self, rules: &Rules) -> LoadReport {
        self.effects.reload(&mut self.actors, rules)
    }
}
