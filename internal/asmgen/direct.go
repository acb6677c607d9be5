package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A direct kernel does a whole single call: it hashes the key, probes its block
// and counts it. internal/blocked/direct.go says what it is given. Each is emitted
// twice, for Go's calling convention and for C's, and both use C's registers.
//
// They have no frame, so that a C kernel that faults can be abandoned at any
// instruction. Their scratch space is just below the stack pointer, which both
// System V and Go leave free for a function that calls nothing.

// The kinds of input, as they end the kernels' names.
const (
	bytesInput   = "Bytes"
	integerInput = "Integer"
	hashInput    = "Hash"
)

var (
	descriptor    = reg.RDI
	answerAddress = reg.RCX // C's test-and-add stores its answer there
	heldLock      = reg.R11 // the turn or the key's lock while the kernel holds it, and otherwise 0
	directScratch = mem{Base: reg.RSP, Disp: -64}

	// C expects these back unchanged.
	calleeSaved = []op{reg.RBX, reg.RBP, reg.R12, reg.R13, reg.R14, reg.R15}
)

func genDirect(g *gen) {
	var forC []string
	for _, input := range []string{bytesInput, integerInput, hashInput} {
		for _, o := range []operation{add, contains, testAndAdd} {
			directKernel{gen: g, o: o, input: input}.emit()
			c := directKernel{gen: g, o: o, input: input, forC: true}
			c.emit()
			forC = append(forC, c.name())
		}
	}
	forC = append(forC, g.abandon())

	g.function("entriesForC", "func(entries *byte)")
	entries, address := g.argument("entries"), g.GP64()
	for i, name := range forC {
		g.LEAQ(operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0), address)
		g.MOVQ(address, at(entries).Offset(8*i))
	}
	g.RET()
}

type directKernel struct {
	*gen
	o     operation
	input string
	forC  bool
}

func (k directKernel) name() string {
	if k.forC {
		return string(k.o) + k.input + "ForC"
	}
	return string(k.o) + k.input
}

func (k directKernel) emit() {
	declined := k.begin()
	otherLengths := func() {}
	switch hasher := (keyHasher{gen: k.gen, direct: descriptor}); k.input {
	case bytesInput:
		otherLengths = hasher.bytes(declined)
	case integerInput:
		hasher.integer()
	case hashInput:
		k.MOVQ(at(reg.RSI), keyHash)
	}

	table, block := k.GP64(), k.GP64()
	k.MULXQ(field(descriptor, "Direct_bytes"), block, block) // it gets the high half
	k.ANDQ(i8(-64), block)
	k.ADDQ(field(descriptor, "Direct_base"), block)
	k.MOVQ(field(descriptor, "Direct_table"), table)
	w := work{hash: keyHash.As32(), block: at(block), scratch: directScratch}
	if k.o == contains {
		k.eachVariant(k.selector("Direct_finding"), finding, k.lookup(table, w, declined))
	} else {
		k.write(table, w, declined)
	}

	otherLengths()
	k.place(declined)
	k.finish("Declined")
}

// begin gets the arguments into C's registers, and returns where to jump to decline the call.
func (k directKernel) begin() (declined operand.LabelRef) {
	if k.forC {
		k.beginForC(k.name())
	} else {
		key := map[string]string{bytesInput: "key *byte, n int", integerInput: "key uint64", hashInput: "key *uint64"}[k.input]
		k.function(k.name(), "func(d *byte, "+key+") uint8")
		k.Load(k.Param("d"), descriptor)
		k.Load(k.Param("key"), reg.RSI)
		if k.input == bytesInput {
			k.Load(k.Param("n"), keyLength)
		}
	}
	declined = k.newLabel("declined")
	if k.forC { // Go has looked already
		access := map[bool]string{true: "Direct_reads", false: "Direct_writes"}[k.o == contains]
		input := map[bool]string{true: "Hashes", false: "Keys"}[k.input == hashInput]
		k.CMPB(field(descriptor, access+input), u8(0))
		k.JE(declined)
		k.XORL(heldLock.As32(), heldLock.As32())
		if k.o == contains { // and C's guard keeps the filter from closing during the call
			k.needOneStage(declined)
		}
	}
	return declined
}

func (g *gen) beginForC(name string) {
	g.function(name, "func()")
	g.Attributes(attr.NOSPLIT | attr.NOFRAME)
}

// ret returns. Naming registers as its inputs keeps avo from using them for anything else.
func (k directKernel) ret() {
	var kept []op
	if k.forC {
		kept = append([]op{reg.RAX, heldLock}, calleeSaved...)
	}
	k.Instruction(&ir.Instruction{Opcode: "RET", Inputs: kept, IsTerminal: true})
}

// finish returns an outcome that is known here: "absent", "present" or "Declined".
func (k directKernel) finish(outcome string) {
	k.Instruction(&ir.Instruction{Opcode: "MOVL", Operands: []op{goConstant(outcome), reg.EAX}, Outputs: []op{reg.EAX}})
	if outcome == "Declined" && k.forC {
		k.ret()
	} else {
		k.answer()
	}
}

