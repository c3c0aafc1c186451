//! Where a world keeps events. `ecs-schedule` has the parameters that send and read them.

use alloc::string::String;
use alloc::sync::Weak;
use alloc::vec::Vec;
use core::any::TypeId;
use core::mem::swap;

use crate::removals::Token;
use crate::storage::Resources;
use crate::world::parts::caches;
use crate::{Component, World};

/// The resource that holds the events of one type, and how far each reader has come. Keeping the
/// readers' places here lets a snapshot of the world hold them too.
#[derive(Debug)]
pub struct Events<T> {
    /// Oldest first.
    pub queue: Vec<T>,
    /// One per reader.
    pub places: Vec<Place>,
    /// How many events came before the queue's first. It goes back with a restore, so an event
    /// that a rollback does not undo keeps its number.
    dropped: u64,
    /// How many events had been sent at the last restore, until a frame ends.
    restored_at: Option<u64>,
    /// Room for the places that a restore replaces.
    replaced: Vec<Place>,
}

/// How far one reader has come.
#[derive(Debug)]
pub struct Place {
    /// The reader's name, by which it finds its place again after a load.
    pub name: String,
    /// Dead once the reader is gone.
    pub reader: Weak<()>,
    /// The first event in the queue that it has not read.
    pub next: usize,
    pub(crate) standing: Standing,
}

/// How a reader has fared since the last restore. See [`Events::rewind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has run, or was passed to a snapshot.
    Current,
    /// The restore took it back, and it has done neither.
    Rewound,
    /// It reads every frame that is simulated, so it always goes back with the queue.
    Recorder,
}

impl Place {
    /// A place that awaits the reader of this name.
    pub(crate) fn new(name: String, next: usize) -> Self {
        Self { name, reader: Weak::new(), next, standing: Standing::Current }
    }
}

impl<T> Events<T> {
    pub(crate) fn new(queue: Vec<T>, places: Vec<Place>) -> Self {
        Self { queue, places, dropped: 0, restored_at: None, replaced: Vec::new() }
    }

    /// How many events have been sent.
    fn sent(&self) -> u64 {
        self.dropped + self.queue.len() as u64
    }

    /// Goes back to `captured`, and so do the readers, with one exception.
    ///
    /// When rollbacks overlap, every checkpoint is captured while frames are being repeated, and a
    /// reader outside the simulation waits for those to end. Its place in each checkpoint is then
    /// the one that the restore before gave it, so it would never get any further. Such a reader
    /// keeps what it has read since, as far as this restore does not undo those events.
    pub(crate) fn rewind(&mut self, captured: &Self)
    where
        T: Clone,
    {
        let dropped = self.dropped;
        swap(&mut self.places, &mut self.replaced);
        self.clone_from(captured);
        let played_on = captured.restored_at != Some(captured.sent());
        for place in self.places.iter_mut().filter(|place| place.standing != Standing::Recorder) {
            let waited = played_on && place.standing == Standing::Rewound;
            let live = self.replaced.iter().find(|live| live.reader.ptr_eq(&place.reader));
            if let Some(live) = live.filter(|live| waited && live.reader.strong_count() > 0) {
                let read = (dropped + live.next as u64).min(captured.sent());
                place.next = place.next.max(read.saturating_sub(captured.dropped) as usize);
            }
            place.standing = Standing::Rewound;
        }
        self.restored_at = Some(self.sent());
    }
}

impl<T: Component> Events<T> {
    /// The events of `world`.
    ///
    /// # Panics
    /// Never: they are inserted if missing.
    #[inline]
    pub fn of(world: &mut World) -> &mut Self {
        if world.resource::<Self>().is_err() {
            world.insert_resource(Self::new(Vec::new(), Vec::new()));
            Self::watch(world);
        }
        world.resource_mut().expect("inserted above")
    }

