//! Reads the AsciiDoc sources of the specification: from a checkout, or like a release's `cl.xml`.

use std::path::Path;
use std::sync::Arc;

use super::checksum::Checksum;
use super::options::{Origin, SpecificationOrigin};
use super::release::Release;
use super::store::Store;
use super::text;
use crate::diagnostics::{Code, Diagnostic, FileRole, SourceFile};
use crate::parallel;

/// The files under `api/` that describe commands and constants. The first identifies the layout.
const CHAPTERS: [&str; 5] =
    ["opencl_platform_layer", "opencl_runtime_layer", "appendix_c", "appendix_f", "appendix_g"];

/// The file under `api/` that defines the text of footnotes.
const FOOTNOTES: &str = "footnotes";

/// The file name extensions: of releases up to v3.1.2, and of later ones.
const SUFFIXES: [&str; 2] = ["asciidoc", "adoc"];

/// The maximum size of one file, in bytes.
const SIZE_LIMIT: u64 = 4 << 20;

/// The maximum number of extensions whose documents are looked up.
const MAX_EXTENSION_COUNT: usize = 512;

/// The decoded sources of the specification.
#[derive(Clone, Debug)]
pub struct SpecificationFiles {
    pub chapters: Vec<Arc<SourceFile>>,
    pub footnotes: Arc<SourceFile>,
    /// The documents under `extensions/`. Many extensions have none.
    pub extensions: Vec<Arc<SourceFile>>,
    /// A possible mismatch with the registry.
    pub warning: Option<Diagnostic>,
}

/// Reads the specification at `origin`, which must belong to `registry` from `registry_origin`.
pub fn load_specification(
    origin: &SpecificationOrigin,
    registry_origin: &Origin,
    registry: &SourceFile,
    store: &Store,
) -> Result<SpecificationFiles, Diagnostic> {
    match (origin, registry_origin) {
        (SpecificationOrigin::Checkout(directory), _) => {
            let files = read_directory(directory, registry)?.ok_or_else(|| {
                let cause = match directory.is_dir() {
                    true => format!("it has no {}", get_api_path(CHAPTERS[0], SUFFIXES[0])),
                    false => "it is not a directory".to_owned(),
                };
                let message =
                    format!("`{}` is not a checkout of OpenCL-Docs: {cause}", directory.display());
                Diagnostic::error(Code::MissingSpecification, message)
                    .help("specify the root of a checkout, or `release`")
            })?;
            let warning = check_release(directory, registry_origin, registry)?;
            Ok(SpecificationFiles { warning, ..files })
        }
        (SpecificationOrigin::Release, Origin::Release(release)) if !release.is_sample() => {
            fetch_specification(release, registry, store)
        }
        (SpecificationOrigin::Release, _) => {
            let message = format!(
                "`spec` is `release`, but the registry `{registry_origin}` is not a Khronos release"
            );
            Err(Diagnostic::error(Code::MissingSpecification, message)
                .help("specify the directory of a checkout of OpenCL-Docs"))
        }
    }
}

fn get_api_path(name: &str, suffix: &str) -> String {
    format!("api/{name}.{suffix}")
}

/// Looks `release` up in the mirror directory, in the cache and by download.
fn fetch_specification(
    release: &Release,
    registry: &SourceFile,
    store: &Store,
) -> Result<SpecificationFiles, Diagnostic> {
    let mirror = store.get_mirror_directory().map(|mirror| mirror.join(release.to_string()));
    let cache = store.get_cache_directory(release);
    if let Some(files) = mirror.map(|path| read_directory(&path, registry)).transpose()?.flatten() {
        return Ok(files);
    }
    let cached = cache.as_ref().and_then(|path| read_directory(path, registry).transpose());
    #[cfg(feature = "download")]
    if !store.offline && !matches!(cached, Some(Ok(_))) {
        return download_specification(release, registry, store);
    }
    cached.unwrap_or_else(|| {
        let reason = "it is in neither the mirror nor the cache, and this run is offline";
        Err(make_unavailable_error(release, reason))
    })
}

/// Downloads from the first base URL that has the specification, and fills the cache.
#[cfg(feature = "download")]
fn download_specification(
    release: &Release,
    registry: &SourceFile,
    store: &Store,
) -> Result<SpecificationFiles, Diagnostic> {
    use super::download;
    use super::progress::Progress;

    let file_count =
        CHAPTERS.len() + [FOOTNOTES].len() + list_vendor_extensions(&registry.text).len();
    let mut missing_urls = Vec::new();
    for base_url in store.list_base_urls() {
        let root = format!("{}/{release}", base_url.trim_end_matches('/'));
        let subject = format!("the specification of {release:.16}");
        let progress = Progress::start_files(store.shows_progress, subject, file_count);
        let download_file = |path: &str| {
            let url = format!("{root}/{path}");
            let make_error = |reason: &str| {
                make_unavailable_error(release, &format!("downloading {url}: {reason}"))
            };
            let response = download::fetch_url(&url, store.timeout, &progress);
            progress.count_file();
            let Some(response) = response.map_err(|reason| make_error(&reason))? else {
                return Ok(None);
            };
            let body = response.into_body();
            let bytes = text::read_bounded(&body[..], body.len() as u64, SIZE_LIMIT)
                .map_err(|error| make_error(&error.to_string()))?;
            // This check keeps a proxy's error page out of the cache.
            if bytes.trim_ascii_start().first().is_none_or(|&first| first == b'<') {
                return Err(make_error("the response is not an AsciiDoc document"));
            }
            text::decode_text(url.clone(), &bytes, FileRole::Registry).map(Some)
        };
        let Some(files) = read_files(&root, registry, download_file)? else {
            missing_urls.push(format!("{root}/api"));
            continue;
        };
        if let Some(cache) = store.get_cache_directory(release) {
            // The first chapter marks the cache as complete, so it is written last. If the cache
            // is not writable, the next run downloads the files again.
            let documents =
                files.chapters.iter().chain([&files.footnotes]).chain(&files.extensions);
            let write_file = |file: &Arc<SourceFile>| {
                let path = cache.join(&file.name[root.len() + 1..]);
                download::write_cache_file(&path, file.text.as_bytes())
            };
            documents.rev().try_for_each(write_file).ok();
        }
        return Ok(files);
    }
    let reason = format!("not found (404) at {}", missing_urls.join(" or "));
    Err(make_unavailable_error(release, &reason))
}

