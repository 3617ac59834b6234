//! Known faults of single drivers. `quirk_table.rs` lists them, with the platforms that have them.

use super::quirk_table::AFFECTED_PLATFORMS;

/// A set of quirks. Each turns on a workaround.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quirks(pub(super) u32);

/// The versions of one driver that have a quirk.
pub(super) struct AffectedPlatform {
    pub quirk: Quirks,
    /// `CL_PLATFORM_NAME`
    pub name: &'static str,
    /// The first affected version, and the first one that is not affected.
    pub versions: [(u32, u32); 2],
}

impl Quirks {
    /// The quirks of both sets.
    #[inline(always)]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the sets have a quirk in common.
    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The quirks of a platform, from its `CL_PLATFORM_NAME` and `CL_PLATFORM_VERSION`. If the driver
    /// states no version of its own, it has the quirks of all its versions.
    #[inline]
    pub(super) fn detect(platform_name: &str, platform_version: &str) -> Self {
        let mut quirks = Self(0);
        for AffectedPlatform { quirk, name, versions: [since, before] } in AFFECTED_PLATFORMS {
            if *name == platform_name
                && parse_driver_version(platform_version)
                    .is_none_or(|version| *since <= version && version < *before)
            {
                quirks = quirks.union(*quirk);
            }
        }
        quirks
    }
}

/// Parses `21.10` from `OpenCL 1.2 (Oclgrind 21.10)`: the fourth word is the driver's version.
#[inline]
fn parse_driver_version(platform_version: &str) -> Option<(u32, u32)> {
    crate::sys::parse_version(platform_version.split_ascii_whitespace().nth(3)?)
}
