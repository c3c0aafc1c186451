//! The one check that keeps borrows apart. Every way to get a query passes through it.

use alloc::vec::Vec;
use core::any::{TypeId, type_name};

use ecs_core::Parent;

use crate::AccessConflict;

/// What a list of parameters reaches.
#[derive(Debug, Default)]
pub struct Access {
    claims: Vec<Claim>,
    /// Per query, the components that its entities are sure to have (true) or to lack.
    facts: Vec<Vec<(TypeId, bool)>>,
    /// Inside an `Option` or an `Or`, where a term proves nothing about the entity.
    uncertain: bool,
}

#[derive(Debug)]
struct Claim {
    id: TypeId,
    name: &'static str,
    mode: Mode,
    /// `None` for a resource.
    query: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Read,
    Write,
    /// Reads when the component changed, but not its value.
    Watch,
}

impl Access {
    /// Claims something of which a world has one.
    pub fn resource<T: 'static>(&mut self, write: bool) {
        self.claim::<T>(if write { Mode::Write } else { Mode::Read }, None);
    }

    /// Starts a query, to which the following components belong.
    pub(crate) fn query(&mut self) {
        self.facts.push(Vec::new());
    }

    /// Claims a component that the query's entities have.
    pub(crate) fn component<T: 'static>(&mut self, mode: Mode) {
        self.claim::<T>(mode, Some(self.facts.len() - 1));
        self.fact::<T>(true);
    }

    pub(crate) fn fact<T: 'static>(&mut self, has: bool) {
        if let (false, Some(facts)) = (self.uncertain, self.facts.last_mut()) {
            facts.push((TypeId::of::<T>(), has));
        }
    }

    pub(crate) fn uncertain(&mut self, declare: impl FnOnce(&mut Self)) {
        let outer = core::mem::replace(&mut self.uncertain, true);
        declare(self);
        self.uncertain = outer;
    }

    pub(crate) fn check(&self) -> Result<(), AccessConflict> {
        for (at, claim) in self.claims.iter().enumerate() {
            if (claim.id, claim.mode) == (TypeId::of::<Parent>(), Mode::Write)
                && claim.query.is_some()
            {
                let advice = "the world's hierarchy follows it; insert a new one to move an entity";
                return Err(AccessConflict { name: claim.name, advice });
            }
            if let Some(advice) =
                self.claims[..at].iter().find_map(|other| self.clash(claim, other))
            {
                return Err(AccessConflict { name: claim.name, advice });
            }
        }
        Ok(())
    }

    fn claim<T: 'static>(&mut self, mode: Mode, query: Option<usize>) {
        self.claims.push(Claim { id: TypeId::of::<T>(), name: type_name::<T>(), mode, query });
    }

    fn clash(&self, a: &Claim, b: &Claim) -> Option<&'static str> {
        let modes = [a.mode, b.mode];
        if a.id != b.id || !modes.contains(&Mode::Write) {
            return None;
        }
        match (a.query, b.query) {
            (None, None) => Some("two parameters borrow it, and one of them mutably"),
            (Some(a), Some(b)) if a == b => (!modes.contains(&Mode::Watch))
                .then_some("one query borrows it twice, and at least once mutably"),
            (Some(a), Some(b)) => (!self.disjoint(a, b)).then_some(
                "one query writes it and another can reach the same entities; \
                 keep them apart with `With` and `Without`, or use one query",
            ),
            _ => None,
        }
    }

    fn disjoint(&self, a: usize, b: usize) -> bool {
        self.facts[a].iter().any(|&(id, has)| self.facts[b].contains(&(id, !has)))
    }
}
