def _add_bundled_modules(modules: "dict[str, tuple[bool, str]]") -> None:
    """Lets `import` find these modules. Each says whether it is a package, and has its code."""
    import sys
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    class Importer:
        def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
            if name not in modules:
                return None
            return ModuleSpec(name, self, is_package=modules[name][0])  # type: ignore[arg-type]

        def create_module(self, spec: ModuleSpec) -> None:
            return None

        def exec_module(self, module: ModuleType) -> None:
            exec(compile(modules[module.__name__][1], module.__name__, "exec", dont_inherit=True), vars(module))

    sys.meta_path.insert(0, Importer())
