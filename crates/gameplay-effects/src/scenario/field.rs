//! The host of a scenario: actors who stand at places and belong to teams.

use alloc::vec::Vec;
use core::ops::Deref;

use gameplay_stats::StatId;

use super::script::{self, Set};
use crate::{Actor, Host, NearQuery};

/// The actors of a run. An actor's id is its position in the script.
pub(super) struct Field<'a> {
    /// `None` once it is despawned.
    pub(super) actors: Vec<Option<Actor>>,
    pub(super) roles: &'a [script::Actor],
    /// The latest fight's `until_empty`. While this pool is empty, an actor is in no set.
    pub(super) vital: Option<StatId>,
    /// Who is out of the fight that is on, whatever has refilled that pool since.
    pub(super) out: Vec<bool>,
}

impl<'a> Field<'a> {
    pub(super) fn new(roles: &'a [script::Actor]) -> Self {
        let actors = roles.iter().map(|role| Some(role.stats.clone().into())).collect();
        Self { actors, roles, vital: None, out: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&self, id: usize) -> Option<&Actor> {
        self.actors.get(id)?.as_ref()
    }

    #[inline]
    pub(super) fn is_empty(&self, id: usize) -> bool {
        self.get(id).zip(self.vital).is_some_and(|(actor, pool)| actor[pool] <= 0.0)
    }
}

impl Host for Field<'_> {
    type Id = usize;

    fn actor(&self, id: usize) -> Option<impl Deref<Target = Actor>> {
        self.get(id)
    }

    fn with_actor_mut<R>(&mut self, id: usize, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        self.actors.get_mut(id)?.as_mut().map(f)
    }

    fn ids(&self) -> impl IntoIterator<Item = usize> {
        (0..self.actors.len()).filter(|&id| self.actors[id].is_some())
    }

    /// Lists a set nearest first, and then in the order of the script.
    fn near(&self, query: NearQuery<'_, usize>, found: &mut Vec<usize>) -> bool {
        let Some(set) = Set::named(query.set) else { return false };
        let (team, centre) = (self.roles[query.seen_by].team, &self.roles[query.of]);
        let distance = |id: usize| self.roles[id].distance(centre);
        let is_in = |id: usize| !self.is_empty(id) && self.out.get(id) != Some(&true);
        let is_member = |id: usize| set.has(self.roles[id].team == team) && is_in(id);
        let start = found.len();
        found.extend(
            self.ids().into_iter().filter(|&id| is_member(id) && distance(id) <= query.range),
        );
        found[start..]
            .sort_unstable_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)));
        true
    }
}
