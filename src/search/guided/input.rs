//! A valid input, with a short record of how to make it again without any search.
//!
//! Lockfiles store these records, so each step must keep giving the same bytes.

use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::spec::{Change, DrawRequest, Instance, Shape, Spec};

/// Names the random stream of every step. Locked tests depend on it.
const STREAM: &str = "input";
/// An input up to this long is its own record.
const SHORT_BYTES: usize = 200;
/// About what a step takes to write down.
const STEP_BYTES: usize = 40;

#[derive(Clone, Debug)]
pub struct Input {
    pub instance: Instance,
    pub bytes: Vec<u8>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub start: Start,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    Text(String),
    Draw { request: DrawRequest, seed: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Change {
        change: Change,
        seed: u64,
    },
    Neighbour {
        subtask: Option<usize>,
        seed: u64,
    },
    /// One of the two inputs that a bisection ended on.
    Bisect {
        route: Route,
        is_outside: bool,
    },
}

/// The course of a bisection towards an input of another shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub subtask: Option<usize>,
    pub shape: Shape,
    pub seed: u64,
    /// For each middle, whether it fell outside.
    pub turns: Vec<bool>,
}

/// Two inputs of one layout that close in on one another.
pub struct Bisection {
    pub inside: Instance,
    pub outside: Instance,
    pub route: Route,
    rng: Rng,
}

/// The latest bisection that was made again, since its other side usually comes next.
#[derive(Default)]
pub struct PairMemo(Option<(Instance, Bisection)>);

fn rng(seed: u64) -> Rng {
    Rng::new(seed, STREAM)
}

impl Input {
    /// An input whose record is its text.
    pub fn of(instance: Instance) -> Self {
        let bytes = instance.to_bytes();
        Self {
            origin: Origin::of_text(&bytes),
            instance,
            bytes,
        }
    }

    fn new(instance: Instance, origin: Origin) -> Self {
        let bytes = instance.to_bytes();
        let is_short = bytes.len() <= SHORT_BYTES.max(STEP_BYTES * origin.steps.len());
        Self {
            origin: if is_short {
                Origin::of_text(&bytes)
            } else {
                origin
            },
            instance,
            bytes,
        }
    }

    fn drawn(instance: Instance, request: DrawRequest, seed: u64) -> Self {
        let start = Start::Draw { request, seed };
        let steps = Vec::new();
        Self::new(instance, Origin { start, steps })
    }

    pub fn draw(spec: &Spec, request: DrawRequest, seed: u64) -> Result<Self> {
        Ok(Self::drawn(
            spec.draw(&request, &mut rng(seed))?,
            request,
            seed,
        ))
    }

    pub fn draw_cheaply(spec: &Spec, request: DrawRequest, seed: u64) -> Option<Self> {
        Some(Self::drawn(
            spec.draw_cheaply(&request, &mut rng(seed))?,
            request,
            seed,
        ))
    }

    pub fn make(spec: &Spec, origin: Origin) -> Option<Self> {
        Some(Self::new(
            origin.make(spec, &mut PairMemo::default())?,
            origin,
        ))
    }

    fn followed_by(&self, step: Step, instance: Instance) -> Self {
        let mut origin = self.origin.clone();
        origin.steps.push(step);
        Self::new(instance, origin)
    }

    pub fn changed(&self, spec: &Spec, change: Change, seed: u64) -> Option<Self> {
        let instance = spec.change(&self.instance, &change, &mut rng(seed))?;
        Some(self.followed_by(Step::Change { change, seed }, instance))
    }

    pub fn neighbour(&self, spec: &Spec, subtask: Option<usize>, seed: u64) -> Option<Self> {
        let instance = spec.neighbour(&self.instance, subtask, &mut rng(seed))?;
        Some(self.followed_by(Step::Neighbour { subtask, seed }, instance))
    }

    /// Both ends of a bisection that started from this input: the inside, then the outside.
    pub fn ends_of(&self, bisection: Bisection) -> [Self; 2] {
        [(bisection.inside, false), (bisection.outside, true)].map(|(instance, is_outside)| {
            let route = bisection.route.clone();
            self.followed_by(Step::Bisect { route, is_outside }, instance)
        })
    }
}

impl Bisection {
    /// Starts between `inside` and an input of the same lengths in `shape`.
    pub fn start(
        spec: &Spec,
        inside: &Instance,
        subtask: Option<usize>,
        shape: Shape,
        seed: u64,
    ) -> Option<Self> {
        let mut rng = rng(seed);
        Some(Self {
            inside: inside.clone(),
            outside: spec
                .redraw_contents(inside, shape, subtask, &mut rng)
                .ok()?,
            route: Route {
                subtask,
                shape,
                seed,
                turns: Vec::new(),
            },
            rng,
        })
    }

    /// `None` once the ends are the smallest step apart.
    pub fn middle(&mut self, spec: &Spec) -> Option<Instance> {
        spec.halfway(
            &self.inside,
            &self.outside,
            self.route.subtask,
            &mut self.rng,
        )
    }

    pub fn narrow(&mut self, middle: Instance, is_outside: bool) {
        self.route.turns.push(is_outside);
        if is_outside {
            self.outside = middle;
        } else {
            self.inside = middle;
        }
    }

    fn follow(spec: &Spec, inside: &Instance, route: &Route) -> Option<Self> {
        let mut bisection = Self::start(spec, inside, route.subtask, route.shape, route.seed)?;
        for &is_outside in &route.turns {
            let middle = bisection.middle(spec)?;
            bisection.narrow(middle, is_outside);
        }
        Some(bisection)
    }
}

impl Origin {
    fn of_text(bytes: &[u8]) -> Self {
        Self {
            start: Start::Text(String::from_utf8_lossy(bytes).into_owned()),
            steps: Vec::new(),
        }
    }

    /// The input again, or `None` if this record does not suit `spec`.
    pub fn make(&self, spec: &Spec, memo: &mut PairMemo) -> Option<Instance> {
        let mut instance = match &self.start {
            Start::Text(text) => spec.read(text.as_bytes()).ok()?,
            Start::Draw { request, seed } => spec.draw(request, &mut rng(*seed)).ok()?,
        };
        for step in &self.steps {
            instance = match step {
                Step::Change { change, seed } => spec.change(&instance, change, &mut rng(*seed))?,
                Step::Neighbour { subtask, seed } => {
                    spec.neighbour(&instance, *subtask, &mut rng(*seed))?
                }
                Step::Bisect { route, is_outside } => {
                    let known = memo
                        .0
                        .take()
                        .filter(|(from, it)| it.route == *route && *from == instance);
                    let bisection = match known {
                        Some((_, bisection)) => bisection,
                        None => Bisection::follow(spec, &instance, route)?,
                    };
                    let end = if *is_outside {
                        &bisection.outside
                    } else {
                        &bisection.inside
                    }
                    .clone();
                    memo.0 = Some((instance, bisection));
                    end
                }
            };
        }
        Some(instance)
    }

    /// Whether the two are the ends of one bisection.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        match (self.steps.last(), other.steps.last()) {
            (Some(Step::Bisect { route, .. }), Some(Step::Bisect { route: theirs, .. })) => {
                route == theirs
            }
            _ => false,
        }
    }
}
