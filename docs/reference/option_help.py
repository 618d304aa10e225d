"""Shows in the reference the help that each option has for the command line."""

import ast
from typing import Any

import griffe


class OptionHelp(griffe.Extension):
    def on_attribute_instance(self, *, node: Any, attr: griffe.Attribute, **_: Any) -> None:
        match node:
            case ast.AnnAssign(value=ast.Call(ast.Name("option"), [default, help_, *_])):
                text = ast.literal_eval(help_)
                attr.docstring = griffe.Docstring(f"{text[0].upper()}{text[1:]}.", parent=attr)
                attr.value = ast.unparse(default)
