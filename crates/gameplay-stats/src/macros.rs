//! Boilerplate that this crate shares with `gameplay-effects`.

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which the derive does not.
#[doc(hidden)]
#[macro_export]
macro_rules! __clone_in_place {
    ($type:ident $(<$param:ident>)? { $($field:ident),+ $(,)? }) => {
        impl$(<$param: Clone>)? Clone for $type$(<$param>)? {
            #[inline]
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}

/// Defines chainable setters, each named after the field that it sets from a value that converts.
#[doc(hidden)]
#[macro_export]
macro_rules! __setters {
    ($($(#[$doc:meta])* $field:ident: $kind:ident $type:ty),+ $(,)?) => {
        $($crate::__setters!(@$kind $(#[$doc])* $field: $type);)+
    };
    (@plain $(#[$doc:meta])* $field:ident: $type:ty) => {
        $(#[$doc])*
        #[must_use]
        #[inline]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    };
    (@into $(#[$doc:meta])* $field:ident: $type:ty) => {
        $(#[$doc])*
        #[must_use]
        #[inline]
        pub fn $field(mut self, $field: impl Into<$type>) -> Self {
            self.$field = <_ as Into<$type>>::into($field).into();
            self
        }
    };
    (@list $(#[$doc:meta])* $field:ident: $type:ty) => {
        $(#[$doc])*
        #[must_use]
        pub fn $field(mut self, $field: impl IntoIterator<Item: Into<$type>>) -> Self {
            self.$field.extend($field.into_iter().map(Into::<$type>::into));
            self
        }
    };
}
