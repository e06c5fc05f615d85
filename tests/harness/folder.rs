//! A temporary folder to run the command in.

use std::fs;
use std::process::{Command, Output};

use ndarray_npy::{ReadableElement, read_npy};
use tempfile::TempDir;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wgsort"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// The command must succeed. Returns what it printed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.succeeds(arguments).stdout).unwrap()
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The command must fail with these words, and leave every file as it was.
    #[track_caller]
    pub fn refuses(&self, command: &mut Command, status: i32, words: &str) {
        let before = self.files();
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(words),
            "{}: {message}",
            output.status
        );
        assert_eq!(self.files(), before);
    }

    pub fn files(&self) -> std::collections::BTreeMap<std::path::PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    pub fn load<T: ReadableElement + Clone>(&self, name: &str) -> Vec<T> {
        read_npy::<_, ndarray::ArrayD<T>>(self.path(name)).unwrap().iter().cloned().collect()
    }

    /// Writes a .npy by hand, in forms that the library does not write.
    pub fn craft(&self, name: &str, version: u8, descr: &str, fortran: bool, shape: &str, data: &[u8]) {
        let order = if fortran { "True" } else { "False" };
        let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
        let length = (header.len() as u32).to_le_bytes();
        let length = &length[..if version == 1 { 2 } else { 4 }];
        fs::write(
            self.path(name),
            [b"\x93NUMPY", &[version, 0][..], length, header.as_bytes(), data].concat(),
        )
        .unwrap();
    }
}
