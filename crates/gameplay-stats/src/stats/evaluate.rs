//! Works out cells, through the calculator.

use modifiers_core::{
    BoolHandler, EnumHandler, Limits, Modifier, ModifierHandler, ModifierKey, ModifierOp,
    ModifierResult, RecordedModifier,
};
use smallvec::SmallVec;

use super::{Cell, Drive, Entry, Stats, Test};
use crate::MaxChange;
use crate::names::CellIndex;
use crate::rules::{Inputs, Node, Role, Template};

/// A cell's value, and whether something was left out of it for not being finite.
pub(crate) type Worked = (f64, bool);

/// Why an entry does not reach the calculator.
#[derive(Clone, Copy)]
pub(crate) enum Idle {
    Suspended,
    SourceUnmet,
    Failed(Test, u16),
}

/// Cells that a read for a purpose sees differently, as ranks in rising order with their values.
pub(crate) type Overlay = SmallVec<[(u16, f64); 16]>;

impl Stats {
    /// The value of an attribute with constant bounds and fixed modifiers, if all is finite.
    #[inline(always)]
    pub(super) fn evaluate_plain(&self, cell: CellIndex, node: &Node) -> Option<f64> {
        if !node.plain {
            return None;
        }
        let calculator = &self.tables().calculator;
        let own = self.cells[usize::from(cell)].own;
        let base = match node.formula.as_constant() {
            _ if self.replaced.contains(cell.0) => own,
            Some(constant) => constant + own,
            None => node.formula.evaluate(|cell| self.value(cell)) + own,
        };
        let rest = self.entries_from(cell);
        let plain = rest
            .iter()
            .take_while(move |entry| entry.stat() == cell && entry.flags <= Entry::OF_EFFECT);
        let accept = |result: Result<ModifierResult, _>| {
            let result = result.ok().filter(|result| result.non_finite == 0)?;
            let took_all = rest.get(result.count).is_none_or(|next| next.stat() != cell);
            took_all.then_some(result.value)
        };
        // Each call is compiled for what is known at it.
        match (rest, node.limited) {
            ([], false) => accept(calculator.calculate(&[] as &[Entry], base, &())),
            (_, false) => accept(calculator.calculate(plain, base, &())),
            (_, true) => accept(calculator.calculate_within(plain, base, &(), &node.limits)),
        }
    }

    /// The value of any cell but a pool, from the cells that `read` gives.
    pub(crate) fn evaluate(
        &self,
        cell: CellIndex,
        node: &Node,
        purpose: &[u16],
        read: &impl Fn(CellIndex) -> f64,
    ) -> Worked {
        match node.role {
            Role::Attribute => {
                let (calculator, base) =
                    (&self.tables().calculator, self.raw_base(cell, node, read));
                let (limits, bad_bound) = limits(node, read);
                let entries = self.entries_of(cell).iter();
                let entries = entries.filter(|entry| self.idle(entry, purpose).is_none());
                let entries = entries.map(|entry| self.resolved(entry, read));
                let (value, faulty) =
                    worked(calculator.calculate_within(entries, base, &(), &limits));
                (value, faulty || bad_bound)
            }
            Role::MaxOf(_) => match node.formula.evaluate(read) {
                max if max.is_finite() && max > 0.0 => (max, false),
                max => (0.0, !max.is_finite()),
            },
            Role::BaseOf(stat) => (self.finished_base(stat, read), false),
            Role::Flag | Role::Enum => self.choose(cell, purpose, read, |_| ()),
            Role::Pool { .. } => (read(cell), false),
        }
    }

    /// Works out a flag or an enum through its handler.
    pub(crate) fn choose(
        &self,
        stat: CellIndex,
        purpose: &[u16],
        read: &impl Fn(CellIndex) -> f64,
        record: impl FnMut(RecordedModifier),
    ) -> Worked {
        let (calculator, node) = (&self.tables().calculator, self.tables().node(stat));
        let modifiers = self.entries_of(stat).iter().map(|entry| {
            let value = self.resolved(entry, read).value;
            let mut modifier =
                Modifier::new(ModifierKey::from_bits(0), ModifierOp::Override, value);
            modifier.stacks = self.idle(entry, purpose).is_none().into();
            (modifier.channel, modifier.priority) = (entry.channel, entry.priority);
            modifier.group = entry.group;
            modifier
        });
        let base = self.finished_base(stat, read);
        let resolved = if node.role == Role::Flag {
            let flag = BoolHandler.explain(calculator, modifiers, base != 0.0, &(), record);
            flag.map(|flag| (flag.value.into(), flag.non_finite > 0))
        } else {
            let modifiers = modifiers.map(|modifier| modifier.with_data(modifier.magnitude as u16));
            let choice =
                EnumHandler::new().explain(calculator, modifiers, base as u16, &(), record);
            choice.map(|choice| (choice.value.into(), false))
        };
        let (value, faulty) = resolved.unwrap_or((base, true));
        (value, faulty || !self.raw_base(stat, node, read).is_finite())
    }

