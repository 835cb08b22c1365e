//! Questions, their answers, and announcements.

use super::Store;
use crate::base::diagnostic::Result;

#[derive(Debug, Default)]
pub struct Clarification {
    pub id: i64,
    /// `None` for an announcement, which is an answer without a question.
    pub asker: Option<i64>,
    pub problem: Option<String>,
    pub question: Option<String>,
    pub asked: i64,
    pub answer: Option<String>,
    pub answered: Option<i64>,
    pub public: bool,
}

impl Store {
    /// The one with the latest news first.
    pub fn clarifications(&self) -> Result<Vec<Clarification>> {
        let sql = "SELECT id, asker, problem, question, asked, answer, answered, public FROM clarifications
                   ORDER BY coalesce(answered, asked) DESC";
        self.rows(sql, [], |row| {
            let (id, asker, problem, question, asked, answer, answered, public) = row.try_into()?;
            Ok(Clarification {
                id,
                asker,
                problem,
                question,
                asked,
                answer,
                answered,
                public,
            })
        })
    }

    pub fn add_clarification(&self, new: &Clarification) -> Result<i64> {
        let sql =
            "INSERT INTO clarifications (asker, problem, question, asked, answer, answered, public)
                   VALUES (?, ?, ?, ?, ?, ?, ?)";
        self.write(|db| {
            db.execute(
                sql,
                (
                    new.asker,
                    &new.problem,
                    &new.question,
                    new.asked,
                    &new.answer,
                    new.answered,
                    new.public,
                ),
            )?;
            Ok(db.last_insert_rowid())
        })
    }

    /// False if there is no such question.
    pub fn answer(&self, id: i64, answer: &str, public: bool, now: i64) -> Result<bool> {
        let sql = "UPDATE clarifications SET answer = ?, answered = ?, public = ? OR asker IS NULL WHERE id = ?";
        self.change(sql, (answer, now, public, id))
    }
}
