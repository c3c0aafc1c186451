//! `#[derive(Bundle)]`: the struct becomes a tree of `Join`s, with a `Part` for each field.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Field, Ident, Result, parse_quote};

use crate::input::{Input, has_word, is_ours};

pub(crate) fn expand(input: Input) -> Result<TokenStream> {
    let (home, name, literal) = (&input.home, &input.name, input.literal());
    let support = quote!(#home::__derive);
    let mut generics = input.generics.clone();
    let mut types = Vec::new();
    for field in &input.fields {
        let ty = &field.ty;
        let nests = match marked_as_bundle(field)? {
            Some(true) => {
                generics.make_where_clause().predicates.push(parse_quote!(#ty: #home::Bundle));
                quote!(true)
            }
            // A constant in a type cannot depend on a generic parameter.
            None if !is_generic(&input, field) => quote!({ #support::Probe::<#ty>::IS_BUNDLE }),
            _ => quote!(false),
        };
        types.push(quote!(#support::Part<#ty, #nests>));
    }
    let parts: Vec<_> = input.variables().iter().map(|it| quote!(#support::Part(#it))).collect();
    let ty = tree(&types, &|left, right| quote!(#home::Join<#left, #right>));
    let parts = tree(&parts, &|left, right| quote!(#home::Join(#left, #right)));
    let (params, arguments, bounds) = generics.split_for_impl();
    Ok(quote! {
        const _: () = {
            use #support::NotBundle as _;

            impl #params #home::Bundle for #name #arguments #bounds {}

            impl #params #support::Flatten for #name #arguments #bounds {
                type Flat = <#ty as #support::Flatten>::Flat;

                #[inline]
                fn into_flat(self) -> Self::Flat {
                    let #literal = self;
                    <#ty as #support::Flatten>::into_flat(#parts)
                }

                #[inline]
                fn from_flat(__flat: Self::Flat) -> Self {
                    let #parts = <#ty as #support::Flatten>::from_flat(__flat);
                    #literal
                }
            }
        };
    })
}

/// What the field's attribute says, if it has one.
fn marked_as_bundle(field: &Field) -> Result<Option<bool>> {
    let Some(attribute) = field.attrs.iter().find(is_ours) else { return Ok(None) };
    match attribute.parse_args::<Ident>() {
        Ok(word) if word == "bundle" || word == "component" => Ok(Some(word == "bundle")),
        _ => Err(Error::new_spanned(attribute, "expected `#[ecs(bundle)]` or `#[ecs(component)]`")),
    }
}

fn is_generic(Input { generics, .. }: &Input, field: &Field) -> bool {
    has_word(&field.ty, &|word| {
        word == "Self"
            || generics.type_params().any(|param| param.ident == *word)
            || generics.const_params().any(|param| param.ident == *word)
    })
}

/// Joins `leaves` in a balanced tree, which keeps a long struct within the compiler's recursion limit.
fn tree(
    leaves: &[TokenStream],
    join: &dyn Fn(TokenStream, TokenStream) -> TokenStream,
) -> TokenStream {
    match leaves {
        [] => quote!(()),
        [leaf] => leaf.to_token_stream(),
        _ => {
            let (left, right) = leaves.split_at(leaves.len() / 2);
            join(tree(left, join), tree(right, join))
        }
    }
}
