//! Typed and run-time queries with exact change detection for the abilitykit ECS.
//!
//! ```
//! use ecs_core::{Entity, World};
//! use ecs_query::{Changed, Prepared, Query, WorldQueries};
//!
//! struct Position(f32);
//! struct Speed(f32);
//!
//! let mut world = World::new();
//! let arrow = world.spawn((Position(0.0), Speed(20.0)));
//! world.spawn((Position(5.0),));
//!
//! let mut moved = Prepared::<Query<Entity, Changed<Position>>>::new(&mut world)?;
//! assert_eq!(moved.params(&mut world)?.len(), 2); // At first, everything is new.
//!
//! world.query::<(&mut Position, &Speed)>().for_each(|(mut position, speed)| {
//!     position.0 += speed.0 * 0.1;
//! });
//! assert_eq!(moved.params(&mut world)?.single()?, arrow);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | run one query | [`WorldQueries::query`], or [`WorldQueries::iter`] on a shared world |
//! | hold several queries, resources and commands at once | [`WorldQueries::params`] |
//! | see changes and removals outside a scheduler | [`Prepared`] |
//! | choose components at run time | [`Matcher`] and [`MatchList`] |

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod access;
mod error;
mod filter;
mod match_list;
mod matcher;
mod plan;
mod removed;
mod resource;
mod term;
mod typed;

pub use error::{AccessConflict, ParamError, SingleError};
pub use filter::{Added, Changed, Or, QueryFilter, StructuralFilter, With, Without};
pub use match_list::{MatchList, Matches};
pub use matcher::Matcher;
pub use removed::Removed;
pub use resource::{Local, Res, ResMut};
pub use typed::{
    EntityRun, Param, Prepared, Query, QueryData, QueryIter, ReadOnlyData, SliceData,
    StatelessParam, WorldQueries,
};

/// What `ecs-schedule` needs of this crate's insides.
///
/// Nothing here is public API: it may change in any release, which is why that crate pins this
/// one's exact version.
#[doc(hidden)]
pub mod __private {
    pub use crate::typed::{Derived, Reader, Run};
}

/// What the output of `ecs-derive` names. It is no more public than `__private` is.
#[doc(hidden)]
pub mod __derive {
    pub use ecs_core::__private::Storage;
    pub use ecs_core::{Component, World};

    pub use crate::__query_data as query_data;
    pub use crate::access::Access;
    pub use crate::term::{Resolve, Term, Ticks};
    pub use crate::typed::data::derived::{Base, Field, assert_shared};
    pub use crate::typed::data::{Fetch, ReadOnly};
    pub use crate::typed::{Derived, Run};
}
