"""Just enough DER (X.690) for keys, signatures and SM2 ciphertexts. Malformed data raises ValueError."""

INTEGER = 0x02
BIT_STRING = 0x03
OCTET_STRING = 0x04
NULL = 0x05
OID = 0x06
SEQUENCE = 0x30


def write(tag: int, content: bytes = b"") -> bytes:
    if len(content) < 0x80:
        return bytes([tag, len(content)]) + content
    length = unsigned(len(content))
    return bytes([tag, 0x80 | len(length)]) + length + content


def unsigned(number: int) -> bytes:
    """Big-endian, with no leading zeros."""
    return number.to_bytes((number.bit_length() + 7) // 8)


def integer(magnitude: bytes) -> bytes:
    number = int.from_bytes(magnitude)
    return write(INTEGER, number.to_bytes(number.bit_length() // 8 + 1))


def sequence(*elements: bytes) -> bytes:
    return write(SEQUENCE, b"".join(elements))


def octets(content: bytes) -> bytes:
    return write(OCTET_STRING, content)


def bits(content: bytes) -> bytes:
    return write(BIT_STRING, b"\0" + content)


def oid(dotted: str) -> bytes:
    first, second, *rest = map(int, dotted.split("."))
    content = bytearray()
    for arc in (40 * first + second, *rest):
        content += bytes(0x80 | (arc >> shift) & 0x7F for shift in range((arc.bit_length() - 1) // 7 * 7, 0, -7))
        content.append(arc & 0x7F)
    return write(OID, bytes(content))


def _bounds(data: bytes) -> tuple[int, int]:
    """Where the first element's content starts and ends."""
    if len(data) < 2:
        raise ValueError("a DER element is cut short")
    if data[1] == 0x80:
        raise ValueError("a DER element has no definite length")
    start = 2 if data[1] < 0x80 else 2 + data[1] - 0x80
    end = start + (data[1] if data[1] < 0x80 else int.from_bytes(data[2:start]))
    if end > len(data):
        raise ValueError("a DER element is cut short")
    return start, end


def read(tag: int, element: bytes) -> bytes:
    """The content of exactly one element with this tag."""
    start, end = _bounds(element)
    if element[0] != tag:
        raise ValueError(f"expected DER tag {tag:#04x}, found {element[0]:#04x}")
    if end != len(element):
        raise ValueError("bytes follow the DER element")
    return element[start:]


def read_sequence(element: bytes, least: int, most: int | None = None) -> list[bytes]:
    """The whole elements inside a sequence: exactly `least` of them, or up to `most`."""
    content, elements = read(SEQUENCE, element), []
    while content:
        _, end = _bounds(content)
        elements.append(content[:end])
        content = content[end:]
    if not least <= len(elements) <= (most or least):
        raise ValueError(f"a DER sequence has {len(elements)} elements where {least} were expected")
    return elements


def read_integer(element: bytes) -> bytes:
    """The magnitude, with no leading zeros."""
    content = read(INTEGER, element)
    if not content or content[0] & 0x80:
        raise ValueError("a DER integer is empty or negative")
    return content.lstrip(b"\0")


def read_bits(element: bytes) -> bytes:
    content = read(BIT_STRING, element)
    if not content.startswith(b"\0"):
        raise ValueError("a DER bit string does not hold whole bytes")
    return content[1:]
