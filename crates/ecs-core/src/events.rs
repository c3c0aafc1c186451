//! Where a world keeps events. `ecs-schedule` has the parameters that send and read them.

use alloc::string::String;
use alloc::sync::Weak;
use alloc::vec::Vec;
use core::any::TypeId;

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
}

impl<T: Component> Events<T> {
    /// The events of `world`.
    ///
    /// # Panics
    /// Never: they are inserted if missing.
    #[inline]
    pub fn of(world: &mut World) -> &mut Self {
        if world.resource::<Self>().is_err() {
            world.insert_resource(Self { queue: Vec::new(), places: Vec::new() });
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
                }
            }));
        }
    }

    /// Drops the events that every reader has read.
    pub fn trim(&mut self) {
        let read = self.places.iter().map(|place| place.next).min().unwrap_or(self.queue.len());
        self.places.iter_mut().for_each(|place| place.next -= read);
        self.queue.drain(..read);
    }

    /// The events that some reader has yet to read: all of them, if there is no reader.
    pub(crate) fn pending(&self) -> &[T] {
        &self.queue[self.places.iter().map(|place| place.next).min().unwrap_or(0)..]
    }

    /// The place of a reader: its own, an abandoned one of its name, or a new one.
    pub fn place(&mut self, token: &Token, name: &str) -> usize {
        if let Some(own) = self.places.iter().position(|place| token.is(&place.reader)) {
            return own;
        }
        let at = self.abandoned(name).unwrap_or_else(|| {
            self.places.push(Place { name: name.into(), reader: Weak::new(), next: 0 });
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
            resources.insert(Self { queue: Vec::new(), places: Vec::new() });
        }
        let Ok(events) = resources.get_mut::<Self>() else { return };
        for reader in readers {
            let next = events.queue.len() - events.pending().len();
            match events.abandoned(&reader.name) {
                Some(at) => events.places[at].reader = reader.reader,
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
        Self { queue: self.queue.clone(), places: self.places.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.queue.clone_from(&source.queue);
        self.places.clone_from(&source.places);
    }
}

impl Clone for Place {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), reader: self.reader.clone(), next: self.next }
    }

    fn clone_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        (self.reader, self.next) = (source.reader.clone(), source.next);
    }
}
