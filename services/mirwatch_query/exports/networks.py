"""Networks for Cytoscape, Gephi and Pajek."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec

from mirwatch.api.base import Answer
from mirwatch.tables import one_line, plain

Data = dict[str, str | int | float]

_GRAPHML_TYPES = {str: "string", int: "long", float: "double"}
_PAJEK_SHAPES = {"mirna": "ellipse", "disease": "box", "term": "diamond"}
_QUOTABLE = str.maketrans('"\\', "'/")  # Pajek has no escapes


@dataclass
class Graph:
    nodes: dict[str, Data] = field(default_factory=dict)  # by id
    edges: list[tuple[str, str, Data]] = field(default_factory=list)
    _ids: dict[tuple[str, str], str] = field(default_factory=dict)

    def node(self, kind: str, name: str, **data: object) -> str:
        """A node's id, which is its name unless another node has that."""
        if (kind, name) not in self._ids:
            node_id = one_line(name).translate(_QUOTABLE)
            while node_id in self.nodes:
                node_id += f" ({kind})"
            self._ids[kind, name] = node_id
            self.nodes[node_id] = _data({"name": name, "kind": kind} | data)
        return self._ids[kind, name]


def write(query: str, answer: Answer[Any], format_: str) -> bytes:
    graph = _of_network(answer) if query == "network" else _of_bipartite(answer)
    stamp = _data({f"model_{key}": value for key, value in (answer["model"] or {}).items()})
    if format_ == "net":
        return _pajek(graph)
    return _graphml(graph, stamp) if format_ == "graphml" else _cytoscape(graph, stamp)


def _data(values: Mapping[str, object]) -> Data:
    return {
        key: value
        if isinstance(value, int | float) and not isinstance(value, bool)
        else one_line(plain(value))
        for key, value in values.items()
    }


def _of_network(answer: Answer[Any]) -> Graph:
    graph = Graph()
    for node in answer["details"]["nodes"]:
        graph.node(node["kind"], node["name"], papers=node["papers"])
    for row in answer["rows"]:
        source, target = (graph.node(row[f"{end}_kind"], row[end]) for end in ("source", "target"))
        data = {key: row[key] for key in ("cosine", "papers", "pmids")}
        graph.edges.append((source, target, _data(data | {"weight": row["cosine"]})))
    return graph


def _of_bipartite(answer: Answer[Any]) -> Graph:
    graph = Graph()
    counts = ("papers", "p_value", "q_value", "odds_ratio", "up", "down", "retracted")
    for row in answer["rows"]:
        mirna = graph.node("mirna", row["mirna"], papers=row["mirna_papers"])
        disease = graph.node(
            "disease", row["disease"], papers=row["disease_papers"], mesh_id=row["mesh_id"]
        )
        data = {key: row[key] for key in counts} | {"weight": row["neg_log10_p"]}
        graph.edges.append((mirna, disease, _data(data)))
    return graph


def _graphml(graph: Graph, stamp: Data) -> bytes:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    _declare(root, "graph", [stamp])
    _declare(root, "node", graph.nodes.values())
    _declare(root, "edge", (data for _, _, data in graph.edges))
    body = _element(root, "graph", stamp, edgedefault="undirected")
    for node_id, data in graph.nodes.items():
        _element(body, "node", data, id=node_id)
    for source, target, data in graph.edges:
        _element(body, "edge", data, source=source, target=target)
    indent(root)
    content: bytes = tostring(root, "utf-8", xml_declaration=True)
    return content


def _declare(root: Element, tag: str, items: Iterable[Data]) -> None:
    for name, kind in {key: type(value) for data in items for key, value in data.items()}.items():
        attributes = {"for": tag, "attr.name": name, "attr.type": _GRAPHML_TYPES[kind]}
        SubElement(root, "key", attributes, id=f"{tag}_{name}")


def _element(parent: Element, tag: str, data: Data, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    for name, value in data.items():
        SubElement(element, "data", key=f"{tag}_{name}").text = str(value)
    return element


def _cytoscape(graph: Graph, stamp: Data) -> bytes:
    """networkx takes a node's `value` as its key."""
    nodes = [{"data": data | {"id": key, "value": key}} for key, data in graph.nodes.items()]
    edges = [{"data": data | {"source": a, "target": b}} for a, b, data in graph.edges]
    whole = {"data": {"name": "mirwatch"} | stamp, "directed": False, "multigraph": False}
    return msgspec.json.encode(whole | {"elements": {"nodes": nodes, "edges": edges}})


def _pajek(graph: Graph) -> bytes:
    numbers = {node_id: number for number, node_id in enumerate(graph.nodes, 1)}
    lines = [f"*Vertices {len(numbers)}"]
    for node_id, data in graph.nodes.items():
        turn = math.tau * numbers[node_id] / len(numbers)  # a shape must follow coordinates
        place = f"{0.5 + 0.45 * math.cos(turn):.4f} {0.5 + 0.45 * math.sin(turn):.4f}"
        lines.append(f'{numbers[node_id]} "{node_id}" {place} {_PAJEK_SHAPES[str(data["kind"])]}')
    lines.append("*Edges")
    lines += (f"{numbers[a]} {numbers[b]} {data['weight']:.6f}" for a, b, data in graph.edges)
    return "".join(f"{line}\r\n" for line in lines).encode()
