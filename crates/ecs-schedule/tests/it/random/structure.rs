//! Spawning, despawning, adding and removing: directly, and by command.

use ecs_core::{Bundle, Commands, Entity, EntityTag, Name, World};

use super::model::Model;
use super::values::{
    Boxed, DEFINED, Large, Marker, Pair, SLOTS, Small, Triple, Twin, Value, of_slot,
};

pub(super) fn change(world: &mut World, model: &mut Model) {
    if model.rows.len() < model.size / 2 {
        return (0..3).for_each(|_| spawn(world, model));
    }
    let (slot, targets) = (model.rng.usize(..SLOTS), model.targets(model.size / 2));
    match model.rng.u8(..41) {
        0..8 if model.rows.len() < model.size => spawn(world, model),
        0..12 => {
            for entity in targets {
                assert_eq!(world.despawn(entity).is_ok(), model.despawn(entity));
            }
            // Refill the holes before any reader has seen them.
            if model.rng.bool() {
                spawn(world, model);
            }
        }
        12..24 if slot == DEFINED => {
            for entity in targets {
                let done = world.insert_defined(entity, model.ids[slot]);
                assert_eq!(done.is_ok(), model.put(entity, slot, 0));
            }
        }
        12..24 => of_slot!(slot, insert(world, model, &targets)),
        24..30 if slot != DEFINED => of_slot!(slot, remove(world, model, &targets)),
        24..34 => {
            for entity in targets {
                let done = world.remove_by_id(entity, model.ids[slot]);
                assert_eq!(done.is_ok(), model.remove(entity, slot).is_some());
            }
        }
        34..37 => {
            for entity in targets {
                let n = model.rng.u32(..);
                let done = world.insert(entity, <(Boxed, Triple)>::make(n));
                assert_eq!(done.is_ok(), <(Boxed, Triple)>::note(model, entity, n));
            }
        }
        37..40 => {
            for entity in targets {
                let held = model.get(entity, Small::SLOT).zip(model.get(entity, Boxed::SLOT));
                let taken = world.remove::<(Small, Boxed)>(entity).ok();
                assert_eq!(taken.map(|(small, boxed)| (small.get(), boxed.get())), held);
                if held.is_some() {
                    model.remove(entity, Small::SLOT);
                    model.remove(entity, Boxed::SLOT);
                }
            }
        }
        _ => {
            world.clear();
            model.matching(|_| true).into_iter().for_each(|entity| assert!(model.despawn(entity)));
        }
    }
}

/// Records commands, each followed by one that does the same to the model.
pub(super) fn record(commands: &mut Commands, model: &mut Model) {
    let mut targets = model.targets(40);
    for _ in 0..targets.len() {
        let (entity, n) = (model.rng.choice(&targets).copied().unwrap(), model.rng.u32(..));
        let (mut target, slot) = (entity, model.rng.usize(..DEFINED));
        let mirror: fn(&mut Model, Entity, usize, u32) -> bool = match model.rng.u8(..6) {
            0 => {
                target = commands.spawn(<(Small, Triple)>::make(n));
                targets.push(target);
                |model, entity, _, n| {
                    model.spawn(entity);
                    <(Small, Triple)>::note(model, entity, n)
                }
            }
            1 => {
                commands.despawn(entity);
                |model, entity, _, _| model.despawn(entity)
            }
            2 => {
                commands.insert(entity, <(Large, Boxed)>::make(n));
                |model, entity, _, n| <(Large, Boxed)>::note(model, entity, n)
            }
            3 => {
                commands.remove::<(Boxed, Marker)>(entity);
                |model, entity, _, _| {
                    model.remove(entity, Boxed::SLOT);
                    model.remove(entity, Marker::SLOT);
                    model.rows.contains_key(&entity)
                }
            }
            4 => {
                fn insert<T: Value>(commands: &mut Commands, entity: Entity, n: u32) {
                    commands.insert_one(entity, T::new(n));
                }
                of_slot!(slot, insert(commands, entity, n));
                |model, entity, slot, n| of_slot!(slot, note(model, entity, n))
            }
            _ => {
                fn remove<T: Value>(commands: &mut Commands, entity: Entity) {
                    commands.remove_one::<T>(entity);
                }
                of_slot!(slot, remove(commands, entity));
                |model, entity, slot, _| {
                    model.remove(entity, slot);
                    model.rows.contains_key(&entity)
                }
            }
        };
        commands.run(move |world| {
            let model = world.resource_mut::<Model>().unwrap();
            if !mirror(model, target, slot, n) {
                model.skipped.push(target);
            }
        });
    }
}

fn spawn(world: &mut World, model: &mut Model) {
    match model.rng.u8(..9) {
        0 | 1 => spawn_many::<(Small, Triple)>(world, model),
        2 => spawn_many::<(Triple, Small)>(world, model),
        3 => spawn_many::<(Small, Triple, Large, Marker)>(world, model),
        4 => spawn_many::<(Small, Boxed, EntityTag)>(world, model),
        5 => spawn_many::<(Large, Boxed)>(world, model),
        6 => spawn_many::<(Triple, Name, EntityTag)>(world, model),
        7 => spawn_many::<(Twin, Pair)>(world, model),
        _ => spawn_many::<()>(world, model),
    }
}

fn spawn_many<B: Kind>(world: &mut World, model: &mut Model) {
    let first = model.rng.u32(..1 << 30);
    let len = model.rng.u32(..=model.size as u32 / 2) >> [0, 0, 4][model.rng.usize(..3)];
    let bundles = (first..first + len).map(B::make);
    let entities: Vec<_> = match model.rng.u8(..3) {
        0 => bundles.map(|bundle| world.spawn(bundle)).collect(),
        1 => world.spawn_batch(bundles).collect(),
        // Without a size hint, the batch starts in shared and packed pages.
        _ => world.spawn_batch(bundles.filter(|_| true)).collect(),
    };
    assert_eq!(entities.len(), len as usize);
    for (entity, n) in entities.into_iter().zip(first..) {
        model.spawn(entity);
        B::note(model, entity, n);
    }
}

fn insert<T: Value>(world: &mut World, model: &mut Model, targets: &[Entity]) {
    for &entity in targets {
        let n = model.rng.u32(..);
        assert_eq!(world.insert_one(entity, T::new(n)).is_ok(), note::<T>(model, entity, n));
    }
}

fn remove<T: Value>(world: &mut World, model: &mut Model, targets: &[Entity]) {
    for &entity in targets {
        let taken = world.remove_one::<T>(entity).ok();
        assert_eq!(taken.map(|value| value.get()), model.remove(entity, T::SLOT));
    }
}

/// Tells the model that `entity` got `T::new(n)`. Returns whether it is alive.
pub(super) fn note<T: Value>(model: &mut Model, entity: Entity, n: u32) -> bool {
    model.put(entity, T::SLOT, T::new(n).get())
}

/// A bundle of values that all hold one number.
trait Kind: Bundle {
    fn make(n: u32) -> Self;

    /// As [`note`].
    fn note(model: &mut Model, entity: Entity, n: u32) -> bool;
}

macro_rules! kind {
    ($(($($T:ident)*))*) => {$(
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($T: Value),*> Kind for ($($T,)*) {
            fn make(n: u32) -> Self {
                ($($T::new(n),)*)
            }

            fn note(model: &mut Model, entity: Entity, n: u32) -> bool {
                $(note::<$T>(model, entity, n);)*
                model.rows.contains_key(&entity)
            }
        }
    )*};
}

kind!(() (A B) (A B C) (A B C D));
