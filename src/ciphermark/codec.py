"""Frozen dataclasses to and from JSON values, checked against their annotations."""

import dataclasses
import functools
import math
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

T = TypeVar("T")
Decoder = Callable[[Any], Any]


def to_data(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: to_data(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, tuple | list):
        return [to_data(item) for item in value]
    if isinstance(value, Mapping):
        return {name: to_data(item) for name, item in value.items()}
    return value


def from_data(shape: type[T], data: Any) -> T:
    """Raises ValueError, naming the field. Names that the dataclass lacks are passed over."""
    decoded: T = _decoder(typing.cast(Any, shape))(data)
    return decoded


def _require(holds: bool, value: Any, wanted: str) -> Any:
    if not holds:
        raise ValueError(f"{str(value)[:40]!r} is not {wanted}")
    return value


def _are_numbers(values: list[Any], shape: type) -> bool:
    kinds = {int} if shape is int else {int, float}
    return set(map(type, values)) <= kinds and all(map((2.0**63).__gt__, map(abs, values)))


@functools.cache
def _decoder(shape: Any) -> Decoder:
    origin, arguments = typing.get_origin(shape), typing.get_args(shape)
    if shape is Any:
        return lambda value: value
    if shape is float:
        return lambda value: _require(_are_numbers([value], float) and math.isfinite(value), value, "a number")
    if shape is int:
        return lambda value: _require(_are_numbers([value], int), value, "a whole number")
    if shape in (str, bool):
        return lambda value: _require(type(value) is shape, value, "text" if shape is str else "true or false")
    if origin is Literal:
        return lambda value: _require(value in arguments, value, f"one of {arguments}")
    if origin in (types.UnionType, typing.Union):
        present = _decoder(arguments[0])
        return lambda value: None if value is None else present(value)
    if origin is tuple:
        return _tuple_decoder(arguments[0])
    if origin is Mapping:
        item = _decoder(arguments[1])
        return lambda value: {k: item(v) for k, v in _require(type(value) is dict, value, "an object").items()}
    return _dataclass_decoder(shape)


def _tuple_decoder(shape: Any) -> Decoder:
    if shape in (int, float):  # Samples come by the million, so they are checked a column at a time.
        return lambda value: tuple(_require(type(value) is list and _are_numbers(value, shape), value, "numbers"))
    item = _decoder(shape)
    return lambda value: tuple(map(item, _require(type(value) is list, value, "a list")))


def _dataclass_decoder(shape: Any) -> Decoder:
    decoders = {name: _decoder(hint) for name, hint in typing.get_type_hints(shape).items()}

    def decode(value: Any) -> Any:
        fields = {}
        for name, item in _require(type(value) is dict, value, "an object").items():
            if name in decoders:
                try:
                    fields[name] = decoders[name](item)
                except ValueError as error:
                    raise ValueError(f"{name}: {error}") from None
        try:
            return shape(**fields)
        except TypeError as error:
            raise ValueError(str(error).partition("() ")[2]) from None

    return decode
