//! A record: what the engine knows of one actor, beside the actor's own stats.

use alloc::boxed::Box;
use alloc::vec::Vec;

use gameplay_stats::internals::clone_in_place;
use smallvec::SmallVec;

use crate::hashing::stable;
use crate::keys::{InstanceSlot, Stamp};
use crate::rules::{EffectIndex, Tables};
use crate::time::Nanos;
use crate::{Actor, ActorId, CastPhase};

/// It is made when the engine first meets the actor. One that holds nothing is the same as none.
#[repr(C)]
pub(crate) struct Record<Id> {
    pub(crate) id: Id,
    /// 0 in a free slot.
    pub(crate) serial: u32,
    /// How many of its instances have listeners.
    pub(super) listeners: u16,
    /// Whether it has any group of followers. Each write asks, and `extras` is a cache miss away.
    pub(super) has_groups: bool,
    /// The stamp that the actor must have. With another, the game has put back an old copy.
    pub(crate) actor_stamp: Stamp,
    pub(super) extras: Option<Box<Extras>>,
    /// Its effects, in order of first application.
    pub(crate) instances: SmallVec<[InstanceSlot; 6]>,
    pub(crate) cooldowns: Cooldowns,
}

/// What many actors never need, kept out of line.
#[derive(Default)]
pub(crate) struct Extras {
    /// The instances that read this actor live, by effect, sorted. An empty group stays.
    pub(super) followers: Vec<Followers>,
    /// The casts that are aimed at it and not yet in recovery, in no order.
    pub(super) aimed: Vec<InstanceSlot>,
    pub(crate) cast: Option<Casting>,
    /// The tags of that cast, if its effect inherits any.
    pub(crate) cast_tags: Vec<u16>,
    /// `None` until it is drawn from or named.
    pub(crate) stream: Option<Stream>,
}

clone_in_place!(Extras { followers, aimed, cast, cast_tags, stream });

const NO_EXTRAS: &Extras = &Extras {
    followers: Vec::new(),
    aimed: Vec::new(),
    cast: None,
    cast_tags: Vec::new(),
    stream: None,
};

/// The instances of one effect that follow one source, in no order. All have the same live values.
pub(super) struct Followers {
    pub(super) effect: EffectIndex,
    pub(super) slots: Vec<InstanceSlot>,
}

clone_in_place!(Followers { effect, slots });

/// The cast that an actor is in.
#[derive(Clone, Copy)]
pub(crate) struct Casting {
    /// Holds its effect, target, arguments and timer.
    pub(crate) slot: InstanceSlot,
    pub(crate) phase: CastPhase,
    /// The instance that a channel lasts for.
    pub(crate) channel: Option<InstanceSlot>,
}

/// An actor's rolls: the next follows from these two numbers and the engine's seed.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) struct Stream {
    pub(crate) name: u64,
    pub(crate) drawn: u64,
}

impl Stream {
    /// The stream of an actor that has yet to roll.
    pub(crate) fn of(id: impl ActorId) -> Self {
        Self { name: stable(id), drawn: 0 }
    }
}

impl<Id: ActorId> Record<Id> {
    pub(super) fn blank(id: Id) -> Self {
        let (has_groups, actor_stamp, extras, instances, cooldowns) = Default::default();
        Self { id, serial: 0, listeners: 0, has_groups, actor_stamp, extras, instances, cooldowns }
    }

    /// Whether `actor`, found under this record's id, is still the one that it is about.
    #[inline]
    pub(crate) fn is_about(&self, actor: &Actor, rules: &Tables) -> bool {
        actor.key.serial == self.serial && actor.rules().is(&rules.stats)
    }

