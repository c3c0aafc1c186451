//! Events for the world outside a simulation that rolls back: its sounds, screens and rewards.
//!
//! Both readers here keep a copy of the events of each frame that may still be undone. The copies
//! are the game's and not the world's, so a restore does not touch them. A frame that is recorded a
//! second time is how they learn of a rollback.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::events::{Events, Standing};
use crate::removals::Token;
use crate::{Component, World};

/// Gives each event once, when its frame can no longer be rolled back: for a reward, or a sound
/// that must not be taken back.
///
/// Call [`record`](Self::record) after every frame that is simulated, the repeated ones too.
///
/// ```
/// # use ecs_core::{ConfirmedEvents, World};
/// # fn simulate(world: &mut World, event: &'static str) {
/// #     ecs_core::__private::Events::of(world).queue.push(event);
/// # }
/// let mut world = World::new();
/// let mut rewards = ConfirmedEvents::<&str>::new(&mut world);
/// simulate(&mut world, "kill");
/// rewards.record(0, &mut world);
///
/// // A late input arrives, and frame 0 is played again.
/// simulate(&mut world, "assist");
/// rewards.record(0, &mut world);
/// assert!(rewards.confirm(0).eq([(0, "assist")]));
/// ```
#[derive(Debug)]
pub struct ConfirmedEvents<T> {
    recorder: Recorder,
    /// The unconfirmed events with their frames, oldest first.
    events: VecDeque<(u64, T)>,
}

impl<T: Component + Clone> ConfirmedEvents<T> {
    /// Starts with the events that are sent in `world` from now on.
    pub fn new(world: &mut World) -> Self {
        Self { recorder: Recorder::new::<T>(world), events: VecDeque::new() }
    }

    /// Takes the events sent since the last call, or since a restore, as those of `frame`.
    ///
    /// What was recorded for this frame and later ones is dropped, as a rollback has undone it. A
    /// frame that is already confirmed gives nothing again.
    pub fn record(&mut self, frame: u64, world: &mut World) {
        self.events.truncate(self.events.partition_point(|&(held, _)| held < frame));
        self.recorder
            .record(frame, world, |event: &T| self.events.push_back((frame, event.clone())));
    }

    /// Takes the events of the recorded frames up to and including `frame`, in order, each with its
    /// frame. Call it once those have been played with their final inputs.
    #[must_use = "these events are not given again"]
    pub fn confirm(&mut self, frame: u64) -> impl ExactSizeIterator<Item = (u64, T)> {
        self.recorder.confirm(frame);
        self.events.drain(..self.events.partition_point(|&(held, _)| held <= frame))
    }
}

/// Gives each event as soon as it is predicted, and says so if a rollback cancels it: for a sound
/// or a flash that cannot wait.
///
/// An event that a repeated frame sends again, equal and in the same frame, is not given again.
/// Call [`record`](Self::record) after every frame that is simulated, the repeated ones too.
///
/// ```
/// # use ecs_core::{PredictedEvents, Prediction, World};
/// # fn simulate(world: &mut World, events: [&'static str; 2]) {
/// #     ecs_core::__private::Events::of(world).queue.extend(events);
/// # }
/// let mut world = World::new();
/// let mut sounds = PredictedEvents::<&str>::new(&mut world);
/// simulate(&mut world, ["swing", "hit"]);
/// sounds.record(0, &mut world);
/// assert_eq!(sounds.read().len(), 2);
///
/// // A late input arrives, and frame 0 is played again.
/// simulate(&mut world, ["swing", "parry"]);
/// sounds.record(0, &mut world);
/// assert!(sounds.read().eq([Prediction::Cancelled(0, "hit"), Prediction::Sent(0, "parry")]));
/// sounds.confirm(0);
/// ```
#[derive(Debug)]
pub struct PredictedEvents<T> {
    recorder: Recorder,
    /// The events that the game has been told of, by unconfirmed frame, oldest first.
    told: VecDeque<(u64, T)>,
    /// The first frame that has been recorded since, and the events from there on.
    fresh: (Option<u64>, Vec<(u64, T)>),
    /// What the game has yet to read.
    news: Vec<Prediction<T>>,
}

/// What [`PredictedEvents`] says of an event, with its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prediction<T> {
    /// It was sent.
    Sent(u64, T),
    /// It was given as sent, but after a rollback its frame did not send it again.
    Cancelled(u64, T),
}

