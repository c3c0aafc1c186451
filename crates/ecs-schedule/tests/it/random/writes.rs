//! Every way to write a value.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use ecs_core::{Entity, Mut, World};
use ecs_query::{Or, Query, QueryFilter, With, Without, WorldQueries};

use super::model::{Model, Naive, same};
use super::structure::note;
use super::values::{Boxed, DEFINED, Large, Marker, SLOTS, Small, Triple, Twin, Value, of_slot};

pub(super) fn write(world: &mut World, model: &mut Model) {
    let slot = model.rng.usize(..SLOTS);
    match model.rng.u8(..8) {
        0..5 if slot == DEFINED => fields(world, model),
        0..3 => of_slot!(slot, whole(world, model)),
        3 | 4 => of_slot!(slot, by_handle(world, model)),
        5 => {
            for entity in model.targets(100) {
                let value = model.get(entity, slot);
                let marked = value.is_some_and(|value| model.put(entity, slot, value));
                assert_eq!(world.mark_changed(entity, model.ids[slot]).is_ok(), marked);
            }
        }
        6 if model.rng.bool() => side_by_side(world, model),
        6 => under_guards(world, model),
        _ => with_options(world, model),
    }
}

/// Checks the matches of `query`, and writes some of them through one of its methods.
pub(super) fn through<T: Value, F: Naive>(
    query: &mut Query<(Entity, &mut T), F>,
    model: &mut Model,
    since: u64,
) {
    let expected = model.matching(|row| row[T::SLOT].is_some() && F::passes(row, since));
    assert_eq!((query.len(), query.is_empty()), (expected.len(), expected.is_empty()));
    same(query.entities(), &expected);
    for entity in model.targets(20) {
        assert_eq!(query.contains(entity), expected.binary_search(&entity).is_ok());
    }

    let (mut choice, way) = (Choice::new(model), model.rng.u8(..7));
    let seen = Seen::new(expected.len());
    let visit = |(entity, mut value): (Entity, Mut<T>)| {
        seen.push(entity, value.get());
        choice.write(entity, &mut value);
    };
    match way {
        0 => query.iter_mut().for_each(visit),
        // The guards outlive the iterator, and are written in reverse.
        1 => query.iter_mut().collect::<Vec<_>>().into_iter().rev().for_each(visit),
        2 => expected.iter().for_each(|&entity| visit(query.get_mut(entity).unwrap())),
        3 => {
            let (pairs, rest) = expected.as_chunks::<2>();
            for &pair in pairs {
                query.get_many_mut(pair).unwrap().into_iter().for_each(visit);
            }
            rest.iter().for_each(|&entity| visit(query.get_mut(entity).unwrap()));
        }
        4 => query.par_for_each(visit),
        5 => {
            choice.one_in = 1;
            slices(query, choice, &seen);
        }
        _ => query.for_each(visit),
    }
    let mut seen = seen.into_vec();
    if matches!(way, 1 | 4) {
        seen.sort_unstable();
    }
    let before = expected.iter().map(|&entity| (entity, model.get(entity, T::SLOT).unwrap()));
    same(seen, &before.collect::<Vec<_>>());
    expected.iter().for_each(|&entity| choice.note::<T>(model, entity));
}

fn slices<T: Value, F: QueryFilter>(
    query: &mut Query<(Entity, &mut T), F>,
    choice: Choice,
    seen: &Seen,
) {
    query.for_each_slice(|(entities, values)| {
        assert_eq!(entities.len(), values.len());
        for (entity, value) in entities.zip(values) {
            seen.push(entity, value.get());
            *value = T::new(choice.of(entity).unwrap());
        }
    });
}

fn whole<T: Value>(world: &mut World, model: &mut Model) {
    through::<T, ()>(&mut world.query(), model, 0);
}

/// Two live queries that write one column, and so share its stamps.
fn side_by_side(world: &mut World, model: &mut Model) {
    type Half<F> = Query<'static, (Entity, &'static mut Small), F>;
    type Rest = (Without<Boxed>, Or<(With<Triple>, Without<Marker>)>);
    let (mut boxed, mut rest) = world.params::<(Half<With<Boxed>>, Half<Rest>)>().unwrap();
    through(&mut boxed, model, 0);
    through(&mut rest, model, 0);
    through(&mut boxed, model, 0);
}

/// Writes one column while guards on another are held. If they are exclusive, they share their stamps.
fn under_guards(world: &mut World, model: &mut Model) {
    type All<T> = Query<'static, (Entity, &'static mut T)>;
    let (mut twins, mut smalls) = world.params::<(All<Twin>, All<Small>)>().unwrap();
    let (guards, choice): (Vec<_>, _) = (twins.iter_mut().collect(), Choice::new(model));
    through(&mut smalls, model, 0);
    for (entity, mut twin) in guards {
        choice.write(entity, &mut twin);
        choice.note::<Twin>(model, entity);
    }
}

