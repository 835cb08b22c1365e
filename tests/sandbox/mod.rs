//! What `docs/sandbox.md` claims, at each level, as root and as an ordinary user.
//!
//! An attempt that must be stopped is also made at the `limits` level, where it
//! must succeed: a test can't pass because its attempt was broken. Attempts are
//! aimed only at files, processes and loopback listeners that the test made.

mod compiling;
mod doctor;
mod forking;
mod isolation;
mod limits;
mod other_user;
mod rig;
