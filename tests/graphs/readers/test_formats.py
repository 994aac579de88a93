import gzip
import io
import json
import textwrap

import networkx as nx
import pytest
import scipy.io

from engine import InputError
from tests.graphs.readers.reading import lengths, links, read, told

NAMES = ["007", "NA", "1e3", "<img src=x onerror=alert(1)>", "=1+1", "**a**", "猫 & co", "alone"]


def saved(write):
    def save(graph):
        write(graph, file := io.BytesIO())
        return file.getvalue()

    return save


WRITERS = {
    "graphml": saved(nx.write_graphml),
    "gexf": saved(nx.write_gexf),
    "gml": saved(nx.write_gml),
    "links": lambda graph: json.dumps(nx.node_link_data(graph, edges="links")).encode(),
    "edges": lambda graph: json.dumps(nx.node_link_data(graph, edges="edges")).encode(),
    "cytoscape": lambda graph: json.dumps(nx.cytoscape_data(graph)).encode(),
    "pajek": saved(nx.write_pajek),
}


def sample(kind=nx.Graph):
    graph = kind()
    for number, name in enumerate(NAMES):
        graph.add_node(name, group=f"g{number % 2}", size=str(number / 2))
    graph.add_weighted_edges_from((NAMES[n], NAMES[n // 2], float(n)) for n in range(1, 6))
    graph.add_edge(NAMES[6], NAMES[0], weight=3.0)
    return graph


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("name", WRITERS)
def test_what_networkx_writes_is_known_by_its_content(name, kind):
    theirs = sample(kind)
    graph = read(gzip.compress(WRITERS[name](theirs)), length_column="weight")
    assert list(graph.names) == NAMES
    join = ">".join if theirs.is_directed() else lambda edge: "-".join(sorted(edge))
    if name != "cytoscape":  # It states no direction.
        assert links(graph) == set(map(join, theirs.edges))
    weights = theirs.edges(data="weight")
    assert lengths(graph) == {"-".join(sorted(ends)): weight / 3 for *ends, weight in weights}
    if name != "pajek":
        graph = read(WRITERS[name](theirs), value_column="size")
        assert graph.labels == ("g0", "g1") * 4
        assert graph.targets.tolist() == [number / 2 for number in range(8)]


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "pajek"])
def test_a_cut_file_is_refused(name):
    content = WRITERS[name](sample())
    for end in range(len(content) // 2, len(content) - 3, 37):
        with pytest.raises(InputError, match="cut short"):
            read(content[:end])


GRAPHML = """<?xml version="1.0" encoding="ISO-8859-2"?><!-- a note -->
<graphml xmlns:y="y"><key id="k" for="node" attr.name="class"><default>usual</default></key>
<key id="g" for="node" yfiles.type="nodegraphics"/><graph edgedefault="undirected">
<node id="a"><data key="g"><y:ShapeNode><y:NodeLabel>Łódź</y:NodeLabel></y:ShapeNode></data></node>
<node id="b"><graph><node id="c"/></graph><data key="k">odd</data></node>
<edge source="a" target="b" directed="true"/><edge source="b" target="c"/>
<hyperedge/></graph></graphml>"""


def test_graphml_with_nesting_defaults_mixed_edges_and_yed_labels():
    graph = read(GRAPHML.encode("iso-8859-2"))
    assert (links(graph), graph.labels) == ({"Łódź>b", "b>c", "c>b"}, ("usual", "odd", "usual"))
    assert "Hyperedges: 1" in told(graph)


GML_NODES = 'node [ id 1 label "a" ] node [ id 2 label "a" graphics [ x 1 ] ] node [ id 007 ]'
JSON_NODES = '"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}]'


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            '<gexf><graph><nodes><node id="1" label="a"/><node id="2" label="b"/></nodes><edges>'
            '<edge source="1" target="2" type="mutual"/><edge source="2" target="3" '
            'type="directed"/></edges></graph></gexf>',
            {},
            {"a>b", "b>a", "b>3"},
        ),
        (
            f'Creator "me"\n# note\ngraph [ {GML_NODES} edge [ source 2 target 1 ] '
            "edge [ source 2 target 1 ] edge [ source 007 target 1 ] ]",
            {"directed": True, "name_column": "label"},
            {"a (2)>a", "007>a"},
        ),
        (
            '% note\n*Vertices 4\n1 "a b" 0.1 0.2\n2 "a b"\n*Arcs\n1 2 c Blue\n*Edges\n2 3 1.5\n'
            "*Arcslist\n4 1 3\n*Partition p\n*Vertices 4\n1\n",
            {},
            {"a b>a b (2)", "a b (2)>3", "3>a b (2)", "4>a b", "4>3"},
        ),
        ("*Vertices 3\n*Matrix\n0 1 0\n0 0 2\n0 0 0\n", {}, {"1>2", "2>3"}),
        ("*vertices 3 1\n*edgeslist\n1 2 3\n", {}, {"1-2", "1-3"}),
        ("%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2", {}, {"1-2", "2-3"}),
        (
            "%%MatrixMarket matrix coordinate real general\n1 2 2\n1 1 1\n1 2 0\n",
            {},
            {"column 1-row 1"},
        ),
        ("a pp b c\nd\nb pd c\n", {"name": "a.sif"}, {"a-b", "a-c", "b-c"}),
        ("a x\tbinds to\tb y\n", {"file_format": "sif"}, {"a x-b y"}),
        (f'{{{JSON_NODES}, "links": [{{"source": 0, "target": 2}}]}}', {}, {"a-c"}),
        (f'{{{JSON_NODES}, "edges": [{{"from": "b", "to": "c"}}]}}', {}, {"b-c"}),
        ('{"links": [{"source": 1e3, "target": {"id": 1.0}}]}', {}, {"1.0-1e3"}),
        ('[["a", "b"], ["b", "c"]]', {}, {"a-b", "b-c"}),
        ("(a,(b,c)x)top;", {}, {"top>a", "top>x", "x>b", "x>c"}),
        ("[&R] ('it''s (1)':1[&x=1],\n B_b)\n;\n(c,d);", {}, {"root>it's (1)", "root>B_b"}),
        ("((a,a)95,)100;", {}, {"root>node 1", "node 1>a", "node 1>a (3)", "root>node 4"}),
        ("((007)2)3;", {}, {"3>2", "2>007"}),
        ('"(0, 1)","(0, 2)"\n', {}, {"(0, 1)-(0, 2)"}),
        ("<img src=x>,graph\ngraph,[b]\n", {}, {"<img src=x>-graph", "[b]-graph"}),
    ],
    ids=range(19),
)
def test_quirks(text, options, expected):
    assert links(read(text, **options)) == expected


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("dense", [False, True])
def test_matrix_market_as_scipy_writes_it(kind, dense):
    matrix = nx.to_scipy_sparse_array(theirs := sample(kind))
    scipy.io.mmwrite(file := io.BytesIO(), matrix.toarray() if dense else matrix)
    graph = read(file.getvalue())
    assert (graph.nodes, len(graph.links), graph.directed) == (8, 6, theirs.is_directed())


