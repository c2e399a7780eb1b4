from tests.looking.conftest import _built_home, made_up, own_copy

__all__ = ["_built_home", "made_up", "own_copy"]
