//! The fast hash, for peers that compare their games in every frame.
//!
//! It is a sum of one digest for each instance, record and actor. Each is kept with the stamp that
//! its subject had, and worked out again only when that differs.

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use core::mem;
use core::ops::Range;

use super::Effects;
use super::instance::Instance;
use super::record::Record;
use crate::hashing::{Fast, mix};
use crate::keys::Stamp;
use crate::time::Nanos;
use crate::{ActorId, Host};

/// By slot. It holds nothing until a digest is asked for.
#[derive(Default)]
pub(super) struct Digests {
    /// With whether the source was there.
    instances: Vec<Cached<bool>>,
    /// With the moments in which the same cooldowns run.
    records: Vec<Cached<Range<Nanos>>>,
    /// With the serial number of the actor's key.
    actors: Vec<Cached<u32>>,
    ids_stamp: Stamp,
}

/// A digest, with its subject's stamp and whatever else it rests on.
#[derive(Clone, Default)]
struct Cached<T> {
    stamp: Stamp,
    digest: u64,
    given: T,
}

impl<Id: ActorId> Effects<Id> {
    /// A fast hash of the engine and all of the host's actors, for peers that run the same release.
    ///
    /// It tells the same games apart as [`state_hash`](Self::state_hash), on every platform, but its
    /// value may change between releases. It takes `&mut self` to keep the hashes of the parts, so
    /// that only what has changed is hashed again. An actor that the engine has never met is hashed
    /// every time.
    pub fn state_digest<H: Host<Id = Id> + ?Sized>(&mut self, host: &H) -> u64 {
        let (mut sum, cache) = (0_u64, &mut self.digests.actors);
        cache.resize(cache.len().max(self.state.records.slots().len()), Cached::default());
        for id in host.ids() {
            let Some(actor) = host.actor(id) else { continue };
            let (stamp, given) = (actor.stamp, actor.key.serial);
            let digest =
                match cache.get_mut(actor.key.slot.0 as usize).filter(|_| stamp != Stamp::NONE) {
                    Some(cached) if (cached.stamp, cached.given) == (stamp, given) => cached.digest,
                    Some(cached) => {
                        *cached = Cached { stamp, digest: actor.digest(), given };
                        cached.digest
                    }
                    None => actor.digest(),
                };
            sum = sum.wrapping_add(fast((id, digest)));
        }
        fast((self.digest(), sum))
    }

    /// [`state_digest`](Self::state_digest) of the engine alone, for a game that keeps the
    /// [digests of its actors](crate::Actor::digest) itself.
    pub fn digest(&mut self) -> u64 {
        let (mut cache, state) = (mem::take(&mut self.digests), &self.state);
        // A source goes without a write to the instances that it applied.
        let may_have_gone = mem::replace(&mut cache.ids_stamp, state.ids_stamp) != state.ids_stamp;
        let (instances, records) = (state.instances.slots(), state.records.slots());
        cache.instances.resize(instances.len(), Cached::default());
        cache.records.resize(records.len(), Cached::default());

        let mut sum = 0_u64;
        for ((cached, &stamp), instance) in
            cache.instances.iter_mut().zip(state.instances.stamps()).zip(instances)
        {
            let has_source = || state.live(instance.source).is_some();
            if cached.stamp != stamp || may_have_gone && cached.given != has_source() {
                *cached =
                    Cached { stamp, digest: self.digest_instance(instance), given: has_source() };
            }
            sum = sum.wrapping_add(cached.digest);
        }
        for ((cached, &stamp), record) in
            cache.records.iter_mut().zip(state.records.stamps()).zip(records)
        {
            if cached.stamp != stamp || !cached.given.contains(&state.now) {
                *cached = self.digest_record(record, stamp);
            }
            sum = sum.wrapping_add(cached.digest);
        }
        self.digests = cache;
        fast((self.state.now, self.state.next_order, self.state.seed, sum))
    }

    #[inline(never)]
    fn digest_instance(&self, instance: &Instance) -> u64 {
        if instance.stacks == 0 {
            return 0;
        }
        let mut hasher = Fast::default();
        self.state.records[instance.target].id.hash(&mut hasher);
        self.write_instance::<false>(instance, &mut hasher);
        hasher.finish()
    }

    #[inline(never)]
    fn digest_record(&self, record: &Record<Id>, stamp: Stamp) -> Cached<Range<Nanos>> {
        let (now, ends) = (self.state.now, || record.cooldowns.0.iter().map(|&(_, ends)| ends));
        let from = ends().filter(|&ends| ends <= now).max().unwrap_or(Nanos::ZERO);
        let given = from..ends().filter(|&ends| ends > now).min().unwrap_or(Nanos::NEVER);
        if record.serial == 0 || !self.holds_more(record) {
            return Cached { stamp, digest: 0, given };
        }
        let mut hasher = Fast::default();
        record.id.hash(&mut hasher);
        self.write_record(record, Nanos::ZERO, &mut hasher);
        Cached { stamp, digest: mix(hasher.finish()), given }
    }
}

#[inline]
fn fast(value: impl Hash) -> u64 {
    let mut hasher = Fast::default();
    value.hash(&mut hasher);
    hasher.finish()
}
