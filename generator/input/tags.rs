//! Finds the newest release, and compares commits.

use std::fs;

use ureq::http::Response;

use super::download::{Token, fetch_url_with_token};
use super::progress::Progress;
use super::release::Release;
use super::store::Store;
use crate::diagnostics::{Code, Diagnostic};

/// The maximum number of pages to request. Khronos's tags fill far fewer.
const PAGE_LIMIT: usize = 100;

/// An entry of GitHub's tag list.
#[derive(serde::Deserialize)]
struct Tag {
    name: String,
}

/// GitHub's comparison of two commits.
#[derive(serde::Deserialize)]
struct Comparison {
    /// The position of the second commit: `ahead`, `behind`, `identical` or `diverged`.
    status: String,
}

impl Store {
    /// Whether `commit` is `tag` or one of its ancestors, according to GitHub.
    pub(crate) fn is_ancestor(&self, commit: &Release, tag: &Release) -> Result<bool, String> {
        let repository_url = self.tags_url.trim_suffix("/tags");
        let url = format!("{repository_url}/compare/{commit}...{tag}?per_page=1");
        let response = self.fetch_from_api(&url).map_err(|reason| format!("{url}: {reason}"))?;
        let Comparison { status } = serde_json::from_slice(response.body())
            .map_err(|error| format!("{url}: the response is not a comparison: {error}"))?;
        Ok(matches!(status.as_str(), "ahead" | "identical"))
    }

    fn fetch_from_api(&self, url: &str) -> Result<Response<Vec<u8>>, String> {
        if self.offline {
            return Err("this run is offline".to_owned());
        }
        let token = Token::find_for_url(url)?;
        let progress = Progress::start(self.shows_progress, "the release history".to_owned());
        let response = fetch_url_with_token(url, self.timeout, token.as_ref(), &progress)?;
        Ok(response.ok_or("not found (404)")?)
    }

    /// Returns the newest `vX.Y.Z` tag in the mirror directory or, if that has none, on GitHub.
    pub(crate) fn find_newest_release(&self) -> Result<Release, Diagnostic> {
        let find_on_github = || {
            find_newest(self.fetch_github_tags()?).ok_or("no tag has the form `vX.Y.Z`".to_owned())
        };
        find_newest(self.list_mirror_tags()).map_or_else(find_on_github, Ok).map_err(|reason| {
            let message = format!("cannot find the newest release at {}: {reason}", self.tags_url);
            Diagnostic::error(Code::MissingRegistry, message).help(
                "specify a tag, or set `--mirror` to a directory that contains <TAG>/xml/cl.xml; \
                 a token in GH_TOKEN raises GitHub's rate limit",
            )
        })
    }

    fn list_mirror_tags(&self) -> Vec<Release> {
        let Some(directory) = self.get_mirror_directory() else { return Vec::new() };
        (fs::read_dir(directory).into_iter().flatten().flatten())
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .filter(|release: &Release| directory.join(release.get_registry_path()).is_file())
            .collect()
    }

    fn fetch_github_tags(&self) -> Result<Vec<Release>, String> {
        let mut releases = Vec::new();
        for page in 1..=PAGE_LIMIT {
            let url = format!("{}?per_page=100&page={page}", self.tags_url);
            let response = self.fetch_from_api(&url)?;
            let tags: Vec<Tag> = serde_json::from_slice(response.body())
                .map_err(|error| format!("the response is not a list of tags: {error}"))?;
            releases.extend(tags.iter().filter_map(|tag| tag.name.parse().ok()));
            let links = response.headers().get("link").and_then(|links| links.to_str().ok());
            if !links.is_some_and(|links| links.contains(r#"rel="next""#)) {
                return Ok(releases);
            }
        }
        Err(format!("the list has more than {PAGE_LIMIT} pages"))
    }
}

/// Returns the release with the highest version, ignoring pre-releases.
fn find_newest(releases: Vec<Release>) -> Option<Release> {
    (releases.into_iter())
        .filter(|release| release.parse_version().is_some_and(|version| version.pre.is_empty()))
        .max_by_key(Release::parse_version)
}
