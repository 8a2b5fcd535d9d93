from tests.tools.agent import agent, andon

__all__ = ["agent", "andon"]
