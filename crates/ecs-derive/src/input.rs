//! The struct that a derive is on, and the pieces of output that all three derives need.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, Data, DeriveInput, Error, Fields, GenericParam, Generics, Ident, Lifetime, Path,
    Result, Visibility, parse_quote,
};

#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) vis: Visibility,
    pub(crate) name: Ident,
    pub(crate) generics: Generics,
    pub(crate) fields: Fields,
    /// The crate or module in which the output finds the ECS.
    pub(crate) home: Path,
    /// Whether it has `#[ecs(mutable)]`.
    pub(crate) mutable: bool,
}

impl Input {
    pub(crate) fn new(item: DeriveInput, mut home: Path) -> Result<Self> {
        let Data::Struct(data) = item.data else {
            return Err(Error::new_spanned(item.ident, "this derive is only for structs"));
        };
        let mut mutable = false;
        for attribute in item.attrs.iter().filter(is_ours) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("crate") {
                    home = meta.value()?.parse()?;
                } else if meta.path.is_ident("mutable") {
                    mutable = true;
                } else {
                    return Err(meta.error("expected `crate = path` or `mutable`"));
                }
                Ok(())
            })?;
        }
        let mut generics = item.generics;
        for param in generics.type_params_mut() {
            param.bounds.push(parse_quote!(::core::marker::Send));
            param.bounds.push(parse_quote!(::core::marker::Sync));
            param.bounds.push(parse_quote!('static));
        }
        Ok(Self { vis: item.vis, name: item.ident, generics, fields: data.fields, home, mutable })
    }

    /// The lifetime for which the struct borrows a world, if it has one.
    pub(crate) fn lifetime(&self) -> Result<Option<Lifetime>> {
        let mut lifetimes = self.generics.lifetimes();
        match (lifetimes.next(), lifetimes.next()) {
            (_, Some(second)) => Err(Error::new_spanned(second, "only one lifetime is allowed")),
            (first, None) => Ok(first.map(|param| param.lifetime.clone())),
        }
    }

    /// The struct's type, with `lifetime` in place of its own.
    pub(crate) fn with_lifetime(&self, lifetime: &str) -> TokenStream {
        let arguments = self.generics.params.iter().map(|param| match param {
            GenericParam::Lifetime(_) => {
                Lifetime::new(lifetime, Span::call_site()).to_token_stream()
            }
            GenericParam::Type(param) => param.ident.to_token_stream(),
            GenericParam::Const(param) => param.ident.to_token_stream(),
        });
        let name = &self.name;
        quote!(#name<#(#arguments),*>)
    }

    /// A variable for each field.
    pub(crate) fn variables(&self) -> Vec<Ident> {
        (0..self.fields.len()).map(|at| format_ident!("__field{at}")).collect()
    }

    /// The struct made of its [variables](Self::variables), as an expression or a pattern.
    pub(crate) fn literal(&self) -> TokenStream {
        let (name, members, variables) = (&self.name, self.fields.members(), self.variables());
        quote!(#name { #(#members: #variables),* })
    }
}

pub(crate) fn is_ours(attribute: &&Attribute) -> bool {
    attribute.path().is_ident("ecs")
}

/// A tuple of `items`, or a tuple of tuples if they are more than the ECS takes in one.
pub(crate) fn tuple(items: &[impl ToTokens]) -> TokenStream {
    const LONGEST: usize = 12;
    if items.len() <= LONGEST {
        return quote!((#(#items,)*));
    }
    tuple(&items.chunks(LONGEST).map(tuple).collect::<Vec<_>>())
}

/// Whether any word in `tokens` passes `test`.
pub(crate) fn has_word(tokens: impl ToTokens, test: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(word) => test(&word),
        TokenTree::Group(group) => has_word(group.stream(), test),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{bundle, param, query};

    #[test]
    fn what_cannot_be_derived_is_refused_with_the_reason() {
        let refusal = |derive: fn(Input) -> Result<TokenStream>, text| {
            let input = Input::new(syn::parse_str(text).unwrap(), parse_quote!(ecs));
            input.and_then(derive).unwrap_err().to_string()
        };
        assert_eq!(refusal(query::expand, "enum A { B }"), "this derive is only for structs");
        assert_eq!(refusal(bundle::expand, "union A { b: u8 }"), "this derive is only for structs");
        for derive in [query::expand, param::expand] {
            assert_eq!(refusal(derive, "struct A<'a, 'b>;"), "only one lifetime is allowed");
        }
        let owned = refusal(query::expand, "struct A<'a>(&'a B, C);");
        assert_eq!(owned, "expected `Entity` or a borrow, such as `&'a T`");
        let unknown = refusal(query::expand, "#[ecs(mut)] struct A;");
        assert_eq!(unknown, "expected `crate = path` or `mutable`");
        let unknown = refusal(bundle::expand, "struct A(#[ecs(nested)] B);");
        assert_eq!(unknown, "expected `#[ecs(bundle)]` or `#[ecs(component)]`");
    }
}
