//! The actor component: how one comes to be, and how it goes.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::mem;
use std::ops::Deref;

use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::prelude::*;
use gameplay_effects::internals::write_kind;
use gameplay_effects::{self as effects, Application, EffectError, Rules};
use gameplay_stats::internals::{Bits, Drive};
use gameplay_stats::{StatValue, Stats};

use crate::access::GameplayState;
use crate::commands::once_loaded;
use crate::events::deliver;
use crate::{Engine, Gameplay, markers};

/// An entity's stats and tags, which read as `actor["health"]`. Spawn one with [`NewActor`].
///
/// `Changed<Actor>` matches it only when a value, tag or state has moved. Despawning the entity, or
/// removing the component, ends its effects; disabling the entity does not. Cloning the entity
/// copies its stats, and none of its effects.
///
/// It belongs to its entity. `Clone` is for rollback, beside a clone of the [`Engine`].
#[derive(Component, Debug)]
#[component(on_add = start, on_insert = start, on_remove = queue_let_go)]
#[component(clone_behavior = Custom(clone_stats))]
pub struct Actor {
    pub(crate) inner: effects::Actor,
    /// What the engine calls it, or [`UNSTARTED`]. After a rollback that can be an entity that is
    /// no more.
    pub(crate) entity: Entity,
    /// Its tags when it was last noted for its markers.
    pub(crate) noted_tags: Bits,
}

/// Stands for the entity of an actor that [`start`] has yet to see.
const UNSTARTED: Entity = Entity::PLACEHOLDER;

impl Actor {
    pub(crate) fn new(actor: impl Into<effects::Actor>, entity: Entity) -> Self {
        let inner = actor.into();
        Self { noted_tags: inner.tags().clone(), inner, entity }
    }
}

impl Deref for Actor {
    type Target = effects::Actor;

    #[inline]
    fn deref(&self) -> &effects::Actor {
        &self.inner
    }
}

impl Clone for Actor {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), entity: self.entity, noted_tags: self.noted_tags.clone() }
    }

    fn clone_from(&mut self, Self { inner, entity, noted_tags }: &Self) {
        self.inner.clone_from(inner);
        self.entity = *entity;
        self.noted_tags.clone_from(noted_tags);
    }
}

impl PartialEq for Actor {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Eq for Actor {}

impl Hash for Actor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.inner.digest());
    }
}

