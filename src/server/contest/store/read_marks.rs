//! Which answers and announcements each account has read.

use std::collections::HashSet;

use super::Store;
use crate::base::diagnostic::Result;

/// A clarification's id, and when the answer that was read was given.
pub type ReadMark = (i64, i64);

impl Store {
    pub fn read_marks(&self, user: i64) -> Result<HashSet<ReadMark>> {
        let sql = "SELECT clarification, answered FROM read_marks WHERE user = ?";
        let marks = self.rows(sql, [user], |row| row.try_into())?;
        Ok(marks.into_iter().collect())
    }

    pub fn add_read_marks(&self, user: i64, marks: &[ReadMark]) -> Result<()> {
        self.write(|db| {
            let mut insert = db.prepare("INSERT OR REPLACE INTO read_marks VALUES (?, ?, ?)")?;
            for (clarification, answered) in marks {
                insert.execute((user, clarification, answered))?;
            }
            Ok(())
        })
    }
}
