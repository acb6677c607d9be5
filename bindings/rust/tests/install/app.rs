//! A user's program, linked with the static archive. `run.sh` builds it elsewhere.

use std::panic;

use ohbf::{ErrorKind, Filter};

unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
    safe fn alarm(seconds: u32) -> u32;
    safe fn _exit(status: i32) -> !;
}

fn main() -> ohbf::Result<()> {
    let mut f = Filter::new(100_000, 0.01)?;
    f.insert("alice");
    f.extend(0..1000);
    f.save("app.ohbf")?;
    let f = Filter::load("app.ohbf")?;
    assert_eq!(f.contains_many(["alice", "bob"])?, [true, false]);
    assert!(a_forked_child_is_refused(&f));
    println!("ohbf {} holds {} keys", ohbf::version(), f.len());
    Ok(())
}

/// The static archive cannot restart after a fork. That must be neither a hang nor an answer.
fn a_forked_child_is_refused(f: &Filter) -> bool {
    // SAFETY: the child ends with `_exit`, and uses no lock that another thread could hold.
    let child = unsafe { fork() };
    if child == 0 {
        alarm(60);
        panic::set_hook(Box::new(|_| {}));
        let refused = Filter::new(10, 0.01).is_err_and(|error| error.kind() == ErrorKind::Forked)
            && panic::catch_unwind(|| f.contains("alice")).is_err()
            && ohbf::kernel().is_empty();
        _exit((!refused).into());
    }
    let mut status = -1;
    // SAFETY: `status` is live.
    unsafe { waitpid(child, &mut status, 0) };
    status == 0
}
