//! Typed borrows of a world: everything in this crate that turns a pointer into a reference.
//!
//! Two facts carry every proof here. Mutable borrows all start from one `&mut World`, which fixes
//! the world's structure while they last. And [`Access::check`](crate::access::Access::check) has
//! passed for them, so no two reach one value unless both only read it.

pub(crate) mod data;
mod each;
mod iter;
#[cfg(feature = "rayon")]
mod parallel;
mod param;
mod query;
mod reader;
mod slices;
mod spread;
mod world;

pub use data::{QueryData, ReadOnlyData};
pub use iter::QueryIter;
pub use param::{Derived, Param, Run, StatelessParam};
pub use query::Query;
pub use reader::{Prepared, Reader};
pub use slices::{EntityRun, SliceData};
pub use world::WorldQueries;
