"""Small files in the published layouts. Their answers come from hashlib and cryptography, called directly."""

import hashlib
import hmac

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM

KEY, IV, MESSAGE = bytes(range(16)), bytes(range(16, 32)), b"two blocks of sixteen bytes each"


def encrypted(key, mode):
    return Cipher(algorithms.AES(key), mode).encryptor().update(MESSAGE)


def record(**fields):
    lines = (f"{name} = {value.hex() if isinstance(value, bytes) else value}\n" for name, value in fields.items())
    return "".join(lines) + "\n"


def cbc(header="# CAVS 11.1\n# AESVS MMT test data for CBC\n"):
    short, long = (encrypted(key, modes.CBC(IV)) for key in (KEY, KEY + IV))
    return (
        f"{header}\n[ENCRYPT]\n\n"
        + record(COUNT=0, KEY=KEY, IV=IV, PLAINTEXT=MESSAGE, CIPHERTEXT=short)
        + "[DECRYPT]\n\n"
        + record(COUNT=0, KEY=KEY + IV, IV=IV, CIPHERTEXT=long, PLAINTEXT=MESSAGE)
    )


def gcm_decrypt():
    """Two good records, a forged one, and one each with a short tag and a long IV."""

    def one(count, message, nonce=IV[:12], tag_bytes=16, forged=False):
        sealed = AESGCM(KEY).encrypt(nonce, message, b"header")
        tag = bytes(16) if forged else sealed[-16:][:tag_bytes]
        fields = record(Count=count, Key=KEY, IV=nonce, CT=sealed[:-16], AAD=b"header", Tag=tag)
        return fields[:-1] + ("FAIL\n\n" if forged else record(PT=message))

    return (
        "# CAVS 14.0\n# GCM Decrypt with keysize 128 test information\n\n[Keylen = 128]\n[IVlen = 96]\n\n"
        + one(0, b"")
        + one(1, MESSAGE, forged=True)
        + one(2, MESSAGE)
        + one(3, MESSAGE, tag_bytes=12)
        + one(4, MESSAGE, nonce=IV)
    )


def ccm():
    sealed = AESCCM(KEY).encrypt(IV[:12], MESSAGE, b"")
    header = '# CAVS 11.0\n# "CCM-VNT" information\n\nAlen = 0\nPlen = 32\nTlen = 16\n\n[Nlen = 12]\n\n'
    return header + record(Key=KEY) + record(Count=0, Nonce=IV[:12], Adata="00", Payload=MESSAGE, CT=sealed)


def xts_by_sector():
    sealed = encrypted(KEY + IV, modes.XTS(b"\x02\x01" + bytes(14)))
    fields = {"Key": KEY + IV, "DataUnitSeqNumber": 258, "PT": MESSAGE, "CT": sealed}
    header = "# CAVS 11.0\n# XTSGen information\n[ENCRYPT]\n"
    return header + record(COUNT=1, DataUnitLen=256, **fields) + record(COUNT=2, DataUnitLen=250, **fields)


def sha256():
    return (
        '# CAVS 11.0\n# "SHA-256 ShortMsg" information\n\n[L = 32]\n\n'
        + record(Len=0, Msg="00", MD=hashlib.sha256(b"").digest())
        + record(Len=8, Msg="00", MD=hashlib.sha256(b"\0").digest())
        + record(Len=5, Msg="f8", MD=bytes(32))
    )


def hmac_by_length():
    def section(name, kept):
        tag = hmac.digest(KEY, MESSAGE, name)
        return f"[L={len(tag)}]\n\n" + record(Count=0, Klen=16, Tlen=kept, Key=KEY, Msg=MESSAGE, Mac=tag[:kept])

    return "# CAVS 11.0\n# HMAC information\n\n" + section("sha1", 10) + section("sha224", 28) + section("sha512", 64)


def lwc():
    """Sound in layout only."""
    return record(Count=1, Key=KEY, Nonce=IV, PT="", AD="", CT=bytes(16))


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
