//! `diff`

mod classification;
mod overlays;
mod releases;
mod rust_items;
