"""Reads a function's arguments, calls it, and prints its result, in the plain form or as JSON."""

import os
import sys

# The solution's file may share a name with a standard module.
FOLDER = sys.path.pop(0)
sys.path.append(FOLDER)

import json
from itertools import islice
from typing import Any, Callable, Dict, Iterable, Iterator, List, Optional

# In the site's order: `builtins` comes late to bring back the `pow` that `math` hides.
MODULES = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools operator io sys json"
).split()
RECURSION_LIMIT = 1_100_000
FRAMES_SHOWN = 30
# Held until the process ends, since freeing a large structure would only add to the solution's time.
KEPT: List[Any] = []


class ListNode:
    def __init__(self, val: int = 0, next: "Optional[ListNode]" = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(self, val: int = 0, left: "Optional[TreeNode]" = None, right: "Optional[TreeNode]" = None) -> None:
        self.val = val
        self.left = left
        self.right = right


class PlainReader:
    """Turns the plain form into what JSON would have given."""

    def __init__(self, text: str) -> None:
        self.words = iter(text.split())
        self.characters: Iterator[str] = iter("")
        self.earlier: List[Any] = []

    def read(self, kind: str, sizes: List[int]) -> Any:
        if sizes:
            size, inner = sizes[0], sizes[1:]
            length = size if size >= 0 else int(next(self.words)) if size == -1 else self.earlier[-2 - size]
            if kind in ("int", "long") and not inner:
                return list(map(int, islice(self.words, length)))
            return [self.read(kind, inner) for _ in range(length)]
        if kind in ("ListNode", "TreeNode"):
            return [None if word == "null" else int(word) for word in self.read("string", [-1])]
        if kind == "char":
            character = next(self.characters, None)
            if character is None:
                self.characters = iter(next(self.words))
            return character or next(self.characters)
        word = next(self.words)
        if kind == "bool":
            return word in ("true", "1")
        return word if kind in ("string", "double") else int(word)


def build(value: Any, kind: str, depth: int) -> Any:
    if kind not in ("ListNode", "TreeNode", "double"):
        return value
    if depth:
        return [build(item, kind, depth - 1) for item in value]
    if kind == "double":
        return float(value)
    if kind == "ListNode":
        head = None
        for item in reversed(value):
            head = ListNode(item, head)
        return head
    nodes = [None if item is None else TreeNode(item) for item in value]
    children = iter(nodes[1:])
    slots = 1
    for index, node in enumerate(nodes):
        if node and index < slots:
            node.left, node.right = next(children, None), next(children, None)
            slots += 2
    return nodes[0] if nodes else None


def flatten(node: Any, kind: str) -> List[Optional[int]]:
    order = [node]
    for each in order:
        if each is not None:
            order += [each.next] if kind == "ListNode" else [each.left, each.right]
    while order and order[-1] is None:
        order.pop()
    return [None if each is None else each.val for each in order]


def kind_of(value: Any) -> str:
    if hasattr(value, "val"):
        return "TreeNode" if hasattr(value, "left") else "ListNode"
    return {bool: "bool", float: "double", str: "string"}.get(type(value), "long")


def show(value: Any, kind: str, sizes: List[int], as_json: bool) -> str:
    if not sizes and kind in ("ListNode", "TreeNode"):
        return show(flatten(value, kind), "int", [-1], as_json)
    if value is None:
        return "null"
    if kind == "any" and isinstance(value, Iterable) and not isinstance(value, str):
        sizes = [-1]
    elif kind == "any":
        return show(value, kind_of(value), [], as_json)
    if sizes:
        items = [show(item, kind, sizes[1:], as_json) for item in value]
        if as_json:
            return "[" + ",".join(items) + "]"
        gap = "\n" if sizes[1:] or kind in ("string", "ListNode", "TreeNode") else "" if kind == "char" else " "
        return (f"{len(items)}\n" if sizes[0] == -1 else "") + gap.join(items)
    if kind == "bool" and value in (0, 1):
        return "true" if value else "false"
    if kind == "double":
        return format(value, ".5f" if as_json else ".9f")
    if kind in ("string", "char") and as_json:
        return json.dumps(value, ensure_ascii=False)
    return str(int(value) if isinstance(value, bool) else value)


def load(file: str) -> Dict[str, Any]:
    with open(os.path.join(FOLDER, file), "rb") as source:
        text = source.read()
    scope = {"__name__": "solution", "ListNode": ListNode, "TreeNode": TreeNode}
    stars = [f"from {module} import *" for module in MODULES + ["builtins", "typing"]]
    exec("\n".join(stars + [f"import {module}" for module in MODULES]), scope)
    if b"Sorted" in text:
        exec("try:\n from sortedcontainers import *\nexcept ImportError:\n pass", scope)
    exec(compile(text, os.path.join(FOLDER, file), "exec"), scope)
    return scope


def report(error: BaseException) -> None:
    """Prints a traceback with only the solution's own calls."""
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__, -FRAMES_SHOWN) if frame.filename != __file__]
    lines = traceback.format_list(frames) + traceback.format_exception_only(type(error), error)
    if isinstance(error, NameError) and "'Sorted" in str(error):
        lines.append("The site has the package sortedcontainers; install it for this Python.\n")
    sys.stderr.write("Traceback (most recent call last):\n" + "".join(lines).replace(FOLDER + os.sep, ""))


