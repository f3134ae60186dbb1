package core

import (
	"crypto/cipher"
	"crypto/rand"
)

// RandomKey is symmetric `keygen`. Go libraries all leave that to crypto/rand.
func RandomKey(options Options) Task {
	return Task{Call: func(m *Message) ([]byte, error) {
		key := m.Buffer(options.Bytes)
		_, err := rand.Read(key)
		return key, err
	}}
}

// AEAD serves any implementation of Go's standard AEAD interface.
func AEAD(load func(key []byte) (cipher.AEAD, error)) Algorithm {
	return Algorithm{Operations: Operations{
		"encrypt": Bulk(Keyed(load, func(aead cipher.AEAD, m *Message) ([]byte, error) {
			return aead.Seal(m.Buffer(len(m.Input) + aead.Overhead())[:0], m.Nonce, m.Input, m.Extra), nil
		})),
		"decrypt": Bulk(Keyed(load, func(aead cipher.AEAD, m *Message) ([]byte, error) {
			return RejectOnError(aead.Open(m.Buffer(len(m.Input))[:0], m.Nonce, m.Input, m.Extra))
		})),
		"keygen": RandomKey,
	}}
}

// Agreement is `derive`: its key holds our private key and the peer's public key.
func Agreement[Private, Public any](
	private func([]byte) (Private, error),
	public func([]byte) (Public, error),
	derive func(Private, Public, *Message) ([]byte, error),
) Operation {
	type pair struct {
		ours   Private
		theirs Public
	}
	load := FromFields(2, func(fields [][]byte) (keys pair, err error) {
		if keys.ours, err = private(fields[0]); err == nil {
			keys.theirs, err = public(fields[1])
		}
		return keys, err
	})
	return Keyed(load, func(keys pair, m *Message) ([]byte, error) { return derive(keys.ours, keys.theirs, m) })
}
