//! A growing filter whose file can get no longer. The limit holds for the whole process,
//! so these tests have a program to themselves, and take turns.

mod common;

use std::fs::File;
use std::sync::Mutex;

use common::{Folder, numbered, refused};
use ohbf::{ErrorKind, Filter, Kind, Layout, Options, Result};

static TURN: Mutex<()> = Mutex::new(());

/// Sets the soft limit on the size of a file, and returns the old one.
fn limit_files_to(bytes: libc::rlim_t) -> libc::rlim_t {
    let mut old = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointers are to live structs, and nothing here needs the signal.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        assert_eq!(libc::getrlimit(libc::RLIMIT_FSIZE, &mut old), 0);
        let new = libc::rlimit { rlim_cur: bytes, ..old };
        assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &new), 0);
    }
    old.rlim_cur
}

#[test]
fn no_key_or_answer_is_lost_and_nothing_panics() -> Result<()> {
    let _turn = TURN.lock();
    let folder = Folder::new("cannot-grow");
    let (path, keys) = (folder.0.join("f.ohbf"), numbered("key", 4000));
    let options = Options::new().kind(Kind::Growing).layout(Layout::Blocked);
    // SAFETY: only the library writes the file.
    let f = unsafe { options.build(1024, 0.0001)?.share(&path)? };
    f.check_growth()?;

    let old_limit = limit_files_to(path.metadata().unwrap().len());
    let batch = f.insert_many(&keys);
    f.insert("alice");
    let single = f.test_and_insert("alice");
    (&f).extend(0..2000);
    let answers = f.test_and_insert_many(&keys);
    let mut out = [false; 4000];
    let into = f.test_and_insert_many_into(&keys, &mut out);
    let growth = f.check_growth();
    limit_files_to(old_limit);

    let answers = refused(answers, ErrorKind::CannotGrow, "too large");
    for result in [batch, into, growth] {
        refused(result, ErrorKind::CannotGrow, "too large");
    }
    assert!(single && out == [true; 4000] && (0..2000).all(|key| f.contains(key)));
    assert_eq!((answers.answers(), f.overfull()), (&[true; 4000][..], Some(true)));
    Ok(())
}

#[test]
fn a_reader_that_cannot_get_a_stage_finds_every_key() -> Result<(), Box<dyn std::error::Error>> {
    let _turn = TURN.lock();
    let folder = Folder::new("missing-stage");
    let path = folder.0.join("f.ohbf");
    let empty = Options::new().kind(Kind::Growing).concurrent().build(1024, 0.01)?;
    // SAFETY: the file is cut only where no live filter has mapped it.
    let (writer, reader) = unsafe { (empty.share(&path)?, Filter::open_shared(&path)?) };
    let first_size = path.metadata()?.len();
    (&writer).extend(0..4000);
    drop(writer);
    File::options().write(true).open(&path)?.set_len(first_size)?;

    let old_limit = limit_files_to(first_size);
    let (single, batch) = (reader.contains("stranger"), reader.contains_many(["stranger"]));
    let mut out = [false, true, false];
    let each = ohbf::contains_each([&reader, &empty, &reader], "stranger", &mut out);
    limit_files_to(old_limit);

    refused(each, ErrorKind::CannotGrow, "stage");
    assert!(single && batch.unwrap_err().answers() == [true] && out == [true, false, true]);
    Ok(())
}
