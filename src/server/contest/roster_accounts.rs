//! Makes an account for each student on the roster.

use std::collections::HashSet;

use super::password_list::{IssuedAccounts, IssuedPassword};
use super::secrets::{hash_password, readable_secret};
use super::state::Contest;
use crate::base::diagnostic::Result;
use crate::grade::fold_name;

impl Contest {
    /// Gives an account to each student who has none. `None` unless this is an assignment.
    pub fn enrol(&self) -> Result<Option<IssuedAccounts>> {
        let Some(course) = &self.rules.course else {
            return Ok(None);
        };
        let enrolment = &course.enrolment;
        let mut enrolled = HashSet::new();
        for user in self.store.users()?.iter().filter(|user| !user.organiser) {
            match enrolment.owner_of(&user.login) {
                Some(student) => _ = enrolled.insert(student),
                None => self.cx.warn(&format!(
                    "the account `{}` is no longer on the roster, so it is closed; its work is kept",
                    user.login
                )),
            }
        }
        let mut new = Vec::new();
        for (index, student) in enrolment.students.iter().enumerate() {
            if !enrolled.contains(&index) {
                new.push((student, readable_secret(3)?));
            }
        }
        let issued = new.iter().map(|(student, password)| {
            let email = student.aliases.iter().find(|alias| alias.contains('@'));
            IssuedPassword {
                name: student.name.clone(),
                login: student.login.clone(),
                password: password.clone(),
                email: email.cloned().unwrap_or_default(),
            }
        });
        self.issue_passwords(issued.collect())?;
        for (student, password) in &new {
            let hash = hash_password(password)?;
            self.store
                .add_user(&student.name, &fold_name(&student.login), &hash, false)?;
        }
        Ok(Some(IssuedAccounts {
            accounts: enrolment.students.len(),
            new: new.len(),
            file: self.password_list(),
        }))
    }
}