fn make_unavailable_error(release: &Release, reason: &str) -> Diagnostic {
    let message = format!("cannot get the specification of release {release}: {reason}");
    Diagnostic::error(Code::MissingSpecification, message).help(format!(
        "pass `--spec DIR` with a checkout of OpenCL-Docs at {release}, or add {release}/api to \
         the mirror"
    ))
}

fn read_directory(
    directory: &Path,
    registry: &SourceFile,
) -> Result<Option<SpecificationFiles>, Diagnostic> {
    read_files(&directory.display().to_string(), registry, |path| {
        let path = directory.join(path);
        let read_file = || {
            let bytes = text::read_bytes(&path, SIZE_LIMIT)?;
            text::decode_text(path.display().to_string(), &bytes, FileRole::Registry)
        };
        path.exists().then(read_file).transpose()
    })
}

/// Reads the files under `root` with `read_file`, which returns `None` for a missing path.
/// Returns `None` if `root` does not have the first chapter.
fn read_files(
    root: &str,
    registry: &SourceFile,
    read_file: impl Fn(&str) -> Result<Option<Arc<SourceFile>>, Diagnostic> + Sync,
) -> Result<Option<SpecificationFiles>, Diagnostic> {
    let read_first = |suffix| {
        let file = read_file(&get_api_path(CHAPTERS[0], suffix)).transpose()?;
        Some(file.map(|file| (file, suffix)))
    };
    let Some((first, suffix)) = SUFFIXES.into_iter().find_map(read_first).transpose()? else {
        return Ok(None);
    };
    let read_required = |name: &str| {
        let path = get_api_path(name, suffix);
        read_file(&path)?.ok_or_else(|| {
            let message = format!("the specification at `{root}` is incomplete: it has no {path}");
            Diagnostic::error(Code::MissingSpecification, message)
                .help("the whole `api` directory of OpenCL-Docs v3.0.4 or later is required")
        })
    };
    let mut chapters = vec![first];
    for name in &CHAPTERS[1..] {
        chapters.push(read_required(name)?);
    }
    let footnotes = read_required(FOOTNOTES)?;
    // The results are collected in order, so that the same error is reported in every run.
    let extensions = parallel::map(list_vendor_extensions(&registry.text), |name| {
        read_file(&format!("extensions/{name}.{suffix}")).transpose()
    });
    let extensions = extensions.into_iter().flatten().collect::<Result<_, _>>()?;
    Ok(Some(SpecificationFiles { chapters, footnotes, extensions, warning: None }))
}

/// Returns the extensions of `xml` that are not Khronos's own, whose text is in the chapters.
fn list_vendor_extensions(xml: &str) -> Vec<&str> {
    let tags = memchr::memmem::find_iter(xml.as_bytes(), "<extension ");
    let names = tags.take(MAX_EXTENSION_COUNT).filter_map(|offset| {
        let (tag, _) = xml[offset..].split_once('>')?;
        Some(tag.split_once(" name=\"")?.1.split_once('"')?.0)
    });
    names.filter(|name| crate::c::is_identifier(name) && !name.starts_with("cl_khr_")).collect()
}

/// Compares the checkout's `cl.xml` with `registry`. A difference is an error if `registry` is a
/// Khronos release. For any other registry, which can be an edited copy, it is a warning.
fn check_release(
    directory: &Path,
    origin: &Origin,
    registry: &SourceFile,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let path = directory.join("xml/cl.xml");
    if !path.exists() {
        let message = format!(
            "cannot determine the release of the checkout `{}`: it has no xml/cl.xml",
            directory.display()
        );
        return Err(Diagnostic::error(Code::MissingSpecification, message));
    }
    let own = text::read_text(&path, FileRole::Registry)?;
    if own.text == registry.text || own.text.lines().eq(registry.text.lines()) {
        return Ok(None);
    }
    let expected_tag = match origin {
        Origin::Release(release) if !release.is_sample() => Some(release.to_string()),
        _ => find_known_tag(registry),
    };
    let actual = match find_known_tag(&own) {
        Some(tag) => format!("is at release {tag}"),
        None => "has a different xml/cl.xml".to_owned(),
    };
    let message = format!("the checkout `{}` {actual}, but the registry is", directory.display());
    match expected_tag {
        Some(tag) => Err(Diagnostic::error(Code::WrongSpecification, format!("{message} {tag}"))
            .help(format!(
                "check out {tag}, use `--spec release`, or pass `--registry {}`",
                path.display()
            ))),
        None => {
            Ok(Some(Diagnostic::warning(Code::WrongSpecification, format!("{message} `{origin}`"))))
        }
    }
}

/// Returns the newest known release whose `cl.xml` equals `file`, apart from line endings.
fn find_known_tag(file: &SourceFile) -> Option<String> {
    let checksum = Checksum::compute(file.text.replace("\r\n", "\n").as_bytes());
    let known = Release::list_known().iter().rfind(|known| known.sha256 == checksum)?;
    Some(known.tag.clone())
}
