//! Parents and children: examples, and random operations against a naive model.

use std::collections::BTreeMap;

use ecs_core::{
    Checkpoint, Entity, EntityError, ExclusiveError, Name, Parent, SnapshotRegistry, World,
};

use crate::support::{Health, panic_of};

fn children(world: &World, parent: Entity) -> Vec<Entity> {
    world.hierarchy().children(parent).collect()
}

/// Each live entity, with its children in order.
#[derive(Clone, Default)]
struct Model(BTreeMap<Entity, Vec<Entity>>);

impl Model {
    fn parent(&self, child: Entity) -> Option<Entity> {
        self.0.iter().find(|(_, children)| children.contains(&child)).map(|(&parent, _)| parent)
    }

    fn subtree(&self, root: Entity) -> Vec<Entity> {
        let below = self.0.get(&root).into_iter().flatten().flat_map(|&child| self.subtree(child));
        [root].into_iter().chain(below).collect()
    }

    fn detach(&mut self, child: Entity) {
        self.0.values_mut().for_each(|children| children.retain(|&other| other != child));
    }

    fn attach(&mut self, child: Entity, parent: Entity) -> bool {
        let alive = self.0.contains_key(&child) && self.0.contains_key(&parent);
        let allowed = alive && !self.subtree(child).contains(&parent);
        if allowed {
            self.detach(child);
            self.0.entry(parent).or_default().push(child);
        }
        allowed
    }

    fn spawn(&mut self, child: Entity, parent: Entity) {
        assert!(self.0.insert(child, Vec::new()).is_none());
        self.attach(child, parent);
    }

    fn despawn(&mut self, root: Entity) {
        self.detach(root);
        self.subtree(root).iter().for_each(|gone| drop(self.0.remove(gone)));
    }

    fn check(&self, world: &World) {
        assert!(world.entities().eq(self.0.keys().copied()));
        for (&entity, expected) in &self.0 {
            let (hierarchy, parent) = (world.hierarchy(), self.parent(entity));
            assert_eq!(&children(world, entity), expected);
            assert_eq!(world.get::<Parent>(entity).ok().map(|link| link.get()), parent);
            let ancestors = std::iter::successors(parent, |&above| self.parent(above));
            assert!(hierarchy.ancestors(entity).eq(ancestors));
            assert!(hierarchy.descendants(entity).eq(self.subtree(entity).into_iter().skip(1)));
        }
    }
}

#[test]
fn random_operations_agree_with_a_naive_model() {
    let registry = SnapshotRegistry::new();
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut world, mut model) = (World::new(), Model::default());
        let mut kept = [(); 2].map(|()| (Checkpoint::new(), None));
        let mut seen = vec![Entity::DANGLING];
        for _ in 0..200 {
            // Mostly live handles, and now and then a stale one.
            let mut pick = || {
                let live = rng.choice(model.0.keys()).filter(|_| rng.u8(..8) > 0);
                *live.unwrap_or(&seen[rng.usize(..seen.len())])
            };
            let (a, b) = (pick(), pick());
            seen.push(a);
            let (link, (checkpoint, then)) = (Parent::new(b), &mut kept[rng.usize(..2)]);
            let parent_lives = world.contains(b);
            match rng.u8(..17) {
                0 => model.spawn(world.spawn(()), Entity::DANGLING),
                1 | 2 => {
                    model.spawn(world.spawn((link,)), b);
                    assert_eq!(world.flush().len() == 0, parent_lives);
                }
                3 if parent_lives => {
                    world.spawn_batch([(link,); 3]).for_each(|child| model.spawn(child, b));
                }
                4 => {
                    let child = world.commands().spawn((link,));
                    assert_eq!(world.flush().len() == 0, parent_lives);
                    if parent_lives {
                        model.spawn(child, b);
                    }
                }
                5 | 6 => assert_eq!(world.insert_one(a, link).is_ok(), model.attach(a, b)),
                7 => {
                    assert_eq!(world.insert(a, (Name::new("a"), link)).is_ok(), model.attach(a, b));
                }
                8 => {
                    let id = world.component_id::<Parent>();
                    match rng.u8(..5) {
                        0 => drop(world.remove_one::<Parent>(a)),
                        1 => drop(world.remove::<(Parent,)>(a)),
                        2 => drop(world.remove_by_id(a, id)),
                        3 => world.commands().remove_one::<Parent>(a),
                        _ => world.commands().remove::<(Health, Parent)>(a),
                    }
                    world.flush();
                    model.detach(a);
                }
                9 => assert!(world.remove::<(Parent, Health)>(a).is_err()),
                10 => {
                    assert_eq!(world.despawn(a).is_ok(), model.0.contains_key(&a));
                    model.despawn(a);
                }
                11 => {
                    checkpoint.capture(&registry, &mut world, ()).unwrap();
                    *then = Some((model.clone(), registry.hash(&world).unwrap()));
                }
                12 if let Some((then, hash)) = then => {
                    checkpoint.restore(&registry, &mut world, ()).unwrap();
                    assert_eq!(registry.hash(&world).unwrap(), *hash);
                    model = then.clone();
                }
                13 if rng.u8(..10) == 0 => {
                    world.clear();
                    model.0.clear();
                }
                #[cfg(feature = "serde")]
                14 => {
                    let (hash, text) = (registry.hash(&world).unwrap(), saves::text(&mut world));
                    let _ = world.despawn(a);
                    assert_eq!(
                        saves::load(&mut world, ecs_core::LoadMode::Replace, &text).losses(),
                        []
                    );
                    assert_eq!(registry.hash(&world).unwrap(), hash);
                }
                #[cfg(feature = "serde")]
                15 if world.len() < 12 => {
                    let text = saves::text(&mut world);
                    let report = saves::load(&mut world, ecs_core::LoadMode::Merge, &text);
                    let new = |saved: &Entity| report.entity(*saved).unwrap();
                    for (parent, children) in model.0.clone() {
                        model.0.insert(new(&parent), children.iter().map(new).collect());
                    }
                }
                _ => {}
            }
            model.check(&world);
        }
    }
}

