//! All that the engine remembers.

use alloc::vec::Vec;

use gameplay_stats::internals::{Inputs, clone_in_place};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::slab::Slab;
use super::wheel::Wheel;
use crate::rules::{Effect, Tables};
use crate::time::NEVER;
use crate::{Actor, ActorId, EffectError, InstanceId};

/// Slot numbers depend on history, so they never reach a result, a hash or a save.
pub(crate) struct State<Id> {
    pub(crate) now: u64,
    /// The next instance's place in the order of first application.
    pub(crate) next_order: u64,
    pub(crate) instances: Slab<Instance>,
    pub(crate) records: Slab<Record<Id>>,
    pub(crate) wheel: Wheel,
    last_serial: u32,
    by_id: HashMap<Id, u32>,
}

/// A record, for as long as its actor lives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Key {
    pub(crate) slot: u32,
    pub(crate) serial: u32,
}

impl Key {
    pub(crate) const NONE: Self = Self { slot: u32::MAX, serial: 0 };
}

/// What the engine knows of an actor that it has met.
#[repr(C)]
pub(crate) struct Record<Id> {
    pub(crate) id: Id,
    /// 0 in a free slot.
    pub(crate) serial: u32,
    /// Its effects, in order of first application.
    pub(crate) instances: SmallVec<[u32; 6]>,
    /// The order and slot of each instance that reads it live, sorted.
    pub(crate) followers: Vec<(u64, u32)>,
    /// Cooldowns, sorted, with when each ends or ended.
    pub(crate) cooldowns: Vec<(u16, u64)>,
}

clone_in_place!(Record<Id> { id, serial, instances, followers, cooldowns });

/// An effect on an actor.
pub(crate) struct Instance {
    pub(crate) order: u64,
    pub(crate) id: InstanceId,
    /// What its modifiers go by on the actor, which is also their order there.
    pub(crate) owner: u64,
    pub(crate) target: u32,
    pub(crate) source: Key,
    pub(crate) effect: u16,
    /// 0 in a free slot.
    pub(crate) stacks: u16,
    pub(crate) suspended: bool,
    pub(crate) from_self: bool,
    pub(crate) level: f64,
    pub(crate) clocks: Clocks,
    pub(crate) args: SmallVec<[f64; 4]>,
}

clone_in_place!(Instance {
    order,
    id,
    owner,
    target,
    source,
    effect,
    stacks,
    suspended,
    from_self,
    level,
    clocks,
    args
});

/// An instance's times. What it does not have is [`NEVER`].
#[derive(Clone, Copy)]
pub(crate) struct Clocks {
    /// When its time left was last set. A load can put that before 0, so it wraps.
    pub(crate) started: u64,
    pub(crate) duration: u64,
    pub(crate) expires: u64,
    pub(crate) period: u64,
    pub(crate) next_tick: u64,
}

impl Clocks {
    #[inline]
    pub(crate) fn starting(now: u64, duration: u64, period: u64) -> Self {
        let (expires, next_tick) = (now.saturating_add(duration), now.saturating_add(period));
        Self { started: now, duration, expires, period, next_tick }
    }

    #[inline]
    pub(crate) fn age(&self, now: u64) -> u64 {
        now.wrapping_sub(self.started)
    }

    /// How much of its time has gone, from 0 to 1, counting whole steps only.
    pub(crate) fn progress(&self, now: u64, step: u64) -> f64 {
        let age = self.age(now);
        (age - age % step) as f64 / age.saturating_add(self.expires - now) as f64
    }

    /// When it next needs the engine.
    #[inline]
    pub(crate) fn next_due(&self, effect: &Effect, now: u64) -> u64 {
        let due = self.expires.min(self.next_tick);
        match effect.fades {
            true => due.min(now + effect.decay_step - self.age(now) % effect.decay_step),
            false => due,
        }
    }
}

impl Instance {
    pub(crate) fn blank() -> Self {
        Self {
            order: 0,
            id: InstanceId(0),
            owner: 0,
            target: 0,
            source: Key::NONE,
            effect: 0,
            stacks: 0,
            suspended: false,
            from_self: false,
            level: 0.0,
            clocks: Clocks::starting(0, NEVER, NEVER),
            args: SmallVec::new(),
        }
    }

    /// What its modifiers read.
    #[inline]
    pub(crate) fn inputs(&self, effect: &Effect, now: u64) -> Inputs<'_> {
        let progress =
            if effect.fades { self.clocks.progress(now, effect.decay_step) } else { 0.0 };
        Inputs { level: self.level, progress, from_self: self.from_self, args: &self.args }
    }
}

impl<Id> Record<Id> {
    pub(crate) fn cooldown_left(&self, cooldown: u16, now: u64) -> u64 {
        let found = self.cooldowns.binary_search_by_key(&cooldown, |known| known.0);
        found.map_or(0, |index| self.cooldowns[index].1.saturating_sub(now))
    }

    pub(crate) fn set_cooldown(&mut self, cooldown: u16, ends: u64) {
        match self.cooldowns.binary_search_by_key(&cooldown, |known| known.0) {
            Ok(index) => self.cooldowns[index].1 = ends,
            Err(index) => self.cooldowns.insert(index, (cooldown, ends)),
        }
    }

