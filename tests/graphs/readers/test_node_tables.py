import numpy as np
import pytest

from engine import InputError
from tests.graphs.readers.reading import links, read, told

EDGES = "source,target\n007,7\n7,NA\n"


def test_the_usual_titles_are_understood_and_reported():
    nodes = (
        "People\n\nName;Id;Class;class_id;Target;Split;age;height;town\n"
        "Cy;NA;b;1;;Test;3;1,5;x\nAnn;007;a;0;0,5;training;1;2;y\nBo;7;;2;2;validation;2;1;z\n"
    )
    graph = read(EDGES, nodes=nodes)
    assert (graph.names, graph.labels) == (("Ann", "Bo", "Cy"), ("a", "", "b"))
    np.testing.assert_equal(graph.targets, [0.5, 2, np.nan])
    assert graph.split.tolist() == [0, 1, 2]
    assert graph.features.tolist() == [[1, 2], [2, 1], [3, 1.5]]
    assert "Features are from 'age', 'height'" in told(graph)
    assert "Node columns: 'class_id', 'town'" in told(graph)


NODES = "row,who,label,price,price_band,f1,f2\n7,007,a,1,0,2,3\n8,7,a,4,1,5,6\n9,NA,b,7,1,8,9\n"


@pytest.mark.parametrize(
    ("options", "first_row"),
    [
        ({"value_column": "price"}, [7, 2, 3]),
        ({"feature_columns": "f*"}, [2, 3]),
        ({"feature_columns": ["f2,price", "f1"]}, [3, 1, 2]),
    ],
)
def test_features_never_hold_the_target_unless_asked(options, first_row):
    graph = read(EDGES, nodes=NODES, **options)
    assert (graph.features[0].tolist(), graph.labels) == (first_row, ("a", "a", "b"))


def test_a_default_can_be_turned_off_or_given_another_role():
    graph = read(EDGES, nodes=NODES, name_column="label", feature_columns="")
    assert (graph.names, graph.labels, graph.features) == (("a", "a (7)", "b"), None, None)
    assert read(EDGES, nodes=NODES, class_column="").labels is None


def test_a_list_of_classes_without_a_header_adds_lone_nodes():
    graph = read(EDGES, nodes="7 1\nlone 2\n007 1\n")
    assert (graph.names, graph.labels) == (("007", "7", "NA", "lone"), ("1", "1", "", "2"))
    assert "without a row in nodes.csv: 1" in told(graph)
    assert "became nodes: 1" in told(graph)


def test_a_table_may_know_the_nodes_by_their_labels():
    graph = read('*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n', nodes="node,class\nb,x\na,y\nc,z\n")
    assert (links(graph), graph.names, graph.labels) == ({"a-b"}, tuple("abc"), tuple("yxz"))


def test_an_accent_may_be_written_in_either_way():
    assert read("Zoe\u0308,a\n", nodes="id,class\nZo\u00eb,x\na,y\n").labels == ("x", "y")


def test_a_stray_word_among_numbers_is_pointed_out():
    graph = read(EDGES, nodes="id,age\n007,1\n7,#DIV/0!\nNA,2\n")
    assert "Check: 'age' of the node '7' is '#DIV/0!'" in told(graph)


def test_layout_in_a_graphs_own_file_is_no_feature():
    nodes = "node [ id 1 x 5 size 1 f1 2 ] node [ id 2 x 6 size 1 f1 3 ]"
    assert read(f"graph [ {nodes} edge [ source 1 target 2 ] ]").features.tolist() == [[2], [3]]


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("id,f\n007,1\n7,inf\nNA,2\n", "'f' of the node '7' is missing or not finite"),
        ("id,f\n007,1\n7,1e99\nNA,2\n", "'f' of the node '7' is missing or not finite"),
        ("id,f\n007,1\n7,2\n", "'f' of the node 'NA', which has no row"),
        ("id,target\n007,1\n7,-inf\n", "target of node '7' is not finite"),
        ("id,split\n007,train\n7,later\n", "node '7' is in 'later'"),
        ("id,class\n7,a\n7,b\n", "more than one row for '7'"),
        ("id,class\nx,a\ny,b\n", "No id in the column 'id'"),
        ("id,class\n7,a\n,b\n", "Row 2 of nodes.csv has no id"),
        ("id,class\n", "No id"),
    ],
)
def test_refusals_name_their_cause(nodes, message):
    with pytest.raises(InputError, match=message):
        read(EDGES, nodes=nodes)
