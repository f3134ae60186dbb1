"""The protocol's encoding of keys: byte strings, each after its length."""

from __future__ import annotations

from .adapter import Refusal


def join_fields(*fields: bytes) -> bytes:
    return b"".join(len(field).to_bytes(4, "big") + field for field in fields)


def split_fields(data: bytes) -> list[bytes]:
    fields = []
    start = 0
    while start < len(data):
        end = start + 4 + int.from_bytes(data[start : start + 4], "big")
        if end > len(data):
            raise Refusal("a field of the key is cut short")
        fields.append(data[start + 4 : end])
        start = end
    return fields


def join_numbers(*numbers: int) -> bytes:
    return join_fields(*(number.to_bytes((number.bit_length() + 7) // 8, "big") for number in numbers))


def split_numbers(data: bytes) -> list[int]:
    return [int.from_bytes(field, "big") for field in split_fields(data)]
