//! Logging in, TLS, and keeping submissions away from both.

use super::*;

#[test]
fn a_queue_that_is_not_there_or_refuses_us_is_named_without_the_password() {
    let (mut nats, desk) = (
        Nats::with(
            Desk::new(),
            "authorization { user: ta, password: \"p@ss\" }",
        ),
        desk(),
    );
    desk.write("class/ann.sh", RIGHT);
    let plain = nats.url.clone();
    nats.url = plain.replace("//", "//ta:wrong-word@");
    Reply::of(&mut grade(&desk, &nats, &[]))
        .exits(2)
        .says(&plain)
        .says("NATS_PASSWORD")
        .never_says("wrong-word");
    nats.url = plain.replace("//", "//ta:p%40ss@");
    let _worker = nats.worker("one", &["shell"]);
    Reply::of(&mut grade(&desk, &nats, &[])).exits(0);
    nats.kill();
    desk.cairn(&["worker", "--queue", &nats.url])
        .exits(2)
        .says("nats-server --jetstream")
        .never_says("p%40ss");
    desk.cairn(&["worker", "--queue", "http://127.0.0.1:1"])
        .exits(2)
        .says("write nats://HOST:4222");
}

#[test]
fn over_tls_a_submission_reaches_neither_the_queue_nor_its_credentials() {
    let keys = Desk::new();
    let openssl = |words: &str| {
        let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
        Reply::of(
            keys.program("openssl")
                .args(new.split(' '))
                .args(words.split(' ')),
        )
        .exits(0);
    };
    openssl("-subj /CN=authority -keyout ca.key -out ca.pem");
    openssl(
        "-subj /CN=peer -keyout peer.key -out peer.pem -CA ca.pem -CAkey ca.key \
         -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1",
    );
    let files = [
        ("NATS_CA", "ca.pem"),
        ("NATS_CERT", "peer.pem"),
        ("NATS_KEY", "peer.key"),
    ];
    let files = files.map(|(variable, name)| (variable, keys.path(name)));
    let tls = "tls { cert_file: peer.pem, key_file: peer.key, ca_file: ca.pem, verify: true }";
    let (nats, desk) = (
        Nats::with(keys, &format!("{tls}\nauthorization {{ token: made-up }}")),
        desk(),
    );
    let log_in =
        |command: &mut Command| _ = command.envs(files.clone()).env("NATS_TOKEN", "made-up");

    let prying = format!(
        "import os, socket\ndef fails(act):\n try: act()\n except OSError: return True\n\
         assert fails(lambda: socket.create_connection(('127.0.0.1', {}), 2))\n\
         assert fails(lambda: open({:?}))\n\
         assert not any('NATS' in name for name in os.environ)\n\
         print(sum(map(int, input().split())))\n",
        nats.port, files[2].1
    );
    desk.write("class/ann.py", prying);
    Reply::of(&mut grade(&desk, &nats, &[]))
        .exits(2)
        .says("NATS_CA");
    let _worker = nats.worker_with("one", &["python"], SHELL, log_in);
    let mut command = grade(&desk, &nats, &[]);
    log_in(&mut command);
    Reply::of(&mut command).exits(0);
    assert_eq!(marks(&desk, "out", "verdict"), ["AC"]);
}
