"""Walks over street files, each checked against the streets that the files were written from."""

import itertools
import json
import math
import pickle
import random
import subprocess
from xml.etree import ElementTree

import networkx
import pandas
import pytest

from treewise import InputError, NoSolution, graph


def metres(line):
    """By chords through the sphere, which is not how the library measures."""
    points = [
        (math.cos(y) * math.cos(x), math.cos(y) * math.sin(x), math.sin(y))
        for x, y in (map(math.radians, point) for point in line)
    ]
    return sum(2 * 6371008.8 * math.asin(math.dist(*p) / 2) for p in itertools.pairwise(points))


def wkt(line):
    return f"LINESTRING ({', '.join(f'{x} {y}' for x, y in line)})"


def town(seed, side=6):
    """Streets with a bend each. The rim is two-way, so that most can be reached."""
    draw, streets = random.Random(seed), []
    for ends in networkx.grid_2d_graph(side, side).edges:
        (a, b), (c, d) = draw.sample(ends, 2)
        first, last = (-70 + a / 1000, -33 + b / 1000), (-70 + c / 1000, -33 + d / 1000)
        bend = tuple((p + q) / 2 + draw.random() / 9000 for p, q in zip(first, last, strict=True))
        is_rim = {a, c} <= {0} or {a, c} <= {side - 1} or {b, d} <= {0} or {b, d} <= {side - 1}
        streets.append(
            {
                "u": 100 + a * side + b,
                "v": 100 + c * side + d,
                "line": [first, bend, last],
                "length": round(metres([first, bend, last]), 3),
                "oneway": not is_rim and draw.random() < 0.3,
                "name": f"Avenue {a}" if a == c else f"Street <{b}> & Co",
            }
        )
    return streets


def like_osmnx(streets):
    made = networkx.MultiDiGraph(crs="epsg:4326")
    for street in streets:
        for step in (1,) if street["oneway"] else (1, -1):
            (u, v), line = (street["u"], street["v"])[::step], street["line"][::step]
            made.add_node(u, x=line[0][0], y=line[0][1])
            made.add_node(v, x=line[-1][0], y=line[-1][1])
            tags = {key: street[key] for key in ("length", "oneway", "name")}
            made.add_edge(u, v, osmid=7, geometry=wkt(line), **tags)
    return made


def like_pyrosm(streets):
    """Each street once, with OpenStreetMap's values; some one-way streets are drawn backward."""
    rows = []
    for index, street in enumerate(streets):
        step = -1 if street["oneway"] and index % 2 else 1
        u, v = (street["u"], street["v"])[::step]
        oneway = {1: "yes", -1: "-1"}[step] if street["oneway"] else [None, "no"][index % 2]
        line = wkt(street["line"][::step])
        rows.append([2, street["name"], oneway, line, u, v, street["length"]])
    columns = ["lanes", "name", "oneway", "geometry", "u", "v", "length"]
    return pandas.DataFrame(rows, columns=columns)


def geojson(lines):
    features = [
        {
            "type": "Feature",
            "properties": tags,
            "geometry": {"type": "LineString", "coordinates": c},
        }
        for c, tags in lines
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}, indent=1)


def check(streets, positions, length, both_ways=False):
    """Follows the track alone: no wrong-way step, every street covered, the length as stated."""
    lines = [tuple(positions[at : at + 3]) for at in range(0, len(positions) - 1, 2)]
    legal = set()
    for street in streets:
        ways = {tuple(street["line"][::step]) for step in ((1,) if street["oneway"] else (1, -1))}
        assert ways <= set(lines) if both_ways else ways & set(lines)
        legal |= ways
    assert set(lines) <= legal
    assert float(length) == pytest.approx(metres(positions), abs=0.05)


