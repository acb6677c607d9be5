package keyformat

import (
	"hash"
	"unicode/utf8"
	"unsafe"
)

const (
	// wordStep is the most bytes of text that are taken at a time. They end fewer words than
	// that, and make at most stepBytes of words and spaces.
	wordStep  = 1024
	stepBytes = 2 * wordStep
	// bytesPerWindow is the room for words, for each window that a cutter has room for.
	bytesPerWindow = 8
)

// wordCutter writes out a text's words in lower case, with a space after each. Its windows are
// overlapping slices of that.
type wordCutter struct {
	n       int
	text    []byte
	windows []string
	long    longWindows

	// starts has the offsets in text of the whole words that later windows will need, and then
	// that of the next word, which may be under way.
	starts    [2 * wordStep]int
	whole     int
	hasWindow bool // whether this text has had one

	begun [utf8.UTFMax]byte // a character whose other bytes are in the next piece
	held  int
}

func (w *wordCutter) reset(n int, newHash func() hash.Hash) {
	w.long = longWindows{newHash: newHash}
	w.n, w.text, w.windows = n, w.text[:0], w.windows[:0]
	w.starts[0], w.whole, w.hasWindow, w.held = 0, 0, false, 0
}

func (w *wordCutter) drop(room int) {
	w.windows = w.windows[:0]
	w.long.drop()
	gone, starts := w.starts[0], w.starts[:w.whole+1]
	if (len(w.text)-gone)/bytesPerWindow > room/2 {
		gone = len(w.text) - 1 // which stays, since it may be a space that no window ends with
		for i := 0; i < len(starts) && starts[i] < gone; i++ {
			w.long.extend(i, w.text[starts[i]:gone])
		}
	}
	w.text = w.text[:copy(w.text, w.text[gone:])]
	for i := range starts {
		starts[i] = max(0, starts[i]-gone)
	}
}

func (w *wordCutter) cut(text []byte, room int) (rest []byte) {
	for len(text) > 0 {
		if len(w.windows)+wordStep > room || len(w.text)/bytesPerWindow > room {
			break
		}
		if cap(w.text)-len(w.text) < stepBytes { // the windows so far keep the old memory
			w.text = append(make([]byte, 0, 2*len(w.text)+4*stepBytes), w.text...)
		}
		step := text[:min(len(text), wordStep)]
		text = text[len(step):]
		if w.held > 0 {
			step = w.finishCharacter(step)
		}
		for len(step) > 0 {
			step = w.takeOthers(w.takeASCII(step))
		}
		w.collect()
	}
	return text
}

// asciiInWords has a space for a byte that separates words, and otherwise the byte in lower case.
var asciiInWords = func() (table [utf8.RuneSelf]byte) {
	for i := range table {
		if table[i] = lowerASCII[i]; table[i]-'a' >= 26 && table[i]-'0' >= 10 {
			table[i] = ' '
		}
	}
	return table
}()

// takeASCII takes the text up to its first other byte. Where words end is hard to predict, so it
// always stores a byte and a start, and only chooses whether to move past them.
func (w *wordCutter) takeASCII(text []byte) (rest []byte) {
	out, length, whole := w.text[:cap(w.text)], len(w.text), uint(w.whole)
	wasInWord := 0
	if length > w.starts[whole] {
		wasInWord = 1
	}
	starts, i := &w.starts, 0
	for ; i < len(text) && text[i] < utf8.RuneSelf; i++ {
		c := asciiInWords[text[i]]
		isInWord := (int(c) + 0xff - ' ') >> 8
		out[length] = c
		length += isInWord | wasInWord
		starts[(whole+1)%uint(len(starts))] = length
		whole += uint(wasInWord &^ isInWord)
		wasInWord = isInWord
	}
	w.text, w.whole = out[:length], int(whole)
	return text[i:]
}

// takeOthers takes the text up to its first byte of ASCII.
func (w *wordCutter) takeOthers(text []byte) (rest []byte) {
	for len(text) > 0 && text[0] >= utf8.RuneSelf {
		r, size := utf8.DecodeRune(text)
		if size == 1 && !utf8.FullRune(text) {
			w.held = copy(w.begun[:], text)
			return nil
		}
		w.take(r)
		text = text[size:]
	}
	return text
}

// finishCharacter takes the rest of the character that the last piece began.
func (w *wordCutter) finishCharacter(text []byte) (rest []byte) {
	held := w.held
	character := w.begun[:held+copy(w.begun[held:], text)]
	if w.held = 0; !utf8.FullRune(character) {
		w.held = len(character)
		return nil
	}
	r, size := utf8.DecodeRune(character)
	w.take(r)
	return text[max(0, size-held):] // if it is broken, all that was held separates words
}

func (w *wordCutter) take(r rune) {
	c := characterOf(r)
	if c.classes&inWord == 0 {
		w.endWord()
	}
	if c.classes&(inWord|wholeWord) != 0 {
		w.text = utf8.AppendRune(w.text, r+c.toLower)
	}
	if c.classes&wholeWord != 0 {
		w.endWord()
	}
}

// endWord ends the word that is under way, if one is.
func (w *wordCutter) endWord() {
	if len(w.text) > w.starts[w.whole] {
		w.text = append(w.text, ' ')
		w.whole++
		w.starts[w.whole] = len(w.text)
	}
}

// collect makes the windows of the whole words, and keeps the words that later windows share.
func (w *wordCutter) collect() {
	count := w.whole - w.n + 1
	if count <= 0 {
		return
	}
	text, windows, i := w.view(), w.windows, 0
	for ; i < count && w.long.open > 0; i++ {
		w.long.end(w.text[:w.starts[i+w.n]-1])
	}
	for ; i < count; i++ {
		windows = append(windows, text[w.starts[i]:w.starts[i+w.n]-1])
	}
	copy(w.starts[:], w.starts[count:w.whole+1])
	w.windows, w.whole, w.hasWindow = windows, w.n-1, true
}

func (w *wordCutter) view() string { return unsafe.String(unsafe.SliceData(w.text), len(w.text)) }

func (w *wordCutter) end() {
	w.endWord()
	w.collect()
	switch {
	case w.hasWindow || w.whole == 0:
	case w.long.open > 0:
		w.long.end(w.text[:len(w.text)-1])
	default:
		w.windows = append(w.windows, w.view()[w.starts[0]:len(w.text)-1])
	}
	w.long.open = 0
	w.starts[0], w.whole, w.hasWindow, w.held = len(w.text), 0, false, 0
}
