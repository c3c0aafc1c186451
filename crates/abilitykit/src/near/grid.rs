//! The ready answer: a spatial grid that follows a game's own components.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use ecs_core::__private::{Token, identity};
use ecs_core::{Component, Entity, World};
use ecs_query::{Added, Changed, Or, Prepared, Query, Removed, With};
use gameplay_effects::{Actor, NearQuery};

use super::cells::{Cells, Member};
use super::{AnswerNear, Near};

/// Answers the sets `"enemies"`, `"allies"` and `"all"` from a game's position and team components.
///
/// It lists actors nearest first, and those at one distance by entity index. A distance equal to
/// the range is within it. An actor without a finite position is near nothing, and those without a
/// team are one more team.
///
/// ```
/// use abilitykit::effects::{EffectDef, NearDef, TriggerDef, TriggerOn};
/// use abilitykit::near::Grid;
/// use abilitykit::prelude::*;
///
/// struct Position(f32, f32);
/// struct Team(u32);
///
/// let splash = TriggerDef::new(TriggerOn::Apply, "wet").to(NearDef::new("enemies").range(5));
/// let rules = Rules::builder()
///     .effect("splash", EffectDef::new().triggers([splash]))
///     .effect("wet", EffectDef::new().duration(10))
///     .build()?;
/// let (mut world, mut scheduler) = (World::new(), Scheduler::new());
/// Gameplay::install(&mut world, &mut scheduler, &rules)?;
/// let grid = Grid::new(5.0, |at: &Position| [at.0, at.1, 0.0], |team: &Team| team.0);
/// Gameplay::answer_near(&mut world, grid);
///
/// let [otter, heron, fox] = [(0.0, 1), (4.0, 2), (9.0, 2)]
///     .map(|(x, team)| world.spawn((Actor::new(&rules), Position(x, 0.0), Team(team))));
/// let mut gameplay = Gameplay::of(&mut world)?;
/// gameplay.apply(Application::new("splash", otter))?;
/// assert_eq!([heron, fox].map(|actor| gameplay.active(actor).len()), [1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A system sees the positions and teams that there were when it began. A refresh costs what
/// `Changed` finds, so write to these components through no `unmarked`. A question costs the actors
/// in the cells that its range touches, and never more than a look at everyone. The grid takes 40
/// bytes for each entity index up to the highest actor's, and allocates only to grow.
pub struct Grid {
    cells: Cells,
    /// Brings the cells up to date. It alone knows the types of the components.
    follow: Box<Follow>,
}

/// How many of the actors that have moved a refresh reads ahead.
const PRELOADED: usize = 32;

type Follow = dyn FnMut(&mut World, &mut Cells) + Send + Sync;

type Placed<P, T> = (Entity, Option<&'static P>, Option<&'static T>);

