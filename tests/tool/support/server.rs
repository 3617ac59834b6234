//! An HTTP server on the loopback interface.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// A canned HTTP response.
#[derive(Clone)]
pub struct Response {
    status: u16,
    headers: String,
    body: Vec<u8>,
    content_length: u64,
    stalls_after_body: bool,
    hook: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Response {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        Self {
            status: 200,
            headers: String::new(),
            content_length: body.len() as u64,
            body,
            stalls_after_body: false,
            hook: None,
        }
    }

    pub fn from_status(status: u16) -> Self {
        Self { status, ..Self::ok("") }
    }

    pub fn with_header(self, header: &str) -> Self {
        Self { headers: format!("{}{header}\r\n", self.headers), ..self }
    }

    /// Sends a `Content-Length` that differs from the body's length.
    pub fn with_content_length(self, content_length: u64) -> Self {
        Self { content_length, ..self }
    }

    /// Calls `hook` while the client waits for the response.
    pub fn with_hook(self, hook: impl Fn() + Send + Sync + 'static) -> Self {
        Self { hook: Some(Arc::new(hook)), ..self }
    }

    /// Keeps the connection open after the body, until the client closes it.
    pub fn with_stall(self) -> Self {
        Self { stalls_after_body: true, ..self }
    }
}

#[derive(Default)]
struct State {
    responses: HashMap<String, Vec<Response>>,
    authorizations: Vec<(String, String)>,
    requests: Vec<String>,
}

pub struct Server {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Server {
    /// Starts a server that responds with 404 to every path.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = Arc::downgrade(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(state) = state.upgrade() else { break };
                handle_request(stream, &state).ok();
            }
        });
        server
    }

    pub fn get_url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn serve(&self, path: &str, response: Response) {
        self.serve_in_order(path, [response]);
    }

    /// Sends one of `responses` for each request, and repeats the last.
    pub fn serve_in_order(&self, path: &str, responses: impl Into<Vec<Response>>) {
        self.state.lock().unwrap().responses.insert(path.to_owned(), responses.into());
    }

    /// Returns the path and the `Authorization` header of each request that had one.
    pub fn get_authorizations(&self) -> Vec<(String, String)> {
        self.state.lock().unwrap().authorizations.clone()
    }

    /// Returns the path of each request so far.
    pub fn get_requests(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.clone()
    }
}

/// Stops the thread, so that a test run does not exhaust its file descriptors.
impl Drop for Server {
    fn drop(&mut self) {
        self.state = Arc::default();
        TcpStream::connect(self.address).ok();
    }
}

fn handle_request(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let Response { status, headers, body, content_length, stalls_after_body, hook } = {
        let mut state = state.lock().unwrap();
        state.requests.push(path.to_owned());
        for (name, value) in head.iter().filter_map(|line| line.split_once(": ")) {
            if name.eq_ignore_ascii_case("authorization") {
                state.authorizations.push((path.to_owned(), value.to_owned()));
            }
        }
        match state.responses.get_mut(path) {
            Some(responses) if responses.len() > 1 => responses.remove(0),
            Some(responses) => responses[0].clone(),
            None => Response::from_status(404),
        }
    };
    hook.inspect(|hook| hook());
    write!(
        stream,
        "HTTP/1.1 {status} Response\r\nConnection: close\r\n{headers}Content-Length: {content_length}\r\n\r\n"
    )?;
    stream.write_all(&body)?;
    if stalls_after_body {
        io::copy(&mut stream, &mut io::sink())?;
    }
    Ok(())
}
