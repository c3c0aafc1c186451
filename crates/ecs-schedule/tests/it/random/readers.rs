//! Everything that remembers its last run. Each checks what it is shown, and some then write.

use ecs_core::{Commands, Entity, EntityTag, Name, World};
use ecs_query::{
    Added, Changed, MatchList, Matcher, Matches, Or, Prepared, Query, Removed, ResMut, With,
    Without,
};
use ecs_schedule::{Dt, Phase, Scheduler, System, SystemId, SystemResult};

use super::model::{Model, Naive, Row, same, with_model};
use super::values::{Boxed, DEFINED, Large, Marker, Pair, Small, Triple, Twin, Value};
use super::{structure, writes};

pub(super) fn add_systems(scheduler: &mut Scheduler) -> Vec<SystemId> {
    type Either = Or<(Changed<Large>, Added<Marker>)>;
    let commands = |mut commands: Commands, mut model: ResMut<Model>| {
        structure::record(&mut commands, &mut model);
    };
    let mut systems = vec![
        scheduler.add(Phase::PreUpdate, watcher::<Changed<Small>>()),
        scheduler.add(Phase::PreUpdate, removals::<Boxed>()),
        scheduler.add(Phase::Update, writer::<Small, Changed<Small>>()),
        scheduler.add(Phase::Update, commands),
        scheduler.add(Phase::Update, writer::<Triple, Either>()),
        scheduler.add(Phase::PostUpdate, writer::<Large, (Changed<Triple>, Without<Boxed>)>()),
        scheduler.add(Phase::PostUpdate, watcher::<Added<Triple>>()),
        scheduler.add(Phase::Render, removals::<Small>()),
    ];
    for (at, rule) in RULES.into_iter().enumerate().step_by(2) {
        let (name, lists) = (format!("rule {at}"), Default::default());
        systems.push(scheduler.add_system(Ruled { name, rule, lists }));
    }
    systems.into_iter().map(Result::unwrap).collect()
}

type Loose = Box<dyn FnMut(&mut World)>;

/// Readers outside the scheduler.
pub(super) fn loose(world: &mut World) -> Vec<Loose> {
    let mut readers = vec![
        prepared::<Changed<Small>>(world),
        prepared::<Changed<Large>>(world),
        prepared::<Added<Boxed>>(world),
        prepared::<Or<(Changed<Twin>, Added<Pair>)>>(world),
        prepared::<(Changed<Triple>, Changed<Small>)>(world),
        prepared::<Or<(Changed<Boxed>, Without<Small>)>>(world),
        prepared::<Or<(With<Marker>, With<Name>)>>(world),
        prepared::<Without<Triple>>(world),
    ];
    for rule in RULES {
        let mut list = MatchList::new(rule.matcher(world.resource().unwrap()));
        let mut naive = NaiveList::default();
        readers.push(Box::new(move |world| {
            let matches = list.update(world);
            naive.check(rule, matches, world.resource().unwrap());
        }));
    }
    readers
}

/// Asks about a tick of long ago, and leaves the present one for later questions.
pub(super) fn check_past_ticks(world: &mut World, model: &mut Model) {
    let (tick, since) = model.rng.choice(&model.moments).copied().unwrap();
    let rule = RULES[model.rng.usize(..RULES.len())];
    let matcher = rule.matcher(model);
    for (&entity, row) in &model.rows {
        for (held, &id) in row.iter().zip(&model.ids) {
            let found =
                (world.changed_since(entity, id, tick), world.added_since(entity, id, tick));
            let expected = held.map(|held| (held.changed > since, held.added > since));
            assert_eq!(found, expected.unwrap_or_default(), "{entity}, {id:?}, {tick:?}");
        }
        assert_eq!(matcher.is_match(world, entity), rule.admits(row));
        let passes = rule.admits(row) && rule.sees(row, since);
        assert_eq!(matcher.is_match_since(world, entity, tick), passes);
    }
    let mut reader = Prepared::<Query<Entity, Changed<Small>>>::new(world).unwrap();
    reader.set_last_run(tick);
    same(
        reader.params(world).unwrap(),
        &model.matching(|row| Changed::<Small>::passes(row, since)),
    );
    model.moments.push((world.advance_tick(), model.time));
}

fn watcher<F: Naive>() -> impl FnMut(Query<Entity, F>, ResMut<Model>) {
    let mut since = 0;
    move |query, model| {
        same(&query, &model.matching(|row| F::passes(row, since)));
        since = model.time;
    }
}

fn prepared<F: Naive>(world: &mut World) -> Loose {
    let mut reader = Prepared::<(Query<Entity, F>, ResMut<Model>)>::new(world).unwrap();
    let mut watch = watcher::<F>();
    Box::new(move |world| {
        let (query, model) = reader.params(world).unwrap();
        watch(query, model);
    })
}

