"""Converts keys, signatures and ciphertexts between the encodings of docs/protocol.md.

`keys` is "der" or "fields", and `format` is "der" or "plain". Malformed data raises ValueError.
"""

from collections.abc import Iterable

from ciphermark.catalog import der
from ciphermark.catalog.key_forms import KEY_FORMS, Fields
from ciphermark.catalog.model import Algorithm

_LENGTH_BYTES = 4
_TWO_NUMBER_SIGNATURES = ("dsa-", "ecdsa-", "sm2-sign")
_SM2_WIDTH = 32  # Of a coordinate, and of the SM3 digest C3.
_UNCOMPRESSED = b"\4"


def pack(fields: Iterable[bytes]) -> bytes:
    return b"".join(len(field).to_bytes(_LENGTH_BYTES) + field for field in fields)


def unpack(data: bytes) -> tuple[bytes, ...]:
    fields, end = [], 0
    while end < len(data):
        start = end + _LENGTH_BYTES
        end = start + int.from_bytes(data[end:start])
        if end > len(data):
            raise ValueError("a field is cut short")
        fields.append(data[start:end])
    return tuple(fields)


def _is_der(encoding: str, other: str) -> bool:
    if encoding not in ("der", other):
        raise ValueError(f"the encoding {encoding!r} is neither der nor {other}")
    return encoding == "der"


def _check_count(fields: Fields, count: int) -> None:
    if len(fields) != count:
        raise ValueError(f"the key has {len(fields)} fields, not {count}")


def encode_private(algorithm: Algorithm, fields: Fields, keys: str) -> bytes:
    form = KEY_FORMS[algorithm.key_type]
    _check_count(fields, form.public_fields + form.secret_fields)
    if not _is_der(keys, "fields"):
        return pack(fields)
    return der.sequence(der.integer(b"\0"), form.identifier(fields), der.octets(form.private_key(fields)))


def encode_public(algorithm: Algorithm, fields: Fields, keys: str) -> bytes:
    form = KEY_FORMS[algorithm.key_type]
    _check_count(fields, form.public_fields)
    if not _is_der(keys, "fields"):
        return pack(fields)
    return der.sequence(form.identifier(fields), der.bits(form.public_key(fields)))


def decode_public(algorithm: Algorithm, data: bytes, keys: str) -> tuple[bytes, ...]:
    """The public fields, spelled so that equal keys compare equal."""
    form = KEY_FORMS[algorithm.key_type]
    if _is_der(keys, "fields"):
        identifier, key = der.read_sequence(data, 2)
        oid, *parameters = der.read_sequence(identifier, 1, 2)
        fields = form.read_public(oid, b"".join(parameters), der.read_bits(key))
    else:
        fields = unpack(data)
    _check_count(fields, form.public_fields)
    return tuple(form.normalise(fields, algorithm.public_key_bytes))


def from_plain(algorithm: Algorithm, data: bytes, format: str) -> bytes:
    """A plain signature or ciphertext in an adapter's format. Most have only one form, and come back unchanged."""
    if not _is_der(format, "plain"):
        return data
    if algorithm.id.startswith(_TWO_NUMBER_SIGNATURES):
        if len(data) != algorithm.output_bytes:
            raise ValueError(f"the signature has {len(data)} bytes, not {algorithm.output_bytes}")
        return der.sequence(der.integer(data[: len(data) // 2]), der.integer(data[len(data) // 2 :]))
    if algorithm.id == "sm2-encrypt":
        body = data[1 + 3 * _SM2_WIDTH :]
        if not body or not data.startswith(_UNCOMPRESSED):
            raise ValueError("the SM2 ciphertext is not an uncompressed point, a digest and a message")
        x, y, digest = (data[start : start + _SM2_WIDTH] for start in range(1, 3 * _SM2_WIDTH, _SM2_WIDTH))
        return der.sequence(der.integer(x), der.integer(y), der.octets(digest), der.octets(body))
    return data


def _widened(element: bytes, width: int) -> bytes:
    magnitude = der.read_integer(element)
    if len(magnitude) > width:
        raise ValueError(f"a number is wider than {width} bytes")
    return magnitude.rjust(width, b"\0")


def to_plain(algorithm: Algorithm, data: bytes, format: str) -> bytes:
    """The inverse of `from_plain`."""
    if not _is_der(format, "plain"):
        return data
    if algorithm.id.startswith(_TWO_NUMBER_SIGNATURES):
        return b"".join(_widened(element, algorithm.output_bytes // 2) for element in der.read_sequence(data, 2))
    if algorithm.id == "sm2-encrypt":
        x, y, *strings = der.read_sequence(data, 4)
        digest, body = (der.read(der.OCTET_STRING, element) for element in strings)
        if len(digest) != _SM2_WIDTH:
            raise ValueError(f"the SM2 ciphertext's digest has {len(digest)} bytes, not {_SM2_WIDTH}")
        return _UNCOMPRESSED + _widened(x, _SM2_WIDTH) + _widened(y, _SM2_WIDTH) + digest + body
    return data
