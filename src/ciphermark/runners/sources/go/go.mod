module ciphermark/runner

go 1.26.0

require (
	github.com/cloudflare/circl v1.6.5
	golang.org/x/crypto v0.62.0
	golang.org/x/crypto/openpgp v0.1.0-deprecated
)

require golang.org/x/sys v0.51.0 // indirect
