"""Makes a failed `assert` show the values that it judged, by rewriting the tests as they load."""

import ast
import sys
from importlib.machinery import FileFinder, SourceFileLoader

VALUES = "_assert_values"
LONGEST = 4000  # characters of one value


class Values(dict):
    """The latest value of each part of one assert, by its source text."""

    def note(self, source, value):
        self[source] = value
        return value

    def explain(self, source, message=""):
        lines = [source]
        for part, value in self.items():
            shown = repr(value)
            if len(shown) > LONGEST:
                shown = f"{shown[:LONGEST]}... ({len(shown)} characters)"
            lines.append(f"  {part} is {shown}")
        return "\n".join([*lines, str(message)]).rstrip()


def call(method, source, *arguments):
    function = ast.Attribute(ast.Name(VALUES, ast.Load()), method, ast.Load())
    return ast.Call(function, [ast.Constant(source), *arguments], [])


def noted(node):
    if isinstance(node, (ast.Constant, ast.Starred, ast.Lambda)):
        return node
    if isinstance(node, ast.GeneratorExp):
        # all() and any() stop at the item that decides, so that is the one shown.
        node.elt = condition(node.elt)
        return node
    return call("note", ast.unparse(node), node)


def condition(node):
    """The same condition, noting its operands. Each is still evaluated once, or not at all."""
    if isinstance(node, ast.BoolOp):
        node.values = [condition(value) for value in node.values]
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        node.operand = condition(node.operand)
    elif isinstance(node, ast.Compare):
        node.left = noted(node.left)
        node.comparators = [noted(operand) for operand in node.comparators]
    elif isinstance(node, ast.Call):
        source = ast.unparse(node)
        node.args = [noted(argument) for argument in node.args]
        if isinstance(node.func, ast.Attribute):
            node.func.value = noted(node.func.value)
        return call("note", source, node)
    else:
        return noted(node)
    return node


class Rewriter(ast.NodeTransformer):
    def visit_Assert(self, node):
        fresh = ast.parse("__import__('asserts').Values()", mode="eval").body
        start = ast.Assign([ast.Name(VALUES, ast.Store())], fresh)
        for part in ast.walk(start):
            ast.copy_location(part, node)
        message = [node.msg] if node.msg else []
        node.msg = call("explain", ast.unparse(node.test), *message)
        node.test = condition(node.test)
        return [start, node]


class Loader(SourceFileLoader):
    def get_code(self, name):
        """Bypasses __pycache__, whose code may not have been rewritten."""
        tree = Rewriter().visit(ast.parse(self.get_data(self.path), self.path))
        # PYTHONOPTIMIZE would otherwise drop every assert.
        return compile(ast.fix_missing_locations(tree), self.path, "exec", optimize=0)


def import_from(folder):
    """Puts the folder first on the import path, and has its modules rewritten."""
    sys.path.insert(0, str(folder))
    sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (Loader, [".py"]))
