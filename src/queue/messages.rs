//! What senders and workers say to each other, and on which subjects.
//!
//! The `1` in each name is the version of all this, so two versions can share a server.

use std::collections::{BTreeMap, BTreeSet};

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::model::{Judgement, WorkerInfo};
use crate::judge::{Options, stored};

pub const ORDERS_STREAM: &str = "CAIRN1_ORDERS";
pub const REPLIES_STREAM: &str = "CAIRN1_REPLIES";
pub const BUCKET: &str = "cairn1";
/// The file in a problem's zip that describes it.
pub const MANIFEST: &str = "problem.json";

/// Followed by `.LANE.SENDER.ORDER`.
pub const ORDER: &str = "cairn1.order";
/// Followed by `.SENDER.ORDER`.
pub const REPLY: &str = "cairn1.reply";
/// Followed by `.SENDER.ORDER`. This and those below are not stored.
pub const TEST: &str = "cairn1.test";
/// Tells idle workers of the lane that has just got an order.
pub const WAKE: &str = "cairn1.wake";
/// Carries each worker's [`Presence`], every [`HEARTBEAT`] and in answer to [`ROLL_CALL`].
pub const PRESENT: &str = "cairn1.present";
pub const ROLL_CALL: &str = "cairn1.roll-call";

pub const HEARTBEAT: Duration = Duration::from_secs(2);
/// An order whose worker is silent for this long goes to another.
pub const LEASE: Duration = Duration::from_secs(10);
/// What nobody clears, because its sender was killed, goes after this long.
pub const MAX_AGE: Duration = Duration::from_secs(24 * 3600);

/// The orders that need one set of languages: the source's, and those of the problem's programs.
///
/// Its name is fit for a subject and a consumer, whatever the languages are called.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lane(pub String);

impl Lane {
    pub fn of(languages: &BTreeSet<String>) -> Self {
        let tokens: Vec<String> = languages.iter().map(|id| token(id)).collect();
        Self(tokens.join("-"))
    }

    pub fn is_served_by(&self, worker: &Presence) -> bool {
        self.0
            .split('-')
            .all(|needed| worker.languages.keys().any(|id| token(id) == needed))
    }
}

fn token(id: &str) -> String {
    let mut token = String::new();
    for byte in id.bytes() {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' => token.push(byte.into()),
            _ => token += &format!("_{byte:02x}"),
        }
    }
    token
}

/// Names one order among those of all senders, as the `SENDER.ORDER` that ends its subjects.
pub struct Route(String);

impl Route {
    /// `*` as the id stands for all of a sender's orders.
    pub fn new(sender: &str, order_id: &str) -> Self {
        Self(format!("{sender}.{order_id}"))
    }

    pub fn of_order(subject: &str) -> Self {
        Self(subject.splitn(4, '.').last().unwrap_or_default().into())
    }

    pub fn order_subject(&self, lane: &str) -> String {
        format!("{ORDER}.{lane}.{}", self.0)
    }

    pub fn reply_subject(&self) -> String {
        format!("{REPLY}.{}", self.0)
    }

    pub fn test_subject(&self) -> String {
        format!("{TEST}.{}", self.0)
    }
}

/// JSON with its keys sorted, so that its hash does not depend on the order of a type's fields.
pub fn canonical_json(value: &impl Serialize) -> Result<Vec<u8>, Diagnostic> {
    let sorted = serde_json::to_value(value)
        .map_err(|error| Diagnostic::judge("can't write a message for the queue").cause(error))?;
    Ok(sorted.to_string().into_bytes())
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    /// The hash of the problem's zip, which names it in the object store.
    pub problem: String,
    /// The same for the source, as JSON.
    pub source: String,
    #[serde(with = "stored")]
    pub options: Options,
    /// Whether each test's result is wanted as it comes.
    pub watched: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Judged(#[serde(with = "stored")] Box<Judgement>),
    Failed(#[serde(with = "stored")] Diagnostic),
    /// This object is not in the store, or not whole.
    Missing(String),
    /// The reply was too large for a message, and is this object.
    Stored(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Presence {
    /// Differs between workers even if their names don't.
    pub id: String,
    pub slots: usize,
    pub languages: BTreeMap<String, Offer>,
}

/// What a worker's results in one language will say of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    pub compiler: String,
    #[serde(with = "stored")]
    pub worker: WorkerInfo,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_and_failures_keep_their_bytes() {
        let order = r#"{"problem":"p","source":"s","options":{"all":true,"sanitize":false,"only":["1"]},"watched":true}"#;
        let read: Order = serde_json::from_str(order).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), order);

        let reply = r#"{"failed":{"fault":"Judge","message":"m","place":{"file":"f","line":2,"column":null,"excerpt":null},"cause":"c","fix":"x"}}"#;
        let read: Reply = serde_json::from_str(reply).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), reply);
    }

    #[test]
    fn a_lane_is_served_only_by_a_worker_with_all_its_languages() {
        let lane = Lane::of(&["c-sharp.9".into(), "cpp".into()].into());
        assert_eq!(lane.0, "c_2dsharp_2e9-cpp");
        let serves = |languages: &[&str]| {
            let offer = Offer {
                compiler: String::new(),
                worker: WorkerInfo::default(),
            };
            let languages = languages
                .iter()
                .map(|&id| (id.into(), offer.clone()))
                .collect();
            lane.is_served_by(&Presence {
                id: String::new(),
                slots: 1,
                languages,
            })
        };
        assert!(serves(&["c", "c-sharp.9", "cpp"]));
        assert!(!serves(&["cpp"]) && !serves(&["c", "sharp.9", "cpp"]));
    }
}