type Watched<P, T> = (
    Query<'static, Placed<P, T>, With<Actor>>,
    Query<'static, Placed<P, T>, (With<Actor>, Or<(Changed<P>, Changed<T>, Added<Actor>)>)>,
    (Removed<'static, P>, Removed<'static, T>, Removed<'static, Actor>),
);

impl Grid {
    /// The sets that it answers, to compare with [`Rules::sets`](crate::effects::Rules::sets).
    pub const SETS: &[&str] = &["enemies", "allies", "all"];

    /// A grid over the components `P` and `T`, which may be one and the same.
    ///
    /// `cell` is the side of its square cells. It changes no answer, and is best near the usual
    /// range. Cells divide the first two coordinates, so put the height last, or 0 in a flat game.
    ///
    /// # Panics
    /// If `cell` is not positive and finite.
    #[track_caller]
    pub fn new<P: Component, T: Component>(
        cell: f32,
        position: impl Fn(&P) -> [f32; 3] + Send + Sync + 'static,
        team: impl Fn(&T) -> u32 + Send + Sync + 'static,
    ) -> Self {
        assert!(cell > 0.0 && cell.is_finite(), "a grid's cell must be positive, and is {cell}");
        let mut watch: Option<(Token, Prepared<Watched<P, T>>)> = None;
        let follow = move |world: &mut World, cells: &mut Cells| {
            if watch.as_ref().is_none_or(|(known, _)| known != identity(world)) {
                cells.clear();
                let reader = Prepared::new(world).expect("these parameters only read");
                watch = Some((identity(world).clone(), reader));
            }
            let Some((_, reader)) = &mut watch else { return };
            let (actors, mut changed, (mut unplaced, mut unteamed, mut gone)) =
                reader.params(world).expect("these parameters need no resource");
            for entity in unplaced.read().chain(unteamed.read()).chain(gone.read()) {
                match actors.get(entity) {
                    Ok((_, at, side)) => cells.put(entity, at.map(&position), side.map(&team)),
                    Err(_) => cells.remove(entity),
                }
            }
            let (mut ahead, mut done) = (changed.entities(), 0_usize);
            changed.for_each(|(entity, at, side)| {
                if done.is_multiple_of(PRELOADED) {
                    ahead.by_ref().take(PRELOADED).for_each(|next| cells.preload(next.index()));
                }
                done += 1;
                cells.put(entity, at.map(&position), side.map(&team));
            });
        };
        Self { cells: Cells::new(cell.into()), follow: Box::new(follow) }
    }

    /// Replaces the contents of `found` with the actors of an area, apart from the one in its middle.
    /// Says whether the set is one of [`SETS`](Self::SETS).
    pub fn within(&self, query: NearQuery<'_, Entity>, found: &mut Vec<Entity>) -> bool {
        found.clear();
        let Some(is_in_set) = self.set(query) else { return false };
        let Some(centre) = self.centre(query) else { return true };
        self.cells.around(centre, query.range, |member, _| {
            if is_in_set(member) {
                found.push(member.entity);
            }
        });
        // The bits of a number that is not negative sort as the number does.
        found.sort_unstable_by_key(|&entity| {
            let distance = self.cells.get(entity).map(|own| own.distance_squared(centre).to_bits());
            (distance, entity.index())
        });
        true
    }

    /// The first that [`within`](Self::within) would list, as for a choice of target. It searches
    /// outwards, so a long range costs nothing while someone is close.
    pub fn nearest(&self, query: NearQuery<'_, Entity>) -> Option<Entity> {
        let (is_in_set, centre) = (self.set(query)?, self.centre(query)?);
        let mut range = self.cells.cell().min(query.range);
        loop {
            let (mut nearest, mut least) = (None, (f64::INFINITY, 0));
            let saw_everyone = self.cells.around(centre, range, |member, distance| {
                if is_in_set(member) && (distance, member.entity.index()) < least {
                    (nearest, least) = (Some(member.entity), (distance, member.entity.index()));
                }
            });
            if nearest.is_some() || range == query.range {
                return nearest;
            }
            range = if saw_everyone { query.range } else { query.range.min(2.0 * range) };
        }
    }

    /// The test for the members of a query's set, if there is such a set.
    fn set(&self, query: NearQuery<'_, Entity>) -> Option<impl Fn(&Member) -> bool + use<>> {
        let (allies, enemies) = match query.set {
            "enemies" => (false, true),
            "allies" => (true, false),
            "all" => (true, true),
            _ => return None,
        };
        let (middle, team) = (query.of, self.cells.get(query.seen_by).and_then(|own| own.team));
        Some(move |member: &Member| {
            member.entity != middle && if member.team == team { allies } else { enemies }
        })
    }

    /// The middle of an area, unless that can hold nobody.
    fn centre(&self, query: NearQuery<'_, Entity>) -> Option<[f32; 3]> {
        self.cells.get(query.of)?.position().filter(|_| query.range >= 0.0)
    }
}

impl AnswerNear for Grid {
    fn refresh(&mut self, world: &mut World) {
        (self.follow)(world, &mut self.cells);
    }

    fn answer(&self, near: Near<'_>, found: &mut Vec<Entity>) -> bool {
        self.within(*near, found)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid").field("cell", &self.cells.cell()).finish_non_exhaustive()
    }
}
