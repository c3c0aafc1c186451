//! Writes that leave settling to their caller, and settling itself. The effects engine drives an
//! actor through these, so that it can order the work across actors and see what moves.

use core::hash::Hasher;
use core::ops::Range;

use super::entry::{Binding, Op};
use super::{Entry, Stats, StatsEdit};
use crate::StatError;
use crate::bits::Bits;
use crate::names::CellIndex;
use crate::rules::{Inputs, Role, Template};

/// The owner of a binding that is kept only for its memory. It sorts last.
const SPARE: u64 = u64::MAX;

/// Hears what settling does to cells.
pub trait Observer {
    fn moved(&mut self, _cell: CellIndex, _from: f64, _to: f64) {}
    fn not_finite(&mut self, _cell: CellIndex) {}
}

impl Observer for () {}

/// All that the effects engine needs of an actor's stats.
///
/// A *cell* is a number that the actor keeps: a stat's value, a pool's max or an attribute's base.
/// An *owner* is the number that the modifiers of one instance share, and their place in the
/// actor's order of application. The writes here only mark cells as stale, until `settle`.
pub trait Drive {
    fn value(&self, cell: CellIndex) -> f64;
    /// A cell's value in a read for these tags, whose parents are among them.
    fn value_for(&self, cell: CellIndex, purpose: &[u16]) -> f64;
    /// Whether a value for tags may differ from the plain one.
    fn reads_for_tags(&self) -> bool;
    /// Every tag that the actor has, parents included.
    fn tags(&self) -> &Bits;
    /// By how much an amount may miss a pool's value, and still count as all of it.
    fn slack(&self, pool: CellIndex) -> f64;
    /// Reads from each cache line that a write to a small actor needs.
    fn preload(&self);
    /// Feeds `hasher` the logical state, in fewer words than `Hash` does.
    fn digest(&self, hasher: &mut impl Hasher);

