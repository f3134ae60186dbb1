"""Passes one message through a cipher object, with PKCS#7 padding for ECB and CBC."""

from __future__ import annotations

from .adapter import Buffer, Options, Refusal, Rejected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .adapter import Call

    Feed = Callable[[Call, bytes], object]

MODES = ("ecb", "cbc", "cfb", "cfb8", "ofb", "ctr")
_PADDING = [bytes([length]) * length for length in range(17)]


def feeder(options: Options, mode: str, block: int, buffer: Buffer | None, slack: int = 0) -> Feed:
    """Returns `feed(update, message)`.

    Without a buffer, `update(data)` returns its output. With one, `update(data, output)` writes it, into a view that
    is `slack` bytes longer than the data.
    """

    def stream(update: Call, data: bytes) -> bytes | memoryview:
        if buffer is None:
            return update(data)  # type: ignore[no-any-return]
        output = buffer.take(len(data) + slack)
        update(data, output)
        return output[: len(data)]

    def whole_blocks(update: Call, data: bytes) -> object:
        if len(data) % block:
            raise Refusal("without padding, the message must be whole blocks")
        return stream(update, data)

    def pad(update: Call, data: bytes) -> object:
        rest = len(data) % block
        if buffer is None:
            return update(data + _PADDING[block - rest])
        body = len(data) - rest
        output = buffer.take(body + block + slack)
        update(memoryview(data)[:body], output[: body + slack])
        update(bytes(data[body:]) + _PADDING[block - rest], output[body:])
        return output[: body + block]

    def unpad(update: Call, data: bytes) -> object:
        if not data or len(data) % block:
            raise Rejected("the ciphertext is not whole blocks")
        padded = update(data) if buffer is None else stream(update, data)
        length = padded[-1]
        if not 0 < length <= block or padded[-length:] != _PADDING[length]:
            raise Rejected("bad padding")
        return padded[:-length]

    if mode not in ("ecb", "cbc"):
        return stream
    if not options.padding:
        return whole_blocks
    return pad if options.op == "encrypt" else unpad
