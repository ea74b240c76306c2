"""The captures, each with its right values."""

import gzip
import json


def text_of(path):
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def right_values(captures, folder):
    expected = json.loads((captures / "expected.json").read_text())
    assert {f"{folder}/{path.name}" for path in (captures / folder).iterdir()} <= expected.keys()
    return {captures / name: values for name, values in expected.items() if name.startswith(f"{folder}/")}
