"""Records of signatures to verify and of key agreements. Their sections and fields name the algorithm."""

import re

from ciphermark import catalog
from ciphermark.catalog import Algorithm, Kind
from ciphermark.vectors.clues import Clues
from ciphermark.vectors.model import Call, Form, Skip
from ciphermark.vectors.records import Record
from ciphermark.vectors.symmetric import RecordReader

CURVE_HASHES = {"p256": "sha256", "p384": "sha384", "secp256k1": "sha256"}
DSA_ORDER_BYTES = 32
PSS_SALT_BYTES = 32
NIST_MESSAGE_BYTES = 128
USUAL_EXPONENTS = range(65537, 2**31)  # Libraries refuse others on principle, and not all in the same way.
OTHER_HASH = "the hash is not the one that the catalog fixes"


def ecdsa(record: Record) -> list[Form]:
    algorithm = _on_curve("ecdsa", record)
    if _section_hash(record) != CURVE_HASHES[algorithm.key_type]:
        raise Skip(OTHER_HASH)
    width = algorithm.output_bytes // 2
    point = b"\4" + _joined(record, width, "qx", "qy")
    return _verify(record, algorithm, (point,), record.hex("msg"), _joined(record, width, "r", "s"))


def dsa(record: Record) -> list[Form]:
    public = tuple(map(record.magnitude, "pqgy"))
    algorithm = _known(f"dsa-{8 * len(public[0])}")
    if len(public[1]) != DSA_ORDER_BYTES:
        raise Skip(f"q is not of {8 * DSA_ORDER_BYTES} bits")
    if _section_hash(record) != "sha256":
        raise Skip(OTHER_HASH)
    return _verify(record, algorithm, public, record.hex("msg"), _joined(record, DSA_ORDER_BYTES, "r", "s"))


def rsa(clues: Clues) -> RecordReader:
    chosen = clues.chosen(Kind.SIGNATURE)
    if clues.says(r"9\.31"):
        raise Skip("X9.31 signatures are not in the catalog")
    if clues.says("pss"):
        scheme = "pss"
    elif clues.says(r"1\.5|(ver|gen)15"):
        scheme = "pkcs1-sign"
    elif chosen.startswith("rsa-"):
        scheme = chosen.split("-", 2)[2]
    else:
        raise clues.unnamed(Kind.SIGNATURE)

    def read(record: Record) -> list[Form]:
        public = record.magnitude("n"), record.magnitude("e")
        algorithm = _known(f"rsa-{8 * len(public[0])}-{scheme}")
        if record.text("shaalg").replace("-", "") != "sha256":
            raise Skip(OTHER_HASH)
        if scheme == "pss" and len(record.optional_hex("saltval")) != PSS_SALT_BYTES:
            raise Skip(f"the record gives no salt of {PSS_SALT_BYTES} bytes")
        if int.from_bytes(public[1]) not in USUAL_EXPONENTS:
            raise Skip("the public exponent is under 65537 or over 31 bits")
        # Some of NIST's files write the message as a number, without its leading zeros.
        message = record.magnitude("msg").rjust(NIST_MESSAGE_BYTES, b"\0") if clues.from_nist else record.hex("msg")
        return _verify(record, algorithm, public, message, _joined(record, algorithm.output_bytes, "s"))

    return read


def ecdh(record: Record) -> list[Form]:
    algorithm = _on_curve("ecdh", record)
    width = algorithm.output_bytes
    ours = b"\4" + _joined(record, width, "qiutx", "qiuty"), _joined(record, width, "diut")
    theirs = (b"\4" + _joined(record, width, "qcavsx", "qcavsy"),)
    return [Form(algorithm, (Call("derive", _joined(record, width, "ziut"), private=ours, public=theirs),))]


def x25519(record: Record) -> list[Form]:
    algorithm = _known("x25519")
    scalar, theirs, secret = map(record.hex, ("input_scalar", "input_u", "output_u"))
    if {len(scalar), len(theirs), len(secret)} != {algorithm.output_bytes}:
        raise Skip("the keys are not those of X25519")
    # The record lacks our public key, which plays no part in the agreement: any point can fill its place.
    return [Form(algorithm, (Call("derive", secret, private=(theirs, scalar), public=(theirs,)),))]


def dh(_record: Record) -> list[Form]:
    raise Skip("the catalog's Diffie-Hellman takes no group from a file")


def _known(name: str) -> Algorithm:
    if name not in catalog.algorithms():
        raise Skip(f"{name} is not in the catalog")
    return catalog.algorithms()[name]


def _on_curve(scheme: str, record: Record) -> Algorithm:
    curve = re.search(r"\b([pkb]-\d{3}|secp\d{3}k1)\b", record.section)
    if curve is None:
        raise record.fault("is under no [section] that names a curve")
    return _known(f"{scheme}-{curve[0].replace('-', '')}")


def _section_hash(record: Record) -> str:
    return record.section.rpartition(",")[2].replace("-", "")


def _joined(record: Record, width: int, *names: str) -> bytes:
    """Numbers at full width."""
    numbers = [record.magnitude(name) for name in names]
    if max(map(len, numbers)) > width:
        raise Skip("a number is too wide for its encoding")
    return b"".join(number.rjust(width, b"\0") for number in numbers)


def _verify(
    record: Record, algorithm: Algorithm, public: tuple[bytes, ...], message: bytes, signature: bytes
) -> list[Form]:
    expected = None if record.must_be_rejected else b"\1"
    return [Form(algorithm, (Call("verify", expected, input=message, extra=signature, public=public),))]
