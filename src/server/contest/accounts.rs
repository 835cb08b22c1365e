//! Joining, logging in and sessions.
//!
//! The database holds argon2 hashes of passwords and plain hashes of session
//! tokens, so a backup that goes astray lets nobody in.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::account_limits::{MAX_ACCOUNTS, check_password, clean_name};
use super::clock::{self, MINUTE};
use super::course::ORGANISER;
use super::secrets::{digest, hash_password, is_password, random_bytes, readable_secret};
use super::store::User;
use super::{Contest, RequestError, RequestResult};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::threads::lock;
use crate::grade::fold_name;

const SESSION_LIFE: i64 = 30 * 24 * 60 * MINUTE;
const MAX_NAME: usize = 40;

#[derive(Serialize, Deserialize)]
pub struct Credentials {
    pub name: String,
    pub password: String,
    /// The join code, for a new account.
    #[serde(default)]
    pub code: String,
}

#[derive(Serialize)]
pub struct Session {
    pub token: String,
    pub expires_in_ms: i64,
}

impl Contest {
    pub fn join(&self, from: IpAddr, credentials: &Credentials) -> RequestResult<Session> {
        self.needs_accounts()?;
        if self.rules.course.is_some() {
            return Err(RequestError::Forbidden(
                "Accounts come from the roster. Ask your teacher for your password.".into(),
            ));
        }
        let name = clean_name(&credentials.name, MAX_NAME).map_err(RequestError::Invalid)?;
        check_password(&credentials.password).map_err(RequestError::Invalid)?;
        self.login_limiter.admit(from, &fold_name(&name), || {
            let closed = || {
                RequestError::Forbidden(
                    "The organiser has closed this contest to new accounts.".into(),
                )
            };
            let code = self.join_code()?.ok_or_else(closed)?;
            // Hashes compare in constant time.
            let plain =
                |code: &str| blake3::hash(fold_name(code).replace([' ', '-'], "").as_bytes());
            if plain(&code) != plain(&credentials.code) {
                return Err(RequestError::SignIn(
                    "That is not the join code. Ask the organiser for it.".into(),
                ));
            }
            let taken = || {
                RequestError::Conflict("That name is taken. If it is yours, log in instead.".into())
            };
            let (users, folded) = (self.store.users()?, fold_name(&name));
            let shows_as = |user: &User| user.listed.is_some() && fold_name(&user.name) == folded;
            if users
                .iter()
                .any(|user| user.login == folded || shows_as(user))
            {
                return Err(taken());
            }
            if users.len() > MAX_ACCOUNTS {
                return Err(RequestError::Forbidden(format!(
                    "This contest is full, with {MAX_ACCOUNTS} accounts."
                )));
            }
            let hash = hash_password(&credentials.password)?;
            let user = self
                .store
                .add_user(&name, &fold_name(&name), &hash, false)?;
            self.open_session(user.ok_or_else(taken)?)
        })
    }

    pub fn log_in(&self, from: IpAddr, credentials: &Credentials) -> RequestResult<Session> {
        self.needs_accounts()?;
        let name = fold_name(&credentials.name);
        self.login_limiter
            .admit(from, &name, || match self.store.credentials(&name)? {
                Some((user, hash)) if is_password(&credentials.password, &hash) => {
                    self.open_session(user)
                }
                _ => Err(RequestError::SignIn("Wrong name or password.".into())),
            })
    }

    pub fn log_out(&self, token: &str) -> Result<()> {
        self.store.end_session(&digest(token))
    }

    fn needs_accounts(&self) -> RequestResult<()> {
        if self.rules.practice {
            Err(RequestError::Conflict("Practice needs no account.".into()))
        } else {
            Ok(())
        }
    }

    fn open_session(&self, user: i64) -> RequestResult<Session> {
        let token: String = random_bytes::<32>()?
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let now = clock::now();
        self.store
            .add_session(&digest(&token), user, now, now + SESSION_LIFE)?;
        Ok(Session {
            token,
            expires_in_ms: SESSION_LIFE,
        })
    }

    /// Whose session `token` is. In practice there is one person, who needs none.
    pub(super) fn identify(&self, token: Option<&str>, now: i64) -> Result<Option<User>> {
        match token {
            _ if self.rules.practice => Ok(self.store.users()?.pop()),
            Some(token) => self.store.session_user(&digest(token), now),
            None => Ok(None),
        }
    }

    /// With an accounts file it starts closed, unless the contest file gives a join code.
    pub(super) fn is_joining_open(&self) -> Result<bool> {
        let starts_closed = self.rules.accounts.is_some() && self.rules.join_code.is_none();
        let closed = self.store.is_joining_closed()?.unwrap_or(starts_closed);
        Ok(!closed && !self.rules.practice && self.rules.course.is_none())
    }

    /// `None` while joining is closed.
    pub fn join_code(&self) -> Result<Option<String>> {
        if !self.is_joining_open()? {
            return Ok(None);
        }
        Ok(Some(match &self.rules.join_code {
            Some(code) => code.clone(),
            None => self.store.join_code_or(|| readable_secret(2))?,
        }))
    }

    /// Makes sure that the organiser has an account, with the `chosen` password if there is one.
    /// Returns a password that had to be made, which can't be shown again.
    pub fn set_up_organiser(&self, chosen: Option<&str>, reset: bool) -> Result<Option<String>> {
        if let Some(password) = chosen
            && let Err(cause) = check_password(password)
        {
            let error = Diagnostic::input("can't use that password for the organiser");
            return Err(error.cause(cause).fix("choose another"));
        }
        let known = self.store.credentials(ORGANISER)?;
        let fits = |hash: &str| chosen.map_or(!reset, |password| is_password(password, hash));
        if known.as_ref().is_some_and(|(_, hash)| fits(hash)) {
            return Ok(None);
        }
        let password = match chosen {
            Some(password) => password.into(),
            None => readable_secret(4)?,
        };
        let hash = hash_password(&password)?;
        match known {
            Some((user, _)) => self.store.set_password(user, &hash)?,
            None => _ = self.store.add_user(ORGANISER, ORGANISER, &hash, true)?,
        }
        Ok(chosen.is_none().then_some(password))
    }

    pub(super) fn reset_password(&self, user: &User) -> Result<String> {
        let password = readable_secret(3)?;
        let hash = hash_password(&password)?;
        let _guard = lock(&self.write_lock);
        self.replace_listed_password(&user.login, &password)?;
        self.store.set_password(user.id, &hash)?;
        Ok(password)
    }
}
