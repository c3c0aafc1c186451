//! Areas.

use abilitykit_bevy::effects::EffectError;
use abilitykit_bevy::prelude::*;
use abilitykit_bevy::{Near, nearest};
use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;

use crate::game::*;

#[derive(Component)]
struct At(f32, f32);

#[derive(Component, PartialEq)]
struct Team(u8);

/// Rules whose `blast` marks what this `Near` finds.
fn blast_rules(near: &str) -> Rules {
    let rules = format!(
        r#"(pools: {{ "health": (max: 9) }}, effects: {{
            "blast": (triggers: [(on: Apply, apply: "mark", to: Near({near}))]),
            "fuse": (duration: 1, on_expiry: ["blast"]),
            "mark": (duration: 9),
        }})"#
    );
    Rules::from_ron(&rules).unwrap()
}

fn blast_plugin(near: &str) -> GameplayPlugin {
    let plugin = GameplayPlugin::with_rules(blast_rules(near));
    plugin.answer_near(nearest::<At, Team>(|at| [at.0, at.1, 0.0]))
}

fn blasting(near: &str) -> App {
    app_with(blast_plugin(near))
}

fn place(app: &mut App, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn((NewActor::new(), bundle)).id()
}

/// Who was marked, in order.
fn marked(app: &mut App) -> Vec<Entity> {
    let mark = app.world().resource::<Engine>().rules().effect("mark").ok();
    let mut messages = app.world_mut().resource_mut::<Messages<GameplayEvent>>();
    let is_mark = |event: &GameplayEvent| {
        event.effect == mark && matches!(event.kind, EventKind::Applied { .. })
    };
    messages.drain().filter(is_mark).map(|event| event.target).collect()
}

