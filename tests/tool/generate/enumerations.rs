//! Enumerations of an overlay in the safe crate.

use crate::support::Workspace;

const PROGRAM: &str = "
    use acme::ext::AcmeDebug;
    use acme::{Context, DebugInfoLevelAcme, DebugLogLevelAcme, Result};

    fn set_levels(extension: &AcmeDebug, context: &Context) -> Result<()> {
        extension.set_debug_levels(context, DebugLogLevelAcme::FULL, DebugInfoLevelAcme::FULL)
    }

    fn main() {
        let _ = set_levels;
    }";

#[test]
fn an_enumeration_with_info_in_its_name_gets_a_type_and_constants() {
    let workspace = Workspace::new();
    workspace.write("acme.xml", include_str!("../fixtures/enumeration_named_info.xml"));
    workspace.write("acme.toml", "command.clSetDebugLevelsACME.safety = 'safe'");
    workspace.generate("levels", "--release sample --overlay acme.xml");
    workspace.add_program("levels-user", &[("acme", "levels")], PROGRAM);
    workspace
        .run_cargo_without_warnings("check --package levels-user --features acme/cl_acme_debug");
}
