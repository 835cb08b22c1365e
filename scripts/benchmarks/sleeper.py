"""What one submission that sleeps costs everybody else, in a class and in a contest."""

import statistics
import time
from itertools import count

from . import Bench, duration, require
from .contest import SOURCE, Person, Server, enter, write_contest

STUDENTS = 40
VERDICTS = 7
SLEEPER = "#include <unistd.h>\nint main(void) { pause(); }\n"
# About 0.2 s of work for each student, so that the class takes about as long as the sleeper.
WORKER = """\
// {tag}
#include <stdio.h>
#include <time.h>
int main(void) {{
    int a, b;
    while (clock() < CLOCKS_PER_SEC / 25) {{}}
    return scanf("%d %d", &a, &b) != 2 || printf("%d\\n", a + b) < 0;
}}
"""


def measure_class(bench: Bench) -> None:
    for number in range(STUDENTS - 1):
        for folder in ["awake", "all"]:
            bench.write(f"{folder}/student{number:02}.c", WORKER.format(tag=f"{folder} {number}"))
    # In the middle of the class list.
    for folder in ["asleep", "all"]:
        bench.write(f"{folder}/student{STUDENTS // 2}a.c", SLEEPER)
    bench.json("doctor", "c")
    awake, asleep, together = (
        bench.run([bench.cairn, "grade", "A", folder, "--out", f"marks-{folder}"]).seconds
        for folder in ["awake", "asleep", "all"]
    )
    bench.row(f"{STUDENTS - 1} students alone; the sleeper alone", f"{duration(awake)}; {duration(asleep)}")
    bench.ratio(f"The class of {STUDENTS}", together, "the longer of those", max(awake, asleep), 1.2)


def measure_contest(bench: Bench) -> None:
    tags = count()

    def submit(person: Person, source: str) -> int:
        return int(person.api("submissions", {"problem": "A", "language": "c", "source": source})["id"])

    def wait_for_verdict(person: Person) -> float:
        started = time.perf_counter()
        stored = submit(person, SOURCE.format(tag=next(tags), error=0))
        while (verdict := person.api(f"submissions/{stored}")["verdict"]) is None:
            time.sleep(0.003)
        require(verdict == "AC", f"a right solution got {verdict}")
        return time.perf_counter() - started

    def median_wait(name: str) -> float:
        person = enter(server, "join", name)
        waits = []
        for _ in range(VERDICTS):
            time.sleep(0.5)
            waits.append(wait_for_verdict(person))
        return statistics.median(waits)

    server = Server(bench)
    try:
        enter(server, "login", "organiser").api("organiser/clock", {"action": "start"})
        without = median_wait("First")
        sleeper = enter(server, "join", "Sleeper")
        for number in range(4):
            submit(sleeper, f"// {number}\n{SLEEPER}")
        beside = median_wait("Second")
    finally:
        server.kill()
    # Equal within the noise of so short a wait.
    bench.ratio("Another contestant's verdict", beside, "with no sleeper", without, 1.1)


def run(bench: Bench) -> None:
    write_contest(bench)
    measure_class(bench)
    measure_contest(bench)
