"""The operations, and which of them each kind of algorithm has."""

from ciphermark.catalog.model import Kind

SIZED_OPERATIONS = ("encrypt", "decrypt", "roundtrip", "hash", "mac", "sign", "verify")
OPERATIONS = (*SIZED_OPERATIONS, "derive", "encapsulate", "decapsulate", "keygen", "paramgen", "export", "null")

_BOTH_WAYS = ("encrypt", "decrypt")
_KEY_PAIR = ("keygen", "export")

# The everyday operations, the others, and those whose output is random.
_BY_KIND: dict[Kind, tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]] = {
    Kind.AEAD: (_BOTH_WAYS, ("roundtrip", "keygen"), ("keygen",)),
    Kind.CIPHER: (_BOTH_WAYS, ("roundtrip", "keygen"), ("keygen",)),
    Kind.HASH: (("hash",), (), ()),
    Kind.MAC: (("mac",), ("keygen",), ("keygen",)),
    Kind.SIGNATURE: (("sign", "verify"), _KEY_PAIR, ("sign", "keygen")),
    Kind.PUBLIC_KEY_ENCRYPTION: (_BOTH_WAYS, ("roundtrip", *_KEY_PAIR), ("encrypt", "keygen")),
    Kind.KEY_AGREEMENT: (("derive",), _KEY_PAIR, ("keygen",)),
    Kind.KEM: (("encapsulate", "decapsulate"), _KEY_PAIR, ("encapsulate", "keygen")),
    Kind.HYBRID: (_BOTH_WAYS, ("roundtrip",), ()),
    Kind.NULL: (("null",), (), ()),
}


def usual_operations(kind: Kind) -> dict[str, tuple[str, ...]]:
    """The fields of an `Algorithm` that follow from its kind, unless its entry says otherwise."""
    everyday, others, randomised = _BY_KIND[kind]
    return {"operations": everyday + others, "everyday": everyday, "randomised": randomised}
