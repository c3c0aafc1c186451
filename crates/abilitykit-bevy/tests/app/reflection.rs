//! What an inspector or a scene sees, knowing only the type registry.

use abilitykit_bevy::ActorView;
use abilitykit_bevy::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, TypedReflectSerializer};
use serde::de::DeserializeSeed;

use crate::game::*;

#[test]
fn stats_tags_and_effects_are_read_through_reflection() {
    let mut app = app_with(plugin().inspectable(true));
    let hero = app.world_mut().spawn(NewActor::new().effect("daze").effect("hit")).id();
    app.update();

    let registry = app.world().resource::<AppTypeRegistry>().read();
    let component = registry.get_with_short_type_path("ActorView").unwrap();
    let view = component.data::<ReflectComponent>().unwrap().reflect(app.world().entity(hero));
    let view = TypedReflectSerializer::new(view.unwrap().as_partial_reflect(), &registry);
    let text = ron::to_string(&view).unwrap();
    for part in [
        r#"stats:{"health":90.0,"strength":10.0},maxes:{"health":100.0},enums:{"stance":"calm"}"#,
        r#"tags:["state","state.stun","state.stun.soft"]"#,
        r#"effects:[(name:"daze",source:Some("#,
        "stacks:1,suspended:false,left:Some((secs:1,nanos:0))",
    ] {
        assert!(text.contains(part), "{text} lacks {part}");
    }
}

#[test]
fn only_actors_that_ask_for_a_view_have_one_by_default() {
    let mut app = app();
    let (plain, watched) = (app.spawn(), app.spawn());
    app.world_mut().entity_mut(watched).insert(ActorView::default());
    app.update();
    assert_eq!(app.world().get::<ActorView>(plain), None);
    assert_eq!(app.world().get::<ActorView>(watched).unwrap().stats["health"], 100.0);
}

#[test]
fn a_scene_can_describe_a_new_actor() {
    let mut app = app();
    let text =
        r#"{ "abilitykit_bevy::NewActor": (bases: [("strength", 3.0)], effects: ["wait"]) }"#;
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let mut ron = ron::Deserializer::from_str(text).unwrap();
    let component = ReflectDeserializer::new(&registry.read()).deserialize(&mut ron).unwrap();
    let imp = app.world_mut().spawn_empty().insert_reflect(component).id();
    app.update();
    assert_eq!((app.stat(imp, "health"), app.effects(imp).len()), (30.0, 1));
}
