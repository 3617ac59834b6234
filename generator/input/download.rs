//! HTTP requests, and atomic writes to the cache.

use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use ureq::config::RedirectAuthHeaders;
use ureq::http::{HeaderValue, Response, StatusCode, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::progress::Progress;
use super::text;

/// The maximum number of requests for one URL.
const ATTEMPT_LIMIT: u32 = 4;

/// The first delay after a server error. Each retry doubles it.
const SERVER_ERROR_DELAY: Duration = Duration::from_millis(250);

/// The first delay after a rate limit that states none. GitHub requires at least one minute.
const RATE_LIMIT_DELAY: Duration = Duration::from_secs(60);

/// The system's root certificates or, on a system that has none, Mozilla's.
static ROOT_CERTIFICATES: LazyLock<RootCerts> = LazyLock::new(|| {
    let certificates = rustls_native_certs::load_native_certs().certs;
    match certificates.is_empty() {
        true => RootCerts::WebPki,
        false => certificates.iter().map(|der| Certificate::from_der(der).to_owned()).into(),
    }
});

/// An access token for GitHub's API.
pub struct Token {
    /// The environment variable that contains it.
    variable: &'static str,
    authorization: HeaderValue,
}

impl Token {
    /// Returns the token in the environment, if `url` belongs to the API that issued it.
    #[cfg(feature = "cli")]
    pub fn find_for_url(url: &str) -> Result<Option<Self>, String> {
        let get_variable = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        // On GitHub Enterprise, a workflow's token is not for github.com.
        let api_url = get_variable("GITHUB_API_URL");
        let api_url = api_url.as_deref().unwrap_or("https://api.github.com").trim_end_matches('/');
        if !url.strip_prefix(api_url).is_some_and(|path| path.starts_with('/')) {
            return Ok(None);
        }
        let read_token = |variable| {
            let value = HeaderValue::try_from(format!("Bearer {}", get_variable(variable)?.trim()));
            Some(match value {
                Ok(authorization) => Ok(Self { variable, authorization }),
                Err(_) => Err(format!("{variable} contains a control character")),
            })
        };
        ["GH_TOKEN", "GITHUB_TOKEN"].into_iter().find_map(read_token).transpose()
    }
}

/// Sends a GET request without a token. See [`fetch_url_with_token`].
pub fn fetch_url(
    url: &str,
    timeout: Duration,
    progress: &Progress,
) -> Result<Option<Response<Vec<u8>>>, String> {
    fetch_url_with_token(url, timeout, None, progress)
}

/// Sends a GET request. Returns `None` for status 404, and the reason for any other failure.
///
/// `timeout` limits the connection and each read. One request may take ten times as long. A rate
/// limit or a server error is retried, unless the required delay exceeds twice `timeout`.
pub fn fetch_url_with_token(
    url: &str,
    timeout: Duration,
    token: Option<&Token>,
    progress: &Progress,
) -> Result<Option<Response<Vec<u8>>>, String> {
    let mut attempt_count = 0;
    loop {
        let response = send_request(url, timeout, token, progress).map_err(describe_error)?;
        attempt_count += 1;
        let status = response.status();
        let (reason, first_delay) = match status {
            _ if status.is_success() => return Ok(Some(response)),
            StatusCode::NOT_FOUND => return Ok(None),
            _ if is_rate_limit(&response) => {
                (format!("the rate limit is exceeded ({status})"), RATE_LIMIT_DELAY)
            }
            _ if status.is_server_error() => (format!("status {status}"), SERVER_ERROR_DELAY),
            StatusCode::UNAUTHORIZED if let Some(Token { variable, .. }) = token => {
                return Err(format!("the token in {variable} is rejected ({status})"));
            }
            _ => return Err(format!("status {status}")),
        };
        let delay = get_required_delay(&response).unwrap_or(first_delay * (1 << attempt_count) / 2);
        if delay > timeout.saturating_mul(2) {
            return Err(format!("{reason}; retry in {} s", delay.as_secs()));
        } else if attempt_count == ATTEMPT_LIMIT {
            return Err(format!("{reason}, after {ATTEMPT_LIMIT} attempts"));
        }
        progress.show_retry(delay);
        thread::sleep(delay);
    }
}

fn send_request(
    url: &str,
    timeout: Duration,
    token: Option<&Token>,
    progress: &Progress,
) -> Result<Response<Vec<u8>>, ureq::Error> {
    let tls_config = TlsConfig::builder().root_certs(ROOT_CERTIFICATES.clone());
    #[cfg(not(feature = "post-quantum"))]
    #[expect(deprecated, reason = "only because ring has no post-quantum key exchange")]
    let tls_config = tls_config
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("opencl-bindgen/", env!("CARGO_PKG_VERSION")))
        .tls_config(tls_config.build())
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::Never)
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_global(Some(timeout.saturating_mul(10)))
        .build();
    let mut request = config.new_agent().get(url);
    if let Some(token) = token {
        request = request.header(header::AUTHORIZATION, &token.authorization);
    }
    let (head, body) = request.call()?.into_parts();
    let declared_size = body.content_length();
    let reader = progress.track_body(body.into_reader(), declared_size);
    let bytes = text::read_bounded(reader, declared_size.unwrap_or_default(), text::SIZE_LIMIT);
    // The status of a failed request is meaningful without its body.
    let bytes = if head.status.is_success() { bytes? } else { bytes.unwrap_or_default() };
    Ok(Response::from_parts(head, bytes))
}

fn get_header<'a>(response: &'a Response<Vec<u8>>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn is_quota_exhausted(response: &Response<Vec<u8>>) -> bool {
    get_header(response, "x-ratelimit-remaining") == Some("0")
}

/// GitHub reports a rate limit with status 429 or 403.
fn is_rate_limit(response: &Response<Vec<u8>>) -> bool {
    response.status() == StatusCode::TOO_MANY_REQUESTS
        || response.status() == StatusCode::FORBIDDEN
            && (is_quota_exhausted(response)
                || response.headers().contains_key(header::RETRY_AFTER)
                || memchr::memmem::find(response.body(), b"rate limit").is_some())
}

/// Returns the longest delay that `Retry-After` and `X-RateLimit-Reset` require.
fn get_required_delay(response: &Response<Vec<u8>>) -> Option<Duration> {
    let parse_seconds = |text: &str| text.parse().ok().map(Duration::from_secs);
    let now = SystemTime::now();
    let retry_delay = get_header(response, "retry-after").and_then(|text| {
        let date = httpdate::parse_http_date(text).ok();
        parse_seconds(text).or(date.map(|date| date.duration_since(now).unwrap_or_default()))
    });
    let since_epoch = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let reset_delay = get_header(response, "x-ratelimit-reset")
        .filter(|_| is_quota_exhausted(response))
        .and_then(parse_seconds)
        .map(|reset| reset.saturating_sub(since_epoch));
    retry_delay.max(reset_delay)
}

fn describe_error(error: ureq::Error) -> String {
    match error {
        ureq::Error::Timeout(_) => "the request timed out".to_owned(),
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            "the response is truncated".to_owned()
        }
        ureq::Error::Io(error) => error.to_string(),
        error => error.to_string(),
    }
}

/// Writes `bytes` to `path` atomically and durably.
pub fn write_cache_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory)?;
    let mut temp_file =
        tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    temp_file.write_all(bytes)?;
    temp_file.as_file().sync_all()?;
    temp_file.persist(path)?;
    Ok(())
}
