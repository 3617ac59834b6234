//! Every subcommand on a real input, and on one of ten times its size.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};

use crate::measure::{create_tool_command, measure_medians, measure_process, remove_directory};
use crate::table::print_header;

/// The input that grows, and the arguments. `SIZE` is the directory of the small or the large inputs.
const JOBS: &[(&str, &str)] = &[
    ("Registry", "generate --registry SIZE/xml/cl.xml --out new"),
    ("Registry", "generate --api 1.2 --extensions cl_khr_* --registry SIZE/xml/cl.xml --out new"),
    ("Registry", "stub-driver --registry SIZE/xml/cl.xml --out new"),
    ("Registry", "loader-layer --trace --registry SIZE/xml/cl.xml --out new"),
    ("Registry", "lint --registry SIZE/xml/cl.xml"),
    ("Registry", "diff SIZE/xml/cl.xml SIZE/xml/cl.xml"),
    ("Registry", "update SIZE/xml/cl.xml --config update.toml"),
    ("Registry", "list extensions --registry SIZE/xml/cl.xml"),
    ("Registry", "show clFinish --registry SIZE/xml/cl.xml"),
    ("Registry", "header cl_khr_semaphore --registry SIZE/xml/cl.xml"),
    ("Registry", "import small/vendor.h --name cl_acme_items --registry SIZE/xml/cl.xml"),
    ("Header", "import SIZE/vendor.h --name cl_acme_items"),
    ("Specification", "generate --spec SIZE --registry small/xml/cl.xml --out new"),
    ("Specification and registry", "generate --spec SIZE --registry SIZE/xml/cl.xml --out new"),
    ("Specification and registry", "lint --spec SIZE --registry SIZE/xml/cl.xml"),
];

/// The chapters of the specification that the tool reads.
const CHAPTERS: [&str; 5] =
    ["opencl_platform_layer", "opencl_runtime_layer", "appendix_c", "appendix_f", "appendix_g"];

/// The declarations that a header repeats, with a number for each `@`.
const HEADER_SECTION: &str = "
typedef struct _cl_item@_acme* cl_item@_acme;
typedef cl_uint cl_item@_info_acme;
typedef struct _cl_item@_desc_acme { cl_uint version; size_t size; } cl_item@_desc_acme;

/* cl_item@_info_acme */
#define CL_ITEM@_SIZE_ACME 0x1@0
#define CL_ITEM@_NAME_ACME 0x1@1

extern CL_API_ENTRY cl_item@_acme CL_API_CALL
clCreateItem@ACME(cl_context context, const cl_item@_desc_acme* desc, cl_int* errcode_ret);

extern CL_API_ENTRY cl_int CL_API_CALL
clGetItem@InfoACME(cl_item@_acme item, cl_item@_info_acme param_name, size_t param_value_size,
                   void* param_value, size_t* param_value_size_ret);
";

/// The number of sections in the small header, which has about as many lines as `CL/cl_ext.h`.
const SECTION_COUNT: usize = 200;

pub fn print_report(directory: &Path) {
    let sizes = [("small", 1), ("large", 10)];
    sizes.iter().for_each(|&(name, factor)| write_inputs(&directory.join(name), factor));
    let costs = measure_medians(7, 2 * JOBS.len(), |job| {
        let size = sizes[job % 2].0;
        let configuration = format!("registry = '{size}/old.xml'\n[[output]]\nout = 'new'\n");
        fs::write(directory.join("update.toml"), configuration).unwrap();
        remove_directory(&directory.join("new"));
        for imported in ["cl_acme_items.xml", "cl_acme_items.toml"] {
            fs::remove_file(directory.join(imported)).ok();
        }
        measure_process(&mut create_tool_command(&JOBS[job / 2].1.replace("SIZE", size), directory))
    });
    print_header(&["Subcommand", "Tenfold input", "Wall ms", "Times the time", "Times the memory"]);
    let paths = Regex::new(r" --(registry|out|config|name) \S+| (SIZE|small)\S*").unwrap();
    for ((input, arguments), [small, large]) in JOBS.iter().zip(costs.as_chunks().0) {
        println!(
            "| `{}` | {input} | {:.0} | {:.1} | {:.1} |",
            paths.replace_all(arguments, ""),
            large.wall_ms,
            large.wall_ms / small.wall_ms,
            large.mebibytes / small.mebibytes
        );
    }
}

