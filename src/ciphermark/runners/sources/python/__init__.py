"""The Python runner. It imports nothing from ciphermark, and runs on Python 3.9 and later."""
