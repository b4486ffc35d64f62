from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from mirwatch_query.figures.network import Edge, Node, network
from mirwatch_query.figures.scatter import Point, scatter
from mirwatch_query.figures.years import years

names = st.lists(st.text("miR-21 W<&\"'", min_size=1, max_size=40), max_size=40, unique=True)
values = st.integers(-(10**6), 10**6).map(lambda number: number / 1000)


@given(names, st.randoms(use_true_random=False), st.sampled_from([330, 1080]))
def test_a_networks_nodes_lie_inside_it_and_apart(names, rng, width):
    pairs = list(combinations(names, 2))
    edges = [Edge(*pair) for pair in rng.sample(pairs, min(len(pairs), rng.randint(0, 60)))]

    figure = etree.fromstring(network(list(map(Node, names)), edges, "A network", width))

    rectangles = figure.findall("{*}g/{*}rect[@class='ground']")
    boxes = [[float(each.get(key)) for key in ("x", "y", "width", "height")] for each in rectangles]
    assert len(boxes) == len(names)
    for x, y, across, down in boxes:
        assert 0 <= x <= width - across
        assert 0 <= y <= float(figure.get("height")) - down
    for (x, y, across, down), (x2, y2, across2, down2) in combinations(boxes, 2):
        assert x + across <= x2 or x2 + across2 <= x or y + down <= y2 or y2 + down2 <= y


@given(st.lists(st.tuples(values, values), min_size=1, max_size=20))
def test_a_scatter_plot_holds_every_point_in_its_order(places):
    points = [Point("<b>", x, y, "mirna", "/?a&b", "A point") for x, y in places]

    figure = etree.fromstring(scatter(points, "Across", "Up", 600))

    dots = [(float(x.get("cx")), float(x.get("cy"))) for x in figure.iter("{*}circle")][::-1]
    assert all(0 < x < 600 and 0 < y < float(figure.get("height")) for x, y in dots)
    for (first, dot), (second, other) in combinations(zip(places, dots, strict=True), 2):
        assert (first[0] - second[0]) * (dot[0] - other[0]) >= 0
        assert (first[1] - second[1]) * (dot[1] - other[1]) <= 0


@pytest.mark.parametrize(
    ("papers", "bars", "notes"),
    [
        ({1952: 1, 1993: 1, 2004: 9, 2012: 30}, [2004, 2012], {"1952-2003": "2 dated before 2004"}),
        ({2010: 9, 2012: 30, 2099: 1}, [2010, 2012], {"2013-2099": "1 dated after 2012"}),
        ({2002: 1, 2012: 2}, [2002, 2012], {}),
    ],
)
def test_a_stray_year_is_noted_and_does_not_stretch_the_chart(papers, bars, notes):
    span = range(min(papers), max(papers) + 1)
    rows = [{"year": x, "papers": papers.get(x, 0), "field_papers": papers.get(x, 0)} for x in span]

    figure = etree.fromstring(years(rows, "{}-{}".format, 600))

    assert [x.get("href") for x in figure.iterfind("{*}a[{*}rect]")] == [f"{x}-{x}" for x in bars]
    assert {x.get("href"): x[1].text for x in figure.iterfind("{*}a[{*}text]")} == notes
