"""Files as R, pandas, networkx, Gephi and NumPy write them."""

import json

import networkx as nx
import numpy as np
import pytest

from engine.graphs.readers.ambiguity import Ambiguous
from tests.graphs.readers.reading import links, read, told

LETTERS, NUMBERS = "from,to\na,b\nb,c\n", "from,to\n0,1\n1,2\n"
CHAIN = "".join(f"n{n},n{n + 1}\n" for n in range(19))


@pytest.mark.parametrize(
    "nodes",
    [
        "name,class,age\na,x,NA\nb,y,3\nc,x,4\n",
        "gene,class,note\na,x,no\nb,y,1\nc,x,2\n",
        '"class" "age"\n"a" "x" 1\n"b" "y" 2\n"c" "x" 3\n',
        '"name" "class"\n"4" "a" "x"\n"2" "b" "y"\n"9" "c" "x"\n',
        ",gene,class,kind\n0,a,x,node\n1,b,y,node\n2,c,x,node\n",
        "#,id,class\n1,a,x\n2,b,y\n3,c,x\n",
        "Genes\ngene,class\nlone,z\na,x\nb,y\nc,x\n",
    ],
)
def test_a_node_table_keeps_its_header_and_rows(nodes):
    graph = read(LETTERS, nodes=nodes, feature_columns="")
    assert (graph.names[:3], graph.labels[:3]) == (tuple("abc"), tuple("xyx"))


def test_a_lone_node_in_the_first_row_is_no_header():
    graph = read(NUMBERS, nodes="9 5\n0 5\n1 6\n2 5\n")
    assert (graph.names, graph.labels, graph.features) == (tuple("0129"), tuple("5655"), None)


def test_row_numbers_are_not_taken_for_ids():
    nodes = ",paper,class\n0,2,c\n1,0,a\n2,1,b\n"
    with pytest.raises(Ambiguous, match="--id-column"):
        read(NUMBERS, nodes=nodes)
    assert read(NUMBERS, nodes=nodes, id_column="paper").labels == tuple("abc")


@pytest.mark.parametrize(
    ("given", "kept"), [("x NA y", ("x", "", "y")), ("EU NA AS", ("EU", "NA", "AS"))]
)
def test_a_missing_class_is_no_class(given, kept):
    rows = "".join(f"{n},{cell}\n" for n, cell in zip("abc", given.split(), strict=True))
    assert read(LETTERS, nodes=f"id,class\n{rows}").labels == kept


def test_a_label_beside_a_name_is_no_class():
    assert read(LETTERS, nodes="Id,Label,name\na,A,Ann\nb,B,Bo\nc,C,Cy\n").labels is None


def test_the_answer_under_other_numbers_is_no_feature():
    rows = "".join(
        f"n{n},{'abc'[n % 3]},{n + 1},{(7, 2, 5)[n % 3]},{np.log(n + 1)},"
        f"{n // 9},{n * 7 % 20},{n % 4}\n"
        for n in range(20)
    )
    graph = read(CHAIN, nodes=f"id,class,target,y,logged,classIdx,age,floor\n{rows}")
    assert "Features are from 'age', 'floor'." in told(graph)
    assert "'y' gives 'class' away" in told(graph)


@pytest.mark.parametrize(
    "text",
    [
        "#,Source,Target\n1,7,8\n2,8,9\n",
        '"#";"Source";"Target"\n1;7;8\n2;8;9\n',
        "#\tSource\tTarget\n1\t7\t8\n2\t8\t9\n",
        '"V1" "V2"\n"3" 7 8\n"5" 8 9\n',
        '"from" "to"\n"3" "7" "8"\n"5" "8" "9"\n',
        "V1 V2\n1 7 8\n2 8 9\n",
        "# target,source\n8,7\n9,8\n",
        "7,8,{'weight': 1, 'kind': 'a'}\n8,9,{}\n",
    ],
)
def test_the_ends_are_found(text):
    assert links(read(text, directed=True)) == {"7>8", "8>9"}


@pytest.mark.parametrize(
    ("text", "edges"),
    [("source,target\nsource,river\nriver,sea\n", 2), ("4 3\n0 1\n1 2\n2 3\n", 3)],
)
def test_a_header_does_not_become_an_edge_unasked(text, edges):
    with pytest.raises(Ambiguous, match="--header"):
        read(text)
    assert [len(read(text, header=header).edges) for header in (True, False)] == [edges, edges + 1]


@pytest.mark.parametrize(
    "data",
    [
        nx.cytoscape_data(nx.DiGraph([("b", "a")])),
        {"options": {"type": "directed"}, "edges": [{"source": "b", "target": "a"}]},
        {"graph": {"directed": True, "edges": [{"source": "b", "target": "a"}]}},
    ],
)
def test_json_keeps_its_direction(data):
    assert links(read(json.dumps(data))) == {"b>a"}


def test_a_row_that_starts_like_a_comment_is_reported():
    assert "start like comments: 3." in told(read("from,to\na,b\n% fat,b\nb,c\n"))


def test_features_that_look_like_ids_do_not_hide_the_header():
    graph = read(NUMBERS, nodes=",0,1\n0,1,0\n1,0,1\n2,1,1\n")
    assert graph.features.tolist() == [[1, 0], [0, 1], [1, 1]]


def test_one_id_with_and_without_decimals_is_pointed_out():
    assert "'2' and '2.0' differ" in told(read("from,to\n1,2.0\n2,3.0\n"))