#[test]
fn a_refused_link_names_both_entities_and_changes_nothing() {
    let mut world = World::new();
    let (ship, gone) = (world.spawn(()), world.spawn(()));
    let mast = world.spawn((Parent::new(ship),));
    world.despawn(gone).unwrap();

    let cycle = world.insert(ship, (Health(1), Parent::new(mast))).unwrap_err();
    let text = "entity 0v0 cannot be a child of 2v0, as it would be its own ancestor";
    assert_eq!(cycle.to_string(), text);
    let dead = world.insert_one(mast, Parent::new(gone)).unwrap_err();
    assert_eq!(dead.to_string(), "entity 2v0 cannot be a child of 1v0, which is not alive");
    assert!(!world.has::<Health>(ship) && children(&world, ship) == [mast]);
}

#[test]
fn a_link_cannot_change_behind_the_hierarchy() {
    let mut world = World::new();
    let ship = world.spawn(());
    let mast = world.spawn((Parent::new(ship),));
    assert_eq!(world.get_mut::<Parent>(mast).unwrap_err(), EntityError::ParentBorrowed);
    assert_eq!(World::new().exclusive::<(Parent, Health)>(), Err(ExclusiveError::Parent));
}

#[test]
fn the_hash_follows_the_order_of_children_and_not_how_it_came_about() {
    let hash = |moves: &[usize]| {
        let mut world = World::new();
        let all: Vec<_> = world.spawn_batch([(); 3]).collect();
        moves.iter().for_each(|&at| world.insert_one(all[at], Parent::new(all[0])).unwrap());
        SnapshotRegistry::new().hash(&world).unwrap()
    };
    assert_eq!(hash(&[1, 2]), hash(&[2, 1, 2]));
    assert_ne!(hash(&[1, 2]), hash(&[2, 1]));
}

#[test]
fn a_panic_while_a_subtree_goes_leaves_a_whole_tree() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("boom");
        }
    }
    let mut world = World::new();
    let ship = world.spawn(());
    let [_, bomb, last] = [(); 3].map(|()| world.spawn((Parent::new(ship),)));
    world.insert_one(bomb, Bomb).unwrap();

    assert_eq!(panic_of(|| world.despawn(ship)), "boom");
    assert_eq!(children(&world, ship), [last]);
    world.despawn(ship).unwrap();
    assert!(world.entities().eq([bomb]) && !world.has::<Parent>(bomb));
}

