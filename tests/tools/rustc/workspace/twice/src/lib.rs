use proc_macro::TokenStream;

#[proc_macro]
pub fn twice(value: TokenStream) -> TokenStream {
    format!("{value} + {value}").parse().unwrap()
}
