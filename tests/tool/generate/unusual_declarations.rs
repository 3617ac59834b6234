//! Identifiers and declarations that C allows but `cl.xml` does not use.

use crate::support::{InputFiles, Workspace, wrap_in_registry};

const PROGRAM: &str = "
    unsafe extern \"system\" fn turn(
        _: sys::cl_context,
        shape: sys::cl_shape_acme,
        number: sys::cl_number_acme,
        visit: sys::cl_visit_acme,
    ) -> sys::cl_shape_acme {
        sys::cl_shape_acme { r#match: number, super_: visit, ..shape }
    }

    const _: sys::clTurnACME_fn = turn;
    const _: () = assert!(size_of::<sys::cl_number_acme>() == 8 && size_of::<sys::u32_>() == 8);
    const _: () = assert!(size_of::<sys::cl_surface_acme>() == 48);
    const _: () = assert!(sys::CL_AREA_ACME(3, 4, 5) == 22);
    const _: () = assert!(sys::None_ == 0x4F01 && sys::r#loop == 0x4F02);

    fn main() {}";

#[test]
fn keywords_prelude_names_unions_callbacks_and_macros_compile() {
    let workspace = Workspace::new();
    workspace.write("acme.xml", include_str!("fixtures/unusual.xml"));
    workspace.generate("unusual", "--release sample --overlay acme.xml");
    workspace.add_program("unusual-user", &[("sys", "unusual-sys")], PROGRAM);
    workspace.run_cargo_without_warnings("check --all-features");
}

#[test]
fn a_pointer_to_a_const_typedef_is_const() {
    let input = InputFiles::from_overlay(wrap_in_registry(
        r#"<types><type>typedef cl_weight_acme <name>cl_mass_acme</name>;</type>
        <type>typedef const cl_uint <name>cl_weight_acme</name>;</type></types>
        <commands><command><proto>cl_int <name>clWeighACME</name></proto>
        <param>cl_mass_acme** masses</param></command></commands>
        <extensions><extension name="cl_acme_weight"><require><command name="clWeighACME"/>
        </require></extension></extensions>"#,
    ));
    input.run("show clWeighACME").assert_stdout_contains("masses: *mut *const cl_mass_acme");
}
