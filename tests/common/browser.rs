//! Drives real Chromium through chromedriver's WebDriver protocol.
//!
//! Set `CAIRN_SCREENSHOTS` to a folder to keep what [`Browser::screenshot`] sees.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The key under which WebDriver returns an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
/// Generous, since the machine may be busy.
const PATIENCE: Duration = Duration::from_secs(90);

const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--window-size=1280,900",
];

/// One browser with an empty profile. Dropping it closes the browser.
pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let chromium = on_path(&["chromium", "chromium-browser", "google-chrome"]);
        let profile = TempDir::new().unwrap();
        let mut flags: Vec<String> = FLAGS.map(String::from).into();
        flags.push(format!("--user-data-dir={}", profile.path().display()));
        // Chromium's own sandbox refuses to start as root.
        if profile.path().metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox".into());
        }
        let mut driver = Command::new(on_path(&["chromedriver"]))
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let session = format!("http://127.0.0.1:{}/session", announced_port(&mut driver));
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE * 2))
            .build()
            .into();
        let mut browser = Self {
            driver,
            agent,
            session,
            _profile: profile,
        };
        let wishes = json!({
            "goog:chromeOptions": { "binary": chromium, "args": flags },
            "goog:loggingPrefs": { "browser": "SEVERE" },
            // A dialog means that a script was injected, and fails the next command.
            "unhandledPromptBehavior": "dismiss and notify",
        });
        let reply = browser.post("", json!({ "capabilities": { "alwaysMatch": wishes } }));
        browser.session += &format!("/{}", reply["sessionId"].as_str().unwrap());
        browser
    }

    /// Sends any WebDriver command of this session, such as `/window`.
    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.try_post(path, body)
            .unwrap_or_else(|error| panic!("WebDriver {path}: {error}"))
    }

    fn try_post(&self, path: &str, body: Value) -> Result<Value, String> {
        let sent = self
            .agent
            .post(format!("{}{path}", self.session))
            .send_json(body);
        let mut response = sent.map_err(|error| error.to_string())?;
        let reply: Result<Value, _> = response.body_mut().with_config().limit(1 << 28).read_json();
        let value = reply.map_err(|error| error.to_string())?["value"].take();
        if response.status().is_success() {
            Ok(value)
        } else {
            Err(value["message"].to_string())
        }
    }

    #[track_caller]
    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    /// Not `history.back()`: the driver runs a script again if the page leaves before it returns.
    #[track_caller]
    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    #[track_caller]
    pub fn refresh(&self) {
        self.post("/refresh", json!({}));
    }

    #[track_caller]
    pub fn open_file(&self, path: &Path) {
        assert!(path.is_file(), "no page at {}", path.display());
        let encode = |&byte: &u8| match byte {
            b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let path: String = path
            .as_os_str()
            .as_encoded_bytes()
            .iter()
            .map(encode)
            .collect();
        self.open(&format!("file://{path}"));
    }

    /// Runs the body of a function in the page, and gives what it returns.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    pub fn url(&self) -> String {
        self.run("return location.href")
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// The visible text of every element that matches, in order.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let script =
            format!("return {all}.filter(e => e.checkVisibility()).map(e => e.innerText.trim())");
        serde_json::from_value(self.run(&script)).unwrap()
    }

    /// The visible text of the first element that matches.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        let first = self.texts(selector).into_iter().next();
        first.unwrap_or_else(|| panic!("nothing visible matches {selector} at {}", self.url()))
    }

    /// Waits until `condition`, a JavaScript expression, holds. Survives navigation.
    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        let script = json!({ "script": format!("return Boolean({condition})"), "args": [] });
        let start = Instant::now();
        loop {
            match self.try_post("/execute/sync", script.clone()) {
                Ok(Value::Bool(true)) => return,
                Err(error) if error.contains("unexpected alert") => panic!("{error}"),
                last if start.elapsed() > PATIENCE => {
                    panic!(
                        "{condition} never held ({last:?}) on:\n{}",
                        self.text("body")
                    )
                }
                _ => std::thread::sleep(Duration::from_millis(100)),
            }
        }
    }

    /// Waits until an element that matches shows `words`.
    #[track_caller]
    pub fn wait_for_text(&self, selector: &str, words: &str) {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        self.wait_until(&format!(
            "{all}.some(e => e.innerText.includes({}))",
            json!(words)
        ));
    }

    #[track_caller]
    fn element(&self, using: &str, value: &str) -> String {
        let found = self.post("/element", json!({ "using": using, "value": value }));
        format!("/element/{}", found[ELEMENT].as_str().unwrap())
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.post(
            &(self.element("css selector", selector) + "/click"),
            json!({}),
        );
    }

    /// Clicks the first link whose text holds `words`.
    #[track_caller]
    pub fn follow(&self, words: &str) {
        self.post(
            &(self.element("partial link text", words) + "/click"),
            json!({}),
        );
    }

    /// Replaces what a field holds by typing. For a file input, `text` is the file's path.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        let element = self.element("css selector", selector);
        self.post(&format!("{element}/clear"), json!({}));
        self.post(&format!("{element}/value"), json!({ "text": text }));
    }

    /// Sends keys to an element, as WebDriver spells them.
    #[track_caller]
    pub fn press(&self, selector: &str, keys: &str) {
        let element = self.element("css selector", selector);
        self.post(&format!("{element}/value"), json!({ "text": keys }));
    }

    /// Waits for a question that the page asks, and answers it.
    #[track_caller]
    pub fn answer_dialog(&self, yes: bool) {
        let path = if yes {
            "/alert/accept"
        } else {
            "/alert/dismiss"
        };
        wait_for("a dialog", || self.try_post(path, json!({})).is_ok());
    }

    /// Opens a tab and turns to it. Returns the handle of the one that it hides.
    pub fn open_tab(&self, url: &str) -> Value {
        let current = self.agent.get(format!("{}/window", self.session)).call();
        let current: Value = current.unwrap().body_mut().read_json().unwrap();
        self.post(
            "/window",
            self.post("/window/new", json!({ "type": "tab" })),
        );
        self.open(url);
        current["value"].clone()
    }

    /// Closes this tab, and turns to the one with the handle `next`.
    pub fn close_tab(&self, next: &Value) {
        let window = format!("{}/window", self.session);
        self.agent.delete(window).call().unwrap();
        self.post("/window", json!({ "handle": next }));
    }

    /// Waits until some tab has all of `words` in its title, without turning to it.
    #[track_caller]
    pub fn wait_for_tab(&self, words: &[&str]) {
        wait_for(&format!("a title with {words:?}"), || {
            let targets = self.devtools("Target.getTargets", json!({}));
            let mut tabs = targets["targetInfos"].as_array().unwrap().iter();
            tabs.any(|tab| {
                words
                    .iter()
                    .all(|word| tab["title"].to_string().contains(word))
            })
        });
    }

    /// Script errors, refused resources and failed loads since the last call.
    pub fn errors(&self) -> Vec<String> {
        let log = self.post("/se/log", json!({ "type": "browser" }));
        log.as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["message"].to_string())
            .collect()
    }

    fn devtools(&self, command: &str, params: Value) -> Value {
        self.post(
            "/goog/cdp/execute",
            json!({ "cmd": command, "params": params }),
        )
    }

    pub fn prefer_dark(&self, dark: bool) {
        let scheme =
            json!({ "name": "prefers-color-scheme", "value": if dark { "dark" } else { "light" } });
        self.devtools(
            "Emulation.setEmulatedMedia",
            json!({ "features": [scheme] }),
        );
    }

    /// Sets the viewport, which may be as narrow as a phone's.
    pub fn resize(&self, width: u32, height: u32) {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Saves the viewport as `NAME.png` in `$CAIRN_SCREENSHOTS`, if that is set.
    pub fn screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("CAIRN_SCREENSHOTS").map(PathBuf::from) else {
            return;
        };
        let image = self.devtools("Page.captureScreenshot", json!({ "format": "png" }));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(
            folder.join(format!("{name}.png")),
            base64(image["data"].as_str().unwrap()),
        )
        .unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.agent.delete(&self.session).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}

