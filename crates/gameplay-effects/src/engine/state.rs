//! All that the engine remembers, and the links between its parts.

use core::ops::Deref;

use hashbrown::HashMap;

use super::instance::Instance;
use super::record::Record;
use super::slab::Slab;
use super::wheel::Wheel;
use crate::hashing::mix;
use crate::keys::{ActorKey, InstanceSlot, RecordSlot, Stamp};
use crate::rules::{Effect, Tables};
use crate::time::Nanos;
use crate::{Actor, ActorId, EffectError, Host};

pub(crate) struct State<Id> {
    pub(crate) now: Nanos,
    /// The next instance's place in the order of first application.
    pub(crate) next_order: u64,
    pub(crate) seed: u64,
    pub(crate) instances: Slab<InstanceSlot, Instance>,
    pub(crate) records: Slab<RecordSlot, Record<Id>>,
    pub(super) wheel: Wheel,
    last_serial: u32,
    by_id: HashMap<Id, RecordSlot>,
    /// When a record last came or went.
    pub(super) ids_stamp: Stamp,
}

impl<Id: ActorId> State<Id> {
    pub(crate) fn new() -> Self {
        let stamp = Stamp::reserve();
        Self {
            now: Nanos::ZERO,
            next_order: 0,
            seed: 0,
            instances: Slab::new(stamp),
            records: Slab::new(stamp),
            wheel: Wheel::new(),
            // Engines start far apart, so that none takes another's actor for its own.
            last_serial: mix(stamp.0) as u32,
            by_id: HashMap::new(),
            ids_stamp: stamp,
        }
    }

    /// Takes a new stamp. It must come between any copy or digest and the next write.
    #[inline]
    pub(super) fn restamp(&mut self) {
        let stamp = self.records.stamp.next();
        (self.instances.stamp, self.records.stamp) = (stamp, stamp);
    }

    pub(crate) fn find(&self, id: Id) -> Option<RecordSlot> {
        self.by_id.get(&id).copied()
    }

    pub(crate) fn record(&self, id: Id) -> Option<&Record<Id>> {
        self.find(id).map(|slot| &self.records[slot])
    }

    #[inline]
    pub(crate) fn key(&self, slot: RecordSlot) -> ActorKey {
        ActorKey { slot, serial: self.records[slot].serial }
    }

    /// A record, unless the engine has let its actor go.
    #[inline]
    pub(crate) fn live(&self, key: ActorKey) -> Option<&Record<Id>> {
        self.records.slots().get(key.slot.0 as usize).filter(|record| record.serial == key.serial)
    }

    #[inline]
    pub(crate) fn id_of(&self, key: ActorKey) -> Option<Id> {
        self.live(key).map(|record| record.id)
    }

