// Package owntools times whole 16 KiB messages with Go's own benchmark tool.
package owntools

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"testing"
)

const size = 16384

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func BenchmarkGCM(b *testing.B) {
	aead := must(cipher.NewGCM(must(aes.NewCipher(make([]byte, 16)))))
	nonce, message, out := make([]byte, 12), make([]byte, size), make([]byte, 0, size+aead.Overhead())
	for b.Loop() {
		aead.Seal(out, nonce, message, nil)
	}
}

func BenchmarkCTR(b *testing.B) {
	block := must(aes.NewCipher(make([]byte, 16)))
	iv, message, out := make([]byte, 16), make([]byte, size), make([]byte, size)
	for b.Loop() {
		cipher.NewCTR(block, iv).XORKeyStream(out, message)
	}
}

func BenchmarkSHA256(b *testing.B) {
	message := make([]byte, size)
	for b.Loop() {
		sha256.Sum256(message)
	}
}
