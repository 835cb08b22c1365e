//! Checks the one-pass scoreboard against a slow twin that follows the rules word for word.

use super::*;
use crate::base::model::Verdict::*;
use crate::base::rng::Rng;

const PEOPLE: [(i64, &str); 5] = [(1, "elm"), (2, "Ash"), (3, "Yew"), (4, "birch"), (5, "fir")];
const PROBLEMS: usize = 3;
/// In hundredths, so that the twin needs no floating point.
const SUBTASKS: [i64; 3] = [1010, 3333, 5657];

#[derive(Clone, Debug)]
struct Try {
    user: i64,
    problem: usize,
    at: i64,
    verdict: Option<Verdict>,
    points: [i64; 3],
}

fn board(scoring: Scoring, log: &[Try], filter: &ScoreboardFilter) -> Vec<Row> {
    let outcome = |it: &Try| {
        let subtasks = it
            .points
            .iter()
            .enumerate()
            .map(|(index, &points)| SubtaskScore {
                name: index.to_string(),
                score: points as f64 / 100.0,
            });
        let score = it.points.iter().sum::<i64>() as f64 / 100.0;
        Some(SubmissionOutcome {
            verdict: it.verdict?,
            score,
            max_score: 100.0,
            subtasks: subtasks.collect(),
            version: 1,
        })
    };
    let outcomes: Vec<_> = log.iter().map(outcome).collect();
    let attempts = log.iter().zip(&outcomes).map(|(it, outcome)| Attempt {
        user: it.user,
        problem: it.problem,
        at: it.at,
        outcome: outcome.as_ref(),
    });
    standings(
        ScoreboardFormat {
            scoring,
            penalty_minutes: 20,
            problems: PROBLEMS,
        },
        entrants(),
        &attempts.collect::<Vec<_>>(),
        filter,
    )
}

fn entrants<'a>() -> impl Iterator<Item = Entrant<'a>> {
    PEOPLE.into_iter().map(|(id, name)| Entrant {
        id,
        name,
        ..Entrant::default()
    })
}

/// Works out each cell on its own, by searching the whole log.
struct Twin<'a> {
    scoring: Scoring,
    log: &'a [Try],
    filter: &'a ScoreboardFilter,
}

