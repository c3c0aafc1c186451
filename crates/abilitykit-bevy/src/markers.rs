//! Keeps marker components in step with the tags that they mirror.

use std::any::TypeId;
use std::borrow::Cow;
use std::mem;

use bevy_ecs::prelude::*;
use gameplay_effects::Rules;
use gameplay_stats::internals::Drive;

use crate::{Actor, Engine};

/// The game's mirrors, and the actors whose markers may be out of date.
#[derive(Resource, Default)]
pub(crate) struct Markers {
    mirrors: Vec<Mirror>,
    changed: Vec<Entity>,
}

/// One marker component, which any of its tags puts on an actor.
struct Mirror {
    marker: TypeId,
    tags: Vec<Cow<'static, str>>,
    /// Inserts or removes the marker, unless it is as it should be.
    set: fn(&mut EntityWorldMut<'_>, bool),
}

impl Markers {
    /// Notes that an entity's markers may be out of date.
    pub(crate) fn note(&mut self, entity: Entity) {
        if !self.mirrors.is_empty() && self.changed.last() != Some(&entity) {
            self.changed.push(entity);
        }
    }

    pub(crate) fn note_actor(&mut self, entity: Entity, actor: &mut Actor) {
        actor.noted_tags.clone_from(actor.inner.tags());
        self.note(entity);
    }

    /// Most changes move only values, and then cost no look at the markers.
    #[inline]
    pub(crate) fn note_if_retagged(&mut self, entity: Entity, actor: &mut Actor) {
        if !self.mirrors.is_empty() && actor.noted_tags != *actor.inner.tags() {
            self.note_actor(entity, actor);
        }
    }

    /// Warns of each mirrored tag that these rules lack.
    pub(crate) fn check_against(&self, rules: &Rules) {
        self.mirrors.iter().flat_map(|mirror| &mirror.tags).for_each(|tag| check(tag, rules));
    }
}

fn check(tag: &str, rules: &Rules) {
    if let Err(unknown) = rules.stats().tag(tag) {
        log::warn!("a marker component will never be inserted: {unknown}");
    }
}

/// Has `M` mirror a tag, from the next delivery on.
pub(crate) fn add<M: Component + Default>(world: &mut World, tag: Cow<'static, str>) {
    let set = |entity: &mut EntityWorldMut<'_>, wanted| match (wanted, entity.contains::<M>()) {
        (true, false) => _ = entity.insert(M::default()),
        (false, true) => _ = entity.remove::<M>(),
        _ => {}
    };
    let (marker, mut actors) = (TypeId::of::<M>(), Vec::new());
    if let Some(engine) = world.get_resource::<Engine>() {
        check(&tag, engine.rules());
        actors.extend(engine.order.numbers.keys());
    }
    let mut markers = world.get_resource_or_init::<Markers>();
    match markers.mirrors.iter_mut().find(|mirror| mirror.marker == marker) {
        Some(mirror) => mirror.tags.push(tag),
        None => markers.mirrors.push(Mirror { marker, tags: vec![tag], set }),
    }
    markers.changed.append(&mut actors);
}

/// Updates the markers of the entities that were noted, and says how many those were.
pub(crate) fn update(world: &mut World) -> usize {
    let mut markers = world.resource_mut::<Markers>();
    if markers.changed.is_empty() {
        return 0;
    }
    let (mut changed, mirrors) = (mem::take(&mut markers.changed), markers.mirrors.len());
    for &entity in &changed {
        for index in 0..mirrors {
            let Mirror { tags, set, .. } = &world.resource::<Markers>().mirrors[index];
            let has_one = |actor: &Actor| {
                let mut tags = tags.iter().filter_map(|tag| actor.rules().tag_names().find(tag));
                tags.any(|tag| actor.tags().contains(tag))
            };
            let (wanted, set) = (world.get::<Actor>(entity).is_some_and(has_one), *set);
            // An observer of an earlier marker may have despawned it.
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                set(&mut entity, wanted);
            }
        }
    }
    let count = changed.len();
    // Hands the memory back, with whatever observers have noted meanwhile.
    let mut markers = world.resource_mut::<Markers>();
    changed.clear();
    changed.append(&mut markers.changed);
    markers.changed = changed;
    count
}