fn writer<T: Value, F: Naive>() -> impl FnMut(Query<(Entity, &'static mut T), F>, ResMut<Model>) {
    let mut since = 0;
    move |mut query, mut model| {
        writes::through(&mut query, &mut model, since);
        since = model.time;
    }
}

fn removals<T: Value>() -> impl FnMut(Removed<T>, ResMut<Model>) {
    let mut read = 0;
    move |mut removed, mut model| {
        assert_eq!(removed.is_empty(), read == model.removals[T::SLOT].len());
        if model.rng.bool() {
            same(removed.read(), &model.removals[T::SLOT][read..]);
            read = model.removals[T::SLOT].len();
        }
    }
}

/// A matcher over the model's slots.
#[derive(Clone, Copy)]
struct Rule {
    with: &'static [usize],
    without: &'static [usize],
    any: &'static [usize],
    changed: &'static [usize],
    changed_any: &'static [usize],
    added: &'static [usize],
    tag: Option<u32>,
    name: Option<u32>,
}

const ALL: Rule = Rule {
    with: &[],
    without: &[],
    any: &[],
    changed: &[],
    changed_any: &[],
    added: &[],
    tag: None,
    name: None,
};

const RULES: [Rule; 9] = [
    Rule { with: &[Small::SLOT], without: &[Marker::SLOT], ..ALL },
    ALL,
    Rule { changed: &[Small::SLOT, Triple::SLOT], ..ALL },
    Rule { any: &[Large::SLOT, DEFINED], without: &[Boxed::SLOT], ..ALL },
    Rule { tag: Some(1), ..ALL },
    Rule { with: &[Triple::SLOT], name: Some(1), tag: Some(0), ..ALL },
    Rule { changed_any: &[Boxed::SLOT, DEFINED], ..ALL },
    Rule { added: &[Small::SLOT], any: &[Boxed::SLOT, Triple::SLOT], ..ALL },
    Rule { without: &[Small::SLOT], ..ALL },
];

impl Rule {
    fn matcher(self, model: &Model) -> Matcher {
        let ids = |slots: &'static [usize]| slots.iter().map(|&slot| model.ids[slot]);
        let mut matcher = Matcher::new()
            .with(ids(self.with))
            .without(ids(self.without))
            .any(ids(self.any))
            .changed(ids(self.changed))
            .changed_any(ids(self.changed_any))
            .added(ids(self.added));
        if let Some(tag) = self.tag {
            matcher = matcher.tag(EntityTag(tag));
        }
        if let Some(name) = self.name {
            matcher = matcher.name(<Name as Value>::new(name));
        }
        matcher
    }

    /// Whether the row passes, changes aside.
    fn admits(self, row: &Row) -> bool {
        let has = |&slot: &usize| row[slot].is_some();
        let is = |slot: usize, value| row[slot].is_some_and(|held| held.value == value);
        self.with.iter().chain(self.changed).chain(self.added).all(has)
            && !self.without.iter().any(has)
            && [self.any, self.changed_any].iter().all(|any| any.is_empty() || any.iter().any(has))
            && self.tag.is_none_or(|tag| is(EntityTag::SLOT, tag))
            && self.name.is_none_or(|name| is(Name::SLOT, name))
    }

    /// Whether the row passes the change filters.
    fn sees(self, row: &Row, since: u64) -> bool {
        let changed = |&slot: &usize| row[slot].is_some_and(|held| held.changed > since);
        self.changed.iter().all(changed)
            && (self.changed_any.is_empty() || self.changed_any.iter().any(changed))
            && self.added.iter().all(|&slot| row[slot].is_some_and(|held| held.added > since))
    }
}

#[derive(Default)]
struct NaiveList {
    members: Vec<Entity>,
    since: u64,
}

impl NaiveList {
    fn check(&mut self, rule: Rule, matches: Matches, model: &Model) {
        let members = model.matching(|row| rule.admits(row));
        let minus = |a: &[Entity], b: &[Entity]| -> Vec<Entity> {
            a.iter().copied().filter(|entity| b.binary_search(entity).is_err()).collect()
        };
        let passing = model.matching(|row| rule.admits(row) && rule.sees(row, self.since));
        same(matches.entities().iter().copied(), &passing);
        same(matches.entered().iter().copied(), &minus(&members, &self.members));
        same(matches.left().iter().copied(), &minus(&self.members, &members));
        *self = Self { members, since: model.time };
    }
}

/// Checks its matches in its update and its late update, and changes the world in both.
struct Ruled {
    name: String,
    rule: Rule,
    lists: [NaiveList; 2],
}

impl Ruled {
    fn run(&mut self, list: usize, world: &mut World, matches: Matches) -> SystemResult {
        with_model(world, |world, model| {
            self.lists[list].check(self.rule, matches, model);
            match model.rng.u8(..8) {
                0 => structure::change(world, model),
                1 => writes::write(world, model),
                _ => {}
            }
            self.lists[list].since = model.time;
        });
        Ok(())
    }
}

impl System for Ruled {
    fn name(&self) -> &str {
        &self.name
    }

    fn matcher(&self, world: &mut World) -> Option<Matcher> {
        Some(self.rule.matcher(world.resource().unwrap()))
    }

    fn update(&mut self, world: &mut World, _: Dt, matches: Matches) -> SystemResult {
        self.run(0, world, matches)
    }

    fn late_update(&mut self, world: &mut World, _: Dt, matches: Matches) -> SystemResult {
        self.run(1, world, matches)
    }
}
