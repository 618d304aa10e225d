"""What the reference cannot tell from the source alone."""

import ast
from typing import Any

import griffe


class OptionHelp(griffe.Extension):
    """An option is described by the help of its flag."""

    def on_attribute_instance(self, *, node: Any, attr: griffe.Attribute, **_: Any) -> None:
        match node:
            case ast.AnnAssign(value=ast.Call(ast.Name("option"), [default, help_, *_])):
                text = ast.literal_eval(help_)
                attr.docstring = griffe.Docstring(f"{text[0].upper()}{text[1:]}.", parent=attr)
                attr.value = ast.unparse(default)


class TransformArguments(griffe.Extension):
    """A transform is made a dataclass by its base, and not by a decorator."""

    def on_class_instance(self, *, cls: griffe.Class, **_: Any) -> None:
        if cls.module.path.startswith(("beamgauge.transforms.", "beamgauge.pipelines.")):
            dataclass = griffe.ExprName("dataclasses.dataclass")
            cls.decorators.append(griffe.Decorator(dataclass, lineno=None, endlineno=None))
