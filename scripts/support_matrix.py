"""Writes docs/support.md from what each ready library says that it offers. Run `ciphermark setup --all` first."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ciphermark import catalog
from ciphermark.catalog import Algorithm, Kind
from ciphermark.runners.client import Hello
from ciphermark.runners.inventory import offers
from ciphermark.runners.manifest import manifests

PAGE = Path(__file__).resolve().parents[1] / "docs" / "support.md"

# An algorithm belongs to the first family that matches its id, or else has a row of its own.
FAMILIES = {
    "aes-*-gcm": "AES-GCM",
    "aes-*-ocb": "AES-OCB",
    "aes-*-ccm": "AES-CCM",
    "aes-*-xts": "AES-XTS",
    "aes-*": "AES",
    "ascon-[18]*": "Ascon v1.2",
    "sm4-*": "SM4",
    "twofish-*": "Twofish",
    "idea-*": "IDEA",
    "blowfish-*": "Blowfish",
    "3des-*": "3DES",
    "desx-*": "DESX",
    "des-*": "DES",
    "rc2-*": "RC2",
    "sha-[2-5]*": "SHA-2",
    "sha3-*": "SHA-3",
    "blake2?": "BLAKE2",
    "hmac-*": "HMAC",
    "rsa-*-pss": "RSA-PSS",
    "rsa-*-sign": "RSA PKCS#1 signatures",
    "rsa-*-oaep*": "RSA-OAEP",
    "rsa-*-pkcs1": "RSA PKCS#1 encryption",
    "ecdsa-*": "ECDSA",
    "dsa-*": "DSA",
    "ml-dsa-*": "ML-DSA",
    "slh-dsa-*": "SLH-DSA",
    "elgamal-*": "ElGamal",
    "ecdh-*": "ECDH",
    "dh-*": "DH",
    "ml-kem-*": "ML-KEM",
}
GROUPS = {
    "C and C++": ("C", "C++", "Shell"),
    "Python and JavaScript": ("Python", "JavaScript"),
    "Java, C#, Go and Rust": ("Java", "C#", "Go", "Rust"),
}
INTRODUCTION = """\
# What each library offers

`scripts/support_matrix.py` writes this page from the runners' own answers, for the versions below. Other versions
differ: `ciphermark list libraries` shows yours, and `ciphermark info ALGORITHM` names those that offer one algorithm.

A row is a family of the catalog, over its key lengths, modes and parameter sets. `yes` means all of them, `4/6` means
four of the six, and an empty cell means none. An algorithm counts when the library has all its everyday operations,
such as both encrypt and decrypt. Libraries with the same back end are not independent implementations.
"""


def families() -> dict[str, list[Algorithm]]:
    found: dict[str, list[Algorithm]] = {}
    for algorithm in catalog.algorithms().values():
        if algorithm.kind not in (Kind.NULL, Kind.HYBRID) and not algorithm.unmeasurable:
            name = next((name for glob, name in FAMILIES.items() if fnmatchcase(algorithm.id, glob)), algorithm.title)
            found.setdefault(name, []).append(algorithm)
    return found


def cell(hello: Hello, members: Sequence[Algorithm]) -> str:
    offered = [(each, hello.algorithms[each.id]) for each in members if each.id in hello.algorithms]
    count = sum(set(each.everyday) <= set(offer.operations) for each, offer in offered)
    return "yes" if count == len(members) else f"{count}/{len(members)}" if count else ""


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows))


def render(hellos: Mapping[str, Hello]) -> str:
    about = [(name, manifests()[name].language, hello.version, hello.backend) for name, hello in hellos.items()]
    parts = [INTRODUCTION, table(("Library", "Language", "Version", "Back end"), about)]
    for title, languages in GROUPS.items():
        names = [name for name in hellos if manifests()[name].language in languages]
        rows = [(family, *(cell(hellos[name], members) for name in names)) for family, members in families().items()]
        parts += [f"## {title}\n", table(("Family", *names), rows)]
    return "\n".join(parts)


def main() -> None:
    hellos = offers()
    if absent := [name for name in manifests() if name not in hellos]:
        sys.exit(f"The page would leave out {', '.join(absent)}. See: ciphermark list libraries")
    PAGE.write_text(render(hellos), encoding="utf-8")


if __name__ == "__main__":
    main()
