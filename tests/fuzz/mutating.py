"""Mutations that keep MessagePack well formed. Changed bytes seldom get past its decoder."""

import math
import random

import atheris
import msgspec
import numpy as np

REALS = 0.0, -1.0, 0.5, 5e-324, 2.0**63, 1e308, -1e308, math.inf, -math.inf, math.nan
SCALARS = {
    bool: (False, True),
    int: (0, 1, 2, 3, 4, -1, 2**31 - 1, 2**63 - 1, 2**64 - 1, -(2**63)),
    float: REALS,
    str: ("", "row", "many", "wide", "##SEQUENCE##"),
    type(None): (bytes(1 << 16), b"\xff" * (1 << 16)),  # As a HyperLogLog's registers.
}


def mutate_msgpack(data, max_size, seed):
    dice = random.Random(seed)
    try:
        tree = msgspec.msgpack.decode(data)
        holder, key = dice.choice(list(places(tree)))
    except (msgspec.DecodeError, ValueError, TypeError, IndexError, RecursionError):
        return atheris.Mutate(data, max_size)
    match dice.randrange(8):
        case 0:
            return atheris.Mutate(data, max_size)
        case 1:
            del holder[key]
        case 2:
            donor, other = dice.choice(list(places(msgspec.msgpack.decode(data))))
            holder[key] = donor[other]
        case _:
            holder[key] = changed(holder[key], dice)
    return msgspec.msgpack.encode(tree)[:max_size]


def places(tree):
    if isinstance(tree, dict | list):
        for key in tree if isinstance(tree, dict) else range(len(tree)):
            yield tree, key
            yield from places(tree[key])


def changed(value, dice):
    if isinstance(value, list):
        return value + value[-1:]
    if isinstance(value, bytes):  # Mostly arrays.
        return np.array(dice.choices(REALS, k=len(value) // 8)).tobytes()
    return dice.choice(SCALARS.get(type(value), [None]))
