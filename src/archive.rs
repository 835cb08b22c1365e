//! Unpacks archives.
