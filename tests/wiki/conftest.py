from tests.gate.clones import road

__all__ = ["road"]