/// The kind, bases and starting effects of an [`Actor`], as a component that turns into one.
///
/// That happens at once, or as soon as the rules have loaded, so `Query<&Actor>` never meets an
/// actor without stats, and an observer of `Add<Actor>` finds it complete. It replaces any actor
/// that the entity has. A name that the rules lack is logged and left out.
///
/// ```
/// # use {abilitykit_bevy::prelude::*, bevy_ecs::prelude::*};
/// fn spawn_troll(mut commands: Commands) {
///     commands.spawn(NewActor::new().base("strength", 30).effect("regeneration"));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[component(on_insert = queue_actor)]
#[reflect(Component, Default, Clone)]
#[type_path = "abilitykit_bevy"]
pub struct NewActor {
    #[reflect(default)]
    kind: Option<Cow<'static, str>>,
    #[reflect(default)]
    bases: Vec<(Cow<'static, str>, f64)>,
    /// The bases of enums.
    #[reflect(default)]
    variants: Vec<(Cow<'static, str>, String)>,
    #[reflect(default)]
    effects: Vec<Cow<'static, str>>,
}

impl NewActor {
    /// An actor with the rules' bases, full pools and no effects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from one of the rules' `kinds`. Bases that are given here replace the kind's, before
    /// its effects are applied. Effects that are given here come after those.
    #[must_use]
    pub fn kind(self, kind: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }

    /// Sets a base, to a number, a `bool` or the name of an enum's value. Pools start full.
    #[must_use]
    pub fn base<'a>(
        mut self,
        stat: impl Into<Cow<'static, str>>,
        value: impl Into<StatValue<'a>>,
    ) -> Self {
        match value.into() {
            StatValue::Variant(name) => self.variants.push((stat.into(), name.into())),
            StatValue::Number(number) => self.bases.push((stat.into(), number)),
            other => log::error!("a new actor cannot start with the base {other:?}"),
        }
        self
    }

    /// Adds an effect that the actor applies to itself, once it has its bases. A lasting one fills
    /// the pools again, so an actor whose armor raises its health starts full.
    #[must_use]
    pub fn effect(mut self, effect: impl Into<Cow<'static, str>>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// Its stats, and all of its starting effects.
    fn resolve(self, rules: &Rules, entity: Entity) -> (Stats, Vec<Cow<'static, str>>) {
        let (mut stats, mut effects) = (Stats::new(rules.stats()), self.effects);
        stats.edit(|edit| {
            match self.kind.map_or(Ok(&[][..]), |kind| write_kind(rules, &kind, edit)) {
                Ok(first) => _ = effects.splice(..0, first.iter().cloned().map(Cow::Owned)),
                Err(error) => log::error!("the new actor {entity} goes without its kind: {error}"),
            }
            let numbers = self.bases.iter().map(|(stat, number)| (stat, StatValue::from(number)));
            let variants = self.variants.iter().map(|(stat, name)| (stat, StatValue::from(name)));
            for (stat, value) in numbers.chain(variants) {
                if let Err(error) = edit.set_base(&**stat, value) {
                    log::error!("the new actor {entity} goes without a base: {error}");
                }
            }
            edit.fill_pools();
        });
        (stats, effects)
    }
}

/// The starting effects of the actor that is being inserted.
#[derive(Resource, Default)]
pub(crate) struct StartingEffects(Vec<Cow<'static, str>>);

fn queue_actor(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(once_loaded(move |world| {
        let new = world.get_entity_mut(entity).ok().and_then(|mut own| own.take::<NewActor>());
        // An observer of that removal may have despawned the entity.
        if let Some(new) = new.filter(|_| world.get_entity(entity).is_ok()) {
            let (stats, effects) = new.resolve(world.resource::<Engine>().rules(), entity);
            GameplayState::prepare(world);
            world.resource_mut::<StartingEffects>().0 = effects;
            world.entity_mut(entity).insert(Actor::new(stats, UNSTARTED));
            deliver(world);
        }
    }));
}

fn clone_stats(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    if let Some(actor) = source.read::<Actor>() {
        // Bevy runs this just before it inserts the clone's components, and commands just after.
        context.queue_deferred(|world, _| {
            GameplayState::prepare(world);
            world.commands().queue(deliver);
        });
        context.write_target_component(Actor::new(Stats::clone(actor), UNSTARTED));
    }
}

/// Has the engine meet a new actor, and applies its starting effects.
///
/// Hooks run before observers, so none of those meets an actor that lacks its effects or its stream
/// of rolls. An actor that replaces another is inserted without being added, so this is both hooks.
fn start(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut actor) = world.get_mut::<Actor>(entity).filter(|own| own.entity == UNSTARTED)
    else {
        return;
    };
    actor.entity = entity;
    let effects = mem::take(&mut world.resource_mut::<StartingEffects>().0);
    GameplayState::borrow_deferred(world, |gameplay| {
        gameplay.markers.note(entity);
        // Its rolls must not depend on its entity's id. This also has the engine let go of an actor
        // that it replaces.
        let number = gameplay.engine.order.add(entity);
        if let Err(error) = gameplay.seed_actor(entity, number) {
            return log::error!("the new actor {entity} did not start: {error}");
        }
        for effect in &effects {
            if let Err(error) = apply_starting_effect(gameplay, entity, effect) {
                log::error!("the new actor {entity} goes without an effect: {error}");
            }
        }
    });
}

fn apply_starting_effect(
    gameplay: &mut Gameplay,
    entity: Entity,
    effect: &str,
) -> Result<(), EffectError> {
    if gameplay.apply(Application::new(effect, entity))?.instance().is_some() {
        gameplay.edit(entity, |edit| {
            edit.fill_pools();
            Ok(())
        })?;
    }
    Ok(())
}

fn queue_let_go(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| let_go(world, entity));
}

/// Has the engine let go of an actor, once its component is gone.
///
/// The events of that wait for the next delivery. A rollback despawns entities just before it
/// restores the engine, which drops those events before an observer can act on them.
pub(crate) fn let_go(world: &mut World, entity: Entity) {
    // An observer of the removal may have given the entity another actor.
    if world.get::<Actor>(entity).is_some() || !world.contains_resource::<Engine>() {
        return;
    }
    GameplayState::borrow(world, |gameplay| {
        gameplay.markers.note(entity);
        gameplay.engine.order.numbers.remove(&entity);
        let (effects, mut host) = gameplay.split();
        effects.forget(&mut host, entity);
    });
    markers::update(world);
}