    /// Also says whether the game's own tags changed, which drops the granted ones.
    fn edit_unsettled<R>(&mut self, edit: impl FnOnce(&mut StatsEdit<'_>) -> R) -> (R, bool);
    /// Moves a pool or a base, and returns how far.
    fn shift(
        &mut self,
        stat: CellIndex,
        by: f64,
        observer: &mut impl Observer,
    ) -> Result<f64, StatError>;
    /// Moves a pool, given with the cell of its max, by a finite amount, and returns how far.
    fn shift_pool(&mut self, pool: [CellIndex; 2], by: f64, observer: &mut impl Observer) -> f64;
    /// Sets a pool, and returns the value that it took.
    fn pour(
        &mut self,
        pool: CellIndex,
        value: f64,
        observer: &mut impl Observer,
    ) -> Result<f64, StatError>;
    /// Sets the actor's tags to those that the game gave it and those that `grant` adds.
    fn retag(&mut self, grant: impl FnOnce(&mut Bits));

    /// Takes the next owner.
    fn new_owner(&mut self) -> u64;
    /// Makes sure that `new_owner` never gives this one.
    fn reserve_owner(&mut self, owner: u64);
    /// Adds an effect's modifiers.
    fn attach(&mut self, owner: u64, templates: Range<u32>, stacks: u16, inputs: &Inputs<'_>);
    /// Removes the modifiers of one instance.
    fn detach(&mut self, owner: u64);
    /// Removes all that effects have put on the actor.
    fn detach_all(&mut self);
    fn restack(&mut self, owner: u64, stacks: u16);
    fn suspend(&mut self, owner: u64, suspended: bool);
    /// Gives new inputs to those of an instance's modifiers whose values can move.
    fn set_inputs(&mut self, owner: u64, templates: Range<u32>, inputs: &Inputs<'_>);

    /// Brings every stale cell up to date, each once.
    fn settle(&mut self, observer: &mut impl Observer);
    /// The rank of the first stale cell.
    fn first_stale(&self) -> Option<u16>;
    /// Brings that cell up to date.
    fn settle_first(&mut self, observer: &mut impl Observer);
}

impl Drive for Stats {
    #[inline]
    fn value(&self, cell: CellIndex) -> f64 {
        self.cells[usize::from(cell)].value
    }

    #[inline]
    fn value_for(&self, cell: CellIndex, purpose: &[u16]) -> f64 {
        if !self.reads_for_tags() || purpose.is_empty() {
            return self.value(cell);
        }
        self.qualified_value(cell, purpose)
    }

    #[inline]
    fn reads_for_tags(&self) -> bool {
        self.modified & Self::ANY_QUALIFIED != 0
    }

    #[inline(always)]
    fn shift_pool(
        &mut self,
        [pool, max_cell]: [CellIndex; 2],
        by: f64,
        observer: &mut impl Observer,
    ) -> f64 {
        let (had, max) = (self.value(pool), self.value(max_cell));
        let wanted = had + by;
        let (value, moved) = match wanted {
            _ if by < 0.0 && wanted <= slack(max) => (0.0, 0.0 - had),
            _ if by > 0.0 && wanted >= max - slack(max) || wanted > max => (max, max - had),
            _ => (wanted, by),
        };
        self.store_pool([pool, max_cell], value, max, observer);
        if value == wanted { by } else { moved }
    }

    #[inline]
    fn slack(&self, pool: CellIndex) -> f64 {
        self.max_cell(pool).map_or(0.0, |max| slack(self.value(max)))
    }

    #[inline]
    fn digest(&self, hasher: &mut impl Hasher) {
        self.write_digest(hasher);
    }

    #[inline]
    fn tags(&self) -> &Bits {
        &self.tags
    }

    #[inline]
    fn preload(&self) {
        let mut all = 0;
        for cell in [0, 2, 5, 7, 10, 12] {
            all ^= self.cells[cell].value.to_bits();
        }
        for entry in [0, 2, 4, 6] {
            all ^= self.entries.get(entry).map_or(0, |entry| entry.key);
        }
        core::hint::black_box(all);
    }

    #[inline]
    fn edit_unsettled<R>(&mut self, edit: impl FnOnce(&mut StatsEdit<'_>) -> R) -> (R, bool) {
        let mut writes = StatsEdit { stats: self, retagged: false };
        (edit(&mut writes), writes.retagged)
    }

    #[inline]
    fn shift(
        &mut self,
        stat: CellIndex,
        by: f64,
        observer: &mut impl Observer,
    ) -> Result<f64, StatError> {
        let cell = self.cells[usize::from(stat)];
        match self.tables().node(stat).role {
            Role::Pool { max, .. } if by.is_finite() => {
                Ok(self.shift_pool([stat, max], by, observer))
            }
            Role::Attribute if (cell.own + by).is_finite() => {
                self.cells[usize::from(stat)].own += by;
                self.mark_base(stat);
                Ok(by)
            }
            Role::Flag | Role::Enum => Err(self.tables().wrong_kind(stat, "a number")),
            _ => Err(self.tables().not_finite(stat)),
        }
    }

    #[inline]
    fn pour(
        &mut self,
        pool: CellIndex,
        value: f64,
        observer: &mut impl Observer,
    ) -> Result<f64, StatError> {
        let max_cell = self.max_cell(pool)?;
        if !value.is_finite() {
            return Err(self.tables().not_finite(pool));
        }
        let max = self.value(max_cell);
        let value = if value > 0.0 { value.min(max) } else { 0.0 };
        self.store_pool([pool, max_cell], value, max, observer);
        Ok(value)
    }

    #[inline]
    fn new_owner(&mut self) -> u64 {
        self.next_owner += 1;
        self.next_owner - 1
    }

    fn reserve_owner(&mut self, owner: u64) {
        self.next_owner = self.next_owner.max(owner + 1);
    }

    #[inline(always)]
    fn attach(&mut self, owner: u64, templates: Range<u32>, stacks: u16, inputs: &Inputs<'_>) {
        let mut any_dynamic = false;
        for origin in templates {
            let template = &self.rules.0.templates[origin as usize];
            let (value, flags) = match template.fixed {
                Some(value) => (value, 0),
                None => value_and_flags(template, inputs),
            };
            any_dynamic |= template.dynamic;
            self.insert_entry(Entry {
                key: Entry::key(template.stat, owner),
                value,
                origin,
                priority: template.priority,
                stacks,
                channel: template.channel,
                group: template.group,
                op: Op::of(template.op),
                flags: Entry::OF_EFFECT | flags,
            });
        }
        if any_dynamic {
            self.bind(owner, inputs);
        }
    }

    #[inline]
    fn detach(&mut self, owner: u64) {
        self.detach_where(|other| other == owner);
    }

    fn detach_all(&mut self) {
        self.detach_where(|_| true);
        self.retag(|_| ());
    }

    fn restack(&mut self, owner: u64, stacks: u16) {
        self.update(owner, |entry| entry.stacks = stacks);
    }

    fn suspend(&mut self, owner: u64, suspended: bool) {
        let flag = if suspended { Entry::SUSPENDED } else { 0 };
        self.update(owner, |entry| entry.flags = entry.flags & !Entry::SUSPENDED | flag);
    }

    fn set_inputs(&mut self, owner: u64, templates: Range<u32>, inputs: &Inputs<'_>) {
        let Ok(index) = self.extras().binding(owner) else { return };
        self.extras_mut().bindings[index].set(owner, inputs);
        let templates = &self.rules.0.templates[templates.start as usize..templates.end as usize];
        for template in templates.iter().filter(|template| template.dynamic) {
            self.dirty.insert(self.rules.0.node(template.stat).rank);
        }
    }

    fn retag(&mut self, grant: impl FnOnce(&mut Bits)) {
        self.tags.clear();
        for &tag in self.extras.iter().flat_map(|extras| &extras.tags) {
            self.tags.insert_all(&self.rules.0.lineages[usize::from(tag)]);
        }
        grant(&mut self.tags);
        for entry in self.entries.iter().filter(|entry| entry.has(Entry::CONDITIONAL)) {
            self.dirty.insert(self.rules.0.node(entry.stat()).rank);
        }
    }

    #[inline(never)]
    fn settle(&mut self, observer: &mut impl Observer) {
        while let Some(rank) = self.dirty.pop_first() {
            self.refresh(rank, observer);
        }
    }

    #[inline]
    fn first_stale(&self) -> Option<u16> {
        self.dirty.first()
    }

    fn settle_first(&mut self, observer: &mut impl Observer) {
        if let Some(rank) = self.dirty.pop_first() {
            self.refresh(rank, observer);
        }
    }
}

impl Stats {
    #[inline(never)]
    fn qualified_value(&self, cell: CellIndex, purpose: &[u16]) -> f64 {
        self.through(&self.overlay(cell, purpose), cell)
    }

    #[inline(always)]
    fn store_pool(
        &mut self,
        [pool, max_cell]: [CellIndex; 2],
        value: f64,
        max: f64,
        observer: &mut impl Observer,
    ) {
        if self.store(pool, value, observer) {
            self.cells[usize::from(pool)].own = value;
            self.cells[usize::from(max_cell)].own = max;
        }
    }

    #[inline]
    pub(super) fn mark(&mut self, cell: CellIndex) {
        self.dirty.insert(self.rules.0.node(cell).rank);
    }

    pub(super) fn mark_base(&mut self, stat: CellIndex) {
        self.mark(stat);
        if let Some(cell) = self.tables().details(stat).base_cell {
            self.mark(cell);
        }
    }

    fn bind(&mut self, owner: u64, inputs: &Inputs<'_>) {
        let extras = self.extras_mut();
        let index = extras.binding(owner).unwrap_or_else(|index| index);
        let spare = extras.bindings.pop_if(|binding| binding.owner == SPARE);
        extras.bindings.insert(index, spare.unwrap_or_default());
        extras.bindings[index].set(owner, inputs);
    }

    fn update(&mut self, owner: u64, update: impl Fn(&mut Entry)) {
        for entry in self.entries.iter_mut().filter(|entry| entry.owner() == owner) {
            update(entry);
            self.dirty.insert(self.rules.0.node(entry.stat()).rank);
        }
    }

    #[inline]
    fn detach_where(&mut self, goes: impl Fn(u64) -> bool) {
        let mut flags = 0;
        self.entries.retain(|entry| {
            let gone = goes(entry.owner()) && entry.has(Entry::OF_EFFECT);
            if gone {
                flags |= entry.flags;
                self.dirty.insert(self.rules.0.node(entry.stat()).rank);
            }
            !gone
        });
        if flags & Entry::DYNAMIC != 0 {
            let bindings = &mut self.extras_mut().bindings;
            let is_gone = |binding: &Binding| binding.owner != SPARE && goes(binding.owner);
            while let Some(index) = bindings.iter().rposition(is_gone) {
                bindings[index].owner = SPARE;
                bindings[index..].rotate_left(1);
            }
        }
    }
}

/// A billionth of a pool's max is far above the rounding error of millions of changes, and far
/// below any amount that a game means. The cap keeps that so for huge pools.
#[inline]
fn slack(max: f64) -> f64 {
    let share = 1e-9 * max;
    if share < 1e-4 { share } else { 1e-4 }
}

/// What an application makes of a modifier that is not fixed.
fn value_and_flags(template: &Template, inputs: &Inputs<'_>) -> (f64, u8) {
    let Template { conditions, dynamic, .. } = template;
    let had = |&(arg, wanted): &(u16, bool)| (inputs.arg(arg) != 0.0) == wanted;
    let conditional = !(conditions.requires.is_empty() && conditions.blocked_by.is_empty());
    let flag = |set: bool, flag: u8| if set { flag } else { 0 };
    let flags = flag(*dynamic, Entry::DYNAMIC)
        | flag(!template.source_tags.iter().all(had), Entry::SOURCE_UNMET)
        | flag(conditional, Entry::CONDITIONAL)
        | flag(!conditions.for_tags.is_empty(), Entry::QUALIFIED);
    (
        if *dynamic { 0.0 } else { template.value.evaluate(inputs, |_| f64::NAN, |_| f64::NAN) },
        flags,
    )
}
