//! Annotations that do not match their item's signature, or would make its wrapper unsound.

use crate::support::prototypes::create_input;

/// Asserts that `annotation` causes exactly one error, which points to it and has `expected_text`.
#[track_caller]
fn assert_rejected(prototypes: &str, annotation: &str, expected_text: &str) {
    let annotations = format!("{annotation}\ntype.cl_pen_acme.unique = true");
    let output = create_input(prototypes, &annotations).run("lint");
    assert_eq!(output.stderr.matches("error[").count(), 1, "{annotation}\n{}", output.stderr);
    output
        .assert_exit_code(1)
        .assert_stderr_contains("annotations0.toml:1:")
        .assert_stderr_contains(expected_text);
}

#[test]
fn a_key_must_apply_to_its_command_or_parameter() {
    for (params, keys, expected_text) in [
        ("cl_int x", "params.x.rust = 'Missing'", "no scalar type `Missing`"),
        ("cl_ulong x", "params.x.rust = 'Status'", "which `cl_ulong` is not"),
        ("cl_context x", "params.x.rust = 'Status'", "`rust` on `x` requires"),
        ("cl_context x", "params.x.kind = 'buffer'", "`kind` on `x` requires"),
        ("cl_context x", "returns = 'buffer'", "`returns` on `clGoACME` requires"),
        ("cl_tile_acme x", "mutates = true", "not `Clone`"),
        ("cl_uint x", "mutates = true", "not `Clone`"),
        ("cl_mem x", "params.x.mutates = true", "not `Clone`"),
        ("cl_context x", "empty = 'CL_NO_TILES_ACME'", "`empty` on `clGoACME` requires"),
        ("cl_context x", "template = 'buffer'", "only built-in"),
        ("cl_context x", "handwritten = true", "only built-in"),
        ("cl_context x", "redirect = 'go'", "only built-in"),
        ("size_t x", "skip_if_zero = 'x'", "only built-in"),
        ("cl_context x", "promoted_from = ['cl_a_b', 'clB']", "only built-in"),
        ("cl_uint x", "null_is_error = true", "`null_is_error`"),
        ("cl_uint x", "preconditions = ['check_alignment']", "`rule(parameter, ...)`"),
        ("cl_uint x", "preconditions = ['check_alignment(y)']", "no parameter `y`"),
        ("cl_uint x", "preconditions = ['check_alignmnet(x)']", "`check_alignment`?"),
        ("cl_uint x", "preconditions = ['check_alignment(x, x)']", "an integer"),
        ("cl_float x", "preconditions = ['check_alignment(x)']", "an integer"),
        ("cl_uint x", "preconditions = ['check_pattern(x)']", "the role `value`"),
        ("cl_context x", "preconditions = ['check_host_read(x)']", "a memory object"),
        ("cl_context x", "rename = 'Go'", "snake_case"),
        ("cl_uint x", "receiver = 'x'", "not an object"),
        ("cl_uint x", "params.x.open = true", "`open` on `x` requires"),
        ("cl_uint x", "params.x.optional = true", "`optional` on `x` requires"),
        ("cl_uint x", "params.x.repeats = true", "`repeats` on `x` requires"),
        ("cl_bool x", "params.x.blocking = 'x'", "`blocking` on `x` requires"),
        ("const int* x", "params.x.array = 0", "1 to 4096"),
        ("const int* x", "params.x = { array = 2, null = true }", "both `array` and `null`"),
        ("cl_mem_flags n, const int* x", "params.x.slice = 'n'", "cannot be the length"),
        ("const int* x, int n", "params = { x.slice = 'n', n.raw = true }", "no other role"),
        ("int n, const int** x, size_t* l", "params.x = { slice = 'n', lengths = 'l' }", "bytes"),
        ("cl_mem x, int a, int b", "params.x.range = ['a', 'b']", "two `size_t`"),
        ("void* x, size_t n", "params.x.host_write = 'n'", "queued command"),
        ("void* x, size_t n", "params.x.contents = 'n'", "returns a buffer"),
        ("cl_done_acme x, void* user_data", "params.state.null = true", "only `rust`"),
        ("cl_done_acme x, void* user_data", "params.tile.rust = 'Status'", "`cl_tile_acme` is not"),
        ("const char** x", "params.x.array = 2", "`x` has no role that makes it safe"),
        ("cl_uchar x[16]", "params = {}", "`x` has no role that makes it safe"),
        ("int count, const cl_chain_acme* x", "params = {}", "`x` has no role that makes it safe"),
        (
            "cl_uint num_max, cl_pen_acme* x, cl_uint* num_x",
            "ownership = 'borrowed'",
            "a second owner",
        ),
    ] {
        let annotations = format!("command.clGoACME = {{ safety = 'safe', {keys} }}");
        assert_rejected(&format!("cl_int clGoACME({params});"), &annotations, expected_text);
    }
}

#[test]
fn query_keys_must_match_the_result_type() {
    for (keys, expected_text) in [
        ("type = 'cl_uint', rust = 'Missing'", "no scalar type"),
        ("type = 'cl_uchar', rust = 'Version'", "which `cl_uchar` is not"),
        ("type = 'cl_token_acme', parent = true", "counted handle"),
        ("type = 'cl_pen_acme', parent = true", "a second owner"),
        ("type = 'void*', optional = true", "requires `parent`"),
        ("type = 'cl_uint', input = 'cl_uint'", "takes input bytes"),
        ("type = 'cl_uint', template = 'library'", "only built-in"),
    ] {
        let annotations =
            format!("query.CL_DEVICE_COLOUR_ACME = {{ command = 'clGetDeviceInfo', {keys} }}");
        assert_rejected("", &annotations, expected_text);
    }
}

#[test]
fn items_that_the_runtime_requires_cannot_be_overridden() {
    for (annotations, expected_text) in [
        ("command.clReleaseTileACME.safety = 'safe'", "becomes `Drop`"),
        ("command.clFinish.rename = 'wait'", "names of core methods"),
        ("command.clFinish.unsafe = 'Unchecked.'", "classifications of core commands"),
        (
            "query.CL_DEVICE_NAME = { command = 'clGetDeviceInfo', type = 'cl_uint' }",
            "result types of",
        ),
        ("type.cl_program.rename = 'Module'", "relies on this type"),
        ("type.cl_program.unique = true", "relies on this type"),
        ("type.cl_tile_acme.rename = 'sys'", "CamelCase"),
        ("type.cl_tile_acme.kind = 'queue'", "only the core type"),
        ("type.cl_tile_acme.kind = 'flags'", "integer type"),
        ("type.cl_tile_properties_acme.kind = 'bool'", "32-bit"),
        ("type.cl_tile_mode_acme.template = true", "only built-in"),
        ("type.cl_tile_acme.state = 'State'", "only built-in"),
        ("type.cl_context.locked = true", "relies on this type"),
        ("rule.check_anything = ['number']", "unknown key `rule`"),
        (
            "quirk.slow = { platforms = [{ name = 'ACME' }], reason = 'Slow.' }",
            "unknown key `quirk`",
        ),
        ("type.cl_token_acme.unique = true", "retained and released"),
        ("type.cl_tile_flags_acme.copy_flag = 'CL_NO_TILES_ACME'", "one of these flags"),
        ("allow.cl_device_type = ['CL_DEVICE_TYPE_ALL']", "every bit"),
    ] {
        assert_rejected("", annotations, expected_text);
    }
}
