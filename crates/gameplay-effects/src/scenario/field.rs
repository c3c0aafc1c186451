//! The host of a scenario: actors who stand at places and belong to teams.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Deref;

use super::script;
use crate::{Actor, Host, NearQuery};

/// The actors of a run. An actor's id is its position in the script.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub(super) actors: BTreeMap<usize, Actor>,
    pub(super) roles: &'a [script::Actor],
}

impl Host for Field<'_> {
    type Id = usize;

    fn actor(&self, id: usize) -> Option<impl Deref<Target = Actor>> {
        self.actors.get(&id)
    }

    fn with_actor_mut<R>(&mut self, id: usize, f: impl FnOnce(&mut Actor) -> R) -> Option<R> {
        self.actors.get_mut(&id).map(f)
    }

    fn ids(&self) -> impl IntoIterator<Item = usize> {
        self.actors.keys().copied()
    }

    /// Lists a set nearest first, and then in the order of the script.
    fn near(&self, query: NearQuery<'_, usize>, found: &mut Vec<usize>) -> bool {
        let wanted = match query.set {
            "enemies" => Some(false),
            "allies" => Some(true),
            "all" => None,
            _ => return false,
        };
        let (team, centre) = (self.roles[query.seen_by].team, self.roles[query.of].at);
        let distance = |id: usize| {
            let (x, y) = self.roles[id].at;
            libm::hypot(x - centre.0, y - centre.1)
        };
        let is_member = |id: usize| wanted.is_none_or(|ally| ally == (self.roles[id].team == team));
        let start = found.len();
        found
            .extend(self.actors.keys().filter(|&&id| is_member(id) && distance(id) <= query.range));
        found[start..]
            .sort_unstable_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)));
        true
    }
}
