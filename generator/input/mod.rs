//! Reads the input: local files, and releases from the mirror, the cache or a download.

mod builtin;
mod checksum;
#[cfg(feature = "download")]
mod download;
mod options;
#[cfg(feature = "download")]
mod progress;
mod release;
mod sources;
#[cfg(feature = "spec")]
mod specification;
mod store;
#[cfg(feature = "cli")]
mod tags;
mod text;

pub use builtin::get_built_in_profile;
pub use checksum::{Checksum, compute_sha256};
pub use options::{Input, Origin, Overlay, SpecificationOrigin};
pub use release::Release;
pub use sources::{Sources, is_overlay, load_registry, load_sources};
#[cfg(feature = "spec")]
pub use specification::{SpecificationFiles, load_specification};
pub use store::{Mirror, Store};
#[cfg(feature = "cli")]
pub use text::{SIZE_LIMIT, decode_text, read_bytes};
pub use text::{read_header, read_text};