    /// Has [`end_frame`] look after this type.
    pub fn watch(world: &mut World) {
        if caches(world).get_mut::<Channels>().is_none() {
            caches(world).insert(Channels(Vec::new()));
        }
        let Some(Channels(channels)) = caches(world).get_mut() else { return };
        if !channels.iter().any(|&(id, _)| id == TypeId::of::<T>()) {
            channels.push((TypeId::of::<T>(), |world| {
                if let Ok(events) = world.resource_mut::<Self>() {
                    events.places.retain(|place| place.reader.strong_count() > 0);
                    events.trim();
                    events.restored_at = None;
                }
            }));
        }
    }

    /// Drops the events that every reader has read.
    pub fn trim(&mut self) {
        let read = self.places.iter().map(|place| place.next).min().unwrap_or(self.queue.len());
        self.places.iter_mut().for_each(|place| place.next -= read);
        self.queue.drain(..read);
        self.dropped += read as u64;
    }

    /// The events that some reader has yet to read: all of them, if there is no reader.
    pub(crate) fn pending(&self) -> &[T] {
        &self.queue[self.places.iter().map(|place| place.next).min().unwrap_or(0)..]
    }

    /// The place of a reader: its own, an abandoned one of its name, or a new one.
    pub fn place(&mut self, token: &Token, name: &str) -> usize {
        if let Some(own) = self.places.iter().position(|place| token.is(&place.reader)) {
            if self.places[own].standing == Standing::Rewound {
                self.places[own].standing = Standing::Current;
            }
            return own;
        }
        let at = self.abandoned(name).unwrap_or_else(|| {
            self.places.push(Place::new(name.into(), 0));
            self.places.len() - 1
        });
        self.places[at].reader = token.watch();
        at
    }

    /// Takes out the places of the readers that are still there, and that `next` does not know.
    /// `next` is about to replace the events in `resources`, and [`seat`](Self::seat) follows.
    pub(crate) fn unseat(resources: &mut Resources, next: &Resources) -> Vec<Place> {
        let Ok(events) = resources.get_mut::<Self>() else { return Vec::new() };
        let known = next.get::<Self>().map_or(&[][..], |next| &next.places);
        let stranger = |place: &mut Place| {
            place.reader.strong_count() > 0
                && !known.iter().any(|known| known.reader.ptr_eq(&place.reader))
        };
        events.places.extract_if(.., stranger).collect()
    }

    /// Gives each of `readers` an abandoned place of its name, or one at the first pending event.
    /// A reader without a place would miss what is sent before its next run.
    pub(crate) fn seat(resources: &mut Resources, readers: Vec<Place>) {
        if !readers.is_empty() && resources.get::<Self>().is_err() {
            resources.insert(Self::new(Vec::new(), Vec::new()));
        }
        let Ok(events) = resources.get_mut::<Self>() else { return };
        for reader in readers {
            let next = events.queue.len() - events.pending().len();
            match events.abandoned(&reader.name) {
                Some(at) => events.places[at] = Place { next: events.places[at].next, ..reader },
                None => events.places.push(Place { next, ..reader }),
            }
        }
    }

    fn abandoned(&self, name: &str) -> Option<usize> {
        self.places.iter().position(|place| place.name == name && place.reader.strong_count() == 0)
    }
}

/// What tidies up each type of event.
struct Channels(Vec<(TypeId, Tidy)>);

type Tidy = fn(&mut World);

/// Forgets the readers that are gone, and the events that nobody is left to read.
pub fn end_frame(world: &mut World) {
    let mut at = 0;
    while let Some(&(_, tidy)) = caches(world).get_mut().and_then(|Channels(all)| all.get(at)) {
        tidy(world);
        at += 1;
    }
}

impl<T: Clone> Clone for Events<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(Vec::new(), Vec::new());
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.queue.clone_from(&source.queue);
        self.places.clone_from(&source.places);
        (self.dropped, self.restored_at) = (source.dropped, source.restored_at);
    }
}

impl Clone for Place {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), reader: self.reader.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        (self.reader, self.next) = (source.reader.clone(), source.next);
        self.standing = source.standing;
    }
}
