//! Checks the emitted crates before they are written: Cargo must resolve their dependencies, and
//! crates.io should accept them.

mod dependencies;
mod package;
mod publishing;

pub use dependencies::{RequiredItems, list_required_items};

use crate::diagnostics::{Diagnostics, Result};
use crate::output::Destination;

/// Checks the crates of all outputs. Each output has the items that it takes from another crate.
pub fn verify_crates(
    outputs: &[(Destination, Option<RequiredItems>)],
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let packages = package::PackageSet::new(outputs.iter().map(|(destination, _)| destination))?;
    for package in &packages.generated {
        let required_items = package.output_index.and_then(|index| outputs[index].1.as_ref());
        dependencies::check_dependencies(package, &packages, required_items, diagnostics);
    }
    diagnostics.stop_on_error()?;
    packages.generated.iter().for_each(|it| publishing::check_publishable(it, diagnostics));
    Ok(())
}
