//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// The numbers of keys in one order, and the longest wait that is not a hang.
const (
	commonKeys = 512
	ownKeys    = 256
	hangAfter  = 20 * time.Second
)

// A worker is a process that carries out orders on a file. An order is a line with two
// integers: the first of its common keys, and the first of its own keys. If those are 0, as they
// are in its first order, it begins by attaching to the file.
//
// It adds its own keys; in a counting filter it adds them twice and removes them once. It
// then test-and-adds the common keys, half as a batch and half singly. Its reply has a byte
// for each of those, which is 1 if the key was present, and acknowledges the whole order.
type worker struct {
	process *exec.Cmd
	orders  io.WriteCloser
	replies *os.File
}

// starting lets few workers start at once. That is most of the soak's work, so lanes queue here,
// and do not starve each other for so long that a worker which is alive loses its lock.
var starting = make(chan struct{}, 2*runtime.NumCPU())

func startWorker(command []string, path string) *worker {
	starting <- struct{}{}
	defer func() { <-starting }()
	replies, theirEnd, err := os.Pipe()
	check(err)
	process := exec.Command(command[0], append(command[1:len(command):len(command)], path)...)
	process.Stdout, process.Stderr = theirEnd, os.Stderr
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // even if it is stopped
	w := &worker{process, must(process.StdinPipe()), replies}
	check(process.Start())
	check(theirEnd.Close())
	w.attach()
	return w
}

// attach returns when the worker is ready to work on the file that is now at its path.
func (w *worker) attach() {
	w.order(0, 0)
	w.mustCollect(1)
}

func (w *worker) order(common, own uint64) { must(fmt.Fprintln(w.orders, common, own)) }

func (w *worker) signal(signal syscall.Signal) { check(w.process.Process.Signal(signal)) }

// collect returns the replies to so many orders, or to fewer if the worker has died.
func (w *worker) collect(orders int) []byte {
	replies := make([]byte, orders*commonKeys)
	check(w.replies.SetReadDeadline(time.Now().Add(hangAfter)))
	n, err := io.ReadFull(w.replies, replies)
	require(!os.IsTimeout(err), "%v hangs", w.process)
	return replies[:n-n%commonKeys]
}

func (w *worker) mustCollect(orders int) []byte {
	replies := w.collect(orders)
	require(len(replies) == orders*commonKeys, "%v has died", w.process)
	return replies
}

// bury waits for a worker that has been sent SIGKILL.
func (w *worker) bury() {
	err := w.process.Wait()
	require(w.process.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL, "%v ended by itself: %v", w.process, err)
	check(w.replies.Close())
}
