use std::collections::BTreeSet;

use abilitykit::ecs::*;
use abilitykit::save::{self, Format};

use super::game::{Game, Health, Order, Position, Stunned, registry};
use super::{FORMATS, replace, saved};

const VERSION_1: [&[u8]; 2] =
    [include_bytes!("../../data/world-v1.ron"), include_bytes!("../../data/world-v1.bin")];

fn losses(report: &LoadReport) -> Vec<String> {
    report.losses().iter().map(ToString::to_string).collect()
}

/// The fixtures and these hashes are kept for good: never make them anew.
#[test]
fn a_version_1_save_loads_and_plays_on() {
    for bytes in VERSION_1 {
        let mut game = Game::new(12);
        assert_eq!(game.load(LoadMode::Replace, bytes).unwrap().losses(), []);
        let loaded = game.hash();
        (100..110).for_each(|input| game.play(input));
        assert_eq!((loaded, game.hash()), (0x11F4_E347_B495_0B19, 0x3982_5816_64BD_941A));
    }
}

#[test]
fn text_loads_as_editors_save_it() {
    let text = str::from_utf8(VERSION_1[0]).unwrap();
    let hash = |text: &str| {
        let mut game = Game::new(12);
        game.load(LoadMode::Replace, text.as_bytes()).map(|_| game.hash()).unwrap()
    };
    let bare: String = text.lines().filter(|line| !line.starts_with("//")).collect();
    for edited in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), bare] {
        assert_eq!(hash(&edited), hash(text));
    }
    let wide: Vec<_> = "\u{feff}(".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(save::decode::<()>(&wide).unwrap_err().to_string().contains("UTF-16"));
}

#[test]
fn the_order_of_registration_does_not_matter() {
    let mut backward = SnapshotRegistry::new();
    backward.component::<Health>("health").unwrap().saved();
    backward.component::<Position>("position").unwrap().saved();
    for format in FORMATS {
        let (mut world, mut other) = (World::new(), World::new());
        let unit = world.spawn((Position(0.1), Health(3)));
        other.spawn((Health(0),));
        let _ = replace(&registry().unwrap(), &mut other, &saved(&backward, &mut world, format))
            .unwrap();
        assert_eq!((other.get(unit), other.get(unit)), (Ok(&Position(0.1)), Ok(&Health(3))));
    }
}

#[test]
fn a_merge_remaps_references_and_keeps_outside_ones_dead() {
    let mut registry = registry().unwrap();
    registry.resource::<BTreeSet<Entity>>("selection").unwrap().saved();
    for format in FORMATS {
        let mut camp = World::new();
        let [dead, gone, chief] = [1, 2, 3].map(|health| camp.spawn((Health(health),)));
        let guard = camp.spawn((Order::Patrol { posts: vec![Some(chief), Some(dead)] },));
        camp.despawn(dead).and(camp.despawn(gone)).unwrap();
        camp.insert_resource(BTreeSet::from([dead, gone, guard]));

        let mut world = World::new();
        let natives: Vec<_> = world.spawn_batch((0..10).map(|_| (Health(0),))).collect();
        assert!(natives.contains(&dead) && natives.contains(&chief));
        let bytes = saved(&registry, &mut camp, format);
        let report = save::load(&registry, &mut world, (), LoadMode::Merge, &bytes).unwrap();
        world.spawn_batch((0..2000).map(|_| (Health(0),)));

        let guard = report.entity(guard).unwrap();
        let Ok(Order::Patrol { posts }) = world.get(guard) else {
            panic!("the guard has no patrol")
        };
        assert_eq!(posts[0], report.entity(chief));
        assert_eq!(world.get(posts[0].unwrap()), Ok(&Health(3)));
        assert!(!world.contains(posts[1].unwrap()) && report.entity(dead).is_none());
        let selection = world.resource::<BTreeSet<Entity>>().unwrap();
        assert_eq!(selection.len(), 3);
        assert!(selection.iter().filter(|&&it| world.contains(it)).eq([&guard]));
        assert!(natives.iter().all(|&native| world.get(native) == Ok(&Health(0))));
    }
}

#[test]
fn a_merge_reports_the_resources_and_events_that_it_leaves_out() {
    let mut registry = SnapshotRegistry::new();
    registry.resource::<u8>("score").unwrap().saved();
    registry.event::<u8>("goal").unwrap().saved();
    let mut world = World::new();
    world.insert_resource(1u8);
    world.send_event(1u8);
    let bytes = saved(&registry, &mut world, Format::Binary);

    world.insert_resource(2u8);
    let report = save::load(&registry, &mut world, (), LoadMode::Merge, &bytes).unwrap();
    assert_eq!(world.resource(), Ok(&2u8));
    let expected = [
        "`goal`: pending events are not merged; there were 1",
        "`score`: the world keeps its own resource",
    ];
    assert_eq!(losses(&report), expected);
}

#[test]
fn a_resource_that_the_save_never_knew_stays() {
    let mut registry = SnapshotRegistry::new();
    registry.resource::<u8>("absent then").unwrap().saved();
    let bytes = saved(&registry, &mut World::new(), Format::Ron);

    registry.resource::<u16>("added since").unwrap().saved();
    let mut world = World::new();
    world.insert_resource(1u8);
    world.insert_resource(2u16);
    let _ = replace(&registry, &mut world, &bytes).unwrap();
    assert_eq!((world.resource::<u8>().ok(), world.resource()), (None, Ok(&2u16)));
}