#[track_caller]
fn wait_for(what: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "{what} never came");
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn on_path(names: &[&str]) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let places = |name| std::env::split_paths(&path).map(move |folder| folder.join(name));
    let found = names.iter().flat_map(places).find(|place| place.is_file());
    found.unwrap_or_else(|| {
        panic!(
            "no {} on PATH: install chromium and chromium-driver",
            names[0]
        )
    })
}

fn announced_port(driver: &mut Child) -> u16 {
    let mut lines = BufReader::new(driver.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let port_in = |line: String| {
        line.split_once("successfully on port ")?
            .1
            .trim_end_matches('.')
            .parse()
            .ok()
    };
    let port = lines.find_map(port_in).expect("chromedriver did not start");
    // A full pipe would block the driver.
    std::thread::spawn(move || lines.for_each(drop));
    port
}

fn base64(text: &str) -> Vec<u8> {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let sextets: Vec<usize> = text
        .bytes()
        .filter_map(|byte| DIGITS.iter().position(|&digit| digit == byte))
        .collect();
    let mut bytes = Vec::new();
    for group in sextets.chunks(4) {
        let bits = group
            .iter()
            .fold(0, |bits, &sextet| bits << 6 | sextet as u32)
            << (6 * (4 - group.len()));
        bytes.extend(&bits.to_be_bytes()[1..group.len()]);
    }
    bytes
}
