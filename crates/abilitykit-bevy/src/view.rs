//! A copy of an actor in plain, reflected types.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::GameplayReader;

/// An actor's stats, tags and effects by name, for inspectors and the remote protocol.
///
/// Insert it on the actors that you want to watch, or on all with
/// [`GameplayPlugin::inspectable`](crate::GameplayPlugin::inspectable). It is filled anew each
/// frame, in `PostUpdate`, so writing to it changes nothing.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
#[type_path = "abilitykit_bevy"]
pub struct ActorView {
    /// The values of its attributes, pools and flags. A flag is 0 or 1.
    pub stats: BTreeMap<String, f64>,
    /// The max of each pool.
    pub maxes: BTreeMap<String, f64>,
    /// The values of its enums.
    pub enums: BTreeMap<String, String>,
    /// Its tags, with those above them.
    pub tags: Vec<String>,
    /// Its effects, in order of first application.
    pub effects: Vec<EffectView>,
}

/// An effect in an [`ActorView`].
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "abilitykit_bevy"]
pub struct EffectView {
    /// The effect's name.
    pub name: String,
    /// Who last applied it, unless they are gone.
    pub source: Option<Entity>,
    /// The level of that application.
    pub level: f64,
    /// How many stacks it has.
    pub stacks: u16,
    /// Whether a tag has switched it off.
    pub suspended: bool,
    /// The time until it expires, if it has a duration.
    pub left: Option<Duration>,
}

pub(crate) fn refresh(gameplay: GameplayReader, mut views: Query<(Entity, &mut ActorView)>) {
    for (entity, mut view) in &mut views {
        view.set_if_neq(ActorView::of(&gameplay, entity).unwrap_or_default());
    }
}

impl ActorView {
    fn of(gameplay: &GameplayReader, entity: Entity) -> Option<Self> {
        let (actor, mut view) = (gameplay.actor(entity).ok()?, Self::default());
        for (stat, name, _) in actor.rules().iter() {
            match actor.variant(stat) {
                Ok(variant) => _ = view.enums.insert(name.into(), variant.into()),
                Err(_) => _ = view.stats.insert(name.into(), actor[stat]),
            }
            view.maxes.extend(actor.max(stat).map(|max| (name.into(), max)));
        }
        let tags = actor.rules().tag_names();
        let tags = (0..tags.count()).map(|tag| tags.name(tag));
        view.tags = tags.filter(|&tag| actor.has_tag(tag) == Ok(true)).map(String::from).collect();
        view.effects.extend(gameplay.active(entity).map(|active| EffectView {
            name: active.name.into(),
            source: active.source,
            level: active.level,
            stacks: active.stacks,
            suspended: active.suspended,
            left: active.left,
        }));
        Some(view)
    }
}
