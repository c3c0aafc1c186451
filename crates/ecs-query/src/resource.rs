//! Resources and local values as parameters.
//!
//! Change detection is in associated functions, as in `Res::is_changed(&settings)`, so that it hides
//! no method of the resource itself.

use core::fmt;
use core::ops::{Deref, DerefMut};

use ecs_core::__private::ResourceTicks;
use ecs_core::{Component, Tick, World};

use crate::typed::{Derived, Run};

/// A parameter that reads the resource `T`.
///
/// ```
/// # use ecs_query::{Prepared, Res};
/// # let mut world = ecs_core::World::new();
/// struct Volume(f32);
///
/// world.insert_resource(Volume(1.0));
/// let mut mixer = Prepared::<Res<Volume>>::new(&mut world)?;
/// assert!(Res::is_changed(&mixer.params(&mut world)?));
/// assert!(!Res::is_changed(&mixer.params(&mut world)?));
/// world.resource_mut::<Volume>()?.0 = 0.5;
/// assert!(Res::is_changed(&mixer.params(&mut world)?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Res<'w, T>(Borrowed<&'w T, ()>);

/// A parameter that reads and writes the resource `T`. It marks the resource as changed only when
/// written through.
pub struct ResMut<'w, T>(Borrowed<&'w mut T, (&'w mut ResourceTicks, Tick)>);

struct Borrowed<R, W> {
    value: R,
    added: bool,
    changed: bool,
    /// Where a write is recorded, and with which tick.
    writes: W,
}

impl<'w, T> Res<'w, T> {
    #[inline]
    pub(crate) fn new((value, ticks): (&'w T, &ResourceTicks), run: &Run) -> Self {
        let (added, changed) = (ticks.added_since(run.since), ticks.changed_since(run.since));
        Self(Borrowed { value, added, changed, writes: () })
    }

    /// The reference, for as long as the world is borrowed.
    pub fn into_inner(self) -> &'w T {
        self.0.value
    }
}

impl<'w, T> ResMut<'w, T> {
    #[inline]
    pub(crate) fn new((value, ticks): (&'w mut T, &'w mut ResourceTicks), run: &Run) -> Self {
        let (added, changed) = (ticks.added_since(run.since), ticks.changed_since(run.since));
        Self(Borrowed { value, added, changed, writes: (ticks, run.now) })
    }

    /// Marks the resource as changed, and gives the reference for as long as the world is borrowed.
    pub fn into_inner(self) -> &'w mut T {
        let (ticks, now) = self.0.writes;
        ticks.mark(now);
        self.0.value
    }

    /// Writes `value` unless it equals the present one. Returns whether it wrote.
    pub fn set_if_different(this: &mut Self, value: T) -> bool
    where
        T: PartialEq,
    {
        let different = *this.0.value != value;
        if different {
            **this = value;
        }
        different
    }

    /// The value, without marking it. Checkpoints do not miss what is written here.
    pub fn unmarked(this: &mut Self) -> &mut T {
        this.0.value
    }
}

impl<T> DerefMut for ResMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        let (ticks, now) = &mut self.0.writes;
        ticks.mark(*now);
        self.0.value
    }
}

macro_rules! reading {
    ($($Res:ident),*) => {$(
        impl<T> $Res<'_, T> {
            /// Whether the resource was inserted or written since this reader last ran, other than
            /// by itself. On its first run, it was.
            pub fn is_changed(this: &Self) -> bool {
                this.0.changed
            }

            /// Whether the world gained the resource since this reader last ran. Replacing one is
            /// only a change.
            pub fn is_added(this: &Self) -> bool {
                this.0.added
            }
        }

        impl<T> Deref for $Res<'_, T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.0.value
            }
        }

        impl<'w, T: fmt::Debug> fmt::Debug for $Res<'w, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($Res)).field(&self.0.value).finish()
            }
        }
    )*};
}

reading!(Res, ResMut);

/// A parameter with a value that its system keeps from one run to the next, starting as `T::default()`.
///
/// No checkpoint, hash or save covers it. Keep buffers and caches here, and the game's state in
/// components and resources.
#[derive(Debug)]
pub struct Local<'w, T>(&'w mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

#[doc(hidden)]
impl<T: Component + Default> Derived for Local<'_, T> {
    type Base = ();
    type State = T;
    type Item<'w> = Local<'w, T>;

    fn init(_: &mut World, _: &str) -> T {
        T::default()
    }

    #[inline]
    fn derive<'w>(value: &'w mut T, (): (), _: &Run) -> Local<'w, T> {
        Local(value)
    }
}
