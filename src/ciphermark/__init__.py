"""Checked, repeatable benchmarks of cryptographic libraries. The public functions are in `ciphermark.api`."""

__version__ = "1.0.0"
