//! Looks up releases in the mirror, in the cache and by download.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

use super::checksum::{Checksum, verify_checksum};
use super::release::Release;
use super::{builtin, text};
#[cfg(feature = "download")]
use super::{download, progress::Progress};
use crate::diagnostics::{Code, Diagnostic, find_nearest};

/// A location that contains `<TAG>/xml/cl.xml`.
#[derive(Clone, Debug)]
pub enum Mirror {
    /// A directory. It is skipped if it does not exist.
    Directory(PathBuf),
    /// A base URL.
    Url(String),
}

impl From<OsString> for Mirror {
    fn from(location: OsString) -> Self {
        match location.to_str() {
            Some(url) if url.contains("://") => Self::Url(url.to_owned()),
            _ => Self::Directory(location.into()),
        }
    }
}

/// The mirror, the cache and the download settings.
///
/// Without the `download` feature, it never uses the network.
#[derive(Clone, Debug)]
pub struct Store {
    /// Whether network access is disabled.
    pub offline: bool,
    pub(crate) mirror: Option<Mirror>,
    pub(crate) cache_directory: Option<PathBuf>,
    /// The base URL of Khronos's files.
    pub(crate) download_url: String,
    /// The URL of GitHub's paginated list of Khronos's tags.
    pub(crate) tags_url: String,
    /// The timeout for a connection and for each read.
    pub(crate) timeout: Duration,
    /// Whether a download shows its progress on standard error.
    pub(crate) shows_progress: bool,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            offline: false,
            mirror: None,
            cache_directory: choose_native_strategy()
                .ok()
                .map(|directories| directories.cache_dir().join("opencl-bindgen")),
            download_url: "https://raw.githubusercontent.com/KhronosGroup/OpenCL-Docs".to_owned(),
            tags_url: "https://api.github.com/repos/KhronosGroup/OpenCL-Docs/tags".to_owned(),
            timeout: Duration::from_secs(30),
            shows_progress: false,
        }
    }
}

impl Store {
    /// Returns the default settings, overridden by the `OPENCL_BINDGEN_*` environment variables.
    pub fn from_env() -> Result<Self, Diagnostic> {
        let get_variable =
            |name| env::var_os(format!("OPENCL_BINDGEN_{name}")).filter(|value| !value.is_empty());
        let get_string = |name| get_variable(name).map(|value| value.display().to_string());
        let Ok(seconds) = get_string("TIMEOUT").map(|text| text.parse::<u32>()).transpose() else {
            let message = "OPENCL_BINDGEN_TIMEOUT is not a whole number of seconds";
            return Err(Diagnostic::error(Code::InvalidValue, message));
        };
        let default = Self::default();
        Ok(Self {
            offline: default.offline,
            shows_progress: default.shows_progress,
            mirror: get_variable("MIRROR").map(Mirror::from),
            cache_directory: get_variable("CACHE").map(PathBuf::from).or(default.cache_directory),
            download_url: get_string("DOWNLOAD_URL").unwrap_or(default.download_url),
            tags_url: get_string("TAGS_URL").unwrap_or(default.tags_url),
            timeout: seconds.map_or(default.timeout, |seconds| Duration::from_secs(seconds.into())),
        })
    }

    /// Returns the `cl.xml` of `release`, after verifying its known and its pinned checksum.
    pub(crate) fn fetch_release(
        &self,
        release: &Release,
        pinned_checksum: Option<&Checksum>,
    ) -> Result<Vec<u8>, Diagnostic> {
        let expected = get_expected_checksum(release, pinned_checksum)?;
        if release.is_sample() {
            verify_checksum("sample", builtin::SAMPLE.as_bytes(), expected)?;
            return Ok(builtin::SAMPLE.into());
        }
        let read_file = |path: PathBuf| {
            let bytes = text::read_bytes(&path, text::SIZE_LIMIT)?;
            verify_checksum(&path.display().to_string(), &bytes, expected).map(|()| bytes)
        };
        let mirror_path =
            self.get_mirror_directory().map(|mirror| mirror.join(release.get_registry_path()));
        if let Some(path) = mirror_path.filter(|path| path.exists()) {
            return read_file(path);
        }
        let cached = self.get_cache_path(release).filter(|path| path.exists()).map(read_file);
        #[cfg(feature = "download")]
        if !self.offline && !matches!(cached, Some(Ok(_))) {
            return self.download_release(release, expected);
        }
        cached.unwrap_or_else(|| {
            let reason = "it is in neither the mirror nor the cache, and this run is offline";
            Err(make_missing_release_error(release, reason))
        })
    }

