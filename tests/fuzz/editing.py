"""An input read as edits that keep MessagePack well formed. Changed bytes seldom do."""

import copy
import math

import atheris
import msgspec
import numpy as np

MOST_EDITS = 12
DROPPED = ...
REALS = [0.0, -1.0, 0.5, 5e-324, 2.0**63, 1e308, -1e308, math.inf, -math.inf, math.nan]
SCALARS = {
    bool: [False, True],
    int: [0, 1, 2, 3, 4, -1, 2**31 - 1, 2**63 - 1, 2**64 - 1, -(2**63)],
    float: REALS,
    str: ["", "row", "many", "wide", "##SEQUENCE##"],
    type(None): [bytes(1 << 16), b"\xff" * (1 << 16)],  # As a HyperLogLog's registers.
}


def edited(originals, data):
    choices = atheris.FuzzedDataProvider(data)
    tree = msgspec.msgpack.decode(choices.PickValueInList(originals))
    spots = list(places(tree))
    for _ in range(min(choices.remaining_bytes() // 4, MOST_EDITS)):
        holder, key, value = choices.PickValueInList(spots)
        match choices.ConsumeIntInRange(0, 7):
            case 0:
                new = DROPPED
            case 1:  # A copy, lest it hold itself.
                new = copy.deepcopy(choices.PickValueInList(spots)[2])
            case _:
                new = changed(value, choices)
        holder[key] = new
    return msgspec.msgpack.encode(swept(tree))


def places(tree):
    if isinstance(tree, dict | list):
        for key in tree if isinstance(tree, dict) else range(len(tree)):
            yield tree, key, tree[key]
            yield from places(tree[key])


def swept(tree):
    if isinstance(tree, dict):
        return {key: swept(value) for key, value in tree.items() if value is not DROPPED}
    if isinstance(tree, list):
        return [swept(value) for value in tree if value is not DROPPED]
    return tree


def changed(value, choices):
    if isinstance(value, list):
        return copy.deepcopy(value + value[-1:])
    if isinstance(value, bytes):  # Mostly arrays.
        return np.array([choices.PickValueInList(REALS) for _ in value[7::8]]).tobytes()
    return choices.PickValueInList(SCALARS.get(type(value), [None]))
