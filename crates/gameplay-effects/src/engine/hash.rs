//! The state hash, whose value for a given state is kept from release to release.

use core::hash::{Hash, Hasher};

use super::Effects;
use super::instance::{Clocks, Instance};
use super::record::{Casting, Extras, Record, Stream};
use crate::hashing::{Stable, bits, stable};
use crate::time::Nanos;
use crate::{ActorId, Host};

impl<Id: ActorId> Effects<Id> {
    /// A hash of the engine and all of the host's actors, to tell whether two games have diverged.
    ///
    /// It is the same on every platform, in every release, after a rollback, and after a save and
    /// load, as long as `Id` hashes the same integers or text. So it can be stored beside a replay.
    /// For every frame, [`state_digest`](Self::state_digest) is far faster.
    pub fn state_hash<H: Host<Id = Id> + ?Sized>(&self, host: &H) -> u64 {
        let actors = host.ids().into_iter().map(|id| stable((id, host.actor(id).as_deref())));
        stable((self, actors.fold(0, u64::wrapping_add)))
    }

    /// `None` for a record that holds nothing, which is the same as having none.
    fn hash_record(&self, record: &Record<Id>) -> Option<u64> {
        if record.serial == 0 || record.instances.is_empty() && !self.holds_more(record) {
            return None;
        }
        let hasher = &mut Stable::default();
        (record.id, record.instances.len()).hash(hasher);
        let slots = record.instances.iter().copied().chain(record.cast().map(|cast| cast.slot));
        slots.for_each(|slot| self.write_instance::<true>(&self.state.instances[slot], hasher));
        self.write_record(record, self.state.now, hasher);
        Some(hasher.finish())
    }

    /// Whether a record has anything for [`write_record`](Self::write_record).
    pub(super) fn holds_more(&self, record: &Record<Id>) -> bool {
        record.cooldowns.running(self.state.now).next().is_some()
            || record.cast().is_some()
            || own_stream(record).is_some()
    }

    /// Feeds `hasher` what a record holds beside instances, with times counted from `origin`.
    pub(super) fn write_record(
        &self,
        record: &Record<Id>,
        origin: Nanos,
        hasher: &mut impl Hasher,
    ) {
        // The rest follows from the instances, or is no part of the game's state.
        let Record {
            cooldowns,
            id: _,
            serial: _,
            listeners: _,
            has_groups: _,
            actor_stamp: _,
            extras: _,
            instances: _,
        } = record;
        let Extras { cast, cast_tags, stream: _, followers: _, aimed: _ } = record.extras();
        for (cooldown, ends) in cooldowns.running(self.state.now) {
            (self.rules.0.cooldown_id(cooldown), ends - origin).hash(hasher);
        }
        if let Some(Casting { phase, channel, slot: _ }) = *cast {
            let tags = cast_tags.iter().map(|&tag| stable(self.rules.stats().tag_id(tag)));
            let channel = channel.map(|slot| self.state.instances[slot].order);
            (phase, channel, tags.fold(0, u64::wrapping_add)).hash(hasher);
        }
        own_stream(record).into_iter().for_each(|stream| stream.hash(hasher));
    }

    #[inline]
    pub(super) fn write_instance<const STABLE: bool>(
        &self,
        instance: &Instance,
        hasher: &mut impl Hasher,
    ) {
        let Instance {
            order,
            id,
            owner,
            source,
            effect,
            stacks,
            is_cast,
            level,
            clocks,
            ref args,
            // The record gives the target, and the others follow from what is hashed.
            target: _,
            position: _,
            suspended: _,
            from_self: _,
        } = *instance;
        let Clocks { started, duration, expires, period, next_tick } = clocks;
        let effect = self.rules.0.effect(effect);
        (effect.id, self.state.id_of(source)).hash(hasher);
        order.hash(hasher);
        if !is_cast {
            (id, owner).hash(hasher);
        }
        (stacks, level.to_bits(), started, duration, expires, period, next_tick).hash(hasher);
        for (position, (arg, &value)) in effect.args.iter().zip(args).enumerate() {
            // A value that is the same for other tags counts once, as if it were read once.
            let first = || effect.args[..position].iter().position(|own| own.is_twin(arg));
            let is_new = || !STABLE || first().is_none_or(|own| bits(args[own]) != bits(value));
            // A cast passes no captures on, since it cannot outlive its source.
            if position < effect.own_args || arg.is_caller() || !is_cast && is_new() {
                hasher.write_u64(bits(value));
            }
        }
    }
}

/// A record's stream, unless it is the one that the actor's id gives anyway.
fn own_stream<Id: ActorId>(record: &Record<Id>) -> Option<Stream> {
    record.extras().stream.filter(|&stream| stream != Stream::of(record.id))
}

impl<Id: ActorId> Hash for Effects<Id> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // A sum does not depend on which slots the records are in.
        let records = self.state.records.slots().iter().filter_map(|own| self.hash_record(own));
        (self.state.now, self.state.next_order, records.fold(0, u64::wrapping_add)).hash(state);
        if self.state.seed != 0 {
            self.state.seed.hash(state);
        }
    }
}