impl<T: Component + Clone + PartialEq> PredictedEvents<T> {
    /// Starts with the events that are sent in `world` from now on.
    pub fn new(world: &mut World) -> Self {
        let (told, fresh, news) = Default::default();
        Self { recorder: Recorder::new::<T>(world), told, fresh, news }
    }

    /// Takes the events sent since the last call, or since a restore, as those of `frame`, in place
    /// of what was recorded for this frame and later ones. A confirmed frame gives nothing again.
    pub fn record(&mut self, frame: u64, world: &mut World) {
        let (from, fresh) = &mut self.fresh;
        *from = Some(from.map_or(frame, |from| from.min(frame)));
        fresh.truncate(fresh.partition_point(|&(held, _)| held < frame));
        self.recorder.record(frame, world, |event: &T| fresh.push((frame, event.clone())));
    }

    /// Takes what has changed since the last call: the cancelled events, and then the new ones, each
    /// in order. Call it once the game has caught up with the present, since a frame that has not
    /// been played again yet counts as cancelled.
    #[must_use = "these events are not given again"]
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = Prediction<T>> {
        self.compare();
        self.news.drain(..)
    }

    /// Lets go of the recorded frames up to and including `frame`, which can no longer be rolled
    /// back. What has not been [read](Self::read) of them still comes.
    pub fn confirm(&mut self, frame: u64) {
        self.compare();
        self.recorder.confirm(frame);
        self.told.drain(..self.told.partition_point(|&(held, _)| held <= frame));
    }

    /// Turns the differences between the fresh events and the told ones into news.
    fn compare(&mut self) {
        let Some(from) = self.fresh.0.take() else { return };
        let (first, fresh) =
            (self.told.partition_point(|&(held, _)| held < from), &mut self.fresh.1);
        let (mut told, earlier) = (&mut self.told.make_contiguous()[first..], self.news.len());
        let cancel = |(frame, event): &(u64, T)| Prediction::Cancelled(*frame, event.clone());
        for (frame, event) in &*fresh {
            let missed;
            (missed, told) = told.split_at_mut(told.partition_point(|(held, _)| held < frame));
            self.news.extend(missed.iter().map(cancel));
            // Events mostly come back in their order, so a match is near the front.
            match told.iter().take_while(|(held, _)| held == frame).position(|it| it.1 == *event) {
                Some(at) => {
                    told[..=at].rotate_right(1);
                    told = &mut told[1..];
                }
                None => self.news.push(Prediction::Sent(*frame, event.clone())),
            }
        }
        self.news.extend(told.iter().map(cancel));
        self.news[earlier..].sort_by_key(|news| matches!(news, Prediction::Sent(..)));
        self.told.truncate(first);
        self.told.extend(fresh.drain(..));
    }
}

/// A place in a world's queue of events, and how far frames are recorded and confirmed.
#[derive(Debug)]
struct Recorder {
    token: Token,
    recorded: Option<u64>,
    confirmed: Option<u64>,
}

impl Recorder {
    fn new<T: Component>(world: &mut World) -> Self {
        let recorder = Self { token: Token::default(), recorded: None, confirmed: None };
        recorder.read(world, |_: &T| {});
        recorder
    }

    /// Shows the unread events, unless `frame` is confirmed.
    fn record<T: Component>(&mut self, frame: u64, world: &mut World, mut keep: impl FnMut(&T)) {
        self.recorded = Some(frame);
        let is_open = self.recorded > self.confirmed;
        self.read(world, |event| {
            if is_open {
                keep(event);
            }
        });
    }

    /// A frame that has not been played cannot be confirmed yet.
    fn confirm(&mut self, frame: u64) {
        self.confirmed = self.confirmed.max(self.recorded.min(Some(frame)));
    }

    fn read<T: Component>(&self, world: &mut World, each: impl FnMut(&T)) {
        let events = Events::<T>::of(world);
        let at = events.place(&self.token, "ecs.recorder");
        let place = &mut events.places[at];
        events.queue[place.next..].iter().for_each(each);
        (place.next, place.standing) = (events.queue.len(), Standing::Recorder);
        if self.recorded.is_some() {
            events.trim();
        }
    }
}