// answer returns the answer that is in AX, as 0 or 1. An add answers 0.
func (k directKernel) answer() {
	switch {
	case !k.forC:
		result, _ := k.ReturnIndex(0).Resolve()
		k.MOVB(reg.AL, result.Addr)
	case k.o == testAndAdd:
		k.MOVB(reg.AL, at(answerAddress))
		k.XORL(reg.EAX, reg.EAX) // OHBF_OK
	}
	k.ret()
}

// selector loads one of the descriptor's variants. Comparing a register and
// branching on it is one step for the CPU, where comparing memory would be two.
func (k directKernel) selector(name string) op {
	selector := k.GP32()
	k.MOVBLZX(field(descriptor, name), selector)
	return selector.As8()
}

// address loads one of the descriptor's addresses. C leaves too few registers to keep one for long.
func (k directKernel) address(name string) reg.Register {
	address := k.GP64()
	k.MOVQ(field(descriptor, name), address)
	return address
}

// needOneStage jumps unless the filter has just the stage that the kernel knows. It has more once
// it has grown, and none once it is closed. Closing turns the array to zeros, so an answer counts
// only if this comes after the probe.
func (k directKernel) needOneStage(otherwise operand.LabelRef) {
	k.CMPQ(at(k.address("Direct_stages")), u8(1))
	k.JNE(otherwise)
}

// needGrant jumps unless a stripe of the len may count one more key.
func (k directKernel) needGrant(stripe reg.Register, otherwise operand.LabelRef) {
	k.MOVQ(field(stripe, "Stripe_Count"), reg.RAX)
	k.CMPQ(reg.RAX, field(stripe, "Stripe_Grant"))
	k.JGE(otherwise)
}

// probe emits a probe, and leaves its answer in AX.
func (k directKernel) probe(p prober, v variant, table reg.Register, w work) {
	p.prepare(k.o, v, table, false)(w)
	p.tidy()
	if k.o == add {
		k.XORL(reg.EAX, reg.EAX)
	} else {
		k.SETEQ(reg.AL)
		k.MOVBLZX(reg.AL, reg.EAX)
	}
}

// lookup emits the rest of a lookup.
func (k directKernel) lookup(table reg.Register, w work, declined operand.LabelRef) func(p prober, v variant) {
	return func(p prober, v variant) {
		if k.forC {
			k.probe(p, v, table, w)
		} else {
			p.prepare(k.o, v, table, false)(w)
			p.tidy()
			result, _ := k.ReturnIndex(0).Resolve()
			k.SETEQ(result.Addr)
			k.needOneStage(declined)
		}
		k.ret()
	}
}

// write emits the rest of a write. Writers that take turns are told from a lone one by a branch.
func (k directKernel) write(table reg.Register, w work, declined operand.LabelRef) {
	together, mine, spent := k.newLabel("together"), k.newLabel("mine"), k.newLabel("spent")
	selector := k.selector("Direct_marking")
	k.TESTB(selector, selector)
	k.JZ(together)

	// The turn makes this call wait for the last one's store, so ask for the block first.
	turn := k.address("Direct_locks")
	k.TESTQ(turn, turn)
	k.JZ(mine)
	k.PREFETCHT0(w.block)
	k.MOVL(u32(1), reg.EAX)
	k.XCHGL(reg.EAX, at(turn))
	k.TESTL(reg.EAX, reg.EAX)
	k.JNZ(declined)
	k.place(mine)
	k.MOVQ(turn, heldLock)
	endTurn := func() {
		over := k.newLabel("over")
		k.TESTQ(heldLock, heldLock)
		k.JZ(over)
		k.MOVL(u32(0), at(heldLock))
		k.XORL(heldLock.As32(), heldLock.As32())
		k.place(over)
	}

	stripe := k.address("Direct_count")
	k.needGrant(stripe, spent)
	k.eachVariant(selector, marking, func(p prober, v variant) {
		k.probe(p, v, table, w)
		stripe := stripe
		if k.forC {
			stripe = k.address("Direct_count")
		}
		if count := field(stripe, "Stripe_Count"); k.o == add {
			k.ADDQ(u8(1), count)
		} else {
			fresh := k.GP64()
			k.MOVL(reg.EAX, fresh.As32())
			k.XORL(u8(1), fresh.As32())
			k.ADDQ(fresh, count)
		}
		endTurn()
		if k.o == testAndAdd && !k.forC { // C's guard keeps a filter from closing during a call
			k.needNotClosed(declined)
		}
		k.answer()
	})
	k.place(spent)
	endTurn()
	k.JMP(declined)

	k.place(together)
	k.writeAtomically(table, w, declined)
}

// needNotClosed is needOneStage for a write that is done, and that growth since then cannot undo.
func (k directKernel) needNotClosed(otherwise operand.LabelRef) {
	k.CMPQ(at(k.address("Direct_stages")), u8(0))
	k.JE(otherwise)
}