#[test]
fn a_chain_100_000_deep_needs_no_stack() {
    const DEPTH: usize = 100_000;
    let test = || {
        let (mut world, registry) = (World::new(), SnapshotRegistry::new());
        // Half is built downwards and half upwards: neither may walk the chain for each link.
        let all: Vec<_> = world.spawn_batch([(); DEPTH]).collect();
        for at in (DEPTH / 2..DEPTH).chain((1..DEPTH / 2).rev()) {
            world.insert_one(all[at], Parent::new(all[at - 1])).unwrap();
        }
        let (root, leaf) = (all[0], all[DEPTH - 1]);
        assert!(matches!(
            world.insert_one(root, Parent::new(leaf)),
            Err(EntityError::Cycle { .. })
        ));

        let mut checkpoint = Checkpoint::new();
        checkpoint.capture(&registry, &mut world, ()).unwrap();
        let copy = world.clone_entity(root).unwrap();
        world.despawn(root).unwrap();
        assert_eq!([world.len(), world.hierarchy().descendants(copy).count() + 1], [DEPTH; 2]);

        checkpoint.restore(&registry, &mut world, ()).unwrap();
        #[cfg(feature = "serde")]
        {
            let text = saves::text(&mut world);
            assert_eq!(saves::load(&mut world, ecs_core::LoadMode::Replace, &text).losses(), []);
        }
        assert!(world.hierarchy().ancestors(leaf).eq(all.iter().rev().skip(1).copied()));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[cfg(feature = "serde")]
mod saves {
    use ecs_core::{LoadMode, LoadReport};

    use super::*;

    pub(super) fn text(world: &mut World) -> String {
        serde_json::to_string(&SnapshotRegistry::new().save(world, ()).unwrap()).unwrap()
    }

    pub(super) fn load(world: &mut World, mode: LoadMode, text: &str) -> LoadReport {
        let mut text = serde_json::Deserializer::from_str(text);
        SnapshotRegistry::new().stage(world, mode, &mut text).unwrap().commit(())
    }

    #[test]
    fn a_link_that_a_merge_gives_to_a_running_entity_moves_it() {
        #[derive(Clone)]
        struct Captain(Entity);

        let mut world = World::new();
        let dock = world.spawn(());
        let sailor = world.spawn((Parent::new(dock),));
        let mut registry = SnapshotRegistry::new();
        registry.resource::<Captain>("captain").unwrap().saved_as(
            |captain, _| captain.0,
            move |captain, load| {
                load.insert(sailor, Parent::new(captain)).map(|()| Captain(captain))
            },
        );
        let mut ship = World::new();
        let captain = ship.spawn(());
        ship.insert_resource(Captain(captain));
        let text = serde_json::to_string(&registry.save(&mut ship, ()).unwrap()).unwrap();

        let mut text = serde_json::Deserializer::from_str(&text);
        let report = registry.stage(&mut world, LoadMode::Merge, &mut text).unwrap().commit(());
        let captain = report.entity(captain).unwrap();
        assert_eq!(world.get(sailor), Ok(&Parent::new(captain)));
        assert_eq!([children(&world, dock), children(&world, captain)], [vec![], vec![sailor]]);
    }

    #[test]
    fn a_bad_link_in_an_edited_save_is_reported_and_the_rest_loads() {
        let mut world = World::new();
        let [ship, mast, flag] = [(); 3].map(|()| world.spawn(()));
        world.insert_one(mast, Parent::new(ship)).unwrap();
        world.insert_one(flag, Parent::new(mast)).unwrap();
        let saved = text(&mut world).replace("\"order\":0", &format!("\"order\":{}", u64::MAX));

        for (parent, cause) in [("2v0", "its own ancestor"), ("9v0", "not alive")] {
            let report = load(&mut world, LoadMode::Replace, &saved.replace("0v0", parent));
            let [loss] = report.losses() else { panic!("{report:?}") };
            assert!(loss.name == "ecs.parent" && loss.what.contains(cause), "{loss}");
            assert_eq!(world.entities().filter(|&it| world.has::<Parent>(it)).count(), 1);
            world.spawn_batch([(Parent::new(mast),), (Parent::new(flag),)]);
            assert_eq!((world.flush().count(), world.len()), (0, 5));
        }
    }
}
