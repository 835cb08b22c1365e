//! Makes and hashes passwords, codes and tokens.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::base::diagnostic::{Diagnostic, Result};

pub fn hash_password(password: &str) -> Result<String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    hash.map(|hash| hash.to_string())
        .map_err(|error| Diagnostic::judge("can't hash a password").cause(error))
}

pub fn is_password(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| {
        Argon2::default()
            .verify_password(password.as_bytes(), &hash)
            .is_ok()
    })
}

pub fn digest(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_hex().to_string()
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| Diagnostic::judge("the system gave no random bytes").cause(error))?;
    Ok(bytes)
}

/// Groups of four characters, 20 bits a group, that can be read off a whiteboard.
pub fn readable_secret(group_count: usize) -> Result<String> {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let mut groups = Vec::new();
    for _ in 0..group_count {
        let letters = random_bytes::<4>()?.map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
        groups.push(String::from_iter(letters));
    }
    Ok(groups.join("-"))
}