    #[inline(always)]
    pub(crate) fn raw_base(
        &self,
        stat: CellIndex,
        node: &Node,
        read: &impl Fn(CellIndex) -> f64,
    ) -> f64 {
        let own = self.cells[usize::from(stat)].own;
        if self.replaced.contains(stat.0) { own } else { node.formula.evaluate(read) + own }
    }

    /// The base as modifiers and formulas see it.
    pub(crate) fn finished_base(&self, stat: CellIndex, read: &impl Fn(CellIndex) -> f64) -> f64 {
        let node = self.tables().node(stat);
        let base = Some(self.raw_base(stat, node, read)).filter(|base| base.is_finite());
        let base = base.unwrap_or(0.0);
        match node.role {
            Role::Flag => (base != 0.0).into(),
            _ => node.limits.rounding.map_or(base, |rounding| rounding.apply(base)),
        }
    }

    pub(crate) fn entries_of(&self, stat: CellIndex) -> &[Entry] {
        let rest = self.entries_from(stat);
        &rest[..rest.iter().take_while(|entry| entry.stat() == stat).count()]
    }

    /// A stat's entries, and perhaps those of later stats after them.
    #[inline(always)]
    fn entries_from(&self, stat: CellIndex) -> &[Entry] {
        if stat.0 < 64 && self.modified >> stat.0 & 1 == 0 {
            return &[];
        }
        let entries = &self.entries[..];
        let start = match entries.len() {
            ..=16 => entries.iter().position(|e| e.stat() >= stat).unwrap_or(entries.len()),
            _ => entries.partition_point(|entry| entry.stat() < stat),
        };
        &entries[start..]
    }

    pub(crate) fn template(&self, entry: &Entry) -> Option<&Template> {
        let template = self.tables().templates.get(entry.origin as usize);
        template.filter(|_| entry.has(Entry::OF_EFFECT))
    }

    pub(crate) fn idle(&self, entry: &Entry, purpose: &[u16]) -> Option<Idle> {
        if entry.has(Entry::SUSPENDED) {
            return Some(Idle::Suspended);
        } else if entry.has(Entry::SOURCE_UNMET) {
            return Some(Idle::SourceUnmet);
        } else if !entry.has(Entry::CONDITIONAL | Entry::QUALIFIED) {
            return None;
        }
        let fails = |&(test, tag): &(Test, u16)| match test {
            Test::Requires => !self.tags.contains(tag),
            Test::BlockedBy => self.tags.contains(tag),
            Test::For => !purpose.contains(&tag),
        };
        let failed = match self.template(entry).map(|template| &template.conditions) {
            Some(own) => [
                (Test::Requires, &own.requires),
                (Test::BlockedBy, &own.blocked_by),
                (Test::For, &own.for_tags),
            ]
            .into_iter()
            .find_map(|(test, tags)| tags.iter().map(|&tag| (test, tag)).find(fails)),
            None => self.extras().tests_of(entry.owner()).find(fails),
        };
        failed.map(|(test, tag)| Idle::Failed(test, tag))
    }

    /// The entry with its present size.
    #[inline]
    pub(crate) fn resolved(&self, entry: &Entry, read: &impl Fn(CellIndex) -> f64) -> Entry {
        let Some(template) = self.template(entry).filter(|_| entry.has(Entry::DYNAMIC)) else {
            return *entry;
        };
        let extras = self.extras();
        let inputs = extras.binding(entry.owner()).map(|index| extras.bindings[index].inputs());
        let mut inputs = inputs.unwrap_or(Inputs::NONE);
        // A value for tags is in no cell, so the engine passes it in as it does from another actor.
        inputs.from_self &= !template.tagged || !self.reads_for_tags();
        Entry { value: template.value.evaluate(&inputs, read, |cell| self.value(cell)), ..*entry }
    }

