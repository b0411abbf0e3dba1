package interp

import (
	"hash/maphash"

	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// signer hashes all that a call's outcome depends on. It reads numbers and never addresses: the address of an object
// that has been collected may come back as another's, and results would then depend on when the collector ran.
type signer struct {
	*Engine
	hash uint64
	// isOfEntry is set once it has seen something that only the current entry point has.
	isOfEntry bool
}

func (f *Frame) signature(callee *value.Option, args *value.Object, known *taint.Facts) (hash uint64, isOfEntry bool) {
	s := signer{Engine: f.Engine}
	for _, v := range args.Contents() {
		s.steps -= len(v) / optionsPerStep
		s.number(len(v))
		for i := range v {
			s.option(&v[i])
		}
	}
	for _, name := range args.Order {
		s.text(name)
	}
	s.object(callee.Object.Outer)
	s.object(callee.Self)
	s.number(int(value.TruthOf(f.IsGuessing())))
	s.text(known.Tool())
	s.add(known.Hash())
	return s.hash, s.isOfEntry
}

func (s *signer) add(next uint64) {
	s.hash = (s.hash ^ next + 1) * 0x9e3779b97f4a7c15
	s.hash ^= s.hash >> 31
}

func (s *signer) number(n int) { s.add(uint64(n)) }

func (s *signer) text(text string) {
	const bytesPerStep = 1024
	s.steps -= len(text) / bytesPerStep
	s.add(maphash.String(s.seed, text))
}

func (s *signer) object(o *value.Object) {
	if o == nil {
		s.number(-1)
		return
	}
	s.number(o.ID)
	s.number(o.Version)
	s.isOfEntry = s.isOfEntry || !s.isShared(o)
}

func (s *signer) option(o *value.Option) {
	s.number(int(o.Kind)<<8 | int(o.Truth))
	s.text(o.Text)
	s.object(o.Object)
	s.object(o.Self)
	if o.Kind == value.Function && o.Object.Keys.Is(value.Record) {
		s.object(o.Object.Keys[0].Object) // what partial has fixed in a copy of the closure
	}
	if o.Taint != nil {
		state := o.Taint.State
		state.Input = nil
		s.add(maphash.Comparable(s.seed, state))
		s.number(o.Taint.Input.ID())
		s.isOfEntry = s.isOfEntry || o.Taint.Input.Origin.Entry != 0
	}
}
