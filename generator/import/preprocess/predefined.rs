//! The macros that are defined before the first header: those of GCC on x86 Linux.

use std::sync::Arc;

use super::conditions::{BETA_MACRO, TARGET_VERSION_MACRO, to_target_version};
use crate::c::DataModel;
use crate::diagnostics::{FileRole, SourceFile};
use crate::model::Api;

const COMMON_MACROS: &str = "__STDC__ __STDC_VERSION__=201710L __GNUC__=12 __GNUC_MINOR__=0 \
    __linux__ __unix__ __has_attribute(x) __has_include(x)=0 __has_feature(x)=0 \
    __CL_HAS_ANON_STRUCT__";
const POINTER_64_MACROS: &str =
    "__x86_64__ __amd64__ __LP64__ _LP64 __SIZEOF_POINTER__=8 __WORDSIZE=64";
const POINTER_32_MACROS: &str = "__i386__ __ILP32__ __SIZEOF_POINTER__=4 __WORDSIZE=32";

/// Returns a file of `#define` lines. Each of `user_macros` has the form `NAME` or `NAME=VALUE`.
pub fn create_prelude(api: &Api, data_model: DataModel, user_macros: &[String]) -> Arc<SourceFile> {
    let target_macros =
        if data_model == DataModel::Pointer64 { POINTER_64_MACROS } else { POINTER_32_MACROS };
    let newest = api.iter_versions().last().map_or(0, |(_, version)| to_target_version(version));
    let built_in =
        format!("{COMMON_MACROS} {target_macros} {BETA_MACRO} {TARGET_VERSION_MACRO}={newest}");
    let lines = built_in.split(' ').chain(user_macros.iter().map(String::as_str)).map(|text| {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        format!("#define {name} {value}\n")
    });
    SourceFile::new("<command line>", lines.collect::<String>(), FileRole::Overlay)
}

/// Whether `text` mentions a macro whose value depends on the size of a pointer.
pub fn mentions_pointer_size(text: &str) -> bool {
    let macros = POINTER_64_MACROS.split(' ').chain(POINTER_32_MACROS.split(' '));
    let names = macros.filter_map(|text| text.split('=').next());
    names.chain(["INTPTR_M", "SIZE_MAX"]).any(|name| text.contains(name))
}
