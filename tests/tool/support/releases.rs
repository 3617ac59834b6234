//! Khronos releases on this machine. Tests never download them.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::skip_test;

/// The release that the expected values in the tests come from.
pub const PINNED_RELEASE: &str = "v3.1.1";

/// An entry of `registry/releases.toml`.
#[derive(Deserialize)]
pub struct KnownRelease {
    pub tag: String,
    pub sha256: String,
}

/// Returns the releases whose checksums are built into the tool, oldest first.
pub fn get_known_releases() -> &'static [KnownRelease] {
    static RELEASES: LazyLock<Vec<KnownRelease>> = LazyLock::new(|| {
        let table: toml::Table = include_str!("../../../registry/releases.toml").parse().unwrap();
        table["releases"].clone().try_into().unwrap()
    });
    &RELEASES
}

/// Reads a release's `cl.xml` from the mirror directory or the cache. If neither has it, reports
/// the test as skipped and returns `None`.
pub fn read_release(tag: &str) -> Option<String> {
    let mut directories = list_release_directories(tag).into_iter();
    let xml =
        directories.find_map(|directory| fs::read_to_string(directory.join("xml/cl.xml")).ok());
    if xml.is_none() {
        skip_test(&format!("release {tag} is in neither the mirror nor the cache"));
    }
    xml
}

/// Returns the SHA-256 of `text` in hexadecimal.
pub fn compute_sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Returns the directories of a release in the mirror and in the cache. They need not exist.
pub fn list_release_directories(tag: &str) -> Vec<PathBuf> {
    let get_directory = |variable| env::var_os(variable).map(PathBuf::from);
    let cache = get_directory("OPENCL_BINDGEN_CACHE")
        .or_else(|| Some(dirs::cache_dir()?.join("opencl-bindgen")));
    let roots = get_directory("OPENCL_BINDGEN_MIRROR").into_iter().chain(cache);
    roots.map(|root| root.join(tag)).collect()
}
