use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::path::PathBuf;
use std::{env, fs, io};

/// A new temporary folder that only this user can enter. Dropping it removes it.
pub struct PrivateFolder(PathBuf);

impl PrivateFolder {
    pub fn new() -> io::Result<Self> {
        // The standard library's only source of random numbers.
        let random = RandomState::new().build_hasher().finish();
        let path = env::temp_dir().join(format!("spur-{random:016x}"));
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        // This fails if anything has the name already, so nobody else can have prepared it.
        builder.create(&path)?;
        Ok(Self(path))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        // A folder that is left behind is no reason to lose the result.
        let _ = fs::remove_dir_all(&self.0);
    }
}