    #[inline]
    pub(crate) fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(NO_EXTRAS)
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline]
    pub(crate) fn cast(&self) -> Option<Casting> {
        self.extras.as_ref()?.cast
    }

    #[inline]
    pub(super) fn is_followed(&self) -> bool {
        self.has_groups && self.extras().followers.iter().any(|group| !group.slots.is_empty())
    }

    pub(super) fn followers(&self, effect: EffectIndex) -> &[InstanceSlot] {
        let groups = &self.extras().followers;
        groups.binary_search_by_key(&effect, |own| own.effect).map_or(&[], |i| &groups[i].slots)
    }

    pub(super) fn followers_mut(&mut self, effect: EffectIndex) -> &mut Vec<InstanceSlot> {
        self.has_groups = true;
        let groups = &mut self.extras_mut().followers;
        let index =
            groups.binary_search_by_key(&effect, |own| own.effect).unwrap_or_else(|index| {
                groups.insert(index, Followers { effect, slots: Vec::new() });
                index
            });
        &mut groups[index].slots
    }

    pub(crate) fn stream(&self) -> Stream {
        self.extras().stream.unwrap_or_else(|| Stream::of(self.id))
    }
}

impl<Id: ActorId> Clone for Record<Id> {
    fn clone(&self) -> Self {
        let mut copy = Self::blank(self.id);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { id, serial, listeners, has_groups, actor_stamp, extras, instances, cooldowns } =
            source;
        (self.id, self.serial, self.has_groups) = (*id, *serial, *has_groups);
        (self.listeners, self.actor_stamp) = (*listeners, *actor_stamp);
        self.instances.clear();
        self.instances.extend_from_slice(instances);
        self.cooldowns.0.clone_from(&cooldowns.0);
        if self.extras.is_some() || extras.is_some() {
            self.extras_mut().clone_from(source.extras());
        }
    }
}

/// Each queued recharge as its cooldown and the moment that it ends, sorted. Some may be past.
#[derive(Default)]
pub(crate) struct Cooldowns(pub(super) Vec<(u16, Nanos)>);

impl Cooldowns {
    /// Those that have yet to end.
    #[inline]
    pub(crate) fn running(&self, now: Nanos) -> impl Iterator<Item = (u16, Nanos)> {
        self.0.iter().copied().filter(move |&(_, ends)| ends > now)
    }

    /// Those of one cooldown that have yet to end.
    #[inline]
    pub(super) fn queue(&self, cooldown: u16, now: Nanos) -> &[(u16, Nanos)] {
        let rest = &self.0[self.0.iter().take_while(|&&own| own <= (cooldown, now)).count()..];
        &rest[..rest.iter().take_while(|own| own.0 == cooldown).count()]
    }

    /// When one of a cooldown's `charges` is free, which may be `now`.
    #[inline(always)]
    pub(super) fn ready_at(&self, cooldown: u16, charges: u32, now: Nanos) -> Nanos {
        let mut to_skip = charges;
        for &(own, ends) in self.0.iter().rev() {
            if own == cooldown {
                to_skip = to_skip.wrapping_sub(1);
                if to_skip == 0 {
                    return ends.max(now);
                }
            }
        }
        now
    }

    /// The time until a cooldown's next recharge ends, or zero.
    #[inline]
    pub(super) fn left(&self, cooldown: u16, now: Nanos) -> Nanos {
        self.queue(cooldown, now).first().map_or(Nanos::ZERO, |&(_, ends)| ends - now)
    }

    /// Queues a recharge that takes `time`, behind those of its cooldown.
    pub(super) fn recharge(&mut self, cooldown: u16, time: Nanos, now: Nanos) {
        self.0.retain(|&(_, ends)| ends > now);
        let start = self.queue(cooldown, now).last().map_or(now, |&(_, ends)| ends);
        self.insert(cooldown, (start + time).min(now + Nanos::MAX_SPAN));
    }

    pub(crate) fn insert(&mut self, cooldown: u16, ends: Nanos) {
        self.0.insert(self.0.partition_point(|&own| own <= (cooldown, ends)), (cooldown, ends));
    }

    /// Gives each running recharge of a cooldown a new time left, which must keep their order.
    pub(super) fn retime(&mut self, cooldown: u16, now: Nanos, left: impl Fn(Nanos) -> Nanos) {
        for (_, ends) in self.0.iter_mut().filter(|own| own.0 == cooldown && own.1 > now) {
            *ends = now + left(*ends - now).min(Nanos::MAX_SPAN);
        }
    }
}
