//! Joining, logging in and sessions.
//!
//! The database holds argon2 hashes of passwords and plain hashes of session
//! tokens, so a backup that goes astray lets nobody in.

use std::net::IpAddr;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::clock::{self, MINUTE};
use super::rate_limit::RateLimit;
use super::store::User;
use super::{Contest, RequestError, RequestResult};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

/// The name of the organiser's account.
pub const ORGANISER: &str = "organiser";
const SESSION_LIFE: i64 = 30 * 24 * 60 * MINUTE;
const MAX_ACCOUNTS: usize = 5000;
const MAX_NAME: usize = 40;
const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 8..=200;

#[derive(Deserialize)]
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

/// The limits on guessing.
pub struct LoginLimiter {
    /// By address and name together, so that nobody can lock a rival out.
    per_name: RateLimit,
    per_address: RateLimit,
}

impl Default for LoginLimiter {
    fn default() -> Self {
        Self {
            per_name: RateLimit::new(10),
            per_address: RateLimit::new(100),
        }
    }
}

impl LoginLimiter {
    /// Runs `attempt` within the limits. Only a wrong secret uses them up.
    fn admit<T>(
        &self,
        from: IpAddr,
        name: &str,
        attempt: impl FnOnce() -> RequestResult<T>,
    ) -> RequestResult<T> {
        let (address, both) = (
            from.to_string(),
            format!("{from} {}", text::shorten(name, MAX_NAME)),
        );
        let too_fast = |wait| RequestError::too_fast("Too many failed attempts.", wait);
        self.per_name
            .charge(&both, clock::now())
            .map_err(too_fast)?;
        self.per_address
            .charge(&address, clock::now())
            .map_err(too_fast)
            .inspect_err(|_| self.per_name.refund(&both))?;
        let result = attempt();
        if !matches!(result, Err(RequestError::SignIn(_))) {
            self.per_name.refund(&both);
            self.per_address.refund(&address);
        }
        result
    }
}

impl Contest {
    pub fn join(&self, from: IpAddr, credentials: &Credentials) -> RequestResult<Session> {
        self.needs_accounts()?;
        let name = clean_name(&credentials.name)?;
        check_password(&credentials.password).map_err(RequestError::Invalid)?;
        self.login_limiter.admit(from, &fold(&name), || {
            let closed = || {
                RequestError::Forbidden(
                    "The organiser has closed this contest to new accounts.".into(),
                )
            };
            let code = self.join_code()?.ok_or_else(closed)?;
            // Hashes compare in constant time.
            let plain = |code: &str| blake3::hash(fold(code).replace([' ', '-'], "").as_bytes());
            if plain(&code) != plain(&credentials.code) {
                return Err(RequestError::SignIn(
                    "That is not the join code. Ask the organiser for it.".into(),
                ));
            }
            let taken = || {
                RequestError::Conflict("That name is taken. If it is yours, log in instead.".into())
            };
            if self.store.credentials(&fold(&name))?.is_some() {
                return Err(taken());
            }
            if self.store.users()?.len() > MAX_ACCOUNTS {
                return Err(RequestError::Forbidden(format!(
                    "This contest is full, with {MAX_ACCOUNTS} accounts."
                )));
            }
            let hash = hash_password(&credentials.password)?;
            self.open_session(
                self.store
                    .add_user(&name, &fold(&name), &hash, false)?
                    .ok_or_else(taken)?,
            )
        })
    }

    pub fn log_in(&self, from: IpAddr, credentials: &Credentials) -> RequestResult<Session> {
        self.needs_accounts()?;
        let name = fold(&credentials.name);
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
        if self.store.setting("joining closed")? == Some(true) {
            return Ok(None);
        }
        let made = || self.store.setting_or("join code", || readable_secret(2));
        self.rules.join_code.clone().map_or_else(made, Ok).map(Some)
    }

    /// Makes sure that the organiser has an account, with the `chosen` password if there is one.
    /// Returns a password that had to be made, which can't be shown again.
    pub fn set_up_organiser(&self, chosen: Option<&str>, reset: bool) -> Result<Option<String>> {
        chosen.map_or(Ok(()), check_password).map_err(|cause| {
            Diagnostic::input("can't use that password for the organiser")
                .cause(cause)
                .fix("choose another")
        })?;
        let known = self.store.credentials(ORGANISER)?;
        let fits = |hash: &str| chosen.map_or(!reset, |password| is_password(password, hash));
        if known.as_ref().is_some_and(|(_, hash)| fits(hash)) {
            return Ok(None);
        }
        let password = chosen.map_or_else(|| readable_secret(4), |password| Ok(password.into()))?;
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

fn hash_password(password: &str) -> Result<String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    hash.map(|hash| hash.to_string())
        .map_err(|error| Diagnostic::judge("can't hash a password").cause(error))
}

fn is_password(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| {
        Argon2::default()
            .verify_password(password.as_bytes(), &hash)
            .is_ok()
    })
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

/// The form in which two names that differ only in case, spacing or encoding are equal.
fn fold(name: &str) -> String {
    name.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .nfkc()
        .collect::<String>()
        .to_lowercase()
}

fn digest(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_hex().to_string()
}

pub(super) fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| Diagnostic::judge("the system gave no random bytes").cause(error))?;
    Ok(bytes)
}

/// Groups of four characters, 20 bits a group, that can be read off a whiteboard.
fn readable_secret(groups: usize) -> Result<String> {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let group = |_| {
        Ok(random_bytes::<4>()?
            .iter()
            .map(|&byte| char::from(ALPHABET[usize::from(byte % 32)]))
            .collect())
    };
    Ok((0..groups)
        .map(group)
        .collect::<Result<Vec<String>>>()?
        .join("-"))
}
