//! `cairn submit`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::server::{CODE, HIDDEN, LEAKY, PASSWORD, RIGHT, Server, contest, contest_of_teams};
use crate::common::Reply;

#[test]
fn submit_joins_once_and_then_remembers_the_server() {
    let desk = contest("");
    let server = Server::start(&desk);
    server.organiser().clock("start");
    let utf16: Vec<u8> = format!("\u{feff}{RIGHT}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    desk.write("leaky.py", LEAKY).write("my right.PY", utf16);
    desk.cairn(&["submit", "A", "leaky.py", "--server", &server.url])
        .exits(2)
        .says("CAIRN_PASSWORD");

    let mut first = desk.command(&[
        "submit",
        "A",
        "leaky.py",
        "--server",
        &server.url,
        "--name",
        "Otter",
        "--join",
        CODE,
    ]);
    Reply::of(first.env("CAIRN_PASSWORD", PASSWORD))
        .exits(1)
        .says("wrong answer on test 2 of 3")
        .never_says(HIDDEN);
    assert_eq!(
        desk.cairn(&["submit", "a", "my right.PY", "--json"])
            .exits(0)
            .json()["verdict"],
        "AC"
    );
    desk.cairn(&["submit", "Z", "leaky.py"])
        .exits(2)
        .says("There is no problem Z");

    desk.write("add.h", "#define ADD(a, b) ((a) + (b))\n").write(
        "b.c",
        "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", ADD(a, b)); }\n",
    );
    desk.cairn(&["submit", "B", "b.c"])
        .exits(0)
        .says("accepted");
    desk.write("broken.c", "int main(void) { return nothing; }\n");
    desk.cairn(&["submit", "B", "broken.c"])
        .exits(1)
        .says("compile error")
        .says("nothing");
    desk.cairn(&["submit", "B", "b.c", "--no-wait"])
        .exits(0)
        .says("/submissions/5");
}

/// Adds TLS in front of the port that it is given, prints its own, and ends with its input.
const PROXY: &str = r#"
import asyncio, ssl, sys
async def copy(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()
async def serve(reader, writer):
    inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", sys.argv[1])
    await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))
async def main():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("site.pem", "site.key")
    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)
asyncio.run(main())
"#;

#[test]
fn submit_speaks_https_to_a_server_whose_certificate_it_can_check() {
    let desk = contest_of_teams("");
    let server = Server::start(&desk);
    server.organiser().clock("start");
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=site \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
                -keyout site.key -out site.pem";
    Reply::of(desk.program("openssl").args(make.split_whitespace())).exits(0);
    let mut proxy = desk.program("python3");
    proxy.args(["-c", PROXY, server.url.rsplit(':').next().unwrap()]);
    let streams = proxy
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut proxy = streams.spawn().unwrap();
    let mut lines = BufReader::new(proxy.stdout.take().unwrap()).lines();
    let url = format!("https://127.0.0.1:{}", lines.next().unwrap().unwrap());

    desk.write("right.py", RIGHT);
    let submit = |more: &[&str]| {
        desk.command(&[&["submit", "A", "right.py", "--name", "OTTER"], more].concat())
    };
    let mut first = submit(&["--server", &format!("{url}/problems/A")]);
    Reply::of(first.env("CAIRN_PASSWORD", PASSWORD))
        .exits(2)
        .says("SSL_CERT_FILE");
    Reply::of(first.env("SSL_CERT_FILE", "site.pem"))
        .exits(0)
        .says("accepted");
    Reply::of(submit(&["--no-wait"]).env("SSL_CERT_FILE", "site.pem"))
        .exits(0)
        .says(&format!("{url}/submissions/2"));
    drop(proxy.stdin.take());
    proxy.wait().unwrap();
}
