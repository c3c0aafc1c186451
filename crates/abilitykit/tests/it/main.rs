//! The facade's tests.

#[cfg(all(feature = "save", feature = "ron"))]
mod combat;
#[cfg(feature = "ron")]
mod gameplay;
#[cfg(feature = "ron")]
mod manual;
#[cfg(all(feature = "save", feature = "ron"))]
mod peers;
#[cfg(all(feature = "save", feature = "std", feature = "ron"))]
mod save;