def command(*arguments, status=0):
    done = subprocess.run(
        ["treewise", "graph", "postman", *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("seed", [1, 2])
def test_every_export_of_a_town_gives_a_legal_walk_of_one_length(seed, tmp_path):
    streets = town(seed)
    made, table = like_osmnx(streets), like_pyrosm(streets)
    networkx.write_graphml(made, tmp_path / "town.graphml")
    networkx.to_pandas_edgelist(made, "u", "v").to_csv(tmp_path / "osmnx.csv", index=False)
    table.to_csv(tmp_path / "pyrosm.csv", index=False)
    table.drop(columns="length").to_csv(tmp_path / "measured.csv", sep=";", index=False)
    lines = [(street["line"], {"oneway": street["oneway"]}) for street in streets]
    twice = lines + [(line[::-1], tags) for line, tags in lines if not tags["oneway"]]
    (tmp_path / "once.geojson").write_text(geojson(lines))
    (tmp_path / "twice.json").write_text("\ufeff" + geojson(twice))
    sources = [made, made.edges(data=True), table, table.set_index(["u", "v"]), *tmp_path.iterdir()]
    walks = [graph.postman(source) for source in sources]
    for walk in walks:
        check(streets, walk.positions(), walk.length)
        assert walk.optimal and walk.length == walks[0].length == walk.lower_bound
    assert set(walks[0].walk) == set(made)
    swept = graph.postman(made, both_ways=True)
    check(streets, swept.positions(), swept.length, both_ways=True)
    on_foot = networkx.Graph((s["u"], s["v"], {"length": s["length"]}) for s in streets)
    assert graph.postman(made, undirected=True).length == graph.postman(on_foot).length


def test_the_command_writes_routes_turns_and_maps(tmp_path):
    streets, path = town(1), tmp_path / "town.csv"
    like_pyrosm(streets).to_csv(path, index=False)
    gpx, line, page = (tmp_path / name for name in ("a.gpx", "a.geojson", "a.html"))
    options = [path, "--from", "-33.0001,-70.0001", "--to", "any"]
    found = json.loads(command(*options, "--route", gpx, "--picture", page, "--turns", "--json"))
    points = ElementTree.parse(gpx).iter("{http://www.topografix.com/GPX/1/1}trkpt")
    track = [(float(point.get("lon")), float(point.get("lat"))) for point in points]
    check(streets, track, found["length"])
    assert found["walk"][0] == "100" and track[0] == (-70, -33)
    assert sum(leg["length"] for leg in found["turns"]) == pytest.approx(found["length"])
    assert "Start on " in page.read_text() and "repeated" in page.read_text()
    assert command(*options, "--route", line).startswith("length: ")
    feature = json.loads(line.read_text())["features"][0]
    assert list(map(tuple, feature["geometry"]["coordinates"])) == track

    walk = graph.postman(path, (-33, -70), end="any")
    walk.save(tmp_path / "b.gpx")
    assert (tmp_path / "b.gpx").read_text() == gpx.read_text()
    assert pickle.loads(pickle.dumps(walk)) == walk and "No walk is shorter" in walk.explain().svg()
    assert "within 10 km" in command(path, "--from", "-70,-33", status=2)


def test_turns_go_by_the_compass_and_lines_meet_in_their_middles(tmp_path):
    path = tmp_path / "cross.geojson"
    lines = [
        ([[0, 0], [0, 0.001], [0, 0.002]], {"name": "North Road", "oneway": "yes", "length": 10}),
        ([[0, 0.002], [0.001, 0.002], [0.001, 0.001]], {"name": "Crescent", "length": 7}),
        ([[0.001, 0.001], [0, 0.001], [-0.001, 0.001]], {"name": "West Road", "length": 4}),
        ([[-0.001, 0.001], [-0.001, 0], [0, 0]], {"name": "Back Lane", "length": 1}),
    ]
    path.write_text(geojson(lines))
    assert [str(leg) for leg in graph.postman(path, "0,0").turns()] == [
        "Start on North Road (10)",
        "Turn right onto Crescent (7)",
        "Turn right onto West Road (4)",
        "Turn left onto Back Lane (1)",
    ]
    with pytest.raises(InputError, match="would replace"):
        graph.postman(path).save(path)


def test_what_is_out_of_reach_is_named_and_reported(tmp_path):
    path = tmp_path / "stub.csv"
    path.write_text("u,v,length,One Way\n9,1,50,yes\n1,2,1,no\n2,3,2,yes\n3,1,3,yes\n")
    assert "--reachable" in command(path, status=1)
    assert "left out: 9 -> 1 (50)" in command(path, "--reachable")
    with pytest.raises(NoSolution, match="reachable=True"):
        graph.postman(path)
    walk = graph.postman(path, reachable=True)
    assert (walk.length, walk.left_out, walk.left_out_length) == (6, [0], 50)
    assert graph.postman(path, 9, end=2).length == 57
    assert "Out of reach" in walk.explain().svg()
    with pytest.raises(InputError, match="two-way"):
        graph.euler(path)
    with pytest.raises(InputError, match="twice"):
        graph.postman(graph.read(path))


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("a a\na b\nb a\n", 3),
        ("Source,Target,Type\na,b,Undirected\nb,c,Directed\nc,a,Undirected\n", 3),
        ("u,v,oneway\na,b,no\nb,a,no\nb,c,no\nc,b,no\nc,a,no\na,c,no\n", 3),
        ("u,v,length,oneway\na,b,1,no\nb,a,5,no\n", 6),
        ("u,v,oneway,junction\na,b,,roundabout\nb,c,,\nc,a,,\na,c,yes,\n", 5),
        ("u,v,length,oneway,required\na,b,1,no,0\nb,a,1,no,1\nb,c,9,no,0\n", 2),
        ("u,v,length,oneway,optional\na,b,1,no,no\nb,c,9,no,yes\n", 2),
        ('u,v,oneway,wkt\na,b,no,"MULTILINESTRING Z ((500 0 1,503 4 1),(503 4 1,503 5 2))"\n', 12),
    ],
)
def test_columns_are_obeyed(text, length, tmp_path):
    (tmp_path / "streets").write_text(text)
    assert graph.postman(tmp_path / "streets").length == length


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("u,v,oneway\na,b,no\nb,c,maybe\n", "line 3.*maybe"),
        ('u,v,geometry\na,b,"LINESTRING (0 0, 1 1)"\nb,c,\n', "line 3.*neither"),
        ("u,v,oneway\na,b,reversible\n", "line 2.*drop"),
        ("u,v,required\na,b,1\nb,a,\n", "line 3.*required"),
        ('u,v,geometry\na,b,"LINESTRING (0 0, 1"\n', "line 2.*cut short"),
        ('u,v,geometry\na,b,"MULTILINESTRING ((0 0, 1 1), (2 2, 3 3))"\n', "do not join"),
        (
            'u,v,time,oneway,wkt\na,b,1,0,"LINESTRING(0 0,1 1)"\nb,a,2,0,"LINESTRING(1 1,0 0)"\n',
            "line 3.*other direction",
        ),
        ('{"type": "LineString", "coordinates": [[0, 0]]}', "two or more"),
        ('{"type": "FeatureCollection", "features": [{"geometry": null}]}', "not valid GeoJSON"),
    ],
)
def test_what_is_not_understood_is_refused(text, cause, tmp_path):
    (tmp_path / "streets").write_text(text)
    with pytest.raises(InputError, match=cause):
        graph.postman(tmp_path / "streets")


def test_an_error_in_attributes_names_the_edge():
    with pytest.raises(InputError, match=r"the edge \('b', 'c'\).*maybe"):
        graph.postman([("a", "b", {"oneway": True}), ("b", "c", {"oneway": "maybe"})])
