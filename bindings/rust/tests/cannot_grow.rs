//! A filter whose file can get no longer. The limit holds for the whole process, so these
//! tests have a program to themselves, and take turns.

mod common;

use std::fmt::Debug;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Mutex;

use common::{Folder, every_growing_kind, numbered, refused};
use ohbf::{Concurrent, ErrorKind, Filter, Hash, Keys, Kind, Layout, Options, Result};

static TURN: Mutex<()> = Mutex::new(());

/// A soft limit on the size of files. It holds the old one, and puts it back when dropped.
struct Limit(libc::rlimit);

impl Limit {
    fn to_size_of(path: &Path) -> Self {
        let mut old = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointers are to live structs, and nothing here needs the signal.
        unsafe {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            assert_eq!(libc::getrlimit(libc::RLIMIT_FSIZE, &mut old), 0);
            let new = libc::rlimit { rlim_cur: path.metadata().unwrap().len(), ..old };
            assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &new), 0);
        }
        Self(old)
    }
}

impl Drop for Limit {
    fn drop(&mut self) {
        // SAFETY: the pointer is to a live struct.
        unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &self.0) };
    }
}

/// Checks that a call gave `CannotGrow` for this cause, and returns the answers in the error.
#[track_caller]
fn answers<T: Debug>(result: Result<T>, cause: &str) -> Vec<bool> {
    refused(result, ErrorKind::CannotGrow, cause).answers().to_vec()
}

/// Makes a live file of one stage, and returns `N` handles on it.
fn handles<const N: usize>(options: Options, path: &Path) -> [Filter<Concurrent>; N] {
    let empty = options.build(1024, 0.0001).unwrap();
    // SAFETY: only the library writes the file, which is cut only where no filter has mapped it.
    [(); N].map(|()| unsafe { empty.share(path) }.unwrap())
}

#[test]
fn every_write_does_its_work_and_reports_the_failure() {
    let _turn = TURN.lock();
    for options in every_growing_kind(Layout::Blocked) {
        let folder = Folder::new("cannot-grow");
        let (path, keys) = (folder.0.join("f.ohbf"), numbered("key", 4000));
        let [f, inserter, tester, extender] = handles(options, &path);
        let _limit = Limit::to_size_of(&path);

        assert_eq!(answers(f.insert_many(&keys), "too large"), []);
        assert_eq!(answers(f.test_and_insert_many(&keys), "too large"), [true; 4000]);
        let mut out = [false; 4000];
        answers(f.test_and_insert_many_into(&keys, &mut out), "too large");
        assert!(out == [true; 4000] && f.overfull() == Some(true));
        if f.kind() == Kind::Counting {
            assert_eq!(answers(f.remove(&keys[0]), "too large"), [true]);
            assert_eq!(answers(f.remove_many(&keys[1..3]), "too large"), [true; 2]);
        }
        f.check_growth().unwrap(); // each of those errors went to its own caller

        inserter.insert("alice");
        tester.test_and_insert("bob");
        (&extender).extend(0..2000);
        assert!(f.contains("alice") && f.contains("bob") && (0..2000).all(|key| f.contains(key)));
        for writer in [&inserter, &tester, &extender, &extender] {
            answers(writer.check_growth(), "too large");
        }
    }
}

#[test]
fn so_does_every_write_of_a_hash() {
    let _turn = TURN.lock();
    let folder = Folder::new("cannot-grow-hashes");
    let path = folder.0.join("f.ohbf");
    let options = Options::new().hash(Hash::External).kind(Kind::Counting);
    let [f, inserter, tester] = handles(options, &path);
    let _limit = Limit::to_size_of(&path);

    let hashes = Vec::from_iter((1..4000_u64).map(|i| i.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    answers(f.insert_many(Keys::hashes(&hashes, 1).unwrap()), "too large");
    inserter.insert_hash(&[7]);
    tester.test_and_insert_hash(&[8]);
    answers(inserter.check_growth(), "too large");
    answers(tester.check_growth(), "too large");
    assert_eq!(answers(f.remove_hash(&[7]), "too large"), [true]);
}

#[test]
fn a_lookup_that_cannot_reach_a_stage_says_present_and_reports_the_failure() -> io::Result<()> {
    let _turn = TURN.lock();
    for options in every_growing_kind(Layout::Blocked) {
        let folder = Folder::new("missing-stage");
        let path = folder.0.join("f.ohbf");
        let [writer, reader] = handles(options, &path);
        let first_size = path.metadata()?.len();
        (&writer).extend(0..4000);
        drop(writer);
        File::options().write(true).open(&path)?.set_len(first_size)?;
        let _limit = Limit::to_size_of(&path);

        assert_eq!(answers(reader.contains_many(["stranger"]), "stage"), [true]);
        let mut out = [false, true, false];
        answers(reader.contains_many_into(["stranger"], &mut out), "stage");
        assert!(out[0]);
        let empty = options.concurrent().build(10, 0.01)?;
        answers(ohbf::contains_each([&reader, &empty, &reader], "stranger", &mut out), "stage");
        assert_eq!(out, [true, false, true]);

        reader.check_growth()?;
        assert!(reader.contains("stranger"));
        answers(reader.check_growth(), "stage");
    }
    Ok(())
}
