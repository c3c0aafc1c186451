//! Components defined at run time.

use ecs_core::{EntityError, FieldError, World};

use crate::support::Health;

#[test]
fn each_field_keeps_its_own_values() {
    let mut world = World::new();
    let body = world.define("body", ["x", "y"]).unwrap();
    let [x, y] = ["x", "y"].map(|name| world.field_id(body, name).unwrap());
    let all: Vec<_> = world.spawn_batch((0..1500).map(|_| ())).collect();
    for &entity in all.iter().rev() {
        world.insert_defined(entity, body).unwrap();
        *world.field_mut(entity, x).unwrap() = entity.index().into();
    }
    for entity in all {
        let expected = (Ok(entity.index().into()), Ok(0.0));
        assert_eq!((world.field(entity, x), world.field(entity, y)), expected);
    }
    assert_eq!((world.defined("body"), world.component_name(body)), (Some(body), Some("body")));
    assert!(world.field_names(body).eq(["x", "y"]) && x.component() == body);
}

#[test]
fn writing_a_field_marks_its_component_and_inserting_again_zeroes_it() {
    let mut world = World::new();
    let body = world.define("body", ["x"]).unwrap();
    let (x, ball) = (world.field_id(body, "x").unwrap(), world.spawn(()));
    world.insert_defined(ball, body).unwrap();

    let before = world.advance_tick();
    assert!(!world.field_mut(ball, x).unwrap().set_if_different(0.0));
    assert!(!world.changed_since(ball, body, before));
    *world.field_mut(ball, x).unwrap() = 2.0;
    assert!(world.changed_since(ball, body, before));

    world.insert_defined(ball, body).unwrap();
    assert_eq!((world.field(ball, x), world.added_since(ball, body, before)), (Ok(0.0), false));
}

#[test]
fn a_component_without_fields_is_a_marker() {
    let mut world = World::new();
    let (frozen, ball) = (world.define("frozen", [""; 0]).unwrap(), world.spawn(()));
    world.insert_defined(ball, frozen).unwrap();
    assert!(world.mask(ball).unwrap().contains(frozen) && !world.has::<()>(ball));
    world.remove_by_id(ball, frozen).unwrap();
    assert!(world.mask(ball).unwrap().is_empty());
}

#[test]
fn each_mistake_is_an_error_that_says_what_was_wrong() {
    let mut world = World::new();
    let body = world.define("body", ["x", "y"]).unwrap();
    let (x, ball) = (world.field_id(body, "x").unwrap(), world.spawn(()));
    let text = |error: FieldError| error.to_string();

    let again = world.define("body", ["z"]).map_err(text);
    assert_eq!(again.unwrap_err(), "the component `body` is already defined");
    let twice = world.define("arm", ["a", "a"]).map_err(text);
    assert_eq!(twice.unwrap_err(), "the field `a` of `arm` is listed twice");
    assert_eq!(world.defined("arm"), None);
    let unknown = world.field_id(body, "z").map_err(text);
    assert_eq!(unknown.unwrap_err(), r#"`body` has no field `z`; its fields are ["x", "y"]"#);
    let aliased = world.fields_mut([x, x]).map_err(text);
    assert_eq!(aliased.unwrap_err(), "the field `x` of `body` is listed twice");

    assert_eq!(world.field(ball, x).unwrap_err().to_string(), "entity 0v0 has no `body`");
    world.despawn(ball).unwrap();
    for error in [world.insert_defined(ball, body).err(), world.field_mut(ball, x).err()] {
        let expected = "entity 0v0 is not alive, so `body` cannot be reached";
        assert_eq!(error.unwrap().to_string(), expected);
    }
}

#[test]
fn ids_from_another_world_never_reach_a_rust_value() {
    let mut other = World::new();
    let ids = ["first", "second"].map(|name| other.define(name, ["x"]).unwrap());
    let mut world = World::new();
    let orc = world.spawn((Health(1),));

    for id in ids {
        let x = other.field_id(id, "x").unwrap();
        assert_eq!(world.insert_defined(orc, id), Err(EntityError::Undefined { id }));
        assert_eq!(world.field(orc, x), Err(EntityError::Undefined { id }));
        assert_eq!(world.field_mut(orc, x).err(), Some(EntityError::Undefined { id }));
        assert_eq!(world.fields_mut([x]).err(), Some(FieldError::Undefined { id }));
        assert_eq!(world.field_id(id, "x"), Err(FieldError::Undefined { id }));
    }
    assert_eq!(world.remove_by_id(orc, ids[1]), Err(EntityError::Undefined { id: ids[1] }));
    assert_eq!(world.get(orc), Ok(&Health(1)));
}
