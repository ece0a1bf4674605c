//! Reading text and tables as people save them.

mod initial;
mod text;