impl Twin<'_> {
    fn hidden(&self, it: &Try) -> bool {
        it.at >= self.filter.freeze_at.unwrap_or(i64::MAX)
            && !self.filter.revealed.contains(&(it.user, it.problem))
    }

    fn known(&self, it: &Try) -> Option<Verdict> {
        if self.hidden(it) || it.verdict == Some(JudgeError) {
            None
        } else {
            it.verdict
        }
    }

    /// The tries of one cell that matter, each with its place in time.
    fn tries(&self, user: i64, problem: usize) -> Vec<((i64, usize), &Try)> {
        let mut tries = Vec::new();
        for (index, it) in self.log.iter().enumerate() {
            if it.user == user
                && it.problem == problem
                && it.at <= self.filter.horizon.unwrap_or(i64::MAX)
            {
                tries.push(((it.at, index), it));
            }
        }
        let solve = tries
            .iter()
            .filter(|(_, it)| self.known(it) == Some(Accepted))
            .map(|(when, _)| *when)
            .min();
        tries.retain(|(when, _)| {
            self.scoring == Scoring::Ioi || solve.is_none_or(|solve| *when <= solve)
        });
        tries
    }

    fn cell(&self, user: i64, problem: usize) -> Cell {
        let tries = self.tries(user, problem);
        let judged: Vec<_> = tries
            .iter()
            .filter(|(_, it)| self.known(it).is_some_and(|v| v != CompileError))
            .collect();
        let mut cell = Cell {
            tries: judged.len() as u32,
            pending: tries
                .iter()
                .filter(|(_, it)| self.known(it).is_none())
                .count() as u32,
            frozen: tries.iter().any(|(_, it)| self.hidden(it)),
            ..Cell::default()
        };
        if self.scoring == Scoring::Ioi {
            let best = |subtask: usize| {
                judged
                    .iter()
                    .map(|(_, it)| it.points[subtask])
                    .max()
                    .unwrap_or(0)
            };
            let points: i64 = (0..3).map(best).sum();
            (cell.score, cell.solved) = (points as f64 / 100.0, points == 10_000);
        } else if let Some((solve, _)) = judged.iter().find(|(_, it)| it.verdict == Some(Accepted))
        {
            let mut rivals = PEOPLE
                .iter()
                .flat_map(|&(other, _)| self.tries(other, problem));
            cell.first = !rivals
                .any(|(when, it)| when < *solve && matches!(self.known(it), None | Some(Accepted)));
            (cell.solved, cell.minute, cell.score) = (true, Some(solve.0 / 60_000), 1.0);
        }
        cell
    }

    /// Score in hundredths, penalty and last solve.
    fn totals(&self, user: i64) -> (i64, i64, i64) {
        let (mut score, mut penalty, mut last) = (0, 0, 0);
        for problem in 0..PROBLEMS {
            let cell = self.cell(user, problem);
            score += (cell.score * 100.0).round() as i64;
            if let Some(minute) = cell.minute {
                let rejections = self
                    .tries(user, problem)
                    .into_iter()
                    .filter_map(|(_, it)| self.known(it));
                penalty += minute
                    + 20 * rejections
                        .filter(|v| ![Accepted, CompileError].contains(v))
                        .count() as i64;
                last = last.max(minute);
            }
        }
        (score, penalty, last)
    }

    fn rank(&self, user: i64) -> usize {
        let (score, penalty, last) = self.totals(user);
        let beats =
            |(s, p, l)| s > score || s == score && (p < penalty || p == penalty && l < last);
        1 + PEOPLE
            .iter()
            .filter(|(other, _)| beats(self.totals(*other)))
            .count()
    }
}

fn draw_result(it: &mut Try, rng: &mut Rng) {
    let verdicts = [
        Accepted,
        Accepted,
        Accepted,
        WrongAnswer,
        TimeLimit,
        MemoryLimit,
        CompileError,
        JudgeError,
    ];
    it.verdict = verdicts.get(rng.index(verdicts.len() + 1)).copied();
    it.points = match it.verdict {
        Some(Accepted) => SUBTASKS,
        Some(CompileError) => [0; 3],
        _ => SUBTASKS.map(|full| [0, full / 2, full][rng.index(3)]),
    };
}

/// Few people, problems and moments, so that ties are common. User 6 is not on the board.
fn draw_contest(rng: &mut Rng) -> (Vec<Try>, ScoreboardFilter) {
    let step = [20_000, 10 * MINUTE][rng.index(2)];
    let moment = |rng: &mut Rng| (rng.below(9) as i64 * step - rng.below(2) as i64).max(0);
    let mut log = Vec::new();
    for _ in 0..rng.index(40) {
        let (user, problem, at) = (1 + rng.below(6) as i64, rng.index(PROBLEMS), moment(rng));
        let mut it = Try {
            user,
            problem,
            at,
            verdict: None,
            points: [0; 3],
        };
        draw_result(&mut it, rng);
        log.push(it);
    }
    let filter = ScoreboardFilter {
        horizon: rng.chance(1, 4).then(|| moment(rng)),
        freeze_at: rng.chance(2, 3).then(|| moment(rng)),
        revealed: (0..rng.index(4))
            .map(|_| (1 + rng.below(5) as i64, rng.index(PROBLEMS)))
            .collect(),
    };
    (log, filter)
}

