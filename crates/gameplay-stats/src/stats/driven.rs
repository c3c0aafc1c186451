//! Writes that leave settling to their caller, and settling itself. The effects engine drives an
//! actor through these, so that it can order the work across actors and see what moves.

use core::ops::Range;

use super::entry::{Binding, Op};
use super::{Entry, Stats, StatsEdit};
use crate::StatError;
use crate::bits::Bits;
use crate::rules::{Inputs, Role, Template};

/// The owner of a binding that is kept only for its memory. It sorts last.
const SPARE: u64 = u64::MAX;

/// Hears what settling does to cells.
pub trait Observer {
    fn moved(&mut self, _cell: u16, _from: f64, _to: f64) {}
    fn not_finite(&mut self, _cell: u16) {}
}

impl Observer for () {}

#[doc(hidden)]
impl Stats {
    #[inline]
    pub fn value(&self, cell: u16) -> f64 {
        self.cells[usize::from(cell)].value
    }

    /// A cell's value in a read for these tags, whose parents are among them.
    #[inline]
    pub fn value_for(&self, cell: u16, purpose: &[u16]) -> f64 {
        if purpose.is_empty() || !self.entries.iter().any(|entry| entry.has(Entry::QUALIFIED)) {
            return self.value(cell);
        }
        self.through(&self.overlay(cell, purpose), cell)
    }

    #[inline]
    pub fn tags(&self) -> &Bits {
        &self.tags
    }

    /// Reads from each cache line that a write to a small actor needs.
    #[inline]
    pub fn preload(&self) {
        let cells = [0, 2, 5, 7, 10, 12].map(|cell| self.cells[cell].value.to_bits());
        let entries = self.entries.iter().step_by(2).take(4).map(|entry| entry.key);
        core::hint::black_box(entries.chain(cells).fold(0, |all, word| all ^ word));
    }

    /// Also says whether the game's own tags changed, which drops the granted ones.
    #[inline]
    pub fn edit_unsettled<R>(&mut self, edit: impl FnOnce(&mut StatsEdit<'_>) -> R) -> (R, bool) {
        let mut writes = StatsEdit { stats: self, retagged: false };
        (edit(&mut writes), writes.retagged)
    }

    /// Moves a pool or a base, and returns how far.
    #[inline]
    pub fn shift(
        &mut self,
        stat: u16,
        by: f64,
        observer: &mut impl Observer,
    ) -> Result<f64, StatError> {
        let cell = self.cells[usize::from(stat)];
        match self.tables().node(stat).role {
            Role::Pool { .. } if by.is_finite() => {
                let wanted = cell.value + by;
                let value = self.pour(stat, wanted.min(f64::MAX), observer)?;
                Ok(if value == wanted { by } else { value - cell.value })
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

    /// Sets a pool, and returns the value that it took.
    #[inline]
    pub fn pour(
        &mut self,
        pool: u16,
        value: f64,
        observer: &mut impl Observer,
    ) -> Result<f64, StatError> {
        let max_cell = self.max_cell(pool)?;
        if !value.is_finite() {
            return Err(self.tables().not_finite(pool));
        }
        let max = self.value(max_cell);
        let value = if value > 0.0 { value.min(max) } else { 0.0 };
        if self.store(pool, value, observer) {
            self.cells[usize::from(pool)].own = value;
            self.cells[usize::from(max_cell)].own = max;
        }
        Ok(value)
    }

    /// Takes the next place in the actor's order of application.
    #[inline]
    pub fn new_owner(&mut self) -> u64 {
        self.next_owner += 1;
        self.next_owner - 1
    }

    /// Adds an effect's modifiers.
    #[inline(always)]
    pub fn attach(&mut self, owner: u64, templates: Range<u32>, stacks: u16, inputs: &Inputs<'_>) {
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

    /// Removes the modifiers of one application.
    #[inline]
    pub fn detach(&mut self, owner: u64) {
        self.detach_where(|other| other == owner);
    }

    /// Removes all that effects have put on the actor.
    pub fn detach_all(&mut self) {
        self.detach_where(|_| true);
        self.retag(|_| ());
    }

    pub fn restack(&mut self, owner: u64, stacks: u16) {
        self.update(owner, |entry| entry.stacks = stacks);
    }

    pub fn suspend(&mut self, owner: u64, suspended: bool) {
        let flag = if suspended { Entry::SUSPENDED } else { 0 };
        self.update(owner, |entry| entry.flags = entry.flags & !Entry::SUSPENDED | flag);
    }

    /// Gives an application's dynamic modifiers new inputs.
    pub fn rebind(&mut self, owner: u64, inputs: &Inputs<'_>) {
        let Ok(index) = self.extras().binding(owner) else { return };
        self.extras_mut().bindings[index].set(owner, inputs);
        for entry in self.entries.iter().filter(|e| e.owner() == owner && e.has(Entry::DYNAMIC)) {
            self.dirty.insert(self.rules.0.node(entry.stat()).rank);
        }
    }
}

impl Stats {
    #[inline]
    pub(super) fn mark(&mut self, cell: u16) {
        self.dirty.insert(self.rules.0.node(cell).rank);
    }

    pub(super) fn mark_base(&mut self, stat: u16) {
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
    (if *dynamic { 0.0 } else { template.value.evaluate(inputs, |_| f64::NAN) }, flags)
}
