"""The one place where dataclasses become plain JSON and back."""

from __future__ import annotations

import dataclasses
import enum
import functools
import json
import operator
import typing
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Callable, TypeVar

MAX_RESULT_MIB = 256  # the longest stress, a day, leaves about 30 MiB of telemetry from eight GPUs
UNPUBLISHED = {"is_published": False}  # as a field's metadata, this keeps the field out of JSON
_SCALARS = frozenset((str, int, float, bool, type(None)))
T = TypeVar("T")
_Decoder = Callable[[Any], Any]


class Shared(dict[str, Any]):
    """A JSON object that many documents hold, and that nobody changes. `from_json` decodes it only once."""

    decoded: Any = None
    origin: Shared | None = None  # the one that it is a changed copy of. What they both hold is decoded once too
    changed: Iterable[str] = ()  # the keys in which it differs from that one


def read_json(path: Path) -> Any:
    """Read a JSON file. Raises ValueError if it is not JSON, or is too large to read."""
    if path.stat().st_size > MAX_RESULT_MIB << 20:
        raise ValueError(f"it is over {MAX_RESULT_MIB} MiB")
    try:
        return json.loads(path.read_bytes())
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def to_json(value: Any) -> Any:
    """Turn dataclasses, enums and tuples into plain JSON data, without the fields that are marked UNPUBLISHED."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, (tuple, list)):
        return [item if type(item) in _SCALARS else to_json(item) for item in value]
    if hasattr(value, "__dataclass_fields__"):
        value = _encoder(value.__class__)(value)
    if isinstance(value, dict):
        return {key: item if type(item) in _SCALARS else to_json(item) for key, item in value.items()}
    return value


def dump_json(value: Any) -> str:
    """Return the JSON text of `to_json(value)`, without building that copy first."""
    converted: dict[int, Any] = {}  # hundreds of metrics share a few components

    def convert(item: Any) -> Any:
        key = id(item)
        if key not in converted:
            converted[key] = _encoder(item.__class__)(item)
        return converted[key]

    return json.dumps(value, default=convert, check_circular=False)


def published_fields(kind: Any) -> list[dataclasses.Field[Any]]:
    return [field for field in dataclasses.fields(kind) if field.metadata != UNPUBLISHED]


@functools.cache
def _encoder(kind: Any) -> Callable[[Any], Any]:
    """Return a function that converts one enum or dataclass, but not what it holds."""
    if issubclass(kind, enum.Enum):
        return operator.attrgetter("value")
    names = [field.name for field in published_fields(kind)]
    values_of = operator.attrgetter(*names, "__class__")  # the extra one makes it return a tuple, and zip drops it
    if getattr(kind, "omits_none", False):
        return lambda value: {name: item for name, item in zip(names, values_of(value)) if item is not None}
    return lambda value: dict(zip(names, values_of(value)))


def from_json(kind: type[T], data: Any) -> T:
    """Rebuild a dataclass. Unknown keys are dropped and missing ones take their default, so old runs keep opening."""
    decode = _decoder(typing.cast(Any, kind))
    return typing.cast(T, decode(data) if decode else data)


def prepare_decoders(*kinds: Any) -> None:
    """Do now what the first `from_json` of each kind would, so that processes which are forked later need not."""
    for kind in kinds:
        _decoder(kind)


@functools.cache
def _decoder(kind: Any) -> _Decoder | None:
    """Return the function that rebuilds values of this type, or None where JSON's own form is already right."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is tuple:
        item = _decoder(arguments[0])
        return tuple if item is None else lambda data: tuple(map(item, data))
    if type(None) in arguments:
        present = _decoder(arguments[0])
        return None if present is None else lambda data: None if data is None else present(data)
    if dataclasses.is_dataclass(kind):
        return _dataclass_decoder(kind)
    if isinstance(kind, enum.EnumMeta):
        return kind
    return None


def _holds(hint: Any, kind: Any) -> bool:
    return hint is kind or any(_holds(argument, kind) for argument in typing.get_args(hint))


def _dataclass_decoder(kind: Any) -> _Decoder:
    # A field that holds the class itself must look its decoder up later, once this one exists.
    decoders: dict[str, _Decoder | None] = {
        name: functools.partial(from_json, hint) if _holds(hint, kind) else _decoder(hint)
        for name, hint in typing.get_type_hints(kind).items()
    }
    nested = [(at, to) for at, to in enumerate(decoders.values()) if to]
    values_of = operator.itemgetter(*decoders) if len(decoders) > 1 else lambda data: [data[name] for name in decoders]

    def decode(data: Any) -> Any:
        if type(data) is Shared:
            if data.decoded is None:
                data.decoded = decode(dict(data)) if data.origin is None else derive(data, data.origin)
            return data.decoded
        if not isinstance(data, dict):
            raise TypeError(f"{kind.__name__} must be an object")
        try:
            values = list(values_of(data))
        except KeyError:  # the absent fields take their defaults
            return kind(**{name: to(data[name]) if to else data[name] for name, to in decoders.items() if name in data})
        for at, to in nested:
            values[at] = to(values[at])
        return kind(*values)

    def derive(data: Shared, origin: Shared) -> Any:
        """Do as `dataclasses.replace`, which would be slow for a GPU's dozens of fields."""
        fields = vars(decode(origin)).copy()
        for name in data.changed:
            if name in decoders:
                to = decoders[name]
                fields[name] = to(data[name]) if to else data[name]
        value = object.__new__(kind)
        object.__setattr__(value, "__dict__", fields)
        return value

    return decode