// writeAtomically writes only the words that lack bits. A test-and-add that finds
// any must take the key's lock and look again. C's kernel does that unless the lock
// is held, since only Go can wait. Go's kernel leaves it to the ordinary call.
func (k directKernel) writeAtomically(table reg.Register, w work, declined operand.LabelRef) {
	look, looked, whole := k.newLabel("look"), k.newLabel("looked"), k.newLabel("whole")
	k.needGrant(k.ownStripe(), declined)
	k.prefetchToWrite(w.block)
	k.place(look)
	k.eachVariant(field(table, "table_marking"), marking, func(p prober, v variant) {
		p.prepare(missing, v, table, false)(w)
		p.tidy()
		k.JMP(looked)
	})
	k.place(looked)
	k.TESTL(reg.EAX, reg.EAX)
	k.JZ(whole)

	if k.o == add {
		k.setMissing(w)
		k.place(whole)
		k.countAtomically()
		k.answer()
		return
	}

	if !k.forC { // a fault here is a panic, which would leave the lock held
		k.JMP(declined)
		k.place(whole)
		k.finish("present")
		return
	}

	locked, present, grown := k.newLabel("locked"), k.newLabel("present"), k.newLabel("grown")
	k.TESTQ(heldLock, heldLock)
	k.JNZ(locked)
	k.tryLock(declined)
	k.JMP(look)
	k.place(grown)
	k.unlock()
	k.JMP(declined)
	k.place(locked)
	k.needOneStage(grown)
	k.setMissing(w)
	k.unlock()
	k.countAtomically()
	k.finish("absent")

	k.place(whole)
	k.TESTQ(heldLock, heldLock)
	k.JZ(present)
	k.unlock()
	k.place(present)
	k.finish("present")
}

// setMissing ORs in the words of the scratch that AX names. There is at least one.
func (k directKernel) setMissing(w work) {
	next, i, bits := k.newLabel("next"), k.GP64(), k.GP64()
	k.place(next)
	k.TZCNTL(reg.EAX, i.As32())
	k.MOVQ(w.scratch.Idx(i, 8), bits)
	k.lockPrefix()
	k.ORQ(bits, w.block.Idx(i, 8))
	k.BLSRL(reg.EAX, reg.EAX)
	k.JNZ(next)
}

func (g *gen) lockPrefix() { g.Instruction(&ir.Instruction{Opcode: "LOCK"}) }

// tryLock takes the lock that keylock.Table.For gives for the hash.
func (k directKernel) tryLock(held operand.LabelRef) {
	lock, constant := k.GP64(), func(opcode, name string, r reg.Register) {
		k.Instruction(&ir.Instruction{Opcode: opcode, Operands: []op{goConstant(name), r}, Inputs: []op{r}, Outputs: []op{r}})
	}
	k.XORL(lock.As32(), lock.As32())
	constant("MOVQ", "lockMultiplier", lock)
	k.IMULQ(keyHash, lock)
	constant("SHRQ", "lockShift", lock)
	k.SHLQ(u8(2), lock)
	k.ADDQ(field(descriptor, "Direct_locks"), lock)
	one := k.GP32()
	k.MOVL(u32(1), one)
	k.XORL(reg.EAX, reg.EAX)
	k.lockPrefix()
	k.Instruction(&ir.Instruction{Opcode: "CMPXCHGL", Operands: []op{one, at(lock)}, Inputs: []op{one, lock, reg.EAX}, Outputs: []op{reg.EAX}})
	k.JNZ(held)
	k.MOVQ(lock, heldLock)
}

// unlock forgets the lock before it writes to it, so that a fault on the lock itself
// is not met a second time.
func (g *gen) unlock() {
	g.MOVQ(heldLock, reg.RAX)
	g.XORL(heldLock.As32(), heldLock.As32())
	g.MOVL(u32(0), at(reg.RAX))
}

// ownStripe picks a stripe of the len by a hash of the stack's address.
func (k directKernel) ownStripe() reg.Register {
	stripe, other := k.GP64(), k.GP64()
	k.LEAQ(directScratch, stripe)
	k.SHRQ(u8(11), stripe)
	k.MOVQ(operand.U64(0x9e3779b97f4a7c15), other)
	k.IMULQ(other, stripe)
	k.SHRQ(u8(51), stripe)
	k.MOVWLZX(field(descriptor, "Direct_stripeOffsets"), other.As32())
	k.ANDL(other.As32(), stripe.As32())
	k.ADDQ(field(descriptor, "Direct_count"), stripe)
	return stripe
}

func (k directKernel) countAtomically() {
	stripe := k.ownStripe()
	k.lockPrefix()
	k.ADDQ(u8(1), field(stripe, "Stripe_Count"))
}

// abandon emits the code at which a C kernel resumes after a fault. It frees the
// turn or lock that the kernel may hold, and declines the call.
func (g *gen) abandon() (name string) {
	name = "abandonForC"
	g.beginForC(name)
	free := g.newLabel("free")
	g.TESTQ(heldLock, heldLock)
	g.JZ(free)
	g.unlock()
	g.place(free)
	g.VZEROUPPER()
	directKernel{gen: g, forC: true}.finish("Declined")
	return name
}