#[test]
fn the_ready_answer_lists_a_set_within_range_nearest_first() {
    for (set, expected) in [("enemies", &[3, 1, 0][..]), ("allies", &[2]), ("all", &[3, 2, 1, 0])] {
        let mut app = blasting(&format!(r#"set: "{set}", range: 5"#));
        let mage = place(&mut app, (At(100.0, 0.0), Team(0)));
        let target = place(&mut app, (At(0.0, 0.0), Team(1)));
        let others = [
            place(&mut app, (At(3.0, 4.0), Team(1))),
            place(&mut app, (At(-3.0, 0.0), Team(2))),
            place(&mut app, (At(2.0, 0.0), Team(0))),
            place(&mut app, At(1.0, 0.0)),
            place(&mut app, (At(3.0, 4.1), Team(1))),
            place(&mut app, (At(f32::NAN, 0.0), Team(1))),
            place(&mut app, (At(1.0, 0.0), Team(1), Disabled)),
            place(&mut app, Team(1)),
        ];
        app.apply("blast", target, mage);
        assert_eq!(marked(&mut app), expected.iter().map(|&n| others[n]).collect::<Vec<_>>());
    }
}

#[test]
fn a_readers_preview_asks_too() {
    let mut app = blasting(r#"set: "all", of: Source, range: 1"#);
    let [mage, close, far] = [0.0, 1.0, 2.0].map(|x| place(&mut app, At(x, 0.0)));
    let marks = move |reader: GameplayReader| {
        [close, far].map(|target| {
            let preview = reader.preview(Application::new("blast", target).source(mage)).unwrap();
            preview.events.iter().any(|event| event.effect == reader.rules().effect("mark").ok())
        })
    };
    assert_eq!(app.world_mut().run_system_once::<_, [bool; 2], _>(marks).unwrap(), [true, false]);
}

#[test]
fn a_tie_goes_by_the_order_of_spawning_and_not_by_entity_or_archetype() {
    let mut app = blasting(r#"set: "all""#);
    let mage = place(&mut app, At(0.0, 0.0));
    let entities = [(); 4].map(|()| app.world_mut().spawn(At(1.0, 0.0)).id());
    let order = [2, 0, 3, 1].map(|n| entities[n]);
    order.iter().for_each(|&own| _ = app.world_mut().entity_mut(own).insert(NewActor::new()));
    app.world_mut().entity_mut(order[0]).insert(Name::new("moved"));
    app.apply("blast", mage, mage);
    assert_eq!(marked(&mut app), order);
}

#[test]
fn an_area_that_time_sets_off_sees_where_actors_are_at_that_moment() {
    let mut app = blasting(r#"set: "all", range: 1"#);
    app.add_systems(Update, |mut runners: Query<&mut At, With<Team>>| {
        runners.iter_mut().for_each(|mut at| at.0 = 10.0 - at.0);
    });
    let bomb = place(&mut app, At(0.0, 0.0));
    let [_leaving, coming] = [0.0, 10.0].map(|x| place(&mut app, (At(x, 0.0), Team(0))));
    app.apply("fuse", bomb, bomb);
    app.world_mut().run_schedule(Update);
    app.update();
    assert_eq!(marked(&mut app), [coming]);
}

#[test]
fn the_games_own_function_reads_resources_queries_and_actors() {
    #[derive(Resource)]
    struct Party(Vec<Entity>);

    fn wounded(near: Near, party: Res<Party>, away: Query<&At>) -> Option<Vec<Entity>> {
        let members = party.0.iter().copied().filter(|&member| !away.contains(member));
        let wounded = members.filter(|&own| near.actor(own).is_some_and(|it| it["health"] < 9.0));
        (near.set == "wounded").then(|| wounded.collect())
    }

    let mut app = app_with(blast_plugin(r#"set: "wounded""#).answer_near(wounded));
    let [priest, well, hurt] = [(); 3].map(|()| app.spawn());
    let away = place(&mut app, At(0.0, 0.0));
    let blast = |gameplay: &mut Gameplay| gameplay.apply(Application::new("blast", priest));

    // Until its resource exists, all else works.
    app.update();
    app.world_mut().gameplay(|own| [hurt, away].map(|id| own.change(id, "health", -1.0).unwrap()));
    assert!(app.world_mut().gameplay(blast).unwrap().is_err());
    assert!(logged("answers `Near` cannot run").is_some());

    app.insert_resource(Party(vec![well, hurt, away])).apply("blast", priest, priest);
    assert_eq!(marked(&mut app), [hurt]);
}

#[test]
#[should_panic(expected = "B0001")]
fn a_system_cannot_have_gameplay_and_write_to_what_the_answer_reads() {
    let mut app = blasting(r#"set: "all""#);
    let mut initialize = |mut system: Box<dyn System<In = (), Out = ()>>| {
        system.initialize(app.world_mut());
    };
    initialize(Box::new(IntoSystem::into_system(|_: Gameplay, _: Query<&mut At>| {})));
}

#[test]
fn a_system_can_have_gameplay_and_move_what_is_no_actor() {
    let mut app = blasting(r#"set: "all""#);
    let [mage, orc] = [0.0, 1.0].map(|x| place(&mut app, At(x, 0.0)));
    app.world_mut().spawn(At(0.0, 0.0));
    let fly = move |mut gameplay: Gameplay, mut arrow: Single<&mut At, Without<Actor>>| {
        arrow.0 += 1.0;
        gameplay.apply(Application::new("blast", mage)).unwrap();
    };
    app.add_systems(Update, fly).update();
    assert_eq!(marked(&mut app), [orc]);
}

#[test]
fn a_param_set_lets_one_system_move_actors_and_then_ask() {
    let mut app = blasting(r#"set: "all", range: 1"#);
    let [mage, orc] = [0.0, 9.0].map(|x| place(&mut app, At(x, 0.0)));
    let blink = move |mut both: ParamSet<(Query<&mut At>, Gameplay)>| {
        both.p0().get_mut(mage).unwrap().0 = 8.0;
        both.p1().apply(Application::new("blast", mage)).unwrap();
    };
    app.add_systems(Update, blink).update();
    assert_eq!(marked(&mut app), [orc]);
}

#[test]
fn a_set_that_the_answer_does_not_know_is_an_error() {
    let mut app = blasting(r#"set: "pets""#);
    let mage = place(&mut app, At(0.0, 0.0));
    let result = app.world_mut().gameplay(|own| own.apply(Application::new("blast", mage)));
    assert!(matches!(result, Some(Err(EffectError::UnknownSet(..)))));
}

#[test]
fn an_observer_asks_too_and_one_that_is_older_than_the_plugin_is_told_why_it_cannot() {
    let blast = |added: On<Add<Name>>, mut gameplay: Gameplay| {
        gameplay.apply(Application::new("blast", added.entity)).ok();
    };
    let mut app = App::new();
    app.add_observer(blast).add_plugins(blast_plugin(r#"set: "all""#)).add_observer(blast);
    keep_log();
    let [bomb, orc] = [0.0, 1.0].map(|x| place(&mut app, At(x, 0.0)));
    app.world_mut().entity_mut(bomb).insert(Name::new("lit"));
    assert_eq!(marked(&mut app), [orc]);
    assert!(logged("add it after `GameplayPlugin`").is_some());
}

#[test]
fn a_starting_effect_finds_who_is_near() {
    let mut app = blasting(r#"set: "all", range: 2"#);
    let [close, _] = [1.0, 3.0].map(|x| place(&mut app, At(x, 0.0)));
    app.world_mut().spawn((NewActor::new().effect("blast"), At(0.0, 0.0)));
    assert_eq!(marked(&mut app), [close]);
}

#[test]
fn rules_with_an_area_and_no_answer_are_warned_of_at_once() {
    _ = app_with(GameplayPlugin::with_rules(blast_rules(r#"set: "bystanders""#)));
    assert!(logged("`bystanders`").unwrap().contains("answer_near"));
}
