//! Keeps marker components in step with the tags that they mirror.

use std::borrow::Cow;
use std::mem;

use bevy_ecs::prelude::*;
use gameplay_effects::Rules;

use crate::{Actor, Engine};

/// The game's mirrors, and the actors whose markers may be out of date.
#[derive(Resource, Default)]
pub(crate) struct Markers {
    mirrors: Vec<Mirror>,
    changed: Vec<Entity>,
}

struct Mirror {
    tag: Cow<'static, str>,
    /// Inserts or removes the marker, unless it is as it should be.
    set: fn(&mut EntityWorldMut<'_>, bool),
}

impl Mirror {
    fn check_against(&self, rules: &Rules) {
        if let Err(unknown) = rules.stats().tag(&self.tag) {
            log::warn!("a marker component will never be inserted: {unknown}");
        }
    }
}

impl Markers {
    /// Notes that an entity's tags may have changed.
    #[inline]
    pub(crate) fn note(&mut self, entity: Entity) {
        if !self.mirrors.is_empty() && self.changed.last() != Some(&entity) {
            self.changed.push(entity);
        }
    }

    /// Warns of each mirrored tag that these rules lack.
    pub(crate) fn check_against(&self, rules: &Rules) {
        self.mirrors.iter().for_each(|mirror| mirror.check_against(rules));
    }
}

/// Has `M` mirror a tag, from the next delivery on.
pub(crate) fn add<M: Component + Default>(world: &mut World, tag: Cow<'static, str>) {
    let set = |entity: &mut EntityWorldMut<'_>, wanted| match (wanted, entity.contains::<M>()) {
        (true, false) => _ = entity.insert(M::default()),
        (false, true) => _ = entity.remove::<M>(),
        _ => {}
    };
    let (mirror, mut actors) = (Mirror { tag, set }, Vec::new());
    if let Some(engine) = world.get_resource::<Engine>() {
        mirror.check_against(engine.rules());
        actors.extend(engine.order.numbers.keys());
    }
    let mut markers = world.get_resource_or_init::<Markers>();
    markers.mirrors.push(mirror);
    markers.changed.append(&mut actors);
}

/// Updates the markers of the entities that were noted, and says how many those were.
pub(crate) fn update(world: &mut World) -> usize {
    let mut markers = world.resource_mut::<Markers>();
    if markers.changed.is_empty() {
        return 0;
    }
    let (mut changed, mirrors) = (mem::take(&mut markers.changed), markers.mirrors.len());
    for index in 0..mirrors {
        let Mirror { tag, set } = &world.resource::<Markers>().mirrors[index];
        let engine = world.get_resource::<Engine>();
        let (tag, set) = (engine.and_then(|own| own.rules().stats().tag(tag).ok()), *set);
        for &entity in &changed {
            // An observer of an earlier marker may have despawned it.
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            let has = entity.get::<Actor>().zip(tag).map(|(actor, tag)| actor.has_tag(tag));
            set(&mut entity, has == Some(Ok(true)));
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