    /// The cooldowns that are running, with the time that each has left.
    pub(crate) fn running_cooldowns(&self, now: u64) -> impl Iterator<Item = (u16, u64)> {
        let running = self.cooldowns.iter().filter(move |&&(_, ends)| ends > now);
        running.map(move |&(cooldown, ends)| (cooldown, ends - now))
    }

    /// Whether `actor`, found under this record's id, is still the one that it is about.
    #[inline]
    pub(crate) fn is_about(&self, actor: &Actor, rules: &Tables) -> bool {
        actor.key.serial == self.serial && actor.rules().is(&rules.stats)
    }
}

impl<Id: ActorId> State<Id> {
    pub(crate) fn new(now: u64, next_order: u64) -> Self {
        let (instances, records, by_id) = (Slab::new(), Slab::new(), HashMap::new());
        Self { now, next_order, instances, records, wheel: Wheel::new(), last_serial: 0, by_id }
    }

    pub(crate) fn find(&self, id: Id) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    #[inline]
    pub(crate) fn key(&self, record: u32) -> Key {
        Key { slot: record, serial: self.records[record].serial }
    }

    /// A record, unless its actor is gone.
    #[inline]
    pub(crate) fn live(&self, key: Key) -> Option<&Record<Id>> {
        self.records.slots().get(key.slot as usize).filter(|record| record.serial == key.serial)
    }

    #[inline]
    pub(crate) fn id_of(&self, key: Key) -> Option<Id> {
        self.live(key).map(|record| record.id)
    }

    /// The record of the actor that the host has under `id`, or `None` if it is new to the engine.
    #[inline(always)]
    pub(crate) fn record_of(
        &self,
        rules: &Tables,
        id: Id,
        actor: &Actor,
    ) -> Result<Option<&Record<Id>>, EffectError> {
        match self.live(actor.key) {
            _ if !actor.rules().is(&rules.stats) => {
                Err(EffectError::about(id, EffectError::ForeignActor))
            }
            Some(record) if record.id == id => Ok(Some(record)),
            _ if actor.key == Key::NONE => Ok(None),
            _ => Err(EffectError::about(id, EffectError::MisplacedActor)),
        }
    }

    pub(crate) fn add_record(&mut self, id: Id) -> Key {
        let slot = self.records.claim(|| {
            let (instances, followers, cooldowns) = Default::default();
            Record { id, serial: 0, instances, followers, cooldowns }
        });
        self.last_serial = self.last_serial.checked_add(1).unwrap_or(1);
        let record = &mut self.records[slot];
        (record.id, record.serial) = (id, self.last_serial);
        record.instances.clear();
        record.followers.clear();
        record.cooldowns.clear();
        self.by_id.insert(id, slot);
        self.key(slot)
    }

    /// Its instances must have been removed.
    pub(crate) fn remove_record(&mut self, slot: u32) {
        self.records[slot].serial = 0;
        self.by_id.remove(&self.records[slot].id);
        self.records.release(slot);
    }

    /// Frees an instance. Its modifiers are the caller's to detach.
    #[inline(always)]
    pub(crate) fn remove_instance(&mut self, slot: u32, effect: &Effect) {
        if effect.follows {
            self.set_following(slot, false);
        }
        let instance = &mut self.instances[slot];
        instance.stacks = 0;
        let siblings = &mut self.records[instance.target].instances;
        // With no branch on where it is, which cannot be predicted.
        let (list, mut kept) = (&mut siblings[..], 0);
        for index in 0..list.len() {
            list[kept] = list[index];
            kept += usize::from(list[index] != slot);
        }
        siblings.truncate(kept);
        self.wheel.set(slot, NEVER);
        self.instances.release(slot);
    }

    /// Adds an instance to its source's followers, or takes it out.
    pub(crate) fn set_following(&mut self, slot: u32, following: bool) {
        let Instance { order, source, .. } = self.instances[slot];
        if self.live(source).is_some() {
            let followers = &mut self.records[source.slot].followers;
            match (followers.binary_search(&(order, slot)), following) {
                (Err(index), true) => followers.insert(index, (order, slot)),
                (Ok(index), false) => drop(followers.remove(index)),
                _ => {}
            }
        }
    }

    /// Sets an instance's timer. One that is due now is being run, and is set again after that.
    #[inline(always)]
    pub(crate) fn schedule(&mut self, slot: u32, effect: &Effect) {
        let due = self.instances[slot].clocks.next_due(effect, self.now);
        self.wheel.set(slot, if due > self.now { due } else { NEVER });
    }
}

impl<Id: ActorId> Clone for State<Id> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(0, 0);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        (self.now, self.next_order) = (source.now, source.next_order);
        self.last_serial = source.last_serial;
        self.instances.clone_from(&source.instances);
        self.records.clone_from(&source.records);
        self.wheel.clone_from(&source.wheel);
        // A map's `clone_from` would give up a larger table, only to grow it again.
        if self.by_id.allocation_size() > source.by_id.allocation_size() {
            self.by_id.clear();
            self.by_id.extend(&source.by_id);
        } else {
            self.by_id.clone_from(&source.by_id);
        }
    }
}