#[test]
fn run_time_fields_are_matched_by_name() {
    let (registry, mut world) = (SnapshotRegistry::new(), World::new());
    let body = world.define("body", ["mass", "drag"]).unwrap();
    let (ball, mass) = (world.spawn(()), world.field_id(body, "mass").unwrap());
    world.insert_defined(ball, body).unwrap();
    *world.fields_mut([mass]).unwrap()[0].get_mut(ball).unwrap() = 4.5;
    let bytes = saved(&registry, &mut world, Format::Binary);

    let mut blank = World::new();
    assert_eq!(replace(&registry, &mut blank, &bytes).unwrap().losses(), []);
    assert_eq!(registry.diff(&world, &blank), Ok(vec![]));

    let mut later = World::new();
    let body = later.define("body", ["spin", "mass"]).unwrap();
    let report = replace(&registry, &mut later, &bytes).unwrap();
    assert_eq!(losses(&report), ["`body`: the field `drag` is no longer defined"]);
    let fields =
        ["spin", "mass"].map(|name| later.field(ball, later.field_id(body, name).unwrap()));
    assert_eq!(fields, [Ok(0.0), Ok(4.5)]);
}

#[test]
fn a_system_that_is_gone_is_reported() {
    let mut game = Game::new(12);
    game.scheduler.remove(game.scheduler.find("slow").unwrap()).unwrap();
    let report = game.load(LoadMode::Replace, VERSION_1[1]).unwrap();
    assert_eq!(report.losses().iter().map(|loss| &*loss.name).collect::<Vec<_>>(), ["slow"]);
}

#[test]
fn a_type_that_cannot_be_saved_or_loaded_is_named() {
    let mut world = World::new();
    let unit = world.spawn((Stunned, 1u8));
    let mut unsaved = registry().unwrap();
    unsaved.component::<u8>("byte").unwrap();
    assert_eq!(
        unsaved.save(&mut world, ()).unwrap_err(),
        SnapshotError::NoSave { name: "byte".into() }
    );

    world.remove_one::<u8>(unit).unwrap();
    for format in FORMATS {
        let bytes = saved(&unsaved, &mut world, format);
        let error = replace(&SnapshotRegistry::new(), &mut world, &bytes).unwrap_err();
        let expected =
            "the save holds the component `stunned`, which is not registered to be saved";
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn a_conversion_can_consult_the_world_report_and_refuse() {
    let mut registry = SnapshotRegistry::new();
    registry.ignore_resource::<u32>("cap").unwrap();
    registry.component::<Health>("health").unwrap().saved_as(
        |health, _| health.0,
        |health, loading| {
            let cap = *loading.world().resource::<u32>()?;
            if health > cap {
                loading.report(format_args!("{health} is above the cap"));
            }
            Ok::<_, MissingResource>(Health(health.min(cap)))
        },
    );
    let mut world = World::new();
    let unit = world.spawn((Health(9),));
    let bytes = saved(&registry, &mut world, Format::Binary);
    let error = replace(&registry, &mut world, &bytes).unwrap_err().to_string();
    assert!(error.starts_with("`health` could not be loaded: the world has no resource `u32`"));

    world.insert_resource(5u32);
    assert_eq!(
        losses(&replace(&registry, &mut world, &bytes).unwrap()),
        ["`health`: 9 is above the cap"]
    );
    assert_eq!(world.get(unit), Ok(&Health(5)));
}

#[test]
fn a_retired_slot_stays_retired() {
    let (registry, mut world) = (SnapshotRegistry::new(), World::new());
    world.spawn(());
    let text = String::from_utf8(saved(&registry, &mut world, Format::Ron)).unwrap();
    let old = text.replace("generation: 0", "generation: 2147483647");
    let _ = replace(&registry, &mut world, old.as_bytes()).unwrap();
    world.clear();

    let mut later = World::new();
    let _ = replace(&registry, &mut later, &saved(&registry, &mut world, Format::Binary)).unwrap();
    assert_eq!(later.spawn(()).index(), 1);
}

#[test]
fn a_field_that_is_left_out_is_refused_by_the_format_that_could_not_load_it() {
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Chest {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        key: Option<u8>,
    }
    let (mut registry, mut world) = (SnapshotRegistry::new(), World::new());
    registry.component::<Vec<Chest>>("chests").unwrap().saved();
    world.spawn((vec![Chest { key: Some(1) }],));
    let whole = saved(&registry, &mut world, Format::Binary);
    assert!(replace(&registry, &mut world, &whole).is_ok());

    let room = world.spawn((vec![Chest { key: None }],));
    let error = save::encode(&registry.save(&mut world, ()).unwrap(), Format::Binary).unwrap_err();
    assert!(error.to_string().contains("the field `key` is left out"), "{error}");
    let text = saved(&registry, &mut world, Format::Ron);
    let _ = replace(&registry, &mut world, &text).unwrap();
    assert_eq!(world.get(room), Ok(&vec![Chest { key: None }]));
}
