#!/usr/bin/env python3
"""Writes power-transformer.glb: an oil-filled substation transformer, 9 m wide, 6 m deep and 7 m high.

Positions are in metres, with z up and the front at -y.
"""
import json
import math
import struct
from collections import defaultdict
from pathlib import Path

COLOURS = {"concrete": 0x3A434F, "tank": 0x77828F, "fins": 0x66717F, "steel": 0x9AA5B4, "dark": 0x252B34,
           "porcelain": 0x8A6F66, "cabinet": 0xBCC4CE}
triangles = defaultdict(list)


def quad(colour, a, b, c, d):
    triangles[colour] += [corners for corners in ((a, b, c), (a, c, d)) if len(set(corners)) == 3]


def box(colour, x, y, z):
    ring = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]
    for near, far in zip(ring, ring[1:] + ring[:1]):
        quad(colour, (*near, z[0]), (*far, z[0]), (*far, z[1]), (*near, z[1]))
    quad(colour, *[(*corner, z[1]) for corner in ring])
    quad(colour, *[(*corner, z[0]) for corner in reversed(ring)])


def cross(a, b):
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(vector):
    return tuple(part / math.hypot(*vector) for part in vector)


def turned(colour, start, direction, profile, facets=10):
    """A solid of revolution. The profile is pairs of distance along the axis and radius."""
    axis = unit(direction)
    across = unit(cross(axis, (0, 1, 0) if abs(axis[1]) < 0.9 else (1, 0, 0)))
    third = cross(axis, across)

    def point(along, radius, facet):
        angle = 2 * math.pi * facet / facets
        return tuple(round(s + a * along + radius * (u * math.cos(angle) + v * math.sin(angle)), 4)
                     for s, a, u, v in zip(start, axis, across, third))

    closed = [(profile[0][0], 0), *profile, (profile[-1][0], 0)]
    for low, high in zip(closed, closed[1:]):
        for facet in range(facets):
            quad(colour, point(*low, facet), point(*low, facet + 1), point(*high, facet + 1), point(*high, facet))


def pipe(colour, start, end, radius, facets=10):
    turned(colour, start, [e - s for s, e in zip(start, end)], [(0, radius), (math.dist(start, end), radius)], facets)


def bushing(foot, lean, length, radius, sheds):
    turret = length * 0.2
    pitch = length * 0.66 / sheds
    top = turret + sheds * pitch
    turned("tank", foot, lean, [(-0.1, radius * 1.3), (turret, radius * 1.15)])
    profile = []
    for shed in range(sheds):
        taper = 1 - 0.3 * shed / sheds
        profile += [(turret + shed * pitch, radius * taper), (turret + (shed + 0.9) * pitch, radius * taper * 0.55)]
    turned("porcelain", foot, lean, profile)
    turned("steel", foot, lean, [(top - 0.05, radius * 0.6), (length * 0.94, radius * 0.6), (length * 0.95, 0.04),
                                 (length, 0.04)])


def radiator(x, side):
    for panel in range(8):
        y = side * (1.62 + panel * 0.145)
        box("fins", (x - 0.5, x + 0.5), (y - 0.035, y + 0.035), (1.0, 3.6))
    for z in (0.95, 3.65):
        pipe("steel", (x, side * 1.2, z), (x, side * 2.7, z), 0.09)
    for z in (1.7, 2.85):
        turned("steel", (x, side * 2.67, z), (0, side, 0), [(0, 0.46), (0.18, 0.46)], 14)
        turned("dark", (x, side * 2.67, z), (0, side, 0), [(0.17, 0.4), (0.19, 0.4)], 14)
        turned("steel", (x, side * 2.67, z), (0, side, 0), [(0.18, 0.12), (0.23, 0.1)])


