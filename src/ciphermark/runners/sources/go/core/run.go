package core

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// epoch lets the loop use time.Since, which reads only the monotonic clock.
var epoch = time.Now()

// race is what the workers of one `run` share.
type race struct {
	calls, laps uint64
	keep        bool
	over        atomic.Bool
}

// record is what one worker did in a race.
type record struct {
	start, end time.Duration
	laps       []time.Duration
	kept       [][]byte
	err        error
}

func (s *session) run(r request) (reply, error) {
	workers := s.job(r, "job").workers
	shared := &race{calls: r.number("n", 1), laps: 1, keep: r.has("keep")}
	if r.has("laps") {
		shared.laps = r.number("laps", 1)
	}
	tail := r.sizeOr("tail", 0, 0)
	var keepIn string
	if shared.keep {
		if keepIn = r.name("keep"); len(workers) > 1 {
			return reply{}, errors.New("keep needs a job with one worker")
		}
	}
	for _, w := range workers {
		w.forget()
	}
	if os.Getenv("GOMAXPROCS") == "" {
		// The engine pins and unpins a running process. Left alone, Go takes a second to notice.
		runtime.SetDefaultGOMAXPROCS()
	}

	records := shared.hold(workers)
	if failed := slices.IndexFunc(records, func(done record) bool { return done.err != nil }); failed >= 0 {
		return reply{}, records[failed].err
	}
	if shared.keep {
		s.lists[keepIn] = append(s.lists[keepIn], records[0].kept...)
	}
	result := summarise(workers, records)
	if r.has("tail") {
		fields, err := tails(workers, tail)
		return reply{result.fields + fields, result.payload}, err
	}
	return result, nil
}

func (shared *race) hold(workers []*worker) []record {
	if len(workers) == 1 {
		return []record{shared.loop(workers[0])}
	}
	records := make([]record, len(workers))
	var ready, finished sync.WaitGroup
	ready.Add(len(workers))
	for index, w := range workers {
		finished.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			ready.Done()
			ready.Wait()
			records[index] = shared.loop(w)
		})
	}
	finished.Wait()
	return records
}

// loop is the only place where the library is called and timed.
func (shared *race) loop(w *worker) (done record) {
	defer shared.over.Store(true)
	defer catch(&done.err)
	done.laps = make([]time.Duration, 0, min(shared.laps, 1<<16))
	for lap := range shared.laps {
		start := time.Since(epoch)
		for range shared.calls {
			if done.err = w.call(); done.err != nil {
				return done
			}
		}
		done.end = time.Since(epoch)
		done.laps = append(done.laps, done.end-start)
		if lap == 0 {
			done.start = start
		}
		if shared.keep {
			output, err := w.lastOutput()
			done.kept, done.err = append(done.kept, bytes.Clone(output)), err
		}
		if done.err != nil || shared.over.Load() {
			break
		}
	}
	return done
}

func summarise(workers []*worker, records []record) reply {
	start, end := records[0].start, records[0].end
	counts := make([]string, len(workers))
	var laps []byte
	for index, done := range records {
		start, end = min(start, done.start), max(end, done.end)
		counts[index] = strconv.FormatUint(workers[index].calls, 10)
		for _, lap := range done.laps {
			laps = append(strconv.AppendInt(laps, lap.Nanoseconds(), 10), ' ')
		}
	}
	return reply{fmt.Sprintf(" wall=%d count=%s", (end - start).Nanoseconds(), strings.Join(counts, ",")), laps[:len(laps)-1]}
}

func tails(workers []*worker, length int) (string, error) {
	ends := make([]string, len(workers))
	for index, w := range workers {
		output, err := w.lastOutput()
		if err != nil {
			return "", err
		}
		ends[index] = hex.EncodeToString(output[max(0, len(output)-length):])
	}
	return fmt.Sprintf(" size=%d tail=%s", len(workers[0].output), strings.Join(ends, ",")), nil
}
