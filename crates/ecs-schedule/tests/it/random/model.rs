//! The naive world: a sorted map of rows, with two times beside each value.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use ecs_core::{ComponentId, Entity, FieldId, Tick, World};
use ecs_query::{Added, Changed, Or, QueryFilter, With, Without};
use fastrand::Rng;

use super::values::{DEFINED, SLOTS, Value, each_type};

pub(super) type Row = [Option<Held>; SLOTS];

#[derive(Clone, Copy)]
pub(super) struct Held {
    pub(super) value: u32,
    pub(super) added: u64,
    pub(super) changed: u64,
}

/// Kept as a resource, so that systems and commands can reach it.
pub(super) struct Model {
    pub(super) rows: BTreeMap<Entity, Row>,
    pub(super) dead: BTreeSet<Entity>,
    /// Per slot, every entity that ever lost it, in order.
    pub(super) removals: [Vec<Entity>; SLOTS],
    /// The targets of the commands that should have been skipped.
    pub(super) skipped: Vec<Entity>,
    /// Past ticks of the world, each with the model's time then.
    pub(super) moments: Vec<(Tick, u64)>,
    pub(super) ids: Vec<ComponentId>,
    pub(super) fields: [FieldId; 2],
    /// About how many entities there should be.
    pub(super) size: usize,
    /// The slots of each exclusive set.
    pub(super) sets: &'static [&'static [usize]],
    pub(super) rng: Rng,
    /// Rises with every write. It owes nothing to the world's ticks.
    pub(super) time: u64,
}

impl Model {
    pub(super) fn new(world: &mut World, seed: u64, size: usize) -> Self {
        fn register<T: Value>(world: &mut World, ids: &mut Vec<ComponentId>) {
            ids.push(world.component_id::<T>());
        }
        let mut ids = Vec::new();
        each_type!(register(world, &mut ids));
        ids.push(world.define("defined", ["plus", "minus"]).unwrap());
        Self {
            rows: BTreeMap::new(),
            dead: BTreeSet::new(),
            removals: Default::default(),
            skipped: Vec::new(),
            moments: vec![(Tick::ZERO, 0)],
            fields: ["plus", "minus"].map(|name| world.field_id(ids[DEFINED], name).unwrap()),
            ids,
            size,
            sets: &[],
            rng: Rng::with_seed(seed),
            time: 0,
        }
    }

    pub(super) fn spawn(&mut self, entity: Entity) {
        assert!(!self.dead.contains(&entity), "{entity} was handed out before");
        assert!(self.rows.insert(entity, Row::default()).is_none(), "{entity} is alive");
    }

    /// Returns whether the entity was alive.
    pub(super) fn despawn(&mut self, entity: Entity) -> bool {
        for slot in 0..SLOTS {
            self.remove(entity, slot);
        }
        self.rows.remove(&entity).is_some() && self.dead.insert(entity)
    }

    /// Adds or overwrites a value. Returns whether the entity is alive.
    pub(super) fn put(&mut self, entity: Entity, slot: usize, value: u32) -> bool {
        let set = self.sets.iter().filter(|set| set.contains(&slot));
        for &rival in set.copied().flatten().filter(|&&other| other != slot) {
            self.remove(entity, rival);
        }
        let Some(row) = self.rows.get_mut(&entity) else { return false };
        self.time += 1;
        let added = row[slot].map_or(self.time, |held| held.added);
        row[slot] = Some(Held { value, added, changed: self.time });
        true
    }

    pub(super) fn remove(&mut self, entity: Entity, slot: usize) -> Option<u32> {
        let held = self.rows.get_mut(&entity)?[slot].take()?;
        self.removals[slot].push(entity);
        Some(held.value)
    }

    pub(super) fn get(&self, entity: Entity, slot: usize) -> Option<u32> {
        Some(self.rows.get(&entity)?[slot]?.value)
    }

    pub(super) fn values(&self, slot: usize) -> Vec<(Entity, u32)> {
        self.rows.iter().filter_map(|(&entity, row)| Some((entity, row[slot]?.value))).collect()
    }

    pub(super) fn matching(&self, test: impl Fn(&Row) -> bool) -> Vec<Entity> {
        self.rows.iter().filter(|(_, row)| test(row)).map(|(&entity, _)| entity).collect()
    }

    /// Some entities: a few, a scattering or a solid run, at times with a dead one among them.
    pub(super) fn targets(&mut self, most: usize) -> Vec<Entity> {
        let len = self.rng.usize(..=most) >> [0, 0, 3, 6][self.rng.usize(..4)];
        let step = [1, 1, 2, 5, 67][self.rng.usize(..5)];
        let skip = self.rng.usize(..=self.rows.len().saturating_sub(len));
        let mut targets: Vec<_> =
            self.rows.keys().skip(skip).step_by(step).take(len + 1).copied().collect();
        targets.extend(self.rng.choice(&self.dead));
        if self.rng.bool() {
            self.rng.shuffle(&mut targets);
        }
        targets
    }
}

pub(super) fn with_model<R>(world: &mut World, f: impl FnOnce(&mut World, &mut Model) -> R) -> R {
    let mut model = world.remove_resource().unwrap();
    let result = f(world, &mut model);
    world.insert_resource(model);
    result
}

/// Compares long lists, and shows only where they part.
#[track_caller]
pub(super) fn same<T: PartialEq + Debug>(found: impl IntoIterator<Item = T>, expected: &[T]) {
    let found: Vec<T> = found.into_iter().collect();
    for at in 0..found.len().max(expected.len()) {
        assert_eq!(found.get(at), expected.get(at), "the world and the model differ at item {at}");
    }
}

/// What a filter means, one row at a time.
pub(super) trait Naive: QueryFilter + 'static {
    fn passes(row: &Row, since: u64) -> bool;
}

macro_rules! naive {
    ($([$($generics:tt)*] $Filter:ty, |$row:pat_param, $since:pat_param| $passes:expr;)*) => {$(
        impl<$($generics)*> Naive for $Filter {
            fn passes($row: &Row, $since: u64) -> bool {
                $passes
            }
        }
    )*};
}

naive! {
    [] (), |_, _| true;
    [T: Value] With<T>, |row, _| row[T::SLOT].is_some();
    [T: Value] Without<T>, |row, _| row[T::SLOT].is_none();
    [T: Value] Changed<T>, |row, since| row[T::SLOT].is_some_and(|held| held.changed > since);
    [T: Value] Added<T>, |row, since| row[T::SLOT].is_some_and(|held| held.added > since);
    [A: Naive, B: Naive] (A, B), |row, since| A::passes(row, since) && B::passes(row, since);
    [A: Naive, B: Naive] Or<(A, B)>, |row, since| A::passes(row, since) || B::passes(row, since);
}