def transformer():
    box("concrete", (-4.5, 4.5), (-3, 3), (0, 0.25))
    for x in (-2.2, 0, 2.2):
        box("dark", (x - 0.2, x + 0.2), (-1.5, 1.5), (0.25, 0.55))
    box("tank", (-3, 3), (-1.25, 1.25), (0.55, 3.95))
    box("tank", (-3.14, 3.14), (-1.39, 1.39), (3.95, 4.1))
    for z in (1.2, 2.2, 3.2):
        box("tank", (-3.1, 3.1), (-1.35, 1.35), (z, z + 0.16))
    for x in (-2.4, -1.2, 0, 1.2, 2.4):
        radiator(x, 1)
        if abs(x) > 0:
            radiator(x, -1)
    box("cabinet", (-0.45, 0.45), (-1.85, -1.35), (0.9, 2.4))
    box("dark", (-0.01, 0.01), (-1.86, -1.85), (0.95, 2.35))

    for phase in (-1, 0, 1):
        bushing((phase * 1.5 - 0.6, 0.55, 4.1), (phase * 0.2, 0.12, 1), 2.9, 0.28, 10)
        bushing((phase * 0.9 - 0.6, -0.8, 4.1), (0, -0.15, 1), 1.25, 0.18, 4)

    # The conservator on its frame, and the tap changer below it.
    turned("tank", (3.45, -1.7, 5.35), (0, 1, 0), [(0, 0.4), (0.14, 0.65), (3.26, 0.65), (3.4, 0.4)], 16)
    turned("cabinet", (3.45, -1.75, 5.35), (0, 1, 0), [(0, 0.17), (0.06, 0.17)])
    for y in (-1.05, 1.05):
        box("steel", (3.0, 3.9), (y - 0.06, y + 0.06), (4.62, 4.8))
        pipe("steel", (3.05, y, 3.2), (3.85, y, 4.65), 0.05, 6)
        pipe("steel", (3.05, y, 4.0), (3.05, y, 4.65), 0.05, 6)
    pipe("steel", (2.1, 0, 4.05), (2.1, 0, 4.5), 0.07)
    pipe("steel", (2.05, 0, 4.46), (3.3, 0, 4.8), 0.07)
    box("tank", (3.1, 3.85), (-0.7, 0.7), (1.2, 3.1))
    box("cabinet", (3.85, 4.1), (-0.35, 0.35), (1.3, 2.2))

    for y in (-0.25, 0.25):
        pipe("steel", (-3.3, y, 0.25), (-3.3, y, 4.7), 0.03, 6)
    for rung in range(11):
        pipe("steel", (-3.3, -0.25, 0.6 + rung * 0.33), (-3.3, 0.25, 0.6 + rung * 0.33), 0.02, 4)


def write_glb(path):
    data = b""
    views, accessors, primitives, materials = [], [], [], []

    def add(packed, **accessor):
        nonlocal data
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        accessors.append({"bufferView": len(views) - 1, **accessor})
        data += packed + b"\0" * (-len(packed) % 4)
        return len(accessors) - 1

    for name, faces in triangles.items():
        numbers = {}
        indices = [numbers.setdefault((x, z, -y), len(numbers)) for face in faces for x, y, z in face]  # glTF's y is up.
        positions = add(b"".join(struct.pack("<3f", *point) for point in numbers), componentType=5126, type="VEC3",
                        count=len(numbers), min=list(map(min, zip(*numbers))), max=list(map(max, zip(*numbers))))
        corners = add(struct.pack(f"<{len(indices)}H", *indices), componentType=5123, type="SCALAR", count=len(indices))
        primitives.append({"attributes": {"POSITION": positions}, "indices": corners, "material": len(materials)})
        linear = [round(((part / 255 + 0.055) / 1.055) ** 2.4, 4) for part in COLOURS[name].to_bytes(3, "big")]
        materials.append({"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*linear, 1], "metallicFactor": 0}})

    text = json.dumps({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                       "nodes": [{"name": path.stem, "mesh": 0}], "meshes": [{"primitives": primitives}],
                       "materials": materials, "accessors": accessors, "bufferViews": views,
                       "buffers": [{"byteLength": len(data)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


transformer()
write_glb(Path(__file__).with_suffix(".glb"))
