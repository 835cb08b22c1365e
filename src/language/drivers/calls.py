"""Runs a student's file, then the Python on stdin, and prints the value of its last expression.

The expected value is never here: the judge compares. What the student prints goes to stderr.
"""

from __future__ import annotations

# `ast` and `typing` would each take longer to import than a test takes to run.
import _ast
import os
import sys

FOLDER = sys.path[0]
TEST = "<test>"
FRAMES_SHOWN = 30
SCALARS = (type(None), bool, int, float, complex, str, bytes)


def show(value: object, as_base_types: bool) -> str:
    """Like `repr`, but no object can pass itself off as a value of another type."""
    kind = type(value)
    if kind in SCALARS:
        return repr(value)
    if as_base_types or kind in (list, tuple, set, dict):
        if isinstance(value, dict):
            pairs = [f"{show(key, as_base_types)}: {show(item, as_base_types)}" for key, item in value.items()]
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, (list, tuple, set)):
            items = ", ".join([show(item, as_base_types) for item in value])
            if isinstance(value, list):
                return f"[{items}]"
            if isinstance(value, tuple):
                return f"({items},)" if len(value) == 1 else f"({items})"
            return "{" + items + "}" if value else "set()"
    text = " ".join(repr(value).splitlines())
    name, bracket, _ = text.partition("(")
    is_constructor = bracket and name.rpartition(".")[2] == kind.__name__
    return text if is_constructor else f"<{kind.__name__} object>"


def forms_of_value(value: object) -> list[str]:
    try:
        return list(dict.fromkeys([show(value, False), show(value, True)]))
    except RecursionError:
        return [f"<{type(value).__name__} that holds itself, or is nested too deeply>"]


def report(error: BaseException) -> str:
    """Prints a traceback without this file's calls. Returns the last place in the student's files."""
    calls = []
    trace = error.__traceback__
    while trace:
        calls.append((trace.tb_frame.f_code, trace.tb_lineno))
        trace = trace.tb_next
    lines = ["Traceback (most recent call last):"]
    place = ""
    for code, line in calls[-FRAMES_SHOWN:]:
        if code.co_filename != __file__:
            file = code.co_filename.replace(FOLDER + os.sep, "")
            lines.append(f'  File "{file}", line {line}, in {code.co_name}')
            if file != code.co_filename:
                place = f", at {file}:{line}"
    lines.append(f"{type(error).__name__}: {error}")
    print("\n".join(lines), file=sys.stderr)
    return place


def forms_of_error(error: BaseException) -> list[str]:
    own, *bases = [kind.__name__ for kind in type(error).__mro__[:-1]]
    why = " ".join(str(error).split())
    return [f"raises {own}: {why}{report(error)}"] + [f"raises {base}" for base in bases]


def load(file: str, setup: str) -> dict[str, object]:
    name = os.path.splitext(file)[0]
    # Under this name, code behind `if __name__ == "__main__"` does not run.
    module = type(sys)("solution" if name in sys.modules else name)
    module.__file__ = os.path.join(FOLDER, file)
    sys.modules[module.__name__] = module
    for path in [os.path.join(FOLDER, setup), module.__file__]:
        with open(path, "rb") as source:
            exec(compile(source.read(), path, "exec", dont_inherit=True), vars(module))
    return vars(module)


def evaluate(statements: list[_ast.stmt], scope: dict[str, object]) -> object:
    *steps, last = statements
    for step in steps:
        try:
            exec(compile(_ast.Module([step], []), TEST, "exec", dont_inherit=True), scope)
        except Exception as error:
            # As in doctest, an earlier example's exception does not stop the later ones.
            report(error)
    if isinstance(last, _ast.Expr):
        return eval(compile(_ast.Expression(last.value), TEST, "eval", dont_inherit=True), scope)
    exec(compile(_ast.Module([last], []), TEST, "exec", dont_inherit=True), scope)
    return None


def run(file: str, setup: str) -> None:
    output = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    tree = compile(sys.stdin.read().strip(), TEST, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, _ast.Module)
    code = 0
    try:
        scope = load(file, setup)
        try:
            forms = forms_of_value(evaluate(tree.body, scope))
        except MemoryError:
            raise
        except BaseException as error:
            forms = forms_of_error(error)
        print("\nor ".join(forms), file=output, flush=True)
    except BaseException as error:
        report(error)
        code = 1
    sys.stderr.flush()
    os._exit(code)
