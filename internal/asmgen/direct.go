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
	heldLock      = reg.R11 // the key's lock while the kernel holds it, and otherwise 0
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
		k.eachVariant(k.selector("Direct_finding"), finding, k.plainProbe(table, w))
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
		result := map[operation]string{contains: " bool", testAndAdd: " uint8"}[k.o]
		k.function(k.name(), "func(d *byte, "+key+")"+result)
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

// answer returns the answer that is in AX, as 0 or 1. An add has none.
func (k directKernel) answer() {
	switch {
	case !k.forC && k.o != add:
		result, _ := k.ReturnIndex(0).Resolve()
		k.MOVB(reg.AL, result.Addr)
	case k.forC && k.o == testAndAdd:
		k.MOVB(reg.AL, at(answerAddress))
		fallthrough
	case k.forC && k.o == add:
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

// plainProbe emits the rest of a lookup, or of a write by a filter's one writer.
func (k directKernel) plainProbe(table reg.Register, w work) func(p prober, v variant) {
	return func(p prober, v variant) {
		p.prepare(k.o, v, table, false)(w)
		p.tidy()
		if k.o == contains && !k.forC {
			result, _ := k.ReturnIndex(0).Resolve()
			k.SETEQ(result.Addr)
			k.ret()
			return
		}
		if k.o != add {
			k.SETEQ(reg.AL)
			k.MOVBLZX(reg.AL, reg.EAX)
		}
		if k.o != contains {
			count := k.GP64()
			k.MOVQ(field(descriptor, "Direct_count"), count)
			if k.o == add {
				k.ADDQ(u8(1), at(count))
			} else {
				fresh := k.GP64()
				k.MOVL(reg.EAX, fresh.As32())
				k.XORL(u8(1), fresh.As32())
				k.ADDQ(fresh, at(count))
			}
		}
		k.answer()
	}
}

// write tries the usual variants for one writer first, and the others last.
func (k directKernel) write(table reg.Register, w work, declined operand.LabelRef) {
	selector, oneWriter := k.selector("Direct_marking"), k.newLabel("oneWriter")
	const usual = 2
	for _, v := range marking[:usual] {
		k.ifVariant(selector, v, k.plainProbe(table, w))
	}
	k.CMPB(selector, u8(0))
	k.JNE(oneWriter)
	k.writeAtomically(table, w, declined)
	k.place(oneWriter)
	k.eachVariant(selector, marking[usual:], k.plainProbe(table, w))
}

// writeAtomically writes only the words that lack bits. A test-and-add that finds
// any must take the key's lock and look again. C's kernel does that unless the lock
// is held, since only Go can wait. Go's kernel leaves it to the ordinary call.
func (k directKernel) writeAtomically(table reg.Register, w work, declined operand.LabelRef) {
	look, looked, whole := k.newLabel("look"), k.newLabel("looked"), k.newLabel("whole")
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

	locked, present := k.newLabel("locked"), k.newLabel("present")
	k.TESTQ(heldLock, heldLock)
	k.JNZ(locked)
	k.tryLock(declined)
	k.JMP(look)
	k.place(locked)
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

// countAtomically picks a stripe of the count by a hash of the stack's address.
func (k directKernel) countAtomically() {
	stripe, other := k.GP64(), k.GP64()
	k.LEAQ(directScratch, stripe)
	k.SHRQ(u8(11), stripe)
	k.MOVQ(operand.U64(0x9e3779b97f4a7c15), other)
	k.IMULQ(other, stripe)
	k.SHRQ(u8(51), stripe)
	k.MOVWLZX(field(descriptor, "Direct_stripeOffsets"), other.As32())
	k.ANDL(other.As32(), stripe.As32())
	k.ADDQ(field(descriptor, "Direct_count"), stripe)
	k.lockPrefix()
	k.ADDQ(u8(1), at(stripe))
}

// abandon emits the code at which a C kernel resumes after a fault. It frees the
// lock that the kernel may hold, and declines the call.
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
