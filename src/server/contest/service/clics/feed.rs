//! The event feed: the difference between what one reader has been sent and what they may see now.
//!
//! No log of events is kept, so the feed can't disagree with the other endpoints, and a new
//! reader gets each object once, as it now is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::endpoints::Collection;
use super::live_data::{judgement_id, run_id};
use super::view::View;
use crate::server::contest::RequestResult;

/// Bounds the memory that a reader takes while it catches up.
const BATCH_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Feed {
    contest: Value,
    state: Value,
    /// The count of writes and the problems' versions, when it last had everything.
    caught_up: Option<(u64, Vec<u32>)>,
    /// Those of the small collections.
    objects: BTreeMap<(Collection, String), SentObject>,
    submissions: BTreeMap<i64, Option<SentJudgement>>,
}

struct SentObject {
    hash: blake3::Hash,
    /// In its collection, where an answer comes after its question.
    position: usize,
}

struct SentJudgement {
    id: String,
    runs: usize,
}

/// Events, one a line.
#[derive(Default)]
pub struct Batch {
    pub lines: String,
    /// Whether more can be had at once.
    pub is_partial: bool,
    /// Whether it ends with the contest's last event.
    pub is_last: bool,
}

impl Batch {
    fn add(&mut self, kind: &str, id: Option<&str>, data: &Value) {
        self.lines += &json!({ "type": kind, "id": id, "data": data }).to_string();
        self.lines.push('\n');
    }

    fn put(&mut self, collection: Collection, object: &Value) {
        self.add(collection.name(), object["id"].as_str(), object);
    }

    fn delete(&mut self, collection: Collection, id: &str) {
        self.add(collection.name(), Some(id), &Value::Null);
    }

    fn delete_judgement(&mut self, sent: Option<SentJudgement>) {
        let Some(sent) = sent else { return };
        for ordinal in 1..=sent.runs {
            self.delete(Collection::Runs, &run_id(&sent.id, ordinal));
        }
        self.delete(Collection::Judgements, &sent.id);
    }
}

impl Feed {
    /// No object is sent before, or deleted after, one that it refers to.
    pub fn next_batch(&mut self, view: &View) -> RequestResult<Batch> {
        let mut batch = Batch::default();
        let (contest, state) = (view.contest()?, view.state()?);
        let stamp = Some((
            view.service.writes,
            view.service.contest.prepared.live_numbers(),
        ));
        if stamp == self.caught_up && state == self.state {
            return Ok(batch);
        }
        if contest != self.contest {
            batch.add("contest", None, &contest);
            self.contest = contest;
        }
        // A reader takes the end as a sign that it has everything, so that comes last.
        if state["ended"].is_null() {
            self.put_state(&state, &mut batch);
        }
        let current = self.put_small_collections(view, &mut batch)?;
        self.put_submissions(view, &mut batch)?;
        if batch.is_partial {
            return Ok(batch);
        }
        let gone = self.objects.extract_if(.., |key, _| !current.contains(key));
        let mut gone = Vec::from_iter(gone);
        gone.sort_by_key(|((collection, _), sent)| Reverse((*collection, sent.position)));
        for ((collection, id), _) in gone {
            batch.delete(collection, &id);
        }
        self.put_state(&state, &mut batch);
        self.caught_up = stamp;
        batch.is_last = !state["end_of_updates"].is_null();
        Ok(batch)
    }

    fn put_state(&mut self, state: &Value, batch: &mut Batch) {
        if *state != self.state {
            batch.add("state", None, state);
            self.state = state.clone();
        }
    }

    /// Returns the key of every object that there now is.
    fn put_small_collections(
        &mut self,
        view: &View,
        batch: &mut Batch,
    ) -> RequestResult<HashSet<(Collection, String)>> {
        let mut current = HashSet::new();
        for collection in Collection::ALL
            .into_iter()
            .filter(|&it| it < Collection::Submissions)
        {
            view.for_each(collection, None, |object| {
                let key = (
                    collection,
                    object["id"].as_str().unwrap_or_default().to_owned(),
                );
                let hash = blake3::hash(object.to_string().as_bytes());
                let position = current.len();
                let earlier = self
                    .objects
                    .insert(key.clone(), SentObject { hash, position });
                if earlier.is_none_or(|earlier| earlier.hash != hash) {
                    batch.put(collection, &object);
                }
                current.insert(key);
            })?;
        }
        Ok(current)
    }

    fn put_submissions(&mut self, view: &View, batch: &mut Batch) -> RequestResult<()> {
        let mut current = HashSet::new();
        let full = batch.lines.len() + BATCH_BYTES;
        for it in view.visible_submissions() {
            if batch.lines.len() > full {
                batch.is_partial = true;
                return Ok(());
            }
            current.insert(it.id);
            let sent = self.submissions.entry(it.id).or_insert_with(|| {
                batch.put(Collection::Submissions, &view.submission(it));
                None
            });
            let id = judgement_id(it);
            if sent.as_ref().map(|sent| &sent.id) == id.as_ref() {
                continue;
            }
            batch.delete_judgement(sent.take());
            if let (Some(id), Some(judgement)) = (id, view.judgement(it)) {
                let runs = view.runs(it)?;
                batch.put(Collection::Judgements, &judgement);
                for run in &runs {
                    batch.put(Collection::Runs, run);
                }
                *sent = Some(SentJudgement {
                    id,
                    runs: runs.len(),
                });
            }
        }
        for (id, sent) in self
            .submissions
            .extract_if(.., |id, _| !current.contains(id))
        {
            batch.delete_judgement(sent);
            batch.delete(Collection::Submissions, &id.to_string());
        }
        Ok(())
    }
}