/// Several columns in one loop, which may be in different forms.
fn with_options(world: &mut World, model: &mut Model) {
    type Item<'a> = (Entity, Mut<'a, Small>, Option<(Mut<'a, Large>, &'a Triple)>);
    let choices = [Choice::new(model), Choice::new(model)];
    let way = model.rng.u8(..3);
    let both = |entity| model.get(entity, Large::SLOT).zip(model.get(entity, Triple::SLOT));
    let visit = |(entity, mut small, others): Item| {
        assert_eq!(Some(small.get()), model.get(entity, Small::SLOT));
        assert_eq!(
            others.as_ref().map(|(large, triple)| (large.get(), triple.get())),
            both(entity)
        );
        choices[0].write(entity, &mut small);
        if let Some((mut large, _)) = others {
            choices[1].write(entity, &mut large);
        }
    };
    let mut query = world.query::<(Entity, &mut Small, Option<(&mut Large, &Triple)>)>();
    match way {
        0 => query.for_each(visit),
        1 => query.par_for_each(visit),
        _ => query.into_iter().for_each(visit),
    }
    for (entity, _) in model.values(Small::SLOT) {
        choices[0].note::<Small>(model, entity);
        if model.get(entity, Large::SLOT).and(model.get(entity, Triple::SLOT)).is_some() {
            choices[1].note::<Large>(model, entity);
        }
    }
}

fn by_handle<T: Value>(world: &mut World, model: &mut Model) {
    for entity in model.targets(200) {
        let held = model.get(entity, T::SLOT);
        let guard = match model.rng.u8(..3) {
            0 => world.get_mut::<T>(entity),
            1 => world.get_many_mut([entity]).map(|[guard]| guard),
            _ => world.query_one::<&mut T>(entity),
        };
        assert_eq!(guard.as_ref().ok().map(|guard| guard.get()), held);
        let (Ok(mut guard), Some(held)) = (guard, held) else { continue };
        let n = if model.rng.bool() { held } else { model.rng.u32(..) };
        match model.rng.u8(..5) {
            0 => *guard = T::new(n),
            1 => *guard.into_inner() = T::new(n),
            2 => {
                *guard.unmarked() = T::new(n);
                guard.mark_changed();
            }
            3 if guard.set_if_different(T::new(n)) => assert_ne!(T::new(n).get(), held),
            _ => continue,
        }
        note::<T>(model, entity, n);
    }
}

fn fields(world: &mut World, model: &mut Model) {
    let [mut plus, mut minus] = world.fields_mut(model.fields).unwrap();
    for entity in model.targets(model.size) {
        assert_eq!(plus.get(entity).ok(), model.get(entity, DEFINED).map(f64::from));
        if let (Ok(mut plus), Ok(mut minus)) = (plus.get_mut(entity), minus.get_mut(entity))
            && model.rng.bool()
        {
            let n = model.rng.u32(..);
            (*plus, *minus) = (f64::from(n), -f64::from(n));
            model.put(entity, DEFINED, n);
        }
    }
}

/// What a loop was shown. A lock would order the threads, and so hide races from the sanitizer.
struct Seen {
    items: Vec<[AtomicU64; 2]>,
    len: AtomicUsize,
}

impl Seen {
    fn new(most: usize) -> Self {
        Self { items: (0..most).map(|_| Default::default()).collect(), len: AtomicUsize::new(0) }
    }

    fn push(&self, entity: Entity, value: u32) {
        let item = &self.items[self.len.fetch_add(1, Relaxed)];
        item[0].store(entity.to_bits(), Relaxed);
        item[1].store(value.into(), Relaxed);
    }

    fn into_vec(self) -> Vec<(Entity, u32)> {
        let items = self.items.into_iter().take(self.len.into_inner());
        let items = items.map(|item| item.map(AtomicU64::into_inner));
        items.map(|[bits, value]| (Entity::from_bits(bits).unwrap(), value as u32)).collect()
    }
}

/// Which entities a loop writes, and what, whatever the order and the thread.
#[derive(Clone, Copy)]
struct Choice {
    salt: u64,
    one_in: u32,
}

impl Choice {
    fn new(model: &mut Model) -> Self {
        Self { salt: model.rng.u64(..), one_in: [1, 2, 50, 2_000, u32::MAX][model.rng.usize(..5)] }
    }

    fn of(self, entity: Entity) -> Option<u32> {
        let mut rng = fastrand::Rng::with_seed(self.salt ^ entity.to_bits());
        (rng.u32(..self.one_in) == 0).then(|| rng.u32(..))
    }

    fn write<T: Value>(self, entity: Entity, value: &mut Mut<T>) {
        if let Some(n) = self.of(entity) {
            **value = T::new(n);
        }
    }

    fn note<T: Value>(self, model: &mut Model, entity: Entity) {
        if let Some(n) = self.of(entity) {
            note::<T>(model, entity, n);
        }
    }
}
