package core

import (
	"fmt"
	"os"
	"slices"
)

// cursor goes round a list without a division.
type cursor struct {
	items [][]byte
	index int
}

// advance puts the next item in slot. Most lists have one item, which is there from the start.
func (c *cursor) advance(slot *[]byte) {
	if len(c.items) == 1 {
		return
	}
	*slot = c.items[c.index]
	if c.index++; c.index == len(c.items) {
		c.index = 0
	}
}

// worker is one thread's share of a job.
type worker struct {
	task                         Task
	key                          []byte
	message                      Message
	keys, nonces, inputs, extras cursor
	inputFrom, keyFrom           *worker
	rekey                        bool
	keyBytes, chunk              int
	calls                        uint64
	output, joined               []byte
	// unencoded is set while the last output exists only as the library's objects.
	unencoded bool
}

// bind returns a copy of w that works on task, with its buffer in memory and, unless every call does it, its key set up.
func (w worker) bind(task Task, room int) (_ *worker, err error) {
	if task.SetKey == nil {
		task.SetKey = func([]byte) error { return nil }
	}
	w.task, w.key = task, w.keys.items[0]
	w.message = Message{Nonce: w.nonces.items[0], Input: w.inputs.items[0], Extra: w.extras.items[0]}
	if w.message.buffer, err = allocate(room); err != nil {
		return nil, err
	}
	for page := 0; page < room; page += os.Getpagesize() {
		w.message.buffer[page] = 0
	}
	if !w.rekey {
		err = task.SetKey(w.key)
	}
	return &w, err
}

func (w *worker) call() (err error) {
	w.calls++
	m := &w.message
	w.nonces.advance(&m.Nonce)
	w.inputs.advance(&m.Input)
	w.extras.advance(&m.Extra)
	if w.rekey {
		if err = w.setNextKey(); err != nil {
			return err
		}
	}
	if w.inputFrom != nil {
		if m.Input, err = w.inputFrom.supply(); err != nil {
			return err
		}
	}
	if w.chunk > 0 {
		return w.callInChunks()
	}
	w.output, err = w.task.Call(m)
	w.unencoded = w.task.Encode != nil && err == nil
	return err
}

func (w *worker) setNextKey() error {
	if w.keyFrom == nil {
		w.keys.advance(&w.key)
		return w.task.SetKey(w.key)
	}
	secret, err := w.keyFrom.supply()
	if err != nil {
		return err
	}
	if len(secret) < w.keyBytes {
		return fmt.Errorf("key_from gave %d bytes, fewer than %d", len(secret), w.keyBytes)
	}
	return w.task.SetKey(secret[:w.keyBytes])
}

func (w *worker) callInChunks() error {
	w.output, w.joined = nil, w.joined[:0]
	whole := w.message.Input
	defer func() { w.message.Input = whole }()
	for piece := range slices.Chunk(whole, w.chunk) {
		w.message.Input = piece
		output, err := w.task.Call(&w.message)
		if err != nil {
			return err
		}
		w.joined = append(w.joined, output...)
	}
	w.output = w.joined
	return nil
}

// supply makes a call for the job that this one is a source of.
func (w *worker) supply() ([]byte, error) {
	if err := w.call(); err != nil {
		return nil, err
	}
	return w.lastOutput()
}

func (w *worker) lastOutput() (_ []byte, err error) {
	if w.unencoded {
		w.output, err = w.task.Encode()
		w.unencoded = err != nil
	}
	return w.output, err
}

// forget wipes the last output, so that a call that does nothing cannot pass for the one before.
func (w *worker) forget() {
	if w == nil {
		return
	}
	clear(w.output)
	w.output, w.unencoded = nil, false
	w.inputFrom.forget()
	w.keyFrom.forget()
}
