#!/usr/bin/env python3
"""Writes seeded cases of containment, overlap and signed distance, with answers from GEOS (shapely).

usage: regions.py COUNT SEED > regions.jsonl
"""
import json
import random
import sys

import shapely
from oracle import BOUNDED, CONCAVE, UNBOUNDED, core, place, plane, random_body

# GEOS rounds with polygons, so a rounded case counts only if this much more or less would not change it.
DOUBT = 1e-3
FAR = 1024


def blocks(rng):
    """Tiles, or children whose sides lie along the lattice and its diagonals, so that GEOS joins them exactly."""
    body = {"position": [rng.randint(-4, 4) / 2 for _ in "xy"], "degrees": rng.choice((0, 90, 180))}
    if rng.random() < 0.5:
        share = rng.choice((0.5, 0.9))
        cells = [[x, y] for x in range(-3, 3) for y in range(-3, 3) if rng.random() < share]
        return {**body, "kind": "tiles", "cells": cells}
    children = []
    for _ in range(rng.randint(2, 7)):
        width, height = rng.randint(1, 4), rng.randint(1, 4)
        box, wedge = [[0, 0], [width, 0], [width, height], [0, height]], [[0, 0], [width, 0], [0, width]]
        at, degrees = [rng.randint(-2, 2) for _ in "xy"], rng.choice((0, 90, 180, 270))
        children.append({"kind": "polygon", "points": rng.choice((box, wedge)), "position": at, "degrees": degrees})
    return {**body, "kind": "compound", "children": children}


def figure(body, reach):
    """The body's core. An endless one is cut off at `reach`."""
    if body["kind"] in UNBOUNDED:
        (x, y), (nx, ny) = plane(body)
        ends = [(x + ny * far, y - nx * far) for far in (reach, -reach)]
        behind = [(px - nx * reach, py - ny * reach) for px, py in reversed(ends)]
        return shapely.LineString(ends) if body["kind"] == "line" else shapely.Polygon(ends + behind)
    if body["kind"] == "tiles":
        rings = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in body["cells"]]
    elif body["kind"] == "compound":
        rings = [place(child, child["points"]) for child in body["children"]]
    else:
        return core(body)
    return shapely.union_all([shapely.Polygon(place(body, ring)) for ring in rings])


def grown(body, by=0.0):
    radius = body.get("radius", 0)
    return figure(body, FAR).buffer(radius + by, 256) if radius else figure(body, FAR)


def sure(answers):
    return answers[0] if len(set(answers)) == 1 else None


def case(rng):
    lattice = rng.random() < 0.7

    def body(families, scale):
        family = rng.choice(families)
        made = blocks(rng) if family == "blocks" else random_body(rng, family, lattice, scale, 0)
        return {**made, "radius": rng.choice((0.25, 0.5, 0.7))} if rng.random() < 0.12 else made

    a = body(BOUNDED + UNBOUNDED + 2 * CONCAVE + 6 * ["blocks"], 1)
    b = body(BOUNDED + CONCAVE + ["segment", "point", "blocks"], rng.choice((1, 0.5, 0.25)))
    if rng.random() < 0.03 and a["kind"] not in UNBOUNDED:
        b = a
    versions = [(grown(a, one), grown(b, other)) for one in (-DOUBT, DOUBT) for other in (-DOUBT, DOUBT)]
    # GEOS rounds the points where a line crosses itself, and may then misplace it.
    if not all(it.is_simple for it in versions[0]):
        return case(rng)
    outer = grown(a)
    outline = outer.boundary if outer.area else outer
    points = []
    for _ in range(4):
        x, y = (rng.randint(-8, 8) / 2 if lattice else round(rng.uniform(-4, 4), 3) for _ in "xy")
        point = shapely.Point(x, y)
        sign = 0 if outline.intersects(point) else -1 if outer.intersects(point) else 1
        points.append([x, y, sign * outline.distance(point), sign])
    return {
        "a": a,
        "b": b,
        "contains": sure([one.covers(other) for one, other in versions]),
        "overlaps": sure([one.relate_pattern(other, "T********") for one, other in versions]),
        "points": points,
        "tolerance": DOUBT if a.get("radius") else 1e-9,
    }


if __name__ == "__main__":
    generator = random.Random(int(sys.argv[2]))
    for _ in range(int(sys.argv[1])):
        print(json.dumps(case(generator), separators=(",", ":")))
