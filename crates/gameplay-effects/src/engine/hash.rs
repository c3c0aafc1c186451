//! The state hash.

use core::hash::{Hash, Hasher};

use super::{Clocks, Effects, Instance, Record};
use crate::{ActorId, Host};

impl<Id: ActorId> Effects<Id> {
    /// A hash of the engine and all of the host's actors, to tell whether two games have diverged.
    ///
    /// It is the same on every platform, after a rollback, and after a save and load, as long as
    /// `Id` hashes the same integers or text. It may change between releases.
    pub fn state_hash<H: Host<Id = Id> + ?Sized>(&self, host: &H) -> u64 {
        let actors = host.ids().into_iter().map(|id| stable((id, host.actor(id).as_deref())));
        stable((self, actors.fold(0, u64::wrapping_add)))
    }

    /// `None` for a record that holds nothing, which is the same as having none.
    fn hash_record(&self, record: &Record<Id>) -> Option<u64> {
        let (rules, state) = (&self.rules.0, &self.state);
        let mut cooldowns = record.running_cooldowns(state.now).peekable();
        if record.serial == 0 || record.instances.is_empty() && cooldowns.peek().is_none() {
            return None;
        }
        let hasher = &mut Stable::default();
        (record.id, record.instances.len()).hash(hasher);
        for instance in record.instances.iter().map(|&slot| &state.instances[slot]) {
            let Instance { order, id, owner, stacks, level, .. } = *instance;
            let Clocks { started, duration, expires, period, next_tick } = instance.clocks;
            (rules.effect(instance.effect).id, state.id_of(instance.source)).hash(hasher);
            (order, id, owner, stacks, level.to_bits()).hash(hasher);
            (started, duration, expires, period, next_tick).hash(hasher);
            // The sign and payload of a NaN differ between processors.
            let bits = |arg: &f64| if arg.is_nan() { u64::MAX } else { arg.to_bits() };
            instance.args.iter().for_each(|arg| hasher.write_u64(bits(arg)));
        }
        cooldowns.for_each(|(cooldown, left)| (rules.cooldown_id(cooldown), left).hash(hasher));
        Some(hasher.finish())
    }
}

impl<Id: ActorId> Hash for Effects<Id> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // A sum does not depend on which slots the records are in.
        let records = self.state.records.slots().iter().filter_map(|own| self.hash_record(own));
        (self.state.now, self.state.next_order, records.fold(0, u64::wrapping_add)).hash(state);
    }
}

fn stable(value: impl Hash) -> u64 {
    let mut hasher = Stable::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Takes every integer as a 64-bit word, whatever the platform's byte order and pointer width.
#[derive(Default)]
struct Stable(u64);

macro_rules! write_as_word {
    ($($method:ident: $type:ty),+) => {$(
        #[inline]
        fn $method(&mut self, number: $type) {
            self.write_u64(number as u64);
        }
    )+};
}

impl Hasher for Stable {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u8(byte));
    }

    /// A round of SplitMix64, which is one to one: a single differing word always shows.
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let mut mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = mixed ^ mixed >> 31;
    }

    fn write_u128(&mut self, number: u128) {
        self.write_u64(number as u64);
        self.write_u64((number >> 64) as u64);
    }

    write_as_word!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize, write_isize: isize);
}
