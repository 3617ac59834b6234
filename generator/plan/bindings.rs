//! Plans both crates of one output.

use super::cargo_features;
use super::raw::{self, RawCrate, check_name_collisions};
use super::safe::{self, SafeCrate};
use crate::config::{Layer, Package};
use crate::diagnostics::{Diagnostics, Result};
use crate::model::Api;
use crate::parallel;

/// The crates of one output.
pub struct BindingPlan<'a> {
    /// The crates' names and manifest data.
    pub package: &'a Package,
    /// The raw crate.
    pub raw: RawCrate<'a>,
    /// The safe crate, if `package` has that layer.
    pub safe: Option<SafeCrate<'a>>,
}

/// Plans the crates of `package` for the selected `api`. Warnings go to `diagnostics`.
pub fn plan_bindings<'a>(
    api: &'a Api,
    package: &'a Package,
    diagnostics: &mut Diagnostics,
) -> Result<BindingPlan<'a>> {
    check_name_collisions(api, diagnostics);
    diagnostics.stop_on_error()?;
    let has_safe_crate = package.layer == Layer::Safe;
    let (safe, mut raw) = match &package.profile {
        Some(profile) => (Ok(None), raw::plan_profile_crate(api, package, profile, diagnostics)?),
        None => parallel::join(
            || has_safe_crate.then(|| safe::plan_safe_crate(api, package, diagnostics)).transpose(),
            || raw::plan_raw_crate(api, package),
        ),
    };
    raw.check_requirements()?;
    let mut safe = safe?;
    cargo_features::add_user_features(&mut raw.cargo_features, package, Layer::Sys);
    if let Some(safe) = &mut safe {
        cargo_features::add_user_features(&mut safe.cargo_features, package, Layer::Safe);
    }
    Ok(BindingPlan { package, raw, safe })
}
