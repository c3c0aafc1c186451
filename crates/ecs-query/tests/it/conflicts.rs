//! Borrows that could alias are refused by name, and those that cannot are allowed.

use ecs_core::{Commands, Entity, World};
use ecs_query::{
    Added, Changed, Or, Param, ParamError, Prepared, Query, Res, ResMut, With, Without,
    WorldQueries,
};

use crate::support::{Health, Mana, Stunned, panic_of};

const HEALTH: Option<&str> = Some("it::support::Health");

type Write<'w, F = ()> = Query<'w, &'w mut Health, F>;

fn conflict<P: Param>() -> Option<&'static str> {
    Prepared::<P>::new(&mut World::new()).err().map(|conflict| conflict.name())
}

#[test]
fn reading_and_writing_one_type_is_refused_at_every_entry_point() {
    type Both<'a> = (&'a Health, &'a mut Health);
    let mut world = World::new();
    let orc = world.spawn((Health(1),));
    // A refusal leaves nothing in the cache that would let the second try through.
    for _ in 0..2 {
        let messages = [
            panic_of(|| world.query::<Both>().len()),
            panic_of(|| world.query_filtered::<Both, With<Mana>>().len()),
            panic_of(|| world.query_one::<Both>(orc).is_ok()),
            world.params::<Query<Both>>().unwrap_err().to_string(),
            Prepared::<Query<Both>>::new(&mut world).unwrap_err().to_string(),
        ];
        for message in messages {
            assert!(
                message.starts_with("conflicting access to `it::support::Health`"),
                "{message}"
            );
        }
    }
    assert!(matches!(world.params::<(Write, Write)>(), Err(ParamError::Conflict(_))));
}

#[test]
fn one_query_conflicts_with_itself_however_the_terms_are_nested() {
    assert_eq!(conflict::<Query<(&mut Health, &mut Health)>>(), HEALTH);
    assert_eq!(conflict::<Query<(&mut Health, Option<&Health>)>>(), HEALTH);
    assert_eq!(conflict::<Query<((&Mana, &Health), Option<(Entity, &mut Health)>)>>(), HEALTH);
    assert_eq!(conflict::<Query<(&Health, &Health)>>(), None);
    assert_eq!(conflict::<Write<(Changed<Health>, Added<Health>, With<Health>)>>(), None);
}

#[test]
fn two_queries_conflict_if_one_writes_what_the_other_reaches() {
    assert_eq!(conflict::<(Write, Query<&Health>)>(), HEALTH);
    assert_eq!(conflict::<(Query<&Health>, (Res<u8>, (Write,)))>(), HEALTH);
    assert_eq!(conflict::<(Write<With<Mana>>, Write<With<Stunned>>)>(), HEALTH);
    assert_eq!(conflict::<(Write, Query<Entity, Changed<Health>>)>(), HEALTH);
    assert_eq!(conflict::<(Query<&Health>, Query<&Health>)>(), None);
    assert_eq!(conflict::<(Write, Query<&mut Mana, With<Health>>)>(), None);
}

#[test]
fn queries_kept_apart_by_with_and_without_do_not_conflict() {
    assert_eq!(conflict::<(Write<With<Mana>>, Write<Without<Mana>>)>(), None);
    assert_eq!(conflict::<(Write<Without<Mana>>, Query<(&Health, &Mana)>)>(), None);
    assert_eq!(conflict::<(Write<Changed<Mana>>, Write<Without<Mana>>)>(), None);
    assert_eq!(conflict::<(Write<With<Mana>>, Write<Without<Mana>>, Write<With<u8>>)>(), HEALTH);
}

#[test]
fn option_and_or_terms_prove_nothing() {
    type Lacking<'w> = Write<'w, Without<Mana>>;
    assert_eq!(conflict::<(Query<(&Health, Option<&Mana>)>, Lacking)>(), HEALTH);
    assert_eq!(conflict::<(Write<Or<(With<Mana>, With<u8>)>>, Lacking)>(), HEALTH);
    assert_eq!(conflict::<(Write<Or<(Without<Mana>, With<u8>)>>, Write<With<Mana>>)>(), HEALTH);
    assert_eq!(conflict::<(Write<Or<(Or<(With<u8>,)>, With<Mana>)>>, Lacking)>(), HEALTH);
    assert_eq!(conflict::<(Write<(Or<(With<u8>,)>, With<Mana>)>, Lacking)>(), None);
}

#[test]
fn a_resource_has_one_writer_or_many_readers() {
    assert_eq!(conflict::<(Res<Health>, ResMut<Health>)>(), HEALTH);
    assert_eq!(conflict::<(ResMut<Health>, Option<ResMut<Health>>)>(), HEALTH);
    assert_eq!(conflict::<(Res<Health>, Option<Res<Health>>)>(), None);
    assert_eq!(conflict::<(ResMut<Health>, Write)>(), None);
    assert!(conflict::<(Commands, Commands)>().unwrap().contains("Commands"));
}
