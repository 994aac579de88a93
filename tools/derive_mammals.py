"""Write the bundled mammal hierarchy from WordNet 3.0.

apt-get install wordnet-base
python tools/derive_mammals.py /usr/share/wordnet > engine/graphs/data/mammals.tsv
"""

import csv
import sys
from pathlib import Path

import networkx as nx

MAMMAL = "01861778"
HYPONYM_POINTERS = {"~", "~i"}
GROUPS = ["carnivore", "ungulate", "rodent", "primate", "aquatic mammal", "metatherian", "bat"]


def read_nouns(folder: Path) -> nx.DiGraph:
    """Synsets by offset, each named by its first word, with an arc to every kind below it."""
    nouns = nx.DiGraph()
    for line in (folder / "data.noun").read_text().splitlines():
        if line.startswith(" "):  # the licence
            continue
        offset, _, _, word_count, *rest = line.partition("|")[0].split()
        nouns.add_node(offset, name=rest[0].replace("_", " "))
        pointers = rest[2 * int(word_count, 16) + 1 :]
        for symbol, target in zip(pointers[::4], pointers[1::4], strict=True):
            if symbol in HYPONYM_POINTERS:
                nouns.add_edge(offset, target)
    return nouns


def main(folder: Path) -> None:
    nouns = read_nouns(folder)
    row = {offset: number for number, offset in enumerate(nx.bfs_tree(nouns, MAMMAL))}
    group: dict[str, str] = {}
    uses: dict[str, int] = {}
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    table.writerow(["name", "parents", "group"])
    for offset in row:
        word = nouns.nodes[offset]["name"]
        parents = [parent for parent in nouns.predecessors(offset) if parent in row]
        inherited = next((group[parent] for parent in parents if parent in group), "other")
        group[offset] = word if word in GROUPS and inherited == "other" else inherited
        uses[word] = uses.get(word, 0) + 1
        name = word if uses[word] == 1 else f"{word} ({uses[word]})"
        table.writerow([name, " ".join(str(row[parent]) for parent in parents), group[offset]])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
