//! SHA-256 checksums.

use std::fmt;
use std::str::FromStr;

// Cargo cannot drop a dependency when a feature is enabled.
#[cfg(feature = "download")]
use hmac_sha256 as _;

use crate::diagnostics::{Code, Diagnostic};

/// A SHA-256 checksum. It displays in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Checksum(String);

impl Checksum {
    pub fn compute(bytes: &[u8]) -> Self {
        Self(compute_sha256(bytes).iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

/// Returns the SHA-256 digest of `bytes`.
pub fn compute_sha256(bytes: &[u8]) -> [u8; 32] {
    cfg_select! {
        // TLS needs ring anyway, and it uses the processor's SHA instructions.
        feature = "download" => {
            let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
            *digest.as_ref().as_array().expect("a SHA-256 digest has 32 bytes")
        }
        _ => hmac_sha256::Hash::hash(bytes),
    }
}

/// Returns an error if `bytes`, read from the file `name`, do not have the `expected` checksum.
pub fn verify_checksum(
    name: &str,
    bytes: &[u8],
    expected: Option<&Checksum>,
) -> Result<(), Diagnostic> {
    let Some(expected) = expected else { return Ok(()) };
    let actual = Checksum::compute(bytes);
    if actual == *expected {
        return Ok(());
    }
    let message =
        format!("`{name}` has the wrong checksum: its SHA-256 is {actual}, expected {expected}");
    Err(Diagnostic::error(Code::ChecksumMismatch, message).help(
        "restore the file; if it was changed intentionally, read it with `--registry FILE` or pin its new `sha256`",
    ))
}

impl FromStr for Checksum {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            Ok(Self(text.to_ascii_lowercase()))
        } else {
            Err("a SHA-256 checksum is 64 hexadecimal digits".to_owned())
        }
    }
}

impl TryFrom<String> for Checksum {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
