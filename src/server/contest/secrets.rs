//! Makes and hashes passwords, codes and tokens.

use std::sync::Mutex;

use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version, password_hash};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::threads::lock;

/// Argon2's 19 MiB. An allocator keeps a freed block of that size, so a new one for each
/// password adds up to a gigabyte. Sharing it also leaves all cores but one to other work.
static MEMORY: Mutex<Vec<Block>> = Mutex::new(Vec::new());

pub fn hash_password(password: &str) -> Result<String> {
    let (salt, params) = (random_bytes::<16>()?, Params::default());
    let hash = || -> password_hash::Result<_> {
        Ok(PasswordHash {
            algorithm: Algorithm::default().ident(),
            version: Some(Version::default().into()),
            params: ParamsString::try_from(&params)?,
            salt: Some(Salt::new(&salt)?),
            hash: Some(argon2(password, &salt, &params)?),
        })
    };
    hash()
        .map(|hash| hash.to_string())
        .map_err(|error| Diagnostic::judge("can't hash a password").cause(error))
}

pub fn is_password(password: &str, hash: &str) -> bool {
    let matches = || {
        let stored = PasswordHash::new(hash).ok()?;
        let params = Params::try_from(&stored).ok()?;
        // Outputs compare in constant time.
        Some(argon2(password, &stored.salt?, &params).ok()? == stored.hash?)
    };
    matches() == Some(true)
}

fn argon2(password: &str, salt: &[u8], params: &Params) -> password_hash::Result<Output> {
    let mut memory = lock(&MEMORY);
    memory.resize(params.block_count(), Block::default());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    Argon2::from(params).hash_password_into_with_memory(
        password.as_bytes(),
        salt,
        &mut output,
        memory.as_mut_slice(),
    )?;
    Ok(Output::new(&output)?)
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

#[cfg(test)]
mod tests {
    use argon2::password_hash::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn hashes_in_shared_memory_are_those_of_the_plain_library_call() {
        let theirs = Argon2::default().hash_password(b"one").unwrap().to_string();
        assert!(is_password("one", &theirs));
        assert!(!is_password("two", &theirs) && !is_password("", ""));
        let ours = hash_password("two").unwrap();
        assert!(
            Argon2::default()
                .verify_password(b"two", ours.as_str())
                .is_ok()
        );
    }
}
