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
    pub answerer: Option<i64>,
    /// The answer that was taken back, while there is no other.
    pub withdrawn: Option<String>,
}

impl Store {
    /// The one with the latest news first.
    pub fn clarifications(&self) -> Result<Vec<Clarification>> {
        self.clarifications_for(None)
    }

    /// Leaves out the private questions of all but `asker`, if there is one. Every page reads these.
    pub fn clarifications_for(&self, asker: Option<i64>) -> Result<Vec<Clarification>> {
        let sql = "SELECT id, asker, problem, question, asked, answer, answered, public, answerer, withdrawn
                   FROM clarifications WHERE ?1 IS NULL OR public OR asker = ?1
                   ORDER BY coalesce(answered, asked) DESC";
        self.rows(sql, [asker], |row| {
            let (
                id,
                asker,
                problem,
                question,
                asked,
                answer,
                answered,
                public,
                answerer,
                withdrawn,
            ) = row.try_into()?;
            Ok(Clarification {
                id,
                asker,
                problem,
                question,
                asked,
                answer,
                answered,
                public,
                answerer,
                withdrawn,
            })
        })
    }

    pub fn add_clarification(&self, new: &Clarification) -> Result<i64> {
        let sql =
            "INSERT INTO clarifications (asker, problem, question, asked, answer, answered, public, answerer)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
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
                    new.answerer,
                ),
            )?;
            Ok(db.last_insert_rowid())
        })
    }

    pub fn answer(&self, id: i64, answer: &str, public: bool, by: i64, now: i64) -> Result<()> {
        let sql = "UPDATE clarifications SET answer = ?, answered = ?, public = ? OR asker IS NULL,
                   answerer = ?, withdrawn = NULL WHERE id = ?";
        self.change(sql, (answer, now, public, by, id)).map(drop)
    }

    pub fn withdraw_answer(&self, id: i64) -> Result<()> {
        let sql = "UPDATE clarifications SET withdrawn = answer, answer = NULL, answered = NULL,
                   public = 0, answerer = NULL WHERE id = ? AND answer IS NOT NULL";
        self.change(sql, [id]).map(drop)
    }
}
