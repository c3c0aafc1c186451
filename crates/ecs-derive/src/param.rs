//! `#[derive(Param)]`: the struct is made from a tuple of its fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Result, parse_quote};

use crate::input::{Input, tuple};

pub(crate) fn expand(input: Input) -> Result<TokenStream> {
    input.lifetime()?;
    let (home, name, literal) = (&input.home, &input.name, input.literal());
    let base = tuple(&input.fields.iter().map(|field| &field.ty).collect::<Vec<_>>());
    let (item, variables) = (input.with_lifetime("'__w"), tuple(&input.variables()));
    let (params, arguments, bounds) = input.generics.split_for_impl();

    // With `for<>`, a bound that does not hold leaves the impl out instead of being an error.
    let mut stateless = input.generics.clone();
    let stateless = stateless.make_where_clause();
    stateless.predicates.push(parse_quote!(for<'__w> #base: #home::StatelessParam));
    Ok(quote! {
        impl #params #home::__derive::Derived for #name #arguments #bounds {
            type Base = #base;
            type State = ();
            type Item<'__w> = #item;

            fn init(_: &mut #home::__derive::World, _: &str) {}

            #[inline]
            fn derive<'__w>(
                _: &'__w mut (),
                #variables: <Self::Base as #home::Param>::Item<'__w>,
                _: &#home::__derive::Run,
            ) -> #item {
                #literal
            }
        }

        impl #params #home::StatelessParam for #name #arguments #stateless {}
    })
}
