//! Internal to Teem: `#[derive(Reflect)]`. See `teem_core::reflect`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Field, Fields, Variant, parse_macro_input};

/// Gives a struct's or a variant's fields by name, and reads an enum of plain words from its word.
#[proc_macro_derive(Reflect)]
pub fn derive_reflect(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let DeriveInput { ident, data, .. } = parse_macro_input!(input);
    let methods = match data {
        Data::Enum(choice) if choice.variants.iter().all(|variant| variant.fields.is_empty()) => quote! {
            fn from_value(value: &::teem_core::reflect::Value) -> Option<Self> {
                ::serde::Deserialize::deserialize(value).ok()
            }
        },
        Data::Enum(choice) => {
            let arm = |Variant { ident, fields, .. }| match_arm(&quote!(Self::#ident), &fields);
            field_mut(choice.variants.into_iter().map(arm))
        }
        Data::Struct(table) => field_mut([match_arm(&quote!(Self), &table.fields)].into_iter()),
        Data::Union(_) => quote!(compile_error!("a union has no keys");),
    };
    quote!(impl ::teem_core::reflect::Reflect for #ident { #methods }).into()
}

fn field_mut(arms: impl Iterator<Item = TokenStream>) -> TokenStream {
    quote! {
        fn field_mut(&mut self, wanted_key: &str) -> Option<&mut dyn ::teem_core::reflect::DynReflect> {
            match self { #(#arms)* }
        }
    }
}

/// The keys of a flattened field, and of a variant's one unnamed field, count as the type's own.
fn match_arm(path: &TokenStream, fields: &Fields) -> TokenStream {
    let look_in = quote!(::teem_core::reflect::Reflect::field_mut);
    let Fields::Named(fields) = fields else {
        return match fields.is_empty() {
            true => quote!(#path => None,),
            false => quote!(#path(inner) => #look_in(inner, wanted_key),),
        };
    };
    let names = |flattened: bool| {
        let chosen = fields.named.iter().filter(|field| is_flattened(field) == flattened);
        Vec::from_iter(chosen.filter_map(|field| field.ident.as_ref()))
    };
    let (own, flattened) = (names(false), names(true));
    quote! {
        #path { #(#own,)* #(#flattened,)* } => match wanted_key {
            #(stringify!(#own) => Some(#own),)*
            _ => None #(.or(#look_in(#flattened, wanted_key)))*,
        },
    }
}

fn is_flattened(field: &Field) -> bool {
    let lists = field.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut words = lists.filter(|list| list.path.is_ident("serde")).flat_map(|list| list.tokens.clone());
    words.any(|word| word.to_string() == "flatten")
}
