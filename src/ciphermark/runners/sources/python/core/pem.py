"""The little of PEM and DER that key files need."""

from __future__ import annotations

from base64 import b64decode, b64encode


def to_pem(label: str, der: bytes) -> bytes:
    text = b64encode(der).decode()
    lines = [text[at : at + 64] for at in range(0, len(text), 64)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()


def from_pem(pem: bytes) -> bytes:
    return b64decode(pem.split(b"-----")[2])


def _element(tag: int, body: bytes) -> bytes:
    length = len(body).to_bytes(max(1, (len(body).bit_length() + 7) // 8), "big")
    return bytes([tag] if len(body) < 0x80 else [tag, 0x80 | len(length)]) + length + body


def _split_element(der: bytes) -> tuple[bytes, bytes]:
    """The first element's body, and what follows the element."""
    start = 2 if der[1] < 0x80 else 2 + der[1] - 0x80
    end = start + (der[1] if der[1] < 0x80 else int.from_bytes(der[2:start], "big"))
    return der[start:end], der[end:]


def to_sequence(numbers: list[int]) -> bytes:
    return _element(0x30, b"".join(_element(2, n.to_bytes(n.bit_length() // 8 + 1, "big")) for n in numbers))


def from_sequence(der: bytes) -> list[int]:
    rest, _ = _split_element(der)
    numbers = []
    while rest:
        body, rest = _split_element(rest)
        numbers.append(int.from_bytes(body, "big"))
    return numbers
