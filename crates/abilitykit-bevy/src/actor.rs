//! The actor component: how one comes to be, and how it goes.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::prelude::*;
use gameplay_effects::{self as effects, Application, EffectError, Rules};
use gameplay_stats::{StatError, StatValue, Stats, StatsEdit};

use crate::commands::{borrow_gameplay, once_loaded};
use crate::markers::{self, Markers};
use crate::{Engine, Gameplay, GameplayWorld};

/// An entity's stats and tags, which read as `actor["health"]`. Spawn one with [`NewActor`].
///
/// `Changed<Actor>` matches it only when a value, tag or state has moved. Despawning the entity, or
/// removing the component, ends its effects; disabling the entity does not. Cloning the entity
/// copies its stats, and none of its effects.
///
/// It belongs to its entity. `Clone` is for rollback, beside a clone of the [`Engine`].
#[derive(Component, Debug)]
#[component(on_remove = forget, clone_behavior = Custom(clone_stats))]
pub struct Actor {
    pub(crate) inner: effects::Actor,
    /// What the engine calls it. After a rollback that can be an entity that is no more.
    pub(crate) entity: Entity,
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
        Self { inner: self.inner.clone(), entity: self.entity }
    }

    fn clone_from(&mut self, Self { inner, entity }: &Self) {
        self.inner.clone_from(inner);
        self.entity = *entity;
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
/// actor without stats. It replaces any actor that the entity has. A name that the rules lack is
/// logged and left out.
///
/// ```
/// # use {abilitykit_bevy::prelude::*, bevy_ecs::prelude::*};
/// fn spawn_troll(mut commands: Commands) {
///     commands.spawn(NewActor::new().base("strength", 30).effect("regeneration"));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[component(on_insert = queue_start)]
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

    /// Starts from one of the rules' `kinds`. Bases and effects that are given here come on top.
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

    fn stats(&self, rules: &Rules, entity: Entity) -> Stats {
        let mut stats = Stats::new(rules.stats());
        for error in stats.edit(|edit| self.write_bases(edit)) {
            log::error!("the new actor {entity} goes without a base: {error}");
        }
        stats
    }

    /// Sets every base that it can, and says why not of the others.
    fn write_bases(&self, edit: &mut StatsEdit<'_>) -> Vec<StatError> {
        let numbers = self.bases.iter().map(|(stat, number)| (stat, StatValue::from(number)));
        let variants = self.variants.iter().map(|(stat, name)| (stat, StatValue::from(name)));
        edit.fill_pools();
        let bases = numbers.chain(variants);
        bases.filter_map(|(stat, value)| edit.set_base(&**stat, value).err()).collect()
    }

    /// Gives an actor that the engine has met its kind and its starting effects.
    fn equip(&self, gameplay: &mut Gameplay, entity: Entity) -> Result<(), EffectError> {
        if let Some(kind) = &self.kind {
            if let Err(error) = gameplay.init_actor(entity, kind) {
                log::error!("the new actor {entity} goes without its kind: {error}");
            }
            if !(self.bases.is_empty() && self.variants.is_empty()) {
                gameplay.edit(entity, |edit| Ok(self.write_bases(edit)))?;
            }
        }
        for effect in &self.effects {
            match gameplay.apply(Application::new(&**effect, entity)) {
                Ok(outcome) if outcome.instance().is_some() => gameplay.edit(entity, |edit| {
                    edit.fill_pools();
                    Ok(())
                })?,
                Ok(_) => {}
                Err(error) => log::error!("the new actor {entity} goes without an effect: {error}"),
            }
        }
        Ok(())
    }
}

fn queue_start(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(once_loaded(move |world| {
        let new = world.get_entity_mut(entity).ok().and_then(|mut own| own.take::<NewActor>());
        if let Some(new) = new {
            let stats = new.stats(world.resource::<Engine>().rules(), entity);
            start(world, entity, stats, &new);
        }
    }));
}

fn clone_stats(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    if let Some(actor) = source.read::<Actor>() {
        let (stats, entity) = (Stats::clone(actor), context.target());
        context.queue_deferred(move |world, _| start(world, entity, stats, &NewActor::new()));
    }
}

/// Gives an entity a new actor, and applies its starting effects.
fn start(world: &mut World, entity: Entity, stats: Stats, new: &NewActor) {
    if world.get_entity(entity).is_err() {
        return;
    }
    let number = world.resource_mut::<Engine>().order.add(entity);
    world.resource_mut::<Markers>().note(entity);
    world.entity_mut(entity).insert(Actor { inner: stats.into(), entity });
    let started = world.gameplay(|gameplay| {
        // Its rolls must not depend on its entity's id. This also has the engine let go of an actor
        // that it replaces.
        gameplay.seed_actor(entity, number)?;
        new.equip(gameplay, entity)
    });
    // An observer of the insertion may have taken the actor away.
    if let Some(Err(error)) = started {
        log::warn!("the new actor {entity} did not start: {error}");
    }
}

/// Has the engine let go of an actor, once its component is gone.
///
/// The events of that wait for the next delivery. A rollback despawns entities just before it
/// restores the engine, which drops those events before an observer can act on them.
fn forget(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        // An observer of the removal may have given the entity another actor.
        if world.get::<Actor>(entity).is_some() || !world.contains_resource::<Engine>() {
            return;
        }
        borrow_gameplay(world, |gameplay| {
            let (effects, mut host) = gameplay.split();
            effects.forget(&mut host, entity);
        });
        world.resource_mut::<Engine>().order.numbers.remove(&entity);
        world.resource_mut::<Markers>().note(entity);
        markers::update(world);
    });
}
