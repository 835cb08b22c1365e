//! Brings a contest's accounts into line with its accounts file, at each start.

use std::collections::HashMap;

use super::accounts_file::{AccountsFile, ListedAccount};
use super::password_list::{IssuedAccounts, IssuedPassword};
use super::secrets::{hash_password, readable_secret};
use super::state::Contest;
use super::store::User;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::grade::fold_name;

impl Contest {
    /// `None` if the contest has no accounts file.
    pub fn make_listed_accounts(&self) -> Result<Option<IssuedAccounts>> {
        let Some(file) = &self.rules.accounts else {
            return Ok(None);
        };
        let users = self.store.users()?;
        let mut unmatched: HashMap<_, _> = users.iter().map(|it| (it.login.as_str(), it)).collect();
        let issued = self.issued_passwords()?.into_iter();
        let issued: HashMap<_, _> = issued
            .map(|it| (fold_name(&it.login), it.password))
            .collect();
        let mut passwords = Vec::new();
        for account in &file.accounts {
            let login = fold_name(&account.user.login);
            passwords.push(
                match (unmatched.remove(login.as_str()), &account.password) {
                    (Some(user), _) => {
                        self.check_known(file, account, user, issued.get(&login))?;
                        None
                    }
                    (None, Some(chosen)) => Some(chosen.clone()),
                    (None, None) => Some(readable_secret(3)?),
                },
            );
        }
        let hash = |password: &Option<String>| password.as_deref().map(hash_password).transpose();
        let hashes = passwords.iter().map(hash).collect::<Result<Vec<_>>>()?;
        let listed = || file.accounts.iter().map(|account| &account.user);
        let new = listed().zip(passwords).filter_map(|(user, password)| {
            Some(IssuedPassword {
                name: user.name.clone(),
                login: user.login.clone(),
                password: password?,
                email: String::new(),
            })
        });
        let new: Vec<_> = new.collect();
        let summary = IssuedAccounts {
            accounts: file.accounts.len(),
            new: new.len(),
            file: self.password_list(),
        };
        self.issue_passwords(new)?;
        self.store
            .set_listed_users(&Vec::from_iter(listed().zip(hashes)))?;
        for gone in users.iter().filter(|it| it.listed == Some(true)) {
            if unmatched.contains_key(gone.login.as_str()) {
                self.cx.warn(&format!(
                    "the account `{}` is no longer in `{}`, so it is suspended; its work is kept",
                    gone.login,
                    file.path.display()
                ));
            }
        }
        Ok(Some(summary))
    }

    fn check_known(
        &self,
        file: &AccountsFile,
        account: &ListedAccount,
        user: &User,
        issued: Option<&String>,
    ) -> Result<()> {
        // Whoever guessed a judge's login would otherwise become that judge.
        if user.listed.is_none() {
            let error =
                Diagnostic::input(format!("somebody has already joined as `{}`", user.login));
            let error = error.in_file(&file.path).on_line(account.line);
            return Err(error.fix("give this row another `login`, or remove it"));
        }
        if account
            .password
            .as_ref()
            .zip(issued)
            .is_some_and(|(listed, issued)| listed != issued)
        {
            self.cx.warn(&format!(
                "{}:{}: this is not the password of `{}`; the file sets only a new account's",
                file.path.display(),
                account.line,
                user.login
            ));
        }
        Ok(())
    }
}
