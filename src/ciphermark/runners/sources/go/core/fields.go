package core

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const lengthBytes = 4

// Join encodes byte strings as the protocol's fields.
func Join(fields ...[]byte) []byte {
	var joined []byte
	for _, field := range fields {
		joined = append(binary.BigEndian.AppendUint32(joined, uint32(len(field))), field...)
	}
	return joined
}

// KeyPair is the output of `keygen`: the private key, which repeats the public fields, and the public key.
func KeyPair(public [][]byte, secret ...[]byte) []byte {
	publicKey := Join(public...)
	return Join(append(Join(public...), Join(secret...)...), publicKey)
}

// FromFields makes a key loader for keys of exactly count fields.
func FromFields[K any](count int, load func([][]byte) (K, error)) func([]byte) (K, error) {
	return func(encoded []byte) (none K, _ error) {
		fields := make([][]byte, 0, count)
		for len(encoded) > 0 {
			if len(encoded) < lengthBytes || uint64(binary.BigEndian.Uint32(encoded)) > uint64(len(encoded)-lengthBytes) {
				return none, errors.New("a field of the key is cut short")
			}
			end := lengthBytes + int(binary.BigEndian.Uint32(encoded))
			fields, encoded = append(fields, encoded[lengthBytes:end:end]), encoded[end:]
		}
		if len(fields) != count {
			return none, fmt.Errorf("the key has %d fields, not %d", len(fields), count)
		}
		return load(fields)
	}
}

// FromField makes a key loader that needs only one of a key's count fields.
func FromField[K any](index, count int, load func([]byte) (K, error)) func([]byte) (K, error) {
	return FromFields(count, func(fields [][]byte) (K, error) { return load(fields[index]) })
}