    /// Works out again, for `purpose`, whatever could differ up to the rank of `cell`.
    pub(crate) fn overlay(&self, cell: CellIndex, purpose: &[u16]) -> Overlay {
        let tables = self.tables();
        let last = tables.node(cell).rank;
        // Sorted falling, so that the next is at the end.
        let mut waiting = SmallVec::<[u16; 32]>::new();
        let wait = |waiting: &mut SmallVec<[u16; 32]>, rank: u16| {
            if rank <= last
                && let Err(index) = waiting.binary_search_by(|other| rank.cmp(other))
            {
                waiting.insert(index, rank);
            }
        };
        for entry in self.entries.iter().filter(|entry| entry.has(Entry::QUALIFIED)) {
            wait(&mut waiting, tables.node(entry.stat()).rank);
        }
        let mut overlay = Overlay::new();
        while let Some(rank) = waiting.pop() {
            let cell = tables.by_rank[usize::from(rank)];
            let node = tables.node(cell);
            let (value, _) = self.evaluate(cell, node, purpose, &|c| self.through(&overlay, c));
            if value != self.value(cell) {
                overlay.push((rank, value));
                let low = (0..64).filter(|rank| node.readers_low >> rank & 1 == 1);
                low.chain(node.readers_high.iter().copied()).for_each(|r| wait(&mut waiting, r));
            }
        }
        overlay
    }

    pub(crate) fn through(&self, overlay: &Overlay, cell: CellIndex) -> f64 {
        let found = overlay.binary_search_by_key(&self.tables().node(cell).rank, |&(rank, _)| rank);
        found.map_or_else(|_| self.value(cell), |index| overlay[index].1)
    }

    pub(crate) fn not_finite_stats(&self) -> impl Iterator<Item = CellIndex> {
        let tables = self.tables();
        tables.names.indices().filter(|&stat| {
            let cell = if let Role::Pool { max, .. } = tables.node(stat).role { max } else { stat };
            self.evaluate(cell, tables.node(cell), &[], &|cell| self.value(cell)).1
        })
    }

    /// A pool's value under its present max.
    pub(super) fn refit_pool(
        &mut self,
        pool: CellIndex,
        max_cell: CellIndex,
        policy: MaxChange,
    ) -> f64 {
        let had = self.cells[usize::from(pool)].own;
        let Cell { value: max, own: old_max, .. } = self.cells[usize::from(max_cell)];
        let value = policy.refit(had, old_max, max);
        let forgets = match policy {
            MaxChange::KeepCurrent => true,
            MaxChange::KeepRatio => old_max.is_nan(),
            MaxChange::KeepMissing => old_max.is_nan() || value == 0.0,
        };
        if forgets {
            self.cells[usize::from(pool)].own = value;
            self.cells[usize::from(max_cell)].own = max;
        }
        value
    }
}

impl MaxChange {
    /// The value of a pool that `had` this much of `old_max`, under `max`. A new pool has a
    /// NaN for `old_max`.
    #[inline]
    pub(crate) fn refit(self, had: f64, old_max: f64, max: f64) -> f64 {
        match self {
            _ if old_max.is_nan() => max,
            _ if max == old_max => had,
            Self::KeepCurrent => had.min(max),
            Self::KeepRatio if had == old_max => max,
            // Multiplying first keeps whole numbers whole.
            Self::KeepRatio if (had * max).is_finite() => (had * max / old_max).min(max),
            Self::KeepRatio => had / old_max * max,
            Self::KeepMissing if had > 0.0 && max > old_max - had => max - (old_max - had),
            Self::KeepMissing => 0.0,
        }
    }
}

/// An attribute's rounding and bounds, and whether a bound is not finite.
pub(crate) fn limits(node: &Node, read: &impl Fn(CellIndex) -> f64) -> (Limits, bool) {
    let mut limits = node.limits;
    if let Some(bounds) = &node.live_bounds {
        [limits.min, limits.max] = bounds.each_ref().map(|b| Some(b.as_ref()?.evaluate(read)));
    }
    (limits, limits.min.iter().chain(&limits.max).any(|bound| !bound.is_finite()))
}

/// Operators and groups were checked when each entry was made, so the calculator has no cause to
/// fail. If it did, the stat would be reported like one that is not finite.
#[inline]
fn worked<E>(result: Result<ModifierResult, E>) -> Worked {
    result.map_or((0.0, true), |result| (result.value, result.non_finite > 0))
}
