//! `#[derive(QueryData)]`: the struct fetches as a tuple of its fields does.

#![allow(unsafe_code, reason = "it runs none, but writes an `unsafe impl` that `ecs-query` proves")]

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Fields, Lifetime, Result, parse_quote};

use crate::input::{Input, has_word, tuple};

pub(crate) fn expand(input: Input) -> Result<TokenStream> {
    let lifetime = input.lifetime()?.unwrap_or_else(|| parse_quote!('__field));
    // The compiler would refuse a forgotten `&` too, but once for each method.
    let borrows = |ty| has_word(ty, &|word| *word == lifetime.ident || word == "Entity");
    if let Some(ty) = input.fields.iter().map(|field| &field.ty).find(|&ty| !borrows(ty)) {
        return Err(Error::new_spanned(ty, "expected `Entity` or a borrow, such as `&'a T`"));
    }
    let writes = |field: &syn::Field| has_word(&field.ty, &|word| word == "mut" || word == "Mut");
    if !input.mutable && !input.fields.iter().any(writes) {
        return Ok(implement(&input, &input, &lifetime));
    }

    let (home, mut twin) = (&input.home, input.clone());
    twin.name = format_ident!("{}Ref", input.name);
    for field in &mut twin.fields {
        let ty = &field.ty;
        field.ty = parse_quote!(<#ty as #home::__derive::Field<#lifetime>>::Shared);
        field.attrs.retain(|attribute| attribute.path().is_ident("doc"));
    }
    let Input { vis, name, generics, fields, .. } = &twin;
    let bounds = &generics.where_clause;
    let body = match fields {
        Fields::Named(_) => quote!(#bounds #fields),
        _ => quote!(#fields #bounds;),
    };
    let doc = format!("What a query of [`{}`] yields where it only reads.", input.name);
    let impls = [&input, &twin].map(|each| implement(each, &twin, &lifetime));
    Ok(quote! {
        #[doc = #doc]
        #vis struct #name #generics #body

        #(#impls)*
    })
}

/// The impls for `input`, whose form that only reads is `shared`.
fn implement(input: &Input, shared: &Input, lifetime: &Lifetime) -> TokenStream {
    let (home, name, shared_name) = (&input.home, &input.name, &shared.name);
    let field = quote!(#home::__derive::Field<#lifetime>);
    let types: Vec<_> = input.fields.iter().map(|field| &field.ty).collect();
    let data = tuple(&types.iter().map(|ty| quote!(<#ty as #field>::Data)).collect::<Vec<_>>());
    let (variables, literal) = (input.variables(), input.literal());
    let (pattern, members) = (tuple(&variables), input.fields.members());
    let (params, arguments, bounds) = input.generics.split_for_impl();
    let (item, forever) = (input.with_lifetime("'__item"), input.with_lifetime("'static"));
    // A struct with no lifetime of its own is a field for any.
    let mut generics = input.generics.clone();
    if generics.lifetimes().next().is_none() {
        generics.params.insert(0, parse_quote!(#lifetime));
    }
    let (field_params, ..) = generics.split_for_impl();
    let reads = (name == shared_name).then(|| quote!(read_only));
    quote! {
        impl #field_params #field for #name #arguments #bounds {
            type Data = #data;
            type Shared = #shared_name #arguments;

            #[inline]
            fn from_item(#pattern: <Self::Data as #home::QueryData>::Item<#lifetime>) -> Self {
                #(let #variables = <#types as #field>::from_item(#variables);)*
                let __item = #literal;
                // A field that is read only through the twin, or only narrows the matches, is not dead.
                #(let _ = &__item.#members;)*
                __item
            }
        }

        #home::__derive::query_data! {
            unsafe impl [#params] for #name #arguments, where [#bounds],
            '__item => #item, #forever, #reads
        }
    }
}
