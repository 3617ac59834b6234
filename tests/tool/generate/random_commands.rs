//! Random signatures and annotations: each produces a positioned error or Rust that compiles.

use fastrand::Rng;

use crate::support::Workspace;
use crate::support::prototypes::{create_input, create_overlay};

const RETURN_TYPES: &[&str] = &[
    "cl_int",
    "cl_int",
    "cl_int",
    "cl_int",
    "void",
    "cl_mem",
    "cl_tile_acme",
    "cl_bool",
    "cl_range_acme",
    "void*",
];

/// Parameter groups that a convention or an annotation key applies to, with candidate annotations.
const PARAM_GROUPS: &[(&str, &[&str])] = &[
    ("cl_command_queue queue", &["queue.optional = true", "queue.raw = true"]),
    ("cl_tile_acme tile", &["tile.optional = true", "tile.null = true"]),
    ("cl_pen_acme pen", &["pen.mutates = true"]),
    ("cl_mem buffer, size_t offset", &["buffer.range = ['offset', 'size']", "buffer.kind = 'any'"]),
    ("cl_mem_flags flags", &["flags.open = true"]),
    ("cl_tile_flags_acme call", &["call.raw = true"]),
    ("cl_int type", &["type.rust = 'Status'"]),
    ("cl_range_acme data", &[]),
    (
        "const cl_shape_acme* shape",
        &["shape.optional = true", "shape.array = 2", "shape.slice = 'count'"],
    ),
    ("cl_uint count, const cl_tile_acme* tiles", &["tiles.optional = true", "count.raw = true"]),
    ("cl_uint num_x, cl_uint* x", &["x.slice = 'num_x'", "x.out_slice = 'count'", "x.array = 1"]),
    ("[len=\"num_x\" optional=\"true\"] const cl_bool* given", &["given.slice = 'count'"]),
    (
        "const char** texts, const size_t* lengths",
        &["texts.slice = 'count'", "texts = { slice = 'num_x', lengths = 'lengths' }"],
    ),
    ("const char* text", &["text.optional = true", "text.bytes = 'size'"]),
    ("cl_bool blocking, void* ptr, size_t size", &["ptr.host_read = 'size'", "ptr.value = 'size'"]),
    ("size_t size, void* host_ptr", &["host_ptr.contents = 'size'", "host_ptr.bytes = 'size'"]),
    ("const void* pattern, size_t pattern_size", &["pattern.null = true"]),
    ("cl_uint work_dim, size_t* local_work_size", &["local_work_size.out_slice = 'work_dim'"]),
    ("const size_t* global_work_size", &["global_work_size.optional = true"]),
    ("const size_t* region", &[]),
    ("const cl_queue_properties* properties", &["properties.slice = 'count'"]),
    ("cl_log_acme log, void* user_data", &["log.repeats = true", "user_data.null = true"]),
    ("cl_number_acme number", &[]),
    (
        "cl_tile_acme* created",
        &[
            "created.ownership = 'owned'",
            "created.ownership = 'borrowed'",
            "created.ownership = 'raw'",
        ],
    ),
    (
        "cl_context* found",
        &["found.ownership = 'owned'", "found.ownership = 'borrowed'", "found.raw = true"],
    ),
    ("cl_int* errcode", &["errcode.status = true"]),
];

const TRAILING_PARAMS: &[&str] = &[
    "cl_event* event",
    "cl_event* event",
    "cl_int* errcode_ret",
    "cl_bool* result",
    "cl_uint num_max, cl_tile_acme* items, cl_uint* num_items",
    "cl_uint param_name, size_t capacity, void* value, size_t* size_ret",
];

const COMMAND_KEYS: &[&str] = &[
    "returns = 'buffer'",
    "receiver = 'tile'",
    "receiver = 'pen', mutates = true",
    "ownership = 'owned'",
    "ownership = 'raw'",
];

const TYPE_ANNOTATIONS: &str = "
    type.cl_pen_acme.unique = true
    allow.cl_tile_flags_acme = ['CL_TILE_PINNED_ACME']\n";

/// Returns the prototype and the annotation of one random command.
fn create_random_command(seed: u64) -> (String, String) {
    let rng = &mut Rng::with_seed(seed);
    let mut groups = vec![&PARAM_GROUPS[0]; rng.usize(..2)];
    let count = rng.usize(..6);
    groups.extend(rng.choose_multiple(&PARAM_GROUPS[1..], count));
    let mut params: Vec<_> = groups.iter().map(|(params, _)| *params).collect();
    params.extend(rng.choice(TRAILING_PARAMS));
    let name = format!("cl{}N{seed}ACME", rng.choice(["Get", "Create", "Enqueue"]).unwrap());
    let prototype = format!("{} {name}({});", rng.choice(RETURN_TYPES).unwrap(), params.join(", "));

    let Some(safety) =
        [Some("safety = 'safe'"), Some("safety = 'safe'"), Some("unsafe = 'Unchecked.'"), None]
            [rng.usize(..4)]
    else {
        return (prototype, String::new());
    };
    let annotations = groups.iter().filter_map(|(_, annotations)| annotations.get(rng.usize(..4)));
    let mut keys: Vec<_> = annotations.map(|annotation| format!("params.{annotation}")).collect();
    keys.extend(
        COMMAND_KEYS.get(rng.usize(..12)).into_iter().chain([&safety]).map(ToString::to_string),
    );
    (prototype, format!("command.{name} = {{ {} }}\n", keys.join(", ")))
}

#[test]
fn every_command_is_rejected_with_a_position_or_compiles() {
    const SEED_COUNT: u64 = 200;
    let workspace = Workspace::new();
    let (mut prototypes, mut annotations, mut accepted_count) =
        (String::new(), TYPE_ANNOTATIONS.to_owned(), 0);
    for (prototype, annotation) in (0..SEED_COUNT).map(create_random_command) {
        let diagnostics =
            create_input(&prototype, &format!("{TYPE_ANNOTATIONS}{annotation}")).lint();
        let errors: Vec<_> =
            diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect();
        assert!(
            errors.iter().all(|error| !error.labels.is_empty()),
            "{prototype}\n{annotation}{errors:#?}"
        );
        if errors.is_empty() {
            prototypes += &prototype;
            annotations += &annotation;
            accepted_count += 1;
        }
    }
    assert!(
        (SEED_COUNT / 4..SEED_COUNT * 3 / 4).contains(&accepted_count),
        "{accepted_count} were accepted"
    );

    workspace.write("acme.xml", create_overlay(&prototypes));
    workspace.write("acme.toml", annotations);
    workspace.generate("random", "--release sample --overlay acme.xml");
    workspace.run_cargo_without_warnings("clippy --all-features");
}