#[test]
fn standings_agree_with_the_slow_twin_on_random_logs() {
    for seed in 0..1000 {
        let (log, filter) = draw_contest(&mut Rng::new(seed, "log"));
        for scoring in [Scoring::Icpc, Scoring::Ioi] {
            let twin = Twin {
                scoring,
                log: &log,
                filter: &filter,
            };
            let mut order = PEOPLE.map(|(user, name)| (twin.rank(user), name.to_lowercase(), user));
            order.sort();
            for (row, (rank, _, user)) in board(scoring, &log, &filter).iter().zip(order) {
                let (score, penalty, _) = twin.totals(user);
                let cells: Vec<_> = (0..PROBLEMS)
                    .map(|problem| twin.cell(user, problem))
                    .collect();
                let wanted = (user, rank, score as f64 / 100.0, penalty, &cells);
                assert_eq!(
                    (row.user, row.rank, row.score, row.penalty, &row.cells),
                    wanted,
                    "seed {seed}"
                );
                assert_eq!(
                    row.history.last().map_or(0.0, |change| change.score),
                    row.score,
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_frozen_board_is_the_same_whatever_the_frozen_results_are() {
    for seed in 0..500 {
        let rng = &mut Rng::new(seed, "freeze");
        let (log, filter) = draw_contest(rng);
        let twin = Twin {
            scoring: Scoring::Icpc,
            log: &log,
            filter: &filter,
        };
        let mut other = log.clone();
        other
            .iter_mut()
            .filter(|it| twin.hidden(it))
            .for_each(|it| draw_result(it, rng));
        for scoring in [Scoring::Icpc, Scoring::Ioi] {
            assert_eq!(
                board(scoring, &log, &filter),
                board(scoring, &other, &filter),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn revealing_every_cell_gives_the_unfrozen_board() {
    for seed in 0..200 {
        let (log, filter) = draw_contest(&mut Rng::new(seed, "reveal"));
        let mut filter = ScoreboardFilter {
            horizon: None,
            ..filter
        };
        while let Some(cell) = next_to_reveal(&board(Scoring::Icpc, &log, &filter)) {
            assert!(filter.revealed.insert(cell), "seed {seed}");
        }
        assert_eq!(
            board(Scoring::Icpc, &log, &filter),
            board(Scoring::Icpc, &log, &ScoreboardFilter::default()),
            "seed {seed}"
        );
    }
}

#[test]
fn compile_errors_and_tries_after_the_first_solve_cost_nothing() {
    let verdicts = [CompileError, WrongAnswer, Accepted, WrongAnswer, Accepted];
    let log = verdicts.into_iter().zip(1..).map(|(verdict, step)| Try {
        user: 1,
        problem: 0,
        at: step * 10 * MINUTE - 1,
        verdict: Some(verdict),
        points: [0; 3],
    });
    let rows = board(
        Scoring::Icpc,
        &log.collect::<Vec<_>>(),
        &ScoreboardFilter::default(),
    );
    assert_eq!(
        (rows[0].score, rows[0].penalty, rows[0].cells[0].tries),
        (1.0, 29 + 20, 2)
    );
    assert_eq!(
        rows.iter().map(|row| row.rank).collect::<Vec<_>>(),
        [1, 2, 2, 2, 2]
    );
}

#[test]
fn nine_ninths_solved_one_at_a_time_make_100_and_a_problem_worth_0_can_be_solved() {
    let ninth = |index: usize| SubmissionOutcome {
        verdict: WrongAnswer,
        score: 100.0 / 9.0,
        max_score: 100.0,
        subtasks: vec![SubtaskScore {
            name: index.to_string(),
            score: 100.0 / 9.0,
        }],
        version: 1,
    };
    let ninths: Vec<_> = (0..9).map(ninth).collect();
    let worthless = SubmissionOutcome::without_score(Accepted);
    let attempt = |problem, outcome| Attempt {
        user: 1,
        problem,
        at: 0,
        outcome: Some(outcome),
    };
    let attempts: Vec<_> = ninths
        .iter()
        .map(|it| attempt(0, it))
        .chain([attempt(1, &worthless)])
        .collect();
    let format = ScoreboardFormat {
        scoring: Scoring::Ioi,
        penalty_minutes: 20,
        problems: 2,
    };
    let row = &standings(format, entrants(), &attempts, &ScoreboardFilter::default())[0];
    assert_eq!(
        (
            row.score,
            row.cells[0].solved,
            row.cells[1].score,
            row.cells[1].solved
        ),
        (100.0, true, 0.0, true)
    );
}
