//! `cairn submit`.

use super::server::{CODE, HIDDEN, LEAKY, PASSWORD, RIGHT, Server, contest};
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
