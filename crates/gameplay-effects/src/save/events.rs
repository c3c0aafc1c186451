//! How saves store events.
//!
//! The enums here are frozen copies of the public ones. A public variant that they lack, or that has
//! other fields, does not compile, so no change to an event can slip into the format. Binary formats
//! number variants, so those of each later version go last.

use crate::{EndReason, Event, EventKind, Refusal};

/// An event in the form that saves store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SavedEvent<Id>(pub Event<Id>);

impl<Id> SavedEvent<Id> {
    pub(super) fn fits_version_1(&self) -> bool {
        use {EndReason as E, EventKind as K, Refusal as R};
        match self.0.kind {
            K::Refused(refusal) => !matches!(refusal, R::When | R::Casting(_) | R::NoCharges),
            K::Ended { reason, .. } => {
                !matches!(reason, E::Dispelled(_) | E::Displaced | E::Interrupted)
            }
            K::Applied { .. } | K::Stacked { .. } | K::Unstacked { .. } | K::Ticked { .. } => true,
            K::Suspended(_) | K::Resumed(_) | K::StrategiesRefused(_) => true,
            K::StatChanged { .. } | K::PoolEmptied(_) | K::NotFinite(_) => true,
            _ => false,
        }
    }
}

#[cfg(feature = "serde")]
mod form {
    use core::time::Duration;

    use gameplay_stats::{StatId, Tag};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::SavedEvent;
    use crate::{ApplicationId, CallerId, CooldownId, EffectId, InstanceId};

    impl<Id: Serialize> Serialize for SavedEvent<Id> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Event::serialize(&self.0, serializer)
        }
    }

    impl<'de, Id: Deserialize<'de>> Deserialize<'de> for SavedEvent<Id> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Event::deserialize(deserializer).map(Self)
        }
    }

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "crate::Event")]
    struct Event<Id> {
        time: Duration,
        target: Id,
        effect: Option<EffectId>,
        source: Option<Id>,
        #[serde(with = "EventKind")]
        kind: crate::EventKind,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "crate::EventKind")]
    enum EventKind {
        Applied {
            instance: Option<InstanceId>,
        },
        Refused(#[serde(with = "Refusal")] crate::Refusal),
        Stacked {
            instance: InstanceId,
            stacks: u16,
        },
        Unstacked {
            instance: InstanceId,
            stacks: u16,
        },
        Ticked {
            instance: InstanceId,
            stacks: u16,
        },
        Suspended(InstanceId),
        Resumed(InstanceId),
        Ended {
            instance: InstanceId,
            #[serde(with = "EndReason")]
            reason: crate::EndReason,
        },
        StatChanged {
            stat: StatId,
            from: f64,
            to: f64,
        },
        PoolEmptied(StatId),
        NotFinite(StatId),
        StrategiesRefused(InstanceId),
        // Version 2.
        Caused {
            application: ApplicationId,
            cause: Option<ApplicationId>,
            origin: EffectId,
        },
        CallerValue {
            application: ApplicationId,
            name: CallerId,
            value: f64,
        },
        Moved {
            application: ApplicationId,
            origin: EffectId,
            stat: StatId,
            by: f64,
        },
        CastBegan {
            windup: Duration,
        },
        CastReleased,
        CastEnded(#[serde(with = "CastEnd")] crate::CastEnd),
        ChargeUsed {
            cooldown: CooldownId,
            left: u32,
        },
        CooldownMoved {
            cooldown: CooldownId,
            left: Duration,
        },
        TimeMoved {
            instance: Option<InstanceId>,
            left: Duration,
        },
        Dispelled {
            instance: InstanceId,
            effect: EffectId,
            stacks: u16,
        },
        Rolled {
            roll: f64,
            chance: Option<f64>,
        },
    }

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "crate::Refusal")]
    enum Refusal {
        SourceGone,
        SourceRequires(Tag),
        SourceBlockedBy(Tag),
        Cooldown { cooldown: CooldownId, left: Duration },
        Cost { pool: StatId, amount: f64, available: f64 },
        InvalidCost(StatId),
        Requires(Tag),
        BlockedBy(Tag),
        Immune(EffectId),
        StackLimit,
        InvalidTime,
        // Version 2.
        When,
        Casting(EffectId),
        NoCharges,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "crate::EndReason")]
    enum EndReason {
        Expired,
        Removed,
        Cleansed(EffectId),
        Consumed,
        TargetGone,
        Dropped,
        // Version 2.
        Dispelled(EffectId),
        Displaced,
        Interrupted,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "crate::CastEnd")]
    enum CastEnd {
        Finished,
        Interrupted,
        Refused,
        Dropped,
    }
}
