//! Whole collections, single objects of them, and the list of what there is.

use serde_json::{Value, json};

use super::endpoints::{CONTEST_PROPERTIES, Collection, STATE_PROPERTIES};
use super::view::View;
use crate::server::contest::{RequestError, RequestResult};

impl View<'_> {
    pub fn access(&self) -> Value {
        let single = [("contest", CONTEST_PROPERTIES), ("state", STATE_PROPERTIES)];
        let single = single.map(|(name, properties)| (name, Vec::from_iter(properties.split(' '))));
        let collections = Collection::ALL.map(|it| (it.name(), it.properties().collect()));
        let endpoints = single.into_iter().chain(collections);
        let endpoints =
            endpoints.map(|(name, properties)| json!({ "type": name, "properties": properties }));
        json!({ "capabilities": [], "endpoints": Vec::from_iter(endpoints) })
    }

    /// Hands over the objects one at a time, since there may be very many runs. With an `id`, it
    /// may skip those of other submissions than the one that the id starts with.
    pub(super) fn for_each(
        &self,
        collection: Collection,
        id: Option<&str>,
        mut take: impl FnMut(Value),
    ) -> RequestResult<()> {
        let number = id.and_then(|id| id.split('-').next());
        let submissions = self.visible_submissions();
        let submissions =
            submissions.filter(|it| number.is_none_or(|number| number.parse() == Ok(it.id)));
        let objects = match collection {
            Collection::JudgementTypes => self.judgement_types(),
            Collection::Languages => self.languages(),
            Collection::Problems => self.problems(),
            Collection::Groups => self.named_objects(|team| team.category.as_deref()),
            Collection::Organizations => self.named_objects(|team| team.affiliation.as_deref()),
            Collection::Teams => self.teams(),
            Collection::Clarifications => self.clarifications()?,
            Collection::Awards => self.awards()?,
            Collection::Submissions | Collection::Judgements | Collection::Runs => {
                for it in submissions {
                    match collection {
                        Collection::Submissions => take(self.submission(it)),
                        Collection::Judgements => {
                            self.judgement(it).into_iter().for_each(&mut take)
                        }
                        _ => self.runs(it)?.into_iter().for_each(&mut take),
                    }
                }
                return Ok(());
            }
        };
        objects.into_iter().for_each(take);
        Ok(())
    }

    /// A JSON array of the objects that have these ids in these properties. An empty id asks for none.
    pub fn collection(
        &self,
        collection: Collection,
        filters: &[(String, String)],
    ) -> RequestResult<String> {
        let can_filter =
            |name: &str| name.ends_with("_id") && collection.properties().any(|it| it == name);
        if !filters.iter().all(|(name, _)| can_filter(name)) {
            let known: Vec<_> = collection
                .properties()
                .filter(|name| can_filter(name))
                .collect();
            return Err(RequestError::Invalid(match known.is_empty() {
                true => "This collection has no filters.".into(),
                false => format!("This collection is filtered only by {}.", known.join(", ")),
            }));
        }
        let judgement = filters.iter().find(|(name, _)| name == "judgement_id");
        let mut array = String::from("[");
        self.for_each(collection, judgement.map(|(_, id)| id.as_str()), |object| {
            if filters
                .iter()
                .all(|(name, id)| object[name].as_str().unwrap_or_default() == id)
            {
                array += if array.len() > 1 { "," } else { "" };
                array += &object.to_string();
            }
        })?;
        Ok(array + "]")
    }

    pub fn object(&self, collection: Collection, id: &str) -> RequestResult<Value> {
        let mut found = None;
        self.for_each(collection, Some(id), |object| {
            if object["id"] == id {
                found = Some(object);
            }
        })?;
        found.ok_or_else(|| {
            RequestError::NotFound("There is no such object that you may see.".into())
        })
    }
}
