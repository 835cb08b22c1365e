//! How a lockfile spells out the making of one drawn input. The names here are the stored format.

use serde::{Deserialize, Serialize};

use crate::search::guided::{Origin, Route, Start, Step};
use crate::spec::{Change, ChangeKind, DrawRequest, Size, Spec};

/// The first step is a `Text` or a `Draw`, and each later one works on the result so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredStep {
    Text(String),
    Draw {
        size: StoredSize,
        shape: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        max_value: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        subtask: Option<usize>,
        seed: u64,
    },
    Change {
        kind: StoredChange,
        max_size: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        subtask: Option<usize>,
        seed: u64,
    },
    Neighbour {
        #[serde(skip_serializing_if = "Option::is_none")]
        subtask: Option<usize>,
        seed: u64,
    },
    Bisect {
        shape: String,
        /// A `1` for each middle that fell outside, and a `0` for each other.
        turns: String,
        outside: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        subtask: Option<usize>,
        seed: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredSize {
    Smallest,
    Largest,
    About(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredChange {
    Nudge,
    Notable,
    Relate,
    Restyle,
    Mix,
    Reorder,
    Resize,
    Grow,
    Set(i128),
    Shift(i128),
    Replace(i128, i128),
    Multiple(i128),
    Digit(i128),
    Insert(String),
}

/// Converts between two enums whose variants have the same names.
macro_rules! convert_change {
    ($from:ident => $to:ident) => {
        impl From<$from> for $to {
            fn from(kind: $from) -> Self {
                match kind {
                    $from::Nudge => Self::Nudge,
                    $from::Notable => Self::Notable,
                    $from::Relate => Self::Relate,
                    $from::Restyle => Self::Restyle,
                    $from::Mix => Self::Mix,
                    $from::Reorder => Self::Reorder,
                    $from::Resize => Self::Resize,
                    $from::Grow => Self::Grow,
                    $from::Set(value) => Self::Set(value),
                    $from::Shift(amount) => Self::Shift(amount),
                    $from::Replace(from, to) => Self::Replace(from, to),
                    $from::Multiple(factor) => Self::Multiple(factor),
                    $from::Digit(digit) => Self::Digit(digit),
                    $from::Insert(word) => Self::Insert(word),
                }
            }
        }
    };
}

convert_change!(ChangeKind => StoredChange);
convert_change!(StoredChange => ChangeKind);

pub fn write_origin(origin: Origin) -> Vec<StoredStep> {
    let start = match origin.start {
        Start::Text(text) => StoredStep::Text(text),
        Start::Draw { request, seed } => StoredStep::Draw {
            size: match request.size {
                Size::Smallest => StoredSize::Smallest,
                Size::Largest => StoredSize::Largest,
                Size::About(size) => StoredSize::About(size),
            },
            shape: request.shape.name().into(),
            max_value: request.max_value,
            subtask: request.subtask,
            seed,
        },
    };
    let steps = origin.steps.into_iter().map(|step| match step {
        Step::Change { change, seed } => StoredStep::Change {
            kind: change.kind.into(),
            max_size: change.max_size,
            subtask: change.subtask,
            seed,
        },
        Step::Neighbour { subtask, seed } => StoredStep::Neighbour { subtask, seed },
        Step::Bisect { route, is_outside } => StoredStep::Bisect {
            shape: route.shape.name().into(),
            turns: route
                .turns
                .iter()
                .map(|&is_outside| if is_outside { '1' } else { '0' })
                .collect(),
            outside: is_outside,
            subtask: route.subtask,
            seed: route.seed,
        },
    });
    std::iter::once(start).chain(steps).collect()
}

/// `None` if the steps are out of order, or name a shape or a subtask that `spec` lacks.
pub fn read_origin(spec: &Spec, stored: &[StoredStep]) -> Option<Origin> {
    let shape = |name: String| spec.shapes().into_iter().find(|shape| shape.name() == name);
    let known = |subtask: Option<usize>| {
        subtask
            .is_none_or(|index| index < spec.subtasks().len())
            .then_some(subtask)
    };
    let mut stored = stored.iter().cloned();
    let start = match stored.next()? {
        StoredStep::Text(text) => Start::Text(text),
        StoredStep::Draw {
            size,
            shape: name,
            max_value,
            subtask,
            seed,
        } => {
            let request = DrawRequest {
                subtask: known(subtask)?,
                size: match size {
                    StoredSize::Smallest => Size::Smallest,
                    StoredSize::Largest => Size::Largest,
                    StoredSize::About(size) => Size::About(size),
                },
                shape: shape(name)?,
                max_value,
            };
            Start::Draw { request, seed }
        }
        _ => return None,
    };
    let step = |step| match step {
        StoredStep::Text(_) | StoredStep::Draw { .. } => None,
        StoredStep::Change {
            kind,
            max_size,
            subtask,
            seed,
        } => {
            let change = Change {
                kind: kind.into(),
                subtask: known(subtask)?,
                max_size,
            };
            Some(Step::Change { change, seed })
        }
        StoredStep::Neighbour { subtask, seed } => Some(Step::Neighbour {
            subtask: known(subtask)?,
            seed,
        }),
        StoredStep::Bisect {
            shape: name,
            turns,
            outside,
            subtask,
            seed,
        } => {
            let route = Route {
                subtask: known(subtask)?,
                shape: shape(name)?,
                seed,
                turns: turns.bytes().map(|turn| turn == b'1').collect(),
            };
            Some(Step::Bisect {
                route,
                is_outside: outside,
            })
        }
    };
    let steps = stored.map(step).collect::<Option<_>>()?;
    Some(Origin { start, steps })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stored sample has the other kinds.
    #[test]
    fn the_rarer_changes_keep_their_names() {
        let text =
            r#"["nudge","restyle","reorder","resize",{"multiple":7},{"digit":9},{"insert":"ab"}]"#;
        let stored: Vec<StoredChange> = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_string(&stored).unwrap(), text);
    }
}