/// Writes a checkout of v3.1.1 and a header, each of `factor` times the size, to `directory`.
fn write_inputs(directory: &Path, factor: usize) {
    let release = find_pinned_release();
    let write_file = |path: &Path, text: &str| {
        fs::create_dir_all(directory.join(path).parent().unwrap()).unwrap();
        fs::write(directory.join(path), text).unwrap();
    };
    let registry = fs::read_to_string(release.join("xml/cl.xml")).unwrap();
    let registry = scale_registry(&registry, factor);
    write_file("xml/cl.xml".as_ref(), &registry);
    write_file("old.xml".as_ref(), &registry);
    let get_chapter_path = |name| PathBuf::from(format!("api/{name}.asciidoc"));
    let read_chapter = |name| fs::read_to_string(release.join(get_chapter_path(name))).unwrap();
    write_file(&get_chapter_path("footnotes"), &read_chapter("footnotes"));
    for (name, text) in
        CHAPTERS.into_iter().zip(scale_chapters(&CHAPTERS.map(read_chapter), factor))
    {
        write_file(&get_chapter_path(name), &text);
    }
    let sections =
        (0..SECTION_COUNT * factor).map(|it| HEADER_SECTION.replace('@', &it.to_string()));
    write_file("vendor.h".as_ref(), &String::from_iter(sections));
}

/// Returns the directory of v3.1.1 in the mirror, or in the cache that `benches/run` has filled.
fn find_pinned_release() -> PathBuf {
    let get_variable = |name| std::env::var_os(format!("OPENCL_BINDGEN_{name}")).map(PathBuf::from);
    let directories = [
        get_variable("MIRROR"),
        get_variable("CACHE"),
        dirs::cache_dir().map(|cache| cache.join("opencl-bindgen")),
    ];
    (directories.into_iter().flatten().map(|directory| directory.join("v3.1.1")))
        .find(|release| release.join("api").exists())
        .expect("the specification of release v3.1.1 is in no mirror or cache")
}

/// Adds `factor - 1` copies of each chapter, which describe the commands that [`scale_registry`]
/// adds. Each copy is appended to the shortest file, because a file may have only 4 MiB.
fn scale_chapters(chapters: &[String], factor: usize) -> Vec<String> {
    let command = Regex::new(r"\bcl[A-Z]\w+").unwrap();
    let mut files = chapters.to_vec();
    for round in 1..factor {
        for chapter in chapters {
            let shortest = files.iter_mut().min_by_key(|file| file.len()).unwrap();
            *shortest += &command.replace_all(chapter, format!("${{0}}_{round}"));
        }
    }
    files
}

/// Returns `registry` with `factor - 1` more copies of every command and extension, under other names.
/// Each copy of a core command is required by one new extension for each round.
fn scale_registry(registry: &str, factor: usize) -> String {
    let registry = Regex::new(r"(?s)<!--.*?-->").unwrap().replace_all(registry, "");
    let get_content = |tag: &str| {
        Regex::new(&format!("(?s)<{tag}[^>]*>(.*)</{tag}>")).unwrap().captures(&registry).unwrap()
            [1]
        .to_owned()
    };
    let (commands, extensions) = (get_content("commands"), get_content("extensions"));
    let find_names = |pattern: &str, text: &str| {
        Regex::new(pattern)
            .unwrap()
            .captures_iter(text)
            .map(|captures| captures[1].to_owned())
            .collect::<Vec<_>>()
    };
    let all_commands = find_names(r"<name>(cl[A-Z]\w+)</name>", &commands);
    let core: Vec<_> =
        all_commands.iter().filter(|name| !extensions.contains(&format!("\"{name}\""))).collect();
    let renamed: HashSet<_> = find_names(r#"<extension name="(\w+)""#, &extensions)
        .into_iter()
        .chain(all_commands.iter().cloned())
        .collect();
    let (mut more_commands, mut more_extensions) = (String::new(), String::new());
    for round in 1..factor {
        let rename = |word: &Captures| {
            if renamed.contains(&word[0]) {
                format!("{}_{round}", &word[0])
            } else {
                word[0].to_owned()
            }
        };
        let word = Regex::new(r"\bcl\w+").unwrap();
        let required: String =
            core.iter().map(|name| format!("<command name=\"{name}_{round}\"/>")).collect();
        more_commands += &word.replace_all(&commands, rename);
        more_extensions += &word.replace_all(&extensions, rename);
        more_extensions += &format!(
            "<extension name=\"cl_ext_core_{round}\" supported=\"opencl\"><require>{required}</require></extension>"
        );
    }
    registry
        .replace("</commands>", &(more_commands + "</commands>"))
        .replace("</extensions>", &(more_extensions + "</extensions>"))
}