def read_arguments(text: str, types: List[List[str]], as_json: bool) -> List[Any]:
    arguments = []
    reader = PlainReader("" if as_json else text)
    for kind, *sizes in types:
        if not as_json:
            value = reader.read(kind, [int(size) for size in sizes])
            reader.earlier.append(value)
        elif kind != "_":
            text = text.lstrip()
            value, end = json.JSONDecoder().raw_decode(text)
            text = text[end:]
        if kind != "_":
            arguments.append(build(value, kind, len(sizes)))
    return arguments


def answer(solve: Callable[[], str]) -> None:
    """Prints what `solve` gives, and sends all that it prints to stderr."""
    output = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.setrecursionlimit(RECURSION_LIMIT)
    try:
        print(solve(), file=output)
    except Exception as error:
        report(error)
        sys.stderr.flush()
        os._exit(1)
    output.flush()
    sys.stderr.flush()
    os._exit(0)


def run(file: str, name: str, index: int, opener: int, in_place: int, plan: str) -> None:
    """A size in `plan` is a length, -1 if it comes with the array, or -2 - k if it is parameter k."""
    text = sys.stdin.read()
    as_json = bool(opener) if index < 0 else text.split(None, index + 1)[index][0] == chr(opener)
    *types, (kind, *sizes) = [each.split(",") for each in plan.split()]
    arguments = read_arguments(text, types, as_json)
    del text

    def solve() -> str:
        scope = load(file)
        solution = scope.get("Solution")
        function = getattr(solution(), name) if solution else scope[name]
        result = function(*arguments)
        KEPT.append(result)
        return show(arguments[in_place] if in_place >= 0 else result, kind, list(map(int, sizes)), as_json)

    answer(solve)


def design(file: str, plan: str) -> None:
    """Makes an object and calls its methods. `plan` has a line for each: two names, and then its types."""
    text = sys.stdin.read().lstrip()
    names, end = json.JSONDecoder().raw_decode(text)
    calls = zip(names, json.loads(text[end:]))
    lines = [line.split() for line in plan.split(";")]
    methods = {called: (name, [each.split(",") for each in types]) for called, name, *types in lines}

    def built(values: List[Any], types: List[List[str]]) -> List[Any]:
        return [build(value, kind, len(sizes)) for value, (kind, *sizes) in zip(values, types)]

    def solve() -> str:
        name, types = methods[lines[0][0]]
        instance = load(file)[name](*built(next(calls)[1], types))
        KEPT.append(instance)
        results = ["null"]
        for called, values in calls:
            name, types = methods[called]
            result = getattr(instance, name)(*built(values, types))
            kind, *sizes = types[-1]
            results.append("null" if kind == "void" else show(result, kind, [-1] * len(sizes), True))
        return "[" + ",".join(results) + "]"

    answer(solve)
