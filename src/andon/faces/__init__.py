"""The ways in. A face holds no business rule."""
