//! Joining, logging in and sessions.
//!
//! The database holds argon2 hashes of passwords and plain hashes of session
//! tokens, so a backup that goes astray lets nobody in.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::clock::{self, MINUTE};
use super::course::ORGANISER;
use super::secrets::{digest, hash_password, is_password, random_bytes, readable_secret};
use super::store::User;
use super::{Contest, RequestError, RequestResult};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::grade::fold_name;

const SESSION_LIFE: i64 = 30 * 24 * 60 * MINUTE;
const MAX_ACCOUNTS: usize = 5000;
const MAX_NAME: usize = 40;
const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 8..=200;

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
        let name = clean_name(&credentials.name)?;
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
            if self.store.credentials(&fold_name(&name))?.is_some() {
                return Err(taken());
            }
            if self.store.users()?.len() > MAX_ACCOUNTS {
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

    /// `None` while joining is closed.
    pub fn join_code(&self) -> Result<Option<String>> {
        if self.rules.course.is_some() || self.store.is_joining_closed()? {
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

    pub(super) fn reset_password(&self, user: i64) -> Result<String> {
        let password = readable_secret(3)?;
        self.store.set_password(user, &hash_password(&password)?)?;
        Ok(password)
    }
}

fn check_password(password: &str) -> Result<(), String> {
    let (least, most) = (PASSWORD_LENGTHS.start(), PASSWORD_LENGTHS.end());
    let fits = PASSWORD_LENGTHS.contains(&password.chars().count());
    if fits {
        Ok(())
    } else {
        Err(format!("A password has from {least} to {most} characters."))
    }
}

fn clean_name(name: &str) -> RequestResult<String> {
    let name: String = name
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .nfc()
        .collect();
    let unseen = |character| {
        matches!(
            character,
            '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}'..='\u{206F}'
        )
    };
    if text::width(&name) == 0 || name.chars().count() > MAX_NAME {
        return Err(RequestError::Invalid(format!(
            "A name has from 1 to {MAX_NAME} characters."
        )));
    }
    if name.contains(unseen) || text::escape_line(name.as_bytes()) != name {
        return Err(RequestError::Invalid(
            "A name can't hold invisible characters.".into(),
        ));
    }
    Ok(name)
}
