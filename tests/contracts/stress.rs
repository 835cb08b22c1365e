//! `stress`, the cases that it saves, and `complexity`.

use std::path::Path;

use super::problems::desk;
use super::snapshot::{Snapshot, parse, run};

/// What a search goes through depends on the generator; see `generator_1` for that.
const SEARCH: &str = "iterations largest_size original_bytes";

#[test]
fn stress_reports_what_it_found() {
    let (desk, mut snapshot) = (desk(), Snapshot::new().masking(SEARCH));
    desk.write("seven.sh", "echo 7\n");
    for (key, arguments) in [
        ("found", "specified wrong.sh"),
        ("crash", "specified crashing.sh"),
        ("not_found", "specified right.sh"),
        ("uncompilable", "specified uncompilable.sh"),
        ("generator", "wrong.sh --ref right.sh --gen seven.sh"),
        ("bad_reference", "right.sh --ref crashing.sh --gen seven.sh"),
    ] {
        let call = format!("stress {arguments} --seed 1 --iterations 40 --jobs 1");
        snapshot.run(key, &desk, &call);
    }
    snapshot.check("stress");
}

#[test]
fn a_find_is_saved_and_tried_first() {
    let (desk, mut snapshot) = (desk(), Snapshot::new().masking(SEARCH));
    desk.write("input.spec", "n: 1..99\n");
    let call = "stress wrong.sh --ref right.sh --input input.spec --seed 1 --seconds 60";
    let found = snapshot.run("found", &desk, call);
    let saved = Path::new(found["saved"].as_str().unwrap());
    let origin = desk.read(saved.with_file_name("origin.json"));
    snapshot.add("origin", &parse(&origin));
    snapshot.add("input", &desk.read(saved).into());
    snapshot.add("answer", &desk.read(saved.with_extension("ans")).into());
    snapshot.run("judged", &desk, "judge plain wrong.sh");
    snapshot.check("saved_case");
}

#[test]
fn complexity_reports_a_growth_or_a_failure() {
    let desk = desk();
    let mut snapshot = Snapshot::new().masking(
        "time time_exponent time_fits memory startup_ms noise_ms value low high points.size",
    );
    desk.write("input.spec", "n: 1..1000; a[n]: 1..9\n");
    let options = "--input input.spec --shape random --seconds 0.05";
    for name in ["crashing", "uncompilable"] {
        snapshot.run(name, &desk, &format!("complexity {name}.sh {options}"));
    }

    // The lengths of these lists depend on the timings.
    let reply = run(&desk, &format!("complexity right.sh {options}"));
    let mut growth = reply.exits(0).json();
    growth["points"].as_array_mut().unwrap().truncate(1);
    for list in ["time_alternatives", "memory_alternatives"] {
        growth[list].as_array_mut().unwrap().clear();
    }
    snapshot.add("growth", &growth);
    snapshot.check("complexity");
}