    /// An actor to read, unless it is gone.
    #[inline(always)]
    pub(super) fn actor<'h, H: Host<Id = Id> + ?Sized>(
        &self,
        host: &'h H,
        key: ActorKey,
    ) -> Option<impl Deref<Target = Actor> + use<'h, H, Id>> {
        host.actor(self.id_of(key)?).filter(|actor| actor.key.serial == key.serial)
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
            _ if actor.key == ActorKey::NONE => Ok(None),
            _ => Err(EffectError::about(id, EffectError::MisplacedActor)),
        }
    }

    /// Starts an empty record, and makes `actor` the one that it is about.
    pub(crate) fn add_record(&mut self, id: Id, actor: Option<&mut Actor>) -> ActorKey {
        let slot = self.records.claim(|| Record::blank(id));
        self.last_serial = self.last_serial.checked_add(1).unwrap_or(1);
        let (stamp, record) = (self.records.stamp, &mut self.records[slot]);
        record.clone_from(&Record::blank(id));
        (record.serial, record.actor_stamp) = (self.last_serial, stamp);
        self.by_id.insert(id, slot);
        self.ids_stamp = stamp;
        let key = self.key(slot);
        if let Some(actor) = actor {
            (actor.key, actor.stamp) = (key, stamp);
        }
        key
    }

    /// Its instances and casts must have been removed.
    pub(super) fn remove_record(&mut self, slot: RecordSlot) {
        self.records[slot].serial = 0;
        self.by_id.remove(&self.records[slot].id);
        self.ids_stamp = self.records.stamp;
        self.records.release(slot);
    }

    /// Renames every record. With `keep_streams`, none follows from the old id any longer.
    pub(super) fn map_ids(&mut self, keep_streams: bool, mut map: impl FnMut(Id) -> Id) {
        self.by_id.clear();
        self.ids_stamp = self.records.stamp;
        // An instance's digest covers the ids of its actors.
        self.instances.slots_mut();
        let records = self.records.slots_mut().iter_mut().zip(0..);
        for (record, slot) in records.filter(|(record, _)| record.serial != 0) {
            if keep_streams {
                record.extras_mut().stream = Some(record.stream());
            }
            record.id = map(record.id);
            self.by_id.insert(record.id, RecordSlot(slot));
        }
    }

    /// Enters a filled instance in its target's list and its source's, and sets its timer.
    #[inline(always)]
    pub(crate) fn link(&mut self, slot: InstanceSlot, effect: &Effect) {
        let record = &mut self.records[self.instances[slot].target];
        record.instances.push(slot);
        record.listeners += u16::from(effect.traits.listens);
        if effect.traits.follows {
            self.enlist(slot);
        }
        self.schedule(slot, effect);
    }

    /// Undoes [`link`](Self::link), and frees the slot. Its modifiers are the caller's to detach.
    #[inline(always)]
    pub(super) fn unlink(&mut self, slot: InstanceSlot, effect: &Effect) {
        if effect.traits.follows {
            self.delist(slot);
        }
        let record = &mut self.records[self.instances[slot].target];
        record.listeners -= u16::from(effect.traits.listens);
        // With no branch on where it is, which cannot be predicted.
        let (list, mut kept) = (&mut record.instances[..], 0);
        for index in 0..list.len() {
            list[kept] = list[index];
            kept += usize::from(list[index] != slot);
        }
        record.instances.truncate(kept);
        self.free(slot);
    }

    #[inline(always)]
    pub(super) fn free(&mut self, slot: InstanceSlot) {
        self.instances[slot].stacks = 0;
        self.wheel.set(slot, Nanos::NEVER);
        self.instances.release(slot);
    }

    /// Adds an instance to its source's followers, or a cast to those aimed at its target.
    pub(crate) fn enlist(&mut self, slot: InstanceSlot) {
        if let Some(list) = self.list_of(slot) {
            list.push(slot);
            self.instances[slot].position = list.len() as u32 - 1;
        }
    }

    /// Undoes [`enlist`](Self::enlist).
    pub(super) fn delist(&mut self, slot: InstanceSlot) {
        let position = self.instances[slot].position;
        if let Some(list) = self.list_of(slot) {
            list.swap_remove(position as usize);
            if let Some(&moved) = list.get(position as usize) {
                self.instances[moved].position = position;
            }
        }
    }

    fn list_of(&mut self, slot: InstanceSlot) -> Option<&mut alloc::vec::Vec<InstanceSlot>> {
        let Instance { source, effect, is_cast, .. } = self.instances[slot];
        self.live(source)?;
        let record = &mut self.records[source.slot];
        Some(if is_cast { &mut record.extras_mut().aimed } else { record.followers_mut(effect) })
    }

    /// Sets an instance's timer. One that is due now is being run, and is set again after that.
    #[inline(always)]
    pub(crate) fn schedule(&mut self, slot: InstanceSlot, effect: &Effect) {
        let due = self.instances[slot].next_due(effect, self.now);
        self.wheel.set(slot, if due > self.now { due } else { Nanos::NEVER });
    }

    /// An instance, unless it has ended since its order and slot were noted.
    #[inline]
    pub(super) fn still(&self, (order, slot): (u64, InstanceSlot)) -> Option<&Instance> {
        Some(&self.instances[slot]).filter(|own| own.stacks > 0 && own.order == order)
    }

    /// Becomes a copy of `source`, but goes on with stamps of its own.
    pub(super) fn copy_from(&mut self, source: &Self) {
        let Self {
            now,
            next_order,
            seed,
            instances,
            records,
            wheel,
            last_serial,
            by_id,
            ids_stamp,
        } = source;
        (self.now, self.next_order, self.seed) = (*now, *next_order, *seed);
        self.last_serial = *last_serial;
        self.instances.copy_from(instances);
        self.records.copy_from(records);
        self.wheel.clone_from(wheel);
        if core::mem::replace(&mut self.ids_stamp, *ids_stamp) == *ids_stamp {
            return;
        }
        // A map's `clone_from` would give up a larger table, only to grow it again.
        if self.by_id.allocation_size() > by_id.allocation_size() {
            self.by_id.clear();
            self.by_id.extend(by_id);
        } else {
            self.by_id.clone_from(by_id);
        }
    }
}
