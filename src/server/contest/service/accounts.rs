//! The organiser's hand on the accounts.

use super::Service;
use crate::server::contest::store::User;
use crate::server::contest::{PasswordSlip, RequestError, RequestResult};

impl Service<'_> {
    pub fn set_joining(&self, open: bool) -> RequestResult<()> {
        self.access.organiser()?;
        self.refuse_for_assignment("Add the student to its roster, and start the server again.")?;
        Ok(self.contest.store.set_joining_closed(!open)?)
    }

    /// A suspended contestant can do nothing and leaves the scoreboard. Nothing is deleted.
    pub fn suspend(&self, user: i64, suspended: bool) -> RequestResult<()> {
        let user = self.find_account(user)?;
        if !user.judge {
            self.refuse_if_finalised()?;
        }
        Ok(self.contest.store.set_suspended(user.id, suspended)?)
    }

    /// Gives an account a new password, and returns it.
    pub fn reset_password(&self, user: i64) -> RequestResult<String> {
        Ok(self.contest.reset_password(&self.find_account(user)?)?)
    }

    pub fn password_slips(&self) -> RequestResult<Vec<PasswordSlip>> {
        self.access.organiser()?;
        Ok(self.contest.password_slips()?)
    }

    /// Any but the organiser's own.
    fn find_account(&self, id: i64) -> RequestResult<User> {
        self.access.organiser()?;
        let found = self.contest.store.user(id)?;
        found
            .filter(|user| user.judge || !user.organiser)
            .ok_or_else(|| RequestError::NotFound(format!("There is no contestant {id}.")))
    }
}