    /// Downloads `release` from the mirror URL or, if that responds with 404, from Khronos.
    #[cfg(feature = "download")]
    fn download_release(
        &self,
        release: &Release,
        expected: Option<&Checksum>,
    ) -> Result<Vec<u8>, Diagnostic> {
        let progress = Progress::start(self.shows_progress, format!("cl.xml of {release:.16}"));
        let mut missing_urls = Vec::new();
        for base_url in self.list_base_urls() {
            let url = format!("{}/{}", base_url.trim_end_matches('/'), release.get_registry_path());
            let make_error = |reason: &str| {
                make_missing_release_error(release, &format!("downloading {url}: {reason}"))
            };
            let response = download::fetch_url(&url, self.timeout, &progress);
            let Some(response) = response.map_err(|reason| make_error(&reason))? else {
                missing_urls.push(url);
                continue;
            };
            let bytes = response.into_body();
            verify_checksum(&url, &bytes, expected)?;
            // Without a checksum, this check keeps a proxy's error page out of the cache.
            let role = crate::diagnostics::FileRole::Registry;
            if !text::decode_text(url.clone(), &bytes, role)?.text.contains("</registry") {
                return Err(make_error("the response is truncated, or is not a registry"));
            }
            if let Some(path) = self.get_cache_path(release) {
                // If the cache is not writable, the next run downloads the release again.
                download::write_cache_file(&path, &bytes).ok();
            }
            return Ok(bytes);
        }
        let reason = format!("not found (404) at {}", missing_urls.join(" or "));
        Err(make_missing_release_error(release, &reason))
    }

    /// Returns the URLs to download from, in order: the mirror's, then Khronos's.
    pub(super) fn list_base_urls(&self) -> Vec<&String> {
        match &self.mirror {
            Some(Mirror::Url(url)) => vec![url, &self.download_url],
            Some(Mirror::Directory(_)) | None => vec![&self.download_url],
        }
    }

    pub(super) fn get_mirror_directory(&self) -> Option<&Path> {
        match &self.mirror {
            Some(Mirror::Directory(directory)) => Some(directory),
            Some(Mirror::Url(_)) | None => None,
        }
    }

    /// Returns the directory of `release` in the cache, or `None` if it must not be cached.
    pub(super) fn get_cache_directory(&self, release: &Release) -> Option<PathBuf> {
        let directory = self.cache_directory.as_ref().filter(|_| !release.is_branch())?;
        Some(directory.join(release.to_string()))
    }

    fn get_cache_path(&self, release: &Release) -> Option<PathBuf> {
        Some(self.get_cache_directory(release)?.join("xml/cl.xml"))
    }
}

fn get_expected_checksum<'a>(
    release: &Release,
    pinned_checksum: Option<&'a Checksum>,
) -> Result<Option<&'a Checksum>, Diagnostic> {
    match (release.get_checksum(), pinned_checksum) {
        (Some(known), Some(pinned)) if known != pinned => {
            let message = format!("the pinned checksum {pinned} does not match release {release}");
            Err(Diagnostic::error(Code::ChecksumMismatch, message)
                .help(format!("set `sha256 = \"{known}\"`, or remove the key")))
        }
        (known, pinned) => Ok(known.or(pinned)),
    }
}

fn make_missing_release_error(release: &Release, reason: &str) -> Diagnostic {
    let suggestion =
        find_nearest(&release.to_string(), Release::iter_known_tags().chain(["sample"]))
            .filter(|_| release.get_checksum().is_none())
            .map_or_default(|tag| format!("did you mean `{tag}`? If not, "));
    let help = format!(
        "{suggestion}pass `--registry FILE` with a copy of Khronos's cl.xml, or set `--mirror` or \
         OPENCL_BINDGEN_MIRROR to a directory or URL that contains {}; `--release sample` needs \
         neither",
        release.get_registry_path(),
    );
    let message = format!("cannot get release {release}: {reason}");
    Diagnostic::error(Code::MissingRegistry, message).help(help)
}