def test_newick_has_its_root_and_on_request_its_branch_lengths():
    text = "(a:1,(b:2,(c:4e0)y:2)x:1):9;"
    assert (read(text).lengths, read(text).names[read(text).root]) == (None, "root")
    expected = {"a-root": 0.5, "root-x": 0.5, "b-x": 1, "x-y": 1, "c-y": 2}
    assert lengths(read(text, length_column="length")) == expected


def test_a_long_wrapped_newick_file_is_known_without_its_suffix():
    text = f"(first,({','.join(f'leaf{number}' for number in range(5000))}));"
    assert read("\n".join(textwrap.wrap(text))).names == read(text).names


def test_gephi_leaves_out_a_weight_of_one():
    edges = '<edge source="a" target="b"/><edge source="b" target="c" weight="3"/>'
    graph = read(f"<gexf><graph>{edges}</graph></gexf>", length_column="weight")
    assert lengths(graph) == {"a-b": 0.5, "b-c": 1.5}


def test_deep_nesting():
    depth = 50_000
    assert read("(" * depth + "leaf" + ")" * depth + ";").depths.max() == depth
    edge = "edge [ source 1 target 2 ]"
    assert len(read(f"graph [ {edge} {'a [ ' * depth}{']' * depth} ]").edges) == 1
    nested = '<graph><edge source="1" target="2"/>' * depth + "</graph>" * depth
    assert len(read(f"<graphml>{nested}</graphml>").edges) == 1
    with pytest.raises(InputError, match="nested too deeply"):
        read("[" * 4 * depth + "]" * 4 * depth)


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
MTX = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (f'<!DOCTYPE g [<!ENTITY e0 "ha">{LAUGHS}]><graphml>&e9;</graphml>', "g", "XML entities"),
        ('<graphml><graph><edge source="a"/></graph></graphml>', "g", "Edge 1 .* no target"),
        ("<graphml/>", "g", "no edge"),
        ("<!DOCTYPE html><html>", "g.gml", "a web page"),
        ("#NEXUS\nbegin trees;", "g.tre", "as Newick"),
        ("*Vertices 2\n*Edges\n1 3\n", "g", "Line 3 .* 2 vertices"),
        ("*Vertices 2\n*Edges\n1 2\n1", "g", "Line 4 .* cut short"),
        ("*Vertices 9999999999\n", "g", "more nodes than the limit"),
        (f"{MTX}3 3 2\n1 2 1\n", "g", "no whole Matrix Market"),
        (f"{MTX}3 3 1\n1 9 1\n", "g", "no whole Matrix Market"),
        (f"{MTX}3 3 9999999999\n", "g", "more edges than the limit"),
        ("a pp b\nb pp", "g.sif", "Line 2"),
        ('{"a": 1}', "g", "no list 'links' or 'edges'"),
        ('{"links": [["\\ud800", "a"]]}', "g", "not valid JSON"),
        ("((a,b),(c", "g", "cut short"),
        ("(a,b));", "g.nwk", "out of place at character 6"),
    ],
    ids=range(16),
)
def test_refusals_name_their_cause(text, name, message):
    with pytest.raises(InputError, match=message):
        read(text, name)
