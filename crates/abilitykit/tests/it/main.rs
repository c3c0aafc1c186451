//! The facade's tests.

#[cfg(feature = "ron")]
mod gameplay;
#[cfg(all(feature = "save", feature = "std", feature = "ron"))]
mod save;
